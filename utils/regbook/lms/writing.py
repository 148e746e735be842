"""Write the grades and the feedback that go back to the LMS."""

import hashlib
import itertools
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from regbook.files import write_atomically
from regbook.gradebook.folder import Folder
from regbook.gradebook.models import Overview, Scorecard, Status
from regbook.lms.canvas import feedback as canvas
from regbook.lms.enrolment import Enrolment
from regbook.lms.keeping import read_memory, save_memory
from regbook.lms.moodle import feedback as moodle
from regbook.lms.roster import FilledRoster, Person, Roster, listed


@dataclass
class LmsExport:
    files: list[Path] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    without_submission: list[str] = field(default_factory=list)
    not_on_roster: list[str] = field(default_factory=list)


def write_lms_files(folder: Folder, overview: Overview, enrolment: Enrolment) -> LmsExport:
    """The feedback pages must be written already."""
    grades, matching = enrolment.grades(), enrolment.matching
    absent = [person.label for person in matching.without_submission if person not in grades]
    export = LmsExport([], [*enrolment.notices], absent, matching.not_on_roster)
    if enrolment.roster:
        _write_grades(folder, enrolment.roster, overview, grades, export)
    _write_zip(folder, "canvas-feedback.zip", _for_canvas(folder, overview, enrolment, export), export)
    _write_zip(folder, "moodle-feedback.zip", _for_moodle(folder, overview, enrolment, export), export)
    return export


def _write_grades(
    folder: Folder, roster: Roster, overview: Overview, grades: dict[Person, Scorecard], export: LmsExport
) -> None:
    if not overview.max_score:
        filled = FilledRoster(None, [f"The roster was not filled in: {overview.name} carries no points."])
    elif not grades:
        problem = "no submission could be joined to it. Is it this assignment's?"
        filled = FilledRoster(None, [f"The roster was not filled in: {problem}"])
    else:
        filled = roster.fill(overview, grades)
    export.notices += filled.notices

    memory, written = read_memory(folder.own), {}
    for path in _grade_files(folder):
        # A file that the instructor has edited, or has given as the roster, is the instructor's.
        if path.resolve() != roster.table.path and _checksum(path.read_bytes()) == memory.written.get(
            path.name
        ):
            path.unlink()
    if others := [path.name for path in _grade_files(folder) if path.resolve() != roster.table.path]:
        export.notices.append(f"Edited or put there by hand, so not brought up to date: {', '.join(others)}.")
    if filled.content is not None:
        open_points = _open_points({card.student.id: card for card in grades.values() if not card.is_excused})
        export.files.append(_free_path(folder.reports / roster.file_name, is_final=not open_points))
        if open_points:
            export.notices.append(f"The totals in {export.files[-1].name} are not final: {open_points}.")
        written = {export.files[-1].name: _checksum(filled.content)}
    # First, so that a kill cannot leave a file unaccounted for.
    save_memory(folder.own, replace(memory, column=filled.column or memory.column, written=written))
    if filled.content is not None:
        write_atomically(export.files[-1], filled.content)


def _for_canvas(
    folder: Folder, overview: Overview, enrolment: Enrolment, export: LmsExport
) -> Iterator[tuple[str, bytes]]:
    left_out = []
    for submission in enrolment.submissions:
        student = submission.student
        if "canvas" not in student.lms:
            continue
        if name := canvas.file_name(submission):
            pages = {one: folder.feedback(student.id, one).read_text("utf-8") for one in overview.notebooks}
            yield name, canvas.file_content(name, pages)
        else:
            left_out.append(student.name or student.id)
    if left_out:
        export.notices.append(
            "Canvas names feedback after the student's file, which here is a PDF, a text entry or the like. "
            f"Send the page in feedback/ by hand to: {listed(left_out)}."
        )


def _for_moodle(
    folder: Folder, overview: Overview, enrolment: Enrolment, export: LmsExport
) -> Iterator[tuple[str, bytes]]:
    if not enrolment.roster or enrolment.roster.lms != "moodle":
        if any("moodle" in scorecard.student.lms for scorecard in enrolment.scorecards):
            export.notices.append("For moodle-feedback.zip, give the grading worksheet with --roster.")
        return
    handed_in = {scorecard.student.id for scorecard in enrolment.scorecards}
    for person, student in enrolment.matching.students.items():
        for notebook in overview.notebooks if student in handed_in else ():
            name = moodle.file_name(person, notebook if len(overview.notebooks) > 1 else None)
            yield name, folder.feedback(student, notebook).read_bytes()


def _write_zip(folder: Folder, name: str, files: Iterable[tuple[str, bytes]], export: LmsExport) -> None:
    """File by file, as a class's feedback can be large. No zip is left if there is nothing to put in it."""
    partial, path = folder.own / "feedback.partial", folder.reports / name
    for directory in (folder.own, folder.reports):
        directory.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for inside, content in files:
            archive.writestr(inside, content)
    if archive.namelist():
        export.files.append(partial.replace(path))
    else:
        partial.unlink()
        path.unlink(missing_ok=True)


def _open_points(scorecards: dict[str, Scorecard]) -> str:
    unmarked = sum(scorecard.unmarked for scorecard in scorecards.values())
    to_review = sum(scorecard.status is Status.NEEDS_REVIEW for scorecard in scorecards.values())
    counts = {"answers to mark, which count as 0": unmarked, "submissions to review": to_review}
    return "; ".join(f"{what} ({count})" for what, count in counts.items() if count)


def _grade_files(folder: Folder) -> list[Path]:
    patterns = ("canvas-grades*", "moodle-grades*", "blackboard-grades*", "class-list*")
    return sorted(path for pattern in patterns for path in folder.reports.glob(pattern) if path.is_file())


def _free_path(path: Path, *, is_final: bool) -> Path:
    stem = path.stem if is_final else f"{path.stem}-not-final"
    stems = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(free for free in map(path.with_stem, stems) if not free.exists())


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
