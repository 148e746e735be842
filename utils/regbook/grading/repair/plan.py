"""Decide the steps for a repaired notebook: which code runs, and where each answer is looked at."""

from dataclasses import dataclass, field

from regbook.checks.capture import notebook_names
from regbook.grading.execution.job import Capture, Run
from regbook.grading.repair import code
from regbook.grading.repair.rows import Repaired, Row, shared_names
from regbook.grading.scheme import Kind, Slot, Template


@dataclass
class Looks:
    """The steps that look at one question."""

    main: int = -1  # At its check or test, where the student saw the verdict.
    earlier: list[int] = field(default_factory=list)  # At copies of the check further up.
    later: list[int] = field(default_factory=list)  # After code of the student's further down.


@dataclass
class Plan:
    steps: list[Run | Capture] = field(default_factory=list)
    step_of_row: dict[Row, int] = field(default_factory=dict)
    looks: dict[Slot, Looks] = field(default_factory=dict)

    def add(self, step: Run | Capture) -> int:
        self.steps.append(step)
        return len(self.steps) - 1


def make_plan(repaired: Repaired) -> Plan:
    template, plan = repaired.template, Plan()
    judged = {slot.grade_id: slot for slot in template.slots if slot.kind in (Kind.CHECK, Kind.TEST)}
    plan.looks = {slot: Looks() for slot in judged.values()}
    names = {slot: _answer_names(slot, template) for slot in judged.values()}
    shared = shared_names(template)
    open_slots: list[Slot] = []  # Looked at, and their names still mean the same.
    touched: set[Slot] = set()

    def look(slot: Slot, *, retry_of: int | None = None) -> int:
        touched.discard(slot)
        if slot.kind is Kind.TEST:
            return plan.add(Run(slot.full_source, is_test=True, retry_of=retry_of))
        return plan.add(Capture(template.questions[slot.grade_id or ""].expressions))

    def look_again(slots: list[Slot]) -> None:
        for slot in slots:
            if slot in touched:
                plan.looks[slot].later.append(look(slot, retry_of=plan.looks[slot].main))

    section: list[Slot] = []
    for row in repaired.rows:
        slot = row.slot
        if slot and slot.kind is Kind.ANSWER:  # The next question begins.
            look_again(section)
            open_slots[:] = [other for other in open_slots if not names[other] & shared]
            section.clear()
        if slot in plan.looks and slot:
            plan.looks[slot].main = plan.step_of_row[row] = look(slot)
            open_slots.append(slot)
            section.append(slot)
        elif row.runs and row.runs.strip():
            plan.step_of_row[row] = plan.add(Run(row.runs))
            touched.update(other for other in open_slots if _may_answer(row, other, names[other]))
            for checked in (judged.get(id_) for id_ in dict.fromkeys(code.checked_ids(row.runs))):
                if checked and checked.kind is Kind.CHECK and len(plan.looks[checked].earlier) < 5:
                    plan.looks[checked].earlier.append(look(checked))
    look_again(open_slots)
    return plan


def _answer_names(slot: Slot, template: Template) -> set[str]:
    if slot.kind is Kind.TEST:
        return code.words(slot.full_source)
    expressions = template.questions[slot.grade_id or ""].expressions
    used = {name for expression in expressions for name in notebook_names(expression)}
    return used & code.bound_names(template.slots[slot.position - 1].source) or used


def _may_answer(row: Row, slot: Slot, names: set[str]) -> bool:
    if not row.is_own:
        return False
    if slot.kind is Kind.CHECK:  # Looking changes nothing, so a mere mention is reason enough.
        return bool(names & code.words(row.source))
    is_later_answer = row.slot is not None and row.slot.position > slot.position
    return not is_later_answer and bool(names & code.bound_names(row.source))
