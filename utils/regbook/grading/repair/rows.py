"""The repaired notebook: the student's cells in their order, with each handed-out cell in it exactly once."""

import ast
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from regbook.grading.reading import HandedCell
from regbook.grading.records import Note
from regbook.grading.repair import code
from regbook.grading.repair.identify import Match, as_code, identify, missing_slots
from regbook.grading.repair.written import gather_written
from regbook.grading.scheme import Kind, Slot, Template


@dataclass(eq=False)
class Row:
    type: str
    source: str  # As shown to the marker and in the feedback.
    slot: Slot | None = None  # Set on one row for each slot.
    runs: str | None = None
    section: int = -1  # The position of the handed-out cell that it is, or follows.
    is_own: bool = False  # The student wrote or changed it.
    showed_correct: bool = False
    images: dict[str, Any] = field(default_factory=dict)


@dataclass
class Repaired:
    template: Template
    rows: list[Row]
    notes: list[Note]
    unanswered: set[str]  # Manually marked cells that surely have no response.


def repair(cells: list[HandedCell], template: Template, file_names: Collection[str] = ()) -> Repaired:
    matches = identify(cells, template)
    notes = list(_notes_on_cells(matches, template))
    unanswered = gather_written(matches, template, notes)
    _insert_missing(matches, template)
    rows = _rows_of(matches, template, notes)
    _drop_overwriting_stubs(rows, template, notes)
    for row in rows:
        if row.runs and row.is_own and (local := code.with_local_paths(row.runs, file_names)) != row.runs:
            row.runs = local
            notes.append(Note("A path on the student's own drive was pointed at the same file here."))
    return Repaired(template, rows, list(dict.fromkeys(notes)), unanswered)


def shared_names(template: Template) -> set[str]:
    """Names that answer more than one question."""
    answers = [slot for slot in template.slots if slot.kind is Kind.ANSWER]
    counts = Counter(
        name
        for slot in answers
        for name in code.bound_names(slot.source if template.questions else slot.full_source)
    )
    return {name for name, count in counts.items() if count > 1}


def _notes_on_cells(matches: list[Match], template: Template) -> list[Note]:
    counts = Counter(match.slot for match in matches if match.slot and match.slot.grade_id)
    unlabelled = {
        m.slot for m in matches if m.slot in counts and m.slot and m.cell.grade_id != m.slot.grade_id
    }
    labelled = {m.slot for m in matches if m.slot and m.cell.grade_id == m.slot.grade_id}
    missing = [slot for slot in missing_slots(matches, template) if slot.grade_id]
    findings = {
        "Recognised by content, as their metadata was gone": unlabelled - labelled,
        "Copied or split; the parts ran in order and each test counted once": {
            s for s in counts if counts[s] > 1
        },
        "Missing, and taken from the assignment": set(missing),
    }
    return [Note(f"{finding}: {_listed(slots)}.") for finding, slots in findings.items() if slots]


def _listed(slots: Collection[Any]) -> str:
    names = [f"`{slot.grade_id}`" for slot in sorted(slots, key=lambda slot: slot.position)]
    return ", ".join(names) if len(names) <= 4 else f"{', '.join(names[:3])} and {len(names) - 3} more cells"


def _insert_missing(matches: list[Match], template: Template) -> None:
    in_use = {
        name for match in matches if match.cell.type == "code" for name in code.bound_names(match.cell.source)
    }
    for slot in missing_slots(matches, template):
        defines = code.bound_names(slot.source) if slot.kind is Kind.GIVEN else frozenset()
        # A given cell that the student has rewritten elsewhere stays out; one that is simply gone comes back.
        if not slot.grade_id and (not defines or defines & in_use):
            continue
        earlier = [
            (m.slot.position, n) for n, m in enumerate(matches) if m.slot and m.slot.position < slot.position
        ]
        place = max(earlier)[1] + 1 if earlier and slot.kind is not Kind.START else 0
        while slot.kind in (Kind.CHECK, Kind.TEST) and place < len(matches) and matches[place].slot is None:
            place += 1
        matches.insert(place, Match(HandedCell(slot.cell.cell_type, slot.source), slot))


def _rows_of(matches: list[Match], template: Template, notes: list[Note]) -> list[Row]:
    as_code_cells = {match.slot for match in matches if match.cell.type == "code"}
    rows: list[Row] = []
    section = -1
    for match in matches:
        slot, cell = match.slot, match.cell
        section = slot.position if slot else section
        kind, source = cell.type, code.without_key(cell.source)
        # Beside a copy that is still code, a Markdown copy is an attempt that the student turned off.
        if slot and slot.cell.cell_type == "code" and slot not in as_code_cells:
            kind, source = "code", as_code(source)
            notes.append(Note(f"Turned back from Markdown into code: `{slot.grade_id or 'a given cell'}`."))
        is_own = not match.is_untouched and not (
            slot and slot.kind is Kind.START and len(code.statements(source)) == 2
        )
        runs = source if kind == "code" else None
        fits = slot and kind == slot.cell.cell_type
        rows.append(
            Row(kind, source, slot if fits else None, runs, section, is_own, cell.showed_correct, cell.images)
        )
    for slot in template.slots:
        _settle_slot(rows, slot, notes)
    return rows


def _settle_slot(rows: list[Row], slot: Slot, notes: list[Note]) -> None:
    """Leave the slot on one row. Whatever the student put into a locked cell runs as a cell of their own."""
    parts = [row for row in rows if row.slot is slot]
    if slot.kind is Kind.CHECK:
        parts = [row for row in rows if slot.grade_id in code.checked_ids(row.runs or "")] or parts
    if not parts:
        if slot.grade_id:  # Nothing but a copy of another type was there.
            place = max((n + 1 for n, row in enumerate(rows) if row.section <= slot.position), default=0)
            runs = slot.source if slot.cell.cell_type == "code" else None
            rows.insert(place, Row(slot.cell.cell_type, slot.source, slot, runs, slot.position))
        return
    for row in rows:
        row.slot = None if row.slot is slot else row.slot
    is_restored = slot.kind in (Kind.CHECK, Kind.TEST, Kind.LOCKED, Kind.START) or (
        slot.kind is Kind.TEXT and slot.grade_id
    )
    if not is_restored:
        next((row for row in parts if row.is_own), parts[0]).slot = slot
        return
    if slot.kind in (Kind.TEST, Kind.LOCKED):
        for row in parts:
            row.runs = _added_statements(row.source, slot.source)
    last = parts[0] if slot.kind in (Kind.START, Kind.LOCKED) else parts[-1]
    source = code.without_key(slot.source)
    restored = Row(slot.cell.cell_type, source, slot, None, slot.position, showed_correct=last.showed_correct)
    if slot.cell.cell_type == "code" and slot.kind is not Kind.CHECK:
        restored.runs = code.without_key(slot.full_source)
    rows.insert(rows.index(last) + (slot.kind is not Kind.START), restored)
    if not last.is_own:
        rows.remove(last)
    elif len(parts) == 1 and slot.kind in (Kind.TEST, Kind.LOCKED):
        notes.append(Note(f"Edited by the student, and run as the assignment has it: `{slot.grade_id}`."))


def _added_statements(source: str, original: str) -> str:
    known = code.squeezed(original)
    not_added = [
        statement
        for statement in code.statements(source)
        if isinstance(statement, ast.Assert) or code.squeezed(code.text_of(statement, source)) in known
    ]
    return code.without(source, not_added)


def _drop_overwriting_stubs(rows: list[Row], template: Template, notes: list[Note]) -> None:
    """An answer given above its `name = ...` line would be wiped out by it."""
    stubs = {
        code.squeezed(text)
        for slot in template.slots
        if slot.kind is Kind.ANSWER
        for statement in code.statements(slot.source)
        if "..." in (text := code.text_of(statement, slot.source)) or "NotImplementedError" in text
    }
    shared, answered = shared_names(template), set[str]()
    for row in rows:
        if row.slot and row.slot.kind in (Kind.CHECK, Kind.TEST):
            answered -= shared
        if not row.runs or not (row.is_own or row.slot is None or row.slot.kind is Kind.ANSWER):
            continue
        overwriting = []
        for statement in code.statements(row.runs):
            names = code.bound_by(statement)
            if code.squeezed(code.text_of(statement, row.runs)) not in stubs:
                answered |= names if row.is_own else set()
            elif names & answered:
                overwriting.append(statement)
                notes.append(
                    Note(f"`{min(names & answered)}` was answered above its placeholder, which was left out.")
                )
        row.runs = code.without(row.runs, overwriting)
