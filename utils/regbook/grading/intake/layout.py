"""Recognise how a download is laid out, and give each of its files to a student or to nobody."""

import io
import zipfile
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field

from regbook.grading.intake.canvas import canvas_hand_ins
from regbook.grading.intake.entries import OUTSIDE, ZIP_ERRORS, Entry, zip_entries
from regbook.grading.intake.hand_in import HandIn
from regbook.grading.intake.moodle import is_moodle_name, moodle_hand_ins
from regbook.grading.intake.names import is_title, stem, without_copy_mark
from regbook.grading.intake.plain import (
    is_nbgrader_layout,
    is_notebook,
    nbgrader_hand_ins,
    owner,
    plain_hand_ins,
)


@dataclass
class Download:
    """What one zip or folder holds."""

    label: str
    origin: str
    titles: tuple[str, ...]  # The assignment's name, then its notebooks'.
    stack: ExitStack
    hand_ins: list[HandIn] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def sort_out(self, entries: list[Entry], folder_name: str) -> None:
        self._disown([entry for entry in entries if entry.problem == OUTSIDE], f"it {OUTSIDE}")
        from_lms, rest = _lms_hand_ins([entry for entry in entries if entry.problem != OUTSIDE])
        self.hand_ins += from_lms
        rest = self._open_inner_downloads(rest)
        if len(from_lms) > len({owner(entry) for entry in rest if is_notebook(entry)}):
            self._disown(rest, "the LMS did not name it. If it is work, grade it by itself")
        elif wrapper := self._wrapper(rest, folder_name):
            self._disown(
                [entry for entry in rest if entry.parts[0] != wrapper], f"it lies outside `{wrapper}`"
            )
            self.sort_out(_inside(rest, wrapper), wrapper)
        elif is_nbgrader_layout(rest, folder_name, self.titles[0]):
            self._sort_out_nbgrader(rest, folder_name)
        else:
            hand_ins, rest = plain_hand_ins(rest, self.origin)
            self.hand_ins += hand_ins
            self._disown(rest, "it is no notebook, and no student has its name")

    def _sort_out_nbgrader(self, entries: list[Entry], folder_name: str) -> None:
        hand_ins, rest = nbgrader_hand_ins(entries, self.titles[0])
        self.hand_ins += hand_ins
        self._disown(rest, f"it lies in no `<student>/{self.titles[0]}` folder")
        skipped = {entry.parts[0] for entry in entries if len(entry.parts) > 2} - {
            one.name for one in hand_ins
        }
        if skipped and folder_name != "submitted":  # Then their folders need not be other assignments.
            names = ", ".join(f"`{name}`" for name in sorted(skipped))
            self.notices.append(f"In {self.label}, these have no `{self.titles[0]}` folder: {names}.")

    def _open_inner_downloads(self, entries: list[Entry]) -> list[Entry]:
        """An LMS's zip or folder among the entries is a class, not a student. Gives the other entries."""
        by_top: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            by_top[entry.parts[0]].append(entry)
        rest = []
        for top, group in by_top.items():
            inside = self._zipped_class(group[0]) if group[0].is_loose else _inside(group, top)
            if _is_lms_class([entry.parts[0] for entry in inside]):
                self.sort_out(inside, top)
            else:
                rest += group
        return rest

    def _zipped_class(self, entry: Entry) -> list[Entry]:
        if not entry.name.lower().endswith(".zip"):
            return []
        source = entry.path or io.BytesIO(entry.read() if entry.read else b"")
        try:
            with zipfile.ZipFile(source) as archive:
                tops = [name.split("/")[0] for name in archive.namelist()]
        except ZIP_ERRORS:  # A student's damaged zip is reported with that student.
            return []
        return zip_entries(source, f"{entry.name} in {self.label}", self.stack) if _is_lms_class(tops) else []

    def _wrapper(self, entries: list[Entry], folder_name: str) -> str | None:
        """The folder that holds the whole class, if there is one. A lone student's folder is none."""
        work = [e for e in entries if is_notebook(e) or (not e.is_loose and e.name.lower().endswith(".zip"))]
        tops = {entry.parts[0] for entry in work}
        if "submitted" in tops and tops & {"source", "release"}:  # An nbgrader course.
            return "submitted"
        if len(tops) != 1:
            return None
        (top,) = tops
        inside = _inside(work, top)
        owners = {without_copy_mark(owner(entry)) for entry in inside}
        people = {name for name in owners if not is_title(name, self.titles)}
        has_assignment_folder = any(entry.parts[:-1][:1] == self.titles[:1] for entry in inside)
        if has_assignment_folder and (folder_name == "submitted" or len(owners) > 1):
            return None
        is_named_like_one = is_title(top, self.titles) or top == stem(folder_name)
        holds_class = len(people) >= (1 if is_named_like_one else 2)
        holds_download = len(inside) == 1 and self._zipped_class(inside[0])
        return top if holds_class or holds_download or self._wrapper(inside, top) else None

    def _disown(self, entries: list[Entry], reason: str) -> None:
        for entry in entries:
            if entry.is_file:
                self.notices.append(f"`{entry.name}` in {self.label} belongs to nobody: {reason}.")


def _lms_hand_ins(entries: list[Entry]) -> tuple[list[HandIn], list[Entry]]:
    from_moodle, rest = moodle_hand_ins(entries)
    from_canvas, rest = canvas_hand_ins(rest)
    return [*from_moodle, *from_canvas], rest


def _is_lms_class(names: list[str]) -> bool:
    """One student's own files can look like Canvas's, as `hw_1_2_final.ipynb` does, but under one name."""
    hand_ins, _ = _lms_hand_ins([Entry((name,)) for name in names])
    people = {hand_in.name or hand_in.lms.get("canvas_anonymous") for hand_in in hand_ins}
    return len(people) > 1 or any(map(is_moodle_name, names))


def _inside(entries: list[Entry], top: str) -> list[Entry]:
    return [entry.below() for entry in entries if entry.parts[0] == top and len(entry.parts) > 1]
