import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from regbook import load_counties, load_houses, load_penguins, load_wages


@pytest.mark.parametrize("load", [load_counties, load_houses, load_penguins, load_wages])
def test_changing_a_table_does_not_change_the_next(load):
    table = load()
    before = table.copy()
    table.iloc[0] = table.iloc[1]
    table["extra"] = 1
    pd.testing.assert_frame_equal(load(), before)


def test_houses():
    houses = load_houses()
    assert houses.shape == (21613, 21)
    assert houses.notna().all(axis=None)
    assert houses["bedrooms"].max() == 33
    assert houses["date"].dt.strftime("%Y-%m").agg(["min", "max"]).tolist() == ["2014-05", "2015-05"]
    assert houses["waterfront"].dtype.kind == "i"


def test_wages_give_wooldridges_estimates():
    fit = smf.ols("np.log(wage) ~ educ + exper + tenure", load_wages()).fit()
    assert fit.nobs == 526
    np.testing.assert_allclose(fit.params, [0.284, 0.092, 0.0041, 0.022], atol=5e-4)


def test_wage_categories_match_the_sources_dummies():
    wages = load_wages()
    counts = {name: wages[name].value_counts().to_dict() for name in wages.columns[4:]}
    assert counts["gender"] == {"male": 274, "female": 252}
    assert counts["married"] == {"yes": 320, "no": 206}
    assert counts["occupation"] == {"professional": 193, "other": 171, "clerical": 88, "service": 74}
    assert counts["region"] == {"south": 187, "north_central": 132, "northeast": 118, "west": 89}
    assert sorted(counts["industry"].values()) == [23, 24, 53, 60, 79, 136, 151]


def test_penguins_keep_their_missing_values():
    penguins = load_penguins()
    assert penguins.shape == (344, 8)
    assert penguins[["bill_length_mm", "sex"]].isna().sum().tolist() == [2, 11]
