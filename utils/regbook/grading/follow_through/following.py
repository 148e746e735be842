"""Decide, for each wrong answer that builds on a wrong one, whether it is right given that slip."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from regbook.checks.answers import Missing, Model, Plot, Unreadable
from regbook.checks.code import Statement
from regbook.checks.compare import same
from regbook.checks.compare.tolerance import tolerance_of
from regbook.checks.judge import Outcome, judge
from regbook.checks.key import Question
from regbook.execution.job import JobResult, StepResult
from regbook.gradebook.models import Note, Result
from regbook.grading.follow_through.copied import is_read_from_own_model, numbers_of
from regbook.grading.follow_through.exchange import send_fitted_data, take_right_values
from regbook.grading.follow_through.mending import Report
from regbook.grading.follow_through.reruns import Call, Rerun, Running, rerun
from regbook.grading.follow_through.slips import Slips, has_value, holds
from regbook.grading.follow_through.solution import Solution
from regbook.grading.follow_through.trace import Trace, names_read_by, sources_of
from regbook.grading.schemes.model import Slot
from regbook.grading.scoring.jobs import PreparedNotebook
from regbook.grading.scoring.results import Scored, answers_at, check_result, undecided_note

_WRONG = (Outcome.MISTAKE, Outcome.INCORRECT, Outcome.UNDECIDED)
_FOLLOWED = "This is right given your answer to {}, so the slip costs points only there."
_SECOND_SLIP = "This has a slip of its own, apart from that in {}."
_IN_DOUBT = (
    "This builds on your answer to {}, which is not right. "
    "The grader cannot tell whether that is the only cause, so a marker gives the points."
)


def follow_through(
    solution: Solution, notebook: PreparedNotebook, ran: JobResult, scored: Scored
) -> Running[Scored]:
    """The scores with follow-through. No code runs again unless one wrong answer builds on another."""

    def has_wrong_values(question: Question) -> bool:
        """An answer that breaks a rule on method waits for a marker, and has led nothing astray."""
        if scored.results[question.id].outcome not in _WRONG:
            return False
        step = ran.get(scored.judged_at[solution.slots[question.id]])
        return not question.rules or check_result(question, step).outcome != Outcome.CORRECT

    wrong = list(filter(has_wrong_values, solution.key.questions.values()))
    if len(wrong) < 2:
        return scored
    return (yield from _Following(solution, notebook, ran, scored, wrong).run())


class _Following:
    def __init__(
        self,
        solution: Solution,
        notebook: PreparedNotebook,
        ran: JobResult,
        scored: Scored,
        wrong: list[Question],
    ) -> None:
        self._solution, self._slots, self._job, self._scored = solution, solution.slots, notebook.job, scored
        self._stopped = [number for number, step in ran.items() if step.stopped]
        self._trace = Trace(notebook.repaired, notebook.plan, scored.judged_at)
        self._slips = Slips(solution, self._trace, ran, scored, wrong)
        self._questions = [question for question in wrong if self._slips.earlier[question.id]]
        self._followed: set[str] = set()
        self._in_doubt: set[str] = set()
        self._second_slips: dict[str, Result] = {}  # As judged with the earlier answers put right.

    def run(self) -> Running[Scored]:
        """The cheapest evidence first."""
        slips = self._slips
        self._followed = {one.id for one in self._questions if self._is_read_from_model(one)}
        if computed := [one for one in self._left() if slips.used[one.id]]:
            reports = yield from self._run_student(computed, adapts=True)
            # Code that failed on the student's own model may have been written for the right one.
            failed = [one for one in self._left() if slips.used[one.id] and not slips.has_value(one)]
            if failed and any(report.recoded or report.other_terms for report in reports.values()):
                yield from self._run_student(failed, adapts=False)
            yield from self._run_on_given_data([one for one in self._left() if slips.changes_to_data(one)])
        answered = list(filter(slips.has_value, self._left()))
        self._in_doubt |= {one.id for one in answered if slips.has_copied_numbers(one)}
        yield from self._run_solution(
            [one for one in answered if one.id in self._in_doubt or slips.is_typed_conclusion(one)]
        )
        placeholders = {
            one.id for one in self._questions if one.id in self._followed and slips.is_placeholder(one)
        }
        self._followed -= placeholders
        self._in_doubt = (self._in_doubt | placeholders) - self._followed
        results = self._scored.results | dict(self._results())
        needless = [undecided_note(id_) for id_ in self._followed]
        notes = [note for note in self._scored.notes if note not in needless]
        return replace(self._scored, results=results, notes=[*notes, *self._notes()])

    def _left(self) -> list[Question]:
        return [question for question in self._questions if question.id not in self._followed]

    def _slips_under(self, questions: list[Question]) -> dict[str, Question]:
        return {slip.id: slip for question in questions for slip in self._slips.earlier[question.id]}

    def _slips_used_by(self, questions: list[Question]) -> dict[str, Question]:
        return {slip.id: slip for question in questions for slip in self._slips.used[question.id]}

    def _is_read_from_model(self, question: Question) -> bool:
        answers, earlier = self._slips.answers, self._slips.earlier[question.id]
        pairs = ((answers[slip.id][name], slip.answers[name]) for slip in earlier for name in slip.checks)
        models = [(own, right) for own, right in pairs if isinstance(own, Model) and isinstance(right, Model)]
        is_typed = self._trace.uses_no_data(self._slots[question.id])
        return is_read_from_own_model(question, answers[question.id], models, is_typed=is_typed)

    def _run_student(self, questions: list[Question], *, adapts: bool) -> Running[dict[str, Report]]:
        """Run the student's code again, with each wrong answer put right after its check."""
        slips = self._slips_used_by(questions)
        if not any(map(self._solution.is_open, slips.values())):
            self._in_doubt |= {one.id for one in questions if self._slips.has_value(one)}
            return {}
        again = yield from self._rerun(questions, (yield from self._mending_calls(questions, adapts=adapts)))
        reports = {id_: _report_in(again.sent_after(self._slots[id_])) for id_ in slips}
        for question in questions:
            self._weigh(question, again.checks[self._slots[question.id]], reports)
        return reports

    def _run_on_given_data(self, questions: list[Question]) -> Running[None]:
        """Run it once more, without what an earlier answer did to the data that all questions share."""
        if not questions:
            return
        changes = {one for question in questions for one in self._slips.changes_to_data(question)}
        calls = yield from self._mending_calls(questions, adapts=True, omitted=changes)
        again = yield from self._rerun(questions, calls, changes)
        for question in questions:
            step = again.checks[self._slots[question.id]]
            if check_result(question, step).outcome == Outcome.CORRECT:
                self._followed.add(question.id)
            elif not self._has_changed(question, step) and self._slips.shares_only(changes, question):
                self._in_doubt.discard(question.id)

    def _mending_calls(
        self, questions: list[Question], *, adapts: bool, omitted: Collection[Statement] = ()
    ) -> Running[dict[Slot, Call]]:
        values, calls = (yield from self._solution.right_values()), {}
        left_out = set(sources_of(omitted))
        for id_ in self._slips_used_by(questions).keys() & values:
            request = self._solution.request(self._slots[id_], self._trace)
            since = [source for source in request.since if source not in left_out]
            calls[self._slots[id_]] = Call(
                take_right_values, replace(request, since=since, adapts=adapts), values[id_]
            )
        return calls

    def _has_changed(self, question: Question, step: StepResult | None) -> bool:
        first, answers = self._slips.answers[question.id], answers_at(question, step)
        return not all(same(answers[name], first[name], tolerance_of(question)) for name in question.judged)

    def _weigh(self, question: Question, step: StepResult | None, reports: dict[str, Report]) -> None:
        """`step` is the check of the student's code on right earlier answers."""
        result = check_result(question, step)
        if result.outcome == Outcome.CORRECT:
            self._followed.add(question.id)
            return
        has_changed = self._has_changed(question, step)
        is_judged = result.score is not None and has_value(question, answers_at(question, step))
        if is_judged and self._had_right_inputs(question, result, reports, has_changed=has_changed):
            self._second_slips |= {question.id: result} if has_changed else {}
        elif self._slips.has_value(question):
            self._in_doubt.add(question.id)

    def _had_right_inputs(
        self, question: Question, result: Result, reports: dict[str, Report], *, has_changed: bool
    ) -> bool:
        """Whether nothing of the earlier slips was left. To arrive at a named mistake is nearly proof."""
        slips, is_named = self._slips.used[question.id], result.outcome == Outcome.MISTAKE
        settled = {name for slip in slips for name in reports[slip.id].settled}
        find = self._trace.leading_to if is_named and not holds(question.answers, Plot) else self._trace.route
        route = find(self._slots[question.id], stop_at=settled)
        read = names_read_by(self._trace.own(route))
        for slip in slips:
            report = reports[slip.id]
            is_left = slip.id not in self._followed and not self._slips.causes[slip.id].isdisjoint(route)
            is_doubtful = is_left or not read.isdisjoint(
                [*report.recoded, *self._slips.stray_data(slip, question)]
            )
            if not read.isdisjoint(report.other_terms) or (is_doubtful and not (is_named and has_changed)):
                return False
        return True

    def _run_solution(self, questions: list[Question]) -> Running[None]:
        """Run the solution's code on the student's own earlier numbers, and on fits to the student's data."""
        slips, answers = self._slips_under(questions), self._slips.answers
        sent: dict[str, dict[str, Any]] = {id_: numbers_of(slip, answers[id_]) for id_, slip in slips.items()}
        if fitted := {id_: self._slots[id_] for id_, slip in slips.items() if holds(slip.answers, Model)}:
            requests = {slot: self._solution.request(slot, self._trace) for slot in fitted.values()}
            again = yield from self._rerun(
                [], {slot: Call(send_fitted_data, one) for slot, one in requests.items()}
            )
            sent |= {id_: again.sent_after(slot) | sent[id_] for id_, slot in fitted.items()}
        if not (sent := {id_: values for id_, values in sent.items() if values}):
            return
        given = yield from self._solution.answers_given(questions, sent)
        for question in questions:
            expected = question.answers | {name: given[question.id][name] for name in question.checks}
            if not holds(expected, Missing, Unreadable):
                adapted = replace(question, answers=expected, mistakes=(), read_from=())
                if judge(adapted, answers[question.id]).outcome is Outcome.CORRECT:
                    self._followed.add(question.id)

    def _rerun(
        self, questions: list[Question], calls: dict[Slot, Call], omitted: Collection[Statement] = ()
    ) -> Running[Rerun]:
        slots = [self._slots[one.id] for one in questions]
        return rerun(self._job, self._trace, slots, calls, self._stopped, omitted)

    def _origins(self, question: Question) -> list[Question]:
        """The earlier questions at which the points are lost."""
        slips = self._slips.used[question.id] or self._slips.earlier[question.id]
        return [slip for slip in slips if slip.id not in self._followed | self._in_doubt] or slips

    def _results(self) -> Iterator[tuple[str, Result]]:
        for question in self._questions:
            first = self._scored.results[question.id]
            titles = " and ".join(f"“{slip.title}”" for slip in self._origins(question))
            if question.id in self._followed:
                result = Result(question.points, Outcome.CORRECT, _FOLLOWED.format(titles))
            elif question.id in self._in_doubt:
                result = Result(
                    None, Outcome.UNDECIDED, _IN_DOUBT.format(titles), value_digest=first.value_digest
                )
            elif second := self._second_slips.get(question.id):
                message = f"{_SECOND_SLIP.format(titles)} {second.message}"
                result = replace(
                    second,
                    score=max(second.score or 0, first.score or 0),
                    message=message,
                    value_digest=first.value_digest,
                )
            else:
                continue
            yield question.id, replace(result, answer_digest=first.answer_digest)

    def _notes(self) -> Iterator[Note]:
        for slips, later in self._by_origin(self._followed).items():
            yield Note(f"Credited as right given the slip in {slips}: {later}.")
        for slips, later in self._by_origin(self._in_doubt).items():
            yield Note(
                f"A marker decides whether the slip in {slips} is all that is wrong with {later}.",
                review=True,
            )

    def _by_origin(self, ids: set[str]) -> dict[str, str]:
        later: dict[str, list[Question]] = {}
        for question in self._questions:
            if question.id in ids:
                later.setdefault(_listed(self._origins(question)), []).append(question)
        return {slips: _listed(questions) for slips, questions in later.items()}


def _report_in(sent: dict[str, Any]) -> Report:
    """A student's process can send anything."""
    lists = (sent.get(name) for name in ("settled", "recoded", "other_terms"))
    return Report(*([str(name) for name in names] if isinstance(names, list) else [] for names in lists))


def _listed(questions: list[Question]) -> str:
    return ", ".join(f"`{question.id}`" for question in questions)
