"""The quantities that can be read from a fitted model, and which of them an answer is."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regbook.checks.answers import Answer, Model, Table, make_cells
from regbook.checks.capture.tables import normal_label
from regbook.checks.compare.patterns import agree
from regbook.checks.compare.tolerance import have_digits

_STATISTICS = {
    "rsquared": "the R²",
    "rsquared_adj": "the adjusted R²",
    "ssr": "the residual sum of squares",
    "ess": "the regression sum of squares",
    "centered_tss": "the total sum of squares",
    "mse_resid": "the residual variance",
    "fvalue": "the overall F statistic",
    "f_pvalue": "the p-value of the overall F test",
    "llf": "the log-likelihood",
    "aic": "the AIC",
    "bic": "the BIC",
    "deviance": "the deviance",
    "pearson_chi2": "Pearson's chi-squared statistic",
}


def term_quantities(model: Model) -> dict[str, np.ndarray]:
    """Each has one row for each term."""
    from scipy import special

    if model.estimates is None:
        return {}
    quantities = {"coefficient": model.estimates, "exponentiated coefficient": np.exp(model.estimates)}
    if model.errors is not None:
        ratios, degrees = model.estimates / model.errors, model.degrees_of_freedom or 1e12
        reach = special.stdtrit(degrees, 0.975) * model.errors
        quantities |= {
            "standard error": model.errors,
            "test statistic": ratios,
            "p-value": 2 * special.stdtr(degrees, -np.abs(ratios)),
            "lower confidence limit": model.estimates - reach,
            "upper confidence limit": model.estimates + reach,
        }
    return quantities


def other_quantity(answer: Table, known: dict[str, Answer]) -> str | None:
    """Which of the known answers, or of their quantities, was given."""
    numbers = answer.cells["number"].ravel()
    if not 0 < numbers.size <= 200 or have_digits(numbers, 3):
        return None
    for name, other in known.items():
        for description, values in _quantities_of(name, other):
            if agree(numbers, np.ravel(values), 1e-6):
                return f"is {description}, but the question asks for another quantity"
    return None


def position_for_label(
    answer: Table, expected: Table, known: dict[str, Answer], words: set[str]
) -> str | None:
    """As `argmin` gives where `idxmin` is needed. `words` are those of the student's code."""
    if answer.cells.size != 1 or expected.cells.size != 1:
        return None
    (position, word), (number, label) = answer.cells.item(), expected.cells.item()
    for name, other in known.items():
        labels = other.rows if isinstance(other, Table) and other.rows else ()
        meant = [place for place, row in enumerate(labels) if row == (label or normal_label(number))]
        may_be_a_label = normal_label(position) in labels and not words & {"argmin", "argmax"}
        if not word and meant == [position] and not may_be_a_label:
            return f"is a position in `{name}`, where the label at that position is asked for"
    return None


@np.errstate(all="ignore")
def places_in(model: Model, table: Table) -> list[tuple[str, int]] | None:
    """The quantity and the term of each of the table's numbers, if all of them are read from the model."""
    quantities, places = term_quantities(model), []
    for number in table.cells["number"].flat:
        found = [
            (name, int(term))
            for name, values in quantities.items()
            for term in np.flatnonzero(np.abs(values - number) < 1e-6 * abs(number))
        ]
        if len(found) != 1:
            return None
        places += found
    return places


def read_from(own: Model, solution: Model, expected: Table) -> Iterator[Table]:
    """What the expected table becomes when it is read from the student's own, accepted model."""
    if own.estimates is None or solution.estimates is None or not (places := places_in(solution, expected)):
        return
    if not len(own.estimates):
        return
    own_term = np.abs(own.estimates - solution.estimates[:, None]).argmin(axis=1)
    for estimates in (found for found in (own.estimates, own.scaled_estimates) if found is not None):
        quantities = term_quantities(replace(own, estimates=estimates))
        if all(name in quantities for name, _ in places):
            numbers = np.array([quantities[name][own_term[term]] for name, term in places])
            yield replace(expected, cells=make_cells(numbers.reshape(expected.cells.shape)))


def _quantities_of(name: str, answer: Answer) -> Iterator[tuple[str, np.ndarray | float]]:
    if isinstance(answer, Table):
        yield f"the right value for `{name}`", answer.cells["number"]
    if not isinstance(answer, Model):
        return
    for statistic, value in answer.statistics.items():
        yield f"{_STATISTICS[statistic]} of `{name}`", value
    if "mse_resid" in answer.statistics:
        yield f"the residual standard error of `{name}`", np.sqrt(answer.statistics["mse_resid"])
    quantities = term_quantities(answer)
    if answer.errors is not None:
        limits = [quantities[f"{end} confidence limit"] for end in ("lower", "upper")]
        quantities["95% confidence interval"] = np.column_stack(limits)
    for quantity, values in quantities.items():
        yield f"the {quantity} of each term of `{name}`", values
        for term, value in zip(answer.terms, values, strict=False):
            yield f"the {quantity} of `{term}` in `{name}`", value
