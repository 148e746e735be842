"""Compare figures: the answer must show what the expected one does, and may add lines and a few marks."""

import itertools
import re
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from regbook.checks.answers import Plot
from regbook.checks.compare.labels import are_names, respelt, say_something
from regbook.checks.compare.patterns import agree, loose_pattern, number_pattern
from regbook.checks.compare.tolerance import Tolerance
from regbook.checks.key import Demand

# Of the figure's extent. Curves get more room than points, as each student picks a grid of their own.
_CURVE_ROOM = 0.01
_CURVE_SAMPLES = 40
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


def same_plot(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    return _first_fault(answer, expected, tolerance) is None or (
        tolerance.equivalent and _first_fault(_in_units_of(expected, answer), expected, tolerance) is None
    )


def plot_reason(answer: Plot, expected: Plot, tolerance: Tolerance) -> str | None:
    match _first_fault(answer, expected, tolerance):
        case _Fault.POINTS:
            return _points_reason(answer, expected, tolerance)
        case _Fault.EXTRA_POINTS:
            extra = _count_extra_points(answer, expected, tolerance)
            return f"shows the points asked for, and {extra:,} others. Draw it on new axes, without them"
        case _Fault.STRAY_POINTS:
            strays = _count_strays(answer, expected, tolerance)
            return f"shows the points asked for, and {strays:,} from rows that should be left out"
        case _Fault.LIMITS:
            return "has the right points, but the limits of its axes hide many of them"
        case _Fault.BARS if len(answer.bars) != len(expected.bars):
            return f"shows {len(answer.bars):,} bars, but should show {len(expected.bars):,}"
        case _Fault.BARS:
            return _pattern(answer.bars, expected.bars)
        case _Fault.BAR_DIRECTION:
            return (
                f"has the right bars, but they are {'horizontal' if answer.horizontal_bars else 'vertical'}"
            )
        case _Fault.BAR_LABELS:
            return "has the right bars under the wrong labels"
        case _Fault.COLOURS if not answer.colours:
            return "colours nothing by value"
        case _Fault.COLOURS:
            return _colours_reason(answer.colours[0], expected.colours[0])
        case _Fault.SPAN:
            return "has the right line, but it does not start and end where the question says"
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
    if not _has_values(answer.bars, expected.bars, tolerance):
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
    candidates = [curve for curve in (*answer.curves, *answer.guides)[:_MOST_CURVES] if len(curve) > 1]
    for wanted in expected.curves:
        room = _extent(expected) * max(_CURVE_ROOM, tolerance.relative)
        if not any(_follows(given / room, wanted / room) for given in candidates):
            return _Fault.LINE
        if Demand.SPAN in tolerance.demands and _has_other_ends(answer, wanted, room):
            return _Fault.SPAN
    return None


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
    patterns = (
        _pattern(
            *(
                points[np.argsort(points[:, right], kind="stable"), wrong]
                for points in (answer.points, expected.points)
            )
        ),
        _pattern(given[:, wrong], wanted[:, wrong]),
    )
    if len(given) > 3 and np.ptp(np.diff(given[:, wrong])) < 1e-9 * np.ptp(given[:, wrong]) < np.ptp(
        np.diff(wanted[:, wrong])
    ):
        patterns = (patterns[0], "is evenly spaced, as positions or the middles of bins are")
    axis = f"the {('horizontal', 'vertical')[wrong]} axis"
    pattern = patterns[0] or patterns[1]
    return f"has the wrong values on {axis}" + (f": what is plotted there {pattern}" if pattern else "")


def _colours_reason(given: np.ndarray, wanted: np.ndarray) -> str | None:
    if len(given) != len(wanted):
        return f"colours {len(given):,} areas, but should colour {len(wanted):,}"
    return _pattern(given, wanted)


def _pattern(given: np.ndarray, wanted: np.ndarray) -> str | None:
    return number_pattern(given, wanted) or loose_pattern(given, wanted)


def _line_reason(answer: Plot, expected: Plot, tolerance: Tolerance) -> str | None:
    if not answer.curves:
        return "does not show the line asked for"
    if len(answer.curves) < len(expected.curves):
        return f"shows {len(answer.curves)} of the {len(expected.curves)} lines asked for"
    room = _extent(expected) * _CURVE_ROOM
    for given in (curve for curve in answer.curves[:_MOST_CURVES] if len(curve) > 1):
        if _follows(given[:, ::-1] / room, expected.curves[0] / room):
            return "has its axes exchanged"
        if len(expected.curves) == 1 and _follows(
            given[np.argsort(given[:, 0])] / room, expected.curves[0] / room
        ):
            return "joins the right values in the wrong order. Sort them along the horizontal axis"
        if (
            len(expected.points)
            and np.array_equal(given, answer.points)
            and _are_among(expected.points, given, expected, tolerance).all()
        ):
            return "joins the observed points themselves, which is not the line asked for"
        by_position = np.column_stack([np.arange(len(expected.curves[0])), expected.curves[0][:, 1]])
        if agree(given, by_position) and not agree(expected.curves[0], by_position):
            return (
                "plots its values against their positions 0, 1, 2 and so on. Give the horizontal values too"
            )
    curves = [curve / room for curve in answer.curves[:_MOST_CURVES] if len(curve) > 1]
    absent = [
        one / room for one in expected.curves if not any(_follows(given, one / room) for given in curves)
    ]
    for given, wanted in itertools.product(curves[:10], absent[:10]):
        if how := _how_it_runs(given, wanted, room[1]):
            return f"shows a line that {how}"
    if len(absent) < len(expected.curves):
        return f"has {len(expected.curves) - len(absent)} of the {len(expected.curves)} lines right"
    return None


def _how_it_runs(given: np.ndarray, wanted: np.ndarray, unit: float) -> str | None:
    """Both are in units of the room that a curve has, of which `unit` is the height."""
    given, wanted = (curve[np.argsort(curve[:, 0])] for curve in (given, wanted))
    shared = wanted[(wanted[:, 0] >= given[0, 0] - 1) & (wanted[:, 0] <= given[-1, 0] + 1)]
    if len(shared) < 2 or np.ptp(shared[:, 0]) < np.ptp(wanted[:, 0]) / 2:
        return "covers another range of the horizontal axis than the one asked for"
    ours, theirs = np.interp(shared[:, 0], *given.T), shared[:, 1]
    if np.ptp(ours - theirs) < 0.1 and abs(np.mean(ours - theirs)) > 1:
        side = "high" if ours[0] > theirs[0] else "low"
        return f"has the right shape, but lies too {side}. Check the constant, and what is held fixed"
    if _is_straight(given):
        if not _is_straight(wanted):
            return "is straight, where a curve is asked for"
        return "has another slope than the one asked for. Check which values it is drawn through"
    pattern = _pattern(ours * unit, theirs * unit)
    return pattern and f"has other heights: what is plotted {pattern}"


def _is_straight(curve: np.ndarray) -> bool:
    return bool(np.abs(np.interp(curve[:, 0], *curve[[0, -1]].T) - curve[:, 1]).max() < 0.01)


def _in_units_of(expected: Plot, answer: Plot) -> Plot:
    """An axis may be in thousands or millions, if its label says so."""

    def units(plot: Plot) -> np.ndarray:
        sizes = [
            next((size for words, size in _UNITS.items() if re.search(words, label, re.IGNORECASE)), 1)
            for label in (*plot.axis_labels, "", "")[:2]
        ]
        return np.array(sizes)

    scale = units(answer) / units(expected)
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
    if points.shape == others.shape and np.all(
        np.abs(points - others) < room
    ):  # In the same order, as is usual.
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


def _has_other_ends(answer: Plot, wanted: np.ndarray, room: np.ndarray) -> bool:
    """A reference line has no ends, so it has no wrong ones."""
    drawn = (curve for curve in answer.curves[:_MOST_CURVES] if len(curve) > 1)
    spans = [curve[:, 0] for curve in drawn if _follows(curve / room, wanted / room)]
    errors = [max(abs(x.min() - wanted[:, 0].min()), abs(x.max() - wanted[:, 0].max())) for x in spans]
    return min(errors, default=0) > room[0]


def _has_values(given: np.ndarray, wanted: np.ndarray, tolerance: Tolerance) -> bool:
    if len(given) < len(wanted):
        return False
    nearest = np.array([given[np.abs(given - length).argmin()] for length in wanted])
    return bool(tolerance.close(nearest, wanted).all())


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


def _follows(given: np.ndarray, wanted: np.ndarray) -> bool:
    """Whether `given` stays within distance 1 of `wanted`, and runs along at least half of it."""
    travelled = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(wanted, axis=0).T))])
    stops = np.linspace(0, travelled[-1], _CURVE_SAMPLES)
    x, y = (np.interp(stops, travelled, coordinate) for coordinate in wanted.T)
    shared = (x >= given[:, 0].min() - 1) & (x <= given[:, 0].max() + 1)
    if shared.mean() < 0.5:
        return False
    # A little over 1, for a point just past the end of the given curve.
    if _distances(np.column_stack([x, y])[shared], given).max() > 1.2:
        return False
    # A line that zigzags through a cloud of points passes near any line in it.
    alongside = given[(given[:, 0] >= x.min()) & (given[:, 0] <= x.max())]
    corners = alongside[:: len(alongside) // _CURVE_SAMPLES + 1]
    return not len(corners) or bool(np.median(_distances(corners, wanted)) <= 2)


def _distances(points: np.ndarray, curve: np.ndarray) -> np.ndarray:
    starts, steps = curve[:-1], np.diff(curve, axis=0)
    lengths, distances = np.maximum((steps**2).sum(axis=1), 1e-12), []
    for point in points:
        along = np.clip(np.einsum("ij,ij->i", point - starts, steps) / lengths, 0, 1)
        distances.append(np.hypot(*(starts + along[:, None] * steps - point).T).min())
    return np.array(distances)
