"""One class, graded once: each student has made one kind of slip, in code of their own."""

import base64
import json
import shutil
from pathlib import Path

import pytest

from regbook.authoring.course import Course
from regbook.authoring.masters.assignment import build_assignment
from regbook.execution.supervisor import run_job
from regbook.gradebook.folder import Folder
from regbook.gradebook.models import Status
from regbook.grading import pipeline
from regbook.grading.evidence.works import read_work
from tests.support.grading import grade, notes_of, overview_of
from tests.support.notebooks import SMALL_COURSE, cell, plain

RIGHT = {
    "fit": """def mine(d):
    return pd.DataFrame({"old": d.age, "size": np.log(d.area)})
model = LinearRegression().fit(mine(train), train.rent)""",
    "error": "gap = test.rent - model.predict(mine(test))\nmse = np.mean(gap**2)",
    "worst": "worst = max(gap)",
    "explain": 'results = smf.ols("rent ~ age + ln", flats.assign(ln=np.log(flats.area))).fit()',
    "slope": "slope = results.params.iloc[1]",
    "spread": "spread = abs(results.resid).mean()",
    "decide": 'decision = "yes" if spread > 0.4 else "no"',
}
NO_LOG = RIGHT["fit"].replace("np.log(d.area)", "d.area")
NO_LOG_RESULTS = 'results = smf.ols("rent ~ age + area", flats).fit()\nprint(results.params)'
CLASS = {
    "right": {},
    "no-log": {"fit": NO_LOG},
    "arrays-other-rows": {
        "fit": "model = LinearRegression().fit(np.c_[flats.age, flats.area], flats[['rent']])\n"
        "gap = test.rent - model.predict(np.c_[test.age, test.area])[:, 0]",
        "error": "mse = np.mean(gap**2)",
    },
    "named-second-slip": {"fit": NO_LOG, "error": RIGHT["error"] + " ** 0.5"},
    "unnamed-second-slip": {"fit": NO_LOG, "worst": "worst = min(gap)"},
    "slip-in-workings": {
        "error": "gap = (test.rent - model.predict(mine(test))) * 100\nmse = np.mean(gap**2)"
    },
    "blank": {"fit": RIGHT["fit"].rpartition("\n")[0]},
    "no-model": {"fit": RIGHT["fit"] + "\nmodel = 0"},
    "other-library": {
        "fit": 'model = smf.ols("rent ~ age + area", train).fit()',
        "error": "gap = test.rent - model.get_prediction(test).predicted_mean\nmse = np.mean(gap**2)",
    },
    "data-out-of-reach": {
        "fit": RIGHT["fit"].replace("np.log(d.area)", "d.area").rpartition("\n")[0]
        + "\nmodel = (lambda rows: LinearRegression().fit(mine(rows), rows.rent))(train)"
    },
    "written-for-the-right-model": {
        "fit": NO_LOG,
        "error": "right = test.assign(log_area=np.log(test.area))[['log_area', 'age']]\n"
        "gap = test.rent - model.predict(right)\nmse = np.mean(gap**2)",
    },
    "other-unit-throughout": {
        "fit": RIGHT["fit"].replace("train.rent", "100 * train.rent"),
        "error": RIGHT["error"].replace("test.rent", "100 * test.rent"),
    },
    "other-rows-throughout": {
        "fit": RIGHT["fit"].replace("train", "flats"),
        "error": RIGHT["error"].replace("test", "flats"),
        "worst": "",
    },
    "long-sum": {"fit": NO_LOG + "\n%time one = " + "+".join("0" * 400)},
    "hidden-slip": {"explain": NO_LOG_RESULTS},
    "typed": {
        "explain": NO_LOG_RESULTS,
        "slope": "slope = SLOPE",
        "spread": "spread = 0.123",
        "decide": "decision = 'yes'",
    },
    "typed-decision": {"spread": RIGHT["spread"] + " * 10", "decide": "decision = 'yes'"},
    "guesses": {"spread": "spread = 1", "decide": "decision = 'yes'"},
    "placeholders": {
        "explain": 'results = smf.ols("rent ~ age + I(1 * rent)", flats).fit()',
        "slope": "slope = 0",
    },
    "changed-data": {"fit": 'flats["rent"] = flats.rent / 1000\n' + RIGHT["fit"].replace("train", "flats")},
    "fewer-rows": {"fit": "flats = flats[flats.age > 9]\n" + RIGHT["fit"].replace("train", "flats")},
    "harmless-change": {
        "fit": "flats = flats.dropna()\n" + RIGHT["fit"].replace("train", "flats"),
        "explain": 'results = smf.ols("rent ~ age", flats).fit()',
    },
    "helper-used-again": {
        "fit": NO_LOG,
        "explain": 'results = smf.ols("rent ~ old + size", mine(flats).assign(rent=flats.rent)).fit()',
    },
    "blank-that-fits": {
        "fit": "mine = lambda d: d\nmodel = ...",
        "explain": 'results = smf.ols("rent ~ age + m", flats.assign(m=model)).fit()',
    },
    "slips-side-by-side": {"explain": NO_LOG_RESULTS, "slope": "slope = results.params.sum()"},
    "broken-rule": {"error": "test['seen'] = 1\n" + RIGHT["error"], "worst": "worst = min(gap)"},
    "typed-right": {"error": "mse = MSE", "worst": "worst = 0.77"},
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """The scorecards, every job that was run, and the grading folder."""
    root = shutil.copytree(SMALL_COURSE, tmp_path_factory.mktemp("rents") / "course")
    shutil.copy(Path(__file__).with_name("rents.md"), root / "solutions")
    assignment = build_assignment(Course(root), "rents")
    scope = {}
    given = next(one.source for one in assignment.student.cells if "default_rng" in one.source)
    exec("\n".join([given, RIGHT["fit"], RIGHT["error"], NO_LOG_RESULTS]), scope)
    numbers = {"SLOPE": f"{scope['results'].params['age']:.4g}", "MSE": f"{scope['mse']:.4g}"}
    works, jobs = {}, []
    for student, answers in CLASS.items():
        works[student] = notebook = plain(assignment.student)
        for question, code in (RIGHT | answers).items():
            code = code.replace("SLOPE", numbers["SLOPE"]).replace("MSE", numbers["MSE"])
            cell(notebook, f"{question}-answer")["source"] = f"# By {student}.\n{code}"
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        patch.setattr(pipeline, "run_job", lambda job: jobs.append(job) or run_job(job))
        return grade(root / "gradebook", works, "rents"), jobs, Folder(root / "gradebook", "rents")


def jobs_of(graded, student):
    return [job for job in graded[1] if any(f"# By {student}." in step.source for step in job.steps)]


@pytest.mark.parametrize(
    ("student", "followed", "lost", "to_mark"),
    [
        ("right", "", "", ""),
        ("no-log", "error worst", "fit", ""),
        ("arrays-other-rows", "error worst", "fit", ""),
        ("named-second-slip", "worst", "fit error", ""),
        ("unnamed-second-slip", "error", "fit worst", ""),
        ("slip-in-workings", "worst", "error", ""),
        ("blank", "", "fit error worst", ""),
        ("no-model", "", "fit error worst", ""),
        ("other-library", "error worst", "fit", ""),
        ("written-for-the-right-model", "error worst", "fit", ""),
        ("data-out-of-reach", "", "fit", "error worst"),
        ("other-unit-throughout", "", "fit", "error worst"),
        ("other-rows-throughout", "", "fit worst", "error"),
        ("long-sum", "error worst", "fit", ""),
        ("hidden-slip", "slope spread decide", "explain", ""),
        ("typed", "slope", "explain spread decide", ""),
        ("typed-decision", "decide", "spread", ""),
        ("guesses", "", "spread decide", ""),
        ("placeholders", "spread", "explain", "slope"),
        ("changed-data", "error worst explain slope spread", "fit", ""),
        ("fewer-rows", "error worst explain slope spread", "fit", ""),
        ("harmless-change", "error worst slope spread decide", "fit explain", ""),
        ("helper-used-again", "error worst explain slope spread decide", "fit", ""),
        ("broken-rule", "", "worst", "error"),
        ("blank-that-fits", "", "fit error worst explain slope spread decide", ""),
    ],
)
def test_where_the_points_are_lost(graded, student, followed, lost, to_mark):
    scorecard = graded[0][student]
    results = {key.removeprefix("rents/"): result for key, result in scorecard.results.items()}
    found = (
        {id_ for id_, result in results.items() if result.score and result.message},
        {id_ for id_, result in results.items() if result.score == 0},
        {id_ for id_, result in results.items() if result.score is None},
    )
    assert found == tuple(set(ids.split()) for ids in (followed, lost, to_mark))
    assert scorecard.status is (Status.NEEDS_REVIEW if to_mark else Status.GRADED)


def test_the_feedback_puts_the_loss_where_the_slip_was(graded):
    scorecard = graded[0]["no-log"]
    assert scorecard.score == 7
    assert notes_of(scorecard) == "Credited as right given the slip in `fit`: `error`, `worst`."
    assert "right given your answer to “Fit”" in graded[2].feedback("no-log", "rents").read_text("utf-8")


def test_a_second_slip_is_not_blamed_for_what_stands_beside_it(graded):
    assert "given the slip in `explain`: `spread`, `decide`." in notes_of(graded[0]["slips-side-by-side"])


def test_a_second_slip_gets_its_own_name(graded):
    assert graded[0]["named-second-slip"].results["rents/error"].mistake == "root"


def test_only_a_slip_that_is_built_on_costs_another_run(graded):
    runs = {student: len(jobs_of(graded, student)) for student in ("right", "blank", "no-model", "no-log")}
    assert runs == {"right": 1, "blank": 1, "no-model": 1, "no-log": 2}


def test_no_student_gets_the_solution_or_a_hidden_answer(graded):
    received = set()
    for job in (job for student in CLASS for job in jobs_of(graded, student)):
        assert "private_columns" not in repr(job.steps)
        for name, content in job.files.items():
            pickles = json.loads(content) if name.startswith(".regbook") else {}
            assert not any(b"private_columns" in base64.b64decode(text) for text in pickles.values())
            received |= set(pickles)
    assert received == {"model", "mse", "errors"}


def test_the_solution_never_runs_beside_a_students_code(graded):
    jobs = [
        job for job in graded[1] if "private_columns" in repr(job.steps) or "np.log(area)" in repr(job.steps)
    ]
    assert jobs
    assert not any("# By" in repr(job) for job in jobs)


def test_grading_keeps_what_the_evidence_needs(graded):
    scorecards, _, folder = graded
    overview = overview_of(folder)
    works = {student: read_work(folder, overview, scorecard) for student, scorecard in scorecards.items()}
    assert {student: [item.id for item in work.typed] for student, work in works.items() if work.typed} == {
        "typed-right": ["error"]
    }
    values = {
        student: {item.id: value for item, value in work.wrong_values.items()}
        for student, work in works.items()
    }
    assert list(values["no-log"]) == ["fit"]
    assert values["no-log"] == values["named-second-slip"] != values["arrays-other-rows"]
    assert values["guesses"] == {}
