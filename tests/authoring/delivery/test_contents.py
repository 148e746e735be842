import pytest

from regbook.authoring.delivery.contents import site_map, site_pages
from regbook.errors import RegbookError
from tests.authoring.site.tiny_course import edit, write_course


def test_a_masters_page_is_its_exercises_and_only_a_public_solution_follows(tmp_path):
    write_course(tmp_path)
    assert site_pages(tmp_path)[tmp_path / "solutions/exam.md"] == "exercises/exam"
    assert tmp_path / "solutions/unlisted.md" not in site_pages(tmp_path)
    below = site_map(tmp_path, public={"open"})["chapters/lines"].child_files()
    assert below == ["exercises/open", "solutions/open", "exercises/exam"]


@pytest.mark.parametrize(
    ("entry", "message"),
    [("file: chapters/lost", "no file"), ("glob: chapters/*", "List each page"), ("fiel: x", "faulty")],
)
def test_a_faulty_entry_is_explained(tmp_path, entry, message):
    edit(write_course(tmp_path) / "_toc.yml", "file: chapters/glossary", entry)
    with pytest.raises(RegbookError, match=message):
        site_pages(tmp_path)
