"""Compare figures: the answer must show what the expected one does, and may add lines and a few marks."""

from regbook.checks.answers import Plot
from regbook.checks.compare.figures.bars import faults_in_bars
from regbook.checks.compare.figures.coordinates import in_categories_of, in_direction_of, in_units_of
from regbook.checks.compare.figures.faults import Fault
from regbook.checks.compare.figures.lines import faults_in_guides, faults_in_lines, near_misses
from regbook.checks.compare.figures.points import faults_in_points
from regbook.checks.compare.figures.scales import faults_in_axes, faults_in_colours, faults_in_legend
from regbook.checks.compare.tolerance import Tolerance

# The values come first, so that a later fault can be told as the only one.
_FINDERS = (
    faults_in_points,
    faults_in_bars,
    faults_in_lines,
    faults_in_colours,
    faults_in_guides,
    faults_in_legend,
    faults_in_axes,
    near_misses,
)


def same_plot(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    if first_fault(answer, expected, tolerance) is None:
        return True
    converted = in_units_of(expected, answer) if tolerance.equivalent else None
    return converted is not None and first_fault(converted, expected, tolerance) is None


def plot_doubt(answer: Plot, expected: Plot, tolerance: Tolerance) -> str | None:
    is_near = first_fault(answer, expected, tolerance) is Fault.NEAR_LINE
    return "has a line that is very near the one asked for, but not on it" if is_near else None


def first_fault(answer: Plot, expected: Plot, tolerance: Tolerance) -> Fault | None:
    def fault_in(plot: Plot) -> Fault | None:
        return next((fault for find in _FINDERS for fault in find(plot, expected, tolerance)), None)

    answer = in_direction_of(expected, answer)
    if (rearranged := in_categories_of(expected, answer)) is None:
        return fault_in(answer)
    return fault_in(rearranged) and (fault_in(answer) or Fault.CATEGORIES)
