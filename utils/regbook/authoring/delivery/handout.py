"""The files of one assignment: what students get, and its solution."""

import re
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from regbook.authoring.course import Course
from regbook.authoring.delivery.address import find_address
from regbook.authoring.delivery.contents import site_pages
from regbook.authoring.delivery.folders import build_folder, mirror
from regbook.authoring.delivery.portable import Surroundings, portable
from regbook.authoring.delivery.student_wheel import WHEEL_NAME, student_wheel
from regbook.authoring.masters.assignment import Assignment, build_assignment
from regbook.authoring.masters.verify import find_problems
from regbook.errors import RegbookError


@dataclass(frozen=True)
class Handout:
    assignment: Assignment
    data: dict[str, bytes]
    release: dict[str, bytes]
    """The notebook first, then the data."""
    solution: dict[str, bytes]
    package: dict[str, bytes]
    """The wheel, if there is no site to serve it. The notebook's first cell then looks for it beside it."""

    @property
    def folders(self) -> dict[str, dict[str, bytes]]:
        return {"release": self.release | self.package, "solution": self.solution | self.package}


def make_handout(course: Course, name: str, edition: str, surroundings: Surroundings) -> Handout:
    """An unsound assignment gets none, as it could give a solution away."""
    assignment = build_assignment(course, name, edition, surroundings.address.site)
    if problems := find_problems(assignment, course):
        raise RegbookError("\n".join(map(str, problems)))
    _title_as_solution(assignment.solution)
    data = {path: file.read_bytes() for path, file in assignment.master.files.items()}
    release, solution = (
        {f"{name}.ipynb": portable(notebook, assignment.master.path, surroundings), **data}
        for notebook in (assignment.student, assignment.solution)
    )
    package = {} if surroundings.address.site else {WHEEL_NAME: student_wheel()}
    return Handout(assignment, data, release, solution, package)


def build_handout(course: Course, name: str, edition: str = "2024") -> Path:
    """Write one assignment's files without running the rest of the book. Returns the folder to hand out."""
    surroundings = Surroundings(find_address(course.root), site_pages(course.root))
    for folder, files in make_handout(course, name, edition, surroundings).folders.items():
        mirror(build_folder(course) / folder / name, files)
    return build_folder(course) / "release" / name


def _title_as_solution(notebook: NotebookNode) -> None:
    """Without a title of its own, a solution could not be told from its exercises in a list of pages."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and (title := re.search(r"^# (Exercises\b)?", cell.source, re.M)):
            opening = "# Solutions" if title[1] else "# Solutions: "
            cell.source = cell.source[: title.start()] + opening + cell.source[title.end() :]
            return
