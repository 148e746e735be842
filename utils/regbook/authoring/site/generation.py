"""Everything that is made from a course before Sphinx starts, one source file to a core."""

from importlib import import_module
from pathlib import Path

from nbformat import NotebookNode

from regbook.authoring.course import Course
from regbook.authoring.delivery.address import find_address
from regbook.authoring.delivery.contents import site_pages
from regbook.authoring.delivery.links import Link, redirect_links
from regbook.authoring.delivery.portable import Surroundings, has_code_to_run, portable
from regbook.authoring.fingerprint import digest, fingerprint
from regbook.authoring.myst import read_notebook
from regbook.authoring.parallel import in_parallel
from regbook.authoring.site.execution import execute
from regbook.authoring.site.pages import Page
from regbook.authoring.site.products import Product, cached_product, state_of
from regbook.authoring.site.sections import read_sections
from regbook.errors import RegbookError


class Generation:
    def __init__(self, course: Course, edition: str, tools: str) -> None:
        self.course, self.edition = course, edition
        self.address = find_address(course.root)
        self.pages = site_pages(course.root)
        self._surroundings = Surroundings(self.address, self.pages)
        self._fingerprint = fingerprint([], edition)
        self._masters = list(course.masters.values())
        self._lessons = course.lessons
        self._key = digest(tools, repr(self.pages))

    def run(self) -> dict[Path, Product]:
        """Each source's product. Raises with the faults of every source, not just the first."""
        # On a new machine this builds the font cache, which a notebook would announce as a warning.
        import_module("matplotlib.font_manager")
        sources = list(dict.fromkeys([*self.pages, *self._lessons.values(), *self._masters]))
        made = dict(
            zip(sources, list(in_parallel(self._product_of, sources, "Running notebooks")), strict=True)
        )
        if faults := [str(one) for one in made.values() if isinstance(one, RegbookError)]:
            raise RegbookError("\n".join(faults))
        return {source: one for source, one in made.items() if isinstance(one, Product)}

    def _product_of(self, source: Path) -> Product | RegbookError:
        make = self._assignment if source in self._masters else self._text
        file = self._cache_for("products", source) / f"{source.stem}.pickle"
        try:
            return cached_product(file, digest(self._key, repr(source.read_bytes())), lambda: make(source))
        except RegbookError as fault:
            return fault

    def _text(self, source: Path, /) -> Product:
        notebook = read_notebook(source, self.edition)
        product = Product(linked=_linked_files(notebook.cells, source))
        if source in self._lessons.values() and has_code_to_run(notebook):
            lesson = portable(notebook, source, self._surroundings)
            product.add("lessons", {f"{source.stem}.ipynb": lesson})
            if source in self.pages:
                product.downloads = _offer(
                    product, "notebooks/lessons", {f"lesson-{source.stem}.ipynb": lesson}
                )
        if source in self.pages:
            self._execute(notebook, source, {})
            self._add_page(product, source, notebook.cells)
        return product

    def _assignment(self, source: Path, /) -> Product:
        # Only a master that has changed needs the checks, and with them pandas.
        from regbook.authoring.delivery.handout import make_handout
        from regbook.authoring.site.exercises import exercise_cells

        name = source.stem
        handout = make_handout(self.course, name, self.edition, self._surroundings)
        assignment = handout.assignment
        mistakes = [mistake for item in assignment.key.questions.values() for mistake in item.mistakes]
        product = Product(linked=_linked_files([item.cell for item in assignment.master.cells], source))
        product.linked |= {self._lessons[item.see.lesson] for item in mistakes if item.see}
        product.data = set(assignment.files)
        for folder, files in handout.folders.items():
            product.add(f"{folder}/{name}", files)
        if source in self.pages:
            product.downloads = _offer(product, f"notebooks/exercises/{name}", handout.release)
            if assignment.public:
                # Named apart from the exercises, which may lie in the same folder of downloads.
                solution = {f"solution-{name}.ipynb": handout.solution[f"{name}.ipynb"], **handout.data}
                product.solution = _offer(product, f"notebooks/solutions/{name}", solution)[0]
            cells = exercise_cells(assignment, lambda notebook: self._execute(notebook, source, handout.data))
            self._add_page(product, source, cells)
        return product

    def _execute(self, notebook: NotebookNode, source: Path, data: dict[str, bytes]) -> None:
        execute(notebook, source, data, self._fingerprint, self._cache_for("outputs", source))

    def _cache_for(self, kind: str, source: Path) -> Path:
        return self.course.cache / kind / self.edition / source.parent.relative_to(self.course.root)

    def _add_page(self, product: Product, source: Path, cells: list[NotebookNode]) -> None:
        page = Page(source, self.course.root, self.pages)
        product.files |= page.files(cells, revision=digest(self._key, state_of(product.linked)))
        product.sections = read_sections(page.name, cells)


def _offer(product: Product, folder: str, files: dict[str, bytes]) -> list[str]:
    product.add(f"html/{folder}", files)
    return [f"{folder}/{name}" for name in files]


def _linked_files(cells: list[NotebookNode], source: Path) -> set[Path]:
    links: list[Link] = []
    for cell in cells:
        if cell.cell_type == "markdown":
            redirect_links(cell.source, source, links.append)
    return {link.file for link in links}
