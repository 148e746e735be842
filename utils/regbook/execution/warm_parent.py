"""A process that has imported the libraries and forks a child for each notebook.

It never sees a submission or a key, so no child inherits one.
"""

import contextlib
import ctypes
import gc
import json
import os
import shutil
import signal
import socket
import sys
import traceback
from pathlib import Path
from typing import Any, NoReturn

from regbook.errors import RegbookError
from regbook.execution import preload, sandbox
from regbook.execution.child import serve, silence_standard_streams
from regbook.execution.job import Limits, Preload
from regbook.execution.shell import CellShell, create_shell
from regbook.execution.stand_ins import install_stand_ins
from regbook.execution.warm_up import warm_up

_PR_SET_PDEATHSIG = 1


def main(control: socket.socket) -> None:
    gc.disable()  # Imports leave next to no garbage, and looking for it takes a good part of their time.
    if not sandbox.why_unavailable():
        sandbox.prepare()
    shell = create_shell()
    warm_up(shell)
    install_stand_ins(shell)
    sys.stderr = sys.__stderr__
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # Children are reaped as they end.
    while True:
        message, descriptors, _, _ = socket.recv_fds(control, 2**17, 1)
        if not message:
            return
        if not descriptors:  # Only asked whether it lives.
            control.send(b"!")
            continue
        request = json.loads(message)
        wanted = Preload(tuple(request["modules"]), tuple(request["calls"]), request["edition"])
        os.environ["REGBOOK_DATA"] = request["data_folder"] or ""
        preload.load(wanted, request["data_folder"])
        gc.freeze()  # What the collector leaves alone stays in pages that are shared with the children.
        if os.fork() == 0:
            control.close()
            _become_child(shell, request, socket.socket(fileno=descriptors[0]))
        os.close(descriptors[0])
        control.send(b"!")


def _become_child(shell: CellShell, request: dict[str, Any], channel: socket.socket) -> NoReturn:
    try:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        silence_standard_streams()
        gc.set_threshold(50_000)  # A notebook is short-lived, and frequent collections find little.
        gc.enable()
        scratch = Path(request["scratch"])
        if request["sandbox"]:
            data_files, secrets = ([*map(Path, request[name])] for name in ("data_files", "secrets"))
            sandbox.confine(scratch, data_files, secrets, Limits(**request["limits"]))
        serve(shell, scratch, channel.makefile("rb"), channel.makefile("wb"))
    except BaseException as error:
        cause = str(error) if isinstance(error, RegbookError) else traceback.format_exc()
        channel.sendall(json.dumps({"failure": cause}).encode() + b"\n")
    finally:
        os._exit(1)


if __name__ == "__main__":
    scratch_root = Path.cwd()
    try:
        with contextlib.suppress(ConnectionError):
            main(socket.socket(fileno=int(sys.argv[1])))
    finally:  # Also when the grader was killed and cannot tidy up.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.killpg(0, signal.SIGTERM)
        shutil.rmtree(scratch_root, ignore_errors=True)
        os._exit(0)
