"""Everything that is made from a course before Sphinx starts, one source file to a core."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from joblib import cpu_count
from nbformat import NotebookNode
from tqdm import tqdm

from regbook.authoring.course import Course
from regbook.authoring.delivery.address import Address
from regbook.authoring.delivery.contents import site_pages
from regbook.authoring.delivery.handout import make_handout
from regbook.authoring.delivery.portable import Surroundings, has_code_to_run, portable
from regbook.authoring.fingerprint import fingerprint
from regbook.authoring.masters.assignment import Assignment
from regbook.authoring.masters.cells import answer_id
from regbook.authoring.masters.master import Role
from regbook.authoring.myst import read_notebook
from regbook.authoring.site.execution import execute
from regbook.authoring.site.pages import Page
from regbook.errors import RegbookError

FOLDERS = ("source", "lessons", "release", "solution")


@dataclass
class Generation:
    course: Course
    edition: str
    address: Address

    files: dict[str, dict[str, bytes]] = field(
        default_factory=lambda: {name: {} for name in (*FOLDERS, "html")}
    )
    """For each of FOLDERS and for "html", its files by path."""
    sources: dict[str, Path] = field(default_factory=dict)
    """The file that each page comes from."""
    downloads: dict[str, list[str]] = field(default_factory=dict)
    """Each page's notebook and data files, as paths in the site."""
    public: set[str] = field(default_factory=set)
    """The assignments that have a solution page."""

    def __post_init__(self) -> None:
        self._pages = site_pages(self.course.root)
        self._surroundings = Surroundings(self.address, self._pages)
        self._fingerprint = fingerprint([], self.edition)

    def run(self) -> None:
        """Raises with the faults of every source, not just the first."""
        # On a new machine this builds the font cache, which a notebook would announce as a warning.
        import_module("matplotlib.font_manager")
        tasks = dict.fromkeys([*self.course.lessons.values(), *self._pages], self._add_text)
        tasks |= dict.fromkeys(self.course.masters.values(), self._add_assignment)
        # The file just edited goes first, so that it runs while the others are read from the cache.
        newest_first = sorted(tasks, key=lambda source: -source.stat().st_mtime)
        pool = ThreadPoolExecutor(cpu_count())
        jobs = [pool.submit(tasks[source], source) for source in newest_first]
        faults = []
        try:
            for job in tqdm(jobs, desc="Running notebooks", unit="file", disable=None, leave=False):
                try:
                    job.result()
                except RegbookError as fault:
                    faults.append(str(fault))
        finally:
            pool.shutdown(cancel_futures=True)
        if faults:
            raise RegbookError("\n".join(faults))

    def _add_text(self, source: Path, /) -> None:
        notebook = read_notebook(source, self.edition)
        page = self._pages.get(source)
        if source in self.course.lessons.values() and has_code_to_run(notebook):
            download = {f"{source.stem}.ipynb": portable(notebook, source, self._surroundings)}
            self.files["lessons"].update(download)
            if page:
                self._offer(page, "notebooks/lessons", download)
        if page:
            self._execute(notebook, source, {})
            self._add_page(page, source, notebook)

    def _add_assignment(self, master: Path, /) -> None:
        name = master.stem
        handout = make_handout(self.course, name, self.edition, self._surroundings)
        for folder, files in handout.folders.items():
            self.files[folder].update(_within(name, files))

        assignment = handout.assignment
        _restore_lines(assignment)
        self._execute(assignment.solution, master, handout.data)  # A private one too, for its warnings.
        if master not in self._pages:
            return
        self._add_page(f"exercises/{name}", master, assignment.student)
        self._offer(f"exercises/{name}", f"notebooks/exercises/{name}", handout.release)
        if assignment.public:
            self.public.add(name)
            self._add_page(f"solutions/{name}", master, assignment.solution)
            self._offer(f"solutions/{name}", f"notebooks/solutions/{name}", handout.solution)

    def _execute(self, notebook: NotebookNode, source: Path, data: dict[str, bytes]) -> None:
        cache = self.course.cache / "outputs" / self.edition / source.parent.relative_to(self.course.root)
        execute(notebook, source, data, self._fingerprint, cache)

    def _add_page(self, name: str, source: Path, notebook: NotebookNode) -> None:
        self.files["source"].update(Page(name, source, self.course.root, self._pages).files(notebook))
        self.sources[name] = source

    def _offer(self, page: str, folder: str, files: dict[str, bytes]) -> None:
        files = _within(folder, files)
        self.files["html"].update(files)
        self.downloads[page] = list(files)


def _within(folder: str, files: dict[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}


def _restore_lines(assignment: Assignment) -> None:
    """Give the generated cells their lines in the master, for error messages."""
    lines = {item.cell.id: item.line for item in assignment.master.cells}
    for question in assignment.master.questions.values():
        lines[answer_id(question)] = assignment.master.cells_of(question.id, Role.ANSWER)[0].line
    for cell in (*assignment.student.cells, *assignment.solution.cells):
        if cell.id in lines:
            cell.metadata["line"] = lines[cell.id]
