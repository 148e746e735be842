"""Put equal answers in groups, and like ones next to each other."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from regbook.authoring.fingerprint import digest
from regbook.checks.judge import Outcome
from regbook.gradebook.folder import Folder
from regbook.gradebook.marks import Answer
from regbook.gradebook.models import Item, Overview
from regbook.grading.reports.cells import read_cells
from regbook.marking.excerpt import Excerpt, excerpt_of

_LONGEST_COMPARED = 3000


@dataclass(frozen=True)
class AnswerGroup:
    answers: list[Answer]
    text: str = ""  # Of a written answer.

    def waiting_beside(self, student: str) -> list[Answer]:
        """The others that one mark can be given to: those that have none from a marker, or a stale one."""
        others = (one for one in self.answers if one.student != student)
        return [one for one in others if one.manual_score is None or one.marking.stale]


@dataclass(frozen=True)
class _Writing:
    text: str
    content: str  # A digest, with the outputs and images. Empty if the student's cells stand elsewhere.


class AnswerGrouper:
    """Reads each notebook once, until it is graded again."""

    def __init__(self) -> None:
        self._writings: dict[tuple[str, str, str], dict[str, _Writing]] = {}

    def groups(
        self, folder: Folder, overview: Overview, item: Item, answers: list[Answer]
    ) -> list[AnswerGroup]:
        """Blank and right answers come last."""
        equal: dict[str, list[Answer]] = defaultdict(list)
        texts: dict[str, str] = {}
        for answer in sorted(answers, key=lambda answer: answer.grade_id):  # A random order that lasts.
            if answer.outcome in (Outcome.NOT_ATTEMPTED, Outcome.CORRECT):
                name = f"{answer.outcome} {answer.message}"
            elif item.manual:
                writing = self._writing(folder, overview, item, answer)
                texts[name := writing.content or answer.grade_id] = writing.text
            else:
                name = answer.likeness
            equal[name].append(answer)
        written = list(texts)
        names = [written[place] for place in like_order(tuple(texts.values()))]
        names += sorted(equal.keys() - texts.keys(), key=lambda name: _rank(equal[name]))
        return [AnswerGroup(equal[name], texts.get(name, "")) for name in names]

    def _writing(self, folder: Folder, overview: Overview, item: Item, answer: Answer) -> _Writing:
        version = folder.assignment, answer.student, answer.notebooks_digest
        known = self._writings.setdefault(version, {})
        if item.key not in known:
            cells = read_cells(folder, overview, answer.student, item.notebook, answer.notebooks_digest)
            written = [one for one in overview.items if one.manual and one.notebook == item.notebook]
            known |= {one.key: _writing_of(excerpt_of(cells, one)) for one in written if cells}
        return known.get(item.key, _Writing("", ""))


def _writing_of(excerpt: Excerpt) -> _Writing:
    text = " ".join(word for cell in excerpt.own for word in cell.source.split())
    shown = [ascii([cell.outputs, cell.attachments]) for cell in excerpt.own]
    return _Writing(text[:_LONGEST_COMPARED], digest(text, *shown) if text else "")


def _rank(answers: list[Answer]) -> tuple[bool, bool, int, str]:
    first = answers[0]
    return (
        first.outcome == Outcome.CORRECT,
        first.outcome == Outcome.NOT_ATTEMPTED,
        -len(answers),
        first.grade_id,
    )


@lru_cache(maxsize=64)
def like_order(texts: tuple[str, ...]) -> list[int]:
    """An order in which each text is followed by the remaining one that shares most of its words."""
    left = {place: set(re.findall(r"\w+", text.casefold())) for place, text in enumerate(texts)}
    order: list[int] = []
    words: set[str] = set()
    while left:
        order.append(max(left, key=lambda place: _jaccard(words, left[place])))
        words = left.pop(order[-1])
    return order


def _jaccard(one: set[str], other: set[str]) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared or 1)
