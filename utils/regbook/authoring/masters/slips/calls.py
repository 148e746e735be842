"""The slips that can be made in one call: a step left out or misplaced, another setting, another method."""

import ast
from collections.abc import Iterator, Sequence

from regbook.authoring.masters.slips.wording import (
    OTHER_DIVISOR,
    RELATIVE_FOR_LOG,
    SIGNS,
    STEPS,
    WITH_ZEROS,
    Mutation,
    bracketed,
)
from regbook.checks.code import function_of

_NUMPY = "__import__('numpy')"
_TOTALS = {"mean": "averaging", "sum": "summing", "median": "taking the median"}
_OF_EACH_VALUE = {
    "exp": "the exponential",
    "log": "the logarithm",
    "sqrt": "the root",
    "abs": "the absolute value",
}
_ROBUST = [
    ("cov_type", kind, f"the standard errors are of the kind {kind}") for kind in ("HC1", "HC3", "HC0", "HC2")
]
_DIVISORS = [("ddof", ddof, OTHER_DIVISOR) for ddof in (0, 1)]
_SIDES = [("alternative", side, "a test is one-sided, or has the other side") for side in ("greater", "less")]
_LEVELS = [("alpha", alpha, "an interval has another level") for alpha in (0.1, 0.05, 0.01, 0.025, 0.95)]
# For each function: a keyword, a value that it may be given in error, and the words for that.
_SETTINGS: dict[str, Sequence[tuple[str, object, str]]] = {
    **dict.fromkeys(["var", "std", "sem", "cov"], _DIVISORS),
    **dict.fromkeys(["conf_int", "summary_frame"], _LEVELS),
    "fit": _ROBUST,
    "cut": [("right", side, "the bins are closed on their other side") for side in (True, False)],
    "corr": [("method", "spearman", "a correlation is one of ranks")],
    "ttest_ind": [("equal_var", False, "the variances are not pooled"), *_SIDES],
    "ttest_1samp": _SIDES,
    "chi2_contingency": [("correction", False, "the correction for continuity is left out")],
    "get_margeff": [("at", "mean", "the effect is taken at the mean, not averaged over the rows")],
    "crosstab": [
        ("normalize", way, "shares are taken of another total") for way in ("index", "columns", "all")
    ],
    "predict": [("which", "linear", "predictions stay on the scale of the linear predictor")],
    "cross_val_score": [("scoring", "neg_mean_squared_error", "`scoring` asks for a squared error")],
}


def slips_in_call(call: ast.Call) -> Iterator[Mutation]:
    name, operand = _name_and_operand(call)
    if name in STEPS:
        kept = (*call.args[:1], getattr(call.func, "value", None))
        yield from ((bracketed(node), STEPS[name]) for node in kept if node)
    if operand:
        yield from _of_order(name, operand)
    yield from _of_method(name, call)
    yield from _of_settings(name, call)
    if len(call.args) > 1:
        exchanged = [*call.args[:-2], call.args[-1], call.args[-2]]
        yield (
            bracketed(ast.Call(call.func, exchanged, call.keywords)),
            f"two arguments of `{name}` are exchanged",
        )


def _name_and_operand(call: ast.Call) -> tuple[str, ast.expr | None]:
    """The same for `np.mean(x)` and `x.mean()`."""
    return function_of(call), call.args[0] if call.args else getattr(call.func, "value", None)


def _of_order(name: str, operand: ast.expr) -> Iterator[Mutation]:
    """Two steps in the wrong order."""
    function = f"{_NUMPY}.{name}"
    match operand:
        case ast.Call():
            inner, values = _name_and_operand(operand)
            code = f"{_NUMPY}.{inner}({function}({bracketed(values)}))" if values else ""
            if name in _TOTALS and inner in _OF_EACH_VALUE:
                yield code, f"{_OF_EACH_VALUE[inner]} is taken after {_TOTALS[name]}, not before"
            if name in _OF_EACH_VALUE and inner in _TOTALS:
                yield code, f"{_OF_EACH_VALUE[name]} is taken before {_TOTALS[inner]}, not after"
            if (name, inner) == ("sqrt", "mean") and values:
                code = f"{function}({bracketed(operand)} / {_NUMPY}.size({bracketed(values)}))"
                yield code, "the division by the number of values stands outside the root"
        case ast.BinOp(base, ast.Pow(), ast.Constant(2)) if name in _TOTALS:
            terms = bracketed(base)
            yield f"{function}({terms}) ** 2", f"the square is taken after {_TOTALS[name]}, not before"
            for lost in (0, 1) if name == "mean" else (0,):
                centred = f"{function}(({terms} - {_NUMPY}.mean({terms}, axis=0)) ** 2, axis=0)"
                code = f"{centred} * len({terms}) / (len({terms}) - {lost})"
                yield code, "values are centred before they are squared, as in a variance"
        case ast.BinOp(left, operator, right) if (
            name in (*_OF_EACH_VALUE, *_TOTALS) and type(operator) in SIGNS
        ):
            first, sign, second = bracketed(left), SIGNS[type(operator)], bracketed(right)
            if name == "sqrt" and sign == "+":
                code = f"{function}({first}) + {function}({second})"
                yield code, "standard deviations are added, where it is variances that add"
            for code in ("{f}({a}) {sign} {b}", "{a} {sign} {f}({b})", "{f}({a}) {sign} {f}({b})"):
                yield (
                    code.format(f=function, a=first, b=second, sign=sign),
                    f"`{name}` is applied at the wrong step",
                )


def _of_method(name: str, call: ast.Call) -> Iterator[Mutation]:
    match call:
        case ast.Call(_, [ast.Constant(float(ratio))]) if name == "log":
            yield str(ratio - 1), RELATIVE_FOR_LOG
        case ast.Call(ast.Attribute(ast.Attribute(module, "t"), "ppf" | "cdf" | "sf" | "isf"), [value, *_]):
            code = f"{bracketed(module)}.norm.{name}({bracketed(value)})"
            yield code, "the normal distribution stands in place of t"
        case ast.Call(ast.Name("len"), [table]):
            yield f"{bracketed(table)}.size", "the cells of a table are counted, not its rows"
        case ast.Call(ast.Attribute(first, "corr"), [second]):
            code = f"__import__('scipy.stats').stats.pearsonr({bracketed(first)}, {bracketed(second)})[1]"
            yield code, "the p-value of a correlation stands in place of the correlation"
        case ast.Call(ast.Attribute(ast.Attribute(attr="chi2") as law), [value, degrees]):
            for change in ("+ 1", "- 1"):
                code = f"{bracketed(law)}.{name}({bracketed(value)}, {bracketed(degrees)} {change})"
                yield code, "the degrees of freedom are off by 1"
        case ast.Call(ast.Attribute(attr="join"), [ast.GeneratorExp() | ast.ListComp() as terms]):
            if "**" in ast.unparse(terms):
                yield (
                    f"[*{bracketed(terms)}][-1]",
                    "a polynomial has its highest power alone, without the lower ones",
                )
        case ast.Call(method, [predictor, outcome]) if name == "fit":
            column, vector = (
                f"{_NUMPY}.array({bracketed(outcome)})[:, None]",
                f"{_NUMPY}.ravel({bracketed(predictor)})",
            )
            yield f"{bracketed(method)}({column}, {vector})", "the outcome and the predictor are exchanged"
        case ast.Call(_, [matrix]) if name == "inv":
            yield f"1 / {bracketed(matrix)}", "a matrix is inverted entry by entry"
        case ast.Call(ast.Attribute(values, "dropna" | "fillna")):
            yield f"{bracketed(values)}.fillna(0)", WITH_ZEROS
            yield f"{bracketed(values)}.dropna()", "each row with a gap in any column is dropped"
        case ast.Call(ast.Attribute(ast.Call(ast.Attribute(values, "groupby")), "diff" | "shift" | "cumsum")):
            yield f"{bracketed(values)}.{name}()", f"`{name}` runs on from one group into the next"


def _of_settings(name: str, call: ast.Call) -> Iterator[Mutation]:
    def with_setting(keyword: str | None, *value: object) -> str:
        others = [other for other in call.keywords if other.arg != keyword]
        added = [ast.keyword(keyword, ast.Constant(one)) for one in value]  # type: ignore[arg-type]
        return bracketed(ast.Call(call.func, call.args, [*others, *added]))

    for given in call.keywords:
        description = f"`{name}` is called with another `{given.arg}` than is needed"
        if given.arg in ("inclusive", "include_lowest"):
            description = "rows at the end of a range are kept that should be left out, or the reverse"
        if given.arg == "cov_type":
            yield bracketed(ast.Call(call.func, call.args, [])), "the standard errors are the default ones"
        yield with_setting(given.arg), description
        if isinstance(value := getattr(given.value, "value", None), int) and value in (0, 1):
            yield with_setting(given.arg, type(value)(not value)), description
    for keyword, other, description in _SETTINGS.get(name, ()):
        yield with_setting(keyword, other), description
