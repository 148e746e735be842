"""Compare numbers, strings, vectors and tables, and say what is off without giving the answer."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from regbook.checks.answers import Table, form_of
from regbook.checks.compare.alignment import arrangements, in_labels_of, labels_say_transposed
from regbook.checks.compare.labels import are_names, listed, say_something
from regbook.checks.compare.patterns import agree, any_pattern, loose_pattern, number_pattern
from regbook.checks.compare.tolerance import (
    ROUNDING_RULE,
    Tolerance,
    are_whole,
    is_off_in_last_digit,
    is_rounded_too_far,
)
from regbook.checks.key import Demand


def same_table(answer: Table, expected: Table, tolerance: Tolerance) -> bool:
    if _is_turned(answer, expected, tolerance):
        return False
    answer = in_labels_of(expected, answer)
    return (
        _same_values(answer, expected, tolerance)
        and not _lacks_labels(answer, expected, tolerance)
        and not _is_reordered(answer, expected, tolerance)
        and not _has_other_columns(answer, expected, tolerance)
    )


def table_doubt(answer: Table, expected: Table, tolerance: Tolerance) -> str | None:
    if _is_turned(answer, expected, tolerance):
        return None
    answer = in_labels_of(expected, answer)
    if _same_values(answer, expected, replace(tolerance, equivalent=True)):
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


def table_reason(answer: Table, expected: Table, tolerance: Tolerance) -> str | None:
    if _is_turned(answer, expected, tolerance):
        return "has its rows and columns exchanged"
    answer = in_labels_of(expected, answer)
    if _is_set_for_list(answer, expected):
        return "is a set, which has no order. Use a list"
    if _same_values(answer, expected, replace(tolerance, rounded=True, equivalent=True)):
        return "has the right values, but not the labels asked for"
    cells = next(arrangements(answer, expected, by_value=False), None)
    if cells is None:
        return _shape_difference(answer, expected)
    has_words, wants_words = any(cells["word"].flat), any(expected.cells["word"].flat)
    if cells.size == 1 and (has_words != wants_words or (expected.boolean and not answer.boolean)):
        return f"should be {form_of(expected)}"
    if has_words and not wants_words:
        return "holds text where numbers are expected"
    if wants_words or expected.boolean:
        return None
    given, wanted = cells["number"], expected.cells["number"]
    if are_names(answer.rows) and are_names(expected.rows) and agree(np.sort(given, 0), np.sort(wanted, 0)):
        return "has the right values under the wrong labels"
    if expected.columns and are_names(expected.columns) and (pair := _exchanged_columns(given, wanted)):
        return (
            f"has the values of {' and '.join(listed([expected.columns[place]]) for place in pair)} exchanged"
        )
    if answer.boolean and not set(wanted.flat) <= {0, 1}:
        return "holds True or False, where numbers are expected"
    if pattern := number_pattern(given, wanted):
        return pattern
    if (
        len(given) > 2
        and not are_whole(wanted)
        and (agree(given[1:], wanted[:-1]) or agree(given[:-1], wanted[1:]))
    ):
        return "has right values, but each stands one place away from where it belongs"
    return _of_wrong_part(cells, expected, tolerance, number_pattern)


def loose_table_reason(answer: Table, expected: Table, tolerance: Tolerance) -> str | None:
    """For an answer that has no `table_reason`."""
    if expected.unordered:
        given, wanted = (set(table.cells.ravel().tolist()) for table in (answer, expected))
        if given < wanted:
            return "holds nothing that is wrong, but is not complete"
        return "holds all that it should, but also something that does not belong" if given > wanted else None
    cells = next(arrangements(in_labels_of(expected, answer), expected, by_value=False))
    if any(expected.cells["word"].flat) or expected.boolean:
        return None
    pattern = loose_pattern(cells["number"], expected.cells["number"])
    return (
        pattern
        or _of_wrong_part(cells, expected, tolerance, loose_pattern)
        or _of_one_column(cells, expected)
    )


def _of_one_column(cells: np.ndarray, expected: Table) -> str | None:
    """Of a matrix without labels, such as a design matrix."""
    pairs = list(zip(cells["number"].T, expected.cells["number"].T, strict=True))
    wrong = [place for place, pair in enumerate(pairs) if not agree(*pair)]
    if are_names(expected.columns) or len(wrong) != 1 or len(pairs) < 2 or len(cells) < 5:
        return None
    given, wanted = pairs[wrong[0]]
    how = "should be the column of ones" if np.all(wanted == 1) else any_pattern(given, wanted)
    return f"is wrong only in the column at position {wrong[0]}, which {how or 'holds other values'}"


def _exchanged_columns(given: np.ndarray, wanted: np.ndarray) -> list[int]:
    wrong = [place for place in range(wanted.shape[1]) if not agree(given[:, place], wanted[:, place])]
    return wrong if len(wrong) == 2 and agree(given[:, wrong[::-1]], wanted[:, wrong]) else []


def _of_wrong_part(
    cells: np.ndarray, expected: Table, tolerance: Tolerance, pattern_in: Callable[..., str | None]
) -> str | None:
    """The wrong columns or rows among right ones may have a pattern of their own."""
    wrong = ~_same_cells(cells, expected.cells, replace(tolerance, rounded=True))
    for labels, axis in ((expected.columns, 1), (expected.rows, 0)):
        places = np.flatnonzero(wrong.any(axis=1 - axis))
        if not (labels and are_names(labels) and 0 < len(places) < len(labels)):
            continue
        if pattern := pattern_in(*(table["number"].take(places, axis) for table in (cells, expected.cells))):
            each = "which" if len(places) == 1 else "where it"
            return f"is wrong for {listed(labels[place] for place in places)}, {each} {pattern}"
    return None


def wrong_places(answer: Table, expected: Table, tolerance: Tolerance) -> str:
    if expected.unordered:
        return "is not the expected set"
    cells = next(arrangements(in_labels_of(expected, answer), expected, by_value=False))
    if (
        cells.size == 1 or any(expected.cells["word"].flat) or expected.boolean
    ):  # A count would help guessing.
        return "is not the expected answer"
    wrong = ~_same_cells(cells, expected.cells, replace(tolerance, rounded=True))
    if wrong.all():
        return "has the right shape, but not the right values"
    if are_names(expected.columns) and not wrong.any(axis=0).all():
        return f"is wrong in {listed(np.array(expected.columns)[wrong.any(axis=0)])}"
    if are_names(expected.rows):
        return f"is wrong for {listed(np.array(expected.rows)[wrong.any(axis=1)])}"
    return f"is wrong in {wrong.sum():,} of its {wrong.size:,} values"


def _same_values(answer: Table, expected: Table, tolerance: Tolerance) -> bool:
    if _is_set_for_list(answer, expected):
        return False
    by_value = tolerance.equivalent and (Demand.ORDER not in tolerance.demands or are_names(answer.rows))
    may_use_normal = tolerance.equivalent and Demand.QUANTILE not in tolerance.demands
    return any(
        _same_cells(cells, expected.cells, tolerance).all()
        or (may_use_normal and _same_interval(cells["number"], expected.cells["number"], tolerance))
        for cells in arrangements(answer, expected, by_value=by_value)
    )


def _is_turned(answer: Table, expected: Table, tolerance: Tolerance) -> bool:
    is_stated = Demand.LAYOUT in tolerance.demands and min(expected.cells.shape) > 1
    return is_stated and labels_say_transposed(answer, expected)


def _is_reordered(answer: Table, expected: Table, tolerance: Tolerance) -> bool:
    """Only a reader can tell whether the order that a prompt states is that of these labels."""
    return Demand.ORDER in tolerance.demands and any(
        given != wanted and sorted(given or ()) == sorted(wanted or ())
        for given, wanted in ((answer.rows, expected.rows), (answer.columns, expected.columns))
    )


def _is_set_for_list(answer: Table, expected: Table) -> bool:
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
        Demand.LABELS in tolerance.demands and say_something(expected.rows) and len(expected.cells) > 1
    )
    if not is_asked_for:
        return False
    given, wanted = set(answer.rows or ()), set(expected.rows or ())
    return not given & wanted if are_names(expected.rows) else given != wanted


def _has_other_columns(answer: Table, expected: Table, tolerance: Tolerance) -> bool:
    are_named = are_names(answer.columns) and are_names(expected.columns) and expected.cells.shape[1] > 1
    is_asked_for = Demand.LABELS in tolerance.demands and are_named
    return is_asked_for and not set(expected.columns or ()) <= set(answer.columns or ())


def _same_cells(cells: np.ndarray, expected: np.ndarray, tolerance: Tolerance) -> np.ndarray:
    return tolerance.close(cells["number"], expected["number"]) & (cells["word"] == expected["word"])


def _shape_difference(answer: Table, expected: Table) -> str | None:
    if expected.unordered and answer.cells.shape[1] == 1:
        return None
    if answer.cells.shape == expected.cells.shape[::-1]:
        return "has its rows and columns exchanged"
    difference = f"is {_shape_of(answer)}, but should be {_shape_of(expected)}"
    numbers, wanted_numbers = answer.cells["number"], expected.cells["number"]
    if numbers.size == 1 < wanted_numbers.size and agree(numbers, wanted_numbers.mean(keepdims=True)):
        return f"{difference}. It is their mean"
    if wanted_numbers.size > 2 and agree(numbers.diagonal(), wanted_numbers.ravel()):
        return f"{difference}. Its diagonal is what is asked for"
    for given, wanted in ((answer.rows, expected.rows), (answer.columns, expected.columns)):
        if given and wanted and (are_names(wanted) or (say_something(wanted) and len(given + wanted) <= 100)):
            if set(given) < set(wanted):
                return f"{difference}. It lacks {listed(name for name in wanted if name not in given)}"
            if set(given) > set(wanted):
                return (
                    f"{difference}. It should not hold {listed(name for name in given if name not in wanted)}"
                )
    has_gaps = np.isnan(numbers).any() and not np.isnan(wanted_numbers).any()
    return f"{difference}. It also holds missing values" if has_gaps else difference


def _shape_of(table: Table) -> str:
    height, width = table.cells.shape
    if table.cells.size <= 1:
        return str(form_of(table)) if table.cells.size else "empty"
    return f"{height:,} values" if width == 1 else f"a table of {height:,} rows and {width:,} columns"
