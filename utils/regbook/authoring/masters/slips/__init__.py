"""Run each solution with one small slip at a time. This runs in the process that has run the master."""

import contextlib
import io
import json
import warnings

import numpy as np

from regbook.authoring.masters.slips.trial import Namespace, Trial

_namespaces: dict[str, Namespace] = {}


def remember(question: str, namespace: Namespace) -> None:
    """Slips are tried only after the last cell, where their side effects can do no harm."""
    _namespaces[question] = dict(namespace)


def print_slips(question: str, cells: list[str], checks: list[str], known: list[str]) -> None:
    """`cells` is the code down to the question's solution, and `known` the names that students have."""
    with (
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        slips = Trial(_namespaces[question], cells, checks, set(known)).slips()
    print(json.dumps(slips))
