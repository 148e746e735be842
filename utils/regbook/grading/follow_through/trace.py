"""What a notebook's answers are made from, read from its code."""

import ast
import builtins
import contextlib
from collections.abc import Collection, Iterable
from dataclasses import replace

from regbook.checks.code import Statement, free_names, leading_to, statements_in
from regbook.checks.workings.syntax import calls_in, words_in
from regbook.grading.repair.rows import Repaired
from regbook.grading.schemes.model import Slot
from regbook.grading.scoring.plan import Plan, answer_names
from regbook.grading.scoring.results import answer_rows

_CONTAINERS = {"array", "Series", "DataFrame", "dict", "list", "tuple", "float", "int", "float64"}


class Trace:
    def __init__(self, repaired: Repaired, plan: Plan, judged_at: dict[Slot, int]) -> None:
        self._repaired, self.judged_at, self.steps = repaired, judged_at, plan.step_of_row
        # Copies, since two cells with the same text are two cells.
        found = {replace(one): row for row in self.steps if row.runs for one in statements_in(row.runs)}
        self.row_of = {statement: row for statement, row in found.items() if not statement.is_import}
        self._modules = names_set_by(statement for statement in found if statement.is_import)

    def before(self, slot: Slot) -> list[Statement]:
        """All that has run when the answer is judged."""
        return [statement for statement, row in self.row_of.items() if self.steps[row] < self.judged_at[slot]]

    def written_for(self, slot: Slot) -> list[Statement]:
        rows = answer_rows(slot, self._repaired)
        return [statement for statement in self.before(slot) if self.row_of[statement] in rows]

    def leading_to(self, slot: Slot, stop_at: Collection[str] = ()) -> list[Statement]:
        """The statements that certainly bear on the answer."""
        return leading_to(answer_names(slot), self.before(slot), {*stop_at, *self._modules})

    def route(self, slot: Slot, stop_at: Collection[str] = ()) -> list[Statement]:
        """The statements that may: any line of an answer's cell can draw on its figure, for instance."""
        before, written = self.before(slot), self.written_for(slot)
        stops = {*stop_at, *self._modules}
        above = before[: before.index(written[0])] if written else []
        inputs = leading_to(free_names(written) - stops, above, stops)
        found = {*written, *inputs, *self.leading_to(slot, stop_at)}
        return [statement for statement in before if statement in found]

    def own(self, statements: Iterable[Statement]) -> list[Statement]:
        return [statement for statement in statements if self.row_of[statement].is_own]

    def given(self, slot: Slot) -> list[Statement]:
        return [statement for statement in self.before(slot) if not self.row_of[statement].is_own]

    def uses_no_data(self, slot: Slot) -> bool:
        """Whether the answer is made of nothing but what stands in the code that leads to it."""
        statements = self.leading_to(slot)
        names = (name for name, _ in calls_in(statements))
        return statements == self.own(statements) and all(name in _CONTAINERS for name in names)

    def overwriting(self, statements: Iterable[Statement], slot: Slot) -> set[Statement]:
        """Those that change or replace what the handed-out code gives. To add a column is neither."""
        given = names_set_by(self.given(slot))
        return {one for one in statements if given & _overwritten_by(one)}

    def steps_that_compute(self, slot: Slot) -> set[int]:
        """The steps before this check, but for those that could show nothing but the answer itself."""
        names = {*names_set_by(self.leading_to(slot)), *self._modules, *vars(builtins)}
        return {self.steps[self.row_of[one]] for one in self.before(slot) if one.reads - names}

    def steps_using(self, statements: Collection[Statement], slot: Slot) -> set[int]:
        """The steps before this check that hold one of the statements, or use what follows from them."""
        names: set[str] = set()
        steps = set()
        for statement in self.before(slot):
            if statement in statements or statement.reads & names:
                names |= names_set_by([statement])
                steps.add(self.steps[self.row_of[statement]])
        return steps


def sources_of(statements: Iterable[Statement]) -> list[str]:
    return [_source_of(statement.node) for statement in statements]


def names_set_by(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.binds | statement.sets_items_of}


def names_read_by(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.reads}


def _overwritten_by(statement: Statement) -> set[str]:
    match statement.node:
        case ast.Assign([ast.Subscript(ast.Name(), ast.Constant(column))], value):
            is_new = column not in words_in([replace(statement, node=ast.Expr(value))])
            return set() if is_new else statement.sets_items_of
    in_place = statement.calls_methods_of if "inplace" in words_in([statement]) else set()
    return statement.binds | statement.sets_items_of | in_place


def _source_of(node: ast.stmt) -> str:
    with contextlib.suppress(RecursionError):  # As from a sum of a thousand terms.
        return ast.unparse(node)
    return "pass"
