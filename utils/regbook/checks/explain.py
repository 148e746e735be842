"""Tell a student what is off in an answer that no named mistake explains."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from regbook.checks.answers import Answer, Missing, Table, Unreadable
from regbook.checks.capture import capture, notebook_names
from regbook.checks.compare import reason, same, symptom
from regbook.checks.compare.labels import without_article
from regbook.checks.compare.patterns import interval_pattern, number_pattern
from regbook.checks.compare.quantities import other_quantity, position_for_label
from regbook.checks.compare.tables import loose_table_reason
from regbook.checks.compare.tolerance import tolerance_of
from regbook.checks.key import Answers, Question, Slip
from regbook.checks.slips import slip_behind
from regbook.checks.workings.departures import departure

_MOST_SENTENCES = 4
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
            found = _from_value(question, name, answers)
        if found is None:
            sentences.append(
                f"`{name}` {symptom(answers[name], question.answers[name], tolerance_of(question))}."
            )
            if name in question.workings and not (question.choices or explained):
                found = departure(notebook_names(name), cells, question.workings[name])
        if found:
            finding = found.removeprefix(f"`{name}`")
            is_repeat = finding == said and finding != found
            sentences.append(f"The same goes for `{name}`." if is_repeat else found)
        said = finding if found else None
        explained |= found is not None
    attempted = any(not isinstance(answers[name], Missing) for name in question.parts)
    faulted = {used for name in wrong if name in question.requirements for used in notebook_names(name)}
    right = [f"`{name}`" for name in question.checks if name not in {*wrong, *faulted}]
    if names_right_ones and right and attempted and not question.hidden:
        sentences.append(f"{', '.join(right)} {'is' if len(right) == 1 else 'are'} right.")
    return " ".join(dict.fromkeys(sentences)), explained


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


def _from_value(question: Question, name: str, answers: Answers) -> str | None:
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
        why = (
            other_quantity(answer, known)
            or position_for_label(answer, expected, known)
            or slip_behind(answer.cells["number"], _likeliest_slips(question, name, answers))
        )
        if not why and (of_limits := _as_limits(question, name, answers)):
            return of_limits
        why = why or loose_table_reason(answer, expected, tolerance)
    return why and f"`{name}` {why}."


def _likeliest_slips(question: Question, name: str, answers: Answers) -> list[Slip]:
    """Of two slips that give this value, the likelier leaves alone what the student has right."""
    tolerance = tolerance_of(question)
    right = [check for check in question.checks if same(answers[check], question.answers[check], tolerance)]
    unlikely = {slip.description for check in right for slip in question.slips.get(check, ())}
    return sorted(question.slips.get(name, ()), key=lambda slip: slip.description in unlikely)


def _may_be_chance(question: Question, name: str, answers: Answers) -> bool:
    """A function is tried on a few small numbers. A relation is real only if several calls all show it."""
    answer, expected = answers[name], question.answers[name]
    function, bracket, _ = name.partition("(")
    if not (bracket and isinstance(answer, Table) and isinstance(expected, Table)):
        return False
    given, wanted = answer.cells["number"], expected.cells["number"]
    if not (given.size and given.shape == wanted.shape and np.isfinite(given).all()):
        return False
    calls = [check for check in question.checks if check.startswith(function + bracket)]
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
