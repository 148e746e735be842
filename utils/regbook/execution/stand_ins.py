"""Stand-ins for what a student's notebook has at home and must not have in grading."""

import builtins
import concurrent.futures
import functools
import getpass
import importlib.util
import multiprocessing.context
import multiprocessing.pool
import os
import re
import subprocess
import sys
import tempfile
import threading
from pathlib import Path, PureWindowsPath
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn
from unittest.mock import MagicMock

import matplotlib

import regbook
from regbook.checks.capture.models import is_ill_conditioned
from regbook.execution.job import RemarkKind

if TYPE_CHECKING:
    from regbook.execution.shell import CellShell


class ProgramNotAvailable(PermissionError):
    """An OSError, so that a library that probes for a program carries on without it."""

    __module__ = "builtins"


class InputNotAvailable(EOFError):
    __module__ = "builtins"  # A traceback then shows the bare name.


def install_stand_ins(shell: "CellShell") -> None:
    def run_command(command: str) -> int:
        shell.system(command)
        return 0

    # The grader captures answers itself, and the key stays out of this process.
    for name in ("start", "check", "hint", "progress", "solution"):
        setattr(regbook, name, _nothing)
    for owner, name, stand_in in (
        (builtins, "input", _no_input),
        (getpass, "getpass", _no_input),
        (sys, "breakpointhook", _nothing),
        (matplotlib, "use", _nothing),  # There is no window for "TkAgg" to open.
        (os, "system", run_command),
        (subprocess.Popen, "__init__", _no_program),
        # Processes cannot be started. Threads give the same results.
        (multiprocessing.context.BaseContext, "Lock", staticmethod(threading.Lock)),
        (multiprocessing, "Pool", multiprocessing.pool.ThreadPool),
        (concurrent.futures, "ProcessPoolExecutor", concurrent.futures.ThreadPoolExecutor),
    ):
        setattr(owner, name, stand_in)
    _pretend_colab()
    _watch_for_dropped_columns(shell)
    _redirect_missing_paths(shell)


def _redirect_missing_paths(shell: "CellShell") -> None:
    """However the student put it together, a path on their own drive means the same file here."""
    real_open = builtins.open

    @functools.wraps(real_open)
    def open_here(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        try:
            return real_open(file, mode, *args, **kwargs)
        except FileNotFoundError:
            path = PureWindowsPath(os.fsdecode(file))  # It takes either kind of slash.
            name = re.sub(r" ?\(\d+\)(?=\.\w+$)", "", path.name)  # As a browser names a second download.
            is_elsewhere = bool(path.anchor) and not path.is_relative_to(tempfile.gettempdir())
            if not (Path(name).is_file() if "r" in mode else is_elsewhere):
                raise
        shell.remark(
            RemarkKind.REDIRECTED,
            f"names `{path.name}` in a place that does not exist here; `{name}` was used",
        )
        return real_open(name, mode, *args, **kwargs)

    builtins.open = shell.user_ns["open"] = open_here


def _watch_for_dropped_columns(shell: "CellShell") -> None:
    """Some versions of scikit-learn silently drop a badly scaled column. The student's may have kept it."""
    from sklearn.linear_model import LinearRegression

    fit = LinearRegression.fit

    @functools.wraps(fit)
    def watched_fit(self: Any, *args: Any, **kwargs: Any) -> Any:
        fitted = fit(self, *args, **kwargs)
        if is_ill_conditioned(self):
            shell.remark(RemarkKind.VERSION, "fits a regression from which this scikit-learn drops a column")
        return fitted

    LinearRegression.fit = watched_fit


def _pretend_colab() -> None:
    if "google" not in sys.modules and importlib.util.find_spec("google") is None:
        sys.modules["google"] = ModuleType("google")
    colab = sys.modules["google.colab"] = MagicMock(name="google.colab")
    vars(importlib.import_module("google"))["colab"] = colab
    for name in (
        "auth",
        "data_table",
        "drive",
        "files",
        "output",
        "patches",
        "runtime",
        "sheets",
        "userdata",
    ):
        sys.modules[f"google.colab.{name}"] = getattr(colab, name)
    colab.files.upload.side_effect = _upload
    colab.drive.mount.return_value = None


def _upload(*args: Any, **kwargs: Any) -> dict[str, bytes]:
    """What a student uploads is the assignment's data, or a file that was handed in too."""
    return {path.name: path.read_bytes() for path in sorted(Path().iterdir()) if path.is_file()}


def _nothing(*args: Any, **kwargs: Any) -> None:
    return None


def _no_input(*args: Any, **kwargs: Any) -> NoReturn:
    raise InputNotAvailable("nobody can type an answer during grading")


def _no_program(*args: Any, **kwargs: Any) -> NoReturn:
    raise ProgramNotAvailable("programs cannot be started during grading")
