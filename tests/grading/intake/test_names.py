import glob
import unicodedata
from urllib.parse import unquote, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regbook.grading.intake.names import safe_id


@pytest.mark.parametrize(
    "name", ["=2+2", "Smith, Jr.", "O'Neil", "Müller", "李明", "007", "ada (1)", "a@b.org"]
)
def test_a_safe_name_stays(name):
    assert safe_id(name) == name


@pytest.mark.parametrize("name", ["CON", "nul.x", "..", ".ada", "ada ", "a:b", "a\nb", "", "x" * 300])
def test_an_unsafe_name_changes(name):
    assert safe_id(name) != name


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.lists(
        st.text(max_size=120) | st.text("a.*?[]%#2 /\\", max_size=5), min_size=2, max_size=2, unique=True
    )
)
def test_every_id_is_safe_and_its_own(names):
    first, second = map(safe_id, names)
    assert first != second
    assert 0 < len(first.encode()) < 128
    assert not glob.has_magic(first)
    assert unquote(urlsplit(f"/students/{first}").path).split("/") == ["", "students", first]
    assert first == first.strip() and not first.startswith(".")
    assert not any(c in '<>:"\\|' or unicodedata.category(c) == "Cc" for c in first)
