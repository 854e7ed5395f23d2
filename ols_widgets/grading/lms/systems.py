"""The learning management systems, and what each one's module must have."""

from typing import Protocol

from ols_widgets.grading.lms import canvas, moodle
from ols_widgets.grading.lms.exchange import Export, FinalMark, Sender
from ols_widgets.grading.lms.roster import Roster, Student
from ols_widgets.grading.paper import Paper


class System(Protocol):
    NAME: str

    def is_source_of(self, roster: Roster) -> bool: ...

    def sender_in(self, name: str) -> Sender | None: ...

    def students(self, sender: Sender, roster: Roster) -> list[Student]: ...

    def is_late(self, student: Student) -> bool: ...

    def export(
        self, paper: Paper, roster: Roster, marks: list[FinalMark], choice: str
    ) -> Export: ...


# Moodle's names come first, because a student's part of one could pass for Canvas's.
SYSTEMS: tuple[System, ...] = (moodle, canvas)


def system_of(roster: Roster | None) -> System | None:
    """The system that a roster came from."""
    return next((system for system in SYSTEMS if roster and system.is_source_of(roster)), None)


def sender_of(parts: list[str]) -> tuple[System, Sender] | None:
    """What an LMS wrote in the parts of a file's path, if one did."""
    for system in SYSTEMS:
        for part in parts:
            if sender := system.sender_in(part):
                return system, sender
    return None
