import pytest

from tests.support.lms import Enrolled, moodle_zip, write_folder

CLASS = [
    Enrolled("Ada", "Okafor", 5201, [("hw_1_2_final.ipynb", b"a"), ("onlinetext.html", b"t")]),
    Enrolled("Ada", "Okafor", 5202, b"b"),
    Enrolled("Jonas", "Müller", 5203, b"c"),
]


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize("after_prefix", ["/", "_/", "_"])
def test_every_version_gives_the_same_students(tmp_path, take_in, after_prefix, blind):
    taken = take_in(moodle_zip(tmp_path / "STAT-Homework-77.zip", CLASS, after_prefix, blind))
    assert taken.files == {f"moodle-{student.number}": dict(student.files) for student in CLASS}
    assert taken.students["moodle-5203"].name == ("Participant (5203)" if blind else "Jonas Müller")
    assert taken.notices == []


def test_one_students_folder_or_file(tmp_path, take_in):
    own = write_folder(tmp_path / "Ada Okafor_5201_assignsubmission_file", {"hw.ipynb": b"a"})
    assert take_in(own).files == take_in(own / "hw.ipynb").files == {"moodle-5201": {"hw.ipynb": b"a"}}
