"""Code that runs without an error, and yet cannot mean what its writer meant."""

import ast
import re
from collections.abc import Iterator, Sequence

from regbook.checks.code import Statement, function_of, statements_in
from regbook.checks.workings import syntax, vocabulary
from regbook.checks.workings.route import Route


def pitfalls_in(route: Route) -> Iterator[str]:
    yield from _shared_tables(route.steps)
    for node in (node for step in route.steps for node in step.nodes):
        match node:
            case ast.BinOp(op=ast.BitXor(), right=ast.Constant(int(power))) if power > 1:
                yield "Its code uses `^`, which in Python is not a power. Write `**`."
            case ast.Assign([ast.Tuple(cells)], counts) if _is_unpacked_wrongly(cells, counts):
                yield "Its code unpacks `confusion_matrix` in another order than `tn, fp, fn, tp`."
            case ast.Expr(
                ast.Call(ast.Attribute(ast.Name(table), "drop" | "dropna" | "fillna" as method)) as call
            ):
                if all(keyword.arg != "inplace" for keyword in call.keywords):
                    yield f"`{method}` leaves `{table}` as it was, and the code does not keep the result."
            case ast.BinOp(ast.BinOp(_, ast.Pow(), ast.UnaryOp(ast.USub(), ast.Constant(1))), ast.MatMult()):
                yield "`** -1` inverts a matrix entry by entry, which does not give its inverse."
            case ast.BinOp(ast.Call(ast.Attribute(groups, "sum")), ast.Div(), ast.Call(ast.Name("len"))):
                if "groupby" in ast.unparse(groups) and "mean" in route.solution.words:
                    yield "Its code divides each group's sum by one count, not by the size of that group."
            case ast.Assign(
                [ast.Tuple([ast.Name(first), *_])], ast.Call(ast.Attribute(ast.Name("np"), "polyfit"))
            ):
                if re.fullmatch(r"[a-z]+_?0|intercept|const", first):
                    yield f"`polyfit` gives the highest power first, so `{first}` is not the constant."
            case ast.Compare(_, [ast.Eq() | ast.NotEq()], [ast.Attribute(attr="nan")]):
                yield "Its code compares with `nan`, which equals nothing, not even itself. Use `isna`."
            case ast.Assign([ast.Name(name)], ast.Call() as call) if _is_position(name, call, route):
                yield f"`{function_of(call)}` gives a position, where the value there is asked for."
            case ast.Call():
                yield from _in_call(node, route)
            case ast.FunctionDef():
                yield from _in_function(node, route)
            case ast.For():
                yield from _in_loop(node, route.steps)


def _in_call(call: ast.Call, route: Route) -> Iterator[str]:
    keywords = {keyword.arg for keyword in call.keywords}
    match function_of(call), call.args:
        case "percentile", [_, levels] if _are_shares(levels):
            yield "Its code gives `percentile` shares, where it expects percentages from 0 to 100."
        case function, [_, scores] if function in vocabulary.OF_PROBABILITIES and _are_classes(scores, route):
            yield f"Its code gives `{function}` classes, where it needs probabilities."
        case "len", [ast.Call(ast.Attribute(ast.Name("np"), "where"), [_])]:
            yield "Its code takes `len` of what `np.where` returns: a tuple, with one item for each axis."
        case ("het_breuschpagan" | "het_white") as function, [ast.BinOp(op=ast.Pow()), *_]:
            yield f"Its code gives `{function}` squared residuals, which it squares again."
        case ("ols" | "OLS") as function, _ if "weights" in keywords:
            yield f"Its code gives `weights` to `{function}`, which ignores them."
        case "Series", [ast.Call(ast.Attribute(attr="predict" | "where"))] if "index" not in keywords:
            if "crosstab" in route.words and not route.words & {"reset_index", "values", "to_numpy"}:
                yield "Its code makes a Series without an `index`, and `crosstab` pairs rows by index."
        case function, [first, second] if function in vocabulary.TRUTH_FIRST:
            if _is_predicted(first, route) and not _is_predicted(second, route):
                yield f"Its code gives `{function}` the predictions before the truth."


def _in_function(function: ast.FunctionDef, route: Route) -> Iterator[str]:
    inside = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
    words = " ".join(str(node.value) for node in ast.walk(function) if isinstance(node, ast.Constant))
    refitted = _refitted_by(function, route)
    for argument in function.args.args:
        if argument.arg not in inside and argument.arg not in words:  # A query can name it.
            yield f"`{function.name}` never uses its argument `{argument.arg}`."
        if argument.arg in refitted:
            yield f"`{function.name}` fits its argument `{argument.arg}` again."
    for name in _read_from_notebook(function, route):
        yield f"`{function.name}` reads `{name}` from the notebook, whatever its arguments are."


def _refitted_by(function: ast.FunctionDef, route: Route) -> set[str]:
    """The names that it fits, if it is the function asked for and that has nothing to fit."""
    fitting = {"fit", "cross_val_score", "cross_val_predict"}
    if (
        function.name not in route.names
        or "split" in route.words
        or fitting.intersection(route.solution.words)
    ):
        return set()
    fits = (node for node in ast.walk(function) if isinstance(node, ast.Attribute) and node.attr == "fit")
    return {getattr(node.value, "id", "") for node in fits}


def _in_loop(loop: ast.For, steps: Sequence[Statement]) -> Iterator[str]:
    names = (node for step in steps for node in step.nodes if isinstance(node, ast.Name))
    read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    match loop.target, loop.iter:
        case ast.Name(counter), ast.Call(ast.Name("range"), [ast.Constant(1), ast.Name(times)]):
            if counter not in read:
                yield f"Its loop runs one time fewer than `{times}`."
        case ast.Name(item), ast.Name() if item != "_":
            inside = [node for line in loop.body for node in ast.walk(line)]
            places = [
                node.slice
                for node in inside
                if isinstance(getattr(node, "ctx", None), ast.Store) and isinstance(node, ast.Subscript)
            ]
            uses = [node for node in inside if isinstance(node, ast.Name) and node.id == item]
            if uses and set(uses) <= set(places):
                yield f"Its loop stores a result under each `{item}`, but does not use `{item}` to find it."
    for line in loop.body:
        match line:
            case ast.Return():
                yield "Its `return` stands inside the loop, which therefore ends after its first turn."
            case ast.Assign([ast.Name(name)], ast.Subscript()) if name not in read:
                yield f"Its loop selects `{name}`, but never uses it."


def _shared_tables(steps: Sequence[Statement]) -> Iterator[str]:
    changed = {name for step in steps for name in step.sets_items_of}
    names_of: dict[str, list[str]] = {}  # For each name, all the names of its table.
    for step in steps:
        if isinstance(step.node, ast.Assign):
            shared = names_of.get(getattr(step.node.value, "id", ""), [])
            sides = (*step.node.targets, step.node.value)
            shared = list(
                dict.fromkeys([*shared, *(side.id for side in sides if isinstance(side, ast.Name))])
            )
            names_of |= dict.fromkeys(shared, shared)
            if len(names := [name for name in shared if name in changed]) > 1:
                yield f"`{names[0]}` and `{names[1]}` are one and the same table. Give each a `.copy()`."


def _is_position(name: str, call: ast.Call, route: Route) -> bool:
    return name in route.names and function_of(call) in ("argmin", "argmax") and route.solution.looks_up


def _is_predicted(value: ast.expr, route: Route) -> bool:
    code = statements_in(ast.unparse(value))
    latest = [step for step in route.steps if step.binds == {getattr(value, "id", None)}][-1:]
    is_so_named = re.search(r"(\b|_)pred", getattr(value, "id", ""))
    return bool(is_so_named or syntax.words_in([*code, *latest]) & vocabulary.PREDICT)


def _are_classes(scores: ast.expr, route: Route) -> bool:
    match scores:
        case ast.Call(ast.Attribute(ast.Name(model), "predict")):
            return "LogisticRegression" in syntax.words_in(syntax.binders_of(model, route.notebook)[-1:])
    return isinstance(scores, ast.Compare)


def _read_from_notebook(function: ast.FunctionDef, route: Route) -> list[str]:
    """What was worked out from data, unless the solution reads it too."""
    if function.name not in route.names:
        return []
    reads = {name for step in route.steps if step.node is function for name in step.reads}
    imported = syntax.imported_in(route.notebook)
    computed = {
        name
        for statement in route.notebook
        if isinstance(statement.node, ast.Assign)
        and (
            statement.reads - imported
            or any(word.startswith(vocabulary.LOADERS) for word in syntax.words_in([statement]))
        )
        for name in statement.binds
    }
    return sorted(reads.intersection(computed).difference(route.solution.read_by_functions))


def _is_unpacked_wrongly(cells: list[ast.expr], counts: ast.expr) -> bool:
    names, code = [ast.unparse(cell).casefold() for cell in cells], ast.unparse(counts)
    is_as_it_comes = re.fullmatch(r"[\w.]*confusion_matrix\(.*\)\.(ravel|flatten)\(\)", code)
    right = ["tn", "fp", "fn", "tp"]
    return bool(is_as_it_comes) and "labels" not in code and sorted(names) == sorted(right) and names != right


def _are_shares(levels: ast.expr) -> bool:
    numbers = [getattr(item, "value", None) for item in getattr(levels, "elts", [levels])]
    return all(isinstance(number, float) and 0.02 < number < 1 and number != 0.5 for number in numbers)
