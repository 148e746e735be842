"""Notebooks that stand alone, on Colab, Binder or a laptop."""

import base64
import copy
import mimetypes
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from regbook.authoring.delivery.address import Address
from regbook.authoring.delivery.install_cell import install_cell
from regbook.authoring.delivery.links import Link, redirect_links
from regbook.authoring.delivery.quiz import read_quiz

_BUILD_ONLY = ("line", "alt")


@dataclass(frozen=True)
class Surroundings:
    """What a notebook's links can reach, in order of preference."""

    address: Address
    pages: Mapping[Path, str]
    """From `site_pages`."""
    siblings: Mapping[Path, str] = field(default_factory=dict)
    """The relative URL of the notebook made from each source, where notebooks are kept together."""

    def destination(self, link: Link) -> str | None:
        if link.is_image and link.file.is_file():
            content = base64.b64encode(link.file.read_bytes()).decode()
            return f"data:{mimetypes.guess_type(link.file)[0]};base64,{content}"
        if link.file in self.pages and (url := self.address.url(f"{self.pages[link.file]}.html")):
            return url + link.anchor
        return self.siblings.get(link.file)  # Without the anchor: each editor spells those its own way.


def portable(notebook: NotebookNode, source: Path, surroundings: Surroundings) -> bytes:
    """The .ipynb file of a lesson, student or solution notebook, made from `source`."""
    notebook = copy.deepcopy(notebook)
    cells = [install_cell(surroundings.address)]
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if "claim" in tags:
            continue
        if cell.cell_type == "markdown":
            cell.source = redirect_links(cell.source, source, surroundings.destination)
        if "quiz" in tags:
            cell.source = read_quiz(cell, source).for_notebook()
        if "hide-input" in tags:
            cell.metadata["jupyter"] = {"source_hidden": True}
        for setting in _BUILD_ONLY:
            cell.metadata.pop(setting, None)
        cells.append(cell)
    notebook.cells = cells
    notebook.metadata.pop("jupytext", None)
    notebook.metadata["kernelspec"] = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return (nbformat.writes(notebook) + "\n").encode()


def has_code_to_run(notebook: NotebookNode) -> bool:
    """A page of prose and claims alone, such as an appendix, makes no notebook."""
    return any(
        cell.cell_type == "code" and "claim" not in cell.metadata.get("tags", []) for cell in notebook.cells
    )
