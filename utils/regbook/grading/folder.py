"""One assignment's files in the grading folder, which is an ordinary nbgrader course."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from regbook.checks.key import Section
from regbook.errors import RegbookError
from regbook.files import write_atomically
from regbook.grading.records import Item, Note, Overview, Record, Result, Student

FOLDER_FORMAT = 1
DEFAULT_FOLDER = "gradebook"


@dataclass(frozen=True)
class Folder:
    root: Path
    assignment: str

    @property
    def database(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def source(self) -> Path:
        return self.root / "source" / self.assignment

    @property
    def release(self) -> Path:
        return self.root / "release" / self.assignment

    @property
    def reports(self) -> Path:
        return self.root / "reports" / self.assignment

    @property
    def own(self) -> Path:
        """What regbook keeps beyond nbgrader's files."""
        return self.root / "regbook" / self.assignment

    def of_student(self, student: str) -> Path:
        return self.own / "students" / student

    def submitted(self, student: str, notebook: str) -> Path:
        return self.root / "submitted" / student / self.assignment / f"{notebook}.ipynb"

    def autograded(self, student: str, notebook: str) -> Path:
        return self.root / "autograded" / student / self.assignment / f"{notebook}.ipynb"

    def feedback(self, student: str, notebook: str) -> Path:
        return self.root / "feedback" / student / self.assignment / f"{notebook}.html"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out of the whole course. The system frees the lock of a run that is killed."""
        if not self.root.is_dir() or not any(self.root.iterdir()):
            write_atomically(self.root / ".gitignore", "# Student data: never commit this folder.\n*\n")
        lock = FileLock(self.root / ".regbook.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise RegbookError(f"Another regbook command is at work in {self.root}. Let it finish.") from None
        try:
            yield
        finally:
            lock.release()

    def write_overview(self, overview: Overview) -> None:
        write_document(self.own / "overview.json", asdict(overview))

    def read_overview(self) -> Overview | None:
        if (stored := read_document(self.own / "overview.json")) is None:
            return None
        items = tuple(Item(**item) for item in stored.pop("items"))
        notebooks, lesson = tuple(stored.pop("notebooks")), _section(stored.pop("lesson"))
        return Overview(**stored, items=items, notebooks=notebooks, lesson=lesson)

    def write_record(self, record: Record) -> None:
        write_document(self.of_student(record.student.id) / "record.json", asdict(record))

    def read_record(self, student: str) -> Record | None:
        if (stored := read_document(self.of_student(student) / "record.json")) is None:
            return None
        return Record(
            Student(**stored["student"]),
            tuple(stored["files"]),
            tuple(Note(**note) for note in stored["notes"]),
            {
                key: Result(**{**item, "see": _section(item["see"])})
                for key, item in stored["results"].items()
            },
            stored["fingerprint"],
        )

    def students(self) -> list[str]:
        """Everybody who has handed something in."""
        return sorted(path.parent.name for path in (self.own / "students").glob("*/submission.json"))


def write_document(path: Path, document: dict[str, Any]) -> None:
    write_atomically(path, json.dumps({"format": FOLDER_FORMAT, **document}, indent=1))


def read_document(path: Path) -> dict[str, Any] | None:
    if not path.is_file():
        return None
    try:
        document = json.loads(path.read_bytes())
    except ValueError:
        raise RegbookError(
            f"{path} is damaged. Delete it and grade again: manual marks are not in it."
        ) from None
    if document.pop("format") > FOLDER_FORMAT:
        raise RegbookError(f"{path} was written by a newer regbook. Upgrade regbook.")
    return document


def _section(stored: dict[str, str] | None) -> Section | None:
    return Section(**stored) if stored else None
