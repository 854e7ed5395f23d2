"""The system-call filter, which both ways to confine share.

It refuses what no rule about files would: sockets, shared memory, and changes to a file's
permissions or dates.
"""

import ctypes
import errno
import socket
import struct

from ols_widgets.grading.sandbox import linux

REFUSED = (
    "socket connect io_uring_setup keyctl add_key request_key shmget shmat msgget semget mq_open "
    "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat "
    "setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr fallocate unshare"
)
SIGNALS = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_send_signal"
# A file signals its owner when it is ready: F_SETOWN, F_SETOWN_EX, FIOSETOWN and SIOCSPGRP.
OWNING = [("fcntl", 8), ("fcntl", 15), ("ioctl", 0x8901), ("ioctl", 0x8902)]
# These seem to succeed but do nothing, so one signal to the group ends all that a notebook began.
IGNORED = "setsid setpgid"
# Later calls, such as setxattrat, have not been weighed, and libseccomp may have no name for them.
NEWEST_CALL = 450

ALLOW, FAIL_WITH = 0x7FFF0000, 0x50000
NOT_EQUAL, MASKED_EQUAL = 1, 7


def _where(argument: int, comparison: int, first: int, second: int = 0) -> bytes:
    """A test of one of a call's arguments, as libseccomp takes it."""
    return struct.pack("IIQQ", argument, comparison, first, second)


def restrict(may_signal: bool) -> None:
    """From here on, and in every process started from here, refuse the calls above."""
    refused = [(name, b"") for name in REFUSED.split()]
    refused.append(("prlimit64", _where(0, NOT_EQUAL, 0)))  # another process's limits
    # Unlike a stream, a pair of datagram sockets can send to any address.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        refused.append(("socketpair", _where(1, MASKED_EQUAL, 0xF, kind)))
    if not may_signal:
        refused += [(name, b"") for name in SIGNALS.split()]
        refused += [(name, _where(1, MASKED_EQUAL, 0xFFFFFFFF, order)) for name, order in OWNING]
    rules = [(name, test, errno.EPERM) for name, test in refused]
    rules += [(name, b"", 0) for name in IGNORED.split()]
    _load(rules)
    _refuse_newer_calls()


def _load(rules: list[tuple[str, bytes, int]]) -> None:
    """Each rule has a call's name, a test of its arguments or none, and the error that it gets."""
    try:
        seccomp = ctypes.CDLL("libseccomp.so.2")
    except OSError:
        raise OSError("the system library libseccomp is not installed") from None
    seccomp.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(seccomp.seccomp_init(ALLOW))
    failures = []
    for name, test, error in rules:
        number = seccomp.seccomp_syscall_resolve_name(name.encode())
        if number >= 0:  # Otherwise this processor has no such call.
            action = FAIL_WITH | error
            failures.append(
                seccomp.seccomp_rule_add_array(context, action, number, bool(test), test)
            )
    if any(failures) or seccomp.seccomp_load(context):
        raise OSError("system calls cannot be filtered")


def _refuse_newer_calls() -> None:
    """They fail as on an older Linux. libseccomp has no ranges, so this filter is written out."""
    load_number, jump_if_above, answer = 0x20, 0x25, 0x06
    steps = [
        (load_number, 0, 0, 0),
        (jump_if_above, 0, 1, NEWEST_CALL),
        (answer, 0, 0, FAIL_WITH | errno.ENOSYS),
        (answer, 0, 0, ALLOW),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    linux.call("prctl", linux.SET_SECCOMP, 2, program, 0, 0)  # SECCOMP_MODE_FILTER
