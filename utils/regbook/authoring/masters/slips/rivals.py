"""What a name, a column or a formula of the solution could be taken for."""

import ast
import difflib
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from regbook.authoring.masters.slips.wording import WITH_ZEROS, Mutation
from regbook.checks.code import Statement, free_names
from regbook.checks.workings import syntax

_MOST = 4


class Rivals:
    def __init__(
        self,
        namespace: dict[str, Any],
        notebook: Sequence[Statement],
        route: Sequence[Statement],
        known: set[str],
        checked: set[str],
    ) -> None:
        """`known` holds the names that students have. Only those may be named to them."""
        self._namespace, self._known, self._inputs = namespace, known, sorted(free_names(route))
        candidates = (known | syntax.reads_in(route)) - checked
        latest_first = dict.fromkeys(name for item in reversed(notebook) for name in sorted(item.binds))
        self._names = [name for name in latest_first if name in candidates]
        tables = [namespace.get(name) for name in sorted(syntax.reads_in(route))]
        self._columns = {str(name) for table in tables if isinstance(table, pd.DataFrame) for name in table}
        self._used = sorted(self._columns & syntax.words_in(route))
        functions = [item.node for item in route if isinstance(item.node, ast.FunctionDef)]
        self._parameters = [argument.arg for function in functions for argument in function.args.args]
        self._used_above = sorted(self._columns & syntax.words_in(notebook))
        self._formulas = list(dict.fromkeys(syntax.formula_texts_in(notebook[::-1])))

    def of_name(self, name: str) -> Iterator[Mutation]:
        if name in self._parameters:
            others = (other for other in self._parameters if other != name)
            yield from ((other, f"`{other}` stands in place of `{name}` at one step") for other in others)
            return
        for other in self._like(name, _kind_of(self._namespace.get(name))):
            yield other, self._mixed_up(other)

    def of_repeated_names(self, call: ast.Call) -> Iterator[Mutation]:
        """Another name wherever one call has it."""
        counts = Counter(node.id for node in ast.walk(call) if isinstance(node, ast.Name))
        for name in (name for name, count in counts.items() if count > 1):
            for other, description in self.of_name(name):
                yield _replaced(ast.unparse(call), {name: other}), description

    def of_number(self) -> Iterator[Mutation]:
        """Earlier answers, for a number that the solution types in or reads from a model or a table."""
        return ((name, self._mixed_up(name)) for name in self._like("", float) if name in self._known)

    def of_text(self, text: str) -> Iterator[Mutation]:
        words = re.findall(r"\w+", text)
        if "~" in text:
            for other in [other for other in self._formulas if other != text][:_MOST]:
                yield repr(other), "a model has the terms of another question's model"
            elsewhere = dict.fromkeys([*re.findall(r"\w+", " ".join(self._formulas)), *self._used_above])
            for other in [word for word in elsewhere if word in self._columns - set(words)][:_MOST]:
                yield repr(f"{text} + {other}"), f"a model also has `{other}` among its predictors"
        for word in filter(self._columns.__contains__, words):
            for other in self._columns_like(word, words):
                yield repr(_replaced(text, {word: other})), f"`{other}` stands in place of another column"

    def exchanged(self, source: str) -> Iterator[Mutation]:
        """Two names of one kind, or two columns, each in the other's place."""
        words = list(dict.fromkeys(re.findall(r"\w+", source)))
        kinds = {
            word: str if word in self._columns else _kind_of(self._namespace.get(word)) for word in words
        }
        bound = re.match(r"\w*", source)[0]  # type: ignore[index]
        pairs = [
            pair
            for pair in itertools.combinations(words, 2)
            if kinds[pair[0]] and kinds[pair[0]] == kinds[pair[1]] and bound not in pair
        ]
        for first, second in pairs[:_MOST]:
            are_known = {first, second} <= self._known | self._columns
            what = f"`{first}` and `{second}`" if are_known else "two quantities of the calculation"
            yield _replaced(source, {first: second, second: first}), f"{what} have changed places"

    def throughout(self, sources: list[str]) -> Iterator[tuple[list[str], str]]:
        """A slip of understanding is made in every statement in which it can be."""
        for name in self._inputs:
            value = self._namespace.get(name)
            others = list(self.of_name(name))
            if isinstance(value, pd.DataFrame) and value.isna().any(axis=None):
                others.append(
                    (f"{name}.dropna()", "each row with a gap in any column is dropped, used or not")
                )
                others.append((f"{name}.fillna(0)", WITH_ZEROS))
            for other, description in others:
                yield [f"{name} = {other}\n{sources[0]}", *sources[1:]], description
        for column in self._used:
            for other in self._columns_like(column, self._used):
                changed = [_replaced(source, {column: other}) for source in sources]
                yield changed, f"`{other}` stands in place of another column"
        outcomes = set(re.findall(r"(\w+) ~", " ".join(sources)))  # A regression is easily turned round.
        for first, second in sorted(itertools.combinations(self._used, 2), key=outcomes.isdisjoint)[:_MOST]:
            changed = [_replaced(source, {first: second, second: first}) for source in sources]
            yield changed, f"`{first}` and `{second}` have changed places"

    def _like(self, name: str, kind: object) -> list[str]:
        others = [other for other in self._names if other != name]
        return [other for other in others if kind and _kind_of(self._namespace.get(other)) == kind][:_MOST]

    def _columns_like(self, column: str, but: Sequence[str]) -> list[str]:
        """Those that have a similar name, or that the assignment also uses."""
        others = dict.fromkeys(
            [*difflib.get_close_matches(column, sorted(self._columns)), *self._used, *self._used_above]
        )
        return [other for other in others if other not in but][: 2 * _MOST]

    def _mixed_up(self, name: str) -> str:
        if name in self._known:
            return f"`{name}` stands where something else is needed"
        return "one quantity of the calculation stands in place of another"


NO_RIVALS = Rivals({}, [], [], set(), set())


def _replaced(text: str, words: dict[str, str]) -> str:
    return re.sub(r"\w+", lambda word: words.get(word[0], word[0]), text)


def _kind_of(value: Any) -> object:
    if isinstance(value, int | float | np.number):
        return float
    if value is None or callable(value) or isinstance(value, type(ast)):
        return None
    return type(value), value.shape if isinstance(value, np.ndarray) else None
