"""Simple relations between wrong numbers and the right ones. None is named if it could be a coincidence."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from regbook.checks.compare.tolerance import are_whole, have_digits

_OF_WIDTH = "The slip is in the quantile or in the standard error that it multiplies"
# What turns the right values into the given ones, and how the given ones are then described.
_RELATIONS: list[tuple[Callable[[np.ndarray], np.ndarray], str]] = [
    (np.abs, "holds absolute values, where the signs are needed"),
    (
        lambda x: 1 - x,
        "is the complement: 1 minus what is asked for, as the other side or the other class would give",
    ),
    (np.square, "is the square of what is asked for"),
    (np.sqrt, "is the square root of what is asked for"),
    (np.log, "is the logarithm of what is asked for"),
    (np.exp, "is the exponential of what is asked for"),
    (np.log10, "is the logarithm to base 10 of what is asked for"),
    (lambda x: x / np.log(10), "uses logarithms to base 10, not natural ones"),
    (lambda x: x / np.log(2), "uses logarithms to base 2, not natural ones"),
    (np.reciprocal, "is the reciprocal of what is asked for, as a ratio that is upside down would be"),
    (
        lambda x: x / (1 - x),
        "stands to what is asked for as odds do to a probability: a part to the rest, not to the whole",
    ),
    (
        lambda x: x / (1 + x),
        "stands to what is asked for as a probability does to its odds: a part to the whole, not to the rest",
    ),
    (lambda x: np.log(x / (1 - x)), "is on the scale of log-odds, not of probability"),
    (lambda x: 1 / (1 + np.exp(-x)), "stands to what is asked for as a probability does to its log-odds"),
    (lambda x: x - 1, "is too small by exactly 1"),
    (lambda x: 100 * (x - 1), "is a change in percent, where a ratio is asked for"),
    (lambda x: np.abs(x + 1), "is too large by exactly 1"),
    (lambda x: 1 + x / 100, "is a ratio, where a change in percent is asked for"),
    (
        lambda x: 100 * np.log1p(x / 100),
        "is 100 times a change in logs, which only approximates a percentage",
    ),
    (lambda x: np.log1p(x / 100), "is a change in logs, where a percentage is asked for"),
    (lambda x: x + 100, "is too large by exactly 100, as a level in percent is beside a change"),
    (lambda x: 2 * x, "is twice as large as it should be"),
    (lambda x: x / 2, "is half as large as it should be"),
]


def agree(given: np.ndarray, expected: np.ndarray, relative: float = 1e-5) -> bool:
    """Far stricter than any question, since a loose match would name a cause that is not there."""
    if given.shape != expected.shape:
        return False
    # Most of what is tried is far off, which is seen without a median.
    gaps, sizes = np.abs(given - expected), np.abs(expected)
    if not gaps.max(initial=0) <= 1.1 * relative * sizes.max(initial=0) < np.inf:
        return False
    floor = 0.1 * relative * np.median(sizes) if expected.size > 2 else 0
    return bool(np.all(gaps <= relative * sizes + floor))


def has_gaps(given: np.ndarray, expected: np.ndarray) -> bool:
    """Missing values, where none are expected."""
    return bool(np.isnan(given).any() and not np.isnan(expected).any())


def number_pattern(given: np.ndarray, expected: np.ndarray) -> str | None:
    """The rest of a sentence that starts with the name of the given values."""
    if has_gaps(given, expected):
        if given.size == 1:
            return "is a missing value (NaN)"
        if np.isnan(given).all():
            return "holds nothing but missing values (NaN)"
        return f"has {np.isnan(given).sum():,} missing values (NaN), where there should be none"
    if np.isinf(given).any() and not np.isinf(expected).any():
        return "holds an infinite value. Look for a division by zero, or the logarithm of zero"
    if not expected.size or agree(given, expected):
        return None
    if given.size > 4 and np.array_equal(given.ravel(), np.arange(given.size)):
        return "holds the positions 0, 1, 2 and so on, in place of values"
    if agree(-given, expected):
        return "has the right size but the wrong sign"
    if given.size == 2 and agree(-np.flip(given), expected):
        return "is the mirror image of what is asked for, as when a difference is taken the other way round"
    if given.size > 1 and (pattern := _shares(given, expected) or _arrangement(given, expected)):
        return pattern
    if given.size > 2 or not (have_digits(expected, 1) or have_digits(given, 1) or are_whole(expected)):
        if any(agree(given * 10.0**power, expected) for power in range(-9, 10)):
            return "is off by a power of ten, through its units or through a factor"
        for relation, description in _RELATIONS:
            if agree(given, relation(expected)) and not agree(relation(expected), expected, 0.01):
                return description
        if pattern := _factor(given, expected):
            return pattern
    if given.size == 1 and not have_digits(given, 2) and _is_count_of(expected.item(), given.item()):
        return "is a share or a mean, where a count or a total is asked for"
    if given.size == 1 and _is_count_of(given.item(), expected.item()):
        return "is a count or a total, where a share or a mean is asked for"
    if given.size == 1 and are_whole(expected) and expected.item() > 20 and abs(given - expected).item() == 1:
        return "is off by exactly 1. Look at what you round, and where a count starts and ends"
    return None


def any_pattern(given: np.ndarray, expected: np.ndarray) -> str | None:
    return number_pattern(given, expected) or loose_pattern(given, expected)


def loose_pattern(given: np.ndarray, expected: np.ndarray) -> str | None:
    """What many a cause can lead to. It is said only when nothing more exact can be."""
    if not given.size or agree(given, expected):
        return None
    if ((expected > 0) & (expected < 1)).all() and expected.size > 20 and set(given.flat) == {0, 1}:
        return "holds only 0 and 1, as predicted classes do, where values between them are asked for"
    return (
        _counts(given, expected) or _line(given, expected) or _columns(given, expected)
        if given.size > 2
        else None
    )


def _arrangement(given: np.ndarray, expected: np.ndarray) -> str | None:
    if given.ndim == 2 and min(given.shape) > 1 and agree(given.T, expected):
        return "has its rows and columns exchanged"
    if agree(np.sort(given, axis=None), np.sort(expected, axis=None)):
        return "has the right values in the wrong order"
    if np.ptp(given) == 0 < np.ptp(expected):
        return "holds one and the same value everywhere"
    return None


def _shares(given: np.ndarray, expected: np.ndarray) -> str | None:
    totals = {None: "the whole"} | (
        {1: "each row", 0: "each column"} if min(given.shape) > 1 < given.ndim else {}
    )
    for axis, total in totals.items():
        if are_whole(expected) and agree(given, expected / expected.sum(axis, keepdims=True)):
            return f"holds shares of {total}, where counts are asked for"
        if are_whole(given) and agree(given / given.sum(axis, keepdims=True), expected):
            return "holds counts, where shares are asked for"
    return None


def _factor(given: np.ndarray, expected: np.ndarray) -> str | None:
    # Two ratios of counts, such as a precision and a recall, are in a simple ratio by nature.
    if have_digits(given, 6) or is_fraction(float(expected.flat[0])):
        return None
    precision = 1e-10 if given.size <= 200 else 1e-7  # Of the numbers in a key.
    factor, is_shared = _best_factor(given, expected)
    # In a table of groups, each value may be of a group with its own number of rows.
    factors = [factor] if is_shared else list((given / expected).flat) if given.size <= 200 else [0]
    if min(factors) <= 0:
        return None
    for power in (1, 2):
        ratios = [max(one, 1 / one) ** power for one in factors]
        if all(_is_ratio_of_divisors(ratio, precision) for ratio in ratios):
            return (
                "is off by a ratio such as n/(n − 1), "
                "as from another divisor, other degrees of freedom or a missing correction"
            )
        if all(2.5 < ratio < 1e5 and abs(ratio - round(ratio)) < precision * ratio for ratio in ratios):
            size = "large" if min(factors) > 1 else "small" if max(factors) < 1 else "large or too small"
            # A small one may be the number of columns or classes.
            kind = "a factor such as n or √n" if min(ratios) > 20 else "a whole factor or its root"
            return f"is too {size} in size, by {kind}. Check what you multiply and divide by"
    return None


def _best_factor(given: np.ndarray, expected: np.ndarray) -> tuple[float, bool]:
    """And whether it is positive and holds for every value."""
    factor = np.sum(given * expected) / np.sum(expected * expected)
    return factor, factor > 0 and agree(given, factor * expected)


def _is_ratio_of_divisors(ratio: float, precision: float) -> bool:
    lost = np.arange(1, 41)
    rows = np.round(lost / (ratio - 1))
    is_exact = np.abs(1 + lost / rows - ratio) < precision * np.minimum(1, 1e3 / rows)
    return bool(np.any((rows >= 3 * lost) & (rows < 1e5) & is_exact))


def _is_count_of(number: float, share: float) -> bool:
    return (
        0 < share < 1
        and 20 < number < 1e6
        and number % 1 == 0
        and abs((number / share + 0.5) % 1 - 0.5) < 1e-7
    )


def is_fraction(number: float) -> bool:
    if not np.isfinite(number):
        return False
    return abs(float(Fraction(number).limit_denominator(10_000)) - number) < 1e-11 * min(abs(number), 10)


def interval_pattern(given: np.ndarray, expected: np.ndarray) -> str | None:
    def is_centred(ours: np.ndarray, theirs: np.ndarray) -> bool:
        return bool(abs(np.mean(ours - theirs)) < 1e-4 * np.ptp(ours - theirs))

    if not (given[0] < given[1] and expected[0] < expected[1]):
        return None
    width = "wide" if np.ptp(given) > np.ptp(expected) else "narrow"
    if is_centred(given, expected):
        return f"has the right centre, but is too {width}. {_OF_WIDTH}"
    for shift in (0, 100):  # A ratio, or a change in percent.
        logs = np.log(expected + shift)
        if is_centred(np.log(given + shift), logs):
            return f"has the right centre on the log scale, but is too {width} there. {_OF_WIDTH}"
        if is_centred(given + shift, np.full(2, np.exp(logs.mean()))):
            return "is symmetric around the estimate. Find the limits on the log scale, then convert them"
    return None


def width_pattern(given: np.ndarray, expected: np.ndarray) -> str | None:
    """Of a column of lower limits beside one of upper limits."""
    if given.shape[1:] != (2,) or not 1 < len(given) <= 50:
        return None
    patterns = set(map(interval_pattern, given, expected))
    if len(patterns) > 1 or not (pattern := patterns.pop()):
        return None
    ratios = np.diff(given) / np.diff(expected)
    if agree(given.sum(axis=1), expected.sum(axis=1)) and np.ptp(ratios) < 1e-4:
        width = "wide" if ratios[0] > 1 else "narrow"
        return f"has limits with the right centres, all too {width} by one factor. Check the quantile"
    return f"has in each row an interval that {pattern}"


def _counts(given: np.ndarray, expected: np.ndarray) -> str | None:
    """Of a cross-table, such as a confusion matrix."""
    if not (
        given.ndim == 2 and 1 < len(given) == given.shape[1] and are_whole(given) and are_whole(expected)
    ):
        return None
    for axis, right, wrong in ((1, "row", "columns"), (0, "column", "rows")):
        if np.array_equal(given.sum(axis), expected.sum(axis)):
            return f"has the right total in each {right}, so check the rule that sorts the cases into {wrong}"
    if given.sum() != expected.sum():
        return f"counts {given.sum():,.0f} cases in all, where there are {expected.sum():,.0f}"
    return None


def _line(given: np.ndarray, expected: np.ndarray) -> str | None:
    # Beside a few huge values, a slip in small ones would pass for a shift.
    if len(np.unique(expected[np.isclose(given, expected, rtol=1e-9, atol=0)])) > 1:
        return None
    factor, is_shared = _best_factor(given, expected)
    if is_shared and abs(factor - 1) > 1e-3:  # Nearer to 1, a small shift would pass for it.
        size = "large" if factor > 1 else "small"
        return f"is too {size} by the same factor everywhere. Check what you multiply or divide by"
    shift, scatter = abs(np.mean(given - expected)), np.ptp(given - expected)
    given_spread, spread = given - given.mean(), expected - expected.mean()
    if np.ptp(expected) and scatter < 1e-4 * shift and agree(given_spread, spread, 1e-4):
        return "is off by the same amount everywhere. Check the constant, or what is added to all values"
    if given.size > 3 and agree(given_spread / given.std(), spread / expected.std(), 1e-4):
        return "has the right pattern, but another centre and scale"
    return None


def _columns(given: np.ndarray, expected: np.ndarray) -> str | None:
    if given.ndim == 2 and len(given) > 3 and given.shape[1] > 1:
        given_scores, scores = (
            np.nan_to_num((x - x.mean(axis=0)) / x.std(axis=0)) for x in (given, expected)
        )
        if agree(given_scores, scores, 1e-4):
            return "has the right rows, but its columns have other centres or scales"
    return None
