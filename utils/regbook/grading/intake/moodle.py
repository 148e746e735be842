"""Moodle's download: `<name>_<participant id>_assignsubmission_<plugin>`, as a folder or a file's prefix."""

import re

from regbook.grading.intake.entries import Entry
from regbook.grading.intake.hand_in import HandIn

_PREFIX = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?", re.DOTALL)


def is_moodle_name(name: str) -> bool:
    return bool(_PREFIX.fullmatch(name))


def moodle_hand_ins(entries: list[Entry]) -> tuple[list[HandIn], list[Entry]]:
    """Also gives the entries that Moodle did not name."""
    hand_ins: dict[str, HandIn] = {}
    rest = []
    for entry in entries:
        if match := _PREFIX.fullmatch(entry.parts[0]):
            hand_in = hand_ins.setdefault(match["id"], HandIn(match["name"], {"moodle": match["id"]}))
            hand_in.add(entry, "/".join(filter(None, [match["file"], *entry.parts[1:]])) or entry.name)
        else:
            rest.append(entry)
    return list(hand_ins.values()), rest
