"""Read and give the marks of one question. Scores and comments stand in nbgrader's tables."""

import json
import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from regbook.authoring.fingerprint import digest
from regbook.errors import RegbookError
from regbook.gradebook.database import Gradebook
from regbook.gradebook.history import Change, EventKind, Outdated, actions_on, forget, record
from regbook.gradebook.models import Staleness
from regbook.gradebook.rubrics import Rubric

_PAUSE_IN_TYPING = timedelta(seconds=30)
# CROSS JOIN fixes the order, in which every step has an index.
_ANSWERS = """
    SELECT result.*, submission.attempts_digest, submission.notebooks_digest, mark.ticks, mark.adjustment,
        grade.id AS grade_id, manual_score, extra_credit, needs_manual_grade,
        comment.id AS comment_id, manual_comment
    FROM assignment
    CROSS JOIN notebook ON notebook.assignment_id = assignment.id AND notebook.name = :notebook
    CROSS JOIN base_cell AS cell
        ON cell.notebook_id = notebook.id AND cell.name = :item AND cell.type != 'SolutionCell'
    LEFT JOIN base_cell AS answer_cell ON answer_cell.notebook_id = notebook.id
        AND answer_cell.name = :answer_cell AND answer_cell.type != 'GradeCell'
    CROSS JOIN regbook_submission AS submission ON submission.assignment = :assignment
    CROSS JOIN regbook_result AS result ON result.assignment = :assignment
        AND result.student = submission.student AND result.notebook = :notebook AND result.item = :item
    CROSS JOIN submitted_assignment AS handed_in
        ON handed_in.assignment_id = assignment.id AND handed_in.student_id = submission.student
    CROSS JOIN submitted_notebook AS work
        ON work.assignment_id = handed_in.id AND work.notebook_id = notebook.id
    CROSS JOIN grade ON grade.cell_id = cell.id AND grade.notebook_id = work.id
    LEFT JOIN comment ON comment.cell_id = answer_cell.id AND comment.notebook_id = work.id
    LEFT JOIN regbook_mark AS mark
        ON mark.assignment = :assignment AND mark.question = :question AND mark.student = submission.student
    WHERE assignment.name = :assignment
"""


@dataclass(frozen=True)
class Marking:
    """All that markers have given one answer."""

    ticks: tuple[int, ...] = ()
    adjustment: float | None = None  # Added to the ticked items' points. None if there is no mark.
    comment: str = ""
    extra: float = 0  # Extra credit, which only nbgrader's formgrader gives.
    stale: Staleness | None = None

    def stored(self) -> list[Any]:
        return [list(self.ticks), self.adjustment, self.comment, self.extra, self.stale]

    @classmethod
    def from_stored(cls, stored: list[Any]) -> "Marking":
        ticks, adjustment, comment, extra, stale = stored
        return cls(tuple(ticks), adjustment, comment, extra, Staleness(stale) if stale else None)


@dataclass(frozen=True)
class Answer:
    """One student's answer to one question."""

    student: str
    marking: Marking
    manual_score: float | None
    auto_score: float | None
    outcome: str
    message: str
    mistake: str | None
    likeness: str  # The same for answers that the check cannot tell apart.
    work_version: str  # Changes with the student's work, its automatic score and the question's points.
    notebooks_digest: str
    grade_id: str
    comment_id: str | None  # None for a plain nbgrader test with no answer cell above it.

    @property
    def score(self) -> float | None:
        return self.auto_score if self.manual_score is None else self.manual_score

    @property
    def needs_mark(self) -> bool:
        return self.score is None or self.marking.stale is not None

    @property
    def version(self) -> str:
        return f"{self.work_version}-{digest(json.dumps([self.manual_score, self.marking.stored()]))}"


def read_answers(gradebook: Gradebook, rubric: Rubric, student: str | None = None) -> list[Answer]:
    item = rubric.item
    rows = gradebook.query(
        f"{_ANSWERS} AND submission.student = :student" if student else _ANSWERS,
        notebook=item.notebook,
        item=item.id,
        answer_cell=item.answer_cell,
        question=item.key,
        student=student,
    )
    return [_answer(row, rubric) for row in rows]


def new_marking(
    rubric: Rubric, ticks: Collection[int], points: float | None, comment: str, extra: float = 0
) -> Marking:
    """Without `points`, the ticked items give the mark. With neither, there is none."""
    if not set(ticks) <= {one.id for one in rubric.criteria}:
        raise Outdated("A ticked item is no longer in the rubric.")
    if points is None:
        adjustment = 0.0 if ticks else None
    elif 0 <= points <= rubric.item.points:
        adjustment = round(float(points) - rubric.total(ticks), 6)
    else:
        raise RegbookError(f"{points:g} is out of range. Give 0 to {rubric.item.points:g} points.")
    return Marking(tuple(sorted(set(ticks))), adjustment, comment, extra)


def give_mark(
    gradebook: Gradebook, rubric: Rubric, answer: Answer, seen: str, marking: Marking, author: str
) -> None:
    """`seen` is the version that the marker saw. The caller read `answer` in the present transaction."""
    if not seen.startswith(f"{answer.work_version}-"):
        raise Outdated("This answer was graded again after the page showed it.")
    if marking == answer.marking:
        return  # As when a page sends a mark again because the reply was lost.
    if seen != answer.version:
        raise Outdated("This mark was changed after the page showed it.")
    change = write_marking(gradebook, rubric, answer, marking)
    record(gradebook, author, [_joined_with_typing(gradebook, change, author)])


def give_same_mark(
    gradebook: Gradebook, rubric: Rubric, model: Answer, others: Sequence[Answer], author: str
) -> None:
    """Each keeps its extra credit, and a comment of its own."""
    changes = []
    for other in others:
        comment = other.marking.comment or model.marking.comment
        marking = replace(model.marking, comment=comment, extra=other.marking.extra)
        changes.append(write_marking(gradebook, rubric, other, marking))
    record(gradebook, author, changes)


def write_marking(gradebook: Gradebook, rubric: Rubric, answer: Answer, marking: Marking) -> Change:
    item, score = rubric.item, rubric.score(marking.ticks, marking.adjustment)
    if marking.comment and not answer.comment_id:
        raise RegbookError("This test has no answer cell, so nbgrader has no place for a comment on it.")
    gradebook.query(
        """UPDATE grade SET manual_score = :score, extra_credit = :extra, needs_manual_grade = :needs_marker
        WHERE id = :id""",
        id=answer.grade_id,
        score=score,
        extra=marking.extra or None,
        needs_marker=answer.auto_score is None if score is None else bool(marking.stale),
    )
    sql = "UPDATE comment SET manual_comment = :text WHERE id = :id"
    gradebook.query(sql, id=answer.comment_id, text=marking.comment or None)
    gradebook.query(
        """UPDATE regbook_result SET staleness = :stale
        WHERE assignment = :assignment AND student = :student AND notebook = :notebook AND item = :item""",
        stale=marking.stale,
        student=answer.student,
        notebook=item.notebook,
        item=item.id,
    )
    gradebook.query(
        "REPLACE INTO regbook_mark VALUES (:assignment, :question, :student, :ticks, :adjustment)",
        question=item.key,
        student=answer.student,
        ticks=json.dumps(marking.ticks),
        adjustment=marking.adjustment,
    )
    if marking == replace(answer.marking, comment=marking.comment):
        kind, summary = EventKind.COMMENT, "wrote the comment" if marking.comment else "removed the comment"
    else:
        kind, summary = EventKind.MARK, _summary(answer, marking, score)
    states = ([answer.work_version, one.stored()] for one in (answer.marking, marking))
    return Change(kind, item.key, answer.student, summary, *states)


def read_ticks(gradebook: Gradebook, student: str) -> dict[str, list[int]]:
    """By `Item.key`."""
    rows = gradebook.query(
        "SELECT question, ticks FROM regbook_mark WHERE assignment = :assignment AND student = :student",
        student=student,
    )
    return {question: json.loads(ticks) for question, ticks in rows}


def staleness(score: float, points: float, needs_marker: bool, cause: str | None) -> Staleness | None:
    """Of a manual score. Giving the mark again clears `needs_marker`."""
    if score > points:
        return Staleness.TOO_HIGH
    return Staleness(cause or Staleness.ANSWER) if needs_marker else None


def _answer(row: sqlite3.Row, rubric: Rubric) -> Answer:
    score, points = row["manual_score"], rubric.item.points
    marking = Marking(comment=row["manual_comment"] or "", extra=row["extra_credit"] or 0)
    if score is not None:
        ticks, adjustment = tuple(json.loads(row["ticks"] or "[]")), row["adjustment"]
        if rubric.score(ticks, adjustment) != score:  # nbgrader's formgrader gave it, and it stands.
            adjustment = round(score - rubric.total(ticks), 6)
        stale = staleness(score, points, row["needs_manual_grade"], row["staleness"])
        marking = replace(marking, ticks=ticks, adjustment=adjustment, stale=stale)
    return Answer(
        row["student"],
        marking,
        score,
        row["score"],
        row["outcome"],
        row["message"],
        row["mistake"],
        f"{row['score']} {row['mistake'] or row['value_digest'] or row['answer_digest']} {row['message']}",
        digest(
            row["attempts_digest"],
            row["answer_digest"],
            row["value_digest"],
            repr((row["score"], float(points))),
        ),
        row["notebooks_digest"],
        row["grade_id"],
        row["comment_id"],
    )


def _summary(answer: Answer, marking: Marking, score: float | None) -> str:
    before = answer.manual_score
    if marking.extra != answer.marking.extra:
        return f"changed the extra credit from {answer.marking.extra:g} to {marking.extra:g}"
    if score is None:
        return "took the mark away"
    if before is None:
        return f"gave {score:g}"
    return f"kept {score:g}" if before == score else f"changed {before:g} to {score:g}"


def _joined_with_typing(gradebook: Gradebook, change: Change, author: str) -> Change:
    """A comment is saved at every pause in typing, but is one change to the marker."""
    for last in actions_on(gradebook, change.question or "", change.student or "", 1):
        earlier, *others = last.changes
        is_same_visit = last.author == author and datetime.now(UTC) - last.at < _PAUSE_IN_TYPING
        is_typing = earlier.kind is change.kind is EventKind.COMMENT and earlier.after == change.before
        if is_same_visit and is_typing and not others and not last.is_undo:
            forget(gradebook, last)
            return replace(change, before=earlier.before)
    return change
