"""Read a master into its questions, and the role that each cell plays."""

import ast
import re
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from nbformat import NotebookNode

from regbook.authoring.masters.dependencies import Passage, traced_questions
from regbook.authoring.masters.markup import RubricItem, list_items, read_rubric, without_comments
from regbook.authoring.masters.settings import read_credit, read_question, reject_unknown
from regbook.authoring.masters.stubs import solution_regions, without_markers
from regbook.authoring.myst import EDITIONS, SourceError, headings, raise_faults, read_notebook
from regbook.checks.key import Question


class Role(StrEnum):
    GIVEN = "given"
    ANSWER = "answer"
    HINTS = "hints"
    EXPLANATION = "explanation"
    MARKING = "marking"
    MISTAKE = "mistake"
    ALTERNATIVE = "alternative"
    CLAIM = "claim"


_ROLE_TAGS = {role.value for role in Role} - {"given"}
_OTHER_TAGS = {"hide-input", "hide-output", "hide-cell", *(f"counties-{edition}" for edition in EDITIONS)}
_CELL_TYPE_OF = {
    **dict.fromkeys([Role.HINTS, Role.MARKING], "markdown"),
    **dict.fromkeys([Role.MISTAKE, Role.ALTERNATIVE, Role.CLAIM], "code"),
}


@dataclass(frozen=True)
class MasterCell:
    cell: NotebookNode
    role: Role
    question: str | None  # The question that it follows.

    @property
    def line(self) -> int:
        return self.cell.metadata["line"]

    @property
    def is_code(self) -> bool:
        return self.cell.cell_type == "code"


@dataclass
class Master:
    path: Path
    title: str
    public: bool
    files: dict[str, Path]  # By the relative path under which the notebook opens them.
    has_editions: bool
    exam: bool = False
    cells: list[MasterCell] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)  # Without answers: those are computed.
    rubrics: dict[str, tuple[RubricItem, ...]] = field(default_factory=dict)  # Empty for a guide in prose.

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def introduction(self) -> str:
        """The text above the first question's heading."""
        text = "\n\n".join(item.cell.source for item in self.cells if not (item.question or item.is_code))
        return "".join(re.split(r"^(?=#{1,6} )", text, flags=re.MULTILINE)[:-1])

    def cells_of(self, question_id: str, role: Role) -> list[MasterCell]:
        return [item for item in self.cells if item.question == question_id and item.role is role]

    def prompt_of(self, question_id: str) -> str:
        """The text that students get between a question's heading and its answer."""
        texts: list[str] = []
        for item in self.cells:
            if item.role is Role.ANSWER and item.question == question_id:
                break
            if item.role is Role.ANSWER:
                texts = []
            elif item.role is Role.GIVEN and not item.is_code:
                texts.append(item.cell.source)
        return re.split(r"^(?=#{1,6} )", "\n\n".join(texts), flags=re.MULTILINE)[-1]


def read_master(path: Path, edition: str = "2024") -> Master:
    notebook = read_notebook(path, edition)
    try:
        master = _start_master(path, notebook)
    except ValueError as error:
        raise SourceError(path, 1, str(error)) from None
    heading, faults, is_lost = master.title, [], False
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = without_comments(cell.source)
        line, role = cell.metadata["line"], None
        try:
            role = _role_of(cell)
            if role is Role.GIVEN and cell.cell_type == "markdown":
                heading = [heading, *headings(cell.source)][-1]
            if cell.cell_type == "code":
                ast.parse(cell.source)
            # Below an answer that cannot be read, its hints and mistakes would only add false faults.
            if role is Role.ANSWER or (not is_lost and (cell.source or role is not Role.GIVEN)):
                _add_cell(master, cell, role, heading)
                is_lost = False
            continue
        except SyntaxError as error:
            advice = (
                " A master holds plain Python, no magics." if (error.text or "").lstrip()[:1] in "%!" else ""
            )
            faults.append((line + (error.lineno or 1) - 1, f"{error.msg}.{advice}"))
        except ValueError as error:
            faults.append((line, str(error)))
        is_lost |= role in (None, Role.ANSWER)
    if not master.questions and not faults:
        faults.append((1, "this master has no question. Tag a cell `answer`."))
    raise_faults(path, faults)
    _complete_questions(master)
    return master


def mistake_header(source: str) -> tuple[str, str]:
    """The name and message in the comment that opens a mistake."""
    comment = re.match(r"(?:#.*\n)+", source.lstrip() + "\n")
    text = " ".join(line.removeprefix("#").strip() for line in comment[0].splitlines()) if comment else ""
    if not (header := re.fullmatch(r"([\w-]+):\s+(\S.*)", text.strip())):
        raise ValueError(
            "start a mistake with a comment of the form `# short-name: Message for the student.`"
        )
    return header[1], header[2]


def _start_master(path: Path, notebook: NotebookNode) -> Master:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]*", path.stem, flags=re.ASCII):
        raise ValueError("name a master with letters, digits, hyphens and underscores only.")
    options = notebook.metadata.get("regbook") or {}
    if not isinstance(options, dict):
        raise ValueError("`regbook:` takes the settings `solutions`, `files` and `exam`.")
    reject_unknown(set(options), {"solutions", "files", "exam"}, "setting")
    if options.get("solutions", "private") not in ("private", "public"):
        raise ValueError("`solutions` is `private` or `public`.")
    public, exam = options.get("solutions") == "public", options.get("exam", False)
    if not isinstance(exam, bool):
        raise ValueError("`exam` is true or false.")
    if exam and public:
        raise ValueError("an exam needs private solutions. Remove `solutions: public`.")
    listed = options.get("files") or []
    files = {Path(str(name)).as_posix(): path.parent / str(name) for name in _as_list(listed)}
    for name, file in files.items():
        if Path(name).is_absolute() or ".." in Path(name).parts or not file.is_file():
            raise ValueError(f"the data file {name} must lie in {path.parent.name}/ or a folder below it.")
        if file.suffix == ".md" and file.parent == path.parent:
            raise ValueError(f"{name} is a master. Students get every file listed under `files`.")
    titles = [
        title for cell in notebook.cells if cell.cell_type == "markdown" for title in headings(cell.source)
    ]
    has_editions = "counties-2020" in path.read_text("utf-8")
    return Master(path, [*titles, path.stem][0], public, files, has_editions, exam)


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _role_of(cell: NotebookNode) -> Role:
    # A misspelt tag would hand a solution to the students, so none is let through.
    tags = set(cell.metadata.get("tags", []))
    reject_unknown(tags, _ROLE_TAGS | _OTHER_TAGS, "tag")
    if len(roles := sorted(tags & _ROLE_TAGS)) > 1:
        raise ValueError(f"a cell cannot be both `{roles[0]}` and `{roles[1]}`.")
    role = Role(roles[0]) if roles else Role.GIVEN
    if _CELL_TYPE_OF.get(role, cell.cell_type) != cell.cell_type:
        raise ValueError(f"`{role}` belongs on a {_CELL_TYPE_OF[role]} cell.")
    if cell.cell_type == "markdown" and re.search(
        r"^(:tags: *\[|\s*\+\+\+ *\{)", cell.source, flags=re.MULTILINE
    ):
        raise ValueError(
            "a tag below here is read as text. Open code with ```{code-cell}, and close each fence."
        )
    if re.search(r"(BEGIN|END) (HIDDEN TESTS|MARK SCHEME)", cell.source):
        raise ValueError(
            "a master has no hidden tests or mark scheme of nbgrader's. Give the answer cell `check` and "
            "`hidden: true`, or use a cell tagged `marking`."
        )
    if role is not Role.ANSWER:
        if re.search(r"(BEGIN|END)\s+SOLUTION", cell.source, flags=re.IGNORECASE):
            raise ValueError(
                "this cell holds a solution. Make it a `{code-cell}` or `+++` cell tagged `answer`."
            )
        settings = {"tags", "line", "alt", "mystnb", *(["see", "credit"] if role is Role.MISTAKE else [])}
        reject_unknown(set(cell.metadata), settings, "setting")
    return role


def _add_cell(master: Master, cell: NotebookNode, role: Role, heading: str) -> None:
    if role is Role.ANSWER:
        _add_question(master, cell, heading)
    current = next(reversed(master.questions.values()), None)
    master.cells.append(MasterCell(cell, role, current.id if current else None))
    if role in (Role.GIVEN, Role.ANSWER, Role.CLAIM):
        return
    if current is None:
        raise ValueError(f"a cell tagged `{role}` belongs below the answer that it is about.")
    if role in (Role.MISTAKE, Role.ALTERNATIVE) and current.written:
        raise ValueError(f"a written question cannot have a cell tagged `{role}`.")
    if role is Role.MISTAKE:
        read_credit(cell)
        names = [mistake_header(item.cell.source)[0] for item in master.cells_of(current.id, role)]
        if names.count(names[-1]) > 1:
            raise ValueError(f"this question already has a mistake called `{names[-1]}`.")
    if role is Role.HINTS:
        if (hints := list_items(cell.source)) is None:
            raise ValueError(
                "hints are a list and nothing else. End them with `+++` before the next heading."
            )
        master.questions[current.id] = replace(current, hints=(*current.hints, *hints))
    if role is Role.MARKING:
        master.rubrics[current.id] = (*master.rubrics.get(current.id, ()), *read_rubric(cell.source))


def _add_question(master: Master, cell: NotebookNode, heading: str) -> None:
    question = read_question(cell, heading)
    if question.id in master.questions:
        raise ValueError(f"the id `{question.id}` is taken by an earlier question.")
    if question.hidden and master.public:
        raise ValueError("a hidden question needs private solutions. Remove `solutions: public`.")
    if not solution_regions(cell.source):
        raise ValueError("put the solution between the lines `### BEGIN SOLUTION` and `### END SOLUTION`.")
    master.questions[question.id] = (
        replace(question, hidden=not question.written) if master.exam else question
    )


def _complete_questions(master: Master) -> None:
    passages = [
        Passage(
            code=item.cell.source,
            question=master.questions[item.question or ""] if item.role is Role.ANSWER else None,
        )
        if item.is_code
        else Passage(text=item.cell.source)
        for item in master.cells
        if item.role is Role.GIVEN or (item.role is Role.ANSWER and item.is_code)
    ]
    master.questions |= {question.id: question for question in traced_questions(passages)}
    for question in list(master.questions.values()) if master.public else []:
        texts = [without_markers(item.cell.source) for item in master.cells_of(question.id, Role.ANSWER)]
        if question.written:
            guides = master.cells_of(question.id, Role.MARKING)
            texts += [f"**Marking guide.**\n\n{guide.cell.source}" for guide in guides]
        master.questions[question.id] = replace(question, solution="\n\n".join(texts))
