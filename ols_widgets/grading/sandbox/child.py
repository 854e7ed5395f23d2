"""The program that runs students' code: `python -m ols_widgets.grading.sandbox.child [MODULE ...]`.

It starts afresh, with a bare environment, so it has never held the key. On Linux it does the
slow imports once and forks a copy of itself for each notebook; the original reads no notebook.
Elsewhere it runs one notebook and ends.
"""

import contextlib
import gc
import json
import os
import pkgutil
import select
import signal
import socket
import sys
import tempfile
import warnings
from typing import IO

import numpy as np
import psutil

from ols_widgets.assignments.assignment import being_marked
from ols_widgets.grading.sandbox import limits, linux
from ols_widgets.grading.sandbox.confine import Confinement
from ols_widgets.grading.sandbox.interpreter import Interpreter, new_interpreter
from ols_widgets.grading.sandbox.messages import (
    Begin,
    Failed,
    Ready,
    StatementStarted,
    receive,
    send,
)

LONGEST_ORDER = 2**15
# Whatever pandas, NumPy and IPython set up on first use is then done before the fork.
WARM_UP = """
import numpy as np, ols_widgets as ols
data = ols.load("trees").iloc[[0, 1, 2, 3]]
fit = ols.regress(data, "WEIGHT", ["DBH"])
fit.p, fit.e, fit.leverage, np.linalg.inv(np.eye(2)), repr(data)
"""


def obey(shell: Interpreter, reader: IO[bytes], writer: IO[bytes]) -> None:
    """Move into the student's folder, shut the door, and answer requests until they end."""
    quiet = os.open(os.devnull, os.O_RDWR)
    for standard_stream in range(3):
        os.dup2(quiet, standard_stream)
    job = receive(reader)
    assert isinstance(job, Begin)
    os.chdir(job.folder)
    os.environ.pop("MPLCONFIGDIR", None)
    os.environ.update(dict.fromkeys(("HOME", "TMPDIR"), job.folder))
    tempfile.tempdir = job.folder
    sys.path.insert(0, job.folder)
    np.random.seed()  # noqa: NPY002
    shell.user_ns["STUDENT_ID"] = job.student_id  # in case its cell was deleted
    shell.announce = lambda statement: send(writer, StatementStarted(statement))
    try:
        if sys.platform == "linux":
            limits.limit_this_process(job.memory)
        if job.confinement is not None:
            Confinement(**job.confinement).enter(job.folder)
    except OSError as error:
        send(writer, Failed(f"Confinement failed: {error}."))
        return
    send(writer, Ready())
    with being_marked(job.student_id) as shell.sitting:
        while True:
            send(writer, shell.answer(receive(reader)))


def serve(shell: Interpreter, control: socket.socket) -> None:
    """Fork for each channel that arrives. At the next byte, end all that the fork started.

    With a channel come the memory and the folder to watch. The reply to the byte is a full stop,
    after what the fork had too much of, if it was ended for that.
    """
    with contextlib.suppress(OSError):  # Orphans stay our descendants, but not in an old gVisor.
        linux.call("prctl", linux.SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    shell.announce = lambda statement: None
    shell.run(WARM_UP)
    gc.freeze()  # first, or the reset would search all that was imported for garbage
    shell.reset()
    gc.enable()
    while True:
        order, channels, *_ = socket.recv_fds(control, LONGEST_ORDER, 1)
        if not channels:
            return
        if (fork := os.fork()) == 0:
            try:
                control.detach()  # It is standard input, which obey() replaces.
                os.setsid()
                obey(shell, os.fdopen(os.dup(channels[0]), "rb"), os.fdopen(channels[0], "wb"))
            finally:
                os._exit(0)
        os.close(channels[0])
        memory, folder = json.loads(order)
        excess = ""
        while not excess and not select.select([control], [], [], limits.WATCH_EVERY)[0]:
            excess = limits.excess(folder, memory)
        end_descendants(fork)
        control.recv(1)
        control.send(f"{excess}.".encode())


def end_descendants(fork: int) -> None:
    """Kill the fork's group, and then any that left it, until none is left to start another."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(fork, signal.SIGKILL)
    os.kill(fork, signal.SIGKILL)  # It may have had no time to begin its group.
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
            while os.waitpid(-1, os.WNOHANG)[0]:  # It raises once there are no children.
                pass
            for process in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()


def main(arguments: list[str]) -> None:
    warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
    shell = new_interpreter()
    if arguments == ["--once"]:
        obey(shell, os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
        return
    for module in arguments:
        with contextlib.suppress(ImportError):
            pkgutil.resolve_name(module)
    with contextlib.suppress(ConnectionError):
        serve(shell, socket.socket(fileno=0))


if __name__ == "__main__":
    main(sys.argv[1:])
