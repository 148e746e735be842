"""Find students whose work is alike in what is rare. Short right answers are alike by nature."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from regbook.gradebook.models import Item
from regbook.grading.evidence.shingles import code_shingles, prose_shingles, tokens_of, words_of
from regbook.grading.evidence.works import Material, Response, Work

# Each pair is the least number of shared rare features, and their least share of the smaller work's.
_CODE = (80, 0.7)
_PROSE = (15, 0.5)  # In one answer.
_WRONG_VALUES = (3, 0.6)

Pair = tuple[int, int]


@dataclass
class Likeness:
    first: Work
    second: Work
    is_identical: bool = False
    code_share: float = 0  # Of the rare code of the one who has less of it. 0 if that is no evidence.
    prose: list[Item] = field(default_factory=list)
    wrong_values: list[Item] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)  # Where the two share rare text, most first.


@dataclass(frozen=True)
class Group:
    works: list[Work]
    pairs: list[Likeness]  # The closest that join them all.


@dataclass(frozen=True)
class _Features:
    code: dict[Item, set[int]]
    prose: dict[Item, set[int]]

    def shared_with(self, other: "_Features", item: Item) -> int:
        kinds = ((self.code, other.code), (self.prose, other.prose))
        return sum(len(own.get(item, set()) & theirs.get(item, set())) for own, theirs in kinds)


def find_groups(works: Sequence[Work], material: Material) -> list[Group]:
    """The largest first."""
    copies: dict[Hashable, list[Work]] = {}  # Compared as one, so that many copies make nothing common.
    for work in works:
        copies.setdefault(
            tuple((item.key, *one.text.split()) for item, one in work.passages.items()), []
        ).append(work)
    distinct = [same[0] for same in copies.values()]
    features = _features_of(distinct, material)
    pairs = _alike_pairs(distinct, features)
    for (first, second), pair in pairs.items():
        _point_to_items(pair, features[first], features[second])
    found = list(pairs.values())
    for (original, *others), own in zip(copies.values(), features, strict=True):
        if others and _is_distinctive(own):
            found += [
                _point_to_items(Likeness(original, other, is_identical=True), own, own) for other in others
            ]
    return _grouped(works, found)


def _features_of(works: Sequence[Work], material: Material) -> list[_Features]:
    words = words_of(" ".join(token for token in tokens_of(material.given_code) if token.isidentifier()))
    known = [Response(material.given, material.given), *material.solution.values()]
    common = {
        one for passage in known for one in code_shingles(passage.code, words) | prose_shingles(passage)
    }
    # Code is quoted in hints and lessons, where a `#` or an apostrophe need not be Python's.
    for piece in material.given.split("`"):
        common |= code_shingles(piece, words) if len(tokens_of(piece)) > 1 else set()
    return [
        _Features(
            {item: code_shingles(passage.code, words) - common for item, passage in work.passages.items()},
            {item: prose_shingles(passage) - common for item, passage in work.passages.items()},
        )
        for work in works
    ]


def _is_distinctive(features: _Features) -> bool:
    code = set().union(*features.code.values())
    return len(code) >= _CODE[0] or any(len(prose) >= _PROSE[0] for prose in features.prose.values())


def _alike_pairs(works: Sequence[Work], features: Sequence[_Features]) -> dict[Pair, Likeness]:
    pairs: dict[Pair, Likeness] = {}

    def likeness(pair: Pair) -> Likeness:
        return pairs.setdefault(pair, Likeness(works[pair[0]], works[pair[1]]))

    most = max(8, len(works) // 20)
    for pair, share in _overlapping([set().union(*one.code.values()) for one in features], most, *_CODE):
        likeness(pair).code_share = share
    for item in dict.fromkeys(
        item for one in features for item, prose in one.prose.items() if len(prose) >= _PROSE[0]
    ):
        for pair, _ in _overlapping([one.prose.get(item, set()) for one in features], most, *_PROSE):
            likeness(pair).prose.append(item)

    values = _rare([set(work.wrong_values.items()) for work in works], max(3, len(works) // 50))
    for pair, _ in _overlapping(values, len(works), *_WRONG_VALUES):
        likeness(pair)
    for (first, second), found in pairs.items():  # Fewer of them still add to other evidence.
        shared = values[first] & values[second]
        found.wrong_values = [
            item for item, value in found.first.wrong_values.items() if (item, value) in shared
        ]
    return pairs


def _rare(sets: Sequence[set], most: int) -> list[set]:
    """Without what more than `most` of them hold."""
    common = {feature for feature, count in Counter(chain(*sets)).items() if count > most}
    return [features - common for features in sets]


def _overlapping(
    sets: Sequence[set], most: int, least: int, least_share: float
) -> Iterator[tuple[Pair, float]]:
    """One sparse product counts what each two share, at a cost that only shared rare features add to."""
    sets = _rare(sets, most)
    sizes = np.array([len(features) for features in sets], dtype=int)
    if not sizes.any():
        return
    columns = np.unique(np.fromiter(map(hash, chain(*sets)), np.int64), return_inverse=True)[1]
    holds = sparse.csr_array((np.ones(len(columns), int), (np.repeat(np.arange(len(sets)), sizes), columns)))
    shared = sparse.triu(holds @ holds.T, k=1).tocoo()
    shares = shared.data / np.minimum(sizes[shared.row], sizes[shared.col])
    for place in np.flatnonzero((shared.data >= least) & (shares >= least_share)):
        yield (int(shared.row[place]), int(shared.col[place])), float(shares[place])


def _point_to_items(pair: Likeness, first: _Features, second: _Features) -> Likeness:
    shared = {item: first.shared_with(second, item) for item in pair.first.passages}
    most_alike = (
        sorted(filter(shared.get, shared), key=shared.__getitem__, reverse=True)
        if pair.is_identical or pair.code_share
        else []
    )
    pair.items = list(dict.fromkeys([*pair.prose, *pair.wrong_values, *most_alike]))
    return pair


def _grouped(works: Sequence[Work], pairs: list[Likeness]) -> list[Group]:
    if not pairs:
        return []
    place = {work: number for number, work in enumerate(works)}
    by_ends = {(place[pair.first], place[pair.second]): pair for pair in pairs}
    distances = [
        1 / (1 + 9 * pair.is_identical + pair.code_share + len(pair.prose)) for pair in by_ends.values()
    ]
    ends = np.array(list(by_ends), dtype=np.int32).T
    tree = minimum_spanning_tree(sparse.csr_array((distances, tuple(ends)), shape=(len(works),) * 2)).tocoo()
    labels = connected_components(tree, directed=False)[1]
    groups: dict[int, Group] = {}
    for first, second in zip(tree.row, tree.col, strict=True):
        members = [works[number] for number in np.flatnonzero(labels == labels[first]).tolist()]
        pair = by_ends.get((first, second)) or by_ends[second, first]
        groups.setdefault(labels[first], Group(members, [])).pairs.append(pair)
    return sorted(groups.values(), key=lambda group: -len(group.works))
