"""What is to be run for one notebook, and what came of it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

MEGABYTE = 2**20


class ExecutionFailure(Exception):
    """A job could not be run to its end, through no fault of its code. Other jobs may still work."""


@dataclass(frozen=True)
class Limits:
    cell_seconds: float = 60
    memory: int = 2048 * MEGABYTE
    threads: int = 64
    file_size: int = 50 * MEGABYTE
    scratch_size: int = 200 * MEGABYTE  # Beyond the job's own files.
    scratch_entries: int = 2000
    cell_text: int = 50_000
    notebook_output: int = 20 * MEGABYTE
    restarts: int = 20

    @property
    def notebook_seconds(self) -> float:
        return 10 * self.cell_seconds


@dataclass(frozen=True)
class Step:
    """Run `source`, then capture the values of `expressions`. Either may be empty."""

    source: str = ""
    expressions: tuple[str, ...] = ()
    is_test: bool = False  # No statement of a test is ever skipped.
    is_undone: bool = False  # Later steps do not see what this one did.
    retry_of: int | None = None  # The step whose success makes this one needless.
    seconds: float | None = None  # A time limit of its own, in place of the job's.


@dataclass(frozen=True)
class Preload:
    """What the handed-out notebook uses. It is loaded once, before any student's process is forked."""

    modules: tuple[str, ...] = ()
    calls: tuple[str, ...] = ()  # Of regbook's loaders and `county_map`.
    edition: str = "2024"  # Of the county data. "2020" also makes its files readable.


@dataclass(frozen=True)
class Job:
    steps: list[Step]
    files: dict[str, bytes] = field(default_factory=dict)
    preload: Preload = Preload()
    limits: Limits = Limits()
    sandbox: bool = True
    secrets: tuple[str, ...] = ()  # Folders that stay unreadable even if they lie among the libraries.
    environment: dict[str, str] = field(default_factory=dict)  # Added to a bare one. For trusted code only.
    draws_figures: bool = True
    reverses_sets: bool = False  # Shows whether a result depends on the order of a set.


class RemarkKind(StrEnum):
    PROGRAM = "program"  # A shell command had no effect.
    SKIPPED = "skipped"  # A statement failed only because this is not the student's machine.
    REDIRECTED = "redirected"  # A path that does not exist here was taken for a file in the scratch folder.
    VERSION = "version"  # Another version of a library would have given another result.
    HARMLESS = "harmless"


@dataclass(frozen=True)
class Remark:
    kind: RemarkKind
    text: str  # The rest of "The cell ...".


@dataclass(frozen=True)
class CellError:
    name: str  # The exception's type.
    message: str = ""
    line: int = 1  # In the cell.
    errno: int | None = None


@dataclass
class StepResult:
    outputs: list[dict[str, Any]] = field(default_factory=list)
    answers: dict[str, Any] = field(default_factory=dict)  # Encoded, and not to be trusted.
    number: float | None = None  # The value of a test's last expression, if that is a number.
    error: CellError | None = None
    stopped: str | None = None  # Why the process had to be ended, as the rest of "The cell ...".
    remarks: list[Remark] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def succeeded(self) -> bool:
        return self.error is None and self.stopped is None

    def remarked(self, kind: RemarkKind) -> bool:
        return any(remark.kind is kind for remark in self.remarks)


# By step number. A step that was never reached, or was needless, has none.
JobResult = dict[int, StepResult]
