"""What is to be run for one notebook, and what came of it."""

from dataclasses import dataclass, field
from typing import Any

MEGABYTE = 2**20


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 60
    memory: int = 2048 * MEGABYTE
    threads: int = 64
    file_size: int = 50 * MEGABYTE
    scratch_size: int = 200 * MEGABYTE
    scratch_entries: int = 2000
    cell_text: int = 50_000
    notebook_output: int = 20 * MEGABYTE
    restarts: int = 20

    @property
    def notebook_seconds(self) -> float:
        return 10 * self.cell_seconds


@dataclass(frozen=True)
class Run:
    source: str
    is_test: bool = False
    retry_of: int | None = None  # The step whose success makes this one needless.


@dataclass(frozen=True)
class Capture:
    expressions: list[str]


@dataclass(frozen=True)
class Preload:
    """What the handed-out notebook uses. It is loaded once, before any student's process is forked."""

    modules: tuple[str, ...] = ()
    calls: tuple[str, ...] = ()  # Of regbook's loaders and `county_map`.
    edition: str = "2024"


@dataclass(frozen=True)
class Job:
    steps: list[Run | Capture]
    files: dict[str, bytes] = field(default_factory=dict)
    preload: Preload = Preload()
    limits: Limits = Limits()
    sandbox: bool = True
    secrets: tuple[str, ...] = ()  # Folders that stay unreadable even if they lie among the libraries.


@dataclass
class StepResult:
    outputs: list[dict[str, Any]] = field(default_factory=list)
    answers: dict[str, Any] = field(default_factory=dict)  # Encoded, and not to be trusted.
    error: str | None = None  # The exception's type.
    stopped: str | None = None  # Why the process had to be ended, as the rest of "The cell ...".
    remarks: list[str] = field(default_factory=list)  # Things that had no effect or were cut, likewise.

    @property
    def succeeded(self) -> bool:
        return self.error is None and self.stopped is None


# By step number. A step that was never reached, or was needless, has none.
JobResult = dict[int, StepResult]
