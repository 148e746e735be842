"""Hook the generated pages into Sphinx.

Sphinx is pointed at _build/source, which holds only what readers may see. It never reads a master, so
no page or image can leak one. Doing this in an extension keeps plain `jupyter-book build` safe too.
"""

import logging
from pathlib import Path
from typing import Any

from joblib import cpu_count
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import SphinxError
from sphinx.util.logging import WarningStreamHandler

from regbook import __version__
from regbook.authoring.course import Course
from regbook.authoring.delivery.contents import site_map
from regbook.authoring.delivery.folders import mirror
from regbook.authoring.delivery.student_wheel import WHEEL_FOLDER, WHEEL_PATH, student_wheel
from regbook.authoring.fingerprint import digest
from regbook.authoring.myst import read_notebook
from regbook.authoring.site import appearance, images, search
from regbook.authoring.site.freshness import NOTEBOOK_FOLDERS, BuildInputs, can_keep_pages, record_build
from regbook.authoring.site.generation import Generation
from regbook.authoring.site.launch import launch_buttons
from regbook.authoring.site.sections import SearchSection, read_sections
from regbook.errors import RegbookError

# The parts of the site that Sphinx does not write.
_OWN_FOLDERS = ("notebooks", WHEEL_FOLDER, images.FOLDER, search.FOLDER)


class BookError(SphinxError):
    """Sphinx prints this kind of error without a traceback."""

    category = "The book has faults"


class Site:
    def __init__(self) -> None:
        self.warnings = 0

    def generate(self, app: Sphinx, config: Config) -> None:
        course, self.build = Course(Path(app.srcdir)), Path(app.outdir).parent
        try:
            self.inputs = BuildInputs.of(course, config.regbook_counties)
            generation = Generation(course, config.regbook_counties, self.inputs.tools)
            products = generation.run()
            self.address = generation.address
            self.sources = {page: source for source, page in generation.pages.items()}
            self.products = {page: products[source] for page, source in self.sources.items()}
            sections = [section for product in self.products.values() for section in product.sections]
            own_files = search.search_files(sections, self._glossary(course)) | {WHEEL_PATH: student_wheel()}
        except RegbookError as error:
            raise BookError(str(error)) from None
        self.files = {
            name: content for product in products.values() for name, content in product.files.items()
        }
        self.files |= {f"html/{name}": content for name, content in own_files.items()}
        for folder in ("source", *NOTEBOOK_FOLDERS):
            mirror(self.build / folder, self._files_in(folder))
        titles = [section.title for section in sections if not section.anchor]
        self.layout = digest(self.inputs.tools, self.inputs.other_files, *titles, *self._files_in("source"))

        app.srcdir = type(app.srcdir)(self.build / "source")
        config.external_site_map = site_map(course.root)
        for handler in logging.getLogger("sphinx").handlers:
            if isinstance(handler, WarningStreamHandler):
                handler.addFilter(self._note_warning)

    def _glossary(self, course: Course) -> list[SearchSection]:
        if search.GLOSSARY in self.products:
            return self.products[search.GLOSSARY].sections
        file = course.root / f"{search.GLOSSARY}.md"
        return read_sections(search.GLOSSARY, read_notebook(file).cells) if file.is_file() else []

    def _files_in(self, folder: str) -> dict[str, bytes]:
        start = f"{folder}/"
        return {name.removeprefix(start): data for name, data in self.files.items() if name.startswith(start)}

    def _note_warning(self, record: logging.LogRecord) -> bool:
        """Count the warning, and make it name the file that the author edits."""
        self.warnings += 1
        for page, source in self.sources.items():
            if location := getattr(record, "location", None):
                record.location = location.replace(str(self.build / "source" / f"{page}.ipynb"), str(source))
        return True

    def drop_stale_pages(self, app: Sphinx) -> None:
        """Sphinx never removes a page or a file, nor renews the contents on a page that has not changed."""
        if app.builder.name != "html" or not can_keep_pages(self.build, self.layout):
            mirror(Path(app.outdir), {})
        # myst-nb writes this last. Found already, it would get a checksum that a fresh build's links lack.
        for sheet in Path(app.outdir).glob("_static/mystnb.*.css"):
            sheet.unlink()

    def add_buttons(
        self, app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
    ) -> None:
        """For templates/page.html."""
        if (product := self.products.get(page)) and product.downloads:
            to_root = "../" * page.count("/")
            context["launch"] = launch_buttons(product.downloads, self.address, to_root)
            if product.solution:
                context["launch_solution"] = launch_buttons([product.solution], self.address, to_root)

    def finish(self, app: Sphinx, error: Exception | None) -> None:
        if error:
            return
        if self.warnings:
            # On an error Sphinx forgets what it has read, so the next build warns again.
            raise BookError("Mend the warnings above.")
        if app.builder.format == "html":
            for folder in _OWN_FOLDERS:
                mirror(Path(app.outdir, folder), self._files_in(f"html/{folder}"))
        if app.builder.name == "html":
            record_build(self.build, self.inputs, self.layout)


def write_on_all_cores(app: Sphinx, environment: object) -> None:
    """Set only after reading, which one of Jupyter Book's extensions cannot do in parallel."""
    app.parallel = cpu_count()


def setup(app: Sphinx) -> dict[str, Any]:
    site = Site()
    app.add_config_value("regbook_counties", "2024", "env")
    app.connect("config-inited", appearance.configure, priority=100)
    app.connect("config-inited", site.generate, priority=950)  # After sphinx-external-toc reads _toc.yml.
    app.connect("builder-inited", site.drop_stale_pages, priority=100)
    app.connect("builder-inited", appearance.leave_search_to_pagefind)
    app.connect("doctree-read", appearance.mark_boxes)
    app.connect("doctree-read", appearance.anchor_headings)
    app.connect("env-updated", write_on_all_cores)
    app.connect("html-page-context", site.add_buttons)
    app.connect("html-page-context", appearance.drop_thebe)
    app.connect("build-finished", site.finish, priority=900)
    return {"version": __version__, "parallel_read_safe": True, "parallel_write_safe": True}
