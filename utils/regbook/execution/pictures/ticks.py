"""Draw a plain axis with one tick that is moved along it.

matplotlib builds six artists for each tick and lays out each label three times, which is half the time of
a picture. Its further ticks are copies of the first, so the picture is the same.
"""

import contextlib
import re
from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.axis import Axis, XAxis, YAxis
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator
from matplotlib.transforms import Bbox


@contextlib.contextmanager
def quick_ticks(figure: Figure) -> Iterator[None]:
    # The labels of several panels may have been aligned with each other.
    panels = [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]
    plain = [axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis) if _is_plain(axis)]
    with contextlib.ExitStack() as stack:
        for axis in plain if len(panels) == 1 else ():
            vars(axis)["draw"] = partial(_draw, axis)
            stack.callback(vars(axis).pop, "draw")
        yield


def _is_plain(axis: Axis) -> bool:
    return (
        type(axis) in (XAxis, YAxis)
        and axis.get_visible()
        and axis.axes.name == "rectilinear"
        and axis.get_scale() == "linear"
        and getattr(axis, "_autolabelpos", False)
        and len(axis.majorTicks) == 1  # Further ones may have looks of their own.
        and isinstance(axis.get_minor_locator(), NullLocator)
    )


def _draw(axis: XAxis | YAxis, renderer: RendererBase) -> None:
    places, formatter = axis.get_majorticklocs(), axis.get_major_formatter()
    texts = formatter.format_ticks(list(places))
    if len(places) and formatter.get_offset():
        return type(axis).draw(axis, renderer)

    tick, side = axis.majorTicks[0], axis.get_label_position()
    is_first_side = side in ("bottom", "left")
    mark, label = (tick.tick1line, tick.label1) if is_first_side else (tick.tick2line, tick.label2)
    low, high = np.sort(axis.get_view_interval())
    slack = 1e-10 * (high - low)
    shown = [
        (place, text)
        for place, text in zip(places, texts, strict=True)
        if low - slack <= place <= high + slack
    ]
    pixels_a_point = axis.axes.figure.dpi / 72
    marks = pixels_a_point * tick.get_tick_padding() if shown and mark.get_visible() else 0
    boxes, measured = [axis.axes.bbox.padded(marks)], set()
    for place, text in shown:
        tick.update_position(place)
        tick.label1.set_text(text)
        tick.label2.set_text(text)
        tick.draw(renderer)
        if (shape := re.sub(r"\d", "0", text)) not in measured and label.get_visible():
            measured.add(shape)  # Digits have one width.
            boxes.append(label.get_window_extent(renderer))

    beyond = Bbox.union(boxes).padded(pixels_a_point * axis.labelpad)
    edge = {"bottom": beyond.y0, "top": beyond.y1, "left": beyond.x0, "right": beyond.x1}[side]
    (axis.label.set_y if isinstance(axis, XAxis) else axis.label.set_x)(edge)
    return axis.label.draw(renderer)
