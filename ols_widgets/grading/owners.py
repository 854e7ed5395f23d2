"""Whose a file is: the LMS's word comes first, then an id in its path, then the id typed in it."""

import re

from ols_widgets.assignments.ids import normal_id
from ols_widgets.errors import DataError
from ols_widgets.grading.ledger import Arrival
from ols_widgets.grading.lms.roster import Roster, Student, usable_id
from ols_widgets.grading.lms.systems import sender_of, system_of

_EXTENSIONS = re.compile(r"(\.(ipynb|json|txt|py|pdf|html?|docx?|zip|csv|xlsx|png|jpe?g))+$", re.I)
_COPY_MARKS = re.compile(r"^copy of |(\s*\(\d+\)|-copy\d+|( -)? copy( \d+)?)+$", re.IGNORECASE)
# What people call files and folders, as against what they are called themselves.
_GENERAL_WORD = (
    r"(?:all|answers?|archive|assignments?|class|download|draft|exercises?|final|fixed|group|handed"
    r"|homework|hw|in|lab|late|my|new|notebooks?|problem|ps|pset|resubmissions?|section|set"
    r"|solutions?|submissions?|submitted|untitled|updated|version|week|work)"
)
_GENERAL = rf"{_GENERAL_WORD}(?:[ _.-]*(?:{_GENERAL_WORD}|v?\d+))*"


class Owners:
    """Finds the owners of one assignment's files. `decided` has the instructor's word, by code."""

    def __init__(self, assignment: str, roster: Roster | None, decided: dict[str, str]) -> None:
        self._roster, self._system, self._decided = roster, system_of(roster), decided
        task = re.escape(assignment)
        self._task = re.compile(rf"^{task}([ _.-]+|$)|[ _.-]+{task}$", re.IGNORECASE)

    def of(self, arrival: Arrival) -> list[Student]:
        """One student, or the members of a group. Raises DataError with the reason if nobody."""
        if arrival.code in self._decided:
            return [self.named(self._decided[arrival.code])]
        labels = self._labels(arrival)
        if self._roster:
            return self._on_roster(arrival, labels, self._roster)
        if sender_of(arrival.parts):
            if not arrival.typed_id:
                raise DataError("Give --roster, to turn the number in this name into an id.")
            labels = []
        return [self.named(_likeliest(labels, arrival.typed_id))]

    def label(self, arrival: Arrival) -> str:
        """What stands for the id of a file that has no owner: its own name, or else its path."""
        labels = [] if sender_of(arrival.parts) or not self._roster else self._labels(arrival)
        return labels[0] if labels and arrival.work else arrival.path

    def named(self, student_id: str) -> Student:
        if self._roster:
            if student := self._roster.find(student_id):
                return student
            raise DataError(f"{student_id} is not on the roster.")
        if not student_id:
            raise DataError("Neither its name nor the notebook gives an id.")
        if not usable_id(student_id):
            raise DataError(f"{student_id[:40]!r} cannot be used as an id.")
        return Student(student_id, aliases=(normal_id(student_id),))

    def _on_roster(self, arrival: Arrival, labels: list[str], roster: Roster) -> list[Student]:
        system, sender = sender_of(arrival.parts) or (None, None)
        named = next(filter(None, map(roster.find, labels)), None)
        if system and sender and sender.number:
            if system is self._system and (students := system.students(sender, roster)):
                return students
            named = roster.find(sender.name) or roster.find_within(sender.name)
            if system is self._system and not named:
                raise DataError(
                    "Its sender is not on the roster by that name and number. Is the roster "
                    "up to date, and for this assignment?"
                )
            named = named or roster.find_name(sender.name)
            if not self._system and sender.upload:  # A table of your own may hold Canvas's numbers.
                named = named or roster.find(sender.number)
        found = (
            named
            or roster.find(arrival.typed_id)
            or next(filter(None, map(roster.find_within, labels)), None)
        )
        if not found:
            typed = f", and nor is the id typed in it, {arrival.typed_id[:40]}"
            raise DataError(f"Its name is not on the roster{typed if arrival.typed_id else ''}.")
        return [found]

    def _labels(self, arrival: Arrival) -> list[str]:
        """The names in a path that could be an id, the likeliest first."""
        *folders, name = arrival.parts
        # Any file but a notebook more likely belongs to its folder.
        is_notebook = name.lower().endswith(".ipynb")
        inner = [folder for folder in reversed(folders) if not folder.lower().endswith(".zip")]
        zips = [folder for folder in reversed(folders) if folder not in inner]
        names = [name, *inner, *zips] if is_notebook else [*inner, name, *zips]
        stems = (_COPY_MARKS.sub("", _EXTENSIONS.sub("", name).strip()) for name in names)
        return [label for stem in stems if (label := self._task.sub("", stem))]


def _likeliest(labels: list[str], typed: str) -> str:
    """The id, when there is no roster to tell. A name beats the typed id only if it is like one."""
    for label in labels:
        if normal_id(label) == typed:
            return label
    if typed and any(typed in re.split(r"[\W_]+", normal_id(label)) for label in labels):
        return typed
    personal = [label for label in labels if not re.fullmatch(_GENERAL, label, re.IGNORECASE)]
    alike = (label for label in personal if not typed or _shape(label) == _shape(typed))
    return next(alike, typed)


def _shape(text: str) -> str:
    """The same for s001 and t27, and for 1001 and 20270042."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", text))
