"""What the build makes of one source file. It is kept until that file, or one that it needs, changes."""

import hashlib
import pickle
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

from regbook.authoring.fingerprint import digest
from regbook.authoring.myst import headings
from regbook.authoring.site.sections import SearchSection
from regbook.files import write_atomically


@dataclass
class Product:
    files: dict[str, bytes] = field(default_factory=dict)
    """By their paths in _build."""
    sections: list[SearchSection] = field(default_factory=list)
    """What search may find."""
    downloads: list[str] = field(default_factory=list)
    """The page's notebook, then its data files, as paths in the site."""
    solution: str | None = None
    """The path in the site of a public solution's notebook."""
    linked: set[Path] = field(default_factory=set)
    data: set[Path] = field(default_factory=set)
    """Besides its source, a product depends on the files that it links to and on its data files."""

    def add(self, folder: str, files: dict[str, bytes]) -> None:
        self.files |= {f"{folder}/{name}": content for name, content in files.items()}


def cached_product(file: Path, key: str, make: Callable[[], Product]) -> Product:
    if file.is_file():
        with file.open("rb") as stream:
            # Read apart from the product, whose classes an earlier version may have defined otherwise.
            stored_key, *needs = pickle.load(stream)
            if stored_key == digest(key, state_of(*([Path(name) for name in names] for names in needs))):
                return pickle.load(stream)
    product = make()
    needs = product.linked, product.data
    header = digest(key, state_of(*needs)), *([str(path) for path in paths] for paths in needs)
    write_atomically(file, pickle.dumps(header) + pickle.dumps(product))
    return product


def state_of(linked: Collection[Path], data: Collection[Path] = ()) -> str:
    """Of a page that is only linked to, nothing matters but its headings."""

    def state(file: Path) -> str:
        if not file.is_file():
            return ""
        if file.suffix == ".md" and file not in data:
            return repr(headings(file.read_text("utf-8", errors="replace")))
        return hashlib.sha256(file.read_bytes()).hexdigest()

    return digest(*map(state, sorted({*linked, *data})))
