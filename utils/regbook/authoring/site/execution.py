"""Run a page's notebook, and keep its outputs until its code, the package or the data changes."""

import copy
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from regbook.authoring.fingerprint import cached_text, digest
from regbook.authoring.myst import SourceError
from regbook.authoring.scratch import make_work_folder, work_environment
from regbook.errors import RegbookError

SECONDS_PER_CELL = 600
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def execute(
    notebook: NotebookNode, source: Path, files: dict[str, bytes], fingerprint: str, cache: Path
) -> None:
    """Give the code cells their outputs. Any error or warning raises, with its place in `source`."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if not cells:
        return

    def run() -> str:
        # A copy, so that the page has the same bytes whether it was run or read from the cache.
        executed = nbformat.v4.new_notebook(cells=copy.deepcopy(cells))
        _run(executed, source, files)
        if faults := [str(fault) for fault in _faults(executed.cells, source)]:
            raise RegbookError("\n".join(faults))
        return json.dumps([cell.outputs for cell in executed.cells])

    key = digest(fingerprint, repr(files), *(cell.source for cell in cells))
    for cell, outputs in zip(cells, json.loads(cached_text(cache, source.stem, key, run)), strict=True):
        cell.outputs = nbformat.from_dict(outputs)


def line_of(cell: NotebookNode) -> int:
    """The cells that the build adds have no line of their own."""
    return cell.metadata.get("line", 1)


def _run(notebook: NotebookNode, source: Path, files: dict[str, bytes]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "work")
        make_work_folder(folder, files)

        # With no folders to search, the kernel is this Python, whatever kernels the user has registered.
        kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        if os.name == "posix":  # Kernels that start together can race for a TCP port.
            kernel.transport, kernel.ip = "ipc", f"{scratch}/kernel"
        started: list[NotebookNode] = []
        client = NotebookClient(
            notebook,
            km=kernel,
            timeout=SECONDS_PER_CELL,
            allow_errors=True,
            record_timing=False,
            coalesce_streams=True,
            shutdown_kernel="immediate",
            on_cell_execute=lambda cell, cell_index: started.append(cell),
        )
        inline = "module://matplotlib_inline.backend_inline"
        environment = work_environment(IPYTHONDIR=scratch, MPLBACKEND=inline)
        try:
            client.execute(cwd=str(folder), env=environment, cleanup_kc=True, stderr=subprocess.DEVNULL)
        except CellTimeoutError:
            raise SourceError(
                source, line_of(started[-1]), f"this cell ran over {SECONDS_PER_CELL} s."
            ) from None
        except DeadKernelError:
            raise SourceError(source, line_of(started[-1]), "this cell ended Python itself.") from None


def _faults(cells: list[NotebookNode], source: Path) -> Iterator[SourceError]:
    for cell in cells:
        is_claim = "claim" in cell.metadata.get("tags", [])
        for output in cell.outputs:
            if output.get("name") == "stderr":
                yield SourceError(source, line_of(cell), f"this cell warns: {output.text.strip()}")
            elif output.output_type == "error":
                arrow = re.search(r"^-+> *(\d+) (.*)", _COLOUR.sub("", "\n".join(output.traceback)), re.M)
                offset, statement = (int(arrow[1]) - 1, f"\n    {arrow[2]}") if arrow else (0, "")
                problem = f"this {'claim' if is_claim else 'cell'} fails: {output.ename} {output.evalue}"
                yield SourceError(source, line_of(cell) + offset, problem.rstrip() + statement)
                if not is_claim:
                    return  # What follows would fail for want of this cell.
