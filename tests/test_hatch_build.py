import shutil
import tarfile
import zipfile

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from regbook.authoring.course import Course
from regbook.authoring.scaffold import add_assignment
from regbook.locations import BOOK
from tests.support.notebooks import save


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """One in which an instructor has been at work."""
    root = tmp_path_factory.mktemp("packaging") / "checkout"
    shutil.copytree(BOOK, root, ignore=shutil.ignore_patterns(".*", "_build", "__pycache__"))
    shutil.copy(BOOK / ".gitignore", root)
    add_assignment(Course(root), "exam")
    for name in ("gradebook/private.db", "evening/private.db", "_build/solution/private.ipynb"):
        save(root / name, b"")
    return root


def wheel_of(root, folder, version="standard"):
    (wheel,) = WheelBuilder(str(root)).build(directory=str(folder), versions=[version])
    with zipfile.ZipFile(wheel) as archive:
        return set(archive.namelist())


def test_wheel_and_sdist_hold_the_book_and_nothing_private(checkout, tmp_path):
    names = wheel_of(checkout, tmp_path)
    assert {"regbook/tables/wages.csv", "regbook/tables/LICENCES.txt", "regbook_course/_toc.yml"} <= names
    (sdist,) = SdistBuilder(str(checkout)).build(directory=str(tmp_path))
    with tarfile.open(sdist) as archive:
        archive.extractall(tmp_path / "sdist", filter="data")
        assert [
            name for name in (*names, *archive.getnames()) if "private." in name or "exam.md" in name
        ] == []
    (unpacked,) = (tmp_path / "sdist").iterdir()
    assert wheel_of(unpacked, tmp_path) == names


def test_an_editable_install_gets_no_copies(checkout, tmp_path):
    names = wheel_of(checkout, tmp_path, "editable")
    assert [name for name in names if ".dist-info/" not in name and not name.endswith(".pth")] == []
