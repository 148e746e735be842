"""Say what is off in numbers, strings, vectors and tables, without giving the answer."""

import itertools
import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from regbook.checks.answers import Table, form_of
from regbook.checks.compare.alignment import arrangements, in_labels_of
from regbook.checks.compare.labels import are_names, listed, say_something
from regbook.checks.compare.patterns import (
    agree,
    any_pattern,
    has_gaps,
    loose_pattern,
    number_pattern,
    width_pattern,
)
from regbook.checks.compare.tables import is_set_for_list, is_turned, same_cells, same_values
from regbook.checks.compare.tolerance import (
    Tolerance,
    are_whole,
)

_LIMIT = re.compile(r"low|upp|high|(\b|_)(lo|hi|ci|min|max|left|right)(\b|_)|\d%|0\.\d")


def table_reason(answer: Table, expected: Table, tolerance: Tolerance) -> str | None:
    if is_turned(answer, expected, tolerance):
        return "has its rows and columns exchanged"
    answer = in_labels_of(expected, answer)
    if is_set_for_list(answer, expected):
        return "is a set, which has no order. Use a list"
    if same_values(answer, expected, replace(tolerance, rounded=True, equivalent=True)):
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
        if any(expected.cells["word"].flat) and answer.cells.size and not any(answer.cells["word"].flat):
            return "holds numbers, where names are asked for"
        if len(given) > 1 < len(wanted) and given.isdisjoint(wanted):
            return "holds none of those asked for"
        if given < wanted:
            return "holds nothing that is wrong, but is not complete"
        return "holds all that it should, but also something that does not belong" if given > wanted else None
    cells = next(arrangements(in_labels_of(expected, answer), expected, by_value=False))
    if any(expected.cells["word"].flat) or expected.boolean:
        return None
    return (
        _of_limits(cells, expected)
        or _of_wrong_part(cells, expected, tolerance, loose_pattern)
        or _of_one_column(cells, expected)
        or loose_pattern(cells["number"], expected.cells["number"])
    )


def _of_limits(cells: np.ndarray, expected: Table) -> str | None:
    """Of two columns, if they are the wrong ones and their names let them be an interval's ends."""
    given, wanted = cells["number"], expected.cells["number"]
    wrong = _wrong_columns(given, wanted)
    names = [expected.columns[place] for place in wrong] if expected.columns else []
    if are_names(expected.columns) and not all(map(_LIMIT.search, names)):
        return None
    return width_pattern(given[:, wrong], wanted[:, wrong])


def _of_one_column(cells: np.ndarray, expected: Table) -> str | None:
    """Of a matrix without labels, such as a design matrix."""
    if are_names(expected.columns) or cells.shape[1] < 2 or len(cells) < 5:
        return None
    if len(wrong := _wrong_columns(cells["number"], expected.cells["number"])) != 1:
        return None
    given, wanted = (table["number"][:, wrong[0]] for table in (cells, expected.cells))
    how = "should be the column of ones" if np.all(wanted == 1) else any_pattern(given, wanted)
    return f"is wrong only in the column at position {wrong[0]}, which {how or 'holds other values'}"


def _exchanged_columns(given: np.ndarray, wanted: np.ndarray) -> list[int]:
    pairs = map(list, itertools.combinations(_wrong_columns(given, wanted)[:8], 2))
    return next((pair for pair in pairs if agree(given[:, pair[::-1]], wanted[:, pair])), [])


def _wrong_columns(given: np.ndarray, wanted: np.ndarray) -> list[int]:
    return [place for place in range(wanted.shape[1]) if not agree(given[:, place], wanted[:, place])]


def _of_wrong_part(
    cells: np.ndarray, expected: Table, tolerance: Tolerance, pattern_in: Callable[..., str | None]
) -> str | None:
    """The wrong columns or rows among right ones may have a pattern of their own."""
    wrong = ~same_cells(cells, expected.cells, replace(tolerance, rounded=True))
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
    wrong = ~same_cells(cells, expected.cells, replace(tolerance, rounded=True))
    if wrong.all():
        return "has the right shape, but not the right values"
    if are_names(expected.columns) and not wrong.any(axis=0).all():
        return f"is wrong in {listed(np.array(expected.columns)[wrong.any(axis=0)])}"
    if are_names(expected.rows):
        return f"is wrong for {listed(np.array(expected.rows)[wrong.any(axis=1)])}"
    return f"is wrong in {wrong.sum():,} of its {wrong.size:,} values"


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
    return f"{difference}. It also holds missing values" if has_gaps(numbers, wanted_numbers) else difference


def _shape_of(table: Table) -> str:
    height, width = table.cells.shape
    if table.cells.size <= 1:
        return str(form_of(table)) if table.cells.size else "empty"
    return f"{height:,} values" if width == 1 else f"a table of {height:,} rows and {width:,} columns"
