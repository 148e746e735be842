"""Compare fitted models by their estimates, whatever the terms are called and however they are ordered."""

import numpy as np

from regbook.checks.answers import Model
from regbook.checks.compare.tolerance import Tolerance
from regbook.checks.key import Demand


def same_model(answer: Model, expected: Model, tolerance: Tolerance) -> bool:
    if expected.estimates is None or answer.estimates is None:
        return same_recipe(answer, expected, tolerance)
    if answer.rank_deficient and expected.rank_deficient:  # Such estimates differ from version to version.
        sizes = {(len(answer.estimates), answer.row_count), (len(expected.estimates), expected.row_count)}
        return len(sizes) == 1
    return (
        same_estimates(answer, expected, tolerance)
        and same_errors(answer, expected, tolerance)
        and not lacks_pipeline(answer, expected, tolerance)
        and not is_scaled_otherwise(answer, expected, tolerance)
        and not has_idle_column(answer, expected, tolerance)
        and not exchanged_terms(answer, expected, tolerance)
        and not (Demand.LIBRARY in tolerance.demands and answer.library != expected.library)
    )


def lacks_pipeline(answer: Model, expected: Model, tolerance: Tolerance) -> bool:
    is_asked_for = Demand.PIPELINE in tolerance.demands and expected.scaled_estimates is not None
    return is_asked_for and answer.scaled_estimates is None


def has_idle_column(answer: Model, expected: Model, tolerance: Tolerance) -> bool:
    """As a column of ones is, beside scikit-learn's own intercept."""
    is_asked_for = Demand.BARE in tolerance.demands and answer.library == expected.library
    given, wanted = (0 if model.estimates is None else model.estimates.size for model in (answer, expected))
    return is_asked_for and given > wanted


def scales(model: Model) -> bool:
    return differ(model.estimates, model.scaled_estimates)


def is_scaled_otherwise(answer: Model, expected: Model, tolerance: Tolerance) -> bool:
    """A pipeline with another scaler, or with one that had nothing left to do."""
    given, wanted = answer.scaled_estimates, expected.scaled_estimates
    if Demand.PIPELINE not in tolerance.demands or given is None or wanted is None or not scales(expected):
        return False
    return not (
        scales(answer) and np.isclose(np.linalg.norm(given[1:]), np.linalg.norm(wanted[1:]), rtol=0.02)
    )


def same_recipe(answer: Model, expected: Model, tolerance: Tolerance) -> bool:
    """Trees differ from version to version, so they are compared by their settings and their data."""
    if answer.name != expected.name:
        return False
    if not expected.library:  # A key of format 1 knows the class alone.
        return True
    same_data = not expected.is_fitted or (
        answer.is_fitted
        and (answer.row_count, answer.column_count) == (expected.row_count, expected.column_count)
        and not differ(answer.outcome, expected.outcome)
        and not differ(answer.columns, expected.columns)
    )
    return same_data and not other_settings(answer, expected, tolerance)


def other_settings(answer: Model, expected: Model, tolerance: Tolerance) -> list[str]:
    ignored = set() if Demand.SEED in tolerance.demands else {"random_state"}
    names = {*answer.settings, *expected.settings} - ignored
    return sorted(name for name in names if answer.settings.get(name) != expected.settings.get(name))


def same_estimates(answer: Model, expected: Model, tolerance: Tolerance) -> bool:
    def readings(model: Model, first: int) -> list[np.ndarray]:
        # Scaling in a pipeline and scaling beforehand are the same answer.
        both = (model.estimates, model.scaled_estimates)
        return [sorted_nonzero(estimates[first:], tolerance) for estimates in both if estimates is not None]

    # A penalised model is often fitted to a centred outcome, which takes away only its constant.
    centred = tolerance.equivalent and expected.penalised and answer.library == expected.library
    return any(
        len(given) == len(wanted) and tolerance.close(given, wanted).all()
        for given in readings(answer, 0)
        for wanted in readings(expected, 0) + (readings(expected, 1) if centred else [])
    ) or (
        tolerance.equivalent
        and (
            _is_centred_version(answer, expected, tolerance)
            or _has_other_reference(answer, expected, tolerance)
            or _is_solved_further(answer, expected, tolerance)
        )
    )


def same_errors(answer: Model, expected: Model, tolerance: Tolerance) -> bool:
    if expected.errors is None:
        return True
    they_count = expected.errors_count or Demand.ERRORS in tolerance.demands
    if answer.errors is None or len(answer.errors) != len(expected.errors):
        return not they_count
    given, wanted = np.sort(answer.errors), np.sort(expected.errors)
    if they_count:
        return bool(tolerance.close(given, wanted).all()) or (
            tolerance.equivalent
            and answer.error_kind == expected.error_kind
            and _share_an_error(answer, expected, tolerance)
            and (
                _is_centred_version(answer, expected, tolerance)
                or _has_other_reference(answer, expected, tolerance)
            )
        )
    # Grouped rows give the errors of single ones. Repeated rows give the right estimates and false errors.
    return answer.row_count == expected.row_count or np.allclose(given, wanted, rtol=0.2, atol=0)


def exchanged_terms(answer: Model, expected: Model, tolerance: Tolerance) -> list[str]:
    """The terms that bear the name of one of the solution's, and the estimate of another."""
    given, wanted = estimates_by_term(answer), estimates_by_term(expected)
    estimates = np.array(list(wanted.values()))
    exchanged = []
    for term in given.keys() & wanted.keys():
        matches = tolerance.close(np.full(len(estimates), given[term]), estimates)
        if matches.any() and not matches[list(wanted).index(term)]:
            exchanged.append(term)
    return sorted(exchanged)


def estimates_by_term(model: Model) -> dict[str, float]:
    """Empty if the terms are only numbered."""
    if model.estimates is None or len(model.terms) != len(model.estimates) or "x1" in model.terms:
        return {}
    estimates: dict[str, float] = {}
    for term, estimate in zip(model.terms, model.estimates, strict=True):
        estimates[term] = (
            estimates.get(term, 0) + estimate
        )  # An intercept may have a column of ones beside it.
    return estimates


def sorted_nonzero(estimates: np.ndarray, tolerance: Tolerance) -> np.ndarray:
    # An intercept of 0 beside a column of ones is no term of the model, and nor is the reverse.
    noise = max(tolerance.absolute, 1e-15 * np.abs(estimates).max(initial=0))
    return np.sort(estimates[~(np.abs(estimates) <= noise)])


def differ(given: np.ndarray | None, wanted: np.ndarray | None) -> bool:
    """Whether both summaries are known, and are of other values."""
    if given is None or wanted is None:
        return False
    return given.shape != wanted.shape or not np.allclose(
        given, wanted, rtol=0, atol=1e-6 * np.abs(wanted).max(initial=0)
    )


def unmatched_columns(answer: Model, expected: Model) -> tuple[list[int], list[int]]:
    """The positions of the answer's columns that the solution lacks, and the reverse, by their values."""
    if answer.columns is None or expected.columns is None:
        return [], []
    extra, lacking = [], list(range(len(expected.columns)))
    sizes = np.abs(expected.columns).max(axis=1)
    for position, column in enumerate(answer.columns):
        same = np.abs(expected.columns - column).max(axis=1) <= 1e-6 * sizes
        if (match := next((other for other in lacking if same[other]), None)) is None:
            extra.append(position)
        else:
            lacking.remove(match)
    return extra, lacking


def same_fitted_values(answer: Model, expected: Model) -> bool:
    known = answer.fitted_values is not None and expected.fitted_values is not None
    return (
        known
        and answer.row_count == expected.row_count
        and not differ(answer.fitted_values, expected.fitted_values)
    )


def terms_at(model: Model, positions: list[int]) -> list[str]:
    return [model.terms[position] if position < len(model.terms) else "a column" for position in positions]


def _share_an_error(answer: Model, expected: Model, tolerance: Tolerance) -> bool:
    """Robust errors of one kind can still differ, as by their clusters. Then no term keeps its error."""
    if answer.errors is None or expected.errors is None or expected.error_kind == "nonrobust":
        return True
    return bool(np.isclose(answer.errors[:, None], expected.errors, rtol=tolerance.relative, atol=0).any())


def _has_other_reference(answer: Model, expected: Model, tolerance: Tolerance) -> bool:
    """The same fit, in which no coefficient differs but those that a formula's categories bear on."""
    if Demand.REFERENCE in tolerance.demands or not same_fitted_values(answer, expected):
        return False
    given, wanted = (estimates_by_term(model) for model in (answer, expected))
    coded = {"const"} | {part for term in wanted if "[" in term for part in (term, *term.split(":"))}
    plain = [estimate for term, estimate in wanted.items() if term not in coded]
    estimates = np.array(list(given.values()))
    is_kept = all(tolerance.close(estimates, np.full(len(estimates), estimate)).any() for estimate in plain)
    changed = terms_at(expected, unmatched_columns(answer, expected)[1])
    return is_kept and coded.issuperset(changed) and len(given) == len(wanted) and len(coded) > 1


def _is_solved_further(answer: Model, expected: Model, tolerance: Tolerance) -> bool:
    """A lasso's last digits depend on where its solver is told to stop."""
    differing = set(other_settings(answer, expected, tolerance))
    if answer.name != expected.name or "tol" not in differing or not differing <= {"tol", "max_iter"}:
        return False
    given, wanted = (
        one.estimates if one.scaled_estimates is None else one.scaled_estimates for one in (answer, expected)
    )
    return (
        given is not None
        and wanted is not None
        and given.shape == wanted.shape
        and np.allclose(given, wanted, rtol=1e-3, atol=1e-3 * np.abs(wanted[1:]).max(initial=0))
    )


def _has_other_filling(answer: Model, expected: Model, extra: list[int], lacking: list[int]) -> bool:
    """Beside a flag for gaps, any filling gives one fit. It keeps a column's ends, which centring moves."""
    if answer.columns is None or expected.columns is None:
        return False
    given, wanted = answer.columns[extra, 2:], expected.columns[lacking, 2:]
    return not differ(given, wanted) and bool(np.all(np.ptp(wanted, axis=1) != 1))  # Dummies have those too.


def _is_centred_version(answer: Model, expected: Model, tolerance: Tolerance) -> bool:
    """The same fit, in which each column that was replaced has kept its coefficient."""
    if Demand.CODING in tolerance.demands or not same_fitted_values(answer, expected):
        return False
    extra, lacking = unmatched_columns(answer, expected)
    if answer.estimates is None or expected.estimates is None or not 0 < len(extra) == len(lacking):
        return False
    if max(extra) >= len(answer.estimates) or max(lacking) >= len(expected.estimates):
        return False
    if _has_other_filling(answer, expected, extra, lacking):
        return False
    if Demand.REFERENCE in tolerance.demands and "const" in terms_at(expected, lacking):
        return False
    return bool(tolerance.close(np.sort(answer.estimates[extra]), np.sort(expected.estimates[lacking])).all())
