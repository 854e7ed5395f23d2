"""Timing side by side, and tables of the results."""

import statistics
import time
from collections.abc import Callable


def side_by_side(*jobs: Callable[[], object], seconds: float = 1.0) -> list[float]:
    """The median time of each job. They take turns, in bursts of about 20 ms, at least 5 times."""
    for job in jobs:
        job()
    times: list[list[float]] = [[] for _ in jobs]
    end = time.perf_counter() + seconds
    while time.perf_counter() < end or len(times[0]) < 5:
        for job, taken in zip(jobs, times, strict=True):
            start, calls = time.perf_counter(), 0
            while (spent := time.perf_counter() - start) < 0.02 or not calls:
                job()
                calls += 1
            taken.append(spent / calls)
            if calls == 1:  # BLAS threads spin for a while after large work, in the next job's way.
                time.sleep(0.15)
    return [statistics.median(taken) for taken in times]


def duration(seconds: float) -> str:
    if seconds < 0.9995e-3:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def times(ratio: float) -> str:
    return f"{ratio:.1f}×" if ratio < 20 else f"{ratio:.0f}×"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
