"""A new learner's first hour in JupyterLab."""

import csv
import sys

from tests.authoring.site.tiny_course import edit, run
from tests.platforms.jupyter_lab import lab_page

FOLDER = "Übungen, term 1"
# JupyterLab drops a cell that is run any earlier, and its status bar may still show another kernel.
KERNEL_IS_READY = """tab => {
    const { sessionContext } = jupyterapp.shell.currentWidget;
    return sessionContext?.path.includes(tab) && sessionContext.isReady
        && sessionContext.kernelDisplayStatus === "idle";
}"""
FILLER = "\n\n".join(["More text."] * 60)
FIGURE = f"""
```{{code-cell}} python
import regbook
```

```{{code-cell}} python
regbook.explore("least-squares")
```

{FILLER}

## The line"""


def test_from_the_start_page_to_a_graded_assignment(browser, own_course, tmp_path):
    edit(own_course.lessons["homework"], "## The line", FIGURE)
    with lab_page(browser, own_course, FOLDER, tmp_path / "home") as page:
        read_the_lesson(page)
        do_the_exercises(page)

    handed_in = own_course.root / "ada.ipynb"
    handed_in.write_bytes((own_course.root / FOLDER / "exercises/01-exercises-homework.ipynb").read_bytes())
    assert "β, in my words" in handed_in.read_text("utf-8")
    sandbox = [] if sys.platform == "linux" else ["--no-sandbox"]
    result = run(own_course.root, "regbook", "grade", "homework", handed_in, *sandbox)
    assert result.returncode == 0, result.stderr
    with (own_course.root / "gradebook/reports/homework/grades.csv").open(encoding="utf-8-sig") as grades:
        (row,) = csv.DictReader(grades)
    assert (row["student"], float(row["score"])) == ("ada", 2)


def open_from_start_page(page, link, tab):
    from playwright.sync_api import expect

    page.get_by_role("tab", name="start-here.md").click()
    page.get_by_role("link", name=link, exact=True).first.click()
    notebook = page.get_by_role("tabpanel", name=tab)
    expect(notebook).to_be_visible()
    page.wait_for_function(KERNEL_IS_READY, arg=tab)
    return notebook


def read_the_lesson(page):
    from playwright.sync_api import expect

    expect(page.get_by_role("tab", name="Launcher")).to_have_count(0)
    expect(page.get_by_role("menubar")).not_to_contain_text("Nbgrader")
    cell = open_from_start_page(page, "Study time", "01-lesson-homework").locator(".jp-CodeCell").last
    figure = cell.frame_locator("iframe").get_by_role("button", name="Reset")
    expect(figure).to_be_visible()
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)

    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+Enter")  # Without the import above it.
    expect(cell.locator(".jp-InputPrompt")).to_have_text("[1]:")
    expect(figure).to_be_visible()


def do_the_exercises(page):
    from playwright.sync_api import expect

    notebook = open_from_start_page(page, "Exercises", "01-exercises-homework")
    _, given, answer, check = (notebook.locator(".jp-CodeCell").nth(number) for number in range(4))
    verdict = check.locator(".regbook-check")

    def type_and_check(source):
        answer.locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(source)
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Shift+Enter")

    given.locator(".cm-content").click()  # The folded set-up cell is passed over.
    page.keyboard.press("Shift+Enter")
    type_and_check("score_model = ...\nscore_model.params")
    expect(answer).to_contain_text("This cell needs the answer to")
    expect(answer).not_to_contain_text("ellipsis")
    type_and_check('score_model = smf.ols("hours ~ score", data=study).fit()')
    expect(verdict).to_contain_text("You regressed hours on score")
    hint = verdict.get_by_text("Which variable is the outcome?")
    expect(hint).to_be_hidden()
    verdict.get_by_text("Hint 1 of 2").click()
    expect(hint).to_be_visible()

    verdict.get_by_role("link", name="The line").click()
    expect(page.locator(".jp-RenderedMarkdown p", has_text="The outcome goes left")).to_be_in_viewport()
    page.get_by_role("tab", name="01-exercises-homework.ipynb").click()

    type_and_check('score_model = smf.ols("score ~ hours", data=study).fit()  # β, in my words')
    expect(verdict).to_contain_text("✓ Correct")

    written = notebook.locator(".jp-MarkdownCell").last
    for words, open_editor in {
        "as the cell says": lambda text: (text.click(), page.keyboard.press("Enter")),
        "after a double-click": lambda text: text.dblclick(),
    }.items():
        open_editor(written.locator(".jp-RenderedMarkdown p"))
        expect(written.locator(".cm-content")).to_be_focused()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(words)
        page.keyboard.press("ControlOrMeta+Enter")
        expect(written.locator(".jp-RenderedMarkdown")).to_have_text(words)

    page.keyboard.press("ControlOrMeta+s")
    page.get_by_role("tab", name="start-here.md").click()
    expect(page.get_by_role("cell", name="1 of 4 checks passed, 1 of 1 answers written")).to_be_visible()
