"""Find the one small edit to a student's arithmetic that gives the right value.

This runs parts of their code again, in their own notebook. So it touches only statements that assign a name
and call nothing but arithmetic, which can neither change anything nor take long.
"""

import ast
import contextlib
import copy
import re
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from regbook.checks.answers import Table
from regbook.checks.capture import evaluate, notebook_names
from regbook.checks.code import Statement, following_from, function_of, leading_to, names_in, statements_in
from regbook.checks.compare.patterns import agree
from regbook.checks.key import Question
from regbook.checks.slips import is_common, numbers_of
from regbook.checks.workings.edits import edits_of, rarer_edits_of
from regbook.checks.workings.solution import UNKNOWN, Workings

_SECONDS = 0.04  # Of the whole check. In CPU time, so that a busy machine gives the same reason.
_LONGEST_QUOTE = 90
_LONGEST_TABLE = 5000
_ARITHMETIC = """
    DataFrame Series abs accuracy_score add_constant agg argmax argmin array asarray assign astype average
    between cdf ceil clip column_stack concatenate conf_int confusion_matrix copy corr corrcoef count cov
    cov_params cumsum cut diag dict diff dot dropna exp expit expm1 fillna float floor get_prediction groupby
    head idxmax idxmin int inv isf isna item len list log log10 log1p logit max maximum mean
    mean_absolute_error mean_squared_error median min minimum nlargest norm notna nsmallest nunique pdf
    pearsonr percentile pinv pmf ppf predict predict_proba prod quantile r2_score ravel round sf sign solve
    sort_values sqrt square std sum tail to_numpy tolist trace tuple unique value_counts var where
"""
_IN_PLACE = {"out", "inplace", "overwrite_input", None}  # Keywords. None is `**settings`.
_PLAIN_STATEMENTS = ast.Assign | ast.Return | ast.FunctionDef | ast.Import | ast.ImportFrom


def repair_for(
    question: Question, check: str, right: Sequence[str], namespace: dict[str, Any], started: float
) -> str | None:
    """A sentence on where the slip in a wrong value is. The check began at `started`."""
    tables = {name: one for name, one in question.answers.items() if isinstance(one, Table)}
    if check not in tables:
        return None
    # Each call of the function must come out right, and each value that is right must stay so.
    held = [check, *question.calls_like(check), *right]
    numbers = {name: tables[name].cells["number"].ravel() for name in held if name in tables}
    # An edit can hit a simple number by chance, and a check that fits a model is too slow to repeat.
    is_chance = is_common(question.answers[check]) and len(question.calls_like(check)) < 3
    values = map(namespace.get, notebook_names(check))
    if is_chance or any(map(_is_too_long, values)) or re.search(r"fit\w*\(", " ".join(numbers)):
        return None
    solution = question.workings.get(check, UNKNOWN)
    with (
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
        contextlib.suppress(RecursionError),
    ):
        for code, line, words in _edited(_harmless_chains(check, namespace), namespace, solution):
            if time.thread_time() > started + _SECONDS:
                break
            with contextlib.suppress(Exception):  # Most edits make no sense.
                scope = {**namespace, "_numpy": np}
                exec(compile(code, "<repair>", "exec"), scope)
                if all(_are_equal(evaluate(name, scope), numbers[name]) for name in numbers):
                    return f"One small change in `{line}` puts it right. Look at {words}."
    return None


def _are_equal(value: Any, expected: np.ndarray) -> bool:
    """To all the digits that a key holds: to take 1 from a large sum of squares is no repair."""
    return agree(numbers_of(value).ravel(), expected, 1e-9 if expected.size <= 200 else 1e-6)


def _harmless_chains(check: str, namespace: dict[str, Any]) -> list[list[Statement]]:
    """Of the cell in which the student answered, from its last statement up."""
    names = notebook_names(check)
    cells = map(statements_in, reversed(namespace.get("_ih", ())))
    answering = next((cell for cell in cells if any(one.binds.intersection(names[:1]) for one in cell)), ())
    # Copies, as their nodes are edited in place.
    route = [replace(one, node=copy.deepcopy(one.node)) for one in leading_to(names, answering)]
    chains = (following_from(route[start:]) for start in reversed(range(len(route))))
    return [chain for chain in chains if all(_is_harmless(statement, namespace) for statement in chain)]


def _is_harmless(statement: Statement, namespace: dict[str, Any]) -> bool:
    starts_from_itself = bool(statement.binds & statement.reads)
    is_too_long = any(map(_is_too_long, map(namespace.get, statement.reads)))
    return not (is_too_long or starts_from_itself) and all(map(_is_arithmetic, ast.walk(statement.node)))


def _is_too_long(value: Any) -> bool:
    """A long column or table that an edit combines with a vector gives a square of gigabytes."""
    if isinstance(value, np.ndarray):
        return value.ndim > 1 and value.size == max(value.shape) > 1000
    return isinstance(value, pd.DataFrame) and len(value) > _LONGEST_TABLE


def _is_arithmetic(node: ast.AST) -> bool:
    match node:
        case ast.Call(keywords=keywords):
            name = function_of(node)
            return name in _ARITHMETIC.split() and not {keyword.arg for keyword in keywords} & _IN_PLACE
        case ast.BinOp(_, ast.Pow(), exponent):  # An edited one must stay small.
            return isinstance(exponent, ast.Constant)
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            return False
    return isinstance(node, _PLAIN_STATEMENTS) or not isinstance(node, ast.stmt)


def _edited(
    chains: Sequence[list[Statement]], namespace: dict[str, Any], solution: Workings
) -> Iterator[tuple[ast.Module, str, str]]:
    """Each chain while its first statement holds one edit, with the line as it was and the edit's words."""
    for is_rarer, chain in product((False, True), chains):
        code = ast.Module([statement.node for statement in chain], [])
        rivals = _rivals_in(chain[0], namespace, solution.inputs)
        lines = [node for node in ast.walk(chain[0].node) if isinstance(node, ast.Assign | ast.Return)]
        for line in reversed(lines):  # An edit to a right line can cancel a slip below it.
            quote = _quote(line)
            for node, put in list(_places_in(line)):
                for edit, words in (
                    rarer_edits_of(node) if is_rarer else edits_of(node, rivals, solution.numbers)
                ):
                    put(ast.fix_missing_locations(edit))
                    yield code, quote, words
                put(node)


def _places_in(tree: ast.AST) -> Iterator[tuple[ast.expr, Callable[[ast.expr], None]]]:
    """Each expression that is read, and a function that puts another in its place."""
    for parent in ast.walk(tree):
        for field, value in ast.iter_fields(parent):
            is_list = isinstance(value, list)
            for place, node in enumerate(value if is_list else [value]):
                if isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store):
                    yield (
                        node,
                        partial(value.__setitem__, place) if is_list else partial(setattr, parent, field),
                    )


def _rivals_in(
    statement: Statement, namespace: dict[str, Any], inputs: Sequence[str]
) -> dict[str, list[str]]:
    """What could stand in place of each name. A table in place of a column could make a huge square."""
    own = {node.arg for node in statement.nodes if isinstance(node, ast.arg)}
    own |= names_in(statement.nodes, ast.Store) if isinstance(statement.node, ast.FunctionDef) else set()
    kinds = {name: kind for name in (*statement.reads, *inputs) if (kind := _kind_of(namespace.get(name)))}
    return {name: sorted(own - {name}) for name in own} | {
        name: sorted(own | {other for other in kinds if kinds[other] == kind and other != name})
        for name, kind in kinds.items()
    }


def _kind_of(value: Any) -> str | None:
    if isinstance(value, int | float | np.number | np.ndarray | pd.Series | pd.DataFrame):
        return f"{np.ndim(value)} dimensions"
    return "model" if hasattr(value, "params") else None


def _quote(line: ast.stmt) -> str:
    text = ast.unparse(line).replace("`", "")
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
