"""Three invented counties in the layout of the 2020 edition's files."""

import pandas as pd
import pytest

from regbook.datasets import sources


@pytest.fixture
def made_up_folder(tmp_path, monkeypatch):
    folder = tmp_path / "saved"
    folder.mkdir()
    (folder / sources.RESULTS_2020.name).write_text(
        "county_fips,county_name,votes_gop,votes_dem,total_votes\n"
        "56901,Peña County,48,47,100\n"
        "01901,Alder County,300,600,1000\n"
        "02901,District 1,10,5,20\n",
        encoding="utf-8",
    )
    fips = ["01901", "02901", "56901"]
    pd.DataFrame(
        {
            "FIPS_Code": fips,
            "State": ["AL", "AK", "WY"],
            "Unemployment_rate_2019": [3.5, 6.0, 4.5],
            "Median_Household_Income_2021": [50000, 60000, 70000],
        }
    ).to_excel(folder / sources.UNEMPLOYMENT.name, index=False)
    pd.DataFrame(
        {
            "FIPS Code": fips,
            "Percent of adults with less than a high school diploma, 2017-21": [10.5, 11.5, 12.5],
            "Percent of adults with a bachelor's degree or higher, 2017-21": [20.5, 21.5, 22.5],
        }
    ).to_excel(folder / sources.EDUCATION.name, index=False)
    monkeypatch.setenv("REGBOOK_DATA", str(folder))
    return folder
