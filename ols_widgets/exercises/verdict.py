"""Judging an answer: right, a named mistake, the wrong shape, or just wrong.

    judge(answer, "s2", Working(X, y))                          # any quantity, on any data
    judge(answer, "se", Working(X, y), entry=1)                 # one entry of it
    judge(answer, "s2", Working(X, y), earlier={"e": their_e})  # with follow-through
    judge_value(answer, 42.0)                                   # a value outside the catalogue

No message holds a number from the right answer, beyond its shape.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, Literal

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
_BY_COEFFICIENT = (
    *("b", "se", "t", "p", "confidence_intervals", "robust_se", "robust_t"),
    *("percent_effect", "exact_percent_effect"),
)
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


def judge(
    answer: object,
    quantity: str,
    working: Working,
    *,
    entry: Entry = None,
    earlier: Mapping[str, object] | None = None,
    digits: int = 2,
    traps: Sequence[tuple[Mistake, ArrayLike]] = (),
) -> Verdict:
    """Judge an answer to a quantity in `QUANTITIES`, or to one `entry` (an index) of it.

    `earlier` holds the student's own answers to whole quantities, by name. Those that are unusable
    (blank, misshapen, not finite, all zero) or that this one does not need are ignored. `digits` is
    the fewest significant digits that a rounded answer must keep. `traps` are further mistakes,
    each with what it gives.
    """
    answer = in_order(answer, working.names)
    verdict = _judge(answer, quantity, working, entry, digits, traps)
    if verdict.status in ("right", "blank", "unreadable") or not earlier:
        return verdict
    earlier = {name: in_order(value, working.names) for name, value in earlier.items()}
    for theirs, followed in _own_workings(quantity, working, entry, earlier):
        own = _judge(answer, quantity, followed, entry, digits)
        if own.right:
            statuses = {_judge(theirs[name], name, working, None).status for name in theirs}
            # Where this answer is itself only short of digits, so may the earlier ones be.
            sound = {"right", "too rounded"} & {"right", verdict.status}
            return RIGHT if statuses <= sound else FOLLOWS
        verdict = more_telling(verdict, own)
    return verdict


def more_telling(verdict: Verdict, from_own_values: Verdict) -> Verdict:
    """A second slip, or a lack of digits, may show only against the student's own values."""
    is_explained = from_own_values.status in ("mistake", "too rounded")
    return from_own_values if verdict.status == "wrong" and is_explained else verdict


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


def _follow(
    route: Formula, quantity: str, working: Working, theirs: dict[str, Array]
) -> Working | None:
    """The working as it goes on by this route from their own values, or None if it cannot."""
    # Some routes hold only in a model with a constant.
    if not theirs or not _judge(working.evaluate(route), quantity, working, None).right:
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


def _judge(
    answer: object,
    name: str,
    working: Working,
    entry: Entry,
    digits: int = 2,
    traps: Sequence[tuple[Mistake, ArrayLike]] = (),
) -> Verdict:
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
        yield from traps
        yield from working.mistaken(name) if entry is None else _at_entry(name, working, entry)

    verdict = judge_value(answer, pick(right), mistaken(), precision)
    if quantity.also and not verdict.right:
        second = working.given(**{name: working.evaluate(quantity.also)})
        others = _other_entries(name, np.asarray(second[name]), entry)
        other = judge_value(answer, pick(second[name]), chain(mistaken(), others), precision)
        return other if other.right else more_telling(verdict, other)
    return verdict


def _at_entry(name: str, working: Working, entry: Any) -> Iterator[tuple[Mistake, ArrayLike]]:
    """Each mistake with what it gives for one entry, starting with the choice of another one."""
    right = np.asarray(working[name])
    yield from _other_entries(name, right, entry)
    for mistake, value in working.mistaken(name):
        # Columns in another order give another entry, and the number cannot say which it was.
        if np.ndim(value) != right.ndim or mistake.key in ("constant_last", "regressors_reordered"):
            continue
        if mistake.key == "no_constant":  # Every other entry has moved up by one place.
            absent = np.subtract(right.shape, np.shape(value))
            with suppress(ValueError):
                padded = np.pad(value, [(a, 0) for a in absent], constant_values=np.inf)
                yield mistake, padded[entry]
        with suppress(IndexError):
            yield mistake, np.asarray(value)[entry]


def _other_entries(name: str, right: Array, entry: Any) -> Iterator[tuple[Mistake, ArrayLike]]:
    if name == "cov" and isinstance(entry, tuple) and len(set(entry)) == 1:
        name, right, entry = "se", np.diag(right), entry[0]
    if name in _BY_COEFFICIENT and isinstance(entry, int):
        yield MISTAKES["entry_of_the_constant"], right[0]
    if name in (*_BY_COEFFICIENT, "vif", "auxiliary_r2") and isinstance(entry, int):
        for value in right[1:] if name in _BY_COEFFICIENT else right:
            yield MISTAKES["entry_of_another"], value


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
