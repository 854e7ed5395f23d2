"""All that the reports are made from, and the commands that settle what they leave open."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path

from ols_widgets.grading.attempts import Stray
from ols_widgets.grading.course import Shelf
from ols_widgets.grading.ledger import Ledger
from ols_widgets.grading.lms.exchange import Export, FinalMark
from ols_widgets.grading.lms.roster import Roster
from ols_widgets.grading.lms.systems import System, system_of
from ols_widgets.grading.paper import Paper
from ols_widgets.grading.standing import ATTENTION, ERRORS, GRADED, MISSING, Standing


@dataclass
class Overview:
    """One assignment in full. `command` runs `grade` on it; `written` lists the reports."""

    shelf: Shelf
    paper: Paper
    ledger: Ledger
    roster: Roster | None
    standings: list[Standing]
    strays: list[Stray]
    command: str
    written: list[Path] = field(default_factory=list)

    @cached_property
    def system(self) -> System | None:
        return system_of(self.roster)

    @cached_property
    def export(self) -> Export:
        """What goes to the LMS that the roster came from."""
        if not (self.system and self.roster):
            return Export()
        marks = [_final_mark(standing) for standing in self.standings if standing.is_final]
        return self.system.export(self.paper, self.roster, marks, self.ledger.column)

    def summary(self) -> list[str]:
        """How many students have each status, and how many marks are final."""
        counts = Counter(standing.status for standing in self.standings)
        counts[ATTENTION] += len(self.strays)
        tally = ", ".join(
            f"{status}: {counts[status]}" for status in (GRADED, ERRORS, ATTENTION, MISSING)
        )
        final = sum(standing.is_final for standing in self.standings)
        held = sum(not one.is_final and one.status != MISSING for one in self.standings)
        to_mark = sum(bool(standing.to_mark) for standing in self.standings)
        return [
            f"{tally.capitalize()}.",
            f"Final marks: {final}. Held back: {held}, of which still to mark by hand: {to_mark}.",
        ]

    def column_commands(self) -> list[tuple[str, str]]:
        """Each of the LMS's assignments that this could be, with the command that says so."""
        columns = self.export.columns
        return [(title, f"{self.command} --column {choice}") for choice, title in columns.items()]


def _final_mark(standing: Standing) -> FinalMark:
    batches = groupby(standing.portfolio.arrivals, key=lambda arrival: arrival.batch)
    paths = [[arrival.path for arrival in batch] for _, batch in batches]
    return FinalMark(standing.portfolio.student, standing.total or 0, paths)
