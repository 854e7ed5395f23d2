"""Confining with Landlock, which any user may do from Linux 6.2 on."""

import os
import struct
from pathlib import Path

from ols_widgets.grading.sandbox import linux

# Landlock's system calls and rights, from linux/landlock.h.
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
ALL_FILE_RIGHTS = 2**15 - 1  # The last of them, to truncate a file, came with Linux 6.2.
SIGNAL_SCOPE = 2


def restrict(readable: list[str], folder: str) -> bool:
    """For good, read only `readable` and write only in `folder`. True if signals stay in too."""
    ruleset, holds_signals = _new_ruleset()
    rules = {path: EXECUTE | READ_FILE | READ_DIR * Path(path).is_dir() for path in readable}
    # Libraries look themselves up in /proc/self. A rule for it holds only while it is kept open.
    os.open("/proc/self", os.O_PATH)
    rules |= {"/proc/self": READ_FILE, os.devnull: READ_FILE | WRITE_FILE, folder: ALL_FILE_RIGHTS}
    for path, rights in rules.items():
        opened = os.open(path, os.O_PATH)
        linux.call("syscall", ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, opened), 0)
        os.close(opened)
    linux.call("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
    return holds_signals


def _new_ruleset() -> tuple[int, bool]:
    """Asking is no use: some kernels report a version whose scopes they then reject."""
    for scope in (SIGNAL_SCOPE, 0):
        handled = struct.pack("QQQ", ALL_FILE_RIGHTS, 0, scope)
        try:
            return linux.call("syscall", CREATE_RULESET, handled, len(handled), 0), bool(scope)
        except OSError:
            continue
    raise OSError("it needs Linux 6.2 or later, with Landlock switched on")
