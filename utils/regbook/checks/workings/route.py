"""The statements by which a student came to an answer."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from regbook.checks.code import Statement, behind, leading_to, statements_in
from regbook.checks.workings import syntax
from regbook.checks.workings.solution import Workings


class Route:
    def __init__(
        self, names: Collection[str], cells: Sequence[str], solution: Workings, beside: Collection[str] = ()
    ) -> None:
        """`cells` is the student's code as it ran, and `beside` holds the question's other names."""
        self.names, self.solution, self._beside = names, solution, beside
        self._cells = list(map(statements_in, cells))
        self.notebook = [statement for cell in self._cells for statement in cell]
        self.provided = {*solution.inputs, *solution.rivals} - set(names)
        self.steps = behind(names, self._cells, self.provided | set(solution.settled).difference(names))
        self.reads, self.words = syntax.reads_in(self.steps), syntax.words_in(self.steps)

    @cached_property
    def cell(self) -> Sequence[Statement]:
        """The one that holds its last step."""
        return next((cell for cell in reversed(self._cells) if set(self.steps[-1:]) & set(cell)), ())

    @cached_property
    def upstream(self) -> list[Statement]:
        """Its steps, after those that made what it starts from."""
        return [*leading_to(self.reads, self.notebook), *self.steps]

    @cached_property
    def all_reads(self) -> set[str]:
        """Of all the code behind the question's answers. A number found for one may be typed into another."""
        return syntax.reads_in([*self.upstream, *leading_to(self._beside, self.notebook)])

    @cached_property
    def final_words(self) -> set[str]:
        """Those from whose results nothing is worked out."""
        return self.words - syntax.worked_on_in(self.steps)

    def belies(
        self,
        words: Collection[str],
        fewer: Mapping[str, int] | None = None,
        more: Mapping[str, int] | None = None,
    ) -> bool:
        """Whether the code lacks a mark of a fault: one of `words`, or fewer or more of some token."""
        marks = (
            [self._tokens[word] > 0 for word in words],
            [self._tokens[token] < count for token, count in (fewer or {}).items()],
            [self._tokens[token] > count for token, count in (more or {}).items()],
        )
        return bool(self.steps) and any(found and not any(found) for found in marks)

    @cached_property
    def _tokens(self) -> Counter[str]:
        return syntax.tokens_in(self.steps)
