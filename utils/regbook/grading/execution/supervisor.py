"""Lead a student's process through a job's steps. If a step ends it, start anew and leave that part out."""

import json
import secrets
import sys
import threading
import time
from dataclasses import asdict
from typing import Any

from regbook.errors import RegbookError
from regbook.grading.execution.job import MEGABYTE, Job, JobResult, Run, StepResult
from regbook.grading.execution.launch import Child, launch
from regbook.grading.execution.outputs import checked_result
from regbook.grading.execution.watchdog import Watchdog, out_of_memory

_LONGEST_REPLY = 48 * MEGABYTE

# Set on Ctrl-C, so that a killed process is not taken for a student's crash.
interrupted = threading.Event()


def run_job(job: Job) -> JobResult:
    """All that an executor runs, on this machine or on a worker of a cluster."""
    supervisor = _Supervisor(job)
    for _ in range(job.limits.restarts + 1):
        with launch(job) as child, Watchdog(child, job.limits) as watchdog:
            finished = supervisor.run_steps(child, watchdog)
        if interrupted.is_set():
            raise InterruptedError
        if finished:
            break
    return supervisor.results


class _Supervisor:
    def __init__(self, job: Job) -> None:
        self._job = job
        self.results: JobResult = {}
        self._safe_statements: dict[int, int] = {}  # Of each step that once ended the process.
        self._statement = 0
        self._seconds_left = job.limits.notebook_seconds
        self._room_for_output = job.limits.notebook_output

    def run_steps(self, child: Child, watchdog: Watchdog) -> bool:
        """Whether the job is over. Steps that an earlier process finished run again, for their variables."""
        greeting = child.replies.readline()
        if b'"ready"' not in greeting and not interrupted.is_set():
            raise RegbookError(f"A process for a student's code could not start. {greeting.decode()}")
        for number, step in enumerate(self._job.steps):
            if self._seconds_left <= 0:
                return True
            if self._is_needless(number):
                continue
            statements = self._safe_statements.get(number, sys.maxsize)
            started = time.monotonic()
            watchdog.deadline = started + self._job.limits.cell_seconds
            result = self._exchange(
                child, {**asdict(step), "statements": statements}, keep=number not in self.results
            )
            self._seconds_left -= time.monotonic() - started
            if cause := self._why_stopped(result, watchdog):
                self.results[number] = StepResult(stopped=cause)
                # Which statement piled up an excess is not known, so all of that cell is left out.
                is_partly_safe = number not in self._safe_statements and not watchdog.excess
                self._safe_statements[number] = self._statement if is_partly_safe else 0
                return False
            self.results.setdefault(number, result or StepResult())
        return True

    def _why_stopped(self, result: StepResult | None, watchdog: Watchdog) -> str | None:
        limits = self._job.limits
        if watchdog.timed_out:
            return f"ran for more than {limits.cell_seconds:g} seconds"
        if watchdog.finds_excess():
            return watchdog.excess
        if result is None:
            return "ended Python"
        return out_of_memory(limits) if result.error == "MemoryError" else None

    def _is_needless(self, number: int) -> bool:
        step = self._job.steps[number]
        if not isinstance(step, Run):
            return number in self.results
        earlier = self.results.get(step.retry_of) if step.retry_of is not None else None
        return self._safe_statements.get(number) == 0 or bool(earlier and earlier.succeeded)

    def _exchange(self, child: Child, request: dict[str, Any], *, keep: bool) -> StepResult | None:
        """None if the process ended, or sent anything but the reply to this very request."""
        token = secrets.token_hex(8)
        self._statement = 0
        try:
            child.requests.write(json.dumps({**request, "token": token}).encode() + b"\n")
            child.requests.flush()
            while "statement" in (reply := json.loads(child.replies.readline(_LONGEST_REPLY))):
                self._statement = int(reply["statement"])
            if reply["token"] != token:
                return None
            result, room = checked_result(reply, self._room_for_output)
        except (OSError, ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
            return None
        if keep:
            self._room_for_output = room
        return result
