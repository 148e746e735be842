"""Compare figures: the answer must show what the expected one does, and may add lines and a few marks."""

import itertools
import re
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from regbook.checks.answers import Plot
from regbook.checks.compare.curves import (
    follows,
    has_other_ends,
    how_it_is_drawn,
    how_it_runs,
    is_beside,
    is_sorted,
    lies_on,
)
from regbook.checks.compare.labels import are_names, respelt, same_groups, say_something
from regbook.checks.compare.patterns import any_pattern
from regbook.checks.compare.tolerance import Tolerance
from regbook.checks.key import Demand

# Of the figure's extent. Curves get more room than points, as each student picks a grid of their own.
_CURVE_ROOM = 0.01
_MOST_CURVES = 200
_MOST_MARKS = 25  # Such as binned means, or a circle around an outlier.
_UNITS = {r"million": 1e6, r"thousand|\b1,?000|'000|\$ ?k\b|\bk\$": 1e3}


class _Fault(Enum):
    POINTS = auto()
    EXTRA_POINTS = auto()
    STRAY_POINTS = auto()
    LIMITS = auto()
    BARS = auto()
    BAR_LABELS = auto()
    BAR_DIRECTION = auto()
    COLOURS = auto()
    CENTRE = auto()
    LINE = auto()
    SPAN = auto()
    LEGEND = auto()
    SCALE = auto()
    NEGATIVE_ON_LOG = auto()
    NO_LEGEND = auto()
    GUIDE = auto()
    BAND = auto()
    AXIS_LABELS = auto()
    EXCHANGED_LABELS = auto()
    NEAR_LINE = auto()


def same_plot(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    if _first_fault(answer, expected, tolerance) is None:
        return True
    converted = _in_units_of(expected, answer) if tolerance.equivalent else None
    return converted is not None and _first_fault(converted, expected, tolerance) is None


def plot_doubt(answer: Plot, expected: Plot, tolerance: Tolerance) -> str | None:
    is_near = _first_fault(answer, expected, tolerance) is _Fault.NEAR_LINE
    return "has a line that is very near the one asked for, but through other values" if is_near else None


def plot_reason(answer: Plot, expected: Plot, tolerance: Tolerance) -> str | None:
    match _first_fault(answer, expected, tolerance):
        case _Fault.POINTS:
            return _points_reason(answer, expected, tolerance)
        case _Fault.EXTRA_POINTS:
            extra = _count_extra_points(answer, expected, tolerance)
            return f"shows the points asked for, and {extra:,} others, which should not be there"
        case _Fault.STRAY_POINTS:
            strays = _count_strays(answer, expected, tolerance)
            return f"shows the points asked for, and {strays:,} from rows that should be left out"
        case _Fault.LIMITS:
            return "has the right points, but the limits of its axes hide many of them"
        case _Fault.BARS if len(answer.bars) != len(expected.bars):
            return f"shows {len(answer.bars):,} bars, but should show {len(expected.bars):,}"
        case _Fault.BARS:
            return any_pattern(answer.bars, expected.bars)
        case _Fault.BAR_DIRECTION:
            direction = "horizontal" if answer.horizontal_bars else "vertical"
            return f"has the right bars, but they are {direction}"
        case _Fault.BAR_LABELS:
            return "has the right bars under the wrong labels"
        case _Fault.COLOURS if not answer.colours:
            return "colours nothing by value"
        case _Fault.COLOURS:
            return _colours_reason(answer.colours[0], expected.colours[0])
        case _Fault.SCALE:
            axis = min(set(expected.log_axes) - set(answer.log_axes))
            return f"has the right values, but its {axis} axis is not logarithmic"
        case _Fault.NEGATIVE_ON_LOG:
            return "has a logarithmic axis, which cannot show its negative values"
        case _Fault.SPAN:
            return "has a line that does not start and end where the question says"
        case _Fault.LEGEND:
            return "has the right lines, but its legend gives them each other's names"
        case _Fault.NO_LEGEND:
            return "has the right values, but no legend"
        case _Fault.GUIDE:
            if answer.reference_lines:
                return (
                    "has the right values, but its reference line has another place or direction than asked"
                )
            return "has the right values, but no reference line where the question asks for one"
        case _Fault.BAND if not all(map(is_sorted, answer.band_edges)):
            return "shades its band to and fro. Sort the values along the horizontal axis"
        case _Fault.BAND:
            return (
                "shades a band with other limits than those asked for"
                if answer.band_edges
                else "lacks the band asked for"
            )
        case _Fault.EXCHANGED_LABELS:
            return "has the right values, but the labels of its axes are exchanged"
        case _Fault.AXIS_LABELS:
            return "has the right values, but an axis without a label"
        case _Fault.CENTRE:
            return "has the right values, but its colours are not centred where the question asks"
    return _line_reason(answer, expected, tolerance)


def _first_fault(answer: Plot, expected: Plot, tolerance: Tolerance) -> _Fault | None:
    if len(expected.points):
        if not _are_among(expected.points, answer.points, expected, tolerance).all():
            return _Fault.POINTS
        allowed = max(_MOST_MARKS, len(expected.points) / 2)
        has_more = len(answer.points) > len(expected.points) + allowed
        if has_more and _count_extra_points(answer, expected, tolerance) > allowed:
            return _Fault.EXTRA_POINTS
        if _count_strays(answer, expected, tolerance):
            return _Fault.STRAY_POINTS
        if answer.out_of_view > expected.out_of_view + 0.1 * len(expected.points):
            return _Fault.LIMITS
    if not _has_values(answer.bars, expected.bars, tolerance) or _has_stray_bars(answer, expected, tolerance):
        return _Fault.BARS
    if _has_wrong_bar_labels(answer, expected, tolerance):
        return _Fault.BAR_LABELS
    if Demand.DIRECTION in tolerance.demands and answer.horizontal_bars != expected.horizontal_bars:
        return _Fault.BAR_DIRECTION
    for wanted in expected.colours:
        if not any(
            len(given) == len(wanted) and tolerance.close(given, wanted).all() for given in answer.colours
        ):
            return _Fault.COLOURS
    if expected.colour_centre is not None and answer.colour_centre != expected.colour_centre:
        return _Fault.CENTRE
    for wanted in expected.curves:
        room = _room_for_curves(expected, tolerance)
        if not any(follows(given, wanted / room) for given in _in_units(answer.curves + answer.guides, room)):
            return _Fault.LINE
        # A reference line has no ends, so it has no wrong ones.
        if Demand.SPAN in tolerance.demands and has_other_ends(_in_units(answer.curves, room), wanted / room):
            return _Fault.SPAN
    if _has_exchanged_legend(answer, expected, tolerance):
        return _Fault.LEGEND
    if Demand.SCALE in tolerance.demands and not set(expected.log_axes) <= set(answer.log_axes):
        return _Fault.SCALE
    if _hides_negative_values(answer, expected):
        return _Fault.NEGATIVE_ON_LOG
    if Demand.BAND in tolerance.demands and _lacks_band(answer, expected, tolerance):
        return _Fault.BAND
    if Demand.GUIDE in tolerance.demands and _lacks_reference_line(answer, expected):
        return _Fault.GUIDE
    if Demand.LEGEND in tolerance.demands and expected.has_legend and not answer.has_legend:
        return _Fault.NO_LEGEND
    must_be_labelled = (
        Demand.AXES in tolerance.demands and len(answer.panel_sizes) == 1
    )  # Panels share labels.
    if must_be_labelled and all(expected.axis_labels) and not all(answer.axis_labels):
        return _Fault.AXIS_LABELS
    if same_groups(answer.axis_labels, expected.axis_labels) == {0: 1, 1: 0}:
        return _Fault.EXCHANGED_LABELS
    return _Fault.NEAR_LINE if _has_line_beside(answer, expected, tolerance) else None


def _hides_negative_values(answer: Plot, expected: Plot) -> bool:
    added = set(answer.log_axes).difference(expected.log_axes) if len(answer.panel_sizes) == 1 else set()
    axes = [place for place, axis in enumerate(("horizontal", "vertical")) if axis in added]
    return any(np.mean(curve[:, axes] < 0) > 0.1 for curve in expected.curves if axes)


def _lacks_band(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    """Two lines along its edges will do."""
    if not expected.band_edges:
        return False
    with_band = replace(expected, points=np.concatenate([expected.points, *expected.band_edges]))
    room = _room_for_curves(with_band, tolerance)
    drawn = _in_units((*filter(is_sorted, answer.band_edges), *answer.curves), room)
    return not all(
        any(follows(given, edge) for given in drawn) for edge in _in_units(expected.band_edges, room)
    )


def _lacks_reference_line(answer: Plot, expected: Plot) -> bool:
    """One is enough, as the solution may draw more of them than its prompt asks for."""
    if not (lines := [line for line in expected.reference_lines if len(line) > 1]):
        return False
    vertices = np.concatenate([expected.points, *expected.curves, *lines])
    # Bars have no places, so a histogram's width is not known.
    extent = np.ptp(vertices, axis=0)
    room = _CURVE_ROOM * np.where(extent > 1e-9 * np.abs(vertices[0]), extent, np.abs(vertices[0])) + 1e-12
    drawn = _in_units(answer.guides + answer.curves, room)
    return not any(lies_on(given, line / room) for given, line in itertools.product(drawn, lines))


def _has_line_beside(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    if not expected.curves:
        return False
    room = _room_for_curves(expected, tolerance)
    drawn = _in_units(answer.curves, room)
    for wanted in _in_units(expected.curves, room):
        beside = [given for given in drawn if is_beside(given, wanted)]
        if beside and not any(follows(given, wanted) for given in drawn if not is_beside(given, wanted)):
            return any(follows(given, wanted) for given in beside)
    return False


def _points_reason(answer: Plot, expected: Plot, tolerance: Tolerance) -> str | None:
    def shows(points: np.ndarray) -> bool:
        return bool(_are_among(expected.points, points, expected, tolerance).all())

    if any(map(shows, answer.curves[:_MOST_CURVES])):
        return "joins the right values with a line, but should show them as points"
    if not len(answer.points):
        return f"shows {'bars and ' if len(answer.bars) else ''}no points, but points are asked for"
    if shows(answer.points[:, ::-1]):
        return "has its axes exchanged"
    if len(answer.points) != len(expected.points):
        return f"shows {len(answer.points):,} points, but should show {len(expected.points):,}"
    given, wanted = np.sort(answer.points, axis=0), np.sort(expected.points, axis=0)
    is_right = (np.abs(given - wanted) <= _extent(expected) * 3 * tolerance.relative).all(axis=0)
    if is_right.all():
        return "has the right values on each axis, but pairs them wrongly, as when only one of them is sorted"
    if not is_right.any():
        return None
    right, wrong = is_right.argmax(), is_right.argmin()
    paired = (
        points[np.argsort(points[:, right], kind="stable"), wrong]
        for points in (answer.points, expected.points)
    )
    pattern = any_pattern(given[:, wrong], wanted[:, wrong]) or any_pattern(*paired)
    if not pattern and _is_evenly_spaced(given[:, wrong]) and not _is_evenly_spaced(wanted[:, wrong]):
        pattern = "is evenly spaced, as positions or the middles of bins are"
    axis = f"the {('horizontal', 'vertical')[wrong]} axis"
    return f"has the wrong values on {axis}" + (f": what is plotted there {pattern}" if pattern else "")


def _is_evenly_spaced(values: np.ndarray) -> bool:
    return len(values) > 3 and bool(np.ptp(np.diff(values)) < 1e-9 * np.ptp(values))


def _colours_reason(given: np.ndarray, wanted: np.ndarray) -> str | None:
    if len(given) != len(wanted):
        return f"colours {len(given):,} areas, but should colour {len(wanted):,}"
    return any_pattern(given, wanted)


def _line_reason(answer: Plot, expected: Plot, tolerance: Tolerance) -> str | None:
    if not answer.curves:
        return "does not show the line asked for"
    if len(answer.curves) < len(expected.curves):
        return f"shows {len(answer.curves)} of the {len(expected.curves)} lines asked for"
    if len(expected.points) and any(np.array_equal(curve, answer.points) for curve in answer.curves):
        return "joins the observed points themselves, which is not the line asked for"
    room = _room_for_curves(expected, tolerance)
    drawn, wanted = _in_units(answer.curves, room), _in_units(expected.curves, room)
    absent = [line for line in wanted if not any(follows(given, line) for given in drawn)]
    wrong = [given for given in drawn[:10] if not any(follows(given, line) for line in wanted)]
    # A line of two vertices beside a longer one is a guide, such as a diagonal.
    wrong = sorted(wrong, key=len, reverse=True)[: len(absent)]
    for given, line in itertools.product(wrong, absent[:10]):
        if why := how_it_is_drawn(given, line, room):
            return why
    # Of several wrong lines, it is not known which is meant for which. A logarithmic axis bends them.
    if (
        len(wrong) == len(absent) == 1
        and not expected.log_axes
        and (why := how_it_runs(wrong[0], absent[0], room))
    ):
        return why
    right = len(wanted) - len(absent)
    return f"has {right} of the {len(wanted)} lines right" if right else None


def _room_for_curves(expected: Plot, tolerance: Tolerance) -> np.ndarray:
    return _extent(expected) * max(_CURVE_ROOM, tolerance.relative)


def _in_units(curves: tuple[np.ndarray, ...], room: np.ndarray) -> list[np.ndarray]:
    return [curve / room for curve in curves[:_MOST_CURVES] if len(curve) > 1]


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
        answer, points=answer.points * scale, bars=answer.bars * scale.prod(), curves=curves, guides=guides
    )


def _extent(plot: Plot) -> np.ndarray:
    vertices = np.concatenate([plot.points, *plot.curves])
    return np.maximum(np.ptp(vertices, axis=0), 0.01 * np.abs(vertices).max(axis=0)) + 1e-12


def _are_among(points: np.ndarray, others: np.ndarray, expected: Plot, tolerance: Tolerance) -> np.ndarray:
    from scipy.spatial import KDTree

    if not len(others) or not len(points):
        return np.zeros(len(points), dtype=bool)
    room = _extent(expected) * 3 * tolerance.relative + 1e-12
    is_in_order = points.shape == others.shape and np.all(np.abs(points - others) < room)
    if is_in_order:  # As is usual, and far quicker to see.
        return np.ones(len(points), dtype=bool)
    points, others = (np.clip(values / room, -1e100, 1e100) for values in (points, others))
    return np.isfinite(KDTree(others).query(points, p=np.inf, distance_upper_bound=1)[0])


def _count_extra_points(answer: Plot, expected: Plot, tolerance: Tolerance) -> int:
    """Other panels of a figure may show anything."""
    is_asked_for = _are_among(answer.points, expected.points, expected, tolerance)
    panels = np.split(is_asked_for, np.cumsum(answer.panel_sizes[:-1], dtype=int))
    return int(np.sum(~max(panels, key=lambda panel: (panel.sum(), -len(panel)))))


def _count_strays(answer: Plot, expected: Plot, tolerance: Tolerance) -> int:
    """Further points among those of one call are no marks: they come from other rows."""
    if max(answer.layer_sizes, default=0) <= len(expected.points):
        return 0
    is_asked_for = _are_among(answer.points, expected.points, expected, tolerance)
    layers = np.split(is_asked_for, np.cumsum(answer.layer_sizes[:-1], dtype=int))
    return min((int(np.sum(~layer)) for layer in layers if layer.sum() >= len(expected.points)), default=0)


def _has_values(given: np.ndarray, wanted: np.ndarray, tolerance: Tolerance) -> bool:
    if len(given) < len(wanted):
        return False
    nearest = np.array([given[np.abs(given - length).argmin()] for length in wanted])
    return bool(tolerance.close(nearest, wanted).all())


def _has_stray_bars(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    """Another call may draw anything, and a histogram may have further bins that are empty."""
    if not 0 < len(expected.bars) < max(answer.bar_set_sizes, default=0):
        return False
    sets = np.split(answer.bars, np.cumsum(answer.bar_set_sizes[:-1], dtype=int))
    counts = [np.count_nonzero(bars) for bars in sets if _has_values(bars, expected.bars, tolerance)]
    return bool(min(counts, default=0) > np.count_nonzero(expected.bars))


def _has_exchanged_legend(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    def shows(own: int, other: int) -> bool:
        room = _room_for_curves(expected, tolerance)
        return follows(answer.curves[own] / room, expected.curves[other] / room)

    groups = same_groups(answer.curve_labels, expected.curve_labels)
    misnamed = [own for own, meant in groups.items() if not shows(own, meant)]
    return sum(any(shows(own, other) for other in groups.values()) for own in misnamed) > 1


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
