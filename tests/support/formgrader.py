"""Run `regbook mark` as a marker does."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager


@contextmanager
def formgrader(command, cwd, **environment):
    """Gives the printed address. The environment is not activated, and `true` stands in for the browser."""
    env = {**os.environ, "PATH": os.defpath, "BROWSER": "true", **environment}
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=cwd, env=env, encoding="utf-8", **pipes) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())
            assert address, server.communicate(timeout=60)[1]
            yield address[0]
        finally:
            server.send_signal(signal.SIGINT)
            try:
                errors = server.communicate(timeout=60)[1]
            finally:
                server.kill()
    assert server.returncode == 0, errors
    assert errors == ""


def open_submission(page, address, student):
    page.goto(address)
    page.get_by_role("link", name="Submission #1", exact=True).wait_for()
    page.get_by_role("button", name="Show All Names").click()
    page.get_by_role("link", name=student, exact=True).click()
    for loaded in (".extra-credit[placeholder]", ".comment[placeholder]"):
        page.locator(loaded).first.wait_for()


def give_mark(page, question, points, comment):
    for field, value, route in (
        (question, str(points), "grade"),
        (f"{question}-comment", comment, "comment"),
    ):
        with page.expect_response(f"**/api/{route}/*") as saved:
            page.fill(f"#{field}", value)
            page.locator(f"#{field}").blur()
        assert saved.value.ok
