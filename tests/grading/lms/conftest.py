import pytest

from regbook.files import write_atomically
from regbook.grading.folder import Folder
from regbook.grading.lms import read_roster, write_lms_files
from regbook.grading.records import Item, Overview

ITEMS = (Item("homework", "q", "Slope", 6), Item("homework", "essay", "Why", 2, manual=True))


@pytest.fixture
def export(tmp_path):
    """Export standings of an assignment of 8 points into gradebook/."""

    def write(standings, roster=None, column=None, name="homework"):
        folder = Folder(tmp_path / "gradebook", name)
        for standing in standings:
            student = standing.record.student.id
            write_atomically(folder.feedback(student, "homework"), f"Feedback for {student}")
        overview = Overview(name, "Least squares", ITEMS, ("homework",))
        return write_lms_files(folder, overview, standings, roster and read_roster(roster, column))

    return write
