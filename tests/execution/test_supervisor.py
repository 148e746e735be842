"""What the machine does to a job is not held against its code."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from regbook.execution import launch
from regbook.execution.job import MEGABYTE, Job, Limits, Step
from regbook.execution.supervisor import run_job

STARTED = "import time\nopen('started', 'w').close()\n"
FINISHED = Step("print('finished')")


@contextmanager
def running(source, **settings):
    """Gives the future and the process, once that has reached `source`."""
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(run_job, Job([Step(STARTED + source), FINISHED], **settings))
        while not (
            busy := [child for child in list(launch._running) if (child.scratch / "started").exists()]
        ):
            assert not future.done(), future.result()
            time.sleep(0.01)
        yield future, busy[0].process


def assert_untroubled(future):
    assert [result.succeeded for result in future.result().values()] == [True, True]


def test_a_step_may_have_a_time_limit_of_its_own():
    results = run_job(Job([Step("while True: pass", seconds=0.3), FINISHED]))
    assert (results[0].stopped, results[1].succeeded) == ("ran for more than 0.3 seconds", True)


def test_a_pause_costs_no_time():
    work = "begun = time.process_time()\nwhile time.process_time() < begun + 0.3: pass"
    with running(work, limits=Limits(cell_seconds=1)) as (future, process):
        process.suspend()
        time.sleep(1.6)
        process.resume()
    assert_untroubled(future)


def test_a_process_that_is_killed_from_outside_is_run_again():
    with running("time.sleep(0.4)") as (future, process):
        process.kill()
    assert_untroubled(future)


def test_a_killed_helper_process_is_replaced():
    with running("time.sleep(0.4)") as (future, _):
        launch.warm_parent().process.kill()
    assert_untroubled(future)


@pytest.fixture
def behind_a_launcher(monkeypatch):
    """As on Windows: no fork, and the Python of a virtual environment only starts the real one."""
    launcher = [sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])"]
    python = launch._python
    monkeypatch.setattr(launch, "CAN_FORK", False)
    monkeypatch.setattr(launch, "_python", lambda module: [*launcher, *python(module)])


def test_limits_hold_behind_a_launcher(behind_a_launcher):
    hoard = Step("import time\nhoard = b'x' * 700 * 2**20\ntime.sleep(99)")
    ran = run_job(Job([hoard, FINISHED], limits=Limits(memory=100 * MEGABYTE), sandbox=False))
    assert ran[0].stopped == "needed more than 100 MB of memory"
    assert ran[1].outputs[0]["text"] == "finished\n"


def test_a_cold_process_ends_with_its_supervisor_even_if_its_parent_lives(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", "input()"], **pipes) as supervisor:
        child = subprocess.Popen([*launch._python("child"), str(supervisor.pid)], cwd=tmp_path, **pipes)
        assert b"pid" in child.stdout.readline()
        supervisor.communicate(b"\n")
    with child:
        assert psutil.Process(child.pid).wait(60) == 1
