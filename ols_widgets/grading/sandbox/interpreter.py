"""The IPython shell in which a student's cells run: a kernel's behaviour, without its drawing."""

import builtins
import contextlib
import io
import sys
from collections.abc import Callable
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ols_widgets.grading.sandbox.messages import (
    Absent,
    CallFunction,
    CellRan,
    Failed,
    Message,
    ReadVariable,
    Reply,
    Returned,
    RunCell,
)
from ols_widgets.grading.sandbox.values import pack, unpack

LONGEST_OUTPUT = 10_000


class Output(io.TextIOBase):
    """Keeps the start of what a cell prints, and counts the rest."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.text, self.length = "", 0

    def write(self, text: str) -> int:
        if self.length < LONGEST_OUTPUT:
            self.text += text[: LONGEST_OUTPUT - self.length]
        self.length += len(text)
        return len(text)


class Interpreter(InteractiveShell):
    """Answers the marker's three requests: run a cell, read a variable, call a function."""

    announce: Callable[[int], None]
    error: BaseException | None
    system = InteractiveShell.system_raw  # The default needs a terminal device.

    def answer(self, request: Message) -> Reply:
        match request:
            case RunCell(source, statements):
                return self.run(source, statements)
            case ReadVariable(name) if name not in self.user_ns:
                return Absent()
            case ReadVariable(name):
                return self._attempt(lambda: self.user_ns[name])
            case CallFunction(name, arguments, keywords):
                return self._attempt(
                    lambda: self.user_ns[name](*unpack(arguments), **unpack(keywords))
                )
        return Failed("not a request")

    def run(self, source: str, statements: int | None = None) -> CellRan:
        """Run a cell, or only its first `statements`, announcing each as it starts."""
        self.started, self.allowed, self.error = 0, statements, None
        output = Output()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            result = self.run_cell(source, store_history=True)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        error = result.error_before_exec or result.error_in_exec or self.error
        return CellRan(output.text, output.length, describe(error))

    def _attempt(self, work: Callable[[], object]) -> Returned | Failed:
        try:
            with self.builtin_trap:
                return Returned(pack(work()))
        except BaseException as error:
            return Failed(describe(error))

    async def run_code(self, *args: Any, **kwargs: Any) -> bool:
        if self.allowed is not None and self.started >= self.allowed:
            return True
        self.announce(self.started)
        self.started += 1
        return await super().run_code(*args, **kwargs)

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Note the error: laying out a traceback takes longer than a whole notebook."""
        self.error = sys.exception()

    showsyntaxerror = showtraceback

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no window to serve."""

    def ask_exit(self) -> None:
        """As in a notebook that is run unattended, the cells after exit() still count."""


def describe(error: BaseException | None) -> str:
    """An error's type and the start of its message."""
    return f"{type(error).__name__}: {error}".removesuffix(": ")[:200] if error else ""


def no_keyboard(prompt: object = "") -> str:
    raise EOFError("input() cannot be used, since nobody is at the keyboard during marking")


def new_interpreter() -> Interpreter:
    """A shell that shows every object as plain text, so that no picture is ever rendered."""
    builtins.input = no_keyboard
    shell = Interpreter.instance(config=Config(HistoryManager={"enabled": False}), colors="nocolor")
    formatter: Any = shell.display_formatter
    formatter.active_types = ["text/plain"]
    formatter.mimebundle_formatter.enabled = False
    formatter.ipython_display_formatter.enabled = False
    return shell
