"""Make one assignment's notebooks, without running the rest of the book."""

from pathlib import Path

from regbook.authoring.address import find_address
from regbook.authoring.assignment import build_assignment
from regbook.authoring.contents import site_pages
from regbook.authoring.course import Course
from regbook.authoring.portable import Surroundings, portable
from regbook.authoring.site.folders import mirror
from regbook.authoring.student_wheel import WHEEL_NAME, student_wheel
from regbook.authoring.verify import find_problems
from regbook.errors import RegbookError


def build_handout(course: Course, name: str, edition: str = "2024") -> Path:
    """The folder to hand out. An unsound assignment gets none, as it could give a solution away."""
    address = find_address(course.root)
    assignment = build_assignment(course, name, edition, address.site)
    if problems := find_problems(assignment, course):
        raise RegbookError("\n".join(map(str, problems)))
    files = {path: file.read_bytes() for path, file in assignment.master.files.items()}
    if not address.site:  # The notebook's first cell then looks for the package beside it.
        files[WHEEL_NAME] = student_wheel()
    surroundings = Surroundings(address, site_pages(course.root))
    build = (course.root if Path.cwd().is_relative_to(course.root) else Path.cwd()) / "_build"
    for folder, notebook in (("release", assignment.student), ("solution", assignment.solution)):
        content = portable(notebook, assignment.master.path, surroundings)
        mirror(build / folder / name, {f"{name}.ipynb": content, **files})
    return build / "release" / name
