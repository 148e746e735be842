"""What some statements hold: their names, words, formulas, columns and settings."""

import ast
import builtins
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

import pandas as pd

from regbook.checks.code import Statement, function_of, leading_to, statements_in
from regbook.checks.workings import vocabulary

_OF_ANY_TABLE = set(dir(pd.DataFrame))


def reads_in(statements: Sequence[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.reads}


def binders_of(name: str, statements: Sequence[Statement]) -> list[Statement]:
    return [statement for statement in statements if name in statement.binds]


def imported_in(statements: Sequence[Statement]) -> set[str]:
    return {name for item in statements if item.is_import for name in item.binds}


def words_in(statements: Sequence[Statement]) -> set[str]:
    """The attributes, the functions called by name, and the words inside strings such as formulas."""
    return set(_words(_nodes(statements)))


def tokens_in(statements: Sequence[Statement]) -> Counter[str]:
    """How often each word, name and operator stands in them."""
    nodes = list(_nodes(statements))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = (node.id for node in nodes if isinstance(node, ast.Name) and node not in called)
    operators = (
        type(node).__name__ for node in nodes if isinstance(node, ast.operator | ast.cmpop | ast.USub)
    )
    return Counter([*_words(nodes), *names, *operators])


def worked_on_in(statements: Sequence[Statement]) -> set[str]:
    """The words whose results go into a sum, a product, a quotient or a distribution's tail."""
    operations = [
        node
        for node in _nodes(statements)
        if (isinstance(node, ast.BinOp) and not isinstance(node.op, ast.Pow))
        or (isinstance(node, ast.Call) and function_of(node) in ("sf", "cdf"))
    ]
    inside = [node for operation in operations for node in ast.walk(operation)]
    names = {node.id for node in inside if isinstance(node, ast.Name)}
    return {*_words(inside), *words_in(leading_to(names, statements))}


def _words(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Attribute(attr=word) | ast.Call(ast.Name(word)) | ast.keyword(arg=str(word)):
                yield word
            case ast.Constant(str(text)):
                yield from re.findall(r"\w+", text)


def formula_texts_in(statements: Sequence[Statement]) -> list[str]:
    return [
        node.value
        for node in _nodes(statements)
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and "~" in node.value
    ]


def numbers_in(statements: Sequence[Statement]) -> set[float]:
    """Those that are typed in, also inside a formula or a query."""
    values = (node.value for node in _nodes(statements) if isinstance(node, ast.Constant))
    return {float(digits) for value in values for digits in re.findall(r"(?<![\w.])\d+\.?\d*", str(value))}


def number_lists_in(statements: Sequence[Statement]) -> list[list[float]]:
    """The lists and tuples that hold nothing but numbers that are typed in."""
    lists = [node.elts for node in _nodes(statements) if isinstance(node, ast.List | ast.Tuple)]
    values = [[getattr(item, "value", None) for item in items] for items in lists]
    return [
        [float(number) for number in numbers]  # type: ignore[arg-type]
        for numbers in values
        if len(numbers) > 1 and all(type(number) in (int, float) for number in numbers)
    ]


def entries_in(statements: Sequence[Statement]) -> Iterator[tuple[str, ast.expr]]:
    """The names and values of `{"age": 30}`, `dict(age=30)`, `assign(age=30)` and `t["age"] = 30`."""
    for node in _nodes(statements):
        if isinstance(node, ast.Dict):
            yield from zip((str(getattr(key, "value", None)) for key in node.keys), node.values, strict=True)
        elif isinstance(node, ast.Assign) and isinstance(place := node.targets[0], ast.Subscript):
            yield str(_literal(place.slice)), node.value
        elif isinstance(node, ast.Call) and function_of(node) in ("dict", "assign"):
            yield from ((str(keyword.arg), keyword.value) for keyword in node.keywords)


def typed_values_in(statements: Sequence[Statement]) -> dict[str, list[float]]:
    """From `{"age": [30, 40]}`, the numbers under each name that holds nothing else."""
    values: dict[str, set[object]] = {}
    for name, value in entries_in(statements):
        items = map(_literal, getattr(value, "elts", [value]))
        values.setdefault(name, set()).update(items)
    return {
        name: sorted(map(float, numbers))  # type: ignore[arg-type]
        for name, numbers in values.items()
        if all(type(number) in (int, float) for number in numbers)
    }


def typed_arguments_in(statements: Sequence[Statement]) -> dict[str, list[float]]:
    """From `f(x, 0.5)`, `{"f 1": [0.5]}`. Only of functions that are called once, by a plain name."""
    calls = [(function, call) for function, call in calls_in(statements) if isinstance(call.func, ast.Name)]
    counts = Counter(function for function, _ in calls)
    return {
        f"{function} {place}": [float(argument.value)]
        for function, call in calls
        if counts[function] == 1 and function not in dir(builtins)
        for place, argument in enumerate(call.args)
        if isinstance(argument, ast.Constant) and isinstance(argument.value, int | float)
    }


def columns_in(statements: Sequence[Statement], table: str) -> set[str]:
    return {
        node.slice.value
        for node in _nodes(statements)
        if isinstance(node, ast.Subscript) and getattr(node.value, "id", None) == table
        if isinstance(node.slice, ast.Constant) and isinstance(node.slice.value, str)
    }


def methods_in(statements: Sequence[Statement], table: str) -> set[str]:
    return _attributes(statements, table) & _OF_ANY_TABLE


def attributes_in(statements: Sequence[Statement], table: str) -> set[str]:
    """The columns that are taken as in `table.column`."""
    return _attributes(statements, table) - _OF_ANY_TABLE


def assigned_columns_in(statements: Sequence[Statement]) -> set[str]:
    return {
        str(node.slice.value)
        for node in _nodes([item for item in statements if item.sets_items_of])
        if isinstance(node, ast.Subscript)
        and isinstance(node.ctx, ast.Store)
        and isinstance(node.slice, ast.Constant)
    }


def calls_in(statements: Sequence[Statement]) -> Iterator[tuple[str, ast.Call]]:
    return ((function_of(node), node) for node in _nodes(statements) if isinstance(node, ast.Call))


def predicted_from_in(statements: Sequence[Statement]) -> list[Statement]:
    """The code that makes the rows which `predict` is given."""
    rows = [
        statement
        for function, call in calls_in(statements)
        if function in vocabulary.PREDICT
        for argument in call.args[:1]
        for statement in statements_in(ast.unparse(argument))
    ]
    return [*leading_to(reads_in(rows), statements), *rows]


def fitted_to_in(statements: Sequence[Statement]) -> set[str]:
    """The names whose rows a model or a scaler learns from. Powers and products learn nothing."""
    return {
        node.id
        for function, call in calls_in(statements)
        if function in ("fit", "fit_transform") and not _is_expansion(call.func, statements)
        for argument in call.args[:1]
        for node in ast.walk(argument)
        if isinstance(node, ast.Name)
    }


def _is_expansion(method: ast.expr, statements: Sequence[Statement]) -> bool:
    owner = getattr(method, "value", method)
    binders = binders_of(getattr(owner, "id", ""), statements)
    words = {*_words(ast.walk(owner)), *words_in(binders)}
    return "PolynomialFeatures" in words and not words & vocabulary.PIPELINES


def items_in(statements: Sequence[Statement], names: Collection[str]) -> dict[str, int]:
    """From `name = function(...)[1]` and `_, name = function(...)`, for a function that is called once."""
    items: dict[str, int] = {}
    for statement in statements:
        match statement.node:
            case ast.Assign([ast.Name(name)], ast.Subscript(ast.Call() as call, ast.Constant(int(item)))):
                positions = [item] if name in names else []
            case ast.Assign([ast.Tuple(targets)], ast.Call() as call):
                positions = [item for item, target in enumerate(targets) if ast.unparse(target) in names]
            case _:
                continue
        items |= {function_of(call): position for position in positions}
    counts = Counter(function for function, _ in calls_in(statements))
    return {function: item for function, item in items.items() if counts[function] == 1}


def settings_in(statements: Sequence[Statement], inputs: Collection[str]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for function, call in calls_in(statements):
        for keyword in call.keywords if function not in vocabulary.DRAWING | vocabulary.NAME_COLUMNS else ():
            setting, value = f"{function}.{keyword.arg}", ""
            if isinstance(keyword.value, ast.Constant):
                literal = keyword.value.value
                value = f"{literal:g}" if isinstance(literal, int | float) else str(literal).casefold()
            elif isinstance(keyword.value, ast.Name) and keyword.value.id in inputs:
                value = keyword.value.id
            settings[setting] = value if settings.get(setting, value) == value else ""
    return settings


def is_left_out(
    statements: Sequence[Statement], function: str, keyword: str, inputs: Collection[str]
) -> bool:
    def may_give(given: ast.keyword) -> bool:  # `**settings` may, unless the solution has them too.
        return given.arg == keyword or (given.arg is None and ast.unparse(given.value) not in inputs)

    calls = [call for name, call in calls_in(statements) if name == function]
    return bool(calls) and not any(call.args or any(map(may_give, call.keywords)) for call in calls)


def _literal(node: ast.expr) -> object:
    match node:
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
            return -number
    return node.value if isinstance(node, ast.Constant) else None


def _nodes(statements: Sequence[Statement]) -> Iterator[ast.AST]:
    return (node for statement in statements for node in statement.nodes)


def _attributes(statements: Sequence[Statement], table: str) -> set[str]:
    return {
        node.attr
        for node in _nodes(statements)
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == table
    }
