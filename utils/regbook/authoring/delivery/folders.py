"""Where generated files go, and how they are written."""

from collections.abc import Mapping
from pathlib import Path

from regbook.authoring.course import Course


def build_folder(course: Course) -> Path:
    # The book as it ships lies among the installed packages, which is no place for output.
    return (course.root if Path.cwd().is_relative_to(course.root) else Path.cwd()) / "_build"


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """A file that is already right is left alone: Sphinx goes by the time of change."""
    for name, content in files.items():
        path = folder / name
        if not path.is_file() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def mirror(folder: Path, files: Mapping[str, bytes]) -> None:
    """Make the folder hold these files and nothing else."""
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_symlink() or not path.is_dir():
            if path.relative_to(folder).as_posix() not in files:
                path.unlink()
        elif not any(path.iterdir()):
            path.rmdir()
    folder.mkdir(parents=True, exist_ok=True)
    write_files(folder, files)
