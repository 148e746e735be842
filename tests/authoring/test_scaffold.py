import shutil
import subprocess

import pytest

from regbook.authoring import scaffold
from regbook.authoring.course import Course
from regbook.authoring.delivery.contents import site_pages
from regbook.authoring.scaffold import add_assignment, copy_course
from regbook.errors import RegbookError
from tests.support.notebooks import SMALL_COURSE, save


@pytest.fixture
def course(tmp_path):
    return Course(shutil.copytree(SMALL_COURSE, tmp_path / "small"))


def seen_by_git(root):
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    command = ["git", "ls-files", "--others", "--exclude-standard"]
    return set(subprocess.check_output(command, cwd=root, encoding="utf-8").splitlines())


def test_the_copy_holds_every_page_and_none_of_the_package(tmp_path):
    copy_course(tmp_path)
    assert tmp_path / "data" / "README.md" in site_pages(tmp_path)
    expected = {
        ".gitignore",
        "LICENSE",
        "_config.yml",
        "_toc.yml",
        "chapters",
        "data",
        "index.md",
        "solutions",
    }
    assert {path.name for path in tmp_path.iterdir()} == expected


def test_a_file_in_the_way_stops_the_copy_before_it_starts(tmp_path):
    mine = save(tmp_path / "index.md", b"Mine")
    with pytest.raises(RegbookError, match=r"index\.md exists already"):
        copy_course(tmp_path)
    assert (list(tmp_path.iterdir()), mine.read_bytes()) == ([mine], b"Mine")


def test_git_gets_no_private_master_and_no_student_data(tmp_path):
    save(tmp_path / ".gitignore", b"notes.txt")
    copy_course(tmp_path)
    before = seen_by_git(tmp_path)
    add_assignment(Course(tmp_path), "exam")
    for name in (
        "notes.txt",
        "submissions.zip",
        "roster.csv",
        "gradebook/x",
        "downloads/x",
        "_build/solution/x",
    ):
        save(tmp_path / name, b"")
    assert "solutions/least-squares.md" in before
    assert seen_by_git(tmp_path) - before == {"solutions/exam-example.csv"}
    assert tmp_path / "solutions" / "exam.md" not in site_pages(tmp_path)


def test_a_private_master_stays_ignored_in_a_copy_of_its_course(course, tmp_path, monkeypatch):
    add_assignment(course, "exam")
    save(course.root / "solutions" / ".ipynb_checkpoints" / "exam-checkpoint.md", b"")
    monkeypatch.setattr(scaffold, "BOOK", course.root)
    copy_course(tmp_path / "copy")
    assert "solutions/exam.md" not in seen_by_git(tmp_path / "copy")
    assert not (tmp_path / "copy" / "solutions" / ".ipynb_checkpoints").exists()


@pytest.mark.parametrize("name", ["homework", "HomeWork", "../up", "week 3", "week.md", "-x", ""])
def test_a_taken_or_unusable_name_changes_nothing(course, name):
    def contents():
        return {path: path.read_bytes() for path in course.root.parent.rglob("*") if path.is_file()}

    before = contents()
    with pytest.raises(RegbookError):
        add_assignment(course, name)
    assert contents() == before
