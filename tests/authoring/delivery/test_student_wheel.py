import io
import subprocess
import zipfile

from regbook.authoring.delivery.student_wheel import student_wheel
from regbook.locations import BOOK


def test_the_wheel_is_small_and_the_same_every_time():
    assert len(student_wheel()) < 3_000_000
    assert student_wheel() == student_wheel.__wrapped__()


def test_it_holds_the_student_part_and_the_tables_and_nothing_else():
    folders = [
        "data/*.csv*",
        "data/LICENCES.txt",
        *(f"utils/regbook/{part}" for part in ("checks", "datasets", "figures")),
    ]
    listing = subprocess.check_output(
        ["git", "ls-files", "-co", "--exclude-standard", *folders], cwd=BOOK, text=True
    )
    expected = {name.replace("data/", "regbook/tables/").removeprefix("utils/") for name in listing.split()}
    names = zipfile.ZipFile(io.BytesIO(student_wheel())).namelist()
    assert {name for name in names if name.count("/") > 1} == expected
    assert {name.split("/")[0].split("-")[0] for name in names} == {"regbook"}


def test_it_asks_for_no_teaching_tool():
    wheel = zipfile.ZipFile(io.BytesIO(student_wheel()))
    metadata = next(wheel.read(name).decode() for name in wheel.namelist() if name.endswith("METADATA"))
    assert "Requires-Dist: statsmodels" in metadata
    assert "nbgrader" not in metadata
