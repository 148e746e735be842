"""Score the checks on files of labelled answers.

python benchmarks/verdicts.py ANSWERS... [--show wrong|all] [--save RESULTS.json]

A file is either `ASSIGNMENT.py`, as briefs/students.md describes it, or a JSON list of objects with
`assignment`, `question`, `expect` ("right" or "wrong"), `code` and, if you like, `note`. Each answer runs in
place of its answer cell, after the solutions of the questions above.
A reason counts as specific if it says more than that the answer is wrong. Whether it is true takes a reader:
`--show all` prints them.
"""

import argparse
import contextlib
import copy
import io
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from regbook.authoring.course import Course, find_course
from regbook.authoring.masters.assignment import Assignment, build_assignment
from regbook.authoring.masters.master import Role
from regbook.checks.attempt import NotebookWork
from regbook.checks.code import statements_in
from regbook.checks.judge import Outcome

Case = dict[str, Any]


def read_cases(path: Path) -> list[Case]:
    text = path.read_text("utf-8")
    if path.suffix == ".json":
        return json.loads(text)
    _, *parts = re.split(r"^# ?%% *(.+?) *\| *(right|wrong) *\| *(.*)\n", text, flags=re.MULTILINE)
    fields = ("question", "expect", "note", "code")
    answers = (parts[start : start + len(fields)] for start in range(0, len(parts), len(fields)))
    return [{"assignment": path.stem, **dict(zip(fields, answer, strict=True))} for answer in answers]


def replay(course: Course, cases: list[Case]) -> Iterator[Case]:
    """Each case with the `outcome`, `message` and `explained` of its verdict, and its code's `error`."""
    plt.switch_backend("Agg")
    for name in dict.fromkeys(case["assignment"] for case in cases):
        assignment = build_assignment(course, name)
        own = [case for case in cases if case["assignment"] == name]
        if unknown := {case["question"] for case in own} - set(assignment.key.questions):
            raise SystemExit(f"{name} has no question {', '.join(sorted(unknown))}")
        with plt.rc_context(), contextlib.chdir(assignment.master.path.parent):
            yield from _replay_assignment(assignment, own)


def _replay_assignment(assignment: Assignment, cases: list[Case]) -> Iterator[Case]:
    namespace: dict[str, Any] = {"display": print, "_ih": []}
    work = NotebookWork(assignment.key)
    for item in assignment.master.cells:
        if not item.is_code or item.role not in (Role.GIVEN, Role.ANSWER):
            continue
        for case in cases if item.role is Role.ANSWER else []:
            if case["question"] == item.question:
                question = assignment.key.questions[case["question"]]
                with _undone_afterwards(namespace, case["code"]):
                    for earlier in assignment.key.foundations_of(question):  # Their values are copies now.
                        if not earlier.names_reused:
                            work.check(earlier, namespace)
                    error = _run(case["code"], namespace)
                    verdict = work.check(question, namespace)
                found = {name: getattr(verdict, name) for name in ("outcome", "message", "explained")}
                yield {**case, **found, "error": error}
        _run(item.cell.source, namespace)
        if item.role is Role.ANSWER and item.question:
            work.check(assignment.key.questions[item.question], namespace)
        plt.close("all")


def _run(code: str, namespace: dict[str, Any]) -> str | None:
    namespace["_ih"] = [*namespace["_ih"], code]
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        try:
            exec(code, namespace)
        except Exception as error:
            return repr(error)
    return None


@contextlib.contextmanager
def _undone_afterwards(namespace: dict[str, Any], code: str) -> Iterator[None]:
    before, random_state = dict(namespace), np.random.get_state()
    for name in {name for statement in statements_in(code) for name in statement.reads} & set(before):
        if type(before[name]).__module__.startswith(("pandas", "numpy", "sklearn", "builtins")):
            with contextlib.suppress(Exception):  # A module has no copy.
                namespace[name] = copy.deepcopy(before[name])
    yield
    namespace.clear()
    namespace.update(before)
    np.random.set_state(random_state)
    plt.close("all")


def result_of(case: Case) -> str:
    if case["outcome"] == Outcome.UNDECIDED:
        return "undecided"
    if case["outcome"] == Outcome.CORRECT:
        return "accepted"
    return (
        "rejected" if case["expect"] == "right" else "specific reason" if case["explained"] else "no reason"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("answers", type=Path, nargs="+")
    parser.add_argument("--show", choices=["wrong", "all"], help="the verdicts to print")
    parser.add_argument("--save", type=Path, help="write each answer with its verdict")
    options = parser.parse_args()
    replayed = list(replay(find_course(), [case for path in options.answers for case in read_cases(path)]))
    for case in replayed:
        is_good = (case["expect"], result_of(case)) in (("right", "accepted"), ("wrong", "specific reason"))
        if options.show == "all" or (options.show and not is_good):
            label = f"{case['question']}, {case['expect']} ({case.get('note', '')})"
            failure = f" [{case['error'][:80]}]" if case["error"] else ""
            print(f"{label}: {result_of(case)}. {case['message']}{failure}")
    for expect in ("right", "wrong"):
        counts = Counter(result_of(case) for case in replayed if case["expect"] == expect)
        shares = [
            f"{result} {count} ({count / counts.total():.1%})" for result, count in counts.most_common()
        ]
        print(f"{counts.total()} {expect} answers: {', '.join(shares)}")
    print(f"The code of {sum(bool(case['error']) for case in replayed)} answers raised an error")
    if options.save:
        options.save.write_text(json.dumps(replayed, indent=1), "utf-8")
