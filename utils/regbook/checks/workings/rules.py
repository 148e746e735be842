"""A prompt's rules on method. No value shows that one was broken, and code does not prove it."""

import ast
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from regbook.checks.code import Statement, function_of
from regbook.checks.workings import syntax, vocabulary
from regbook.checks.workings.route import Route

_IN_PLACE = {"insert", "pop", "update", "sort", "fill", "remove", "append", "extend", "reverse", "clear"}
_OWN_WORK = ast.BinOp | ast.AugAssign | ast.For | ast.While | ast.comprehension


class RuleKind(StrEnum):
    WITHOUT = "without"  # It uses none of these functions.
    BY_HAND = "by hand"  # It is not simply what one of these functions gives.
    KEEPS_TABLES = "keeps tables"
    KEEPS_ARGUMENTS = "keeps arguments"  # Of these functions.


class Rule(NamedTuple):
    check: str
    kind: RuleKind
    names: Sequence[str]


def breach_of(rule: Rule, route: Route) -> str | None:
    """The rest of a sentence that starts with the check."""
    found = next(_breaches(rule, route), None)
    return found and f"has the right value, but {found}"


def has_own_work(steps: Sequence[Statement]) -> bool:
    has_operator = any(isinstance(node, _OWN_WORK) for step in steps for node in step.nodes)
    return has_operator or not vocabulary.ARITHMETIC.isdisjoint(syntax.words_in(steps))


def _breaches(rule: Rule, route: Route) -> Iterator[str]:
    match rule.kind:
        case RuleKind.WITHOUT:
            for name in _used(rule.names, route):
                yield f"its code uses `{name}`, which the question rules out"
        case RuleKind.BY_HAND if not has_own_work(route.steps):
            for name in _used(rule.names, route):
                yield f"its code takes it from `{name}`, where the question asks you to work it out"
        case RuleKind.KEEPS_TABLES:
            for name in _changed_by([statement.node for statement in route.cell], rule.names):
                yield f"its code changes `{name}`, which should stay as it is. Work on a `.copy()`"
        case RuleKind.KEEPS_ARGUMENTS:
            for function in (step.node for step in route.steps):
                if isinstance(function, ast.FunctionDef) and function.name in rule.names:
                    arguments = [argument.arg for argument in function.args.args]
                    for name in _changed_by(function.body, arguments, may_rebind=True):
                        yield f"`{function.name}` changes its argument `{name}`. Work on a `.copy()`"


def _used(functions: Sequence[str], route: Route) -> list[str]:
    """A function of the student's own may bear any name, and so may a column."""
    own = {name for statement in route.notebook if not statement.is_import for name in statement.binds}
    calls = syntax.calls_in(route.steps)
    called = {name for name, call in calls if isinstance(call.func, ast.Attribute) or name not in own}
    attributes = {node.attr for step in route.steps for node in step.nodes if isinstance(node, ast.Attribute)}
    return sorted((called | (attributes & vocabulary.READY_MADE)).intersection(functions))


def _changed_by(
    code: Iterable[ast.AST], names: Collection[str], *, may_rebind: bool = False
) -> Iterator[str]:
    """The names whose tables this code changes, also under another name."""
    tables = {name: name for name in names}
    for node in _in_order(code):
        match node:
            case ast.Assign([ast.Name(name)], ast.Name(other)) if other in tables:
                tables[name] = tables[other]
            case ast.Assign([ast.Name(name)], value) if name in tables:
                if tables.pop(name) == name and not may_rebind and ast.unparse(value) != f"{name}.copy()":
                    yield name
            case ast.Subscript(table, ctx=ast.Store() | ast.Del()) | ast.Attribute(table, ctx=ast.Store()):
                if (name := _name_of(table)) in tables:
                    yield tables[name]
            case ast.Call(ast.Attribute(table), _, keywords) if (name := _name_of(table)) in tables:
                if function_of(node) in _IN_PLACE or "inplace=True" in map(ast.unparse, keywords):
                    yield tables[name]


def _in_order(code: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """A function's names are its own, and its body does not run here."""
    for node in code:
        if not isinstance(node, ast.FunctionDef | ast.Lambda):
            yield node
            yield from _in_order(ast.iter_child_nodes(node))


def _name_of(table: ast.expr) -> str:
    """`wages` for `wages` and for `wages.loc`."""
    is_indexer = isinstance(table, ast.Attribute) and table.attr in ("loc", "iloc", "at", "iat")
    return getattr(getattr(table, "value", None) if is_indexer else table, "id", "")
