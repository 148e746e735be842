"""Try the slips of one question's solution, the cheapest first, for as long as its budget lasts."""

import ast
import contextlib
import copy
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from regbook.authoring.masters.slips.budget import calls_made_by
from regbook.authoring.masters.slips.marks import NO_MARKS, Marks, marks_of
from regbook.authoring.masters.slips.mutations import mutations_of
from regbook.authoring.masters.slips.rivals import NO_RIVALS, Rivals
from regbook.checks.capture import evaluate, notebook_names
from regbook.checks.code import Statement, following_from, leading_to, statements_in
from regbook.checks.compare.tolerance import are_whole
from regbook.checks.key import Slip
from regbook.checks.slips import numbers_of, signature
from regbook.checks.workings import syntax

Namespace = dict[str, Any]
Values = dict[str, np.ndarray]

_BUDGET = 1_200_000  # Calls. A fit from a formula makes about 15,000.
_COSTLIEST = _BUDGET / 8
_RUNAWAY_SECONDS = 3
_MOST_SLIPS = 250
_RARITY_OF_A_MIX_UP = 8  # Of names or columns there are many, and each is seldom made.


class _Candidate(NamedTuple):
    chain: Sequence[Statement]  # What must run again.
    sources: list[str]  # Its code, with the slip.
    description: str
    cost: float
    rarity: float


class Trial:
    def __init__(self, namespace: Namespace, cells: list[str], checks: list[str], known: set[str]) -> None:
        self.namespace = namespace
        self.right = _values(checks, namespace)
        names = {name for check in self.right for name in notebook_names(check)}
        route = [item for item in leading_to(names, statements_in(cells[-1])) if not item.is_import]
        self.route = [part for statement in route for part in self._spelt_out(statement)]
        notebook = [statement for cell in cells for statement in statements_in(cell)]
        self.rivals = Rivals(namespace, notebook, self.route, known, set(self.right))

    def slips(self) -> list[tuple[str, Slip]]:
        """Each with its check. Of slips with one result, the next is kept if code can rule out the first."""
        found: dict[tuple[tuple[str, tuple[float, ...]], ...], list[Slip]] = {}
        for number, (values, description, marks) in enumerate([*self._row_counts(), *self._outcomes()]):
            changed = [check for check, value in values.items() if self._is_telling(check, value)]
            alike = found.setdefault(tuple((check, tuple(signature(values[check]))) for check in changed), [])
            if changed and all(one.description != description and (one.words or one.fewer) for one in alike):
                alike.append(Slip([], description, number, *marks))
        slips = [
            (check, slip._replace(signature=list(numbers)))
            for changes, alike in found.items()
            for slip in alike
            for check, numbers in changes
        ]
        return slips[:_MOST_SLIPS]

    def _is_telling(self, check: str, value: np.ndarray) -> bool:
        right = self.right[check]
        # Many a slip leaves a column of zeros, so that tells nothing of which it was.
        is_alike = min(value.size, 3) == min(right.size, 3) and np.mean(value == 0) <= np.mean(right == 0)
        return bool(is_alike) and not np.allclose(
            signature(value)[:3], signature(right)[:3], 1e-5, 1e-12 * np.abs(right).max()
        )

    def _row_counts(self) -> Iterator[tuple[Values, str, Marks]]:
        """Many a slip makes a condition true of every row, and the count cannot tell which it was."""
        counts = [check for check, value in self.right.items() if value.size == 1 and are_whole(value)]
        for name in sorted(syntax.reads_in(self.route)):
            value = self.namespace.get(name)
            rows = getattr(getattr(value, "model", None), "endog", value)
            if isinstance(rows, np.ndarray | pd.Series | pd.DataFrame) and rows.ndim:
                yield dict.fromkeys(counts, np.array(float(len(rows)))), "every row is counted", NO_MARKS
                rest = {check: len(rows) - self.right[check] for check in counts}
                yield rest, "the opposite rows are counted", NO_MARKS

    def _outcomes(self) -> Iterator[tuple[Values, str, Marks]]:
        budget, deadline = float(_BUDGET), time.process_time() + _RUNAWAY_SECONDS
        for slip in sorted(self._candidates(), key=lambda one: one.cost * one.rarity):
            if budget < 0 or time.process_time() > deadline:
                return
            if _has_loop(slip.chain):
                values, cost = self._run_counted(slip.chain, slip.sources)
            else:
                values = self._run(slip.chain, slip.sources)
                cost = slip.cost if values else slip.cost / 4  # What fails mostly does so at once.
            budget -= min(cost, _COSTLIEST)
            if values:
                yield (
                    values,
                    slip.description,
                    marks_of(slip.chain, slip.sources, slip.description, self.route),
                )

    def _candidates(self) -> Iterator[_Candidate]:
        for position in reversed(range(len(self.route))):
            chain = following_from(self.route[position:])
            if (cost := self._cost(chain)) == np.inf:
                continue
            rest, seen = _sources(chain[1:]), set()
            for rivals, rarity in ((NO_RIVALS, 1), (self.rivals, _RARITY_OF_A_MIX_UP)):
                for mutant, description in mutations_of(chain[0].node, rivals):
                    if mutant not in seen:
                        seen.add(mutant)
                        yield _Candidate(chain, [mutant, *rest], description, cost, rarity)
        if self.route and (cost := self._cost(self.route)) < np.inf:
            for sources, description in self.rivals.throughout(_sources(self.route)):
                yield _Candidate(self.route, sources, description, cost, _RARITY_OF_A_MIX_UP / 2)

    def _cost(self, chain: Sequence[Statement]) -> float:
        """Infinite if it cannot be run again with the same result, as when it draws random numbers."""
        values, cost = self._run_counted(chain, _sources(chain))
        is_right = all(np.array_equal(values.get(check, []), right) for check, right in self.right.items())
        return cost if is_right else np.inf

    def _run_counted(self, chain: Sequence[Statement], sources: list[str]) -> tuple[Values, float]:
        values: Values = {}
        return values, calls_made_by(lambda: values.update(self._run(chain, sources)), _COSTLIEST)

    def _run(self, chain: Sequence[Statement], sources: list[str]) -> Values:
        namespace = dict(self.namespace)
        try:
            for statement, source in zip(chain, sources, strict=True):
                in_place = (
                    statement.sets_items_of | statement.calls_methods_of | statement.binds & statement.reads
                )
                namespace |= {name: _copy_of(namespace[name]) for name in in_place & namespace.keys()}
                exec(source, namespace)
        except Exception:  # Many a slip gives no value at all.
            return {}
        return _values(list(self.right), namespace)

    def _spelt_out(self, statement: Statement) -> Sequence[Statement]:
        """With each formula as plain text, where it can have slips, and each fit in a statement of its own.

        So in `a = f().fit().b` a slip in what follows the fit costs no fit.
        """
        scopes = ast.comprehension | ast.Lambda
        if not isinstance(statement.node, ast.Assign) or any(
            isinstance(node, scopes) for node in ast.walk(statement.node)
        ):
            return [statement]
        source, named = ast.unparse(statement.node), ""
        # What a part reads may have had another value since.
        for function, call in syntax.calls_in([statement]):
            fit, name = ast.unparse(call), f"_fit_{len(self.namespace)}"
            if function == "fit" and call is not statement.node.value and fit in source:
                with contextlib.suppress(Exception):
                    self.namespace[name] = eval(fit, self.namespace)
                    source, named = source.replace(fit, name), f"{named}{name} = {fit}\n"
        source = named + source
        for _, call in syntax.calls_in([statement]):
            if call.args and isinstance(first := call.args[0], ast.Name | ast.JoinedStr | ast.BinOp):
                with contextlib.suppress(Exception):
                    if (
                        isinstance(formula := eval(ast.unparse(first), self.namespace), str)
                        and "~" in formula
                    ):
                        source = source.replace(f"({ast.unparse(first)},", f"({formula!r},")
        return statements_in(source)


def _has_loop(statements: Sequence[Statement]) -> bool:
    """A slip can make a loop all but endless."""
    loops = ast.For | ast.While | ast.comprehension
    return any(isinstance(node, loops) for statement in statements for node in ast.walk(statement.node))


def _copy_of(value: Any) -> Any:
    """A shallow copy of a pipeline would share the steps that `fit` changes."""
    return copy.deepcopy(value) if hasattr(value, "get_params") else copy.copy(value)


def _sources(statements: Sequence[Statement]) -> list[str]:
    return [ast.unparse(statement.node) for statement in statements]


def _values(checks: list[str], namespace: Namespace) -> Values:
    """Those that are finite numbers."""
    values = {}
    for check in checks:
        with contextlib.suppress(Exception):
            numbers = numbers_of(evaluate(check, namespace))
            if numbers.size and np.isfinite(numbers).all():
                values[check] = numbers
    return values
