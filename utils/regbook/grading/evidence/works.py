"""Read what each student wrote, and what every student was given."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from regbook.authoring.course import Course
from regbook.checks.key import unpack_key
from regbook.gradebook.folder import Folder
from regbook.gradebook.models import Item, Overview, Scorecard
from regbook.grading.repair.code import embedded_key, without_key

_LONGEST_CELL = 20_000  # What lies beyond is pasted data, and would only cost time.


@dataclass(frozen=True)
class Response:
    """What one person wrote for one item."""

    code: str = ""
    prose: str = ""

    @property
    def text(self) -> str:
        return f"{self.code}\n{self.prose}".strip()


@dataclass(frozen=True, eq=False)
class Work:
    scorecard: Scorecard
    passages: dict[Item, Response]
    typed: list[Item] = field(default_factory=list)  # Right answers that stand in the code as numbers.
    wrong_values: dict[Item, str] = field(default_factory=dict)  # A digest of each.


@dataclass(frozen=True)
class Material:
    """What students may have in common without having met."""

    given: str  # The handed-out notebook, its hints and its lesson.
    given_code: str  # The notebook's code cells alone.
    solution: dict[Item, Response]


def read_work(folder: Folder, overview: Overview, scorecard: Scorecard) -> Work:
    passages: dict[Item, Response] = {}
    typed: list[Item] = []
    wrong_values: dict[Item, str] = {}
    for name in overview.notebooks if scorecard.results else ():
        notebook = _read_notebook(folder.autograded(scorecard.student.id, name))
        items = {item.id: item for item in overview.items if item.notebook == name}
        passages |= _passages(notebook, items, ("regbook", "own"))
        observed = notebook["metadata"].get("regbook", {})
        typed += [items[id_] for id_ in observed.get("typed", ()) if id_ in items]
        wrong_values |= {
            items[id_]: value for id_, value in observed.get("wrong_values", {}).items() if id_ in items
        }
    return Work(scorecard, passages, typed, wrong_values)


def read_material(folder: Folder, overview: Overview) -> Material:
    given: list[str] = []
    given_code: list[str] = []
    solution: dict[Item, Response] = {}
    for name in overview.notebooks:
        source = _read_notebook(folder.source / f"{name}.ipynb")
        items = {item.id: item for item in overview.items if item.notebook == name}
        solution |= _passages(source, items, ("nbgrader", "solution"))
        released = _read_notebook(folder.release / f"{name}.ipynb")["cells"]
        for cell in released or [one for one in source["cells"] if not _has(one, "nbgrader", "solution")]:
            text = "".join(cell["source"])
            given.append(without_key(text)[:_LONGEST_CELL])
            given_code += given[-1:] if cell["cell_type"] == "code" else []
            if packed := embedded_key(text):
                given += [
                    hint for question in unpack_key(packed).questions.values() for hint in question.hints
                ]
    if overview.course_root and overview.lesson and Path(overview.course_root, "_toc.yml").is_file():
        lesson = Course(Path(overview.course_root)).lessons.get(overview.lesson.lesson)
        given += [lesson.read_text("utf-8")] if lesson else []
    return Material("\n".join(given), "\n".join(given_code), solution)


def _read_notebook(path: Path) -> dict[str, Any]:
    """A file that has been removed or damaged holds no evidence. `regbook grade` writes it again."""
    try:
        notebook = json.loads(path.read_bytes())
        return {"cells": list(notebook["cells"]), "metadata": dict(notebook["metadata"])}
    except (OSError, ValueError, LookupError, TypeError):
        return {"cells": [], "metadata": {}}


def _passages(
    notebook: dict[str, Any], items: dict[str, Item], flag: tuple[str, str]
) -> dict[Item, Response]:
    """Each cell with this flag goes with the next cell that carries points, or else with the last."""
    texts: dict[Item, dict[str, list[str]]] = {}
    item = next(reversed(items.values()), None)
    for cell in reversed(notebook["cells"]):
        item = items.get(cell["metadata"].get("nbgrader", {}).get("grade_id"), item)
        if item and _has(cell, *flag):
            lines = "".join(cell["source"])[:_LONGEST_CELL].splitlines()
            text = "\n".join(
                line for line in lines if not line.rstrip().endswith(("BEGIN SOLUTION", "END SOLUTION"))
            )
            kind = "code" if cell["cell_type"] == "code" else "prose"
            texts.setdefault(item, {}).setdefault(kind, []).insert(0, text)
    return {
        item: Response(**{kind: "\n".join(parts) for kind, parts in texts[item].items()})
        for item in reversed(texts)
    }


def _has(cell: dict[str, Any], section: str, flag: str) -> bool:
    return bool(cell["metadata"].get(section, {}).get(flag))
