"""A learner's folder of lessons and exercises.

A file is written only if it is missing, or still has the very bytes that were given. Any other is the
learner's work.
"""

import hashlib
import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path

from regbook.authoring.course import Course
from regbook.authoring.delivery.folders import build_folder
from regbook.authoring.fingerprint import fingerprint
from regbook.errors import RegbookError
from regbook.files import write_atomically

DEFAULT_FOLDER = "my-work"
_RECORD = ".regbook-lab.json"


@dataclass(frozen=True)
class Outcome:
    outdated: list[str]
    """The learner's files of which the course has a newer version."""
    faults: list[str]


@dataclass
class _Record:
    course: str = ""
    """The fingerprint of the course when the folder was last complete."""
    given: dict[str, str] = field(default_factory=dict)
    """The hash of each file as it was written."""
    latest: dict[str, str] = field(default_factory=dict)
    """The hash of the course's version of each file."""


def default_folder(course: Course) -> Path:
    """The work folder that we are in, or else my-work: at the top of the course, or outside one, here."""
    here = Path.cwd()
    if inside := next((path for path in (here, *here.parents) if (path / _RECORD).is_file()), None):
        return inside
    return (course.root if here.is_relative_to(course.root) else here) / DEFAULT_FOLDER


def fill(folder: Path, course: Course) -> Outcome:
    if folder.is_relative_to(build_folder(course)):
        raise RegbookError(
            f"A build overwrites {folder}, and your work with it. Name a folder outside _build."
        )
    if folder.name == DEFAULT_FOLDER and not folder.exists():
        write_atomically(folder / ".gitignore", "*\n")
    folder.mkdir(parents=True, exist_ok=True)

    record, current = _read_record(folder), _fingerprint(course)
    faults: list[str] = []
    if record.course != current or not all((folder / name).exists() for name in record.latest):
        files, faults = _course_files(course)
        record.course = "" if faults else current
        record.latest = {name: _hash(content) for name, content in files.items()}
        for name, content in files.items():
            path = folder / name
            if not path.exists() or _hash(path.read_bytes()) == record.given.get(name) != record.latest[name]:
                write_atomically(path, content)
            if path.read_bytes() == content:
                record.given[name] = record.latest[name]
        write_atomically(folder / _RECORD, json.dumps(asdict(record), indent=1))
    return Outcome(
        [name for name, new in record.latest.items() if record.given.get(name, new) != new], faults
    )


def _read_record(folder: Path) -> _Record:
    try:
        return _Record(**json.loads((folder / _RECORD).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return _Record()  # Every file then counts as the learner's.


def _fingerprint(course: Course) -> str:
    """Found without parsing a notebook, so that JupyterLab opens at once when nothing has changed."""

    def files() -> Iterator[Path]:
        yield from Path(__file__).parents[1].rglob("*.py")
        for part in ("chapters", "solutions", "data"):
            yield from filter(Path.is_file, (course.root / part).rglob("*"))

    return fingerprint(sorted(files()), "2024")


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _course_files(course: Course) -> tuple[dict[str, bytes], list[str]]:
    """Each notebook and data file by its path in the folder, and the faults of those that are lacking."""
    from joblib import cpu_count
    from tqdm import tqdm

    from regbook.authoring.delivery.address import Address
    from regbook.authoring.delivery.handout import make_handout
    from regbook.authoring.delivery.portable import Surroundings, portable
    from regbook.authoring.myst import read_notebook

    places = {source: f"lessons/{name}.ipynb" for name, source in course.lessons.items()}
    places |= {source: f"exercises/{name}.ipynb" for name, source in course.masters.items()}
    # With no address, links and checks lead to the notebooks in the folder, and so work offline.
    surroundings = Surroundings(Address(), {}, {source: f"../{place}" for source, place in places.items()})

    def made_from(source: Path) -> dict[str, bytes]:
        if source in course.lessons.values():
            return {places[source]: portable(read_notebook(source), source, surroundings)}
        handout = make_handout(course, source.stem, "2024", surroundings)
        return {f"exercises/{name}": content for name, content in handout.release.items()}

    files: dict[str, bytes] = {}
    faults = []
    pool = ThreadPoolExecutor(cpu_count())
    jobs = [pool.submit(made_from, source) for source in places]
    try:
        for job in tqdm(
            jobs, desc="Preparing notebooks (slow only once)", unit="file", disable=None, leave=False
        ):
            try:
                files |= job.result()
            except RegbookError as fault:
                faults.append(str(fault))
    finally:
        pool.shutdown(cancel_futures=True)
    return files, faults
