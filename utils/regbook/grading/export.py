"""Write all that follows from the gradebook: feedback, grades.csv, the class report and the LMS's files."""

from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from regbook.errors import RegbookError
from regbook.files import write_atomically
from regbook.grading.folder import Folder
from regbook.grading.gradebook import read_standings
from regbook.grading.lms import LmsExport, Roster, write_lms_files
from regbook.grading.reports.class_report import class_report
from regbook.grading.reports.feedback import is_feedback_current, write_feedback
from regbook.grading.reports.findings import Findings
from regbook.grading.reports.grades import grades_csv


@dataclass(frozen=True)
class Export:
    folder: Folder
    findings: Findings
    lms: LmsExport
    grades: Path
    report: Path


def export_class(folder: Folder, roster: Roster | None, *, rewrite_feedback: bool) -> Export:
    """The caller holds the folder's lock. Feedback that is older than its marks is always rewritten."""
    if (overview := folder.read_overview()) is None:
        raise RegbookError(f"{folder.assignment} has not been graded in {folder.root}.")
    standings = read_standings(folder, overview)
    for standing in tqdm(standings, desc="Feedback", unit="page", disable=None, leave=False, delay=1):
        if rewrite_feedback or not is_feedback_current(folder, overview, standing):
            write_feedback(folder, overview, standing)

    findings = Findings(overview, standings)
    grades, report = folder.reports / "grades.csv", folder.reports / "index.html"
    write_atomically(grades, grades_csv(overview, standings))
    lms = write_lms_files(folder, overview, standings, roster)
    write_atomically(report, class_report(folder, findings, lms))
    return Export(folder, findings, lms, grades, report)
