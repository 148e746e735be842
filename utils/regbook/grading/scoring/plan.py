"""Decide the steps for a repaired notebook: which code runs, and where each answer is judged."""

from dataclasses import dataclass, field

from regbook.checks.capture import notebook_names
from regbook.execution.job import Step
from regbook.grading.repair import code
from regbook.grading.repair.rows import Repaired, Row, shared_names
from regbook.grading.schemes.model import Slot, SlotKind


@dataclass
class Checkpoints:
    """The steps at which one question is judged."""

    main: int = -1  # At its check or test, where the student saw the verdict.
    earlier: list[int] = field(default_factory=list)  # At copies of the check further up.
    later: list[int] = field(default_factory=list)  # After code of the student's further down.


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    step_of_row: dict[Row, int] = field(default_factory=dict)
    checkpoints: dict[Slot, Checkpoints] = field(default_factory=dict)

    def add(self, step: Step) -> int:
        self.steps.append(step)
        return len(self.steps) - 1


def make_plan(repaired: Repaired) -> Plan:
    template, plan = repaired.template, Plan()
    judged = {slot.grade_id: slot for slot in template.slots if slot.kind in (SlotKind.CHECK, SlotKind.TEST)}
    plan.checkpoints = {slot: Checkpoints() for slot in judged.values()}
    names = {slot: answer_names(slot) for slot in judged.values()}
    shared = shared_names(template)
    open_slots: list[Slot] = []  # Past their check, but code further down may still answer them.
    touched: set[Slot] = set()  # Code that may answer them has run since they were last judged.

    def add_checkpoint(slot: Slot, *, retry_of: int | None = None) -> int:
        touched.discard(slot)
        if slot.question is None:
            return plan.add(Step(slot.full_source, is_test=True, retry_of=retry_of))
        return plan.add(Step(expressions=tuple(slot.question.expressions)))

    def judge_again(slots: list[Slot]) -> None:
        for slot in slots:
            if slot in touched:
                plan.checkpoints[slot].later.append(
                    add_checkpoint(slot, retry_of=plan.checkpoints[slot].main)
                )

    section: list[Slot] = []
    for row in repaired.rows:
        slot = row.slot
        if slot and slot.kind is SlotKind.ANSWER:  # The next question begins.
            judge_again(section)
            open_slots[:] = [other for other in open_slots if not names[other] & shared]
            section.clear()
        if slot in plan.checkpoints and slot:
            plan.checkpoints[slot].main = plan.step_of_row[row] = add_checkpoint(slot)
            open_slots.append(slot)
            section.append(slot)
        elif row.runs and row.runs.strip():
            plan.step_of_row[row] = plan.add(Step(row.runs))
            touched.update(other for other in open_slots if _may_answer(row, other, names[other]))
            for checked in (judged.get(id_) for id_ in dict.fromkeys(code.checked_ids(row.runs))):
                if checked and checked.kind is SlotKind.CHECK and len(plan.checkpoints[checked].earlier) < 5:
                    plan.checkpoints[checked].earlier.append(add_checkpoint(checked))
    judge_again(open_slots)
    return plan


def answer_names(slot: Slot) -> set[str]:
    if slot.question is None or slot.answer is None:
        return code.words(slot.full_source)
    used = {name for expression in slot.question.judged for name in notebook_names(expression)}
    return used & code.bound_names(slot.answer.source) or used


def _may_answer(row: Row, slot: Slot, names: set[str]) -> bool:
    if not row.is_own:
        return False
    if slot.kind is SlotKind.CHECK:  # A check changes nothing, so a mere mention is reason enough.
        return bool(names & code.words(row.source))
    is_later_answer = row.slot is not None and row.slot.position > slot.position
    return not is_later_answer and bool(names & code.bound_names(row.source))
