"""A process that has imported the libraries and forks a confined child for each notebook.

It never sees a submission or a key, so no child inherits one.
"""

import contextlib
import ctypes
import gc
import importlib
import io
import json
import os
import shutil
import signal
import socket
import sys
import traceback
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import regbook
from regbook.grading.execution.child import serve, silence_standard_streams
from regbook.grading.execution.job import Limits
from regbook.grading.execution.sandbox import confine
from regbook.grading.execution.shell import GradingShell, create_shell

_PR_SET_PDEATHSIG = 1
_ALWAYS = (
    *("matplotlib.pyplot", "statsmodels.api", "statsmodels.formula.api", "sklearn.linear_model", "seaborn"),
    "regbook.grading.execution.sandbox.seccomp",
)


def main(control: socket.socket) -> None:
    for module in _ALWAYS:
        importlib.import_module(module)
    shell = create_shell()
    _exercise_libraries()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # Children are reaped as they end.
    while True:
        message, descriptors, _, _ = socket.recv_fds(control, 2**17, 1)
        if not message:
            return
        request = json.loads(message)
        _preload(
            tuple(request["modules"]), tuple(request["calls"]), request["edition"], request["data_folder"]
        )
        if (pid := os.fork()) == 0:
            control.close()
            _become_child(shell, request, socket.socket(fileno=descriptors[0]))
        os.close(descriptors[0])
        control.send(str(pid).encode())


def _become_child(shell: GradingShell, request: dict[str, Any], channel: socket.socket) -> NoReturn:
    try:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        silence_standard_streams()
        scratch = Path(request["scratch"])
        data_files, secrets = ([*map(Path, request[name])] for name in ("data_files", "secrets"))
        confine(scratch, data_files, secrets, Limits(**request["limits"]))
        serve(shell, scratch, channel.makefile("rb"), channel.makefile("wb"))
    except BaseException:
        channel.sendall(json.dumps({"failure": traceback.format_exc()}).encode() + b"\n")
    finally:
        os._exit(1)


@cache
def _preload(modules: tuple[str, ...], calls: tuple[str, ...], edition: str, data_folder: str | None) -> None:
    if data_folder:
        os.environ["REGBOOK_DATA"] = data_folder
    for module in modules:
        with contextlib.suppress(ImportError):
            importlib.import_module(module)
    for call in calls:
        with contextlib.suppress(regbook.errors.RegbookError):  # The student's cell will say it.
            if call == "county_map":
                _render(regbook.county_map(["01001", "01003"], [0.0, 1.0], center=0.5).figure)
            else:
                getattr(regbook, call)(*([edition] if call == "load_counties" else []))
    # Objects that the collector leaves alone stay in pages that are shared with the children.
    gc.collect()
    gc.freeze()


def _exercise_libraries() -> None:
    """Much of these libraries is imported or compiled only on first use."""
    import matplotlib.pyplot as plt
    import statsmodels.formula.api as smf
    from sklearn.linear_model import LinearRegression

    wages = regbook.load_wages()
    fit = smf.ols("wage ~ educ + gender", data=wages).fit()
    str(fit.summary()), repr(wages.describe()), repr(LinearRegression().fit(wages[["educ"]], wages["wage"]))
    with plt.rc_context():
        regbook.use_style()
        axes = wages.plot.scatter("educ", "wage", title="$R^2$")
        _render(axes.figure)


def _render(figure: Any) -> None:
    import matplotlib.pyplot as plt

    figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")
    plt.close(figure)


if __name__ == "__main__":
    scratch_root = Path.cwd()
    try:
        with contextlib.suppress(ConnectionError):
            main(socket.socket(fileno=int(sys.argv[1])))
    finally:  # Also when the grader was killed and cannot tidy up.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.killpg(0, signal.SIGTERM)
        shutil.rmtree(scratch_root, ignore_errors=True)
        os._exit(0)
