"""Grade a class: keep the hand-ins, try the solution, then repair, run, score and save each submission."""

import contextlib
import difflib
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from tqdm import tqdm

from regbook.errors import RegbookError
from regbook.execution.executors import open_executor
from regbook.execution.job import Job, JobResult
from regbook.execution.supervisor import run_job
from regbook.gradebook.assignments import read_overview
from regbook.gradebook.attempts import choose_attempt, keep_attempts, read_submissions
from regbook.gradebook.database import Gradebook
from regbook.gradebook.models import NewAttempt, Submission
from regbook.grading.follow_through.reruns import Running
from regbook.grading.grader import Grader
from regbook.grading.intake.notebook_file import county_edition
from regbook.grading.schemes.from_master import course_of, scheme_from_master
from regbook.grading.schemes.from_nbgrader import is_plain_assignment, scheme_from_course
from regbook.grading.schemes.installing import install, with_earlier_versions
from regbook.grading.schemes.model import Scheme
from regbook.grading.scoring.solution_trial import require_full_marks
from regbook.grading.settings import Settings

_MOST_READ_AHEAD = 100  # While the libraries load and the solution runs.


def grade_class(gradebook: Gradebook, handed_in: Iterable[NewAttempt], settings: Settings) -> list[str]:
    """Grades whoever is not up to date, and returns the students on whom the grader itself failed.

    Until the solution has passed, no result and nothing about the assignment is changed.
    """
    folder = gradebook.folder
    folder.keep_out_of_git(owns_source=not is_plain_assignment(folder))
    keep_attempts(gradebook, handed_in, county_edition)
    if settings.student and settings.attempt is not None:
        choose_attempt(gradebook, _find(read_submissions(gradebook), settings.student), settings.attempt)
    everybody = read_submissions(gradebook)
    scheme = with_earlier_versions(gradebook, _scheme(gradebook, everybody))
    private = (folder.root, Path(scheme.overview.course_root or folder.root))
    grader = Grader(gradebook, scheme, replace(settings, secrets=(*settings.secrets, *private)))

    if settings.student:
        due = [_find(everybody, settings.student)]
    else:
        due = [submission for submission in everybody if not grader.is_up_to_date(submission)]
    if not due:
        install(gradebook, scheme)
        return []
    with open_executor(settings.jobs, settings.scheduler) as (executor, capacity):
        unread = iter(due[:_MOST_READ_AHEAD])

        def run_solution(job: Job) -> JobResult:
            trial = executor.submit(run_job, job)
            grader.read_ahead(takewhile(lambda _: not trial.done(), unread))
            return trial.result()

        require_full_marks(scheme, grader.jobs, run_solution)
        install(gradebook, scheme)
        _grade_all(grader, due, executor, capacity)
    return grader.failures


def _scheme(gradebook: Gradebook, everybody: list[Submission]) -> Scheme:
    folder = gradebook.folder
    if is_plain_assignment(folder):
        return scheme_from_course(folder)
    votes = Counter(file.edition for submission in everybody for file in submission.counted[-1].files)
    edition = "2020" if votes["2020"] > votes["2024"] else "2024"  # What most of the class was given.
    return scheme_from_master(course_of(folder, read_overview(gradebook)), folder.assignment, edition)


def _find(everybody: list[Submission], student: str) -> Submission:
    by_id = {submission.student.id: submission for submission in everybody}
    if student not in by_id:
        close = difflib.get_close_matches(student, by_id, n=1)
        advice = f"Did you mean {close[0]}?" if close else "The ids are in the first column of grades.csv."
        raise RegbookError(f"Nobody with the id {student!r} has handed in. {advice}")
    return by_id[student]


def _grade_all(grader: Grader, due: list[Submission], executor: Executor, capacity: int) -> None:
    running: dict[Future[JobResult], tuple[Submission, Running[None]]] = {}
    with tqdm(total=len(due), desc="Grading", unit="submission", disable=None, leave=False) as progress:

        def advance(submission: Submission, grading: Running[None], done: Future[JobResult] | None) -> None:
            with grader.reporting_failure(submission), contextlib.suppress(StopIteration):
                job = grading.send(done.result()) if done else next(grading)
                running[executor.submit(run_job, job)] = submission, grading
                return
            progress.update()

        def finish_until(most_running: int) -> None:
            while len(running) > most_running:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    advance(*running.pop(future), future)

        for submission in due:
            advance(submission, grader.grade(submission), None)
            finish_until(2 * capacity)  # Enough to keep every core busy; memory does not grow with the class.
        finish_until(0)
