import json

import pytest

from regbook.authoring.masters import slips
from regbook.checks.capture import capture
from regbook.checks.key import Question, Slip
from regbook.checks.slips import slip_behind
from regbook.checks.workings.route import Route
from regbook.checks.workings.solution import UNKNOWN

GIVEN = """
import numpy as np, pandas as pd, statsmodels.formula.api as smf
from itertools import combinations
from scipy import stats
from sklearn.linear_model import Ridge
rng = np.random.default_rng(1)
t = pd.DataFrame(rng.uniform(1, 9, size=(41, 3)), columns=["y", "a", "b"]).round(1)
t.loc[0, "a"] = 4
"""
ERROR = "squares = ((t.y - t.y.mean()) ** 2).sum()\nx = np.sqrt(squares / (len(t) - 1))"
SLOPE = "x = smf.ols('y ~ np.log(a) + b', t).fit().params['b']"
SLOPES = "halves = [t[:20], t[20:]]\nx = [np.polyfit(g.a, g.y, 1)[0] for g in halves]"
RMSE = "e = t.y - t.a\nx = np.sqrt(np.mean(e**2))"


def reason_for(solution, wrong, capsys, *, is_code_seen=False):
    namespace = {}
    exec(f"{GIVEN}\n{solution}", namespace)
    slips.remember("q", namespace)
    slips.print_slips("q", [GIVEN, solution], ["x"], ["t"])
    found = [Slip(*slip) for _, slip in json.loads(capsys.readouterr().out)]
    question = Question("q", "Q", checks=("x",), slips={"x": found})
    route = Route(["x"], [f"x = {wrong}"] if is_code_seen else [], UNKNOWN)
    return slip_behind(question, "x", {"x": capture(eval(wrong, namespace))}, ["x"], route)


@pytest.mark.parametrize(
    ("solution", "wrong", "words"),
    [
        (ERROR, "t.y.std(ddof=0)", "off by 1"),
        (ERROR, "t.y.var()", "square root is left out"),
        (ERROR, "np.sqrt(squares / 41 - 1)", "brackets"),
        (SLOPE, "smf.ols('y ~ a + b', t).fit().params['b']", "logarithm"),
        (SLOPE, "smf.ols('y ~ np.log(a) + b', t).fit().params.iloc[1]", "wrong item"),
        (SLOPE, "smf.ols('y ~ np.log(a) + b - 1', t).fit().params['b']", "no constant"),
        (SLOPE, "smf.ols('y ~ b', t).fit().params['b']", "`np.log(a)` is left out"),
        (SLOPES, "[np.polyfit(g.y, g.a, 1)[0] for g in halves]", "changed places"),
        (RMSE, "np.sqrt(e.mean() ** 2)", "the square is taken after averaging"),
        (RMSE, "np.sqrt((e**2).sum()) / 41", "outside the root"),
        ("x = np.exp(t.y).mean()", "np.exp(t.y.mean())", "the exponential is taken after averaging"),
        ("x = 2 * stats.t.sf(abs(-1.7), 9)", "stats.t.sf(1.7, 9)", "only one tail"),
        ("x = 2 * stats.t.sf(abs(-1.7), 9)", "2 * stats.t.cdf(1.7, 9)", "an absolute value is left out"),
        ("x = np.exp(t.y.mean()) - 1", "np.exp(t.y.mean() - 1)", "inside `exp`"),
        ("x = 1.5 ** t.y.mean()", "np.exp(0.5 * t.y.mean())", "a relative change"),
        ("x = Ridge().fit(t[['a']], t.y)", "Ridge().fit(t[['y']], t.a)", "the predictor are exchanged"),
        ("x = t.y[t.a < 4]", "t.y[t.a <= 4]", "boundary"),
        (RMSE, "e.std()", "as in a variance"),
        ("x = np.exp(t.y / 2) / np.exp(t.y / 2).sum()", "np.exp(t.y) / np.exp(t.y).sum()", "a division"),
        ("x = np.log(0.2 / 0.8)", "np.log(0.2)", "in place of its odds"),
        ("x = t.y.corr(t.a)", "t.y.corr(t.a, method='spearman')", "ranks"),
        ("u = np.arange(900)\nx = (u > 122).sum()", "(u <= 122).sum()", "opposite rows"),
        ("x = t.y[t.a < 4].mean()", "t.y[t.a <= 4].mean()", "boundary"),
        ("u = np.arange(123)\nx = (u > 100).sum()", "len(u > 100)", "every row is counted"),
        ("x = t.y.std() / t.a.std()", "t.y.var() / t.a.var()", "a variance"),
        ("x = t['y'] / t['a']", "(t.a / t.y)[::-1]", "upside down"),
        ("u = t.copy()\nu['d'] = u['y'] - u['a']\nx = u['d'].mean()", "(t.y + t.a).mean()", "wrong sign"),
    ],
)
def test_a_slip_is_named_whatever_the_route_to_it(solution, wrong, words, capsys):
    assert words in reason_for(solution, wrong, capsys)


@pytest.mark.parametrize(
    ("solution", "wrong"),
    [
        (ERROR, "t.y.var() * 1.0001"),
        ("t['y'] = t['y'] - t['a']\nx = t['y'].mean()", "(t.y + t.a).mean()"),  # It cannot be run again.
        ("x = (t[['y', 'a']] > 4.5).sum() * 1.2345", "[0, 0]"),  # Many a slip leaves zeros.
        (
            "x = [t.y.std(), t.a.mean(), t.b.mean()]",
            "[t.b.mean(), t.a.mean(), t.y.var()]",
        ),  # In other places.
        ("x = len(t) - 1", "41"),  # Too few digits to tell one route from another.
        ("x = 1 / (1 + np.exp(-t.y.mean()))", "0.99999999"),
    ],
)
def test_no_slip_is_guessed(solution, wrong, capsys):
    assert reason_for(solution, wrong, capsys) is None


def test_a_slip_that_makes_a_loop_all_but_endless_is_given_up(capsys):
    solution = "few = t[:9]\nx = np.mean([sum(pair) for pair in combinations(few.y, len(few) // 2)]) / 7"
    assert "a median" in reason_for(solution, "np.median([*map(sum, combinations(few.y, 4))]) / 7", capsys)


@pytest.mark.parametrize(
    ("solution", "wrong", "words"),
    [
        ("x = t.y.mean() / 7", "t.y.median() / 7", "a median"),
        ("x = t.y.mean() / 7", "t.y.quantile(0.5) / 7", None),
        (ERROR, "t.y.var()", "square root is left out"),
        (ERROR, "np.sqrt(t.y.var() ** 2)", None),
    ],
)
def test_a_slip_is_not_named_against_the_students_code(solution, wrong, words, capsys):
    found = reason_for(solution, wrong, capsys, is_code_seen=True)
    assert words in found if words else found is None


def test_a_slip_is_said_of_the_solution_and_not_of_the_students_code(capsys):
    assert reason_for(ERROR, "t.y.var()", capsys).startswith("matches what the solution gives when")
