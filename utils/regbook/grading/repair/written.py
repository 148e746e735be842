"""Bring each written answer into the one cell that the marker is shown."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from regbook.checks.code import parsed
from regbook.gradebook.models import Note
from regbook.grading.intake.notebook_file import HandedCell
from regbook.grading.repair import code
from regbook.grading.repair.identify import Match, cells_around, handed_out_wordings, wording
from regbook.grading.schemes.model import Slot, SlotKind, Template

_SHORTEST_PROMPT = 20  # Characters. Less could stand in an answer by chance.
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".pages", ".rtf", ".txt", ".md", ".html")
_PICTURES = (".png", ".jpg", ".jpeg", ".heic")


def gather_written(
    matches: list[Match], template: Template, own_files: Collection[str], notes: list[Note]
) -> set[str]:
    """Changes `matches`. Returns the manually marked cells that surely have no response, and so earn 0."""
    written = [slot for slot in template.slots if slot.kind is SlotKind.WRITTEN]
    _reassign_pasted_copies(matches, written)
    for slot in written:
        _gather(matches, slot, template, notes)

    blank = {
        slot.grade_id
        for slot in template.slots
        if slot.grade_id and slot.points is not None and slot.kind in (SlotKind.WRITTEN, SlotKind.ANSWER)
        if all(match.is_untouched or not match.cell.source.strip() for match in matches if match.slot is slot)
        if not any(match.cell.source.strip() for match in cells_around(matches, slot))
    }
    documents = [f"`{name}`" for name in own_files if name.lower().endswith(_DOCUMENTS + _PICTURES)]
    if blank and documents:
        notes.append(Note(f"An answer that the notebook lacks may be in {', '.join(documents[:5])}.", True))
    return set() if documents or _has_stray_text(matches) else blank


def _has_stray_text(matches: list[Match]) -> bool:
    """Text of the student's anywhere below the first question may be a missing answer: a marker must look."""
    first = next(
        (n for n, m in enumerate(matches) if m.slot and m.slot.kind in (SlotKind.ANSWER, SlotKind.WRITTEN)), 0
    )
    return any(
        not match.is_untouched and _is_prose(match.cell)
        for match in matches[first:]
        if match.slot is None or match.slot.kind is not SlotKind.WRITTEN
    )


def _reassign_pasted_copies(matches: list[Match], written: list[Slot]) -> None:
    """A copy of one answer cell, pasted under another question, answers that question."""
    below = {slot.prompt: slot for slot in written}
    places: dict[Match, Slot | None] = {}
    place: Slot | None = None
    for match in matches:
        if match.slot in written:
            if place and match.slot is below.get(place):  # Two answer cells under one prompt.
                place = match.slot
            places[match] = place
        elif match.slot:
            place = below.get(match.slot)
    in_own_place = {match.slot for match, place in places.items() if match.slot is place}
    for match, place in places.items():
        if place and match.slot in in_own_place:
            match.slot = place


def _gather(matches: list[Match], slot: Slot, template: Template, notes: list[Note]) -> None:
    nearby = {match for match in cells_around(matches, slot) if _is_prose(match.cell)}
    # A copy of the cell that now holds code is one of the student's code cells.
    for match in matches:
        if match.slot is slot and not _is_prose(match.cell) and code.bound_names(match.cell.source):
            match.slot = None
    for match in nearby:  # It may be an earlier version of the prompt, with the answer typed into it.
        whole = wording(match.cell.source, "markdown")
        if any(len(prose) > _SHORTEST_PROMPT and prose in whole for prose in handed_out_wordings(template)):
            match.cell = replace(match.cell, source="\n".join(_own_lines(match.cell.source, template)))
    parts = [match for match in matches if match.slot is slot or match in nearby]
    texts, images = _texts_and_images([part.cell for part in parts if not part.is_untouched])
    in_prompt = [] if any(map(str.strip, texts)) else _added_to_prompt(matches, slot, template)
    if nearby or in_prompt:
        notes.append(
            Note(f"Text beside the answer cell of `{slot.grade_id}` is shown to the marker as its answer.")
        )
    if not parts:
        return
    source = "\n\n".join(filter(str.strip, ["\n".join(in_prompt), *texts])) or slot.source
    kept = next((part for part in parts if part.slot is slot), parts[0])
    kept.slot, kept.cell = slot, replace(kept.cell, type="markdown", source=source, images=images)
    kept.is_handed_out = source == slot.source
    merged = set(parts) - {kept}
    matches[:] = [match for match in matches if match not in merged]


def _texts_and_images(cells: list[HandedCell]) -> tuple[list[str], dict[str, Any]]:
    texts, images = [], dict[str, Any]()
    for number, cell in enumerate(cells):
        # Jupyter may call every pasted image `image.png`.
        prefix = f"{number}-" if images.keys() & cell.images else ""
        texts.append(cell.source.replace("attachment:", f"attachment:{prefix}"))
        images |= {prefix + name: image for name, image in cell.images.items()}
    return texts, images


def _added_to_prompt(matches: list[Match], slot: Slot, template: Template) -> list[str]:
    return [
        line
        for match in matches
        if match.slot and match.slot.kind is SlotKind.TEXT and match.slot is slot.prompt
        if not match.is_untouched
        for line in _own_lines(match.cell.source, template)
    ]


def _own_lines(source: str, template: Template) -> list[str]:
    def is_handed_out(text: str) -> bool:
        if len(text) > _SHORTEST_PROMPT:  # An editor may have wrapped the line anew.
            return any(text in prose for prose in handed_out_wordings(template))
        return text in given_lines

    given_lines = {wording(line, "markdown") for cell in template.handed_out for line in cell.splitlines()}
    return [line for line in source.splitlines() if not is_handed_out(wording(line, "markdown"))]


def _is_prose(cell: HandedCell) -> bool:
    """Markdown, or a code cell that holds only comments or one long string."""
    lines = [line.strip() for line in cell.source.splitlines() if line.strip()]
    if cell.type == "markdown" or not lines:
        return bool(lines)
    is_string = lines[0].startswith(('"""', "'''")) and len(parsed(cell.source)) == 1
    return is_string or all(line.startswith("#") for line in lines)
