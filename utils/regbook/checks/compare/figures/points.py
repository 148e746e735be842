"""Compare the points of two figures."""

from collections.abc import Iterator

import numpy as np

from regbook.checks.answers import Plot
from regbook.checks.compare.figures.faults import Fault
from regbook.checks.compare.tolerance import Tolerance
from regbook.checks.key import Demand

_MOST_MARKS = 25  # Such as binned means, or a circle around an outlier.


def faults_in_points(answer: Plot, expected: Plot, tolerance: Tolerance) -> Iterator[Fault]:
    if not len(expected.points):
        if Demand.BARE in tolerance.demands and _has_cloud(answer, tolerance):
            yield Fault.UNWANTED_POINTS
        return
    if not are_among(expected.points, answer.points, expected, tolerance).all():
        yield Fault.POINTS
    allowed = max(_MOST_MARKS, len(expected.points) / 2)
    has_more = len(answer.points) > len(expected.points) + allowed
    if has_more and count_extra_points(answer, expected, tolerance) > allowed:
        yield Fault.EXTRA_POINTS
    if count_strays(answer, expected, tolerance):
        yield Fault.STRAY_POINTS
    if answer.out_of_view > expected.out_of_view + 0.1 * len(expected.points):
        yield Fault.LIMITS


def extent(plot: Plot) -> np.ndarray:
    vertices = np.concatenate([plot.points, *plot.curves])
    return np.maximum(np.ptp(vertices, axis=0), 0.01 * np.abs(vertices).max(axis=0)) + 1e-12


def are_among(points: np.ndarray, others: np.ndarray, expected: Plot, tolerance: Tolerance) -> np.ndarray:
    from scipy.spatial import KDTree

    if not len(others) or not len(points):
        return np.zeros(len(points), dtype=bool)
    room = extent(expected) * 3 * tolerance.relative + 1e-12
    is_in_order = points.shape == others.shape and np.all(np.abs(points - others) < room)
    if is_in_order:  # As is usual, and far quicker to see.
        return np.ones(len(points), dtype=bool)
    points, others = (np.clip(values / room, -1e100, 1e100) for values in (points, others))
    return np.isfinite(KDTree(others).query(points, p=np.inf, distance_upper_bound=1)[0])


def count_extra_points(answer: Plot, expected: Plot, tolerance: Tolerance) -> int:
    """Other panels of a figure may show anything."""
    is_asked_for = are_among(answer.points, expected.points, expected, tolerance)
    panels = np.split(is_asked_for, np.cumsum(answer.panel_sizes[:-1], dtype=int))
    return int(np.sum(~max(panels, key=lambda panel: (panel.sum(), -len(panel)))))


def count_strays(answer: Plot, expected: Plot, tolerance: Tolerance) -> int:
    """Further points among those of one call are no marks: they come from other rows."""
    if max(answer.layer_sizes, default=0) <= len(expected.points):
        return 0
    is_asked_for = are_among(answer.points, expected.points, expected, tolerance)
    layers = np.split(is_asked_for, np.cumsum(answer.layer_sizes[:-1], dtype=int))
    return min((int(np.sum(~layer)) for layer in layers if layer.sum() >= len(expected.points)), default=0)


def _has_cloud(answer: Plot, tolerance: Tolerance) -> bool:
    """Markers on a line are none."""
    vertices = np.concatenate([np.empty((0, 2)), *answer.curves])
    return bool(np.sum(~are_among(answer.points, vertices, answer, tolerance)) > _MOST_MARKS)
