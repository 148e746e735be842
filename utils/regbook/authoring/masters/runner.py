"""Run a master's code in a process of its own. As a module, it takes PASSES.json and RESULTS.json."""

import contextlib
import copy
import json
import sys
import traceback
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_FILENAME = "<master>"
_MUTABLE_LIBRARIES = ("pandas", "numpy", "sklearn", "matplotlib")


@dataclass(frozen=True)
class Step:
    source: str
    line: int
    expressions: list[str] = field(default_factory=list)
    is_trial: bool = False  # Later steps do not see what a trial did.


def run_pass(steps: list[Step]) -> list[dict[str, Any]]:
    """Run from a fresh namespace, until a step that is no trial fails."""
    import matplotlib.pyplot as plt

    namespace: dict[str, Any] = {"__name__": "__main__", "display": print}
    results = []
    with plt.rc_context():
        for step in steps:
            with undone_afterwards(namespace, step) if step.is_trial else contextlib.nullcontext():
                results.append(_run_step(step, namespace))
            plt.close("all")
            if results[-1]["error"] and not step.is_trial:
                break
    return results


def _run_step(step: Step, namespace: dict[str, Any]) -> dict[str, Any]:
    from regbook.checks.answers import encode_answer
    from regbook.checks.capture import capture_expressions

    failure = None
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
        try:
            exec(compile("\n" * (step.line - 1) + step.source, _FILENAME, "exec"), namespace)
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            line = next((frame.lineno for frame in frames if frame.filename == _FILENAME), step.line)
            failure = [line, f"{type(error).__name__}: {error}".removesuffix(": ")]
    answers = capture_expressions(step.expressions, namespace)
    return {
        "error": failure,
        "warnings": [f"{warning.category.__name__}: {warning.message}" for warning in caught],
        "answers": {name: encode_answer(answer) for name, answer in answers.items()},
    }


@contextlib.contextmanager
def undone_afterwards(namespace: dict[str, Any], step: Step) -> Iterator[None]:
    # The same dictionary is used and restored, since the master's functions look their globals up in it.
    import numpy as np

    before, random_state = dict(namespace), np.random.get_state()
    copies: dict[int, Any] = {}
    for name in set(compile(step.source, _FILENAME, "exec").co_names) & set(namespace):
        value = namespace[name]
        if isinstance(value, list | dict | set) or type(value).__module__.startswith(_MUTABLE_LIBRARIES):
            with contextlib.suppress(Exception):  # A list of fitted formula models, for one, has no copy.
                namespace[name] = copy.deepcopy(value, copies)
    yield
    namespace.clear()
    namespace.update(before)
    np.random.set_state(random_state)


if __name__ == "__main__":
    passes = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    outcome = [run_pass([Step(**step) for step in steps]) for steps in passes]
    Path(sys.argv[2]).write_text(json.dumps(outcome), "utf-8")
