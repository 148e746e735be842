"""Reads a table of counties from a CSV or xlsx file, as published or as a spreadsheet saved it again."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd

from regbook.errors import RegbookError

_MISSING = {"", "na", "n/a", "#n/a", "n.a.", "nan", "null", "none", "-", "–", "—", ".", "(x)"}
_FIPS_HEADING = re.compile(r"(county )?fips( code|txt)?|.*\bstandard fips code")


def plain(heading: str) -> str:
    """A heading's words in lower case, so that `Unemployment_rate_2019` equals `Unemployment rate, 2019`."""
    return " ".join(re.findall("[a-z0-9]+", heading.lower()))


@dataclass(frozen=True)
class Sheet:
    """A file's cells as text. The index holds five-digit FIPS codes, and the columns are `plain` headings."""

    name: str
    cells: pd.DataFrame

    def text(self, heading: str) -> pd.Series:
        """One cell for each county that has one. A county may be listed twice if both rows agree."""
        if heading not in self.cells:
            raise RegbookError(f'{self.name} has no column "{heading}". Use the file with all its columns.')
        columns = self.cells[[heading]]
        cells = pd.concat(column for _, column in columns.items())
        cells = cells[~cells.str.lower().isin(_MISSING)]
        cells = cells[~pd.MultiIndex.from_arrays([cells.index, cells]).duplicated()]
        if cells.index.has_duplicates:
            fips = cells.index[cells.index.duplicated()][0]
            raise RegbookError(
                f'{self.name} gives county {fips} more than one "{heading}": {" and ".join(cells[fips])}. '
                "Delete the row or column that is wrong."
            )
        return cells

    def whole_numbers(self, heading: str) -> pd.Series:
        """Votes or dollars. They have no fractions, so a mark before three digits separates thousands."""
        cells = self.text(heading)
        numbers = _as_numbers(cells.str.strip("$ ").map(_ungrouped))
        self._require((numbers >= 0) & (numbers % 1 == 0), cells, "a whole number")
        return numbers

    def percentages(self, heading: str) -> pd.Series:
        """They never reach a thousand, so a comma is a decimal mark."""
        cells = self.text(heading)
        numbers = _as_numbers(cells.str.rstrip("% "))
        self._require(numbers.between(0, 100), cells, "a percentage from 0 to 100")
        if numbers.max() <= 1:
            raise RegbookError(
                f'In {self.name}, "{heading}" never exceeds 1. Give it in percent: 4.5, not 0.045.'
            )
        return numbers

    def _require(self, valid: pd.Series, cells: pd.Series, expected: str) -> None:
        if not valid.all():
            fips = valid.idxmin()
            raise RegbookError(
                f'In {self.name}, "{cells.name}" of county {fips} is "{cells[fips]}", which is not '
                f"{expected}. Correct that cell or empty it."
            )


def _ungrouped(number: str) -> str:
    grouped = re.fullmatch(r"(\d{1,3}([,.'’ ])\d{3}(?:\2\d{3})*)(?:[.,]0+)?", number)
    return grouped[1].replace(grouped[2], "") if grouped else number


def _as_numbers(cells: pd.Series) -> pd.Series:
    return pd.to_numeric(cells.replace(",", ".", regex=True), errors="coerce").astype(float)


def read_sheet(path: Path) -> Sheet:
    """The counties under the first header that has a FIPS column, without titles, notes or totals."""
    try:
        if path.stat().st_size == 0:
            raise RegbookError(f"{path} is empty. Download or save it again.")
        for rows in _readings(path):
            for position, row in enumerate(rows):
                headings = [plain(cell) for cell in row]
                if sum(map(bool, headings)) > 2 and any(map(_FIPS_HEADING.fullmatch, headings)):
                    return Sheet(path.name, _counties(path.name, headings, rows[position + 1 :]))
    except (OSError, ValueError, KeyError, SyntaxError, BadZipFile, csv.Error) as error:
        raise RegbookError(f"Could not read {path} ({error}). Download or save it again.") from None
    raise RegbookError(
        f"{path} has no header row with a FIPS column. Use the file as it was published, or save it as "
        '"CSV UTF-8" or xlsx.'
    )


def _readings(path: Path) -> Iterator[list[list[str]]]:
    """The rows of each sheet of a workbook, or of a text file under each usual separator."""
    if path.suffix.lower() == ".xlsx":
        with pd.ExcelFile(path, engine="openpyxl") as workbook:
            for name in workbook.sheet_names:
                cells = pd.read_excel(workbook, name, header=None, dtype=str, na_filter=False)
                yield cells.fillna("").to_numpy().tolist()  # pandas reads an error cell as missing.
    else:
        for separator in ",;\t|":
            # Headings and numbers are ASCII, so an accent in another encoding is no reason to refuse a file.
            with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
                yield list(csv.reader(file, delimiter=separator, skipinitialspace=True))


def _counties(name: str, headings: list[str], rows: Sequence[list[str]]) -> pd.DataFrame:
    fips_column = next(place for place, heading in enumerate(headings) if _FIPS_HEADING.fullmatch(heading))
    codes, records = [], []
    for row in rows:
        cells = [" ".join(cell.split()) for cell in row] + [""] * (len(headings) - len(row))
        code = re.fullmatch(r"""['="]*(\d{1,2})[,. ]?(\d{3})(?:[.,]0+)?"?""", cells[fips_column])
        if not code or code[2] == "000":  # The totals of states and of the nation end in 000.
            continue
        codes.append(code[1].zfill(2) + code[2])
        if any(cells[len(headings) :]):
            raise RegbookError(
                f"In {name}, the row of county {codes[-1]} has more cells than the header. Put quotes round "
                "any cell that contains the separator."
            )
        records.append(cells[: len(headings)])
    if not records:
        raise RegbookError(f"{name} has a header but no counties. Download or save it again.")
    return pd.DataFrame(records, index=codes, columns=headings)
