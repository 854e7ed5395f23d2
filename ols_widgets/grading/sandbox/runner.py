"""The marker's side of running a notebook: start a process, ask it things, outlive it."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import ols_widgets
from ols_widgets.assignments.script import Stopped
from ols_widgets.grading.sandbox.messages import (
    Begin,
    CallFunction,
    CellRan,
    Failed,
    Message,
    ReadVariable,
    Request,
    Returned,
    RunCell,
    StatementStarted,
    receive,
    send,
)
from ols_widgets.grading.sandbox.values import Opaque, pack, unpack

MOST_RESTARTS = 5
TIMEOUTS_PER_NOTEBOOK = 10
SLOW_IMPORTS = {
    "plot": "matplotlib.pyplot",
    "scipy": "scipy.stats",
    "seaborn": "seaborn",
    "sklearn": "sklearn.linear_model",
    "statsmodels": "statsmodels.api",
}
# A process's replies, its requests, and a function that cuts both off from any thread.
Channel = tuple[IO[bytes], IO[bytes], Callable[[], None]]


@contextlib.contextmanager
def scratch_folder(parent: str | None = None) -> Iterator[str]:
    """A temporary folder. Whatever a notebook leaves in it, clearing it away never fails."""
    folder = tempfile.mkdtemp(dir=parent)
    try:
        yield folder
    finally:
        with contextlib.suppress(RecursionError):
            shutil.rmtree(folder, ignore_errors=True)


@dataclass
class Launcher:
    """Starts students' processes, one at a time. `readable` is None to leave them unconfined."""

    scratch: str
    readable: list[str] | None
    timeout: float
    preload: list[str] = field(default_factory=list)
    forking: bool = sys.platform == "linux"
    _control: socket.socket | None = None

    def __enter__(self) -> "Launcher":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._control:
            self._control.close()
            self._server.wait()

    def prepare_for(self, sources: Iterable[str]) -> None:
        """Import once, before forking, the slow libraries that these cells are going to use."""
        text = "\n".join(set(sources))
        self.preload = [module for word, module in SLOW_IMPORTS.items() if word in text]
        self.preload += [f"ols_widgets:{name}" for name in dir(ols_widgets) if f".{name}(" in text]

    @contextlib.contextmanager
    def process(self) -> Iterator[Channel]:
        """A fresh process, which ends with the block."""
        if not self.forking:
            with self._start(["--once"], subprocess.PIPE, subprocess.PIPE) as process:
                assert process.stdout and process.stdin
                try:
                    yield process.stdout, process.stdin, process.kill
                finally:
                    process.kill()
            return
        if self._control is None:
            self._control, far = socket.socketpair()
            with far:
                self._server = self._start(self.preload, far.fileno(), subprocess.DEVNULL)
        near, far = socket.socketpair()
        with far:
            socket.send_fds(self._control, [b"."], [far.fileno()])
        try:
            with near, near.makefile("rb") as reader, near.makefile("wb") as writer:
                yield reader, writer, lambda: near.shutdown(socket.SHUT_RDWR)
        finally:
            self._control.send(b".")
            self._control.recv(1)

    def _start(self, arguments: list[str], stdin: int, stdout: int) -> subprocess.Popen[bytes]:
        import matplotlib

        single = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS")
        environment = {
            **dict.fromkeys((*single, "MALLOC_ARENA_MAX", "PYTHONUTF8"), "1"),
            **dict.fromkeys(("HOME", "USERPROFILE"), tempfile.mkdtemp(dir=self.scratch)),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
            "PYTHONPATH": os.pathsep.join(path for path in sys.path if Path(path).is_absolute()),
            "USER": "student",
            "MPLBACKEND": "agg",
            "MPLCONFIGDIR": matplotlib.get_cachedir(),  # Saves listing the fonts again.
            "SYSTEMROOT": os.environ.get("SYSTEMROOT", ""),  # Windows' Python needs it to start.
        }
        command = [sys.executable, "-P", "-m", "ols_widgets.grading.sandbox.child", *arguments]
        return subprocess.Popen(
            command,
            stdin=stdin,
            stdout=stdout,
            env=environment,
            cwd=self.scratch,
            start_new_session=True,
        )


class Abandoned(BaseException):
    """No process can be had for this notebook. No test's `except Exception` may hide this."""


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
            raise Stopped(f"raised {reply.error}"[:250])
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
        try:
            reader, writer, _ = self._channel = self._open.enter_context(self._launcher.process())
            send(writer, Begin(folder, self._student_id, self._launcher.readable))
            reply = receive(reader)
        except (ValueError, OSError) as error:
            reply = Failed(str(error))
        if isinstance(reply, Failed):
            raise Abandoned(f"The process that runs notebooks did not start. {reply.error}")

    def _exchange(self, request: Request) -> Message:
        """Send a request and await its reply. On failure, cut the request short for replays."""
        if time.monotonic() > self._deadline:
            raise Abandoned("The notebook as a whole ran for too long.")
        assert self._channel
        reader, writer, cut = self._channel
        late = threading.Event()

        def expire() -> None:
            late.set()
            with contextlib.suppress(OSError):
                cut()

        timer = threading.Timer(self._launcher.timeout, expire)
        timer.start()
        statement = 0
        try:
            send(writer, request)
            while isinstance(reply := receive(reader), StatementStarted):
                statement = reply.number
            error = reply.error if isinstance(reply, CellRan | Failed) else ""
            fault = "ran out of memory" if "MemoryError" in error[:20] else ""
        except (OSError, ValueError):
            fault = "killed its Python process"
        finally:
            timer.cancel()
        if late.is_set():
            fault = f"timed out: it was still running after {self._launcher.timeout:g} seconds"
        if not fault:
            return reply
        if isinstance(request, RunCell):
            request.statements = statement
        self._restarts += 1
        self.close()
        raise Stopped(fault)
