"""Shutting a student's process in.

Landlock decides which files it may open. Landlock leaves files' permissions and dates alone, and
only its latest versions cover every kind of socket, so libseccomp refuses those calls outright.
"""

import ctypes
import errno
import os
import site
import struct
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ols_widgets.shipped import PACKAGE, shipped

MEMORY_LIMIT = 2 * 2**30
FILE_LIMIT = 100 * 2**20
PROCESS_LIMIT = 256

# Landlock's system calls and rights, from linux/landlock.h.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
ALL_FILE_RIGHTS = 2**15 - 1
OLDEST_VERSION = 3  # The first that stops a file from being truncated.
SIGNAL_VERSION, SIGNAL_SCOPE = 6, 2

SYSTEM = (
    "/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/share/fonts /usr/share/zoneinfo "
    "/etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /dev/zero /proc/cpuinfo "
    "/proc/meminfo"
)
REFUSED_CALLS = (
    "socket connect io_uring_setup keyctl add_key request_key shmget shmat msgget semget "
    "chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat "
    "setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat"
)
SIGNAL_CALLS = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_send_signal"


def obstacle() -> str | None:
    """Why students' code cannot be confined on this computer, or None if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    if _landlock_version() < OLDEST_VERSION:
        return "confinement needs Linux 6.2 or later with Landlock switched on"
    try:
        ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return "confinement needs the system library libseccomp"
    return None


def readable_paths(private: Iterable[Path]) -> list[str]:
    """What Python and its libraries are made of, less any private path that lies among them.

    The package's own folder is listed, never its parent: that may be a checkout with the sources.
    """
    roots = [*SYSTEM.split(), *site.getsitepackages(), site.getusersitepackages()]
    for prefix in (sys.prefix, sys.base_prefix):
        roots += [f"{prefix}/{part}" for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    libraries = [Path(np.__file__).parents[1], PACKAGE, shipped("data")]
    paths = [*map(Path, roots), *libraries]
    hidden = [path.resolve() for path in private]
    existing = {path.resolve() for path in paths if os.access(path, os.R_OK)}
    return sorted({str(path) for root in existing for path in _without(root, hidden)})


def _without(path: Path, hidden: list[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder that holds something hidden is allowed piecemeal."""
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path
    elif path not in hidden:
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _without(entry, hidden)


def limit_resources() -> None:
    """Bound the memory, file size and number of processes from here on."""
    import resource

    in_use = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    running = int(Path("/proc/loadavg").read_bytes().split()[3].partition(b"/")[2])
    for kind, limit in (
        (resource.RLIMIT_AS, in_use + MEMORY_LIMIT),
        (resource.RLIMIT_FSIZE, FILE_LIMIT),
        (resource.RLIMIT_NPROC, running + PROCESS_LIMIT),
        (resource.RLIMIT_CORE, 0),
    ):
        ceiling = resource.getrlimit(kind)[1]
        lowest = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
        resource.setrlimit(kind, (lowest, lowest))


def adopt_orphans() -> None:
    """Stay the ancestor of every process started below this one, so that none is left running."""
    _checked(_libc().prctl(36, 1, 0, 0, 0))  # PR_SET_CHILD_SUBREAPER


def confine(readable: list[str], folder: str) -> None:
    """For good: read only `readable`, write only in `folder`, and reach no network or process."""
    libc = _libc()
    scoped = _landlock_version() >= SIGNAL_VERSION
    handled = struct.pack("QQQ", ALL_FILE_RIGHTS, 0, SIGNAL_SCOPE if scoped else 0)
    ruleset = _checked(libc.syscall(CREATE_RULESET, handled, len(handled), 0))
    rules = {path: EXECUTE | READ_FILE | READ_DIR * Path(path).is_dir() for path in readable}
    # Libraries look themselves up in /proc/self. A rule for it holds only while it is kept open.
    os.open("/proc/self", os.O_PATH)
    rules |= {"/proc/self": READ_FILE, os.devnull: READ_FILE | WRITE_FILE, folder: ALL_FILE_RIGHTS}
    for path, rights in rules.items():
        opened = os.open(path, os.O_PATH)
        _checked(libc.syscall(ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, opened), 0))
        os.close(opened)
    _checked(libc.prctl(38, 1, 0, 0, 0))  # PR_SET_NO_NEW_PRIVS
    _checked(libc.capset(struct.pack("Ii", 0x20080522, 0), bytes(24)))  # Even root keeps no powers.
    _refuse(REFUSED_CALLS.split() + ([] if scoped else SIGNAL_CALLS.split()))
    _checked(libc.syscall(RESTRICT_SELF, ruleset, 0))
    os.close(ruleset)


def _refuse(calls: list[str]) -> None:
    """Make these system calls, and setting another process's limits, fail as not permitted."""
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(0x7FFF0000))  # SCMP_ACT_ALLOW
    first_argument_not_zero = struct.pack("IIQQ", 0, 1, 0, 0)
    for name, test in (dict.fromkeys(calls) | {"prlimit64": first_argument_not_zero}).items():
        number = seccomp.seccomp_syscall_resolve_name(name.encode())
        if number >= 0:  # Otherwise this processor, or this libseccomp, has no such call.
            refuse = 0x50000 | errno.EPERM  # SCMP_ACT_ERRNO
            _checked(seccomp.seccomp_rule_add_array(rules, refuse, number, bool(test), test))
    _checked(seccomp.seccomp_load(rules))


def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _landlock_version() -> int:
    return _libc().syscall(CREATE_RULESET, None, 0, 1)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(f"Confinement failed: {os.strerror(ctypes.get_errno())}")
    return result
