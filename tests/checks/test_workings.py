import pytest

from regbook.checks.code import statements_in
from regbook.checks.workings.departures import departures
from regbook.checks.workings.route import Route
from regbook.checks.workings.solution import solution_workings

GIVEN = "men = load()\nrows = draw()\nsome = men.iloc[rows]"
SOLUTION = "x = some.dropna(subset=['wage'])['wage'].mean()"


def departure(route):
    return next(departures(route), None)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x = men['wage'].mean()", "uses `men`"),
        ("x = some.dropna()['wage'].mean()", "a gap in any column"),
        ("x = men.iloc[rows]['wage'].mean() + 1", None),
        ("x = some[['wage']].dropna().mean() + 1", None),
        ("x = f(alpha=" + "9" * 400 + ")", None),
        ("x = (", None),
    ],
)
def test_only_a_real_departure_is_named(code, words):
    statements = [*statements_in(GIVEN), *statements_in(SOLUTION)]
    workings = solution_workings(["x"], [statements], {"men", "rows", "some"}, set(), set())
    found = departure(Route(["x"], [GIVEN, code], workings))
    assert words in found if words else found is None


@pytest.mark.parametrize(
    ("solution", "code", "words"),
    [
        ("x = r2_score(y, p)", "x = mean_squared_error(y, p)", "`mean_squared_error`"),
        ("x = r2_score(y, p)", "e = mean_squared_error(y, p)\nx = 1 - e / y.std()", None),
        ("x = mean_squared_error(y, p)", "x = m.score(a, y)", "by default"),
        ("x = cross_val_score(m, scoring='a')", "x = cross_val_score(m)", "by default"),
        ("x = cross_val_score(m, scoring='a')", "x = cross_val_score(m, scoring=own)", None),
        ("x = m.rsquared_adj", "x = m.rsquared", "`rsquared`"),
        ("x = m.rsquared_adj", "x = 1 - (1 - m.rsquared) * 9 / 8", None),
        ("x, _ = split(a)", "_, x = split(a)", "another item"),
        ("_, _, x, _ = split(a, b)", "a, _ = split(a)\nx, _ = split(a)", None),
        ("x = m.pvalues", "x = norm.sf(m.tvalues)", None),
        ("x = fit(solver='a', **shared)", "x = fit(**shared)", "without `solver`"),
        ("x = fit(solver='a', **shared)", "x = fit(**own)", None),
    ],
)
def test_what_could_be_a_step_on_a_right_route_is_not_blamed(solution, code, words):
    workings = solution_workings(["x"], [statements_in(solution)], {"shared"}, set(), {"solver"})
    found = departure(Route(["x"], [code], workings))
    assert words in found if words else found is None


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x = men.exper ^ 2", "not a power"),
        ("x = np.percentile(men, [0.25, 0.75])", "percentages"),
        ("x = np.percentile(men, [0.5, 99.5])", None),
        ("def x(table):\n    return men.mean()", "never uses its argument `table`"),
        ("def x(age):\n    return men.query('age > @age')", None),
        ("for g in 'ab':\n    part = men[men.g == g]\n    x = men.mean()", "selects `part`"),
        ("a = b = men.copy()\na['d'] = 1\nb['d'] = 0\nx = f(a) - f(b)", "one and the same table"),
        ("a = men.copy()\nb = a.copy()\na['d'] = 1\nb['d'] = 0\nx = f(a) - f(b)", None),
        ("x = roc_auc_score(men.y, men.p > 0.5)", "needs probabilities"),
        ("tp, fp, fn, tn = confusion_matrix(men).ravel()\nx = tp", "in another order"),
        ("tp, fn, fp, tn = confusion_matrix(men, labels=[1, 0]).ravel()\nx = tp", None),
        ("y = men.wage\ndef x(a):\n    return a - y.mean()", "reads `y` from the notebook"),
        ("tiny = np.exp(-9)\nimport np\ndef x(a):\n    return a - tiny", None),
        ("x = men == np.nan", "equals nothing"),
        ("def x(a):\n    for b in a:\n        return b", "inside the loop"),
        ("def x(a):\n    for b in a:\n        if b:\n            return b", None),
        ("t = regbook.load_wages()\nimport regbook\ndef x(a):\n    return a / len(t)", "reads `t`"),
        ("x = train_test_split(men, shuffle=False)", "a value for `shuffle`"),
        ("x = len(np.where(men > 2))", "a tuple"),
        ("x = len(np.where(men > 2)[0])", None),
        ("a = men\nb = men\na['d'] = 1\nb['d'] = 0\nx = f(a) - f(b)", "one and the same table"),
        ("p = m.predict(men)\nx = r2_score(p, men.y)", "before the truth"),
        ("p = m.predict(men)\nx = r2_score(men.y, p)", None),
        ("x = smf.ols(f, men, weights=w)", "ignores them"),
        ("x = pd.crosstab(men.y, pd.Series(m.predict(men)))", "by index"),
        ("x = pd.crosstab(men.y, pd.Series(m.predict(men), index=men.index))", None),
        ("def x(n):\n    for i in range(1, n):\n        step()", "one time fewer than `n`"),
        ("def x(n):\n    for i in range(1, n):\n        step(i)", None),
        ("m = LogisticRegression()\nx = roc_auc_score(men.y, m.predict(men))", "needs probabilities"),
        ("m = logit(f).fit()\nx = roc_auc_score(men.y, m.predict(men))", None),
        ("t = men.copy()\nt.drop(3)\nx = f(t)", "does not keep the result"),
        ("t = men.copy()\nt.drop(3, inplace=True)\nx = f(t)", None),
        ("x = {}\nfor a in men:\n    x[a] = f(10)", "does not use `a`"),
        ("x = {}\nfor a in men:\n    x[a] = f(a)", None),
        ("x = het_breuschpagan(e**2, men)", "squares again"),
        ("x = anova_lm(fit(men))", "only for those before it"),
        ("x = anova_lm(fit(men), fit(men))", None),
        ("x = fit(men, [2, 10, 20])", "lists 20"),
        ("x = fit(men, [5, 10, 2]) + 1", None),
        ("x = fit(men, [2, 10, 5]).llr", "only a constant"),
    ],
)
def test_a_pitfall_is_named_and_its_harmless_twin_is_not(code, words):
    solution = statements_in("x = fit(men, [2, 10, 5]).llf")
    workings = solution_workings(["x"], [solution], {"men"}, set(), {"2", "10", "5"})
    found = departure(Route(["x"], [code], workings))
    assert words in found if words else found is None


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("x = wages.mean()", "Its code never uses `weights`."),
        ("x = 4", None),
        ("x = np.average(wages, weights=weights) + 1", None),
    ],
)
def test_a_typed_value_or_an_unused_function_is_no_omission(code, reason):
    given = "wages = load()\nweights = draw()\ndef centre(a, b):\n    return np.dot(a, b)"
    names = {"wages", "weights", "centre"}
    workings = solution_workings(
        ["x"], [statements_in(f"{given}\nx = centre(wages, weights)")], names, set(), names
    )
    assert departure(Route(["x"], [given, code], workings)) == reason


@pytest.mark.parametrize(
    ("solution", "code", "words"),
    [
        (
            "x = m.fit(X_train).f(X_test)",
            "m.fit(X_train)\nx = m.f(s.fit_transform(X_test))",
            "fits to `X_test`",
        ),
        ("x = m.fit(X_train).f(X_test)", "x = f(X_train, PolynomialFeatures().fit_transform(X_test))", None),
        ("x = logit(f).fit()", "x = LogisticRegression().fit(a, y)", "adds a penalty"),
        ("x = logit(f).fit()", "x = LogisticRegression(C=1e9).fit(a, y)", None),
        ("x = Ridge().fit(StandardScaler().transform(a))", "x = Ridge().fit(a)", "has not scaled"),
        ("x = Ridge().fit(StandardScaler().transform(a))", "z = a / a.std()\nx = Ridge().fit(z)", None),
        ("x = ols(f).fit()", "a['g'] = a.g.cat.codes\nx = ols(f, a).fit()", "numbers the categories"),
        ("x = cross_val_score(m)", "x = [m.predict(rows) for rows in folds.split(a)]", "without fitting"),
        ("x = cross_val_score(m)", "x = [m.fit(rows).predict(a) for rows in folds.split(a)]", None),
        (
            "x = m.predict(a)",
            "m = Pipeline()\nz = StandardScaler().f(a)\nx = m.predict(z)",
            "prepares them too",
        ),
        ("x = m.predict(a)", "m = Pipeline(StandardScaler())\nx = m.predict(a)", None),
        ("x = m.bse", "x = m.get_robustcov_results('HC1').bse", "robust standard errors"),
        ("x = fit(cov_type='HC1').bse", "x = m.get_robustcov_results('HC1').bse + 1", None),
        ("x = f({'age': 40})", "x = f(a.assign(age=a.age.mean()))", "holds `age` at a mean"),
        ("x = grid[np.argmin(a)]", "x = np.argmin(a)", "gives a position"),
        ("x = np.argmin(a)", "x = np.argmin(b)", None),
        ("x = np.quantile(X_test, q)", "x = X_test.mean() + z * X_test.std()", "takes no percentiles"),
        ("x = np.quantile(X_test, q)", "x = np.sort(X_test)[[4, 95]]", None),
        ("_, b = split(a)\nx, _ = split(b)", "_, x = split(a)", None),
        ("x, _ = split(a)", "_, x = split(a)", "another item"),
        ("x = X_test / 40", "x = X_test / 45", "does not use the 40"),
        ("x = X_test / 40", "x = X_test * 0.025 + 1", None),
        ("x = m.predict(X_test)", "x = m.fit(X_test).predict(X_test)", "fits to `X_test`"),
        ("x = X_test.agg(n='size')", "x = X_test.agg(n='count')", None),
        ("def x(a):\n    return f(a, len(a))", "def x(a):\n    return f(a, 78)", "the number 78"),
        ("x = f({'long': -40})", "x = f({'long': 40})", "gives `long` another value"),
        ("def x(m):\n    return m.f()", "def x(m):\n    return m.fit().f()", "fits its argument `m` again"),
        ("def x(m):\n    return m.fit().g()", "def x(m):\n    return m.fit().f()", None),
        ("x = ols(f).fit()", "x = sm.OLS(y, a).fit()", "no column of ones"),
        ("x = ols(f).fit()", "x = sm.OLS(y, sm.add_constant(a)).fit()", None),
        ("x = inv(a) @ b", "x = a**-1 @ b", "entry by entry"),
        ("x = m.predict(a).mean()", "t = DataFrame({'d': a.d.mean()})\nx = m.predict(t)", "at the means"),
        ("x = m.predict(a.mean())", "t = DataFrame({'d': a.d.mean()})\nx = m.predict(t)", None),
        ("x = a.groupby(g).mean()", "x = a.groupby(g).sum() / len(a)", "size of that group"),
        ("x = a.groupby(g).sum() / n", "x = a.groupby(g).sum() / len(a)", None),
        ("x = f(a)", "b0, b1 = np.polyfit(a, y, 1)\nx = b1", "highest power first"),
        ("x = f(a)", "b1, b0 = np.polyfit(a, y, 1)\nx = b1", None),
        ("def x(m):\n    return cross_val_score(m)", "def x(m):\n    return m.fit().f()", None),
        ("x = f(a, 40)", "x = f(a, 4)", "calls `f` with 4"),
        ("x = f({'age': 40})", "x = f({'age': 4})", "gives `age` another value"),
        ("x = f({'age': 40})", "x = f({'age': [40]}) + 1", None),
    ],
)
def test_another_method_is_named_and_the_same_one_by_other_means_is_not(solution, code, words):
    workings = solution_workings(["x"], [statements_in(solution)], {"X_train", "X_test"}, set(), {"40", "n"})
    found = departure(Route(["x"], [code], workings))
    assert words in found if words else found is None


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("rmse = small.resid.abs().mean()", "uses `small`"),
        ("rmse = large.resid.std()", "centres the errors"),
        ("rmse = f(large, regbook.load_penguins())", "loads the data again"),
        ("rmse = f(large, regbook.load_penguins().dropna())", None),
    ],
)
def test_another_model_or_table_is_named(code, words):
    given = "birds = regbook.load_penguins().dropna()\nsmall = ols(a).fit()\nlarge = ols(b).fit()"
    cells = [statements_in(given), statements_in("rmse = f(large, birds)")]
    workings = solution_workings(["rmse"], cells, {"birds"}, {"small", "large"}, set())
    found = departure(Route(["rmse"], [given, code], workings))
    assert words in found if words else found is None


def test_given_code_is_not_blamed_and_a_missing_predictor_is():
    given = "folds = KFold(shuffle=True)"
    cells = [statements_in(given), statements_in("x = fit('wage ~ union + married + log_exper')")]
    workings = solution_workings(["x"], cells, {"folds"}, set(), {"union", "married", "log_exper"})

    def found(formula):
        return departure(Route(["x"], [given, f"x = fit('wage ~ {formula}', folds)"], workings))

    assert found("union + married + np.log(exper)") is None
    assert found("union + log_exper") == "Its formula lacks `married`."


def test_each_line_of_a_figures_cell_is_read_but_not_how_it_looks():
    def drawing(rows, alpha):
        return f"x, axes = plt.subplots()\naxes.scatter({rows}.a, {rows}.b, alpha={alpha})"

    workings = solution_workings(
        ["x"], [statements_in(drawing("rows_test", 1))], {"rows_test", "rows_train"}, set(), set()
    )
    assert "uses `rows_train`" in departure(Route(["x"], [drawing("rows_train", 1)], workings))
    assert departure(Route(["x"], [drawing("rows_test", 0.3)], workings)) is None
