"""A figure as a PNG, drawn once. A notebook's kernel draws it twice, the first time to find its margins."""

import io

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from regbook.execution.pictures import lettering
from regbook.execution.pictures.png import encode_png
from regbook.execution.pictures.ticks import quick_ticks

_BACKEND = f"module://{lettering.__name__}"
_HIGHEST_DPI = 80
_ROOM = 0.4  # Inches around the figure, for labels that stick out.
_MARGIN = 8  # Pixels that are left around the drawing.


def png_of(figure: Figure) -> bytes | None:
    """None for an empty figure."""
    if not (figure.axes or figure.lines or figure.images or figure.texts):
        return None
    dpi = min(figure.dpi, _HIGHEST_DPI)
    if (pixels := _cropped_pixels(figure, dpi)) is not None:
        return encode_png(pixels)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=dpi, bbox_inches="tight")
    return picture.getvalue()


def _cropped_pixels(figure: Figure, dpi: float) -> np.ndarray | None:
    """None if something reaches the edge of the room, and so may go on beyond it."""
    width, height = (int((inches + 2 * _ROOM) * dpi) for inches in figure.get_size_inches())
    # Half a pixel more, so that no rounding takes one off.
    area = Bbox.from_bounds(-_ROOM, -_ROOM, (width + 0.5) / dpi, (height + 0.5) / dpi)
    raw = io.BytesIO()
    with quick_ticks(figure):
        figure.savefig(raw, format="rgba", dpi=dpi, bbox_inches=area, transparent=False, backend=_BACKEND)
    colours = np.frombuffer(raw.getbuffer(), np.uint32).reshape(height, width)
    is_ink = colours != colours[0, 0]
    rows, columns = np.flatnonzero(is_ink.any(axis=1)), np.flatnonzero(is_ink.any(axis=0))
    if not rows.size:
        return None
    top, bottom = rows[0] - _MARGIN, rows[-1] + _MARGIN
    left, right = columns[0] - _MARGIN, columns[-1] + _MARGIN
    if min(top, left) < 0 or bottom > height or right > width:
        return None
    return colours.view(np.uint8).reshape(height, width, 4)[top:bottom, left:right]
