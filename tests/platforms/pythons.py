"""The other Pythons that a learner may have."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.book.book import BUILD

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
_FORK_SERVER = Path(__file__).with_name("fork_server.py")


def output_of(*command, cwd=None, env=None):
    result = subprocess.run(
        command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, encoding="utf-8", check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def ci_python(name):
    python = BUILD / "environments" / name / "bin/python"
    if not python.exists():
        pytest.skip(f"needs the environment `{name}`, which .ci/make-environments makes with micromamba")
    return python


def layer_over(python, folder):
    """A Python that has the packages of `python`, and installs into `folder`. It takes no download."""

    def packages(python):
        return output_of(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip()

    output_of(python, "-m", "venv", "--without-pip", folder)
    layer = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    # Python does not follow the .pth files in that folder, so an editable regbook there stays out of reach.
    Path(packages(layer), "below.pth").write_text(packages(python), "utf-8")
    return layer


@contextmanager
def fork_server(python, scratch, env=None):
    """Gives `run(job, **arguments)` for the jobs in fork_server.py. Each starts in an empty folder."""
    environment = os.environ | {"IPYTHONDIR": str(scratch / "ipython")} | (env or {})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "ascii"}
    with subprocess.Popen([python, "-P", _FORK_SERVER, scratch], env=environment, **pipes) as server:

        def run(job, **arguments):
            print(json.dumps([job, arguments]), file=server.stdin, flush=True)
            result = json.loads(server.stdout.readline())
            assert "crash" not in result, result["crash"]
            return result

        yield run
