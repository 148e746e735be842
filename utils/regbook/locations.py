"""Where the files that ship with the package are, in a wheel and in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_IN_CHECKOUT = PACKAGE.parent.name == "utils" and (PACKAGE.parents[1] / "pyproject.toml").is_file()

TABLES = PACKAGE.parents[1] / "data" if _IN_CHECKOUT else PACKAGE / "tables"
# Beside the package, not inside it: the grader's sandbox may read the package, and the book holds solutions.
BOOK = PACKAGE.parents[1] if _IN_CHECKOUT else PACKAGE.parent / "regbook_course"
