"""The notebook that markers and the feedback show: the repaired cells with their fresh outputs."""

import json
import re
from typing import Any

from regbook.authoring.delivery.install_cell import is_install_cell
from regbook.checks.display import verdict_heading
from regbook.checks.judge import Outcome
from regbook.execution.job import JobResult, StepResult
from regbook.gradebook.models import Result
from regbook.grading.repair.rows import Repaired, Row
from regbook.grading.schemes.model import SlotKind, Template
from regbook.grading.scoring.plan import Plan

_SHORTEST_SECRET = 8
# How students resize a pasted image.
_IMAGE_TAG = re.compile(r"""<img\b[^<>]{0,200}?\bsrc=["']((?:attachment|data):[^"'<>\s]+)["'][^<>]*>""")


def autograded_notebook(
    repaired: Repaired, plan: Plan, ran: JobResult, results: dict[str, Result], observed: dict[str, Any]
) -> str:
    """`observed` is kept for the class report's evidence."""
    secrets = _hidden_test_lines(repaired.template)
    cells = []
    for number, row in enumerate(
        row for row in repaired.rows if row.is_own or not is_install_cell(row.source)
    ):
        metadata: dict[str, Any] = {"regbook": {"own": row.is_own}}
        if row.slot and row.slot.grade_id:
            metadata["nbgrader"] = row.slot.cell.metadata["nbgrader"]
        cell: dict[str, Any] = {
            "cell_type": row.type,
            "id": f"cell-{number}",
            "metadata": metadata,
            "source": row.source,
        }
        if row.type == "code":
            outputs = _outputs_of(row, ran.get(plan.step_of_row.get(row, -1)), results)
            cell |= {"execution_count": None, "outputs": _without(secrets, outputs) if secrets else outputs}
        elif row.is_own:
            cell |= {"source": _disarmed(row.source), **({"attachments": row.images} if row.images else {})}
        elif row.slot:  # The instructor's own text, since an untouched cell may still differ in white space.
            cell |= {name: row.slot.cell[name] for name in ("source", "attachments") if name in row.slot.cell}
        else:
            cell["source"] = _disarmed(row.source)
        if row.is_own and cell["source"] != row.source:
            metadata["regbook"]["typed"] = row.source  # Our own pages are safe with it.
        cells.append(cell)
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    metadata = {"kernelspec": kernel, "regbook": observed}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def _outputs_of(row: Row, step: StepResult | None, results: dict[str, Result]) -> list[dict[str, Any]]:
    slot = row.slot
    if slot and slot.kind in (SlotKind.CHECK, SlotKind.TEST):
        result = results[slot.grade_id or ""]
        # A hidden test's traceback would quote it.
        is_public = slot.kind is SlotKind.TEST and slot.full_source.strip() == slot.source.strip()
        shown = step.outputs if step and is_public and result.outcome != Outcome.CORRECT else []
        return [
            *shown,
            _stream("stdout", f"{verdict_heading(Outcome(result.outcome))}. {result.message}".strip()),
        ]
    if step is None:
        return []
    remarks = [
        *(remark.text for remark in step.remarks),
        *([f"{step.stopped} and was stopped"] if step.stopped else []),
    ]
    return [*step.outputs, *(_stream("stderr", f"This cell {remark}.") for remark in remarks)]


def _stream(name: str, text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": name, "text": f"{text}\n"}


def _disarmed(markdown: str) -> str:
    """nbgrader's pages render Markdown with its HTML. A space makes a tag or an odd link plain text."""
    markdown = _IMAGE_TAG.sub(r"![](\1)", markdown)
    markdown = re.sub(r"<(?=[A-Za-z/!?])", "< ", markdown)
    # MathJax's ways into the page.
    markdown = re.sub(r"\\(href|require|style|class|cssId)\b", r"\\ \1", markdown)
    return re.sub(r"\](?=[(:])(?!\((https?://|attachment:|data:image/(png|jpeg);))", "] ", markdown)


def _hidden_test_lines(template: Template) -> list[str]:
    tests = [slot for slot in template.slots if slot.kind is SlotKind.TEST]
    lines = {
        line.strip()
        for slot in tests
        for line in slot.full_source.splitlines()
        if line.strip() not in slot.source
    }
    return sorted((line for line in lines if len(line) >= _SHORTEST_SECRET), key=len, reverse=True)


def _without(secrets: list[str], value: Any) -> Any:
    """A plain nbgrader test runs in the student's process, which can find its text and print it."""
    if isinstance(value, list):
        return [_without(secrets, item) for item in value]
    if isinstance(value, dict):
        return {name: _without(secrets, item) for name, item in value.items()}
    for secret in secrets if isinstance(value, str) else ():
        value = value.replace(secret, "[hidden test]").replace(repr(secret)[1:-1], "[hidden test]")
    return value
