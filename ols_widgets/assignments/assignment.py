"""What an assignment's notebook calls: the student's own data, and a check before handing in."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from ols_widgets.assignments.forms import Form, fault_in
from ols_widgets.assignments.ids import PLACEHOLDER, digest, normal_id
from ols_widgets.assignments.key import Key
from ols_widgets.assignments.script import Script
from ols_widgets.core.fit import Fit
from ols_widgets.errors import DataError
from ols_widgets.exercises.mistakes import Mistake

# Set by the grader, so that a notebook gets its owner's data whatever id was typed in it.
marked_id: str | None = None


class Assignment:
    """One student's copy of an assignment. `ols.assignment` makes it."""

    def __init__(self, script: Script, data: pd.DataFrame, forms: Mapping[str, Form]) -> None:
        self.name, self.student_id = script.assignment, script.student_id
        self.script, self._data, self._forms = script, data, forms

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
            if name not in self._forms:
                raise DataError(f"{name!r} is not one of the answers: {', '.join(self._forms)}.")
        faults = {
            name: fault_in(self.script.answer(name), self._forms[name])
            for name in names or self._forms
        }
        for name, fault in faults.items():
            print(f"✗ {name} {fault}." if fault else f"✓ {name} has the right form.")
        if names:
            return
        if self.student_id == PLACEHOLDER:
            print("✗ STUDENT_ID is not filled in.")
        elif not any(faults.values()):
            print("Every answer has the right form, which does not mean that it is right.")
            print(f"Finish the written answer, save, and hand in as {self.student_id}.ipynb.")

    def key(self, fit: Fit, *, mistakes: Iterable[Mistake] = (), **inputs: Any) -> Key:
        """For hidden tests: marks answers against this model. See `INPUTS` for `inputs`.

        `mistakes` are named mistakes of your own, to look for besides the catalogue's.
        """
        return Key(self.script, fit, inputs, mistakes)


def assignment(
    name: str, student_id: str | int, data: pd.DataFrame, *, rows: int, answers: Mapping[str, Form]
) -> Assignment:
    """Draw a student's own `rows` rows of `data`, the same on every computer.

    `answers` gives the form of each variable that is marked: () for a number, 3 for a vector,
    (3, 3) for a matrix, "function", or a list of options such as ["a", "b", "c"].
    """
    owner = normal_id(marked_id or student_id) or PLACEHOLDER
    if not 0 < rows <= len(data):
        raise DataError(f"rows={rows} cannot be drawn from a table of {len(data)} rows.")
    drawn = sorted(range(len(data)), key=lambda row: digest(name, owner, row))[:rows]
    own = pd.DataFrame(data).iloc[sorted(drawn)].reset_index(drop=True)
    return Assignment(Script(name, owner, sys._getframe(1).f_globals), own, answers)
