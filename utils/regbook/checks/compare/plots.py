"""Compare figures: the answer must show all that the expected one does, and may show more."""

from dataclasses import replace

import numpy as np

from regbook.checks.answers import Plot
from regbook.checks.compare.tables import number_pattern
from regbook.checks.compare.tolerance import Tolerance

# Of the figure's extent. Curves get more room than points, as each student picks a grid of their own.
_CURVE_ROOM = 0.01
_CURVE_SAMPLES = 40
_MOST_CURVES = 200


def same_plot(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    return _first_lack(answer, expected, tolerance) is None


def plot_difference(answer: Plot, expected: Plot, tolerance: Tolerance) -> str:
    lack = _first_lack(answer, expected, tolerance)
    if lack == "points" and len(answer.points):
        if _has_points(replace(answer, points=answer.points[:, ::-1]), expected, tolerance):
            return "has its axes exchanged"
        if _has_points(replace(answer, points=answer.points * [1, -1]), expected, tolerance):
            return "has the wrong sign on the vertical axis"
        if len(answer.points) != len(expected.points):
            return f"shows {len(answer.points):,} points, but should show {len(expected.points):,}"
        same_values = tolerance.close(np.sort(answer.points, axis=0), np.sort(expected.points, axis=0))
        if (x_is_right := same_values[:, 0].all()) != same_values[:, 1].all():
            return f"has the wrong values on the {'vertical' if x_is_right else 'horizontal'} axis"
    if lack == "colours" and answer.colours:
        given, wanted = answer.colours[0], expected.colours[0]
        if len(given) != len(wanted):
            return f"colours {len(given):,} areas, but should colour {len(wanted):,}"
        return number_pattern(given, wanted, tolerance) or "is coloured by other values than those asked for"
    return f"does not show the {lack} asked for"


def _first_lack(answer: Plot, expected: Plot, tolerance: Tolerance) -> str | None:
    if not _has_points(answer, expected, tolerance):
        return "points"
    if not _has_bars(answer.bars, expected.bars, tolerance):
        return "bars"
    for wanted in expected.colours:
        if not any(
            len(given) == len(wanted) and tolerance.close(given, wanted).all() for given in answer.colours
        ):
            return "colours"
    candidates = [curve for curve in (*answer.curves, *answer.guides)[:_MOST_CURVES] if len(curve) > 1]
    for wanted in expected.curves:
        room = _extent(expected) * max(_CURVE_ROOM, tolerance.relative)
        if not any(_follows(given / room, wanted / room) for given in candidates):
            return "line"
    return None


def _extent(plot: Plot) -> np.ndarray:
    vertices = np.concatenate([plot.points, *plot.curves])
    return np.maximum(np.ptp(vertices, axis=0), 0.01 * np.abs(vertices).max(axis=0)) + 1e-12


def _has_points(answer: Plot, expected: Plot, tolerance: Tolerance) -> bool:
    from scipy.spatial import KDTree

    if not len(expected.points):
        return True
    if not len(answer.points):
        return False
    room = _extent(expected) * 3 * tolerance.relative
    distances, _ = KDTree(answer.points / room).query(
        expected.points / room, p=np.inf, distance_upper_bound=1
    )
    return bool(np.isfinite(distances).all())


def _has_bars(given: np.ndarray, wanted: np.ndarray, tolerance: Tolerance) -> bool:
    if len(given) < len(wanted):
        return False
    nearest = np.array([given[np.abs(given - length).argmin()] for length in wanted])
    return bool(tolerance.close(nearest, wanted).all())


def _follows(given: np.ndarray, wanted: np.ndarray) -> bool:
    """Whether `given` stays within distance 1 of `wanted`, and runs along at least half of it."""
    travelled = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(wanted, axis=0).T))])
    stops = np.linspace(0, travelled[-1], _CURVE_SAMPLES)
    x, y = (np.interp(stops, travelled, coordinate) for coordinate in wanted.T)
    shared = (x >= given[:, 0].min() - 1) & (x <= given[:, 0].max() + 1)
    if shared.mean() < 0.5:
        return False
    starts, steps = given[:-1], np.diff(given, axis=0)
    lengths = np.maximum((steps**2).sum(axis=1), 1e-12)
    for point in np.column_stack([x, y])[shared]:
        along = np.clip(np.einsum("ij,ij->i", point - starts, steps) / lengths, 0, 1)
        # A little over 1, for a point just past the end of the given curve.
        if np.hypot(*(starts + along[:, None] * steps - point).T).min() > 1.2:
            return False
    return True
