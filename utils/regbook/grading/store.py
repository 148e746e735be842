"""Keep every handed-in file, unchanged, so that a class can be regraded without its download."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path, PurePosixPath

from regbook.authoring.fingerprint import digest
from regbook.files import write_atomically
from regbook.grading.folder import Folder, read_document, write_document
from regbook.grading.reading import unpack
from regbook.grading.records import HandedFile, Note, Student, Submission

_EDITION = re.compile(rb"""load_counties\(\\?["'](20\d\d)""")


@dataclass(frozen=True)
class StoredFile:
    name: str
    stored_as: str
    attempt: int
    delivery: int  # Counts the different sets of files that this student has been graded with.
    edition: str | None


@dataclass(frozen=True)
class Stored:
    student: Student
    files: tuple[StoredFile, ...]
    notes: tuple[Note, ...]
    home: Path

    @property
    def latest_files(self) -> list[StoredFile]:
        latest = max((file.delivery for file in self.files), default=0)
        return [file for file in self.files if file.delivery == latest]

    @property
    def digest(self) -> str:
        return digest(repr((self.student, self.files, self.notes)))

    def read(self, file: StoredFile) -> bytes:
        return (self.home / "handed-in" / file.stored_as).read_bytes()


def keep_submission(folder: Folder, submission: Submission) -> None:
    home = folder.of_student(submission.student.id)
    before = read_submission(folder, submission.student.id) or Stored(submission.student, (), (), home)
    latest = before.latest_files
    attempt = max((file.attempt for file in submission.files), default=0)
    # Grading last week's download after this week's must not undo it.
    is_older = 0 < attempt < max((file.attempt for file in latest), default=0)
    delivery = -1 if is_older else max((file.delivery + 1 for file in latest), default=0)
    files = [_keep_file(home, file, delivery) for file in submission.files]

    if is_older:
        known = _contents(before.files)
        after = replace(before, files=(*before.files, *(f for f in files if not _contents([f]) <= known)))
    else:
        added = [] if _contents(files) == _contents(latest) else files
        after = Stored(submission.student, (*before.files, *added), submission.notes, home)
    if after != before or not (home / "submission.json").exists():
        write_document(home / "submission.json", {n: v for n, v in asdict(after).items() if n != "home"})


def _keep_file(home: Path, file: HandedFile, delivery: int) -> StoredFile:
    content = file.read()
    safe_name = re.sub(r"[^\w.-]", "_", PurePosixPath(file.name).name, flags=re.ASCII)[-80:]
    stored_as = f"{hashlib.sha256(content).hexdigest()[:16]}-{safe_name}"
    if not (home / "handed-in" / stored_as).exists():
        write_atomically(home / "handed-in" / stored_as, content)
    edition = next(filter(None, (_EDITION.search(inner) for _, inner in unpack(file.name, content))), None)
    return StoredFile(file.name, stored_as, file.attempt, delivery, edition[1].decode() if edition else None)


def _contents(files: Iterable[StoredFile]) -> set[tuple[str, str]]:
    return {(file.name, file.stored_as) for file in files}


def read_submission(folder: Folder, student: str) -> Stored | None:
    home = folder.of_student(student)
    if (document := read_document(home / "submission.json")) is None:
        return None
    files = tuple(StoredFile(**file) for file in document["files"])
    return Stored(
        Student(**document["student"]), files, tuple(Note(**note) for note in document["notes"]), home
    )


def place_for_nbgrader(folder: Folder, student: str, notebook: str, content: bytes) -> None:
    """Put the graded file where nbgrader looks for it, but never over a file that was handed in there."""
    path, receipt = (
        folder.submitted(student, notebook),
        folder.of_student(student) / f"placed-{notebook}.sha256",
    )
    placed = receipt.read_text("ascii").split() if receipt.is_file() else []
    if not path.exists() or hashlib.sha256(path.read_bytes()).hexdigest() in placed:
        write_atomically(receipt, "\n".join({*placed, hashlib.sha256(content).hexdigest()}))
        write_atomically(path, content)
