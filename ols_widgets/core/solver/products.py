"""Matrix products with far less rounding than float64 gives.

Each value is split into a short high part and a remainder. Products of high parts have so few
bits that BLAS adds them without rounding, and the remainders are too small for theirs to matter.
docs/numerical-method.md has the reasoning.
"""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ols_widgets.core.arrays import Array

SLICES, SLICE_BITS = 6, 20
_KEEP_21_BITS = 1.5 * 2.0**31


def _high_part(values: Array, large: Array | float) -> Array:
    """Adding a large number rounds the low bits away; subtracting it again is exact."""
    high = values + large
    high -= large
    return high


def product(
    A: Array,
    B: Array,
    A_low: Array | float = 0.0,
    A_size: Array | float | None = None,
    B_size: Array | float | None = None,
) -> tuple[Array, Array]:
    """(A + A_low) B as an exact leading part and a small rest; their sum has about 75 bits.

    The sizes, if known, are bounds on the entries in each row of A and each column of B.
    """
    if A_size is None or B_size is None:
        A_size, B_size = np.abs(A).max(axis=1, keepdims=True), np.abs(B).max(axis=0)
    lift = 2.0**28 * math.sqrt(len(B))
    A_high, B_high = _high_part(A, A_size * lift), _high_part(B, B_size * lift)
    small = (A - A_high + A_low).dot(B)
    small += A_high.dot(B - B_high)
    return A_high.dot(B_high), small


def cross_products(read: Callable[[slice], Array], blocks: Sequence[slice]) -> tuple[Array, Array]:
    """Z'Z as a leading part and a rest.

    `read` gives a fresh copy of a block of Z': at most 2,048 observations, all inside (−1, 1).
    """
    total, rest = _block_cross_products(read(blocks[0]))
    for rows in blocks[1:]:  # Whatever the leading part loses to rounding goes into the rest.
        leading, small = _block_cross_products(read(rows))
        before, total = total, total + leading
        added = total - before
        rest += small + ((before - (total - added)) + (leading - added))
    return total, rest


def _block_cross_products(block: Array) -> tuple[Array, Array]:
    # With Z = high + low, Z'Z − high'high is the symmetric part of (Z + high)'low.
    high = _high_part(block, _KEEP_21_BITS)
    low = block - high
    block += high
    mixed = block.dot(low.T)
    mixed += mixed.T.copy()
    mixed *= 0.5
    return high.dot(high.T), mixed


def integer_cross_products(blocks: Iterable[Array]) -> Array:
    """Z'Z times 2²⁴⁰ in Python integers: exact, once Z is rounded to 120 binary places."""
    total: Array | int = 0
    sums: Array | int = 0
    for count, block in enumerate(blocks, 1):
        sums = sums + _slice_products(block)
        if count % 256 == 0:  # before int64 could overflow
            total, sums = total + _join(sums), 0
    return total + _join(sums)


def _slice_products(block: Array) -> Array:
    """Cut each value into 20-bit digits, and multiply as in long multiplication."""
    digits: list[Array] = []
    while len(digits) < SLICES and block.any():
        block *= 2.0**SLICE_BITS
        digits.append(np.rint(block))
        block -= digits[-1]
    sums = np.zeros((2 * SLICES - 1, len(block), len(block)), dtype=np.int64)
    for i, first in enumerate(digits):
        for j, second in enumerate(digits[: i + 1]):
            pair = first.dot(second.T).astype(np.int64)
            sums[i + j] += pair if i == j else pair + pair.T
    return sums


def _join(sums: Array | int) -> Array:
    if isinstance(sums, int):
        return np.array(sums, dtype=object)
    total = sums[0].astype(object)
    for digit in sums[1:]:
        total = (total << SLICE_BITS) + digit.astype(object)
    return total
