import time

import pytest

from regbook.checks.capture import capture, evaluate
from regbook.checks.key import Question
from regbook.checks.workings import repair

GIVEN = "import numpy as np\np0, p1 = 0.3417, 0.7893\nv = np.array([1.3, 4.7, 2.2, 9.1])\nlog = []"
ODDS = "x = p1 / (1 - p1) / (p0 / (1 - p0))"


@pytest.fixture(autouse=True)
def _no_hurry(monkeypatch):
    monkeypatch.setattr(repair, "_SECONDS", 60)


def repair_of(solution, code, *checks):
    checks = checks or ("x",)
    right, own = {}, {"_ih": [GIVEN, code]}
    exec(f"{GIVEN}\n{solution}", right)
    exec(f"{GIVEN}\n{code}", own)
    question = Question(
        "q", "Q", checks=checks, answers={one: capture(evaluate(one, right)) for one in checks}
    )
    before = {name: repr(value) for name, value in own.items()}
    found = repair.repair_for(question, checks[-1], checks[:-1], own, time.thread_time())
    assert {name: repr(value) for name, value in own.items()} == before
    return found


@pytest.mark.parametrize(
    ("solution", "code", "line", "words"),
    [
        (ODDS, "a = p1 / 1 - p1\nx = a / (p0 / (1 - p0))", "a = p1 / 1 - p1", "the brackets"),
        (ODDS, "x = p1 * (1 - p0) / (p0 * (1 + p1))", "x = p1", "the sign of a term"),
        ("x = v.std()", "x = np.mean((v - v.mean()) ** 2)", "x = np.mean", "a missing square root"),
        ("x = np.sqrt(v).mean()", "x = np.sqrt(v.mean())", "x = np.sqrt", "the order of two steps"),
        ("x = np.mean(v**2) / 7", "x = np.mean(v) ** 2 / 7", "x = np.mean", "where the power stands"),
        ("x = v.std(ddof=1)", "x = np.std(v)", "x = np.std(v)", "`ddof`"),
        ("x = np.percentile(v, 10 * p0)", "x = np.percentile(10 * p0, v)", "x = np", "two arguments"),
        ("x = np.exp(-p0) / 7", "x = np.exp(p0) / 7", "x = np.exp", "a minus sign"),
        ("x = np.log(1 - p0) / 7", "x = (1 - np.log(p0)) / 7", "x = (1", "inside the brackets"),
        ("x = v[v >= 2.2].std()", "x = v[v > 2.2].std()", "x = v", "the comparison"),
        ("x = v.max() / 7", "x = v.argmax() / 7", "x = v.argmax", None),  # Two digits prove nothing.
    ],
)
def test_the_line_and_the_kind_of_slip_are_named(solution, code, line, words):
    found = repair_of(solution, code)
    assert (f"in `{line}" in found and words in found) if words else found is None


@pytest.mark.parametrize(("rows", "is_tried"), [(50, True), (6000, False)])
def test_a_long_table_is_left_alone(rows, is_tried):
    table = f"import pandas as pd\nt = pd.DataFrame({{'a': np.arange({rows}) / 7}})\n"
    assert bool(repair_of(f"{table}x = t.a.std()", f"{table}x = t.a.var()")) == is_tried


def test_no_edit_may_spoil_a_right_value():
    assert repair_of("s = v.sum() / 3\nx = 1 - v.sum() / 4", "s = v.sum() / 3\nx = 1 - s", "s", "x") is None
    assert repair_of("s = v.sum() / 3\nx = 1 - v.sum() / 4", "s = v.sum() / 3\nx = 1 - s", "x") is not None


def test_a_function_is_repaired_inside():
    solution = "def f(a, b):\n    return a.std() / b"
    assert "`s = a.var()`" in repair_of(
        solution, "def f(a, b):\n    s = a.var()\n    return s / b", "f(v, 3)"
    )


@pytest.mark.parametrize(
    "code",
    [
        "x = (log.append(1) or 1) * p1 / (1 + p1) / (p0 / (1 - p0))",
        "x = np.sqrt(v, out=v)[0] * 0 + p1 / (1 + p1) / (p0 / (1 - p0))",
        "x = p1 / (1 + p1)\nx = x / (p0 / (1 - p0))",
        "x = p1 / (1 + p1) / (p0 / (1 + p0))",  # Two slips.
        "x = 7.5",
    ],
)
def test_nothing_is_said_of_code_that_has_effects_or_needs_more_than_one_edit(code):
    assert repair_of(ODDS, code) is None
