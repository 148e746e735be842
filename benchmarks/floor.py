"""The floor for grading.py: seconds to run each notebook's own cells in a warm fork, and nothing else.

No start-up, sandbox, checks, gradebook or feedback. Figures are drawn, as running a cell does that.
"""

import gc
import json
import os
import sys
import time
from pathlib import Path

from regbook.grading.execution.shell import create_shell


def code_of(path: Path) -> list[str]:
    sources = [
        "".join(cell["source"])
        for cell in json.loads(path.read_bytes())["cells"]
        if cell["cell_type"] == "code"
    ]
    return [source for source in sources[1:] if not source.startswith(("regbook.check", "regbook.progress"))]


def main(folder: Path, cores: int) -> None:
    notebooks = [code_of(path) for path in sorted(folder.iterdir())]
    shell = create_shell()

    def run(cells: list[str]) -> None:
        for source in cells:
            shell.run_step(source, is_test=False, before_statement=lambda: True)

    run(notebooks[0])  # Warms every import and cache that the work needs.
    shell.reset()
    gc.freeze()
    started = time.perf_counter()
    for number, cells in enumerate(notebooks):
        if number >= cores:
            os.wait()
        if os.fork() == 0:
            run(cells)
            os._exit(0)
    for _ in range(cores):
        os.wait()
    print(time.perf_counter() - started, file=sys.__stdout__)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
