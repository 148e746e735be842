"""Keep what is private in a course out of git, by listing what is public.

A list of what is private would always lack a copy, an editor's backup or an unzipped download.
"""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from regbook.files import write_atomically

_BEGIN, _END = "# BEGIN regbook", "# END regbook"
_EXPLANATION = [
    "# Git ignores all but the course's public files. Every regbook command rewrites this part.",
    "# To commit anything else: git add --force FILE, or add a line such as !/notes.md below this part.",
]
_MADE_BY_0_1_0 = "# Private masters, added by `regbook new`."
_ALWAYS_PUBLIC = [
    ".github",
    ".gitignore",
    "LICENSE",
    "README.md",
    "_config.yml",
    "_toc.yml",
    "data/LICENCES.txt",
]
_PICTURE = re.compile(r"[\w./-]+\.(?:png|jpe?g|gif|svg|ico)\b")


def refresh_gitignore(root: Path) -> str | None:
    """In a course that regbook made. Returns what the author must be told."""
    before = _read(root / ".gitignore")
    if _BEGIN not in before and _MADE_BY_0_1_0 not in before:
        return None
    write_gitignore(root)
    if _BEGIN not in before:
        return "Git now ignores all but this course's public files. To add others, see the top of .gitignore."
    dropped = set(before.splitlines()) - set(_read(root / ".gitignore").splitlines())
    names = sorted(line.removeprefix("!/") for line in dropped if line.startswith("!/solutions/"))
    if private := " ".join(name for name in names if _is_private(root / name)):
        return (
            f"No longer public. If git tracks it, a commit still shows it, so run: git rm --cached {private}"
        )
    return None


def write_gitignore(root: Path) -> None:
    """Our part comes first, so that the author's own lines override it."""
    before = _read(root / ".gitignore")
    own_lines = re.sub(rf"{_BEGIN}\n.*?{_END}\n?", "", before, flags=re.DOTALL)
    after = "\n".join([_BEGIN, *_EXPLANATION, *_rules(root), _END, own_lines])
    if after != before:
        write_atomically(root / ".gitignore", after)


def _rules(root: Path) -> list[str]:
    public = sorted({*_ALWAYS_PUBLIC, *_public_files(root)})
    folders = sorted(
        {"chapters", "solutions", *(str(up) for name in public for up in PurePosixPath(name).parents)}
    )
    rules = ["/*"]
    # Git does not look into an ignored folder, so each one on the way is let in, and then emptied.
    rules += [rule for name in map(_literal, folders) if name != "." for rule in (f"!/{name}/", f"/{name}/*")]
    rules += [f"!/{_literal(name)}" for name in public]
    is_regbooks_own_source = (root / "utils" / "regbook").is_dir()
    return [rule for rule in rules if not is_regbooks_own_source or rule.lstrip("!").startswith("/solutions")]


def _public_files(root: Path) -> Iterator[str]:
    listed = re.findall(r"(?:file|root):\s*[\"']?([\w./-]+)", _read(root / "_toc.yml"))
    pages = {root / f"{entry.removesuffix('.md')}.md" for entry in listed} | set(
        root.glob("chapters/[!.]*.md")
    )
    masters = [path for path in root.glob("solutions/*.md") if _settings(path).get("solutions") == "public"]
    pages = {path for path in pages if path.parent != root / "solutions" and not _is_private(path)}
    files = [*masters, *pages]
    for source in (*pages, *masters, root / "_config.yml"):
        data = _settings(source).get("files") or []
        names = [*_PICTURE.findall(_read(source)), *(data if isinstance(data, list) else [data])]
        files += [source.parent / str(name) for name in names]
    for path in map(Path.resolve, files):
        if path.is_file() and path.is_relative_to(root.resolve()):
            yield path.relative_to(root.resolve()).as_posix()


def _is_private(path: Path) -> bool:
    return "BEGIN SOLUTION" in _read(path) and _settings(path).get("solutions") != "public"


def _settings(path: Path) -> dict[str, Any]:
    """What stands under `regbook:`. A header that cannot be read makes nothing public."""
    header = re.match(r"---\n(.*?)\n---", _read(path), flags=re.DOTALL)
    try:
        return dict(yaml.safe_load(header[1])["regbook"]) if header else {}
    except (yaml.YAMLError, LookupError, TypeError, ValueError):
        return {}


def _read(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""


def _literal(name: str) -> str:
    return re.sub(r"([*?\[\\])", r"\\\1", name)
