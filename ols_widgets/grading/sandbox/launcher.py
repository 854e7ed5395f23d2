"""Starting the processes in which students' code runs, each with a bare environment."""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import ols_widgets
from ols_widgets.grading.sandbox import limits
from ols_widgets.grading.sandbox.confine import Confinement

SLOW_IMPORTS = {
    "plot": "matplotlib.pyplot",
    "scipy": "scipy.stats",
    "seaborn": "seaborn",
    "sklearn": "sklearn.linear_model",
    "statsmodels": "statsmodels.api",
}
_ONLY_A_WIDGET = re.compile(r"ols\.[A-Z]\w+\((?:(?!:=)[^\n;])*\)")
# A process's replies, its requests, and a function that cuts both off from any thread.
Channel = tuple[IO[bytes], IO[bytes], Callable[[], None]]


@dataclass
class Launcher:
    """Starts students' processes, one at a time. `confinement` is None to leave them free.

    `excess` says what the last one had too much of, if it was ended for that. Unless it
    `draws`, a cell that only opens a widget is passed over, since nobody is there to see it.
    """

    scratch: str
    confinement: Confinement | None
    timeout: float
    preload: list[str] = field(default_factory=list)
    forking: bool = sys.platform == "linux"
    memory: int = limits.MEMORY
    draws: bool = False
    excess: str = ""
    _control: socket.socket | None = None
    _server: subprocess.Popen[bytes] | None = None  # what forks the others

    def __enter__(self) -> "Launcher":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End the process that forks the others. It starts again if it is needed."""
        if self._control:
            self._control.close()
        if self._server:
            self._server.wait()
        self._control = self._server = None

    def start_as_a_fork(self) -> None:
        """Make what forks the others from this process, which saves importing everything twice.

        Students' code can then read all that this process has held so far, and its environment.
        """
        self._control, far = socket.socketpair()
        environment = self._environment()
        with far:
            if os.fork() != 0:
                return
            try:
                os.dup2(far.fileno(), 0)
                self._control.close()
                far.close()
                os.environ.update(environment)
                from ols_widgets.grading.sandbox import child

                child.main(self.preload)
            except Exception:
                traceback.print_exc()
            finally:
                os._exit(0)

    def runs(self, source: str) -> bool:
        return self.draws or not _ONLY_A_WIDGET.fullmatch(source.strip())

    def prepare_for(self, sources: Iterable[str]) -> None:
        """Import once, before forking, the slow libraries that these cells are going to use."""
        text = "\n".join(filter(self.runs, set(sources)))
        self.preload = [module for word, module in SLOW_IMPORTS.items() if word in text]
        self.preload += [f"ols_widgets:{name}" for name in dir(ols_widgets) if f".{name}(" in text]

    @contextlib.contextmanager
    def process(self, folder: str) -> Iterator[Channel]:
        """A fresh process that is to work in `folder`, and ends with the block."""
        if not self.forking:
            with self._start(["--once"], subprocess.PIPE, subprocess.PIPE) as process:
                assert process.stdout and process.stdin
                try:
                    yield process.stdout, process.stdin, process.kill
                finally:
                    process.kill()
            return
        if self._server and self._server.poll() is not None:
            self.close()
        if self._control is None:
            self._control, far = socket.socketpair()
            with far:
                self._server = self._start(self.preload, far.fileno(), subprocess.DEVNULL)
        self.excess = ""
        near, far = socket.socketpair()
        with far:
            order = json.dumps([self.memory, folder]).encode()
            socket.send_fds(self._control, [order], [far.fileno()])
        try:
            with near, near.makefile("rb") as reader, near.makefile("wb") as writer:
                yield reader, writer, lambda: near.shutdown(socket.SHUT_RDWR)
        finally:
            self._control.send(b".")
            self.excess = self._control.recv(200).decode().removesuffix(".")

    def _environment(self) -> dict[str, str]:
        single = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS")
        environment = {
            **dict.fromkeys((*single, "MALLOC_ARENA_MAX", "PYTHONUTF8"), "1"),
            **dict.fromkeys(("HOME", "USERPROFILE"), tempfile.mkdtemp(dir=self.scratch)),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
            "PYTHONPATH": os.pathsep.join(path for path in sys.path if Path(path).is_absolute()),
            "USER": "student",
            "MPLBACKEND": "agg",
            "SYSTEMROOT": os.environ.get("SYSTEMROOT", ""),  # Windows' Python needs it to start.
        }
        if set(self.preload) & set(SLOW_IMPORTS.values()):
            import matplotlib

            environment["MPLCONFIGDIR"] = matplotlib.get_cachedir()  # Saves listing the fonts.
        return environment

    def _start(self, arguments: list[str], stdin: int, stdout: int) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-m", "ols_widgets.grading.sandbox.child", *arguments]
        return subprocess.Popen(
            command,
            stdin=stdin,
            stdout=stdout,
            env=self._environment(),
            cwd=self.scratch,
            start_new_session=True,
        )
