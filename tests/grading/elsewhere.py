"""Runs `ols-widgets` as on another Linux: python -m tests.grading.elsewhere SYSTEM WORD...

"recent" is this one, "older" has no Landlock, and in "container" root cannot mount either. What a
system lacks is really taken away, from this process and all that it starts.
"""

import errno
import os
import stat
import sys
from pathlib import Path

from ols_widgets.cli import main
from ols_widgets.grading.sandbox import calls, linux, users


def without(*names):
    linux.call("prctl", linux.SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    calls._load([(name, b"", errno.ENOSYS) for name in names])


def open_the_way_to(*paths):
    """An image's Python is open to all. Ours may be in root's home, so cover that with a copy."""
    linux.call("unshare", users.NEW_MOUNT_NAMESPACE)
    users._mount("none", "/", users.RECURSIVE | users.PRIVATE)
    for path in paths:
        for folder in reversed([path, *path.parents]):
            if not folder.stat().st_mode & stat.S_IXOTH:
                os.chdir(folder)
                linux.call("mount", b"tmpfs", bytes(folder), b"tmpfs", 0, b"mode=755")
                for entry in Path().iterdir():
                    if entry.is_dir():
                        users._bind(str(entry), str(folder / entry), users.RECURSIVE)
    os.chdir("/")


if __name__ == "__main__":
    system, *words = sys.argv[1:]
    if system == "container":
        open_the_way_to(Path(sys.base_prefix), Path(sys.prefix), Path(__file__).parents[2])
        without("unshare", "mount")
    if system != "recent":
        without("landlock_create_ruleset")
    sys.exit(main(words))
