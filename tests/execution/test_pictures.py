import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

import regbook
from regbook.execution.pictures import lettering, png_of
from regbook.execution.pictures.png import encode_png
from regbook.execution.pictures.ticks import quick_ticks


def pixels_of(figure, **settings):
    raw = io.BytesIO()
    figure.savefig(raw, format="rgba", **settings)
    return np.frombuffer(raw.getvalue(), np.uint8).reshape(-1, int(figure.bbox.width), 4)


@pytest.mark.parametrize("label", ["short", "a label that reaches far beyond the edge of the figure"])
def test_the_picture_shows_all_that_a_kernels_would(label):
    figure = Figure(dpi=80)
    figure.subplots().barh([label, "b"], [1, 2])
    kernels = io.BytesIO()
    figure.savefig(kernels, format="png", bbox_inches="tight")
    assert Image.open(io.BytesIO(png_of(figure))).size == pytest.approx(Image.open(kernels).size, abs=12)


def test_an_empty_figure_gives_no_picture():
    assert png_of(Figure()) is None


def test_a_png_keeps_every_pixel():
    pixels = np.random.default_rng(0).integers(256, size=(7, 9, 4), dtype=np.uint8)[1:, 2:]
    assert np.array_equal(Image.open(io.BytesIO(encode_png(pixels))), pixels)


CHANGES = {
    "none": lambda axes: None,
    "grid": lambda axes: axes.grid(),
    "inverted": lambda axes: axes.invert_yaxis(),
    "on the right": lambda axes: (axes.yaxis.tick_right(), axes.yaxis.set_label_position("right")),
    "turned labels": lambda axes: axes.tick_params(labelrotation=45),
    "no labels": lambda axes: axes.tick_params(labelbottom=False, labelleft=False),
    "no ticks": lambda axes: axes.set_xticks([]),
    "one red label": lambda axes: axes.get_xticklabels()[2].set_color("red"),
    "logarithmic": lambda axes: axes.set_xscale("log"),
    "minor ticks": lambda axes: axes.minorticks_on(),
    "an offset": lambda axes: axes.set_ylim(0, 4e9),
    "a placed label": lambda axes: axes.yaxis.set_label_coords(0.5, 0.5),
    "a moved spine": lambda axes: axes.spines["left"].set_position(("outward", 20)),
    "a hidden axis": lambda axes: axes.xaxis.set_visible(False),
    "dates": lambda axes: axes.plot(pd.date_range("2020", periods=3), [1, 2, 3]),
    "a twin": lambda axes: axes.twinx().plot([1, 2], [5, 6]),
    "a colour bar": lambda axes: axes.figure.colorbar(axes.scatter([1, 2], [1, 2], c=[0, 9]), label="z"),
    "a map": lambda axes: regbook.county_map(["01001", "01003"], [0, 1], "z", ax=axes),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_quick_ticks_draw_what_matplotlib_does(change):
    def drawing():
        axes = Figure((3, 2.5), dpi=60).add_axes((0.3, 0.3, 0.45, 0.6), xlabel="x", ylabel="y")
        axes.plot([1, 2, 300], [-0.25, 0.5, 0.1])
        change(axes)
        return axes.figure

    with quick_ticks(figure := drawing()):
        quick = pixels_of(figure)
    # A label may stand a fraction of a pixel away.
    assert np.abs(quick.astype(int) - pixels_of(drawing())).max() < 40
    assert np.array_equal(pixels_of(figure), pixels_of(drawing()))


@pytest.mark.parametrize("angle", [0, 90, 30])
@pytest.mark.parametrize("text", ["Share (g/y), −0.25", "_", "two\nlines", "$R^2$", "Größe β", " "])
def test_text_stands_where_matplotlib_puts_it(text, angle):
    figure = Figure((3, 3), dpi=90)
    figure.text(0.5, 0.5, text, rotation=angle, ha="center", color="red", alpha=0.5)
    ours, theirs = pixels_of(figure, backend=f"module://{lettering.__name__}"), pixels_of(figure)

    def outline(pixels):
        places = np.argwhere(pixels[..., 1] < 240)
        return [*places.min(axis=0, initial=999), *places.max(axis=0, initial=0)]

    assert outline(ours) == pytest.approx(outline(theirs), abs=4)
    assert ours[..., 0].min() == 255 and ours[..., 1].min() >= 126
