"""Matrix products with far less rounding than float64 gives.

Each value is split into a short high part and a remainder. Products of high parts have so few
bits that BLAS adds them without rounding, and the remainders are too small for theirs to matter.
docs/numerical-method.md has the reasoning.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.threads import in_parts

Pair = tuple[Array, Array]  # a leading part and a small rest, which together hold more digits

PRECISE_NOISE = 2.0**-92  # the relative error of `precise_product`, with a margin
_KEEP_21_BITS = np.array(1.5 * 2.0**31)  # NumPy would convert a float anew at every use.
_HALF = np.array(0.5)
_MANY_COLUMNS = 16


def _high_part(values: Array, large: Array | float) -> Array:
    """Adding a large number rounds the low bits away; subtracting it again is exact."""
    high = values + large
    high -= large
    return high


def two_sum(first: Array, second: Array) -> Pair:
    """The rounded sum, and exactly what the rounding lost."""
    total = first + second
    added = total - first
    return total, (first - (total - added)) + (second - added)


def shortened(values: Array, size: Array | float, terms: int) -> Array:
    """Values no larger than `size`, rounded so that this many products of two add up exactly."""
    return _high_part(values, size * (2.0**28 * math.sqrt(terms)))


def product(
    A: Array,
    B: Array,
    A_low: Array | float = 0.0,
    A_size: Array | float | None = None,
    B_size: Array | float | None = None,
) -> Pair:
    """(A + A_low) B as an exact leading part and a small rest; their sum has about 75 bits.

    The sizes, if known, are bounds on the entries in each row of A and each column of B.
    """
    if A_size is None or B_size is None:
        A_size, B_size = np.abs(A).max(axis=-1, keepdims=True), np.abs(B).max(axis=0)
    A_high, B_high = shortened(A, A_size, len(B)), shortened(B, B_size, len(B))
    small = (A - A_high + A_low).dot(B)
    small += A_high.dot(B - B_high)
    return A_high.dot(B_high), small


def cross_products(read: Callable[[slice], Array], blocks: Sequence[slice]) -> Pair:
    """Z'Z with about 74 bits.

    `read` gives a fresh copy of a block of Z': at most 2,048 observations, all inside (−1, 1).
    """
    if len(blocks) == 1:
        total, rest = _block_cross_products(read(blocks[0]))
    else:
        total, rest = _added(in_parts(lambda part: _added(_each_block(read, part)), blocks))
    rest += rest.T.copy()
    rest *= _HALF
    return total, rest


def _added(pairs: Iterable[Pair]) -> Pair:
    others = iter(pairs)
    total, rest = next(others)
    for leading, small in others:
        total, lost = two_sum(total, leading)
        rest += small + lost
    return total, rest


def _each_block(read: Callable[[slice], Array], blocks: Sequence[slice]) -> Iterator[Pair]:
    """The blocks share their scratch space, since fresh memory can double the time."""
    scratch = np.empty(0)
    for block in map(read, blocks):
        if scratch.shape[1:] != block.shape:
            scratch = np.empty((2, *block.shape))
        yield _block_cross_products(block, *scratch)


def _block_cross_products(
    block: Array, high: Array | None = None, low: Array | None = None
) -> Pair:
    """With Z = high + low, Z'Z is high'high plus the symmetric part of (Z + high)'low."""
    high = np.add(block, _KEEP_21_BITS, high)
    high -= _KEEP_21_BITS
    low = np.subtract(block, high, low)
    block += high
    if len(block) < _MANY_COLUMNS or np.count_nonzero(low[:, 0]) > len(block) / 4:
        return high.dot(high.T), low.dot(block.T)
    has_low = low.any(axis=1)  # Most columns look like dummies or counts, which have none.
    mixed = np.zeros((len(block), len(block)))
    mixed[has_low] = low[has_low].dot(block.T)
    return high.dot(high.T), mixed


class Thirds(NamedTuple):
    """A matrix, and its first 21 bits, its next 21 bits and the rest."""

    whole: Array
    high: Array
    middle: Array
    low: Array

    def transposed(self) -> "Thirds":
        return Thirds(self.whole.T, self.high.T, self.middle.T, self.low.T)


def thirds(values: Array, size: Array | float = 1.0) -> Thirds:
    """Cut up values that are no larger than `size`, a power of two."""
    high = _high_part(values, size * _KEEP_21_BITS)
    low = values - high
    middle = _high_part(low, size * (_KEEP_21_BITS / 2**21))
    low -= middle
    return Thirds(values, high, middle, low)


def _power_above(A: Array) -> Array | float:
    """A power of two above the entries of a vector, or one for each row of a matrix."""
    if A.ndim == 1:
        return 2.0 ** math.frexp(np.maximum.reduce(np.abs(A)))[1]
    return np.ldexp(1.0, np.frexp(np.abs(A).max(axis=1, keepdims=True))[1])


def precise_product(A: Array, B: Thirds, A_low: Array | float = 0.0) -> Pair:
    """(A + A_low) B with about 95 bits, for a B of at most 2,048 rows."""
    _, high, middle, low = thirds(A, _power_above(A))
    first = high.dot(B.high)  # exact
    second = high.dot(B.middle) + middle.dot(B.high)  # exact
    third = middle.dot(B.middle) + (high + middle).dot(B.low) + (low + A_low).dot(B.whole)
    total, lost = two_sum(first, second)
    return two_sum(total, lost + third)
