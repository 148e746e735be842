"""Change a rubric, by a marker's hand or after an edit of the master, and rescore the marks that use it."""

import difflib
from dataclasses import replace

from regbook.gradebook.database import Gradebook
from regbook.gradebook.history import Change, EventKind, record
from regbook.gradebook.marks import Answer, read_answers, write_marking
from regbook.gradebook.models import Item, RubricItem, Staleness
from regbook.gradebook.rubrics import Criterion, Rubric, read_rubric, save_criterion

MASTER = "The master"  # As an author in the history.


def change_criterion(gradebook: Gradebook, item: Item, criterion: Criterion) -> list[Change]:
    """One without an id is added."""
    rubric = read_rubric(gradebook, item)
    before = rubric.by_id.get(criterion.id or 0)
    if criterion == before:
        return []
    holders = [answer for answer in read_answers(gradebook, rubric) if criterion.id in answer.marking.ticks]
    saved = save_criterion(gradebook, item, criterion)
    before, rubric = before or replace(saved, removed=True), read_rubric(gradebook, item)
    changes = [
        Change(EventKind.RUBRIC, item.key, None, _summary(before, saved), before.stored(), saved.stored())
    ]
    for answer in holders:
        score = rubric.score(answer.marking.ticks, answer.marking.adjustment)
        if score != answer.manual_score:
            write_marking(gradebook, rubric, answer, answer.marking)
            summary = f"changed the rubric, which turned {answer.manual_score:g} into {score:g}"
            changes.append(Change(EventKind.RESCORE, item.key, answer.student, summary))
    return changes


def follow_master(gradebook: Gradebook, item: Item, earlier: tuple[RubricItem, ...]) -> None:
    """Take in what has changed in the master since `earlier`. All else stays as the markers left it."""
    if item.rubric == earlier:
        return
    rubric = read_rubric(gradebook, item)
    answers = read_answers(gradebook, rubric)
    ticked = {tick for answer in answers for tick in answer.marking.ticks}
    earlier_points = {one.text: one.points for one in earlier}
    known = _known_criteria(rubric)
    changes = []
    for wanted, criterion in zip(item.rubric, known, strict=True):
        new = replace(criterion or Criterion(wanted.points, wanted.text), origin=wanted.text)
        if criterion and criterion.origin != wanted.text:
            new = replace(new, text=wanted.text)
        if criterion and criterion.origin not in earlier_points:
            new = replace(new, removed=False)
        if criterion and earlier_points.get(criterion.origin or "") != wanted.points:
            new = replace(new, points=wanted.points)
        changes += change_criterion(gradebook, item, new)

    dropped = [one for one in rubric.criteria if one.origin in earlier_points and one not in known]
    for criterion in dropped:
        if criterion.id not in ticked:  # Only a marker takes away points that a marker gave.
            changes += change_criterion(gradebook, item, replace(criterion, removed=True))
    if dropped or None in known:
        _ask_for_another_look(gradebook, read_rubric(gradebook, item))
    if earlier:
        record(gradebook, MASTER, changes)
    _note_changed_scores(gradebook, read_rubric(gradebook, item), answers)


def _note_changed_scores(gradebook: Gradebook, rubric: Rubric, earlier: list[Answer]) -> None:
    """For the list at the end of the run."""
    scores = {answer.student: answer.manual_score for answer in earlier}
    for answer in read_answers(gradebook, rubric):
        if (before := scores.get(answer.student)) != answer.manual_score:
            gradebook.insert(
                "regbook_score_change",
                assignment=gradebook.folder.assignment,
                student=answer.student,
                item=rubric.item.id,
                before=before,
                after=answer.manual_score,
                cause="the rubric changed",
            )


def _known_criteria(rubric: Rubric) -> list[Criterion | None]:
    """For each of the master's items, the stored one that has its text, or else much the same text."""
    unmatched = [one for one in rubric.by_id.values() if one.origin]
    known: list[Criterion | None] = [None] * len(rubric.item.rubric)
    for cutoff in (1, 0.9, 0.7):  # So that the closest pairs are made first.
        for place, wanted in enumerate(rubric.item.rubric):
            origins = [one.origin or "" for one in unmatched]
            if not known[place] and (close := difflib.get_close_matches(wanted.text, origins, 1, cutoff)):
                known[place] = unmatched.pop(origins.index(close[0]))
    return known


def _ask_for_another_look(gradebook: Gradebook, rubric: Rubric) -> None:
    for answer in read_answers(gradebook, rubric):
        if answer.marking.ticks and not answer.marking.stale:
            write_marking(gradebook, rubric, answer, replace(answer.marking, stale=Staleness.RUBRIC))


def _summary(before: Criterion, after: Criterion) -> str:
    name = f"the item “{after.text}”"
    if before.removed != after.removed:
        return f"{'removed' if after.removed else 'added'} {name}"
    if before.points != after.points:
        return f"changed the points of {name} from {before.points:g} to {after.points:g}"
    return f"edited {name}"
