"""What an assignment's notebook calls: the student's own data, and a check before handing in."""

import hashlib
import sys
import unicodedata
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ols_widgets.core.fit import Fit
from ols_widgets.errors import DataError
from ols_widgets.exercises.compare import as_numbers, describe_shape, is_blank

if TYPE_CHECKING:
    from ols_widgets.grading.key import Key, Mark

PLACEHOLDER = "your-id"
Form = int | tuple[int, ...] | list[str] | str

# Set by the grader, so that a notebook gets its owner's data whatever id was typed in it.
marked_id: str | None = None


def normal_id(student_id: object) -> str:
    """An id without the differences of case, width and surrounding space that typing brings."""
    return unicodedata.normalize("NFKC", str(student_id)).strip().casefold()


def digest(*parts: object) -> bytes:
    """SHA-256 of the parts, one to a line. Students' data rest on this: it can never change."""
    return hashlib.sha256("\n".join(map(str, parts)).encode()).digest()


def normal_choice(answer: Any) -> str | None:
    """The option that an answer names, so that "B" and "(b)" both mean b."""
    return answer.strip(" ().").casefold() if isinstance(answer, str) else None


class Assignment:
    """One student's copy of an assignment. `ols.assignment` makes it."""

    def __init__(
        self,
        name: str,
        student_id: str,
        data: pd.DataFrame,
        forms: Mapping[str, Form],
        answers: Any,
    ) -> None:
        self.name, self.student_id, self._data, self._forms = name, student_id, data, forms
        self.answers = answers  # The notebook's variables, by name.
        self.marks: list[Mark] = []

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
        faults = {name: self._fault(name) for name in names or self._forms}
        for name, fault in faults.items():
            print(f"✗ {name} {fault}." if fault else f"✓ {name} has the right form.")
        if names:
            return
        if self.student_id == PLACEHOLDER:
            print("✗ STUDENT_ID is not filled in.")
        elif not any(faults.values()):
            print("Every answer has the right form, which does not mean that it is right.")
            print(f"Finish the written answer, save, and hand in as {self.student_id}.ipynb.")

    def key(self, fit: Fit, **inputs: Any) -> "Key":
        """For hidden tests: marks answers against this model. See `INPUTS` for `inputs`."""
        from ols_widgets.grading.key import Key

        return Key(self, fit, inputs)

    def answer(self, name: str) -> Any:
        """The value of one of the notebook's variables, or None if it has none."""
        try:
            return self.answers[name]
        except KeyError:
            return None

    def _fault(self, name: str) -> str:
        answer, form = self.answer(name), self._forms[name]
        stub = "NotImplementedError" in getattr(getattr(answer, "__code__", None), "co_names", ())
        if stub or is_blank(answer):
            return "is not answered yet"
        if isinstance(form, str):
            return "" if callable(answer) else "should be a function"
        if isinstance(form, list):
            offered = normal_choice(answer) in map(normal_choice, form)
            return "" if offered else f"should be one of {', '.join(map(repr, form))}"
        shape = (form,) if isinstance(form, int) else form
        shape = tuple(length for length in shape if length != 1)
        numbers = as_numbers(answer)
        if numbers is None:
            return f"should be {describe_shape(shape)}, but cannot be read as numbers"
        if numbers.shape != shape:
            return f"should be {describe_shape(shape)}, but is {describe_shape(numbers.shape)}"
        return "" if np.isfinite(numbers).all() else "holds NaN or infinity"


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
    return Assignment(name, owner, own, answers, sys._getframe(1).f_globals)
