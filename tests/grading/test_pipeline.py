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
from regbook.grading import pipeline
from regbook.grading.folder import Folder
from regbook.grading.records import HandedFile, Mark, Status, Student, Submission
from regbook.grading.store import keep_submission, read_submission
from tests.support.grading import grade, notes_of
from tests.support.notebooks import AUTOMATIC_POINTS, as_bytes, cell, code, insert, markdown, save, worked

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


def mark(root, student, points, comment, question="cause"):
    """As the formgrader does."""
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        entry = gradebook.find_grade(question, "homework", "homework", student)
        entry.manual_score, entry.needs_manual_grade = points, False
        gradebook.find_comment("cause", "homework", "homework", student).manual_comment = comment
        gradebook.db.commit()


def edit_master(course, change):
    path = course.master("homework")
    path.write_text(change(path.read_text("utf-8")), "utf-8")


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
    standings = grade(root, {**works, "bob": worked(homework)})
    after = graded_at(root)

    assert (after["ada"] == before["ada"], after["bob"] == before["bob"]) == (True, False)
    assert (standings["bob"].score, notes_of(standings["bob"])) == (AUTOMATIC_POINTS, "")
    assert len(list(root.glob("regbook/homework/students/bob/handed-in/*"))) == 2


def test_a_mark_survives_a_resubmission_and_is_flagged_if_its_answer_changed(root, homework):
    grade(root, {"ada": worked(homework), "bob": worked(homework)})
    for student in ("ada", "bob"):
        mark(root, student, 2, "Name a confounder.")
    standings = grade(
        root, {"ada": worked(homework, variance_answer="variance = 1"), "bob": worked(homework, cause="Yes.")}
    )

    assert (standings["ada"].score, standings["ada"].status) == (8, Status.GRADED)
    assert (standings["bob"].score, standings["bob"].status) == (9, Status.NEEDS_REVIEW)
    assert standings["bob"].comments == {"homework/cause": "Name a confounder."}
    mark(root, "bob", 0, "No.")
    assert grade(root, {})["bob"].status is Status.GRADED


def test_a_mark_is_flagged_if_what_it_rests_on_changed_outside_its_cell(root, homework):
    def far_away(text):
        return insert(worked(homework, cause=""), markdown(text), below="fit")

    spoilt = insert(worked(homework), code("study = study[1:]"), below="fit")
    grade(root, {"ada": spoilt, "bob": far_away("Yes.")})
    mark(root, "ada", 1, "A row is missing.", "correlation")
    mark(root, "bob", 0, "No.")
    standings = grade(root, {"ada": worked(homework), "bob": far_away("Not necessarily.")})
    assert [standing.status for standing in standings.values()] == [Status.NEEDS_REVIEW] * 2


def test_a_mark_is_flagged_if_its_question_is_worth_more_now(root, own_course, homework):
    grade(root, {"ada": worked(homework)})
    mark(root, "ada", 3, "Full marks.")
    edit_master(own_course, lambda text: text.replace('"points": 3', '"points": 5'))
    assert grade(root, {})["ada"].marks["homework/cause"] == Mark(3, manual=True, stale=True)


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
    standings = grade(root, works)

    assert [standings[name].score for name in works] == [8, 7, 7, 8, 8]
    assert {standing.status for standing in standings.values()} == {Status.GRADED}
    shown = json.loads((root / "autograded/copied/homework/homework.ipynb").read_bytes())
    assert [cell(shown, question)["source"] for question in ("why", "how")] == ["On why.", "On how."]
    assert standings["copied"].unmarked == 3


def test_renamed_questions_are_found_by_content(root, own_course, homework):
    edit_master(
        own_course, lambda text: text.replace("question: fit", "question: line").replace('"cause"', '"why"')
    )
    standing = grade(root, {"ada": worked(homework)})["ada"]
    assert (standing.score, standing.unmarked, standing.status) == (AUTOMATIC_POINTS, 1, Status.GRADED)


def test_the_edition_is_read_from_a_zipped_notebook_too(tmp_path):
    notebook = save(tmp_path / "work/hw.ipynb", {"cells": [code('regbook.load_counties("2020")')]})
    archive = Path(shutil.make_archive(tmp_path / "hw", "zip", notebook.parent))
    folder = Folder(tmp_path, "homework")
    keep_submission(folder, Submission(Student("ada"), (HandedFile("hw.zip", archive.read_bytes),)))
    assert read_submission(folder, "ada").files[0].edition == "2020"


def test_an_older_download_does_not_replace_a_newer_one(root, homework):
    for attempt, work in [
        (880044, worked(homework)),
        (880012, worked(homework, variance_answer="variance = 1")),
    ]:
        files = (HandedFile("hw.ipynb", partial(as_bytes, work), attempt),)
        keep_submission(Folder(root, "homework"), Submission(Student("ada"), files))
    standing = grade(root, {})["ada"]
    assert (standing.score, standing.status) == (AUTOMATIC_POINTS, Status.GRADED)


def test_a_broken_resubmission_does_not_cost_the_earlier_grade(root, homework):
    grade(root, {"ada": worked(homework)})
    standing = grade(root, {"ada": b""})["ada"]
    assert (standing.score, standing.status) == (AUTOMATIC_POINTS, Status.NEEDS_REVIEW)
    assert "is empty" in notes_of(standing)


def test_a_question_added_after_hand_in_regrades_everybody_and_keeps_marks(root, own_course, homework):
    counted = {
        student: insert(worked(homework), code("count = 8"), below=place)
        for student, place in (("bob", "cause"), ("eve", "fit"))
    }
    grade(root, {"ada": worked(homework), **counted})
    mark(root, "ada", 3, "Good.")
    # Code that is handed out in the answer cell must not undo an answer that stands elsewhere.
    edit_master(own_course, lambda text: text + NEW_QUESTION.replace("### BEGIN", "count = 0\n### BEGIN"))
    standings = grade(root, {})

    assert (standings["ada"].score, standings["ada"].status, len(standings["ada"].marks)) == (
        10,
        Status.GRADED,
        6,
    )
    assert standings["ada"].comments == {"homework/cause": "Good."}
    assert standings["bob"].score == standings["eve"].score == AUTOMATIC_POINTS + 1


def test_a_notebook_from_an_older_build_is_matched_by_question_ids(root, own_course, homework):
    def reordered(text):
        head, first, second, *rest = text.split("\n## ")
        return "\n## ".join(
            [head, second.replace("2. The", "1. All the"), first.replace("1. Fit", "2. Refit"), *rest]
        )

    edit_master(own_course, reordered)
    assert next(iter(build_assignment(own_course, "homework").key.questions)) == "variance"
    standing = grade(root, {"ada": worked(homework, variance_answer="variance = 1")})["ada"]
    assert {key: mark.score for key, mark in standing.marks.items() if mark.score == 0} == {
        "homework/variance": 0
    }
    assert (standing.score, standing.status) == (6, Status.GRADED)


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
    real_score = pipeline.score

    def tripping(repaired, *rest):
        assert not any(row.source == "# trip" for row in repaired.rows)
        return real_score(repaired, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "score", tripping)
        assert [standing.score for standing in grade(root, works).values()] == [AUTOMATIC_POINTS, None]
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
    handed_in = [save(tmp_path / "class" / f"s{number}.ipynb", slow) for number in range(10)]
    contents = [path.read_bytes() for path in handed_in]
    (tmp_path / "temporary").mkdir()
    command = [sys.executable, "-m", "regbook", "grade", "homework", tmp_path / "class", "--jobs", "2"]
    environment = os.environ | {"TMPDIR": str(tmp_path / "temporary")}

    def records():
        return {path.parent.name for path in root.glob("regbook/homework/students/*/record.json")}

    # A test run that was started in the background ignores Ctrl-C, and would pass that on.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c) as run:
        while len(records()) < 2 and run.poll() is None:
            time.sleep(0.02)
        run.send_signal(interruption)
        assert b"Traceback" not in run.stderr.read()
    done, before = records(), graded_at(root)
    assert run.returncode != 0
    assert 2 <= len(done) < 10

    subprocess.run(command, env=environment, check=True, capture_output=True)
    assert {student for student, at in graded_at(root).items() if before.get(student) == at} == done
    assert (root / "reports/homework/grades.csv").read_text("utf-8-sig").count(",graded,7,10") == 10
    assert [path.read_bytes() for path in handed_in] == contents
    assert not list((tmp_path / "temporary").glob("regbook-*"))
