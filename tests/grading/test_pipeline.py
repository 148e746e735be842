"""Nothing is lost: to a rerun, a resubmission, a changed master, an interruption or a second run."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from nbgrader.api import Gradebook

from regbook.authoring.course import Course
from regbook.authoring.masters.assignment import build_assignment
from regbook.errors import RegbookError
from regbook.gradebook.folder import Folder
from regbook.gradebook.models import Mark, Staleness, Status
from regbook.grading import grader
from regbook.grading.intake.notebook_file import county_edition
from tests.support.grading import edit_master, grade, mark, notes_of
from tests.support.notebooks import AUTOMATIC_POINTS, cell, code, insert, markdown, save, worked

NEW_QUESTION = """
## 6. Count

```{code-cell} python
:tags: [answer]
:question: count
:check: [count]

### BEGIN SOLUTION
count = len(study)
### END SOLUTION
```
"""


@pytest.fixture
def root(own_course):
    return own_course.root / "gradebook"


def graded_at(root):
    return {path.parts[-3]: path.stat().st_mtime_ns for path in root.glob("autograded/*/homework/*.ipynb")}


def test_nbgrader_reads_the_same_scores(root, homework):
    grade(root, {"ada": worked(homework), "Smith, Jr.": worked(homework, variance_answer="variance = 1")})
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        rows = {
            row["student"]: (row["score"], row["max_score"]) for row in gradebook.submission_dicts("homework")
        }
    assert rows == {"ada": (7, 10), "Smith, Jr.": (6, 10)}


def test_only_what_changed_is_graded_again(root, homework):
    works = {"ada": worked(homework), "bob": worked(homework, variance_answer="variance = 1")}
    grade(root, works)
    before = graded_at(root)
    scorecards = grade(root, {**works, "bob": worked(homework)})
    after = graded_at(root)

    assert (after["ada"] == before["ada"], after["bob"] == before["bob"]) == (True, False)
    assert (scorecards["bob"].score, notes_of(scorecards["bob"])) == (
        AUTOMATIC_POINTS,
        "Attempt 2 was graded: `homework.ipynb`.",
    )
    assert len(list(root.glob("regbook/homework/students/bob/handed-in/*"))) == 2


def test_a_mark_survives_a_resubmission_and_is_flagged_if_its_answer_changed(root, homework):
    grade(root, {"ada": worked(homework), "bob": worked(homework)})
    for student in ("ada", "bob"):
        mark(root, student, 2, "Name a confounder.")
    scorecards = grade(
        root, {"ada": worked(homework, variance_answer="variance = 1"), "bob": worked(homework, cause="Yes.")}
    )

    assert (scorecards["ada"].score, scorecards["ada"].status) == (8, Status.GRADED)
    assert (scorecards["bob"].score, scorecards["bob"].status) == (9, Status.NEEDS_REVIEW)
    assert scorecards["bob"].comments == {"homework/cause": "Name a confounder."}
    mark(root, "bob", 0, "No.")
    assert grade(root, {})["bob"].status is Status.GRADED


def test_a_mark_is_flagged_if_what_it_rests_on_changed_outside_its_cell(root, homework):
    def far_away(text):
        return insert(worked(homework, cause=""), markdown(text), below="fit")

    spoilt = insert(worked(homework), code("study = study[1:]"), above="correlation-answer")
    grade(root, {"ada": spoilt, "bob": far_away("Yes.")})
    mark(root, "ada", 1, "A row is missing.", "correlation")
    mark(root, "bob", 0, "No.")
    scorecards = grade(root, {"ada": worked(homework), "bob": far_away("Not necessarily.")})
    assert [scorecard.status for scorecard in scorecards.values()] == [Status.NEEDS_REVIEW] * 2


def test_a_mark_is_flagged_if_its_question_is_worth_more_now(root, own_course, homework):
    grade(root, {"ada": worked(homework)})
    mark(root, "ada", 3, "Full marks.")
    edit_master(own_course, lambda text: text.replace('"points": 3', '"points": 5'))
    assert grade(root, {})["ada"].marks["homework/cause"] == Mark(3, manual=True, stale=Staleness.POINTS)


def test_a_name_that_answers_two_questions_and_written_answers_in_a_row(root, own_course):
    written = '\n+++ {"tags": ["answer"], "question": "ID"}\n\n### BEGIN SOLUTION\nSo.\n### END SOLUTION\n'
    opinions = written.replace("ID", "why") + "\n+++\n\nAnd how?\n" + written.replace("ID", "how")
    same_name = NEW_QUESTION.replace("[count]", "[variance]").replace("count =", "variance =")
    edit_master(own_course, lambda text: text + opinions + "\n+++\n" + same_name)
    longer = build_assignment(own_course, "homework")
    merged = worked(longer)
    codes = [item["source"] for item in merged["cells"] if item["cell_type"] == "code"]
    copied = worked(longer, why="", how="")
    for question in ("why", "how"):
        insert(copied, cell(copied, "cause") | {"source": f"On {question}."}, below=question)
    works = {
        "in order": worked(longer),
        "first blank": worked(longer, variance_answer="variance = ..."),
        "second blank": worked(longer, count_answer="variance = ..."),
        "merged": {"cells": [code("\n".join(codes))]},
        "copied": copied,
    }
    scorecards = grade(root, works)

    assert [scorecards[name].score for name in works] == [8, 7, 7, 8, 8]
    assert {scorecard.status for scorecard in scorecards.values()} == {Status.GRADED}
    shown = json.loads((root / "autograded/copied/homework/homework.ipynb").read_bytes())
    assert [cell(shown, question)["source"] for question in ("why", "how")] == ["On why.", "On how."]
    assert scorecards["copied"].unmarked == 3


def test_renamed_questions_are_found_by_content(root, own_course, homework):
    edit_master(
        own_course, lambda text: text.replace("question: fit", "question: line").replace('"cause"', '"why"')
    )
    scorecard = grade(root, {"ada": worked(homework)})["ada"]
    assert (scorecard.score, scorecard.unmarked, scorecard.status) == (AUTOMATIC_POINTS, 1, Status.GRADED)


def test_the_edition_is_read_from_a_zipped_notebook_too(tmp_path):
    notebook = save(tmp_path / "work/hw.ipynb", {"cells": [code('regbook.load_counties("2020")')]})
    archive = Path(shutil.make_archive(tmp_path / "hw", "zip", notebook.parent))
    assert county_edition("hw.zip", archive.read_bytes()) == "2020"


def test_a_broken_resubmission_does_not_cost_the_earlier_grade(root, homework):
    grade(root, {"ada": worked(homework)})
    scorecard = grade(root, {"ada": b""})["ada"]
    assert (scorecard.score, scorecard.status) == (AUTOMATIC_POINTS, Status.NEEDS_REVIEW)
    assert "is empty" in notes_of(scorecard)


def test_a_question_added_after_hand_in_regrades_everybody_and_keeps_marks(root, own_course, homework):
    counted = {
        student: insert(worked(homework), code("count = 8"), below=place)
        for student, place in (("bob", "cause"), ("eve", "fit"))
    }
    grade(root, {"ada": worked(homework), **counted})
    mark(root, "ada", 3, "Good.")
    # Code that is handed out in the answer cell must not undo an answer that stands elsewhere.
    edit_master(own_course, lambda text: text + NEW_QUESTION.replace("### BEGIN", "count = 0\n### BEGIN"))
    scorecards = grade(root, {})

    assert (scorecards["ada"].score, scorecards["ada"].status, len(scorecards["ada"].marks)) == (
        10,
        Status.NEEDS_REVIEW,
        6,
    )
    assert "made before `count` came into" in notes_of(scorecards["ada"])
    assert scorecards["ada"].comments == {"homework/cause": "Good."}
    assert scorecards["bob"].score == scorecards["eve"].score == AUTOMATIC_POINTS + 1


def test_a_notebook_from_an_older_build_is_matched_by_question_ids(root, own_course, homework):
    def reordered(text):
        head, first, second, *rest = text.split("\n## ")
        return "\n## ".join(
            [head, second.replace("2. The", "1. All the"), first.replace("1. Fit", "2. Refit"), *rest]
        )

    edit_master(own_course, reordered)
    assert next(iter(build_assignment(own_course, "homework").key.questions)) == "variance"
    scorecard = grade(root, {"ada": worked(homework, variance_answer="variance = 1")})["ada"]
    assert {key: mark.score for key, mark in scorecard.marks.items() if mark.score == 0} == {
        "homework/variance": 0
    }
    assert (scorecard.score, scorecard.status) == (6, Status.GRADED)


def test_marks_of_a_removed_question_are_kept_in_a_copy(root, own_course, homework):
    grade(root, {"ada": worked(homework)})
    mark(root, "ada", 3, "Good.")
    edit_master(own_course, lambda text: text.partition("## 5. Cause?")[0])

    assert grade(root, {})["ada"].score == AUTOMATIC_POINTS
    (backup,) = root.glob("gradebook-until-*.db")
    with Gradebook(f"sqlite:///{backup}") as gradebook:
        assert gradebook.find_grade("cause", "homework", "homework", "ada").manual_score == 3


def test_a_failure_of_the_grader_stops_nobody_else_and_is_retried(root, homework, monkeypatch):
    works = {"ada": worked(homework), "bob": insert(worked(homework), code("# trip"), below="fit")}
    real_score = grader.score

    def tripping(repaired, *rest):
        assert not any(row.source == "# trip" for row in repaired.rows)
        return real_score(repaired, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(grader, "score", tripping)
        assert [scorecard.score for scorecard in grade(root, works).values()] == [AUTOMATIC_POINTS, None]
    assert grade(root, works)["bob"].score == AUTOMATIC_POINTS


def test_a_class_stays_with_the_course_that_graded_it(own_course, homework, tmp_path, monkeypatch):
    grade(tmp_path / "out", {"ada": worked(homework)})
    other = Course(shutil.copytree(own_course.root, tmp_path / "other"))
    edit_master(other, lambda text: text.replace(":points: 2", ":points: 20"))
    monkeypatch.chdir(other.root)
    assert grade(tmp_path / "out", {})["ada"].score == AUTOMATIC_POINTS


def test_a_second_run_is_turned_away(root):
    with Folder(root, "other").locked(), pytest.raises(RegbookError, match="Another regbook command"):
        grade(root, {})


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_after_an_interruption_a_rerun_finishes_what_is_left(
    root, own_course, homework, tmp_path, interruption
):
    slow = insert(worked(homework), code("import time\ntime.sleep(0.4)"), below="fit")
    handed_in = [save(tmp_path / "class" / f"s{number}.ipynb", slow) for number in range(8)]
    contents = [path.read_bytes() for path in handed_in]
    (tmp_path / "temporary").mkdir()
    command = [sys.executable, "-m", "regbook", "grade", "homework", tmp_path / "class", "--jobs", "2"]
    environment = os.environ | {"TMPDIR": str(tmp_path / "temporary")}

    def records():
        return {path.parts[-3] for path in root.glob("feedback/*/homework/*.html")}

    # A test run that was started in the background ignores Ctrl-C, and would pass that on.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c) as run:
        while len(records()) < 2 and run.poll() is None:
            time.sleep(0.02)
        run.send_signal(interruption)
        assert b"Traceback" not in run.stderr.read()
    done, before = records(), graded_at(root)
    assert run.returncode != 0
    assert 2 <= len(done) < 8

    subprocess.run(command, env=environment, check=True, capture_output=True)
    assert done <= {student for student, at in graded_at(root).items() if before.get(student) == at}
    assert (root / "reports/homework/grades.csv").read_text("utf-8-sig").count(",graded,7,10") == 8
    assert [path.read_bytes() for path in handed_in] == contents
    assert not list((tmp_path / "temporary").glob("regbook-*"))
