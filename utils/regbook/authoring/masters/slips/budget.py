"""What code costs, counted in calls and not in seconds, so that a busy machine gets the same key."""

import math
import sys
from collections.abc import Callable
from typing import Any


class _TooCostly(BaseException):
    """No `except Exception` of a library's may catch it."""


def calls_made_by(function: Callable[[], object], most: float) -> float:
    """Rounded up to a power of two. Beyond `most` it is infinite, and the function is stopped."""
    count = 1

    def note(frame: Any, event: str, argument: Any) -> None:
        nonlocal count
        count += event.endswith("call")
        if count > most:
            raise _TooCostly

    earlier = sys.getprofile()
    sys.setprofile(note)
    try:
        function()
    except _TooCostly:
        pass
    finally:
        sys.setprofile(earlier)
    return math.inf if count > most else 2 ** math.ceil(math.log2(count))
