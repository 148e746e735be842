from dataclasses import replace

import pytest

from regbook.checks.capture import capture
from regbook.checks.judge import judge
from regbook.checks.key import Key, Mistake, Question, pack_key, unpack_key


@pytest.fixture(scope="session")
def verdict_on():
    """Judge `given` against a key that has travelled as a notebook's does."""

    def verdict(given, solution, mistakes=None, **settings):
        known = tuple(
            Mistake(name, name, answers={"x": capture(value)}) for name, value in (mistakes or {}).items()
        )
        question = Question("q", "Q", checks=("x",), answers={"x": capture(solution)}, mistakes=known)
        key = Key("a", {"q": replace(question, **settings)}).for_students()
        return judge(unpack_key(pack_key(key)).questions["q"], {"x": capture(given)})

    return verdict
