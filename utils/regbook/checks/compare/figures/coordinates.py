"""Bring a figure into the coordinates of the expected one: its units, its categories and its direction."""

import re
from dataclasses import replace

import numpy as np

from regbook.checks.answers import Plot
from regbook.checks.compare.labels import are_names, respelt

_UNITS = {r"million": 1e6, r"thousand|\b1,?000|'000|\$ ?k\b|\bk\$": 1e3}
_OTHER_AXIS = {"horizontal": "vertical", "vertical": "horizontal"}


def in_direction_of(expected: Plot, answer: Plot) -> Plot:
    """With its bars, all else on a bar chart turns."""
    if (
        answer.horizontal_bars == expected.horizontal_bars
        or not len(expected.bars)
        or len(answer.panel_sizes) > 1
    ):
        return answer
    return replace(
        answer,
        points=answer.points[:, ::-1],
        curves=tuple(line[:, ::-1] for line in answer.curves),
        guides=tuple(line[:, ::-1] for line in answer.guides),
        axis_labels=answer.axis_labels[::-1],
        categories=answer.categories[::-1],
        first_category=answer.first_category[::-1],
        log_axes=tuple(_OTHER_AXIS.get(axis, axis) for axis in answer.log_axes),
    )


def in_units_of(expected: Plot, answer: Plot) -> Plot | None:
    """An axis may be in thousands or millions, if its label says so. None if the units are the same."""

    def units(plot: Plot) -> np.ndarray:
        sizes = [
            next((size for words, size in _UNITS.items() if re.search(words, label, re.IGNORECASE)), 1)
            for label in (*plot.axis_labels, "", "")[:2]
        ]
        return np.array(sizes)

    if np.all((scale := units(answer) / units(expected)) == 1):
        return None
    curves, guides = (tuple(line * scale for line in lines) for lines in (answer.curves, answer.guides))
    return replace(
        answer,
        points=answer.points * scale,
        bars=answer.bars * (scale[1] if answer.histograms else scale.prod()),
        histograms=tuple(bins * scale for bins in answer.histograms),
        curves=curves,
        guides=guides,
    )


def in_categories_of(expected: Plot, answer: Plot) -> Plot | None:
    """The points and lines moved to where the solution has their names. None if they are there already."""
    axes = zip(
        answer.categories[:2],
        expected.categories,
        answer.first_category,
        expected.first_category,
        strict=False,
    )
    for axis, (given, wanted, start, right_start) in enumerate(axes):
        names = respelt(given, wanted) or ()
        if (
            (names, start) != (wanted, right_start)
            and are_names(wanted)
            and sorted(names) == sorted(wanted)
            and not expected.colours
        ):
            shifts = right_start - start + np.array([wanted.index(name) - n for n, name in enumerate(names)])
            curves = (_moved(curve, axis, start, shifts) for curve in answer.curves)
            in_order = tuple(curve[np.argsort(curve[:, axis], kind="stable")] for curve in curves)
            return replace(
                answer, points=_moved(answer.points, axis, start, shifts), curves=in_order, categories=()
            )
    return None


def _moved(vertices: np.ndarray, axis: int, start: float, shifts: np.ndarray) -> np.ndarray:
    moved = vertices.copy()
    moved[:, axis] += shifts[(vertices[:, axis] - start).round().clip(0, len(shifts) - 1).astype(int)]
    return moved
