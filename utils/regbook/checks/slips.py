"""Recognise a wrong value as what one small slip makes of the solution. This never decides a verdict."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile
from typing import Any

import numpy as np

from regbook.checks.answers import Answer, Model, Table
from regbook.checks.capture.models import capture_model
from regbook.checks.compare.alignment import arrangements, in_labels_of
from regbook.checks.key import Answers, Question, Slip
from regbook.checks.workings.route import Route
from regbook.checks.workings.vocabulary import SIDES_OF_A_TIE

_SHORT_LIST = 6


def numbers_of(value: Any) -> np.ndarray:
    # scikit-learn keeps no data by which a wrong model could be explained.
    if hasattr(value, "get_params") and isinstance(model := capture_model(value), Model):
        value = np.sort(np.asarray(model.estimates, dtype=float), axis=None)
    return np.array(list(value.values()) if isinstance(value, Mapping) else value, dtype=float)


def signature(numbers: np.ndarray) -> list[float]:
    """A few numbers by which many are known. A short list is also known by its order, and so are columns."""
    ordered = np.sort(numbers, axis=None)
    kept = ordered if ordered.size < 3 else (ordered[0], ordered[-1], np.abs(ordered).mean())
    is_table = numbers.size > _SHORT_LIST and numbers.ndim == 2 and min(numbers.shape) > 1
    sizes = np.abs(numbers).sum(axis=0) if is_table else np.abs(numbers).ravel()
    order = [sizes @ np.arange(sizes.size)] if is_table or 2 < numbers.size <= _SHORT_LIST else []
    return [float(f"{number:.8g}") for number in (*kept, *order)]


def slip_behind(
    question: Question, name: str, answers: Answers, wrong: Collection[str], route: Route
) -> str | None:
    """The rest of a sentence that starts with `name`.

    It speaks of the solution, as the student's code may have reached the same values in another way.
    """

    answers = {check: _in_order_of(question.answers.get(check), answers[check]) for check in question.checks}

    def misfits(slip: Slip) -> set[str]:
        """The checks that are not as this slip would leave them."""
        return {
            check
            for check in question.checks
            if not (
                _gives(its, answers[check])
                if (its := _effect_of(slip, question, check))
                else check not in wrong
            )
        }

    slips = [
        slip
        for slip in question.slips.get(name, ())
        if _gives(slip, answers[name]) and not route.belies(slip.words, slip.fewer, slip.more)
    ]
    # A function is tried on a few values, and a tie among them is put there to be found.
    if is_common(answers[name]):
        slips = [slip for slip in slips if question.calls_like(name) and set(slip.words) in SIDES_OF_A_TIE]
    # It must fit each call of the same function, and each value that this one may follow from.
    earlier = set(takewhile(name.__ne__, question.checks))
    slips = [slip for slip in slips if misfits(slip).isdisjoint({*question.calls_like(name), *earlier})]
    best = min(slips, key=lambda slip: len(misfits(slip)), default=None)
    return f"matches what the solution gives when {best.description}" if best else None


def is_common(answer: Answer) -> bool:
    """Many a route leads to 12, to 2/3, to one case in 2,001, to NaN, or to a probability of nearly 1."""

    def is_simple(number: float) -> bool:
        fraction = Fraction(number).limit_denominator(12) if abs(number) < 1 else 0
        is_one_case = 1e-6 < number < 0.1 and math.isclose(1 / number, round(1 / number), rel_tol=1e-7)
        return is_one_case or any(
            math.isclose(number, simple, rel_tol=1e-5) for simple in (float(f"{number:.2g}"), fraction)
        )

    numbers = _signature_of(answer)[:3]
    return not np.isfinite(numbers).all() or all(map(is_simple, numbers))


def _in_order_of(expected: Answer | None, answer: Answer) -> Answer:
    if not (isinstance(answer, Table) and isinstance(expected, Table)):
        return answer
    cells = next(arrangements(in_labels_of(expected, answer), expected, by_value=False), None)
    return answer if cells is None else replace(expected, cells=cells)


def _effect_of(slip: Slip, question: Question, check: str) -> Slip | None:
    effects = question.slips.get(check, ())
    return next(
        (one for one in effects if (one.number, one.description) == (slip.number, slip.description)), None
    )


def _gives(slip: Slip, answer: Answer) -> bool:
    given = _signature_of(answer)
    noise = 1e-12 * max(map(abs, slip.signature))
    return len(given) == len(slip.signature) and all(
        math.isclose(*pair, rel_tol=1e-6, abs_tol=noise) for pair in zip(given, slip.signature, strict=True)
    )


def _signature_of(answer: Answer) -> list[float]:
    if isinstance(answer, Model) and answer.estimates is not None:
        return signature(np.sort(answer.estimates))
    return signature(answer.cells["number"]) if isinstance(answer, Table) and answer.cells.size else []
