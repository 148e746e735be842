import matplotlib
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

import regbook


def test_figures_are_opaque_white_whatever_came_before():
    with matplotlib.rc_context({"figure.facecolor": "none", "axes.facecolor": "black"}):
        regbook.use_style()
        figure = Figure()
        axes = figure.subplots()
        assert figure.get_facecolor() == axes.get_facecolor() == (1, 1, 1, 1)
        assert to_rgba("C0") == to_rgba("#0072B2")


def test_matplotlib_accepts_every_line_of_the_style(caplog):
    with matplotlib.rc_context():
        regbook.use_style()
    assert not caplog.records
