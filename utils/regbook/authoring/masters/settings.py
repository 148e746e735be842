"""The settings of a question's answer cell. A fault raises ValueError with its cure."""

import ast
import difflib
import math
import re
from typing import Any

from nbformat import NotebookNode

from regbook.checks.key import DEFAULT_TOLERANCE, Demand, Question

_OF_ANY_CELL = {"tags", "line", "alt"}
_OF_WRITTEN = {"question", "points"}
_OF_CHECKED = _OF_WRITTEN | {
    "check",
    "require",
    "choices",
    "tolerance",
    "undecided",
    "absolute",
    "hidden",
    "strict",
}


def read_question(cell: NotebookNode, title: str) -> Question:
    settings = cell.metadata
    written = cell.cell_type == "markdown"
    reject_unknown(set(settings) - _OF_ANY_CELL, _OF_WRITTEN if written else _OF_CHECKED, "setting")
    question_id = str(settings.get("question", ""))
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,55}", question_id) or re.search(
        "^regbook-|-answer$", question_id
    ):
        raise ValueError(
            "give this answer a `question` id of up to 56 lower-case letters, digits and hyphens, such as "
            "`lr-test`. It may not end in `-answer`, and a word such as `no` or `null` needs quotes."
        )
    points = _number(settings, "points", 1)
    if written:
        return Question(question_id, title, points, written=True)

    requirements = settings.get("require", {})
    if not isinstance(requirements, dict):
        raise ValueError("`require` takes lines of `sentence: expression`.")
    reject_unknown(set(map(str, _list(settings, "strict"))), set(map(str, Demand)), "word for `strict`:")
    question = Question(
        question_id,
        title,
        points,
        checks=tuple(map(_expression, _list(settings, "check"))),
        requirements={_expression(test): str(sentence) for sentence, test in requirements.items()},
        choices=tuple(map(str, _list(settings, "choices"))),
        tolerance=_number(settings, "tolerance", DEFAULT_TOLERANCE),
        undecided=_number(settings, "undecided", 0),
        absolute=_number(settings, "absolute", Question.absolute),
        hidden=settings.get("hidden", False),
        demands=tuple(map(Demand, _list(settings, "strict"))),
    )
    if not question.judged:
        raise ValueError("say what to check, as in `:check: [wage_model]`.")
    if not isinstance(question.hidden, bool):
        raise ValueError("`hidden` is true or false.")
    if question.hidden and question.requirements:
        raise ValueError(
            "a hidden question cannot use `require`, which runs in the student's process. Use `check`."
        )
    return question


def read_credit(mistake: NotebookNode) -> float:
    credit = _number(mistake.metadata, "credit", 0)
    if credit >= 1:
        raise ValueError("`credit` is the share of the points that a mistake earns, below 1, such as 0.5.")
    return credit


def reject_unknown(given: set[str], known: set[str], kind: str) -> None:
    for name in sorted(map(str, given - known)):
        close = difflib.get_close_matches(name, known, n=1)
        advice = f"Did you mean `{close[0]}`?" if close else f"Known here: {', '.join(sorted(known))}."
        raise ValueError(f"unknown {kind} `{name}`. {advice}")


def _number(settings: NotebookNode, name: str, default: float) -> float:
    try:
        number = float(settings.get(name, default))  # YAML reads 1e-4 as a string.
    except (TypeError, ValueError):
        number = math.nan
    if not 0 <= number < math.inf:
        raise ValueError(f"`{name}` must be a number, 0 or more.")
    return number


def _list(settings: NotebookNode, name: str) -> list[Any]:
    value = settings.get(name, [])
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, bool) for item in items):
        raise ValueError(f'put quotes around "yes", "no", "true" and "false" in `{name}`.')
    return items


def _expression(text: Any) -> str:
    try:
        ast.parse(text.strip(), mode="eval")
    except (SyntaxError, AttributeError):
        raise ValueError(
            f"{text!r} is no Python expression. Quote one that holds a comma or a bracket."
        ) from None
    return text.strip()
