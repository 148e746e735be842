"""Whole builds of the tiny course."""

import shutil

import pytest
from bs4 import BeautifulSoup

from regbook.authoring.delivery.student_wheel import WHEEL_NAME, WHEEL_PATH
from tests.authoring.site.tiny_course import contents, edit, run, write_course


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = write_course(tmp_path_factory.mktemp("a course é"))
    result = run(root, "regbook", "build")
    assert (result.returncode, result.stderr) == (0, "")
    return root


@pytest.fixture
def copy(built, tmp_path):
    return shutil.copytree(built, tmp_path / "copy")


def article(root, page):
    return BeautifulSoup((root / f"_build/html/{page}.html").read_bytes(), "html.parser").article


def files_holding(word, folder):
    return [name for name, content in contents(folder).items() if word in content.lower()]


def test_every_assignment_gets_its_notebooks_and_files(built):
    expected = {"open/open.ipynb", "open/tables/own data.csv", "exam/exam.ipynb", "unlisted/unlisted.ipynb"}
    expected |= {f"{name}/{WHEEL_NAME}" for name in ("open", "exam", "unlisted")}
    assert set(contents(built / "_build/release")) == set(contents(built / "_build/solution")) == expected
    assert set(contents(built / "_build/lessons")) == {"lines.ipynb"}
    assert not files_holding(b"zqsecret", built / "_build/release")


def test_a_lesson_shows_its_outputs_boxes_and_quiz_but_no_claim(built):
    lesson = article(built, "chapters/lines")
    assert lesson.select_one(".cell_output").text.strip() == "the slope is 3"
    assert lesson.select_one(".cell_output img")["alt"] == "A blue square."
    assert "SVG" in lesson.select_one(".tag_hide-input details").text
    assert lesson.select_one("blockquote.box-mistake a")["href"].startswith("glossary.html#")
    assert lesson.select_one(".quiz-right summary .math")
    assert not files_holding(b"claimword", built / "_build/html")


def test_a_heading_answers_to_the_anchor_that_notebooks_use(built):
    assert article(built, "chapters/glossary").find(id="gaussmarkov-slope")
    assert article(built, "exercises/open").find(id="1-a-product")


def test_only_a_public_and_listed_solution_is_on_the_site(built):
    assert "product = ..." in article(built, "exercises/open").text
    assert "regbook.start" not in article(built, "exercises/open").text
    assert article(built, "solutions/open").h1.text.startswith("Solutions: open")
    assert "Correct" in article(built, "solutions/open").text
    assert not files_holding(b"zqsecret", built / "_build/html")


def test_without_an_address_there_are_downloads_and_no_other_button(built):
    buttons = [link["href"] for link in article(built, "exercises/open").select(".launch a")]
    folder = "../notebooks/exercises/open"
    assert buttons == [f"{folder}/open.ipynb", f"{folder}/tables/own%20data.csv", f"../{WHEEL_PATH}"]


def test_plain_jupyter_book_gives_the_same_bytes_from_nothing(built, tmp_path):
    result = run(write_course(tmp_path), "jupyter-book", "build", ".")
    assert result.returncode == 0, result.stderr
    for folder in ("html", "lessons", "release", "solution"):
        ours, theirs = contents(built / "_build" / folder), contents(tmp_path / "_build" / folder)
        assert [name for name in ours | theirs if ours.get(name) != theirs.get(name)] == []


def test_one_assignment_alone_gets_the_same_files(built, copy):
    shutil.rmtree(copy / "_build/solution")
    assert run(copy, "regbook", "build", "open").returncode == 0
    assert contents(copy / "_build/solution/open") == contents(built / "_build/solution/open")


def test_nothing_stays_of_a_solution_made_private_or_a_master_removed(copy):
    assert run(copy, "regbook", "build").returncode == 0
    assert {name.split("/")[0] for name in files_holding(b"zqopen", copy / "_build/html")} == {
        "solutions",
        "notebooks",
        "_images",
        "searchindex.js",
    }
    edit(copy / "solutions/open.md", "solutions: public", "solutions: private")
    (copy / "solutions/unlisted.md").unlink()
    assert run(copy, "regbook", "build").returncode == 0
    assert not files_holding(b"zqopen", copy / "_build/html")
    assert not files_holding(b"solutions/open", copy / "_build/html")
    assert not list(copy.glob("_build/*/unlisted"))


def test_a_sphinx_warning_fails_every_build_and_names_the_authors_file(copy):
    edit(copy / "chapters/glossary.md", "Rise over run.", "#### Too deep")
    for command in (["regbook", "build"], ["jupyter-book", "build", "."]):
        result = run(copy, *command)
        assert result.returncode == 1
        assert "chapters/glossary.md:5: WARNING: Non-consecutive header level" in result.stderr


def test_the_faults_of_all_files_are_listed_without_a_traceback(copy):
    edit(copy / "chapters/lines.md", "slope == 3", "slope == 4")
    edit(copy / "solutions/open.md", "lines.md#lines", "lost.md")
    result = run(copy, "regbook", "build")
    assert result.returncode == 1
    assert "chapters/lines.md:22: this claim fails" in result.stderr
    assert "solutions/open.md:10: this links to" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_solution_that_also_stands_in_the_prompt_stops_the_build(copy):
    master = copy / "solutions/exam.md"
    solution = master.read_text(encoding="utf-8").split("### BEGIN SOLUTION")[1].split("### END")[0]
    edit(master, "## 1. A product", f"## 1. A product\n\n```{solution}```")
    assert "this solution also stands in a cell that students get" in run(copy, "regbook", "build").stderr


def test_a_config_without_the_extension_is_refused_for_it_would_publish_the_masters(tmp_path):
    edit(write_course(tmp_path) / "_config.yml", "regbook.authoring.site", "")
    assert "must list regbook.authoring.site" in run(tmp_path, "regbook", "build").stderr
    assert not (tmp_path / "_build").exists()
