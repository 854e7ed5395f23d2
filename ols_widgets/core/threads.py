"""Our matrix products are many and small, so BLAS gets one thread and we share out the rows.

On a busy machine, such as a class's JupyterHub, BLAS threads that wait for each other at every
product can make a fit a hundred times slower.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
SHARE = 8  # blocks per task
_setting = threading.Lock()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """The setting is the whole process's, so only the first of overlapping callers changes it."""
    if not _setting.acquire(blocking=False):
        yield
        return
    try:
        with _blas().limit(limits=1):
            yield
    finally:
        _setting.release()


def in_shares(work: Callable[[Sequence[slice]], T], blocks: Sequence[slice]) -> Iterator[T]:
    """The work on each share of the blocks, in order. No result depends on the number of cores."""
    shares = [blocks[start : start + SHARE] for start in range(0, len(blocks), SHARE)]
    if len(shares) < 3:
        yield from map(work, shares)
        return
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        yield from pool.map(work, shares)
