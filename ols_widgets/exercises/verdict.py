"""Judging an answer: right, a named mistake, the wrong shape, or just wrong.

    judge(answer, "s2", Working(X, y))                          # any quantity, on any data
    judge(answer, "se", Working(X, y), entry=1)                 # one entry of it
    judge(answer, "s2", Working(X, y), earlier={"e": their_e})  # with follow-through
    judge_value(answer, 42.0)                                   # a value outside the catalogue

No message holds a number from the right answer, beyond its shape.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core.arrays import Array
from ols_widgets.exercises.compare import (
    Precision,
    as_numbers,
)
from ols_widgets.exercises.entries import Entry, mistaken_at, other_entries
from ols_widgets.exercises.labels import in_order
from ols_widgets.exercises.mistakes import Mistake
from ols_widgets.exercises.quantities import QUANTITIES, ROUTES, Formula
from ols_widgets.exercises.values import FOLLOWS, RIGHT, Verdict, judge_value
from ols_widgets.exercises.working import MissingInput, Working, steps_in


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
        yield from working.mistaken(name) if entry is None else mistaken_at(name, working, entry)

    verdict = judge_value(answer, pick(right), mistaken(), precision)
    if quantity.also and not verdict.right:
        second = working.given(**{name: working.evaluate(quantity.also)})
        others = other_entries(name, np.asarray(second[name]), entry)
        other = judge_value(answer, pick(second[name]), chain(mistaken(), others), precision)
        return other if other.right else more_telling(verdict, other)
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
