"""The search index. Pagefind ranks the sections, and the glossary says which of them explains a term."""

import json
import posixpath
import subprocess
import tempfile
from html import escape
from pathlib import Path
from typing import Any

from pagefind_bin import get_executable

from regbook.authoring.site.sections import SearchSection
from regbook.errors import RegbookError

FOLDER = "search"
GLOSSARY = "chapters/glossary"
_OTHER_NAMES = "Also: "


def search_files(sections: list[SearchSection], glossary: list[SearchSection]) -> dict[str, bytes]:
    """By their paths in the site. The glossary need not be among the site's `sections`."""
    files = _pagefind_files(sections) | {"terms.json": json.dumps(terms(sections, glossary)).encode()}
    return {f"{FOLDER}/{name}": content for name, content in files.items()}


def terms(sections: list[SearchSection], glossary: list[SearchSection]) -> list[dict[str, Any]]:
    """Each entry's names, and the results to show first: the section that it links to, then itself."""
    by_url = {section.url: section for section in sections}
    found = []
    for entry in glossary:
        if not entry.anchor or not entry.paragraphs:
            continue
        also = [text.removeprefix(_OTHER_NAMES) for text in entry.paragraphs if text.startswith(_OTHER_NAMES)]
        names = [entry.title, *(name.strip(" .") for text in also for name in text.split(","))]
        urls = [posixpath.normpath(f"{GLOSSARY}/../{link.replace('.md', '.html')}") for link in entry.links]
        explanations = [by_url[url] for url in urls if url in by_url and by_url[url].page != GLOSSARY]
        first = [*explanations[:1], *([entry] if entry.url in by_url else [])]
        results = [_description(section) | {"text": _opening(section)} for section in first]
        found.append({"names": names, "results": results})
    return found


def _description(section: SearchSection) -> dict[str, str]:
    return {"link": section.url, "title": section.title, "page": section.page_title}


def _opening(section: SearchSection, words: int = 30) -> str:
    text = " ".join(section.paragraphs).split()
    return " ".join(text[:words]) + " …" * (len(text) > words)


def _pagefind_files(sections: list[SearchSection]) -> dict[str, bytes]:
    """Each section is given to Pagefind as a page, so that it is ranked and linked on its own."""
    with tempfile.TemporaryDirectory() as scratch:
        for number, section in enumerate(sections):
            Path(scratch, f"{number}.html").write_text(_as_page(section), "utf-8")
        command = [str(get_executable()), "--site", ".", "--max-fragments", "64", "--include-characters", "_"]
        finished = subprocess.run(command, cwd=scratch, capture_output=True, encoding="utf-8", check=False)
        if finished.returncode:
            raise RegbookError(f"Pagefind could not make the search index:\n{finished.stderr}")
        index = Path(scratch, "pagefind")
        return {
            path.relative_to(index).as_posix(): path.read_bytes()
            for path in index.rglob("*")
            if path.is_file() and "-ui." not in path.name  # The site has a search box of its own.
        }


def _as_page(section: SearchSection) -> str:
    facts = _description(section) | {"code": " ".join(sorted(section.code_names))}
    head = "".join(
        f'<meta data-pagefind-meta="{name}[content]" content="{escape(value)}">'
        for name, value in facts.items()
    )
    body = "".join(f"<p>{escape(text)}</p>" for text in section.paragraphs or [section.title])
    return f'<html lang="en"><head>{head}</head><body>{body}</body></html>'
