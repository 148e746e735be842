"""A reason names a cause only where the values leave no doubt of it."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import special, stats
from sklearn.linear_model import LinearRegression, PoissonRegressor, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from regbook.checks.capture import capture, capture_expressions
from regbook.checks.code import statements_in
from regbook.checks.judge import Outcome, judge
from regbook.checks.key import Demand, Mistake, Question, Slip
from regbook.checks.workings.solution import solution_workings

RATIO = np.exp([0.31 - 0.2, 0.31 + 0.2])
TABLE = pd.DataFrame({"mean": [3.71234, 5.09876], "sd": [0.45871234, 0.50412345]}, ["adelie", "gentoo"])


def verdict_on_all(given, solution, mistake=None, cells=(), words=(), **settings):
    def captured(values):
        return {name: capture(value) for name, value in values.items()}

    mistakes = (
        (Mistake("m", "The named mistake.", answers=captured(mistake), words=list(words)),) if mistake else ()
    )
    question = Question(
        "q", "Q", checks=tuple(solution), answers=captured(solution), mistakes=mistakes, **settings
    )
    return judge(question, captured(given), cells)


@pytest.mark.parametrize(
    ("given", "solution", "words"),
    [
        ([1.134, 1.667], [1.234, 1.567], "too wide"),
        (np.exp([0.31 - 0.02, 0.31 + 0.02]), RATIO, "too narrow there"),
        (np.exp(0.31) + np.array([-0.3, 0.3]), RATIO, "symmetric around the estimate"),
    ],
)
def test_two_values_are_an_interval_only_if_the_question_says_so(verdict_on, given, solution, words):
    assert words in verdict_on(given, solution, title="A confidence interval").message
    assert not verdict_on(given, solution, title="Two predictions").explained


def test_the_ends_of_an_interval_may_be_two_values():
    verdict = verdict_on_all({"lower": 1.334, "upper": 1.467}, {"lower": 1.234, "upper": 1.567})
    assert verdict.message.startswith("The interval from `lower` to `upper` has the right centre, but")


@pytest.mark.parametrize(
    ("given", "solution", "words"),
    [
        (
            TABLE.assign(sd=TABLE["sd"] * np.sqrt([150 / 151, 122 / 123])),
            TABLE,
            "`sd`, which is off by a ratio",
        ),
        ([[40, 3], [12, 31]], [[37, 6], [5, 38]], "right total in each row"),
        (special.expit([0.613, 0.248]), [0.613, 0.248], "as a probability does to its log-odds"),
        ([[0.75, 0.25], [0.2, 0.8]], [[30, 10], [4, 16]], "shares of each row, where counts"),
        (TABLE.set_axis(["sd", "mean"], axis=1), TABLE, "the values of `mean` and `sd` exchanged"),
        ([-1.567, -1.234], [1.234, 1.567], "mirror image"),
        ([[1, 3], [3, 7], [0.5, 1.5]], [[1.5, 2.5], [4, 6], [0.75, 1.25]], "all too wide by one factor"),
        (np.add(np.exp([[0.3], [1.1]]), [-0.2, 0.2]), np.exp([[0.1, 0.5], [0.9, 1.3]]), "symmetric around"),
        (np.c_[np.zeros(9), np.arange(9) / 7], np.c_[np.ones(9), np.arange(9) / 7], "the column of ones"),
        (np.diag([0.31, 0.47, 0.22]) + 0.1, [0.41, 0.57, 0.32], "Its diagonal"),
        (25823.2914, 25825.2914, "not the expected"),
        ({"a", "b", "c"}, {"a", "b"}, "does not belong"),
        ([np.nan, np.nan], [1.23, 4.56], "nothing but missing values"),
    ],
)
def test_the_values_show_the_reason(verdict_on, given, solution, words):
    assert words in verdict_on(given, solution).message


@pytest.mark.parametrize(
    ("given", "solution"),
    [
        (np.arange(30).reshape(10, 3) ** 2 % 17, np.arange(30).reshape(10, 3) % 11),  # No cross-table.
        (TABLE.iloc[[0, 0]].set_axis(TABLE.index), TABLE),  # No shift by one row.
    ],
)
def test_no_cause_is_made_up(verdict_on, given, solution):
    assert not verdict_on(given, solution).explained


def test_a_relation_must_hold_for_every_call_of_a_function():
    solution = {"f(1)": 2.34567, "f(2)": 3.45678}
    assert "power of ten" in verdict_on_all({"f(1)": 0.234567, "f(2)": 0.345678}, solution).message
    assert not verdict_on_all({"f(1)": 0.234567, "f(2)": 1.7}, solution).explained
    assert not verdict_on_all({"f(1)": 0.234567}, {"f(1)": 2.34567}).explained
    assert "absolute value" in verdict_on_all(solution, solution | {"f(2)": -3.45678}).message
    rates = {"f(1)": {"hits": 2 / 3, "misses": 0.8}, "f(2)": {"hits": 0.125, "misses": 0.375}}
    assert not verdict_on_all(rates | {"f(1)": {"hits": 1 / 3, "misses": 0.8}}, rates).explained


def test_a_position_is_told_from_its_label():
    errors = pd.Series([0.31, 0.29, 0.27, 0.4], [10, 30, 100, 300])
    assert (
        "a position in `errors`"
        in verdict_on_all({"errors": errors, "best": 2}, {"errors": errors, "best": 100}).message
    )


def test_a_named_mistake_gives_way_to_the_earlier_value_that_it_follows_from():
    solution, mistake = {"errors": [0.312, 0.275], "best": "b"}, {"best": "a"}
    assert verdict_on_all(solution | mistake, solution, mistake).message == "The named mistake."
    assert (
        "wrong sign" in verdict_on_all({"errors": [-0.312, -0.275], "best": "a"}, solution, mistake).message
    )


@pytest.mark.filterwarnings("ignore:.*rank")
def test_a_column_of_zeros_is_not_a_column_left_out(verdict_on):
    x = sm.add_constant(
        pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=["y", "a", "flag"])
    )
    y = x.pop("y")
    empty = sm.OLS(y, x.assign(flag=0.0)).fit()
    verdict = verdict_on(empty, sm.OLS(y, x).fit(), {"left-out": sm.OLS(y, x[["const", "a"]]).fit()})
    assert "`flag`, which is 0 in every row" in verdict.message


def test_what_follows_from_a_rounded_value_goes_to_a_person():
    solution = {"predicted": 5398.4321, "residual": 1.5679}
    assert verdict_on_all({"predicted": 5398, "residual": 2}, solution).outcome is Outcome.UNDECIDED
    assert verdict_on_all({"predicted": 5398, "residual": 9}, solution).outcome is Outcome.INCORRECT


def test_a_tiny_p_value_may_come_from_one_minus_the_cdf(verdict_on):
    right = stats.chi2.sf(62, 2)
    assert verdict_on(1 - stats.chi2.cdf(62, 2), right, absolute=0).outcome is Outcome.CORRECT
    assert verdict_on(right / 2, right, absolute=0).outcome is Outcome.INCORRECT


def test_a_table_may_be_turned_unless_the_prompt_gives_its_rows_and_columns(verdict_on):
    assert verdict_on(TABLE.T, TABLE).outcome is Outcome.CORRECT
    assert "exchanged" in verdict_on(TABLE.T, TABLE, demands=(Demand.LAYOUT,)).message


def test_labels_in_another_order_than_a_stated_one_go_to_a_person(verdict_on):
    assert verdict_on(TABLE[::-1], TABLE).outcome is Outcome.CORRECT
    assert verdict_on(TABLE[::-1], TABLE, demands=(Demand.ORDER,)).outcome is Outcome.UNDECIDED


def test_code_that_gave_a_right_value_is_not_blamed_for_the_next():
    solution = statements_in("a = t['x'].mean()\nb = a / 7")
    workings = {name: solution_workings([name], [solution], {"t"}, set(), set()) for name in "ab"}
    cells, right = ["a = t['y'].mean()\nb = a / 9"], {"a": 1.2345, "b": 0.1763}
    assert "column `y`" in verdict_on_all({"a": 5.4, "b": 0.6}, right, cells=cells, workings=workings).message
    assert not verdict_on_all(right | {"b": 0.137}, right, cells=cells, workings=workings).explained


def test_columns_under_other_names_than_stated_ones_go_to_a_person(verdict_on):
    renamed = TABLE.set_axis(["first", "second"], axis=1)
    assert verdict_on(renamed, TABLE).outcome is Outcome.CORRECT
    assert verdict_on(renamed, TABLE, demands=(Demand.LABELS,)).outcome is Outcome.UNDECIDED


def test_a_converted_interval_may_use_the_normal_quantile(verdict_on):
    def percent(quantile):
        return 100 * np.expm1(0.19 + np.array([-1, 1]) * quantile * 0.069)

    assert verdict_on(percent(1.645), percent(stats.t.ppf(0.95, 1000))).outcome is Outcome.CORRECT
    exact = percent(stats.t.ppf(0.95, 1000))
    assert verdict_on(percent(1.645), exact, demands=(Demand.QUANTILE,)).outcome is Outcome.INCORRECT
    assert verdict_on(percent(1.96), percent(stats.t.ppf(0.95, 1000))).outcome is Outcome.INCORRECT


@pytest.mark.parametrize(("alpha", "outcome"), [(0, Outcome.UNDECIDED), (1, Outcome.INCORRECT)])
def test_a_value_from_a_solver_that_stops_early_goes_to_a_person(alpha, outcome):
    namespace = {"x": 0.34567 * 1.001, "model": PoissonRegressor(alpha=alpha).fit([[1], [2], [4]], [1, 3, 4])}
    question = Question("q", "Q", checks=("x",), answers={"x": capture(0.34567)})
    assert judge(question, capture_expressions(["x"], namespace)).outcome is outcome


def test_scaling_is_held_to_what_the_prompt_states(verdict_on):
    x, y = np.random.default_rng(0).normal(5, 3, size=(30, 2)), np.arange(30.0)
    scaled, pipeline = StandardScaler().fit_transform(x), make_pipeline(StandardScaler(), Ridge()).fit(x, y)
    assert verdict_on(Ridge().fit(scaled, y), pipeline).outcome is Outcome.CORRECT
    assert "pipeline" in verdict_on(Ridge().fit(scaled, y), pipeline, demands=(Demand.PIPELINE,)).message
    plain, other = (
        make_pipeline(one, LinearRegression()).fit(x, y) for one in (StandardScaler(), MinMaxScaler())
    )
    assert "does not scale" in verdict_on(other, plain, demands=(Demand.PIPELINE,)).message
    twice = make_pipeline(StandardScaler(), Ridge()).fit(scaled, y)
    assert "scaled already" in verdict_on(twice, pipeline, demands=(Demand.PIPELINE,)).message
    assert (
        "standardised" in verdict_on(LinearRegression().fit(scaled, y), LinearRegression().fit(x, y)).message
    )


def test_of_two_slips_with_one_value_the_one_that_fits_all_the_answers_is_named():
    slips = {
        "a": [Slip([0.4137], "both change"), Slip([0.4137], "one changes")],
        "b": [Slip([0.123], "both change")],
    }
    verdict = verdict_on_all({"a": 0.4137, "b": 0.271}, {"a": 0.625, "b": 0.271}, slips=slips)
    assert "one changes" in verdict.message


@pytest.mark.parametrize(
    ("value", "code", "is_certain"),
    [(0.41372, "x = m.bse", True), (0.41372, "x = np.sqrt(v)", False), (12, "x = m.bse", False)],
)
def test_a_named_mistake_is_asserted_only_if_little_else_gives_its_value(value, code, is_certain):
    verdict = verdict_on_all({"x": value}, {"x": 7.3}, {"x": value}, [code], ["bse"])
    assert verdict.outcome is Outcome.MISTAKE
    assert "The named mistake." in verdict.message
    assert ("may be another" not in verdict.message) == is_certain


def test_what_is_only_near_after_a_wrong_value_is_not_called_right():
    solution = {"loss": 0.3127, "auc": 0.99971}
    assert "`auc`" not in verdict_on_all({"loss": 0.1, "auc": 1.0}, solution).message
    assert "`auc` is right" in verdict_on_all(solution | {"loss": 0.1}, solution).message


def test_all_the_dummies_are_not_taken_for_all_but_the_first(verdict_on):
    dummies = pd.get_dummies(pd.Series(list("abcab")), dtype=int)
    verdict = verdict_on(dummies, dummies[["a", "b"]] * 2, {"first": dummies[["b", "c"]]})
    assert verdict.outcome is Outcome.INCORRECT


def test_a_sum_of_rounded_values_goes_to_a_person(verdict_on):
    verdict = verdict_on(0.432, 0.431049)
    assert (verdict.outcome, "last digit" in verdict.message) == (Outcome.UNDECIDED, True)


def test_a_prediction_interval_must_hold_the_error_of_the_fit():
    x = np.random.default_rng(0).normal(size=(2, 2000))
    model = sm.OLS(x[0], sm.add_constant(x[1])).fit()
    fitted = model.get_prediction([1, 1.0])

    def outcome_of(reach):
        given, right = fitted.predicted_mean + np.array([-reach, reach]), fitted.conf_int(obs=True)[0]
        return verdict_on_all({"x": given}, {"x": right}, earlier={"m": capture(model)}).outcome

    assert outcome_of(1.96 * fitted.se_obs[0]) is Outcome.CORRECT
    assert outcome_of(1.96 * np.sqrt(model.scale)) is Outcome.INCORRECT


def test_a_call_whose_result_has_another_shape_is_told_so():
    table = np.arange(6).reshape(2, 3) / 7
    solution = {"f(1)": table, "f(2)": table + 1}
    assert "rows and columns exchanged" in verdict_on_all(solution | {"f(1)": table.T}, solution).message
