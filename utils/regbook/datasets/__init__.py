"""The book's tables. Each is described by a data card in data/README.md."""

from regbook.datasets.bundled import load_houses, load_penguins, load_wages
from regbook.datasets.counties import load_counties

__all__ = ["load_counties", "load_houses", "load_penguins", "load_wages"]
