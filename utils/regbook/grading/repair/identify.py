"""Tell which handed-out cell each returned cell is: by its metadata, else by its content and place."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from rapidfuzz import fuzz

from regbook.authoring.delivery.install_cell import is_install_cell
from regbook.authoring.myst import is_as_built
from regbook.checks.code import parsed
from regbook.grading.intake.notebook_file import HandedCell
from regbook.grading.repair.code import (
    bound_by,
    bound_names,
    checked_ids,
    cut_after_checks,
    embedded_key,
    text_of,
    without_spaces,
    words,
)
from regbook.grading.schemes.model import Slot, SlotKind, Template

_SIMILAR = 75  # Percent.


@dataclass(eq=False)
class Match:
    cell: HandedCell
    slot: Slot | None = None  # None for a cell that the student added.
    was_missing: bool = False
    is_handed_out: bool = False  # Prose of any version of the assignment, or code of an earlier one.
    was_updated: bool = False

    @property
    def is_outdated_code(self) -> bool:
        """An unedited given cell of an earlier version."""
        is_question = self.cell.grade_id or "= ..." in self.cell.source or checked_ids(self.cell.source)
        return self.is_handed_out and self.slot is None and self.cell.type == "code" and not is_question

    @property
    def is_untouched(self) -> bool:
        if self.is_handed_out:
            return True
        if self.slot is None:
            return is_install_cell(self.cell.source)
        return wording(self.cell.source, self.cell.type) == wording(self.slot.source, self.cell.type)


@lru_cache(maxsize=1024)
def wording(source: str, cell_type: str) -> str:
    """What is compared of a cell. Prose loses its links, since each way of handing out rewrites them."""
    if cell_type == "markdown":
        source = re.sub(r"\[([^\]]{1,300})\]\((?!attachment:)[^)\s]{1,500}\)", r"\1", source)
        source = re.sub(r"</?span>", "", source)
    return without_spaces(source)


@lru_cache(maxsize=8)
def handed_out_wordings(template: Template) -> frozenset[str]:
    return frozenset(wording(source, "markdown") for source in template.handed_out)


def identify(cells: list[HandedCell], template: Template) -> list[Match]:
    by_grade_id = {slot.grade_id: slot for slot in template.slots if slot.grade_id}
    by_id = {slot.cell["id"]: slot for slot in template.slots if "id" in slot.cell}
    matches = [
        Match(
            part,
            _by_label(part, by_grade_id, by_id, template),
            is_handed_out=_is_handed_out(part, template),
        )
        for cell in cells
        for part in _parts_of(cell, template)
    ]
    _match_equal_text(matches, template)
    _update_given_cells(matches, template)
    for kinds, resembles in (
        ({SlotKind.TEXT, SlotKind.GIVEN, SlotKind.LOCKED, SlotKind.TEST}, _is_edited_copy),
        ({SlotKind.ANSWER}, _assigns_the_answer),
        ({SlotKind.ANSWER, SlotKind.WRITTEN}, _has_same_type),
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
            added += [] if match.is_untouched else [match]
            continue
        if before <= slot.position <= match.slot.position:
            yield from added
        before, added = match.slot.position, []
    if before <= slot.position:
        yield from added


def as_code(markdown: str) -> str:
    return re.sub(r"^[ \t]*```\w*[ \t]*$", "", markdown, flags=re.MULTILINE)


def _parts_of(cell: HandedCell, template: Template) -> list[HandedCell]:
    if cell.type != "code":
        return [cell]
    return [replace(cell, source=part) for part in cut_after_checks(cell.source, template.questions)]


def _is_handed_out(cell: HandedCell, template: Template) -> bool:
    text = wording(cell.source, "markdown")
    if cell.type == "code" and text in _present_wordings(template):
        return False  # It is matched to its slot, and compared with that.
    return text in handed_out_wordings(template) or any(is_as_built(cell.source, id_) for id_ in cell.ids)


@lru_cache(maxsize=8)
def _present_wordings(template: Template) -> frozenset[str]:
    return frozenset(wording(slot.source, "markdown") for slot in template.slots)


def _update_given_cells(matches: list[Match], template: Template) -> None:
    """The key follows from the present given cells, so they replace unedited ones of an earlier version."""
    for slot in missing_slots(matches, template):
        outdated = [one for one in matches if one.is_outdated_code and slot.kind is SlotKind.GIVEN]
        likeness = {one: fuzz.ratio(one.cell.source, slot.source) for one in outdated}
        defined = bound_names(slot.source)
        versions = [
            one for one in outdated if likeness[one] >= _SIMILAR or bound_names(one.cell.source) & defined
        ]
        if found := max(versions, key=likeness.__getitem__, default=None):
            old = found.cell.source
            # The student's code may use a name that only the earlier version defined.
            kept = [text_of(one, old) for one in parsed(old) if _is_still_needed(one, defined)]
            found.slot, found.cell = slot, replace(found.cell, source="\n".join([slot.source, *kept]))
            found.was_updated = without_spaces(old) != without_spaces(slot.source)


def _is_still_needed(statement: ast.stmt, defined: frozenset[str]) -> bool:
    lost = bound_by(statement) - defined
    return bool(lost) and (isinstance(statement, ast.Import | ast.ImportFrom) or lost == bound_by(statement))


def _by_label(
    cell: HandedCell, by_grade_id: dict[str, Slot], by_id: dict[str, Slot], template: Template
) -> Slot | None:
    slot = by_grade_id.get(cell.grade_id or "") or next(
        (by_id[id_] for id_ in cell.ids if id_ in by_id), None
    )
    calls = [by_grade_id[id_] for id_ in checked_ids(cell.source) if id_ in template.questions]
    calls = [call for call in calls if call.kind is SlotKind.CHECK]
    # A check is its call. A copied check cell that was overwritten is the student's own.
    if slot is None or slot.kind is SlotKind.CHECK:
        slot = calls[0] if calls and (cell.type == "code" or slot) else None
    if slot is None and embedded_key(cell.source) is not None:
        return next((start for start in template.slots if start.kind is SlotKind.START), None)
    return slot


def _match_equal_text(matches: list[Match], template: Template) -> None:
    def has_text_of(match: Match, slot: Slot) -> bool:
        kind = slot.cell.cell_type
        return match.slot is None and wording(match.cell.source, kind) == wording(slot.source, kind) != ""

    counts = Counter(without_spaces(slot.source) for slot in template.slots)
    # Texts that occur once come first. Their places then say which of several equal stubs a cell is.
    for slot in sorted(
        missing_slots(matches, template), key=lambda slot: counts[without_spaces(slot.source)] > 1
    ):
        candidates = matches if counts[without_spaces(slot.source)] == 1 else cells_around(matches, slot)
        if found := next((match for match in candidates if has_text_of(match, slot)), None):
            found.slot = slot


def _is_edited_copy(cell: HandedCell, slot: Slot) -> bool:
    given, original = wording(cell.source, cell.type), wording(slot.source, cell.type)
    if cell.type != slot.cell.cell_type or len(original) < 10:
        return False
    return original in given or fuzz.ratio(given, original, score_cutoff=_SIMILAR) > 0


def _assigns_the_answer(cell: HandedCell, slot: Slot) -> bool:
    assigned = bound_names(cell.source if cell.type == "code" else as_code(cell.source))
    wanted = bound_names(slot.source) or (bound_names(slot.full_source) & words(cell.source))
    return bool(assigned & wanted)


def _has_same_type(cell: HandedCell, slot: Slot) -> bool:
    return cell.type == slot.cell.cell_type and bool(cell.source.strip())
