"""The ways in which a student's table can be laid over the expected one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regbook.checks.answers import Labels, Table
from regbook.checks.capture.tables import normal_label
from regbook.checks.compare.labels import are_names, respelt, without_article

_MOST_LABELS_MATCHED_BY_VALUE = 300


def in_labels_of(expected: Table, answer: Table) -> Table:
    """The answer the same way up as the expected table, with its labels spelt as there."""
    if labels_say_transposed(answer, expected):
        answer = replace(answer, cells=answer.cells.T, rows=answer.columns, columns=answer.rows)
    height, width = expected.cells.shape
    if answer.cells.shape == (height, width + 1) and expected.rows:
        # As `groupby(..., as_index=False)` gives it: the labels are in the first column.
        labels = tuple(normal_label(cell["word"] or cell["number"]) for cell in answer.cells[:, 0])
        if set(labels) == set(expected.rows):
            answer = replace(
                answer, cells=answer.cells[:, 1:], rows=labels, columns=answer.columns and answer.columns[1:]
            )
    if answer.cells.size == expected.cells.size == 1:
        word, wanted = answer.cells["word"].item(), expected.cells["word"].item()
        if word and without_article(word) == without_article(wanted):
            answer = replace(answer, cells=expected.cells)
    return replace(
        answer, rows=respelt(answer.rows, expected.rows), columns=respelt(answer.columns, expected.columns)
    )


def arrangements(answer: Table, expected: Table, *, by_value: bool) -> Iterator[np.ndarray]:
    """The answer's cells in the expected shape and order. The most literal reading comes first."""
    height, width = expected.cells.shape
    extra_columns = answer.cells.shape[1] - width
    may_have_extra = are_names(expected.columns) and are_names(answer.columns)
    if len(answer.cells) != height or extra_columns < 0 or (extra_columns and not may_have_extra):
        return
    if expected.unordered:
        arranged = np.empty_like(answer.cells)
        arranged[_sorting(expected.cells)] = answer.cells[_sorting(answer.cells)]
        yield arranged
        return

    rows, free_rows = _order_by_label(answer.rows, expected.rows, height, height)
    columns, free_columns = _order_by_label(answer.columns, expected.columns, width + extra_columns, width)
    cells = answer.cells[np.ix_(rows, columns)]
    yield cells[:, :width]
    if not are_names(expected.rows) and np.any(rows != np.arange(height)):
        yield answer.cells[:, columns[:width]]  # The row numbers may be those of `reset_index`.
    if by_value:
        if are_names(expected.columns):
            ignore_order = are_names(expected.rows) and len(free_rows) > 1
            cells = _match_by_value(cells.T, expected.cells.T, free_columns, ignore_order).T
        if are_names(expected.rows):
            cells = _match_by_value(cells[:, :width], expected.cells, free_rows, ignore_order=False)
        yield cells[:, :width]


def labels_say_transposed(answer: Table, expected: Table) -> bool:
    def shared(first: Labels, second: Labels) -> int:
        return len(set(first or ()) & set(second or ())) if are_names(first) and are_names(second) else 0

    crossed = shared(answer.rows, expected.columns) + shared(answer.columns, expected.rows)
    return crossed > shared(answer.rows, expected.rows) + shared(answer.columns, expected.columns)


def _sorting(cells: np.ndarray) -> np.ndarray:
    return np.lexsort((cells["number"][:, 0], cells["word"][:, 0].astype(str)))


def _order_by_label(given: Labels, wanted: Labels, length: int, places: int) -> tuple[np.ndarray, np.ndarray]:
    """An order with each shared label in its place and the rest as they come; and the rest's places."""
    as_they_come = np.arange(length)
    if given is None or wanted is None or len(set(given)) < length or len(set(wanted)) < places:
        return as_they_come, as_they_come
    if given == wanted:
        return as_they_come, as_they_come[:0]
    if not are_names(wanted) and set(given) != set(wanted):
        return as_they_come, as_they_come
    position_of = {label: position for position, label in enumerate(given)}
    order = np.array([position_of.get(label, -1) for label in wanted] + [-1] * (length - places), dtype=int)
    free = np.flatnonzero(order < 0)
    order[free] = np.setdiff1d(as_they_come, order)
    return order, free


def _match_by_value(
    cells: np.ndarray, expected: np.ndarray, free: np.ndarray, ignore_order: bool
) -> np.ndarray:
    """Give each free row of `expected` the most similar free row of `cells`."""
    from scipy.optimize import linear_sum_assignment

    wanted = free[free < len(expected)]
    if not len(wanted) or not 1 < len(free) <= _MOST_LABELS_MATCHED_BY_VALUE:
        return cells
    given_numbers, wanted_numbers = (
        np.nan_to_num(cells["number"][free]),
        np.nan_to_num(expected["number"][wanted]),
    )
    if ignore_order:
        given_numbers, wanted_numbers = np.sort(given_numbers), np.sort(wanted_numbers)
    distance = np.array(
        [
            np.tanh(np.abs(given_numbers - numbers) / (np.abs(numbers) + 1e-12)).sum(axis=1)
            + (cells["word"][free] != words).sum(axis=1)
            for numbers, words in zip(wanted_numbers, expected["word"][wanted], strict=True)
        ]
    )
    matched = cells.copy()
    matched[wanted] = cells[free[linear_sum_assignment(np.nan_to_num(distance, nan=1e9))[1]]]
    return matched
