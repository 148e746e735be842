"""When two answers count as the same."""

from dataclasses import dataclass

import numpy as np

from regbook.checks.answers import Model
from regbook.checks.key import DEFAULT_TOLERANCE, Demand, Question

ROUNDING_RULE = "Keep three significant digits, or three decimals if that leaves two digits"
_LONG_COLUMN = 20
_COARSEST_ROUNDING = 0.06  # Of a value with two digits.
_LAST_DIGIT = 2 * np.finfo(float).eps


@dataclass(frozen=True)
class Tolerance:
    relative: float
    absolute: float
    demands: tuple[Demand, ...] = ()
    rounded: bool = False  # Correctly rounded values pass.
    equivalent: bool = False  # So does the same answer in another order, coding or unit.
    degrees_of_freedom: tuple[float, ...] = ()  # Of the models that the answer builds on.
    fewest_vertices: int = 0

    def close(self, given: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """Which values are the same, of two vectors or two tables of one shape."""
        # Most right answers agree to all the digits that a key holds.
        if np.all(np.abs(given - expected) < 1e-3 * self.relative * np.minimum(np.abs(expected), 1e6)):
            return np.ones(np.shape(given), dtype=bool)
        size = np.abs(np.nan_to_num(expected, nan=0.0, posinf=0.0, neginf=0.0))
        allowed = self.relative * size + self._floor(size)
        is_count = self.relative <= DEFAULT_TOLERANCE and are_whole(size)
        if is_count:  # 21,612 rows are not 21,613.
            allowed = np.minimum(allowed, max(0.49, self.absolute))
        same = np.isclose(given, expected, rtol=0, atol=allowed, equal_nan=True)
        if (
            self.relative <= DEFAULT_TOLERANCE and size.size <= _LONG_COLUMN
        ):  # An AIC that is 2 off is no noise.
            same &= ~_differ_by_count(given, expected)
        is_near = np.abs(given - expected) <= _COARSEST_ROUNDING * size.max(initial=0)
        if self.rounded and not is_count and np.any(is_near & ~same):
            same |= _correctly_rounded(given, expected, size)
        return same

    def _floor(self, size: np.ndarray) -> float | np.ndarray:
        if self.absolute == 0 or size.size == 0:
            # A tiny p-value from `1 - cdf` is known only to the last digit of 1.
            return np.where(size > 10 * _LAST_DIGIT, _LAST_DIGIT, 0.0)
        floor = max(self.absolute, 1e-13 * size.max())
        if len(size) <= _LONG_COLUMN:  # A few values may be in different units, as an R² and an MSE are.
            return floor
        # A residual near 0 has the absolute error of its neighbours.
        return np.maximum(floor, 0.1 * self.relative * np.median(size, axis=0))


def tolerance_of(question: Question) -> Tolerance:
    models = [
        one for one in (*question.answers.values(), *question.earlier.values()) if isinstance(one, Model)
    ]
    degrees = tuple(model.degrees_of_freedom for model in models if model.degrees_of_freedom)
    return Tolerance(
        question.tolerance,
        question.absolute,
        question.demands,
        degrees_of_freedom=degrees,
        fewest_vertices=question.fewest_vertices,
    )


def are_whole(numbers: np.ndarray) -> bool:
    return bool(np.all((numbers % 1 == 0) & (np.abs(numbers) < 1e6)))


def have_digits(numbers: np.ndarray, digits: int) -> bool:
    """Whether no number has more than so many significant digits."""
    return bool(_is_rounding_of(numbers, numbers, digits - 1 - _exponents(numbers)).all())


def is_rounded_too_far(given: np.ndarray, expected: np.ndarray) -> bool:
    """Whether these could be the right values. One digit is as likely to be a guess or another quantity."""
    if are_whole(expected) or not np.isfinite(expected).all():
        return False
    exponents = _exponents(expected)
    largest = int(exponents.max())
    # `round(x, 2)` may leave one digit of a small number.
    decimals = {
        *range(max(1 - largest, 0), 4 - largest),
        *(places for places in (2, 3, 4) if given.round(places).any()),
    }
    return any(_is_rounding_of(given, expected, places).all() for places in (1 - exponents, *decimals))


def is_off_in_last_digit(given: np.ndarray, expected: np.ndarray) -> bool:
    """As a sum of two rounded values may be."""
    is_fine = np.abs(given - expected) < 0.01 * np.abs(expected)
    return any((is_fine & _is_rounding_of(given, expected, places, units=1)).all() for places in (3, 4))


def _differ_by_count(given: np.ndarray, expected: np.ndarray) -> np.ndarray:
    gaps = np.abs(given - expected)
    return (
        (gaps > 0.5) & (np.abs(gaps - gaps.round()) < 1e-5) & (expected % 1 != 0) & (np.abs(expected) < 1e7)
    )


def _exponents(numbers: np.ndarray) -> np.ndarray:
    size = np.abs(numbers)
    return np.floor(np.log10(np.where(size > 0, size, size.max(initial=0) or 1)))


def _is_rounding_of(
    given: np.ndarray, expected: np.ndarray, decimals: int | np.ndarray, units: float = 0.5
) -> np.ndarray:
    unit = 10.0 ** -np.asarray(decimals, dtype=float)
    is_round = np.abs(given / unit - np.round(given / unit)) < 1e-6
    return is_round & (np.abs(given - expected) <= (units + 1e-4) * unit)


def _correctly_rounded(given: np.ndarray, expected: np.ndarray, size: np.ndarray) -> np.ndarray:
    if not size.any():
        return np.zeros(size.shape, dtype=bool)
    exponents = _exponents(size)
    largest = int(exponents.max())
    fewest = max(3, 1 - largest)
    if len(size) > _LONG_COLUMN:  # Its values share a unit, so the largest one sets the decimals.
        fewest = min(fewest, 2 - largest)
    for decimals in range(fewest, fewest + 6):
        if (rounded := _is_rounding_of(given, expected, decimals)).all():
            return rounded
    # Each value may be typed in with digits of its own.
    enough = np.minimum(2 - exponents, np.maximum(3, 1 - exponents))
    return np.any([_is_rounding_of(given, expected, enough + more) for more in range(3)], axis=0)
