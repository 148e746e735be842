"""What the last build saw and left, so that the next one does only what has changed."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

from regbook.authoring.course import Course
from regbook.authoring.delivery.address import find_address
from regbook.authoring.fingerprint import digest, fingerprint
from regbook.files import write_atomically
from regbook.locations import PACKAGE

NOTEBOOK_FOLDERS = ("lessons", "release", "solution")
_LIBRARIES = ("jupyter-book", "myst-nb", "sphinx", "sphinx-book-theme", "pagefind-bin")
_RECORD = "last-build.json"


@dataclass(frozen=True)
class BuildInputs:
    """Digests of all that a build reads."""

    tools: str
    """The package, the libraries, the edition and the address."""
    texts: str
    other_files: str

    @classmethod
    def of(cls, course: Course, edition: str) -> "BuildInputs":
        code = fingerprint(_course_files(PACKAGE / "authoring"), edition)
        files = list(_course_files(course.root))
        return cls(
            digest(code, repr(find_address(course.root)), *map(version, _LIBRARIES)),
            _state(course.root, [file for file in files if file.suffix == ".md"]),
            _state(course.root, [file for file in files if file.suffix != ".md"]),
        )


def is_up_to_date(build: Path, inputs: BuildInputs) -> bool:
    return (asdict(inputs) | _outputs(build)).items() <= _read_record(build).items()


def can_keep_pages(build: Path, layout: str) -> bool:
    """Whether the site is as a finished build left it, and what all its pages share is unchanged."""
    record = _read_record(build)
    return (record.get("layout"), record.get("html")) == (layout, _outputs(build)["html"])


def record_build(build: Path, inputs: BuildInputs, layout: str) -> None:
    write_atomically(build / _RECORD, json.dumps(asdict(inputs) | _outputs(build) | {"layout": layout}))


def _read_record(build: Path) -> dict[str, str]:
    file = build / _RECORD
    return json.loads(file.read_bytes()) if file.is_file() else {}


def _outputs(build: Path) -> dict[str, str]:
    return {name: _state(build, sorted((build / name).rglob("*"))) for name in ("html", *NOTEBOOK_FOLDERS)}


def _course_files(root: Path) -> Iterator[Path]:
    """Without hidden files, editors' backups, build output and Python environments."""
    for folder, subfolders, names in os.walk(root, followlinks=True):
        subfolders[:] = sorted(
            name
            for name in subfolders
            if not name.startswith((".", "__", "_build")) and not Path(folder, name, "pyvenv.cfg").exists()
        )
        yield from (Path(folder, name) for name in sorted(names) if name[0] != "." and name[-1] != "~")


def _state(root: Path, paths: list[Path]) -> str:
    stats = {path.relative_to(root): path.stat() for path in paths if path.is_file()}
    return digest(*(f"{path} {stat.st_size} {stat.st_mtime_ns}" for path, stat in stats.items()))
