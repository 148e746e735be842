import nbformat
import pytest
from click.testing import CliRunner

from regbook.authoring.delivery import work_folder
from regbook.checks.key import unpack_key
from regbook.cli.group import regbook
from tests.authoring.site.tiny_course import contents, edit, git

EXERCISE, LESSON, DATA = "exercises/homework.ipynb", "lessons/homework.ipynb", "exercises/study.csv"


def lab(*arguments):
    return CliRunner().invoke(regbook, ["lab", "--no-open", *arguments], catch_exceptions=False)


@pytest.fixture
def work(own_course):
    assert lab().exit_code == 0
    return own_course.root / "my-work"


def change_the_course(course):
    edit(course.masters["homework"], "Eight simulated students", "Eight made-up students")
    edit(course.lessons["homework"], "The outcome goes", "The response goes")


def test_the_folder_holds_lessons_exercises_and_data_but_no_solution(work):
    files = contents(work)
    assert {name for name in files if not name.startswith(".")} == {EXERCISE, LESSON, DATA}
    for solution in (b"smf.ols(formula", b"adds the constant", b"Not necessarily", b"HIDDEN TESTS"):
        assert solution not in b"".join(files.values())
    start = next(cell for cell in nbformat.read(work / EXERCISE, 4).cells if cell.id == "regbook-start")
    hidden = unpack_key(start.source.split('"')[1]).questions["correlation"]
    assert hidden == hidden.for_students()


def test_links_lead_to_the_notebooks_in_the_folder(own_course):
    edit(
        own_course.lessons["homework"], "## The line", "[Exercises](../solutions/homework.md)\n\n## The line"
    )
    lab("elsewhere")
    assert f"[Exercises](../{EXERCISE})" in (own_course.root / "elsewhere" / LESSON).read_text("utf-8")


def test_git_ignores_the_default_folder(own_course, work):
    git(own_course.root, "init")
    assert "my-work" not in git(own_course.root, "status", "--short")


def test_an_update_replaces_only_what_the_learner_has_not_touched(own_course, work):
    edit(work / EXERCISE, "Fit the line", "Fit my line")
    mine = (work / EXERCISE).read_bytes()
    assert "has changed" not in lab().output

    change_the_course(own_course)
    for _ in range(2):
        assert f"The course has changed since you began {EXERCISE}. " in lab().output
        assert (work / EXERCISE).read_bytes() == mine
    assert b"The response goes" in (work / LESSON).read_bytes()

    (work / EXERCISE).rename(work / "exercises/first try.ipynb")
    assert "has changed" not in lab().output
    assert b"Eight made-up students" in (work / EXERCISE).read_bytes()
    assert (work / "exercises/first try.ipynb").read_bytes() == mine


@pytest.mark.parametrize("record", [None, "", "[]", '{"other": 1}'])
def test_without_a_sound_record_every_file_is_kept(own_course, work, record):
    for name in (EXERCISE, DATA):
        (work / name).write_bytes(b"mine")
    file = work / ".regbook-lab.json"
    file.unlink() if record is None else file.write_text(record, "utf-8")
    change_the_course(own_course)
    assert lab().exit_code == 0
    assert (work / EXERCISE).read_bytes() == (work / DATA).read_bytes() == b"mine"


def test_nothing_is_made_again_when_nothing_has_changed(work, monkeypatch):
    edit(work / EXERCISE, "Fit the line", "Fit my line")
    monkeypatch.delattr(work_folder, "_course_files")
    assert lab().exit_code == 0


def test_inside_a_work_folder_no_second_one_is_started(own_course, monkeypatch):
    lab("term 1")
    monkeypatch.chdir(own_course.root / "term 1" / "exercises")
    assert lab().output.strip().endswith("term 1")
    assert not list(own_course.root.rglob("my-work"))


def test_a_faulty_master_is_named_and_does_not_hold_back_the_rest(own_course):
    (own_course.root / "solutions/draft.md").write_bytes(b"\xff")
    for _ in range(2):
        result = lab()
        assert result.exit_code == 1
        assert "draft.md:1" in result.stderr
    assert (own_course.root / "my-work" / EXERCISE).is_file()


@pytest.mark.parametrize("folder", ["_build/html/work", "_build"])
def test_a_folder_that_a_build_overwrites_is_refused(own_course, folder):
    result = lab(folder)
    assert result.exit_code == 1
    assert "outside _build" in result.stderr
