"""The colours of a figure, and what its legend says of the lines, points and bars."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def names_of_lines(lines: list[Any]) -> Iterator[str]:
    from matplotlib.colors import to_rgb
    from matplotlib.lines import Line2D

    def look(axes: "Axes", line: Line2D) -> tuple[object, ...]:
        return axes, to_rgb(line.get_color()), line.get_linestyle()

    entries = {
        look(axes, handle): label
        for axes in {line.axes for line in lines}
        for handle, label in _entries(axes)
        if isinstance(handle, Line2D)
    }
    looks = [look(line.axes, line) for line in lines]
    counts = Counter(looks)
    return (entries.get(one, "") if counts[one] == 1 else "" for one in looks)


def named_groups(axes: "Axes") -> Iterator[tuple[str, np.ndarray]]:
    """For each entry with a colour of its own, a summary of the points or the bars of that colour."""
    entries = [(colour, label) for handle, label in _entries(axes) if (colour := _colour_of(handle))]
    counts = Counter(colour for colour, _ in entries)
    for colour, label in entries:
        if counts[colour] == 1 and len(values := _values_in(axes, colour)):
            yield label, np.array([len(values), values.mean(), values.std()])


def count_point_colours(axes: "Axes") -> int:
    colours = {_colour_of(line) for line in axes.lines} - {()}
    for points in _scatters_in(axes):
        shades = points.get_facecolor() if points.get_array() is None else points.to_rgba(points.get_array())
        shades = shades if len(shades) else points.get_edgecolor()
        colours.update(map(tuple, np.unique(np.reshape(shades, (-1, 4))[:2000, :3].round(3), axis=0)))
    return len(colours)


def _scatters_in(axes: "Axes") -> list[Any]:
    from matplotlib.collections import PathCollection

    return [points for points in axes.collections if isinstance(points, PathCollection)]


def _entries(axes: "Axes") -> list[tuple[Any, str]]:
    if not (legend := axes.get_legend()):
        return []
    title = legend.get_title().get_text()
    pairs = zip(legend.legend_handles[:50], legend.get_texts(), strict=False)
    return [(handle, f"{title} {text.get_text()}".strip()[:200]) for handle, text in pairs]


def _colour_of(handle: Any) -> tuple[float, ...]:
    """Of a marker or a patch. A line has none."""
    from matplotlib.colors import to_rgba_array

    if hasattr(handle, "get_markerfacecolor"):
        colour = handle.get_markerfacecolor() if handle.get_linestyle() == "None" else "none"
    else:
        colour = handle.get_facecolor() if hasattr(handle, "get_facecolor") else "none"
    return tuple(to_rgba_array(colour)[:1, :3].ravel().round(3))


def _values_in(axes: "Axes", colour: tuple[float, ...]) -> np.ndarray:
    """The heights of the points and the lengths of the bars."""
    values: list[Any] = [
        np.asarray(line.get_xydata())[:, 1] for line in axes.lines if _colour_of(line) == colour
    ]
    for points in _scatters_in(axes):
        if len(colours := np.array(points.get_facecolor())):
            heights = np.asarray(points.get_offsets())[:, 1]
            values.append(heights[np.resize((colours[:, :3].round(3) == colour).all(axis=1), len(heights))])
    for bars in axes.containers:
        if len(lengths := getattr(bars, "datavalues", ())) and _colour_of(bars[0]) == colour:
            values.append(lengths)
    found = np.concatenate([np.empty(0), *values]).astype(float)
    return found[np.isfinite(found)]
