import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

from regbook.checks.answers import Form, Kind
from regbook.checks.capture import capture, capture_expressions
from regbook.checks.judge import Outcome, judge
from regbook.checks.key import Mistake, Question

LINE = Question(
    "line",
    "The line",
    checks=("intercept", "slope"),
    answers={"intercept": capture(1.2922), "slope": capture(3.1611)},
    mistakes=(
        Mistake("exchanged", "Exchanged.", answers={"intercept": capture(3.1611), "slope": capture(1.2922)}),
        Mistake("ddof", "Mixed divisors.", answers={"slope": capture(3.3275)}),
    ),
)


def verdict_in(question, **namespace):
    return judge(question, capture_expressions(question.expressions, namespace))


def test_the_four_outcomes():
    assert verdict_in(LINE, intercept=1.2922, slope=3.1611).outcome is Outcome.CORRECT
    assert verdict_in(LINE, slope=...).outcome is Outcome.NOT_ATTEMPTED
    assert verdict_in(LINE, intercept=3.1611, slope=1.2922).mistake.name == "exchanged"
    assert verdict_in(LINE, intercept=1.2922, slope=7).outcome is Outcome.INCORRECT


def test_parts_share_the_points_and_a_mistake_may_earn_more():
    assert verdict_in(LINE, intercept=1.2922, slope=3.1611).credit == 1
    assert verdict_in(LINE, intercept=1.2922, slope=7).credit == 0.5
    assert verdict_in(LINE, intercept=1.2922, slope=3.3275).credit == 0.5
    lenient = replace(LINE, mistakes=(replace(LINE.mistakes[0], credit=0.25),))
    assert verdict_in(lenient, intercept=3.1611, slope=1.2922).credit == 0.25


def test_a_half_answer_is_told_what_is_left_and_may_already_show_a_mistake():
    assert verdict_in(LINE, intercept=1.2922).message == "`slope` has no value yet. `intercept` is right."
    assert verdict_in(LINE, slope=3.33).mistake.name == "ddof"


@pytest.mark.parametrize("mistakes", [{}, {"adjusted": 0.430716}])
def test_naming_a_mistake_does_not_change_what_rounding_earns(verdict_on, mistakes):
    assert verdict_on(0.431, 0.431249, mistakes).outcome is Outcome.CORRECT
    assert verdict_on(0.43, 0.431249, mistakes).outcome is Outcome.UNDECIDED


@pytest.mark.parametrize(
    ("solution", "answer", "outcome"),
    [
        (3733.088, 3730, "correct"),
        (3733.088, 3700, "undecided"),
        (0.03561, 0.036, "correct"),
        (0.00402, 0.004, "correct"),
        (0.03561, 0.04, "undecided"),
        ([-0.03561, 0.00073], [-0.0356, 0.0007], "correct"),
        ([0.5412, 612.34], [1, 612], "undecided"),
        (0.541, 1, "incorrect"),
        (0.0004, 0, "incorrect"),
    ],
)
def test_the_rounding_rule(verdict_on, solution, answer, outcome):
    assert verdict_on(answer, solution).outcome == outcome


def test_a_hidden_question_warns_at_once_of_coarse_rounding(verdict_on):
    assert "three significant digits" in verdict_on(0.54, 0.5412, hidden=True).message
    assert "digits" not in verdict_on(0.541, 0.5412, hidden=True).message


def test_a_named_exchange_is_not_taken_for_another_order(verdict_on):
    solution = pd.Series({"intercept": 1.29, "slope": 3.16})
    assert verdict_on([3.16, 1.29], solution, {"exchanged": [3.16, 1.29]}).mistake.name == "exchanged"


def test_a_hidden_question_confirms_only_the_form(verdict_on):
    assert verdict_on(9.9, 0.5, {"known": 9.9}, hidden=True).outcome is Outcome.RECEIVED
    assert "should be a single number" in verdict_on([1, 2], 0.5, hidden=True).message
    assert "should have 3" in verdict_on([1, 2], [1, 2, 3], hidden=True).message
    assert "chosen from" in verdict_on("c", "a", hidden=True, choices=("a", "b")).message
    assert Question(
        "q", "Q", checks=("x",), answers={"x": capture(0.5)}, hidden=True
    ).for_students().answers == {"x": Form(Kind.NUMBER)}


def test_a_choice_outside_the_list_is_shown_the_list(verdict_on):
    assert (
        verdict_on("maybe", "keep", choices=("Keep", "Drop")).message
        == '`x` must be chosen from `"Keep"`, `"Drop"`.'
    )


def test_a_requirement_is_not_blamed_for_a_wrong_value():
    answers = {"x": capture([1.5, 2.5]), "len(x) == 2": capture(True)}
    question = Question(
        "q", "Q", checks=("x",), requirements={"len(x) == 2": "it has no total"}, answers=answers
    )
    assert "requires" not in verdict_in(question, x=[1.5]).message


def test_zeros_are_not_put_down_to_a_named_mistake(verdict_on):
    verdict = verdict_on([0, 0, 0], [0, 1, 1], {"filled-first": [0, 0, 0]})
    assert verdict.message == "`x` holds one and the same value everywhere."


def test_a_share_is_not_put_down_to_a_number_that_the_code_has_right():
    mistake = Mistake("level", "You used 95%.", answers={"x": capture(283 / 300)}, replaces=[0.9])
    question = Question("q", "Q", checks=("x",), answers={"x": capture(0.89)}, mistakes=(mistake,))
    assert "95%" in judge(question, mistake.answers, ["x = covered(0.95)"]).message
    assert "95%" not in judge(question, mistake.answers, ["x = below(0.9)"]).message


def test_a_choice_draws_a_mistake_only_if_the_other_choices_fit_it():
    agree = Mistake("agree", "They need not agree.", answers={"b": capture("p")})
    answers = {"a": capture("p"), "b": capture("q")}
    question = Question("q", "Q", checks=("a", "b"), choices=("p", "q"), answers=answers, mistakes=(agree,))
    assert "agree" in verdict_in(question, a="p", b="p").message
    assert "agree" not in verdict_in(question, a="q", b="p").message


def test_a_mistake_that_gives_another_checks_value_is_only_offered():
    answers = {"mean": capture(5.8961), "geometric": capture(5.0696)}
    early = Mistake("early", "You took the mean first.", answers={"geometric": answers["mean"]})
    question = Question("q", "Q", checks=tuple(answers), answers=answers, mistakes=(early,))
    assert "yours may be another" in verdict_in(question, mean=5.8961, geometric=5.8961).message


def test_a_mistake_is_only_offered_to_code_that_has_what_it_leaves_out():
    mistake = Mistake("times", "You multiplied it.", answers={"x": capture(0.37125)}, fewer={"Div": 1})
    question = Question("q", "Q", checks=("x",), answers={"x": capture(0.3061)}, mistakes=(mistake,))
    assert judge(question, mistake.answers, ["x = p * ratio"]).message == mistake.message
    assert "may be another" in judge(question, mistake.answers, ["x = odds * ratio / (1 + odds)"]).message


def test_functions_and_requirements():
    question = Question(
        "f",
        "F",
        checks=("double(2.5)",),
        requirements={"sum(double(np.ones(2))) == 4": "It takes an array"},
        answers={"double(2.5)": capture(5), "sum(double(np.ones(2))) == 4": capture(True)},
    )
    assert verdict_in(question, double=lambda x: 2 * x, sum=0, np=None).outcome is Outcome.CORRECT
    assert verdict_in(question, double=lambda x: ...).outcome is Outcome.NOT_ATTEMPTED
    assert "requires that it takes an array" in verdict_in(question, double=lambda x: 5).message
    assert "raised `ZeroDivisionError" in verdict_in(question, double=lambda x: 1 / 0).message


class Hostile:
    def __getattr__(self, name):
        raise RuntimeError(name)


def nested_in_itself():
    values = []
    values.append(values)
    return values


@pytest.mark.parametrize(
    "make",
    [
        Hostile,
        nested_in_itself,
        itertools.count,
        lambda: range(10**30),
        lambda: 10**400,
        lambda: 1j,
        lambda: np.broadcast_to(0.0, (10**6, 10**6)),
        lambda: [[1], [2, 3]],
        lambda: "x" * 10**7,
        lambda: pd,
        pd.DataFrame,
        lambda: pd.Series(pd.date_range("2020", periods=3)),
    ],
)
def test_strange_answers_get_a_verdict(verdict_on, make, capsys, recwarn):
    assert verdict_on(make(), [1.5, 2.5, 3.5]).outcome is Outcome.INCORRECT
    assert (capsys.readouterr().out, list(recwarn)) == ("", [])


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.binary(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=10,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(ANYTHING, st.sampled_from([0.431049, [1.5, 2.5], {"a": 1.5, "b": 2.5}, {"one", "two"}, np.eye(2) / 3]))
def test_any_value_is_told_what_is_off(verdict_on, value, solution):
    verdict = verdict_on(value, solution)
    assert verdict.outcome is Outcome.INCORRECT
    assert verdict.message.startswith("`x` ")


def test_a_reason_that_two_values_share_is_given_once():
    question = Question("q", "Q", checks=("a", "b"), answers={"a": capture(1.234), "b": capture(5.678)})
    message = judge(question, {"a": capture(-1.234), "b": capture(-5.678)}).message
    assert message == "`a` has the right size but the wrong sign. The same goes for `b`."


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [(0.10772, "correct"), (0.10623, "undecided"), (0.10901, "mistake"), (0.1121, "incorrect")],
)
def test_a_person_decides_within_the_wider_tolerance(verdict_on, answer, outcome):
    assert verdict_on(answer, 0.10772, {"named": 0.10901}, undecided=0.025).outcome == outcome


def test_a_check_leaves_alone_what_it_hands_to_the_students_function():
    def spoil(model, table):
        table["x"] = 0.0
        return model.fit(table, [5.0, 6.0]).intercept_

    table = pd.DataFrame({"x": [1.0, 2.0]})
    namespace = {"spoil": spoil, "table": table, "model": LinearRegression().fit(table, [1.0, 2.0])}
    (answer,) = capture_expressions(["spoil(model, table)"], namespace).values()
    assert answer.cells["number"].item() == pytest.approx(5.5)
    assert list(table["x"]) == [1, 2]
    assert namespace["model"].intercept_ == pytest.approx(0)
