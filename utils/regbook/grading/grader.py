"""What happens to one submission, before its notebooks run and after."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import cached_property

from regbook.authoring.fingerprint import digest, fingerprint
from regbook.checks.judge import Outcome
from regbook.errors import RegbookError
from regbook.execution.job import MEGABYTE, ExecutionFailure
from regbook.files import write_atomically
from regbook.gradebook.attempts import attempts_digest
from regbook.gradebook.database import Gradebook
from regbook.gradebook.models import Inputs, Note, Result, Scorecard, Submission
from regbook.gradebook.results import Grading, save_failure, save_grading
from regbook.gradebook.scorecards import read_scorecard
from regbook.grading.evidence.values import observe_values
from regbook.grading.follow_through.following import follow_through
from regbook.grading.follow_through.reruns import Running
from regbook.grading.follow_through.solution import Solution
from regbook.grading.repair.selection import Candidate, Selection, select_files
from regbook.grading.reports.feedback import write_feedback
from regbook.grading.schemes.model import Scheme
from regbook.grading.scoring.autograded import autograded_notebook
from regbook.grading.scoring.jobs import JobMaker, PreparedNotebook
from regbook.grading.scoring.results import Scored, score
from regbook.grading.scoring.solution_trial import solved_notebook
from regbook.grading.settings import Settings


def _notes_on_unseen(chosen: Candidate, scored: Scored) -> list[Note]:
    """It is not the student's fault that a question was not in their notebook."""
    unseen = [
        f"`{name}`"
        for name, result in scored.results.items()
        if name in chosen.added_since and result.outcome == Outcome.NOT_ATTEMPTED
    ]
    return (
        [Note(f"This notebook was made before {', '.join(unseen)} came into the assignment.", True)]
        if unseen
        else []
    )


class Grader:
    def __init__(self, gradebook: Gradebook, scheme: Scheme, settings: Settings) -> None:
        self._gradebook, self._folder, self._scheme = gradebook, gradebook.folder, scheme
        how = json.dumps([settings.sandbox, asdict(settings.limits)])
        self._own_digest = digest(fingerprint([], scheme.preload.edition), how)
        self.jobs = JobMaker(scheme, settings)
        self.failures: list[str] = []
        self._prepared: dict[str, tuple[Selection, list[PreparedNotebook]]] = {}

    def is_up_to_date(self, submission: Submission) -> bool:
        scorecard = self._scorecard(submission)
        return scorecard.inputs == self._inputs(submission) and (
            not scorecard.results or scorecard.notebooks_digest == self._notebooks_digest(submission)
        )

    def read_ahead(self, submissions: Iterable[Submission]) -> None:
        """Uses a wait, and writes nothing. What fails here fails again in its turn, and is then reported."""
        for submission in submissions:
            with suppress(Exception):
                selection, notebooks = self._prepare(submission)
                size = sum(len(one.content) for one in selection.notebooks.values())
                if size < MEGABYTE and not selection.other_files:
                    self._prepared[submission.student.id] = selection, notebooks

    def grade(self, submission: Submission) -> Running[None]:
        read_before = self._prepared.pop(submission.student.id, None)
        selection, notebooks = read_before or self._prepare(submission)
        student, notes = submission.student, list(selection.notes)
        if not selection.notebooks and self._scorecard(submission).results:
            reasons = " ".join(note.text for note in notes)
            return self._fail(
                submission, f"No notebook can be graded now, so the earlier grade stands. {reasons}"
            )
        graded = []  # Nothing is written until every notebook has been scored.
        for notebook in notebooks:
            graded.append((notebook, (yield from self._run(notebook))))
        results: dict[str, Result] = {}
        for notebook, (scored, shown) in graded:
            name = notebook.repaired.template.name
            results |= {f"{name}/{grade_id}": result for grade_id, result in scored.results.items()}
            write_atomically(self._folder.autograded(student.id, name), shown)
            if chosen := selection.notebooks.get(name):
                notes += [*notebook.repaired.notes, *scored.notes, *_notes_on_unseen(chosen, scored)]
                self._folder.place_for_nbgrader(student.id, name, chosen.content)
        grading = Grading(
            student,
            self._inputs(submission),
            list(dict.fromkeys(notes)),
            results,
            self._notebooks_digest(submission),
        )
        save_grading(self._gradebook, self._scheme.overview, grading, submission.counted[-1].number)
        return write_feedback(self._folder, self._scheme.overview, self._scorecard(submission))

    @contextmanager
    def reporting_failure(self, submission: Submission) -> Iterator[None]:
        """No submission may stop the others. Trouble that would meet every one of them stops the run."""
        try:
            yield
        except (RegbookError, sqlite3.Error):
            raise
        except ExecutionFailure as failure:
            self._fail(submission, f"The grader itself failed: {failure}. The next run tries again.")
        except FileNotFoundError as error:
            self._fail(submission, f"{error.filename} is missing. Grade the download that held it again.")
        except Exception as error:
            self._fail(submission, f"The grader itself failed: `{error!r:.200}`. The next run tries again.")

    def _prepare(self, submission: Submission) -> tuple[Selection, list[PreparedNotebook]]:
        selection, notebooks = select_files(self._folder, submission, self._scheme), []
        for template in self._scheme.templates if selection.notebooks else ():
            chosen = selection.notebooks.get(template.name)
            notebooks.append(
                self.jobs.prepare(chosen.matches if chosen else [], template, selection.other_files)
            )
        return selection, notebooks

    def _run(self, notebook: PreparedNotebook) -> Running[tuple[Scored, str]]:
        """The notebook's results, and the text of its autograded version."""
        ran = yield notebook.job
        scored, observed = score(notebook.repaired, notebook.plan, ran), {}
        if self._solution:  # A plain nbgrader test has no key, and does not say what it builds on.
            observed = observe_values(self._solution, notebook, ran, scored)
            scored = yield from follow_through(self._solution, notebook, ran, scored)
        return scored, autograded_notebook(notebook.repaired, notebook.plan, ran, scored.results, observed)

    @cached_property
    def _solution(self) -> Solution | None:
        scheme = self._scheme
        if scheme.key is None:
            return None
        return Solution(scheme.key, solved_notebook(scheme, self.jobs, scheme.templates[0]))

    def _fail(self, submission: Submission, failure: str) -> None:
        save_failure(self._gradebook, submission.student.id, failure)
        self.failures.append(submission.student.id)

    def _scorecard(self, submission: Submission) -> Scorecard:
        return read_scorecard(self._gradebook, self._scheme.overview, submission)

    def _inputs(self, submission: Submission) -> Inputs:
        return Inputs(attempts_digest(submission), self._scheme.overview.digest, self._own_digest)

    def _notebooks_digest(self, submission: Submission) -> str:
        return self._folder.autograded_digest(submission.student.id, self._scheme.overview.notebooks)
