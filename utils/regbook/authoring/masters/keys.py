"""Compute an assignment's key from the rehearsal of its master."""

import ast
import base64
import difflib
import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from regbook.authoring.masters.demands import (
    stated_demands,
    stated_rules,
    stated_vertices,
    with_exemptions,
)
from regbook.authoring.masters.master import Master, MasterCell, Role, mistake_header
from regbook.authoring.masters.rehearsal import CellRun, Rehearsal, without_consequences
from regbook.authoring.masters.settings import read_credit
from regbook.authoring.myst import headings, raise_faults, slug
from regbook.checks.answers import Answer, Missing, Model, Table, Unreadable
from regbook.checks.code import statements_in
from regbook.checks.compare import same
from regbook.checks.compare.quantities import places_in
from regbook.checks.compare.tolerance import tolerance_of
from regbook.checks.data_files import file_digest
from regbook.checks.judge import Outcome, judge
from regbook.checks.key import Answers, Demand, Key, Mistake, Question, Section, pack_key, unpack_key
from regbook.checks.workings.rules import Rule, breach_of
from regbook.checks.workings.syntax import numbers_in, tokens_in, words_in

# Notebook editors slow down on longer cells.
_LARGEST_EMBEDDED_FILE = 1_000_000
_LARGEST_EARLIER_TABLE = 20


def compute_key(master: Master, rehearsal: Rehearsal, lessons: dict[str, Path], edition: str) -> Key:
    """Raises for any fault that could lead to a wrong grade. `regbook verify` looks for the others."""
    key, faults = draft_key(master, rehearsal, lessons, edition)
    raise_faults(master.path, faults)
    return key


def draft_key(
    master: Master, rehearsal: Rehearsal, lessons: dict[str, Path], edition: str
) -> tuple[Key, list[tuple[int, str]]]:
    """A key to the questions that have no such fault and build on none, and the faults of the others."""
    faults = list(_faults_in(master, rehearsal))
    failed = {result.cell.question for result in rehearsal.first if _is_unusable(master, result)}
    key = _key_to(master, rehearsal, lessons, edition, _without(failed, Key(master.name, master.questions)))
    unrepeatable = list(_unrepeatable(key, rehearsal))
    lines = {line for line, _ in unrepeatable}
    varying = {item.question for item in master.cells if item.line in lines}
    return replace(key, questions=_without(varying, key)), [*faults, *unrepeatable]


def _without(faulty: Collection[str | None], key: Key) -> dict[str, Question]:
    return {
        id_: question
        for id_, question in key.questions.items()
        if not any(one.id in faulty for one in (question, *key.foundations_of(question)))
    }


def _is_unusable(master: Master, result: CellRun) -> bool:
    if result.cell.role is not Role.ANSWER or not result.cell.question:
        return bool(result.error) and result.cell.role is Role.MISTAKE
    question = master.questions[result.cell.question]
    return bool(result.error) or any(
        _fault_of_solution(question, name, result.answers[name]) for name in question.judged
    )


def _key_to(
    master: Master,
    rehearsal: Rehearsal,
    lessons: dict[str, Path],
    edition: str,
    questions: dict[str, Question],
) -> Key:
    for result in rehearsal.first:
        question = questions.get(result.cell.question or "")
        if question and result.cell.role is Role.ANSWER:
            answers = {name: result.answers[name] for name in question.judged}
            question = _held_to_prompt(master, replace(question, answers=answers), rehearsal)
            question = replace(question, hidden=question.hidden or _reveals(question, questions.values()))
            # A slip in an open question could give the very answer to a hidden one.
            if question.hidden or not any(other.hidden for other in questions.values() if other.answers):
                question = replace(question, slips=rehearsal.slips.get(question.id, {}))
            questions[question.id] = _with_earlier_answers(question, Key(master.name, questions))
        elif question and result.cell.role is Role.MISTAKE:
            mistake = _mistake(master, question, result, find_section(master, result.cell, lessons))
            questions[question.id] = replace(question, mistakes=(*question.mistakes, mistake))
    files = {name: _embedded(path) for name, path in master.files.items()}
    digests = {name: file_digest(path.read_bytes()) for name, path in master.files.items()}
    # Packing shortens numbers, and the grader must judge by the very numbers that the student's check has.
    return unpack_key(
        pack_key(Key(master.name, questions, edition, files=files, file_digests=digests, exam=master.exam))
    )


def find_section(master: Master, mistake: MasterCell, lessons: dict[str, Path]) -> Section | None:
    lesson, _, anchor = str(mistake.cell.metadata.get("see", "")).rpartition("#")
    if not lesson and anchor in lessons:
        lesson, anchor = anchor, ""
    lesson = Path(lesson).stem or _own_lesson(master, lessons)
    titles = headings(lessons[lesson].read_text("utf-8")) if lesson in lessons else []
    if titles and not anchor:
        return Section(lesson, "", titles[0])
    title = next((title for title in titles if slug(title) == slug(anchor)), None)
    return Section(lesson, slug(title), f"{titles[0]} › {title}") if title else None


def is_see_broken(master: Master, mistake: MasterCell, lessons: dict[str, Path]) -> bool:
    """A lesson that the course leaves out is no fault: its verdicts just have no link."""
    see = str(mistake.cell.metadata.get("see", ""))
    lesson = Path(see.rpartition("#")[0]).stem or _own_lesson(master, lessons)
    is_left_out = lesson not in lessons and not difflib.get_close_matches(lesson, lessons, cutoff=0.85)
    return bool(see) and not is_left_out and find_section(master, mistake, lessons) is None


def _own_lesson(master: Master, lessons: dict[str, Path]) -> str:
    """The lesson of the master's name, or else the first that it links to."""
    text = "\n".join(item.cell.source for item in master.cells if not item.is_code)
    link = re.search(r"\]\(\.\./chapters/([\w-]+)\.md", text)
    return link[1] if link and master.name not in lessons else master.name


def _faults_in(master: Master, rehearsal: Rehearsal) -> Iterator[tuple[int, str]]:
    for result in without_consequences(rehearsal.first):
        role = result.cell.role
        if result.error and role is not Role.ALTERNATIVE:
            line, error = result.error
            yield line, f"{_failure_of(role, error)} ({error})"
        elif role is Role.ANSWER and result.cell.question:
            question = master.questions[result.cell.question]
            for name in question.judged:
                if problem := _fault_of_solution(question, name, result.answers[name]):
                    yield result.cell.line, problem


def _failure_of(role: Role, error: str) -> str:
    if role is Role.CLAIM:
        return "this claim does not hold. Mend the text and the claim."
    if role is Role.MISTAKE:
        return "a mistake must run and give a wrong value, but this one fails."
    if error.partition(":")[0] == FileNotFoundError.__name__:
        return "this code fails. A data file that it reads must be listed under `regbook: files:`."
    return "this code fails."


def _fault_of_solution(question: Question, name: str, answer: Answer) -> str | None:
    if isinstance(answer, Missing | Unreadable):
        return f"after this solution, `{name}` {answer.reason}. Mend the solution or what is checked."
    if isinstance(answer, Model) and answer.rank_deficient:
        return f"`{name}` has perfectly collinear terms, so its estimates are not unique. Drop one."
    is_true = isinstance(answer, Table) and answer.cells.size == 1 and answer.cells["number"].item() == 1
    if name in question.requirements and not is_true:
        return f"the requirement `{name}` is not True of the solution."
    return None


def _held_to_prompt(master: Master, question: Question, rehearsal: Rehearsal) -> Question:
    prompt = master.prompt_of(question.id)
    question = replace(question, answers=with_exemptions(prompt, question.answers))
    question = replace(question, demands=_demands(master, question, rehearsal))
    fewest = stated_vertices(prompt) if Demand.SPAN in question.demands else 0
    return replace(question, rules=_rules(master, question), fewest_vertices=fewest)


def _demands(master: Master, question: Question, rehearsal: Rehearsal) -> tuple[Demand, ...]:
    """What `strict` says. Without it, what the prompt states and every alternative keeps to."""
    if "strict" in master.cells_of(question.id, Role.ANSWER)[0].cell.metadata:
        return question.demands
    alternatives = [
        result.answers
        for result in rehearsal.first
        if result.cell.role is Role.ALTERNATIVE and result.cell.question == question.id
    ]
    return tuple(
        demand
        for demand in stated_demands(master.prompt_of(question.id), question.answers, master.introduction)
        if all(judge(replace(question, demands=(demand,)), other).credit == 1 for other in alternatives)
    )


def _rules(master: Master, question: Question) -> tuple[Rule, ...]:
    """Those that the prompt states, and that the solution and every alternative keep to."""
    (answer,) = master.cells_of(question.id, Role.ANSWER)
    if "strict" in answer.cell.metadata and Demand.METHOD not in question.demands:
        return ()
    above = master.cells[: master.cells.index(answer)]
    code = [item.cell.source for item in above if item.is_code and item.role in (Role.GIVEN, Role.ANSWER)]
    right = [[*code, item.cell.source] for item in (answer, *master.cells_of(question.id, Role.ALTERNATIVE))]
    return tuple(
        rule
        for rule in stated_rules(master.prompt_of(question.id), question, right[0])
        if not any(breach_of(rule, question.route_to(rule.check, cells)) for cells in right)
    )


def _reveals(question: Question, others: Iterable[Question]) -> bool:
    """Whether it is worked out from hidden numbers alone, so that its key could be worked back to them."""
    hidden = {
        name
        for other in others
        if other.hidden
        for name, one in other.answers.items()
        if isinstance(one, Table)
    }
    sources = (workings.inputs for workings in question.workings.values())
    is_numeric = not (question.choices or question.requirements)
    return is_numeric and any(inputs and hidden.issuperset(inputs) for inputs in sources)


def _with_earlier_answers(question: Question, key: Key) -> Question:
    earlier: Answers = {
        name: answer
        for other in key.foundations_of(question)
        if question.hidden or not other.hidden
        for name, answer in other.answers.items()
        if name in other.checks and name not in question.checks
        if isinstance(answer, Model)
        or (isinstance(answer, Table) and answer.cells.size <= _LARGEST_EARLIER_TABLE)
    }
    tables = [answer for answer in question.answers.values() if isinstance(answer, Table)]
    read_from = tuple(
        name
        for name, model in earlier.items()
        if isinstance(model, Model) and any(places_in(model, table) for table in tables)
    )
    return replace(question, earlier=earlier, read_from=read_from)


def _mistake(master: Master, question: Question, result: CellRun, see: Section | None) -> Mistake:
    def as_strict_as_solution(name: str, answer: Answer) -> Answer:
        solution = question.answers[name]
        if isinstance(answer, Model) and isinstance(solution, Model):
            return replace(answer, errors_count=solution.errors_count or Demand.ERRORS in question.demands)
        return answer

    differing = {
        name: as_strict_as_solution(name, result.answers[name])
        for name in question.judged
        if not same(result.answers[name], question.answers[name], tolerance_of(question))
    }
    cell, (answer,) = result.cell.cell, master.cells_of(question.id, Role.ANSWER)
    wrong, right = statements_in(cell.source), statements_in(answer.cell.source)
    words = words_in(wrong) - words_in(right)
    changes_number = numbers_in(wrong) - numbers_in(right) and not words
    # Other mistakes may reuse the solution's work, but a function is written out again.
    is_function = any(isinstance(statement.node, ast.FunctionDef) for statement in wrong)
    omitted = {"Div", "Pow"} & (tokens_in(right).keys() - tokens_in(wrong).keys()) if is_function else set()
    return Mistake(
        *mistake_header(cell.source),
        see,
        differing,
        read_credit(cell),
        sorted(words),
        fewer=dict.fromkeys(sorted(omitted), 1),
        replaces=sorted(numbers_in(right) - numbers_in(wrong)) if changes_number else [],
    )


def _embedded(path: Path) -> str | None:
    content = path.read_bytes()
    return (
        base64.b64encode(content).decode() if len(zlib.compress(content)) <= _LARGEST_EMBEDDED_FILE else None
    )


def _unrepeatable(key: Key, rehearsal: Rehearsal) -> Iterator[tuple[int, str]]:
    varying: set[str] = set()
    failed = {result.cell.line for result in rehearsal.first if result.error}
    for result in without_consequences(rehearsal.again):
        if result.error and result.cell.line not in failed:
            problem = "this needs a cell that students do not get. Move that code to a given cell."
            yield result.error[0], f"{problem} ({result.error[1]})"
        elif result.cell.role is Role.ANSWER and (question := key.questions.get(result.cell.question or "")):
            if (verdict := judge(question, result.answers)).outcome is Outcome.CORRECT:
                continue
            if varying.isdisjoint(question.builds_on):
                problem = (
                    "run twice, this solution gives two answers. Seed whatever is random and sort "
                    "whatever comes from a set, here and above."
                )
                yield result.cell.line, f"{problem} ({verdict.message})"
            varying.add(question.id)
