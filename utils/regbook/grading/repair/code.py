"""Look into a cell's code without running it."""

import ast
import re
from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise

from regbook.checks.code import LONGEST_PARSED, parsed

_CHECK_CALL = re.compile(r"""^[^#\n]*?\bcheck\(\s*["']([\w-]+)["']""", re.MULTILINE)
_START_CALL = re.compile(r"""regbook\.start\(\s*["']([A-Za-z0-9+/=]*)["']\s*\)""")
# A string that follows a `+` is only the end of a path.
_FOREIGN_PATH = re.compile(
    r"""(?<=["'])(?<!\+.)(?<!\+ .)(?:/|~|\.\./|[A-Za-z]:|drive/|https?:)[^"'\n]{1,400}(?=["'])"""
)
_BINDS_NOTHING = ast.comprehension | ast.Call | ast.Attribute | ast.Subscript | ast.Name | ast.Constant


@lru_cache(maxsize=2048)
def bound_by(statement: ast.AST) -> frozenset[str]:
    names, pending = set(), [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add((node.asname or node.name).split(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, _BINDS_NOTHING):
            pending.extend(ast.iter_child_nodes(node))
    return frozenset(names)


@lru_cache(maxsize=2500)  # More than a notebook has cells.
def bound_names(source: str) -> frozenset[str]:
    return frozenset(name for statement in parsed(source) for name in bound_by(statement))


def words(source: str) -> set[str]:
    return set(re.findall(r"\w+", source))


def checked_ids(source: str) -> list[str]:
    return _CHECK_CALL.findall(source) if "check(" in source and len(source) <= LONGEST_PARSED else []


def embedded_key(source: str) -> str | None:
    return call[1] if (call := _START_CALL.search(source)) else None


def without_key(source: str) -> str:
    return _START_CALL.sub('regbook.start("")', source)


def without_spaces(text: str) -> str:
    """Editors trim and rewrap white space."""
    return "".join(text.split())


def text_of(statement: ast.stmt, source: str) -> str:
    return "\n".join(_lines(source)[_first_line(statement) - 1 : statement.end_lineno])


def without(source: str, removed: Collection[ast.stmt]) -> str:
    """Other lines keep their numbers, for the student's tracebacks."""
    lines = source.split("\n")
    for statement in removed:
        for number in range(_first_line(statement) - 1, statement.end_lineno or 0):
            lines[number] = ""
    return "\n".join(lines)


def cut_after_checks(source: str, question_ids: Collection[str]) -> list[str]:
    """A check sees the values at its own line, so code that goes on to assign names becomes another part."""
    if not checked_ids(source):
        return [source]
    cuts = [
        statement.end_lineno or 0
        for statement, following in pairwise(parsed(source))
        if isinstance(statement, ast.Expr) and following.lineno > (statement.end_lineno or 0)
        if any(id_ in question_ids for id_ in checked_ids(text_of(statement, source)))
    ]
    last_assignment = max((item.lineno for item in parsed(source) if bound_by(item)), default=0)
    edges = [0, *(cut for cut in cuts if cut < last_assignment), len(_lines(source))]
    return ["\n".join(_lines(source)[start:end]) for start, end in pairwise(edges)]


def with_local_paths(source: str, file_names: Collection[str]) -> str:
    """Point a path on the student's own drive, or on the web, at the same file in the scratch folder."""

    def local(found: re.Match[str]) -> str:
        path = re.sub(r"\\+", "/", found[0])
        same_name = [name for name in file_names if path.endswith("/" + name.rpartition("/")[2])]
        return max(same_name, key=lambda name: (path.endswith(f"/{name}"), len(name)), default=found[0])

    return _FOREIGN_PATH.sub(local, source)


@lru_cache(maxsize=1)
def _lines(source: str) -> list[str]:
    return source.split("\n")


def _first_line(statement: ast.stmt) -> int:
    return min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
