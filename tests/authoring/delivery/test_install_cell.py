"""The cell is run for real, in a Python that has pip but no regbook."""

import os
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import distribution
from pathlib import Path

import pytest

from regbook import __version__
from regbook.authoring.delivery.address import Address
from regbook.authoring.delivery.install_cell import install_cell
from regbook.authoring.delivery.student_wheel import WHEEL_NAME, WHEEL_PATH, student_wheel

REPORT = """
import regbook.locations
print(regbook.__version__, (regbook.locations.TABLES / "wages.csv").exists())
"""


@pytest.fixture
def packages(tmp_path):
    venv.create(tmp_path / "venv", symlinks=os.name == "posix")
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": tmp_path / "venv"}))
    (packages / "pip").symlink_to(distribution("pip").locate_file("pip"))
    return packages


@pytest.fixture
def run_cell(tmp_path, packages):
    python = Path(
        sysconfig.get_path("scripts", "venv", {"base": tmp_path / "venv"}), Path(sys.executable).name
    )
    environment = os.environ | {
        "PIP_NO_DEPS": "1",
        "PIP_NO_INDEX": "1",
        "PIP_NO_COMPILE": "0",
        "PYTHONPATH": "",
    }

    def run(address, then=""):
        command = [python, "-c", install_cell(address).source + then]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )

    return run


@pytest.fixture(scope="module")
def site(tmp_path_factory, serve):
    folder = tmp_path_factory.mktemp("site")
    (folder / WHEEL_PATH).parent.mkdir()
    (folder / WHEEL_PATH).write_bytes(student_wheel())
    return serve(folder)


def pretend_installed(packages, version):
    (packages / "regbook").mkdir()
    (packages / "regbook/__init__.py").write_text(f"__version__ = {version!r}", encoding="utf-8")


@pytest.mark.parametrize("before", [None, "0.0.9"])
def test_a_missing_or_old_package_is_installed_quietly_and_needs_no_restart(run_cell, packages, site, before):
    if before:
        pretend_installed(packages, before)
    result = run_cell(Address(site), REPORT)
    assert (result.stdout, result.stderr) == (f"{__version__} True\n", "")


@pytest.mark.parametrize("version", [__version__, "0.1000.0", "99.0.0rc1"])
def test_a_recent_package_is_left_alone(run_cell, packages, site, version):
    pretend_installed(packages, version)
    result = run_cell(Address(f"{site}/no-wheel-here"))
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_a_site_that_is_gone_is_named(run_cell, site):
    assert f"Could not install {site}/gone/{WHEEL_PATH}" in run_cell(Address(f"{site}/gone")).stderr


def test_without_an_address_it_asks_for_the_wheel_and_then_installs_it(run_cell, tmp_path):
    assert f"Get {WHEEL_NAME} from the book" in run_cell(Address()).stderr
    (tmp_path / WHEEL_NAME).write_bytes(student_wheel())
    assert run_cell(Address(), REPORT).stdout == f"{__version__} True\n"
