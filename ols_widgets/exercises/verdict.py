"""Judging an answer: right, a named mistake, the wrong shape, or just wrong.

    judge(answer, "s2", Working(X, y))                          # any quantity, on any data
    judge(answer, "se", Working(X, y), entry=1)                 # one entry of it
    judge(answer, "s2", Working(X, y), earlier={"e": their_e})  # with follow-through
    judge_value(answer, 42.0)                                   # a value outside the catalogue

No message holds a number from the right answer, beyond its shape.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core.arrays import Array
from ols_widgets.exercises.compare import NEAR, Precision, as_numbers, describe_shape, is_blank
from ols_widgets.exercises.labels import by_row_number, in_order
from ols_widgets.exercises.mistakes import MISTAKES, Mistake
from ols_widgets.exercises.quantities import QUANTITIES, ROUTES, Formula
from ols_widgets.exercises.working import MissingInput, Working, steps_in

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
Entry = int | slice | tuple[int, ...] | None
_BY_COEFFICIENT = ("b", "se", "t", "percent_effect", "robust_se", "robust_t")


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


def judge(
    answer: object,
    quantity: str,
    working: Working,
    *,
    entry: Entry = None,
    earlier: Mapping[str, object] | None = None,
    digits: int = 2,
) -> Verdict:
    """Judge an answer to a quantity in `QUANTITIES`, or to one `entry` (an index) of it.

    `earlier` holds the student's own answers to whole quantities, by name. Those that are unusable
    (blank, misshapen, not finite, all zero) or that this one does not need are ignored. `digits` is
    the fewest significant digits that a rounded answer must keep.
    """
    answer = in_order(answer, working.names)
    verdict = _judge(answer, quantity, working, entry, digits)
    if verdict.status in ("right", "blank", "unreadable") or not earlier:
        return verdict
    earlier = {name: in_order(value, working.names) for name, value in earlier.items()}
    for theirs, followed in _own_workings(quantity, working, entry, earlier):
        if _is_right(answer, quantity, followed, entry, digits):
            statuses = {_judge(theirs[name], name, working, None).status for name in theirs}
            # Where this answer is itself only short of digits, so may the earlier ones be.
            sound = {"right", "too rounded"} & {"right", verdict.status}
            return RIGHT if statuses <= sound else FOLLOWS
    return verdict


def with_entry(whole: ArrayLike, entry: Entry, answer: object) -> object:
    """A whole quantity with the student's own answer as one entry, for later steps to follow."""
    numbers, theirs = as_numbers(answer), np.array(whole, dtype=float)
    if entry is None:
        return answer
    if numbers is not None and numbers.shape == theirs[entry].squeeze().shape:
        theirs[entry] = numbers
    return theirs


def _own_workings(
    quantity: str, working: Working, entry: Entry, earlier: Mapping[str, object]
) -> Iterator[tuple[dict[str, Array], Working]]:
    """For each way to go on from the student's own values: those values, and where they lead."""
    if entry is not None and (whole := _usable(earlier, {quantity}, working)):
        yield whole, working.given(**whole)
    for route in (QUANTITIES[quantity].formula, *ROUTES.get(quantity, ())):
        theirs = _usable(earlier, set(steps_in(route)) - {quantity}, working)
        followed = None
        with suppress(ValueError):  # Their own X'X is singular, say, so nothing follows from it.
            followed = _follow(route, quantity, working, theirs)
        if followed:
            yield theirs, followed


def _is_right(answer: object, name: str, working: Working, entry: Entry, digits: int = 2) -> bool:
    return _judge(answer, name, working, entry, digits).right


def _follow(
    route: Formula, quantity: str, working: Working, theirs: dict[str, Array]
) -> Working | None:
    """The working as it goes on by this route from their own values, or None if it cannot."""
    # Some routes hold only in a model with a constant.
    if not theirs or not _is_right(working.evaluate(route), quantity, working, None):
        return None
    followed = working.given(**theirs)
    value = followed.evaluate(route)
    if not np.isfinite(value).all():
        return None
    return (
        followed if route is QUANTITIES[quantity].formula else followed.given(**{quantity: value})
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
    given = as_numbers(in_order(answer, like=right))
    value = np.asarray(right, dtype=float).squeeze()
    wanted = describe_shape(value.shape)
    if given is None:
        return Verdict("unreadable", f"This cannot be read as numbers. It should be {wanted}.")
    precision = precision or Precision()
    if precision.same(given, value):
        return RIGHT
    if (resorted := by_row_number(answer, right)) is not answer and precision.same(
        np.asarray(resorted, dtype=float).squeeze(), value
    ):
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
            doubt = fitting or any(precision.rounds_to(given, wrong, 1) for _, wrong in rivals)
            return _TOO_ROUNDED if doubt else RIGHT
        if fitting:
            return _TOO_ROUNDED if is_too_short else _named(fitting)
    if given.shape != value.shape:
        found = describe_shape(given.shape)
        return Verdict("wrong shape", f"The answer should be {wanted}, but you gave {found}.")
    if not np.isfinite(given).all():
        return Verdict("wrong", "This holds NaN or infinity. Look for the step where it enters.")
    if is_too_short:
        return _TOO_ROUNDED
    return Verdict("wrong", "This is not right, and it matches none of the usual mistakes.")


def _named(fitting: list[Mistake]) -> Verdict:
    """The number cannot say which of two mistakes was made, so both are offered."""
    first, *others = fitting
    if not others:
        return Verdict("mistake", first.message, first)
    both = f"(1) {first.message} (2) {others[0].message}"
    return Verdict("mistake", f"Either of two slips would give this. {both}", first)


def _tests(precision: Precision, is_count: bool) -> list[Callable[[Array, Array], bool]]:
    """The ways in which an answer can agree with a value, from strict to loose."""
    if is_count:
        return [precision.same]
    return [precision.rounds_to, *(partial(precision.near, share=share) for share in NEAR)]


def _judge(answer: object, name: str, working: Working, entry: Entry, digits: int = 2) -> Verdict:
    right, quantity = working[name], QUANTITIES[name]

    def pick(value: Any) -> Any:
        return value if entry is None else np.asarray(value)[entry]

    try:
        size = working.evaluate(quantity.size) if quantity.size else None
    except MissingInput:
        size = None
    size = pick(size) if isinstance(size, np.ndarray) else size
    precision = Precision(size, quantity.one_unit, digits)

    def mistaken() -> Iterable[tuple[Mistake, ArrayLike]]:
        if entry and name in _BY_COEFFICIENT and np.ndim(pick(right)) == 0:
            yield MISTAKES["entry_of_the_constant"], right[0]
        for mistake, value in working.mistaken(name):
            if entry is None or np.shape(value) == np.shape(right):
                yield mistake, pick(value)
            elif mistake.key == "no_constant" and np.ndim(value) == np.ndim(right):
                # Every entry but the constant's own has moved up by one place.
                absent = np.subtract(np.shape(right), np.shape(value))
                yield mistake, pick(np.pad(value, [(a, 0) for a in absent], constant_values=np.inf))

    verdict = judge_value(answer, pick(right), mistaken(), precision)
    if quantity.also and not verdict.right:
        other = judge_value(answer, pick(working.evaluate(quantity.also)), mistaken(), precision)
        return other if other.right else verdict
    return verdict


def _usable(earlier: Mapping[str, object], needed: set[str], working: Working) -> dict[str, Array]:
    """The needed answers that have the right shape, are finite and are not all zero."""
    usable = {}
    for name in earlier.keys() & needed:
        value, right = as_numbers(earlier[name]), np.asarray(working[name])
        if value is None or value.shape != right.squeeze().shape:
            continue
        if np.isfinite(value).all() and value.any():
            usable[name] = value.reshape(right.shape)
    return usable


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
