"""What grading takes in and what it finds out, as data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from regbook.checks.key import Section


class Status(StrEnum):
    GRADED = "graded"
    NEEDS_REVIEW = "needs_review"
    NOT_GRADED = "not_graded"


@dataclass(frozen=True)
class Note:
    """A repair or a finding, as a sentence that the instructor and the student may both read."""

    text: str
    review: bool = False  # A person should look.


@dataclass(frozen=True)
class HandedFile:
    name: str  # Relative, with forward slashes, and without the LMS's prefix.
    read: Callable[[], bytes]
    attempt: int = 0  # Larger is later.


@dataclass(frozen=True)
class Student:
    id: str  # The gradebook's id and a folder's name. The same in every download.
    name: str = ""
    late: bool = False
    # What joins this student to a roster and a feedback zip.
    lms: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Submission:
    student: Student
    files: tuple[HandedFile, ...]
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Item:
    """Something that carries points: a checked question, a test cell or a written answer."""

    notebook: str
    id: str
    title: str
    points: float
    manual: bool = False
    hidden: bool = False
    answer_cell: str | None = None  # The id of the cell that takes the marker's comment.
    marking_guide: str = ""  # Markdown, for the instructor only.
    solution: str = ""  # Markdown. Empty unless the assignment makes its solutions public.

    @property
    def key(self) -> str:
        return f"{self.notebook}/{self.id}"


@dataclass(frozen=True)
class Overview:
    """An assignment as it was last graded. It holds no answer key."""

    name: str
    title: str
    items: tuple[Item, ...]
    notebooks: tuple[str, ...]
    lesson: Section | None = None
    site_url: str | None = None
    course_root: str | None = None  # None for a plain nbgrader assignment.

    @property
    def max_score(self) -> float:
        return sum(item.points for item in self.items)


@dataclass(frozen=True)
class Result:
    """The automatic result of one item."""

    score: float | None  # None awaits a marker.
    outcome: str  # "correct", "not_attempted", "mistake", "incorrect", or "written" if it awaits a marker.
    message: str = ""  # With `code` and *emphasis*. It can quote the student, and never gives the answer.
    mistake: str | None = None
    see: Section | None = None
    answer_digest: str = ""  # Tells whether the answer changed under a manual mark.


@dataclass(frozen=True)
class Record:
    """What came of one student's submission."""

    student: Student
    files: tuple[str, ...]
    notes: tuple[Note, ...]
    results: dict[str, Result]  # By `Item.key`. Empty if the submission could not be graded.
    fingerprint: str = ""  # Of the submission and of all that it was graded with.


@dataclass(frozen=True)
class Mark:
    """One item's line in the gradebook."""

    score: float | None  # The manual score, else the automatic one, plus extra credit. None awaits a marker.
    manual: bool = False
    stale: bool = False  # The answer, its automatic score or the maximum changed since it was marked.


@dataclass(frozen=True)
class Standing:
    """A record with the gradebook's marks: all that feedback, report and LMS files say about a student."""

    record: Record
    marks: dict[str, Mark] = field(default_factory=dict)  # By `Item.key`.
    comments: dict[str, str] = field(default_factory=dict)  # The marker's, by "notebook/answer cell id".
    flagged: bool = False  # The formgrader's flag: grading sets it, and a marker clears it.
    penalty: float = 0  # nbgrader's penalty for lateness, if the course has one.

    @property
    def status(self) -> Status:
        if not self.marks:
            return Status.NOT_GRADED
        needs_a_look = self.flagged or any(mark.stale for mark in self.marks.values())
        return Status.NEEDS_REVIEW if needs_a_look else Status.GRADED

    @property
    def score(self) -> float | None:
        """The points so far. None if not graded."""
        total = sum(mark.score or 0 for mark in self.marks.values())
        return round(max(total - self.penalty, 0), 6) if self.marks else None

    @property
    def unmarked(self) -> int:
        return sum(mark.score is None for mark in self.marks.values())
