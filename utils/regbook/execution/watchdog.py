"""End a student's process when it passes a limit. That also frees whoever is waiting for its reply."""

import contextlib
import itertools
import math
import os
import stat
import threading
from pathlib import Path

import psutil

from regbook.execution.job import MEGABYTE, Job, Limits
from regbook.execution.launch import Child

_TICK = 0.2  # Seconds between measurements.
_THOROUGH_EVERY = 5  # Ticks. To read the memory map takes as long as a cell.
# What Python and the libraries take before the first cell.
_BASE_MEMORY = 500 * MEGABYTE


def out_of_memory(limits: Limits) -> str:
    return f"needed more than {limits.memory // MEGABYTE:,} MB of memory"


class Watchdog(threading.Thread):
    """Its clock counts the time that the process computes or sleeps, not the time that it is kept waiting."""

    def __init__(self, child: Child, job: Job) -> None:
        super().__init__(daemon=True)
        self._child, self._limits = child, job.limits
        self._most_bytes = job.limits.scratch_size + sum(map(len, job.files.values()))
        given = {part for name in job.files for part in (Path(name), *Path(name).parents[:-1])}
        self._most_entries = job.limits.scratch_entries + len(given)
        self._finished = threading.Event()
        self._cpu_seconds = 0.0
        self.clock = 0.0
        self.deadline = math.inf  # On that clock.
        self.timed_out = False
        self.excess: str | None = None

    def __enter__(self) -> "Watchdog":
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._finished.set()

    def run(self) -> None:
        ticks = itertools.count(1)
        while not self._finished.wait(_TICK):
            with contextlib.suppress(psutil.Error):
                self.clock += self._seconds_used()
            self.timed_out = self.clock > self.deadline
            if self.timed_out or self.finds_excess(thorough=next(ticks) % _THOROUGH_EVERY == 0):
                self._child.kill()
                return

    def finds_excess(self, *, thorough: bool = False) -> bool:
        """Also asked after each cell, so that no later cell is blamed for what this one piled up."""
        with contextlib.suppress(psutil.Error):
            self.excess = self._excess(thorough) or self.excess
        return self.excess is not None

    def _seconds_used(self) -> float:
        """At most one tick, however long the grader or the whole machine was paused."""
        process, before = self._child.process, self._cpu_seconds
        self._cpu_seconds = sum(process.cpu_times()[:2])
        if psutil.LINUX:
            threads = [psutil.Process(thread.id) for thread in process.threads()]
            is_asleep = all(thread.status() == psutil.STATUS_SLEEPING for thread in threads)
        else:  # Other systems call a sleeping process "running".
            is_asleep = self._cpu_seconds == before and process.status() != psutil.STATUS_STOPPED
        return _TICK if is_asleep else min(self._cpu_seconds - before, _TICK)

    def _excess(self, thorough: bool) -> str | None:
        limits, process = self._limits, self._child.process
        if process.memory_info().rss > _BASE_MEMORY + limits.memory:
            return out_of_memory(limits)
        if process.num_threads() > limits.threads:
            return f"started more than {limits.threads} threads"
        deleted = self._bytes_in_deleted_files() if thorough and psutil.LINUX else 0
        if _holds_more(self._child.scratch, self._most_bytes - deleted, self._most_entries):
            return f"wrote more than {limits.scratch_size // MEGABYTE} MB or {limits.scratch_entries:,} files"
        return None

    def _bytes_in_deleted_files(self) -> int:
        """A deleted file keeps its room on the disk while it is open or mapped."""
        home, sizes = Path(f"/proc/{self._child.process.pid}"), {}
        scratch = os.fsencode(self._child.scratch).split()[0]
        with contextlib.suppress(OSError):
            deleted = [
                line.split()
                for line in (home / "maps").read_bytes().splitlines()
                if line.endswith(b"(deleted)")
            ]
            mapped = [int(inode) for _, _, _, _, inode, path, *_ in deleted if path.startswith(scratch)]
            sizes = dict.fromkeys(mapped, self._limits.file_size)  # Their sizes cannot be asked.
            for descriptor in (home / "fd").iterdir():
                with contextlib.suppress(OSError):
                    if stat.S_ISREG((status := descriptor.stat()).st_mode) and not status.st_nlink:
                        sizes[status.st_ino] = status.st_size
        return sum(sizes.values())


def _holds_more(scratch: Path, most_bytes: int, most_entries: int) -> bool:
    folders, size, count = [str(scratch)], 0, 0
    while folders and size <= most_bytes and count <= most_entries:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):  # Removed meanwhile.
            continue
        except OSError:  # What cannot be measured could hide any amount.
            return True
    return size > most_bytes or count > most_entries
