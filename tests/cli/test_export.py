import sqlite3
from contextlib import closing

import pytest

from tests.support.command import run
from tests.support.lms import Enrolled, canvas_gradebook, canvas_zip, read_csv, uploaded_grades
from tests.support.notebooks import save, worked


def mark_written_answers(root, points):
    with closing(sqlite3.connect(root / "gradebook.db")) as database, database:
        database.execute(
            "UPDATE grade SET manual_score = ?, needs_manual_grade = 0 WHERE auto_score IS NULL", [points]
        )


def test_marks_reach_every_file_even_from_a_subfolder(own_course, homework, tmp_path, monkeypatch):
    students = [
        Enrolled("Ada", "Okafor", 4101, worked(homework)),
        Enrolled("Bo", "Lind", 4102, b"%PDF-1.4", grade="EX"),
        Enrolled("Cy", "Roy", 4103),
    ]
    roster = canvas_gradebook(tmp_path / "grades.csv", students, columns=("Week 3 (7001)", "Quiz (7002)"))
    first = run("grade", "homework", canvas_zip(tmp_path / "all.zip", students))
    assert "homework: 2 submissions (1 graded, 1 not_graded)" in first.stdout
    assert "is a PDF" in first.stdout
    assert "Totals are not final: 1 answer to mark. Next: regbook mark homework\n" in first.stdout

    root = own_course.root / "gradebook"
    mark_written_answers(root, 2)
    monkeypatch.chdir(own_course.root / "solutions")
    second = run("export", "homework", "--roster", roster, "--column", "Week 3")
    assert "not final" not in second.stdout
    assert "On the roster, with no submission: Roy, Cy" in second.stdout
    reports = root / "reports" / "homework"
    assert read_csv(reports / "grades.csv")[1][:5] == ["canvas-4101", "graded", "9", "10", "0"]
    assert float(uploaded_grades(reports / "canvas-grades.csv")[4101]) == 9
    assert "Roy, Cy" in (reports / "index.html").read_text("utf-8")
    assert "<strong>9</strong> of 10" in (root / "feedback/canvas-4101/homework/homework.html").read_text(
        "utf-8"
    )


def test_a_clean_class_warns_of_nothing_and_grading_again_updates_marked_feedback(
    own_course, homework, tmp_path
):
    handed_in, out = save(tmp_path / "class" / "ada.ipynb", worked(homework)), tmp_path / "spring term"
    first = run("grade", "homework", handed_in.parent, "--out", out)
    assert first.stderr == ""
    assert f"Next: regbook mark homework --out '{out}'" in first.stdout
    assert first.stdout.startswith(
        "class: 1 student, read as files or folders named after students\n  ada.ipynb -> ada"
    )
    report = (out / "reports/homework/index.html").read_text("utf-8")
    assert "regbook export homework --out" in report and "<code>ada.ipynb</code>" in report
    mark_written_answers(out, 3)
    second = run("grade", "homework", "--out", out)
    assert second.stdout.startswith("homework: 1 submission (1 graded)\n\nReport")
    assert "<strong>10</strong> of 10" in (out / "feedback/ada/homework/homework.html").read_text("utf-8")
    assert "There are: homework." in run("export", "homwork", "--out", out).stderr
    assert "Give that with --roster" in run("export", "homework", "--out", out, "--column", "x").stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [((), "Nothing has been graded"), (("--out", "_build/html/grades"), "lies in _build")],
)
def test_a_wrong_folder_is_refused_and_not_made(own_course, options, message):
    before = set(own_course.root.rglob("*"))
    result = run("export", "homework", *options)
    assert result.exit_code == 1
    assert message in result.stderr
    assert set(own_course.root.rglob("*")) == before


def test_a_time_limit_is_remembered(own_course, homework, tmp_path):
    run("grade", "homework", save(tmp_path / "class/ada.ipynb", worked(homework)), "--cell-seconds", 90)
    shown = own_course.root / "gradebook/autograded/ada/homework/homework.ipynb"
    graded_at = shown.stat().st_mtime_ns
    run("grade", "homework")
    assert shown.stat().st_mtime_ns == graded_at
    run("grade", "homework", "--cell-seconds", 60)
    assert shown.stat().st_mtime_ns > graded_at
