"""What the terminal says after a run."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from textwrap import shorten

from regbook.gradebook.location import command_line, short_path
from regbook.gradebook.models import Adjustment, Scorecard, ScoreChange, Status, Student
from regbook.grading.intake.names import is_notebook_or_zip
from regbook.grading.intake.record import DownloadRecord
from regbook.grading.reports.export import Export
from regbook.grading.reports.pages import counted, decision, number
from regbook.grading.term.export import TermExport
from regbook.grading.term.model import GradeKind
from regbook.lms.roster import Person

MOST_NAMED = 8
_NOT_FINAL = {GradeKind.SCORED: "awaiting a marker"}


def describe_download(record: DownloadRecord) -> str:
    """The layout, and the work of its first two students."""
    examples: dict[str, str] = {}
    for name in sorted(record.students, key=lambda name: not is_notebook_or_zip(name)):
        examples.setdefault(record.students[name], name)
    lines = [f"{record.label}: {counted(len(examples), 'student')}, read as {record.layout}"]
    lines += [f"  {name} -> {student}" for student, name in list(examples.items())[:2]]
    return "\n".join(map(printable, lines))


def summary(export: Export) -> str:
    findings, lms, folder = export.findings, export.lms, export.folder
    counts = [f"{findings.counts[status]} {status}" for status in Status if findings.counts[status]]
    lines = [f"{folder.assignment}: {counted(len(findings.scorecards), 'submission')} ({', '.join(counts)})"]
    for scorecard, reasons in findings.to_look_at[:MOST_NAMED]:
        student = scorecard.student
        lines.append(
            f"  {scorecard.status:<12}  {student.name or student.id}: {shorten(' '.join(reasons), 160)}"
        )
    if len(findings.to_look_at) > MOST_NAMED:
        lines.append(f"  and {len(findings.to_look_at) - MOST_NAMED} more in the report")
    if findings.above_maximum:
        above = [
            f"{one.student.name or one.student.id} has {number(one.score or 0)}"
            for one in findings.above_maximum
        ]
        lines.append(f"Above the maximum of {number(findings.overview.max_score)}: {_named(above)}")
    if lms.without_submission:
        lines.append(f"On the roster, with no submission: {_named(lms.without_submission)}")
    if lms.not_on_roster:
        lines.append(f"Not on the roster: {_named(lms.not_on_roster)}")
    lines += lms.notices
    if findings.unmarked:
        lines.append(
            f"Totals are not final: {counted(findings.unmarked, 'answer')} to mark. "
            f"Next: {command_line('mark', folder.assignment, folder.root)}"
        )
    places = [("Report", export.report), ("Grades", export.grades), ("Feedback", folder.root / "feedback")]
    places += [("For the LMS", path) for path in lms.files]
    lines += ["", *(f"{label:<12}{short_path(path)}" for label, path in places)]
    return "\n".join(map(printable, lines))


def term_summary(export: TermExport) -> str:
    term, behind = export.term, export.term.falling_behind()
    lines = [
        f"The term: {counted(len(term.rows), 'student')}, {counted(len(term.assignments), 'assignment')}"
    ]
    lines.append(f"Falling behind: {len(behind) or 'nobody'}")
    lines += [f"  {row.name or row.id}: {' '.join(signs)}" for row, signs in behind[:MOST_NAMED]]
    if len(behind) > MOST_NAMED:
        lines.append(f"  and {len(behind) - MOST_NAMED} more in the report")
    lines += term.notices
    for name in (overview.name for overview in term.assignments):
        kinds = Counter(row.grades[name].kind for row in term.rows if not row.grades[name].is_final)
        if causes := [f"{count} {_NOT_FINAL.get(kind, kind)}" for kind, count in kinds.items()]:
            lines.append(f"Not final in {name}: {', '.join(causes)}")
    lines += ["", f"{'Report':<12}{short_path(export.page)}", f"{'Grades':<12}{short_path(export.grades)}"]
    return "\n".join(map(printable, lines))


def describe_adjustment(
    student: Student, members: Sequence[Person], before: Adjustment | None, after: Adjustment | None
) -> str:
    lines = [f"{student.name or student.id}. {decision(after) if after else 'No adjustment any more.'}"]
    if len(members) > 1:
        lines.append(f"  This holds for the whole group: {_named([person.label for person in members])}")
    if before:
        lines.append(f"  It replaces: {decision(before)}")
    return "\n".join(map(printable, lines))


def list_changes(changes: Sequence[ScoreChange], scorecards: Sequence[Scorecard]) -> str:
    """A line for each student whose earlier score changed: the totals, the cause and the questions."""

    def points(score: float | None) -> str:
        return "none" if score is None else number(score)

    by_id, lines = {scorecard.student.id: scorecard for scorecard in scorecards}, []
    for student, group in groupby((one for one in changes if one.student in by_id), lambda one: one.student):
        own, scorecard = list(group), by_id[student]
        now = scorecard.score or 0
        before = now - sum((one.after or 0) - (one.before or 0) for one in own)
        name = f"{scorecard.student.name} ({student})" if scorecard.student.name else student
        causes = "; ".join(dict.fromkeys(one.cause for one in own))
        items = ", ".join(f"{one.item} {points(one.before)} to {points(one.after)}" for one in own)
        lines.append(f"  {name}: {number(before)} to {number(now)}, as {causes} ({items})")
    heading = f"{counted(len(lines), 'score')} changed:" if lines else "No earlier score changed."
    return "\n".join(map(printable, [heading, *lines]))


def _named(names: Sequence[str]) -> str:
    rest = f"; and {len(names) - MOST_NAMED} more in the report" if len(names) > MOST_NAMED else ""
    return "; ".join(names[:MOST_NAMED]) + rest


def printable(line: str) -> str:
    """A file's name or a student's code could hold a terminal's control sequences."""
    return "".join(character if character.isprintable() else " " for character in line)
