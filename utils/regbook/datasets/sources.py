"""Finds the county files that are not bundled: in the folder that REGBOOK_DATA names, or by download."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from regbook.errors import RegbookError

HOST = "https://raw.githubusercontent.com"


class Source(NamedTuple):
    name: str
    address: str
    sha256: str
    # A word in the name of every release of this file. Empty where no other release will do.
    keyword: str = ""

    @property
    def url(self) -> str:
        return f"{HOST}/{self.address}"


_RESULTS = "tonmcg/US_County_Level_Election_Results_08-24/faf9ef453d1f7775ec6e1caf6ecf56480e5c3f24"
RESULTS_2020 = Source(
    "2020_US_County_Level_Presidential_Results.csv",
    f"{_RESULTS}/2020_US_County_Level_Presidential_Results.csv",
    "98c7412018bfaa2a9ac4fea088fd5bb4bbf1c5f2b93f524da574a2d83c25ccbe",
)
RESULTS_2024 = Source(
    "2024_US_County_Level_Presidential_Results.csv",
    f"{_RESULTS}/2024_US_County_Level_Presidential_Results.csv",
    "538a8fbe2d7a20524b049dd1b3b9ec7e215c4433d99f91fbd7b0dea05270136a",
)
# ERS replaces its files with each release, so these are copies in repositories, where a commit fixes them.
UNEMPLOYMENT = Source(
    "Unemployment_income2021.xlsx",
    "Ludougan123234/624-project/bffb717f072e906f1eb75baf65426ef3c1c7fe93/data/Unemployment.xlsx",
    "67baf086db425373b174be538dadbc0365c8d4c4f75fbbc78d3c4c8d749aa8b5",
    keyword="unemployment",
)
EDUCATION = Source(
    "Education_2017-21.xlsx",
    "AKSonnier/mgt4250-Project-Socioeconomic-Status-of-the-United-States/"
    "60d03b6143647fe6e95c3b32acd41b2c8cbedd8f/Education.xlsx",
    "d2adc9b32c707433982ed249720444e6bbd5f6bce4efdd833a549a495c59e28c",
    keyword="education",
)
EDITION_2020 = (RESULTS_2020, UNEMPLOYMENT, EDUCATION)


def source_files_2020() -> list[Path]:
    """The results, unemployment and education files of the 2020 edition, downloaded if need be."""
    return [locate(source) for source in EDITION_2020]


def source_folder_2020() -> Path:
    """A folder that holds the 2020 edition's files, downloaded if need be. It can serve as REGBOOK_DATA."""
    return source_files_2020()[0].parent


def locate(source: Source) -> Path:
    setting = os.environ.get("REGBOOK_DATA")
    return _find(source, Path(setting).expanduser().resolve()) if setting else _download(source)


def releases(source: Source, folder: Path) -> list[Path]:
    """Every table in the folder that goes by the source's name or keyword."""
    word = source.keyword or Path(source.name).stem.lower()
    return sorted(
        path
        for path in folder.glob("*")
        if word in path.name.lower()
        and path.suffix.lower() in (".csv", ".xlsx")
        and not path.name.startswith((".", "~$"))  # What macOS and Excel leave beside a file.
    )


def _find(source: Source, folder: Path) -> Path:
    if (folder / source.name).is_file():
        return folder / source.name
    if not folder.is_dir():
        raise RegbookError(
            f"REGBOOK_DATA names {folder}, which is not a folder. Set it to the folder that holds "
            f"{source.name}, or unset it to have the files downloaded."
        )
    found = releases(source, folder)
    found = [path for path in found if path.stem.lower() == Path(source.name).stem.lower()] or found
    if not found:
        other = f' (or a USDA ERS .xlsx or .csv file with "{source.keyword}" in its name)'
        raise RegbookError(
            f"REGBOOK_DATA names {folder}, which lacks {source.name}{other if source.keyword else ''}. "
            f"Save {source.url} there under that name, or unset REGBOOK_DATA to have it downloaded."
        )
    if len(found) > 1:
        raise RegbookError(
            f"{folder} holds several files that could stand for {source.name}: "
            f"{', '.join(path.name for path in found)}. Keep the one to use and move the others away."
        )
    return found[0]


def _download(source: Source) -> Path:
    # Imported here because readers of the bundled tables should not wait for them.
    import pooch
    import requests
    from tqdm import tqdm

    def with_progress_bar(*request: Any) -> None:
        # A text bar: pooch's own is a widget in notebooks, and warns where ipywidgets is absent.
        # pooch sets the total, but passes over a bar that starts without one.
        with tqdm(desc=source.name, total=1, unit="B", unit_scale=True) as bar:
            pooch.HTTPDownloader(progressbar=bar, timeout=30)(*request)

    cache = pooch.os_cache("regbook")
    by_hand = (
        f"You can also save {source.url} as {source.name} in a folder with the edition's other files, and "
        "set the environment variable REGBOOK_DATA to that folder."
    )
    try:
        return Path(
            pooch.retrieve(source.url, source.sha256, source.name, cache, downloader=with_progress_bar)
        )
    except requests.HTTPError as error:
        raise RegbookError(
            f"The server did not hand over {source.name} ({error}). Try again later. If the file is gone for "
            'good, the page "Data cards" says where its makers publish it and how to use REGBOOK_DATA.'
        ) from None
    except requests.RequestException as error:
        raise RegbookError(
            f"Could not download {source.name} ({type(error).__name__}). Check the network connection and "
            f"try again. {by_hand}"
        ) from None
    except OSError as error:
        raise RegbookError(
            f"Could not keep {source.name} in {cache} ({error}). Make that folder writable. {by_hand}"
        ) from None
    except ValueError:
        raise RegbookError(
            f"The download of {source.name} has the wrong SHA-256 hash and was discarded. A proxy or a Wi-Fi "
            f"sign-in page may have answered in the server's place: try again on another network. {by_hand}"
        ) from None
