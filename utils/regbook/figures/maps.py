"""A map of the contiguous United States with each county coloured by a value."""

from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import Normalize
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from regbook.errors import RegbookError
from regbook.locations import TABLES

_NO_SHAPE = Path(np.empty((0, 2)))
_NO_VALUE_COLOUR = "0.8"


def county_map(
    fips: ArrayLike, values: ArrayLike, label: str = "", center: float | None = None, ax: Axes | None = None
) -> Axes:
    """Colour each county by its value, and return the axes.

    `fips` and `values` are paired by position, and `label` names the colour bar. With `center`, values above
    it are red and values below it blue, on one scale. The scale leaves out the most extreme 2% of the values,
    which take its end colours. Counties with no value are grey. A county that the map lacks, such as one in
    Alaska, is counted in a note beneath it.
    """
    value_of = _paired(fips, values)
    counties, borders = _shapes()
    has_shape = np.array([code in counties for code in value_of.index.tolist()])
    shown = value_of[has_shape & np.isfinite(value_of)]
    if not has_shape.any():
        raise RegbookError(
            "None of these FIPS codes is a county of the contiguous United States. Pass the table's `fips` "
            "column, not its index."
        )
    if shown.empty:
        raise RegbookError("county_map has nothing to draw: every value is missing or infinite.")

    if ax is None:
        width = plt.rcParams["figure.figsize"][0]
        ax = plt.figure(figsize=(width, 0.56 * width)).add_axes((0.01, 0.02, 0.96, 0.88))
    low, high = _colour_limits(shown.to_numpy(), center)
    # The checker reads this collection's array: one value for each county given, in the order of the codes.
    coloured = PathCollection(
        [counties.get(code, _NO_SHAPE) for code in value_of.index.tolist()],
        array=np.ma.masked_invalid(value_of.to_numpy()),
        cmap="viridis" if center is None else "RdBu_r",
        norm=Normalize(low, high),
    )
    without_value = sorted(counties.keys() - set(shown.index.tolist()))
    grey = PathCollection([counties[code] for code in without_value], facecolors=_NO_VALUE_COLOUR)
    for layer in (coloured, grey):
        # Smoothed edges would let the background through between neighbours.
        layer.set(linewidth=0, antialiased=False, snap=False, in_layout=False)
        ax.add_collection(layer, autolim=False)
    ax.add_artist(
        PathPatch(borders, fill=False, edgecolor="0.25", linewidth=0.4, snap=False, in_layout=False)
    )

    (west, south), (east, north) = np.min(borders.vertices, axis=0), np.max(borders.vertices, axis=0)
    margin = 0.005 * (east - west)
    ax.set(xlim=(west - margin, east + margin), ylim=(south - margin, north + margin), aspect="equal")
    ax.set_axis_off()
    extend = ["neither", "min", "max", "both"][int(shown.min() < low) + 2 * int(shown.max() > high)]
    ax.figure.colorbar(coloured, ax=ax, label=label, extend=extend, fraction=0.12, shrink=0.75, pad=0.02)

    notes = ["Grey: no value"] if without_value else []
    if not has_shape.all():
        notes.append(f"Off the map: {(~has_shape).sum():,}")
    ax.text(0, 0, "\n".join(notes), transform=ax.transAxes, fontsize="x-small", color="0.3", va="bottom")
    return ax


def _paired(fips: ArrayLike, values: ArrayLike) -> pd.Series:
    """The values, indexed and sorted by FIPS code."""
    if isinstance(fips, pd.Series) and isinstance(values, pd.Series):
        same_rows = len(fips) == len(values) and fips.index.isin(values.index).all()
        if same_rows and not fips.index.equals(values.index):
            raise RegbookError(
                "`fips` and `values` have the same row labels in different orders. To pair them by label, "
                "pass `values.loc[fips.index]`; to pair them by position, `values.to_numpy()`."
            )
    codes, numbers = _column(fips, "fips"), _column(values, "values")
    if len(codes) != len(numbers):
        raise RegbookError(
            f"county_map got {len(codes):,} FIPS codes and {len(numbers):,} values. Take both from the same "
            "rows: values for a test sample need that sample's `fips`."
        )
    if (codes % 1 != 0).any():
        raise RegbookError(
            f"{codes[codes % 1 != 0].iloc[0]} is not a FIPS code. The codes come first: "
            "county_map(fips, values)."
        )
    value_of = numbers.set_axis(codes.astype("int64")).sort_index()
    if value_of.index.has_duplicates:
        repeated = value_of.index[value_of.index.duplicated()][0]
        raise RegbookError(f"`fips` holds {repeated:05d} more than once. Give one value for each county.")
    return value_of


def _column(data: ArrayLike, name: str) -> pd.Series:
    array = np.asarray(data)
    if array.ndim == 0 or array.size != len(array):
        raise RegbookError(
            f"`{name}` must be one column with a row for each county, not of shape {array.shape}."
        )
    try:
        return pd.to_numeric(pd.Series(array.ravel())).astype(float)
    except (TypeError, ValueError) as error:
        raise RegbookError(f"`{name}` holds something that is not a number: {error}.") from None


def _colour_limits(values: np.ndarray, center: float | None) -> tuple[float, float]:
    if center is None:
        low, high = np.percentile(values, [1, 99])
        return (low, high) if low < high else (values.min(), values.max())
    distances = np.abs(values - center)
    reach = np.percentile(distances, 98) or distances.max() or 1
    return center - reach, center + reach


@cache
def _shapes() -> tuple[dict[int, Path], Path]:
    """Each county's outline by FIPS code, and the states' outlines as one path, in an Albers projection."""
    fips, starts, x, y = pd.read_csv(TABLES / "shapes.csv.gz", encoding="utf-8").to_numpy().T
    points = np.column_stack([x, y]).astype(float)
    steps = np.where(starts, Path.MOVETO, Path.LINETO).astype(Path.code_type)
    codes, firsts, counts = np.unique(fips, return_index=True, return_counts=True)
    counties = {
        int(code): Path(points[first : first + count], steps[first : first + count], readonly=True)
        for code, first, count in zip(codes, firsts, counts, strict=True)
        if code > 1000
    }
    return counties, Path(points[fips < 1000], steps[fips < 1000], readonly=True)
