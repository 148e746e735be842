"""A public assignment as a student meets it, with answers written in many ways."""

# One answer to a line reads best.
# ruff: noqa: E501

import shutil

import pytest
from IPython.core.interactiveshell import InteractiveShell

from benchmarks.verdicts import replay
from regbook.authoring.course import Course
from regbook.authoring.masters.assignment import build_assignment
from regbook.authoring.masters.verify import find_loose_checks, find_problems
from regbook.checks import session
from tests.support.notebooks import SMALL_COURSE, master_question

MASTER = (
    """---
regbook: {solutions: public}
---
# Wages

```{code-cell} python
import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.model_selection import train_test_split

import regbook

wages = regbook.load_wages()
train, test = train_test_split(wages, random_state=0)
```

"""
    + master_question(
        1, "With statsmodels.", "model", 'formula = "wage ~ educ"\nmodel = smf.ols(formula, train).fit()'
    )
    + master_question(2, "Labelled by term.", "limits", "limits = model.conf_int()[0]")
    + master_question(
        3, "On `test`.", "bias", 'errors = test["wage"] - model.predict(test)\nbias = errors.mean()'
    )
    + master_question(
        4, "Test it. Call the rest `rest`.", "statistic", "statistic, rest = stats.ttest_1samp(errors, 0)"
    )
    + master_question(5, "With `q=0.9`.", "top", 'top = train["wage"].quantile(q=0.9)', ":tolerance: 0.03\n")
    + master_question(
        6, "Robust.", "slope", 'slope = smf.ols("wage ~ educ + exper", train).fit(cov_type="HC1").bse["educ"]'
    )
    + master_question(
        7, "Do not change `test`.", "spread", "def spread(rows):\n    return rows.wage.std()"
    ).replace("[spread]", "[spread(test)]")
)

WRONG = [
    ("model", "from scipy.stats import linregress\nmodel = linregress(train.educ, train.wage)", "with statsmodels"),
    ("limits", "limits = model.conf_int()[0].to_numpy()", "not the labels"),
    ("limits", "limits = model.bse", "the standard error of each term of `model`"),
    ("limits", "model = smf.ols('wage ~ educ', wages).fit()\nlimits = model.conf_int()[0]", "“1. The model”, which is not right"),
    ("limits", "model = limits = ...", "“1. The model”, which has no answer"),
    ("bias", "bias = (wages['wage'] - model.predict(wages)).mean()", "`wages` stands where"),
    ("bias", "bias = (test.exper - model.predict(test)).mean()", "the column `exper`"),
    ("bias", "bias = (test['wage'] - model.predict(test)).median()", "a median stands"),
    ("bias", "test = wages[:99]\nbias = (test['wage'] - model.predict(test)).mean()", "gives `test` a new value"),
    ("slope", "slope = smf.ols('wage ~ educ + exper', train).fit().bse['educ']", "the default ones"),
    ("slope", "slope = smf.ols('wage ~ educ', train).fit(cov_type='HC1').bse['educ']", "`exper` is left out"),
    ("statistic", "se = errors.std() / np.log(len(errors)) ** 0.5\nstatistic = errors.mean() / se", "One small change in `se = "),
    ("statistic", "statistic = stats.ttest_1samp(errors, 0)[1]", "another item"),
    ("top", "top = train['wage'].quantile(q=0.8)", "another `q`"),
]  # fmt: skip
RIGHT = [
    ("limits", "model = smf.ols('wage ~ educ', train).fit(cov_type='HC1')\nlimits = model.conf_int()[0]"),
    ("bias", "bias = round(np.mean(test.wage.values - model.predict(test).values), 3)"),
]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("public")
    shutil.copytree(SMALL_COURSE, root, dirs_exist_ok=True)
    (root / "solutions" / "wages.md").write_text(MASTER, "utf-8")
    return Course(root)


@pytest.fixture(scope="module")
def assignment(course):
    return build_assignment(course, "wages")


@pytest.fixture(scope="module")
def verdicts(course, assignment):
    cases = [{"assignment": "wages", "question": name, "code": code} for name, code, *_ in WRONG + RIGHT]
    return {case["code"]: case for case in replay(course, cases)}


@pytest.mark.parametrize(("code", "words"), [case[1:] for case in WRONG])
def test_an_unforeseen_slip_is_told_its_reason(verdicts, code, words):
    assert verdicts[code]["outcome"] in ("incorrect", "not_attempted")
    assert words in verdicts[code]["message"]


@pytest.mark.parametrize("code", [code for _, code in RIGHT])
def test_another_route_is_right(verdicts, code):
    assert verdicts[code]["outcome"] == "correct"


def test_loose_checks_are_noted_and_stop_nothing(course, assignment):
    assert find_problems(assignment, course) == []
    first, second, third = map(str, find_loose_checks(assignment.master, assignment.key))
    assert "asks for `rest`, but nothing checks it" in first
    assert "`top` passes when it is 2% off" in second
    assert "`spread` may ignore its argument, as each check gives `test`" in third


def test_a_stuck_student_is_pointed_back_and_can_carry_on_from_the_solution(
    assignment, monkeypatch, tmp_path
):
    shown = []
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setattr(session, "display", shown.append)
    monkeypatch.setattr(session, "clear_output", lambda wait: shown.append("cleared"))
    monkeypatch.setattr(session, "_attempt", None)
    shell = InteractiveShell(user_ns={})
    monkeypatch.setattr(session, "get_ipython", lambda: shell)
    try:
        for cell in assignment.student.cells:
            if cell.cell_type == "code":
                shell.run_cell(cell.source).raise_error()

        shell.run_cell("model.predict(test)")
        assert shown[-2] == "cleared"
        assert repr(shown[-1]).startswith("This cell needs the answer to “1. The model”")
        shell.run_cell('regbook.solution("statistic")')
        code = repr(shown[-1]).partition("\n\n")[2]
        assert "conf_int" not in code
        shell.run_cell(f'{code}\nregbook.check("statistic")').raise_error()
        assert repr(shown[-1]).startswith("Correct")
    finally:
        shell.restore_sys_module_state()
