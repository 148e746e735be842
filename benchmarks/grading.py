"""Time `regbook grade` against stock nbgrader and against the floor, on one simulated class.

python benchmarks/grading.py           100 fully solved submissions, and a class of one
python benchmarks/grading.py mixed     100 that are right, mistaken or partly done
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
from pathlib import Path
from statistics import fmean

import nbformat
import psutil
from joblib import cpu_count
from make_class import ASSIGNMENT, write_class

from regbook.authoring.masters.assignment import Assignment
from regbook.authoring.masters.cells import WRITTEN_STUB

CLASS_SIZE, STOCK_SIZE = 100, 10  # nbgrader grades a sample, and its time is scaled.
ROUNDS = 3  # The two take turns, since a shared machine's speed drifts.
ENVIRONMENT = os.environ | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
SCORES = """
    SELECT student_id, base_cell.name, auto_score FROM grade JOIN base_cell ON base_cell.id = cell_id
    JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
"""


def grade_command(submissions: Path, out: Path) -> list[str]:
    return ["regbook", "grade", ASSIGNMENT, str(submissions), "--out", str(out)]


def time_regbook(submissions: Path, out: Path) -> float:
    started = time.perf_counter()
    subprocess.run(grade_command(submissions, out), env=ENVIRONMENT, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def time_and_memory(submissions: Path, out: Path) -> tuple[float, float]:
    """Seconds for the whole command, and the peak memory of all its processes in MB."""
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(grade_command(submissions, out), env=ENVIRONMENT, stdout=subprocess.DEVNULL) as run:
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


def time_nbgrader(assignment: Assignment, notebooks: list[Path], course: Path) -> float:
    (course / "source" / ASSIGNMENT).mkdir(parents=True)
    nbformat.write(assignment.source, course / "source" / ASSIGNMENT / f"{ASSIGNMENT}.ipynb")
    # nbgrader knows a blank written answer by the checksum of its stub.
    config = f"get_config().ClearSolutions.text_stub = {WRITTEN_STUB!r}"
    (course / "nbgrader_config.py").write_text(config, "utf-8")
    nbgrader(course, "generate_assignment")
    for notebook in notebooks:
        (place := course / "submitted" / notebook.stem / ASSIGNMENT).mkdir(parents=True)
        shutil.copy(notebook, place / f"{ASSIGNMENT}.ipynb")
    started = time.perf_counter()
    nbgrader(course, "autograde")
    nbgrader(course, "generate_feedback")
    return time.perf_counter() - started


def time_floor(notebooks: list[Path]) -> float:
    """For the whole class, on all cores."""
    command = [sys.executable, str(Path(__file__).with_name("floor.py")), *map(str, notebooks)]
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    each = float(subprocess.check_output(command, env=ENVIRONMENT | one_thread))
    return each * CLASS_SIZE / cpu_count()


def scores_in(course: Path) -> dict[tuple[str, str], float | None]:
    with contextlib.closing(sqlite3.connect(course / "gradebook.db")) as database:
        return {(student, cell): score for student, cell, score in database.execute(SCORES)}


def one_round(assignment: Assignment, submissions: Path, home: Path) -> dict[str, float]:
    sample = sorted(submissions.iterdir())[:STOCK_SIZE]
    ours_for_one = time_regbook(sample[0], home / "ours-one")
    stock_for_one = time_nbgrader(assignment, sample[:1], home / "stock-one")
    ours = time_regbook(submissions, home / "ours")
    # Only the time of each further submission is scaled, not nbgrader's start-up.
    stock_each = (time_nbgrader(assignment, sample, home / "stock") - stock_for_one) / (STOCK_SIZE - 1)
    return {
        "nbgrader": stock_for_one + stock_each * (CLASS_SIZE - 1),
        "regbook grade": ours,
        "the warm cells alone": time_floor(sample),
        "nbgrader, class of one": stock_for_one,
        "regbook, class of one": ours_for_one,
    }


def against_nbgrader(home: Path, *, is_mixed: bool) -> None:
    assignment = write_class(home / "class", CLASS_SIZE, is_mixed=is_mixed)
    rounds = [one_round(assignment, home / "class", home / str(number)) for number in range(ROUNDS)]
    means = {name: fmean(seconds[name] for seconds in rounds) for name in rounds[0]}
    print(f"{CLASS_SIZE} submissions on {cpu_count()} cores, as the mean of {ROUNDS} rounds")
    for name, taken in means.items():
        print(f"{name:24}{taken:7.1f} s{taken / means['regbook grade']:7.2f} × regbook's time")
    ratios = [f"{seconds['nbgrader'] / seconds['regbook grade']:.1f}" for seconds in rounds]
    print(f"nbgrader's time over regbook's, in each round: {', '.join(ratios)}")

    stock, own = scores_in(home / "0" / "stock"), scores_in(home / "0" / "ours")
    if lower := [key for key in stock if own[key] is not None and (own[key] or 0) < (stock[key] or 0)]:
        raise SystemExit(f"Lower than nbgrader's: {lower}")
    same = sum(stock[key] == own[key] for key in stock)
    print(f"Of {len(stock)} scores that both gave, {same} are identical, and none of regbook's is lower.")


def growth(home: Path) -> None:
    for size in (CLASS_SIZE, 10 * CLASS_SIZE):
        write_class(home / f"class-{size}", size, is_mixed=True)
        seconds, peak = time_and_memory(home / f"class-{size}", home / f"out-{size}")
        print(
            f"{size:5} submissions: {seconds:6.1f} s, {seconds / size:.3f} s each, peak memory {peak:.0f} MB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        if sys.argv[1:] == ["growth"]:
            growth(Path(temporary))
        else:
            against_nbgrader(Path(temporary), is_mixed=sys.argv[1:] == ["mixed"])
