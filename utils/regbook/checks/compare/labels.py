"""Recognise a label under a student's own spelling, such as `ln_inc` for `log_income`."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from regbook.checks.answers import Labels

_MOST_LABELS = 100
_SYNONYMS = {"women": "female", "woman": "female", "men": "male", "man": "male"}
_DENIAL = re.compile(r"\b(not?\b|non|never|without|false|un(?=\w+ed\b))-?|n't\b|(?<![\d.])0(\.0)?$")


def are_names(labels: Labels) -> bool:
    """Whether labels name their values, as terms do, rather than number them."""
    return labels is not None and not all(map(str.isdigit, labels))


def say_something(labels: Labels) -> bool:
    """Whether there are labels, other than 0, 1, 2 and so on."""
    return labels is not None and any(label != str(number) for number, label in enumerate(labels))


def respelt(given: Labels, wanted: Labels) -> Labels:
    """The given labels, with each one that can only mean one of the wanted labels spelt as that."""
    if not (given and wanted and are_names(wanted)) or max(len(given), len(wanted)) > _MOST_LABELS:
        return given
    counts = Counter(word for label in wanted for word in _words(label))
    own_words = {label: {word for word in _words(label) if counts[word] == 1} for label in wanted}

    def meaning(label: str) -> str:
        if label in wanted:
            return label
        words = _words(label)
        meant = [
            other
            for other, theirs in own_words.items()
            if any(word.startswith(own) or own.startswith(word) for word in words for own in theirs)
        ]
        meant = meant or [other for other in wanted if _abbreviates(label, other)]
        return meant[0] if len(meant) == 1 else label

    meanings = list(map(meaning, given))
    return tuple(
        meant if meanings.count(meant) == 1 else label for label, meant in zip(given, meanings, strict=True)
    )


def same_groups(given: Sequence[str], wanted: Sequence[str]) -> dict[int, int]:
    """The place among `wanted` of each legend entry, where the two name one group beyond doubt."""
    ours, theirs = _senses(given), _senses(wanted)
    numbers = _numbers_in(theirs)
    # 1, 2, 3 may only number the lines.
    are_values = len(numbers) > 1 and numbers == _numbers_in(ours) and not {"1", "2"} <= numbers
    pairs = [
        (own, other)
        for own, other in itertools.product(range(len(ours)), range(len(theirs)))
        if any(len(word) > 2 or (are_values and word in numbers) for word, _ in ours[own] & theirs[other])
        or given[own] == wanted[other] != ""
    ]
    owns, others = (Counter(pair[side] for pair in pairs) for side in (0, 1))
    groups = {own: other for own, other in pairs if owns[own] == others[other] == 1}
    # If "training error" stands for "training", then "CV error" stands for the other of two.
    if len(groups) == 1 and len(ours) == len(theirs) == 2:
        ((own, other),) = groups.items()
        if ours[own] == theirs[other] and ours[1 - own]:
            groups[1 - own] = 1 - other
    return groups


def are_crossed(given: Sequence[str], wanted: Sequence[str]) -> bool:
    """Whether each of two labels names the other's place, or one is the very words of the other's."""
    groups = same_groups(given, wanted)
    is_sure = len(groups) == 2 or any(
        set() != _words(given[own].casefold()) == _words(wanted[other].casefold())
        for own, other in groups.items()
    )
    return is_sure and all(own != other for own, other in groups.items())


def _senses(labels: Sequence[str]) -> list[set[tuple[str, bool]]]:
    """The stems that tell each label from the others, and whether it denies them."""
    found = [
        {
            (_SYNONYMS.get(word, word)[:4] if word.isalpha() else word, bool(_DENIAL.search(label)))
            for word in re.findall(r"\d+\.\d+|[^\W_]+", _DENIAL.sub("", label))
        }
        for label in (text.casefold() for text in labels[:_MOST_LABELS])
    ]
    counts = Counter(sense for label in found for sense in label)
    return [{sense for sense in label if counts[sense] == 1} for label in found]


def _numbers_in(senses: list[set[tuple[str, bool]]]) -> set[str]:
    return {word for label in senses for word, _ in label if word.isdecimal()}


def without_article(word: str) -> str:
    return word.removeprefix("the ")


def listed(names: Iterable[str]) -> str:
    quoted = ["the constant" if name == "const" else f"`{name[:60].replace('`', '')}`" for name in names]
    return ", ".join(quoted[:4]) + (f" and {len(quoted) - 4:,} more" if len(quoted) > 4 else "")


def _words(label: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{3,}", label[:200])) - {"log"}


def _abbreviates(short: str, label: str) -> bool:
    letters, remaining = re.sub(r"[\W_]", "", short[:200]), iter(label)
    return len(letters) > 3 and letters[0] == label[:1] and all(letter in remaining for letter in letters)
