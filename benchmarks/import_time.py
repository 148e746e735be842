"""Time what regbook adds to a notebook's imports, as a share of importing pandas and statsmodels.

    python benchmarks/import_time.py [RUNS]

Each run is a new Python that has loaded IPython, as a kernel has. The target is under 10%.
"""

import json
import statistics
import subprocess
import sys

PEER = "import pandas, statsmodels.api"
STEPS = [PEER, "import regbook", "regbook.start, regbook.check", "regbook.load_counties"]
TIMER = """
import json, sys, time, IPython.display
seconds = []
for step in sys.argv[1:]:
    start = time.process_time()
    exec(step)
    seconds.append(time.process_time() - start)
print(json.dumps(seconds))
"""


def timed_run() -> list[float]:
    """The CPU seconds of each step."""
    return json.loads(subprocess.check_output([sys.executable, "-c", TIMER, *STEPS]))


def main(runs: str = "7") -> None:
    timed_run()  # Writes the bytecode.
    medians = [statistics.median(step) for step in zip(*(timed_run() for _ in range(int(runs))), strict=True)]
    print(f"Median of {runs} runs, each step after those above it\n{'':32}{'CPU ms':>8}{'share':>9}")
    for step, seconds in zip(STEPS, medians, strict=True):
        print(f"{step:32}{1000 * seconds:8.1f}{seconds / medians[0]:9.2%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
