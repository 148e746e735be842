"""A matplotlib backend that sets plain text from glyphs that it keeps. All else is drawn by Agg.

Agg has FreeType load each glyph anew, three times for every label.
"""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.font_manager import FontProperties, findfont
from PIL import Image, ImageDraw, ImageFont

# Other scripts may need shaping, or a second font.
_PLAIN_TEXT = re.compile(r"[ -~−²]{1,200}")
_SIZES = range(6, 40)  # In pixels.


class _Glyph(NamedTuple):
    ink: np.ndarray
    left: int  # From the pen.
    top: int  # Down from the baseline.
    advance: float


class _Line(NamedTuple):
    ink: np.ndarray
    descent: int


class _Renderer(RendererAgg):
    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        if ismath or (line := self._line(s, prop)) is None:
            return super().get_text_width_height_descent(s, prop, ismath)
        return line.ink.shape[1], line.ink.shape[0], line.descent

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        is_near = max(abs(x), abs(y)) < 2**16  # An image's place must fit a C integer.
        if ismath or angle not in (0, 90) or not is_near or (line := self._line(s, prop)) is None:
            return super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        ink, left, bottom = line.ink, x, self.height - y - line.descent
        if angle == 90:
            ink, left, bottom = np.rot90(ink), x + line.descent - len(ink), self.height - y
        *colour, opacity = gc.get_rgb()
        image = np.empty((*ink.shape, 4), np.uint8)
        image[..., :3], image[..., 3] = np.multiply(colour, 255), ink[::-1] * opacity
        solid = self.new_gc()
        solid.copy_properties(gc)
        solid.set_alpha(1)  # The image holds the opacity already.
        return self.draw_image(solid, round(left), round(bottom), image)

    def _line(self, text: str, font: FontProperties) -> _Line | None:
        size = self.points_to_pixels(font.get_size_in_points())
        if not (_PLAIN_TEXT.fullmatch(text) and text.strip() and round(size) in _SIZES):
            return None
        return _set_line(text, findfont(font), size)


class FigureCanvas(FigureCanvasAgg):
    def get_renderer(self) -> RendererAgg:
        if not hasattr(self, "renderer") or self._measures != self._wanted_measures:
            self._measures: tuple[int, int, float] = self._wanted_measures
            self.renderer = _Renderer(*self._measures)
        return self.renderer

    @property
    def _wanted_measures(self) -> tuple[int, int, float]:
        return *self.get_width_height(physical=True), self.figure.dpi


@lru_cache(maxsize=1000)
def _set_line(text: str, font_file: str, size: float) -> _Line:
    glyphs = [_glyph(character, font_file, size) for character in text]
    pens = np.cumsum([0, *(glyph.advance for glyph in glyphs)])
    lefts = [round(pen) + glyph.left for pen, glyph in zip(pens, glyphs, strict=False)]
    start, top = min(0, *lefts), min(glyph.top for glyph in glyphs)
    end = max(left + glyph.ink.shape[1] for left, glyph in zip(lefts, glyphs, strict=True))
    descent = max(glyph.top + len(glyph.ink) for glyph in glyphs)
    ink = np.zeros((descent - top, end - start), np.uint8)
    for left, glyph in zip(lefts, glyphs, strict=True):
        place = ink[glyph.top - top :, left - start :][: glyph.ink.shape[0], : glyph.ink.shape[1]]
        np.maximum(place, glyph.ink, out=place)
    return _Line(ink, descent)


@lru_cache(maxsize=5000)
def _glyph(character: str, font_file: str, size: float) -> _Glyph:
    font = _font(font_file, size)
    left, top, right, bottom = map(int, font.getbbox(character, anchor="ls"))
    image = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(image).text((-left, -top), character, fill=255, font=font, anchor="ls")
    return _Glyph(np.asarray(image), left, top, font.getlength(character))


@lru_cache(maxsize=20)
def _font(file: str, size: float) -> ImageFont.FreeTypeFont:
    with Path(file).open("rb") as content:  # It is read whole. Forks would share an open file's position.
        return ImageFont.truetype(content, size, layout_engine=ImageFont.Layout.BASIC)
