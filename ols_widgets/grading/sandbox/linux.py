"""Calling Linux directly, for what Python's own library lacks."""

import ctypes
import os
from functools import cache

SET_SECCOMP, SET_CHILD_SUBREAPER, SET_NO_NEW_PRIVS = 22, 36, 38  # for prctl


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | None) -> int:
    """The result of one of the C library's functions. A failure raises OSError."""
    result: int = getattr(_libc(), function)(*arguments)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
