"""What the code of a master says of each question: what it builds on, and how its solution works."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from regbook.checks.capture import notebook_names
from regbook.checks.code import Statement, statements_in
from regbook.checks.key import Question
from regbook.checks.workings.solution import solution_workings


@dataclass(frozen=True)
class Passage:
    """A cell that students get: text, given code, or the code that answers a question."""

    text: str = ""
    code: str = ""
    question: Question | None = None


def traced_questions(passages: Sequence[Passage]) -> Iterator[Question]:
    origins: dict[str, set[str]] = {}  # The questions from which each name has its value.
    cells: list[Sequence[Statement]] = []
    given: set[str] = set()
    answered: set[str] = set()
    mentioned: set[str] = set()
    order = [passage.question.id for passage in passages if passage.question]
    for position, passage in enumerate(passages):
        question, own = passage.question, statements_in(passage.code)
        mentioned |= set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", passage.text))))
        prose = re.sub(
            r"(?m)^#.*|[Qq]uestions? \d+|(?<=\d),(?=\d{3})", "", passage.text
        )  # Without numbering.
        mentioned |= set(re.findall(r"\d+(?:\.\d+)?", prose))
        cells.append(own)
        used = _follow(own, origins, question.id if question else None)
        bound = {name for statement in own for name in statement.binds}
        if question is None:
            given |= {name for statement in own if not statement.is_import for name in statement.binds}
            continue
        names = {name for expression in question.judged for name in notebook_names(expression)}
        used |= {source for name in names for source in origins.get(name, ())}
        later = [statement for other in passages[position + 1 :] for statement in statements_in(other.code)]
        yield replace(
            question,
            builds_on=tuple(other for other in order if other in used - {question.id}),
            workings={
                check: solution_workings(
                    notebook_names(check), cells, given - bound, answered - bound, mentioned
                )
                for check in question.checks
            },
            names_reused=any(names & statement.binds for statement in later),
        )
        answered |= names & bound


def _follow(
    statements: Sequence[Statement], origins: dict[str, set[str]], question_id: str | None
) -> set[str]:
    """Bring `origins` up to date with a cell, and give the questions that the cell reads."""
    used: set[str] = set()
    for statement in statements:
        sources = {source for name in statement.reads for source in origins.get(name, ())}
        used |= sources
        origin = {question_id} if question_id and not statement.is_import else sources
        origins |= dict.fromkeys(statement.binds, origin)
        origins |= {name: origins.get(name, set()) | origin for name in statement.sets_items_of}
    return used
