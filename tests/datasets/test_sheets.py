import openpyxl
import pytest

from regbook.datasets.sheets import read_sheet
from regbook.errors import RegbookError

HEADER = "FIPS_Code,Rate_2019,Income\n"


def read(path):
    sheet = read_sheet(path)
    return sheet.percentages("rate 2019").to_dict(), sheet.whole_numbers("income").to_dict()


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "01901,3.5,51200",
        "\ufeff" + HEADER + '1901,3.5%,"$51,200"\r\n',
        HEADER + "1901.0, 3.500 ,51200.000",
        HEADER + '="01901",3.5,"51,200.00"',
        "fips code;RATE 2019;income\n1901;3,5;51.200",
        "FIPStxt\tRate_2019\tIncome\n1901\t3,500\t51\u202f200",
        "Counties by FIPS code\n\n" + HEADER + ",,\n01901,3.5,51200\n" + HEADER + "Source: invented",
        HEADER + "0,4,60000\n01000,4,60000\n01901,3.5,51200\nTotal,4,60000",
        HEADER + "01901,3.5,51200\n1901,3.5,51200\n01903,NA,",
    ],
)
def test_ways_of_saving_one_county(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    assert read(tmp_path / "a.csv") == ({"01901": 3.5}, {"01901": 51200})


def test_workbook_with_a_cover_sheet_a_title_and_an_error_cell(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes"])
    sheet = workbook.create_sheet()
    for row in (
        ["Title"],
        ["FIPS", "Rate 2019", "Income"],
        [1901, 3.5, 51200],
        ["01903", "#DIV/0!", "40,000"],
    ):
        sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == ({"01901": 3.5}, {"01901": 51200, "01903": 40000})


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", HEADER, "no counties"),
        ("a.csv", "<html>Sign in</html>", "no header row with a FIPS column"),
        ("a.xlsx", "<html>Sign in</html>", "Download or save it again"),
        ("a.csv", HEADER + "01901,high,51200", 'county 01901 is "high"'),
        ("a.csv", HEADER + "01901,350,51200", "not a percentage"),
        ("a.csv", HEADER + "01901,0.035,51200", "Give it in percent"),
        ("a.csv", HEADER + "01901,3.5,51.2", "not a whole number"),
        ("a.csv", HEADER + "01901,3.5,51,200", "more cells than the header"),
        ("a.csv", HEADER + "01901,3.5,51200\n01901,4.5,51200", "county 01901 more than one"),
        ("a.csv", "FIPS,Rate 2019,Rate 2019,Income\n01901,3.5,4.5,51200", "county 01901 more than one"),
    ],
)
def test_a_refusal_names_the_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(RegbookError, match=message):
        read(tmp_path / name)
