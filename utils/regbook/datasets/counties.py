"""The county table, in its two editions."""

from functools import lru_cache
from pathlib import Path

import pandas as pd

from regbook.datasets import ers, sources
from regbook.datasets.bundled import load_counties_2024
from regbook.datasets.sheets import read_sheet
from regbook.errors import RegbookError

COUNTIES_2020 = 3108
_ALASKA_AND_HAWAII = ("02", "15")


def load_counties(edition: str = "2024") -> pd.DataFrame:
    """A presidential election in the counties of the contiguous United States, one row to a county.

    Both editions have `fips`, `county`, `state`, `per_gop` (the Republican share, from 0 to 1), `gop_win`
    (1 where Republican votes outnumber Democratic), `unemployment` (percent) and `income` (dollars).

    "2024" ships with the package and adds `white` (percent) and `log_density`. Its unemployment and income
    are over ten years older than the vote.

    "2020" adds `no_diploma` and `bachelor` (percent of adults). It is downloaded on first use, or read from
    the folder that the environment variable REGBOOK_DATA names.
    """
    if str(edition) == "2024":
        return load_counties_2024()
    if str(edition) != "2020":
        raise RegbookError(f'There is no edition {edition!r} of the county table. Ask for "2024" or "2020".')
    files = sources.source_files_2020()
    table, notes = _edition_2020(*files, modified=tuple(path.stat().st_mtime_ns for path in files))
    if notes:
        print(*notes, sep="\n")
    return table.copy()


@lru_cache(maxsize=1)
def _edition_2020(
    results: Path, unemployment: Path, education: Path, modified: tuple[int, ...]
) -> tuple[pd.DataFrame, list[str]]:
    """The table, and what its reader must be told. `modified` renews the cache when a file is saved again."""
    votes = _read_results(results)
    economy, income_year = ers.read_unemployment(unemployment)
    schooling, education_years = ers.read_education(education)
    joined = votes.join(economy).join(schooling).sort_index()
    table = joined.dropna().astype({"gop_win": int, "income": int})
    if table.empty:
        raise RegbookError(
            f"No county has all its values in {results.name}, {unemployment.name} and {education.name}. "
            "Download them again."
        )

    notes = []
    other_years = (income_year, education_years) != (ers.INCOME_YEAR, ers.EDUCATION_YEARS)
    had_a_choice = any(len(sources.releases(source, results.parent)) > 1 for source in sources.EDITION_2020)
    if other_years or had_a_choice:
        notes.append(
            f"Unemployment of {ers.UNEMPLOYMENT_YEAR} and income of {income_year} from {unemployment.name}; "
            f"education of {education_years} from {education.name}."
        )
    if other_years:
        notes.append(
            f"The book uses income of {ers.INCOME_YEAR} and education of {ers.EDUCATION_YEARS}, so its "
            "numbers, and the answers that its checks expect, differ from yours."
        )
    if len(table) != COUNTIES_2020:
        notes.append(f"These files give {len(table):,} complete counties; the book's give {COUNTIES_2020:,}.")
    if len(incomplete := joined.index.difference(table.index)):
        more = f" and {len(incomplete) - 10:,} more" if len(incomplete) > 10 else ""
        notes.append(f"Left out for a missing value: {', '.join(incomplete[:10])}{more}.")

    table.insert(1, "state", table.pop("state"))
    return table.reset_index(names="fips"), notes


def _read_results(path: Path) -> pd.DataFrame:
    sheet = read_sheet(path)
    votes = pd.DataFrame({key: sheet.whole_numbers(key) for key in ("votes gop", "votes dem", "total votes")})
    votes = votes.dropna()
    impossible = votes.index[votes["votes gop"] + votes["votes dem"] > votes["total votes"]]
    if len(impossible):
        raise RegbookError(
            f"In {path.name}, the two parties have more votes than the total in county {impossible[0]}. "
            "Correct that row or download the file again."
        )
    table = pd.DataFrame(
        {
            "county": sheet.text("county name"),
            "per_gop": votes["votes gop"] / votes["total votes"],
            "gop_win": (votes["votes gop"] > votes["votes dem"]).astype(float),
        }
    )
    return table[~table.index.str.startswith(_ALASKA_AND_HAWAII)]
