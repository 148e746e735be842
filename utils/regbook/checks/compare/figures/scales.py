"""Compare what a reader needs in order to read a figure: its colours, its legend and its axes."""

from collections.abc import Callable, Iterator

import numpy as np

from regbook.checks.answers import Plot
from regbook.checks.compare.figures.curves import is_among
from regbook.checks.compare.figures.faults import Fault
from regbook.checks.compare.figures.lines import room_for_curves
from regbook.checks.compare.labels import are_crossed, same_groups
from regbook.checks.compare.patterns import agree
from regbook.checks.compare.tolerance import Tolerance
from regbook.checks.key import Demand


def faults_in_colours(answer: Plot, expected: Plot, tolerance: Tolerance) -> Iterator[Fault]:
    for wanted in expected.colours:
        if not any(
            len(given) == len(wanted) and tolerance.close(given, wanted).all() for given in answer.colours
        ):
            yield Fault.COLOURS
    if expected.colour_centre is not None and answer.colour_centre != expected.colour_centre:
        yield Fault.CENTRE
    if Demand.COLOUR in tolerance.demands and answer.point_colour_count == 1 < expected.point_colour_count:
        yield Fault.ONE_COLOUR
    if Demand.COLOUR in tolerance.demands and _has_other_groups(answer, expected):
        yield Fault.OTHER_GROUPS


def faults_in_legend(answer: Plot, expected: Plot, tolerance: Tolerance) -> Iterator[Fault]:
    if _has_exchanged_legend(answer, expected, tolerance):
        yield Fault.LEGEND
    if Demand.LEGEND in tolerance.demands and expected.has_legend and not answer.has_legend:
        yield Fault.NO_LEGEND


def faults_in_axes(answer: Plot, expected: Plot, tolerance: Tolerance) -> Iterator[Fault]:
    if Demand.SCALE in tolerance.demands and not set(expected.log_axes) <= set(answer.log_axes):
        yield Fault.SCALE
    if _hides_negative_values(answer, expected):
        yield Fault.NEGATIVE_ON_LOG
    # Panels share their labels.
    must_be_labelled = Demand.AXES in tolerance.demands and len(answer.panel_sizes) == 1
    if must_be_labelled and all(expected.axis_labels) and not all(answer.axis_labels):
        yield Fault.AXIS_LABELS
    if are_crossed(answer.axis_labels, expected.axis_labels):
        yield Fault.EXCHANGED_LABELS


def _has_other_groups(answer: Plot, expected: Plot) -> bool:
    """A group's colour may also be that of a few marks, such as its mean."""
    room = [(0.05 * count + 3, 0.1 * spread + 1e-12) for count, _, spread in expected.groups]
    return len(answer.groups) > 1 and not all(
        any(np.all(np.abs(given - wanted)[:2] <= allowed) for given in answer.groups)
        for wanted, allowed in zip(expected.groups, room, strict=True)
        if wanted[0] > 10
    )


def _hides_negative_values(answer: Plot, expected: Plot) -> bool:
    added = set(answer.positive_axes).difference(expected.log_axes) if len(answer.panel_sizes) == 1 else set()
    axes = [place for place, axis in enumerate(("horizontal", "vertical")) if axis in added]
    return any(np.mean(curve[:, axes] < 0) > 0.1 for curve in expected.curves if axes)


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
