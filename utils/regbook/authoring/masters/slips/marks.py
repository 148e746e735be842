"""What a student's code must show before a slip is named. Unlike slips can give the very same value."""

import ast
import re
from collections.abc import Sequence

from regbook.authoring.masters.slips.wording import ON_BOUNDARY, STEPS
from regbook.checks.code import Statement, statements_in
from regbook.checks.workings.syntax import tokens_in
from regbook.checks.workings.vocabulary import SIDES_OF_A_TIE

Marks = tuple[list[str], dict[str, int], dict[str, int]]  # The `words`, `fewer` and `more` of a `Slip`.
NO_MARKS: Marks = [], {}, {}
_OMITTED = {*STEPS, *(kind.__name__ for kind in (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.USub))}
_PLAIN = {"pdf", "median", "floor", "round", "log10", "log2", "log1p", "probit", "dropna"}  # Never spelt out.


def marks_of(
    chain: Sequence[Statement], sources: list[str], description: str, route: Sequence[Statement]
) -> Marks:
    """`sources` is the code of `chain` with the slip, and `route` the whole solution."""
    right, wrong = tokens_in(chain), tokens_in(statements_in("\n".join(sources)))
    added, removed = wrong - right, right - wrong
    named = set(re.findall(r"`(\w+)`", description)) - {"ddof"}  # NumPy and pandas differ in its default.
    words = (named & wrong.keys()) | (_PLAIN & added.keys())
    if description == ON_BOUNDARY:
        words = {token for pair in SIDES_OF_A_TIE if pair & added.keys() for token in pair}
    counts = tokens_in(route)
    fewer = {} if added else {token: counts[token] for token in sorted(_OMITTED & removed.keys())}
    return sorted(words), fewer, {token: counts[token] for token in sorted(named & added.keys())}
