"""Capture what a matplotlib or seaborn figure shows."""

import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from regbook.checks.answers import MAX_VALUES, Missing, Plot, Unreadable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def capture_plot(value: Any) -> Plot | Missing | Unreadable | None:
    """None if the value is no figure."""
    if "matplotlib.figure" not in sys.modules:
        return None
    if not (panels := _panels_of(value)) and not isinstance(value, sys.modules["matplotlib.figure"].Figure):
        return None
    drawn: dict[str, list[np.ndarray]] = {"points": [], "bars": [], "curves": [], "guides": [], "colours": []}
    for axes in dict.fromkeys(panels):
        if axes.get_label() != "<colorbar>" and getattr(axes, "_colorbar", None) is None:
            _collect(axes, drawn)
    size = sum(len(array) for kind, arrays in drawn.items() if kind != "guides" for array in arrays)
    if size == 0:
        return Missing("has nothing drawn on it yet")
    if size > MAX_VALUES:
        return Unreadable(f"shows more than {MAX_VALUES:,} values, far more than the answer has")
    return Plot(
        points=np.concatenate([np.empty((0, 2)), *drawn["points"]]),
        bars=np.concatenate([np.empty(0), *drawn["bars"]]),
        curves=tuple(curve for curve in drawn["curves"] if len(curve) > 1),
        guides=tuple(drawn["guides"]),
        colours=tuple(drawn["colours"]),
    )


def _panels_of(value: Any, depth: int = 0) -> list["Axes"]:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

    if isinstance(value, Axes):
        return [value]
    if isinstance(value, Figure | SubFigure):
        return list(value.get_axes())
    if isinstance(value, Artist):
        return _panels_of(value.axes)
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = list(value.flat[:100])
    if isinstance(value, list | tuple) and depth < 2:
        return [axes for item in value[:100] for axes in _panels_of(item, depth + 1)]
    if type(value).__module__.startswith(("seaborn.", "sklearn.")):
        return _panels_of(getattr(value, "figure", None) or getattr(value, "figure_", None))
    return []


def _collect(axes: "Axes", drawn: dict[str, list[np.ndarray]]) -> None:
    from matplotlib.collections import LineCollection, PathCollection

    for line in axes.lines:
        if line.get_transform() != axes.transData:
            axes.get_xlim()  # Settles the limits, which a reference line spans.
            drawn["guides"].append(
                _finite((line.get_transform() - axes.transData).transform(line.get_xydata()))
            )
            continue
        if line.get_marker() not in ("None", "none", "", " ", None):
            drawn["points"].append(_finite(line.get_xydata()))
        if line.get_linestyle() != "None" and line.get_linewidth() > 0:
            drawn["curves"].append(_finite(line.get_path().vertices))
    for collection in axes.collections:
        if isinstance(collection, PathCollection) and collection.get_offset_transform() == axes.transData:
            drawn["points"].append(_finite(collection.get_offsets()))
        elif isinstance(collection, LineCollection):
            drawn["guides"].extend(map(_finite, collection.get_segments()[:20]))
        elif collection.get_array() is not None:
            drawn["colours"].append(_floats(collection.get_array()).ravel())
    drawn["colours"].extend(_floats(image.get_array()).ravel() for image in axes.images)
    for container in axes.containers:
        if (lengths := getattr(container, "datavalues", None)) is not None:
            drawn["bars"].append(_floats(lengths)[np.isfinite(_floats(lengths))])


def _floats(values: Any) -> np.ndarray:
    return np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)


def _finite(vertices: Any) -> np.ndarray:
    points = _floats(vertices).reshape(-1, 2)
    return points[np.isfinite(points).all(axis=1)]
