import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.stats import linregress
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

import regbook
from regbook.checks.capture import capture, capture_expressions
from regbook.checks.capture.models import predictions
from regbook.checks.judge import Outcome, judge
from regbook.checks.key import Demand, Question

WAGES = regbook.load_wages()
X, WAGE = WAGES[["educ", "exper"]], WAGES["wage"]
EXCHANGED = {"educ": "exper", "exper": "educ"}
NO_PENALTY = {"alpha": 0} if "alpha" in LogisticRegression().get_params() else {"C": np.inf}


def ols(formula, rows=WAGES, **options):
    return smf.ols(formula, rows).fit(**options)


def logistic(outcome):
    return LogisticRegression(**NO_PENALTY, solver="newton-cholesky", tol=1e-10).fit(X, outcome)


def encoded(drop):
    columns = make_column_transformer((OneHotEncoder(drop=drop), ["gender"]), (StandardScaler(), ["educ"]))
    return make_pipeline(columns, LinearRegression()).fit(WAGES, WAGE)


@pytest.mark.parametrize(
    "answer",
    [
        lambda: sm.OLS(WAGE.to_numpy(), sm.add_constant(X.to_numpy(), prepend=False)).fit(),
        lambda: ols("wage ~ exper + educ", cov_type="HC3"),
        lambda: smf.glm("wage ~ exper + educ", WAGES).fit(),
        lambda: LinearRegression().fit(X[["exper", "educ"]], WAGES[["wage"]]),
        lambda: LinearRegression().fit(sm.add_constant(X), WAGE),
        lambda: LinearRegression(fit_intercept=False).fit(sm.add_constant(X), WAGE),
        lambda: make_pipeline(MinMaxScaler(), LinearRegression()).fit(X, WAGE),
        lambda: GridSearchCV(make_pipeline(StandardScaler(), Ridge()), {"ridge__alpha": [0]}).fit(X, WAGE),
    ],
)
def test_the_same_model_passes_however_it_was_fitted(verdict_on, answer):
    assert verdict_on(answer(), ols("wage ~ educ + exper")).outcome is Outcome.CORRECT


def test_other_pairs_of_equal_models(verdict_on):
    level = pd.qcut(WAGE, 3, labels=False)
    for answer, solution in [
        (linregress(WAGES["educ"], WAGE), ols("wage ~ educ")),
        (encoded("first"), ols("wage ~ educ + gender")),
        (logistic(WAGE > 5), sm.Logit(WAGE > 5, sm.add_constant(X)).fit(disp=0)),
        (logistic(level), sm.MNLogit(level, sm.add_constant(X)).fit(disp=0)),
        (
            Ridge(9).fit(StandardScaler().fit_transform(X), WAGE),
            make_pipeline(StandardScaler(), Ridge(9)).fit(X, WAGE),
        ),
    ]:
        assert verdict_on(answer, solution).outcome is Outcome.CORRECT


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda: ols("wage ~ educ + exper - 1"), "has no constant"),
        (lambda: LinearRegression(fit_intercept=False).fit(X, WAGE), "has no constant"),
        (lambda: ols("wage ~ educ"), "lacks `exper`"),
        (lambda: ols("wage ~ educ + exper + tenure"), "should not include `tenure`"),
        (lambda: ols("wage ~ educ + exper", WAGES[:400]), "400 rows"),
        (lambda: ols("I(-wage) ~ educ + exper"), "wrong sign"),
        (lambda: ols("np.log(wage) ~ educ + exper"), "should not be logged"),
        (lambda: ols("educ ~ wage + exper"), "a predictor as its outcome"),
        (lambda: ols("wage ~ educ + tenure"), "`tenure`, whose values are not those of any predictor"),
        (lambda: ols("wage ~ educ + I(exper / 10)"), "not coded as asked"),
        (lambda: ols("wage ~ educ + exper", pd.concat([WAGES] * 9)), "4,734 observations"),
        (lambda: ols("wage ~ educ + exper", WAGES.rename(columns=EXCHANGED)), "under the wrong names"),
        (lambda: smf.wls("wage ~ educ + exper", WAGES, weights=WAGES["exper"]).fit(), "weight the rows"),
        (lambda: smf.quantreg("wage ~ educ + exper", WAGES).fit(), "quantile regression"),
        (lambda: Ridge(500).fit(X, WAGE), "ridge"),
        (lambda: smf.ols("wage ~ educ + exper", WAGES), "`.fit()`"),
        (lambda: ols("wage ~ educ + exper").summary(), "printed summary"),
        (lambda: make_pipeline(StandardScaler(), LinearRegression()), "not been fitted"),
        (lambda: LinearRegression, "class"),
        (lambda: RandomForestRegressor(2).fit(X, WAGE), "kind of model"),
        (lambda: ols("wage ~ educ + exper").params, "should be a fitted model"),
    ],
)
def test_another_model_is_told_what_is_off(verdict_on, answer, words):
    verdict = verdict_on(answer(), ols("wage ~ educ + exper"))
    assert verdict.outcome is Outcome.INCORRECT
    assert words in verdict.message


def test_robust_errors_count_when_the_solution_has_them(verdict_on):
    robust = ols("wage ~ educ", cov_type="HC3")
    assert verdict_on(ols("wage ~ educ").get_robustcov_results("HC3"), robust).outcome is Outcome.CORRECT
    assert "standard errors" in verdict_on(ols("wage ~ educ", cov_type="HC0"), robust).message


def test_library_and_errors_count_where_the_prompt_states_them(verdict_on):
    plain = ols("wage ~ educ + exper")
    by_sklearn = verdict_on(LinearRegression().fit(X, WAGE), plain, demands=(Demand.LIBRARY,))
    assert "not fitted with statsmodels" in by_sklearn.message
    robust = verdict_on(ols("wage ~ educ + exper", cov_type="HC3"), plain, demands=(Demand.ERRORS,))
    assert "`HC3` standard errors are not" in robust.message


def test_a_classifier_is_told_its_family_penalty_or_solver(verdict_on):
    rich = (WAGE > 5).astype(int)
    for answer, words in [
        (sm.Probit(rich, sm.add_constant(X)).fit(disp=0), "is a probit model"),
        (LogisticRegression(C=0.1, fit_intercept=False).fit(sm.add_constant(X), rich), "has a penalty"),
        (logistic(rich).set_params(solver="lbfgs", tol=0.01).fit(X, rich), "a smaller `tol`"),
    ]:
        assert words in verdict_on(answer, logistic(rich)).message


def test_centring_changes_nothing_unless_the_prompt_forbids_it(verdict_on):
    centred, solution = ols("wage ~ exper + I((exper - 17)**2)"), ols("wage ~ exper + I(exper**2)")
    assert verdict_on(centred, solution).outcome is Outcome.CORRECT
    assert verdict_on(centred, solution, demands=(Demand.CODING,)).outcome is Outcome.INCORRECT
    lasso = Lasso(0.1).fit(StandardScaler().fit_transform(X), WAGE - WAGE.mean())
    assert verdict_on(lasso, make_pipeline(StandardScaler(), Lasso(0.1)).fit(X, WAGE)).credit == 1


def test_a_model_without_coefficients_is_held_to_its_settings_and_data(verdict_on):
    def forest(rows=slice(None), **settings):
        return RandomForestRegressor(2, **{"max_depth": 2, **settings}).fit(X[rows], WAGE[rows])

    assert verdict_on(forest(n_jobs=1, random_state=5), forest()).outcome is Outcome.CORRECT
    assert "`random_state`" in verdict_on(forest(random_state=5), forest(), demands=(Demand.SEED,)).message
    assert "`max_depth`" in verdict_on(forest(max_depth=3), forest()).message
    assert "400 rows" in verdict_on(forest(slice(400)), forest()).message
    assert verdict_on(forest(), RandomForestRegressor(2, max_depth=2)).outcome is Outcome.CORRECT


def test_what_is_read_from_an_accepted_model_is_accepted_and_another_quantity_is_named():
    plain, robust = ols("wage ~ educ + exper"), ols("wage ~ exper + educ", cov_type="HC1")
    expected = {"x": capture(plain.conf_int().loc["educ"])}
    question = Question(
        "q", "Q", checks=("x",), answers=expected, earlier={"m": capture(plain)}, read_from=("m",)
    )

    def verdict(value, model):
        return judge(question, capture_expressions(question.expressions, {"x": value, "m": model}))

    assert verdict(robust.conf_int().loc["educ"], robust).outcome is Outcome.CORRECT
    assert verdict(robust.conf_int().loc["educ"], plain).outcome is Outcome.INCORRECT
    other = ols("wage ~ educ")
    assert verdict(other.conf_int().loc["educ"], other).outcome is Outcome.INCORRECT
    assert "interval of `exper` in `m`" in verdict(plain.conf_int().loc["exper"], plain).message


def test_a_column_that_scikit_learn_drops_for_its_scale_never_costs_the_points():
    houses = regbook.load_houses()
    design = np.column_stack([houses["bedrooms"], houses["sqft_living"], houses["sqft_living"] ** 2.0])
    right = sm.OLS(houses["price"], sm.add_constant(design)).fit().rsquared
    model = LinearRegression().fit(design, houses["price"])
    answers = capture_expressions(["x"], {"model": model, "x": model.score(design, houses["price"])})
    verdict = judge(Question("q", "Q", checks=("x",), answers={"x": capture(right)}), answers)
    assert verdict.outcome is (Outcome.CORRECT if model.rank_ == 3 else Outcome.UNDECIDED)


def test_the_dummy_trap_is_known_by_its_rank(verdict_on):
    every_dummy = pd.get_dummies(WAGES[["educ", "gender"]], dtype=float)
    trap = LinearRegression().fit(every_dummy * [1, 2, 3], WAGE)
    assert verdict_on(encoded(None), ols("wage ~ educ + gender"), {"trap": trap}).mistake.name == "trap"


def test_predictions_take_either_library_and_any_column_order():
    wanted = ols("wage ~ educ + exper").fittedvalues
    for model in [
        ols("wage ~ educ + exper"),
        sm.OLS(WAGE, sm.add_constant(X[["exper", "educ"]])).fit(),
        sm.OLS(WAGE.to_numpy(), sm.add_constant(X.to_numpy())).fit(),
        LinearRegression().fit(X[["exper", "educ"]], WAGE),
    ]:
        np.testing.assert_allclose(predictions(model, X), wanted)


def test_another_reference_level_is_wrong_only_if_the_prompt_names_one(verdict_on):
    solution, turned = ols("wage ~ educ + gender"), ols("wage ~ educ + C(gender, Treatment(1))")
    assert verdict_on(turned, solution).outcome is Outcome.CORRECT
    crossed = (ols(f"wage ~ educ * {term}") for term in ("C(gender, Treatment(1))", "gender"))
    assert verdict_on(*crossed).outcome is Outcome.CORRECT
    robust = (ols(f"wage ~ educ + {term}", cov_type="HC1") for term in ("C(gender, Treatment(1))", "gender"))
    assert verdict_on(*robust).outcome is Outcome.CORRECT
    for answer in (turned, ols("wage ~ 0 + educ + gender")):
        assert verdict_on(answer, solution, demands=(Demand.REFERENCE,)).outcome is Outcome.INCORRECT


def test_a_lasso_may_be_solved_further_but_not_with_another_penalty(verdict_on):
    x = WAGES[["educ", "exper", "tenure"]]
    solution = Lasso(0.1).fit(x, WAGE)
    assert verdict_on(Lasso(0.1, tol=1e-12).fit(x, WAGE), solution).outcome is Outcome.CORRECT
    assert "`alpha`" in verdict_on(Lasso(0.2, tol=1e-12).fit(x, WAGE), solution).message


def test_a_missing_term_is_named_beside_another_reference_level(verdict_on):
    verdict = verdict_on(ols("wage ~ C(gender, Treatment(1))"), ols("wage ~ gender + educ"))
    assert verdict.message == "`x` lacks `educ`."


def test_a_named_reference_level_is_not_blamed_for_a_third(verdict_on):
    def against(level):
        return ols(f"wage ~ C(region, Treatment({level}))")

    verdict = verdict_on(against(2), against(1), {"first": against(0)}, demands=(Demand.REFERENCE,))
    assert verdict.outcome is Outcome.INCORRECT


def test_another_filling_beside_a_flag_is_no_centring(verdict_on):
    def filled(value):
        table = WAGES.assign(gap=WAGES.index % 9 == 0)
        return smf.ols("wage ~ educ + gap", table.assign(educ=table.educ.mask(table.gap, value))).fit()

    assert verdict_on(filled(12), filled(13)).outcome is Outcome.INCORRECT


def test_the_steps_of_a_pipeline_are_named(verdict_on):
    def reason(*steps):
        solution = make_pipeline(MinMaxScaler(), StandardScaler(), Ridge(90)).fit(X, WAGE)
        answer = make_pipeline(*steps, Ridge(90)).fit(X, WAGE)
        return verdict_on(answer, solution, demands=(Demand.PIPELINE,)).message

    assert "in another order" in reason(StandardScaler(), MinMaxScaler())
    assert "lacks the step `StandardScaler`" in reason(MinMaxScaler())


def test_a_column_of_ones_is_wrong_only_if_it_is_ruled_out(verdict_on):
    answer, solution = LinearRegression().fit(X.assign(ones=1), WAGE), LinearRegression().fit(X, WAGE)
    assert verdict_on(answer, solution).outcome is Outcome.CORRECT
    assert "also a constant" in verdict_on(answer, solution, demands=(Demand.BARE,)).message


def test_as_many_other_rows_are_not_taken_for_other_variables(verdict_on):
    answer, solution = (smf.ols("wage ~ educ + exper", rows).fit() for rows in (WAGES[:200], WAGES[200:400]))
    assert "has the terms asked for, but was fitted on other rows" in verdict_on(answer, solution).message


def test_another_coding_is_not_blamed_beside_a_further_variable(verdict_on):
    solution = ols("wage ~ region * educ")
    assert verdict_on(ols("wage ~ 0 + region + region:educ"), solution).outcome is Outcome.CORRECT
    assert verdict_on(ols("wage ~ 0 + region + region:educ + exper"), solution).message.endswith(
        "include `exper`."
    )
