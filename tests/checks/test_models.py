import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.stats import linregress
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

import regbook
from regbook.checks.capture.models import predictions
from regbook.checks.judge import Outcome

WAGES = regbook.load_wages()
X, WAGE = WAGES[["educ", "exper"]], WAGES["wage"]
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
