"""Grade a class: keep what was handed in, run what is not up to date, and record each result at once."""

import json
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tqdm import tqdm

from regbook import __version__
from regbook.authoring.course import Course, find_course
from regbook.authoring.fingerprint import digest
from regbook.errors import RegbookError
from regbook.files import write_atomically
from regbook.grading.autograded import autograded_notebook
from regbook.grading.choosing import Choice, choose
from regbook.grading.execution.executors import open_executor
from regbook.grading.execution.job import Job, JobResult, Limits
from regbook.grading.execution.supervisor import run_job
from regbook.grading.folder import Folder
from regbook.grading.gradebook import Gradebook, open_gradebook
from regbook.grading.records import Note, Overview, Record, Result, Submission
from regbook.grading.repair.plan import Plan, make_plan
from regbook.grading.repair.rows import Repaired, repair
from regbook.grading.reports.feedback import write_feedback
from regbook.grading.scheme import Scheme, is_plain_assignment, scheme_from_course, scheme_from_master
from regbook.grading.scoring import score
from regbook.grading.store import Stored, keep_submission, place_for_nbgrader, read_submission
from regbook.locations import BOOK


@dataclass(frozen=True)
class Settings:
    jobs: int | None = None
    scheduler: str | None = None
    sandbox: bool = True
    limits: Limits = field(default_factory=Limits)
    secrets: tuple[Path, ...] = ()  # Further paths that students' code must not read.


@dataclass(frozen=True)
class Summary:
    overview: Overview
    notices: list[str]


@dataclass(frozen=True)
class _Work:
    stored: Stored
    choice: Choice
    notebooks: list[tuple[Repaired, Plan]]


def grade_class(folder: Folder, submissions: Iterable[Submission], settings: Settings) -> Summary:
    """The caller holds the folder's lock. Earlier submissions are regraded too if the assignment changed."""
    course = None if is_plain_assignment(folder) else course_of(folder)
    unfinished = folder.own / "unfinished"
    write_atomically(unfinished, "A run of `regbook grade` has not finished. Run it again.\n")
    for submission in submissions:
        keep_submission(folder, submission)
    everybody = [stored for student in folder.students() if (stored := read_submission(folder, student))]
    scheme = (
        scheme_from_master(course, folder.assignment, _edition_of(everybody))
        if course
        else scheme_from_course(folder)
    )

    from regbook.grading.course_setup import set_up_course  # nbgrader takes seconds to import.

    notices = set_up_course(folder, scheme)
    folder.write_overview(scheme.overview)
    with open_gradebook(folder, scheme.overview) as gradebook:
        grader = _Grader(folder, scheme, gradebook, settings)
        due = [stored for stored in everybody if not grader.is_up_to_date(stored)]
        if due:
            with open_executor(settings.jobs, settings.scheduler) as (executor, capacity):
                grader.grade(due, executor, capacity)
    unfinished.unlink()
    return Summary(scheme.overview, notices)


def course_of(folder: Folder) -> Course:
    """The course with the master. Another course's master of the same name must not regrade a class."""
    course, overview = find_course(), folder.read_overview()
    if overview and overview.course_root and not folder.root.is_relative_to(course.root):
        last_root = Path(overview.course_root)
        if (last_root / "_toc.yml").is_file():
            course = Course(last_root)
        elif not Path.cwd().is_relative_to(course.root) and last_root.name != BOOK.name:
            raise RegbookError(
                f"This class was graded with the course in {last_root}. Run this inside that course."
            )
    course.master(folder.assignment)
    return course


def _edition_of(everybody: list[Stored]) -> str:
    """The county data that most of the class was given."""
    votes = Counter(file.edition for stored in everybody for file in stored.latest_files)
    return "2020" if votes["2020"] > votes["2024"] else "2024"


class _Grader:
    def __init__(self, folder: Folder, scheme: Scheme, gradebook: Gradebook, settings: Settings) -> None:
        self._folder, self._scheme, self._gradebook, self._settings = folder, scheme, gradebook, settings
        self._files = {name: path.read_bytes() for name, path in scheme.files.items()}
        secrets = (folder.root, Path(scheme.overview.course_root or folder.root), *settings.secrets)
        self._secrets = tuple(str(path.resolve()) for path in secrets)

    def is_up_to_date(self, stored: Stored) -> bool:
        record = self._folder.read_record(stored.student.id)
        if record is None or record.fingerprint != self._fingerprint(stored):
            return False
        shown = [self._folder.autograded(stored.student.id, name) for name in self._scheme.overview.notebooks]
        return not record.results or (
            bool(self._gradebook.standing(record).marks) and all(map(Path.exists, shown))
        )

    def grade(self, due: list[Stored], executor: Executor, capacity: int) -> None:
        running: dict[Future[list[JobResult]], _Work] = {}
        with tqdm(total=len(due), desc="Grading", unit="submission", disable=None, leave=False) as progress:

            def finish_until(most_running: int) -> None:
                while len(running) > most_running:
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        self._finish(running.pop(future), future)
                        progress.update()

            for stored in due:
                if work := self._prepare(stored):
                    running[executor.submit(_run_jobs, self._jobs_of(work))] = work
                else:
                    progress.update()
                # Enough to keep every core busy; memory does not grow with the class.
                finish_until(2 * capacity)
            finish_until(0)

    def _prepare(self, stored: Stored) -> _Work | None:
        try:
            choice = choose(stored, self._scheme)
            if not choice.notebooks:
                self._record(stored, choice.notes)
                return None
            notebooks = []
            for template in self._scheme.templates:
                cells = choice.notebooks[template.name].cells if template.name in choice.notebooks else []
                repaired = repair(cells, template, self._files, choice.other_files)
                notebooks.append((repaired, make_plan(repaired)))
        except OSError:
            raise
        except Exception as error:  # No submission may stop the others.
            self._record_failure(stored, error)
            return None
        return _Work(stored, choice, notebooks)

    def _jobs_of(self, work: _Work) -> list[Job]:
        files, settings = {**work.choice.other_files, **self._files}, self._settings
        return [
            Job(plan.steps, files, self._scheme.preload, settings.limits, settings.sandbox, self._secrets)
            for _, plan in work.notebooks
        ]

    def _finish(self, work: _Work, future: Future[list[JobResult]]) -> None:
        student, notes = work.stored.student.id, list(work.choice.notes)
        results: dict[str, Result] = {}
        try:
            runs = list(zip(work.notebooks, future.result(), strict=True))
            scores = [score(repaired, plan, ran) for (repaired, plan), ran in runs]
        except RegbookError:  # Students' code cannot run at all.
            raise
        except Exception as error:
            return self._record_failure(work.stored, error)
        for ((repaired, plan), ran), scored in zip(runs, scores, strict=True):
            name = repaired.template.name
            results |= {f"{name}/{grade_id}": result for grade_id, result in scored.results.items()}
            write_atomically(
                self._folder.autograded(student, name),
                autograded_notebook(repaired, plan, ran, scored.results),
            )
            if chosen := work.choice.notebooks.get(name):
                notes += [*repaired.notes, *scored.notes]
                place_for_nbgrader(self._folder, student, name, chosen.content)
        return self._record(work.stored, notes, results)

    def _record_failure(self, stored: Stored, error: Exception) -> None:
        note = Note(
            f"The grader itself failed on this submission (`{error!r:.200}`). The next run tries again."
        )
        self._record(stored, [note], is_final=False)

    def _record(
        self,
        stored: Stored,
        notes: list[Note],
        results: dict[str, Result] | None = None,
        *,
        is_final: bool = True,
    ) -> None:
        """The record is written last: a student without an up-to-date one is graded again."""
        record = Record(
            stored.student,
            tuple(file.name for file in stored.latest_files),
            tuple(dict.fromkeys([*stored.notes, *notes])),
            results or {},
            self._fingerprint(stored) if is_final else "",
        )
        if record.results:
            self._gradebook.save(record, self._folder.read_record(stored.student.id))
        write_feedback(self._folder, self._scheme.overview, self._gradebook.standing(record))
        self._folder.write_record(record)

    def _fingerprint(self, stored: Stored) -> str:
        how = json.dumps([__version__, self._settings.sandbox, asdict(self._settings.limits)])
        return digest(stored.digest, self._scheme.digest, how)


def _run_jobs(jobs: list[Job]) -> list[JobResult]:
    return [run_job(job) for job in jobs]
