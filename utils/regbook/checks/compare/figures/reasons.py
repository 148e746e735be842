"""Say how a figure differs from the one asked for."""

import itertools

import numpy as np

from regbook.checks.answers import Plot
from regbook.checks.compare.figures import first_fault
from regbook.checks.compare.figures.bars import wrong_bars
from regbook.checks.compare.figures.coordinates import in_direction_of
from regbook.checks.compare.figures.curves import (
    follows,
    how_it_is_drawn,
    how_it_runs,
    is_among,
    is_beside,
    is_sorted,
)
from regbook.checks.compare.figures.faults import Fault
from regbook.checks.compare.figures.lines import MOST_CURVES, in_units, room_for_curves
from regbook.checks.compare.figures.points import are_among, count_extra_points, count_strays, extent
from regbook.checks.compare.labels import listed
from regbook.checks.compare.patterns import agree, any_pattern, has_gaps
from regbook.checks.compare.tolerance import Tolerance, are_whole


def plot_reason(answer: Plot, expected: Plot, tolerance: Tolerance) -> str | None:
    match first_fault(answer, expected, tolerance):
        case Fault.POINTS:
            return _points_reason(answer, expected, tolerance)
        case Fault.EXTRA_POINTS:
            extra = count_extra_points(answer, expected, tolerance)
            return f"shows the points asked for, and {extra:,} others, which should not be there"
        case Fault.STRAY_POINTS:
            strays = count_strays(answer, expected, tolerance)
            return f"shows the points asked for, and {strays:,} from rows that should be left out"
        case Fault.LIMITS:
            return "has the right points, but the limits of its axes hide many of them"
        case Fault.BARS if len(answer.bars) != len(expected.bars):
            return f"shows {len(answer.bars):,} bars, but should show {len(expected.bars):,}"
        case Fault.BARS:
            return _histogram_reason(answer, expected) or any_pattern(answer.bars, expected.bars)
        case Fault.BINS:
            pattern = any_pattern(answer.histograms[0][:, 0], expected.histograms[0][:, 0])
            how = f": what is plotted there {pattern}" if pattern and len(answer.histograms) == 1 else ""
            return f"has bars of the right heights over other values of the horizontal axis{how}"
        case Fault.BAR_DIRECTION:
            direction = "horizontal" if answer.horizontal_bars else "vertical"
            return f"has the right bars, but they are {direction}"
        case Fault.CATEGORIES:
            return "has the right values, but the names along its axis stand in the wrong places"
        case Fault.BAR_LABELS:
            return "has the right bars under the wrong labels"
        case Fault.COLOURS if not answer.colours:
            return "colours nothing by value"
        case Fault.COLOURS:
            return _colours_reason(answer.colours[0], expected.colours[0])
        case Fault.SCALE:
            turned = in_direction_of(expected, answer)
            axis = min(set(expected.log_axes) - set(turned.log_axes)) if turned is answer else "value"
            return f"has the right values, but its {axis} axis is not logarithmic"
        case Fault.NEGATIVE_ON_LOG:
            return "has a logarithmic axis, which cannot show its negative values"
        case Fault.SPAN:
            return "has a line that does not start and end where the question says"
        case Fault.COARSE_LINE:
            return (
                f"has the right line, but through fewer than the {tolerance.fewest_vertices} values asked for"
            )
        case Fault.UNWANTED_POINTS:
            return "shows points, which the question says to leave out"
        case Fault.LEGEND:
            return "has the right values, but its legend puts some of the names to the wrong groups"
        case Fault.ONE_COLOUR:
            return "has the right points, but all in one colour"
        case Fault.OTHER_GROUPS:
            return "has the right points, but colours them by other groups than those asked for"
        case Fault.NO_LEGEND:
            return "has the right values, but no legend"
        case Fault.GUIDE:
            if answer.reference_lines:
                return "has a reference line with another place or direction than asked"
            return "has no reference line where the question asks for one"
        case Fault.BAND if not all(map(is_sorted, answer.band_edges)):
            return "shades its band to and fro. Sort the values along the horizontal axis"
        case Fault.BAND:
            return (
                "shades a band with other limits than those asked for"
                if answer.band_edges
                else "lacks the band asked for"
            )
        case Fault.ERROR_BARS:
            return "has the right values, but not the intervals asked for around them"
        case Fault.EXCHANGED_LABELS:
            return "has the right values, but the labels of its axes are exchanged"
        case Fault.AXIS_LABELS:
            return "has the right values, but an axis without a label"
        case Fault.CENTRE:
            return "has the right values, but its colours are not centred where the question asks"
    return _line_reason(answer, expected, tolerance)


def _histogram_reason(answer: Plot, expected: Plot) -> str | None:
    given, wanted = answer.bars.sum(), expected.bars.sum()
    if not (expected.histograms and are_whole(expected.bars)):
        return None
    if not are_whole(answer.bars):
        is_scaled = agree(answer.bars / given, expected.bars / wanted)
        return "shows densities or shares, where counts are asked for" if is_scaled else None
    if given != wanted:
        return f"counts {given:,.0f} values in all, where there are {wanted:,.0f}. Check which rows it shows"
    return None


def _points_reason(answer: Plot, expected: Plot, tolerance: Tolerance) -> str | None:
    def shows(points: np.ndarray) -> bool:
        return bool(are_among(expected.points, points, expected, tolerance).all())

    if any(map(shows, answer.curves[:MOST_CURVES])):
        return "joins the right values with a line, but should show them as points"
    if not len(answer.points):
        return f"shows {'bars and ' if len(answer.bars) else ''}no points, but points are asked for"
    if shows(answer.points[:, ::-1]):
        return "has its axes exchanged"
    if len(answer.points) != len(expected.points):
        return f"shows {len(answer.points):,} points, but should show {len(expected.points):,}"
    given, wanted = np.sort(answer.points, axis=0), np.sort(expected.points, axis=0)
    is_right = (np.abs(given - wanted) <= extent(expected) * 3 * tolerance.relative).all(axis=0)
    if is_right.all():
        return "has the right values on each axis, but pairs them wrongly"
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
    if has_gaps(given, wanted):
        return f"leaves {np.isnan(given).sum():,} of its {len(given):,} areas without a colour"
    return any_pattern(given, wanted)


def _line_reason(answer: Plot, expected: Plot, tolerance: Tolerance) -> str | None:
    if not answer.curves:
        if are_among(expected.curves[0], answer.points, expected, tolerance).all():
            return "shows the right values as points, but no line joins them"
        return "does not show the line asked for"
    if len(answer.curves) < len(expected.curves):
        return f"shows {len(answer.curves)} of the {len(expected.curves)} lines asked for"
    if len(expected.points) and any(np.array_equal(curve, answer.points) for curve in answer.curves):
        return "joins the observed points themselves, which is not the line asked for"
    room = room_for_curves(expected, tolerance)
    drawn, wanted = in_units(answer.curves, room), in_units(expected.curves, room)
    absent = [line for line in wanted if not is_among(line, drawn)]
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
    return None


def wrong_parts(answer: Plot, expected: Plot, tolerance: Tolerance) -> str | None:
    """Where some bars or lines are right, the names of the others."""
    if 0 < len(bars := wrong_bars(answer, expected, tolerance)) < len(expected.bars):
        return f"is wrong in the bar for {listed(dict.fromkeys(bars))}"
    if len(answer.curves) != len(expected.curves) or len(answer.curves) < 2 or not all(answer.curve_labels):
        return None
    room = room_for_curves(expected, tolerance)
    drawn, wanted = in_units(answer.curves, room), in_units(expected.curves, room)
    names = [
        name
        for name, given in zip(answer.curve_labels, drawn, strict=False)
        if not any(is_among(line, [given]) and not is_beside(given, line) for line in wanted)
    ]
    return f"is wrong in the line for {listed(names)}" if 0 < len(names) < len(drawn) else None
