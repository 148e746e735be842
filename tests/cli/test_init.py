from click.testing import CliRunner

from regbook.authoring.course import Course
from regbook.cli.group import regbook
from regbook.locations import BOOK


def test_init_gives_the_whole_course_once(tmp_path):
    root = tmp_path / "new" / "stats"
    assert CliRunner().invoke(regbook, ["init", str(root)]).exit_code == 0
    assert list(Course(root).masters) == list(Course(BOOK).masters)
    assert list(Course(root).lessons) == list(Course(BOOK).lessons)
    again = CliRunner().invoke(regbook, ["init", str(root)])
    assert again.exit_code == 1
    assert "exists already" in again.stderr
