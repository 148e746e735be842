"""What a class's standings add up to."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from regbook.checks.judge import Outcome
from regbook.grading.records import Item, Overview, Result, Standing, Status

MOST_BARS = 15


@dataclass(frozen=True)
class Bar:
    """The scores from `low` up to, but not including, the next bar's."""

    low: float
    count: int


@dataclass(frozen=True)
class QuestionResults:
    item: Item
    outcomes: Counter[str]  # Full marks are "correct" whoever gave them, and "written" awaits a marker.
    mean: float | None

    @property
    def success(self) -> float | None:
        """The share with full marks, of those who have a mark. Blanks alone say nothing about the rest."""
        marked = self.outcomes.total() - self.outcomes["written"]
        return self.outcomes[Outcome.CORRECT] / marked if self.mean is not None else None


@dataclass(frozen=True)
class CommonMistake:
    item: Item
    result: Result
    standings: list[Standing]


@dataclass(frozen=True)
class Findings:
    overview: Overview
    standings: list[Standing]

    @cached_property
    def counts(self) -> Counter[Status]:
        return Counter(standing.status for standing in self.standings)

    @cached_property
    def scores(self) -> list[float]:
        return [score for standing in self.standings if (score := standing.score) is not None]

    @cached_property
    def unmarked(self) -> int:
        return sum(standing.unmarked for standing in self.standings)

    @cached_property
    def to_look_at(self) -> list[tuple[Standing, list[str]]]:
        """With the reasons. Those who have no score come first."""
        return [
            (standing, reasons_for_a_look(self.overview, standing))
            for status in (Status.NOT_GRADED, Status.NEEDS_REVIEW)
            for standing in self.standings
            if standing.status is status
        ]

    @cached_property
    def bar_width(self) -> float:
        widths = (step * 10.0**power for power in range(-1, 12) for step in (1, 2, 5))
        return next(width for width in widths if self._top_score / width <= MOST_BARS)

    @cached_property
    def bars(self) -> list[Bar]:
        def bar_of(score: float) -> int:
            return math.floor(round(score / self.bar_width, 6))

        counts = Counter(map(bar_of, self.scores))
        return [Bar(place * self.bar_width, counts[place]) for place in range(bar_of(self._top_score) + 1)]

    @cached_property
    def questions(self) -> list[QuestionResults]:
        return [self._results_of(item) for item in self.overview.items]

    @cached_property
    def mistakes(self) -> list[CommonMistake]:
        """The most common first."""
        found: dict[tuple[str, str], CommonMistake] = {}
        for item in self.overview.items:
            for standing in self.standings:
                if (result := standing.record.results.get(item.key)) and result.mistake:
                    mistake = found.setdefault((item.key, result.mistake), CommonMistake(item, result, []))
                    mistake.standings.append(standing)
        return sorted(found.values(), key=lambda mistake: -len(mistake.standings))

    @property
    def _top_score(self) -> float:
        return max([self.overview.max_score, *self.scores])  # Extra credit can pass the maximum.

    def _results_of(self, item: Item) -> QuestionResults:
        outcomes: Counter[str] = Counter()
        scores = []
        for standing in self.standings:
            mark, result = standing.marks.get(item.key), standing.record.results.get(item.key)
            if mark is None or result is None:
                continue
            if mark.score is None:
                outcomes["written"] += 1
                continue
            scores.append(mark.score)
            # With no points at stake, only the check can tell right from wrong.
            if mark.score >= item.points and (
                item.points or mark.manual or result.outcome == Outcome.CORRECT
            ):
                outcomes[Outcome.CORRECT] += 1
            elif result.outcome == Outcome.MISTAKE or (
                result.outcome == Outcome.NOT_ATTEMPTED and not mark.score
            ):
                outcomes[result.outcome] += 1
            else:
                outcomes[Outcome.INCORRECT] += 1
        only_blanks_so_far = outcomes["written"] and len(scores) == outcomes[Outcome.NOT_ATTEMPTED]
        mean = sum(scores) / len(scores) if scores and not only_blanks_so_far else None
        return QuestionResults(item, outcomes, mean)


def reasons_for_a_look(overview: Overview, standing: Standing) -> list[str]:
    if standing.status is Status.NOT_GRADED:
        return [note.text for note in standing.record.notes]
    reasons = []
    if standing.flagged:
        reasons = [note.text for note in standing.record.notes if note.review] or ["Flagged by a marker."]
    for item in overview.items:
        if (mark := standing.marks[item.key]).stale:
            is_too_high = (mark.score or 0) > item.points
            problem = (
                "is above the question's points" if is_too_high else "was given before the answer changed"
            )
            reasons.append(f"The mark for `{item.id}` {problem}.")
    return reasons
