import pandas as pd

from regbook.datasets.bundled import load_counties_2024


def load_counties(edition: str = "2024") -> pd.DataFrame:
    if str(edition) != "2024":
        raise NotImplementedError("The 2020 edition is being written.")
    return load_counties_2024()
