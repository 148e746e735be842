"""Who changed what while marking, and when."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from regbook.errors import RegbookError
from regbook.gradebook.database import Gradebook

_NOT_UNDONE = "id NOT IN (SELECT undoes FROM regbook_action WHERE undoes IS NOT NULL)"


class Outdated(RegbookError):
    """What was to be changed is no longer as the marker saw it."""


class EventKind(StrEnum):
    MARK = "mark"
    COMMENT = "comment"  # A mark of which only the comment changed.
    RUBRIC = "rubric"
    RESCORE = "rescore"  # What a change to the rubric did to one mark.
    FLAG = "flag"
    ATTEMPT = "attempt"


@dataclass(frozen=True)
class Change:
    kind: EventKind
    question: str | None
    student: str | None
    summary: str
    before: Any = None  # As JSON holds it.
    after: Any = None


@dataclass(frozen=True)
class Action:
    id: int
    at: datetime
    author: str
    changes: tuple[Change, ...]
    is_undo: bool
    is_undone: bool


def record(gradebook: Gradebook, author: str, changes: Sequence[Change], undoes: int | None = None) -> None:
    if not changes:
        return
    sql = "INSERT INTO regbook_action (assignment, author, undoes) VALUES (:assignment, :author, :undoes)"
    action = gradebook.query(sql, author=author, undoes=undoes).lastrowid
    for change in changes:
        gradebook.insert(
            "regbook_change",
            action=action,
            kind=change.kind,
            question=change.question,
            student=change.student,
            summary=change.summary,
            before=json.dumps(change.before),
            after=json.dumps(change.after),
        )


def forget(gradebook: Gradebook, action: Action) -> None:
    gradebook.query("DELETE FROM regbook_change WHERE action = :id", id=action.id)
    gradebook.query("DELETE FROM regbook_action WHERE id = :id", id=action.id)


def read_action(gradebook: Gradebook, number: int) -> Action | None:
    return next(iter(_read(gradebook, "id = :id", 1, id=number)), None)


def latest_actions(gradebook: Gradebook, count: int, before: int | None = None) -> list[Action]:
    return _read(gradebook, ":before IS NULL OR id < :before", count, before=before)


def last_action_of(gradebook: Gradebook, author: str) -> Action | None:
    """The one that "undo" means, so that a second undo goes further back."""
    found = _read(gradebook, f"author = :author AND undoes IS NULL AND {_NOT_UNDONE}", 1, author=author)
    return next(iter(found), None)


def actions_on(gradebook: Gradebook, question: str, student: str, count: int) -> list[Action]:
    changed = "SELECT action FROM regbook_change WHERE student = :student AND question = :question"
    return _read(gradebook, f"id IN ({changed})", count, student=student, question=question)


def _read(gradebook: Gradebook, condition: str, count: int, **values: Any) -> list[Action]:
    """Newest first."""
    rows = gradebook.query(
        f"""SELECT *, {_NOT_UNDONE} AS stands FROM regbook_action
        WHERE assignment = :assignment AND ({condition}) ORDER BY id DESC LIMIT :count""",
        count=count,
        **values,
    )
    return [
        Action(
            row["id"],
            datetime.fromisoformat(row["at"]).replace(tzinfo=UTC),
            row["author"],
            _changes(gradebook, row["id"]),
            is_undo=row["undoes"] is not None,
            is_undone=not row["stands"],
        )
        for row in rows.fetchall()
    ]


def _changes(gradebook: Gradebook, action: int) -> tuple[Change, ...]:
    rows = gradebook.query("SELECT * FROM regbook_change WHERE action = :id ORDER BY rowid", id=action)
    return tuple(
        Change(
            EventKind(row["kind"]),
            row["question"],
            row["student"],
            row["summary"],
            json.loads(row["before"]),
            json.loads(row["after"]),
        )
        for row in rows
    )
