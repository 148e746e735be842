"""Find and redirect the relative links in Markdown, leaving code, maths and line numbers alone."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

_VERBATIM = r"""
    ^[ >]*(?P<fence>```+|~~~+)(?P<info>[^`\n]*)\n.*?^[ >]*(?P=fence)
  | (?P<role>(?<![\w\\}^])\{[a-z][\w:-]*\})?(?P<ticks>`+).+?(?P=ticks)
  | \\.
  | \$\$.+?\$\$
  | \$(?:[^$\\\n]|\\.|\n(?!\n))+\$
"""
_LINK = r"""
  | (?P<image>!?)\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])*)\]
    \((?P<target><[^>\n]+>|[^\s()]+)(?P<title>\s+"[^"]*")?\)
  | ^(?P<label>\[[^\]^\n]+\]:[ ]*)(?P<definition>\S+)[ ]*$
"""
_TOKEN = re.compile(_VERBATIM + _LINK, re.VERBOSE | re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Link:
    file: Path
    anchor: str
    """Empty, or with its #."""
    is_image: bool
    line: int
    """Counted from 0, within the Markdown."""


def redirect_links(markdown: str, source: Path, destination: Callable[[Link], str | None]) -> str:
    """Point each relative link at `destination(link)`. Where that is None, only the link's text stays."""

    def redirect(match: re.Match[str]) -> str:
        target = match["target"] or match["definition"]
        parts = urlsplit(target.strip("<>")) if target else None
        if parts is None or parts.scheme or parts.netloc:
            return match[0]
        file = Path(os.path.normpath(source.parent / unquote(parts.path))) if parts.path else source
        anchor = f"#{parts.fragment}" if parts.fragment else ""
        url = destination(Link(file, anchor, bool(match["image"]), markdown.count("\n", 0, match.start())))
        if match["label"]:
            return match["label"] + url if url else ""
        return f"{match['image']}[{match['text']}]({url}{match['title'] or ''})" if url else match["text"]

    return _TOKEN.sub(redirect, markdown)


def myst_syntax(markdown: str) -> Iterator[tuple[int, str]]:
    """The line (from 0) and name of each MyST directive and role. Notebooks show these as raw text."""
    for match in _TOKEN.finditer(markdown):
        directive = re.match(r"\{[\w:-]+\}", match["info"] or "")
        if name := match["role"] or (directive and directive[0]):
            yield markdown.count("\n", 0, match.start()), name
