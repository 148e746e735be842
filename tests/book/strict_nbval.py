"""A pytest plugin that fails an nbval cell for a warning, which --nbval-lax alone lets pass."""

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    yield
    warnings = [output["text"] for output in item.test_outputs if output.get("name") == "stderr"]
    if warnings:
        item.raise_cell_error("This cell warns", "".join(warnings))
