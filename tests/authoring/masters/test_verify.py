import re
import shutil

import nbformat
import pytest
from click.testing import CliRunner

from regbook.authoring.masters.assignment import build_assignment
from regbook.authoring.masters.keys import find_section, is_see_broken
from regbook.authoring.masters.master import Role, read_master
from regbook.authoring.masters.verify import find_problems
from regbook.checks.answers import Form, Kind
from regbook.checks.key import unpack_key
from regbook.cli.group import regbook
from regbook.errors import RegbookError


def edit(course, replacements):
    path = course.master("homework")
    text = path.read_text("utf-8")
    for old, new in replacements.items():
        assert old in text
        text = text.replace(old, new, 1)
    path.write_text(text, "utf-8")


def test_a_sound_assignment(own_course):
    result = CliRunner().invoke(regbook, ["verify"])
    assert (result.exit_code, result.output) == (0, "homework: sound (4 checked, 1 written, 3 mistakes)\n")


def test_each_unsoundness_is_found(own_course):
    twin = "```{code-cell} python\n:tags: [mistake]\n\n# twin: Again.\ncorrelation = correlation**2\n```"
    edit(
        own_course,
        {
            'np.var(study["score"].to_numpy())': "variance * 1.00001",
            "## 5. Cause?": f"{twin}\n\n## 5. Cause?",
            '.fit(study[["hours"]], study["score"])': '.fit(study[["score"]], study["hours"])',
            "## 2. ": 'It is 74.6.\n\n+++\n{"tags": ["marking"]}\n\n**Solution.** 74.6\n\n% 74.6\n\n## 2. ',
            '["marking"]}\n\nOne': '["marking"]}\n\n- 9 points: One',
            "Complete the function": "```{note}\nMind.\n```\n\nComplete the function",
            ":see: the-line": ":see: nowhere",
            "## 3. Centre": "```{code-cell} python\nvariance + 1\n```\n\n## 3. Centre",
            "as `correlation`.": 'as `correlation = study["hours"].corr(study["score"])`.',
            'study = pd.read_csv("study.csv")': 'study = pd.read_csv("study.csv")\nnp.log(0)',
        },
    )
    problems = "\n".join(map(str, find_problems(build_assignment(own_course, "homework"), own_course)))
    for words in [
        "`divided-by-n` passes as right",
        "`twin` cannot be told from `r-squared-for-r`",
        "alternative is rejected",
        "names no heading",
        "fails in a blank notebook",
        "also stands in a cell that students get",
        "this cell warns",
        "shows `{note}` as it is",
        "students get this text, though it follows",
        "tags are read as text",
        "Tag its cell `explanation` or `marking`",
        "is no comment in a notebook",
        "items sum to 9",
    ]:
        assert words in problems
    assert CliRunner().invoke(regbook, ["verify", "homework"]).exit_code == 1


@pytest.mark.parametrize(
    ("replacements", "words"),
    [
        ({'study["score"].var()': 'study["score"].var() * np.random.rand()'}, "Seed whatever is random"),
        ({'study["score"].var()': 'study[list({"hours", "score"})[0]].var()'}, "comes from a set"),
        ({'"score ~ hours"': '"score ~ hours + I(2 * hours)"'}, "perfectly collinear"),
        ({":check: [variance]": ":check: [varience]"}, "`varience` has no value"),
        ({'study["score"].var()': 'study["points"].var()'}, "KeyError"),
        (
            {"## 3. Centre": "```{code-cell}\n:tags: [claim]\nassert variance < 0\n```\n## 3. Centre"},
            "claim does not",
        ),
    ],
)
def test_a_fault_that_could_give_wrong_grades_stops_the_build(own_course, replacements, words):
    edit(own_course, replacements)
    with pytest.raises(RegbookError, match=rf"homework.md:\d+: .*{words}"):
        build_assignment(own_course, "homework")


def test_a_renamed_master_keeps_its_links_and_a_lesson_left_out_is_no_fault(own_course):
    edit(own_course, {"Eight simulated": "See the [lesson](../chapters/homework.md). Eight simulated"})
    master = read_master(own_course.master("homework").rename(own_course.root / "solutions" / "hw2.md"))
    mistake = master.cells_of("fit", Role.MISTAKE)[0]
    assert find_section(master, mistake, own_course.lessons).anchor == "the-line"
    assert find_section(master, mistake, {}) is None
    assert not is_see_broken(master, mistake, {})


def test_the_student_version_holds_no_solution_and_no_hidden_key(homework):
    text = nbformat.writes(homework.student)
    key = unpack_key(homework.student.cells[0].source.split('"')[1])

    nbformat.validate(homework.student)
    for private in (
        "score ~ hours",
        "SOLUTION",
        "HIDDEN",
        "Not necessarily",
        "confounder",
        "adds the constant",
    ):
        assert private not in text
    assert key.questions["correlation"].answers == {"correlation": Form(Kind.NUMBER)}
    assert key.questions["correlation"].mistakes == ()
    assert "HIDDEN" not in nbformat.writes(homework.solution)


def test_a_build_from_nothing_gives_the_same_bytes(own_course, homework):
    shutil.rmtree(own_course.cache)
    again = build_assignment(own_course, "homework")
    for version in ("source", "student", "solution"):
        assert nbformat.writes(getattr(again, version)) == nbformat.writes(getattr(homework, version))


def test_the_key_follows_the_data(own_course, homework):
    with (own_course.root / "solutions" / "study.csv").open("a", encoding="utf-8") as table:
        table.write("9,50.0\n")
    before, after = (
        one.key.questions["variance"].answers["variance"]
        for one in (homework, build_assignment(own_course, "homework"))
    )
    assert before.cells["number"].item() != after.cells["number"].item()


def test_faults_below_a_failed_cell_are_reported_unless_they_follow_from_it(own_course):
    cells = "".join(
        f"```{{code-cell}} python\n{code}\n```\n\n" for code in ("a = variance + 1", "a + 1", "1 / 0")
    )
    edit(
        own_course, {'study["score"].var()': 'study["points"].var()', "## 3. Centre": f"{cells}## 3. Centre"}
    )
    with pytest.raises(RegbookError) as raised:
        build_assignment(own_course, "homework")
    assert re.findall(r"\((\w+Error)", str(raised.value)) == ["KeyError", "ZeroDivisionError"]


def test_slips_reach_students_only_above_the_first_hidden_question(own_course):
    edit(own_course, {'study["score"].var()': 'study["score"].std() ** 2'})
    questions = list(build_assignment(own_course, "homework").key.questions.values())
    first_hidden = next(number for number, question in enumerate(questions) if question.hidden)
    assert any(question.slips for question in questions)
    assert not any(question.for_students().slips for question in questions[first_hidden:])


def test_the_questions_that_work_are_judged_beside_one_that_does_not(own_course):
    edit(
        own_course,
        {
            'np.var(study["score"].to_numpy())': "variance * 1.00001",
            'study["hours"].corr(study["score"])': "np.random.random()",
        },
    )
    output = CliRunner().invoke(regbook, ["verify"]).output
    assert "this solution gives two answers" in output
    assert "passes as right" in output


def test_what_follows_from_a_hidden_number_alone_is_hidden_too(own_course):
    square = (
        "## Its square\n\n```{code-cell} python\n:tags: [answer]\n:question: square\n:check: [square]\n\n"
        "### BEGIN SOLUTION\nsquare = correlation**2\n### END SOLUTION\n```\n\n"
    )
    edit(own_course, {"## 5. Cause?": f"{square}## 5. Cause?"})
    assignment = build_assignment(own_course, "homework")
    key = unpack_key(assignment.student.cells[0].source.split('"')[1])
    assert key.questions["square"].answers == {"square": Form(Kind.NUMBER)}
    assert nbformat.writes(assignment.source).count("BEGIN HIDDEN TESTS") == 2
