"""Reads the county files of the USDA Economic Research Service, whose headings change with each release."""

import re
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from regbook.datasets.sheets import Sheet, plain, read_sheet
from regbook.errors import RegbookError

UNEMPLOYMENT_YEAR = "2019"
INCOME_YEAR = "2021"
EDUCATION_YEARS = "2017-21"

_INCOME = "median household income"
_BACHELOR = "percent of adults with a bachelor ?s degree or higher"
_NO_DIPLOMA = "percent of adults (?:with less than a high school diploma|who are not high school graduates)"


class Release(NamedTuple):
    """Columns indexed by FIPS code, and the years that they describe."""

    table: pd.DataFrame
    years: str


def read_unemployment(path: Path) -> Release:
    """`state`, `unemployment` and `income`. The years are the income's: each release has one year of it."""
    sheet = _read(path)
    incomes = _headings_by_years(sheet, _INCOME, "median household income")
    year = INCOME_YEAR if INCOME_YEAR in incomes else max(incomes)
    columns = {
        "state": sheet.text("state").str.upper(),
        "unemployment": sheet.percentages(f"unemployment rate {UNEMPLOYMENT_YEAR}"),
        "income": sheet.whole_numbers(incomes[year]),
    }
    return Release(pd.DataFrame(columns), year)


def read_education(path: Path) -> Release:
    """`no_diploma` and `bachelor`, both for the book's years if the file has them and else for its latest."""
    sheet = _read(path)
    bachelor = _headings_by_years(
        sheet, _BACHELOR, "the percent of adults with a bachelor's degree or higher"
    )
    no_diploma = _headings_by_years(sheet, _NO_DIPLOMA, "the percent of adults with no high school diploma")
    offered = bachelor.keys() | no_diploma.keys()
    years = EDUCATION_YEARS if EDUCATION_YEARS in offered else max(offered)
    if years not in bachelor or years not in no_diploma:
        raise RegbookError(
            f"For {years}, {path.name} has only one of the two percentages needed: adults with no high "
            "school diploma, and adults with a bachelor's degree or higher. Use the whole file."
        )
    columns = {
        "no_diploma": sheet.percentages(no_diploma[years]),
        "bachelor": sheet.percentages(bachelor[years]),
    }
    return Release(pd.DataFrame(columns), years)


def _read(path: Path) -> Sheet:
    """The file with a column for each measure, also if it has a row for each (Attribute and Value)."""
    sheet = read_sheet(path)
    if not {"attribute", "value"} <= set(sheet.cells):
        return sheet
    cells = sheet.cells.assign(attribute=sheet.cells["attribute"].map(plain)).rename_axis("_fips")
    # A measure that a county has twice goes to a second row, for Sheet to compare with the first.
    cells["_repeat"] = cells.groupby(["_fips", "attribute"]).cumcount()
    kept = ["_repeat", "state"] if "state" in cells else ["_repeat"]
    wide = cells.set_index([*kept, "attribute"], append=True)["value"].unstack(fill_value="")
    return Sheet(sheet.name, wide.reset_index(kept))


def _headings_by_years(sheet: Sheet, measure: str, description: str) -> dict[str, str]:
    pattern = re.compile(rf"{measure} (\d{{4}})(?: (?:20)?(\d\d))?")
    matches = filter(None, map(pattern.fullmatch, sheet.cells))
    headings = {"-".join(filter(None, match.groups())): match[0] for match in matches}
    if not headings:
        raise RegbookError(
            f"{sheet.name} has no column for {description}. Use the USDA ERS file with all its columns."
        )
    return headings
