import pytest

from regbook.authoring.masters.demands import stated_demands
from regbook.authoring.masters.dependencies import Passage, traced_questions
from regbook.authoring.masters.markup import RubricItem, read_rubric, without_comments
from regbook.authoring.masters.master import read_master
from regbook.authoring.masters.stubs import stubs_for
from regbook.authoring.myst import SourceError, SourceErrors, is_as_built
from regbook.checks.answers import Model
from regbook.checks.key import Question
from tests.support.notebooks import SMALL_COURSE

MASTER = (SMALL_COURSE / "solutions" / "homework.md").read_text("utf-8")


@pytest.fixture
def master_path(tmp_path):
    (tmp_path / "study.csv").touch()
    return tmp_path / "homework.md"


@pytest.mark.parametrize(
    ("old", "new", "words", "near"),
    [
        (
            ":tags: [answer]\n:question: fit",
            ":tags: [anwser]\n:question: fit",
            "Did you mean `answer`?",
            "### BEGIN",
        ),
        (":tags: [answer]\n:question: fit", ":question: fit", "holds a solution", "### BEGIN"),
        ('["explanation"]', '["explanaton"]', "Did you mean `explanation`?", "The formula adds"),
        (":tags: [alternative]", ":tags: alternative", "list of words", ":tags: alternative"),
        (":points: 2", ":strict: [libary]", "Did you mean `library`?", "### BEGIN"),
        (":points: 2", ":point: 2", "Did you mean `points`?", "### BEGIN"),
        (":points: 2", ":points: many", "must be a number", "### BEGIN"),
        (":check: [score_model]", ":check: [score_model", "cannot be read", "```{code-cell}"),
        (":check: [score_model]", ":check: [f(1, 2)]", "no Python expression", "### BEGIN"),
        (":check: [score_model]\n", "", "say what to check", "### BEGIN"),
        (":question: variance", ":question: fit", "is taken", "### BEGIN"),
        (":question: variance\n", "", "`question` id", "### BEGIN"),
        ("data=study).fit()\n### END SOLUTION", "data=study).fit()", "END SOLUTION", "### BEGIN"),
        ("# x-on-y: You", "# You", "short-name", "# You regressed"),
        ("import numpy as np", "### BEGIN HIDDEN TESTS", "no hidden tests", "### BEGIN HIDDEN"),
        ("import numpy as np", "%matplotlib inline", "no magics", "%matplotlib"),
        ('study["score"].var()', 'study["score".var()', "never closed", "variance = study"),
        ("  files: [study.csv]", "  files: [absent.csv]", "absent.csv must lie in", "---"),
        ("  files: [study.csv]", "  solutions: public", "needs private solutions", "### BEGIN"),
        ("```{code-cell} python\n:tags: [mistake]", "```python\n:tags: [mistake]", "{code-cell}", ""),
    ],
)
def test_a_faulty_master_gets_file_line_and_cure(master_path, old, new, words, near):
    text = MASTER.replace(old, new, 1)
    master_path.write_text(text, "utf-8")
    with pytest.raises(SourceError) as raised:
        read_master(master_path)
    _, line, problem = raised.value.args

    assert words in problem
    assert f"homework.md:{line}: " in str(raised.value)
    assert text.splitlines()[line - 1].startswith(near)


def test_one_run_names_every_fault(master_path):
    text = MASTER.replace(":points: 2", ":point: 2").replace(":hidden: true", ":hidden: 3")
    master_path.write_text(text.replace('["marking"]', '["markng"]'), "utf-8")
    with pytest.raises(SourceErrors) as raised:
        read_master(master_path)
    assert [error.args[2].split("`")[1] for error in raised.value.args] == ["point", "hidden", "markng"]


@pytest.mark.parametrize(
    ("prompt", "demands"),
    [
        ("Fit it, and label the lines.", ()),
        ("With **statsmodels** and plain standard\nerrors.", ("errors", "library")),
        ("With statsmodels or scikit-learn.", ()),
        ("You may use statsmodels.", ()),
        ("A Series labelled by term, in that order.", ("labels", "order")),
    ],
)
def test_an_answer_is_held_to_what_its_prompt_states(prompt, demands):
    assert stated_demands(prompt, {"fit": Model("OLS", library="statsmodels")}) == demands


def test_a_cell_is_known_to_be_as_built_by_its_id():
    cell = read_master(SMALL_COURSE / "solutions" / "homework.md").cells[0].cell
    assert is_as_built(cell.source, cell.id)
    assert not is_as_built(f"{cell.source} Mine.", cell.id)


def test_a_master_saved_on_windows_reads_the_same(master_path):
    master_path.write_bytes(MASTER.replace("\n", "\r\n").encode("utf-8-sig"))
    assert (
        read_master(master_path).questions
        == read_master(SMALL_COURSE / "solutions" / "homework.md").questions
    )


@pytest.mark.parametrize(
    ("solution", "checks", "stub"),
    [
        ("helper = 1\nb, a = helper, 2", ("a", "b.params"), "b = ...\na = ..."),
        ("def f(x, n=2):\n    y = x\n    return y", ("f(1)",), "def f(x, n=2):\n    return ..."),
        ("axes.plot([i for i in range(3)])", ("axes",), "# Your code here"),
    ],
)
def test_a_stub_names_only_what_is_checked(solution, checks, stub):
    source = f"### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
    assert stubs_for(source, Question("q", "Q", checks=checks)) == [stub]


def test_a_question_builds_on_the_answers_that_its_solution_reads():
    cells = {
        "fit": "def design(rows):\n    return rows[columns]\nmodel = fit(design(train))",
        "plot": "axes = plot(); table['residual'] = model.resid",
        None: "report = describe(model)",
        "own": "axes = plot(); axes.grid(); [model for model in others]",
        "helper": "score = r2(design(test))",
        "through": "table['residual'].sum() + report",
    }
    passages = [Passage(code=code, question=name and Question(name, name)) for name, code in cells.items()]
    builds_on = [question.builds_on for question in traced_questions(passages)]
    assert builds_on == [(), ("fit",), (), ("fit",), ("fit", "plot")]


def test_a_guide_is_a_rubric_only_if_every_item_has_points():
    assert read_rubric("- 0.5 points: says\n  no.\n- 1 point: why.") == (
        RubricItem(0.5, "says no."),
        RubricItem(1, "why."),
    )
    assert read_rubric("One point for no.") == read_rubric("- 1 point: no.\n- Be kind.") == ()


def test_comments_are_taken_out_but_not_from_code():
    text = "Fit.<!-- it is\n`74.6` --> `<!-- a -->`\n\n[//]: # (74.6)"
    assert without_comments(text) == "Fit. `<!-- a -->`"


def test_an_exam_hides_every_checked_question(master_path):
    master_path.write_text(MASTER.replace("regbook:", "regbook:\n  exam: true", 1), "utf-8")
    master = read_master(master_path)
    assert master.exam
    assert all(question.hidden != question.written for question in master.questions.values())
