"""Capture fitted statsmodels and scikit-learn models. Neither library is imported for it."""

import contextlib
import inspect
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from regbook.checks.answers import MAX_VALUES, Model, Unreadable
from regbook.checks.capture.tables import normal_label

_SCALERS = {"StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler"}
_IDLE_SETTINGS = {"self", "n_jobs", "verbose", "oob_score", "warm_start", "copy_X", "algorithm", "leaf_size"}
# Equal models have one name in both libraries.
_FAMILIES = {
    **dict.fromkeys(["OLS", "WLS", "GLS", "GLSAR", "LinearRegression"], "linear"),
    **dict.fromkeys(["Logit", "LogisticRegression", "LogisticRegressionCV"], "logit"),
    **dict.fromkeys(["Poisson", "PoissonRegressor"], "Poisson"),
    **dict.fromkeys(["QuantReg", "QuantileRegressor"], "quantile regression"),
    **dict.fromkeys(["RLM", "HuberRegressor"], "robust regression"),
    **dict.fromkeys(["Ridge", "RidgeCV"], "ridge"),
    **dict.fromkeys(["Lasso", "LassoCV"], "lasso"),
    **dict.fromkeys(["ElasticNet", "ElasticNetCV"], "penalised (elastic net)"),
    "Probit": "probit",
    "MNLogit": "multinomial logit",
    "MixedLM": "mixed",
    **dict.fromkeys(["NegativeBinomial", "NegativeBinomialP"], "negative binomial (with `alpha` estimated)"),
}
_GLM_FAMILIES = {
    ("Gaussian", "identity"): "linear",
    ("Binomial", "logit"): "logit",
    ("Binomial", "probit"): "probit",
    ("Poisson", "log"): "Poisson",
    ("NegativeBinomial", "log"): "negative binomial (with a fixed `alpha`)",
}
_ROUGH_SOLVERS = {"lbfgs", "newton-cg", "liblinear", "sag", "saga"}
_OF_LEAST_SQUARES = (
    "rsquared",
    "rsquared_adj",
    "ssr",
    "ess",
    "centered_tss",
    "mse_resid",
    "fvalue",
    "f_pvalue",
)
_STATISTICS = {
    **dict.fromkeys(["OLS", "WLS"], (*_OF_LEAST_SQUARES, "llf", "aic", "bic")),
    **dict.fromkeys(["Logit", "Probit", "Poisson"], ("llf", "aic", "bic")),
    "GLM": ("deviance", "pearson_chi2"),
}


def capture_model(value: Any) -> Model | Unreadable | None:
    """None if the value is no model."""
    if isinstance(value, type):
        return Unreadable(f"is the class `{value.__name__}` itself. Create one, with brackets, and fit it")
    ancestors = {kind.__name__ for kind in type(value).__mro__}
    if "BaseEstimator" in ancestors:
        return _capture_estimator(value)
    if "LinregressResult" in ancestors:
        estimates = np.array([value.intercept, value.slope], dtype=float)
        return Model("linregress", ("const", "x1"), estimates, library="SciPy", family="linear")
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
    model = results.model
    estimates = np.asarray(results.params, dtype=float).ravel()
    errors = np.asarray(results.bse, dtype=float).ravel() if _has_errors(results) else None
    rank, frequencies = getattr(model, "rank", None), getattr(model, "freq_weights", None)
    error_kind = str(getattr(results, "cov_type", "nonrobust"))
    captured = Model(
        name=type(model).__name__,
        terms=tuple(map(normal_label, model.exog_names or ())),
        estimates=estimates,
        errors=errors,
        errors_count=errors is not None and error_kind != "nonrobust",
        row_count=len(model.endog) if frequencies is None else int(np.sum(frequencies)),
        rank_deficient=bool(rank is not None and rank < len(estimates)),
        library="statsmodels",
        family=_family_of(model),
        settings=_settings_of_fit(results),
        penalised="Regularized" in type(results).__name__ or type(results).__name__.startswith("L1"),
        error_kind=error_kind,
        degrees_of_freedom=float(results.df_resid) if getattr(results, "use_t", False) else None,
    )
    # The rest explains a wrong answer. An unusual kind of model is still judged without it.
    with contextlib.suppress(AttributeError, TypeError, ValueError, NotImplementedError):
        return _with_data_of_fit(captured, results)
    return captured


def _with_data_of_fit(captured: Model, results: Any) -> Model:
    model, estimates = results.model, np.ravel(results.params)
    design, outcome = np.asarray(model.exog, dtype=float), np.asarray(model.endog, dtype=float)
    is_plain = design.ndim == 2 and design.shape[1] == len(estimates)
    offsets = [getattr(model, name, None) for name in ("offset", "exposure")]
    return replace(
        captured,
        converged=bool(getattr(results, "mle_retvals", {}).get("converged", True)),
        statistics=_statistics_of(results),
        outcome=_summary(outcome) if outcome.ndim == 1 else None,
        columns=_summary(design) if design.ndim == 2 else None,
        fitted_values=_summary(design @ estimates) if is_plain else None,
        weights=_summary(_weights_of(model)),
        offset=_summary(sum((offset for offset in offsets if offset is not None), np.zeros(1))),
    )


def _has_errors(results: Any) -> bool:
    try:
        return np.size(results.bse) == np.size(results.params)
    except (AttributeError, ValueError, NotImplementedError):  # Penalised fits have none.
        return False


def _settings_of_fit(results: Any) -> dict[str, str]:
    owners = {"q": results, "alpha": getattr(results.model, "family", None)}
    return {name: _spelt(getattr(owner, name)) for name, owner in owners.items() if hasattr(owner, name)}


def _family_of(model: Any) -> str:
    if (family := getattr(model, "family", None)) is None:
        return _FAMILIES.get(type(model).__name__, "")
    name, link = type(family).__name__, type(family.link).__name__.casefold()
    return _GLM_FAMILIES.get((name, link), f"{name} ({link} link)")


def _statistics_of(results: Any) -> dict[str, float]:
    """Those that cost no further fit."""
    names = _STATISTICS.get(type(results.model).__name__, ()) if _has_errors(results) else ()
    return {name: float(np.squeeze(getattr(results, name))) for name in names}


def _weights_of(model: Any) -> np.ndarray:
    """Scaled to a mean of 1. For generalised least squares, what its whitening makes of a constant."""
    if type(model).__name__ == "GLS":
        weights = model.whiten(np.ones(len(model.endog))) ** 2
    else:
        weights = next(
            (
                found
                for name in ("var_weights", "weights")
                if (found := getattr(model, name, None)) is not None
            ),
            1.0,
        )
    return np.ravel(weights) / np.mean(weights)


def _summary(values: Any) -> np.ndarray:
    """The mean, spread, least and greatest value of each column: enough to know it in any row order."""
    columns = np.ascontiguousarray(np.asarray(values, dtype=float).T)
    return np.stack([measure(columns, axis=-1) for measure in (np.mean, np.std, np.min, np.max)], axis=-1)


def _capture_estimator(estimator: Any) -> Model:
    steps = _steps_of(estimator)
    final = steps[-1]
    name, settings = type(final).__name__, _settings_of(final)
    model = Model(
        name,
        library="scikit-learn",
        family=_FAMILIES.get(name, ""),
        settings=settings,
        steps=tuple(type(step).__name__ for step in steps),
    )
    if not any(name.endswith("_") and not name.startswith("_") for name in vars(final)):
        return replace(model, is_fitted=False)
    if not hasattr(final, "coef_") or np.size(final.coef_) > MAX_VALUES:
        return _with_training_data(model, final)

    slopes = np.atleast_2d(np.asarray(final.coef_, dtype=float))
    intercepts = np.broadcast_to(np.ravel(getattr(final, "intercept_", 0.0)), len(slopes))
    if len(slopes) > 2 and hasattr(final, "classes_"):
        # statsmodels measures each class against the first.
        slopes, intercepts = slopes[1:] - slopes[0], intercepts[1:] - intercepts[0]
        model = replace(model, family=_FAMILIES["MNLogit"])
    scale, shift = _scaling_by(steps[:-1], slopes.shape[1])
    keeps_columns = all(type(step).__name__ in _SCALERS for step in steps[:-1])
    names = getattr(steps[0] if keeps_columns else final, "feature_names_in_", ())
    rows = getattr(steps[0], "n_samples_seen_", None)
    iterations, most = getattr(final, "n_iter_", None), getattr(final, "max_iter", None)
    return replace(
        model,
        terms=("const", *map(normal_label, names)) if len(names) == slopes.shape[1] else (),
        estimates=np.column_stack([intercepts + slopes @ shift, slopes * scale]).ravel(),
        scaled_estimates=np.column_stack([intercepts, slopes]).ravel() if len(steps) > 1 else None,
        row_count=None if rows is None else int(np.max(rows)),
        rank_deficient=bool(getattr(final, "rank_", slopes.shape[1]) < slopes.shape[1]),
        penalised=_is_penalised(final),
        converged=iterations is None or most is None or bool(np.max(iterations) < most),
        spectrum=np.asarray(final.singular_, dtype=float) if hasattr(final, "singular_") else None,
    )


def _settings_of(estimator: Any) -> dict[str, str]:
    """Those that differ from their defaults, since the defaults and their names change between versions."""
    settings = {}
    for name, parameter in inspect.signature(type(estimator).__init__).parameters.items():
        value = getattr(estimator, name, parameter.default)
        if name not in _IDLE_SETTINGS and _spelt(value) != _spelt(parameter.default):
            settings[name] = _spelt(value)
    return settings


def _spelt(value: Any) -> str:
    if isinstance(value, int | float | np.number) and not isinstance(value, bool):
        return f"{value:g}"
    return str(value) if isinstance(value, str | bool | tuple | None) else type(value).__name__


def _is_penalised(estimator: Any) -> bool:
    if getattr(estimator, "penalty", "l2") is None:
        return False
    strengths = [getattr(estimator, name, None) for name in ("alpha_", "alpha", "C")]
    numbers = [float(value) if isinstance(value, int | float | np.number) else None for value in strengths]
    if numbers[2] is not None and numbers[2] >= 1e6:
        return False
    return next((number > 1e-6 for number in numbers if number is not None), False)


def _with_training_data(model: Model, estimator: Any) -> Model:
    """What a model without coefficients remembers of its data."""
    first = np.ravel(np.array(getattr(estimator, "estimators_", [estimator])[:1], dtype=object))[0]
    rows, outcome = getattr(estimator, "n_samples_fit_", None), getattr(estimator, "_y", None)
    if hasattr(first, "tree_"):
        rows = first.tree_.weighted_n_node_samples[0]
    if hasattr(estimator, "tree_"):
        outcome = estimator.tree_.value[0]
    outcome = getattr(getattr(estimator, "init_", None), "constant_", outcome)
    return replace(
        model,
        row_count=None if rows is None else int(rows),
        column_count=getattr(estimator, "n_features_in_", None),
        outcome=None if outcome is None else _summary(np.ravel(outcome)),
    )


def estimators_among(values: Iterable[Any]) -> list[Any]:
    """scikit-learn's linear models, also those that end a pipeline."""
    return [
        [value, *_steps_of(value)][-1]
        for value in values
        if type(value).__module__.startswith(("sklearn.linear_model", "sklearn.pipeline"))
    ]


def is_ill_conditioned(estimator: Any) -> bool:
    """Whether scikit-learn dropped a column only for its scale, as its newer versions do and older do not."""
    singular = getattr(estimator, "singular_", None)
    return singular is not None and bool(estimator.rank_ < np.sum(singular > 1e-13 * singular[0]))


def is_roughly_fitted(estimator: Any) -> bool:
    """Whether this is a plain fit by maximum likelihood, from a solver that stops at a few digits."""
    is_fitted, solver = hasattr(estimator, "coef_"), getattr(estimator, "solver", "")
    return is_fitted and solver in _ROUGH_SOLVERS and not _is_penalised(estimator) and estimator.tol > 1e-6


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
