"""Code that is sound in itself, but follows another statistical method than the solution."""

import ast
from collections.abc import Iterator

from regbook.checks.code import free_names, function_of, leading_to, statements_in
from regbook.checks.workings import syntax, vocabulary
from regbook.checks.workings.route import Route


def wrong_methods_in(route: Route) -> Iterator[str]:
    yield from _of_leaks(route)
    yield from _of_models(route)
    yield from _of_tests_and_scores(route)


def _of_leaks(route: Route) -> Iterator[str]:
    solution = route.solution
    for rows in sorted(syntax.fitted_to_in(route.steps).difference(solution.fitted_to)):
        is_learnt_elsewhere = solution.fitted_to or route.words & {*vocabulary.SCALERS, "predict", "score"}
        if "test" in rows.split("_") and is_learnt_elsewhere:
            yield f"Its code fits to `{rows}`. A model or a scaler should learn from the training rows alone."
    is_scaled_apart = route.words & vocabulary.SCALERS and not route.words & vocabulary.PIPELINES
    if (
        is_scaled_apart
        and "cross_val_score" in syntax.words_in(route.upstream)
        and vocabulary.PIPELINES.intersection(solution.words)
    ):
        yield "Its code scales before it cross-validates, so the scaler has seen each held-out fold."
    loops = [step for step in route.steps if "split" in syntax.words_in([step])]
    scores_folds = syntax.words_in(loops) & {"predict", "predict_proba", "score"}
    is_refitted = syntax.words_in(loops) & {*vocabulary.FIT, "cross_val_score", "cross_validate"}
    calls_helper = syntax.reads_in(loops) & {
        name
        for step in route.steps
        if "fit" in syntax.words_in([step]) and isinstance(step.node, ast.FunctionDef)
        for name in step.binds
    }
    if (
        {"cross_val_score", "fit"}.intersection(solution.words)
        and scores_folds
        and not (is_refitted or calls_helper)
    ):
        yield "Its code scores each fold without fitting the model again on the other folds."


def _of_models(route: Route) -> Iterator[str]:
    wanted = set(route.solution.words)
    for function, call in syntax.calls_in(route.steps):
        settings = {keyword.arg for keyword in call.keywords}
        if wanted & vocabulary.PENALISED.get(function, set()) and not settings & {
            "C",
            "alpha",
            "penalty",
            None,
        }:
            yield f"Its code uses `{function}`, which adds a penalty unless it is told not to."
    has_constant = wanted & {"add_constant", "ols", "logit", "LinearRegression"}
    may_add_it = "assign" in route.words or syntax.assigned_columns_in(route.steps)
    if has_constant and not may_add_it and vocabulary.CONSTANTS.isdisjoint(syntax.words_in(route.upstream)):
        for function in sorted(
            route.words & {"OLS", "WLS", "Logit", "GLM"} if "from_formula" not in route.words else ()
        ):
            yield f"Its code gives `{function}` no column of ones, so the model has no constant."
    predictors = leading_to(syntax.fitted_to_in(route.steps), route.notebook)
    is_scaled = syntax.words_in([*predictors, *route.steps]) & {*vocabulary.SCALERS, "std", "scale", "zscore"}
    if (
        {"Ridge", "Lasso"} & route.words
        and "fit" in route.words
        and wanted & vocabulary.SCALERS
        and not is_scaled
    ):
        yield "Its code penalises predictors that it has not scaled."
    if route.words & vocabulary.SCALERS and _scales_for_pipeline(route):
        yield "Its code scales the rows before it hands them to a pipeline, which prepares them too."
    rows = syntax.predicted_from_in(route.steps)
    has_average = any(
        isinstance(value, ast.Call) and function_of(value) == "mean" for _, value in syntax.entries_in(rows)
    )
    if route.solution.predicts_for_rows and (has_average or {"mean", "to_frame"} <= syntax.words_in(rows)):
        yield "Its code predicts at the means of some predictors, which the question does not ask for."
    if route.words & vocabulary.NUMBER_CATEGORIES and "fit" in route.words and "C" not in route.words:
        yield "Its code numbers the categories, so that a model takes them for one quantity."


def _scales_for_pipeline(route: Route) -> bool:
    pipelines = {
        name for one in route.notebook if syntax.words_in([one]) & vocabulary.PIPELINES for name in one.binds
    }
    for function, call in syntax.calls_in(route.steps):
        if function.startswith("predict") and ast.unparse(call.func).partition(".")[0] in pipelines:
            rows = leading_to(free_names(statements_in(ast.unparse(call))) - pipelines, route.steps)
            if syntax.words_in(rows) & vocabulary.SCALERS:
                return True
    return False


def _of_tests_and_scores(route: Route) -> Iterator[str]:
    wanted, calls = set(route.solution.words), list(syntax.calls_in(route.steps))
    is_robust = route.words & vocabulary.ROBUST - {"cov_type"} and route.words & vocabulary.FROM_ERRORS
    if is_robust and not wanted & vocabulary.ROBUST and wanted & vocabulary.FROM_ERRORS:
        yield "Its code takes robust standard errors, which the question does not ask for."
    overall = route.final_words & vocabulary.AGAINST_THE_CONSTANT
    compares_models = wanted & vocabulary.COMPARE_MODELS
    if overall and compares_models and not wanted & vocabulary.AGAINST_THE_CONSTANT:
        yield f"Its code uses `{min(overall)}`, which compares a model with one that has only a constant."
    for function, call in calls:
        is_of_one_model = (
            len(call.args) == 1 and not call.keywords and not isinstance(call.args[0], ast.Starred)
        )
        if function == "anova_lm" and is_of_one_model and compares_models and "anova_lm" not in wanted:
            yield "By default, `anova_lm` of one model adjusts a term only for those before it."
    scorers = {function for function, _ in calls} & {"score", "cross_val_score"}
    named = {word for name in route.names for word in name.casefold().split("_")}
    if "rmse" in named and "std" in route.final_words and "std" not in wanted:
        yield "Its code takes a standard deviation, which centres the errors before it squares them."
    if (
        scorers
        and (wanted | named) & vocabulary.ERRORS
        and "score" not in wanted
        and "scoring" not in route.words
    ):
        yield f"Its code takes what `{min(scorers)}` gives by default, which is R² or the accuracy."
