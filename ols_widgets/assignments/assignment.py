"""What an assignment's notebook calls: the student's own data, and a check before handing in."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ols_widgets.assignments.forms import Form, fault_in
from ols_widgets.assignments.ids import PLACEHOLDER, drawn_rows, normal_id
from ols_widgets.assignments.key import Key
from ols_widgets.assignments.script import Script, Variables
from ols_widgets.core.fit import Fit
from ols_widgets.errors import DataError
from ols_widgets.exercises.compare import as_numbers
from ols_widgets.exercises.mistakes import Mistake


@dataclass
class Sitting:
    """The marking of one student: whose it is, and the assignments that were opened in it."""

    student_id: str
    assignments: list["Assignment"] = field(default_factory=list)


_sittings: list[Sitting] = []


@contextmanager
def being_marked(student_id: str) -> Iterator[Sitting]:
    """For the grader: within this, every assignment has this student's data, whatever is typed."""
    _sittings.append(Sitting(student_id))
    try:
        yield _sittings[-1]
    finally:
        _sittings.pop()


class Assignment:
    """One student's copy of an assignment. `ols.assignment` makes it."""

    def __init__(
        self, script: Script, table: pd.DataFrame, rows: int, forms: Mapping[str, Form]
    ) -> None:
        self.name, self.student_id = script.assignment, script.student_id
        self.script, self.table, self.forms = script, table, forms
        drawn = drawn_rows(self.name, self.student_id, len(table), rows)
        self._data = table.iloc[drawn].reset_index(drop=True)
        self._checked: dict[str, object] = {}  # Each well-formed answer as its own check saw it.

    @property
    def data(self) -> pd.DataFrame:
        """A fresh copy of the student's own rows."""
        return self._data.copy()

    def __repr__(self) -> str:
        if self.student_id == PLACEHOLDER:
            return (
                "These are sample data. Type your id in STUDENT_ID above, then run both cells "
                "again: you are marked on your own data."
            )
        return f"{self.name}: {len(self._data)} rows drawn for student {self.student_id}."

    def check(self, *names: str) -> None:
        """Say whether these answers (or all) are present and well-formed, but not if right."""
        for name in names:
            if name not in self.forms:
                raise DataError(f"{name!r} is not one of the answers: {', '.join(self.forms)}.")
        for name in names:
            self._remember(name)
        lines = [self._line(name) for name in names or self.forms]
        print(*lines, sep="\n")
        if names:
            return
        if self.student_id == PLACEHOLDER:
            print("✗ STUDENT_ID is not filled in.")
        elif all(line.startswith("✓") for line in lines):
            print("Every answer has the right form, which does not mean that it is right.")
            print(f"Finish the written answer, save, and hand in as {self.student_id}.ipynb.")

    def key(self, fit: Fit, *, mistakes: Iterable[Mistake] = (), **inputs: Any) -> Key:
        """For hidden tests: marks answers against this model. See `INPUTS` for `inputs`.

        `mistakes` are named mistakes of your own, to look for besides the catalogue's.
        """
        return Key(self.script, fit, inputs, mistakes)

    def _remember(self, name: str) -> None:
        answer = self.script.answer(name)
        if fault_in(answer, self.forms[name]):
            self._checked.pop(name, None)
        else:
            self._checked[name] = _snapshot(answer)

    def _line(self, name: str) -> str:
        """What will be marked under this name. `grading.marking` keeps each of these promises."""
        answer, form = self.script.answer(name), self.forms[name]
        fault = fault_in(answer, form)
        if name not in self._checked:
            return f"✗ {name} {fault}." if fault else f"✓ {name} has the right form."
        if fault:
            return f"✓ {name} is marked as it was at its own check. The name has been reused since."
        if isinstance(form, list) or _snapshot(answer) == self._checked[name]:
            return f"✓ {name} has the right form."
        return f"✓ {name} has the right form. It changed after its own check: the better counts."


def _snapshot(answer: object) -> object:
    """Something to compare an answer with later, even if it is changed in place."""
    numbers = as_numbers(answer)
    return answer if numbers is None else numbers.tobytes()


def _notebook_variables() -> Variables:
    """The notebook's own, even if a module of the instructor's made the call."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    return shell.user_ns if shell else sys._getframe(2).f_globals


def assignment(
    name: str, student_id: str | int, data: pd.DataFrame, *, rows: int, answers: Mapping[str, Form]
) -> Assignment:
    """Draw a student's own `rows` rows of `data`, the same on every computer.

    `answers` gives the form of each variable that is marked: () for a number, 3 for a vector,
    (3, 3) for a matrix, "function", or a list of options such as ["a", "b", "c"].
    """
    owner = normal_id(_sittings[-1].student_id if _sittings else student_id) or PLACEHOLDER
    if not 0 < rows <= len(data):
        raise DataError(f"rows={rows} cannot be drawn from a table of {len(data)} rows.")
    made = Assignment(Script(name, owner, _notebook_variables()), pd.DataFrame(data), rows, answers)
    if _sittings:
        _sittings[-1].assignments.append(made)
    return made
