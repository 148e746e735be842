from types import SimpleNamespace

import pytest

from regbook.grading.folder import Folder
from regbook.grading.intake import open_submissions
from regbook.grading.store import keep_submission


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "gradebook", "homework")


@pytest.fixture
def take_in(folder):
    """Open the paths and store what they hold, as a run of the grader does."""

    def take(*paths):
        with open_submissions(paths, folder) as intake:
            for submission in intake.submissions:
                keep_submission(folder, submission)
            by_id = {submission.student.id: submission for submission in intake.submissions}
            return SimpleNamespace(
                files={key: {file.name: file.read() for file in one.files} for key, one in by_id.items()},
                students={key: one.student for key, one in by_id.items()},
                notes={key: one.notes for key, one in by_id.items() if one.notes},
                notices=intake.notices,
            )

    return take
