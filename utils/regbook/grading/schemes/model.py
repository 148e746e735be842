"""An assignment as the grader sees it: each handed-out cell, with its role and its question."""

import copy
import json
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from regbook.authoring.fingerprint import digest, hash_files
from regbook.checks.key import Key, Question, pack_key
from regbook.execution.job import Preload
from regbook.execution.preload import preload_for
from regbook.gradebook.models import Overview
from regbook.grading.follow_through import exchange


class SlotKind(StrEnum):
    TEXT = "text"
    GIVEN = "given"  # Code that the student may change.
    LOCKED = "locked"  # Code that is run as the instructor wrote it.
    START = "start"
    ANSWER = "answer"
    WRITTEN = "written"
    CHECK = "check"  # Judged against the key, outside the student's process.
    TEST = "test"  # A plain nbgrader test, run inside it.


@dataclass(frozen=True, eq=False)
class Slot:
    """One cell of the handed-out notebook."""

    position: int
    kind: SlotKind
    cell: NotebookNode
    full_source: str  # With the solution or the hidden tests.
    question: Question | None = None  # Of a master's answer, written answer or check.
    answer: "Slot | None" = None  # Of a check or a test: the cell that it judges.
    prompt: "Slot | None" = None  # Of an answer: the cell above it.

    @cached_property
    def source(self) -> str:
        return self.cell.source

    @cached_property
    def grade_id(self) -> str | None:
        return self.cell.metadata.get("nbgrader", {}).get("grade_id")

    @cached_property
    def points(self) -> float | None:
        settings = self.cell.metadata.get("nbgrader", {})
        return float(settings["points"]) if settings.get("grade") or settings.get("task") else None


@dataclass(frozen=True, eq=False)
class Template:
    """One handed-out notebook."""

    name: str
    source: NotebookNode
    released: NotebookNode
    slots: list[Slot]
    handed_out: frozenset[str] = frozenset()  # The cells of this and all earlier versions.

    @cached_property
    def questions(self) -> dict[str, Question]:
        return {slot.question.id: slot.question for slot in self.slots if slot.question}

    def for_gradebook(self) -> NotebookNode:
        """As nbgrader stores it: with stubs for answers, and the tests in full."""
        notebook = copy.deepcopy(self.released)
        for cell, slot in zip(notebook.cells, self.slots, strict=True):
            if slot.kind not in (SlotKind.ANSWER, SlotKind.WRITTEN):
                cell.source = slot.full_source
        return notebook


@dataclass(frozen=True)
class Scheme:
    overview: Overview
    templates: tuple[Template, ...]
    files: dict[str, Path]  # Every notebook runs beside these.
    key: Key | None = None
    edition: str | None = None  # Of the county data, if the assignment comes in editions.
    # Files that students write themselves. Only the solution runs beside the instructor's.
    solution_files: dict[str, Path] = field(default_factory=dict)

    def with_digest(self) -> "Scheme":
        notebooks = [json.dumps([one.source, [slot.source for slot in one.slots]]) for one in self.templates]
        shown = repr(replace(self.overview, course_root=None))
        content = [hash_files(self.files.values()), *self.files, pack_key(self.key) if self.key else ""]
        return replace(self, overview=replace(self.overview, digest=digest(shown, *content, *notebooks)))

    @cached_property
    def preload(self) -> Preload:
        slots = [
            slot for template in self.templates for slot in template.slots if slot.cell.cell_type == "code"
        ]
        preload = preload_for("\n".join(slot.full_source for slot in slots), self.edition or "2024")
        return replace(preload, modules=(*preload.modules, exchange.__name__)) if self.key else preload
