"""What a student's notebook calls: `start`, `check`, `hint`, `solution` and `progress`."""

import os
import sys
from collections import Counter
from typing import Any

from IPython import get_ipython
from IPython.display import clear_output, display

from regbook.checks.attempt import ACCEPTED, NotebookWork
from regbook.checks.data_files import place_data_files
from regbook.checks.display import hint_panel, notice_panel, progress_panel, solution_page, verdict_panel
from regbook.checks.judge import Outcome
from regbook.checks.key import Question, unpack_key
from regbook.errors import RegbookError

_attempt: NotebookWork | None = None
_hints_shown: Counter[str] = Counter()

_NOT_STARTED = "Run the set-up cell at the top of this notebook first."
_EXAM = "This is an exam: there are no hints, and your answers are marked after you hand in."


def start(packed_key: str) -> None:
    """Load the notebook's checks, and put its data files beside it."""
    global _attempt
    try:
        key = unpack_key(packed_key)
    except RegbookError as error:
        return _refuse(str(error))
    _attempt = NotebookWork(key)
    _hints_shown.clear()
    for notice in place_data_files(key):
        display(notice_panel(notice))
    if (shell := get_ipython()) and _point_to_blank not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _point_to_blank)
    return None


def check(question_id: str, hidden_key: str | None = None) -> None:
    """Say whether the answer to a question is right, and if not, what is off."""
    attempt = NotebookWork(unpack_key(hidden_key)) if hidden_key else _attempt
    if attempt is None or (question := _find(attempt, question_id)) is None:
        return _refuse(_no_such_question(attempt, question_id))
    if attempt.key.exam and not hidden_key:
        return display(notice_panel(_EXAM))
    if question.written:
        return display(notice_panel("A person marks this written answer."))
    verdict = attempt.check(question, sys._getframe(1).f_globals)
    display(verdict_panel(question, verdict, attempt.key.site_url))
    if verdict.outcome not in ACCEPTED:
        _fail_under_nbgrader(verdict.message)
    return None


def hint(question_id: str) -> None:
    """Show one more hint for a question."""
    if _attempt is None or (question := _find(_attempt, question_id)) is None:
        return display(notice_panel(_no_such_question(_attempt, question_id)))
    if _attempt.key.exam:
        return display(notice_panel(_EXAM))
    _hints_shown[question.id] += 1
    return display(hint_panel(question, _hints_shown[question.id]))


def solution(question_id: str) -> None:
    """Show one question's solution, where the assignment's solutions are public."""
    if _attempt is None or (question := _find(_attempt, question_id)) is None:
        return display(notice_panel(_no_such_question(_attempt, question_id)))
    if not question.solution:
        return display(notice_panel("This notebook holds no solutions."))
    text = question.solution if question.written else _attempt.solution(question)
    return display(solution_page(text, is_code=not question.written))


def progress() -> None:
    """Show how each question of the notebook stands."""
    if _attempt is None or _attempt.key.exam:
        return display(notice_panel(_EXAM if _attempt else _NOT_STARTED))
    namespace = sys._getframe(1).f_globals
    questions = _attempt.key.questions.values()
    verdicts = {item.id: _attempt.current(item, namespace) for item in questions if not item.written}
    if not _attempt.checked and all(item.outcome is Outcome.NOT_ATTEMPTED for item in verdicts.values()):
        return display(
            notice_panel("No answer has been run since Python started. Run all the cells from the top.")
        )
    return display(progress_panel(list(questions), verdicts, _attempt.checked))


def _point_to_blank(result: Any) -> None:
    """In place of an error about an `ellipsis`, say which question that `...` is the answer to."""
    if _attempt and result is not None and result.error_in_exec:
        cell, namespace = result.info.raw_cell, get_ipython().user_ns
        if question := _attempt.unanswered_in(cell, namespace):
            # nbgrader reads the error from the cell's output.
            if "ellipsis" in str(result.error_in_exec).casefold() and not _is_under_nbgrader():
                clear_output(wait=True)
            way_on = (
                f' If you are stuck there, run `regbook.solution("{question.id}")`.'
                if question.solution
                else ""
            )
            display(
                notice_panel(
                    f"This cell needs the answer to “{question.title}”, which is still `...`.{way_on}"
                )
            )


def _find(attempt: NotebookWork, question_id: object) -> Question | None:
    return attempt.key.questions.get(question_id) if isinstance(question_id, str) else None


def _no_such_question(attempt: NotebookWork | None, question_id: object) -> str:
    if attempt is None:
        return _NOT_STARTED
    known = ", ".join(f'`"{known_id}"`' for known_id in attempt.key.questions)
    return f"There is no question `{str(question_id)[:60]}`. This notebook has {known}."


def _refuse(message: str) -> None:
    display(notice_panel(message))
    _fail_under_nbgrader(message)


def _fail_under_nbgrader(message: str) -> None:
    # nbgrader gives a test cell its points unless it raises.
    if _is_under_nbgrader():
        raise AssertionError(message)


def _is_under_nbgrader() -> bool:
    return bool(os.environ.get("NBGRADER_EXECUTION"))
