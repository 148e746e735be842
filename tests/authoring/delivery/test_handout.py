import pytest

from regbook.authoring.delivery.handout import build_handout
from regbook.authoring.delivery.student_wheel import WHEEL_NAME
from regbook.errors import RegbookError


def test_the_package_is_handed_out_only_if_no_site_serves_it(own_course):
    (own_course.root / "index.md").write_text("# Course\n", "utf-8")
    folder = build_handout(own_course, "homework")
    assert {path.name for path in folder.iterdir()} == {"homework.ipynb", "study.csv", WHEEL_NAME}
    assert b"score ~ hours" not in (folder / "homework.ipynb").read_bytes()
    assert b"score ~ hours" in (own_course.root / "_build/solution/homework/homework.ipynb").read_bytes()

    (own_course.root / "_config.yml").write_text("html: {baseurl: 'https://example.org'}", "utf-8")
    build_handout(own_course, "homework")
    assert {path.name for path in folder.iterdir()} == {"homework.ipynb", "study.csv"}


def test_an_assignment_that_shows_its_solution_is_not_handed_out(own_course):
    (own_course.root / "index.md").write_text("# Course\n", "utf-8")
    master = own_course.master("homework")
    leak = 'Try `correlation = study["hours"].corr(study["score"])`. It is marked'
    master.write_text(master.read_text("utf-8").replace("It is marked", leak), "utf-8")
    with pytest.raises(RegbookError, match=r"homework\.md:\d+: this solution also stands"):
        build_handout(own_course, "homework")
    assert not (own_course.root / "_build" / "release").exists()
