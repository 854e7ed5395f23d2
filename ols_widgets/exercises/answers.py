"""The three kinds of answer that an exercise can ask for."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError
from ols_widgets.exercises.choices import chosen
from ols_widgets.exercises.compare import as_numbers, is_blank
from ols_widgets.exercises.entries import Entry, with_entry
from ols_widgets.exercises.labels import in_order
from ols_widgets.exercises.mistakes import MISTAKES, Mistake
from ols_widgets.exercises.quantities import Formula
from ols_widgets.exercises.values import BLANK, FOLLOWS, RIGHT, Verdict, judge_value
from ols_widgets.exercises.verdict import is_inherited, judge
from ols_widgets.exercises.working import Working

# From a Mistake, a mistake's key or a sentence, to the value that it gives, or `AnyOf` several.
Traps = Mapping[Any, Any]


class AnyOf(tuple[ArrayLike, ...]):
    """For a trap that can give several values."""

    def __new__(cls, *values: ArrayLike) -> "AnyOf":
        return super().__new__(cls, values)


@dataclass(frozen=True)
class Computed:
    """A quantity from the catalogue, or one entry of it. All its named mistakes are recognised.

    It follows earlier answers of the same working by itself. See `Value` for the last two fields.
    """

    working: Working
    quantity: str
    entry: Entry = None
    follows: Formula | None = None
    traps: Traps = field(default_factory=dict)

    def __post_init__(self) -> None:
        # A key that cannot be worked out then fails for its author, and not for a student.
        _ = self.right, mistakes_in(self.traps)

    @property
    def right(self) -> ArrayLike:
        whole = self.working[self.quantity]
        return whole if self.entry is None else np.asarray(whole)[self.entry]

    def judge(self, answer: object, before: "Earlier") -> Verdict:
        earlier, named = {}, []
        for other, given, told in before.values():
            if isinstance(other, Computed) and other.working is self.working:
                whole = self.working[other.quantity]
                earlier[other.quantity] = with_entry(whole, other.entry, given)
                named.append(told.mistake)
        verdict = judge(
            answer,
            self.quantity,
            self.working,
            entry=self.entry,
            earlier=earlier,
            traps=mistakes_in(self.traps),
        )
        if is_inherited(verdict, self.quantity, named):
            return FOLLOWS
        return _settled(verdict, in_order(answer, self.working.names), self, before)


@dataclass(frozen=True)
class Value:
    """Any other number or array. `traps` maps a Mistake, a key or a sentence to what it gives.

    `follows` works it out from earlier answers, which its parameters name.
    """

    right: ArrayLike
    traps: Traps = field(default_factory=dict)
    follows: Formula | None = None

    def __post_init__(self) -> None:
        mistakes_in(self.traps)

    def judge(self, answer: object, before: "Earlier") -> Verdict:
        verdict = judge_value(answer, self.right, mistakes_in(self.traps))
        return _settled(verdict, answer, self, before)


class Choice:
    """The letters of the right options, and for each wrong option the reason against it.

    `follows` gives the letters that earlier answers would lead to.
    """

    def __init__(self, right: str, follows: Formula | None = None, **reasons: str) -> None:
        self.right, self.follows, self.reasons = set(right), follows, reasons

    def judge(self, answer: object, before: "Earlier") -> Verdict:
        if is_blank(answer):
            return BLANK
        options = sorted({*self.right, *self.reasons})
        theirs = chosen(answer, options)
        if not theirs:
            letters = ", ".join(f'"{letter}"' for letter in options)
            return Verdict("unreadable", f"Choose from {letters}, with the quotation marks.")
        if theirs == self.right:
            return RIGHT
        if _follows(self.follows, before, lambda letters: set(letters) == theirs):
            return FOLLOWS
        if len(self.right) == 1 < len(theirs):
            return Verdict("wrong shape", "Choose one option only.")
        if wrong := sorted(theirs - self.right):
            return Verdict("wrong", f"Not {wrong[0]}. {self.reasons[wrong[0]]}")
        return Verdict("wrong", "What you chose is right, but it is not all.")


Answer = Computed | Value | Choice
# The exercise's earlier questions by name, each with what the student gave and its verdict.
Earlier = Mapping[str, tuple[Answer, object, Verdict]]


def mistakes_in(traps: Traps) -> list[tuple[Mistake, ArrayLike]]:
    pairs = []
    for trap, values in traps.items():
        mistake = _mistake(trap)
        pairs += [(mistake, one) for one in (values if isinstance(values, AnyOf) else [values])]
    return pairs


def _mistake(trap: Mistake | str) -> Mistake:
    if isinstance(trap, Mistake):
        return trap
    if not isinstance(trap, str):
        raise DataError(f"traps go from a sentence to its value, but one starts with {trap!r}.")
    if re.fullmatch(r"\w+", trap) and trap not in MISTAKES:
        raise DataError(f"The trap {trap!r} is neither a mistake's key nor a sentence.")
    return MISTAKES.get(trap) or Mistake("other", "", trap)


def _settled(verdict: Verdict, answer: object, asked: Computed | Value, before: Earlier) -> Verdict:
    """A right step from the student's own wrong answers counts before any mistake is named."""
    if verdict.status not in ("mistake", "wrong", "too rounded"):
        return verdict
    if _follows(asked.follows, before, lambda value: judge_value(answer, value).right):
        return FOLLOWS
    if verdict.status != "wrong" or isinstance(asked.right, int):
        return verdict
    with np.errstate(all="ignore"):
        relations = dict(_relations(np.asarray(asked.right, dtype=float)))
    related = judge_value(answer, asked.right, mistakes_in(relations))
    return related if related.mistake else verdict


def _relations(right: Array) -> Iterator[tuple[str, Any]]:
    """What can be said of a number, where nothing is known of the way to it."""
    yield "That has the right size, but the wrong sign.", -right
    yield "That is 100 times too large. Is it in per cent, where the question is not?", 100 * right
    yield "That is 100 times too small. Does the question ask for per cent?", right / 100
    if right.ndim == 0:
        yield "That is the reciprocal of the answer. Is a ratio upside down?", 1 / right
        yield "That is the square of the answer.", right**2
        yield "That is the square root of the answer.", np.sqrt(right)
    else:
        yield "Those are the right numbers in another order.", AnyOf(right[::-1], right.T)
        yield "Those have the right sizes, but not the right signs.", np.abs(right)


def _follows(follows: Formula | None, before: Earlier, fits: Callable[[Any], bool]) -> bool:
    """Whether some earlier answers are wrong, and what they lead to fits this one."""
    if follows is None:
        return False
    _, given, verdicts = zip(*(before[name] for name in signature(follows).parameters), strict=True)
    statuses = {earlier.status for earlier in verdicts}
    if statuses <= {"right"} or statuses & {"blank", "unreadable"}:
        return False
    with suppress(ValueError, LookupError, TypeError), np.errstate(all="ignore"):
        return fits(follows(*map(as_numbers, given)))
    return False  # Their A is singular, say.
