"""What hidden tests call. Each method returns the credit earned, from 0 to 1."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from inspect import signature
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.assignments.functions import UNSEEN_SHAPES, summed_up, tried, without_flukes
from ols_widgets.assignments.ids import digest
from ols_widgets.assignments.script import MarkedAnswer, Script
from ols_widgets.assignments.selfcheck import ENOUGH_DIGITS
from ols_widgets.assignments.slips import is_degenerate, rests_on_own_data
from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.errors import DataError
from ols_widgets.exercises.answers import Traps, mistakes_in
from ols_widgets.exercises.choices import chosen
from ols_widgets.exercises.compare import Precision, as_numbers, digits_in, is_blank
from ols_widgets.exercises.entries import Entry, with_entry
from ols_widgets.exercises.labels import in_order
from ols_widgets.exercises.made_up import unseen_working
from ols_widgets.exercises.mistakes import Mistake
from ols_widgets.exercises.quantities import INPUTS, QUANTITIES, Formula
from ols_widgets.exercises.values import BLANK, FOLLOWS, RIGHT, Verdict, judge_value
from ols_widgets.exercises.verdict import is_inherited, judge, more_telling
from ols_widgets.exercises.working import Working

CREDIT = {"right": 1.0, "follows": 1.0, "mistake": 0.5, "too rounded": 0.5}
_NOTHING_FOLLOWS = ValueError, IndexError, TypeError, ArithmeticError


class Key:
    """Marks answers about one model, and remembers them for follow-through credit."""

    def __init__(
        self, script: Script, fit: Fit, inputs: dict[str, Any], mistakes: Iterable[Mistake]
    ) -> None:
        self._script, self._inputs = script, inputs
        self._working = Working(fit.X, fit.y, mistakes=mistakes, names=fit.names, **inputs)
        self._precision = Precision(digits=script.digits)
        self._own_inputs: dict[str, Array] = {}  # The student's X or y, where it has a real slip.
        self._charged: list[Mistake] = []
        self._earlier: dict[str, Any] = {}  # By quantity, the answers that later ones may follow.

    def __getitem__(self, quantity: str) -> Any:
        """The right value of a quantity."""
        return self._working[quantity]

    def mark(
        self,
        name: str,
        quantity: str | None = None,
        *,
        entry: Entry = None,
        traps: Traps | None = None,
        follows: Formula | None = None,
    ) -> float:
        """Mark the variable `name` as a quantity (by default its namesake), or one entry of it.

        It follows this key's earlier quantities by itself. See `mark_value` for the last two.
        """
        quantity = quantity or name
        right = self[quantity] if entry is None else np.asarray(self[quantity])[entry]
        answer, own_traps = self._script.answer(name, right), mistakes_in(traps or {})
        if quantity in INPUTS:
            mistaken = chain(own_traps, self._working.mistaken(quantity))
            verdict = judge_value(answer, right, mistaken, self._precision)
        else:
            verdict = self._judge(answer, quantity, self._working, entry=entry, traps=own_traps)
            answer = in_order(answer, self._working.names)
            if CREDIT.get(verdict.status) != 1:
                verdict = self._on_own_inputs(verdict, answer, quantity, entry)
            if is_inherited(verdict, quantity, self._charged):
                verdict = FOLLOWS
            elif verdict.mistake:
                self._charged.append(verdict.mistake)
        credit = self._settle(name, answer, right, verdict, follows)
        if quantity in INPUTS and name in self._script.slips:
            self._own_inputs[quantity] = self._script.steps[name]
        elif quantity not in INPUTS and name not in self._script.invented:
            whole = self._earlier.get(quantity, self[quantity])
            if entry is None or (
                name in self._script.slips and np.shape(whole) == np.shape(self[quantity])
            ):
                self._earlier[quantity] = with_entry(whole, entry, self._script.steps[name])
        return credit

    def mark_value(
        self,
        name: str,
        right: ArrayLike,
        traps: Traps | None = None,
        follows: Formula | None = None,
    ) -> float:
        """Mark `name` against any number or array. A Python int must be met exactly.

        `traps` maps a Mistake, a mistake's key or a sentence to the value that it gives. `follows`
        works it out from the earlier answers, or this key's quantities, that its parameters name.
        """
        answer = in_order(self._script.answer(name, right), like=right)
        verdict = judge_value(answer, right, mistakes_in(traps or {}), self._precision)
        return self._settle(name, answer, right, verdict, follows)

    def mark_choice(self, name: str, right: str, advice: str = "") -> float:
        """Mark a multiple choice. `advice` goes to those who miss it."""
        answer = self._script.answer(name, right)
        if chosen(answer, [right]):
            return self._record(name, RIGHT)
        missed = Verdict("wrong", f"That is not the right option. {advice}".strip())
        return self._record(name, BLANK if is_blank(answer) else missed)

    def mark_function(self, name: str, quantity: str, takes: Sequence[str] = ("X", "y")) -> float:
        """Call the function `name` on the student's data and on unseen data of other sizes.

        It is given the inputs or quantities named in `takes`, and must return `quantity`.
        """

        def right(*arguments: Any) -> Any:
            return Working(**dict(zip(takes, arguments, strict=True)))[quantity]

        seed = digest(self._script.assignment, self._script.student_id, name)
        random = np.random.default_rng(list(seed))
        trials = [unseen_working(random, n, k, self._working.mistakes) for n, k in UNSEEN_SHAPES]
        if all(need in ("X", "y", *self._inputs) or need not in INPUTS for need in takes):
            trials.append(self._working)
        function = self._script.answer(name, right)
        verdicts = without_flukes([tried(function, quantity, takes, one) for one in trials])
        credit = float(np.mean([CREDIT.get(verdict.status, 0) for verdict in verdicts]))
        return self._record(name, summed_up(verdicts), credit)

    def _judge(self, answer: object, quantity: str, working: Working, **how: Any) -> Verdict:
        digits = self._script.digits
        return judge(answer, quantity, working, earlier=self._earlier, digits=digits, **how)

    def _on_own_inputs(
        self, verdict: Verdict, answer: object, quantity: str, entry: Entry
    ) -> Verdict:
        """The verdict, once the answer has also been judged on the student's own X and y."""
        for theirs, place in self._own_workings(entry):
            with suppress(*_NOTHING_FOLLOWS):
                own = self._judge(answer, quantity, theirs, entry=place)
                if CREDIT.get(own.status) == 1 and np.isfinite(theirs[quantity]).all():
                    return FOLLOWS
                verdict = more_telling(verdict, own)
        return verdict

    def _own_workings(self, entry: Entry) -> Iterator[tuple[Working, Entry]]:
        """With the columns of X moved or missing, all else may have moved with them, or not."""
        if not self._own_inputs:
            return
        yield self._working.given(**self._own_inputs), entry
        if columns := self._working.columns_in(self._own_inputs.get("X")):
            moved = self._working.given(**self._working.on_columns(columns) | self._own_inputs)
            if entry is None:
                yield moved, None
                return
            places: tuple[Any, ...] = entry if isinstance(entry, tuple) else (entry,)
            if all(place in columns for place in places):
                yield moved, tuple(map(columns.index, places))

    def _on_own_steps(
        self, verdict: Verdict, name: str, answer: object, follows: Formula
    ) -> Verdict:
        """The verdict, once the answer has also been judged as a step from the earlier ones."""
        steps = self._script.steps
        needs = list(signature(follows).parameters)
        known = {*steps, *QUANTITIES, *INPUTS}
        if unknown := [need for need in needs if need not in known]:
            raise DataError(
                f"{name} can follow only earlier answers and quantities, not {unknown[0]}."
            )
        values = [steps[need] if need in steps else self[need] for need in needs]
        if self._script.is_authors and verdict.right:
            _try_follows(name, answer, follows, values)
        if CREDIT.get(verdict.status) == 1:
            return verdict
        with suppress(*_NOTHING_FOLLOWS), np.errstate(all="ignore"):
            value = np.asarray(follows(*values), dtype=float)
            own = judge_value(answer, value, (), self._precision)
            if own.right and np.isfinite(value).all():
                return FOLLOWS if self._script.slips.intersection(needs) else RIGHT
            return more_telling(verdict, own)
        return verdict

    def _settle(
        self, name: str, answer: object, right: ArrayLike, verdict: Verdict, follows: Formula | None
    ) -> float:
        """Give a numeric answer its credit, and decide what later answers may build on."""
        script, numbers = self._script, as_numbers(answer)
        value = np.asarray(right, dtype=float).squeeze()
        if follows:
            verdict = self._on_own_steps(verdict, name, answer, follows)
        credit = None
        if numbers is not None and verdict.status == "too rounded":
            if self._precision.rounds_to(numbers, value, max(ENOUGH_DIGITS, script.digits)):
                verdict = RIGHT  # The self-check asked for no more.
            elif digits_in(numbers) < script.digits:
                credit = 0.0
        script.steps[name] = value
        script.slips.discard(name)
        script.invented.discard(name)
        if numbers is not None and verdict.right:
            script.steps[name] = numbers
        elif numbers is not None and self._is_real_slip(name, numbers, value, verdict):
            script.steps[name] = numbers
            script.slips.add(name)
        else:
            script.invented.add(name)
        return self._record(name, verdict, credit, _leading(numbers), _leading(value))

    def _is_real_slip(self, name: str, theirs: Array, right: Array, verdict: Verdict) -> bool:
        is_rounded = verdict.status == "too rounded" and digits_in(theirs) > 1
        if is_rounded or verdict.status in ("mistake", "follows"):
            return True
        is_of_the_sample = theirs.shape[:1] == right.shape[:1] or len(self["y"]) not in right.shape
        if not is_of_the_sample or not 0 < theirs.size <= 2 * right.size:
            return False
        if is_degenerate(theirs, right):
            return False
        return rests_on_own_data(self._script.origin(name), self._working, self._script.invented)

    def _record(
        self, name: str, verdict: Verdict, credit: float | None = None, *hashes: str
    ) -> float:
        credit = CREDIT.get(verdict.status, 0.0) if credit is None else credit
        if verdict is not BLANK and (objection := self._script.objection(name)):
            verdict, credit = Verdict("not by hand", f"This {objection}."), 0.0
        named = (verdict.mistake.key, verdict.mistake.title) if verdict.mistake else ("", "")
        # An error may have come before the answer, so "not attempted" could be unjust.
        message = "No answer was found." if verdict is BLANK else verdict.message
        self._script.marks.append(
            MarkedAnswer(name, credit, verdict.status, message, *named, *hashes)
        )
        return credit


def _try_follows(name: str, right: object, follows: Formula, values: list[Any]) -> None:
    """From right answers it must give the right one, or students would lose points unseen."""
    try:
        with np.errstate(all="ignore"):
            gives_it = judge_value(right, np.asarray(follows(*values), dtype=float)).right
    except Exception as error:
        raise DataError(
            f"The `follows` of {name} fails on the right answers: {error!r}."
        ) from error
    if not gives_it:
        raise DataError(f"The `follows` of {name} does not lead from the right answers to its own.")


def _leading(numbers: Array | None) -> str:
    """A hash of four digits of the first entries, or "" for a number as round as a count."""
    if numbers is None or not numbers.size or (numbers.size == 1 and digits_in(numbers) < 4):
        return ""
    return digest(numbers.shape, *(f"{x:.3e}" for x in numbers.flat[:24])).hex()[:12]
