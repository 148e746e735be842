"""The small slips that can be made in one statement."""

import ast
import math
import re
from collections import Counter
from collections.abc import Iterator

from regbook.authoring.masters.slips.calls import slips_in_call
from regbook.authoring.masters.slips.formulas import slips_in_text
from regbook.authoring.masters.slips.rivals import Rivals
from regbook.authoring.masters.slips.wording import (
    ON_BOUNDARY,
    OTHER_DIVISOR,
    RELATIVE_FOR_LOG,
    SIGNS,
    STEPS,
    Mutation,
    bracketed,
    confused_with,
)
from regbook.checks.code import function_of

_ONE_SIDED = "a one-sided and a two-sided level are mixed up"
_LEVELS = {0.975: 0.95, 0.95: 0.975, 0.025: 0.05, 0.05: 0.025, 0.995: 0.99, 0.005: 0.01, 1.96: 1.645}
_BOUNDARIES = {ast.Lt: "<=", ast.LtE: "<", ast.Gt: ">=", ast.GtE: ">"}
_OPPOSITES = {ast.Lt: ">", ast.LtE: ">=", ast.Gt: "<", ast.GtE: "<=", ast.Eq: "!=", ast.NotEq: "=="}
_WRONG_ITEM = "the wrong item of a result is taken. Print the whole result, and look at its order"
_OTHER_ROWS = "the opposite rows or cases are taken: those that should be left out"
_WRONG_SIGN = "one term of a sum or a difference has the wrong sign"
_TIMES_FOR_OVER = "multiplying and dividing are mixed up at one step"
_COUNT = r"\b(len|n|n_\w+|nobs|df\w*|size|shape|count|rows)\b"
_MOST_ITEMS = 8
_FIRST: dict[type[ast.AST], int] = {ast.BinOp: 0, ast.Call: 1}
_SPREAD = r"\.(var|std|sem)\(\)"


def mutations_of(statement: ast.stmt, rivals: Rivals) -> Iterator[Mutation]:
    """The statement with one slip at a time. Some will not run."""
    text = ast.unparse(statement)
    source = text.encode()
    line_starts = [0, 0, *(position + 1 for position, byte in enumerate(source) if byte == ord("\n"))]
    # Of two slips with one result the first is named, and a step is more often left out than mistaken.
    for node in sorted(ast.walk(ast.parse(source)), key=lambda one: _FIRST.get(type(one), len(_FIRST))):
        if not isinstance(node, ast.expr) or isinstance(getattr(node, "ctx", None), ast.Store):
            continue
        before = source[: line_starts[node.lineno] + node.col_offset].decode()
        after = source[line_starts[node.end_lineno or 0] + (node.end_col_offset or 0) :].decode()
        part = ast.unparse(node)
        is_repeated = isinstance(node, ast.Call | ast.BinOp) and part in after and part not in before
        for code, description in _of_expression(node, rivals):
            yield f"{before}({code}){after}", description
            if is_repeated:
                yield text.replace(part, f"({code})"), description
    yield from _everywhere(text, rivals)


def _everywhere(source: str, rivals: Rivals) -> Iterator[Mutation]:
    """A slip of understanding is made wherever it can be."""
    for word, count in Counter(re.findall(r"\.(\w+)", source)).items():
        for other, description in confused_with(word) if count > 1 else ():
            yield re.sub(rf"\.{word}\b", f".{other}", source), description
    if len(re.findall(r"\bcov\(", source)) > 1:
        yield re.sub(r"\bnp\.cov\(", "np.corrcoef(", source), "correlations stand in place of covariances"
    if source.count("ddof=1") > 1:
        yield source.replace("ddof=1", "ddof=0"), OTHER_DIVISOR
    if len(re.findall(_SPREAD, source)) > 1:
        yield re.sub(_SPREAD, r".\1(ddof=0)", source), OTHER_DIVISOR
    if source.count("axis=") > 1:
        yield (
            re.sub(r"axis=-?\d", "axis=None", source),
            "a summary is taken of all values, not along one axis",
        )
    for name, values in re.findall(r"(?m)^ +(\w+) = (\w+) - .*mean\(.*\)$", source):
        for use in re.finditer(rf"\b{name}\b(?! =)", source):
            yield source[: use.start()] + values + source[use.end() :], "values are not centred at one step"
    if source.count("len(") > 1:
        for other, _ in rivals.of_name(re.findall(r"len\((\w*)", source)[0]):
            yield re.sub(r"len\(\w+\)", f"len({other})", source), "the rows of another table are counted"
    for share in dict.fromkeys(re.findall(r"\(1 - (\w+)\)", source)):
        exchanged = re.sub(rf"\(1 - {share}\)|\b{share}\b", lambda found: f"(1 - {found[0]})", source)
        yield exchanged, "a share and its complement have changed places"
    yield from rivals.exchanged(source)


def _of_expression(node: ast.expr, rivals: Rivals) -> Iterator[Mutation]:
    match node:
        case ast.BinOp():
            yield from _of_operation(node)
            yield from _of_brackets(node)
            yield from _of_scope(node)
        case ast.Call():
            yield from slips_in_call(node)
            yield from rivals.of_repeated_names(node)
        case ast.Subscript():
            yield from _of_selection(node, rivals)
        case ast.UnaryOp(ast.USub(), operand):
            yield bracketed(operand), "a minus sign is left out"
        case ast.UnaryOp(ast.Invert(), operand):
            yield bracketed(operand), _OTHER_ROWS
        case ast.Compare(left, [operator], [right]):
            for signs, description in (
                (_BOUNDARIES, ON_BOUNDARY),
                (_OPPOSITES, _OTHER_ROWS),
            ):
                if sign := signs.get(type(operator)):
                    yield f"{bracketed(left)} {sign} {bracketed(right)}", description
        case ast.Attribute(owner, word):
            yield from ((f"{bracketed(owner)}.{other}", words) for other, words in confused_with(word))
            if word == "exog":
                yield f"{bracketed(node)}[:, 1:]", "the column of ones is left out"
        case ast.List(items) | ast.Tuple(items):
            yield from _of_list(items)
        case ast.Constant(str(text)):
            yield from slips_in_text(text)
            yield from rivals.of_text(text)
        case ast.Constant(int(number) | float(number)) if number not in (0, 1, 2):
            yield from _of_number(number)
            yield from rivals.of_number()
        case ast.Name(name):
            yield from rivals.of_name(name)


def _of_list(items: list[ast.expr]) -> Iterator[Mutation]:
    if 1 < len(items) <= 6 and all(map(_is_text, items)):
        for item in items:
            yield bracketed(ast.List([other for other in items if other is not item])), "a column is left out"
    if len(items) == 2 and all(isinstance(item, ast.Constant) for item in items):
        yield bracketed(ast.List(items[::-1])), "two values that are typed in have changed places"


def _of_number(number: float) -> Iterator[Mutation]:
    if number in _LEVELS:
        yield str(_LEVELS[number]), _ONE_SIDED
    if number in (0.01, 0.05, 0.1):
        yield str(2 * number), _ONE_SIDED
    if 0 < number < 1:
        yield str(1 - number), "a level or a share is given as its complement"
    for other in (number - 1, number + 1) if isinstance(number, int) and number < 100 else ():
        yield str(other), "a number that is typed in is off by 1"
    if number >= 100:
        yield str(math.log(number)), "the logarithm of a number is entered, where the number itself is needed"
    # To go larger could make a loop or an array a thousand times as long.
    for factor in (0.1, 0.01, 0.001, *((10, 100, 1000) if isinstance(number, float) else ())):
        yield str(number * factor), "a number is entered in other units, or is off by a power of ten"


def _of_operation(node: ast.BinOp) -> Iterator[Mutation]:
    left, right = bracketed(node.left), bracketed(node.right)
    match node.op:
        case ast.Add() | ast.Sub() if isinstance(count := getattr(node.right, "value", None), int):
            sign, done = ("+", "added") if isinstance(node.op, ast.Add) else ("-", "subtracted")
            yield left, f"a whole number that should be {done} is left out"
            for other in (count - 1, count + 1):
                yield f"{left} {sign} {other}", f"a whole number that is {done} is off by 1"
        case ast.Add() if _is_text(node.left) or _is_text(node.right):
            yield from ((kept, "terms are left out of a model") for kept in (left, right))
        case ast.Add():
            yield from ((kept, "a term of a sum is left out") for kept in (left, right))
            yield f"{left} - {right}", _WRONG_SIGN
        case ast.Sub():
            yield left, "a subtraction is left out"
            yield right, "a value is used in place of its difference from another"
            yield f"{left} + {right}", _WRONG_SIGN
            yield f"{right} - {left}", "a difference is taken the wrong way round"
            yield f"{left} / {right}", "a ratio is taken in place of a difference"
        case ast.Mult():
            for kept, lost in ((left, node.right), (right, node.left)):
                is_for_tails = getattr(lost, "value", 0) == 2 and re.search(r"\.(sf|cdf)\(", kept)
                yield kept, "only one tail is counted" if is_for_tails else f"{_factor(lost)} is left out"
            yield f"{left} / {right}", _TIMES_FOR_OVER
        case ast.Div():
            yield (
                left,
                "a probability stands in place of its odds" if _is_odds(node) else "a division is left out",
            )
            yield f"{left} * {right}", _TIMES_FOR_OVER
            yield f"{right} / {left}", "a fraction is upside down"
            yield f"{left} - {right}", "a difference is taken in place of a ratio"
            yield f"{left} / {right} ** 2", "a divisor is squared that should not be"
            yield f"{left} / {right} ** 0.5", "a divisor lacks a square, or has a root too many"
            for sign in "+-" if re.search(_COUNT, right) else "":
                yield f"{left} / ({right} {sign} 1)", "a divisor is off by 1"
        case ast.Pow():
            power = {2: "a square", 0.5: "a square root"}.get(getattr(node.right, "value", 0), "a power")
            yield left, f"{power} is left out"
            yield f"abs({left})", f"an absolute value stands in place of {power}"
            if isinstance(ratio := getattr(node.left, "value", None), float | int):
                yield f"{math.exp(ratio - 1)} ** {right}", RELATIVE_FOR_LOG
        case ast.BitAnd() | ast.BitOr():
            yield from ((kept, "one of two conditions is left out") for kept in (left, right))
            yield (
                f"{left} {'|' if isinstance(node.op, ast.BitAnd) else '&'} {right}",
                "“and” and “or” are mixed up",
            )


def _of_brackets(node: ast.BinOp) -> Iterator[Mutation]:
    sign, left, right = SIGNS.get(type(node.op)), ast.unparse(node.left), ast.unparse(node.right)
    if sign and isinstance(node.left, ast.BinOp):
        yield f"{left} {sign} ({right})", "a pair of brackets is left out"
    if sign and isinstance(node.right, ast.BinOp):
        yield f"({left}) {sign} {right}", "a pair of brackets is left out"


def _of_scope(node: ast.BinOp) -> Iterator[Mutation]:
    """What belongs after a function is done to its argument."""
    for call, other in ((node.left, node.right), (node.right, node.left)):
        if isinstance(call, ast.Call) and (name := function_of(call)) in ("exp", "log", "sqrt") and call.args:
            sides = (call.args[0], other) if call is node.left else (other, call.args[0])
            code = f"{bracketed(call.func)}({bracketed(ast.BinOp(sides[0], node.op, sides[1]))})"
            yield code, f"a term or a factor stands inside `{name}` that belongs outside it"


def _of_selection(node: ast.Subscript, rivals: Rivals) -> Iterator[Mutation]:
    whole = bracketed(node.value)
    match node.slice:
        case ast.Constant(int(position)):
            for other in (position - 1, position + 1, position + 2, position - 2, 0, -1):
                yield f"{whole}[{other}]", _WRONG_ITEM
        case ast.Constant(str()) if not isinstance(node.value, ast.Name):
            for position in range(_MOST_ITEMS):
                yield f"{ast.unparse(node.value).removesuffix('.loc')}.iloc[{position}]", _WRONG_ITEM
            yield from rivals.of_number()
        case ast.Tuple([rows, ast.Constant(int(position))]):
            yield (
                f"{whole}[{ast.unparse(rows)}, {abs(position - 1)}]",
                "the wrong column of a result is taken",
            )
            if ".predict_proba(" in whole:
                yield (
                    whole.replace(".predict_proba(", ".predict("),
                    "predicted classes stand in for probabilities",
                )
        case ast.Tuple([ast.Compare() | ast.Name() | ast.BinOp() | ast.UnaryOp(), columns]):
            yield f"{whole}[:, {ast.unparse(columns)}]", STEPS["query"]
        case ast.Compare() | ast.BinOp(op=ast.BitAnd()) | ast.UnaryOp(ast.Invert()):
            yield whole, STEPS["query"]


def _is_odds(ratio: ast.BinOp) -> bool:
    match ratio.left, ratio.right:
        case ast.Constant(float(share)), ast.Constant(float(rest)):
            return math.isclose(share + rest, 1)
    return ast.unparse(ratio.right) == f"1 - {ast.unparse(ratio.left)}"


def _factor(node: ast.expr) -> str:
    return "a constant factor" if isinstance(node, ast.Constant) else "a factor"


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)
