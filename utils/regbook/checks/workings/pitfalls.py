"""Code that runs without an error, and yet cannot mean what its writer meant."""

import ast
from collections.abc import Iterator, Sequence

from regbook.checks.code import Statement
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
            case ast.FunctionDef(name=function):
                inside = {one.id for one in ast.walk(node) if isinstance(one, ast.Name)}
                words = " ".join(str(one.value) for one in ast.walk(node) if isinstance(one, ast.Constant))
                for argument in node.args.args:
                    if argument.arg not in inside and argument.arg not in words:  # A query can name it.
                        yield f"`{function}` never uses its argument `{argument.arg}`."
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


def _are_shares(levels: ast.expr) -> bool:
    numbers = [getattr(item, "value", None) for item in getattr(levels, "elts", [levels])]
    return all(isinstance(number, float) and 0.02 < number < 1 and number != 0.5 for number in numbers)
