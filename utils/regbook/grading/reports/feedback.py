"""A student's feedback: one self-contained page for each notebook."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from regbook.authoring.fingerprint import digest
from regbook.authoring.masters.cells import START_ID
from regbook.checks.judge import Outcome
from regbook.errors import RegbookError
from regbook.files import write_atomically
from regbook.grading.folder import Folder
from regbook.grading.records import Item, Mark, Overview, Result, Standing
from regbook.grading.reports.pages import render_page

_TERMINAL_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_CALL_OF_REGBOOK = re.compile(r"(?:#.*\n)*regbook\.(?:check|progress)\([^()\n]*\)\s*(?:#.*)?")
_HEADINGS = {
    Outcome.CORRECT: "✓ Correct",
    Outcome.NOT_ATTEMPTED: "○ Not attempted",
    Outcome.MISTAKE: "✗ A known mistake",
    Outcome.INCORRECT: "✗ Not right",
    "written": "✎ Awaiting a mark",
    "marked": "✎ Marked",
}


@dataclass(frozen=True)
class Verdict:
    item: Item
    result: Result
    mark: Mark
    comment: str

    @property
    def kind(self) -> str:
        return "marked" if self.mark.manual else self.result.outcome

    @property
    def heading(self) -> str:
        return _HEADINGS.get(self.kind, _HEADINGS[Outcome.INCORRECT])


@dataclass(frozen=True)
class Output:
    text: str
    image: str | None = None  # A data URL.
    is_error: bool = False


@dataclass(frozen=True)
class Cell:
    type: str
    source: str
    attachments: dict[str, Any]
    is_own: bool
    outputs: list[Output]
    verdict: Verdict | None
    comment: str  # The marker's, where no verdict shows it.


def write_feedback(folder: Folder, overview: Overview, standing: Standing) -> None:
    student = standing.record.student.id
    receipt = _receipt(folder, student)
    receipt.unlink(missing_ok=True)
    for notebook in overview.notebooks:
        write_atomically(folder.feedback(student, notebook), _page(folder, overview, standing, notebook))
    write_atomically(receipt, _digest_of(standing))


def is_feedback_current(folder: Folder, overview: Overview, standing: Standing) -> bool:
    """False after a marker has been at work, for instance."""
    student = standing.record.student.id
    receipt, pages = (
        _receipt(folder, student),
        [folder.feedback(student, name) for name in overview.notebooks],
    )
    return all(map(Path.is_file, [receipt, *pages])) and receipt.read_text("ascii") == _digest_of(standing)


def _receipt(folder: Folder, student: str) -> Path:
    return folder.of_student(student) / "feedback.sha256"


def _digest_of(standing: Standing) -> str:
    marking = [standing.marks, standing.comments, standing.flagged, standing.penalty]
    return digest(standing.record.fingerprint, ascii(marking))


def _page(folder: Folder, overview: Overview, standing: Standing, notebook: str) -> str:
    verdicts: dict[str, Verdict] = {}
    cells: list[Cell] = []
    if standing.marks:
        comments = dict(standing.comments)
        for item in overview.items:
            if item.notebook == notebook and (result := standing.record.results.get(item.key)):
                comment = comments.pop(f"{notebook}/{item.answer_cell}", "")
                verdicts[item.id] = Verdict(item, result, standing.marks[item.key], comment)
        stored = _read_cells(folder, standing.record.student.id, notebook)
        cells = [_cell(cell, notebook, verdicts, comments) for cell in stored]
    shown = {"notebook": notebook, "verdicts": list(verdicts.values()), "cells": cells}
    return render_page("feedback.html", overview=overview, standing=standing, **shown)


def _read_cells(folder: Folder, student: str, notebook: str) -> list[dict[str, Any]]:
    path = folder.autograded(student, notebook)
    try:
        return json.loads(path.read_bytes())["cells"]
    except (FileNotFoundError, ValueError):
        raise RegbookError(
            f"{path} is missing or damaged. Delete it, and run `regbook grade` again."
        ) from None


def _cell(
    cell: dict[str, Any], notebook: str, verdicts: dict[str, Verdict], comments: dict[str, str]
) -> Cell:
    grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id", "")
    source, outputs, verdict = "".join(cell["source"]), cell.get("outputs", []), verdicts.get(grade_id)
    if verdict and not verdict.item.manual:
        outputs = outputs[:-1]  # The last is the verdict as text, for the formgrader.
    if grade_id == START_ID or (cell["cell_type"] == "code" and _CALL_OF_REGBOOK.fullmatch(source)):
        source, outputs = "", []
    return Cell(
        cell["cell_type"],
        source,
        cell.get("attachments", {}),
        cell["metadata"].get("regbook", {}).get("own", False),
        [_output(output) for output in outputs],
        verdict,
        comments.get(f"{notebook}/{grade_id}", ""),
    )


def _output(output: dict[str, Any]) -> Output:
    if output["output_type"] == "error":
        return Output(_plain("\n".join(output["traceback"]) or output["ename"]), is_error=True)
    if output["output_type"] == "stream":
        return Output(_plain(output["text"]), is_error=output["name"] == "stderr")
    data = output["data"]
    images = (f"data:{kind};base64,{data[kind]}" for kind in ("image/png", "image/jpeg") if kind in data)
    return Output(_plain(data.get("text/plain", "")), next(images, None))


def _plain(text: str | list[str]) -> str:
    return _TERMINAL_COLOURS.sub("", "".join(text)).rstrip()
