"""Capture fitted statsmodels and scikit-learn models. Neither library is imported for it."""

from typing import Any

import numpy as np
import pandas as pd

from regbook.checks.answers import MAX_VALUES, Model, Unreadable
from regbook.checks.capture.tables import normal_label

_SCALERS = {"StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler"}


def capture_model(value: Any) -> Model | Unreadable | None:
    """None if the value is no model."""
    if isinstance(value, type):
        return Unreadable(f"is the class `{value.__name__}` itself. Create one, with brackets, and fit it")
    ancestors = {kind.__name__ for kind in type(value).__mro__}
    if "BaseEstimator" in ancestors:
        return _capture_estimator(value)
    if "LinregressResult" in ancestors:
        return Model("linregress", ("const", "x"), np.array([value.intercept, value.slope], dtype=float))
    if not any(kind.__module__.startswith("statsmodels.") for kind in type(value).__mro__):
        return None
    if hasattr(value, "params") and hasattr(value, "model"):
        return _capture_results(value)
    if hasattr(value, "fit"):
        return Unreadable("is a model, not the results of fitting it. Keep what `.fit()` returns")
    if "Summary" in ancestors:
        return Unreadable("is the printed summary. Keep the object that it was made from")
    return None


def predictions(model: Any, table: Any) -> np.ndarray:
    """Predict with either library's model, in any column order. A classifier gives probabilities."""
    if hasattr(model, "params"):
        is_formula = hasattr(model.model, "formula") and model.model.formula is not None
        if not is_formula and isinstance(table, pd.DataFrame):
            with_constant, names = table.assign(const=1.0), list(model.model.exog_names)
            if set(names) <= set(with_constant):
                table = with_constant[names]
            elif len(names) == table.shape[1] + 1:
                table = np.insert(table.to_numpy(), model.model.data.const_idx or 0, 1.0, axis=1)
        return np.asarray(model.predict(table))
    if isinstance(table, pd.DataFrame) and hasattr(model, "feature_names_in_"):
        table = table[list(model.feature_names_in_)]
    if not hasattr(model, "predict_proba"):
        return np.ravel(model.predict(table))
    probabilities = model.predict_proba(table)
    return probabilities[:, 1] if probabilities.shape[1] == 2 else probabilities


def _capture_results(results: Any) -> Model:
    estimates = np.asarray(results.params, dtype=float).ravel()
    errors = np.asarray(results.bse, dtype=float).ravel() if _has_errors(results) else None
    rank = getattr(results.model, "rank", None)
    return Model(
        name=type(results.model).__name__,
        terms=tuple(map(normal_label, results.model.exog_names or ())),
        estimates=estimates,
        errors=errors,
        errors_count=errors is not None and getattr(results, "cov_type", "nonrobust") != "nonrobust",
        row_count=len(results.model.endog),
        rank_deficient=bool(rank is not None and rank < len(estimates)),
    )


def _has_errors(results: Any) -> bool:
    try:
        return np.size(results.bse) == np.size(results.params)
    except (AttributeError, ValueError, NotImplementedError):  # Penalised fits have none.
        return False


def _capture_estimator(estimator: Any) -> Model | Unreadable:
    steps = _steps_of(estimator)
    final = steps[-1]
    if not any(name.endswith("_") and not name.startswith("_") for name in vars(final)):
        return Unreadable("has not been fitted. Call `.fit(...)` on it")
    name = type(final).__name__
    if not hasattr(final, "coef_") or np.size(final.coef_) > MAX_VALUES:
        return Model(name)

    slopes = np.atleast_2d(np.asarray(final.coef_, dtype=float))
    intercepts = np.broadcast_to(np.ravel(getattr(final, "intercept_", 0.0)), len(slopes))
    if len(slopes) > 2 and hasattr(final, "classes_"):
        # statsmodels measures each class against the first.
        slopes, intercepts = slopes[1:] - slopes[0], intercepts[1:] - intercepts[0]
    scale, shift = _scaling_by(steps[:-1], slopes.shape[1])
    names = getattr(final, "feature_names_in_", getattr(steps[0], "feature_names_in_", ()))
    return Model(
        name=name,
        terms=("const", *map(normal_label, names)) if len(names) == slopes.shape[1] else (),
        estimates=np.column_stack([intercepts + slopes @ shift, slopes * scale]).ravel(),
        scaled_estimates=np.column_stack([intercepts, slopes]).ravel() if len(steps) > 1 else None,
        rank_deficient=bool(getattr(final, "rank_", slopes.shape[1]) < slopes.shape[1]),
    )


def _steps_of(estimator: Any) -> list[Any]:
    """Unwrap searches and pipelines, down to the estimators that the data pass through."""
    for wrapped in ("best_estimator_", "regressor_"):
        if hasattr(estimator, wrapped):
            return _steps_of(getattr(estimator, wrapped))
    if hasattr(estimator, "steps"):
        return [inner for _, step in estimator.steps for inner in _steps_of(step)]
    return [] if estimator is None or isinstance(estimator, str) else [estimator]


def _scaling_by(steps: list[Any], width: int) -> tuple[np.ndarray, np.ndarray]:
    """The last step's output is `scale * input + shift`, for the columns that a scaler made."""
    scale, shift = np.ones(width), np.zeros(width)
    if steps and type(steps[-1]).__name__ in _SCALERS:
        probe = pd.DataFrame([shift, scale], columns=getattr(steps[-1], "feature_names_in_", None))
        shift, at_one = np.asarray(steps[-1].transform(probe))
        scale = at_one - shift
    elif steps and hasattr(steps[-1], "output_indices_"):
        for name, transformer in steps[-1].named_transformers_.items():
            columns = steps[-1].output_indices_[name]
            if count := columns.stop - columns.start:
                scale[columns], shift[columns] = _scaling_by(_steps_of(transformer), count)
    return scale, shift
