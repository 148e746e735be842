"""Of all that a student handed in, choose the file to grade for each of the assignment's notebooks."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePosixPath

from regbook.checks.key import Key, unpack_key
from regbook.errors import RegbookError
from regbook.execution.job import MEGABYTE
from regbook.gradebook.folder import Folder
from regbook.gradebook.models import Attempt, Note, Submission
from regbook.grading.intake.notebook_file import HandedCell, NotANotebook, read_cells, unpack
from regbook.grading.repair import code
from regbook.grading.repair.identify import Match, identify
from regbook.grading.schemes.model import Scheme, SlotKind, Template

_ROOM_FOR_OTHER_FILES = 50 * MEGABYTE
# Shares of the assignment's text or answer names that a notebook must show.
_RECOGNISED, _CERTAIN = 0.25, 0.5


@dataclass(frozen=True)
class Candidate:
    name: str
    content: bytes
    matches: list[Match]
    recency: tuple[int, int]  # The attempt's place in time, then the LMS's count of uploads.
    likeness: float
    work: int  # How many cells the student wrote or changed.
    added_since: frozenset[str]  # The questions that its build did not have.


@dataclass
class Selection:
    notebooks: dict[str, Candidate] = field(default_factory=dict)  # By template.
    other_files: dict[str, bytes] = field(default_factory=dict)  # For the scratch folder.
    notes: list[Note] = field(default_factory=list)


def select_files(folder: Folder, submission: Submission, scheme: Scheme) -> Selection:
    candidates: dict[str, list[Candidate]] = {template.name: [] for template in scheme.templates}
    rejected: list[tuple[str, NotANotebook]] = []
    others: dict[str, bytes] = {}
    attempts, home = submission.counted, folder.handed_in(submission.student.id)
    for place, attempt in enumerate(attempts):
        for file in attempt.files:
            for name, content in unpack(file.name, (home / file.stored_as).read_bytes()):
                try:
                    template, candidate = _recognise(name, content, (place, file.upload), scheme)
                    candidates[template.name].append(candidate)
                except NotANotebook as error:
                    if attempt is attempts[-1]:
                        rejected.append((name, error))
                        others[name] = content

    selection = Selection(notes=list(attempts[-1].notes))
    for template_name, found in candidates.items():
        if found:
            selection.notebooks[template_name] = _pick(found, attempts, selection.notes)
    if selection.notebooks:
        selection.notes += [
            Note(f"The notebook `{name}` was not handed in.", review=True)
            for name in candidates
            if not candidates[name]
        ]
        selection.other_files = _beside_notebooks(others, selection)
        selection.notes += [
            Note(f"The assignment's own `{name}` was used, and not the one handed in.", review=True)
            for name, content in selection.other_files.items()
            if name.endswith(".py") and name in scheme.files and content != scheme.files[name].read_bytes()
        ]
    for name, refusal in rejected[:10]:
        # A damaged notebook beside a sound one may be the real work. A data file is no finding.
        may_be_the_work = refusal.may_be_the_work or (name.endswith(".ipynb") and not refusal.is_other_work)
        if not selection.notebooks or may_be_the_work or name.endswith(".ipynb"):
            selection.notes.append(
                Note(f"`{name}` {refusal}.", bool(selection.notebooks) and may_be_the_work)
            )
    if not any(attempt.files for attempt in attempts):
        selection.notes.append(Note("No file was handed in."))
    return selection


def _recognise(
    name: str, content: bytes, recency: tuple[int, int], scheme: Scheme
) -> tuple[Template, Candidate]:
    cells = read_cells(name, content)
    key = _embedded_key(cells)
    if key and scheme.key:
        shared = len(set(key.questions) & set(scheme.key.questions))
        if key.assignment != scheme.key.assignment and shared < 0.8 * len(key.questions):
            raise NotANotebook(f"is another assignment, `{key.assignment}`", is_other_work=True)
        if scheme.edition and key.edition != scheme.edition:
            raise NotANotebook(
                f"is a notebook for the {key.edition} county data, and the class uses {scheme.edition}. "
                "Grade it by itself, with another --out",
                may_be_the_work=True,
            )
    matched = {template: identify(cells, template) for template in scheme.templates}
    likeness = {template: _likeness(matches, template) for template, matches in matched.items()}
    template = max(likeness, key=lambda other: (likeness[other], other.name == PurePosixPath(name).stem))
    is_ours = bool(key and scheme.key)
    if likeness[template] < _RECOGNISED and not is_ours:
        raise NotANotebook(
            "is another assignment's notebook, or has nothing of this one in it", is_other_work=True
        )
    added_since = frozenset(scheme.key.questions.keys() - key.questions.keys() if key and scheme.key else ())
    work = sum(map(_is_work, matched[template]))
    return template, Candidate(
        name, content, matched[template], recency, 1 if is_ours else likeness[template], work, added_since
    )


def _embedded_key(cells: list[HandedCell]) -> Key | None:
    return _unpacked(next(filter(None, (code.embedded_key(cell.source) for cell in cells)), None))


@lru_cache(maxsize=2)  # A class has one key, or two.
def _unpacked(packed: str | None) -> Key | None:
    try:
        return unpack_key(packed) if packed else None
    except (RegbookError, LookupError, TypeError, ValueError, AttributeError, RecursionError):
        return None


def _likeness(matches: list[Match], template: Template) -> float:
    """By text and names, not by ids: two assignments can both have a `q1`."""
    fixed = {
        slot
        for slot in template.slots
        if slot.kind not in (SlotKind.ANSWER, SlotKind.WRITTEN) and slot.source.strip()
    }
    kept = {match.slot for match in matches if match.is_untouched} & fixed
    asked = {
        name
        for slot in template.slots
        if slot.kind is SlotKind.ANSWER
        for name in code.bound_names(slot.source)
    }
    assigned = {name for match in matches for name in code.bound_names(match.cell.source)}
    return max(len(kept) / max(len(fixed), 1), len(asked & assigned) / max(len(asked), 1))


def _is_work(match: Match) -> bool:
    is_answer_or_new = match.slot is None or match.slot.kind in (
        SlotKind.ANSWER,
        SlotKind.WRITTEN,
        SlotKind.CHECK,
    )
    is_boilerplate = match.slot is None and "colab-badge" in match.cell.source
    return (
        is_answer_or_new and not is_boilerplate and bool(match.cell.source.strip()) and not match.is_untouched
    )


def _pick(found: list[Candidate], attempts: list[Attempt], notes: list[Note]) -> Candidate:
    """The latest file that was worked in."""

    def sources(candidate: Candidate) -> list[str]:
        return [match.cell.source for match in candidate.matches]

    chosen = max(found, key=lambda one: (one.work > 0, one.recency, one.work, one.name))
    rivals = [one for one in found if one.recency[0] >= chosen.recency[0] and sources(one) != sources(chosen)]
    attempt = attempts[chosen.recency[0]]
    if len(attempts) > 1:
        origin = f" from `{attempt.download}`" if attempt.download else ""
        notes.append(Note(f"Attempt {attempt.number} was graded: `{chosen.name}`{origin}."))
    if attempt is not attempts[-1]:
        notes.append(Note("The latest hand-in has no worked notebook, so an earlier one was graded.", True))
    elif rivals:
        is_plainly_last = all(one.recency < chosen.recency and 0 < one.work <= chosen.work for one in rivals)
        passed_over = ", ".join(
            f"{'the other ' * (one.name == chosen.name)}`{one.name}`" for one in rivals[:5]
        )
        notes.append(Note(f"`{chosen.name}` was graded, and not {passed_over}.", review=not is_plainly_last))
    if chosen.likeness < _CERTAIN:
        notes.append(
            Note(f"`{chosen.name}` has little of this assignment in it. Is it the right file?", review=True)
        )
    return chosen


def _beside_notebooks(others: dict[str, bytes], selection: Selection) -> dict[str, bytes]:
    """The student's own modules and data, named as the notebook finds them."""
    home = PurePosixPath(next(iter(selection.notebooks.values())).name).parent
    files, room = {}, _ROOM_FOR_OTHER_FILES
    for name, content in list(others.items())[:500]:
        path = PurePosixPath(name)
        relative = path.relative_to(home) if path.is_relative_to(home) else PurePosixPath(path.name)
        stays_inside = (
            not relative.is_absolute() and ".." not in relative.parts and not set("\\:\0") & set(name)
        )
        if stays_inside and len(content) <= room:
            files[str(relative)] = content
            room -= len(content)
    return files
