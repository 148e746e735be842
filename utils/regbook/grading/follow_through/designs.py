"""How the columns of a design matrix were made from the assignment's data, found by value."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

_TRANSFORMS: tuple[Callable[[np.ndarray], np.ndarray], ...] = (
    np.positive,
    np.log,
    np.log1p,
    np.square,
    np.sqrt,
    lambda values: np.log(values) ** 2,
)
_CONSTANT = ""  # The source of a column that does not vary.


@dataclass(frozen=True)
class Recipe:
    """A column as `shift + scale * transform(table[source])`."""

    source: Hashable
    transform: Callable[[np.ndarray], np.ndarray] = np.positive
    scale: float = 1
    shift: float = 0

    @np.errstate(all="ignore")
    def make(self, table: pd.DataFrame) -> np.ndarray:
        if self.source == _CONSTANT:
            return np.full(len(table), self.shift)
        return self.shift + self.scale * self.transform(np.asarray(table[self.source], dtype=float))


@dataclass(frozen=True, eq=False)
class Predictor:
    label: Hashable
    values: np.ndarray
    recipe: Recipe | None  # None if no recipe gives these values.

    def equals(self, other: "Predictor") -> bool:
        """Whether the two are one variable, though perhaps of other rows."""
        if self.recipe is None or other.recipe is None:
            return _have_one_label(self, other) or are_close(self.values, other.values)
        sizes = [np.array([recipe.scale, recipe.shift]) for recipe in (self.recipe, other.recipe)]
        return self.has_form_of(other) and are_close(*sizes)

    def has_form_of(self, other: "Predictor") -> bool:
        first, second = self.recipe, other.recipe
        return bool(first and second and (first.source, first.transform) == (second.source, second.transform))

    def has_source_of(self, other: "Predictor") -> bool:
        return bool(self.recipe and other.recipe and self.recipe.source == other.recipe.source)


@dataclass(frozen=True, eq=False)
class Design:
    columns: list[Predictor]
    index: pd.Index
    table: pd.DataFrame | None  # The data that it was made from, with all their rows.

    @property
    def labels(self) -> list[Hashable]:
        return [column.label for column in self.columns]

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame({column.label: column.values for column in self.columns}, self.index)

    @property
    def variable_count(self) -> int:
        return sum(np.ptp(column.values) > 0 for column in self.columns)

    def make(self, table: pd.DataFrame) -> pd.DataFrame:
        """The same columns for other rows."""
        made = {
            column.label: column.recipe.make(table) if column.recipe else np.asarray(table[column.label])
            for column in self.columns
        }
        return pd.DataFrame(made, table.index)

    def has_columns_of(self, other: "Design") -> bool:
        return len(self.columns) == len(other.columns) and all(
            map(Predictor.equals, self.columns, other.columns)
        )

    def arranged_as(self, own: "Design") -> "Design":
        """These columns in the order, and under the labels, of their counterparts in `own`."""
        counterparts: dict[Predictor, Predictor] = {}
        for are_alike in (Predictor.equals, Predictor.has_form_of, _have_one_label, Predictor.has_source_of):
            for column in own.columns:
                free = (other for other in self.columns if other not in counterparts.values())
                if column not in counterparts and (
                    other := next((o for o in free if are_alike(column, o)), None)
                ):
                    counterparts[column] = other
        paired = [replace(counterparts[one], label=one.label) for one in own.columns if one in counterparts]
        others = [column for column in self.columns if column not in counterparts.values()]
        return replace(self, columns=[*paired, *others])

    def rows_of(self, matrix: Any) -> pd.DataFrame | None:
        """The rows of the data for which `matrix` holds these columns, if it does."""
        values = np.asarray(matrix, dtype=float)
        if self.table is None or values.ndim != 2 or values.shape[1] != len(self.columns):
            return None
        rows = _rows_at(self.table, matrix.index) if isinstance(matrix, pd.DataFrame) else None
        if rows is not None and are_close(values, self.make(rows).to_numpy()):
            return rows
        from scipy.spatial import KDTree

        known = np.nan_to_num(self.make(self.table).to_numpy(dtype=float))
        places = KDTree(known).query(np.nan_to_num(values))[1]
        return self.table.iloc[places] if are_close(values, known[places]) else None


def read_design(matrix: Any, tables: Sequence[pd.DataFrame], indexes: Sequence[pd.Index]) -> Design:
    """`tables` are the assignment's data. The rows of an array may be those of any of `indexes`."""
    frame = pd.DataFrame(matrix).astype(float)
    candidates = [frame.index, *(index for index in indexes if len(index) == len(frame))]
    best = _design(frame, None, None)
    for table in sorted(tables, key=len, reverse=True):
        for rows in (_rows_at(table, index) for index in candidates):
            if rows is not None:
                best = max(best, _design(frame, table, rows), key=_recipe_count)
            if _recipe_count(best) == frame.shape[1]:
                return best
    return best


def are_close(first: np.ndarray, second: np.ndarray) -> bool:
    return first.shape == second.shape and np.allclose(first, second, rtol=1e-7, atol=1e-7, equal_nan=True)


def _design(frame: pd.DataFrame, table: pd.DataFrame | None, rows: pd.DataFrame | None) -> Design:
    forms = [] if rows is None else list(_forms_of(rows))
    columns = [
        Predictor(label, values, _recipe(values, forms))
        for label, values in zip(frame, frame.to_numpy().T, strict=True)
    ]
    return Design(columns, frame.index, table)


def _forms_of(rows: pd.DataFrame) -> Iterator[tuple[Recipe, np.ndarray]]:
    """Columns that a student has added come last, so a recipe starts from the original where it can."""
    for source, column in rows.select_dtypes(["number", "bool"]).items():
        values = column.to_numpy(dtype=float, na_value=np.nan)
        for transform in _TRANSFORMS:
            with np.errstate(all="ignore"):
                form = transform(values)
            if np.isfinite(form).all() and form.min() < form.max():
                yield Recipe(source, transform), form


def _recipe(values: np.ndarray, forms: list[tuple[Recipe, np.ndarray]]) -> Recipe | None:
    low, high = values.argmin(), values.argmax()
    if values[low] == values[high]:
        return Recipe(_CONSTANT, shift=values[low])
    for recipe, form in forms:
        if form[high] != form[low]:
            scale = (values[high] - values[low]) / (form[high] - form[low])
            shift = values[low] - scale * form[low]
            if np.abs(shift + scale * form - values).max() <= 1e-9 * (values[high] - values[low]):
                return replace(recipe, scale=scale, shift=shift)
    return None


def _rows_at(table: pd.DataFrame, index: pd.Index) -> pd.DataFrame | None:
    if not table.index.is_unique or table.index.nlevels != index.nlevels:
        return None
    places = table.index.get_indexer(index)
    return table.iloc[places] if (places >= 0).all() else None


def _recipe_count(design: Design) -> int:
    return sum(column.recipe is not None for column in design.columns)


def _have_one_label(first: Predictor, second: Predictor) -> bool:
    return isinstance(first.label, str) and first.label == second.label
