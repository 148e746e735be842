"""What one request is about: the marker, the gradebook, and the question or student in its address."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from flask import abort, url_for

from regbook.authoring.fingerprint import digest
from regbook.errors import RegbookError
from regbook.gradebook.adjustments import read_adjustments
from regbook.gradebook.assignments import read_overview
from regbook.gradebook.attempts import read_submission
from regbook.gradebook.database import Gradebook, connect
from regbook.gradebook.folder import Folder
from regbook.gradebook.marks import Answer, read_answers
from regbook.gradebook.models import Item, Overview, Submission
from regbook.gradebook.rubrics import Rubric, read_rubric
from regbook.marking.likeness import AnswerGroup, AnswerGrouper


@dataclass(frozen=True)
class MarkingSite:
    root: Path
    markers: dict[str, str]  # By token.
    likeness: AnswerGrouper = field(default_factory=AnswerGrouper)
    has_changed: threading.Event = field(default_factory=threading.Event)  # Since the last backup.


@dataclass
class Visit:
    site: MarkingSite
    marker: str
    gradebook: Gradebook

    @cached_property
    def overview(self) -> Overview:
        return read_overview(self.gradebook) or abort(404, "This assignment has not been graded yet.")

    @cached_property
    def students(self) -> dict[str, str]:
        """By alias. Deleting a student's folder takes them out."""
        return {alias(home.name): home.name for home in (self.gradebook.folder.own / "students").iterdir()}

    @cached_property
    def to_mark(self) -> set[str]:
        excused = {name for name, one in read_adjustments(self.gradebook).items() if one.points is None}
        return set(self.students.values()) - excused

    def item(self, key: str) -> Item:
        found = next((item for item in self.overview.items if item.key == key), None)
        return found or abort(404, "The assignment no longer has this question.")

    def rubric(self, key: str) -> Rubric:
        return read_rubric(self.gradebook, self.item(key))

    def submission(self, who: str) -> Submission:
        found = read_submission(self.gradebook, self.students.get(who, ""))
        return found or abort(404, "This student is no longer in the gradebook.")

    def answer(self, rubric: Rubric, who: str) -> Answer:
        found = read_answers(self.gradebook, rubric, self.submission(who).student.id)
        return found[0] if found else abort(404, "This answer has not been graded yet.")

    def answers(self, rubric: Rubric) -> list[Answer]:
        return [answer for answer in read_answers(self.gradebook, rubric) if answer.student in self.to_mark]

    def groups(self, rubric: Rubric) -> list[AnswerGroup]:
        return self.site.likeness.groups(
            self.gradebook.folder, self.overview, rubric.item, self.answers(rubric)
        )


@cache
def alias(student: str) -> str:
    """Stands for the student in addresses and where names are hidden. An id is often a name."""
    return digest(student)[:12]


def address_of(question: str | None, student: str | None) -> str:
    if question and student:
        return url_for("pages.answer", key=question, who=alias(student))
    if question:
        return url_for("pages.question", key=question)
    return url_for("pages.student", who=alias(student or ""))


@contextmanager
def connected(folder: Folder) -> Iterator[Gradebook]:
    """Without the folder's lock, so that grading can run meanwhile."""
    if not folder.database.is_file():  # To connect would make an empty one.
        raise RegbookError(
            f"{folder.database} is missing. Stop `regbook mark` and start it again for the cure."
        )
    with closing(connect(folder.database)) as db:
        yield Gradebook(db, folder)
