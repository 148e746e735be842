"""Tell which handed-out cell each handed-in cell is: by metadata where it survived, else by content and place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz

from regbook.grading.reading import HandedCell
from regbook.grading.repair.code import bound_names, checked_ids, embedded_key, squeezed, words
from regbook.grading.scheme import Kind, Slot, Template

_SIMILAR = 75  # Percent.


@dataclass
class Match:
    cell: HandedCell
    slot: Slot | None = None  # None for a cell that the student added.

    @property
    def is_untouched(self) -> bool:
        return self.slot is not None and squeezed(self.cell.source) == squeezed(self.slot.source)


def identify(cells: list[HandedCell], template: Template) -> list[Match]:
    by_grade_id = {slot.grade_id: slot for slot in template.slots if slot.grade_id}
    by_id = {slot.cell["id"]: slot for slot in template.slots if "id" in slot.cell}
    matches = [Match(cell, _by_label(cell, by_grade_id, by_id, template)) for cell in cells]
    _match_equal_text(matches, template)
    for kinds, resembles in (
        ({Kind.TEXT, Kind.GIVEN, Kind.LOCKED, Kind.TEST}, _is_edited_copy),
        ({Kind.ANSWER}, _assigns_the_answer),
        ({Kind.ANSWER, Kind.WRITTEN}, _has_same_type),
    ):
        for slot in missing_slots(matches, template):
            candidates = cells_around(matches, slot) if slot.kind in kinds else ()
            if found := next((match for match in candidates if resembles(match.cell, slot)), None):
                found.slot = slot
    return matches


def missing_slots(matches: list[Match], template: Template) -> list[Slot]:
    found = {match.slot for match in matches}
    return [slot for slot in template.slots if slot not in found]


def cells_around(matches: list[Match], slot: Slot) -> Iterator[Match]:
    """The added cells that lie where this slot belongs: no other known cell stands between them and it."""
    before, added = -1, []
    for match in matches:
        if match.slot is None:
            added.append(match)
            continue
        if before <= slot.position <= match.slot.position:
            yield from added
        before, added = match.slot.position, []
    if before <= slot.position:
        yield from added


def as_code(markdown: str) -> str:
    return re.sub(r"^\s*```\w*\s*$", "", markdown, flags=re.MULTILINE)


def _by_label(cell: HandedCell, by_grade_id: dict[str, Slot], by_id: dict[str, Slot], template: Template) -> Slot | None:
    slot = by_grade_id.get(cell.grade_id or "") or next((by_id[id_] for id_ in cell.ids if id_ in by_id), None)
    calls = [by_grade_id[id_] for id_ in checked_ids(cell.source) if id_ in template.questions]
    calls = [call for call in calls if call.kind is Kind.CHECK]
    # A check is its call. A copied check cell that was overwritten is the student's own.
    if slot is None or slot.kind is Kind.CHECK:
        slot = calls[0] if calls and (cell.type == "code" or slot) else None
    if slot is None and embedded_key(cell.source) is not None:
        return next((start for start in template.slots if start.kind is Kind.START), None)
    return slot


def _match_equal_text(matches: list[Match], template: Template) -> None:
    by_text: dict[str, list[Slot]] = {}
    for slot in missing_slots(matches, template):
        by_text.setdefault(squeezed(slot.source), []).append(slot)
    by_text.pop("", None)
    # Texts that occur once come first. They then say which of several equal stubs a cell is.
    for is_unique in (True, False):
        for match in matches:
            slots = by_text.get(squeezed(match.cell.source), []) if match.slot is None else []
            if is_unique and sum(squeezed(s.source) == squeezed(match.cell.source) for s in template.slots if slots) > 1:
                continue
            fitting = (slot for slot in slots if is_unique or any(m is match for m in cells_around(matches, slot)))
            if found := next(fitting, None):
                match.slot = found
                slots.remove(found)


def _is_edited_copy(cell: HandedCell, slot: Slot) -> bool:
    given, original = squeezed(cell.source), squeezed(slot.source)
    if cell.type != slot.cell.cell_type or len(original) < 10:
        return False
    return original in given or fuzz.ratio(given, original, score_cutoff=_SIMILAR) > 0


def _assigns_the_answer(cell: HandedCell, slot: Slot) -> bool:
    assigned = bound_names(cell.source if cell.type == "code" else as_code(cell.source))
    wanted = bound_names(slot.source) or (bound_names(slot.full_source) & words(cell.source))
    return bool(assigned & wanted)


def _has_same_type(cell: HandedCell, slot: Slot) -> bool:
    return cell.type == slot.cell.cell_type and bool(cell.source.strip())
