"""End a student's process when it passes a limit. That also frees whoever is waiting for its reply."""

import contextlib
import math
import os
import threading
import time
from pathlib import Path

import psutil

from regbook.grading.execution.job import MEGABYTE, Limits
from regbook.grading.execution.launch import Child

_SECONDS_BETWEEN_LOOKS = 0.2
# What Python and the libraries take before the first cell.
_BASE_MEMORY = 500 * MEGABYTE


def out_of_memory(limits: Limits) -> str:
    return f"needed more than {limits.memory // MEGABYTE:,} MB of memory"


class Watchdog(threading.Thread):
    def __init__(self, child: Child, limits: Limits) -> None:
        super().__init__(daemon=True)
        self._child, self._limits = child, limits
        self._finished = threading.Event()
        self.deadline = math.inf
        self.timed_out = False
        self.excess: str | None = None

    def __enter__(self) -> "Watchdog":
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._finished.set()

    def run(self) -> None:
        while not self._finished.wait(_SECONDS_BETWEEN_LOOKS):
            self.timed_out = time.monotonic() > self.deadline
            if self.timed_out or self.finds_excess():
                self._child.kill()
                return

    def finds_excess(self) -> bool:
        """Also asked after each cell, so that no later cell is blamed for what this one piled up."""
        with contextlib.suppress(psutil.Error):
            self.excess = self._excess() or self.excess
        return self.excess is not None

    def _excess(self) -> str | None:
        limits, process = self._limits, self._child.process
        if process.memory_info().rss > _BASE_MEMORY + limits.memory:
            return out_of_memory(limits)
        if process.num_threads() > limits.threads:
            return f"started more than {limits.threads} threads"
        if _holds_too_much(self._child.scratch, limits):
            return f"wrote more than {limits.scratch_size // MEGABYTE} MB or {limits.scratch_entries:,} files"
        return None


def _holds_too_much(scratch: Path, limits: Limits) -> bool:
    folders, size, count = [str(scratch)], 0, 0
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                    if size > limits.scratch_size or count > limits.scratch_entries:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):  # Removed meanwhile.
            continue
        except OSError:  # What cannot be measured could hide any amount.
            return True
    return False
