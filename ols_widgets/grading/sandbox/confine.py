"""Shutting a student's process in: by Landlock or by a spare user, and under one filter."""

import contextlib
import os
import site
import struct
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

import numpy as np

from ols_widgets.grading.sandbox import calls, landlock, linux, users
from ols_widgets.shipped import PACKAGE, shipped

SYSTEM = (
    "/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/share/fonts /usr/share/zoneinfo "
    "/etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /dev/zero /proc/cpuinfo "
    "/proc/meminfo"
)


class Way(StrEnum):
    """How to confine, the best first. A spare user is shown few files where root may mount."""

    LANDLOCK = "Landlock"
    USER_WITH_MOUNTS = "A spare user with its own mounts"
    USER = "A spare user"


@dataclass(frozen=True)
class Confinement:
    """A way to confine, what Python needs to read, and what must be out of reach."""

    way: str
    readable: list[str]
    private: list[str]
    user: int = 0

    @contextlib.contextmanager
    def for_one_run(self) -> Iterator["Confinement"]:
        """This confinement, with a user of its own if it needs one."""
        if self.way == Way.LANDLOCK:
            yield self
            return
        if os.geteuid() != 0:
            raise OSError("it needs root")
        with users.spare_user() as user:
            yield replace(self, user=user)

    def enter(self, folder: str) -> None:
        """For good: work in `folder`, and reach no private file, network or other process."""
        linux.call("prctl", linux.SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        if self.way == Way.LANDLOCK:
            may_signal = landlock.restrict(self.readable, folder)
        else:
            if self.way == Way.USER_WITH_MOUNTS:
                users.show_only(self.readable, folder)
            users.become(self.user, folder)
            may_signal = True  # Its signals reach only its own processes.
        if self.way == Way.USER:
            users.require_closed(self.private)
        linux.call("capset", struct.pack("Ii", 0x20080522, 0), bytes(24))  # Root keeps no powers.
        calls.restrict(may_signal)


def readable_paths(private: Iterable[Path]) -> list[str]:
    """What Python and its libraries are made of, less any private path that lies among them.

    The package's own folder is listed, never its parent: that may be a checkout with the sources.
    """
    roots = [*SYSTEM.split(), *site.getsitepackages(), site.getusersitepackages()]
    for prefix in (sys.prefix, sys.base_prefix):
        roots += [f"{prefix}/{part}" for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    libraries = [Path(np.__file__).parents[1], PACKAGE, shipped("data")]
    hidden = [path.resolve() for path in private]
    paths = set()
    for root in [*map(Path, roots), *libraries]:
        real = root.resolve()
        for part in _without(real, hidden) if os.access(real, os.R_OK) else ():
            paths |= {part, root / part.relative_to(real)}  # A link is needed under both names.
    return sorted(map(str, paths))


def _without(path: Path, hidden: list[Path]) -> Iterator[Path]:
    """Paths can only be allowed, so a folder that holds something hidden is allowed piecemeal."""
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path
    elif path not in hidden:
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _without(entry, hidden)
