"""The IPython shell in which a student's cells run: a kernel's behaviour, without its drawing."""

import ast
import builtins
import contextlib
import io
import re
import sys
from collections.abc import Callable
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ols_widgets.assignments.assignment import Sitting
from ols_widgets.grading.sandbox.messages import (
    Absent,
    CallFunction,
    CellRan,
    Failed,
    HideVariable,
    Message,
    ReadVariable,
    Ready,
    Reply,
    Returned,
    RunCell,
    RunSelfCheck,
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


class OneImportEach(ast.NodeTransformer):
    """Splits `import a, b`, so that b is imported even if a is absent."""

    def visit_Import(self, node: ast.Import) -> list[ast.Import]:
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]


class Interpreter(InteractiveShell):
    """Answers the marker's requests: run a cell, read or hide a variable, call a function."""

    announce: Callable[[int], None]
    errors: list[BaseException | None]
    hidden: dict[str, object]
    sitting: Sitting
    has_failed_import = False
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
            case HideVariable(name, hidden):
                here, there = self.user_ns, self.hidden
                if not hidden:
                    here, there = there, here
                if name in here:
                    there[name] = here.pop(name)
                return Ready()
            case RunSelfCheck():
                return self._attempt(self._self_check)
        return Failed("not a request")

    def run(self, source: str, statements: int | None = None) -> CellRan:
        """Run a cell, or only its first `statements`, announcing each as it starts."""
        self.started, self.allowed, self.errors = 0, statements, []
        output = Output()
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            result = self.run_cell(source, store_history=True)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        error = result.error_before_exec or next(iter(self.errors), result.error_in_exec)
        return CellRan(output.text, output.length, describe(error))

    def _self_check(self) -> str:
        output = Output()
        with contextlib.redirect_stdout(output):
            for assignment in self.sitting.assignments[-1:]:
                assignment.check()
        return output.text

    def _attempt(self, work: Callable[[], object]) -> Returned | Failed:
        try:
            with self.builtin_trap:
                return Returned(pack(work()))
        except BaseException as error:
            kinds = " ".join(kind.__name__ for kind in type(error).__mro__)
            return Failed(describe(error), kinds)

    async def run_code(self, *args: Any, **kwargs: Any) -> bool:
        if self.allowed is not None and self.started >= self.allowed:
            return True
        self.announce(self.started)
        self.started += 1
        stops = await super().run_code(*args, **kwargs)
        return stops and not self._is_for_want_of_a_module()

    def _is_for_want_of_a_module(self) -> bool:
        """The student had the module, so only the statements that need it are lost here."""
        error = self.errors[-1] if self.errors else None
        self.has_failed_import |= isinstance(error, ImportError)
        return self.has_failed_import and isinstance(error, ImportError | NameError)

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Note the error: laying out a traceback takes longer than a whole notebook."""
        self.errors.append(sys.exception())

    showsyntaxerror = showtraceback

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no window to serve."""

    def ask_exit(self) -> None:
        """As in a notebook that is run unattended, the cells after exit() still count."""


def describe(error: BaseException | None) -> str:
    """An error's type and the start of its message."""
    if error is None:
        return ""
    message = re.sub(r"<ipython-input-[\w-]+>, ", "", str(error))
    return f"{type(error).__name__}: {message}".removesuffix(": ")[:200]


def no_keyboard(prompt: object = "") -> str:
    raise EOFError("input() cannot be used, since nobody is at the keyboard during marking")


def new_interpreter() -> Interpreter:
    """A shell that shows every object as plain text, so that no picture is ever rendered."""
    builtins.input = no_keyboard
    shell = Interpreter.instance(config=Config(HistoryManager={"enabled": False}), colors="nocolor")
    shell.hidden = {}
    shell.ast_transformers.append(OneImportEach())
    formatter: Any = shell.display_formatter
    formatter.active_types = ["text/plain"]
    formatter.mimebundle_formatter.enabled = False
    formatter.ipython_display_formatter.enabled = False
    return shell
