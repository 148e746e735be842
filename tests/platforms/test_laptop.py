"""`regbook lab` in real JupyterLab, from an environment that is not activated and a locale that is ASCII."""

import csv
import json
import os
import re
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.authoring.site.tiny_course import run
from tests.platforms.pythons import ASCII_LOCALE

FOLDER = "Übungen, term 1"


@pytest.fixture
def address(browser, own_course, tmp_path):
    home = tmp_path / "home"
    other_kernel = home / "jupyter/kernels/python3/kernel.json"
    other_kernel.parent.mkdir(parents=True)
    other_kernel.write_text(
        json.dumps({"argv": ["false"], "display_name": "Another", "language": "python"}), "utf-8"
    )
    environment = ASCII_LOCALE | {
        "HOME": str(home),
        "JUPYTER_PATH": str(home / "jupyter"),
        "PATH": os.defpath,
        "BROWSER": "true",
    }
    command = [Path(sysconfig.get_path("scripts"), "regbook"), "lab", FOLDER]
    log = []
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as lab:
        try:
            for line in lab.stdout:
                log.append(line.decode(errors="replace"))
                if found := re.search(r"http://127\.0\.0\.1:\d+/lab\?token=\w+", log[-1]):
                    break
            assert found, "".join(log)
            yield found[0]
        finally:
            lab.send_signal(signal.SIGINT)
            log.append(lab.communicate(timeout=60)[0].decode(errors="replace"))
    print("".join(log))
    assert lab.returncode == 0


def test_wrong_answer_hint_right_answer_save_and_grade(browser, address, own_course):
    from playwright.sync_api import expect

    expect.set_options(timeout=90_000)
    page = browser.new_page(viewport={"width": 1300, "height": 1400})
    page.set_default_timeout(90_000)
    outside = []
    page.route(
        lambda url: not url.startswith(address.split("lab")[0]),
        lambda route: (outside.append(route.request.url), route.abort()),
    )
    page.goto(address)
    for name in ("exercises", "homework.ipynb"):
        page.locator(".jp-DirListing-item", has_text=name).dblclick()
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
    expect(page.get_by_role("menubar")).not_to_contain_text("Nbgrader", timeout=1000)

    cells = page.locator(".jp-CodeCell")
    answer = cells.nth(3).locator(".cm-content")
    verdict = cells.nth(4).locator(".regbook-check")

    def type_and_check(source):
        answer.click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(source)
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Shift+Enter")

    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    expect(verdict).to_contain_text("Not attempted yet")

    type_and_check('score_model = smf.ols("hours ~ score", data=study).fit()')
    expect(verdict).to_contain_text("You regressed hours on score")
    hint = verdict.get_by_text("Which variable is the outcome?")
    expect(hint).to_be_hidden()
    verdict.get_by_text("Hint 1 of 2").click()
    expect(hint).to_be_visible()

    verdict.get_by_role("link", name="The line").click()
    expect(page.locator(".jp-MarkdownOutput", has_text="The outcome goes left")).to_be_visible()
    page.get_by_role("tab", name="homework.ipynb").first.click()

    type_and_check('score_model = smf.ols("score ~ hours", data=study).fit()  # β, in my words')
    expect(verdict).to_contain_text("✓ Correct")
    with page.expect_response(
        lambda response: response.request.method == "PUT" and "/contents/" in response.url
    ):
        page.keyboard.press("ControlOrMeta+s")
    page.close()
    assert not outside

    saved = own_course.root / FOLDER / "exercises/homework.ipynb"
    handed_in = own_course.root / "ada.ipynb"
    handed_in.write_bytes(saved.read_bytes())
    assert "β, in my words" in handed_in.read_text("utf-8")
    sandbox = [] if sys.platform == "linux" else ["--no-sandbox"]
    result = run(own_course.root, "regbook", "grade", "homework", handed_in, *sandbox)
    assert result.returncode == 0, result.stderr
    with (own_course.root / "gradebook/reports/homework/grades.csv").open(encoding="utf-8-sig") as grades:
        (row,) = csv.DictReader(grades)
    assert (row["student"], row["status"], float(row["score"])) == ("ada", "graded", 2)
