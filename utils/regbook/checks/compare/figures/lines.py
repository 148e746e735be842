"""Compare the lines of two figures, and the bands, error bars and reference lines around them."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regbook.checks.answers import Plot
from regbook.checks.compare.figures.curves import (
    has_other_ends,
    is_among,
    is_beside,
    is_sorted,
    is_straight,
    lies_on,
    not_copied,
)
from regbook.checks.compare.figures.faults import Fault
from regbook.checks.compare.figures.points import extent
from regbook.checks.compare.tolerance import Tolerance
from regbook.checks.key import Demand

# Of the figure's extent. Curves get more room than points, as each student picks a grid of their own.
_CURVE_ROOM = 0.01
MOST_CURVES = 200


def faults_in_lines(answer: Plot, expected: Plot, tolerance: Tolerance) -> Iterator[Fault]:
    if not expected.curves:
        return
    room = room_for_curves(expected, tolerance)
    drawn, guides = in_units(answer.curves, room), in_units(answer.guides, room)
    for wanted in not_copied(in_units(expected.curves, room), drawn):
        if not is_among(wanted, drawn + guides):
            yield Fault.LINE
        if Demand.SPAN in tolerance.demands and has_other_ends(drawn, wanted):
            yield Fault.SPAN
        fine = [curve for curve in drawn if len(curve) >= tolerance.fewest_vertices]
        if len(wanted) >= tolerance.fewest_vertices > 0 and not (
            is_straight(wanted) or is_among(wanted, fine)
        ):
            yield Fault.COARSE_LINE


def faults_in_guides(answer: Plot, expected: Plot, tolerance: Tolerance) -> Iterator[Fault]:
    if Demand.BAND in tolerance.demands and _lacks_band(answer, expected, tolerance):
        yield Fault.BAND
    if Demand.BAND in tolerance.demands and _lacks_error_bars(answer, expected):
        yield Fault.ERROR_BARS
    if Demand.GUIDE in tolerance.demands and _lacks_reference_line(answer, expected, _CURVE_ROOM):
        yield Fault.GUIDE


def near_misses(answer: Plot, expected: Plot, tolerance: Tolerance) -> Iterator[Fault]:
    is_near = Demand.GUIDE in tolerance.demands and _lacks_reference_line(answer, expected, _CURVE_ROOM / 4)
    if is_near or _has_line_beside(answer, expected, tolerance):
        yield Fault.NEAR_LINE


def room_for_curves(expected: Plot, tolerance: Tolerance) -> np.ndarray:
    return extent(expected) * max(_CURVE_ROOM, tolerance.relative)


def in_units(curves: tuple[np.ndarray, ...], room: np.ndarray) -> list[np.ndarray]:
    return [curve / room for curve in curves[:MOST_CURVES] if len(curve) > 1]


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
