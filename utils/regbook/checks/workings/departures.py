"""Where a student's code leaves the route of the solution."""

import ast
import contextlib
import itertools
from collections.abc import Collection, Iterator, Sequence

from regbook.checks.code import Statement, leading_to, statements_in
from regbook.checks.workings import syntax, vocabulary
from regbook.checks.workings.pitfalls import pitfalls_in
from regbook.checks.workings.solution import Workings

_ELSE = "where the question calls for something else"


def departure(names: Collection[str], cells: Sequence[str], solution: Workings) -> str | None:
    """A sentence on the code that gave these names their values. The surest findings come first."""
    with contextlib.suppress(RecursionError, OverflowError):  # Code may be nested, or a number long, at will.
        route = _Route(names, [statement for cell in cells for statement in statements_in(cell)], solution)
        kinds = (
            route.pitfalls,
            route.data,
            route.scaling,
            route.functions,
            route.settings,
            route.numbers,
            route.omissions,
        )
        return next((finding for kind in kinds for finding in kind()), None) if route.steps else None
    return None


class _Route:
    def __init__(self, names: Collection[str], notebook: list[Statement], solution: Workings) -> None:
        self.names, self.notebook, self.solution = names, notebook, solution
        self.provided = {*solution.inputs, *solution.rivals} - set(names)
        self.steps = leading_to(names, notebook, self.provided)
        self.reads, self.words = syntax.reads_in(self.steps), syntax.words_in(self.steps)
        self.upstream = [*leading_to(self.reads, notebook), *self.steps]
        self._upstream_words = syntax.words_in(self.upstream)

    def pitfalls(self) -> Iterator[str]:
        return pitfalls_in(self.steps, self.solution.words)

    def data(self) -> Iterator[str]:
        for name in self.solution.fixed:
            versions = [ast.dump(statement.node) for statement in self._binders(name)]
            if name in self.reads and versions and versions[0] != versions[-1]:
                yield f"Your code gives `{name}` a new value. Run the cell that defines it again."
        for rival, name in self.solution.rivals.items():
            if rival in self.reads and name not in self.reads and not self._may_have_rebuilt(name):
                yield f"Its code uses `{rival}`, {_ELSE}."
        for name, columns in self.solution.columns.items():
            taken = syntax.columns_in(self.steps, name) | syntax.attributes_in(self.steps, name)
            others = taken - {*self.solution.words, *columns} - syntax.assigned_columns_in(self.notebook)
            if others and not set(columns) <= self.words:
                yield f"Its code uses the column `{min(others)}`, {_ELSE}."
        for _, call in syntax.calls_in(self.steps):
            table, _, method = ast.unparse(call.func).partition(".")
            if (
                method == "dropna"
                and table in self.provided
                and not call.keywords
                and "subset" in self.solution.words
            ):
                yield f"Its code drops each row of `{table}` that has a gap in any column, used or not."

    def functions(self) -> Iterator[str]:
        if self.words & vocabulary.NUMBER_CATEGORIES and "fit" in self.words and "C" not in self.words:
            yield "Its code numbers the categories, so that a model takes them for one quantity."
        wanted_words = set(self.solution.words)
        overall = self.words & vocabulary.AGAINST_THE_CONSTANT
        if (
            overall
            and wanted_words & vocabulary.COMPARE_MODELS
            and not wanted_words & vocabulary.AGAINST_THE_CONSTANT
        ):
            yield f"Its code uses `{min(overall)}`, which compares a model with one that has only a constant."
        wants_error = wanted_words & {"scoring", "mean_squared_error", "root_mean_squared_error"}
        scorers = {name for name, _ in syntax.calls_in(self.steps)} & {"score", "cross_val_score"}
        if wants_error and scorers and "scoring" not in self.words:
            yield f"Its code takes what `{min(scorers)}` gives by default, which is R² or the accuracy."
        final = self.words - syntax.worked_on_in(self.steps)
        for groups, words in ((vocabulary.CONFUSED, self.words), (vocabulary.RELATED, final)):
            for group in groups:
                wanted = set(group).intersection(self.solution.words)
                if wanted and not wanted & self.words and (used := words.intersection(group)):
                    yield f"Its code uses `{min(used)}`, {_ELSE}."
        for function, item in syntax.items_in(self.steps, self.names).items():
            if self.solution.items.get(function, item) != item:
                yield f"Its code takes another item of what `{function}` returns than the one asked for."

    def scaling(self) -> Iterator[str]:
        is_scaled = self._upstream_words & {*vocabulary.SCALERS, "std", "scale", "zscore"}
        if (
            self.words & {"Ridge", "Lasso"}
            and vocabulary.SCALERS.intersection(self.solution.words)
            and not is_scaled
        ):
            yield "Its code penalises predictors that it has not scaled."
        if self.words.isdisjoint(vocabulary.SCALERS) or self.words & vocabulary.PIPELINES:
            return
        for function, call in syntax.calls_in(self.steps):
            rows = ast.unparse(call.args[0]) if call.args else ""
            is_whole = f"{rows}_train" in self.solution.inputs
            if (
                function in ("fit", "fit_transform")
                and len(call.args) == 1
                and (is_whole or rows in self.solution.rivals)
            ):
                yield f"Its code fits a scaler to `{rows}`. It should learn from the training rows alone."
        if "cross_val_score" in self.words and vocabulary.PIPELINES.intersection(self.solution.words):
            yield "Its code scales before it cross-validates, so the scaler has seen each held-out fold."

    def settings(self) -> Iterator[str]:
        given, solution = syntax.settings_in(self.steps, self.provided), self.solution
        for setting, value in solution.settings.items():
            function, _, keyword = setting.partition(".")
            may_be_typed_again = value in solution.inputs and value not in solution.stated
            if value and given.get(setting) and given[setting] != value and not may_be_typed_again:
                yield f"Its code calls `{function}` with another `{keyword}` than the question calls for."
            elif keyword in solution.stated and syntax.is_left_out(
                self.steps, function, keyword, solution.inputs
            ):
                yield f"Its code calls `{function}` without `{keyword}`."
        if given.get("fit.reml") == "0" and "fit.reml" not in solution.settings:
            yield f"Its code switches `reml` off, {_ELSE}."

    def numbers(self) -> Iterator[str]:
        typed, stated = syntax.number_lists_in(self.steps), self.solution.number_lists
        # Several lists may hold the same numbers as rows that the solution holds as columns.
        for given, wanted in itertools.product(typed if len(typed) == 1 else [], stated):
            others = set(given) - set(wanted)
            if len(given) == len(wanted) and len(others) == 1 and wanted not in typed:
                yield f"Its code lists {others.pop():g}, where the question gives another number."

    def omissions(self) -> Iterator[str]:
        reads = syntax.reads_in(self.upstream)
        if reads.isdisjoint(self.provided) and all(
            one in self.steps or one.is_import for one in self.upstream
        ):
            return  # A value that is typed in shows nothing of how it was found.
        for name in sorted(set(self.solution.inputs) - reads):
            if name in self.solution.stated and not self._may_have_rebuilt(name):
                yield f"Its code never uses `{name}`."

    def _binders(self, name: str) -> list[Statement]:
        return [statement for statement in self.notebook if name in statement.binds]

    def _may_have_rebuilt(self, name: str) -> bool:
        """Whether the route reads what this input was made of, and fits something if that is a model."""
        if "fit" in syntax.words_in(self._binders(name)[:1]) and not self._upstream_words & vocabulary.FIT:
            return False
        parents = syntax.reads_in(self._binders(name)[:1]) - syntax.imported_in(self.notebook)
        return bool(parents.difference(self.solution.rivals) & self.reads)
