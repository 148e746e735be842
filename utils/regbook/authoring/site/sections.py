"""A page's sections as plain text, for search. Quizzes, hints and solutions are left out."""

import html
import re
from dataclasses import dataclass, field
from itertools import pairwise

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from regbook.authoring.myst import slug

UNSEARCHED = "unsearched"
"""The tag of a cell that search must not see."""

_MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, double_inline=True)
# One line of text would misstate a fraction, a root or a power, and a letter would lose its hat.
_STACKED = re.compile(r"</(mfrac|msqrt|mroot|mtable|mover|munder|msup|msubsup)")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass
class SearchSection:
    page: str
    anchor: str
    """Empty for the text under the page's title."""
    title: str
    page_title: str
    paragraphs: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    code_names: set[str] = field(default_factory=set)

    @property
    def url(self) -> str:
        return f"{self.page}.html" + (f"#{self.anchor}" if self.anchor else "")


def read_sections(page: str, cells: list[NotebookNode]) -> list[SearchSection]:
    sections: list[SearchSection] = []
    for cell in cells:
        if not {"quiz", "claim", "remove-cell", UNSEARCHED}.isdisjoint(cell.metadata.get("tags", [])):
            continue
        if cell.cell_type == "code" and sections:
            sections[-1].code_names |= set(re.findall(r"(\w{3,})\(", cell.source))
        tokens = _MARKDOWN.parse(cell.source) if cell.cell_type == "markdown" else []
        for opening, token in pairwise(tokens):
            words = token.children or []
            if opening.type == "heading_open":
                sections.append(_start_section(page, words, sections))
            elif words and sections:
                sections[-1].paragraphs.append(_plain_text(words))
                sections[-1].links += [str(word.attrs["href"]) for word in words if word.type == "link_open"]
    return sections


def _start_section(page: str, heading: list[Token], earlier: list[SearchSection]) -> SearchSection:
    title = _plain_text(heading)
    if not earlier:
        return SearchSection(page, "", title, title)
    # As MyST numbers a repeated heading.
    anchor = slug("".join(word.content for word in heading if word.type in ("text", "code_inline")))
    taken, repeats = {slug(earlier[0].title), *(section.anchor for section in earlier)}, 0
    while anchor in taken:
        repeats += 1
        anchor += f"-{repeats}"
    return SearchSection(page, anchor, title, earlier[0].title)


def _plain_text(words: list[Token]) -> str:
    def text(word: Token) -> str:
        if word.type == "math_inline":
            return _plain_formula(word.content)
        return word.content if word.type in ("text", "code_inline") else " " * word.type.endswith("break")

    return "".join(map(text, words))


def _plain_formula(latex: str) -> str:
    try:
        mathml = convert(latex)
    except Exception:  # The converter's errors share no base class. MathJax may still know the formula.
        return "…"
    mathml = re.sub(r"<mn>(\d)</mn></msup>", lambda power: power[1].translate(_RAISED), mathml)
    return "…" if _STACKED.search(mathml) else html.unescape(re.sub(r"<[^>]*>", "", mathml))
