"""A student's wrong answers, and how they hang together in the student's own code."""

import ast

from regbook.checks.answers import Missing, Plot, Table, Unreadable
from regbook.checks.code import Statement
from regbook.checks.judge import Outcome
from regbook.checks.key import Answers, Question
from regbook.checks.slips import is_common
from regbook.execution.job import JobResult
from regbook.grading.follow_through.copied import is_any_shown, typed_numbers
from regbook.grading.follow_through.solution import Solution
from regbook.grading.follow_through.trace import Trace, names_read_by, names_set_by
from regbook.grading.scoring.results import Scored, answers_at


class Slips:
    """Its dictionaries have an entry for each wrong answer, by the question's id."""

    def __init__(
        self, solution: Solution, trace: Trace, ran: JobResult, scored: Scored, wrong: list[Question]
    ) -> None:
        self._solution, self._trace, self._ran, self._scored = solution, trace, ran, scored
        self.answers: dict[str, Answers] = {}
        self.causes: dict[str, set[Statement]] = {}  # The statements in which the slip may be.
        self.earlier: dict[str, list[Question]] = {}  # The slips that the solution or the student builds on.
        self.used: dict[str, list[Question]] = {}  # Those of them that the student's code for it uses.
        starts: dict[str, set[Statement]] = {}
        slips: list[Question] = []
        for question in wrong:
            id_, slot = question.id, solution.slots[question.id]
            self.answers[id_] = answers_at(question, ran.get(scored.judged_at[slot]))
            self.causes[id_] = self._possible_causes(question)
            route, foundations = trace.route(slot), solution.key.foundations_of(question)
            # Two answers that follow from one slip do not build on each other.
            starts[id_] = self.causes[id_].difference(*(self.causes[one.id] for one in slips))
            self.earlier[id_] = [
                one for one in slips if one in foundations or starts[one.id].intersection(route)
            ]
            self.used[id_] = [one for one in self.earlier[id_] if not self.causes[one.id].isdisjoint(route)]
            if self._is_slip(question):
                slips.append(question)

    def has_value(self, question: Question) -> bool:
        return has_value(question, self.answers[question.id])

    def has_copied_numbers(self, question: Question) -> bool:
        """Whether it is made from a number that the student's own wrong work has printed."""
        slot, trace = self._solution.slots[question.id], self._trace
        statements = set(trace.leading_to(slot)) & set(trace.written_for(slot))
        if numbers := typed_numbers(statements):
            numbers -= typed_numbers(self._solution.trace.before(slot))
        causes = {one for slip in self.earlier[question.id] for one in self.causes[slip.id]}
        steps = (self._ran[step] for step in trace.steps_using(causes, slot) if step in self._ran)
        return is_any_shown(numbers, steps)

    def is_typed_conclusion(self, question: Question) -> bool:
        """As a decision is that follows from a p-value. To type 0 everywhere is consistent, but no work."""
        slots, trace = self._solution.slots, self._trace
        if not trace.uses_no_data(slots[question.id]):
            return False
        is_slip_typed = any(trace.uses_no_data(slots[slip.id]) for slip in self.earlier[question.id])
        return bool(typed_numbers(trace.leading_to(slots[question.id]))) or not is_slip_typed

    def is_placeholder(self, question: Question) -> bool:
        """A typed 0 or 1 agrees with many a senseless model."""
        answers = [self.answers[question.id][name] for name in question.checks]
        are_plain = all(
            isinstance(one, Table) and not (one.boolean or one.cells["word"].any()) and is_common(one)
            for one in answers
        )
        return are_plain and self._trace.uses_no_data(self._solution.slots[question.id])

    def changes_to_data(self, question: Question) -> set[Statement]:
        """What the slips that it uses have done to the given data."""
        causes = {one for slip in self.used[question.id] for one in self.causes[slip.id]}
        slot = self._solution.slots[question.id]
        return self._trace.overwriting(causes.intersection(self._trace.route(slot)), slot)

    def shares_only(self, statements: set[Statement], question: Question) -> bool:
        """Whether nothing else that may hold an earlier slip lies on its route."""
        route = set(self._trace.route(self._solution.slots[question.id]))
        return all(self.causes[slip.id] & route <= statements for slip in self.used[question.id])

    def stray_data(self, slip: Question, question: Question) -> set[str]:
        """The given data that the slip uses, and the solution uses for neither question: other rows, say."""
        slots, solution = self._solution.slots, self._solution.trace
        used = names_read_by(self._trace.own(self._trace.leading_to(slots[slip.id])))
        expected = [
            *solution.own(solution.leading_to(slots[slip.id])),
            *solution.written_for(slots[question.id]),
        ]
        return (used & names_set_by(solution.given(slots[slip.id]))) - names_read_by(expected)

    def _is_slip(self, question: Question) -> bool:
        """A blank is none, nor is a value of the wrong kind. Code that an earlier slip made fail is one."""
        if self._reads_blank(question):
            return False
        answers = self.answers[question.id]
        is_attempt = any(type(answers[name]) is type(question.answers[name]) for name in question.parts)
        return is_attempt or bool(self.used[question.id])

    def _reads_blank(self, question: Question) -> bool:
        """That need not fail: a formula takes a column of `...` for a category."""
        slot = self._solution.slots[question.id]
        above = set(self._trace.leading_to(slot)).difference(self._trace.written_for(slot))
        values = (one.node.value for one in above if isinstance(one.node, ast.Assign))
        return any(isinstance(value, ast.Constant) and value.value is ... for value in values)

    def _possible_causes(self, question: Question) -> set[Statement]:
        """The student's statements that lead to this wrong answer, and to no earlier right one."""
        slots, trace = self._solution.slots, self._trace
        find = trace.route if holds(question.answers, Plot) else trace.leading_to
        causes = {one for one in trace.own(find(slots[question.id])) if names_set_by([one])}
        for other in self._solution.key.foundations_of(question):
            if self._scored.results[other.id].outcome == Outcome.CORRECT:
                causes.difference_update(trace.leading_to(slots[other.id]))
        return causes


def holds(answers: Answers, *kinds: type) -> bool:
    return any(isinstance(answer, kinds) for answer in answers.values())


def has_value(question: Question, answers: Answers) -> bool:
    return not all(isinstance(answers[name], Missing | Unreadable) for name in question.parts)
