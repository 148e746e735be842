"""An IPython shell that runs cells as a notebook's kernel does, and keeps their outputs in a list."""

import base64
import io
import sys
import traceback
from collections.abc import Callable
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from regbook.grading.execution.job import Limits, StepResult
from regbook.grading.execution.outputs import SHOWN_TYPES
from regbook.grading.execution.stand_ins import NoEffect


class GradingShell(InteractiveShell):
    limits = Limits()
    result = StepResult()
    text_left = 0
    display_room = 0
    before_statement: Callable[[], bool]  # False ends the cell there.
    _skipped = False

    def run_step(self, source: str, *, is_test: bool, before_statement: Callable[[], bool]) -> StepResult:
        self.result, self.before_statement = StepResult(), before_statement
        self.text_left, self.display_room = self.limits.cell_text, self.limits.notebook_output
        sys.stdout, sys.stderr = _Stream(self, "stdout"), _Stream(self, "stderr")
        if is_test:  # Hooks that rewrite code could drop an `assert`.
            self.ast_transformers.clear()
            self.input_transformers_post.clear()
        outcome = self.run_cell(source, store_history=not is_test)
        error = outcome.error_before_exec or outcome.error_in_exec
        self.result.error = self.result.error or (type(error).__name__ if error is not None else None)
        return self.result

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Runs one top-level statement. Returns whether the cell ends there."""
        if not self.before_statement():
            return True
        self._skipped = False
        failed = await super().run_code(code_obj, result, async_=async_)
        if self._skipped and result is not None:
            result.error_in_exec = None
        return failed and not self._skipped

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        error = (exc_tuple or sys.exc_info())[1] or RuntimeError()
        if remark := _why_skipped(error):
            self._skipped = True
            self.remark(remark)
            return
        # IPython's own tracebacks take longer to draw than most cells take to run.
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith("<ipy")
        ]
        lines = [f"Line {frame.lineno}: {frame.line}" for frame in frames[-5:]]
        lines.append("".join(traceback.format_exception_only(error)).strip()[:2000])
        self.result.error = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
        self.result.outputs.append({"output_type": "error", "ename": self.result.error, "traceback": lines})

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def system(self, cmd: str) -> None:
        self.remark("has a shell command, which has no effect in grading")

    def getoutput(self, cmd: str, *args: Any, **kwargs: Any) -> SList:
        self.system(cmd)
        return SList()

    def ask_exit(self) -> None:
        self.remark("calls `exit()`, which has no effect in grading")

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no window to drive."""

    def remark(self, text: str) -> None:
        if text not in self.result.remarks:
            self.result.remarks.append(text)

    def show(self, output_type: str, data: dict[str, Any]) -> None:
        shown = {kind: data[kind] for kind in SHOWN_TYPES if kind in data}
        for kind, content in shown.items():
            if isinstance(content, bytes):
                shown[kind] = base64.b64encode(content).decode()
        shown["text/plain"] = self.within_limit(str(shown.get("text/plain", "")))
        if any(shown.values()) and self.display_room > 0:
            self.display_room -= len(str(shown))
            self.result.outputs.append({"output_type": output_type, "data": shown})

    def within_limit(self, text: str) -> str:
        if len(text) > self.text_left:
            self.remark(f"printed more than {self.limits.cell_text:,} characters; the rest was cut")
        kept = text[: self.text_left]
        self.text_left -= len(kept)
        return kept


def create_shell() -> GradingShell:
    config = Config({"HistoryManager": {"enabled": False}, "InteractiveShell": {"colors": "nocolor"}})
    # No HTML: it would run as script in the marker's browser.
    config.DisplayFormatter.active_types = list(SHOWN_TYPES)
    shell = GradingShell.instance(config=config, displayhook_class=_ResultHook, display_pub_class=_Publisher)
    shell.enable_matplotlib("inline")
    shell.db = {}  # Where magics such as %cd remember things. IPython's own lies outside the sandbox.
    for name in ("pip", "conda", "mamba", "micromamba", "uv", "sx", "system"):
        shell.register_magic_function(lambda line, cell=None: shell.system(line), "line_cell", name)
    for name in ("bash", "sh", "script", "cmd"):
        shell.register_magic_function(lambda line, cell: shell.system(cell), "cell", name)
    shell.register_magic_function(lambda line: None, "line", "matplotlib")
    return shell


def _why_skipped(error: BaseException) -> str | None:
    """Some statements fail only because this is not the student's machine. The rest of the cell runs."""
    if isinstance(error, NoEffect):
        return "starts a program, which has no effect in grading"
    if isinstance(error, UsageError):
        return "has a magic command that is unknown here and was skipped"
    if isinstance(error, ModuleNotFoundError):
        return f"needs the module `{error.name}`, which is not installed here; that statement was skipped"
    is_chdir = any("chdir(" in (frame.line or "") for frame in traceback.extract_tb(error.__traceback__))
    if isinstance(error, OSError) and is_chdir:
        return "changes to a folder that does not exist here; that statement was skipped"
    return None


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: GradingShell, name: str) -> None:
        self._shell, self.name = shell, name

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        outputs = self._shell.result.outputs
        if kept := self._shell.within_limit(text):
            if not outputs or outputs[-1].get("name") != self.name:
                outputs.append({"output_type": "stream", "name": self.name, "text": ""})
            outputs[-1]["text"] += kept
        return len(text)


class _ResultHook(DisplayHook):
    def write_output_prompt(self) -> None:
        """A notebook has no `Out[1]:` in its text."""

    def finish_displayhook(self) -> None:
        self._is_active = False

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        GradingShell.instance().show("execute_result", format_dict)


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        GradingShell.instance().show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        shell = GradingShell.instance()
        shell.result.outputs.clear()
        shell.display_room = shell.limits.notebook_output
