"""Answers as plain data. They travel as JSON, in the key and out of the grader's sandbox."""

from dataclasses import dataclass, fields
from typing import Any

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


@dataclass(frozen=True, eq=False)
class Plot:
    """What a figure shows, in data coordinates."""

    points: np.ndarray
    bars: np.ndarray
    curves: tuple[np.ndarray, ...] = ()
    guides: tuple[np.ndarray, ...] = ()  # Reference lines: they can match a curve, but are never required.
    colours: tuple[np.ndarray, ...] = ()


@dataclass(frozen=True)
class Form:
    """All that a student's notebook knows of a hidden answer."""

    description: str
    length: int | None = None


Answer = Missing | Unreadable | Table | Model | Plot | Form
_KINDS = {kind.__name__: kind for kind in (Missing, Unreadable, Table, Model, Plot, Form)}


def make_cells(numbers: np.ndarray, words: np.ndarray | str = "") -> np.ndarray:
    cells = np.empty(numbers.shape, CELL)
    cells["number"], cells["word"] = numbers, words
    return cells


def form_of(answer: Answer) -> Form:
    match answer:
        case Table(cells=cells) if cells.size == 1:
            single = "True or False" if answer.boolean else "a single number"
            return Form("a string" if cells["word"].item() else single)
        case Table(cells=cells) if cells.shape[1] == 1:
            # How many there are is often the very question, as in "which variables does the lasso keep?"
            return Form("a set of values") if answer.unordered else Form("a list of values", len(cells))
        case Table(cells=cells):
            return Form("a table", len(cells))
        case Model():
            return Form("a fitted model")
        case Plot():
            return Form("a figure")
        case Form():
            return answer
    return Form("no answer")


def encode_answer(answer: Answer, *, shorten: bool = False) -> dict[str, Any]:
    """`shorten` drops digits far below any tolerance, to keep the key in a notebook small."""

    def encode(value: Any) -> Any:
        if isinstance(value, tuple):
            return [encode(item) for item in value]
        if not isinstance(value, np.ndarray):
            return value
        if value.dtype == CELL:
            words = value["word"].ravel().tolist()
            return {**encode(value["number"]), "words": words if any(words) else None}
        numbers = value.ravel().tolist()
        if shorten:
            digits = 12 if value.size <= 200 else 7
            numbers = [float(f"{number:.{digits}g}") for number in numbers]
        return {"shape": value.shape, "numbers": numbers}

    encoded = {field.name: encode(getattr(answer, field.name)) for field in fields(answer)}
    return {"kind": type(answer).__name__, **encoded}


def decode_answer(encoded: dict[str, Any]) -> Answer:
    def decode(value: Any) -> Any:
        if isinstance(value, list):
            return tuple(decode(item) for item in value)
        if not isinstance(value, dict):
            return value
        numbers = np.array(value["numbers"], dtype=float).reshape(value["shape"])
        if "words" not in value:
            return numbers
        if value["words"] is None:
            return make_cells(numbers)
        return make_cells(numbers, np.array([*map(str, value["words"])], object).reshape(numbers.shape))

    return _KINDS[encoded["kind"]](
        **{name: decode(value) for name, value in encoded.items() if name != "kind"}
    )
