"""What an assignment is graded against: from a master, or from an nbgrader course's own source notebooks."""

import json
import re
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from regbook.authoring.course import Course
from regbook.authoring.delivery.address import find_address
from regbook.authoring.fingerprint import digest, fingerprint
from regbook.authoring.masters.assignment import Assignment, build_assignment
from regbook.authoring.masters.cells import START_ID, answer_id
from regbook.authoring.masters.master import Role
from regbook.authoring.myst import headings
from regbook.checks.key import Key, Question, Section, pack_key
from regbook.errors import RegbookError
from regbook.grading.execution.job import Preload
from regbook.grading.folder import Folder
from regbook.grading.records import Item, Overview

# Safe to import before a fork: they start no threads.
_PRELOADED = r"(?:numpy|pandas|scipy|statsmodels|sklearn|matplotlib|seaborn|patsy)[\w.]*"


class Kind(StrEnum):
    TEXT = "text"
    GIVEN = "given"  # Code that the student may change.
    LOCKED = "locked"  # Code that is run as the instructor wrote it.
    START = "start"
    ANSWER = "answer"
    WRITTEN = "written"
    CHECK = "check"  # Judged against the key, outside the student's process.
    TEST = "test"  # A plain nbgrader test, run inside it.


@dataclass(frozen=True, eq=False)
class Slot:
    """One cell of the handed-out notebook."""

    position: int
    kind: Kind
    cell: NotebookNode
    full_source: str  # With the solution or the hidden tests.

    @property
    def source(self) -> str:
        return self.cell.source

    @property
    def grade_id(self) -> str | None:
        return self.cell.metadata.get("nbgrader", {}).get("grade_id")

    @property
    def points(self) -> float | None:
        settings = self.cell.metadata.get("nbgrader", {})
        return float(settings["points"]) if settings.get("grade") or settings.get("task") else None


@dataclass(frozen=True, eq=False)
class Template:
    name: str
    source: NotebookNode
    released: NotebookNode
    questions: dict[str, Question]

    @cached_property
    def slots(self) -> list[Slot]:
        pairs = enumerate(zip(self.released.cells, self.source.cells, strict=True))
        return [Slot(position, self._kind_of(cell), cell, full.source) for position, (cell, full) in pairs]

    def _kind_of(self, cell: NotebookNode) -> Kind:
        settings, is_code = cell.metadata.get("nbgrader", {}), cell.cell_type == "code"
        if settings.get("solution"):
            return Kind.ANSWER if is_code else Kind.WRITTEN
        if not is_code:
            return Kind.TEXT
        if settings.get("grade"):
            return Kind.CHECK if settings["grade_id"] in self.questions else Kind.TEST
        if settings.get("grade_id") == START_ID:
            return Kind.START
        return Kind.LOCKED if settings.get("locked") else Kind.GIVEN


@dataclass(frozen=True)
class Scheme:
    overview: Overview
    templates: tuple[Template, ...]
    files: dict[str, Path]
    key: Key | None = None
    edition: str | None = None  # Of the county data, if the assignment comes in editions.

    @cached_property
    def digest(self) -> str:
        notebooks = [
            json.dumps([template.source, [s.source for s in template.slots]]) for template in self.templates
        ]
        data = fingerprint(self.files.values(), self.edition or "2024")
        return digest(
            data, json.dumps(asdict(self.overview)), pack_key(self.key) if self.key else "", *notebooks
        )

    @cached_property
    def preload(self) -> Preload:
        code = "\n".join(s.full_source for t in self.templates for s in t.slots if s.cell.cell_type == "code")
        modules = re.findall(rf"^(?:from|import) ({_PRELOADED})", code, flags=re.MULTILINE)
        calls = re.findall(r"regbook\.(load_(?:counties|houses|penguins|wages)|county_map)\(", code)
        return Preload(tuple(sorted(set(modules))), tuple(sorted(set(calls))), self.edition or "2024")


def scheme_from_master(course: Course, name: str, edition: str) -> Scheme:
    site_url = find_address(course.root).site
    assignment = build_assignment(course, name, edition, site_url)
    key, lesson = assignment.key, course.lessons.get(name)
    overview = Overview(
        name,
        assignment.title,
        tuple(_item_of_question(assignment, question) for question in key.questions.values()),
        (name,),
        Section(name, "", [*headings(lesson.read_text("utf-8")), name][0]) if lesson else None,
        site_url,
        str(course.root),
    )
    template = Template(name, assignment.source, assignment.student, key.questions)
    master = assignment.master
    return Scheme(overview, (template,), master.files, key, key.edition if master.has_editions else None)


def is_plain_assignment(folder: Folder) -> bool:
    """Whether the course has source notebooks of this name that regbook did not write."""
    return any(START_ID.encode() not in path.read_bytes() for path in folder.source.glob("*.ipynb"))


def scheme_from_course(folder: Folder) -> Scheme:
    templates = tuple(_plain_template(folder, path) for path in sorted(folder.source.glob("*.ipynb")))
    items = tuple(item for template in templates for item in _plain_items(template))
    if not items:
        raise RegbookError(f"No cell of the notebooks in {folder.source} carries points.")
    # What was released, since the source folder can also hold the instructor's own files.
    home = folder.release if folder.release.is_dir() else folder.source
    files = {
        path.relative_to(home).as_posix(): path
        for path in sorted(home.rglob("*"))
        if path.is_file()
        and path.suffix != ".ipynb"
        and not {".ipynb_checkpoints", "__pycache__"} & set(path.parts)
    }
    names = tuple(template.name for template in templates)
    return Scheme(Overview(folder.assignment, folder.assignment, items, names), templates, files)


def _item_of_question(assignment: Assignment, question: Question) -> Item:
    def markdown_of(*roles: Role) -> str:
        cells = [item for role in roles for item in assignment.master.cells_of(question.id, role)]
        texts = [
            f"```python\n{item.cell.source}\n```" if item.is_code else item.cell.source for item in cells
        ]
        return re.sub(r"^.*(BEGIN|END) SOLUTION.*\n?", "", "\n\n".join(texts), flags=re.MULTILINE).strip()

    return Item(
        assignment.name,
        question.id,
        question.title,
        question.points,
        manual=question.written,
        hidden=question.hidden,
        answer_cell=answer_id(question),
        marking_guide=markdown_of(Role.ANSWER, Role.MARKING) if question.written else "",
        solution=markdown_of(Role.ANSWER, Role.EXPLANATION) if assignment.public else "",
    )


def _plain_template(folder: Folder, path: Path) -> Template:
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
    return Template(path.stem, source, released, {})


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


def _plain_items(template: Template) -> list[Item]:
    items, last_answer = [], None
    for slot in template.slots:
        if slot.kind in (Kind.ANSWER, Kind.WRITTEN):
            last_answer = slot.grade_id
        if slot.grade_id and slot.points is not None:
            manual = slot.kind is not Kind.TEST
            hidden = not manual and slot.full_source.strip() != slot.source.strip()
            commented = slot.grade_id if manual else last_answer
            items.append(
                Item(template.name, slot.grade_id, slot.grade_id, slot.points, manual, hidden, commented)
            )
    return items
