"""Marking a class in parallel. Each worker holds the key, and has its own launcher of children."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from ols_widgets.errors import DataError
from ols_widgets.grading.marking import mark
from ols_widgets.grading.notebooks import read_cells
from ols_widgets.grading.paper import Paper
from ols_widgets.grading.result import Result
from ols_widgets.grading.sandbox.launcher import Launcher
from ols_widgets.grading.sandbox.runner import NoProcess

MOST_WORKERS = 8
_paper: Paper
_launcher: Launcher


@dataclass(frozen=True)
class Job:
    """A notebook to mark on the data of `seed_id`."""

    path: Path
    seed_id: str


def mark_all(
    paper: Paper, launcher: Launcher, jobs: list[Job]
) -> Generator[tuple[Job, Result], None, None]:
    """Each job with its result, as they finish. If a worker is killed, new ones carry on."""
    waiting = dict.fromkeys(jobs)
    is_stuck = False
    while waiting:
        # After a round in which nothing finished, one notebook is tried alone.
        batch = list(waiting)[: 1 if is_stuck else None]
        before = len(waiting)
        for job, result in _until_a_worker_dies(paper, launcher, batch):
            del waiting[job]
            yield job, result
        if is_stuck and len(waiting) == before:
            del waiting[batch[0]]
            yield batch[0], Result("The process that marked it was killed twice. Try --retry.")
        is_stuck = len(waiting) == before


def _until_a_worker_dies(
    paper: Paper, launcher: Launcher, jobs: list[Job]
) -> Iterator[tuple[Job, Result]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # At least two, so that one endless loop does not hold up the class.
    count = min(max(cores or 1, 2), MOST_WORKERS, len(jobs))
    context = multiprocessing.get_context("fork" if launcher.forking else "spawn")
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(count, context, _begin, (paper, launcher)) as pool:
        try:
            futures = {pool.submit(_mark, job): job for job in jobs}
            for future in as_completed(futures):
                yield futures[future], future.result()
        except BrokenExecutor:
            return
        except BaseException:  # Leaving the pool would wait for every notebook.
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _begin(paper: Paper, launcher: Launcher) -> None:
    global _paper, _launcher
    _paper, _launcher = paper, launcher
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The main process ends the pool.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _mark(job: Job) -> Result:
    cells = read_cells(job.path.read_bytes())
    try:
        return mark(_paper, _launcher, cells, job.seed_id)
    except NoProcess:
        _launcher.close()  # What forks them may have been killed, so try once with a new one.
    try:
        return mark(_paper, _launcher, cells, job.seed_id)
    except NoProcess as reason:
        raise DataError(f"{reason} No mark has been lost: mend that, and grade again.") from None
