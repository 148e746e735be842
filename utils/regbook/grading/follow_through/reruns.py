"""Run a notebook again, a student's or the solution, with a call of `exchange` after some of its checks."""

import ast
import json
import re
from collections.abc import Callable, Collection, Generator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeVar

from regbook.checks.code import Statement, parsed
from regbook.execution.job import Job, JobResult, Step, StepResult
from regbook.grading.follow_through import exchange
from regbook.grading.follow_through.mending import Request
from regbook.grading.follow_through.trace import Trace
from regbook.grading.repair import code
from regbook.grading.schemes.model import Slot, SlotKind

T = TypeVar("T")
# A computation that hands out the jobs it needs, and is sent their results.
Running = Generator[Job, JobResult, T]

_HAS_SIDE_EFFECT = re.compile(r"import|inplace|random|rng|seed")


@dataclass(frozen=True)
class Call:
    function: Callable[..., Any]
    request: Request
    received: bytes | None = None  # JSON from the other process.
    captures: tuple[str, ...] = ()

    def step(self, file: str) -> Step:
        """It leaves no name behind in the notebook."""
        module = f"__import__('importlib').import_module({exchange.__name__!r})"
        arguments = (self.function.__name__, asdict(self.request), file if self.received else None)
        return Step(f"{module}.call(globals(), *{arguments!r})", self.captures, is_test=True)


@dataclass(frozen=True)
class Rerun:
    checks: dict[Slot, StepResult | None]
    calls: dict[Slot, StepResult | None]

    def sent_after(self, slot: Slot) -> dict[str, Any]:
        """What the call returned. Empty if it failed."""
        outputs = step.outputs if (step := self.calls.get(slot)) else []
        try:
            sent = json.loads("".join(one["text"] for one in outputs if one.get("name") == "stdout"))
        except (ValueError, RecursionError):
            return {}
        return sent if isinstance(sent, dict) else {}


def rerun(
    job: Job,
    trace: Trace,
    checked: Collection[Slot],
    calls: Mapping[Slot, Call],
    stopped: Collection[int] = (),
    omitted: Collection[Statement] = (),
) -> Running[Rerun]:
    """Runs only what these questions need, and draws no figure. Each call follows its question's check."""
    slot_at = {trace.judged_at[slot]: slot for slot in (*checked, *calls)}
    left_out = {*stopped, *_idle_steps(trace, slot_at.values())}
    steps: list[Step] = []
    files, check_steps, call_steps = dict(job.files), {}, {}
    for number, step in enumerate(job.steps[: max(slot_at, default=-1) + 1]):
        if (slot := slot_at.get(number)) is None:
            if step.source and number not in left_out:
                nodes = [one.node for one in omitted if trace.steps[trace.row_of[one]] == number]
                steps.append(_without_summaries(replace(step, source=code.without(step.source, nodes))))
            continue
        if slot in checked:
            check_steps[slot] = len(steps)
            steps.append(step)
        if call := calls.get(slot):
            call_steps[slot], file = len(steps), f".regbook-{number}"
            steps.append(call.step(file))
            files |= {file: call.received} if call.received else {}
    ran = yield replace(job, steps=steps, files=files, draws_figures=False)
    return Rerun(*({slot: ran.get(n) for slot, n in found.items()} for found in (check_steps, call_steps)))


def _without_summaries(step: Step) -> Step:
    """To print a regression table takes longer than to fit the model."""
    if ".summary(" not in step.source or ";" in step.source or step.is_test:
        return step
    shown = (one for one in parsed(step.source) if isinstance(one, ast.Expr))
    summaries = [one for one in shown if ".summary(" in code.text_of(one, step.source)]
    return replace(step, source=code.without(step.source, summaries))


def _idle_steps(trace: Trace, slots: Collection[Slot]) -> set[int]:
    needed = {trace.row_of[statement] for slot in slots for statement in trace.route(slot)}
    return {
        number
        for row, number in trace.steps.items()
        if row.slot and row.slot.kind is SlotKind.ANSWER
        if row not in needed and not _HAS_SIDE_EFFECT.search(row.source)
    }
