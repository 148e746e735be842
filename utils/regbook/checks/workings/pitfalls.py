"""Code that runs without an error, and yet cannot mean what its writer meant."""

import ast
import re
from collections.abc import Iterator, Sequence

from regbook.checks.code import Statement
from regbook.checks.workings import syntax
from regbook.checks.workings.route import Route


def pitfalls_in(route: Route) -> Iterator[str]:
    steps = route.steps
    read = {
        node.id
        for step in steps
        for node in ast.walk(step.node)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }
    yield from _shared_tables(steps)
    for node in (node for step in steps for node in ast.walk(step.node)):
        match node:
            case ast.BinOp(op=ast.BitXor(), right=ast.Constant(int(power))) if power > 1:
                yield "Its code uses `^`, which in Python is not a power. Write `**`."
            case ast.Call(ast.Attribute(attr="percentile"), [_, levels]) if _are_shares(levels):
                yield "Its code gives `percentile` shares, where it expects percentages from 0 to 100."
            case ast.Call(
                ast.Attribute(attr="roc_auc_score") | ast.Name("roc_auc_score"), [_, ast.Compare()]
            ):
                yield "Its code gives `roc_auc_score` classes, where it needs probabilities."
            case ast.Call(ast.Name("len"), [ast.Call(ast.Attribute(ast.Name("np"), "where"), [_])]):
                yield "Its code takes `len` of what `np.where` returns: a tuple, with one item for each axis."
            case ast.FunctionDef(name=function):
                inside = {one.id for one in ast.walk(node) if isinstance(one, ast.Name)}
                words = " ".join(str(one.value) for one in ast.walk(node) if isinstance(one, ast.Constant))
                for argument in node.args.args:
                    if argument.arg not in inside and argument.arg not in words:  # A query can name it.
                        yield f"`{function}` never uses its argument `{argument.arg}`."
                for name in _read_from_notebook(node, route):
                    yield f"`{function}` reads `{name}` from the notebook, whatever its arguments are."
            case ast.Assign([ast.Tuple(cells)], counts) if _is_unpacked_wrongly(cells, counts):
                yield "Its code unpacks `confusion_matrix` in another order than `tn, fp, fn, tp`."
            case ast.For(body=body):
                for line in body:
                    match line:
                        case ast.Assign([ast.Name(name)], ast.Subscript()) if name not in read:
                            yield f"Its loop selects `{name}`, but never uses it."


def _shared_tables(steps: Sequence[Statement]) -> Iterator[str]:
    changed = {name for step in steps for name in step.sets_items_of}
    for step in steps:
        if isinstance(step.node, ast.Assign):
            sides = (*step.node.targets, step.node.value)
            names = [side.id for side in sides if isinstance(side, ast.Name) and side.id in changed]
            if len(names) > 1:
                yield f"`{names[0]}` and `{names[1]}` are one and the same table. Give each a `.copy()`."


def _read_from_notebook(function: ast.FunctionDef, route: Route) -> list[str]:
    """What was worked out from data, unless the solution reads it too."""
    if function.name not in route.names:
        return []
    reads = {name for step in route.steps if step.node is function for name in step.reads}
    computed = {
        name
        for statement in route.notebook
        if isinstance(statement.node, ast.Assign) and statement.reads - syntax.imported_in(route.notebook)
        for name in statement.binds
    }
    return sorted(reads.intersection(computed).difference(route.solution.inputs))


def _is_unpacked_wrongly(cells: list[ast.expr], counts: ast.expr) -> bool:
    names, code = [ast.unparse(cell).casefold() for cell in cells], ast.unparse(counts)
    is_as_it_comes = re.fullmatch(r"[\w.]*confusion_matrix\(.*\)\.(ravel|flatten)\(\)", code)
    right = ["tn", "fp", "fn", "tp"]
    return bool(is_as_it_comes) and "labels" not in code and sorted(names) == sorted(right) and names != right


def _are_shares(levels: ast.expr) -> bool:
    numbers = [getattr(item, "value", None) for item in getattr(levels, "elts", [levels])]
    return all(isinstance(number, float) and 0.02 < number < 1 and number != 0.5 for number in numbers)
