"""Make the grading folder an nbgrader course that knows this assignment as it now stands."""

import json
import os
import shutil
import sysconfig
from datetime import datetime
from pathlib import Path
from typing import Any

import nbformat
from nbgrader import api, utils

from regbook.files import write_atomically
from regbook.grading.folder import Folder
from regbook.grading.scheme import Scheme, Template

_CONFIG = """c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "default_course"
"""


def set_up_course(folder: Folder, scheme: Scheme) -> list[str]:
    """Returns what the instructor must be told."""
    if scheme.key:
        _write_notebooks(folder, scheme)
    if not (folder.root / "nbgrader_config.py").exists():
        write_atomically(folder.root / "nbgrader_config.py", _CONFIG)
    if not folder.database.exists():
        _create_gradebook(folder.database)
    with api.Gradebook(f"sqlite:///{folder.database}") as gradebook:
        assignment = gradebook.db.query(api.Assignment).filter_by(name=folder.assignment).one_or_none()
        if assignment is None:
            assignment = api.Assignment(name=folder.assignment, course_id=gradebook.course_id)
            gradebook.db.add(assignment)
        notebooks = {notebook.name: notebook for notebook in assignment.notebooks}
        dropped = []
        for template in scheme.templates:
            notebook = notebooks.pop(template.name, None) or api.Notebook(
                name=template.name, assignment=assignment
            )
            gradebook.db.add(notebook)
            dropped += _update_cells(gradebook.db, notebook, template)
        dropped += [cell for notebook in notebooks.values() for cell in _cells_of(notebook)]
        notices = _drop_cells(gradebook.db, dropped, folder.database)
        for notebook in notebooks.values():
            gradebook.db.query(api.SubmittedNotebook).filter_by(notebook_id=notebook.id).delete()
            gradebook.db.query(api.Notebook).filter_by(id=notebook.id).delete()
        gradebook.db.commit()
    return notices


def _write_notebooks(folder: Folder, scheme: Scheme) -> None:
    (template,) = scheme.templates
    for home, notebook in ((folder.source, template.source), (folder.release, template.released)):
        write_atomically(home / f"{template.name}.ipynb", nbformat.writes(notebook))
        for name, path in scheme.files.items():
            write_atomically(home / name, path.read_bytes())


def _create_gradebook(database: Path) -> None:
    # nbgrader runs the program `alembic`, which is not on PATH in an environment that was not activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    partial = database.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    api.Gradebook(f"sqlite:///{partial}").close()
    partial.replace(database)


def _cells_of(notebook: Any) -> list[Any]:
    return [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells, *notebook.source_cells]


def _update_cells(session: Any, notebook: Any, template: Template) -> list[Any]:
    """Returns the cells to drop. nbgrader's SaveCells would refuse any change once there are submissions."""
    existing = {(type(cell), cell.name): cell for cell in _cells_of(notebook)}
    notebook.kernelspec = json.dumps(template.source.metadata.get("kernelspec", {}))
    for slot in template.slots:
        cell, wanted = slot.cell, {}
        if utils.is_grade(cell) or utils.is_task(cell):
            table = api.GradeCell if utils.is_grade(cell) else api.TaskCell
            wanted[table] = {"max_score": slot.points, "cell_type": cell.cell_type}
        if utils.is_solution(cell):
            wanted[api.SolutionCell] = {}
        if wanted or utils.is_locked(cell):
            saved = nbformat.from_dict(
                {**cell, "source": cell.source if utils.is_solution(cell) else slot.full_source}
            )
            wanted[api.SourceCell] = {
                "cell_type": cell.cell_type,
                "locked": utils.is_locked(cell),
                "source": saved.source,
                "checksum": utils.compute_checksum(saved),
            }
        for table, values in wanted.items():
            row = existing.pop((table, slot.grade_id), None) or table(
                name=slot.grade_id, notebook=notebook, **values
            )
            if "max_score" in values and row.max_score != slot.points:
                # A manual mark was given out of the old maximum.
                marks = session.query(api.Grade).filter_by(cell_id=row.id)
                marks.filter(api.Grade.manual_score.isnot(None)).update({"needs_manual_grade": True})
            for column, value in values.items():
                setattr(row, column, value)
            session.add(row)
    return list(existing.values())


def _drop_cells(session: Any, cells: list[Any], database: Path) -> list[str]:
    marked = set()
    for cell in cells:
        grades, comments = (
            session.query(table).filter_by(cell_id=cell.id) for table in (api.Grade, api.Comment)
        )
        by_hand = api.Grade.manual_score.isnot(None) | api.Grade.extra_credit.isnot(None)
        if grades.filter(by_hand).count() or comments.filter(api.Comment.manual_comment.isnot(None)).count():
            marked.add(cell.name)
        grades.delete()
        comments.delete()
        session.delete(cell)
    session.flush()
    if not marked:
        return []
    # Nothing is committed yet, so the file still holds the marks.
    backup = database.with_name(f"gradebook-until-{datetime.now():%Y%m%d-%H%M%S}.db")
    shutil.copyfile(database, backup)
    return [
        f"The assignment no longer has {', '.join(sorted(marked))}. Their manual marks are kept in {backup}."
    ]
