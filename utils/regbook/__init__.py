"""Data, figures and answer checks for the regbook course on regression."""

from importlib import import_module
from typing import Any

__version__ = "0.5.0"

# Each name is imported on first use, so that `import regbook` and the command line start at once.
_MODULE_OF = {
    "check": "regbook.checks.session",
    "hint": "regbook.checks.session",
    "progress": "regbook.checks.session",
    "solution": "regbook.checks.session",
    "start": "regbook.checks.session",
    "load_counties": "regbook.datasets",
    "load_elections": "regbook.datasets",
    "load_houses": "regbook.datasets",
    "load_incentives": "regbook.datasets",
    "load_injuries": "regbook.datasets",
    "load_job_training": "regbook.datasets",
    "load_job_training_survey": "regbook.datasets",
    "load_penguins": "regbook.datasets",
    "load_schooling": "regbook.datasets",
    "load_smokers": "regbook.datasets",
    "load_wage_panel": "regbook.datasets",
    "load_wages": "regbook.datasets",
    "county_map": "regbook.figures.maps",
    "explore": "regbook.figures.interactive",
    "use_style": "regbook.figures.style",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'regbook' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return __all__
