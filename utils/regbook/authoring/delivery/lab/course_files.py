"""Make the notebooks and data files of a work folder."""

from contextlib import closing
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from urllib.parse import quote

import nbformat
from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelspec import get_kernel_dict
from jupyter_core.paths import jupyter_data_dir
from nbformat.sign import NotebookNotary

from regbook.authoring.course import Course
from regbook.authoring.delivery.address import Address
from regbook.authoring.delivery.handout import make_handout
from regbook.authoring.delivery.lab.record import Notebook
from regbook.authoring.delivery.portable import Surroundings, portable
from regbook.authoring.fingerprint import fingerprint
from regbook.authoring.myst import read_notebook
from regbook.authoring.parallel import in_parallel
from regbook.authoring.site.execution import execute
from regbook.errors import RegbookError


@dataclass
class CourseFiles:
    files: dict[str, bytes] = field(default_factory=dict)
    """By their paths in the folder."""
    faults: list[str] = field(default_factory=list)


def course_files(course: Course, notebooks: list[Notebook]) -> CourseFiles:
    """A faulty source is named, and holds back no other."""
    # With no address, links and checks lead to the notebooks in the folder, and so work offline.
    urls = {course.root / notebook.source: f"../{quote(notebook.path)}" for notebook in notebooks}
    surroundings = Surroundings(Address(), {}, urls)
    # On a new machine this builds the font cache, which a lesson would announce as a warning.
    import_module("matplotlib.font_manager")
    libraries = fingerprint([], "2024")

    def make(notebook: Notebook) -> CourseFiles:
        try:
            if notebook.is_exercise:
                return _exercise(course, notebook, surroundings)
            return _lesson(course, notebook, surroundings, libraries)
        except RegbookError as fault:
            return CourseFiles(faults=[str(fault)])

    made = CourseFiles()
    for part in in_parallel(make, notebooks, "Preparing notebooks (slow only once)"):
        made.files |= part.files
        made.faults += part.faults
    Path(jupyter_data_dir()).mkdir(parents=True, exist_ok=True)
    notary = NotebookNotary(data_dir=jupyter_data_dir())
    with closing(notary.store):
        for notebook in notebooks:
            if notebook.path in made.files:
                made.files[notebook.path] = _for_this_jupyter(made.files[notebook.path], notary)
    return made


def _exercise(course: Course, notebook: Notebook, surroundings: Surroundings) -> CourseFiles:
    name = Path(notebook.source).stem
    handout = make_handout(course, name, "2024", surroundings)
    data = {f"exercises/{path}": content for path, content in handout.data.items()}
    return CourseFiles({notebook.path: handout.release[f"{name}.ipynb"], **data})


def _lesson(course: Course, notebook: Notebook, surroundings: Surroundings, libraries: str) -> CourseFiles:
    """Already run, through the site's cache. A lesson that warns or fails is given without outputs."""
    source = course.root / notebook.source
    lesson, faults = read_notebook(source), []
    try:
        execute(lesson, source, {}, libraries, course.cache / "outputs/2024" / Path(notebook.source).parent)
    except RegbookError as fault:
        faults.append(str(fault))
    return CourseFiles({notebook.path: portable(lesson, source, surroundings)}, faults)


def _for_this_jupyter(content: bytes, notary: NotebookNotary) -> bytes:
    notebook = nbformat.reads(content.decode(), as_version=4)
    # JupyterLab would put these in as it opens the notebook, and then ask to save the change.
    notebook.metadata.kernelspec.display_name = get_kernel_dict()["display_name"]
    notebook.metadata.language_info = IPythonKernel.language_info
    # It shows an interactive figure only in a notebook that is signed as run by this user.
    notary.sign(notebook)
    return (nbformat.writes(notebook) + "\n").encode()
