"""The scheme of a plain nbgrader assignment, from its course's source notebooks and settings."""

import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from regbook.authoring.masters.cells import START_ID
from regbook.errors import RegbookError
from regbook.gradebook.folder import Folder
from regbook.gradebook.models import Item, Overview
from regbook.grading.schemes.model import Scheme, Slot, SlotKind, Template

# Settings that change scores or what is hidden, with the only value that regbook follows.
_FIXED_SETTINGS = {
    "CourseDirectory.source_directory": "source",
    "CourseDirectory.release_directory": "release",
    "CourseDirectory.submitted_directory": "submitted",
    "CourseDirectory.directory_structure": "{nbgrader_step}/{student_id}/{assignment_id}",
    "ClearHiddenTests.begin_test_delimeter": "BEGIN HIDDEN TESTS",
    "ClearHiddenTests.end_test_delimeter": "END HIDDEN TESTS",
}


def is_plain_assignment(folder: Folder) -> bool:
    """Whether the course has source notebooks of this name that regbook did not write."""
    return any(START_ID.encode() not in path.read_bytes() for path in folder.source.glob("*.ipynb"))


def scheme_from_course(folder: Folder) -> Scheme:
    settings = _read_settings(folder.root / "nbgrader_config.py")
    templates = tuple(_template(folder, path) for path in sorted(folder.source.glob("*.ipynb")))
    items = tuple(item for template in templates for item in _items(template))
    if not items:
        raise RegbookError(f"No cell of the notebooks in {folder.source} carries points.")
    students_own = settings.Autograde.get("exclude_overwriting", {}).get(folder.assignment, [])
    # What was released, since the source folder can also hold the instructor's own files.
    given = _data_files(folder.release if folder.release.is_dir() else folder.source)
    return Scheme(
        Overview(folder.assignment, folder.assignment, items, tuple(template.name for template in templates)),
        templates,
        files={name: path for name, path in given.items() if name not in students_own},
        solution_files={
            name: path for name, path in _data_files(folder.source).items() if name in students_own
        },
    ).with_digest()


def _read_settings(path: Path) -> Config:
    try:
        settings = PyFileConfigLoader(str(path)).load_config() if path.is_file() else Config()
    except Exception as error:  # The file is the instructor's own code.
        raise RegbookError(f"{path} cannot be read: {error!r}.") from None
    for name, followed in _FIXED_SETTINGS.items():
        section, _, setting = name.partition(".")
        if settings[section].get(setting, followed) != followed:
            raise RegbookError(f"regbook cannot follow `{name}` in {path}. Grade with `nbgrader autograde`.")
    return settings


def _data_files(home: Path) -> dict[str, Path]:
    return {
        path.relative_to(home).as_posix(): path
        for path in sorted(home.rglob("*"))
        if path.is_file()
        and path.suffix != ".ipynb"
        and not {".ipynb_checkpoints", "__pycache__"} & set(path.parts)
    }


def _template(folder: Folder, path: Path) -> Template:
    from nbgrader.nbgraderformat import SchemaTooNewError, SchemaTooOldError, ValidationError

    from regbook.authoring.masters.notebooks import released_by_nbgrader

    try:
        source = nbformat.read(path, as_version=4)
        if any(
            re.search(r"^\s*###\s*(HASHED )?AUTOTEST", cell.source, flags=re.MULTILINE)
            for cell in source.cells
        ):
            raise ValueError("its AUTOTEST lines are not supported. Grade it with `nbgrader autograde`")
        released = released_by_nbgrader(source)
    except (ValueError, RuntimeError, ValidationError, SchemaTooNewError, SchemaTooOldError) as error:
        raise RegbookError(f"{path} cannot be graded against: {error}.") from None
    if source.metadata.get("kernelspec", {}).get("language", "python") != "python":
        raise RegbookError(f"{path} is not a Python notebook.")
    _adopt_released_stubs(released, folder.release / path.name)
    return Template(path.stem, source, released, _slots(released, source))


def _adopt_released_stubs(released: NotebookNode, path: Path) -> None:
    """The course's configuration may give answer cells other stubs than nbgrader's defaults."""

    def answer_cells(notebook: Any) -> dict[str, NotebookNode]:
        cells = [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get("solution")]
        return {cell.metadata.nbgrader.grade_id: cell for cell in cells}

    handed_out = answer_cells(nbformat.read(path, as_version=4)) if path.is_file() else {}
    for grade_id, cell in answer_cells(released).items():
        if grade_id in handed_out:
            cell.source = handed_out[grade_id].source
            cell.metadata.nbgrader["checksum"] = handed_out[grade_id].metadata.nbgrader.get("checksum", "")


def _slots(released: NotebookNode, source: NotebookNode) -> list[Slot]:
    slots: list[Slot] = []
    for position, (cell, full) in enumerate(zip(released.cells, source.cells, strict=True)):
        kind = _kind_of(cell)
        answers = [slot for slot in slots if slot.kind is SlotKind.ANSWER and kind is SlotKind.TEST]
        answer, prompt = answers[-1] if answers else None, slots[-1] if slots else None
        slots.append(Slot(position, kind, cell, full.source, answer=answer, prompt=prompt))
    return slots


def _kind_of(cell: NotebookNode) -> SlotKind:
    settings, is_code = cell.metadata.get("nbgrader", {}), cell.cell_type == "code"
    if settings.get("solution"):
        return SlotKind.ANSWER if is_code else SlotKind.WRITTEN
    if not is_code:
        return SlotKind.TEXT
    if settings.get("grade"):
        return SlotKind.TEST
    return SlotKind.LOCKED if settings.get("locked") else SlotKind.GIVEN


def _items(template: Template) -> list[Item]:
    items, last_answer = [], None
    for slot in template.slots:
        if slot.kind in (SlotKind.ANSWER, SlotKind.WRITTEN):
            last_answer = slot.grade_id
        if slot.grade_id and slot.points is not None:
            manual = slot.kind is not SlotKind.TEST
            hidden = not manual and slot.full_source.strip() != slot.source.strip()
            commented = slot.grade_id if manual else last_answer
            items.append(
                Item(template.name, slot.grade_id, slot.grade_id, slot.points, manual, hidden, commented)
            )
    return items
