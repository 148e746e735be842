"""Lead a process through a job's steps. If a step ends it, start anew and leave that part out."""

import contextlib
import errno
import json
import math
import secrets
import shutil
import sys
import tempfile
import threading
from typing import Any

from regbook.execution.job import MEGABYTE, CellError, ExecutionFailure, Job, JobResult, Step, StepResult
from regbook.execution.launch import Child, launch
from regbook.execution.outputs import checked_result
from regbook.execution.watchdog import Watchdog, out_of_memory

_LONGEST_REPLY = 48 * MEGABYTE
_TRIES = 3  # When the trouble is the grader's own.

# Set on Ctrl-C, so that a killed process is not taken for a student's crash.
interrupted = threading.Event()


def run_job(job: Job) -> JobResult:
    """All that an executor runs, on this machine or on a worker of a cluster."""
    for _ in range(_TRIES - 1):
        with contextlib.suppress(ExecutionFailure):
            return _Supervisor(job).run()
    return _Supervisor(job).run()


class _Supervisor:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._results: JobResult = {}
        self._safe_statements: dict[int, int] = {}  # Of each step that was stopped.
        self._ended_once: set[int] = set()  # Steps during which the process ended for no known reason.
        self._statement = 0
        self._seconds_left = job.limits.notebook_seconds
        self._room_for_output = job.limits.notebook_output

    def run(self) -> JobResult:
        is_over = False
        while not is_over and len(self._safe_statements) <= self._job.limits.restarts:
            if interrupted.is_set():
                raise InterruptedError
            with launch(self._job) as child, Watchdog(child, self._job) as watchdog:
                is_over = self._run_steps(child, watchdog)
        return self._results

    def _run_steps(self, child: Child, watchdog: Watchdog) -> bool:
        """Whether the job is over. Steps that an earlier process finished run again, for their variables."""
        with contextlib.suppress(OSError):
            _send(child, {"environment": self._job.environment, "reverses_sets": self._job.reverses_sets})
        for number in range(len(self._job.steps)):
            if self._seconds_left <= 0:
                return True
            if interrupted.is_set():
                raise InterruptedError
            if self._is_needless(number):
                continue
            started = watchdog.clock
            watchdog.deadline = started + self._seconds_for(self._job.steps[number])
            result = self._exchange(child, number)
            watchdog.deadline = math.inf
            self._seconds_left -= watchdog.clock - started
            if cause := self._limit_passed(self._job.steps[number], result, watchdog):
                # Which statement piled up an excess is not known, so all of that cell is left out.
                self._stop(number, cause, keeps_start=not watchdog.excess)
                return False
            if result is None:
                self._note_end(child, number)
                return False
            if result.error and self._is_disk_full(child, result.error):
                raise ExecutionFailure(f"the disk that holds {tempfile.gettempdir()} is full")
            self._results.setdefault(number, result)
        return True

    def _seconds_for(self, step: Step) -> float:
        return step.seconds or self._job.limits.cell_seconds

    def _limit_passed(self, step: Step, result: StepResult | None, watchdog: Watchdog) -> str | None:
        limits = self._job.limits
        if watchdog.timed_out:
            return f"ran for more than {self._seconds_for(step):g} seconds"
        if watchdog.excess or (step.source and watchdog.finds_excess()):
            return watchdog.excess
        return (
            out_of_memory(limits) if result and result.error and result.error.name == "MemoryError" else None
        )

    def _is_disk_full(self, child: Child, error: CellError) -> bool:
        """NumPy, for one, reports a full disk as an OSError with no number."""
        needed = self._job.limits.file_size if error.name == "OSError" else MEGABYTE // 16
        return error.errno in (errno.ENOSPC, errno.EDQUOT) or shutil.disk_usage(child.scratch).free < needed

    def _note_end(self, child: Child, number: int) -> None:
        """Anything on the machine can kill a process. It is the cell's doing only if it happens again."""
        if interrupted.is_set():
            raise InterruptedError
        if child.is_orphan:
            raise ExecutionFailure("the grader's helper process ended")
        if number in self._ended_once:
            self._stop(number, "ended Python", keeps_start=True)
        self._ended_once.add(number)

    def _stop(self, number: int, cause: str, *, keeps_start: bool) -> None:
        self._results[number] = StepResult(stopped=cause)
        is_first_time = number not in self._safe_statements
        self._safe_statements[number] = self._statement if keeps_start and is_first_time else 0

    def _is_needless(self, number: int) -> bool:
        step = self._job.steps[number]
        if not step.source or step.is_undone:
            return number in self._results
        earlier = self._results.get(step.retry_of) if step.retry_of is not None else None
        return self._safe_statements.get(number) == 0 or bool(earlier and earlier.succeeded)

    def _exchange(self, child: Child, number: int) -> StepResult | None:
        """None if the process ended, or sent anything but the reply to this very request."""
        token, is_replay = secrets.token_hex(8), number in self._results
        request = {
            "step": vars(self._job.steps[number]),
            "statements": self._safe_statements.get(number, sys.maxsize),
            "draws": self._job.draws_figures and not is_replay,
            "token": token,
        }
        self._statement = 0
        try:
            _send(child, request)
            while "statement" in (reply := json.loads(child.replies.readline(_LONGEST_REPLY))):
                self._statement = int(reply["statement"])
            if reply["token"] != token:
                return None
            result, room = checked_result(reply, self._room_for_output)
        except (OSError, ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
            return None
        if not is_replay:
            self._room_for_output = room
        return result


def _send(child: Child, message: dict[str, Any]) -> None:
    child.requests.write(json.dumps(message).encode() + b"\n")
    child.requests.flush()
