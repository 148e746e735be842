import pytest

from regbook.datasets.ers import read_education, read_unemployment
from regbook.errors import RegbookError

NO_DIPLOMA = '"Percent of adults with less than a high school diploma, {}"'.format
BACHELOR = '"Percent of adults with a bachelor\'s degree or higher, {}"'.format


@pytest.fixture
def saved(tmp_path):
    def save(*lines):
        (tmp_path / "ers.csv").write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / "ers.csv"

    return save


@pytest.mark.parametrize(
    ("name", "read", "years", "complete"),
    [
        ("Education_2017-21.csv", read_education, "2017-21", 3221),
        ("Education_2017-21.xlsx", read_education, "2017-21", 3221),
        ("Education_2019-23.xlsx", read_education, "2019-23", 3222),
        ("Unemployment_income2021.xlsx", read_unemployment, "2021", 3140),
        ("Unemployment_income2022.xlsx", read_unemployment, "2022", 3132),
    ],
)
def test_every_published_file(shared_counties, name, read, years, complete):
    release = read(shared_counties / name)
    assert (release.years, len(release.table.dropna())) == (years, complete)
    assert release.table.index.is_unique
    assert release.table.index.str.fullmatch(r"\d\d(?!000)\d{3}").all()


def test_the_books_years_win_over_later_ones(saved):
    header = ",".join(
        heading(years) for years in ("2017-2021", "2019-23") for heading in (NO_DIPLOMA, BACHELOR)
    )
    table, years = read_education(saved(f"FIPS,{header}", "1901,10,20,30,40"))
    assert (years, table.loc["01901"].tolist()) == ("2017-21", [10, 20])


def test_education_never_takes_two_periods_or_falls_back_on_an_old_one(saved):
    header = f"FIPS,{NO_DIPLOMA('2008-12')},{BACHELOR('2008-12')},{BACHELOR('2019-23')}"
    with pytest.raises(RegbookError, match=r"For 2019-23, .* only one of the two"):
        read_education(saved(header, "1901,10,20,30"))


def test_a_row_for_each_measure(saved):
    rows = [
        "FIPS_Code,State,Area_Name,Attribute,Value",
        "1901,AL,Alder,Unemployment_rate_2019,3.5",
        "1901,AL,Alder,Unemployment_rate_2020,9.5",
        "1901,AL,Alder,Median_Household_Income_2023,51000",
    ]
    table, year = read_unemployment(saved(*rows))
    assert (year, table.loc["01901"].tolist()) == ("2023", ["AL", 3.5, 51000])
    with pytest.raises(RegbookError, match=r"3\.5 and 4\.5"):
        read_unemployment(saved(*rows, "1901,AL,Alder,Unemployment_rate_2019,4.5"))


@pytest.mark.parametrize(
    ("header", "absent"),
    [
        ("Unemployment_rate_2020,Median_Household_Income_2021", "unemployment rate 2019"),
        ("Unemployment_rate_2019,Med_HH_Income_Percent_of_State_Total_2021", "median household income"),
    ],
)
def test_no_other_column_stands_in_for_a_missing_one(saved, header, absent):
    with pytest.raises(RegbookError, match=absent):
        read_unemployment(saved(f"FIPS,State,{header}", "1901,AL,3.5,90"))
