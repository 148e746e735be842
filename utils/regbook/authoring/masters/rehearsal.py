"""Rehearse a master: run its solution, mistakes, alternatives and blank, and keep what each gave."""

import json
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from regbook.authoring.fingerprint import cached_text, digest, fingerprint
from regbook.authoring.masters import runner
from regbook.authoring.masters.master import Master, MasterCell, Role
from regbook.authoring.masters.runner import Step
from regbook.authoring.masters.stubs import solution_regions, stubs_for
from regbook.authoring.myst import SourceError
from regbook.authoring.scratch import make_work_folder, work_environment
from regbook.checks.answers import decode_answer
from regbook.checks.key import Answers

_TIME_LIMIT = 1800


@dataclass(frozen=True)
class Result:
    cell: MasterCell
    answers: Answers
    error: tuple[int, str] | None
    warnings: list[str]


@dataclass(frozen=True)
class Rehearsal:
    first: list[Result]  # Every code cell.
    again: list[Result]  # The given and answer cells, as a student with the right answers runs them.
    blank: list[Result]


def rehearse(master: Master, edition: str, cache: Path) -> Rehearsal:
    code = [item for item in master.cells if item.is_code]
    handed_out = [item for item in code if item.role in (Role.GIVEN, Role.ANSWER)]
    orders = [_alternatives_before_answers(code), handed_out, handed_out]
    passes = [[step_of(master, item, blank=n == 2) for item in order] for n, order in enumerate(orders)]
    request = json.dumps([[asdict(step) for step in steps] for steps in passes])
    key = digest(request, fingerprint([Path(runner.__file__), *master.files.values()], edition))
    outcome = cached_text(cache / "keys", f"{master.name}-{edition}", key, lambda: _run(master, request))
    return Rehearsal(
        *(
            [
                Result(
                    item,
                    {n: decode_answer(a) for n, a in raw["answers"].items()},
                    raw["error"],
                    raw["warnings"],
                )
                for item, raw in zip(order, results, strict=False)  # A pass ends at its first error.
            ]
            for order, results in zip(orders, json.loads(outcome), strict=True)
        )
    )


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
        return Step(item.cell.source, item.line)
    question = master.questions[item.question]
    lines = item.cell.source.split("\n")
    if blank:
        stubs = zip(solution_regions(item.cell.source), stubs_for(item.cell.source, question), strict=True)
        for region, stub in reversed(list(stubs)):
            marker = lines[region.start - 1]
            indent = marker[: len(marker) - len(marker.lstrip())]
            lines[region.start : region.stop] = [indent + line for line in stub.split("\n")]
    return Step("\n".join(lines), item.line, question.expressions, is_trial=item.role is not Role.ANSWER)


def _run(master: Master, request: str) -> str:
    with tempfile.TemporaryDirectory() as temporary:
        work, passes, results = (Path(temporary, name) for name in ("work", "passes.json", "results.json"))
        make_work_folder(work, {name: path.read_bytes() for name, path in master.files.items()})
        passes.write_text(request, "utf-8")
        try:
            finished = subprocess.run(
                [sys.executable, "-P", "-m", runner.__name__, passes, results],
                cwd=work,
                env=work_environment(MPLBACKEND="Agg", PYTHONUTF8="1"),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_TIME_LIMIT,
            )
        except subprocess.TimeoutExpired:
            raise SourceError(
                master.path, 1, f"this master ran for over {_TIME_LIMIT // 60} minutes."
            ) from None
        if not results.is_file():
            last_words = finished.stderr.decode(errors="replace")[-1000:]
            raise SourceError(master.path, 1, f"Python ended while running this master. {last_words}")
        return results.read_text("utf-8")
