"""Canvas's download: `<name>[_LATE]_<user id>_<attachment id>_<file name>`, all in one folder."""

import math
import re
import statistics
from collections import defaultdict
from dataclasses import dataclass

from regbook.grading.intake.entries import Entry
from regbook.grading.intake.hand_in import HandIn

_FILE = r"_(?:(?P<attachment>[1-9]\d{0,19})_(?P<file>.+)|(?P<entry>(?:text|link)(?:-[\w-]+)?\.html))"
_AFTER_NAME = re.compile(rf"(?P<late>_LATE|_late)?_(?P<user>[1-9]\d{{0,19}}){_FILE}", re.DOTALL)
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]{{5}}){_FILE}", re.DOTALL)


@dataclass(frozen=True)
class _Reading:
    name: str | None  # None under anonymous grading.
    user: str
    late: bool
    attachment: int  # 0 for a text entry or a link. Canvas counts uploads, so larger is later.
    file: str


def is_canvas_name(name: str) -> bool:
    return bool(_readings(name))


def canvas_hand_ins(entries: list[Entry]) -> tuple[list[HandIn], list[Entry]]:
    """Also gives the entries that Canvas did not name."""
    possible = [_readings(entry.parts[0]) for entry in entries]
    certain = [
        readings[0].attachment for readings in possible if len(readings) == 1 and readings[0].attachment
    ]
    usual_attachment = statistics.median(certain) if certain else None
    by_user: dict[str, list[tuple[Entry, _Reading]]] = defaultdict(list)
    rest = []
    for entry, readings in zip(entries, possible, strict=True):
        if readings:
            reading = _likeliest(readings, usual_attachment)
            by_user[reading.user].append((entry, reading))
        else:
            rest.append(entry)

    hand_ins = []
    for user, files in by_user.items():
        # `ada_2024_1_hw.ipynb` and `bob_2024_1_hw.ipynb` only look like Canvas's.
        if len({reading.name for _, reading in files}) > 1:
            rest += [entry for entry, _ in files]
            continue
        latest = max((reading for _, reading in files), key=lambda reading: reading.attachment)
        lms = {"canvas_anonymous" if latest.name is None else "canvas": user}
        hand_ins.append(HandIn(latest.name or "", lms, late=latest.late))
        for entry, reading in files:
            hand_ins[-1].add(entry, "/".join([reading.file, *entry.parts[1:]]), reading.attachment)
    return hand_ins, rest


def _readings(file_name: str) -> list[_Reading]:
    """There are several if the student's name ends with a number, or the file's own name starts with one."""
    if anonymous := _ANONYMOUS.fullmatch(file_name):
        return [_reading(None, anonymous)]
    readings: list[_Reading] = []
    for underscore in re.finditer("_", file_name):
        name = file_name[: underscore.start()]
        if re.search(r"_\d+_", name):  # Canvas takes these out of names.
            break
        if match := _AFTER_NAME.fullmatch(file_name, underscore.start()):
            readings.append(_reading(name, match))
            if match["late"]:
                break
    return readings


def _reading(name: str | None, match: re.Match[str]) -> _Reading:
    attachment = int(match["attachment"] or 0)
    return _Reading(name, match["user"], bool(match["late"]), attachment, match["file"] or match["entry"])


def _likeliest(readings: list[_Reading], usual_attachment: float | None) -> _Reading:
    """One assignment's uploads have numbers close together, which tells them from a user id."""
    first, last = readings[0], readings[-1]
    if first is last:
        return first
    if usual_attachment is None:
        return last if len(first.user) <= 2 and len(last.user) >= 4 else first

    def distance(reading: _Reading) -> float:
        return abs(math.log2(reading.attachment / usual_attachment)) if reading.attachment else 1

    return first if distance(first) <= max(1, distance(last)) else last
