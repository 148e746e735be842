import shutil
import subprocess
from pathlib import Path

import pytest

from regbook.authoring import scaffold
from regbook.authoring.course import Course
from regbook.authoring.delivery.contents import site_pages
from regbook.authoring.gitignore import refresh_gitignore
from regbook.authoring.scaffold import add_assignment, copy_course
from regbook.errors import RegbookError
from tests.support.command import run
from tests.support.notebooks import SMALL_COURSE, save


@pytest.fixture
def course(tmp_path):
    return Course(shutil.copytree(SMALL_COURSE, tmp_path / "small"))


def is_own(path):
    return path.is_file() and ".git" not in path.parts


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


PRIVATE = [
    *(
        "solutions/exam2.md",
        "solutions/exam.md~",
        "solutions/.exam.md.swp",
        "solutions/old/exam.md",
        "exam.md",
    ),
    *("chapters/exam.md", "chapters/exam.md.bak"),
    *("data/roster.csv", "submissions/ada.ipynb", "submissions.zip", "roster.csv"),
    *("evening/gradebook.db", "gradebook/x", "downloads/x", "_build/solution/x", "notes.txt"),
]


def test_git_gets_every_public_file_and_nothing_private(tmp_path):
    save(tmp_path / ".gitignore", b"!/syllabus.pdf")
    copy_course(tmp_path)
    before = seen_by_git(tmp_path)
    assert before == {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if is_own(path)}
    master, _ = add_assignment(Course(tmp_path), "exam")
    for name in PRIVATE:
        save(tmp_path / name, master.read_bytes())
    for name in ("chapters/mine.md", "syllabus.pdf"):
        save(tmp_path / name, b"")
    assert seen_by_git(tmp_path) - before == {"syllabus.pdf"}
    refresh_gitignore(tmp_path)
    assert seen_by_git(tmp_path) - before == {"chapters/mine.md", "syllabus.pdf"}
    assert tmp_path / "solutions" / "exam.md" not in site_pages(tmp_path)


def test_each_command_follows_what_is_public_now(course, monkeypatch):
    monkeypatch.chdir(course.root)
    master, data = add_assignment(course, "exam")
    shutil.copy(master, course.root / "chapters/draft.md")
    master.write_text(master.read_text("utf-8").replace("solutions: private", "solutions: public"), "utf-8")
    save(course.root / "chapters/mine.md", b"![A plot](pictures/plot.png)")
    save(course.root / "chapters/pictures/plot.png", b"")
    run("export", "exam")
    seen = seen_by_git(course.root)
    assert {"solutions/exam.md", f"solutions/{data.name}", "chapters/pictures/plot.png"} <= seen
    assert seen.isdisjoint({"chapters/draft.md", "solutions/homework.md"})
    master.write_text(master.read_text("utf-8").replace("solutions: public", "solutions: private"), "utf-8")
    assert "git rm --cached solutions/exam.md" in run("export", "exam").stderr


def test_a_course_of_the_first_release_is_protected_by_the_next_command(course, monkeypatch):
    monkeypatch.chdir(course.root)
    shutil.copy(Path(__file__).parents[1] / "formats/0.1.0/gitignore", course.root / ".gitignore")
    for name in PRIVATE:
        save(course.root / name, course.master("homework").read_bytes())
    assert "Git now ignores" in run("export", "homework").stderr
    assert seen_by_git(course.root) == {".gitignore", "_toc.yml", "chapters/homework.md"}
    assert "Git now ignores" not in run("export", "homework").stderr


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
