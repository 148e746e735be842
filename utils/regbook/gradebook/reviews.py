"""A marker's decisions on a whole submission: its review flag, and the attempt that counts."""

from dataclasses import replace

from regbook.authoring.fingerprint import digest
from regbook.gradebook.attempts import choose_attempt, read_submission, save_submission
from regbook.gradebook.database import Gradebook
from regbook.gradebook.history import Change, EventKind, Outdated
from regbook.gradebook.models import Scorecard, Submission
from regbook.gradebook.nbgrader_rows import notebook_rows


def review_version(scorecard: Scorecard) -> str:
    """Changes with the findings, so that nobody settles a review that they have not seen."""
    return digest(ascii([scorecard.inputs.attempts, [note.text for note in scorecard.notes if note.review]]))


def set_flag(gradebook: Gradebook, scorecard: Scorecard, seen: str, flagged: bool) -> list[Change]:
    student = scorecard.student.id
    if seen != review_version(scorecard):
        raise Outdated("This submission has been graded again since.")
    if flagged == scorecard.flagged:
        return []
    for row in notebook_rows(gradebook, student):
        sql = "UPDATE submitted_notebook SET flagged = :flag WHERE id = :id"
        gradebook.query(sql, id=row["id"], flag=flagged)
    summary = "asked for a review" if flagged else "settled the review"
    return [Change(EventKind.FLAG, None, student, summary, [seen, not flagged], [seen, flagged])]


def attempt_choice(submission: Submission) -> list[int | None]:
    return [submission.chosen, submission.chosen_among, len(submission.attempts)]


def decide_attempt(gradebook: Gradebook, submission: Submission, number: int) -> list[Change]:
    """The caller holds the folder's lock."""
    student = submission.student.id
    choose_attempt(gradebook, submission, number)
    choices = map(attempt_choice, (submission, read_submission(gradebook, student) or submission))
    return [Change(EventKind.ATTEMPT, None, student, f"chose attempt {number}", *choices)]


def undo_decision(gradebook: Gradebook, submission: Submission, decision: Change) -> list[Change]:
    """The caller holds the folder's lock."""
    if attempt_choice(submission) != decision.after:
        raise Outdated("There has been another attempt or decision since.")
    chosen, among, _ = decision.before
    save_submission(gradebook, restored := replace(submission, chosen=chosen, chosen_among=among))
    summary = f"went back to attempt {restored.counted[-1].number}"
    return [replace(decision, summary=summary, before=decision.after, after=decision.before)]
