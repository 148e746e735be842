"""Compare one answer with one expected answer, both plain data."""

from dataclasses import replace

import numpy as np

from regbook.checks.answers import Answer, Form, Kind, Missing, Model, Plot, Table, Unreadable, form_of
from regbook.checks.compare.figures import plot_doubt, same_plot
from regbook.checks.compare.figures.reasons import plot_reason, wrong_parts
from regbook.checks.compare.model_reasons import model_reason
from regbook.checks.compare.models import same_model
from regbook.checks.compare.table_reasons import table_reason, wrong_places
from regbook.checks.compare.tables import same_table, table_doubt
from regbook.checks.compare.tolerance import Tolerance

_ROUGH = 0.003  # How far from the maximum the default solver may stop.
_ROUGH_MODEL = 0.02  # A small coefficient moves most, and all the others still tell the model.


@np.errstate(all="ignore")
def same(answer: Answer, expected: Answer, tolerance: Tolerance) -> bool:
    match answer, expected:
        case Table() as given, Table() as wanted:
            return same_table(given, wanted, tolerance)
        case Model() as given_model, Model() as wanted_model:
            return same_model(given_model, wanted_model, replace(tolerance, rounded=False))
        case Plot() as given_plot, Plot() as wanted_plot:
            return same_plot(given_plot, wanted_plot, tolerance)
        case Unreadable(why), Unreadable(known):
            return why == known
        case _, Form() as form:
            return _has_form(answer, form)
    return False


# Each of these gives the rest of a sentence that starts with the answer's name, and none gives the answer.


@np.errstate(all="ignore")
def doubt(answer: Answer, expected: Answer, tolerance: Tolerance) -> str | None:
    """Why an answer that is not the same may yet be right."""
    if isinstance(answer, Table | Model) and answer.ill_conditioned and type(answer) is type(expected):
        return (
            "differs, but this version of scikit-learn has dropped a column from a `LinearRegression`, "
            "as the columns differ so much in size. Standardise them, or use statsmodels"
        )
    if (
        isinstance(answer, Table)
        and isinstance(expected, Table)
        and (why := table_doubt(answer, expected, tolerance))
    ):
        return why
    if isinstance(answer, Plot) and isinstance(expected, Plot):
        return plot_doubt(answer, expected, tolerance)
    is_rough = isinstance(answer, Table | Model) and answer.roughly_fitted
    reach = _ROUGH_MODEL if isinstance(answer, Model) else _ROUGH
    if is_rough and same(answer, expected, replace(tolerance, relative=tolerance.relative + reach)):
        return "is close, but scikit-learn's solver may have stopped early. Fit again with `tol=1e-8`"
    return None


@np.errstate(all="ignore")
def reason(answer: Answer, expected: Answer, tolerance: Tolerance) -> str | None:
    """What is off, if that can be told."""
    match answer, expected:
        case Missing(why) | Unreadable(why), _:
            return why
        case Table() as given, Table() as wanted:
            return table_reason(given, wanted, tolerance)
        case Model() as given_model, Model() as wanted_model:
            return model_reason(given_model, wanted_model, replace(tolerance, rounded=False))
        case Plot() as given_plot, Plot() as wanted_plot:
            return plot_reason(given_plot, wanted_plot, tolerance)
        case Model(is_fitted=False), Form(Kind.MODEL):
            return "has not been fitted. Call `.fit(...)` on it"
    given_form, form = form_of(answer), form_of(expected)
    if given_form.holds is form.holds:
        return f"has {given_form.length:,} rows, but should have {form.length:,}"
    return f"is {given_form}, but should be {form}"


@np.errstate(all="ignore")
def symptom(answer: Answer, expected: Answer, tolerance: Tolerance) -> str:
    """What can be said when there is no `reason`."""
    if isinstance(answer, Table) and isinstance(expected, Table):
        return wrong_places(answer, expected, tolerance)
    if isinstance(expected, Model):
        return "has other coefficients than expected"
    if (
        isinstance(answer, Plot)
        and isinstance(expected, Plot)
        and (parts := wrong_parts(answer, expected, tolerance))
    ):
        return parts
    return "shows other values than those asked for"


def _has_form(answer: Answer, form: Form) -> bool:
    if not isinstance(answer, Table):
        return form_of(answer) == form or (form.holds is Kind.ESTIMATOR and isinstance(answer, Model))
    if form.holds is Kind.SET:
        return answer.cells.shape[1] == 1
    if form.holds is Kind.TABLE:
        return min(answer.cells.shape) > 1 and form.length in answer.cells.shape
    if form.length is not None:
        return answer.cells.shape == (form.length, 1)
    return form_of(answer) == form or {form_of(answer).holds, form.holds} == {Kind.NUMBER, Kind.TRUTH}
