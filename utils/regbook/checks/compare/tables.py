"""Compare numbers, strings, vectors and tables."""

from dataclasses import replace

import numpy as np

from regbook.checks.answers import Table
from regbook.checks.compare.alignment import arrangements, in_labels_of, labels_say_transposed
from regbook.checks.compare.labels import are_names, say_something
from regbook.checks.compare.tolerance import (
    ROUNDING_RULE,
    Tolerance,
    are_whole,
    is_off_in_last_digit,
    is_rounded_too_far,
)
from regbook.checks.key import Demand


def same_table(answer: Table, expected: Table, tolerance: Tolerance) -> bool:
    if is_turned(answer, expected, tolerance):
        return False
    answer = in_labels_of(expected, answer)
    return (
        same_values(answer, expected, tolerance)
        and not _lacks_labels(answer, expected, tolerance)
        and not _is_reordered(answer, expected, tolerance)
        and not _has_other_columns(answer, expected, tolerance)
    )


def table_doubt(answer: Table, expected: Table, tolerance: Tolerance) -> str | None:
    if is_turned(answer, expected, tolerance):
        return None
    answer = in_labels_of(expected, answer)
    if same_values(answer, expected, replace(tolerance, equivalent=True)):
        if _is_reordered(answer, expected, tolerance):
            return "has the right values, but in another order than expected"
        if (are_names(answer.rows) and are_names(expected.rows)) or _has_other_columns(
            answer, expected, tolerance
        ):
            return "has the right values, but labels that the check cannot place. Use the question's names"
        return None
    cells = next(arrangements(answer, expected, by_value=False), None)
    if cells is None or not cells.size or np.any(cells["word"] != expected.cells["word"]):
        return None
    given, wanted = cells["number"], expected.cells["number"]
    if is_rounded_too_far(given, wanted):
        return f"is near, but has too few digits to be judged. {ROUNDING_RULE}"
    if not are_whole(wanted) and is_off_in_last_digit(given, wanted):
        return "is rounded, and off in its last digit. Work from unrounded values"
    return None


def same_values(answer: Table, expected: Table, tolerance: Tolerance) -> bool:
    if is_set_for_list(answer, expected):
        return False
    by_value = tolerance.equivalent and (
        not _is_held_to(Demand.ORDER, expected, tolerance) or are_names(answer.rows)
    )
    may_use_normal = tolerance.equivalent and Demand.QUANTILE not in tolerance.demands
    return any(
        same_cells(cells, expected.cells, tolerance).all()
        or (may_use_normal and _same_interval(cells["number"], expected.cells["number"], tolerance))
        for cells in arrangements(answer, expected, by_value=by_value)
    )


def is_turned(answer: Table, expected: Table, tolerance: Tolerance) -> bool:
    is_stated = Demand.LAYOUT in tolerance.demands and min(expected.cells.shape) > 1
    return is_stated and labels_say_transposed(answer, expected)


def _is_held_to(demand: Demand, expected: Table, tolerance: Tolerance) -> bool:
    return demand in tolerance.demands and demand not in expected.exempt


def _is_reordered(answer: Table, expected: Table, tolerance: Tolerance) -> bool:
    """Only a reader can tell whether the order that a prompt states is that of these labels."""
    return _is_held_to(Demand.ORDER, expected, tolerance) and any(
        given != wanted and sorted(given or ()) == sorted(wanted or ())
        for given, wanted in ((answer.rows, expected.rows), (answer.columns, expected.columns))
    )


def is_set_for_list(answer: Table, expected: Table) -> bool:
    return answer.unordered and not expected.unordered and len(answer.cells) > 1


def _same_interval(given: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> bool:
    """With hundreds of rows, 1.96 is as good as the quantile of t."""
    if expected.shape != (2, 1) or expected[0, 0] >= expected[1, 0]:
        return False
    low, high = (given - expected).ravel() / np.ptp(expected)
    is_symmetric = 100 * abs(low + high) < abs(low)
    # Limits that were converted move by different amounts. So do two unlike values, but far for their size.
    is_converted = 2 * abs(low + high) < abs(low) and np.allclose(given, expected, rtol=0.02, atol=0)
    if is_symmetric and low > 0 and tolerance.degrees_of_freedom:
        return abs(low) < 0.0015 and _is_normal_for_t(1 - 2 * low, tolerance.degrees_of_freedom)
    return bool(abs(low) < 0.0015 and (is_symmetric or is_converted))


def _is_normal_for_t(ratio: float, degrees_of_freedom: tuple[float, ...]) -> bool:
    """A prediction interval that leaves out the error of the fit is only a little narrower than that."""
    from scipy import special

    levels = np.array([[0.95], [0.975], [0.995]])
    normal = ratio * special.stdtrit(degrees_of_freedom, levels)
    exact = special.ndtri(levels)
    return any(
        np.isclose(normal, typed, rtol=5e-5).any() for typed in (exact, exact.round(2), exact.round(3))
    )


def _lacks_labels(answer: Table, expected: Table, tolerance: Tolerance) -> bool:
    is_asked_for = (
        _is_held_to(Demand.LABELS, expected, tolerance)
        and say_something(expected.rows)
        and len(expected.cells) > 1
    )
    if not is_asked_for:
        return False
    given, wanted = set(answer.rows or ()), set(expected.rows or ())
    return not given & wanted if are_names(expected.rows) else given != wanted


def _has_other_columns(answer: Table, expected: Table, tolerance: Tolerance) -> bool:
    are_named = answer.columns and are_names(expected.columns) and expected.cells.shape[1] > 1
    is_asked_for = _is_held_to(Demand.LABELS, expected, tolerance) and are_named
    return bool(is_asked_for) and not set(expected.columns or ()) <= set(answer.columns or ())


def same_cells(cells: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> np.ndarray:
    return tolerance.close(cells["number"], expected["number"]) & (cells["word"] == expected["word"])
