"""Build a course as `jupyter-book build` does, without its chatter and tracebacks."""

from pathlib import Path

from regbook.authoring.course import Course
from regbook.authoring.delivery.book_config import book_setting
from regbook.authoring.delivery.folders import build_folder
from regbook.authoring.site.freshness import BuildInputs, is_up_to_date
from regbook.errors import RegbookError

EXTENSION = "regbook.authoring.site"


def build_site(course: Course, edition: str) -> Path:
    """Write the site and all notebooks, and return the site's folder."""
    config = course.root / "_config.yml"
    # Without the extension, Jupyter Book would publish the masters as they are.
    if EXTENSION not in (book_setting(course.root, "sphinx", "extra_extensions") or []):
        raise RegbookError(f"{config} must list {EXTENSION} under `sphinx: extra_extensions:`.")
    site = build_folder(course) / "html"
    if not is_up_to_date(site.parent, BuildInputs.of(course, edition)):
        _run_jupyter_book(config, site, edition)
    return site


def _run_jupyter_book(config: Path, site: Path, edition: str) -> None:
    # These imports take longer than all the rest of a build that has nothing to do.
    from jupyter_book.sphinx import build_sphinx
    from sphinx.util.console import color_terminal, nocolor

    from regbook.authoring.delivery.contents import site_pages

    root = config.parent
    site_pages(root)  # Names a fault in _toc.yml more plainly than Sphinx would.
    overrides = {
        "external_toc_path": (root / "_toc.yml").as_posix(),
        "latex_individualpages": False,
        "regbook_counties": edition,
    }
    if not color_terminal():
        nocolor()
    if build_sphinx(root, site, noconfig=True, path_config=config, confoverrides=overrides, quiet=True):
        raise RegbookError("The build failed, for the reasons above.")
