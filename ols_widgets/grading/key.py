"""What hidden tests call. Each method returns the credit earned, from 0 to 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ols_widgets.core.fit import Fit
from ols_widgets.core.sample import Array
from ols_widgets.exercises.compare import as_numbers, is_blank
from ols_widgets.exercises.quantities import INPUTS
from ols_widgets.exercises.verdict import BLANK, RIGHT, Entry, Verdict, judge, judge_value
from ols_widgets.exercises.working import Working
from ols_widgets.grading.runner import Stopped
from ols_widgets.grading.student import Assignment, digest, normal_choice

CREDIT = {"right": 1.0, "follows": 1.0, "mistake": 0.5, "too rounded": 0.5}
UNSEEN_SHAPES = ((14, 2), (23, 3), (31, 4), (52, 6))
FOLLOWS = Verdict("follows", "This step is right, given your own earlier answers.")


@dataclass(frozen=True)
class Mark:
    """The outcome for one answer. `mistake` is the key of a named mistake, or empty."""

    name: str
    credit: float
    status: str
    message: str
    mistake: str


class Key:
    """Marks answers about one model, and remembers them for follow-through credit."""

    def __init__(self, assignment: Assignment, fit: Fit, inputs: dict[str, Any]) -> None:
        self._assignment, self._inputs = assignment, inputs
        self._working = Working(fit.X, fit.y, **inputs)
        self._slips: dict[str, Any] = {}  # The student's own inputs, such as X, where wrong.
        self._earlier: dict[str, Any] = {}

    def __getitem__(self, quantity: str) -> Any:
        """The right value of a quantity."""
        return self._working[quantity]

    def mark(self, name: str, quantity: str | None = None, *, entry: Entry = None) -> float:
        """Mark the variable `name` as a quantity (by default its namesake), or one entry of it."""
        quantity, answer = quantity or name, self._assignment.answer(name)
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

    def mark_value(self, name: str, right: Any) -> float:
        """Mark `name` against any number or array. A Python int must be met exactly."""
        return self._record(name, judge_value(self._assignment.answer(name), right))

    def mark_choice(self, name: str, right: str, advice: str = "") -> float:
        """Mark a multiple choice. `advice` goes to those who miss it."""
        answer = self._assignment.answer(name)
        if normal_choice(answer) == normal_choice(right):
            return self._record(name, RIGHT)
        missed = Verdict("wrong", f"That is not the right option. {advice}".strip())
        return self._record(name, BLANK if is_blank(answer) else missed)

    def mark_function(self, name: str, quantity: str, takes: Sequence[str] = ("X", "y")) -> float:
        """Call the function `name` on the student's data and on unseen data of other sizes.

        It is given the inputs or quantities named in `takes`, and must return `quantity`.
        """
        seed = digest(self._assignment.name, self._assignment.student_id, name)
        random = np.random.default_rng(list(seed))
        trials = [_unseen(random, n, k) for n, k in UNSEEN_SHAPES]
        if all(need in ("X", "y", *self._inputs) or need not in INPUTS for need in takes):
            trials.append(self._working)
        function = self._assignment.answer(name)
        verdicts = [_try(function, quantity, takes, working) for working in trials]
        credit = float(np.mean([CREDIT.get(verdict.status, 0) for verdict in verdicts]))
        faults = [verdict for verdict in verdicts if not verdict.right]
        if not faults or all(verdict is BLANK for verdict in verdicts):
            return self._record(name, verdicts[0])
        fault = next((verdict for verdict in faults if verdict.mistake), faults[0])
        tally = f"Right on {len(trials) - len(faults)} of {len(trials)} data sets of various sizes."
        summary = Verdict(fault.status, f"{tally} {fault.message}", fault.mistake)
        return self._record(name, summary, credit)

    def _follows_slips(self, answer: Any, quantity: str, entry: Entry) -> bool:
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
        mistake = verdict.mistake.key if verdict.mistake else ""
        # An error may have come before the answer, so "not attempted" could be unjust.
        message = "No answer was found." if verdict is BLANK else verdict.message
        self._assignment.marks.append(Mark(name, credit, verdict.status, message, mistake))
        return credit


def _same_rows(theirs: Array, right: Array) -> bool:
    """Whether a wrong input is still about the student's sample, give or take some columns."""
    return theirs.shape[:1] == right.shape[:1] and theirs.size <= 2 * right.size


def _try(function: Any, quantity: str, takes: Sequence[str], working: Working) -> Verdict:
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


def _unseen(random: np.random.Generator, n: int, k: int) -> Working:
    """A regression with a constant, correlated regressors and a moderate fit."""
    X = random.normal(2, 1, (n, k)) + random.normal(0, 1, (n, 1))
    X[:, 0] = 1
    y = X @ random.uniform(0.5, 2, k) + random.normal(0, k, n)
    c, trial, x_new = random.uniform(0.5, 2, (3, k))
    A = np.triu(random.uniform(0.5, 2, (k, k)))
    return Working(X, y, A=A, c=c, trial=trial, x_new=np.r_[1, x_new[1:]])
