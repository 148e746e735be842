"""Time `regbook grade` against stock nbgrader and against the floor, on one simulated class.

python benchmarks/grading.py           100 submissions; nbgrader grades 20 and is scaled
python benchmarks/grading.py growth    100 against 1,000 submissions: time and peak memory
"""

import contextlib
import os
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import psutil
from make_class import ASSIGNMENT, write_class

from regbook.authoring.masters.assignment import Assignment
from regbook.authoring.masters.cells import WRITTEN_STUB
from regbook.grading.execution.executors import usable_cores

CLASS_SIZE, STOCK_SIZE = 100, 20
ENVIRONMENT = os.environ | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
SCORES = """
    SELECT student_id, base_cell.name, auto_score FROM grade JOIN base_cell ON base_cell.id = cell_id
    JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
"""


def time_regbook(submissions: Path, out: Path) -> tuple[float, float]:
    """Seconds for the whole command, and the peak memory of all its processes in MB."""
    command = ["regbook", "grade", ASSIGNMENT, str(submissions), "--out", str(out)]
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [grader := psutil.Process(run.pid), *grader.children(recursive=True)]
                # PSS counts a page that forks share once.
                peak = max(peak, sum(process.memory_full_info().pss for process in family))
            with contextlib.suppress(subprocess.TimeoutExpired):
                run.wait(1)
    if run.returncode:
        raise SystemExit("regbook grade failed")
    return time.perf_counter() - started, peak / 2**20


def nbgrader(course: Path, verb: str) -> None:
    subprocess.run(
        ["nbgrader", verb, ASSIGNMENT], cwd=course, env=ENVIRONMENT, check=True, capture_output=True
    )


def time_nbgrader(assignment: Assignment, notebooks: list[Path], home: Path, processes: int) -> float:
    courses = [home / f"course-{number}" for number in range(processes)]
    for number, course in enumerate(courses):
        (course / "source" / ASSIGNMENT).mkdir(parents=True)
        nbformat.write(assignment.source, course / "source" / ASSIGNMENT / f"{ASSIGNMENT}.ipynb")
        # nbgrader knows a blank written answer by the checksum of its stub.
        config = f"get_config().ClearSolutions.text_stub = {WRITTEN_STUB!r}"
        (course / "nbgrader_config.py").write_text(config, "utf-8")
        nbgrader(course, "generate_assignment")
        for notebook in notebooks[number::processes]:
            (place := course / "submitted" / notebook.stem / ASSIGNMENT).mkdir(parents=True)
            shutil.copy(notebook, place / f"{ASSIGNMENT}.ipynb")

    def grade(course: Path) -> None:
        nbgrader(course, "autograde")
        nbgrader(course, "generate_feedback")

    started = time.perf_counter()
    with ThreadPoolExecutor(processes) as pool:
        list(pool.map(grade, courses))
    return time.perf_counter() - started


def time_floor(submissions: Path) -> float:
    command = [
        sys.executable,
        str(Path(__file__).with_name("floor.py")),
        str(submissions),
        str(usable_cores()),
    ]
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return float(
        subprocess.run(command, env=ENVIRONMENT | one_thread, check=True, capture_output=True).stdout
    )


def scores_in(course: Path) -> dict[tuple[str, str], float | None]:
    with contextlib.closing(sqlite3.connect(course / "gradebook.db")) as database:
        return {(student, cell): score for student, cell, score in database.execute(SCORES)}


def against_nbgrader(home: Path) -> None:
    assignment = write_class(home / "class", CLASS_SIZE)
    sample = sorted((home / "class").iterdir())[:STOCK_SIZE]
    ours, _ = time_regbook(home / "class", home / "ours")
    seconds = {
        "nbgrader": time_nbgrader(assignment, sample, home / "one", 1) * CLASS_SIZE / STOCK_SIZE,
        "two nbgrader processes": time_nbgrader(assignment, sample, home / "two", 2)
        * CLASS_SIZE
        / STOCK_SIZE,
        "regbook grade": ours,
        "the cells alone": time_floor(home / "class"),
    }
    print(f"{CLASS_SIZE} submissions on {usable_cores()} cores")
    for name, taken in seconds.items():
        print(f"{name:24}{taken:7.1f} s{taken / ours:7.2f} × regbook's time")
    stock, own = scores_in(home / "one" / "course-0"), scores_in(home / "ours")
    if different := [key for key in stock if stock[key] != own[key]]:
        raise SystemExit(f"Scores differ: {different}")
    print(f"All {len(stock)} scores of the {STOCK_SIZE} submissions that both graded are identical.")


def growth(home: Path) -> None:
    for size in (CLASS_SIZE, 10 * CLASS_SIZE):
        write_class(home / f"class-{size}", size)
        seconds, peak = time_regbook(home / f"class-{size}", home / f"out-{size}")
        print(
            f"{size:5} submissions: {seconds:6.1f} s, {seconds / size:.3f} s each, peak memory {peak:.0f} MB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        (growth if sys.argv[1:] == ["growth"] else against_nbgrader)(Path(temporary))
