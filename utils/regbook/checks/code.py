"""Read a notebook's code without running it: which statements lead to a name."""

import ast
import re
import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

LONGEST_PARSED = 200_000


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    reads: set[str]
    binds: set[str]
    sets_items_of: set[str]  # As in `table["column"] = ...`.
    calls_methods_of: set[str]  # For their effect, as in `model.fit(...)`.

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node))

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


@lru_cache(maxsize=2500)
def parsed(cell: str) -> tuple[ast.stmt, ...]:
    """The top-level statements, at their own line numbers. A cell that is not Python has none."""
    # `%time x = 1` assigns; other magics and shell commands do not.
    without_magics = re.sub(r"^([ \t]*)%time +", r"\1", cell, flags=re.MULTILINE)
    without_magics = re.sub(r"^([ \t]*)[%!].*", r"\1pass", without_magics, flags=re.MULTILINE)
    for text in (cell, without_magics) if len(cell) <= LONGEST_PARSED else ():
        try:
            with warnings.catch_warnings(action="ignore"):
                return tuple(ast.parse(text).body)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return ()


@lru_cache(maxsize=1000)
def statements_in(cell: str) -> tuple[Statement, ...]:
    return tuple(map(_statement, parsed(cell)))


def free_names(statements: Sequence[Statement]) -> set[str]:
    """The names that these statements read before they bind them."""
    names: set[str] = set()
    for statement in reversed(statements):
        names = (names - statement.binds) | statement.reads
    return names


def leading_to(
    names: Iterable[str], statements: Sequence[Statement], stop_at: Collection[str] = ()
) -> list[Statement]:
    """The statements that gave these names their last values, traced back as far as `stop_at`."""
    needed, found = set(names), []
    for statement in reversed(statements):
        if needed & (statement.binds | statement.sets_items_of | statement.calls_methods_of):
            needed = (needed - statement.binds) | statement.reads.difference(stop_at)
            found.append(statement)
    return found[::-1]


def behind(
    names: Collection[str], cells: Sequence[Sequence[Statement]], stop_at: Collection[str] = ()
) -> list[Statement]:
    """As `leading_to`. But any line of the cell that opens a figure may draw on it."""
    statements = [statement for cell in cells for statement in cell]
    found = set(leading_to(names, statements, stop_at))
    for cell in (cell for cell in cells if any(one in found and _opens_figure(one) for one in cell)):
        above = statements[: statements.index(cell[0])]
        found |= {*cell, *leading_to(free_names(cell).difference(stop_at), above, stop_at)}
    return [statement for statement in statements if statement in found]


def following_from(statements: Sequence[Statement]) -> list[Statement]:
    """The first statement, and those below it that it has an effect on."""
    chain: list[Statement] = []
    changed: set[str] = set()
    for statement in statements:
        if not chain or statement.reads & changed:
            chain.append(statement)
            changed |= statement.binds | statement.sets_items_of | statement.calls_methods_of
    return chain


def function_of(call: ast.Call) -> str:
    """`mean` for `mean(x)`, `np.mean(x)` and `x.mean()` alike."""
    return getattr(call.func, "attr", getattr(call.func, "id", ""))


def _opens_figure(statement: Statement) -> bool:
    return any(
        isinstance(node, ast.Call) and function_of(node) in ("subplots", "figure") for node in statement.nodes
    )


def _statement(statement: ast.stmt) -> Statement:
    nodes = list(ast.walk(statement))
    reads, stored = names_in(nodes, ast.Load), names_in(nodes, ast.Store)
    local = {node.arg for node in nodes if isinstance(node, ast.arg)}
    items, methods = set(), set()
    for node in nodes:
        match node:
            case ast.comprehension(target=target):
                local |= names_in(ast.walk(target), ast.Store)
            case ast.alias(name=module, asname=alias):
                stored.add(alias or module.partition(".")[0])
            case ast.Subscript(value=ast.Name(name) | ast.Attribute(value=ast.Name(name)), ctx=ast.Store()):
                items.add(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                methods.add(name)
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return Statement(statement, reads - stored - local, {statement.name}, set(), set())
    if isinstance(statement, ast.AugAssign):
        reads |= stored
    elif not isinstance(statement, ast.Assign):  # A loop reads what it has just bound, or adds to a total.
        totals = names_in((node.target for node in nodes if isinstance(node, ast.AugAssign)), ast.Store)
        reads = (reads - stored) | totals
    return Statement(statement, reads - local, stored - local, items, methods)


def names_in(nodes: Iterable[ast.AST], context: type[ast.expr_context]) -> set[str]:
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, context)}
