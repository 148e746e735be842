from click.testing import CliRunner

from regbook.authoring.masters.assignment import build_assignment
from regbook.cli.group import regbook


def test_a_new_master_is_sound_and_private(own_course):
    assert CliRunner().invoke(regbook, ["new", "week-3"]).exit_code == 0
    assert (
        CliRunner()
        .invoke(regbook, ["verify", "week-3"])
        .stdout.startswith("week-3: sound (2 checked, 1 written")
    )
    assignment = build_assignment(own_course, "week-3")
    assert not assignment.public
    assert "Students never see this header" not in str(assignment.student)


def test_outside_a_course_nothing_is_added_to_the_book(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(regbook, ["new", "week-3"])
    assert result.exit_code == 1
    assert "regbook init DIR" in result.stderr
