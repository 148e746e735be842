"""Each figure is moved, and the numbers and marks that it shows are compared with Python's."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import metrics

import regbook

HOUSES = [f"House {number}" for number in range(1, 11)]
PENGUIN = "The invented penguin"


def fit_line(x, y):
    return sm.OLS(y, sm.add_constant(x)).fit()


def assert_draws_line(line, fit):
    x, y = line
    assert_allclose(y, fit.params[0] + fit.params[1] * x, atol=1e-6)


def test_least_squares(show):
    figure = show("least-squares")
    area, price = figure.place("House 1")
    figure.press("House 1", "ArrowUp", "ArrowUp", "ArrowLeft")
    assert figure.place("House 1") == pytest.approx([area - 0.1, price + 0.5])
    figure.drag("House 10", 300, 400)
    assert figure.place("House 10") == [4, 0], "a point stops at the edge of the plot"

    fit = fit_line(*np.transpose([figure.place(house) for house in HOUSES]))
    sums = {"SST": fit.centered_tss, "SSR": fit.ess, "SSE": fit.ssr}
    figure.assert_shows({"Intercept": fit.params[0], "Slope": fit.params[1], "R²": fit.rsquared, **sums})
    assert_draws_line(*figure.lines(0, ".blue"), fit)
    for name, colour in {"SST": ".grey:not(.dashed)", "SSR": ".green", "SSE": ".red"}.items():
        figure.click(name, role="radio")
        assert sum(np.ptp(y) ** 2 for _, y in figure.lines(0, colour)) == pytest.approx(sums[name])
        [(_, bar)] = figure.lines(1, colour)
        assert np.ptp(bar) == pytest.approx(sums[name])


@pytest.mark.parametrize(("right", "down", "undefined"), [(400, 0, "Slope"), (0, 400, "R²")])
def test_least_squares_admits_when_points_line_up(show, right, down, undefined):
    figure = show("least-squares")
    for house in reversed(HOUSES):
        figure.drag(house, right, down)
    assert figure.numbers()[undefined] == "undefined"


def test_leverage(show):
    figure = show("leverage")
    x, y = figure.dots(0, ".blue")
    without = fit_line(x, y)

    def compare():
        new_x, new_y = figure.place(PENGUIN)
        fit = fit_line(np.append(x, new_x), np.append(y, new_y))
        leverage, cook = fit.get_influence().hat_matrix_diag[-1], fit.get_influence().cooks_distance[0][-1]
        figure.assert_shows(
            {
                "Slope without (g/mm)": without.params[1],
                "Slope with (g/mm)": fit.params[1],
                "Leverage": leverage,
                "Residual (g)": fit.resid[-1],
                "Cook's distance": cook,
            }
        )
        assert_draws_line(*figure.lines(0, ".red:not(.thin)"), fit)
        return leverage > 0.5, cook > 1

    figure.drag(PENGUIN, 70, -90)
    compare()
    figure.press(PENGUIN, "ArrowDown", "ArrowLeft")
    compare()
    for place, high_leverage_and_influence in {
        "Central outlier": (False, False),
        "Far out, on the line": (True, False),
        "Far out, off the line": (True, True),
    }.items():
        figure.click(place)
        assert compare() == high_leverage_and_influence


@pytest.mark.parametrize(
    ("key", "size", "level"), [("Home", 5, 99), ("ArrowRight", 21, 95), ("End", 100, 80)]
)
def test_coverage(show, key, size, level):
    figure = show("coverage")
    figure.press("Sample size", key)
    figure.drag("SD of the error", 60, 0)
    figure.click(f"{level}%", role="radio")
    figure.click("Draw 1 more")

    fit = fit_line(*figure.dots(0, ".blue"))
    lower, upper = fit.conf_int(alpha=1 - level / 100)[1]
    intervals = figure.lines(1, ":is(.blue, .red)")
    misses = sum(not low <= 0.5 <= high for _, (low, high) in intervals)
    assert fit.nobs == size
    assert_allclose(intervals[-1][1], [lower, upper], atol=1e-5)
    assert len(figure.lines(1, ".red")) == misses
    figure.assert_shows(
        {
            "Latest slope": fit.params[1],
            "Lower end": lower,
            "Upper end": upper,
            "Samples": 31,
            "Misses": misses,
            "Coverage": 100 * (1 - misses / 31),
        }
    )


def test_coverage_settles_at_the_level_even_in_tiny_samples(show):
    figure = show("coverage")
    figure.press("Sample size", "Home")
    figure.frame.get_by_role("button", name="Draw 100 more").evaluate(
        "(button) => { for (let i = 0; i < 40; i++) button.click(); }"
    )
    shown = figure.numbers()
    assert shown["Samples"] == "4030"
    assert stats.binomtest(int(shown["Misses"]), 4030, 0.05).pvalue > 0.01


def test_overfitting(show):
    figure = show("overfitting")

    def compare():
        degree = int(figure.control("Degree").input_value())
        training, test = figure.dots(0, ".blue"), figure.dots(0, ".red")
        fits = [Polynomial.fit(*training, deg=each) for each in range(15)]
        training_errors, test_errors = (
            [metrics.root_mean_squared_error(y, fit(x)) for fit in fits] for x, y in (training, test)
        )
        figure.assert_shows(
            {
                "Training RMSE": training_errors[degree],
                "Test RMSE": test_errors[degree],
                "Lowest test error at degree": np.argmin(test_errors),
            }
        )
        assert_allclose(figure.dots(1, ".blue")[1], training_errors, atol=1e-6)
        assert_allclose(figure.dots(1, ".red")[1], test_errors, atol=1e-6)
        [(x, y)] = figure.lines(0, ".blue")
        assert_allclose(y, fits[degree](x), atol=1e-6)
        return test_errors[degree]

    figure.press("Degree", "End")
    overfitted = compare()
    assert figure.numbers()["Training RMSE"] == "0.000"
    figure.drag("Training points", 100, 0)
    with_more_data = compare()
    assert with_more_data < overfitted / 2
    figure.click("New sample")
    assert compare() != with_more_data

    x, y = figure.dots(0, ".red")
    assert stats.kstest((y - np.sin(2 * np.pi * x)) / 0.3, "norm").pvalue > 0.01


def test_likelihood(show):
    figure = show("likelihood")
    mass, male = figure.dots(0, "")
    model = sm.Logit(male.round(), sm.add_constant(mass - 3.7))
    best = model.fit(disp=False)

    def compare():
        coefficients = figure.place("Intercept and slope")
        figure.assert_shows(
            {
                "Log-likelihood": model.loglike(coefficients),
                "Its maximum": best.llf,
                "Odds ratio per 100 g": np.exp(coefficients[1] / 10),
            }
        )
        [(x, y)] = figure.lines(0, ".blue")
        assert_allclose(y, model.predict(coefficients, sm.add_constant(x - 3.7)), atol=1e-9)
        return coefficients

    figure.press("Slope β₁", "ArrowRight")
    assert compare() == [-1, 1.1]
    figure.drag("Intercept and slope", 80, -120)
    assert min(compare()) > 1
    figure.click("Go to the maximum")
    assert_allclose(compare(), best.params, atol=1e-5)
    for ring, drop in zip(figure.lines(1, ".green"), [0.5, 2, 5, 10, 20], strict=True):
        assert_allclose([best.llf - model.loglike(point) for point in np.transpose(ring)], drop, atol=0.01)


def test_threshold(show):
    counties = regbook.load_counties("2024")
    formula = "gop_win ~ unemployment + np.log(income) + white + log_density"
    held_out = counties.iloc[1::2]
    won, probability = (
        held_out["gop_win"],
        smf.logit(formula, counties.iloc[::2]).fit(disp=False).predict(held_out),
    )
    figure = show("threshold")

    def compare():
        [threshold] = figure.place("Threshold line")
        predicted = (probability >= threshold).astype(int)
        tn, fp, fn, tp = metrics.confusion_matrix(won, predicted).ravel()
        assert figure.frame.locator("td b").all_text_contents() == [str(count) for count in (tn, fp, fn, tp)]
        assert len(figure.dots(0, ".red")[0]) == fp + fn
        assert_allclose(np.ravel(figure.dots(1, "")), [fp / (fp + tn), tp / (tp + fn)], atol=1e-9)
        figure.assert_shows(
            {
                "Accuracy": metrics.accuracy_score(won, predicted),
                "Precision": metrics.precision_score(won, predicted, zero_division=np.nan),
                "Recall": metrics.recall_score(won, predicted),
                "False positive rate": fp / (fp + tn),
                "AUC": metrics.roc_auc_score(won, probability),
            }
        )
        return threshold

    figure.drag("Threshold line", 100, 0)
    assert compare() > 0.7
    for key, threshold in [("End", 1), ("ArrowLeft", 0.99), ("Home", 0)]:
        figure.press("Threshold", key)
        assert compare() == threshold
    [(x, y)] = figure.lines(1, ".blue")
    assert metrics.auc(x, y) == pytest.approx(metrics.roc_auc_score(won, probability), abs=1e-4)
