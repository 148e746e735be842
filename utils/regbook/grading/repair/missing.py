"""Say which handed-out cells came back damaged, and put back those that are gone."""

from collections import Counter
from collections.abc import Collection

from regbook.gradebook.models import Note
from regbook.grading.intake.notebook_file import HandedCell
from regbook.grading.repair import code
from regbook.grading.repair.identify import Match, missing_slots
from regbook.grading.schemes.model import Slot, SlotKind, Template


def notes_on_cells(matches: list[Match], template: Template) -> list[Note]:
    copies = Counter(match.slot for match in matches if match.slot and match.slot.grade_id)
    labelled = {match.slot for match in matches if match.slot and match.cell.grade_id == match.slot.grade_id}
    repeated = [slot for slot in copies if copies[slot] > 1]
    missing = [slot for slot in missing_slots(matches, template) if slot.grade_id]
    findings: dict[str, Collection[Slot]] = {
        "Recognised by content, as their metadata was gone or differs": copies.keys() - labelled,
        "Copied or split; the parts ran in order and each test counted once": repeated,
        "Missing, and taken from the assignment": missing,
    }
    notes = [Note(f"{finding}: {_listed(slots)}.") for finding, slots in findings.items() if slots]
    if any(match.was_updated for match in matches):
        notes.append(Note("Given code of an earlier version was replaced by the assignment's present code."))
    return notes


def insert_missing(matches: list[Match], template: Template) -> None:
    # In a notebook of an earlier version, a missing cell is more likely new than deleted.
    is_older = any(map(_is_of_earlier_version, matches))
    cells = [one.cell for one in matches if one.cell.type == "code" and not (is_older and one.is_untouched)]
    in_use = {name for cell in cells for name in code.bound_names(cell.source)}
    for slot in missing_slots(matches, template):
        defines = code.bound_names(slot.source)
        # A given cell that the student has rewritten elsewhere stays out; one that is simply gone comes back.
        is_gone = slot.kind is SlotKind.GIVEN and (bool(defines) or is_older) and not defines & in_use
        if slot.grade_id or is_gone:
            restored = Match(HandedCell(slot.cell.cell_type, slot.source), slot, was_missing=True)
            matches.insert(_place_for(slot, matches), restored)


def _is_of_earlier_version(match: Match) -> bool:
    if match.slot and match.slot.kind is SlotKind.START:
        return code.embedded_key(match.cell.source) not in (None, code.embedded_key(match.slot.source))
    return match.was_updated


def _place_for(slot: Slot, matches: list[Match]) -> int:
    """Below the handed-out cell that precedes it. A check goes below the student's own cells there too."""
    if slot.kind is SlotKind.START:
        return 0
    earlier = [
        (match.slot.position, number)
        for number, match in enumerate(matches)
        if match.slot and match.slot.position < slot.position
    ]
    place = max(earlier)[1] + 1 if earlier else 0
    while (
        slot.kind in (SlotKind.CHECK, SlotKind.TEST) and place < len(matches) and matches[place].slot is None
    ):
        place += 1
    return place


def _listed(slots: Collection[Slot]) -> str:
    names = [f"`{slot.grade_id}`" for slot in sorted(slots, key=lambda slot: slot.position)]
    return ", ".join(names) if len(names) <= 4 else f"{', '.join(names[:3])} and {len(names) - 3} more cells"
