import json
import re
from dataclasses import replace

import pytest

from regbook.gradebook.folder import Folder
from regbook.gradebook.models import Item, Overview, Result, Scorecard, Student
from regbook.grading.evidence.section import evidence_section, find_evidence, pieces_of
from regbook.grading.evidence.works import Material, Response, Work
from tests.grading.evidence.written_answers import WHICH_PLOT
from tests.grading.follow_through.county_styles import ARRAYS, COLUMNS, HELPER
from tests.support.pages import SCRIPT

WRITTEN = Item("hw", "which_plot", "Which plot?", 3, manual=True)
ITEMS = {name: Item("hw", name, name, 1) for name in {**HELPER, **ARRAYS}}
GIVEN = "train test counties controls np pd sm smf plt regbook LinearRegression share_model share_fit"
NO_SOLUTION = Material(GIVEN, GIVEN, {})


def passages(style, written=""):
    return {**{ITEMS[name]: Response(code) for name, code in style.items()}, WRITTEN: Response(prose=written)}


def work(student, style=None, written="", **more):
    return Work(Scorecard(Student(student)), passages(style or {}, written), **more)


def groups_in(works, material=NO_SOLUTION):
    groups = find_evidence(works, material).groups
    return [{one.scorecard.student.id for one in group.works} for group in groups]


def disguised(style):
    """With other names, quotes, spaces and comments, and one answer less."""
    names = {"feats": "make_x", "pred": "guess", "err": "miss", "res": "r", "d": "frame", "e": "u"}
    return {
        name: "# mine\n"
        + re.sub(r"\w+", lambda word: names.get(word[0], word[0]), code).replace('"', "'").replace(", ", ",")
        for name, code in list(style.items())[:-1]
    }


def test_work_that_was_written_apart_raises_no_alarm():
    styles = [HELPER, ARRAYS, COLUMNS, *[None] * 7]
    works = [work(str(n), *pair) for n, pair in enumerate(zip(styles, WHICH_PLOT, strict=True))]
    assert groups_in(works) == []
    for solution in works:
        others = [one for one in works if one is not solution]
        assert find_evidence(others, Material(GIVEN, GIVEN, solution.passages)).solution_text == {}


def test_short_answers_and_blanks_are_alike_by_nature():
    short = {"r_squared": "r_squared = share_fit.rsquared", "test_mse": HELPER["test_mse"]}
    works = [work("a", short, "The second plot."), work("b", short, "The second plot."), work("c"), work("d")]
    assert groups_in(works) == []


def test_a_copy_is_found_under_other_names_and_layout():
    works = [work("a", HELPER), work("b", ARRAYS), work("c", disguised(HELPER))]
    lesson = "A guess can miss: u is the error, and r is the residual in the frame."
    assert groups_in(works, Material(lesson, GIVEN, {})) == [{"a", "c"}]


def test_many_copies_do_not_make_a_notebook_common():
    works = [
        work("other", ARRAYS),
        work("changed", disguised(HELPER)),
        *(work(str(n), HELPER) for n in range(40)),
    ]
    (group,) = find_evidence(works, NO_SOLUTION).groups
    assert (len(group.works), len(group.pairs)) == (41, 40)


def test_a_copied_paragraph_is_found_in_otherwise_different_work():
    reworded = WHICH_PLOT[3].replace("I think", "Surely").replace("a blob", "a cloud")
    (group,) = find_evidence(
        [work("a", HELPER, WHICH_PLOT[3]), work("b", ARRAYS, reworded)], NO_SOLUTION
    ).groups
    assert (group.pairs[0].prose, group.pairs[0].code_share) == ([WRITTEN], 0)


def test_what_the_lesson_says_is_no_evidence():
    works = [work("a", HELPER, WHICH_PLOT[3]), work("b", ARRAYS, WHICH_PLOT[3])]
    assert groups_in(works, Material(f"{GIVEN} {WHICH_PLOT[3]}", GIVEN, {})) == []


@pytest.mark.parametrize(("shared", "holders", "is_found"), [(3, 2, True), (2, 2, False), (3, 6, False)])
def test_wrong_answers_count_if_several_are_shared_and_rare(shared, holders, is_found):
    values = dict.fromkeys(list(ITEMS.values())[:shared], "same")
    works = [work(str(n), written=f"Answer {n}.", wrong_values=values) for n in range(holders)]
    assert bool(groups_in(works)) is is_found


def test_those_who_paste_the_solution_are_listed_for_that_and_not_as_a_pair():
    works = [work("a", HELPER), work("b", HELPER), work("c", ARRAYS, WHICH_PLOT[0]), work("d", COLUMNS)]
    evidence = find_evidence(works, Material(GIVEN, GIVEN, passages(HELPER, WHICH_PLOT[0])))
    assert list(evidence.solution_text) == works[:3]
    assert (evidence.solution_text[works[2]], evidence.groups) == ([WRITTEN], [])


@pytest.mark.parametrize(
    ("code", "reads_key"),
    [
        ("from regbook.checks.key import unpack_key", True),
        ("x = regbook.checks.session._attempt.key", True),
        ("raw = base64.b64decode(In[1][30:])\nkey = json.loads(zlib.decompress(raw))", True),
        ("regbook.check('fit')\nregbook.hint('fit')\nregbook.solution('fit')", False),
        ("x = 1  # regbook.checks this below", False),
        ("data = zlib.decompress(download)", False),
    ],
)
def test_code_that_reads_the_key(code, reads_key):
    assert bool(find_evidence([work("a", {"test_mse": code})], NO_SOLUTION).key_readers) is reads_key


def test_what_two_passages_share_is_marked():
    pieces = pieces_of(Response("gap = y - fit(x)"), Response("miss = y - fit(x) + 1"))
    assert pieces == [("gap ", False), ("= y - fit(x)", True), ("", False)]


def test_the_section_shows_two_students_side_by_side_as_text(tmp_path):
    folder, overview = Folder(tmp_path, "hw"), Overview("hw", "Homework", (WRITTEN,), ("hw",))
    metadata = {"regbook": {"own": True}, "nbgrader": {"grade_id": WRITTEN.id}}
    cell = {"cell_type": "markdown", "metadata": metadata, "source": f"{WHICH_PLOT[3]} {SCRIPT}"}
    scorecard = Scorecard(Student("a", SCRIPT), results={WRITTEN.key: Result(None, "written")})
    scorecards = [scorecard, *(replace(scorecard, student=Student(id_)) for id_ in ("b", "file-is-gone"))]
    for student in "ab":
        folder.autograded(student, "hw").parent.mkdir(parents=True)
        folder.autograded(student, "hw").write_text(json.dumps({"cells": [cell], "metadata": {}}), "utf-8")

    page = evidence_section(folder, overview, scorecards)
    assert "All that they wrote is the same." in page
    assert (page.count("<figure>"), "<script" in page, "file-is-gone" in page) == (2, False, False)
    assert "None was found" in evidence_section(folder, overview, scorecards[1:])
