"""Try general wrong answers on each question. They are made from the solution's values, so no code runs."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regbook.authoring.masters.master import Master, Role
from regbook.checks.answers import Answer, Model, Plot, Table, make_cells
from regbook.checks.capture import notebook_names
from regbook.checks.code import function_of, parsed, statements_in
from regbook.checks.compare.labels import say_something
from regbook.checks.compare.tolerance import tolerance_of
from regbook.checks.judge import Outcome, judge
from regbook.checks.key import DEFAULT_TOLERANCE, Key, Question, Slip

_OFF = 1.02
_TIGHTEN = "Lower `tolerance` or `absolute`."


def loose_checks(master: Master, key: Key) -> Iterator[tuple[int, str]]:
    for question in key.questions.values():
        if question.written:
            continue
        (cell,) = master.cells_of(question.id, Role.ANSWER)
        for name in question.checks:
            for fault, cure, wrong in _wrong_versions(question.answers[name]):
                if judge(question, {**question.answers, name: wrong}).outcome is Outcome.CORRECT:
                    yield cell.line, f"`{name}` passes {fault}. {cure}"
        for name, slip in _slips_that_pass(question)[:1]:
            yield cell.line, f"`{name}` also passes when {slip}. {_TIGHTEN}"
        for function, name in _fixed_arguments(question, cell.cell.source):
            yield cell.line, f"`{function}` may ignore its argument, as each check gives `{name}`. Vary it."
        for name in _unchecked(question, master.prompt_of(question.id), cell.cell.source):
            yield cell.line, f"the prompt asks for `{name}`, but nothing checks it. Add it to `check`."


def _slips_that_pass(question: Question) -> list[tuple[str, str]]:
    """With many rows, a wrong divisor is within the default tolerance."""

    def passes(name: str, slip: Slip) -> bool:
        answer = question.answers[name]
        if not (isinstance(answer, Table) and answer.cells.size == 1):
            return False
        return bool(tolerance_of(question).close(np.array(slip.signature), answer.cells["number"][0]).all())

    slips = [(name, slip) for name, found in question.slips.items() for slip in found]
    caught = {slip.description for name, slip in slips if not passes(name, slip)}
    is_tight = question.tolerance <= DEFAULT_TOLERANCE  # A wider one is the author's choice.
    return [(name, slip.description) for name, slip in slips if is_tight and slip.description not in caught]


def _fixed_arguments(question: Question, solution: str) -> Iterator[tuple[str, str]]:
    """Each function that is asked for, with each name of the notebook that all of its calls give it."""
    calls = [
        node for one in question.judged for node in ast.walk(ast.parse(one)) if isinstance(node, ast.Call)
    ]
    names = {name for expression in question.judged for name in notebook_names(expression)}
    for function in (node.name for node in parsed(solution) if isinstance(node, ast.FunctionDef)):
        for given in zip(*(call.args for call in calls if function_of(call) == function), strict=False):
            if len(texts := set(map(ast.unparse, given))) == 1 and texts <= names:
                yield function, texts.pop()


def _unchecked(question: Question, prompt: str, solution: str) -> list[str]:
    asked = set(re.findall(r"(?:\b[Cc]all [^.`]*|\bas |\b[Gg]ive |` and )`(\w+)`", prompt))
    bound = {name for statement in statements_in(solution) for name in statement.binds}
    checked = {name for expression in question.judged for name in notebook_names(expression)}
    columns = set(re.findall(r"""["'](\w+)["']""", solution))
    return sorted((asked & bound) - checked - columns)


def _wrong_versions(answer: Answer) -> Iterator[tuple[str, str, Answer]]:
    """What is wrong, the cure if it passes, and the wrong answer."""
    match answer:
        case Table(cells=cells) if not answer.boolean:
            numbers = cells["number"]
            if np.nanmax(np.abs(numbers), initial=0) > 1e-10 or (
                numbers.size == 1 and 0 < numbers.item() < 1e-20
            ):
                yield (
                    "when it is 2% off",
                    _TIGHTEN,
                    replace(answer, cells=make_cells(numbers * _OFF, cells["word"])),
                )
            if len(cells) > 1 and not answer.unordered and np.any(cells != cells[0]):
                moved = "under other labels" if say_something(answer.rows) else "in other rows"
                yield f"with its values {moved}", _TIGHTEN, replace(answer, cells=np.roll(cells, 1, axis=0))
        case Model(estimates=np.ndarray() as estimates):
            off = replace(answer, estimates=estimates * _OFF, scaled_estimates=None, fitted_values=None)
            yield "when its coefficients are 2% off", _TIGHTEN, off
        case Model():
            cure = "Check its predictions too."
            yield (
                "with another setting",
                cure,
                replace(answer, settings={**answer.settings, "setting": "other"}),
            )
            if answer.is_fitted:
                yield (
                    "when fitted on other rows",
                    cure,
                    replace(answer, row_count=answer.row_count and answer.row_count - 1),
                )
        case Plot(points=points):
            stretched = tuple(curve * [1, 1.1] for curve in answer.curves)
            colours = tuple(values * _OFF for values in answer.colours)
            off_plot = replace(
                answer, points=points * [1, _OFF], bars=answer.bars * _OFF, curves=stretched, colours=colours
            )
            yield "with other values", _TIGHTEN, off_plot
            if len(points) > 30:
                cloud = np.concatenate([points, points + np.ptp(points, axis=0) / 7])
                yield (
                    "with a second cloud of points",
                    _TIGHTEN,
                    replace(answer, points=cloud, panel_sizes=(), layer_sizes=()),
                )
