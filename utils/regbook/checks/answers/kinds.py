"""The kinds of answer."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

MAX_VALUES = 200_000

# A cell of a table is a number (its word is empty) or a word (its number is 0).
CELL = np.dtype([("number", float), ("word", object)])
Labels = tuple[str, ...] | None


@dataclass(frozen=True)
class Missing:
    """Not attempted. A `reason` continues a sentence that starts with the answer's name."""

    reason: str = "has no value yet"


@dataclass(frozen=True)
class Unreadable:
    """Attempted, but nothing that could be compared."""

    reason: str


@dataclass(frozen=True, eq=False)
class Table:
    """A number or string (one cell), a vector (one column) or a table."""

    cells: np.ndarray
    rows: Labels = None
    columns: Labels = None
    unordered: bool = False
    boolean: bool = False
    exempt: tuple[str, ...] = ()  # The demands that the prompt makes of another value, not of this one.
    ill_conditioned: bool = False  # The notebook holds a fit that depends on scikit-learn's version.
    roughly_fitted: bool = False  # It holds one whose solver stops short of the maximum.

    def __post_init__(self) -> None:
        for labels, length in zip((self.rows, self.columns), self.cells.shape, strict=True):
            if labels is not None and len(labels) != length:
                raise ValueError("a table has one label for each row or column")


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted model of either library."""

    name: str
    terms: tuple[str, ...] = ()
    estimates: np.ndarray | None = None
    scaled_estimates: np.ndarray | None = None  # In the units of a pipeline's scaler.
    errors: np.ndarray | None = None
    errors_count: bool = False
    row_count: int | None = None
    rank_deficient: bool = False
    ill_conditioned: bool = False
    roughly_fitted: bool = False
    # How it was made. A key of format 1 has none of this.
    library: str = ""
    family: str = ""
    settings: dict[str, str] = field(default_factory=dict)
    steps: tuple[str, ...] = ()  # The classes of a pipeline, in order.
    is_fitted: bool = True
    penalised: bool = False
    converged: bool = True
    error_kind: str = ""
    degrees_of_freedom: float | None = None  # None if its tests use the normal distribution.
    statistics: dict[str, float] = field(default_factory=dict)
    column_count: int | None = None
    spectrum: np.ndarray | None = None  # The singular values of its predictors.
    # Its data, each column as its mean, standard deviation, least and greatest value.
    outcome: np.ndarray | None = None
    columns: np.ndarray | None = None
    fitted_values: np.ndarray | None = None
    weights: np.ndarray | None = None
    offset: np.ndarray | None = None

    def __post_init__(self) -> None:
        for values in (self.errors, self.scaled_estimates):
            if values is not None and (self.estimates is None or values.shape != self.estimates.shape):
                raise ValueError("a model has one standard error for each estimate")


@dataclass(frozen=True, eq=False)
class Plot:
    """What a figure shows, in data coordinates."""

    points: np.ndarray
    bars: np.ndarray
    curves: tuple[np.ndarray, ...] = ()
    curve_labels: tuple[str, ...] = ()  # What a legend calls each curve, if anything.
    group_labels: tuple[str, ...] = ()  # What it calls each colour of points or bars.
    groups: tuple[np.ndarray, ...] = ()  # A few numbers by which each of those is known.
    guides: tuple[np.ndarray, ...] = ()  # Reference lines and error bars. They can match a curve.
    reference_lines: tuple[np.ndarray, ...] = ()  # Those of the guides that run from edge to edge.
    band_edges: tuple[np.ndarray, ...] = ()
    has_legend: bool = False
    colours: tuple[np.ndarray, ...] = ()
    point_colour_count: int = 0
    panel_sizes: tuple[int, ...] = ()  # How many of the points each panel holds.
    layer_sizes: tuple[int, ...] = ()  # And how many each call drew.
    out_of_view: int = 0  # How many of them lie beyond the limits of their axes.
    bar_labels: tuple[str, ...] = ()
    bar_set_sizes: tuple[int, ...] = ()  # How many of the bars each call drew.
    histograms: tuple[np.ndarray, ...] = ()  # Of bars that touch, the middle and the height of each.
    categories: tuple[tuple[str, ...], ...] = ()  # The names along each axis, one apart.
    first_category: tuple[float, ...] = ()  # Where on each axis the first of them stands.
    axis_labels: tuple[str, ...] = ()
    colour_centre: float | None = None
    horizontal_bars: bool = False
    log_axes: tuple[str, ...] = ()  # Which of "horizontal" and "vertical" are logarithmic in some panel.
    positive_axes: tuple[str, ...] = ()  # Those of them that cannot show a negative value, as `symlog` can.

    def __post_init__(self) -> None:
        if self.bar_labels and len(self.bar_labels) != len(self.bars):
            raise ValueError("a figure has one label for each bar")
        if self.curve_labels and len(self.curve_labels) != len(self.curves):
            raise ValueError("a figure has one label for each curve")
        if len(self.group_labels) != len(self.groups):
            raise ValueError("a figure has one label for each group")


class Kind(StrEnum):
    NUMBER = "number"
    TRUTH = "truth"
    STRING = "string"
    SET = "set"
    VECTOR = "vector"
    TABLE = "table"
    MODEL = "model"
    ESTIMATOR = "estimator"
    FIGURE = "figure"
    NOTHING = "nothing"


_DESCRIPTIONS = {
    Kind.NUMBER: "a single number",
    Kind.TRUTH: "True or False",
    Kind.STRING: "a string",
    Kind.SET: "a set of values",
    Kind.VECTOR: "a list of values",
    Kind.TABLE: "a table",
    Kind.MODEL: "a fitted model",
    Kind.ESTIMATOR: "a scikit-learn model",
    Kind.FIGURE: "a figure",
    Kind.NOTHING: "no answer",
}


@dataclass(frozen=True)
class Form:
    """All that a student's notebook knows of a hidden answer."""

    holds: Kind
    length: int | None = None

    def __str__(self) -> str:
        return _DESCRIPTIONS[self.holds]


Answer = Missing | Unreadable | Table | Model | Plot | Form


def make_cells(numbers: np.ndarray, words: np.ndarray | str = "") -> np.ndarray:
    cells = np.empty(numbers.shape, CELL)
    cells["number"], cells["word"] = numbers, words
    return cells


def form_of(answer: Answer) -> Form:
    match answer:
        case Table(cells=cells) if cells.size == 1:
            single = Kind.TRUTH if answer.boolean else Kind.NUMBER
            return Form(Kind.STRING if cells["word"].item() else single)
        case Table(cells=cells) if cells.shape[1] == 1:
            # How many there are is often the very question, as in "which variables does the lasso keep?"
            return Form(Kind.SET) if answer.unordered else Form(Kind.VECTOR, len(cells))
        case Table(cells=cells):
            return Form(Kind.TABLE, len(cells))
        case Model():
            return Form(Kind.MODEL if answer.is_fitted else Kind.ESTIMATOR)
        case Plot():
            return Form(Kind.FIGURE)
        case Form():
            return answer
    return Form(Kind.NOTHING)
