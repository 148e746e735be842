"""Judge what a notebook's run gave. This happens in the grader's process, which alone has the key."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from regbook.authoring.fingerprint import digest
from regbook.checks.answers import Unreadable, decode_answer, encode_answer
from regbook.checks.judge import Outcome, Verdict, judge
from regbook.checks.key import Answers, Question
from regbook.execution.job import JobResult, RemarkKind, StepResult
from regbook.gradebook.models import AWAITING_MARK, Note, Result
from regbook.grading.repair import code
from regbook.grading.repair.rows import Repaired, Row
from regbook.grading.schemes.model import Slot, SlotKind
from regbook.grading.scoring.plan import Plan

# These can mean that the code works at home and fails only here.
_ERRORS_OF_PLACE = {
    "InputNotAvailable": "asks for `input()` and was stopped there",
    "SystemExit": "calls `sys.exit()` and was stopped there",
    **dict.fromkeys(
        ["FileNotFoundError", "PermissionError"], "needs a file or a permission that it does not have here"
    ),
    **dict.fromkeys(
        ["URLError", "ConnectionError", "gaierror"], "needs the network, which it does not have here"
    ),
    "OSError": "met a limit of the system, such as that on a file's size",
    "ImportError": "imports something that the library does not have here",
    "ModuleNotFoundError": "needs a module that is not installed here",
    "ProgramNotAvailable": "starts a program, which cannot be done here",
}
_REMARKS_OF_PLACE = (RemarkKind.SKIPPED, RemarkKind.VERSION)


@dataclass
class Scored:
    results: dict[str, Result]  # By the id of the cell that carries the points.
    notes: list[Note]
    judged_at: dict[Slot, int]  # The step that gave each automatic result.


def score(repaired: Repaired, plan: Plan, ran: JobResult) -> Scored:
    scored = Scored({}, [], {})
    for row in repaired.rows:
        slot = row.slot
        if slot is None or slot.points is None or slot.grade_id is None:
            continue
        if slot in plan.checkpoints:
            result, scored.judged_at[slot] = _automatic(row, slot, repaired, plan, ran, scored.notes)
        elif slot.grade_id in repaired.unanswered:
            result = Result(0, Outcome.NOT_ATTEMPTED, "No response.")
        else:
            result = Result(None, AWAITING_MARK)
        scored.results[slot.grade_id] = replace(result, answer_digest=_answer_digest(slot, repaired))

    lost_points = any(scored.results[slot.grade_id or ""].score != slot.points for slot in plan.checkpoints)
    scored.notes += _notes_on_run(repaired, plan, ran, lost_points)
    return scored


def _automatic(
    row: Row, slot: Slot, repaired: Repaired, plan: Plan, ran: JobResult, notes: list[Note]
) -> tuple[Result, int]:
    checkpoints, name = plan.checkpoints[slot], f"`{slot.grade_id}`"

    def result_at(step: int) -> Result:
        if slot.question is None:
            return _test_result(slot, ran.get(step))
        return check_result(
            slot.question, ran.get(step), [one.source for one in plan.steps[:step] if one.source]
        )

    main = result_at(checkpoints.main)
    if main.outcome == Outcome.CORRECT:
        return main, checkpoints.main
    later, earlier = (
        [(result_at(step), step) for step in steps if step in ran]
        for steps in (checkpoints.later, checkpoints.earlier)
    )
    was_attempted = main.outcome != Outcome.NOT_ATTEMPTED
    if right := _first_correct(later):
        doubt = " At the check itself it is wrong." if was_attempted else ""
        notes.append(
            Note(f"{name} is answered below its check, and was credited.{doubt}", review=was_attempted)
        )
        return right
    if right := _first_correct(earlier):
        notes.append(
            Note(f"{name} is right at one copy of its check and not at the last. It was credited.", True)
        )
        return right
    if row.showed_correct:
        notes.append(
            Note(f"{name} showed Correct when it was saved, but not in a run from top to bottom.", True)
        )
    result, step = (main, checkpoints.main) if was_attempted or not later else later[-1]
    if result.outcome == Outcome.UNDECIDED:
        notes.append(undecided_note(slot.grade_id))
    if result.outcome == Outcome.NOT_ATTEMPTED and (failure := _failure_of_answer(slot, repaired, plan, ran)):
        return Result(0, Outcome.INCORRECT, f"The code for this answer {failure}."), step
    return result, step


def undecided_note(grade_id: str | None) -> Note:
    return Note(f"The check cannot decide `{grade_id}`, so a marker gives its points.", review=True)


def _first_correct(judged: list[tuple[Result, int]]) -> tuple[Result, int] | None:
    return next(((result, step) for result, step in judged if result.outcome == Outcome.CORRECT), None)


def answers_at(question: Question, step: StepResult | None) -> Answers:
    try:
        return {name: decode_answer((step or StepResult()).answers[name]) for name in question.expressions}
    except (ValueError, KeyError):  # The student's process can send anything.
        return dict.fromkeys(question.expressions, Unreadable("could not be read"))


def check_result(question: Question, step: StepResult | None, cells: Sequence[str] = ()) -> Result:
    answers: Answers = {}
    if step is None or step.stopped:
        cause = f"checking it {step.stopped}" if step else "the notebook did not get this far"
        verdict = Verdict(Outcome.INCORRECT, f"The answer could not be judged: {cause}.")
    else:
        verdict = judge(question, answers := answers_at(question, step), cells)
    points = None if verdict.outcome is Outcome.UNDECIDED else round(verdict.credit * question.points, 2)
    points = question.points if verdict.outcome is Outcome.CORRECT else points
    mistake = verdict.mistake
    return Result(
        points,
        verdict.outcome,
        verdict.message[:2000],
        mistake.name if mistake else None,
        mistake.see if mistake else None,
        value_digest=_value_digest(answers) if verdict.outcome is not Outcome.CORRECT else "",
    )


def _value_digest(answers: Answers) -> str:
    if not answers or any(isinstance(answer, Unreadable) for answer in answers.values()):
        return ""
    return digest(json.dumps([encode_answer(answer, shorten=True) for answer in answers.values()]))


def _test_result(slot: Slot, step: StepResult | None) -> Result:
    """As nbgrader scores a test cell, except that a warning costs nothing."""
    points = slot.points or 0
    if step is None or step.stopped:
        return Result(0, Outcome.INCORRECT, f"The test {step.stopped if step else 'was not reached'}.")
    if step.error:
        is_blank = step.error.name in ("NameError", "NotImplementedError")
        outcome = Outcome.NOT_ATTEMPTED if is_blank else Outcome.INCORRECT
        return Result(0, outcome, f"The test raised `{step.error.name}`.")
    if step.number is None or step.number >= points:
        return Result(points, Outcome.CORRECT)
    partial = step.number if step.number > 0 else 0  # Nor does NaN earn anything.
    return Result(partial, Outcome.INCORRECT, f"The test gave {partial:g} of {points:g} points.")


def answer_rows(slot: Slot, repaired: Repaired) -> list[Row]:
    """The student's own cells for a question: from the answer cell above a test, or a written answer."""
    if slot.kind is SlotKind.WRITTEN:
        own = [row for row in repaired.rows if row.is_own]
        in_its_cell = [row for row in own if row.slot is slot]
        # If its cell is untouched, a mark can only be for what the student put elsewhere.
        return in_its_cell or [row for row in own if row.slot is None or row.slot.kind is SlotKind.TEXT]
    answer = slot if slot.kind is SlotKind.ANSWER else slot.answer
    first = (answer.prompt or answer).position if answer else slot.position
    last = (
        slot.position if slot.kind is not SlotKind.TEXT else len(repaired.template.slots)
    )  # A task has no end.
    return [row for row in repaired.rows if row.is_own and first <= row.section <= last]


def _answer_digest(slot: Slot, repaired: Repaired) -> str:
    rows = answer_rows(slot, repaired)
    return digest("".join(code.without_spaces(row.source) + str(row.images or "") for row in rows))


def _failure_of_answer(slot: Slot, repaired: Repaired, plan: Plan, ran: JobResult) -> str | None:
    for row in answer_rows(slot, repaired):
        step = ran.get(plan.step_of_row.get(row, -1))
        if step and step.stopped:
            return step.stopped
        if step and step.error and step.error.name != "NotImplementedError":
            return f"stopped with `{step.error.name}`"
    return None


def _notes_on_run(repaired: Repaired, plan: Plan, ran: JobResult, lost_points: bool) -> list[Note]:
    notes = []
    for row, number in plan.step_of_row.items():
        if (step := ran.get(number)) is None:
            continue
        cell = name_of_cell(row)
        if step.stopped:
            notes.append(Note(f"{cell} {step.stopped} and was stopped.", review=lost_points))
        if step.error and step.error.name in _ERRORS_OF_PLACE:
            notes.append(Note(f"{cell} {_ERRORS_OF_PLACE[step.error.name]}.", review=lost_points))
        elif step.error and row.ran_at_home and lost_points:  # Another version of a library can do this.
            change = f"ran without an error when it was saved, but raises `{step.error.name}` here"
            notes.append(Note(f"{cell} {change}.", review=True))
        notes += [
            Note(f"{cell} {remark.text}.", review=lost_points and remark.kind in _REMARKS_OF_PLACE)
            for remark in step.remarks
        ]
    if any(checkpoints.main not in ran for checkpoints in plan.checkpoints.values()):
        notes.append(
            Note("The notebook used up its time, or was stopped too often, before its end.", review=True)
        )
    return notes


def name_of_cell(row: Row) -> str:
    if row.slot and row.slot.grade_id:
        return f"The cell `{row.slot.grade_id}`"
    first_line = next((line.strip() for line in row.source.splitlines() if line.strip()), "")
    return f"The cell that starts `{first_line[:40].replace('`', '')}`"
