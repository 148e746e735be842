"""What Python hands to the interactive figures' scripts, where it is called `data`."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.discrete.discrete_model import Logit
from statsmodels.tools import add_constant

from regbook.datasets import load_counties, load_houses, load_penguins


def _points(x: pd.Series, y: pd.Series) -> list[dict[str, float]]:
    return [{"x": across, "y": up} for across, up in sorted(zip(x.tolist(), y.tolist(), strict=True))]


def _adelie_penguins(count: int) -> pd.DataFrame:
    return load_penguins().query("species == 'Adelie'").dropna().sample(count, random_state=3)


def ten_houses() -> dict[str, Any]:
    # A draw whose points all fit the axes and lie far enough apart for a finger.
    houses = load_houses().sample(10, random_state=555)
    return {"points": _points((houses["sqft_living"] / 1e3).round(2), (houses["price"] / 1e5).round(2))}


def fifteen_penguins() -> dict[str, Any]:
    penguins = _adelie_penguins(15)
    return {"points": _points(penguins["flipper_length_mm"], penguins["body_mass_g"])}


def critical_values() -> dict[str, Any]:
    """Two-sided critical values of t, by level in percent and then by degrees of freedom from 1."""
    freedom = np.arange(1, 99)
    return {
        str(level): stats.t.ppf(0.5 + level / 200, freedom).round(6).tolist() for level in (80, 90, 95, 99)
    }


def penguin_logit() -> dict[str, Any]:
    penguins = _adelie_penguins(40)
    mass, male = penguins["body_mass_g"] / 1000, (penguins["sex"] == "male").astype(int)
    # Uncentred, the two coefficients are so correlated that neither slider can be moved alone.
    centre = round(mass.mean(), 1)
    intercept, slope = Logit(male, add_constant(mass - centre)).fit(disp=False).params.round(6)
    return {"points": _points(mass, male), "centre": centre, "best": {"intercept": intercept, "slope": slope}}


def county_probabilities() -> dict[str, Any]:
    """Held-out counties' predicted probabilities of a Republican win, by the party that won."""
    counties = load_counties("2024").assign(log_income=lambda table: np.log(table["income"]))
    design = add_constant(counties[["unemployment", "log_income", "white", "log_density"]])
    won = counties["gop_win"]
    probability = Logit(won.iloc[::2], design.iloc[::2]).fit(disp=False).predict(design.iloc[1::2]).round(6)
    held_out = won.iloc[1::2]
    return {
        "negatives": probability[held_out == 0].tolist(),
        "positives": probability[held_out == 1].tolist(),
    }
