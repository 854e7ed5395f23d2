"""What hidden tests call. Each method returns the credit earned, from 0 to 1."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.assignments.ids import digest
from ols_widgets.assignments.script import MarkedAnswer, Script, Stopped
from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.exercises.choices import chosen
from ols_widgets.exercises.compare import as_numbers, is_blank
from ols_widgets.exercises.made_up import unseen_working
from ols_widgets.exercises.mistakes import Mistake
from ols_widgets.exercises.quantities import INPUTS
from ols_widgets.exercises.verdict import BLANK, FOLLOWS, RIGHT, Entry, Verdict, judge, judge_value
from ols_widgets.exercises.working import Working

CREDIT = {"right": 1.0, "follows": 1.0, "mistake": 0.5, "too rounded": 0.5}
UNSEEN_SHAPES = ((14, 2), (23, 3), (31, 4), (52, 6))


class Key:
    """Marks answers about one model, and remembers them for follow-through credit."""

    def __init__(
        self, script: Script, fit: Fit, inputs: dict[str, Any], mistakes: Iterable[Mistake]
    ) -> None:
        self._script, self._inputs = script, inputs
        self._working = Working(fit.X, fit.y, mistakes=mistakes, **inputs)
        self._slips: dict[str, Any] = {}  # The student's own inputs, such as X, where wrong.
        self._earlier: dict[str, Any] = {}

    def __getitem__(self, quantity: str) -> Any:
        """The right value of a quantity."""
        return self._working[quantity]

    def mark(self, name: str, quantity: str | None = None, *, entry: Entry = None) -> float:
        """Mark the variable `name` as a quantity (by default its namesake), or one entry of it."""
        quantity, answer = quantity or name, self._script.answer(name)
        numbers = as_numbers(answer)
        if numbers is not None and np.isin(numbers, (0, 1)).all():
            numbers = None  # Nothing follows from zeros and ones: their roots take no work.
        if quantity in INPUTS:
            right = self[quantity]
            verdict = judge_value(answer, right, self._working.mistaken(quantity))
            if numbers is not None and not verdict.right and _same_rows(numbers, right):
                self._slips[quantity] = numbers
            return self._record(name, verdict)
        verdict = judge(answer, quantity, self._working, entry=entry, earlier=self._earlier)
        if CREDIT.get(verdict.status) != 1 and self._follows_slips(answer, quantity, entry):
            verdict = FOLLOWS
        if numbers is not None and entry is None:
            self._earlier[quantity] = numbers
        return self._record(name, verdict)

    def mark_value(self, name: str, right: ArrayLike) -> float:
        """Mark `name` against any number or array. A Python int must be met exactly."""
        return self._record(name, judge_value(self._script.answer(name), right))

    def mark_choice(self, name: str, right: str, advice: str = "") -> float:
        """Mark a multiple choice. `advice` goes to those who miss it."""
        answer = self._script.answer(name)
        if chosen(answer, [right]):
            return self._record(name, RIGHT)
        missed = Verdict("wrong", f"That is not the right option. {advice}".strip())
        return self._record(name, BLANK if is_blank(answer) else missed)

    def mark_function(self, name: str, quantity: str, takes: Sequence[str] = ("X", "y")) -> float:
        """Call the function `name` on the student's data and on unseen data of other sizes.

        It is given the inputs or quantities named in `takes`, and must return `quantity`.
        """
        seed = digest(self._script.assignment, self._script.student_id, name)
        random = np.random.default_rng(list(seed))
        trials = [unseen_working(random, n, k, self._working.mistakes) for n, k in UNSEEN_SHAPES]
        if all(need in ("X", "y", *self._inputs) or need not in INPUTS for need in takes):
            trials.append(self._working)
        function = self._script.answer(name)
        verdicts = [_try(function, quantity, takes, working) for working in trials]
        credit = float(np.mean([CREDIT.get(verdict.status, 0) for verdict in verdicts]))
        faults = [verdict for verdict in verdicts if not verdict.right]
        if not faults or all(verdict is BLANK for verdict in verdicts):
            return self._record(name, verdicts[0])
        fault = next((verdict for verdict in faults if verdict.mistake), faults[0])
        tally = f"Right on {len(trials) - len(faults)} of {len(trials)} data sets of various sizes."
        summary = Verdict(fault.status, f"{tally} {fault.message}", fault.mistake)
        return self._record(name, summary, credit)

    def _follows_slips(self, answer: object, quantity: str, entry: Entry) -> bool:
        if not self._slips:
            return False
        try:
            theirs = self._working.given(**self._slips)
            verdict = judge(answer, quantity, theirs, entry=entry, earlier=self._earlier)
        except (ValueError, IndexError, TypeError, ArithmeticError):  # Nothing follows from them.
            return False
        return CREDIT.get(verdict.status) == 1 and bool(np.isfinite(theirs[quantity]).all())

    def _record(self, name: str, verdict: Verdict, credit: float | None = None) -> float:
        credit = CREDIT.get(verdict.status, 0.0) if credit is None else credit
        named = (verdict.mistake.key, verdict.mistake.title) if verdict.mistake else ("", "")
        # An error may have come before the answer, so "not attempted" could be unjust.
        message = "No answer was found." if verdict is BLANK else verdict.message
        self._script.marks.append(MarkedAnswer(name, credit, verdict.status, message, *named))
        return credit


def _same_rows(theirs: Array, right: Array) -> bool:
    """Whether a wrong input is still about the student's sample, give or take some columns."""
    return theirs.shape[:1] == right.shape[:1] and theirs.size <= 2 * right.size


def _try(function: object, quantity: str, takes: Sequence[str], working: Working) -> Verdict:
    if not callable(function):
        return BLANK if is_blank(function) else Verdict("unreadable", "This is not a function.")
    arguments = [
        np.copy(working[need]) if np.ndim(working[need]) else working[need] for need in takes
    ]
    try:
        result = function(*arguments)
    except Exception as error:
        what = str(error) if isinstance(error, Stopped) else f"raised {error!r}"
        return BLANK if "NotImplementedError" in what else Verdict("wrong", f"The function {what}.")
    if result is None:
        return Verdict("wrong", "The function gives back nothing. Is its return statement missing?")
    return judge(result, quantity, working)
