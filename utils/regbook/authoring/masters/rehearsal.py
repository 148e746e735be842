"""Rehearse a master: run its solution, mistakes, alternatives and blank, and keep what each gave."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import psutil

from regbook.authoring.fingerprint import cached_text, digest, fingerprint
from regbook.authoring.masters.master import Master, MasterCell, Role
from regbook.authoring.masters.stubs import solution_regions, stubs_for
from regbook.authoring.myst import SourceError
from regbook.authoring.scratch import work_environment
from regbook.checks.answers import decode_answer
from regbook.checks.capture import notebook_names
from regbook.checks.code import free_names, statements_in
from regbook.checks.key import Answers, Slip
from regbook.execution.job import MEGABYTE, ExecutionFailure, Job, Limits, RemarkKind, Step, StepResult
from regbook.execution.preload import preload_for
from regbook.execution.supervisor import run_job
from regbook.locations import PACKAGE

# The author's own code: the limits only end a runaway.
_LIMITS = Limits(
    1800,
    memory=psutil.virtual_memory().total // 2,
    threads=4096,
    scratch_size=2**20 * MEGABYTE,
    cell_text=MEGABYTE,
    restarts=0,
)
_SECONDS_FOR_SLIPS = 15  # Of one question. Past this, it and those below it go without.
_ENGINE = [
    *sorted((PACKAGE / "execution").glob("*.py")),
    *sorted(Path(__file__).with_name("slips").glob("*.py")),
]


@dataclass(frozen=True)
class CellRun:
    cell: MasterCell
    answers: Answers
    error: tuple[int, str] | None
    warnings: list[str]


@dataclass(frozen=True)
class Rehearsal:
    first: list[CellRun]  # Every code cell.
    again: list[CellRun]  # The given and answer cells, as a student with the right answers runs them.
    blank: list[CellRun]
    slips: dict[str, dict[str, list[Slip]]]  # By question and check.


def rehearse(master: Master, edition: str, cache: Path) -> Rehearsal:
    code = [item for item in master.cells if item.is_code]
    handed_out = [item for item in code if item.role in (Role.GIVEN, Role.ANSWER)]
    orders = [_alternatives_before_answers(code), handed_out, handed_out]
    passes = [[step_of(master, item, blank=n == 2) for item in order] for n, order in enumerate(orders)]
    preload = preload_for("\n".join(item.cell.source for item in handed_out), edition)
    slips = _SlipSteps.of(master, handed_out)

    def run() -> str:
        files = {name: path.read_bytes() for name, path in master.files.items()}
        job = Job(
            [], files, preload, _LIMITS, sandbox=False, environment=work_environment(), draws_figures=False
        )
        first = _run_pass(master, replace(job, steps=passes[0]))
        steps = [step for pair in zip(passes[1], slips.after_each_cell, strict=True) for step in pair]
        again = _run_pass(master, replace(job, steps=[*steps, *slips.at_end.values()], reverses_sets=True))
        blank = _run_pass(master, replace(job, steps=passes[2]))
        runs = [list(map(_plain, results)) for results in (first, again[: len(steps) : 2], blank)]
        tried = zip(slips.at_end, again[len(steps) :], strict=False)
        return json.dumps([runs, {question: _printed(result) for question, result in tried}])

    key = digest(repr([passes, slips]), fingerprint([*_ENGINE, *master.files.values()], preload.edition))
    runs, printed = json.loads(cached_text(cache / "keys", f"{master.name}-{edition}", key, run))
    first, again, blank = (
        # A pass ends early if its process does.
        [_cell_run(item, raw) for item, raw in zip(order, results, strict=False)]
        for order, results in zip(orders, runs, strict=True)
    )
    return Rehearsal(first, again, blank, {question: _slips_in(text) for question, text in printed.items()})


def without_consequences(runs: list[CellRun]) -> Iterator[CellRun]:
    """Leaves out the cells that read what a failed cell should have made."""
    spoilt: set[str] = set()
    failed_questions: set[str | None] = set()
    for run in runs:
        item, statements = run.cell, statements_in(run.cell.cell.source)
        checked = {name for check in run.answers for name in notebook_names(check)}
        made = {name for statement in statements for name in statement.binds | statement.sets_items_of}
        follows = bool((free_names(statements) | (checked - made)) & spoilt)
        if not follows and not (item.role is Role.MISTAKE and item.question in failed_questions):
            yield run
        if item.role in (Role.MISTAKE, Role.ALTERNATIVE):
            continue
        if run.error and not statements:  # What a cell with a syntax error would have made is unknown.
            return
        spoilt = spoilt | made if follows or run.error else spoilt - made
        if item.role is Role.ANSWER and (follows or run.error):
            failed_questions.add(item.question)


@dataclass(frozen=True)
class _SlipSteps:
    after_each_cell: list[Step]
    at_end: dict[str, Step]  # By question.

    @classmethod
    def of(cls, master: Master, cells: list[MasterCell]) -> "_SlipSteps":
        module = "__import__('importlib').import_module('regbook.authoring.masters.slips')"  # Binds no name.
        steps = cls([], {})
        known: set[str] = set()
        for number, item in enumerate(cells, start=1):
            if item.role is Role.GIVEN or item.question is None:
                known.update(re.findall(r"\w+", item.cell.source))
                steps.after_each_cell.append(Step())
                continue
            checks, code = (
                master.questions[item.question].checks,
                [cell.cell.source for cell in cells[:number]],
            )
            known.update(
                re.findall(r"\w+", " ".join([*checks, *re.findall("`.+?`", master.prompt_of(item.question))]))
            )
            steps.after_each_cell.append(Step(f"{module}.remember({item.question!r}, globals())"))
            steps.at_end[item.question] = Step(
                f"{module}.print_slips{item.question, code, list(checks), sorted(known)}",
                seconds=_SECONDS_FOR_SLIPS,
            )
        return steps


def _printed(result: StepResult) -> str:
    return "".join(output["text"] for output in result.outputs if output.get("name") == "stdout")


def _slips_in(printed: str) -> dict[str, list[Slip]]:
    slips: dict[str, list[Slip]] = {}
    for check, slip in json.loads(printed or "[]"):
        slips.setdefault(check, []).append(Slip(*slip))
    return slips


def _alternatives_before_answers(cells: list[MasterCell]) -> list[MasterCell]:
    """An alternative must not see the solution, or it could pass by doing nothing."""
    order: list[MasterCell] = []
    for item in cells:
        if item.role is Role.ANSWER:
            order += [
                other for other in cells if other.role is Role.ALTERNATIVE and other.question == item.question
            ]
        if item.role is not Role.ALTERNATIVE:
            order.append(item)
    return order


def step_of(master: Master, item: MasterCell, *, blank: bool) -> Step:
    if item.question is None or item.role not in (Role.ANSWER, Role.MISTAKE, Role.ALTERNATIVE):
        return Step(item.cell.source)
    question = master.questions[item.question]
    lines = item.cell.source.split("\n")
    if blank:
        stubs = zip(solution_regions(item.cell.source), stubs_for(item.cell.source, question), strict=True)
        for region, stub in reversed(list(stubs)):
            marker = lines[region.start - 1]
            indent = marker[: len(marker) - len(marker.lstrip())]
            lines[region.start : region.stop] = [indent + line for line in stub.split("\n")]
    return Step("\n".join(lines), tuple(question.expressions), is_undone=item.role is not Role.ANSWER)


def _run_pass(master: Master, job: Job) -> list[StepResult]:
    try:
        return list(run_job(job).values())
    except ExecutionFailure as failure:
        raise SourceError(master.path, 1, f"this master could not be run: {failure}.") from None


def _plain(result: StepResult) -> dict[str, Any]:
    return {"answers": result.answers, "error": _error_of(result), "warnings": result.warnings}


def _error_of(result: StepResult) -> tuple[int, str] | None:
    """The line in the cell, and what went wrong. A master may rely on nothing that grading passes over."""
    passed_over = [
        remark.text
        for remark in result.remarks
        if remark.kind not in (RemarkKind.HARMLESS, RemarkKind.VERSION)
    ]
    if problem := result.stopped or next(iter(passed_over), None):
        return 1, f"it {problem}"
    return (result.error.line, result.error.message or result.error.name) if result.error else None


def _cell_run(item: MasterCell, raw: dict[str, Any]) -> CellRun:
    answers = {name: decode_answer(answer) for name, answer in raw["answers"].items()}
    error = (item.line + raw["error"][0] - 1, raw["error"][1]) if raw["error"] else None
    return CellRun(item, answers, error, raw["warnings"])
