"""One look for every matplotlib figure in the book."""

from pathlib import Path

import matplotlib.style


def use_style() -> None:
    """Draw later figures in the book's colour-blind-safe style. Only `matplotlib.rcParams` changes."""
    matplotlib.style.use(Path(__file__).with_name("book.mplstyle"))
