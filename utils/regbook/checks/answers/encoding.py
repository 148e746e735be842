"""Answers as JSON, in which they travel in a key and out of the grader's sandbox."""

import base64
from collections.abc import Callable
from typing import Any

import numpy as np

from regbook.checks.answers.kinds import (
    CELL,
    Answer,
    Form,
    Kind,
    Missing,
    Model,
    Plot,
    Table,
    Unreadable,
    make_cells,
)

Reader = Callable[[Any], Any]


def encode_answer(answer: Answer, *, shorten: bool = False) -> dict[str, Any]:
    """`shorten` drops digits far below any tolerance, to keep the key in a notebook small."""
    tag, readers = next((tag, readers) for tag, (kind, readers) in _FORMAT.items() if kind is type(answer))
    return {"kind": tag, **{name: _encode(getattr(answer, name), shorten) for name in readers}}


def decode_answer(encoded: Any) -> Answer:
    """Raises ValueError for anything that `encode_answer` cannot have written."""
    try:
        kind, readers = _FORMAT[encoded["kind"]]
        return kind(**{name: readers[name](value) for name, value in encoded.items() if name != "kind"})
    except (AttributeError, KeyError, OverflowError, TypeError) as error:
        raise ValueError(f"this is no encoded answer ({type(error).__name__})") from error


def _encode(value: Any, shorten: bool) -> Any:
    if isinstance(value, tuple):
        return [_encode(item, shorten) for item in value]
    if not isinstance(value, np.ndarray):
        return value
    if value.dtype == CELL:
        words = value["word"].ravel().tolist()
        return {**_encode(value["number"], shorten), "words": words if any(words) else None}
    if not shorten:  # Far quicker to write and read than decimals.
        return {"shape": list(value.shape), "bytes": base64.b64encode(value.astype("<f8").tobytes()).decode()}
    digits = 12 if value.size <= 200 else 7
    numbers = [float(f"{number:.{digits}g}") for number in value.ravel().tolist()]
    return {"shape": list(value.shape), "numbers": numbers}


def _of(*types: type) -> Reader:
    def read(value: Any) -> Any:
        if type(value) not in types:
            raise ValueError(f"expected {types[0].__name__}, got {type(value).__name__}")
        return value

    return read


def _optional(read: Reader) -> Reader:
    return lambda value: None if value is None else read(value)


def _many(read: Reader) -> Reader:
    return lambda values: tuple(map(read, _of(list)(values)))


def _named(read: Reader) -> Reader:
    return lambda values: {name: read(value) for name, value in _of(dict)(values).items()}


def _count(value: Any) -> int:
    if not 0 <= _of(int)(value) < 10**15:
        raise ValueError("expected a count")
    return value


def _array(dimensions: int, width: int | None = None) -> Reader:
    def read(value: Any) -> np.ndarray:
        if "bytes" in value:
            numbers = np.frombuffer(base64.b64decode(value["bytes"]), "<f8")
        else:
            numbers = _of(list)(value["numbers"])
        array = np.array(numbers, dtype=float).reshape(value["shape"])
        # An empty array may claim any length.
        if array.ndim != dimensions or max(array.shape) > max(array.size, 10**6):
            raise ValueError(f"expected an array of {dimensions} dimensions")
        if width and array.shape[-1] != width:
            raise ValueError(f"expected an array of width {width}")
        return array

    return read


def _points(value: Any) -> np.ndarray:
    points = _array(2, width=2)(value)
    if not np.isfinite(points).all():
        raise ValueError("expected finite points")
    return points


def _cells(value: Any) -> np.ndarray:
    numbers = _array(2)(value)
    if value["words"] is None:
        return make_cells(numbers)
    return make_cells(numbers, np.array(_texts(value["words"]), object).reshape(numbers.shape))


_text, _flag, _number = _of(str), _of(bool), _of(float)
_vector, _summary = _array(1), _array(1, width=4)
_texts = _many(_text)

# The format: each kind's tag, its fields, and how each is read. An absent field has its default.
_FORMAT: dict[str, tuple[Any, dict[str, Reader]]] = {
    "Missing": (Missing, {"reason": _text}),
    "Unreadable": (Unreadable, {"reason": _text}),
    "Table": (
        Table,
        {
            "cells": _cells,
            "rows": _optional(_texts),
            "columns": _optional(_texts),
            "unordered": _flag,
            "boolean": _flag,
            "exempt": _texts,
            "ill_conditioned": _flag,
            "roughly_fitted": _flag,
        },
    ),
    "Model": (
        Model,
        {
            "name": _text,
            "terms": _texts,
            "estimates": _optional(_vector),
            "scaled_estimates": _optional(_vector),
            "errors": _optional(_vector),
            "errors_count": _flag,
            "row_count": _optional(_count),
            "rank_deficient": _flag,
            "ill_conditioned": _flag,
            "roughly_fitted": _flag,
            "library": _text,
            "family": _text,
            "settings": _named(_text),
            "steps": _texts,
            "is_fitted": _flag,
            "penalised": _flag,
            "converged": _flag,
            "error_kind": _text,
            "degrees_of_freedom": _optional(_number),
            "statistics": _named(_number),
            "column_count": _optional(_count),
            "spectrum": _optional(_vector),
            "outcome": _optional(_summary),
            "columns": _optional(_array(2, width=4)),
            "fitted_values": _optional(_summary),
            "weights": _optional(_summary),
            "offset": _optional(_summary),
        },
    ),
    "Plot": (
        Plot,
        {
            "points": _points,
            "bars": _vector,
            "curves": _many(_points),
            "curve_labels": _texts,
            "guides": _many(_points),
            "reference_lines": _many(_points),
            "band_edges": _many(_points),
            "has_legend": _flag,
            "colours": _many(_vector),
            "panel_sizes": _many(_count),
            "layer_sizes": _many(_count),
            "out_of_view": _count,
            "bar_labels": _texts,
            "bar_set_sizes": _many(_count),
            "axis_labels": _texts,
            "colour_centre": _optional(_number),
            "horizontal_bars": _flag,
            "histograms": _many(_points),
            "group_labels": _texts,
            "groups": _many(_array(1, width=3)),
            "categories": _many(_texts),
            "point_colour_count": _count,
            "first_category": _many(_number),
            "log_axes": _texts,
            "positive_axes": _texts,
        },
    ),
    "Form": (Form, {"holds": Kind, "length": _optional(_count)}),
}
