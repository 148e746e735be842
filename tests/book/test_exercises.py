"""What every chapter of the book offers. `regbook build` has already proved the assignments sound."""

import pytest

from regbook.authoring.course import Course
from regbook.authoring.masters.master import Role, read_master
from regbook.authoring.myst import read_notebook
from regbook.locations import BOOK

COURSE = Course(BOOK)


@pytest.fixture(scope="module")
def masters():
    return {name: read_master(path) for name, path in COURSE.masters.items()}


@pytest.mark.parametrize("name", COURSE.masters)
def test_a_chapter_has_a_quiz_and_questions_with_all_their_parts(masters, name):
    master = masters[name]
    written = [question for question in master.questions.values() if question.written]
    checked = [question for question in master.questions.values() if not question.written]
    lesson = read_notebook(COURSE.lessons[name])

    assert sum("quiz" in cell.metadata.get("tags", []) for cell in lesson.cells) >= 3
    assert len(checked) >= 8
    assert written and all(master.cells_of(question.id, Role.MARKING) for question in written)
    for question in checked:
        assert question.hints and master.cells_of(question.id, Role.EXPLANATION), question.id
        assert not question.hidden
        assert all("see" in item.cell.metadata for item in master.cells_of(question.id, Role.MISTAKE))


def test_the_readme_counts_the_questions_and_mistakes(masters):
    checked = sum(not item.written for master in masters.values() for item in master.questions.values())
    mistakes = sum(item.role is Role.MISTAKE for master in masters.values() for item in master.cells)
    counts = f"{len(masters)} chapters, {checked} checked questions and {mistakes} named mistakes"
    assert counts in (BOOK / "README.md").read_text("utf-8")
