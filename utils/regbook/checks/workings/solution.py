"""What a key keeps of the way in which a solution works."""

import ast
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from regbook.checks.code import Statement, behind, function_of, leading_to
from regbook.checks.workings import syntax, vocabulary

_TELLING_UPSTREAM = {
    *vocabulary.PIPELINES,
    *vocabulary.ERRORS,
    *(word for words in vocabulary.PENALISED.values() for word in words),
    *vocabulary.ROBUST,
    *vocabulary.FROM_ERRORS,
    "score",
    *vocabulary.AGAINST_THE_CONSTANT,
    *vocabulary.COMPARE_MODELS,
}


@dataclass(frozen=True)
class Workings:
    """What a key knows of the solution's code for one checked value."""

    inputs: list[str]  # The given names and earlier answers that it reads.
    stated: list[str]  # Those of its inputs and settings that the assignment's text names.
    rivals: dict[str, str]  # Names that it does not read, each with the input that it could be taken for.
    fixed: list[str]  # The inputs that only one given statement binds.
    columns: dict[str, list[str]]  # Of each input, the columns that it takes.
    words: list[str]  # Those of its columns, and of the words that are often confused.
    settings: dict[str, str]  # As "function.keyword": a literal value or an input, or "" if it is computed.
    items: dict[str, int]  # Which item it takes from what a function returns.
    number_lists: list[list[float]] = field(default_factory=list)  # Those that the assignment's text gives.
    typed_values: dict[str, list[float]] = field(default_factory=dict)  # Likewise, by column or by argument.
    fitted_to: list[str] = field(default_factory=list)  # The inputs that it fits something to.
    numbers: list[float] = field(default_factory=list)  # All that it takes from the assignment's text.
    settled: list[str] = field(default_factory=list)  # Given names and earlier answers: no part of this one.
    predictors: list[str] = field(default_factory=list)  # The stated columns in its formulas.
    read_by_functions: list[str] = field(default_factory=list)  # From the notebook.
    predicts_for_rows: bool = False  # And not at their means.
    looks_up: bool = False  # It takes the item at the position of a least or a greatest value.


UNKNOWN = Workings([], [], {}, [], {}, [], {}, {})  # As in a key of format 1.


def solution_workings(
    names: Collection[str],
    cells: Sequence[Sequence[Statement]],
    given: set[str],
    answered: set[str],
    mentioned: set[str],
) -> Workings:
    """`given` and `answered` are names of given cells and earlier answers, `mentioned` those in the text."""
    provided, statements = given | answered, [statement for cell in cells for statement in cell]
    route = behind(names, cells, provided)
    inputs = syntax.reads_in(route).intersection(provided)
    binders = {name: syntax.binders_of(name, statements) for name in provided}
    settings = {
        setting: value
        for setting, value in syntax.settings_in(route, inputs).items()
        if setting.partition(".")[2] in vocabulary.SETTINGS | (mentioned - vocabulary.NO_SETTINGS)
        or value in inputs
        or setting in vocabulary.UNUSUAL_SETTINGS
    }
    columns = {name: sorted(syntax.columns_in(route, name)) for name in sorted(inputs)}
    # A list of names or a number is as easily typed again, and a function is one means among several.
    functions = {name for name, _ in syntax.calls_in(route)}
    computed = {name for name in inputs - functions if any(syntax.calls_in(binders[name]))}
    mentioned = mentioned | {name for name in inputs for other in inputs if _are_alike(name, other)}
    rows = syntax.predicted_from_in(route)
    models = {name for name in provided if any(_fits(statement) for statement in binders[name])}
    return Workings(
        inputs=sorted(inputs),
        stated=sorted(mentioned & (computed | {setting.partition(".")[2] for setting in settings})),
        rivals={
            other: name
            for name in sorted(inputs)
            for other in sorted(provided - inputs)
            if _are_alike(name, other) or _is_split_from(binders[name], other) or {name, other} <= models
        },
        fixed=sorted(name for name in inputs & given if len(binders[name]) == 1),
        columns={name: taken for name, taken in columns.items() if taken},
        words=sorted(
            syntax.words_in(route)
            & mentioned.union(
                ["subset", "fit", "add_constant", "LinearRegression"],
                vocabulary.PERCENTILES,
                *vocabulary.CONFUSED,
                *vocabulary.RELATED,
            )
            | syntax.words_in(leading_to(names, statements)) & _TELLING_UPSTREAM
        ),
        settings=settings,
        items=syntax.items_in(route, names),
        number_lists=[
            numbers
            for numbers in syntax.number_lists_in(route)
            if len(numbers) > 2 and all(f"{number:g}" in mentioned for number in numbers)
        ],
        typed_values={
            name: numbers
            for name, numbers in (syntax.typed_values_in(route) | syntax.typed_arguments_in(route)).items()
            if all(f"{abs(number):g}" in {"0", "1", *mentioned} for number in numbers)
        },
        fitted_to=sorted(syntax.fitted_to_in(route) & inputs),
        numbers=sorted(number for number in syntax.numbers_in(route) if f"{number:.10g}" in mentioned),
        settled=sorted(provided),
        predictors=sorted(
            mentioned
            & {
                word
                for text in syntax.formula_texts_in(route)
                for word in re.findall(r"[a-z]\w{2,}", text.partition("~")[2])
            }
            - {"log"}
        ),
        read_by_functions=sorted(
            syntax.reads_in([one for one in route if isinstance(one.node, ast.FunctionDef)]) & provided
        ),
        predicts_for_rows=bool(rows) and syntax.words_in(rows).isdisjoint(["mean", "median"]),
        looks_up=bool(route)
        and bool(re.search(r"\[.*arg(min|max)\(|idx(min|max)\(", ast.unparse(route[-1].node))),
    )


def _fits(statement: Statement) -> bool:
    value = getattr(statement.node, "value", None)
    return isinstance(value, ast.Call) and function_of(value) == "fit"


def _are_alike(first: str, second: str) -> bool:
    """As `X_test` and `X_train` are, or `log_fit` and `dollar_fit`, but not `X_test` and `y_test`."""
    pieces, others = first.split("_"), second.split("_")
    differing = [pair for pair in zip(pieces, others, strict=False) if pair[0] != pair[1]]
    if {first, second} == {"train", "test"}:
        return True
    return len(pieces) == len(others) > 1 and len(differing) == 1 and min(map(len, differing[0])) > 1


def _is_split_from(binders: list[Statement], other: str) -> bool:
    """As `train` is from `test` and from `counties`, or `houses.iloc[::9]` from `houses`."""
    return any(
        other in item.binds | item.reads
        if "train_test_split" in item.reads
        else syntax.methods_in([item], other) & vocabulary.TAKE_ROWS
        for item in binders
    )
