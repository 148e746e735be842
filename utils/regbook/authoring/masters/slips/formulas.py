"""The slips that can be made in a model's formula, or in the condition of a query."""

import re
from collections.abc import Iterator

from regbook.authoring.masters.slips.wording import ON_BOUNDARY, STEPS, Mutation

# A pattern, what takes its place, and the words for that.
_SLIPS = [
    (r"np\.log\((\w+)\)", r"\1", r"the logarithm of `\1` is left out"),
    (r"\bC\((\w+)\)", r"\1", r"`\1` is treated as a number, not as a set of categories"),
    (r"\bC\((\w+), .*?\)\)", r"C(\1)", r"`\1` has another reference level"),
    (r"I\((\w+) ?\*\* ?2\)", r"\1**2", "a square stands in a formula without `I(...)`, or is left out"),
    (r"(?<=[\w)]) \* (?=\w)", ":", "a model has an interaction without its main effects"),
    (r"(?<=[\w)]) \* (?=\w)", "+", "an interaction is left out of a model"),
    (r"(\w+) \* (\w+)", r"\1 + \1:\2", r"a model lacks the main effect of `\2`"),
    (r"(\w+) \* (\w+)", r"\2 + \1:\2", r"a model lacks the main effect of `\1`"),
    (r"\+ *(?!0| )([^+~]*[^+~ ])", "", r"`\1` is left out of a model"),
    (r"(?<=~) *(?!0| )([^+]*[^+ ]) *\+", "", r"`\1` is left out of a model"),
    (r"(~[^+]+)\+.+\+.+", r"\1", "a model has its first predictor alone"),
    (r"(~[^+]+\+[^+]+)\+.+\+.+", r"\1", "a model has its first two predictors alone"),
    (r"~.+", r"\g<0> - 1", STEPS["add_constant"]),
    (r"- ?1\b|\b0 ?\+|\+ ?0$", "", "a model has a constant that it should not have"),
    (r"^([^+]+)~([^+]+)$", r"\2~\1", "the outcome and the predictor are exchanged"),
    (
        r"^([^=,]+?)(?: ?= ?0,| ?=)([^=,]+) ?= ?0$",
        r"\1 + \2 = 0",
        "the sum of two coefficients is tested, not each of them",
    ),
    (r"([<>])=", r"\1", ON_BOUNDARY),
    (r"([<>])(?!=)", r"\1=", ON_BOUNDARY),
]


def slips_in_text(text: str) -> Iterator[Mutation]:
    for pattern, replacement, description in _SLIPS:
        for match in re.finditer(pattern, text):
            changed = text[: match.start()] + match.expand(replacement) + text[match.end() :]
            yield repr(changed), match.expand(description)
