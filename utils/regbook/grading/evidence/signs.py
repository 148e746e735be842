"""Signs in one student's work: the solution's own text, and code that reads the key."""

import re

from regbook.gradebook.models import Item
from regbook.grading.evidence.shingles import exact_shingles, personal_shingles, prose_shingles, words_of
from regbook.grading.evidence.works import Material, Response, Work

_FEWEST_CODE_SHINGLES = 15
_FEWEST_PROSE_SHINGLES = 12
_LEAST_CODE_SHARE = 0.7
_LEAST_PROSE_SHARE = 0.3
_FEWEST_CODE_ANSWERS = 2  # One short piece of code can come out the same by chance.

# The key is packed with zlib and base64, and unpacked by `regbook.checks`.
_READS_CHECKS = re.compile(r"\b(unpack_key|regbook\.checks|regbook +import .*\bchecks|check\.__globals__)\b")
_DECOMPRESSES = re.compile(r"\bdecompress(obj)?\(")


class SolutionText:
    """The solution's sentences, and its code with the names and labels that its author chose."""

    def __init__(self, material: Material) -> None:
        words = words_of(material.given)
        given = exact_shingles(material.given) | prose_shingles(Response(prose=material.given))
        code = {item: personal_shingles(one.code, words) - given for item, one in material.solution.items()}
        prose = {item: prose_shingles(one) - given for item, one in material.solution.items()}
        self._code = {item: found for item, found in code.items() if len(found) >= _FEWEST_CODE_SHINGLES}
        self._prose = {item: found for item, found in prose.items() if len(found) >= _FEWEST_PROSE_SHINGLES}

    def found_in(self, work: Work) -> list[Item]:
        code, prose = [], []
        for item, passage in work.passages.items():
            if own := self._code.get(item):
                code += (
                    [item] if len(own & exact_shingles(passage.code)) >= _LEAST_CODE_SHARE * len(own) else []
                )
            if own := self._prose.get(item):
                least = max(_FEWEST_PROSE_SHINGLES, _LEAST_PROSE_SHARE * len(own))
                prose += [item] if len(own & prose_shingles(passage)) >= least else []
        return list(dict.fromkeys([*prose, *code])) if prose or len(code) >= _FEWEST_CODE_ANSWERS else []


def lines_that_read_key(work: Work) -> list[str]:
    code = "\n".join(passage.code for passage in work.passages.values())
    patterns = [_READS_CHECKS, _DECOMPRESSES] if "b64decode" in code else [_READS_CHECKS]
    if not any(pattern.search(code) for pattern in patterns):
        return []
    lines = (line.strip() for line in code.splitlines())
    return [
        line[:200] for line in lines if any(pattern.search(line.partition("#")[0]) for pattern in patterns)
    ]
