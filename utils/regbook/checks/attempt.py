"""One student's work on an assignment, as it stands in their running notebook."""

import ast
import operator
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from regbook.checks.capture import capture_expressions, notebook_names
from regbook.checks.code import free_names, leading_to, statements_in
from regbook.checks.judge import Outcome, Verdict, judge
from regbook.checks.key import Key, Question
from regbook.checks.workings.repair import repair_for

Namespace = dict[str, Any]
ACCEPTED = (Outcome.CORRECT, Outcome.RECEIVED)


@dataclass
class NotebookWork:
    key: Key
    checked: dict[str, Verdict] = field(default_factory=dict)  # What each question's check last said.
    _values: dict[str, list[Any]] = field(default_factory=dict)  # And what its names held then.

    def check(self, question: Question, namespace: Namespace) -> Verdict:
        started = time.thread_time()
        verdict = self.checked[question.id] = _verdict(question, namespace, _history(namespace))
        self._values[question.id] = _values_of(question, namespace)
        if verdict.outcome in ACCEPTED:
            return verdict
        if not (pointer := self._pointer(question, verdict, namespace)):
            repair = repair_for(question, verdict.without_cause, verdict.right, namespace, started)
            return (
                replace(verdict, message=f"{verdict.message} {repair}", explained=True) if repair else verdict
            )
        # A reason of its own comes first, since the earlier slip may not be the cause.
        sentences = [verdict.message, pointer] if verdict.explained else [pointer, verdict.message]
        return replace(verdict, message=" ".join(sentences), explained=True)

    def current(self, question: Question, namespace: Namespace) -> Verdict:
        if question.names_reused and question.id in self.checked:
            return self.checked[question.id]
        return _verdict(question, namespace, _history(namespace))

    def unanswered_in(self, cell: str, namespace: Namespace) -> Question | None:
        """The first question whose answer this cell reads while it is still `...`."""
        blank = {name for item in statements_in(cell) for name in item.reads if namespace.get(name) is ...}
        return next((item for item in self.key.questions.values() if blank & _names_of(item)), None)

    def solution(self, question: Question) -> str:
        """Its code, after what that needs of earlier solutions: it must run whatever the student has done."""
        needed = free_names(statements_in(question.solution))
        earlier = {item.id: statements_in(item.solution) for item in self.key.foundations_of(question)}
        route = leading_to(needed, [item for statements in earlier.values() for item in statements])
        blocks = []
        for question_id, statements in earlier.items():
            other = self.key.questions[question_id]
            lines = [
                ast.get_source_segment(other.solution, item.node) or ""
                for item in statements
                if item in route
            ]
            if lines:
                blocks.append("\n".join([f"# From: {other.title}", *lines]))
        return "\n\n".join([*blocks, f"# {question.title}\n{question.solution}"])

    def _outcome_of(self, question: Question, namespace: Namespace) -> Outcome:
        """Of its values alone. To judge all the earlier answers again would take longer than the check."""
        then, now = self._values.get(question.id), _values_of(question, namespace)
        is_as_checked = then and all(map(operator.is_, then, now))
        if question.names_reused or (is_as_checked and self.checked[question.id].outcome in ACCEPTED):
            return self.checked[question.id].outcome
        return _verdict(question, namespace).outcome

    def _pointer(self, question: Question, verdict: Verdict, namespace: Namespace) -> str | None:
        for earlier in self.key.foundations_of(question):
            if earlier.names_reused and earlier.id not in self.checked:
                continue
            outcome = self._outcome_of(earlier, namespace)
            if outcome is Outcome.NOT_ATTEMPTED:
                return f"This builds on “{earlier.title}”, which has no answer yet. Answer that first."
            if outcome not in ACCEPTED and verdict.outcome is not Outcome.NOT_ATTEMPTED:
                return (
                    f"This builds on “{earlier.title}”, which is not right yet. "
                    "Mend that first, then run the cells from there to here again."
                )
        return None


def _names_of(question: Question) -> set[str]:
    return {name for expression in question.parts for name in notebook_names(expression)}


def _values_of(question: Question, namespace: Namespace) -> list[Any]:
    return [namespace.get(name) for name in sorted(_names_of(question))]


def _history(namespace: Namespace) -> Sequence[str]:
    """IPython keeps each cell that it has run."""
    return namespace.get("_ih", ())


def _verdict(question: Question, namespace: Namespace, cells: Sequence[str] = ()) -> Verdict:
    try:
        return judge(question, capture_expressions(question.expressions, namespace), cells)
    except Exception as error:  # A fault of ours must not stop a student's notebook.
        message = f"The fault is the check's, not yours (`{type(error).__name__}`). Carry on."
        return Verdict(Outcome.UNDECIDED, message)
