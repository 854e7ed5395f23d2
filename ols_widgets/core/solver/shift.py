"""Moving columns that lie far from zero, such as time stamps, to zero.

Such a column is nearly a multiple of the constant. Subtracting nearby floats is exact, so the
move loses nothing, and b = A b* undoes it as in section 3.1.3.
"""

from functools import lru_cache

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.solver.products import Pair, cross_products
from ols_widgets.core.solver.scaled import ScaledColumns, unit_scale

_SCALED_ONE = unit_scale(1.0)
_MOST_BITS = 26  # in an entry of A
_MANY_COLUMNS = 16
_identity = lru_cache(8)(np.eye)


def far_columns(columns: ScaledColumns) -> list[int]:
    """The columns of [X y] to move: none, unless X has a column of ones."""
    if columns.ones is None:
        return []
    # Moving adds a third to the time of a small fit, and little to that of a large one.
    times = 256 if columns.values.size < 10_000 else 16
    ranges = enumerate(columns.ranges)
    return [j for j, (low, high) in ranges if 0 < times * (high - low) < abs(low)]


def shifted_cross_products(columns: ScaledColumns, far: list[int]) -> tuple[Pair, Array]:
    """The cross products of Z A, and A'. Z is [X y] scaled, and A moves and rescales far columns.

    A holds only short whole numbers, so that its product with other short numbers is exact.
    """
    size, ones, scales = columns.k + 1, columns.ones, columns.scale.tolist()
    At = _identity(size).copy()
    for j in far:
        low, high = columns.ranges[j]
        finer = unit_scale(max(high - low, abs(low) / 2**_MOST_BITS))
        At[j, j] = finer / scales[j]
        At[j, ones] = -round((low + (high - low) / 2) * finer / _SCALED_ONE)
    move = At * columns.scale  # times a row of [X y], it gives that row of Z A

    def moved(rows: slice) -> Array:
        if size < _MANY_COLUMNS:
            return move.dot(columns.values[:, rows])
        # The same, without multiplying by all the zeros.
        block = columns.values[:, rows] * move.diagonal()[:, None]
        block += move[:, ones, None]
        block[ones] = _SCALED_ONE
        return block

    return cross_products(moved, columns.blocks), At
