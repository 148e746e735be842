"""Compare lines. Their vertices are in units of the room that a line has, so that 1 is near enough."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from regbook.checks.compare.patterns import agree, any_pattern

_SAMPLES = 40


def follows(given: np.ndarray, wanted: np.ndarray) -> bool:
    """Whether `given` stays near `wanted`, and runs along at least half of it."""
    travelled = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(wanted, axis=0).T))])
    stops = np.linspace(0, travelled[-1], _SAMPLES)
    x, y = (np.interp(stops, travelled, coordinate) for coordinate in wanted.T)
    shared = (x >= given[:, 0].min() - 1) & (x <= given[:, 0].max() + 1)
    if shared.mean() < 0.5:
        return False
    # A little over 1, for a point just past the end of the given curve. A few points rule out most curves.
    samples = np.column_stack([x, y])[shared]
    if any(_distances(some, given).max() > 1.2 for some in (samples[::10], samples)):
        return False
    # A line that zigzags through a cloud of points, or to and fro across a bend, passes near it too.
    is_alongside = (given[:, 0] >= x.min()) & (given[:, 0] <= x.max())
    middles = ((given[:-1] + given[1:]) / 2)[is_alongside[:-1] & is_alongside[1:]]
    middles = middles[:: len(middles) // _SAMPLES + 1]
    return not len(middles) or bool(np.mean(_distances(middles, wanted) > 2) <= 0.2)


def is_among(wanted: np.ndarray, drawn: list[np.ndarray]) -> bool:
    """Of many lines on its own grid, only the nearest few can follow it."""
    on_grid = [given for given in drawn if _share_grid(given, wanted)]
    nearest = sorted(on_grid, key=lambda given: np.abs(given - wanted).max())[:3]
    others = (given for given in drawn if not _share_grid(given, wanted))
    return any(_is_copy(given, wanted) or follows(given, wanted) for given in chain(nearest, others))


def not_copied(lines: list[np.ndarray], drawn: list[np.ndarray]) -> Iterator[np.ndarray]:
    """Most right figures have the very same lines, and in the same order, which is far quicker to see."""
    for place, line in enumerate(lines):
        if not any(_is_copy(given, line) for given in (*drawn[place:], *drawn[:place])):
            yield line


def _is_copy(given: np.ndarray, wanted: np.ndarray) -> bool:
    return given.shape == wanted.shape and bool(np.abs(given - wanted).max() < 0.1)


def _share_grid(given: np.ndarray, wanted: np.ndarray) -> bool:
    return given.shape == wanted.shape and bool(np.abs(given[:, 0] - wanted[:, 0]).max() < 1e-3)


def has_ends_of(wanted: np.ndarray, given: np.ndarray) -> bool:
    return all(abs(end(given[:, 0]) - end(wanted[:, 0])) <= 1 for end in (np.min, np.max))


def has_other_ends(drawn: list[np.ndarray], wanted: np.ndarray) -> bool:
    whole = [curve for curve in drawn if has_ends_of(wanted, curve)]
    # A reference line has no ends, so it has no wrong ones.
    return not is_among(wanted, whole) and is_among(wanted, drawn)


def lies_on(given: np.ndarray, line: np.ndarray) -> bool:
    """`line` runs on without end, through its first and its last vertex."""
    return bool(np.ptp(given, axis=0).max() > 5) and not _strays(given, line, 1)


def _strays(points: np.ndarray, line: np.ndarray, room: float) -> bool:
    """Whether any lies further than `room` from the straight line through the ends of `line`."""
    (run, rise), (x, y) = line[-1] - line[0], (points - line[0]).T
    return not np.abs(x * rise - y * run).max() <= room * np.hypot(run, rise)


def is_sorted(curve: np.ndarray) -> bool:
    steps = np.diff(curve[:, 0])
    return bool(np.all(steps >= 0) or np.all(steps <= 0))


def is_beside(given: np.ndarray, wanted: np.ndarray) -> bool:
    """Where no grid can be the cause, the heights can be held to a quarter of the room."""
    if _share_grid(given, wanted) and np.all(np.diff(wanted[:, 0]) > 0):
        return bool(np.abs(given[:, 1] - wanted[:, 1]).max() > 0.25)
    given, wanted = (curve[np.argsort(curve[:, 0])] for curve in (given, wanted))
    return is_straight(given) and is_straight(wanted) and _strays(wanted[[0, -1]], given, 0.25)


def how_it_is_drawn(given: np.ndarray, wanted: np.ndarray, room: np.ndarray) -> str | None:
    """Of a line with the right values. `room` turns the vertices back into those of the data."""
    if follows(given[:, ::-1] * room[::-1] / room, wanted):
        return "has its axes exchanged"
    if follows(given[np.argsort(given[:, 0])], wanted):
        return "joins the right values in the wrong order. Sort them along the horizontal axis"
    if (
        2 * len(given) < len(wanted) > 2
        and _distances(given, wanted).max() < 0.1
        and has_ends_of(wanted, given)
    ):
        return "has a line through right values, but too few of them to follow the curve"
    positions = np.arange(len(given)) / room[0]
    has_right_heights = agree(given[:, 1], wanted[:, 1]) or agree(given[[0, -1], 1], wanted[[0, -1], 1])
    if has_right_heights and agree(given[:, 0], positions) and not agree(wanted[:, 0], positions):
        return "plots its values against their positions 0, 1, 2 and so on. Give the horizontal values too"
    if agree(given[:, 1], wanted[:, 1]) and np.ptp(given[:, 0] - wanted[:, 0]) < 1e-3:
        side = "right" if given[0, 0] > wanted[0, 0] else "left"
        return f"has a line with the right heights, but moved to the {side}. Check the horizontal values"
    return None


def how_it_runs(given: np.ndarray, wanted: np.ndarray, room: np.ndarray) -> str | None:
    """Of a line with other values."""
    given, wanted = (curve[np.argsort(curve[:, 0])] for curve in (given, wanted))
    shared = wanted[(wanted[:, 0] >= given[0, 0] - 1) & (wanted[:, 0] <= given[-1, 0] + 1)]
    if len(shared) < 2 or np.ptp(shared[:, 0]) < np.ptp(wanted[:, 0]) / 2:
        return "has a line over another range of the horizontal axis than the one asked for"
    ours, theirs = np.interp(shared[:, 0], *given.T), shared[:, 1]
    if np.ptp(ours - theirs) < 0.1 and abs(np.mean(ours - theirs)) > 1:
        side = "high" if ours[0] > theirs[0] else "low"
        return (
            f"has a line of the right shape that lies too {side}. Check the constant, and what is held fixed"
        )
    if np.ptp(ours + theirs) < 0.1:
        return "has a line of the right shape, but upside down"
    if is_straight(given):
        if not is_straight(wanted):
            return "has a straight line, where a curve is asked for"
        return "has a line with another slope than the one asked for. Check which values it is drawn through"
    pattern = any_pattern(ours * room[1], theirs * room[1])
    return pattern and f"has a line at other heights: what is plotted {pattern}"


def is_straight(curve: np.ndarray) -> bool:
    return bool(np.abs(np.interp(curve[:, 0], *curve[[0, -1]].T) - curve[:, 1]).max() < 0.01)


def _distances(points: np.ndarray, curve: np.ndarray) -> np.ndarray:
    (x, y), (run, rise) = curve[:-1].T, np.diff(curve, axis=0).T
    lengths, squares = np.maximum(run**2 + rise**2, 1e-12), []
    for some in np.array_split(points, min(len(curve) // 500 + 1, len(points))):  # To stay in the cache.
        across, up = some[:, :1] - x, some[:, 1:] - y
        along = np.clip((across * run + up * rise) / lengths, 0, 1)
        squares.append(((across - along * run) ** 2 + (up - along * rise) ** 2).min(axis=1))
    return np.sqrt(np.concatenate(squares))
