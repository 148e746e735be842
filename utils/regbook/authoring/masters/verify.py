"""Prove an assignment sound. That its solution earns everything is proved when its key is computed."""

import contextlib
import math
import re
from collections.abc import Iterable, Iterator

from regbook.authoring.course import Course
from regbook.authoring.masters.assignment import Assignment
from regbook.authoring.masters.keys import draft_key, is_see_broken
from regbook.authoring.masters.markup import looks_like_rubric, read_rubric, staff_text_in
from regbook.authoring.masters.master import Master, Role, mistake_header
from regbook.authoring.masters.probes import loose_checks
from regbook.authoring.masters.rehearsal import CellRun, Rehearsal, rehearse, without_consequences
from regbook.authoring.masters.stubs import solution_regions
from regbook.authoring.myst import SourceError, headings
from regbook.checks.answers import Table
from regbook.checks.judge import Outcome, judge
from regbook.checks.key import Key, Question
from regbook.checks.mistakes import matching_mistakes
from regbook.errors import RegbookError

Problem = tuple[int, str]

# A shorter solution, such as `choice = "a"`, may well be shown in a prompt as an example.
_SHORTEST_LEAK = 40


def find_problems(assignment: Assignment, course: Course) -> list[SourceError]:
    master = assignment.master
    problems = [*_in_trials(assignment.key, assignment.rehearsal), *_in_blank(assignment)]
    return _placed(master, [*problems, *_in_student_version(assignment), *_in_text(master, course)])


def find_further_problems(master: Master, course: Course, edition: str) -> list[SourceError]:
    """For a master that cannot be built: what is found in its text, and in the questions that work."""
    problems = _in_text(master, course)
    with contextlib.suppress(RegbookError):  # The build has reported it.
        rehearsal = rehearse(master, edition if master.has_editions else "2024", course.cache)
        key, _ = draft_key(master, rehearsal, course.lessons, edition)
        return [*_placed(master, [*problems, *_in_trials(key, rehearsal)]), *find_loose_checks(master, key)]
    return _placed(master, problems)


def find_loose_checks(master: Master, key: Key) -> list[SourceError]:
    """An author may have reasons for these, so they stop nothing."""
    return _placed(master, ((line, f"note: {problem}") for line, problem in loose_checks(master, key)))


def _placed(master: Master, problems: Iterable[Problem]) -> list[SourceError]:
    return [SourceError(master.path, line, problem) for line, problem in sorted(problems)]


def _in_text(master: Master, course: Course) -> list[Problem]:
    return [*_in_layout(master, course), *_in_text_for_students(master), *_in_rubrics(master)]


def _in_trials(key: Key, rehearsal: Rehearsal) -> Iterator[Problem]:
    for result in rehearsal.first:
        role, line = result.cell.role, result.cell.line
        question = key.questions.get(result.cell.question or "")
        if question and role is Role.MISTAKE:
            yield from ((line, problem) for problem in _in_mistake(question, result))
        elif question and role is Role.ALTERNATIVE:
            verdict = judge(question, result.answers)
            if result.error:
                yield result.error[0], f"this alternative fails ({result.error[1]})."
            elif verdict.outcome is not Outcome.CORRECT:
                yield line, f"this alternative is rejected: {verdict.message}"
        else:
            yield from (
                (line, f"this cell warns. Remove the cause. ({warning})") for warning in result.warnings[:1]
            )
        if question and role is Role.ANSWER and question.choices and not _has_listed_choice(question):
            yield line, "the solution is not among `choices`."


def _in_mistake(question: Question, result: CellRun) -> Iterator[str]:
    name, _ = mistake_header(result.cell.cell.source)
    verdict = judge(question, result.answers)
    others = [other.name for other in matching_mistakes(question, result.answers) if other.name != name]
    if verdict.outcome is Outcome.CORRECT:
        yield f"the mistake `{name}` passes as right. Check more, set `strict`, or lower the tolerance."
    elif others:
        yield f"the mistake `{name}` cannot be told from `{others[0]}`. Merge them, or check more."
    elif verdict.mistake is None or verdict.mistake.name != name:
        yield f"the mistake `{name}` does not draw its own message, but: {verdict.message}"


def _has_listed_choice(question: Question) -> bool:
    listed = {" ".join(choice.split()).casefold() for choice in question.choices}
    words = [
        set(answer.cells["word"].flat) - {""}
        for answer in question.answers.values()
        if isinstance(answer, Table)
    ]
    return not any(words) or any(given and given <= listed for given in words)


def _in_blank(assignment: Assignment) -> Iterator[Problem]:
    for result in without_consequences(assignment.rehearsal.blank):
        if result.error:
            yield result.error[0], f"this fails in a blank notebook: it needs an answer. ({result.error[1]})"
        elif result.cell.role is Role.ANSWER and result.cell.question:
            verdict = judge(assignment.key.questions[result.cell.question], result.answers)
            if verdict.outcome is not Outcome.NOT_ATTEMPTED:
                problem = (
                    f"left blank, this counts as {verdict.outcome}. Check only what the solution assigns."
                )
                yield result.cell.line, problem


def _in_student_version(assignment: Assignment) -> Iterator[Problem]:
    def squeezed(text: str) -> str:
        return re.sub(r"\s+", "", text)

    handed_out = squeezed("".join(cell.source for cell in assignment.student.cells))
    for item in assignment.master.cells:
        lines = item.cell.source.split("\n")
        for region in solution_regions(item.cell.source) if item.role is Role.ANSWER else []:
            solution = squeezed("".join(lines[region.start : region.stop]))
            if len(solution) >= _SHORTEST_LEAK and solution in handed_out:
                yield item.line + region.start, "this solution also stands in a cell that students get."


def _in_text_for_students(master: Master) -> Iterator[Problem]:
    lines = master.path.read_text("utf-8-sig").split("\n")
    cells = [item for item in master.cells if item.role is not Role.CLAIM]
    for before, item in zip([None, *cells], cells, strict=False):
        if item.role not in (Role.GIVEN, Role.ANSWER, Role.HINTS):
            continue
        if item.is_code:
            if re.search(r"^(# *)?:?tags: *\[", item.cell.source, flags=re.MULTILINE):
                yield item.line, "these tags are read as code. Write `:tags: [...]` right below the fence."
            continue
        yield from ((item.line + offset, problem) for offset, problem in staff_text_in(item.cell.source))
        above = "\n".join(lines[: item.line - 1]).rstrip().rpartition("\n")[2]
        starts_anew = above.startswith("+++") or item.cell.source.startswith("#")
        if before and before.role not in (Role.GIVEN, Role.ANSWER) and not starts_anew:
            problem = f"students get this text, though it follows a cell tagged `{before.role}`."
            cure = 'Put `+++ {"tags": ["explanation"]}` above it, or a bare `+++` if it is for them.'
            yield item.line, f"{problem} {cure}"


def _in_rubrics(master: Master) -> Iterator[Problem]:
    for question_id, rubric in master.rubrics.items():
        guides, points = master.cells_of(question_id, Role.MARKING), master.questions[question_id].points
        for guide in guides:
            if looks_like_rubric(guide.cell.source) and not read_rubric(guide.cell.source):
                yield (
                    guide.line,
                    "a rubric is a list and nothing else, each item as `- 1 point: what earns it.`",
                )
        if rubric and not math.isclose(total := sum(item.points for item in rubric), points):
            yield (
                guides[0].line,
                f"this rubric's items sum to {total:g}, but the question has {points:g} points.",
            )


def _in_layout(master: Master, course: Course) -> Iterator[Problem]:
    for item in master.cells:
        if is_see_broken(master, item, course.lessons):
            see = item.cell.metadata["see"]
            yield item.line, f"`see: {see}` names no heading of a lesson. Write `lesson#the-heading`."
        if not item.is_code and (
            directive := re.search(
                r"^ *(?:`{3,}|:{3,}) *(\{[\w:-]+\})|(?<!\S)(\{[a-z:]+\})`", item.cell.source, re.MULTILINE
            )
        ):
            line = item.line + item.cell.source.count("\n", 0, directive.start())
            yield (
                line,
                f"a notebook shows `{directive[1] or directive[2]}` as it is. Use plain Markdown.",
            )
        is_withheld = item.role in (Role.EXPLANATION, Role.MARKING) and not item.is_code
        if is_withheld and headings(item.cell.source):
            yield item.line, f"a heading in this {item.role} never reaches the students. Put `+++` above it."
