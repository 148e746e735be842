"""Bring each written answer into the one cell that the marker is shown."""

from dataclasses import replace

from regbook.grading.reading import HandedCell
from regbook.grading.records import Note
from regbook.grading.repair import code
from regbook.grading.repair.identify import Match, cells_around, wording
from regbook.grading.scheme import Kind, Slot, Template


def gather_written(matches: list[Match], template: Template, notes: list[Note]) -> set[str]:
    """Changes `matches`. Returns the manually marked cells that surely have no response, and so earn 0."""
    written = [slot for slot in template.slots if slot.kind is Kind.WRITTEN]
    for slot in written:
        _gather(matches, slot, notes)

    # Text of the student's anywhere below the first question may be the missing answer: a marker must look.
    first = next(
        (n for n, m in enumerate(matches) if m.slot and m.slot.kind in (Kind.ANSWER, Kind.WRITTEN)), 0
    )
    has_stray_text = any(
        match.cell.type == "markdown" and match.cell.source.strip() and not match.is_untouched
        for match in matches[first:]
        if match.slot is None or match.slot.kind is Kind.TEXT
    )
    return {
        slot.grade_id
        for slot in template.slots
        if slot.grade_id and slot.points is not None and slot.kind in (Kind.WRITTEN, Kind.ANSWER)
        if all(match.is_untouched or not match.cell.source.strip() for match in matches if match.slot is slot)
        if not any(match.cell.source.strip() for match in cells_around(matches, slot))
        if not has_stray_text
    }


def _gather(matches: list[Match], slot: Slot, notes: list[Note]) -> None:
    nearby = [match for match in cells_around(matches, slot) if _is_prose(match.cell)]
    # A copy of the cell that now holds code is one of the student's code cells.
    for match in matches:
        if match.slot is slot and not _is_prose(match.cell) and code.bound_names(match.cell.source):
            match.slot = None
    parts = [match for match in matches if match.slot is slot or any(match is other for other in nearby)]
    texts = [part.cell.source for part in parts if not part.is_untouched]
    in_prompt = [] if any(map(str.strip, texts)) else _added_to_prompt(matches, slot)
    if nearby or in_prompt:
        notes.append(
            Note(f"Text beside the answer cell of `{slot.grade_id}` is shown to the marker as its answer.")
        )
    if not parts:
        return
    images = {name: image for part in parts for name, image in part.cell.images.items()}
    source = "\n\n".join(filter(str.strip, ["\n".join(in_prompt), *texts])) or slot.source
    kept = next((part for part in parts if part.slot is slot), parts[0])
    kept.slot, kept.cell = slot, replace(kept.cell, type="markdown", source=source, images=images)
    matches[:] = [match for match in matches if match is kept or not any(match is part for part in parts)]


def _added_to_prompt(matches: list[Match], slot: Slot) -> list[str]:
    return [
        line
        for match in matches
        if match.slot and match.slot.kind is Kind.TEXT and match.slot.position == slot.position - 1
        if not match.is_untouched
        for line in match.cell.source.splitlines()
        if wording(line, "markdown") not in wording(match.slot.source, "markdown")
    ]


def _is_prose(cell: HandedCell) -> bool:
    """Markdown, or a code cell that holds only comments or one long string."""
    lines = [line.strip() for line in cell.source.splitlines() if line.strip()]
    if cell.type == "markdown" or not lines:
        return bool(lines)
    is_string = lines[0].startswith(('"""', "'''")) and len(code.statements(cell.source)) == 1
    return is_string or all(line.startswith("#") for line in lines)
