"""Keep every handed-in file, unchanged, so that a class can be regraded without its download."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath

from regbook.authoring.fingerprint import digest
from regbook.files import write_atomically
from regbook.grading.folder import Folder, read_document, write_document
from regbook.grading.records import Note, Student, Submission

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
        return digest(json.dumps([asdict(part) for part in (self.student, *self.files, *self.notes)]))

    def read(self, file: StoredFile) -> bytes:
        return (self.home / "handed-in" / file.stored_as).read_bytes()


def keep_submission(folder: Folder, submission: Submission) -> None:
    home = folder.of_student(submission.student.id)
    before = read_submission(folder, submission.student.id)
    earlier, latest = (before.files, before.latest_files) if before else ((), [])
    delivery = latest[0].delivery + 1 if latest else 0
    files = []
    for file in submission.files:
        content = file.read()
        safe_name = re.sub(r"[^\w.-]", "_", PurePosixPath(file.name).name, flags=re.ASCII)[-80:]
        stored_as = f"{hashlib.sha256(content).hexdigest()[:16]}-{safe_name}"
        if not (home / "handed-in" / stored_as).exists():
            write_atomically(home / "handed-in" / stored_as, content)
        edition = _EDITION.search(content)
        files.append(StoredFile(file.name, stored_as, file.attempt, delivery, edition[1].decode() if edition else None))

    is_same = {(file.name, file.stored_as) for file in files} == {(file.name, file.stored_as) for file in latest}
    # Grading last week's download again must not undo this week's.
    is_older = 0 < max((file.attempt for file in files), default=0) < max((f.attempt for f in latest), default=0)
    is_known = {file.stored_as for file in files} <= {file.stored_as for file in earlier}
    if is_older and is_known:
        return
    kept = earlier if is_same else (*earlier, *files)
    if before != Stored(submission.student, kept, submission.notes, home):
        parts = {"files": [*map(asdict, kept)], "notes": [*map(asdict, submission.notes)]}
        write_document(home / "submission.json", {"student": asdict(submission.student), **parts})


def read_submission(folder: Folder, student: str) -> Stored | None:
    home = folder.of_student(student)
    if (document := read_document(home / "submission.json")) is None:
        return None
    files = tuple(StoredFile(**file) for file in document["files"])
    return Stored(Student(**document["student"]), files, tuple(Note(**note) for note in document["notes"]), home)


def place_for_nbgrader(folder: Folder, student: str, notebook: str, content: bytes) -> None:
    """Put the graded file where nbgrader looks for it, unless a file that was handed in there is in the way."""
    path, receipt = folder.submitted(student, notebook), folder.of_student(student) / f"placed-{notebook}.sha256"
    placed = receipt.read_text("ascii").split() if receipt.is_file() else []
    if not path.exists() or hashlib.sha256(path.read_bytes()).hexdigest() in placed:
        write_atomically(receipt, "\n".join({*placed, hashlib.sha256(content).hexdigest()}))
        write_atomically(path, content)
