"""Find the one small edit to a student's arithmetic that gives the right value.

This runs parts of their code again, in their own notebook. So it touches only statements that assign a name
and call nothing but arithmetic, which can neither change anything nor take long.
"""

import ast
import contextlib
import copy
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from regbook.checks.answers import Table
from regbook.checks.capture import capture_expressions, evaluate, notebook_names
from regbook.checks.code import Statement, leading_to, statements_in
from regbook.checks.compare import same
from regbook.checks.compare.patterns import agree
from regbook.checks.compare.tolerance import have_digits, tolerance_of
from regbook.checks.key import Question
from regbook.checks.workings.edits import additions_to, edits_of

_SECONDS = 0.03
_LONGEST_QUOTE = 90
_ARITHMETIC = """
    Series abs argmax argmin array asarray average cdf ceil corr corrcoef cov diag dot exp expit expm1 float
    floor idxmax idxmin int inv isf item len log log10 log1p max maximum mean median min minimum pdf
    pearsonr percentile pmf ppf quantile sf sqrt square std sum to_numpy var where
"""
_PLAIN_STATEMENTS = ast.Assign | ast.Return | ast.FunctionDef | ast.Import | ast.ImportFrom


def repair_for(question: Question, namespace: dict[str, Any]) -> str | None:
    """A sentence on where the slip in the first wrong value is."""
    answers, tolerance = (
        capture_expressions(question.checks, namespace),
        replace(tolerance_of(question), rounded=True),
    )
    check = next(
        (one for one in question.checks if not same(answers[one], question.answers[one], tolerance)), ""
    )
    expected = question.answers.get(check)
    # An edit can hit a number of few digits by chance.
    if not isinstance(expected, Table) or have_digits(expected.cells["number"], 2):
        return None
    lists = question.workings[check].number_lists if check in question.workings else []
    stated = [number for numbers in lists for number in numbers]
    for cell in reversed(namespace.get("_ih", ())):
        if any(statement.binds.intersection(notebook_names(check)[:1]) for statement in statements_in(cell)):
            with contextlib.suppress(RecursionError):
                return _search(check, expected.cells["number"].ravel(), cell, namespace, stated)
    return None


def _search(
    check: str, expected: np.ndarray, cell: str, namespace: dict[str, Any], stated: Sequence[float]
) -> str | None:
    # Copies, as their nodes are edited in place.
    route = [
        replace(one, node=copy.deepcopy(one.node))
        for one in leading_to(notebook_names(check), statements_in(cell))
    ]
    chains = [chain for start in reversed(range(len(route))) if _is_harmless(chain := _chain(route[start:]))]
    deadline = time.perf_counter() + _SECONDS
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        for chain, line, words in _edited(chains, namespace, stated):
            if time.perf_counter() > deadline:
                break
            with contextlib.suppress(Exception):  # Most edits make no sense.
                if agree(_numbers(check, chain, namespace), expected, 1e-6):
                    return f"One small change in `{line}` puts it right. Look at {words}."
    return None


def _chain(statements: Sequence[Statement]) -> list[Statement]:
    """The first statement, and those that it has an effect on."""
    chain, changed = [statements[0]], set(statements[0].binds)
    for statement in statements[1:]:
        if statement.reads & changed:
            chain.append(statement)
            changed |= statement.binds
    return chain


def _is_harmless(chain: Sequence[Statement]) -> bool:
    def is_plain(node: ast.AST) -> bool:
        if isinstance(node, ast.Call):
            name = getattr(node.func, "attr", getattr(node.func, "id", ""))
            return name in _ARITHMETIC.split() and all(
                keyword.arg not in ("out", None) for keyword in node.keywords
            )
        if isinstance(node, ast.BinOp) and isinstance(
            node.op, ast.Pow
        ):  # An edited exponent must stay small.
            return isinstance(node.right, ast.Constant)
        if isinstance(node, ast.stmt):
            return isinstance(node, _PLAIN_STATEMENTS)
        is_in_place = isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store)
        return not (is_in_place or isinstance(node, ast.comprehension))

    # What binds a name that it reads would start from its own result.
    return all(not one.binds & one.reads and all(map(is_plain, ast.walk(one.node))) for one in chain)


def _edited(
    chains: Sequence[list[Statement]], namespace: dict[str, Any], stated: Sequence[float]
) -> Iterator[tuple[list[Statement], str, str]]:
    """Each chain while its first statement holds one edit, with the line as it was and the edit's words."""
    for is_addition in (False, True):
        for chain in chains:
            names = _interchangeable(chain[0], namespace)
            for line in [
                node for node in ast.walk(chain[0].node) if isinstance(node, ast.Assign | ast.Return)
            ]:
                quote = _quote(line)
                for node, put in list(_places_in(line)):
                    for edit, words in additions_to(node) if is_addition else edits_of(node, names, stated):
                        put(edit)
                        yield chain, quote, words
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


def _interchangeable(statement: Statement, namespace: dict[str, Any]) -> list[str]:
    parameters = {node.arg for node in ast.walk(statement.node) if isinstance(node, ast.arg)}
    kinds = int | float | np.number | np.ndarray | pd.Series | pd.DataFrame
    return sorted(parameters | {name for name in statement.reads if isinstance(namespace.get(name), kinds)})


def _numbers(check: str, chain: Sequence[Statement], namespace: dict[str, Any]) -> np.ndarray:
    module = ast.fix_missing_locations(ast.Module([statement.node for statement in chain], []))
    exec(compile(module, "<repair>", "exec"), scope := {**namespace, "_numpy": np})
    value = evaluate(check, scope)
    return np.array(list(value.values()) if isinstance(value, dict) else value, dtype=float).ravel()


def _quote(line: ast.stmt) -> str:
    text = ast.unparse(line).replace("`", "")
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
