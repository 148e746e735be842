"""Turn an executed notebook into the notebook that Sphinx reads."""

import copy
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode

from regbook.authoring.delivery.links import Link, myst_syntax, redirect_links
from regbook.authoring.delivery.quiz import read_quiz
from regbook.authoring.myst import SourceError, headings
from regbook.authoring.site.execution import line_of
from regbook.errors import RegbookError


@dataclass
class Page:
    """A page in the making. It reports all its faults at once."""

    name: str
    source: Path
    root: Path
    site_pages: Mapping[Path, str]
    _files: dict[str, bytes] = field(default_factory=dict)
    _faults: list[str] = field(default_factory=list)

    def files(self, notebook: NotebookNode) -> dict[str, bytes]:
        """The page and the images and downloads that it links to, by their paths in Sphinx's source."""
        cells = [
            copy.deepcopy(cell) for cell in notebook.cells if "claim" not in cell.metadata.get("tags", [])
        ]
        lines = [line_of(cell) for cell in cells]
        heading = ""
        for cell in cells:
            if cell.cell_type == "markdown":
                heading = [heading, *headings(cell.source)][-1]
                self._prepare_text(cell)
            elif cell.cell_type == "code":
                self._describe_figures(cell, heading)
        if self._faults:
            raise RegbookError("\n".join(self._faults))

        metadata = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
        page = nbformat.v4.new_notebook(cells=cells, metadata=metadata)
        # For the lines in Sphinx's warnings. myst-nb and myst-parser each add one.
        page.metadata["source_map"] = [line - 2 for line in lines]
        return self._files | {f"{self.name}.ipynb": nbformat.writes(page).encode()}

    def _prepare_text(self, cell: NotebookNode) -> None:
        first_line = line_of(cell)
        for offset, name in myst_syntax(cell.source):
            self._fault(first_line + offset, f"notebooks would show {name} as raw text. Use plain Markdown.")
        cell.source = redirect_links(cell.source, self.source, partial(self._destination, first_line))
        if "quiz" in cell.metadata.get("tags", []):
            cell.source = read_quiz(cell, self.source).for_site(f"quiz-{first_line}")

    def _destination(self, first_line: int, link: Link) -> str | None:
        line = first_line + link.line
        if link.file == self.source and link.anchor:
            return link.anchor
        if link.file in self.site_pages:
            path = f"{self.site_pages[link.file]}.ipynb"
        elif not link.file.is_file() or not link.file.is_relative_to(self.root):
            self._fault(line, f"this links to {link.file}, which is no file of the course.")
            return None
        elif link.file.suffix in (".md", ".ipynb", ".rst"):
            # Offered as a download, a master would give its solutions away.
            self._fault(line, f"this links to {link.file.name}, which _toc.yml does not list.")
            return None
        else:
            path = link.file.relative_to(self.root).as_posix()
            self._files[path] = link.file.read_bytes()
        return quote(posixpath.relpath(f"/{path}", posixpath.dirname(f"/{self.name}"))) + link.anchor

    def _describe_figures(self, cell: NotebookNode, heading: str) -> None:
        if not any(kind.startswith("image/") for output in cell.outputs for kind in output.get("data", {})):
            return
        alt = cell.metadata.get("alt")
        if not alt and cell.metadata.get("nbgrader", {}).get("solution"):
            alt = f"The figure that the question “{heading}” asks for."
        if not alt:
            self._fault(line_of(cell), "this cell draws a figure. Describe it with `:alt:`.")
        cell.metadata["mystnb"] = {"image": {"alt": str(alt)}}

    def _fault(self, line: int, message: str) -> None:
        self._faults.append(str(SourceError(self.source, line, message)))
