"""The `regbook` command. Each verb is the function of that name in the module of that name."""

import atexit
import gc
import io
import sys
from importlib import import_module
from importlib.util import find_spec


def main() -> None:
    # A student's install has the command but not the teaching tools.
    if find_spec("nbgrader") is None:
        raise SystemExit(
            "Error: this command needs the teaching tools. In a checkout: pip install '.[teach]'"
        )
    # jsonschema does without this. Importing it builds a parser, which is a third of a command's start-up.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # By default the collector walks the libraries' objects again and again, and thrice more at the exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # A thread that leads a notebook through its cells must not keep it waiting.
    sys.setswitchinterval(0.0003)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A student's name may not exist in its encoding.
    import_module("regbook.cli.group").regbook()
