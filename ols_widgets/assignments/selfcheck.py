"""What a student is told before handing in. It never depends on whether an answer is right."""

from collections.abc import Mapping

import numpy as np

from ols_widgets.assignments.forms import Form, fault_in
from ols_widgets.assignments.ids import PLACEHOLDER
from ols_widgets.assignments.script import Script
from ols_widgets.errors import DataError
from ols_widgets.exercises.compare import as_numbers, digits_in

ENOUGH_DIGITS = 4


class SelfCheck:
    """Says what will be marked under each name. `grading.marking` keeps each of these promises."""

    def __init__(self, script: Script, forms: Mapping[str, Form]) -> None:
        self._script, self._forms = script, forms
        # Each well-formed answer as its own check saw it, with any objection to it.
        self._checked: dict[str, tuple[object, str]] = {}

    def of_some(self, names: tuple[str, ...]) -> list[str]:
        """A line for each answer, which is remembered as it is now."""
        for name in names:
            if name not in self._forms:
                raise DataError(f"{name!r} is not one of the answers: {', '.join(self._forms)}.")
        for name in names:
            answer = self._script.answer(name)
            if fault_in(answer, self._forms[name]):
                self._checked.pop(name, None)
            else:
                self._checked[name] = _snapshot(answer), self._script.objection(name)
        return list(map(self._line, names))

    def of_all(self) -> list[str]:
        lines = list(map(self._line, self._forms))
        if self._script.student_id == PLACEHOLDER:
            return [*lines, "✗ STUDENT_ID is not filled in."]
        if any(line.startswith("✗") for line in lines):
            return lines
        if any(line.startswith("≈") for line in lines):
            return [*lines, "Look at each ≈ before you hand in: a rounded answer may earn nothing."]
        return [
            *lines,
            "Every answer has the right form, which does not mean that it is right.",
            f"Finish the written answer, save, and hand in as {self._script.student_id}.ipynb.",
        ]

    def _line(self, name: str) -> str:
        answer, form = self._script.answer(name), self._forms[name]
        fault, objection = fault_in(answer, form), self._script.objection(name)
        if name not in self._checked:
            return f"✗ {name} {fault or objection}." if fault or objection else self._sound(name)
        then, objection_then = self._checked[name]
        if objection_then and (fault or objection):
            return f"✗ {name} {objection_then}."
        if fault or objection:
            return f"✓ {name} is marked as it was at its own check. The name has been reused since."
        if isinstance(form, list) or _snapshot(answer) == then:
            return self._sound(name)
        return f"✓ {name} has the right form. It changed after its own check: the better counts."

    def _sound(self, name: str) -> str:
        """The line for an answer that can be marked, which may still be short of digits."""
        is_numeric = not isinstance(self._forms[name], str | list)
        numbers = as_numbers(self._script.answer(name)) if is_numeric else None
        wanted = max(ENOUGH_DIGITS, self._script.digits)
        if numbers is not None and (digits := digits_in(numbers)) < wanted:
            origin = self._script.origin(name)
            is_count = np.all((numbers == np.rint(numbers)) & (np.abs(numbers) < 100))
            if origin.is_rounded or not (origin.has_data or is_count):
                has = "1 significant digit" if digits == 1 else f"{digits} significant digits"
                return f"≈ {name} has only {has}. Unless that is exact, give {wanted} or more."
        return f"✓ {name} has the right form."


def _snapshot(answer: object) -> object:
    """Something to compare an answer with later, even if it is changed in place."""
    numbers = as_numbers(answer)
    return answer if numbers is None else numbers.tobytes()
