"""The first cell of every notebook that leaves the build."""

import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from regbook import __version__
from regbook.authoring.delivery.address import Address
from regbook.authoring.delivery.student_wheel import WHEEL_NAME, WHEEL_PATH

# pip is given a wheel and never the name `regbook`, which on a registry is not ours. It runs in a
# subprocess because %pip would advise a restart, where forgetting the old modules is enough.
_SOURCE = """\
# @title Run this first: it installs the course's package, unless you have a recent one
import importlib, re, subprocess, sys
try:
    from regbook import __version__ as _version
except ImportError:
    _version = "0"
if [int(part) for part in re.findall(r"\\d+", _version)] < {needed}:
    _wheel = {wheel!r}
    _pip = subprocess.run([sys.executable, "-m", "pip", "install", _wheel], capture_output=True)
    if _pip.returncode:
        print(_pip.stderr.decode(errors="replace"))
        raise RuntimeError({cure})
    for _module in [name for name in sys.modules if name.split(".")[0] == "regbook"]:
        del sys.modules[_module]
    importlib.invalidate_caches()"""

_CURE_ONLINE = 'f"Could not install {_wheel}. Check the connection and run this cell again."'
_CURE_BY_HAND = """
            f"Get {_wheel} from the book (the button 'Download the package') or your instructor, "
            "put it beside this notebook (on Colab: upload it), and run this cell again."
        """


def is_install_cell(source: str) -> bool:
    """Whether a cell of a returned notebook is this one, with nothing added at its end."""
    first, *_, last = _SOURCE.splitlines()
    return source.startswith(first) and source.rstrip().endswith(last)


def install_cell(address: Address) -> NotebookNode:
    url = address.url(WHEEL_PATH)
    source = _SOURCE.format(
        needed=[int(part) for part in re.findall(r"\d+", __version__)],
        wheel=url or WHEEL_NAME,
        cure=_CURE_ONLINE if url else _CURE_BY_HAND,
    )
    folded = {"cellView": "form", "jupyter": {"source_hidden": True}}  # For Colab and for JupyterLab.
    return new_code_cell(source, id="regbook-install", metadata=folded)
