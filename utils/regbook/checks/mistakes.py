"""Recognise a mistake that the author foresaw, and decide whether its message can be trusted."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import starmap

import numpy as np

from regbook.checks.answers import Answer, Missing, Model, Plot, Table
from regbook.checks.compare import same
from regbook.checks.compare.patterns import is_fraction
from regbook.checks.compare.tolerance import Tolerance, tolerance_of
from regbook.checks.key import Answers, Demand, Mistake, Question
from regbook.checks.slips import is_common
from regbook.checks.workings.pitfalls import pitfalls_in
from regbook.checks.workings.route import Route
from regbook.checks.workings.syntax import numbers_in

_PERHAPS = "This known mistake gives the same answer, though yours may be another:"


def mistake_behind(
    question: Question, answers: Answers, differing: list[str], wrong: list[str]
) -> Mistake | None:
    # An author may rule out an equivalent answer, such as two values exchanged, by naming that very answer.
    readings = [(differing, False, False), (wrong, True, False), (wrong, True, True)]
    for suspects, rounded, equivalent in readings:
        if not suspects:
            break
        matching = matching_mistakes(question, answers, rounded=rounded, equivalent=equivalent)
        if mistakes := [mistake for mistake in matching if mistake.answers.keys() & suspects]:
            return mistakes[0] if len(mistakes) == 1 or not rounded else None
    return None


def matching_mistakes(
    question: Question, answers: Answers, *, rounded: bool = False, equivalent: bool = False
) -> list[Mistake]:
    """The mistakes that explain most of these answers. `regbook verify` proves that there is at most one."""
    tolerance = replace(tolerance_of(question), rounded=rounded, equivalent=equivalent)
    explained: dict[int, list[Mistake]] = {}
    for mistake in question.mistakes:
        attempted = [name for name in mistake.answers if not isinstance(answers[name], Missing)]
        if attempted and all(
            _is_as_mistaken(answers[name], mistake.answers[name], question.answers[name], tolerance)
            for name in attempted
        ):
            explained.setdefault(len(attempted), []).append(mistake)
    return explained[max(explained)] if explained else []


def _is_as_mistaken(answer: Answer, mistaken: Answer, right: Answer, tolerance: Tolerance) -> bool:
    """An answer may add a line, bars, a column or a term of zeros. Then its mistake is another one."""
    match answer, mistaken, right:
        case Plot() as drawn, Plot() as known, Plot() as wanted:
            # A reference line that both have could stand in for a flat curve that only the mistake has.
            own_curves = replace(drawn, guides=()) if known.reference_lines else drawn
            return (
                _draws_no_more(drawn, known, wanted, tolerance)
                and same(drawn, known, tolerance)
                and (own_curves is drawn or same(own_curves, known, replace(tolerance, demands=())))
            )
        case Table(columns=given), Table(columns=known_columns), Table(columns=wanted_columns):
            if known_columns != wanted_columns and len(given or ()) > len(known_columns or ()):
                return False
        case Model(rank_deficient=True), Model(rank_deficient=False), _:
            return False
    return same(answer, mistaken, replace(tolerance, demands=(Demand.REFERENCE,)))


def _draws_no_more(drawn: Plot, known: Plot, wanted: Plot, tolerance: Tolerance) -> bool:
    """Of what the question asks for. A mistake's message says what its figure lacks."""
    counts = [
        (len(plot.curves), len(plot.band_edges), len(plot.guides), len(plot.points), plot.has_legend)
        for plot in (drawn, known, wanted)
    ]
    return (
        all(its >= min(own, right) for own, its, right in zip(*counts, strict=True))
        and len(known.bars) >= len(drawn.bars)
        and (Demand.SCALE not in tolerance.demands or drawn.log_axes == known.log_axes)
        and (wanted.colour_centre is None or drawn.colour_centre == known.colour_centre)
    )


def message_of(
    mistake: Mistake, question: Question, answers: Answers, wrong: Sequence[str], cells: Sequence[str]
) -> str | None:
    """An author says what the student did. That is certain only if little else could give their values."""
    given = {name: answers[name] for name in mistake.answers if not isinstance(answers[name], Missing)}
    exact = replace(tolerance_of(question), relative=1e-6, demands=(), equivalent=True)

    def tells(name: str, answer: Answer) -> bool:
        if not isinstance(answer, Table):
            return isinstance(answer, Model | Plot)
        is_choice = answer.boolean or any(answer.cells["word"].flat)
        # Steps that cancel, in whichever order, leave the right value of another check.
        is_shared = any(
            same(answer, question.answers[other], exact) for other in question.checks if other not in given
        )
        return is_choice or (
            not (is_common(answer) or is_shared) and same(answer, mistake.answers[name], exact)
        )

    routes = [question.route_to(name, cells) for name in given]
    # Of a few choices, one is soon shared with a mistake that has nothing to do with the others.
    has_other_choice = question.choices and any(
        name not in given for name in wrong if not isinstance(answers[name], Missing)
    )
    if has_other_choice or _is_made_otherwise(given, mistake, routes, tolerance_of(question)):
        return None
    is_belied = all(route.belies(mistake.words, mistake.fewer) for route in routes)
    is_certain = question.choices or (any(starmap(tells, given.items())) and not is_belied)
    if is_certain:
        return mistake.message
    seen = (found for route in routes for found in pitfalls_in(route))
    is_empty = all(map(_is_degenerate, given.values()))
    return next(seen, None if is_empty else f"{_PERHAPS} “{mistake.message}”")


def _is_made_otherwise(given: Answers, mistake: Mistake, routes: list[Route], tolerance: Tolerance) -> bool:
    """A model that is only equivalent, or a count from code that has the very number the mistake lacks."""
    literal = replace(tolerance, demands=())
    if any(
        isinstance(one, Model) and not same(one, mistake.answers[name], literal)
        for name, one in given.items()
    ):
        return True
    typed = {number for route in routes for number in numbers_in(route.steps)}
    return (
        bool(mistake.replaces)
        and typed.issuperset(mistake.replaces)
        and all(map(_is_counted, given.values()))
    )


def _is_counted(answer: Answer) -> bool:
    return isinstance(answer, Table) and answer.cells.size == 1 and is_fraction(answer.cells["number"].item())


def _is_degenerate(answer: Answer) -> bool:
    """Nothing but 0 or NaN, as any number of faults can leave."""
    return isinstance(answer, Table) and not np.nan_to_num(answer.cells["number"]).any()
