"""Hook the generated pages into Sphinx.

Sphinx is pointed at _build/source, which holds only what readers may see. It never reads a master, so
no page, image or search index can leak one.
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
from regbook.authoring.delivery.address import find_address
from regbook.authoring.delivery.contents import site_map
from regbook.authoring.delivery.folders import mirror, write_files
from regbook.authoring.delivery.student_wheel import WHEEL_PATH, student_wheel
from regbook.authoring.site import appearance
from regbook.authoring.site.generation import FOLDERS, Generation
from regbook.authoring.site.launch import launch_bar
from regbook.errors import RegbookError


class BookError(SphinxError):
    """Sphinx prints this kind of error without a traceback."""

    category = "The book has faults"


class Site:
    generation: Generation

    def __init__(self) -> None:
        self.warnings = 0

    def generate(self, app: Sphinx, config: Config) -> None:
        root, build = Path(app.srcdir), Path(app.outdir).parent
        try:
            self.generation = Generation(Course(root), config.regbook_counties, find_address(root))
            self.generation.run()
        except RegbookError as error:
            raise BookError(str(error)) from None
        for folder in FOLDERS:
            mirror(build / folder, self.generation.files[folder])
        app.srcdir = type(app.srcdir)(build / "source")
        config.external_site_map = site_map(root, self.generation.public)

        for handler in logging.getLogger("sphinx").handlers:
            if isinstance(handler, WarningStreamHandler):
                handler.addFilter(lambda record: self._note_warning(Path(app.srcdir), record))

    def _note_warning(self, source_folder: Path, record: logging.LogRecord) -> bool:
        """Count the warning, and make it name the file that the author edits."""
        self.warnings += 1
        for page, source in self.generation.sources.items():
            if location := getattr(record, "location", None):
                generated = str(source_folder / f"{page}.ipynb")
                record.location = location.replace(generated, str(source))
        return True

    def add_buttons(
        self, app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
    ) -> None:
        if downloads := self.generation.downloads.get(page):
            bar = launch_bar(downloads, self.generation.address, lambda path: context["pathto"](path, True))
            context["body"] = context["body"].replace("</h1>", f"</h1>{bar}", 1)

    def finish(self, app: Sphinx, error: Exception | None) -> None:
        if error:
            return
        if self.warnings:
            # On an error Sphinx forgets what it has read, so the next build warns again.
            raise BookError("Mend the warnings above.")
        if app.builder.format == "html":
            write_files(Path(app.outdir), self.generation.files["html"] | {WHEEL_PATH: student_wheel()})


def empty_output(app: Sphinx) -> None:
    """Sphinx never removes a page, an image or a word of its search index, even of a withdrawn solution."""
    mirror(Path(app.outdir), {})


def write_on_all_cores(app: Sphinx, environment: object) -> None:
    """Set only after reading, which one of Jupyter Book's extensions cannot do in parallel."""
    app.parallel = cpu_count()


def setup(app: Sphinx) -> dict[str, Any]:
    site = Site()
    app.add_config_value("regbook_counties", "2024", "env")
    appearance.remove_thebe(app)
    app.connect("config-inited", appearance.configure, priority=100)
    app.connect("config-inited", site.generate, priority=950)  # After sphinx-external-toc reads _toc.yml.
    app.connect("builder-inited", empty_output, priority=100)
    app.connect("doctree-read", appearance.mark_boxes)
    app.connect("doctree-read", appearance.anchor_headings)
    app.connect("env-updated", write_on_all_cores)
    app.connect("html-page-context", site.add_buttons)
    app.connect("build-finished", site.finish, priority=900)
    return {"version": __version__, "parallel_read_safe": True, "parallel_write_safe": True}
