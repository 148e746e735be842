"""Compare fitted models by their estimates, whatever the terms are called and however they are ordered."""

import numpy as np

from regbook.checks.answers import Model
from regbook.checks.compare.tables import listed
from regbook.checks.compare.tolerance import Tolerance


def same_model(answer: Model, expected: Model, tolerance: Tolerance) -> bool:
    if expected.estimates is None or answer.estimates is None:
        return answer.name == expected.name
    if answer.rank_deficient and expected.rank_deficient:  # Such estimates differ from version to version.
        return len(answer.estimates) == len(expected.estimates)
    return _same_estimates(answer, expected, tolerance) and _same_errors(answer, expected, tolerance)


def model_difference(answer: Model, expected: Model, tolerance: Tolerance) -> str:
    if expected.estimates is None or answer.estimates is None:
        return f"is a `{answer.name}`, which is not the kind of model asked for"
    if _same_estimates(answer, expected, tolerance):
        return "has the right coefficients, but not the standard errors asked for"
    if answer.row_count and expected.row_count and answer.row_count != expected.row_count:
        return f"was fitted on {answer.row_count:,} rows, but should be fitted on {expected.row_count:,}"
    if (
        answer.rank_deficient
        and not expected.rank_deficient
        and len(answer.estimates) > len(expected.estimates)
    ):
        return "has a term that the others determine exactly, so its coefficients are not unique"
    given, wanted = _terms_in_use(answer), _terms_in_use(expected)
    if given and given < wanted:
        return "has no constant" if wanted - given == {"const"} else f"lacks {listed(sorted(wanted - given))}"
    if wanted and given > wanted:
        return f"should not include {listed(sorted(given - wanted))}"
    estimates, right = (
        _sorted_nonzero(answer.estimates, tolerance),
        _sorted_nonzero(expected.estimates, tolerance),
    )
    if len(estimates) != len(right):
        return (
            f"has {len(estimates)} non-zero coefficients, the constant included, but should have {len(right)}"
        )
    if tolerance.close(np.sort(-estimates), right).all():
        return "has every coefficient with the wrong sign. Check how the outcome is coded"
    if np.allclose(estimates, right, rtol=0.01, atol=0):
        return "has coefficients that are close, but not the same. Check the rows, the penalty and the solver"
    return "has other coefficients than expected. Check the outcome, the predictors, the rows and the model"


def _sorted_nonzero(estimates: np.ndarray, tolerance: Tolerance) -> np.ndarray:
    # An intercept of 0 beside a column of ones is no term of the model, and nor is the reverse.
    noise = max(tolerance.absolute, 1e-15 * np.abs(estimates).max(initial=0))
    return np.sort(estimates[~(np.abs(estimates) <= noise)])


def _same_estimates(answer: Model, expected: Model, tolerance: Tolerance) -> bool:
    def readings(model: Model) -> list[np.ndarray]:
        # Scaling in a pipeline and scaling beforehand are the same answer.
        both = (model.estimates, model.scaled_estimates)
        return [_sorted_nonzero(estimates, tolerance) for estimates in both if estimates is not None]

    return any(
        len(given) == len(wanted) and tolerance.close(given, wanted).all()
        for given in readings(answer)
        for wanted in readings(expected)
    )


def _same_errors(answer: Model, expected: Model, tolerance: Tolerance) -> bool:
    if not expected.errors_count or expected.errors is None:
        return True
    if answer.errors is None or len(answer.errors) != len(expected.errors):
        return False
    return bool(tolerance.close(np.sort(answer.errors), np.sort(expected.errors)).all())


def _terms_in_use(model: Model) -> set[str]:
    if model.estimates is None or len(model.terms) != len(model.estimates):
        return set()
    return {term for term, estimate in zip(model.terms, model.estimates, strict=True) if estimate != 0}
