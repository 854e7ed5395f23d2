"""Confining with a user who owns nothing. Only root can do it, but on any Linux."""

import contextlib
import os
import random
import socket
from collections.abc import Iterator
from pathlib import Path

from ols_widgets.grading.sandbox import linux

# Distributions give these to nobody, and even a container without root's powers has them.
SPARE_IDS = range(65000, 65520)
NEW_MOUNT_NAMESPACE = 0x20000
READ_ONLY, REMOUNT, BIND, RECURSIVE, PRIVATE = 1, 32, 4096, 16384, 2**18  # for mount


@contextlib.contextmanager
def spare_user() -> Iterator[int]:
    """The number of a user that has no account, and that no other run has until the block ends."""
    import pwd

    with socket.socket(socket.AF_UNIX) as claim:
        for user in random.SystemRandom().sample(SPARE_IDS, len(SPARE_IDS)):
            with contextlib.suppress(KeyError):
                pwd.getpwuid(user)
                continue
            with contextlib.suppress(OSError):  # The name is taken while another run has this user.
                claim.bind(f"\0ols-widgets-user-{user}")
                break
        else:
            raise OSError("no user's number is free")
        yield user


def become(user: int, folder: str) -> None:
    """Give `folder` to this user, and be that user for good."""
    Path(folder).parent.chmod(0o711)
    for path in (Path(folder), *Path(folder).rglob("*")):
        os.chown(path, user, user)
    os.umask(0o077)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def require_closed(private: list[str]) -> None:
    """Raise OSError if this user has any right to one of these paths."""
    for path in private:
        if any(os.access(path, right) for right in (os.R_OK, os.W_OK, os.X_OK)):
            raise OSError(f"{path} is open to other users. Close it with chmod go-rwx")


def show_only(readable: list[str], folder: str) -> None:
    """Move to a file system that holds only these paths. A container seldom allows this."""
    os.chdir(folder)
    linux.call("unshare", NEW_MOUNT_NAMESPACE)
    _mount("none", "/", RECURSIVE | PRIVATE)  # What follows is for this process alone.
    os.umask(0o066)  # The folders on the way can be passed through, but not listed.
    # The new root is laid over the folder, which "." still leads to.
    linux.call("mount", b"tmpfs", os.fsencode(folder), b"tmpfs", 0, b"mode=711")
    for path in sorted([*readable, "/proc/self", os.devnull]):
        if not os.path.lexists(folder + path):  # Otherwise it came with a folder above it.
            _bind(path, folder + path, RECURSIVE)
            _mount("none", folder + path, REMOUNT | BIND | READ_ONLY)
    _bind(".", folder + folder)
    os.chroot(folder)
    os.chdir(folder)


def _bind(source: str, target: str, flags: int = 0) -> None:
    Path(target).parent.mkdir(parents=True, exist_ok=True)
    if Path(source).is_dir():
        Path(target).mkdir(exist_ok=True)
    else:
        Path(target).touch()
    _mount(source, target, BIND | flags)


def _mount(source: str, target: str, flags: int) -> None:
    linux.call("mount", os.fsencode(source), os.fsencode(target), None, flags, None)
