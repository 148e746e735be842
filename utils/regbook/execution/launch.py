"""Start a process for a job: a warm fork on Linux, else a new Python."""

import atexit
import contextlib
import errno
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

import psutil
from platformdirs import user_cache_path

from regbook.errors import RegbookError
from regbook.execution.job import MEGABYTE, ExecutionFailure, Job
from regbook.execution.sandbox import library_folders, require_sandbox
from regbook.locations import PACKAGE

CAN_FORK = sys.platform == "linux"  # On macOS, the system's own libraries do not survive a fork.
# A student's file can have a name that this system refuses.
_BAD_NAME = {errno.EEXIST, errno.EILSEQ, errno.EINVAL, errno.EISDIR, errno.ENAMETOOLONG, errno.ENOTDIR}


@dataclass(frozen=True)
class Child:
    process: psutil.Process
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: Path
    parent: "WarmParent | None" = None

    @property
    def is_orphan(self) -> bool:
        """Whether it ended because its warm parent did."""
        return self.parent is not None and not self.parent.answers()

    def kill(self) -> None:
        with contextlib.suppress(psutil.Error):
            self.process.kill()


class WarmParent:
    """The grader's end of `warm_parent.py`. It is started with `subprocess`, which Dask's workers may use."""

    def __init__(self) -> None:
        self.scratch_root = Path(tempfile.mkdtemp(prefix="regbook-"))
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._one_request_at_a_time = threading.Lock()
        with theirs:
            self.process = subprocess.Popen(
                [*_python("warm_parent"), str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                cwd=self.scratch_root,
                env=_environment(self.scratch_root),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._log,
                start_new_session=True,  # Ctrl-C is for the grader, which then closes this.
            )

    def fork(self, job: Job, scratch: Path, channel: socket.socket) -> None:
        data_files = _data_files(job)
        request = {
            **asdict(job.preload),
            "scratch": str(scratch),
            "sandbox": job.sandbox,
            "limits": asdict(job.limits),
            "secrets": job.secrets,
            "data_files": [str(path) for path in data_files],
            "data_folder": str(data_files[0].parent) if data_files else None,
        }
        with self._one_request_at_a_time, contextlib.suppress(OSError, ValueError):
            socket.send_fds(self._control, [json.dumps(request).encode()], [channel.fileno()])
            if self._control.recv(32):
                return
        self._log.seek(0)
        last_words = self._log.read().decode(errors="replace")[-1000:]
        self.process.kill()
        self.process.wait()
        raise ExecutionFailure(f"the grader's helper process ended {last_words}".strip())

    def answers(self) -> bool:
        """`poll` can lag behind the end of its children. A reply cannot."""
        with self._one_request_at_a_time, contextlib.suppress(OSError):
            self._control.send(b"?")
            return bool(self._control.recv(32))
        return False

    def close(self) -> None:
        """Its children end with it."""
        with contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self.process.wait()
        self._control.close()
        self._log.close()
        shutil.rmtree(self.scratch_root, ignore_errors=True)  # It does so itself, unless it was killed.


_warm_parent: WarmParent | None = None
_starting = threading.Lock()
_running: set[Child] = set()


def warm_parent() -> WarmParent:
    """This process's warm parent. The first call starts it, and returns before it is warm."""
    global _warm_parent
    with _starting:
        if _warm_parent is None or _warm_parent.process.poll() is not None:
            _warm_parent = WarmParent()
            atexit.register(_warm_parent.close)
        return _warm_parent


def kill_children() -> None:
    for child in list(_running):
        child.kill()


@contextlib.contextmanager
def launch(job: Job) -> Iterator[Child]:
    """A new process in a new scratch folder with the job's files. Both are gone afterwards."""
    if job.sandbox:
        require_sandbox()
    parent = warm_parent() if CAN_FORK else None
    with contextlib.ExitStack() as stack:
        try:
            scratch = stack.enter_context(_scratch_folder(parent.scratch_root if parent else None))
            _write_files(job.files, scratch)
        except OSError as error:
            raise RegbookError(
                f"A notebook's files cannot be put into {tempfile.gettempdir()}: {error.strerror}. Make room "
                "on that disk, or name a folder on another in the environment variable TMPDIR."
            ) from None
        requests, replies = _fork(parent, job, scratch, stack) if parent else _spawn(job, scratch, stack)
        child = Child(_greeted_by(replies), requests, replies, scratch, parent)
        _running.add(child)
        try:
            yield child
        finally:
            _running.discard(child)
            child.kill()
            with contextlib.suppress(OSError):
                child.requests.close()
            with contextlib.suppress(OSError):
                child.replies.read()  # The pipe closes when the process is gone and can write no more files.


def _write_files(files: dict[str, bytes], scratch: Path) -> None:
    for name, content in files.items():
        try:
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(content)
        except OSError as error:
            if error.errno not in _BAD_NAME:
                raise


def _greeted_by(replies: IO[bytes]) -> psutil.Process:
    """The process names itself, before it runs any cell. What was started may be only its launcher."""
    try:
        greeting = json.loads(replies.readline())
        if "failure" in greeting:
            raise RegbookError(greeting["failure"])
        return psutil.Process(greeting["pid"])
    except (OSError, ValueError, psutil.Error):
        raise ExecutionFailure("a process for the notebook ended as it started") from None


def _fork(
    parent: WarmParent, job: Job, scratch: Path, stack: contextlib.ExitStack
) -> tuple[IO[bytes], IO[bytes]]:
    ours, theirs = socket.socketpair()
    with ours, theirs:
        parent.fork(job, scratch, theirs)
        return ours.makefile("wb"), stack.enter_context(ours.makefile("rb"))


def _spawn(job: Job, scratch: Path, stack: contextlib.ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    environment = _environment(scratch)
    if data_files := _data_files(job):
        environment["REGBOOK_DATA"] = str(data_files[0].parent)
    pipe = subprocess.PIPE
    command = [*_python("child"), str(os.getpid())]
    process = subprocess.Popen(command, cwd=scratch, env=environment, stdin=pipe, stdout=pipe)
    stack.enter_context(process)
    assert process.stdin and process.stdout
    return process.stdin, process.stdout


@contextlib.contextmanager
def _scratch_folder(root: Path | None) -> Iterator[Path]:
    folder = tempfile.TemporaryDirectory(prefix="regbook-", dir=root, ignore_cleanup_errors=True)
    try:
        yield Path(folder.name)
    finally:
        try:
            folder.cleanup()
        except RecursionError:  # Folders nested a thousand deep.
            subprocess.run(["rm", "-rf", folder.name], check=False)


def _python(module: str) -> list[str]:
    return [sys.executable, "-P", "-m", f"{__package__}.{module}"]


def _data_files(job: Job) -> list[Path]:
    if job.preload.edition != "2020":
        return []
    from regbook.datasets import source_files_2020

    return source_files_2020()


def _environment(home: Path) -> dict[str, str]:
    """Nothing of the instructor's own environment, but what Python needs to start."""
    needed = ["LD_LIBRARY_PATH", *(["SYSTEMROOT", "PATH"] if sys.platform == "win32" else [])]
    libraries = library_folders()
    elsewhere = [] if PACKAGE.parent in libraries else [PACKAGE.parent]
    return {
        **{name: os.environ[name] for name in needed if name in os.environ},
        **dict.fromkeys(["HOME", "USERPROFILE", "TEMP", "IPYTHONDIR"], str(home)),
        # One thread each: submissions run side by side, and a fork hangs once OpenMP has started threads.
        **dict.fromkeys(
            ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "MALLOC_ARENA_MAX"], "1"
        ),
        # Freed memory is kept for reuse. Fresh pages cost a fork more than the work that is done in them.
        **dict.fromkeys(["MALLOC_TRIM_THRESHOLD_", "MALLOC_MMAP_THRESHOLD_"], str(32 * MEGABYTE)),
        **dict.fromkeys(["USER", "LOGNAME", "USERNAME"], "student"),
        "JOBLIB_MULTIPROCESSING": "0",
        "PYTHONPATH": os.pathsep.join(map(str, [*elsewhere, *libraries])),
        "PYTHONUTF8": "1",
        "COLUMNS": "110",  # How wide pandas prints a table.
        "MPLBACKEND": "Agg",
        "MPLCONFIGDIR": str(
            user_cache_path("regbook") / "matplotlib"
        ),  # Keeps the list of fonts between runs.
        "NBGRADER_EXECUTION": "autograde",
    }
