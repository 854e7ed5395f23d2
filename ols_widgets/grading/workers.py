"""Marking a class in parallel. Each worker holds the key, and has its own launcher of children."""

import multiprocessing
import os
import signal
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

from ols_widgets.assignments.ids import PLACEHOLDER
from ols_widgets.errors import DataError
from ols_widgets.grading.marking import completed, mark
from ols_widgets.grading.notebooks import read_cells, review_copy
from ols_widgets.grading.paper import Paper, Result
from ols_widgets.grading.sandbox.runner import Launcher

MOST_WORKERS = 8
_paper: Paper
_launcher: Launcher


@dataclass(frozen=True)
class Job:
    """A notebook to mark on the data of `seed_id`, and the result to fill in."""

    path: Path
    seed_id: str
    id_left_blank: bool
    result: Result


def mark_all(
    paper: Paper, launcher: Launcher, jobs: list[Job]
) -> Generator[tuple[Result, str], None, None]:
    """Each result, with the notebook's copy for the formgrader, in the order that they finish."""
    if not jobs:
        return
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # At least two, so that one endless loop does not hold up the class.
    count = min(max(cores or 1, 2), MOST_WORKERS, len(jobs))
    context = multiprocessing.get_context("fork" if launcher.forking else "spawn")
    with context.Pool(count, _begin, (paper, launcher)) as pool:
        yield from pool.imap_unordered(_mark, jobs)


def _begin(paper: Paper, launcher: Launcher) -> None:
    global _paper, _launcher
    _paper, _launcher = paper, launcher
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The main process ends the pool.


def _mark(job: Job) -> tuple[Result, str]:
    cells = read_cells(job.path.read_bytes())
    result = job.result
    try:
        marked = mark(_paper, _launcher, cells, job.seed_id, result)
        statuses = {mark.status for marks in result.marks.values() for mark in marks}
        # Numbers that were copied from the sample data are wrong on the student's own.
        if job.id_left_blank and "wrong" in statuses and len(result.notes) == 1:
            sample = Result(PLACEHOLDER)
            mark(_paper, _launcher, cells, PLACEHOLDER, sample)
            if (earned := sum(sample.scores.values())) > sum(result.scores.values()):
                result.flag(f"Worked on the sample data, where it would earn {earned:g} points.")
    except DataError as error:
        result.scores, result.marks = {}, {}
        result.flag(str(error))
        marked = completed(cells, _paper)
    return result, review_copy(marked, _paper.release)
