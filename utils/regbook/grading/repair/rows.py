"""The repaired notebook: the student's cells in their order, with each handed-out cell in it exactly once."""

import ast
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from regbook.checks.code import parsed
from regbook.gradebook.models import Note
from regbook.grading.repair import code
from regbook.grading.repair.identify import Match, as_code
from regbook.grading.repair.missing import insert_missing, notes_on_cells
from regbook.grading.repair.written import gather_written
from regbook.grading.schemes.model import Slot, SlotKind, Template


@dataclass(eq=False)
class Row:
    type: str
    source: str  # As shown to the marker and in the feedback.
    slot: Slot | None = None  # Set on one row for each slot.
    runs: str | None = None
    section: int = -1  # The position of the handed-out cell that it is, or follows.
    is_own: bool = False  # The student wrote or changed it.
    showed_correct: bool = False
    ran_at_home: bool = False
    images: dict[str, Any] = field(default_factory=dict)


@dataclass
class Repaired:
    template: Template
    rows: list[Row]
    notes: list[Note]
    unanswered: set[str]  # Manually marked cells that surely have no response.


def repair(
    matches: list[Match],
    template: Template,
    data_files: Collection[str] = (),
    own_files: Collection[str] = (),
) -> Repaired:
    """Changes `matches`. `own_files` are the names of what the student handed in beside the notebook."""
    notes = notes_on_cells(matches, template)
    unanswered = gather_written(
        matches, template, [name for name in own_files if name not in data_files], notes
    )
    insert_missing(matches, template)
    rows = _rows_of(matches, notes)
    for slot in template.slots:
        _settle_slot(rows, slot, notes)
    _drop_overwriting_stubs(rows, template, notes)
    file_names = [*data_files, *own_files]
    for row in rows:
        if row.runs and row.is_own and (local := code.with_local_paths(row.runs, file_names)) != row.runs:
            row.runs = local
            notes.append(
                Note("A path on the student's own drive or the web was pointed at the same file here.")
            )
    return Repaired(template, rows, list(dict.fromkeys(notes)), unanswered)


def shared_names(template: Template) -> set[str]:
    """Names that answer more than one question."""
    answers = [slot for slot in template.slots if slot.kind is SlotKind.ANSWER]
    counts = Counter(
        name
        for slot in answers
        for name in code.bound_names(slot.source if template.questions else slot.full_source)
    )
    return {name for name, count in counts.items() if count > 1}


def _rows_of(matches: list[Match], notes: list[Note]) -> list[Row]:
    """One row for each cell. Several of them may still have the same slot."""
    still_code = {match.slot for match in matches if match.cell.type == "code"}
    rows: list[Row] = []
    section = -1
    for match in matches:
        slot, cell = match.slot, match.cell
        section = slot.position if slot else section
        cell_type, source = cell.type, code.without_key(cell.source)
        # Beside a copy that is still code, a Markdown copy is an attempt that the student turned off.
        if slot and slot.cell.cell_type == "code" and slot not in still_code:
            cell_type, source = "code", as_code(source)
            notes.append(Note(f"Turned back from Markdown into code: `{slot.grade_id or 'a given cell'}`."))
        # The set-up cell of another build differs in its key, which is not the student's doing.
        is_bare_start = slot and slot.kind is SlotKind.START and len(parsed(source)) == 2
        # An answer cell that was put back holds no answer, and could undo one that stands elsewhere.
        is_only_shown = match.was_missing and slot and slot.kind is SlotKind.ANSWER
        rows.append(
            Row(
                cell_type,
                source,
                slot=slot if slot and cell_type == slot.cell.cell_type else None,
                runs=source if cell_type == "code" and not is_only_shown else None,
                section=section,
                is_own=not (match.is_untouched or is_bare_start),
                showed_correct=cell.showed_correct,
                ran_at_home=cell.ran_at_home,
                images=cell.images,
            )
        )
    return rows


def _settle_slot(rows: list[Row], slot: Slot, notes: list[Note]) -> None:
    """Leave the slot on one row. Its other copies become cells of the student's own."""
    copies = [row for row in rows if row.slot is slot]
    for row in copies:
        row.slot = None
    if slot.kind is SlotKind.CHECK:  # A check is its call, in whichever cell that stands.
        naming = [row for row in rows if row.runs and (slot.grade_id or "") in row.runs]
        copies = [row for row in naming if slot.grade_id in code.checked_ids(row.runs or "")] or copies
    is_locked = slot.grade_id and slot.kind not in (SlotKind.ANSWER, SlotKind.WRITTEN, SlotKind.GIVEN)

    if copies and is_locked:
        _restore_locked(rows, slot, copies, notes)
    elif copies:
        next((row for row in copies if row.is_own), copies[0]).slot = slot
    elif slot.grade_id:  # Nothing but a copy of another type was there.
        place = max((n + 1 for n, row in enumerate(rows) if row.section <= slot.position), default=0)
        runs = slot.source if slot.cell.cell_type == "code" else None
        rows.insert(place, Row(slot.cell.cell_type, slot.source, slot, runs, slot.position))


def _restore_locked(rows: list[Row], slot: Slot, copies: list[Row], notes: list[Note]) -> None:
    """Put in the instructor's cell. Whatever the student added to a copy of it still runs."""
    if slot.kind in (SlotKind.TEST, SlotKind.LOCKED):
        for row in copies:
            row.runs = _added_statements(row.source, slot.source)
        if len(copies) == 1 and copies[0].is_own:
            notes.append(Note(f"Edited by the student, and run as the assignment has it: `{slot.grade_id}`."))

    # What sets things up is needed from its first copy on; what judges counts at its last.
    anchor = copies[0] if slot.kind in (SlotKind.START, SlotKind.LOCKED) else copies[-1]
    restored = Row(
        slot.cell.cell_type,
        code.without_key(slot.source),
        slot,
        runs=None if slot.kind in (SlotKind.CHECK, SlotKind.TEXT) else code.without_key(slot.full_source),
        section=slot.position,
        showed_correct=anchor.showed_correct,
    )
    place = rows.index(anchor)
    rows.insert(place if slot.kind is SlotKind.START else place + 1, restored)
    if not anchor.is_own:
        rows.remove(anchor)


def _added_statements(source: str, original: str) -> str:
    known = code.without_spaces(original)
    not_added = [
        statement
        for statement in parsed(source)
        if isinstance(statement, ast.Assert) or code.without_spaces(code.text_of(statement, source)) in known
    ]
    return code.without(source, not_added)


def _drop_overwriting_stubs(rows: list[Row], template: Template, notes: list[Note]) -> None:
    """An answer given above its `name = ...` line would be wiped out by it."""
    stubs = {
        code.without_spaces(text)
        for slot in template.slots
        if slot.kind is SlotKind.ANSWER
        for statement in parsed(slot.source)
        if "..." in (text := code.text_of(statement, slot.source)) or "NotImplementedError" in text
    }
    shared, answered = shared_names(template), set[str]()
    for row in rows:
        if row.slot and row.slot.kind in (SlotKind.CHECK, SlotKind.TEST):
            answered -= shared
        if not row.runs or not (row.is_own or row.slot is None or row.slot.kind is SlotKind.ANSWER):
            continue
        overwriting = []
        for statement in parsed(row.runs):
            names = code.bound_by(statement)
            if code.without_spaces(code.text_of(statement, row.runs)) not in stubs:
                answered |= names if row.is_own else set()
            elif names & answered:
                overwriting.append(statement)
                notes.append(
                    Note(f"`{min(names & answered)}` was answered above its placeholder, which was left out.")
                )
        row.runs = code.without(row.runs, overwriting)
