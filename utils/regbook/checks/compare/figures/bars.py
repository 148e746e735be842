"""Compare the bars of two figures, a histogram's too."""

from collections.abc import Iterator

import numpy as np

from regbook.checks.answers import Plot
from regbook.checks.compare.figures.faults import Fault
from regbook.checks.compare.labels import are_names, respelt, say_something
from regbook.checks.compare.tolerance import Tolerance
from regbook.checks.key import Demand


def faults_in_bars(answer: Plot, expected: Plot, tolerance: Tolerance) -> Iterator[Fault]:
    if not _has_values(answer.bars, expected.bars, tolerance) or _has_stray_bars(answer, expected, tolerance):
        yield Fault.BARS
    if _has_other_bins(answer, expected, tolerance):
        yield Fault.BINS
    if wrong_bars(answer, expected, tolerance):
        yield Fault.BAR_LABELS
    if Demand.DIRECTION in tolerance.demands and answer.horizontal_bars != expected.horizontal_bars:
        yield Fault.BAR_DIRECTION


def _has_values(given: np.ndarray, wanted: np.ndarray, tolerance: Tolerance) -> bool:
    if len(given) < len(wanted):
        return False
    ordered = np.sort(given)
    if len(given) == len(wanted):  # One bar cannot stand for two.
        return bool(tolerance.close(ordered, np.sort(wanted)).all())
    nearest = ordered[np.searchsorted((ordered[1:] + ordered[:-1]) / 2, wanted)]
    return bool(tolerance.close(nearest, wanted).all())


def _has_stray_bars(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    """Another call may draw anything, and a histogram may have further bins that are empty."""
    if not 0 < len(expected.bars) < max(answer.bar_set_sizes, default=0):
        return False
    sets = np.split(answer.bars, np.cumsum(answer.bar_set_sizes[:-1], dtype=int))
    counts = [np.count_nonzero(bars) for bars in sets if _has_values(bars, expected.bars, tolerance)]
    return bool(min(counts, default=0) > np.count_nonzero(expected.bars))


def _has_other_bins(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    """Values on a logarithmic axis look as their logarithms do, and a bar may stand on its bin's edge."""
    if len(answer.histograms) < len(expected.histograms) or answer.log_axes != expected.log_axes:
        return False

    def shows(given: np.ndarray, wanted: np.ndarray) -> bool:
        if min(len(given), len(wanted)) < 2:
            return True
        nearest = given[np.searchsorted((given[1:, 0] + given[:-1, 0]) / 2, wanted[:, 0])]
        nearest = given if given.shape == wanted.shape else nearest
        is_near = np.abs(nearest[:, 0] - wanted[:, 0]) <= 0.6 * np.abs(np.gradient(wanted[:, 0]))
        return bool(np.all((is_near & tolerance.close(nearest[:, 1], wanted[:, 1])) | (wanted[:, 1] == 0)))

    return not all(any(shows(given, wanted) for given in answer.histograms) for wanted in expected.histograms)


def wrong_bars(answer: Plot, expected: Plot, tolerance: Tolerance) -> list[str]:
    """The solution's labels under which the answer has other lengths."""
    # Numbers name the bars only if they are the solution's, and more than the places 0, 1, 2 and so on.
    numbers = tuple(sorted(set(expected.bar_labels)))
    if not (are_names(numbers) or (say_something(numbers) and set(answer.bar_labels) == set(numbers))):
        return []
    labels = np.array(respelt(answer.bar_labels, expected.bar_labels), dtype=object)
    return [
        label
        for label, length in zip(expected.bar_labels, expected.bars, strict=True)
        if label and label in labels
        if not _has_values(answer.bars[labels == label], np.array([length]), tolerance)
    ]
