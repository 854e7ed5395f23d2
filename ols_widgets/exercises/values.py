"""Judging an answer against one right value, and against what each mistake would give."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core.arrays import Array
from ols_widgets.exercises.compare import (
    NEAR,
    Precision,
    as_numbers,
    describe_shape,
    digits_in,
    is_blank,
)
from ols_widgets.exercises.labels import by_row_number, in_order
from ols_widgets.exercises.mistakes import Mistake

Status = Literal[
    "right",
    "follows",
    "mistake",
    "too rounded",
    "wrong shape",
    "wrong",
    "unreadable",
    "blank",
    "not by hand",
]
MOST_OFFERED = 3
_Agreement = Callable[[Array, Array], bool]


@dataclass(frozen=True)
class Verdict:
    """What an answer is worth, and a plain-text sentence for the student.

    | status | The answer |
    |---|---|
    | right | agrees with the right value |
    | follows | is wrong, but right given the student's own earlier answers |
    | mistake | agrees with what `mistake` would give |
    | too rounded | may be right, but has one digit, or fits a named mistake just as well |
    | wrong shape, wrong | fits nothing known |
    | unreadable | is not made of real numbers |
    | blank | is None or `...` |
    | not by hand | comes from a library that an assignment's question does not allow |
    """

    status: Status
    message: str
    mistake: Mistake | None = None

    @property
    def right(self) -> bool:
        return self.status == "right"


RIGHT = Verdict("right", "Right.")
BLANK = Verdict("blank", "Not attempted.")
FOLLOWS = Verdict("follows", "This step is right, but it carries an earlier slip forward.")
_TOO_ROUNDED = Verdict(
    "too rounded",
    "With so few digits, the right answer cannot be told from a near miss. Give more digits.",
)


def judge_value(
    answer: object,
    right: ArrayLike,
    mistaken: Iterable[tuple[Mistake, ArrayLike]] = (),
    precision: Precision | None = None,
) -> Verdict:
    """Judge an answer against a value, and against pairs of a mistake and what it would give.

    A Python int as the right value is a count, and must be met exactly.
    """
    if is_blank(answer):
        return BLANK
    answer = in_order(answer, like=right)
    given = as_numbers(answer)
    value = np.asarray(right, dtype=float).squeeze()
    wanted = describe_shape(value.shape)
    if given is None:
        return Verdict("unreadable", f"This cannot be read as numbers. It should be {wanted}.")
    precision = precision or Precision()
    if precision.same(given, value):
        return RIGHT
    resorted = np.asarray(by_row_number(answer, right), dtype=float).squeeze()
    if precision.same(resorted, value):
        return RIGHT
    rivals = _rivals(mistaken, given.shape, value, precision)
    is_count = isinstance(right, int)
    is_too_short = not is_count and precision.rounds_to(given, value, digits=1)
    # A round guess such as 1 is the rounding of too many values to be evidence of any of them.
    suspects = [
        (m, wrong) for m, wrong in rivals if given.ndim or precision.near(given, wrong, 0.01)
    ]
    for agrees in _tests(precision, is_count):  # The first test that anything passes decides.
        fitting = list(dict.fromkeys(m for m, wrong in suspects if agrees(given, wrong)))
        if agrees(given, value):
            rounded = (m for m, wrong in rivals if precision.rounds_to(given, wrong, 1))
            doubt = any(not mistake.is_rare for mistake in chain(fitting, rounded))
            return _TOO_ROUNDED if doubt else RIGHT
        if fitting and is_too_short:
            return _TOO_ROUNDED
        if telling := [m for m, wrong in suspects if _is_evidence(given, wrong, agrees, precision)]:
            return _named(list(dict.fromkeys(telling)))
    if given.shape != value.shape:
        found = describe_shape(given.shape)
        return Verdict("wrong shape", f"The answer should be {wanted}, but you gave {found}.")
    if not np.isfinite(given).all():
        return Verdict("wrong", "This holds NaN or infinity. Look for the step where it enters.")
    if is_too_short:
        return _TOO_ROUNDED
    return Verdict("wrong", "This is not right, and it matches none of the usual mistakes.")


def _is_evidence(given: Array, wrong: Array, agrees: _Agreement, precision: Precision) -> bool:
    """Among so many mistakes, two digits of one number could fit one by chance."""
    if not agrees(given, wrong):
        return False
    return given.size > 1 or digits_in(given) > 2 or precision.near(given, wrong, NEAR[-1])


def _named(fitting: list[Mistake]) -> Verdict:
    """The number cannot say which of several mistakes was made, so each is offered."""
    first, *others = fitting = fitting[:MOST_OFFERED]
    if not others:
        return Verdict("mistake", first.message, first)
    each = " ".join(f"({place}) {one.message}" for place, one in enumerate(fitting, start=1))
    opening = "Either of two slips" if len(others) == 1 else "Any of these slips"
    return Verdict("mistake", f"{opening} would give this. {each}", first)


def _tests(precision: Precision, is_count: bool) -> list[_Agreement]:
    """The ways in which an answer can agree with a value, from strict to loose."""
    if is_count:
        return [precision.same]
    return [precision.rounds_to, *(partial(precision.near, share=share) for share in NEAR)]


def _rivals(
    mistaken: Iterable[tuple[Mistake, ArrayLike]],
    shape: tuple[int, ...],
    right: Array,
    by: Precision,
) -> list[tuple[Mistake, Array]]:
    """The mistakes that give finite numbers of this shape, other than the right ones."""
    values = ((mistake, np.asarray(value, dtype=float).squeeze()) for mistake, value in mistaken)
    return [
        (mistake, value)
        for mistake, value in values
        if value.shape == shape and np.isfinite(value).all() and not by.same(value, right)
    ]
