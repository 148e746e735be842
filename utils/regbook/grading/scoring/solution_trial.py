"""Grade the solution as a student's notebook is graded. If it loses a point, so would the class."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from regbook.errors import RegbookError
from regbook.execution.job import ExecutionFailure, Job, JobResult, RemarkKind
from regbook.grading.intake.notebook_file import HandedCell
from regbook.grading.repair.identify import identify
from regbook.grading.schemes.model import Scheme, SlotKind, Template
from regbook.grading.scoring.jobs import JobMaker, PreparedNotebook
from regbook.grading.scoring.results import name_of_cell, score

_MOST_NAMED = 6


def require_full_marks(scheme: Scheme, jobs: JobMaker, run: Callable[[Job], JobResult]) -> None:
    for template in scheme.templates:
        notebook = solved_notebook(scheme, jobs, template)
        try:
            ran = run(replace(notebook.job, draws_figures=False))
        except ExecutionFailure as failure:
            raise RegbookError(f"The solution of {template.name} could not be run: {failure}.") from None
        if losses := list(_losses(notebook, ran)):
            findings = [*list(_errors(notebook, ran))[:_MOST_NAMED], *losses[:_MOST_NAMED]]
            raise RegbookError(
                f"The solution of {template.name} does not earn full marks here, so no student would:"
                + "".join(f"\n  {finding}" for finding in findings)
                + "\nStudents' code gets the assignment's data files, but no other file, network or program."
            )


def solved_notebook(scheme: Scheme, jobs: JobMaker, template: Template) -> PreparedNotebook:
    own_files = {name: path.read_bytes() for name, path in scheme.solution_files.items()}
    return jobs.prepare(identify(_solved_cells(template), template), template, own_files)


def _solved_cells(template: Template) -> list[HandedCell]:
    return [
        HandedCell(
            "code" if slot.cell.cell_type == "code" else "markdown",
            slot.source if slot.kind in (SlotKind.CHECK, SlotKind.TEST) else slot.full_source,
            slot.grade_id,
            (slot.cell.get("id", ""),),
        )
        for slot in template.slots
    ]


def _losses(notebook: PreparedNotebook, ran: JobResult) -> Iterator[str]:
    results = score(notebook.repaired, notebook.plan, ran).results
    for slot, checkpoints in notebook.plan.checkpoints.items():
        result, step = results[slot.grade_id or ""], ran.get(checkpoints.main)
        if result.score != slot.points:
            yield f"`{slot.grade_id}` earns {result.score or 0:g} of {slot.points:g}. {result.message}"
        elif step and step.remarked(RemarkKind.PROGRAM):  # Then wrong work would pass too.
            yield f"`{slot.grade_id}` runs a shell command, which has no effect in grading."


def _errors(notebook: PreparedNotebook, ran: JobResult) -> Iterator[str]:
    for row, number in notebook.plan.step_of_row.items():
        if step := ran.get(number):
            problems = [remark.text for remark in step.remarks if remark.kind is not RemarkKind.HARMLESS]
            problems += [f"raised {step.error.message or step.error.name}"] if step.error else []
            problems += [step.stopped] if step.stopped else []
            yield from (f"{name_of_cell(row)} {problem}." for problem in problems)
