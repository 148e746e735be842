"""The tables that ship with the package. Each is parsed once, and every call returns a copy of its own."""

from functools import cache

import pandas as pd

from regbook.locations import TABLES


@cache
def _parsed(name: str) -> pd.DataFrame:
    table = pd.read_csv(TABLES / name, dtype={"fips": str}, encoding="utf-8")
    if "date" in table:
        table["date"] = pd.to_datetime(table["date"])
    return table


def load_counties_2024() -> pd.DataFrame:
    return _parsed("counties_2024.csv").copy()


def load_houses() -> pd.DataFrame:
    """21,613 house sales in King County, Washington, from May 2014 to May 2015.

    `price` is in dollars and the `sqft_` columns in square feet. `waterfront` is 0 or 1. `zipcode` is stored
    as a number but is a category. One house is recorded with 33 bedrooms.
    """
    return _parsed("houses.csv.gz").copy()


def load_wages() -> pd.DataFrame:
    """526 workers from the 1976 US Current Population Survey.

    `wage` is in dollars an hour; `educ`, `exper` and `tenure` are in years. `gender`, `married`,
    `occupation`, `region` and `industry` are text.
    """
    return _parsed("wages.csv").copy()


def load_penguins() -> pd.DataFrame:
    """344 penguins of three species, measured near Palmer Station, Antarctica, from 2007 to 2009.

    Two have no measurements and eleven no `sex`.
    """
    return _parsed("penguins.csv").copy()
