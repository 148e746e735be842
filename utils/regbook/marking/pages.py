"""The pages of one assignment. None of them changes anything."""

from collections import Counter
from dataclasses import dataclass

from flask import Blueprint, render_template, request

from regbook.authoring.fingerprint import digest
from regbook.gradebook.attempts import read_submissions
from regbook.gradebook.history import actions_on, latest_actions
from regbook.gradebook.location import command_line
from regbook.gradebook.marks import Answer
from regbook.gradebook.models import Item, Scorecard, Student
from regbook.gradebook.reviews import review_version
from regbook.gradebook.rubrics import Rubric
from regbook.gradebook.scorecards import read_scorecard, read_scorecards
from regbook.grading.reports.cells import read_cells
from regbook.grading.reports.feedback import feedback_on
from regbook.marking.excerpt import excerpt_of
from regbook.marking.likeness import AnswerGroup
from regbook.marking.queue import Reason, reasons_of
from regbook.marking.visit import Visit

pages = Blueprint("pages", __name__)

_ACTIONS_ON_A_PAGE = 100
_ACTIONS_BESIDE_AN_ANSWER = 5
_COMMENTS_OFFERED = 50


@dataclass(frozen=True)
class MarkingProgress:
    item: Item
    answers: list[Answer]

    @property
    def waiting(self) -> int:
        return sum(answer.needs_mark for answer in self.answers)

    @property
    def below_full_marks(self) -> int:
        return sum(answer.score is not None and answer.score < self.item.points for answer in self.answers)


@pages.get("/")
def questions(visit: Visit) -> str:
    progress = [MarkingProgress(item, visit.answers(visit.rubric(item.key))) for item in visit.overview.items]
    return render_template(
        "questions.html",
        overview=visit.overview,
        progress=progress,
        queue=_queue(visit),
        export=_command(visit, "export"),
    )


@pages.get("/questions/<key:key>/")
def question(visit: Visit, key: str) -> str:
    rubric = visit.rubric(key)
    groups = visit.groups(rubric)
    progress = MarkingProgress(rubric.item, _in_order(groups))
    return render_template("question.html", groups=groups, progress=progress, students=_students(visit))


@pages.get("/questions/<key:key>/answers/<who>")
def answer(visit: Visit, key: str, who: str) -> str:
    rubric, folder = visit.rubric(key), visit.gradebook.folder
    shown = visit.answer(rubric, who)
    scorecard = read_scorecard(visit.gradebook, visit.overview, visit.submission(who))
    cells = read_cells(folder, visit.overview, shown.student, rubric.item.notebook, shown.notebooks_digest)
    groups = visit.groups(rubric)
    everybody = _in_order(groups)
    order = [one.student for one in everybody] or [shown.student]
    place = order.index(shown.student) if shown.student in order else 0
    equals = equal_answers(groups, shown.student)
    comments = Counter(one.marking.comment for one in everybody if one.marking.comment)
    return render_template(
        "answer.html",
        rubric=rubric,
        shortfall=_shortfall(rubric),
        answer=shown,
        excerpt=excerpt_of(cells, rubric.item),
        scorecard=scorecard,
        reasons=reasons_of(visit.overview, scorecard),
        review=review_version(scorecard),
        progress=MarkingProgress(rubric.item, everybody),
        neighbours=(order[place - 1], order[(place + 1) % len(order)]),
        equals=equals,
        equals_version=version_of(equals),
        holders=Counter(tick for one in everybody for tick in one.marking.ticks),
        comments=comments.most_common(_COMMENTS_OFFERED),
        changes=changes_to(visit, key, shown.student),
        grade=_command(visit, "grade"),
    )


@pages.get("/queue")
def queue(visit: Visit) -> str:
    return render_template("queue.html", queue=_queue(visit))


@pages.get("/students/")
def students(visit: Visit) -> str:
    scorecards = read_scorecards(visit.gradebook, visit.overview)
    return render_template("students.html", overview=visit.overview, scorecards=scorecards)


@pages.get("/students/<who>")
def student(visit: Visit, who: str) -> str:
    folder, overview, submission = visit.gradebook.folder, visit.overview, visit.submission(who)
    scorecard = read_scorecard(visit.gradebook, overview, submission)
    return render_template(
        "student.html",
        overview=overview,
        submission=submission,
        scorecard=scorecard,
        reasons=reasons_of(overview, scorecard),
        review=review_version(scorecard),
        notebooks={name: feedback_on(folder, overview, scorecard, name)[1] for name in overview.notebooks},
        handed_in=folder.handed_in(submission.student.id),
        grade=_command(visit, "grade"),
        adjust=_command(visit, "adjust"),
    )


@pages.get("/history")
def history(visit: Visit) -> str:
    actions = latest_actions(visit.gradebook, _ACTIONS_ON_A_PAGE, request.args.get("before", type=int))
    return render_template(
        "history.html",
        actions=actions,
        has_more=len(actions) == _ACTIONS_ON_A_PAGE,
        items={item.key: item for item in visit.overview.items},
        students=_students(visit),
    )


def changes_to(visit: Visit, key: str, student: str) -> str:
    """The short history beside an answer."""
    actions = actions_on(visit.gradebook, key, student, _ACTIONS_BESIDE_AN_ANSWER)
    return render_template("changes.html", actions=actions, student=student)


def equal_answers(groups: list[AnswerGroup], student: str) -> list[Answer]:
    own = (group for group in groups if any(one.student == student for one in group.answers))
    return [answer for group in own for answer in group.waiting_beside(student)]


def version_of(answers: list[Answer]) -> str:
    return digest(*(f"{answer.student} {answer.version}" for answer in answers))


def _shortfall(rubric: Rubric) -> float:
    """The points that the items can no longer earn, after one of the master's was lowered or removed."""
    most = sum(one.points for one in rubric.criteria if one.points > 0)
    return max(round(rubric.item.points - most, 6), 0) if rubric.item.rubric and most else 0


def _in_order(groups: list[AnswerGroup]) -> list[Answer]:
    return [answer for group in groups for answer in group.answers]


def _queue(visit: Visit) -> list[tuple[Scorecard, list[Reason]]]:
    """Those who have no score come first."""
    scorecards = sorted(read_scorecards(visit.gradebook, visit.overview), key=lambda one: bool(one.marks))
    return [(one, reasons) for one in scorecards if (reasons := reasons_of(visit.overview, one))]


def _students(visit: Visit) -> dict[str, Student]:
    return {one.student.id: one.student for one in read_submissions(visit.gradebook)}


def _command(visit: Visit, verb: str) -> str:
    return command_line(verb, visit.overview.name, visit.site.root)
