"""Capture what a matplotlib or seaborn figure shows."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from regbook.checks.answers import MAX_VALUES, Missing, Plot, Unreadable
from regbook.checks.capture.legends import count_point_colours, named_groups, names_of_lines
from regbook.checks.capture.tables import normal_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def capture_plot(value: Any) -> Plot | Missing | Unreadable | None:
    """None if the value is no figure."""
    if "matplotlib.figure" not in sys.modules:
        return None
    if not (panels := _panels_of(value)) and not isinstance(value, sys.modules["matplotlib.figure"].Figure):
        return None
    drawn: dict[str, list[np.ndarray]] = {"points": [], "bars": [], "guides": [], "colours": []}
    panels = [
        axes
        for axes in dict.fromkeys(panels)
        if axes.get_label() != "<colorbar>" and getattr(axes, "_colorbar", None) is None
    ]
    panel_sizes, out_of_view = [], 0
    lines = [line for axes in panels for line in axes.lines if _is_curve(line)]
    drawn["curves"] = [_on_numeric_axis(line.axes, _vertices_of(line)) for line in lines]
    for axes in panels:
        before = len(drawn["points"])
        _collect(axes, drawn)
        points = np.concatenate([np.empty((0, 2)), *drawn["points"][before:]])
        low, high = np.sort([axes.get_xlim(), axes.get_ylim()]).T
        panel_sizes.append(len(points))
        out_of_view += int(((points < low) | (points > high)).any(axis=1).sum())
        drawn["points"][before:] = [_on_numeric_axis(axes, layer) for layer in drawn["points"][before:]]
    size = sum(len(array) for kind, arrays in drawn.items() if kind != "guides" for array in arrays)
    if size == 0:
        return Missing("has nothing drawn on it yet. Give this name to the figure before you draw on it")
    if size > MAX_VALUES:
        return Unreadable(f"shows more than {MAX_VALUES:,} values, far more than the answer has")
    groups = [group for axes in panels for group in named_groups(axes)]
    references = tuple(line for axes in panels for line in _reference_lines(axes))
    return Plot(
        points=np.concatenate([np.empty((0, 2)), *drawn["points"]]),
        bars=np.concatenate([np.empty(0), *drawn["bars"]]),
        curves=tuple(drawn["curves"]),
        curve_labels=tuple(names_of_lines(lines)),
        group_labels=tuple(label for label, _ in groups),
        groups=tuple(summary for _, summary in groups),
        guides=(*references, *drawn["guides"]),
        reference_lines=references,
        band_edges=tuple(edge for axes in panels for edge in _band_edges(axes)),
        has_legend=any(axes.get_legend() or axes.figure.legends for axes in panels),
        colours=tuple(drawn["colours"]),
        point_colour_count=max(map(count_point_colours, panels)),
        panel_sizes=tuple(panel_sizes),
        layer_sizes=tuple(map(len, drawn["points"])),
        out_of_view=out_of_view,
        bar_labels=tuple(label for axes in panels for label in _bar_labels(axes)),
        bar_set_sizes=tuple(map(len, drawn["bars"])),
        histograms=tuple(bins for axes in panels for bins in _histograms(axes)),
        categories=tuple(map(_categories, (panels[0].xaxis, panels[0].yaxis))) if len(panels) == 1 else (),
        first_category=tuple(_first_category(axis) for axis in (panels[0].xaxis, panels[0].yaxis)),
        axis_labels=(panels[0].get_xlabel(), panels[0].get_ylabel()),
        colour_centre=_colour_centre(panels),
        log_axes=_axes_with_scale(panels, "log", "symlog"),
        positive_axes=_axes_with_scale(panels, "log"),
        horizontal_bars=any(_is_horizontal(container) for axes in panels for container in axes.containers),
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
    from matplotlib.container import ErrorbarContainer

    caps = [cap for bars in axes.containers if isinstance(bars, ErrorbarContainer) for cap in bars[1]]
    for line in axes.lines:
        has_markers = line.get_marker() not in ("None", "none", "", " ", None) and line not in caps
        if has_markers and line.get_transform() == axes.transData:
            drawn["points"].append(_finite(line.get_xydata()))
    for collection in axes.collections:
        if isinstance(collection, PathCollection) and collection.get_offset_transform() == axes.transData:
            drawn["points"].append(_finite(collection.get_offsets()))
        elif isinstance(collection, LineCollection):
            drawn["guides"].extend(map(_finite, collection.get_segments()[:50]))
        elif collection.get_array() is not None:
            drawn["colours"].append(_floats(collection.get_array()).ravel())
    drawn["colours"].extend(_floats(image.get_array()).ravel() for image in axes.images)
    for container in axes.containers:
        if (lengths := getattr(container, "datavalues", None)) is not None:
            drawn["bars"].append(_floats(lengths)[np.isfinite(_floats(lengths))])
    drawn["bars"].extend(heights for _, heights in _steps_in(axes))


def _steps_in(axes: "Axes") -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The edges and the heights of each histogram that is drawn as one outline."""
    from matplotlib.patches import Polygon, StepPatch

    for patch in axes.patches:
        if isinstance(patch, StepPatch):
            heights, edges, _ = patch.get_data()
            yield _floats(edges), np.nan_to_num(_floats(heights))
        elif isinstance(patch, Polygon) and len(outline := _finite(patch.get_xy())) > 6:
            across, top = outline[1 : outline[:, 0].argmax() + 1].T
            if np.array_equal(top[::2], top[1::2]):
                yield np.append(across[::2], across[-1:]), top[::2]


def _histograms(axes: "Axes") -> Iterator[np.ndarray]:
    for container in axes.containers if not _has_named_ticks(axes.xaxis) else ():
        if len(heights := getattr(container, "datavalues", ())) > 3 and not _is_horizontal(container):
            lefts, widths = np.array([(bar.get_x(), bar.get_width()) for bar in container], dtype=float).T
            if np.allclose(np.diff(lefts), widths[:-1], rtol=0.12, atol=0):
                yield _finite(np.column_stack([lefts + widths / 2, _floats(heights)]))
    for edges, heights in _steps_in(axes):
        yield _finite(np.column_stack([(edges[:-1] + edges[1:]) / 2, heights]))


def _categories(axis: Any) -> tuple[str, ...]:
    places = list(axis.get_majorticklocs()) if _has_named_ticks(axis) else []
    if not (1 < len(places) <= 100 and np.all(np.diff(places) == 1)):
        return ()
    return tuple(map(normal_label, axis.get_major_formatter().format_ticks(places)))


def _first_category(axis: Any) -> float:
    return float(axis.get_majorticklocs()[0]) if _categories(axis) else 0.0


def _has_named_ticks(axis: Any) -> bool:
    """Ticks that matplotlib chose by itself are a scale, and name no bar."""
    return type(axis.get_major_locator()).__name__ in ("FixedLocator", "StrCategoryLocator")


def _reference_lines(axes: "Axes") -> Iterator[np.ndarray]:
    axes.get_xlim()  # Settles the limits, which a reference line spans.
    for line in axes.lines:
        if line.get_transform() != axes.transData:
            yield _finite((line.get_transform() - axes.transData).transform(line.get_xydata()))


def _band_edges(axes: "Axes") -> Iterator[np.ndarray]:
    """`fill_between` goes out along one edge and back along the other, with a vertex at each turn."""
    from matplotlib.collections import PolyCollection
    from matplotlib.patches import Polygon

    for area in axes.collections[:20]:
        if isinstance(area, PolyCollection) and area.get_array() is None and len(area.get_paths()) == 1:
            outline = _finite(area.get_paths()[0].vertices)
            turn = len(outline) // 2
            out, back = outline[1:turn], outline[-2:turn:-1]
            if 1 < len(out) < MAX_VALUES / 20 and np.array_equal(out[:, 0], back[:, 0]):
                yield from (out, back)
    for patch in axes.patches[:20]:  # `fill` has no further vertex at a turn.
        if isinstance(patch, Polygon) and 4 < len(outline := _finite(patch.get_xy())) < MAX_VALUES / 20:
            turn = len(outline) // 2
            if np.array_equal(outline[:turn, 0], outline[turn : 2 * turn, 0][::-1]):
                yield from (outline[:turn], outline[turn : 2 * turn][::-1])


def _on_numeric_axis(axes: Any, vertices: np.ndarray) -> np.ndarray:
    """Years that are given as text stand at 0, 1, 2 and so on, and read as the years."""
    if type(axes.xaxis.get_major_locator()).__name__ != "StrCategoryLocator":
        return vertices
    places = axes.xaxis.get_majorticklocs()
    labels = axes.xaxis.get_major_formatter().format_ticks(places)
    if not (labels and all(label.isdecimal() for label in labels)):
        return vertices
    return np.column_stack([np.interp(vertices[:, 0], places, list(map(float, labels))), vertices[:, 1]])


def _vertices_of(line: Any) -> np.ndarray:
    """A stroke that is straight on a logarithmic axis is a curve in the data."""
    vertices, scale = _finite(line.get_path().vertices), line.axes.transScale
    if len(vertices) > 2 or scale.is_affine or np.any(vertices <= 0):
        return vertices
    start, end = scale.transform(vertices)
    return _finite(scale.inverted().transform(np.linspace(start, end, 100)))


def _is_curve(line: Any) -> bool:
    is_drawn = line.get_linestyle() != "None" and line.get_linewidth() > 0
    return is_drawn and line.get_transform() == line.axes.transData and len(_finite(line.get_xydata())) > 1


def _bar_labels(axes: "Axes") -> Iterator[str]:
    """The label of the tick nearest to each bar, or else its place if that is a whole number."""
    for container in axes.containers:
        if (lengths := getattr(container, "datavalues", None)) is None:
            continue
        along = int(_is_horizontal(container))
        axis = (axes.xaxis, axes.yaxis)[along]
        ticks = np.asarray(axis.get_majorticklocs() if _has_named_ticks(axis) else [])
        labels = axis.get_major_formatter().format_ticks(list(ticks)) if len(ticks) else []
        for bar, length in zip(container, _floats(lengths), strict=True):
            if np.isfinite(length):
                place = round(bar.get_center()[along], 6)
                if labels:
                    yield normal_label(labels[np.abs(ticks - place).argmin()])
                else:
                    yield normal_label(place) if place % 1 == 0 and place >= 0 else ""
    yield from ("" for _, heights in _steps_in(axes) for _ in heights)


def _axes_with_scale(panels: list["Axes"], *kinds: str) -> tuple[str, ...]:
    scales = {
        "horizontal": {axes.get_xscale() for axes in panels},
        "vertical": {axes.get_yscale() for axes in panels},
    }
    return tuple(axis for axis, used in scales.items() if used.intersection(kinds))


def _is_horizontal(container: Any) -> bool:
    return getattr(container, "orientation", None) == "horizontal"


def _colour_centre(panels: list["Axes"]) -> float | None:
    """The middle of a colour scale, if it is a round number and so was chosen."""
    for layer in (layer for axes in panels for layer in (*axes.collections, *axes.images)):
        if layer.get_array() is not None and layer.norm.scaled():
            low, high = layer.get_clim()
            centre, room = float(getattr(layer.norm, "vcenter", (low + high) / 2)), 1e-9
            values = _floats(layer.get_array())
            if (low, high) == (np.nanmin(values), np.nanmax(values)) and not hasattr(layer.norm, "vcenter"):
                centre, room = low + (high - low) * _palest_place(layer.cmap), 0.01
            is_round = abs(centre - round(centre, 1)) < room * (high - low)
            return round(centre, 1) + 0.0 if is_round else None
    return None


def _palest_place(colours: Any) -> float:
    """From 0 to 1, if it is off the middle: seaborn's `center` cuts the colour map, and keeps the limits."""
    place = colours(np.linspace(0, 1, 201))[:, :3].sum(axis=1).argmax() / 200
    return place if colours.name in ("from_list", "unnamed") and 0 < place < 1 else np.nan


def _floats(values: Any) -> np.ndarray:
    return np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)


def _finite(vertices: Any) -> np.ndarray:
    points = _floats(vertices).reshape(-1, 2)
    return points[np.isfinite(points).all(axis=1)]
