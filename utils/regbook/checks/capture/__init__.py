"""Turn whatever a student computed into plain data. Nothing that a student made raises or prints here."""

import ast
import builtins
import contextlib
import copy
import io
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

import numpy as np
import pandas as pd

from regbook.checks.answers import Answer, Missing, Model, Table, Unreadable
from regbook.checks.capture.models import (
    capture_model,
    estimators_among,
    is_ill_conditioned,
    is_roughly_fitted,
    predictions,
)
from regbook.checks.capture.plots import capture_plot
from regbook.checks.capture.tables import capture_table


def capture_expressions(expressions: Sequence[str], namespace: dict[str, Any]) -> dict[str, Answer]:
    with (
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        scope = _with_arguments_copied(expressions, namespace)
        answers = {expression: _capture_expression(expression, scope) for expression in expressions}
        estimators = estimators_among(list(namespace.values()))
        ill, rough = any(map(is_ill_conditioned, estimators)), any(map(is_roughly_fitted, estimators))
        for name, answer in answers.items():
            if (ill or rough) and isinstance(answer, Table | Model):
                answers[name] = replace(answer, ill_conditioned=ill, roughly_fitted=rough)
        return answers


def capture(value: Any) -> Answer:
    if value is ...:
        return Missing()
    if value is None:
        return Unreadable("is `None`. A function without `return`, `print` and `plt.show` all give that")
    try:
        return capture_model(value) or capture_plot(value) or capture_table(value)
    except Exception:  # A student's object can do anything when it is looked at.
        if isinstance(value, tuple):
            return Unreadable(f"is a tuple of {len(value)} different things. Keep only the one asked for")
        return Unreadable(f"is of type `{type(value).__name__}`, which the check cannot read")


@lru_cache(maxsize=1000)
def notebook_names(expression: str) -> tuple[str, ...]:
    """The names that an expression takes from the notebook."""
    nodes = list(ast.walk(ast.parse(expression, mode="eval")))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    local = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    local |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    # Students call variables `sum` or `predictions`. Where the expression calls one, it means the function.
    called = {
        node.func.id for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    }
    provided = {"np", "pd"} | (called & {"predictions", *vars(builtins)})
    return tuple(dict.fromkeys(node.id for node in names if node.id not in local | provided))


def evaluate(expression: str, namespace: dict[str, Any]) -> Any:
    values = {name: namespace[name] for name in notebook_names(expression) if name in namespace}
    return eval(_compiled(expression), {"np": np, "pd": pd, "predictions": predictions, **values})


@lru_cache(maxsize=1000)
def _compiled(expression: str) -> CodeType:
    return compile(expression, "<check>", "eval")


def _with_arguments_copied(expressions: Sequence[str], namespace: dict[str, Any]) -> dict[str, Any]:
    """A student's function may change the table or refit the model that a check hands to it."""
    values = {
        name: namespace[name] for one in expressions for name in notebook_names(one) if name in namespace
    }
    if any(isinstance(value, FunctionType) for value in values.values()):
        for name, value in values.items():
            if type(value).__module__.startswith(("numpy", "pandas", "sklearn")):
                with contextlib.suppress(Exception):  # It may hold anything.
                    values[name] = copy.deepcopy(value)
    return values


def _capture_expression(expression: str, namespace: dict[str, Any]) -> Answer:
    names = notebook_names(expression)
    values = {name: namespace[name] for name in names if name in namespace}
    undefined = [name for name in names if name not in values and not hasattr(builtins, name)]
    if undefined or any(value is ... for value in values.values()):
        return Missing()
    try:
        answer = capture(evaluate(expression, namespace))
    except (Exception, SystemExit) as error:
        answer = Unreadable(f"raised {_describe(error)}")
    is_false = isinstance(answer, Table) and answer.boolean and not answer.cells["number"].any()
    if (is_false or isinstance(answer, Unreadable)) and any(map(_is_stub, values.values())):
        return Missing()
    return answer


def _is_stub(value: Any) -> bool:
    """Whether this is a function that still holds the `...` it was handed out with."""
    return isinstance(value, FunctionType) and any(constant is ... for constant in value.__code__.co_consts)


def _describe(error: BaseException) -> str:
    with contextlib.suppress(Exception):
        return f"`{type(error).__name__}: {str(error).splitlines()[0][:200].replace('`', '')}`"
    return f"`{type(error).__name__}`"
