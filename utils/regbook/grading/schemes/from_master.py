"""The scheme of an assignment that has a master."""

import re
from pathlib import Path

from regbook.authoring.course import Course, find_course
from regbook.authoring.delivery.address import find_address
from regbook.authoring.masters.assignment import Assignment, build_assignment
from regbook.authoring.masters.cells import START_ID, answer_id
from regbook.authoring.masters.markup import read_rubric
from regbook.authoring.masters.master import Role
from regbook.authoring.myst import headings
from regbook.checks.key import Question, Section
from regbook.errors import RegbookError
from regbook.gradebook.folder import Folder
from regbook.gradebook.models import Item, Overview
from regbook.grading.schemes.model import Scheme, Slot, SlotKind, Template
from regbook.locations import BOOK


def course_of(folder: Folder, last_graded: Overview | None) -> Course:
    """The course with the master. Another course's master of the same name must not regrade a class."""
    course = find_course()
    if last_graded and last_graded.course_root and not folder.root.is_relative_to(course.root):
        last_root = Path(last_graded.course_root)
        if (last_root / "_toc.yml").is_file():
            course = Course(last_root)
        elif not Path.cwd().is_relative_to(course.root) and last_root.name != BOOK.name:
            raise RegbookError(
                f"This class was graded with the course in {last_root}. Run this inside that course."
            )
    course.master(folder.assignment)
    return course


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
    template = Template(name, assignment.source, assignment.student, _slots(assignment))
    master = assignment.master
    edition_used = key.edition if master.has_editions else None
    return Scheme(overview, (template,), master.files, key, edition_used).with_digest()


def _slots(assignment: Assignment) -> list[Slot]:
    questions = assignment.key.questions
    answered_in = {answer_id(question): question for question in questions.values()}
    slots: dict[str, Slot] = {}
    above = None
    for position, (cell, full) in enumerate(
        zip(assignment.student.cells, assignment.source.cells, strict=True)
    ):
        if question := answered_in.get(cell.id):
            kind = SlotKind.WRITTEN if question.written else SlotKind.ANSWER
            slot = Slot(position, kind, cell, full.source, question, prompt=above)
        elif question := questions.get(cell.id):
            slot = Slot(
                position, SlotKind.CHECK, cell, full.source, question, answer=slots[answer_id(question)]
            )
        elif cell.id == START_ID:
            slot = Slot(position, SlotKind.START, cell, full.source)
        else:
            slot = Slot(
                position, SlotKind.GIVEN if cell.cell_type == "code" else SlotKind.TEXT, cell, full.source
            )
        slots[cell.id] = above = slot
    return list(slots.values())


def _item_of_question(assignment: Assignment, question: Question) -> Item:
    def markdown_of(*roles: Role) -> str:
        cells = [item for role in roles for item in assignment.master.cells_of(question.id, role)]
        cells = [item for item in cells if item.role is not Role.MARKING or not read_rubric(item.cell.source)]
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
        rubric=assignment.master.rubrics.get(question.id, ()),
    )
