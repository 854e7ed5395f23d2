"""The hard path: the sweep operator on exact cross products, in 240-bit fixed point.

Sweeping the first j columns leaves, in column j, the coefficients of that column on those
before it and its residual sum of squares. So each step is also the test of rank.
"""

import math
from collections.abc import Sequence

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.solver.collinearity import collinearity_error
from ols_widgets.core.solver.products import SLICE_BITS, SLICES
from ols_widgets.core.solver.solution import RANK_TOLERANCE, Solution, round_off
from ols_widgets.errors import DataError

BITS = 2 * SLICES * SLICE_BITS
ONE = 1 << BITS


def to_float(fixed_point: Array) -> Array:
    return fixed_point.astype(float) / float(ONE)


def to_fixed_point(values: Array) -> Array:
    return np.asarray(np.frompyfunc(int, 1, 1)(values * float(ONE)))


def solve(
    gram: Array,
    names: Sequence[str],
    scale: Array,
    ones: int | None,
    tolerance: float = RANK_TOLERANCE,
) -> Solution:
    """Solve from the fixed-point [X y]'[X y]. `scale` and `ones` serve to word a relation."""
    k = len(names)
    lengths = np.sqrt(to_float(gram.diagonal()))
    table = gram.copy()
    upper = np.triu_indices(k + 1)
    for j in range(k):
        column = np.concatenate([table[:j, j], table[j, j:]])
        c, pivot = to_float(column[:j]), column[j]
        limit = round_off(lengths[j], c, lengths[:j], tolerance)
        if math.sqrt(abs(pivot) / ONE) <= limit:
            c[np.abs(c) * lengths[:j] <= 100 * limit] = 0.0
            raise collinearity_error(c * scale[:j] / scale[j], names, ones)
        if pivot < 0:
            raise DataError(
                f"No data have these cross products: X'X is not positive definite at {names[j]}. "
                "Look for a mistyped entry, or copy more digits."
            )
        ratios = (column << BITS) // pivot
        table[upper] -= (column[upper[0]] * ratios[upper[1]]) >> BITS  # the table is symmetric
        table[:j, j], table[j, j:] = ratios[:j], ratios[j:]
        table[j, j] = -(ONE << BITS) // pivot

    inverse = np.triu(-to_float(table[:k, :k]))
    inverse += np.triu(inverse, 1).T
    # The last bits are this arithmetic's own rounding. Clearing them leaves true zeros as zeros.
    roots = np.sqrt(inverse.diagonal())
    inverse[np.abs(inverse) < 2.0**-130 * np.outer(roots, roots)] = 0.0
    table[:k, k][np.abs(to_float(table[:k, k])) < 2.0**-130 * roots] = 0
    b = to_float(table[:k, k])
    b_low = to_float(table[:k, k] - to_fixed_point(b))
    return Solution(b, (b, b_low), inverse, table[k, k] / ONE, swept=True)
