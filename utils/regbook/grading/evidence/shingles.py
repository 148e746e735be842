"""Text as shingles: the set of its runs of a few tokens, which survives small edits and reordering."""

import builtins
import keyword
import re
from collections.abc import Collection, Sequence

from regbook.grading.evidence.works import Response

_CODE_RUN = 8
_PROSE_RUN = 5
# A name takes the dot before it, so that an attribute is never mistaken for a variable.
_TOKEN = re.compile(r"""\#[^\n]*|"[^"\n]*"|'[^'\n]*'|\d[\d.]*|\.?\w+|[^\s,]""")
_WORD = re.compile(r"\w+")
_PYTHON = {*keyword.kwlist, *vars(builtins)}


def words_of(text: str) -> set[str]:
    return {*_WORD.findall(text), *_PYTHON}


def tokens_of(code: str) -> list[str]:
    """Without comments, commas and white space, and with one kind of quotes: a formatter changes nothing."""
    return [token for token in _TOKEN.findall(code.replace("'", '"')) if token[0] != "#"]


def code_shingles(code: str, given_words: Collection[str]) -> set[int]:
    """All names of the writer's own count as one, so renaming changes nothing either."""
    tokens = [
        "_" if token.isidentifier() and token not in given_words else token for token in tokens_of(code)
    ]
    return _shingles(tokens, _CODE_RUN)


def personal_shingles(code: str, given_words: Collection[str]) -> set[int]:
    """The runs with a name or a string in them that the writer chose freely."""
    tokens = tokens_of(code)
    is_chosen = [
        (token.isidentifier() or token[0] == '"')
        and any(word not in given_words for word in _WORD.findall(token))
        for token in tokens
    ]
    starts = range(len(tokens) - _CODE_RUN + 1)
    return {hash(tuple(tokens[n : n + _CODE_RUN])) for n in starts if any(is_chosen[n : n + _CODE_RUN])}


def exact_shingles(code: str) -> set[int]:
    return _shingles(tokens_of(code), _CODE_RUN)


def prose_shingles(passage: Response) -> set[int]:
    """Of written text, and of comments that are not code that was turned off."""
    comments = (one for one in re.findall(r"#(.*)", passage.code) if not re.search(r"\w[(\[]|=", one))
    return _shingles(_WORD.findall(" ".join([passage.prose, *comments]).casefold()), _PROSE_RUN)


def _shingles(tokens: Sequence[str], length: int) -> set[int]:
    return set(map(hash, zip(*(tokens[start:] for start in range(length)), strict=False)))
