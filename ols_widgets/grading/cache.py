"""The result of every attempt: from the cache if nothing that it rests on has changed."""

import sys
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version

from ols_widgets.assignments.ids import digest
from ols_widgets.errors import DataError
from ols_widgets.grading.attempts import Attempt
from ols_widgets.grading.course import Shelf, write
from ols_widgets.grading.notebooks import read_cells
from ols_widgets.grading.paper import Paper
from ols_widgets.grading.result import Result
from ols_widgets.grading.sandbox.confine import Confinement

_BAR_WIDTH = 30


@dataclass(frozen=True)
class Conditions:
    """How notebooks are run. `confinement` is None to leave them unconfined."""

    timeout: float
    confinement: Confinement | None
    retry: bool


class Results:
    """The results of one assignment, by attempt."""

    def __init__(self, shelf: Shelf, paper: Paper, conditions: Conditions) -> None:
        self._shelf, self._paper, self._conditions = shelf, paper, conditions
        source = shelf.course.assigned[shelf.name]
        self._rules = digest(source, conditions.timeout, version("ols-widgets")).hex()
        self._known: dict[str, Result] = {}

    def __getitem__(self, attempt: Attempt) -> Result:
        return self._known[self._name(attempt)]

    def bring_up_to_date(self, attempts: Iterable[Attempt]) -> None:
        """Mark what is stale. Each result is stored as it comes, so an interruption loses none."""
        wanted = {self._name(attempt): attempt for attempt in attempts}
        for name in wanted:
            try:
                result = Result.from_json((self._shelf.cache / name).read_bytes())
            except (FileNotFoundError, ValueError, TypeError, KeyError):
                continue
            if not (self._conditions.retry and (result.errors or result.doubts or result.failure)):
                self._known[name] = result
        if stale := {name: one for name, one in wanted.items() if name not in self._known}:
            self._mark(stale)
            for path in self._shelf.cache.glob("result-*"):
                if not path.name.startswith(f"result-{self._rules[:8]}"):
                    path.unlink()

    def _name(self, attempt: Attempt) -> str:
        own = digest(self._rules, attempt.first.work, attempt.seed_id).hex()[:24]
        return f"result-{self._rules[:8]}-{own}.json"

    def _mark(self, stale: dict[str, Attempt]) -> None:
        from ols_widgets.grading.sandbox.launcher import Launcher
        from ols_widgets.grading.sandbox.scratch import scratch_folder
        from ols_widgets.grading.workers import Job, mark_all

        names = {}
        for name, attempt in stale.items():
            path = self._shelf.files / attempt.first.stored
            if not path.exists():
                raise DataError(
                    f"{path} is missing. Grade {attempt.first.path} again to restore it."
                )
            names[Job(path, attempt.seed_id)] = name
        with scratch_folder() as scratch:
            launcher = Launcher(scratch, self._conditions.confinement, self._conditions.timeout)
            some = (read_cells(job.path.read_bytes()) for job in list(names)[:50])
            launcher.prepare_for(cell.source for cells in some for cell in cells)
            _show_progress(0, len(names))
            with closing(mark_all(self._paper, launcher, list(names))) as finished:
                for done, (job, result) in enumerate(finished, start=1):
                    result.version = digest(names[job], result.to_json()).hex()[:16]
                    write(self._shelf.cache / names[job], result.to_json())
                    self._known[names[job]] = result
                    _show_progress(done, len(names))


def _show_progress(done: int, count: int) -> None:
    """One bar that grows in a terminal. A log gets only the full one."""
    bar = ("#" * (_BAR_WIDTH * done // count)).ljust(_BAR_WIDTH, ".")
    start = "\r" if sys.stderr.isatty() else ""
    if start or done == count:
        end = "\n" if done == count else ""
        print(f"{start}Marking [{bar}] {done}/{count}", end=end, file=sys.stderr, flush=True)
