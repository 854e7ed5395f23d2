"""Our matrix products are many and small, which suits one BLAS thread.

On a busy machine, such as a class's JupyterHub, threads that wait for each other at every
product can make a fit a hundred times slower. So a large fit cuts its rows in two instead, and
the two threads meet only at the end. The web book's Python has no threads at all.
"""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from ols_widgets.core.arrays import Array

if TYPE_CHECKING:
    from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")
_MANY_BLOCKS = 48
_HAS_THREADS = sys.platform != "emscripten"
_AS_IT_IS = nullcontext()
_setting = threading.Lock()


@cache
def _blas() -> "ThreadpoolController | None":
    try:
        from threadpoolctl import ThreadpoolController
    except ModuleNotFoundError:
        return None
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """The setting is the whole process's, so only the first of overlapping callers changes it."""
    blas = _blas()
    if blas is None or not _setting.acquire(blocking=False):
        yield
        return
    try:
        with blas.limit(limits=1):
            yield
    finally:
        _setting.release()


def one_thread_for(columns: Array) -> AbstractContextManager[None]:
    """`one_thread`, unless these cross products are so small that BLAS uses one thread anyway."""
    return one_thread() if columns.size * len(columns) >= 100_000 else _AS_IT_IS


def in_parts(work: Callable[[Sequence[slice]], Result], blocks: Sequence[slice]) -> list[Result]:
    """The work on all the blocks of rows or, if they are many, on both halves side by side."""
    if len(blocks) < _MANY_BLOCKS or not _HAS_THREADS:
        return [work(blocks)]
    from concurrent.futures import ThreadPoolExecutor

    half = len(blocks) // 2
    with ThreadPoolExecutor(1) as pool:
        second = pool.submit(work, blocks[half:])
        return [work(blocks[:half]), second.result()]
