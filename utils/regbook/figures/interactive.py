"""Figures to play with, in plain SVG and JavaScript: they need no kernel and make no request.

least-squares  Drag ten real house sales (price on living area); the line, its intercept and slope, SST, SSR,
               SSE and R² follow. A switch draws the residuals, the explained or the total deviations.
leverage       Drag one invented penguin among 15 real ones (mass on flipper length), or pick one of three
               places for it; see the lines with and without it, its leverage, residual and Cook's distance.
coverage       Draw 1 or 100 more simulated samples from y = 2 + 0.5x + error, and count the slope intervals
               that cover 0.5. Set the sample size (5 to 100), the error's SD and the level (80 to 99%).
overfitting    Slide a polynomial's degree (0 to 14) and the training size (15 to 100) on a simulated sine
               wave, or draw a new sample; see the fit, and training and test RMSE at every degree.
likelihood     Set the intercept and slope of a logit of sex on centred body mass, for 40 real penguins, by
               slider or on the log-likelihood's contour map; a button goes to the maximum.
threshold      Slide the threshold of a logit of a Republican win in 2024, on held-out counties; see the
               confusion matrix, accuracy, precision, recall, false positive rate and the ROC curve.

Each has a Reset button. Its script is web/NAME.js, which runs after those in web/shared/.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from regbook.errors import RegbookError
from regbook.figures import interactive_data

WEB = Path(__file__).with_name("web")
SHARED_SCRIPTS = ("page", "plot", "controls", "statistics")


@dataclass(frozen=True, repr=False)
class InteractiveFigure:
    """Shows itself when it is the last value of a notebook cell."""

    name: str
    title: str
    instruction: str
    source: str
    data: Callable[[], dict[str, Any]] = dict

    def __repr__(self) -> str:
        return f"Interactive figure: {self.title}. Run this cell in JupyterLab or Colab to play with it."

    def _repr_html_(self) -> str:
        # The frame keeps the figure's styles and keys apart from the notebook's, and sets its own height.
        # The text inside it shows only where frames are stripped, as in a notebook that is not yet trusted.
        return (
            f'<iframe class="regbook-figure" title="Interactive figure: {escape(self.title)}" '
            'style="display: block; width: 100%; max-width: 52rem; height: 40rem; border: 0" '
            f'srcdoc="{escape(self._page())}">{escape(repr(self))}</iframe>'
        )

    def _page(self) -> str:
        scripts = [*(f"shared/{name}.js" for name in SHARED_SCRIPTS), f"{self.name}.js"]
        return Template(_read("shared/page.html")).substitute(
            title=escape(self.title),
            instruction=escape(self.instruction),
            source=escape(self.source),
            style=_read("shared/page.css"),
            data=json.dumps(self.data(), separators=(",", ":")),
            script="\n".join(map(_read, scripts)),
        )


def _read(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


FIGURES = (
    InteractiveFigure(
        "least-squares",
        title="The least-squares line and its sums of squares",
        instruction="Drag any point, or Tab to it and use the arrow keys.",
        source="The points start at ten house sales in King County, Washington, 2014–15.",
        data=interactive_data.ten_houses,
    ),
    InteractiveFigure(
        "leverage",
        title="How far one point can pull the line",
        instruction="Drag the large point, or Tab to it and use the arrow keys.",
        source="Fifteen Adélie penguins measured near Palmer Station, Antarctica. The sixteenth is invented.",
        data=interactive_data.fifteen_penguins,
    ),
    InteractiveFigure(
        "coverage",
        title="How often a confidence interval covers the true slope",
        instruction="Draw more samples and count the intervals that miss.",
        source="Simulated data: y = 2 + 0.5x + a normal error, at evenly spaced x.",
        data=interactive_data.critical_values,
    ),
    InteractiveFigure(
        "overfitting",
        title="Polynomial degree against training and test error",
        instruction="Raise the degree and watch the two errors part.",
        source="Simulated data: y = sin(2πx) + a normal error with SD 0.3, at evenly spaced x. "
        "The test sample has 200 points.",
    ),
    InteractiveFigure(
        "likelihood",
        title="Fitting a logit by maximum likelihood",
        instruction="Move the sliders, or the point on the map, to raise the log-likelihood.",
        source="Forty Adélie penguins measured near Palmer Station, Antarctica.",
        data=interactive_data.penguin_logit,
    ),
    InteractiveFigure(
        "threshold",
        title="The threshold, the confusion matrix and the ROC curve",
        instruction="Move the threshold: a county at or above it is predicted Republican (positive).",
        source="US counties, 2024. A logit on unemployment, log income, white share and log density, all "
        "years older than the vote, was fitted to every second county. These are the others.",
        data=interactive_data.county_probabilities,
    ),
)


def explore(name: str) -> InteractiveFigure:
    """An interactive figure, shown when this call is the last line of a cell.

    `name` is "least-squares", "leverage", "coverage", "overfitting", "likelihood" or "threshold".
    """
    for figure in FIGURES:
        if figure.name == name:
            return figure
    names = ", ".join(repr(figure.name) for figure in FIGURES)
    raise RegbookError(f"There is no interactive figure called {name!r}. Choose one of {names}.")
