"""The verdict on one question: a pure function of plain data, for the student's check and the grader."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import takewhile

import numpy as np

from regbook.checks.answers import Form, Missing, Model, Table
from regbook.checks.compare import doubt, same
from regbook.checks.compare.quantities import read_from
from regbook.checks.compare.tolerance import ROUNDING_RULE, are_whole, have_digits, tolerance_of
from regbook.checks.explain import explain, is_unlisted_choice
from regbook.checks.key import Answers, Demand, Mistake, Question
from regbook.checks.mistakes import message_of, mistake_behind
from regbook.checks.workings.rules import breach_of


class Outcome(StrEnum):
    CORRECT = "correct"
    NOT_ATTEMPTED = "not_attempted"
    MISTAKE = "mistake"
    INCORRECT = "incorrect"
    RECEIVED = "received"  # A hidden question's answer has the right form.
    UNDECIDED = "undecided"  # The check cannot tell: a person must look.


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    message: str = ""
    mistake: Mistake | None = None
    credit: float = 0  # The share of the question's points that is earned, from 0 to 1.
    explained: bool = True  # False if the message says only that the answer is wrong.
    without_cause: str = ""  # The first wrong value, if the message does not say what led to it.
    right: Sequence[str] = ()  # The checks that are right in an answer that is not.


@np.errstate(all="ignore")
def judge(question: Question, answers: Answers, cells: Sequence[str] = ()) -> Verdict:
    """`cells` is the student's code, in the order in which it ran. It never makes an answer wrong."""
    if all(isinstance(answers[name], Missing) for name in question.parts):
        return Verdict(Outcome.NOT_ATTEMPTED, explain(question, answers, question.checks[:1]).message)

    literal = replace(tolerance_of(question), rounded=True)
    differing = [name for name in question.judged if not same(answers[name], question.answers[name], literal)]
    wrong = [name for name in differing if not _is_equivalent(question, name, answers)]
    if mistake := mistake_behind(question, answers, differing, wrong):
        wrong = [name for name in differing if name in wrong or name in mistake.answers]
        # What looks like the mistake may only follow from a wrong value before it.
        earlier = list(takewhile(lambda name: name not in mistake.answers, wrong))
        said = explain(question, answers, earlier, cells=cells, names_right_ones=False)
        message = said.message if said.explained else message_of(mistake, question, answers, wrong, cells)
        message = message or explain(question, answers, wrong, cells=cells).message
        credit = max(mistake.credit, _credit(question, wrong))
        return Verdict(Outcome.MISTAKE, message, mistake, credit)
    if not wrong:
        for rule in question.rules if cells else ():
            if breach := breach_of(rule, question.route_to(rule.check, cells)):
                return Verdict(Outcome.UNDECIDED, f"`{rule.check}` {breach}.")
        return _accepted(question, answers)

    doubts = {name: why for name in wrong if (why := _doubt(question, name, answers))}
    said = explain(question, answers, wrong, doubts, cells)
    outcome = Outcome.UNDECIDED if doubts else Outcome.INCORRECT
    return Verdict(
        outcome,
        said.message,
        None,
        _credit(question, wrong),
        said.explained,
        said.without_cause,
        [name for name in question.checks if name not in differing],
    )


def _doubt(question: Question, name: str, answers: Answers) -> str | None:
    answer, expected = answers[name], question.answers[name]
    tolerance = replace(tolerance_of(question), rounded=True)
    if why := doubt(answer, expected, tolerance):
        return why
    is_wider = question.undecided > question.tolerance
    if is_wider and same(answer, expected, replace(tolerance, relative=question.undecided)):
        return "is close to the expected value. Check that you follow the question in every detail"
    if source := _rounded_source(question, name, answers):
        return f"is off by no more than your rounding of `{source}` can explain. Work from unrounded values"
    return None


def _rounded_source(question: Question, name: str, answers: Answers) -> str | None:
    """An earlier value of this question that passed as rounded, and is about as far off as this one."""

    def error_of(check: str) -> tuple[float, float]:
        given, wanted = answers[check], question.answers[check]
        if not (
            isinstance(given, Table) and isinstance(wanted, Table) and given.cells.shape == wanted.cells.shape
        ):
            return np.nan, np.nan
        errors = np.abs(given.cells["number"] - wanted.cells["number"])
        return errors.max(initial=0), (errors / np.abs(wanted.cells["number"])).max(initial=0)

    exact, (absolute, relative) = replace(tolerance_of(question), relative=1e-9), error_of(name)
    for other in takewhile(name.__ne__, question.checks):
        given, wanted = answers[other], question.answers[other]
        if same(given, wanted, replace(exact, rounded=True)) and not same(given, wanted, exact):
            its_absolute, its_relative = error_of(other)
            if 0 < relative <= 3 * its_relative or (0 < absolute <= 1.001 * its_absolute and relative < 0.5):
                return other
    return None


def _is_equivalent(question: Question, name: str, answers: Answers) -> bool:
    """Whether this is the right answer in another form, or what follows from an accepted earlier model."""
    tolerance = replace(tolerance_of(question), rounded=True, equivalent=True)
    answer, expected = answers[name], question.answers[name]
    if same(answer, expected, tolerance):
        return True
    # Against another reference level, a coefficient is another quantity.
    demands = (Demand.REFERENCE, *(demand for demand in question.demands if demand is Demand.ERRORS))
    for source in question.read_from:
        own, solution = answers.get(source), question.earlier[source]
        if isinstance(expected, Table) and isinstance(own, Model) and isinstance(solution, Model):
            readings = (
                read_from(own, solution, expected)
                if same(own, solution, replace(tolerance, demands=demands))
                else ()
            )
            if any(same(answer, reading, tolerance) for reading in readings):
                return True
    return False


def _credit(question: Question, wrong: list[str]) -> float:
    """A requirement beside checked values earns nothing, but one that fails counts as a wrong part."""
    right = [name for name in question.parts if name not in wrong]
    return len(right) / (len(right) + len(wrong))


def _accepted(question: Question, answers: Answers) -> Verdict:
    if not any(isinstance(expected, Form) for expected in question.answers.values()):
        return Verdict(Outcome.CORRECT, credit=1)
    if unlisted := [name for name in question.checks if is_unlisted_choice(question, name, answers[name])]:
        return Verdict(Outcome.INCORRECT, explain(question, answers, unlisted).message)
    message = "The answer has the right form. Its value is marked after you hand in."
    for name in question.checks:
        if isinstance(answer := answers[name], Table):
            numbers = answer.cells["number"]
            if have_digits(numbers, 2) and not are_whole(numbers):
                return Verdict(
                    Outcome.RECEIVED,
                    f"{message} If you rounded `{name}`, it may be too coarse to be judged. {ROUNDING_RULE}.",
                )
    return Verdict(Outcome.RECEIVED, message)
