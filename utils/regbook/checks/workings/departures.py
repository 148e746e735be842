"""Where a student's code leaves the route of the solution."""

import ast
import contextlib
import itertools
import math
from collections.abc import Iterator, Sequence

from regbook.checks.code import Statement, function_of, leading_to
from regbook.checks.workings import syntax, vocabulary
from regbook.checks.workings.methods import wrong_methods_in
from regbook.checks.workings.pitfalls import pitfalls_in
from regbook.checks.workings.route import Route

_ELSE = "where the question calls for something else"


def departures(route: Route) -> Iterator[str]:
    """Sentences on the code. The surest come first."""
    kinds = (
        pitfalls_in,
        _in_data,
        wrong_methods_in,
        _in_functions,
        _in_settings,
        _in_numbers,
        _omissions,
        _fixed_numbers,
    )
    with contextlib.suppress(RecursionError, OverflowError):  # Code may be nested, or a number long, at will.
        for kind in kinds if route.steps else ():
            yield from kind(route)


def _in_data(route: Route) -> Iterator[str]:
    solution = route.solution
    for name in solution.fixed:
        versions = [ast.dump(statement.node) for statement in syntax.binders_of(name, route.notebook)]
        if name in route.reads and versions and versions[0] != versions[-1]:
            yield f"Your code gives `{name}` a new value. Run the cell that defines it again."
    for rival, name in solution.rivals.items():
        if rival in route.reads and name not in route.reads:
            first = syntax.binders_of(name, route.notebook)[:1]
            if not _may_have_rebuilt(route, name, first):
                yield f"Its code uses `{rival}`, {_ELSE}."
    for loader in (word for word in sorted(route.words) if word.startswith(vocabulary.LOADERS)):
        for name in sorted(set(solution.inputs) - route.reads):
            makers = syntax.words_in(leading_to([name], route.notebook))
            if loader in makers and (makers - route.words) & {*vocabulary.TAKE_ROWS, "dropna"}:
                yield f"Its code loads the data again, where the question starts from the rows of `{name}`."
    for name, columns in solution.columns.items():
        taken = syntax.columns_in(route.steps, name) | syntax.attributes_in(route.steps, name)
        others = taken - {*solution.words, *columns} - syntax.assigned_columns_in(route.notebook)
        absent = set(columns) - route.words
        # `log_wage` may stand for the logarithm of `wage`.
        if others and absent and not any(a in b or b in a for a, b in itertools.product(others, absent)):
            yield f"Its code uses the column `{min(others)}`, {_ELSE}."
    for _, call in syntax.calls_in(route.steps):
        table, _, method = ast.unparse(call.func).partition(".")
        if (
            method == "dropna"
            and table in route.provided
            and not call.keywords
            and "subset" in solution.words
        ):
            yield f"Its code drops each row of `{table}` that has a gap in any column, used or not."


def _in_functions(route: Route) -> Iterator[str]:
    for groups, words in ((vocabulary.CONFUSED, route.words), (vocabulary.RELATED, route.final_words)):
        for group in groups:
            wanted = set(group).intersection(route.solution.words)
            if wanted and not wanted & route.words and (used := words.intersection(group)):
                yield f"Its code uses `{min(used)}`, {_ELSE}."
    for function, item in syntax.items_in(route.steps, route.names).items():
        if route.solution.items.get(function, item) != item:
            yield f"Its code takes another item of what `{function}` returns than the one asked for."


def _in_settings(route: Route) -> Iterator[str]:
    given, solution = syntax.settings_in(route.steps, route.provided), route.solution
    for setting, value in solution.settings.items():
        function, _, keyword = setting.partition(".")
        may_be_typed_again = value in solution.inputs and value not in solution.stated
        # A search sets it by name, and a default may be the very value.
        may_be_set_elsewhere = keyword == "ddof" or any(word.endswith(keyword) for word in route.words)
        if value and given.get(setting) and given[setting] != value and not may_be_typed_again:
            yield f"Its code calls `{function}` with another `{keyword}` than the question calls for."
        elif (
            keyword in solution.stated
            and not may_be_set_elsewhere
            and syntax.is_left_out(route.steps, function, keyword, solution.inputs)
        ):
            yield f"Its code calls `{function}` without `{keyword}`."
    for setting, value in vocabulary.UNUSUAL_SETTINGS.items():
        if given.get(setting) == value and setting not in solution.settings:
            function, _, keyword = setting.partition(".")
            yield f"Its code gives `{function}` a value for `{keyword}` that the question does not call for."


def _in_numbers(route: Route) -> Iterator[str]:
    for name, numbers in syntax.typed_values_in(route.steps).items():
        right = route.solution.typed_values.get(name, numbers)
        if len(numbers) == len(right) and numbers != right:
            yield f"Its code gives `{name}` another value than the question does."
    for name, value in syntax.entries_in(route.steps):
        average = function_of(value) if isinstance(value, ast.Call) else ""
        if name in route.solution.typed_values and average in ("mean", "median"):
            yield f"Its code holds `{name}` at a {average}, where the question gives its value."
    for place, numbers in syntax.typed_arguments_in(route.steps).items():
        if route.solution.typed_values.get(place, numbers) != numbers:
            function = place.partition(" ")[0]
            yield f"Its code calls `{function}` with {numbers[0]:g}, where the question gives another number."
    typed, stated = syntax.number_lists_in(route.steps), route.solution.number_lists
    # Several lists may hold the same numbers as rows that the solution holds as columns.
    for given, wanted in itertools.product(typed if len(typed) == 1 else [], stated):
        others = set(given) - set(wanted)
        if len(given) == len(wanted) and len(others) == 1 and wanted not in typed:
            yield f"Its code lists {others.pop():g}, where the question gives another number."


def _omissions(route: Route) -> Iterator[str]:
    reads = syntax.reads_in(route.upstream)
    if reads.isdisjoint(route.provided) and all(
        one in route.steps or one.is_import for one in route.upstream
    ):
        return  # A value that is typed in shows nothing of how it was found.
    for name in sorted(set(route.solution.inputs).intersection(route.solution.stated) - route.all_reads):
        if not _may_have_rebuilt(route, name, leading_to([name], route.notebook)):
            yield f"Its code never uses `{name}`."
    takes_percentiles = route.words & (vocabulary.PERCENTILES | vocabulary.OTHER_WAYS_TO_PERCENTILES)
    if vocabulary.PERCENTILES.intersection(route.solution.words) and not takes_percentiles:
        yield "Its code takes no percentiles."
    # A column may stand under a name of the student's own, which then shares a part with it.
    words = {word for word in syntax.tokens_in([*route.upstream, *route.cell]) if len(word) > 2}
    for column in route.solution.predictors if syntax.formula_texts_in(route.steps) else ():
        if not any(word in column or column in word for word in words):
            yield f"Its formula lacks `{column}`."
    typed = syntax.numbers_in([*route.upstream, *route.cell])
    for number in route.solution.numbers:
        if _is_telling(number) and not any(_is_like(one, number) for one in typed):
            yield f"Its code does not use the {number:.10g} that the question gives."


def _fixed_numbers(route: Route) -> Iterator[str]:
    for step in route.steps:
        if isinstance(step.node, ast.FunctionDef) and step.node.name in route.names:
            typed = (getattr(node, "value", None) for node in step.nodes if isinstance(node, ast.Constant))
            for number in sorted(one for one in typed if type(one) is int and _is_telling(one)):
                if not any(_is_like(number, stated) for stated in route.solution.numbers if stated):
                    yield f"`{step.node.name}` works with the number {number}, whatever its arguments are."


def _is_telling(number: float) -> bool:
    return number > 12 and number not in (50, 100, 1000)


def _is_like(typed: float, stated: float) -> bool:
    """As 0.05 is to 95, or the 46 of a `range` to 45."""
    forms = (stated, abs(100 - stated), abs(100 - stated) / 2, 1 / stated, stated**2, math.log(stated))
    scaled = (form * 10.0**power for form in forms for power in range(-3, 4))
    return abs(typed - stated) == 1 or any(math.isclose(typed, form, rel_tol=1e-3) for form in scaled)


def _may_have_rebuilt(route: Route, name: str, makers: Sequence[Statement]) -> bool:
    """Whether the route reads what these statements made the input of, and fits or predicts as they do."""
    first = syntax.binders_of(name, route.notebook)[:1]
    if "fit" in syntax.words_in(first) and not syntax.words_in(route.upstream) & vocabulary.FIT:
        return False
    if syntax.words_in(first) & vocabulary.PREDICT and not route.words & {
        *vocabulary.PREDICT,
        "params",
        "coef_",
    }:
        return False
    parents = syntax.reads_in(makers) - syntax.imported_in(route.notebook)
    return bool(parents.difference(route.solution.rivals) & route.reads)
