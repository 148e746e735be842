"""Tell a student what is off in an answer."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from regbook.checks.answers import Answer, Missing, Model, Plot, Table, Unreadable
from regbook.checks.capture import capture, notebook_names
from regbook.checks.compare import reason, same, symptom
from regbook.checks.compare.labels import without_article
from regbook.checks.compare.patterns import agree, has_gaps, interval_pattern, number_pattern
from regbook.checks.compare.quantities import other_quantity, position_for_label
from regbook.checks.compare.table_reasons import loose_table_reason
from regbook.checks.compare.tolerance import tolerance_of
from regbook.checks.key import Answers, Question
from regbook.checks.slips import is_common, slip_behind
from regbook.checks.workings.departures import departures

_MOST_SENTENCES = 4
_INTERVAL = re.compile(r"interval|\b(ci|limits?|bounds?|range|lower|low)\b", re.IGNORECASE)


class Explanation(NamedTuple):
    message: str
    explained: bool  # It says more than that the answer is wrong.
    without_cause: str  # The first wrong value, if nothing is said of what led to it.


def explain(
    question: Question,
    answers: Answers,
    wrong: Sequence[str],
    doubts: Mapping[str, str] | None = None,
    cells: Sequence[str] = (),
    *,
    names_right_ones: bool = True,
) -> Explanation:
    sentences: list[str] = []
    explained, without_cause, previous = False, "", ""
    findings: dict[str, str] = {}  # What was said of each value, after its name.
    for name in _worth_saying(question, wrong)[:_MOST_SENTENCES]:
        cause = (
            f"`{name}` {doubts[name]}."
            if doubts and name in doubts
            else _cause(question, name, answers, wrong, cells)
        )
        found = cause or _sign(question, name, answers)
        sentence = (
            found or f"`{name}` {symptom(answers[name], question.answers[name], tolerance_of(question))}."
        )
        finding = sentence.removeprefix(f"`{name}`")
        if finding not in map(findings.get, question.calls_like(name)):
            is_repeated = finding != sentence and sentences[-1:] == [f"`{previous}`{finding}"]
            sentences.append(f"The same goes for `{name}`." if is_repeated else sentence)
        findings[name], previous = finding, name
        if not (cause or explained or question.choices or isinstance(answers[name], Missing)):
            if cause := _departure(question, name, wrong, cells):
                sentences.append(cause)
            elif name == wrong[0]:
                without_cause = name
        if cause and without_cause in question.calls_like(name):
            without_cause = ""
        explained |= bool(cause or found)
    if names_right_ones and (right := [f"`{name}`" for name in _right_ones(question, answers, wrong)]):
        sentences.append(f"{', '.join(right)} {'is' if len(right) == 1 else 'are'} right.")
    return Explanation(" ".join(dict.fromkeys(sentences)), explained, without_cause)


def _worth_saying(question: Question, wrong: Sequence[str]) -> list[str]:
    """A wrong value can fail a requirement's test, and yet have the property that its sentence states."""
    values = {used for name in wrong if name.isidentifier() for used in notebook_names(name)}
    return [name for name in wrong if name in question.checks or values.isdisjoint(notebook_names(name))]


def _right_ones(question: Question, answers: Answers, wrong: Sequence[str]) -> Iterator[str]:
    if question.hidden or all(isinstance(answers[name], Missing) for name in question.parts):
        return
    faulted = {used for name in wrong if name in question.requirements for used in notebook_names(name)}
    exact, follows_wrong = replace(tolerance_of(question), relative=1e-6, equivalent=True), False
    for name in question.checks:
        follows_wrong |= name in wrong
        # What follows from a wrong value can pass for a rounding of the right one.
        is_sure = not follows_wrong or same(answers[name], question.answers[name], exact)
        # A model in another coding is accepted, and yet may be what led to a wrong value.
        if isinstance(answers[name], Model):
            is_sure &= same(answers[name], question.answers[name], tolerance_of(question))
        if name not in wrong and is_sure and faulted.isdisjoint(notebook_names(name)):
            yield name


def is_unlisted_choice(question: Question, name: str, answer: Answer) -> bool:
    if not question.choices:
        return False
    expected, choices = question.answers[name], capture(list(question.choices))
    if not (isinstance(answer, Table) and isinstance(choices, Table)):
        return False
    is_choice = _words_of(expected) <= _words_of(choices) if isinstance(expected, Table) else True
    return is_choice and not _words_of(answer) - {""} <= _words_of(choices)


def _words_of(table: Table) -> set[str]:
    return set(map(without_article, table.cells["word"].flat))


def _departure(question: Question, name: str, wrong: Sequence[str], cells: Sequence[str]) -> str | None:
    """What also lies on the route to an earlier, right value has done no harm."""
    if name not in question.workings:
        return None
    earlier = takewhile(name.__ne__, question.checks)
    right = [other for other in earlier if other not in (*wrong, *question.calls_like(name))]
    right = [
        other for other in right if not isinstance(question.answers[other], Plot)
    ]  # Its route is its cell.
    harmless = {found for other in right for found in departures(question.route_to(other, cells))}
    return next(
        (found for found in departures(question.route_to(name, cells)) if found not in harmless), None
    )


def _cause(
    question: Question, name: str, answers: Answers, wrong: Sequence[str], cells: Sequence[str]
) -> str | None:
    answer = answers[name]
    if name in question.requirements:
        sentence = question.requirements[name].rstrip(".")
        if sentence[1:2].islower() or sentence[1:2] == " ":
            sentence = sentence[0].lower() + sentence[1:]
        detail = f" (testing it {answer.reason})" if isinstance(answer, Unreadable) else ""
        return f"The question requires that {sentence}{detail}."
    if is_unlisted_choice(question, name, answer):
        options = ", ".join(f'`"{choice}"`' for choice in question.choices)
        return f"`{name}` must be chosen from {options}."
    expected, tolerance = question.answers[name], tolerance_of(question)
    is_exact = not (_has_other_form(answer, expected) or _may_be_chance(question, name, answers))
    if is_exact and (why := reason(answer, expected, tolerance)):
        return f"`{name}` {why}."
    why, route = None, question.route_to(name, cells)
    if isinstance(answer, Table) and isinstance(expected, Table):
        known = {
            other: question.answers[other] for other in question.checks if other != name
        } | question.earlier
        why = other_quantity(answer, known) or position_for_label(answer, expected, known, route.words)
    why = why or slip_behind(question, name, answers, wrong, route) or _across_calls(question, name, answers)
    return why and f"`{name}` {why}."


def _sign(question: Question, name: str, answers: Answers) -> str | None:
    """What many a cause can lead to."""
    answer, expected, tolerance = answers[name], question.answers[name], tolerance_of(question)
    if _has_other_form(answer, expected) and (why := reason(answer, expected, tolerance)):
        return f"`{name}` {why}."
    if not (isinstance(answer, Table) and isinstance(expected, Table)):
        return None
    if of_limits := _as_limits(question, name, answers):
        return of_limits
    why = loose_table_reason(answer, expected, tolerance)
    return why and f"`{name}` {why}."


def _has_other_form(answer: Answer, expected: Answer) -> bool:
    """Another number of rows, missing values, or an error in place of a value."""
    if isinstance(answer, Table) and isinstance(expected, Table):
        if has_gaps(answer.cells["number"], expected.cells["number"]):
            return True
        return len(answer.cells) not in expected.cells.shape and 1 not in (
            answer.cells.size,
            expected.cells.size,
        )
    return isinstance(answer, Unreadable)


def _may_be_chance(question: Question, name: str, answers: Answers) -> bool:
    """A function is tried on a few small numbers. A relation is real only if several calls all show it."""
    answer, expected = answers[name], question.answers[name]
    calls = question.calls_like(name)
    if not (calls and isinstance(answer, Table) and isinstance(expected, Table)):
        return False
    given, wanted = answer.cells["number"], expected.cells["number"]
    if not (given.size and given.shape == wanted.shape and np.isfinite(given).all()):
        return False
    if len(calls) == given.size == 1:
        return bool(number_pattern(given, wanted))
    return len({reason(answers[call], question.answers[call], tolerance_of(question)) for call in calls}) > 1


def _across_calls(question: Question, name: str, answers: Answers) -> str | None:
    """An absolute value shows only in those calls whose result is negative."""
    calls = question.calls_like(name)
    given, wanted = (_numbers_in([source[one] for one in calls]) for source in (answers, question.answers))
    is_absolute = len(calls) > 1 and not is_common(answers[name]) and agree(given, np.abs(wanted))
    return (
        "is an absolute value, where the sign is needed" if is_absolute and not agree(given, wanted) else None
    )


def _as_limits(question: Question, name: str, answers: Answers) -> str | None:
    """The ends of an interval may be one value, or two in a row."""
    if not _INTERVAL.search(" ".join([question.id, question.title, *question.checks]).replace("_", " ")):
        return None
    for names in ((name,), *(pair for pair in pairwise(question.checks) if name in pair)):
        given, wanted = (
            _numbers_in([source[one] for one in names]) for source in (answers, question.answers)
        )
        if len(given) == len(wanted) == 2 and (pattern := interval_pattern(given, wanted)):
            return (
                f"`{name}` {pattern}."
                if len(names) == 1
                else f"The interval from `{names[0]}` to `{names[1]}` {pattern}."
            )
    return None


def _numbers_in(answers: Sequence[Answer]) -> np.ndarray:
    return np.array(
        [number for one in answers if isinstance(one, Table) for number in one.cells["number"].flat]
    )
