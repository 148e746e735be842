"""Take back an action, unless that would overwrite something later."""

from regbook.gradebook.attempts import read_submission
from regbook.gradebook.database import Gradebook
from regbook.gradebook.history import Action, Change, EventKind, Outdated, record
from regbook.gradebook.marks import Marking, read_answers, write_marking
from regbook.gradebook.models import Item, Overview
from regbook.gradebook.rescoring import change_criterion
from regbook.gradebook.reviews import set_flag, undo_decision
from regbook.gradebook.rubrics import Criterion, read_rubric
from regbook.gradebook.scorecards import read_scorecard


def undo(gradebook: Gradebook, overview: Overview, action: Action, author: str) -> None:
    """All of it or nothing. It enters the history, and can be undone in its turn."""
    if action.is_undone:
        raise Outdated("That has been undone already.")
    with gradebook.transaction():
        changes = [new for old in action.changes[::-1] for new in _reverse(gradebook, overview, old)]
        if not changes:
            raise Outdated("That has been changed back already.")
        record(gradebook, author, changes, undoes=action.id)


def _reverse(gradebook: Gradebook, overview: Overview, change: Change) -> list[Change]:
    item = next((item for item in overview.items if item.key == change.question), None)
    submission = read_submission(gradebook, change.student) if change.student else None
    match change.kind:
        case EventKind.RESCORE:
            return []  # Reversing the rubric's change rescores whoever has the item now.
        case EventKind.MARK | EventKind.COMMENT if item:
            return _reverse_mark(gradebook, item, change)
        case EventKind.RUBRIC if item:
            if Criterion(*change.after) not in read_rubric(gradebook, item).by_id.values():
                raise Outdated("The item has been changed again since. Undo that first.")
            return change_criterion(gradebook, item, Criterion(*change.before))
        case EventKind.FLAG if submission:
            return set_flag(gradebook, read_scorecard(gradebook, overview, submission), *change.before)
        case EventKind.ATTEMPT if submission:
            with gradebook.folder.locked():
                return undo_decision(gradebook, submission, change)
    raise Outdated("The question or the student is no longer in the gradebook.")


def _reverse_mark(gradebook: Gradebook, item: Item, change: Change) -> list[Change]:
    rubric = read_rubric(gradebook, item)
    answers = read_answers(gradebook, rubric, change.student)
    if [[answer.work_version, answer.marking.stored()] for answer in answers] != [change.after]:
        raise Outdated("The mark or the answer has changed again since, so this cannot be undone.")
    return [write_marking(gradebook, rubric, answers[0], Marking.from_stored(change.before[1]))]
