"""Open the paths that `regbook grade` was given. Nothing is written, and bad input is refused at once."""

import hashlib
import os
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from regbook.errors import RegbookError
from regbook.grading.folder import Folder
from regbook.grading.intake.canvas import is_canvas_name
from regbook.grading.intake.entries import Entry, file_entry, folder_entries, zip_entries
from regbook.grading.intake.layout import Download
from regbook.grading.intake.moodle import is_moodle_name
from regbook.grading.intake.names import is_notebook_name
from regbook.grading.intake.register import Register
from regbook.grading.records import Submission

_GRADING_OUTPUT = {"source", "release", "submitted", "autograded", "feedback", "reports", "regbook"}
_GRADING_OUTPUT |= {"gradebook.db", "nbgrader_config.py", ".regbook.lock"}


@dataclass(frozen=True)
class Intake:
    submissions: list[Submission]  # Their files can be read until the `with` block ends.
    notices: list[str]


@contextmanager
def open_submissions(paths: Iterable[Path], folder: Folder) -> Iterator[Intake]:
    places = list(dict.fromkeys(path.resolve() for path in paths))
    if folder.root in places and (folder.root / "submitted").is_dir():
        places = list(dict.fromkeys([*places, folder.root / "submitted"]))
    titles = (folder.assignment, *(path.stem for path in folder.source.glob("*.ipynb")))
    with ExitStack() as stack:
        downloads = []
        for place, entries in _listings(places, folder, stack):
            if is_moodle_name(place.name):  # One student's folder out of Moodle's download.
                entries = [entry.within(place.name) for entry in entries]
            downloads.append(Download(place.name, _origin(place, folder), titles, stack))
            downloads[-1].sort_out(entries, place.name)
        notices = [notice for download in downloads for notice in download.notices]
        empty = [download.label for download in downloads if not download.hand_ins]
        is_own_output = folder.root / "submitted" in places and folder.students()
        if places and len(empty) == len(downloads) and not is_own_output:
            raise RegbookError(
                f"Found no submission for {folder.assignment} in {', '.join(map(str, places))}. Give a "
                "Canvas or Moodle zip, a notebook, or a folder of STUDENT.ipynb files or STUDENT/ folders."
            )
        if folder.root not in places:
            notices += [f"{label} holds no new submission for {folder.assignment}." for label in empty]
        register = Register(folder, titles)
        submissions = register.enter([download.hand_ins for download in downloads])
        yield Intake(submissions, [_printable(notice) for notice in (*notices, *register.notices)])


def _listings(places: list[Path], folder: Folder, stack: ExitStack) -> Iterator[tuple[Path, list[Entry]]]:
    """Single files count as part of their folder, so that `class/*.ipynb` gives the students of `class`."""
    single_files: dict[Path, list[Entry]] = defaultdict(list)
    for place in places:
        if place.is_dir():
            if (place / "_toc.yml").is_file():
                raise RegbookError(
                    f"{place} is the course itself. Put the submissions in a folder of their own."
                )
            yield place, folder_entries(place, partial(_is_own_output, folder))
        elif not place.exists():
            raise RegbookError(f"{place} does not exist.")
        elif _is_zipped_download(place):
            yield place, zip_entries(place, place.name, stack)
        elif place.parent not in places:
            single_files[place.parent].append(file_entry(place, (place.name,)))
    yield from single_files.items()


def _is_zipped_download(path: Path) -> bool:
    is_one_students = (
        is_notebook_name(path.name) or is_moodle_name(path.name) or is_moodle_name(path.parent.name)
    )
    if is_one_students or not path.is_file():
        return False
    if path.suffix.lower() != ".zip":
        return not path.suffix and zipfile.is_zipfile(path)
    if is_canvas_name(path.name) and zipfile.is_zipfile(path):  # A student's zip, or `stats_101_2024_hw.zip`.
        with zipfile.ZipFile(path) as archive:
            return sum(is_notebook_name(name) and "__MACOSX" not in name for name in archive.namelist()) > 1
    return True


def _is_own_output(folder: Folder, path: Path) -> bool:
    is_grading_folder = all(os.path.lexists(path / name) for name in (".regbook.lock", "regbook"))
    if path == folder.root or is_grading_folder:
        return True
    if path.parent == folder.root:
        return path.name in _GRADING_OUTPUT
    student = path.parent.parent.name
    if path != folder.submitted(student, path.stem) or path.is_symlink() or not path.is_file():
        return False
    receipt = folder.of_student(student) / f"placed-{path.stem}.sha256"
    return receipt.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() in receipt.read_text("ascii")


def _origin(place: Path, folder: Folder) -> str:
    """Relative, so that a course can move together with its downloads."""
    return Path(os.path.relpath(place, folder.root) if place.drive == folder.root.drive else place).as_posix()


def _printable(notice: str) -> str:
    """A file's name could hold a terminal's control sequences."""
    return "".join(character if character.isprintable() else "?" for character in notice)
