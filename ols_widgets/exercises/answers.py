"""The three kinds of answer that an exercise can ask for."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.errors import DataError
from ols_widgets.exercises.choices import chosen
from ols_widgets.exercises.compare import as_numbers, is_blank
from ols_widgets.exercises.mistakes import MISTAKES, Mistake
from ols_widgets.exercises.quantities import Formula
from ols_widgets.exercises.verdict import BLANK, FOLLOWS, RIGHT, Entry, Verdict, judge, judge_value
from ols_widgets.exercises.working import Working

# From a Mistake, a mistake's key or a sentence, to the value that it gives.
Traps = Mapping[Any, ArrayLike]


@dataclass(frozen=True)
class Computed:
    """A quantity from the catalogue, or one entry of it. All its named mistakes are recognised.

    It follows earlier whole quantities of the same working by itself. `follows` is as in `Value`.
    """

    working: Working
    quantity: str
    entry: Entry = None
    follows: Formula | None = None

    def __post_init__(self) -> None:
        # A key that cannot be worked out then fails for its author, and not for a student.
        right = self.working[self.quantity]
        if self.entry is not None:
            np.asarray(right)[self.entry]

    def judge(self, answer: object, before: "Earlier") -> Verdict:
        earlier = {
            other.quantity: given
            for other, given, _ in before.values()
            if isinstance(other, Computed) and other.working is self.working and other.entry is None
        }
        verdict = judge(answer, self.quantity, self.working, entry=self.entry, earlier=earlier)
        return _followed(verdict, answer, self.follows, before)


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
        return _followed(verdict, answer, self.follows, before)


class Choice:
    """The letters of the right options, and for each wrong option the reason against it."""

    def __init__(self, right: str, **reasons: str) -> None:
        self.right, self.reasons = set(right), reasons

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
        if len(self.right) == 1 < len(theirs):
            return Verdict("wrong shape", "Choose one option only.")
        if wrong := sorted(theirs - self.right):
            return Verdict("wrong", f"Not {wrong[0]}. {self.reasons[wrong[0]]}")
        return Verdict("wrong", "What you chose is right, but it is not all.")


Answer = Computed | Value | Choice
# The exercise's earlier questions by name, each with what the student gave and its verdict.
Earlier = Mapping[str, tuple[Answer, object, Verdict]]


def _followed(
    verdict: Verdict, answer: object, follows: Formula | None, before: Earlier
) -> Verdict:
    """A right step from the student's own wrong answers counts before any mistake is named."""
    if follows is None or verdict.status not in ("mistake", "wrong"):
        return verdict
    _, given, verdicts = zip(*(before[name] for name in signature(follows).parameters), strict=True)
    statuses = {earlier.status for earlier in verdicts}
    if statuses <= {"right"} or statuses & {"blank", "unreadable", "wrong shape"}:
        return verdict
    with suppress(ValueError, KeyError), np.errstate(all="ignore"):  # Their A is singular, say.
        if judge_value(answer, follows(*map(as_numbers, given))).right:
            return FOLLOWS
    return verdict


def mistakes_in(traps: Traps) -> list[tuple[Mistake, ArrayLike]]:
    return [(_mistake(trap), value) for trap, value in traps.items()]


def _mistake(trap: Mistake | str) -> Mistake:
    if isinstance(trap, Mistake):
        return trap
    if re.fullmatch(r"\w+", trap) and trap not in MISTAKES:
        raise DataError(f"The trap {trap!r} is neither a mistake's key nor a sentence.")
    return MISTAKES.get(trap) or Mistake("other", "", trap)
