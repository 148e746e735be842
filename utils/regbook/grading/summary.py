"""What the terminal says after an export."""

from collections.abc import Sequence
from textwrap import shorten

from regbook.grading.export import Export
from regbook.grading.place import command_line, short_path
from regbook.grading.records import Status
from regbook.grading.reports.pages import counted

MOST_NAMED = 8


def summary(export: Export) -> str:
    findings, lms, folder = export.findings, export.lms, export.folder
    counts = [f"{findings.counts[status]} {status}" for status in Status if findings.counts[status]]
    lines = [f"{folder.assignment}: {counted(len(findings.standings), 'submission')} ({', '.join(counts)})"]
    for standing, reasons in findings.to_look_at[:MOST_NAMED]:
        student = standing.record.student
        lines.append(
            f"  {standing.status:<12}  {student.name or student.id}: {shorten(' '.join(reasons), 160)}"
        )
    if len(findings.to_look_at) > MOST_NAMED:
        lines.append(f"  and {len(findings.to_look_at) - MOST_NAMED} more in the report")
    if lms.without_submission:
        lines.append(f"On the roster, with no submission: {_named(lms.without_submission)}")
    if lms.not_on_roster:
        lines.append(f"Not on the roster: {_named(lms.not_on_roster)}")
    lines += lms.notices
    if findings.unmarked:
        lines.append(
            f"Totals are not final: {counted(findings.unmarked, 'written answer')} to mark. "
            f"Next: {command_line('mark', folder.assignment, folder.root)}"
        )
    places = [("Report", export.report), ("Grades", export.grades), ("Feedback", folder.root / "feedback")]
    places += [("For the LMS", path) for path in lms.files]
    lines += ["", *(f"{label:<12}{short_path(path)}" for label, path in places)]
    return "\n".join(map(_printable, lines))


def _named(names: Sequence[str]) -> str:
    rest = f"; and {len(names) - MOST_NAMED} more in the report" if len(names) > MOST_NAMED else ""
    return "; ".join(names[:MOST_NAMED]) + rest


def _printable(line: str) -> str:
    """A file's name or a student's code could hold a terminal's control sequences."""
    return "".join(character if character.isprintable() else " " for character in line)
