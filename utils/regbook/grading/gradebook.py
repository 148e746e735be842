"""Scores into nbgrader's gradebook.db, and marks out of it.

This is plain SQL on nbgrader's tables: its own API commits once a cell, so that a kill leaves half a student,
and its queries slow down as the class grows.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from uuid import uuid4

from regbook.errors import RegbookError
from regbook.grading.folder import Folder
from regbook.grading.records import Mark, Overview, Record, Result, Standing

_CELLS = """
    SELECT notebook.name, notebook.id, base_cell.name, base_cell.id, base_cell.type
    FROM assignment JOIN notebook ON notebook.assignment_id = assignment.id
    JOIN base_cell ON base_cell.notebook_id = notebook.id WHERE assignment.name = ?
"""
_SUBMITTED_NOTEBOOK = """
    SELECT submitted_notebook.id, flagged, late_submission_penalty FROM submitted_notebook
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
    WHERE notebook_id = ? AND submitted_assignment.assignment_id = ? AND student_id = ?
"""
# A manual mark that "needs a manual grade" may no longer fit. The formgrader clears that on saving.
_SAVE_GRADE = """
    INSERT INTO grade (id, notebook_id, cell_id, auto_score, needs_manual_grade)
    VALUES (:id, :notebook, :cell, :score, :score IS NULL)
    ON CONFLICT (cell_id, notebook_id) DO UPDATE SET auto_score = :score, needs_manual_grade =
        CASE WHEN manual_score IS NULL THEN :score IS NULL ELSE needs_manual_grade OR :changed END
"""
_SAVE_COMMENT = """
    INSERT INTO comment (id, notebook_id, cell_id, auto_comment) VALUES (?1, ?2, ?3, ?4)
    ON CONFLICT (cell_id, notebook_id) DO UPDATE SET auto_comment = ?4
"""


class Gradebook:
    def __init__(self, connection: sqlite3.Connection, overview: Overview) -> None:
        self._db, self._overview = connection, overview
        (self._assignment,) = connection.execute(
            "SELECT id FROM assignment WHERE name = ?", [overview.name]
        ).fetchone()
        self._notebooks: dict[str, str] = {}
        self._grade_cells: dict[str, str] = {}
        self._comment_cells: dict[str, str] = {}
        for notebook, notebook_id, cell, cell_id, kind in connection.execute(_CELLS, [overview.name]):
            self._notebooks[notebook] = notebook_id
            if kind != "SolutionCell":
                self._grade_cells[f"{notebook}/{cell}"] = cell_id
            if kind != "GradeCell":
                self._comment_cells[f"{notebook}/{cell}"] = cell_id

    def save(self, record: Record, previous: Record | None) -> None:
        """Write one student's automatic results in one transaction. Manual marks and comments stay."""
        student = record.student
        # A marker who has looked and cleared the flag is not asked again about the same findings.
        findings = {note.text for note in record.notes if note.review}
        seen = previous is not None and findings == {note.text for note in previous.notes if note.review}
        with self._db:
            self._db.execute(
                "INSERT OR IGNORE INTO student (id, last_name) VALUES (?, ?)",
                [student.id, student.name or None],
            )
            self._db.execute(
                "INSERT OR IGNORE INTO submitted_assignment (id, assignment_id, student_id) VALUES (?, ?, ?)",
                [uuid4().hex, self._assignment, student.id],
            )
            submitted = {name: self._add_notebook(name, student.id) for name in self._notebooks}
            for notebook_id, is_new in submitted.values():
                if is_new or not seen:
                    self._db.execute(
                        "UPDATE submitted_notebook SET flagged = ? WHERE id = ?",
                        [bool(findings), notebook_id],
                    )
            no_response = set()
            for item in self._overview.items:
                if (result := record.results.get(item.key)) is None:
                    continue
                changed = previous is not None and _differs(previous.results.get(item.key), result)
                row = {"id": uuid4().hex, "notebook": submitted[item.notebook][0], "score": result.score}
                self._db.execute(
                    _SAVE_GRADE, {**row, "cell": self._grade_cells[item.key], "changed": changed}
                )
                if result.outcome == "not_attempted":
                    no_response.add(f"{item.notebook}/{item.answer_cell}")
            for key, cell_id in self._comment_cells.items():
                comment = "No response." if key in no_response else None
                self._db.execute(
                    _SAVE_COMMENT, [uuid4().hex, submitted[key.split("/")[0]][0], cell_id, comment]
                )

    def standing(self, record: Record) -> Standing:
        rows = {name: self._find_notebook(name, record.student.id) for name in self._notebooks}
        submitted = {name: row for name, row in rows.items() if row}
        if not record.results or len(submitted) < len(rows):
            return Standing(record)
        marks, comments = {}, {}
        for item in self._overview.items:
            auto, manual, extra, needs_marker = self._db.execute(
                "SELECT auto_score, manual_score, extra_credit, needs_manual_grade FROM grade "
                "WHERE cell_id = ? AND notebook_id = ?",
                [self._grade_cells[item.key], submitted[item.notebook][0]],
            ).fetchone() or (None, None, None, True)
            score = auto if manual is None else manual
            stale = manual is not None and (bool(needs_marker) or manual > item.points)
            marks[item.key] = Mark(None if score is None else score + (extra or 0), manual is not None, stale)
        for key, cell_id in self._comment_cells.items():
            row = self._db.execute(
                "SELECT manual_comment FROM comment WHERE cell_id = ? AND notebook_id = ?",
                [cell_id, submitted[key.split("/")[0]][0]],
            ).fetchone()
            if row and row[0]:
                comments[key] = row[0]
        flagged = any(row[1] for row in submitted.values())
        return Standing(record, marks, comments, flagged, sum(row[2] or 0 for row in submitted.values()))

    def _find_notebook(self, notebook: str, student: str) -> tuple[str, bool, float | None] | None:
        return self._db.execute(
            _SUBMITTED_NOTEBOOK, [self._notebooks[notebook], self._assignment, student]
        ).fetchone()

    def _add_notebook(self, notebook: str, student: str) -> tuple[str, bool]:
        """The submitted notebook's id, and whether it is new."""
        if row := self._find_notebook(notebook, student):
            return row[0], False
        new_id = uuid4().hex
        self._db.execute(
            "INSERT INTO submitted_notebook (id, assignment_id, notebook_id, flagged) "
            "SELECT ?, id, ?, 0 FROM submitted_assignment WHERE assignment_id = ? AND student_id = ?",
            [new_id, self._notebooks[notebook], self._assignment, student],
        )
        return new_id, True


def _differs(before: Result | None, now: Result) -> bool:
    """Whether a manual mark may no longer fit. After a run without results, that is not known."""
    return before is None or (before.answer_digest, before.score) != (now.answer_digest, now.score)


@contextmanager
def open_gradebook(folder: Folder, overview: Overview) -> Iterator[Gradebook]:
    if not folder.database.is_file():
        raise RegbookError(f"{folder.database} is missing. Restore it, or grade again.")
    try:
        # The formgrader may be writing a mark at the same moment.
        with closing(sqlite3.connect(folder.database, timeout=60)) as connection:
            yield Gradebook(connection, overview)
    except sqlite3.DatabaseError as error:
        raise RegbookError(f"{folder.database} cannot be used: {error}.") from error


def read_standings(folder: Folder, overview: Overview) -> list[Standing]:
    """Everybody who handed something in, with the marks that the gradebook holds now."""
    records = [folder.read_record(student) for student in folder.students()]
    if (folder.own / "unfinished").exists() or not all(records):
        raise RegbookError(
            f"Grading of {folder.assignment} was interrupted. Run `regbook grade` again first."
        )
    with open_gradebook(folder, overview) as gradebook:
        return [gradebook.standing(record) for record in records if record]
