"""Find out what a notebook's code will load, and load it before the forks."""

import contextlib
import importlib
import re
from functools import cache

import regbook
from regbook.errors import RegbookError
from regbook.execution.job import Preload

# Safe to import before a fork: they start no threads.
_LIBRARIES = r"(?:numpy|pandas|scipy|statsmodels|sklearn|matplotlib|seaborn|patsy)[\w.]*"


def preload_for(code: str, edition: str = "2024") -> Preload:
    modules = re.findall(rf"^\s*(?:from|import) ({_LIBRARIES})", code, flags=re.MULTILINE)
    calls = {name for name in re.findall(r"\b(load_\w+|county_map)\(", code) if name in regbook.__all__}
    # The edition may stand in the call, or in a variable that the call is given.
    if "load_counties" in calls and re.search(r"""["']2020["']|load_counties\([^)]*2020""", code):
        edition = "2020"
    return Preload(tuple(sorted(set(modules))), tuple(sorted(calls)), edition)


@cache
def load(preload: Preload, data_folder: str | None) -> None:
    """`data_folder` is the value of REGBOOK_DATA, which the loaders' results depend on."""
    for module in preload.modules:
        with contextlib.suppress(ImportError):
            importlib.import_module(module)
    for call in preload.calls:
        with contextlib.suppress(RegbookError, TypeError):  # The cell that makes the call will say it.
            if call == "county_map":
                _draw_a_map()
            else:
                getattr(regbook, call)(*([preload.edition] if call == "load_counties" else []))


def _draw_a_map() -> None:
    import matplotlib.pyplot as plt

    from regbook.execution.pictures import png_of

    figure = regbook.county_map(["01001", "02013"], [0.0, 1.0], center=0.5).figure
    png_of(figure)
    plt.close(figure)
