"""An IPython shell that runs cells as a notebook's kernel does, and keeps their outputs in a list."""

import base64
import contextlib
import io
import re
import sys
import traceback
import warnings
from collections.abc import Callable
from numbers import Number
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import UsageError
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from matplotlib.figure import Figure
from traitlets.config import Config

from regbook.checks.answers import encode_answer
from regbook.checks.capture import capture_expressions
from regbook.execution.job import CellError, Limits, Remark, RemarkKind, Step, StepResult
from regbook.execution.outputs import SHOWN_TYPES
from regbook.execution.pictures import png_of
from regbook.execution.stand_ins import ProgramNotAvailable
from regbook.execution.undo import undone_afterwards

_MAY_BE_MAGIC = re.compile(r"[%!?]|^\s*[,;/]")


class CellShell(InteractiveShell):
    limits = Limits()
    result = StepResult()
    text_left = 0
    display_room = 0
    before_statement: Callable[[], bool]  # False ends the cell there.
    _step = Step()
    _skipped = False
    _draws = True
    _last_drawn: Figure | None = None

    def run_step(
        self, step: Step, before_statement: Callable[[], bool] = lambda: True, *, draws: bool = True
    ) -> StepResult:
        self.result, self.before_statement = StepResult(), before_statement
        self._step, self._draws, self._last_drawn = step, draws, None
        self.text_left, self.display_room = self.limits.cell_text, self.limits.notebook_output
        sys.stdout, sys.stderr = _Stream(self, "stdout"), _Stream(self, "stderr")
        with undone_afterwards(self.user_ns, step.source) if step.is_undone else contextlib.nullcontext():
            if step.source:
                self._run_source(step)
            if step.expressions:
                answers = capture_expressions(step.expressions, self.user_ns)
                self.result.answers = {name: encode_answer(value) for name, value in answers.items()}
        return self.result

    def _run_source(self, step: Step) -> None:
        if step.is_test:  # Hooks that rewrite code could drop an `assert`.
            self.ast_transformers.clear()
            self.input_transformers_post.clear()
        outcome = self.run_cell(step.source, store_history=not step.is_test)
        if (error := outcome.error_before_exec or outcome.error_in_exec) is not None:
            self.result.error = self.result.error or CellError(type(error).__name__)
        elif step.is_test:
            self.result.number = _as_number(outcome.result)

    def should_run_async(self, raw_cell: str, **kwargs: Any) -> bool:
        """IPython compiles the cell once more to find out."""
        return ("await" in raw_cell or "async" in raw_cell) and super().should_run_async(raw_cell, **kwargs)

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
        if not self._step.is_test and (reason := _why_skipped(error)):
            self._skipped = True
            self.remark(RemarkKind.SKIPPED, reason)
            return
        # IPython's own tracebacks take longer to draw than most cells take to run.
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith("<ipy")
        ]
        message = "".join(traceback.format_exception_only(error)).strip()[:2000]
        name = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
        line = (frames[0].lineno if frames else None) or 1
        self.result.error = CellError(
            name, message, line, error.errno if isinstance(error, OSError) else None
        )
        lines = [*(f"Line {frame.lineno}: {frame.line}" for frame in frames[-5:]), message]
        self.result.outputs.append({"output_type": "error", "ename": name, "traceback": lines})

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def _format_exception_for_storage(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """IPython would draw a full traceback for its history, which takes half a second."""
        return {}

    def show_warning(self, message: Warning | str, category: type[Warning], *place: Any) -> None:
        self.result.warnings.append(text := f"{category.__name__}: {message}")
        print(text, file=sys.stderr)

    def system(self, cmd: str) -> None:
        self.remark(RemarkKind.PROGRAM, "has a shell command, which has no effect in grading")

    def getoutput(self, cmd: str, *args: Any, **kwargs: Any) -> SList:
        self.system(cmd)
        return SList()

    def ask_exit(self) -> None:
        self.remark(RemarkKind.HARMLESS, "calls `exit()`, which has no effect in grading")

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no window to drive."""

    def remark(self, kind: RemarkKind, text: str) -> None:
        if Remark(kind, text) not in self.result.remarks:
            self.result.remarks.append(Remark(kind, text))

    def draw(self, figure: Figure) -> bytes | None:
        """A cell that ends in its figure would show it twice."""
        is_repeat = figure is self._last_drawn and not figure.stale
        if is_repeat or not self._draws:
            return None
        self._last_drawn, picture = figure, png_of(figure)
        figure.stale = False
        return picture

    def show(self, output_type: str, data: dict[str, Any]) -> None:
        shown = {kind: data[kind] for kind in SHOWN_TYPES if kind in data}
        for kind, content in shown.items():
            if isinstance(content, bytes):
                shown[kind] = base64.b64encode(content).decode()
        shown["text/plain"] = self.within_limit(str(shown.get("text/plain", "")))
        if any(shown.values()) and self.display_room > 0:
            self.display_room -= sum(map(len, shown.values()))
            self.result.outputs.append({"output_type": output_type, "data": shown})

    def within_limit(self, text: str) -> str:
        if len(text) > self.text_left:
            excess = f"printed more than {self.limits.cell_text:,} characters; the rest was cut"
            self.remark(RemarkKind.HARMLESS, excess)
        kept = text[: self.text_left]
        self.text_left -= len(kept)
        return kept


class _Transformers(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> list[str]:
        """To look for magics token by token takes longer than to compile the cell."""
        return super().do_token_transforms(lines) if any(map(_MAY_BE_MAGIC.search, lines)) else lines


def create_shell() -> CellShell:
    config = Config({"HistoryManager": {"enabled": False}, "InteractiveShell": {"colors": "nocolor"}})
    # No HTML: it would run as script in the marker's browser.
    config.DisplayFormatter.active_types = list(SHOWN_TYPES)
    shell = CellShell.instance(config=config, displayhook_class=_ResultHook, display_pub_class=_Publisher)
    shell.input_transformer_manager = _Transformers()
    shell.enable_matplotlib("inline")
    plt.uninstall_repl_displayhook()  # It would draw each figure once more, for a window.
    assert shell.display_formatter
    formatters = shell.display_formatter.formatters
    formatters["image/png"].for_type(Figure, shell.draw)
    formatters["text/plain"].for_type(Figure, lambda figure, printer, is_cycle: None)
    warnings.showwarning = shell.show_warning  # type: ignore[assignment]
    shell.db = {}  # Where magics such as %cd remember things. IPython's own lies outside the sandbox.
    for name in ("pip", "conda", "mamba", "micromamba", "uv", "sx", "system"):
        shell.register_magic_function(lambda line, cell=None: shell.system(line), "line_cell", name)
    for name in ("bash", "sh", "script", "cmd"):
        shell.register_magic_function(lambda line, cell: shell.system(cell), "cell", name)
    shell.register_magic_function(lambda line: None, "line", "matplotlib")
    return shell


def _as_number(value: Any) -> float | None:
    """A test may end in its points. `True` is no score, and `False` is none earned."""
    if isinstance(value, np.ndarray | np.generic) and value.size == 1:
        value = value.item()
    if value is True or not isinstance(value, Number) or isinstance(value, complex):
        return None
    return float(value)  # type: ignore[arg-type]


def _why_skipped(error: BaseException) -> str | None:
    """Some statements fail only because this is not the student's machine. The rest of the cell runs."""
    if isinstance(error, ProgramNotAvailable):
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

    def __init__(self, shell: CellShell, name: str) -> None:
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
        CellShell.instance().show("execute_result", format_dict)


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        CellShell.instance().show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        shell = CellShell.instance()
        shell.result.outputs.clear()
        shell.display_room = shell.limits.notebook_output
