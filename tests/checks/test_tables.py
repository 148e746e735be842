import re
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats

from regbook.checks.capture import capture
from regbook.checks.judge import Outcome
from regbook.checks.key import Demand

SLOPES = pd.Series({"const": 0.540912, "unemployment": -0.035617, "log_income": 0.055641})
RESIDUALS = pd.Series(np.random.default_rng(0).normal(size=50), index=np.arange(50)[::-1] * 3)
TABLE = pd.DataFrame({"estimate": SLOPES, "error": [0.21134, 0.0017421, 0.018933]})
COUNTS = np.array([[40, 7], [3, 562]])

SAME = [
    (
        0.431049,
        [np.float32(0.431049), [0.431049], np.array([[0.431049]]), pd.Series([0.431049]), 0.431, "0.43105"],
    ),
    (0.25, [Fraction(1, 4), Decimal("0.25"), pd.DataFrame([[0.25]])]),
    (True, [np.True_, 1, pd.Series([True])]),
    (float("nan"), [np.nan]),
    ("Reject", ["reject", " REJECT ", ["reject"], np.str_("reject")]),
    ({"a", "b"}, [["B", "a"], ("a", "b"), pd.Index(["b", "a"]), {"a": 1, "b": 2}.keys()]),
    (
        SLOPES,
        [
            SLOPES.to_numpy(),
            SLOPES.to_numpy()[None, :],
            SLOPES.to_numpy()[[2, 0, 1]],
            SLOPES[::-1],
            SLOPES.to_dict(),
            SLOPES.to_frame().T,
            SLOPES.reset_index(),
            SLOPES.astype("Float64"),
            SLOPES.round(3),
            pd.Series({"np.log(income)": 0.055641, "Intercept": 0.540912, "Unemployment": -0.035617}),
            {name: np.array([value]) for name, value in SLOPES.items()},
        ],
    ),
    (
        RESIDUALS,
        [
            RESIDUALS.sort_values(),
            RESIDUALS.reset_index(drop=True),
            list(RESIDUALS),
            RESIDUALS.sort_index().reset_index(),
            RESIDUALS.round(3),
        ],
    ),
    (
        TABLE,
        [
            TABLE.T,
            TABLE.to_numpy(),
            TABLE.iloc[::-1, ::-1],
            TABLE.assign(t=1.0),
            TABLE.reset_index(),
            TABLE.style,
            TABLE.iloc[::-1, ::-1].set_axis(["a", "b", "c"]).set_axis(["se", "coef"], axis=1),
        ],
    ),
    (COUNTS, [COUNTS.tolist(), pd.DataFrame(COUNTS, [False, True], [False, True]), sparse.csr_array(COUNTS)]),
]

DIFFERENT = [
    (0.431049, -0.431049, "wrong sign"),
    (0.431049, 43.1049, "power of ten"),
    (0.431049, 0.433, "not the expected"),
    (0.431049, np.nan, "NaN"),
    (0.431049, "large", "a single number"),
    (0.431049, [1, 2], "is 2 values, but should be a single number"),
    (0.431049, np.mean, "a function"),
    (0.431049, None, "`None`"),
    (21613, 21612, "off by exactly 1"),
    (21613.0, 21600, "not the expected"),
    (True, 0.3, "True or False"),
    (["a", "b"], ["b", "a"], "not the expected"),
    (["a", "b"], {"a", "b"}, "no order"),
    ({"a", "b"}, {"a"}, "not complete"),
    ({"r2": 0.5, "mse": 6e10}, {"r2": 0.6, "mse": 6e10}, "wrong for `r2`"),
    (SLOPES, SLOPES[1:], "lacks the constant"),
    (SLOPES, SLOPES.set_axis(SLOPES.index[::-1]), "wrong labels"),
    (RESIDUALS, RESIDUALS + 2, "same amount"),
    (RESIDUALS, RESIDUALS * 3.21, "same factor"),
    (RESIDUALS, np.sort(RESIDUALS), "wrong order"),
    (RESIDUALS, np.zeros((600, 600)), "column with a flat vector"),
    (TABLE, TABLE.assign(error=1.0), "wrong for `error`"),
    (0.431049, 0.431049**2, "the square of"),
    (0.431049, 1 - 0.431049, "complement"),
    (np.pi, np.pi * 611 / 612, "degrees of freedom"),
    (np.pi, np.pi * 612, "such as n or"),
    (0.19325, 773, "is a count"),
    (10, 1000, "not the expected"),
    ([1.234, 1.567], [1.567, 1.234], "wrong order"),
    ([1.1, 2.3, 3.7], [1.1 * 0.88, 2.3, 3.7 * 1.08], "wrong in 2 of"),
    ({"precision": 0.912, "recall": 0.971}, {"prec": 0.971, "rec": 0.912}, "wrong labels"),
    (SLOPES, SLOPES.set_axis(["b0", "linc", "unemp"]), "wrong labels"),
    (COUNTS, COUNTS.T, "rows and columns exchanged"),
]


@pytest.mark.parametrize(
    ("solution", "answer"), [(key, answer) for key, answers in SAME for answer in answers]
)
def test_any_container_passes(verdict_on, solution, answer):
    verdict = verdict_on(answer, solution)
    assert verdict.outcome is Outcome.CORRECT, verdict.message


@pytest.mark.parametrize(("solution", "answer", "words"), DIFFERENT)
def test_a_wrong_answer_is_told_what_is_off(verdict_on, solution, answer, words):
    verdict = verdict_on(answer, solution)
    assert verdict.outcome is Outcome.INCORRECT
    assert words in verdict.message
    numbers = capture(solution).cells["number"]
    said = [float(number.replace(",", "")) for number in re.findall(r"\d[\d,]*\.?\d*", verdict.message)]
    assert not any(np.isclose(number, abs(numbers[numbers != 1]), rtol=0.01).any() for number in said)


def test_labels_and_order_count_where_the_prompt_states_them(verdict_on):
    labelled = {"demands": (Demand.LABELS,)}
    assert verdict_on(SLOPES.set_axis(["b0", "unemp", "linc"]), SLOPES, **labelled).outcome == "correct"
    assert "not the labels" in verdict_on(SLOPES.to_numpy(), SLOPES, **labelled).message
    assert verdict_on(SLOPES.set_axis(["a", "b", "c"]), SLOPES, **labelled).outcome == "undecided"
    assert "wrong order" in verdict_on(SLOPES.to_numpy()[::-1], SLOPES, demands=(Demand.ORDER,)).message


def test_an_interval_may_use_the_normal_quantile_only_with_many_rows(verdict_on):
    def interval(quantile):
        return 0.02 + quantile * np.array([-0.009, 0.009])

    assert verdict_on(interval(1.96), interval(stats.t.ppf(0.975, 3051))).outcome == "correct"
    assert (
        "too narrow"
        in verdict_on(interval(1.96), interval(stats.t.ppf(0.975, 65)), title="An interval").message
    )


def test_a_tiny_p_value_is_told_from_zero_only_on_request(verdict_on):
    assert verdict_on(0.0, 9.1e-29).outcome is Outcome.CORRECT
    assert verdict_on(0.0, 9.1e-29, absolute=0).outcome is Outcome.INCORRECT
    assert verdict_on(3e-12, 9.1e-29, absolute=0).message == "`x` is not the expected answer."


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.floats(1e-6, 1e12) | st.floats(-1e12, -1e-6), min_size=1, max_size=8), st.randoms())
def test_named_values_pass_in_any_order_and_fail_when_one_is_two_percent_off(verdict_on, values, draw):
    solution = pd.Series(values, [f"term{number}" for number in range(len(values))])
    shuffled = solution.sample(frac=1, random_state=draw.randrange(100))
    off = solution.copy()
    off[solution.abs().idxmax()] *= 1.02

    assert verdict_on(shuffled, solution).outcome is Outcome.CORRECT
    assert verdict_on(shuffled.to_numpy(), solution).outcome is Outcome.CORRECT
    assert verdict_on(off, solution).outcome is Outcome.INCORRECT


@pytest.mark.parametrize(
    ("given", "solution", "words"),
    [
        (np.array([True, False]), [0.013, 0.4], "True or False"),
        ([9.1, 1.23, 4.56, 7.89], [1.23, 4.56, 7.89, 2.2], "one place away"),
        ((np.ones(3), np.ones((2, 2)), 2), [1.5, 2.5, 3.5], "tuple of 3"),
        (0.0123456, 123.456, "power of ten"),
        (37 / 211, 37, "is a share"),
        (3.2, 64.0, "is not the expected answer"),
    ],
)
def test_a_reason_says_no_more_than_the_values_show(verdict_on, given, solution, words):
    assert words in verdict_on(given, solution).message


def test_a_choice_needs_no_article(verdict_on):
    choices = ("the intercept", "the slope")
    assert verdict_on("Intercept", "the intercept", choices=choices).credit == 1
    assert verdict_on("slope", "the intercept", {"other": "the slope"}, choices=choices).mistake


def test_a_further_column_of_text_does_not_displace_an_index(verdict_on):
    solution = pd.DataFrame({"aic": [9.1, 7.2], "bic": [9.9, 8.4]}, index=pd.Index([1, 2], name="size"))
    answer = solution.assign(terms=["a", "a, b"])[["terms", "aic", "bic"]]
    assert verdict_on(answer, solution, demands=(Demand.LABELS,)).outcome is Outcome.CORRECT
