"""Asking for one entry of a quantity, such as one slope of b."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core.arrays import Array
from ols_widgets.exercises.compare import as_numbers
from ols_widgets.exercises.mistakes import MISTAKES, Mistake
from ols_widgets.exercises.working import Working

Entry = int | slice | tuple[int, ...] | None
_BY_COEFFICIENT = (
    *("b", "se", "t", "p", "confidence_intervals", "robust_se", "robust_t"),
    *("percent_effect", "exact_percent_effect"),
)


def with_entry(whole: ArrayLike, entry: Entry, answer: object) -> object:
    """A whole quantity with the student's own answer as one entry, for later steps to follow."""
    numbers, theirs = as_numbers(answer), np.array(whole, dtype=float)
    if entry is None:
        return answer
    if numbers is not None and numbers.shape == theirs[entry].squeeze().shape:
        theirs[entry] = numbers
    return theirs


def mistaken_at(name: str, working: Working, entry: Any) -> Iterator[tuple[Mistake, ArrayLike]]:
    """Each mistake with what it gives for one entry, starting with the choice of another one."""
    right = np.asarray(working[name])
    yield from other_entries(name, right, entry)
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


def other_entries(name: str, right: Array, entry: Any) -> Iterator[tuple[Mistake, ArrayLike]]:
    if name == "cov" and isinstance(entry, tuple) and len(set(entry)) == 1:
        name, right, entry = "se", np.diag(right), entry[0]
    if name in _BY_COEFFICIENT and isinstance(entry, int):
        yield MISTAKES["entry_of_the_constant"], right[0]
    if name in (*_BY_COEFFICIENT, "vif", "auxiliary_r2") and isinstance(entry, int):
        for value in right[1:] if name in _BY_COEFFICIENT else right:
            yield MISTAKES["entry_of_another"], value
