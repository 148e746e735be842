"""Tell a student what is off in an answer."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, starmap

import numpy as np

from regbook.checks.answers import Answer, Missing, Model, Plot, Table, Unreadable
from regbook.checks.capture import capture, notebook_names
from regbook.checks.compare import reason, same, symptom
from regbook.checks.compare.labels import without_article
from regbook.checks.compare.patterns import interval_pattern, number_pattern
from regbook.checks.compare.quantities import other_quantity, position_for_label
from regbook.checks.compare.tables import loose_table_reason
from regbook.checks.compare.tolerance import tolerance_of
from regbook.checks.key import Answers, Mistake, Question
from regbook.checks.slips import is_common, slip_behind
from regbook.checks.workings.departures import departure
from regbook.checks.workings.route import Route
from regbook.checks.workings.solution import UNKNOWN

_MOST_SENTENCES = 4
_PERHAPS = "This known mistake gives the same answer, though yours may be another:"
_INTERVAL = re.compile(r"interval|\b(ci|limits?|bounds?|range|lower|low)\b", re.IGNORECASE)


def explain(
    question: Question,
    answers: Answers,
    wrong: Sequence[str],
    doubts: Mapping[str, str] | None = None,
    cells: Sequence[str] = (),
    *,
    names_right_ones: bool = True,
) -> tuple[str, bool]:
    """The message, and whether it says more than that the answer is wrong."""
    sentences, explained = [], False
    said = None  # Of the last value, after its name.
    for name in wrong[:_MOST_SENTENCES]:
        if doubts and name in doubts:
            found: str | None = f"`{name}` {doubts[name]}."
        else:
            found = _from_value(question, name, answers, wrong, cells)
        if found is None:
            sentences.append(
                f"`{name}` {symptom(answers[name], question.answers[name], tolerance_of(question))}."
            )
            if name in question.workings and not (question.choices or explained):
                found = departure(_route_to(question, name, cells))
        if found:
            finding = found.removeprefix(f"`{name}`")
            is_repeat = finding == said and finding != found
            sentences.append(f"The same goes for `{name}`." if is_repeat else found)
        said = finding if found else None
        explained |= found is not None
    attempted = any(not isinstance(answers[name], Missing) for name in question.parts)
    faulted = {used for name in wrong if name in question.requirements for used in notebook_names(name)}
    right = [
        f"`{name}`"
        for name in question.checks
        if name not in wrong and faulted.isdisjoint(notebook_names(name))
    ]
    if names_right_ones and right and attempted and not question.hidden:
        sentences.append(f"{', '.join(right)} {'is' if len(right) == 1 else 'are'} right.")
    return " ".join(dict.fromkeys(sentences)), explained


def message_of(mistake: Mistake, question: Question, answers: Answers, cells: Sequence[str]) -> str:
    """An author says what the student did. That is certain only if little else could give their values."""
    given = {name: answers[name] for name in mistake.answers if not isinstance(answers[name], Missing)}
    exact = replace(tolerance_of(question), relative=1e-6, demands=(), equivalent=True)

    def tells(name: str, answer: Answer) -> bool:
        if not isinstance(answer, Table):
            return isinstance(answer, Model | Plot)
        is_choice = answer.boolean or any(answer.cells["word"].flat)
        return is_choice or (not is_common(answer) and same(answer, mistake.answers[name], exact))

    is_belied = all(_route_to(question, name, cells).belies(mistake.words) for name in given)
    is_certain = question.choices or (any(starmap(tells, given.items())) and not is_belied)
    return mistake.message if is_certain else f"{_PERHAPS} “{mistake.message}”"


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


def _route_to(question: Question, name: str, cells: Sequence[str]) -> Route:
    return Route(notebook_names(name), cells, question.workings.get(name, UNKNOWN))


def _from_value(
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
    why = reason(answer, expected, tolerance)
    if why and _may_be_chance(question, name, answers):
        why = None
    if why is None and isinstance(answer, Table) and isinstance(expected, Table):
        known = {
            other: question.answers[other] for other in question.checks if other != name
        } | question.earlier
        route = _route_to(question, name, cells)
        why = (
            other_quantity(answer, known)
            or position_for_label(answer, expected, known, route.words)
            or slip_behind(question, name, answers, wrong, route)
        )
        if not why and (of_limits := _as_limits(question, name, answers)):
            return of_limits
        why = why or loose_table_reason(answer, expected, tolerance)
    return why and f"`{name}` {why}."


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


def _as_limits(question: Question, name: str, answers: Answers) -> str | None:
    """The ends of an interval may be one value, or two in a row."""
    if not _INTERVAL.search(" ".join([question.title, *question.checks]).replace("_", " ")):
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
