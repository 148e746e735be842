"""When two numbers count as the same."""

from dataclasses import dataclass

import numpy as np

from regbook.checks.key import DEFAULT_TOLERANCE

_LONG_COLUMN = 20


@dataclass(frozen=True)
class Tolerance:
    relative: float
    absolute: float
    reorder: bool = False  # Named values may be matched by value.
    rounded: bool = False  # Correctly rounded values pass.

    def close(self, given: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """Which values are the same, of two vectors or two tables of one shape."""
        size = np.abs(np.nan_to_num(expected, nan=0.0, posinf=0.0, neginf=0.0))
        allowed = self.relative * size + self._floor(size)
        is_count = self.relative <= DEFAULT_TOLERANCE and bool(np.all((size % 1 == 0) & (size < 1e6)))
        if is_count:  # 21,612 rows are not 21,613.
            allowed = np.minimum(allowed, max(0.49, self.absolute))
        same = np.isclose(given, expected, rtol=0, atol=allowed, equal_nan=True)
        if self.rounded and not is_count and not same.all():
            same |= _correctly_rounded(given, expected, size)
        return same

    def _floor(self, size: np.ndarray) -> float | np.ndarray:
        if self.absolute == 0 or size.size == 0:
            return 0.0
        floor = max(self.absolute, 1e-13 * size.max())
        if len(size) <= _LONG_COLUMN:  # A few values may be in different units, as an R² and an MSE are.
            return floor
        # A residual near 0 has the absolute error of its neighbours.
        return np.maximum(floor, 0.1 * self.relative * np.median(size, axis=0))


def is_rounding_of(given: np.ndarray, expected: np.ndarray, decimals: int | np.ndarray) -> np.ndarray:
    unit = 10.0 ** -np.asarray(decimals, dtype=float)
    is_round = np.abs(given / unit - np.round(given / unit)) < 1e-6
    return is_round & (np.abs(given - expected) <= 0.5001 * unit)


def _correctly_rounded(given: np.ndarray, expected: np.ndarray, size: np.ndarray) -> np.ndarray:
    if not size.any():
        return np.zeros(size.shape, dtype=bool)
    exponents = np.floor(np.log10(np.where(size > 0, size, size.max())))
    typed = is_rounding_of(given, expected, 2 - exponents) | is_rounding_of(given, expected, 3 - exponents)
    # `.round(n)` must leave three digits of the largest value, and two of the small ones.
    small = exponents.min() if len(size) <= _LONG_COLUMN else np.median(exponents)
    fewest = int(max(2 - exponents.max(), 1 - small))
    for decimals in range(fewest, fewest + 6):
        if (rounded := is_rounding_of(given, expected, decimals)).all():
            return rounded
    return typed
