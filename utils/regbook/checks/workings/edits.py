"""The small edits that might put a student's arithmetic right, each with words for what it changes."""

import ast
import math
from collections.abc import Iterator, Mapping, Sequence

from regbook.checks.code import function_of
from regbook.checks.workings.vocabulary import look_alikes

# The new expression, and the rest of the sentence "Look at ...".
Edit = tuple[ast.expr, str]

_OTHER_SIGNS: dict[type[ast.operator], list[tuple[ast.operator, str]]] = {
    ast.Add: [(ast.Sub(), "the sign of a term")],
    ast.Sub: [(ast.Add(), "the sign of a term")],
    ast.Mult: [(ast.Div(), "what is multiplied and what is divided"), (ast.MatMult(), "`*` and `@`")],
    ast.BitOr: [(ast.BitAnd(), "`&` and `|`")],
    ast.BitAnd: [(ast.BitOr(), "`&` and `|`")],
    ast.MatMult: [(ast.Mult(), "`*` and `@`")],
    ast.Div: [(ast.Mult(), "what is multiplied and what is divided")],
}
_OTHER_COMPARISONS: dict[type[ast.cmpop], list[ast.cmpop]] = {
    ast.Lt: [ast.LtE(), ast.Gt()],
    ast.LtE: [ast.Lt(), ast.GtE()],
    ast.Gt: [ast.GtE(), ast.Lt()],
    ast.GtE: [ast.Gt(), ast.LtE()],
    ast.Eq: [ast.NotEq()],
    ast.NotEq: [ast.Eq()],
}
_BY_TERM = {"params", "bse", "pvalues", "tvalues"}
_BOUNDS = {"max", "min", "maximum", "minimum", "clip"}
_FUNCTIONS = {"sqrt": "square root", "log": "logarithm", "exp": "exponential", "abs": "absolute value"}
_OF_NUMBERS = {*_FUNCTIONS, "mean", "sum"}


def edits_of(node: ast.expr, rivals: Mapping[str, Sequence[str]], numbers: Sequence[float]) -> Iterator[Edit]:
    """`rivals` could stand in place of a name, and `numbers` in place of a number."""
    yield from _of_order(node)
    match node:
        case ast.BinOp():
            yield from _of_operation(node)
        case ast.UnaryOp(ast.USub(), operand):
            yield operand, "a minus sign"
        case ast.Call(ast.Attribute(attr=function) | ast.Name(function), [operand]) if function in _FUNCTIONS:
            yield operand, f"a {_FUNCTIONS[function]} that is not needed"
        case ast.Call(_, [operand, *_]) if function_of(node) in ("add_constant", "round"):
            yield operand, f"`{function_of(node)}`, which is not needed"
        case ast.Call(_, [ast.Constant(), operand] | [operand, ast.Constant(), *_]) if (
            function_of(node) in _BOUNDS
        ):
            yield operand, f"`{function_of(node)}`, which is not needed"
        case ast.Compare(left, [comparison], [right]):
            for other_sign in _OTHER_COMPARISONS.get(type(comparison), ()):
                yield ast.Compare(left, [other_sign], [right]), "the comparison"
        case ast.Constant(bool(setting)):
            yield ast.Constant(not setting), f"`{setting}`"
        case ast.Call(ast.Attribute(attr="var" | "std"), keywords=[]):
            for divisor in (0, 1):
                yield ast.Call(node.func, node.args, [ast.keyword("ddof", ast.Constant(divisor))]), "`ddof`"
        case ast.Call(called, [*before, first, second], keywords):
            yield ast.Call(called, [*before, second, first], keywords), "the order of two arguments"
        case ast.Call(ast.Name("len")):
            for sign in (ast.Sub(), ast.Add()):
                yield ast.BinOp(node, sign, ast.Constant(1)), f"the count `{ast.unparse(node)}`"
        case ast.Attribute(owner, word):
            for other in look_alikes(word):
                yield ast.Attribute(owner, other, ast.Load()), f"what `{word}` gives"
        case ast.Constant(int(number) | float(number)):
            # In `n - 3 - 1`, either number can make up for the other.
            yield from ((ast.Constant(number + step), "its numbers: one is off by 1") for step in (1, -1))
            others = (1 - number, number * 100.0, number / 100, number * 2, number / 2, (1 + number) / 2)
            yield from ((ast.Constant(other), f"the number {number:g}") for other in (*numbers, *others))
            if 0 < number < 1:
                yield (
                    ast.Constant(math.log1p(number)),
                    f"the number {number:g}: a change in logs is needed there",
                )
        case ast.Name(name):
            yield from ((ast.Name(other, ast.Load()), f"`{name}`") for other in rivals.get(name, ()))


def rarer_edits_of(node: ast.expr) -> Iterator[Edit]:
    """The less likely edits: a step that was left out, or another term of a model."""
    match node:
        case ast.Subscript(ast.Attribute(attr=result) as terms, ast.Constant(str(term))) if (
            result in _BY_TERM
        ):
            for place in map(ast.Constant, range(8)):
                yield (
                    ast.Subscript(ast.Attribute(terms, "iloc", ast.Load()), place, ast.Load()),
                    f"the term `{term}`",
                )
    if isinstance(node, ast.BinOp | ast.Name | ast.Call | ast.Subscript | ast.Attribute):
        yield ast.BinOp(node, ast.Pow(), ast.Constant(2)), "a square that is missing"
        yield ast.UnaryOp(ast.USub(), node), "a minus sign that is missing"
        yield ast.BinOp(ast.Constant(2), ast.Mult(), node), "a factor that is missing"
        for function, meaning in _FUNCTIONS.items():
            call = ast.Call(ast.Attribute(ast.Name("_numpy", ast.Load()), function, ast.Load()), [node], [])
            yield call, f"a missing {meaning}"


def _of_order(node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.BinOp(ast.Call(total, [values], []), ast.Pow(), power):
            yield ast.Call(total, [ast.BinOp(values, ast.Pow(), power)], []), "where the power stands"
        case ast.BinOp(left, sign, ast.Call(function, [inside], []) as call) if (
            function_of(call) in _OF_NUMBERS
        ):
            yield ast.Call(function, [ast.BinOp(left, sign, inside)], []), "what stands inside the brackets"
        case ast.Call(function, [ast.BinOp(left, sign, right)], []) if function_of(node) in _OF_NUMBERS:
            for sides in ((ast.Call(function, [left], []), right), (left, ast.Call(function, [right], []))):
                yield ast.BinOp(sides[0], sign, sides[1]), "what stands inside the brackets"
        case ast.Call(outer, [ast.Call(inner, [values], [])], []):
            yield ast.Call(inner, [ast.Call(outer, [values], [])], []), "the order of two steps"
        case ast.Call(outer, [ast.Call(ast.Attribute(values, method), [], [])], []):
            each = ast.Call(outer, [values], [])
            yield ast.Call(ast.Attribute(each, method, ast.Load()), [], []), "the order of two steps"


def _of_operation(node: ast.BinOp) -> Iterator[Edit]:
    left, operator, right = node.left, node.op, node.right
    yield from (
        (ast.BinOp(left, other, right), words) for other, words in _OTHER_SIGNS.get(type(operator), ())
    )
    if isinstance(operator, ast.Pow):
        yield left, "a power that is not needed"
    elif isinstance(operator, ast.Mult) and getattr(right, "value", None) == 2:
        yield ast.BinOp(left, ast.Pow(), right), "`*` and `**`"
        yield left, "a factor that is not needed"
    else:
        yield from ((kept, "a term or a factor that is not needed") for kept in (left, right))
    if isinstance(operator, ast.Mult) and isinstance(left, ast.BinOp) and isinstance(left.op, ast.Mult):
        yield ast.BinOp(ast.BinOp(left.left, ast.MatMult(), left.right), ast.MatMult(), right), "`*` and `@`"
    if isinstance(operator, ast.Div):
        yield ast.BinOp(left, operator, ast.BinOp(right, ast.Pow(), ast.Constant(2))), "the divisor"
    if isinstance(operator, ast.Sub | ast.Div):
        yield ast.BinOp(right, operator, left), "the order of a difference or a ratio"
    if isinstance(operator, ast.Pow):  # To bracket an exponent anew could make a number of a billion digits.
        if isinstance(left, ast.BinOp):
            yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, operator, right)), "the brackets"
        return
    if isinstance(left, ast.BinOp) and not isinstance(left.op, ast.Pow):
        yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, operator, right)), "the brackets"
        if isinstance(left.op, ast.Mult) and isinstance(operator, ast.Div):
            yield (
                ast.BinOp(ast.BinOp(left.left, left.op, right), operator, left.right),
                "the order of a ratio",
            )
    if isinstance(right, ast.BinOp):
        yield ast.BinOp(ast.BinOp(left, operator, right.left), right.op, right.right), "the brackets"
