"""The student's process: it takes one request a line and answers in JSON.

Run as a module, it starts cold and unconfined. That is `--no-sandbox`, which needs no fork.
"""

import itertools
import json
import os
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import numpy as np

from regbook.checks.answers import encode_answer
from regbook.checks.capture import capture_expressions
from regbook.grading.execution.job import StepResult
from regbook.grading.execution.shell import GradingShell, create_shell
from regbook.grading.execution.stand_ins import install_stand_ins


def serve(shell: GradingShell, scratch: Path, requests: BinaryIO, replies: BinaryIO) -> NoReturn:
    def send(message: dict[str, Any]) -> bool:
        replies.write(json.dumps(message).encode() + b"\n")
        replies.flush()
        return True

    def answer(request: dict[str, Any]) -> StepResult:
        if "expressions" in request:
            answers = capture_expressions(request["expressions"], shell.user_ns)
            return StepResult(answers={name: encode_answer(value) for name, value in answers.items()})
        numbers = itertools.count()

        def before_statement() -> bool:
            # Should this statement end the process, the next one runs the cell up to here.
            number = next(numbers)
            return number < request["statements"] and send({"statement": number})

        return shell.run_step(
            request["source"], is_test=request["is_test"], before_statement=before_statement
        )

    _move_into(scratch)
    install_stand_ins()
    np.random.seed()  # A fork starts with its parent's state; a fresh kernel does not.
    send({"ready": True})
    for line in requests:
        request = json.loads(line)
        send({"token": request["token"], **vars(answer(request))})
    os._exit(0)


def silence_standard_streams() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    os.close(null)


def _move_into(scratch: Path) -> None:
    os.chdir(scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
    sys.path.append("")  # A student's own module can be imported, and cannot shadow a library.


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


if __name__ == "__main__":
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    cold_shell = create_shell()
    silence_standard_streams()
    threading.Thread(target=_end_with_parent, args=[os.getppid()], daemon=True).start()
    serve(cold_shell, Path.cwd(), *pipes)
