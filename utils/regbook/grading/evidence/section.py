"""The class report's section on evidence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from urllib.parse import quote

from markupsafe import Markup

from regbook.gradebook.folder import Folder
from regbook.gradebook.models import Item, Overview, Scorecard
from regbook.grading.evidence.alike import Group, find_groups
from regbook.grading.evidence.signs import SolutionText, lines_that_read_key
from regbook.grading.evidence.works import Material, Response, Work, read_material, read_work
from regbook.grading.reports.pages import render_page

_TOKEN = re.compile(r"\w+|\S")
_SHORTEST_MARKED = 3
_LONGEST_SHOWN = 1500


@dataclass(frozen=True)
class Evidence:
    groups: list[Group]
    solution_text: dict[Work, list[Item]]
    typed: list[Work]
    key_readers: dict[Work, list[str]]


def find_evidence(works: Sequence[Work], material: Material) -> Evidence:
    solution = SolutionText(material)
    return Evidence(
        find_groups(works, material),
        {work: items for work in works if (items := solution.found_in(work))},
        [work for work in works if work.typed],
        {work: lines for work in works if (lines := lines_that_read_key(work))},
    )


def evidence_section(folder: Folder, overview: Overview, scorecards: Sequence[Scorecard]) -> Markup:
    def feedback_link(work: Work) -> str:
        page = folder.feedback(work.scorecard.student.id, overview.notebooks[0])
        return f"../../{quote(page.relative_to(folder.root).as_posix())}"

    material = read_material(folder, overview)
    works = [read_work(folder, overview, scorecard) for scorecard in scorecards]
    page = render_page(
        "evidence.html",
        evidence=find_evidence(works, material),
        solution=material.solution,
        is_public=any(item.solution for item in overview.items),
        feedback_link=feedback_link,
        pieces_of=pieces_of,
    )
    return Markup(page)


def pieces_of(passage: Response | None, other: Response | None) -> list[tuple[str, bool]]:
    """The start of a passage in pieces, each with whether the other passage has it too."""
    text, other_text = ((one.text if one else "")[:_LONGEST_SHOWN] for one in (passage, other))
    tokens = list(_TOKEN.finditer(text))
    matcher = SequenceMatcher(
        None, [token[0] for token in tokens], _TOKEN.findall(other_text), autojunk=False
    )
    pieces, shown = [], 0
    for start, _, size in matcher.get_matching_blocks():
        if size >= _SHORTEST_MARKED:
            first, last = tokens[start].start(), tokens[start + size - 1].end()
            pieces += [(text[shown:first], False), (text[first:last], True)]
            shown = last
    return [*pieces, (text[shown:] + ("…" if len(text) == _LONGEST_SHOWN else ""), False)]
