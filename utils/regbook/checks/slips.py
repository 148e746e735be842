"""Recognise a wrong value as what one small slip makes of the solution. This never decides a verdict."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from regbook.checks.key import Slip


def numbers_of(value: Any) -> np.ndarray:
    return np.array(list(value.values()) if isinstance(value, Mapping) else value, dtype=float)


def signature(numbers: np.ndarray) -> list[float]:
    """A few numbers by which many are known, in any order."""
    ordered = np.sort(numbers, axis=None)
    kept = ordered if ordered.size < 3 else (ordered[0], ordered[-1], np.abs(ordered).mean())
    return [float(f"{number:.8g}") for number in kept]


def slip_behind(numbers: np.ndarray, slips: Sequence[Slip]) -> str | None:
    """The rest of a sentence that starts with the name of the given values.

    It speaks of the solution, as the student's code may have reached the same values in another way.
    """
    given = signature(numbers)
    # Many a route leads to 12, or to a probability of very nearly 1.
    if not np.isfinite(given).all() or all(math.isclose(x, float(f"{x:.2g}"), rel_tol=1e-5) for x in given):
        return None
    for slip in slips:
        if len(slip.signature) == len(given) and all(map(_agree, given, slip.signature)):
            return f"matches what the solution gives when {slip.description}"
    return None


def _agree(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-6)
