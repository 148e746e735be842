"""The folder and the environment in which a lesson's or a master's code runs."""

import os
from collections.abc import Mapping
from pathlib import Path


def make_work_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Like a reader's download, the code runs in a folder that holds only its own files."""
    folder.mkdir()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def work_environment(**settings: str) -> dict[str, str]:
    # One thread: a notebook runs on each core, and sums added in one order give a key the same bytes.
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", **settings}
    if data_folder := os.environ.get("REGBOOK_DATA"):
        environment["REGBOOK_DATA"] = str(Path(data_folder).expanduser().resolve())
    return environment
