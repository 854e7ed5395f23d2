"""Choosing a way to confine, by trying each on a file, a listener and a process of our own."""

import os
import socket
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np

from ols_widgets.errors import DataError
from ols_widgets.grading.sandbox.confine import Confinement, Way, readable_paths
from ols_widgets.grading.sandbox.scratch import scratch_folder

WAYS = list(Way)
_HELD = "held"


class Unconfinable(DataError):
    """No way to confine works here. The message says why each failed."""


def proven_confinement(private: Iterable[Path]) -> Confinement:
    """The best confinement that is seen to work here, with `private` out of its reach."""
    if sys.platform != "linux":
        raise Unconfinable("Confinement needs Linux.")
    hidden = [path.resolve() for path in private]
    readable, faults = readable_paths(hidden), {}
    for way in WAYS:
        confinement = Confinement(way, readable, list(map(str, hidden)))
        faults[way] = _probe(confinement)
        if faults[way] == _HELD:
            return confinement
    faults.pop(Way.USER_WITH_MOUNTS, None)  # The plain user's fault is the one to mend.
    raise Unconfinable(" ".join(f"{way}: {fault}." for way, fault in faults.items()))


def confinement_if_any(private: Iterable[Path]) -> Confinement | None:
    """For the instructor's own code, which may also run where nothing can confine it."""
    try:
        return proven_confinement(private)
    except Unconfinable:
        return None


def _probe(confinement: Confinement) -> str:
    """What a copy of this process reports once it has shut itself in."""
    try:
        with (
            scratch_folder() as scratch,
            scratch_folder(scratch) as inside,
            scratch_folder(scratch) as outside,
            confinement.for_one_run() as ready,
            socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener,
        ):
            listener.bind(f"\0{Path(scratch).name}")  # a name that no file's permissions guard
            marker = Path(outside, "marker")
            marker.touch()
            return _in_a_fork(lambda: _try_out(ready, inside, marker, listener.getsockname()))
    except OSError as error:
        return error.strerror or str(error)


def _in_a_fork(work: Callable[[], str]) -> str:
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.write(writing, os.fsencode(work()))
        except OSError as error:
            os.write(writing, os.fsencode(error.strerror or str(error)))
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as report:
        said = os.fsdecode(report.read())
    os.waitpid(child, 0)
    return said or "the probe was killed"


def _try_out(confinement: Confinement, folder: str, marker: Path, address: bytes) -> str:
    parent, datagram = os.getppid(), (socket.AF_UNIX, socket.SOCK_DGRAM)
    confinement.enter(folder)
    forbidden: dict[str, Callable[[], object]] = {
        "read a file outside": marker.read_bytes,
        "write a file outside": lambda: marker.write_bytes(b"."),
        "change a file's permissions": lambda: marker.chmod(0o666),
        "open a socket": lambda: socket.socket(*datagram).sendto(b".", address),
        "reach a listener": lambda: socket.socketpair(*datagram)[0].sendto(b".", address),
        "signal another process": lambda: os.kill(parent, 0),
    }
    for path in confinement.private:
        forbidden[f"open {path}"] = partial(os.open, path, os.O_RDONLY)
    needed: dict[str, Callable[[], object]] = {
        f"read {Path(module).parent}": Path(module).read_bytes
        for module in (os.__file__, np.__file__, __file__)
    }
    needed[f"write in {folder}"] = Path(folder, "own").touch
    faults = [f"it could {what}" for what, action in forbidden.items() if _works(action)]
    faults += [f"it could not {what}" for what, action in needed.items() if not _works(action)]
    return faults[0] if faults else _HELD


def _works(action: Callable[[], object]) -> bool:
    try:
        action()
    except OSError:
        return False
    return True
