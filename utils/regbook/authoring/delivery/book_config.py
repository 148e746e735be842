"""Read a setting from the course's _config.yml."""

from pathlib import Path
from typing import Any

import yaml

from regbook.errors import RegbookError


def book_setting(root: Path, section: str, name: str) -> Any:
    """None if it is not set."""
    file = root / "_config.yml"
    try:
        config = yaml.safe_load(file.read_bytes()) if file.is_file() else None
        return ((config or {}).get(section) or {}).get(name)
    except yaml.YAMLError as error:
        raise RegbookError(f"{file} is faulty: {error}") from None
    except AttributeError:
        raise RegbookError(
            f"{file}: write `{section}:` on a line of its own, with `{name}:` below."
        ) from None
