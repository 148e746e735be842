"""Capture numbers, strings and every container of them as a `Table`."""

import math
from collections.abc import Mapping, MappingView, Set
from dataclasses import replace
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from regbook.checks.answers import MAX_VALUES, Labels, Missing, Table, Unreadable, make_cells

_NAMES_OF_THE_CONSTANT = {"intercept", "intercept_", "constant", "(intercept)", "_cons"}
_LONGEST_WORD = 20_000


def capture_table(value: Any) -> Table | Missing | Unreadable:
    if isinstance(value, float):  # The commonest answer needs no frame.
        return Table(make_cells(np.array([[value]])))
    if callable(value):
        return Unreadable("is a function, not its result. Call it, with brackets")
    if hasattr(value, "__next__"):
        return Unreadable("is an iterator, which can be read only once. Wrap it in `list(...)`")
    if _count_values(value) > MAX_VALUES:
        return Unreadable(_too_large(value))
    if isinstance(value, list | tuple) and value and all(item is ... for item in value):
        return Missing()

    frame, labelled = _as_frame(value)
    table = Table(
        _cells_of(frame),
        rows=_labels_of(frame.index) if labelled else None,
        columns=_labels_of(frame.columns) if labelled and frame.shape[1] > 1 else None,
        unordered=isinstance(value, set | frozenset),
        boolean=frame.size > 0 and all(map(pd.api.types.is_bool_dtype, frame.dtypes)),
    )
    # A single row is a vector too: scikit-learn's `coef_` of a classifier is one.
    if len(frame) == 1 < frame.shape[1]:
        return replace(table, cells=table.cells.T, rows=table.columns, columns=None)
    return table


def normal_label(label: Any) -> str:
    if isinstance(label, tuple):
        return ", ".join(map(normal_label, label))
    if isinstance(label, bool | np.bool_) or (isinstance(label, float | np.floating) and label % 1 == 0):
        return str(int(label))
    text = str(label).strip().casefold()
    return "const" if text in _NAMES_OF_THE_CONSTANT else text


def _count_values(value: Any, depth: int = 0) -> int:
    """Count without copying, and stop once past the limit."""
    if depth > 4:
        raise TypeError("nested too deeply")
    if hasattr(value, "shape"):
        return math.prod(value.shape)
    if isinstance(value, range):
        return len(value)
    if not isinstance(value, list | tuple | Set | Mapping | MappingView):
        return 1
    count = 0
    for item in value.values() if isinstance(value, Mapping) else value:  # type: ignore[union-attr]
        count += 1 if isinstance(item, int | float | str) else _count_values(item, depth + 1)
        if count > MAX_VALUES:
            break
    return count


def _too_large(value: Any) -> str:
    shape: tuple[int, ...] = getattr(value, "shape", ())
    if len(shape) == 2 and shape[0] == shape[1]:
        return (
            f"is {shape[0]:,} by {shape[1]:,}, which is far too large. A matrix product can give such a "
            "square, and so can combining a column with a flat vector"
        )
    return f"holds more than {MAX_VALUES:,} values, far more than the answer has"


def _as_frame(value: Any) -> tuple[pd.DataFrame, bool]:
    """The value as a frame, and whether its labels are its own."""
    if type(value).__name__ == "Styler":
        value = value.data
    if hasattr(value, "toarray"):
        value = value.toarray()
    if isinstance(value, Mapping):
        items = {label: _unwrap(item) for label, item in value.items()}
        value = (
            pd.DataFrame(items) if any(map(pd.api.types.is_list_like, items.values())) else pd.Series(items)
        )
    if isinstance(value, pd.Series):
        return value.to_frame(), True
    if isinstance(value, list) and value and all(isinstance(item, Mapping) for item in value):
        value = pd.DataFrame(value)
    if isinstance(value, pd.DataFrame):
        return _with_names_as_index(value), True
    if isinstance(value, list | tuple | Set | MappingView):
        value = np.array([_unwrap(item) for item in value], dtype=object)  # type: ignore[union-attr]
    array = np.squeeze(np.asarray(value))
    matrix = array.reshape(len(array), -1) if array.ndim > 2 else np.atleast_1d(array)
    return pd.DataFrame(matrix).infer_objects(), False


def _unwrap(item: Any) -> Any:
    is_single = isinstance(item, np.ndarray | pd.Series) and item.size == 1
    return item.item() if is_single else item


def _with_names_as_index(frame: pd.DataFrame) -> pd.DataFrame:
    """Names in the first column say the same as names in the index."""
    if min(frame.shape) < 2 or not pd.api.types.is_integer_dtype(frame.index):
        return frame
    if frame.index.name is not None:  # It was set on purpose.
        return frame
    first = frame.iloc[:, 0]
    if pd.api.types.infer_dtype(first.astype(object)) == "string" and first.is_unique:
        return frame.iloc[:, 1:].set_axis(first.tolist())
    return frame


def _labels_of(index: pd.Index) -> Labels:
    return tuple(map(str if pd.api.types.is_integer_dtype(index) else normal_label, index.tolist()))


def _cells_of(frame: pd.DataFrame) -> np.ndarray:
    if all(dtype.kind in "biuf" for dtype in frame.dtypes):
        return make_cells(frame.to_numpy(dtype=float, na_value=np.nan))
    cells = make_cells(np.zeros(frame.shape))
    for position, item in np.ndenumerate(frame.to_numpy(dtype=object)):
        cells[position] = _cell_of(item)
    return cells


def _cell_of(item: Any) -> tuple[float, str]:
    if isinstance(item, str):
        try:
            return float(item), ""
        except ValueError:
            return 0.0, " ".join(item[:_LONGEST_WORD].split()).casefold() or " "
    if isinstance(item, Number | np.bool_):
        return float(item), ""  # type: ignore[arg-type]
    if item is None or item is pd.NA or item is pd.NaT:
        return math.nan, ""
    if isinstance(item, pd.Timestamp | pd.Period | pd.Interval):
        return 0.0, str(item)
    raise TypeError(f"not a number or a string: {type(item).__name__}")
