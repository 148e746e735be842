"""Compare figures: the answer must show what the expected one does, and may add lines and a few marks."""

import itertools
import re
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from regbook.checks.answers import Plot
from regbook.checks.compare.curves import (
    has_other_ends,
    is_among,
    is_beside,
    is_sorted,
    lies_on,
    not_copied,
)
from regbook.checks.compare.labels import are_crossed, are_names, respelt, same_groups, say_something
from regbook.checks.compare.patterns import agree
from regbook.checks.compare.tolerance import Tolerance
from regbook.checks.key import Demand

# Of the figure's extent. Curves get more room than points, as each student picks a grid of their own.
_CURVE_ROOM = 0.01
MOST_CURVES = 200
_MOST_MARKS = 25  # Such as binned means, or a circle around an outlier.
_UNITS = {r"million": 1e6, r"thousand|\b1,?000|'000|\$ ?k\b|\bk\$": 1e3}


class Fault(Enum):
    POINTS = auto()
    EXTRA_POINTS = auto()
    STRAY_POINTS = auto()
    LIMITS = auto()
    BARS = auto()
    BINS = auto()
    BAR_LABELS = auto()
    CATEGORIES = auto()
    BAR_DIRECTION = auto()
    COLOURS = auto()
    CENTRE = auto()
    ONE_COLOUR = auto()
    LINE = auto()
    SPAN = auto()
    COARSE_LINE = auto()
    UNWANTED_POINTS = auto()
    LEGEND = auto()
    SCALE = auto()
    NEGATIVE_ON_LOG = auto()
    NO_LEGEND = auto()
    GUIDE = auto()
    BAND = auto()
    ERROR_BARS = auto()
    AXIS_LABELS = auto()
    EXCHANGED_LABELS = auto()
    NEAR_LINE = auto()


def same_plot(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    if first_fault(answer, expected, tolerance) is None:
        return True
    converted = _in_units_of(expected, answer) if tolerance.equivalent else None
    return converted is not None and first_fault(converted, expected, tolerance) is None


def plot_doubt(answer: Plot, expected: Plot, tolerance: Tolerance) -> str | None:
    is_near = first_fault(answer, expected, tolerance) is Fault.NEAR_LINE
    return "has a line that is very near the one asked for, but not on it" if is_near else None


def first_fault(answer: Plot, expected: Plot, tolerance: Tolerance) -> Fault | None:
    if (rearranged := _in_categories_of(expected, answer)) and first_fault(rearranged, expected, tolerance):
        return _fault_as_drawn(answer, expected, tolerance) or Fault.CATEGORIES
    return None if rearranged else _fault_as_drawn(answer, expected, tolerance)


def _fault_as_drawn(answer: Plot, expected: Plot, tolerance: Tolerance) -> Fault | None:
    if len(expected.points):
        if not are_among(expected.points, answer.points, expected, tolerance).all():
            return Fault.POINTS
        allowed = max(_MOST_MARKS, len(expected.points) / 2)
        has_more = len(answer.points) > len(expected.points) + allowed
        if has_more and count_extra_points(answer, expected, tolerance) > allowed:
            return Fault.EXTRA_POINTS
        if count_strays(answer, expected, tolerance):
            return Fault.STRAY_POINTS
        if answer.out_of_view > expected.out_of_view + 0.1 * len(expected.points):
            return Fault.LIMITS
    if not _has_values(answer.bars, expected.bars, tolerance) or _has_stray_bars(answer, expected, tolerance):
        return Fault.BARS
    if _has_other_bins(answer, expected, tolerance):
        return Fault.BINS
    if _has_wrong_bar_labels(answer, expected, tolerance):
        return Fault.BAR_LABELS
    if Demand.DIRECTION in tolerance.demands and answer.horizontal_bars != expected.horizontal_bars:
        return Fault.BAR_DIRECTION
    for wanted in expected.colours:
        if not any(
            len(given) == len(wanted) and tolerance.close(given, wanted).all() for given in answer.colours
        ):
            return Fault.COLOURS
    if expected.colour_centre is not None and answer.colour_centre != expected.colour_centre:
        return Fault.CENTRE
    if expected.curves and (fault := _fault_in_lines(answer, expected, tolerance)):
        return fault
    if Demand.BARE in tolerance.demands and len(answer.points) > _MOST_MARKS and not len(expected.points):
        marked = np.concatenate([np.empty((0, 2)), *answer.curves])
        if np.sum(~are_among(answer.points, marked, answer, tolerance)) > _MOST_MARKS:
            return Fault.UNWANTED_POINTS
    if _has_exchanged_legend(answer, expected, tolerance):
        return Fault.LEGEND
    if Demand.SCALE in tolerance.demands and not set(expected.log_axes) <= set(answer.log_axes):
        return Fault.SCALE
    if _hides_negative_values(answer, expected):
        return Fault.NEGATIVE_ON_LOG
    if Demand.BAND in tolerance.demands and _lacks_band(answer, expected, tolerance):
        return Fault.BAND
    if Demand.BAND in tolerance.demands and _lacks_error_bars(answer, expected):
        return Fault.ERROR_BARS
    if Demand.GUIDE in tolerance.demands and _lacks_reference_line(answer, expected, _CURVE_ROOM):
        return Fault.GUIDE
    if Demand.COLOUR in tolerance.demands and answer.point_colour_count == 1 < expected.point_colour_count:
        return Fault.ONE_COLOUR
    if Demand.LEGEND in tolerance.demands and expected.has_legend and not answer.has_legend:
        return Fault.NO_LEGEND
    must_be_labelled = (
        Demand.AXES in tolerance.demands and len(answer.panel_sizes) == 1
    )  # Panels share labels.
    if must_be_labelled and all(expected.axis_labels) and not all(answer.axis_labels):
        return Fault.AXIS_LABELS
    is_turned = answer.horizontal_bars != expected.horizontal_bars
    if are_crossed(answer.axis_labels[:: -1 if is_turned else 1], expected.axis_labels):
        return Fault.EXCHANGED_LABELS
    is_near = Demand.GUIDE in tolerance.demands and _lacks_reference_line(answer, expected, _CURVE_ROOM / 4)
    return Fault.NEAR_LINE if is_near or _has_line_beside(answer, expected, tolerance) else None


def _fault_in_lines(answer: Plot, expected: Plot, tolerance: Tolerance) -> Fault | None:
    room = room_for_curves(expected, tolerance)
    drawn, guides = in_units(answer.curves, room), in_units(answer.guides, room)
    for wanted in not_copied(in_units(expected.curves, room), drawn):
        if not is_among(wanted, drawn + guides):
            return Fault.LINE
        if Demand.SPAN in tolerance.demands and has_other_ends(drawn, wanted):
            return Fault.SPAN
        fine = [curve for curve in drawn if len(curve) >= tolerance.fewest_vertices]
        if len(wanted) >= tolerance.fewest_vertices > 0 and not is_among(wanted, fine):
            return Fault.COARSE_LINE
    return None


def _hides_negative_values(answer: Plot, expected: Plot) -> bool:
    added = set(answer.positive_axes).difference(expected.log_axes) if len(answer.panel_sizes) == 1 else set()
    axes = [place for place, axis in enumerate(("horizontal", "vertical")) if axis in added]
    return any(np.mean(curve[:, axes] < 0) > 0.1 for curve in expected.curves if axes)


def _lacks_band(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    """Two lines along its edges will do."""
    if not expected.band_edges:
        return False
    with_band = replace(expected, points=np.concatenate([expected.points, *expected.band_edges]))
    room = room_for_curves(with_band, tolerance)
    drawn = in_units((*filter(is_sorted, answer.band_edges), *answer.curves), room)
    return not all(is_among(edge, drawn) for edge in in_units(expected.band_edges, room))


def _lacks_error_bars(answer: Plot, expected: Plot) -> bool:
    """Whatever draws them must have a vertex at each of their ends."""
    drawn = np.concatenate([np.empty((0, 2)), *answer.guides, *answer.curves, *answer.band_edges])
    lines = (*expected.guides[len(expected.reference_lines) :], *expected.curves)
    for along, across in ((0, 1), (1, 0)):
        ends = [line[:, along] for line in lines if len(line) == 2 and line[0, across] == line[1, across]]
        if 1 < len(ends) < 50 and len(answer.bars) <= len(expected.bars):
            wanted = np.ravel(ends)
            gaps = np.abs(drawn[:5000, along, None] - wanted).min(axis=0, initial=np.inf)
            if np.any(gaps > np.maximum(0.002 * np.ptp(wanted), 0.03 * np.repeat(np.ptp(ends, axis=1), 2))):
                return True
    return False


def _lacks_reference_line(answer: Plot, expected: Plot, share: float) -> bool:
    """One is enough, as the solution may draw more of them than its prompt asks for."""
    if not (lines := [line for line in expected.reference_lines if len(line) > 1]):
        return False
    vertices = np.concatenate([*lines, expected.points, *expected.curves, *expected.histograms])
    span, size = np.ptp(vertices, axis=0), np.abs(vertices[0])
    room = share * np.where(span > 1e-9 * size, span, size) + 1e-12
    drawn = in_units(answer.guides + answer.curves, room)
    return not any(lies_on(given, line / room) for given, line in itertools.product(drawn, lines))


def _has_line_beside(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    if not expected.curves:
        return False
    room = room_for_curves(expected, tolerance)
    drawn = in_units(answer.curves, room)
    for wanted in not_copied(in_units(expected.curves, room), drawn):
        beside = [given for given in drawn if is_beside(given, wanted)]
        if beside and not is_among(wanted, [given for given in drawn if not is_beside(given, wanted)]):
            return is_among(wanted, beside)
    return False


def room_for_curves(expected: Plot, tolerance: Tolerance) -> np.ndarray:
    return extent(expected) * max(_CURVE_ROOM, tolerance.relative)


def in_units(curves: tuple[np.ndarray, ...], room: np.ndarray) -> list[np.ndarray]:
    return [curve / room for curve in curves[:MOST_CURVES] if len(curve) > 1]


def _in_units_of(expected: Plot, answer: Plot) -> Plot | None:
    """An axis may be in thousands or millions, if its label says so. None if the units are the same."""

    def units(plot: Plot) -> np.ndarray:
        sizes = [
            next((size for words, size in _UNITS.items() if re.search(words, label, re.IGNORECASE)), 1)
            for label in (*plot.axis_labels, "", "")[:2]
        ]
        return np.array(sizes)

    if np.all((scale := units(answer) / units(expected)) == 1):
        return None
    curves, guides = (tuple(line * scale for line in lines) for lines in (answer.curves, answer.guides))
    return replace(
        answer,
        points=answer.points * scale,
        bars=answer.bars * (scale[1] if answer.histograms else scale.prod()),
        histograms=tuple(bins * scale for bins in answer.histograms),
        curves=curves,
        guides=guides,
    )


def _in_categories_of(expected: Plot, answer: Plot) -> Plot | None:
    """The points and lines moved to where the solution has their names. None if they are there already."""
    for axis, (given, wanted) in enumerate(zip(answer.categories[:2], expected.categories, strict=False)):
        names = respelt(given, wanted) or ()
        if names != wanted and sorted(names) == sorted(wanted) and not expected.colours:
            shifts = np.array([wanted.index(name) - place for place, name in enumerate(names)])
            curves = (_moved(curve, axis, shifts) for curve in answer.curves)
            in_order = tuple(curve[np.argsort(curve[:, axis], kind="stable")] for curve in curves)
            return replace(answer, points=_moved(answer.points, axis, shifts), curves=in_order, categories=())
    return None


def _moved(vertices: np.ndarray, axis: int, shifts: np.ndarray) -> np.ndarray:
    moved = vertices.copy()
    moved[:, axis] += shifts[vertices[:, axis].round().clip(0, len(shifts) - 1).astype(int)]
    return moved


def extent(plot: Plot) -> np.ndarray:
    vertices = np.concatenate([plot.points, *plot.curves])
    return np.maximum(np.ptp(vertices, axis=0), 0.01 * np.abs(vertices).max(axis=0)) + 1e-12


def are_among(points: np.ndarray, others: np.ndarray, expected: Plot, tolerance: Tolerance) -> np.ndarray:
    from scipy.spatial import KDTree

    if not len(others) or not len(points):
        return np.zeros(len(points), dtype=bool)
    room = extent(expected) * 3 * tolerance.relative + 1e-12
    is_in_order = points.shape == others.shape and np.all(np.abs(points - others) < room)
    if is_in_order:  # As is usual, and far quicker to see.
        return np.ones(len(points), dtype=bool)
    points, others = (np.clip(values / room, -1e100, 1e100) for values in (points, others))
    return np.isfinite(KDTree(others).query(points, p=np.inf, distance_upper_bound=1)[0])


def count_extra_points(answer: Plot, expected: Plot, tolerance: Tolerance) -> int:
    """Other panels of a figure may show anything."""
    is_asked_for = are_among(answer.points, expected.points, expected, tolerance)
    panels = np.split(is_asked_for, np.cumsum(answer.panel_sizes[:-1], dtype=int))
    return int(np.sum(~max(panels, key=lambda panel: (panel.sum(), -len(panel)))))


def count_strays(answer: Plot, expected: Plot, tolerance: Tolerance) -> int:
    """Further points among those of one call are no marks: they come from other rows."""
    if max(answer.layer_sizes, default=0) <= len(expected.points):
        return 0
    is_asked_for = are_among(answer.points, expected.points, expected, tolerance)
    layers = np.split(is_asked_for, np.cumsum(answer.layer_sizes[:-1], dtype=int))
    return min((int(np.sum(~layer)) for layer in layers if layer.sum() >= len(expected.points)), default=0)


def _has_values(given: np.ndarray, wanted: np.ndarray, tolerance: Tolerance) -> bool:
    if len(given) < len(wanted):
        return False
    ordered = np.sort(given)
    nearest = ordered[np.searchsorted((ordered[1:] + ordered[:-1]) / 2, wanted)]
    return bool(tolerance.close(nearest, wanted).all())


def _has_stray_bars(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    """Another call may draw anything, and a histogram may have further bins that are empty."""
    if not 0 < len(expected.bars) < max(answer.bar_set_sizes, default=0):
        return False
    sets = np.split(answer.bars, np.cumsum(answer.bar_set_sizes[:-1], dtype=int))
    counts = [np.count_nonzero(bars) for bars in sets if _has_values(bars, expected.bars, tolerance)]
    return bool(min(counts, default=0) > np.count_nonzero(expected.bars))


def _has_other_bins(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    """Values on a logarithmic axis look as their logarithms do, and a bar may stand on its bin's edge."""
    if len(answer.histograms) < len(expected.histograms) or answer.log_axes != expected.log_axes:
        return False

    def shows(given: np.ndarray, wanted: np.ndarray) -> bool:
        if min(len(given), len(wanted)) < 2:
            return True
        nearest = given[np.searchsorted((given[1:, 0] + given[:-1, 0]) / 2, wanted[:, 0])]
        nearest = given if given.shape == wanted.shape else nearest
        is_near = np.abs(nearest[:, 0] - wanted[:, 0]) <= 0.6 * np.abs(np.gradient(wanted[:, 0]))
        return bool(np.all((is_near & tolerance.close(nearest[:, 1], wanted[:, 1])) | (wanted[:, 1] == 0)))

    return not all(any(shows(given, wanted) for given in answer.histograms) for wanted in expected.histograms)


def _has_exchanged_legend(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    def is_line(own: int, other: int) -> bool:
        room = room_for_curves(expected, tolerance)
        return is_among(expected.curves[other] / room, [answer.curves[own] / room])

    def is_group(own: int, other: int) -> bool:
        return agree(answer.groups[own], expected.groups[other], 1e-3)

    return _are_exchanged(same_groups(answer.curve_labels, expected.curve_labels), is_line) or _are_exchanged(
        same_groups(answer.group_labels, expected.group_labels), is_group
    )


def _are_exchanged(meant: dict[int, int], shows: Callable[[int, int], bool]) -> bool:
    misnamed = [own for own, other in meant.items() if not shows(own, other)]
    return sum(any(shows(own, other) for other in meant.values()) for own in misnamed) > 1


def _has_wrong_bar_labels(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    # Numbers name the bars only if they are the solution's, and more than the places 0, 1, 2 and so on.
    numbers = tuple(sorted(set(expected.bar_labels)))
    if not (are_names(numbers) or (say_something(numbers) and set(answer.bar_labels) == set(numbers))):
        return False
    labels = np.array(respelt(answer.bar_labels, expected.bar_labels), dtype=object)
    return any(
        label
        and label in labels
        and not _has_values(answer.bars[labels == label], np.array([length]), tolerance)
        for label, length in zip(expected.bar_labels, expected.bars, strict=True)
    )
