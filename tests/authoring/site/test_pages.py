import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from regbook.authoring.delivery.contents import site_pages
from regbook.authoring.site.pages import Page
from regbook.errors import RegbookError
from tests.authoring.site.tiny_course import write_course


def page_files(tmp_path, cell):
    root = write_course(tmp_path / "course")
    (tmp_path / "outside.csv").touch()
    cell.metadata["line"] = 20
    page = Page("chapters/lines", root / "chapters/lines.md", root, site_pages(root))
    return page.files(new_notebook(cells=[cell]))


@pytest.mark.parametrize(
    ("markdown", "message"),
    [
        ("[a](lost.md)", "no file of the course"),
        ("[a](../../outside.csv)", "no file of the course"),
        ("[a](../solutions/unlisted.md)", "_toc.yml does not list"),
        ("{ref}`a`", "raw text"),
    ],
)
def test_a_fault_in_the_text_is_named_with_its_line(tmp_path, markdown, message):
    with pytest.raises(RegbookError, match=f"lines.md:22: .*{message}"):
        page_files(tmp_path, new_markdown_cell(f"Text.\n\n{markdown}"))


def test_a_figure_needs_a_description(tmp_path):
    cell = new_code_cell("plot()", outputs=[new_output("display_data", {"image/png": ""})])
    with pytest.raises(RegbookError, match=r"lines\.md:20: .*`:alt:`"):
        page_files(tmp_path, cell)


def test_only_linked_files_come_along(tmp_path):
    files = page_files(tmp_path, new_markdown_cell("![Logo](logo.svg) [Exam](../solutions/exam.md)"))
    assert set(files) == {"chapters/lines.ipynb", "chapters/logo.svg"}
    assert b"[Exam](../exercises/exam.ipynb)" in files["chapters/lines.ipynb"]
