"""Rebuild a step's result from what a student's process sent, trusting none of it."""

import base64
from typing import Any

from regbook.grading.execution.job import StepResult

SHOWN_TYPES = ("text/plain", "image/png", "image/jpeg")


def checked_result(reply: dict[str, Any], room: int) -> tuple[StepResult, int]:
    """The result, and how much of the room for output is left. Raises if the reply is malformed."""
    result = StepResult(
        answers=dict(reply["answers"]),
        error=None if reply["error"] is None else _text(reply["error"], 100),
        remarks=[_text(remark, 300) for remark in reply["remarks"][:10]],
    )
    for output in map(_checked_output, reply["outputs"]):
        size = len(str(output))
        if size > room:
            result.remarks.append("shows more than a notebook may; the rest was cut")
            break
        room -= size
        result.outputs.append(output)
    return result, room


def _checked_output(output: dict[str, Any]) -> dict[str, Any]:
    kind = output["output_type"]
    if kind == "stream":
        name = "stderr" if output["name"] == "stderr" else "stdout"
        return {"output_type": kind, "name": name, "text": _text(output["text"])}
    if kind == "error":
        lines = [_text(line, 2000) for line in output["traceback"][:10]]
        return {"output_type": kind, "ename": _text(output["ename"], 100), "evalue": "", "traceback": lines}
    data = {"text/plain": _text(output["data"].get("text/plain", ""))}
    for image_type in set(SHOWN_TYPES[1:]) & set(output["data"]):
        # Encoded afresh, as this text goes into an attribute of the formgrader's page.
        data[image_type] = base64.b64encode(base64.b64decode(output["data"][image_type])).decode()
    if kind == "execute_result":
        return {"output_type": kind, "data": data, "metadata": {}, "execution_count": None}
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _text(value: Any, longest: int | None = None) -> str:
    return str(value)[:longest].encode(errors="replace").decode()
