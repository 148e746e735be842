"""Work on a course's files side by side. The threads mostly wait for the processes that run their cells."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from joblib import cpu_count
from tqdm import tqdm

Item = TypeVar("Item")
Made = TypeVar("Made")


def in_parallel(make: Callable[[Item], Made], items: Sequence[Item], label: str = "") -> Iterator[Made]:
    """In the order of the items. With a `label`, a terminal shows the progress."""
    pool = ThreadPoolExecutor(cpu_count())
    try:
        yield from tqdm(
            pool.map(make, items), label, len(items), leave=False, disable=None if label else True
        )
    finally:
        pool.shutdown(cancel_futures=True)
