"""Words for slips. They say what kind of thing went wrong, and do not give the cure."""

import ast
from collections.abc import Iterator

from regbook.checks.workings.vocabulary import look_alikes

# Source code, and the rest of the sentence "This matches what the solution gives when ...".
Mutation = tuple[str, str]

ON_BOUNDARY = "values that lie exactly on a boundary are put on its other side"
OTHER_DIVISOR = "a variance has another divisor. Check `ddof`"
WITH_ZEROS = "`fillna` counts missing values as 0"
RELATIVE_FOR_LOG = "a relative change stands in for the change in the logarithm"
SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
# What it means to leave out a call.
STEPS = {
    "sqrt": "a square root is left out",
    "log": "a logarithm is left out",
    "exp": "a value is left on the log scale",
    "expit": "log-odds are used as if they were a probability",
    "abs": "an absolute value is left out",
    "inv": "a matrix is not inverted",
    "ceil": "a value is not rounded up",
    "cumsum": "values are not accumulated",
    "sort": "values are not sorted",
    "sort_values": "values are not sorted",
    "add_constant": "a model has no constant",
    "query": "rows are kept that should be left out",
}
_MEANINGS = {
    "mean": "a mean",
    "median": "a median",
    "sum": "a sum or a count",
    "var": "a variance",
    "std": "a standard deviation",
    "cov": "a covariance",
    "corr": "a correlation",
    "min": "a minimum",
    "max": "a maximum",
    "cdf": "the lower tail",
    "sf": "the upper tail",
    "pdf": "the density",
    "log": "the natural logarithm",
    "aic": "the AIC",
    "bic": "the BIC",
    "rsquared": "R²",
    "rsquared_adj": "the adjusted R²",
    "df_resid": "the residual degrees of freedom",
    "df_model": "the number of predictors",
    "log10": "the logarithm to base 10",
    "log2": "the logarithm to base 2",
    "log1p": "the logarithm of 1 plus a value",
    "ols": "a linear model",
    "logit": "a logit",
    "probit": "a probit",
    "nunique": "a count of distinct values",
    "size": "a count of rows",
    "sem": "a standard error",
    "ssr": "the residual sum of squares",
    "ess": "the explained sum of squares",
    "centered_tss": "the total sum of squares",
    "mse_resid": "the residual variance",
    "ceil": "rounding up",
    "nlargest": "a choice of the largest values",
    "nsmallest": "a choice of the smallest values",
    "floor": "rounding down",
    "round": "rounding to the nearest",
    "params": "a coefficient",
    "bse": "a standard error",
    "tvalues": "a test statistic",
    "pvalues": "a p-value",
    "statistic": "a test statistic",
    "pvalue": "a p-value",
    "resid": "a residual",
    "fittedvalues": "a fitted value",
    "nobs": "the number of rows",
}


def confused_with(word: str) -> Iterator[Mutation]:
    for other in look_alikes(word):
        needed = _MEANINGS.get(word, "another quantity")
        yield other, f"{_MEANINGS.get(other, f'`{other}`')} stands in place of {needed}"


def bracketed(node: ast.expr) -> str:
    return f"({ast.unparse(node)})"
