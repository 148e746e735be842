"""Measure the evidence's false alarms on answers that were written apart, and its time on a large class.

python benchmarks/evidence.py ANSWERS.json

The file is a list of objects with `assignment`, `question` and `code`.
"""

import json
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from regbook.authoring.course import find_course
from regbook.gradebook.folder import Folder
from regbook.gradebook.models import Item, Scorecard, Student
from regbook.gradebook.opening import open_gradebook
from regbook.grading.evidence.alike import find_groups
from regbook.grading.evidence.section import Evidence, find_evidence
from regbook.grading.evidence.works import Material, Response, Work, read_material
from regbook.grading.schemes.from_master import scheme_from_master
from regbook.grading.schemes.installing import install

DEALS = 50
Pool = dict[Item, list[str]]


def material_of(name: str) -> tuple[Material, dict[str, Item]]:
    scheme = scheme_from_master(find_course(), name, "2024")
    with tempfile.TemporaryDirectory() as root:
        folder = Folder(Path(root), name)
        with folder.locked(), open_gradebook(folder) as gradebook:
            install(gradebook, scheme)
        return read_material(folder, scheme.overview), {item.id: item for item in scheme.overview.items}


def work_of(number: int, answers: dict[Item, str]) -> Work:
    return Work(Scorecard(Student(str(number))), {item: Response(code) for item, code in answers.items()})


def dealt(pool: Pool, draw: random.Random, size: int = 6) -> list[Work]:
    """A small class, in which nothing is common, and no answer is given to two students."""
    hands = {item: draw.sample(codes, min(size, len(codes))) for item, codes in pool.items()}
    return [work_of(n, {item: hand[n] for item, hand in hands.items() if n < len(hand)}) for n in range(size)]


def drawn(pool: Pool, draw: random.Random, size: int) -> list[Work]:
    """A class in which many students hit on the very same code for one question."""
    return [work_of(n, {item: draw.choice(codes) for item, codes in pool.items()}) for n in range(size)]


def with_a_copy(works: list[Work], pool: Pool, draw: random.Random) -> list[Work]:
    """The copier writes a fifth of the answers anew."""
    answers = {item: passage.code for item, passage in works[0].passages.items()}
    answers |= {item: draw.choice(pool[item]) for item in draw.sample(list(pool), len(pool) // 5)}
    return [*works, work_of(len(works), answers)]


def named_in(evidence: Evidence) -> int:
    alike = (work for group in evidence.groups for work in group.works)
    return len({*alike, *evidence.solution_text, *evidence.key_readers})


def measure(name: str, answers: list[dict[str, str]]) -> Iterator[str]:
    (material, items), draw = material_of(name), random.Random(0)
    pool: Pool = {}
    for answer in answers:
        pool.setdefault(items[answer["question"]], []).append(answer["code"])
    classes = {
        "dealt, classes of 6": [dealt(pool, draw) for _ in range(DEALS)],
        "drawn, classes of 30": [drawn(pool, draw, 30) for _ in range(10)],
        "drawn, a class of 1,000": [drawn(pool, draw, 1000)],
    }
    for label, works in classes.items():
        started, students = time.process_time(), sum(map(len, works))
        named = sum(named_in(find_evidence(one, material)) for one in works)
        each = 1000 * (time.process_time() - started) / students
        yield f"{name:12} {label:24} {named:4} of {students:4} students named, {each:.1f} ms each"
    copies = (with_a_copy(drawn(pool, draw, 30), pool, draw) for _ in range(DEALS))
    found = sum(
        any({one[0], one[-1]} <= {*group.works} for group in find_groups(one, material)) for one in copies
    )
    yield f"{name:12} {'a changed copy among 30':24} {found:4} of {DEALS:4} found"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    cases = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    for name in dict.fromkeys(case["assignment"] for case in cases):
        print(*measure(name, [case for case in cases if case["assignment"] == name]), sep="\n")
