"""Say how a model was made differently from the one asked for."""

from collections.abc import Iterator

import numpy as np

from regbook.checks.answers import Model
from regbook.checks.compare import models
from regbook.checks.compare.labels import listed, respelt
from regbook.checks.compare.patterns import agree
from regbook.checks.compare.tolerance import Tolerance
from regbook.checks.key import Demand

_OPTIMISER = {"solver", "tol", "max_iter", "fit_intercept"}
_PENALTY = {"C", "penalty", "l1_ratio"}  # There are several ways to ask for none.


def model_reason(answer: Model, expected: Model, tolerance: Tolerance) -> str | None:
    if answer.estimates is None or expected.estimates is None:
        reasons = _of_recipe(answer, expected, tolerance)
    elif models.same_estimates(answer, expected, tolerance):
        reasons = _beside_estimates(answer, expected, tolerance)
    else:
        reasons = _of_estimates(answer, expected, tolerance)
    return next(reasons, None)


def _of_recipe(answer: Model, expected: Model, tolerance: Tolerance) -> Iterator[str]:
    if not answer.is_fitted and expected.is_fitted:
        yield "has not been fitted. Call `.fit(...)` on it"
    if answer.name != expected.name:
        yield f"is a {listed([answer.name])}, which is not the kind of model asked for"
    yield from _of_settings(models.other_settings(answer, expected, tolerance), expected)
    yield from _of_rows(answer, expected)
    if answer.column_count != expected.column_count:
        yield f"was fitted on {answer.column_count} columns, but should be fitted on {expected.column_count}"
    yield "was fitted on other rows, other predictors or another outcome"


def _beside_estimates(answer: Model, expected: Model, tolerance: Tolerance) -> Iterator[str]:
    if models.lacks_pipeline(answer, expected, tolerance):
        yield "has the right coefficients, but its pipeline lacks the steps that prepare the data"
    if models.has_idle_column(answer, expected, tolerance):
        yield "has the right coefficients, but also a constant, which the question rules out"
    if models.is_scaled_otherwise(answer, expected, tolerance):
        if not models.scales(answer) and models.differ(answer.estimates, expected.estimates):
            yield "was fitted to rows that were scaled already, so it predicts wrongly from raw ones"
        yield "has the right coefficients, but its pipeline does not scale the predictors as asked"
    extra, lacking = models.unmatched_columns(answer, expected)
    if not (extra and lacking):  # A coefficient of 0 can hide a term.
        yield from _of_terms(models.terms_at(answer, extra), models.terms_at(expected, lacking))
    if exchanged := models.exchanged_terms(answer, expected, tolerance):
        yield f"has the right coefficients under the wrong names: see {listed(exchanged)}"
    if models.same_errors(answer, expected, tolerance) or answer.errors is None:
        lack = "" if models.same_errors(answer, expected, tolerance) else ", and so has no standard errors"
        yield f"has the right coefficients, but was not fitted with {expected.library or 'statsmodels'}{lack}"
    if answer.row_count != expected.row_count:
        yield (
            f"has the right coefficients, but counts {answer.row_count or 0:,} observations where there are "
            f"{expected.row_count or 0:,}, so its standard errors are wrong"
        )
    if expected.error_kind and answer.error_kind != expected.error_kind:
        kind = "plain" if answer.error_kind == "nonrobust" else listed([answer.error_kind])
        yield f"has the right coefficients, but {kind} standard errors are not the kind asked for"
    if expected.error_kind == "cluster":
        yield "has the right coefficients, but its standard errors use other clusters or another correction"
    yield "has the right coefficients, but not the standard errors asked for"


def _of_estimates(answer: Model, expected: Model, tolerance: Tolerance) -> Iterator[str]:
    if answer.family and expected.family and answer.family != expected.family:
        yield f"is a {answer.family[:60]} model, which is not the kind asked for"
    if expected.library and answer.penalised != expected.penalised:
        yield (
            "has a penalty, but should have none"
            if answer.penalised
            else "has no penalty, but should have one"
        )
    yield from _of_rows(answer, expected)
    yield from _of_steps(answer, expected, tolerance)
    yield from _of_values(answer, expected)
    yield from _of_names(answer, expected)
    settings = models.other_settings(answer, expected, tolerance) if answer.name == expected.name else []
    idle = _OPTIMISER if expected.penalised else _OPTIMISER | _PENALTY
    yield from _of_settings([name for name in settings if name not in idle], expected)
    if answer.penalised and answer.settings.get("solver") == "liblinear" and "solver" in settings:
        yield "uses the solver `liblinear`, which also penalises the constant"
    if not answer.converged:
        yield "stopped before it converged. Check the solver and the scales of the predictors"
    if models.differ(answer.weights, expected.weights):
        yield "has the right outcome and predictors, but does not weight the rows as asked"
    if models.differ(answer.offset, expected.offset):
        yield "has the right outcome and predictors, but not the exposure or offset asked for"
    yield from _of_coefficients(answer, expected, tolerance)


def _of_settings(differing: list[str], expected: Model) -> Iterator[str]:
    if asked_for := [name for name in differing if name in expected.settings]:
        yield f"does not have the {listed(asked_for)} asked for"
    if differing:
        yield f"does not leave {listed(differing)} at the default"


def _of_steps(answer: Model, expected: Model, tolerance: Tolerance) -> Iterator[str]:
    if answer.steps != expected.steps and sorted(answer.steps) == sorted(expected.steps):
        yield "has the steps of its pipeline in another order than the one asked for"
    if Demand.PIPELINE in tolerance.demands and set() < set(answer.steps) < set(expected.steps):
        yield f"lacks the step {listed(step for step in expected.steps if step not in answer.steps)}"


def _of_rows(answer: Model, expected: Model) -> Iterator[str]:
    if answer.row_count and expected.row_count and answer.row_count != expected.row_count:
        yield f"was fitted on {answer.row_count:,} rows, but should be fitted on {expected.row_count:,}"


def _of_values(answer: Model, expected: Model) -> Iterator[str]:
    """statsmodels keeps the data of a fit, so its outcome and columns are known by their values."""
    if (
        answer.columns is None
        or expected.columns is None
        or answer.outcome is None
        or expected.outcome is None
    ):
        return
    extra, lacking = models.unmatched_columns(answer, expected)
    if models.differ(answer.outcome, expected.outcome):
        if any(not models.differ(answer.outcome, column) for column in expected.columns):
            yield "has a predictor as its outcome. Check which variable is to be explained"
        if len(lacking) >= max(len(expected.columns) - 1, 1):
            if sorted(answer.terms) == sorted(expected.terms):
                yield "has the terms asked for, but was fitted on other rows or on changed values"
            yield "has other values than those asked for, both in its outcome and in its predictors"
        if agree(np.sort(-answer.outcome[2:]), expected.outcome[2:]):
            yield "has an outcome of the wrong sign"
        if not lacking and np.isclose(answer.outcome[0] + expected.outcome[0], 1):
            yield "models the other class: its outcome has 0 and 1 exchanged"
        yield f"has another outcome than the one asked for{_transformation(answer.outcome, expected.outcome)}"
    if any(not models.differ(answer.columns[position], answer.outcome) for position in extra):
        yield "has its outcome among its predictors"
    if empty := [position for position in extra if not answer.columns[position].any()]:
        yield f"has {listed(models.terms_at(answer, empty))}, which is 0 in every row. Check how it is made"
    if answer.rank_deficient and extra:
        yield "has a term that the others determine exactly, so its coefficients are not unique"
    unwanted, absent = models.terms_at(answer, extra), models.terms_at(expected, lacking)
    if models.same_fitted_values(answer, expected) and not (extra or lacking):
        yield "gives the right fitted values, but has another reference level"
    if extra and lacking:
        how = (
            _transformation(answer.columns[extra[0]], expected.columns[lacking[0]]) if len(extra) == 1 else ""
        )
        if models.same_fitted_values(answer, expected):
            yield (
                f"gives the right fitted values, but {listed(unwanted)} is not coded as asked. "
                "Check its units, its centre and the reference level"
            )
        given, wanted = _variables_of(answer), _variables_of(expected)
        if given > wanted:  # The other terms may only be coded otherwise.
            yield from _of_terms(sorted(given - wanted), [])
        if _count_levels(unwanted) == _count_levels(absent) > 0:  # They may be of another reference level.
            surplus, missing = ([term for term in terms if "[" not in term] for terms in (unwanted, absent))
            if not (surplus and missing):
                yield from _of_terms(surplus, missing)
        if len(extra) != len(lacking):
            yield f"has {listed(unwanted)} where the question asks for {listed(absent)}"
        if unwanted == absent:
            yield f"has other values in {listed(unwanted)} than those asked for{how}"
        yield f"has {listed(unwanted)}, whose values are not those of any predictor that is asked for{how}"
    yield from _of_terms(unwanted, absent)


def _variables_of(model: Model) -> set[str]:
    return {part.partition("[")[0] for term in model.terms for part in term.split(":")} - {"const"}


def _count_levels(terms: list[str]) -> int:
    return sum("[" in term for term in terms)


def _transformation(given: np.ndarray, wanted: np.ndarray) -> str:
    """From the least and the greatest value, which a rising function maps onto each other."""
    ends, right = given[2:], wanted[2:]
    if agree(np.log(ends), right):
        return ": a logarithm is missing"
    if agree(ends, np.log(right)):
        return ": it should not be logged"
    if any(agree(ends * np.log(base), right) for base in (2, 10)):
        return ": the logarithm should be the natural one"
    if agree(np.log(np.expm1(ends)), right):
        return ": 1 was added before the logarithm was taken"
    if agree(given / given[1], wanted / wanted[1]):
        return ": it is a multiple of the right one"
    return ""


def _of_names(answer: Model, expected: Model) -> Iterator[str]:
    if answer.columns is not None and expected.columns is not None:
        return
    given, wanted = (
        tuple(
            term for term, estimate in models.estimates_by_term(model).items() if estimate or term != "const"
        )
        for model in (answer, expected)
    )
    if answer.rank_deficient and len(given) > len(wanted) > 0:
        yield "has a term that the others determine exactly, so its coefficients are not unique"
    if given and wanted:
        meant = respelt(given, wanted) or ()
        unwanted, absent = (
            [term for term in meant if term not in wanted],
            [term for term in wanted if term not in meant],
        )
        if not (unwanted and absent):
            yield from _of_terms(unwanted, absent)


def _of_terms(unwanted: list[str], absent: list[str]) -> Iterator[str]:
    if absent:
        yield "has no constant" if absent == ["const"] else f"lacks {listed(absent)}"
    if unwanted:
        yield "should have no constant" if unwanted == ["const"] else f"should not include {listed(unwanted)}"


def _is_standardised(model: Model) -> bool:
    """Then the squares of each predictor sum to the number of rows."""
    squares = 0 if model.spectrum is None else np.mean(model.spectrum**2)
    return bool(squares > 1 and abs(squares - round(squares)) < 1e-7)


def _of_coefficients(answer: Model, expected: Model, tolerance: Tolerance) -> Iterator[str]:
    given, wanted = (
        models.sorted_nonzero(np.empty(0) if model.estimates is None else model.estimates, tolerance)
        for model in (answer, expected)
    )
    if len(given) != len(wanted):
        if answer.settings.get("fit_intercept") == "False" and len(given) == len(wanted) - 1:
            yield "has no constant"
        counts = {0 if model.estimates is None else model.estimates.size for model in (answer, expected)}
        if len(counts) == 1 and len(given) < len(wanted):
            yield "has a coefficient or an intercept that comes out as 0, and should not"
        elif len(counts) > 1 and not expected.penalised:
            yield f"has {len(given)} coefficients, the constant included, but should have {len(wanted)}"
        return
    if tolerance.close(np.sort(-given), wanted).all():
        yield "has every coefficient with the wrong sign. Check how the outcome is coded"
    if len(given) > 1 and agree(given / np.abs(given).max(), wanted / np.abs(wanted).max()):
        yield "has every coefficient off by the same factor. Check the units of the outcome"
    if _is_standardised(answer) and expected.spectrum is not None and not _is_standardised(expected):
        yield "was fitted to standardised predictors, where they should keep their units"
    is_known = answer.spectrum is not None and expected.spectrum is not None
    if is_known and not models.differ(answer.spectrum, expected.spectrum):
        yield "has the right predictors and rows, but another outcome"
    if "tol" in models.other_settings(answer, expected, tolerance) and np.allclose(given, wanted, 0.2, 0):
        yield "has coefficients that are close. With a smaller `tol`, see whether its solver stopped early"
