"""The marker's side of running a notebook: start a process, ask it things, outlive it."""

import builtins
import contextlib
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ols_widgets.assignments.script import Stopped
from ols_widgets.grading.sandbox.launcher import Channel, Launcher
from ols_widgets.grading.sandbox.messages import (
    Begin,
    CallFunction,
    CellRan,
    Failed,
    HideVariable,
    Message,
    ReadVariable,
    Request,
    Returned,
    RunCell,
    RunSelfCheck,
    StatementStarted,
    receive,
    send,
)
from ols_widgets.grading.sandbox.scratch import scratch_folder
from ols_widgets.grading.sandbox.values import Opaque, pack, unpack

MOST_RESTARTS = 5
TIMEOUTS_PER_NOTEBOOK = 10
LONGEST_START = 120  # seconds
LONGEST_SELF_CHECK = 10_000


class Abandoned(BaseException):
    """The notebook cannot be run to its end. No test's `except Exception` may hide this."""


class NoProcess(BaseException):
    """The computer gives no process to run a notebook in, which is no fault of the student's."""


def _raised(failure: Failed) -> Stopped:
    """A function's error, of the same standard class here, so that a test can expect it."""
    known = vars(builtins) | {"LinAlgError": np.linalg.LinAlgError}
    message = f"raised {failure.error}"[:250]
    for name in failure.kinds.split():
        kind = known.get(name)
        if isinstance(kind, type) and issubclass(kind, Exception):
            with contextlib.suppress(TypeError):  # A few classes need more than a message.
                return type(name, (Stopped, kind), {"__str__": Exception.__str__})(message)
    return Stopped(message)


@contextlib.contextmanager
def _cut_after(seconds: float, cut: Callable[[], None]) -> Iterator[threading.Event]:
    """Cut a channel off if the block lasts this long. The event says that it did."""
    late = threading.Event()

    def expire() -> None:
        late.set()
        with contextlib.suppress(OSError):
            cut()

    timer = threading.Timer(seconds, expire)
    timer.start()
    try:
        yield late
    finally:
        timer.cancel()


class Run:
    """One student's notebook as it runs.

    If the process hangs or dies, a new one repeats the work so far, up to the statement at
    fault. So the worst that a statement can do is what an ordinary error there would do.
    """

    def __init__(self, launcher: Launcher, student_id: str, files: dict[str, Path]) -> None:
        self._launcher, self._student_id, self._files = launcher, student_id, files
        self._open = contextlib.ExitStack()
        self._channel: Channel | None = None
        self._history: list[RunCell] = []
        self._restarts = 0
        self._deadline = time.monotonic() + TIMEOUTS_PER_NOTEBOOK * launcher.timeout
        self.broken: dict[str, str] = {}  # What each function did, if it is not to be called again.

    def cell(self, source: str) -> tuple[str, int, str]:
        """Run a cell: the start of its output, the output's length, and what went wrong."""
        if not self._launcher.runs(source):
            return "", 0, ""
        request = RunCell(source)
        try:
            reply = self._ask(request)
        except Stopped as stop:
            return "", 0, str(stop)
        finally:
            self._history.append(request)
        if not isinstance(reply, CellRan):
            return "", 0, "gave a reply that cannot be read"
        return reply.output, reply.length, f"raised {reply.error}" if reply.error else ""

    def __getitem__(self, name: str) -> Any:
        """A variable as plain data. A function stays in its process, and is called there."""
        try:
            value = self._value(ReadVariable(name))
        except Stopped:
            return Opaque("value that cannot be read")
        if isinstance(value, Opaque) and value.kind == "function":
            return lambda *arguments, **keywords: self._value(
                CallFunction(name, pack(arguments), pack(keywords))
            )
        return value

    def hide(self, name: str, hidden: bool) -> None:
        """Take a variable out of the notebook, or put it back."""
        with contextlib.suppress(Stopped):
            self._ask(HideVariable(name, hidden))

    def self_check(self) -> str:
        """What the assignment's last check prints now, or "" if that cannot be had."""
        with contextlib.suppress(Stopped):
            reply = self._ask(RunSelfCheck())
            if isinstance(reply, Returned) and isinstance(reply.value, str):
                return reply.value[:LONGEST_SELF_CHECK]
        return ""

    def close(self) -> None:
        """End the process and remove its folder."""
        self._channel = None
        with contextlib.suppress(ConnectionError):
            self._open.close()

    def _value(self, request: ReadVariable | CallFunction) -> Any:
        name = request.name
        if name in self.broken and isinstance(request, CallFunction):
            raise Stopped(self.broken[name])
        try:
            reply = self._ask(request)
        except Stopped as stop:
            self.broken[name] = str(stop)
            raise
        if isinstance(reply, Failed):
            raise _raised(reply)
        if not isinstance(reply, Returned):
            raise KeyError(name)
        try:
            return unpack(reply.value)
        except Exception as error:
            raise Stopped("gave a value that cannot be read") from error

    def _ask(self, request: Request) -> Message:
        while self._channel is None:
            self._begin()
            with contextlib.suppress(Stopped):
                for earlier in self._history:
                    self._exchange(earlier)
        return self._exchange(request)

    def _begin(self) -> None:
        if self._restarts > MOST_RESTARTS:
            raise Abandoned(f"The notebook hung or died more than {MOST_RESTARTS} times.")
        folder = self._open.enter_context(scratch_folder(self._launcher.scratch))
        for name, path in self._files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, Path(folder, name))
        begin = Begin(folder, self._student_id, self._launcher.memory, None)
        try:
            if confinement := self._launcher.confinement:
                begin.confinement = vars(self._open.enter_context(confinement.for_one_run()))
            self._channel = self._open.enter_context(self._launcher.process(folder))
            reader, writer, cut = self._channel
            with _cut_after(LONGEST_START, cut):
                send(writer, begin)
                reply = receive(reader)
        except (ValueError, OSError) as error:
            reply = Failed(str(error))
        if isinstance(reply, Failed):
            raise NoProcess(f"The process that runs notebooks did not start. {reply.error}")

    def _exchange(self, request: Request) -> Message:
        """Send a request and await its reply. On failure, cut the request short for replays."""
        if time.monotonic() > self._deadline:
            raise Abandoned("The notebook as a whole ran for too long.")
        assert self._channel
        reader, writer, cut = self._channel
        statement = 0
        with _cut_after(self._launcher.timeout, cut) as late:
            try:
                send(writer, request)
                while isinstance(reply := receive(reader), StatementStarted):
                    statement = reply.number
                error = reply.error if isinstance(reply, CellRan | Failed) else ""
                fault = "ran out of memory" if "MemoryError" in error[:20] else ""
            except (OSError, ValueError):
                fault = "killed its Python process"
        if late.is_set():
            fault = f"timed out: it was still running after {self._launcher.timeout:g} seconds"
        if not fault:
            return reply
        if isinstance(request, RunCell):
            request.statements = statement
        self._restarts += 1
        self.close()
        raise Stopped(self._launcher.excess or fault)
