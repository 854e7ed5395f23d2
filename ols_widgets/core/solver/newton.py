"""The usual path: invert X'X in float64, correct once, and estimate the error that is left.

One inversion gives both (X'X)⁻¹ and b, side by side in a table:

    the inverse of  | X'X  X'y |  is  | (X'X)⁻¹   b |
                    |  0   −1  |      |    0     −1 |

The cross products [X y]'[X y] times that table should be the identity, with 0 and −e'e in the last
column. Newton's step turns the gap into a correction. Noise in the cross products moves entry
(i, j) of the table by about NOISE · n times the sizes (lengths) of columns i and j.
"""

from functools import lru_cache
from operator import truediv

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.solver.products import Pair, cross_products, shortened
from ols_widgets.core.solver.scaled import ScaledColumns
from ols_widgets.core.solver.shift import far_columns, shifted_cross_products
from ols_widgets.core.solver.solution import TOLERANCE, Draft, Solution

NOISE = 2.0**-74  # the error in one scaled cross product, per observation
_MANY_COLUMNS = 100


def solve(columns: ScaledColumns) -> Draft | None:
    """None where X'X is too near to singular for this path."""
    if far := far_columns(columns):
        return _solve_shifted(columns, far)
    n, k = columns.n, columns.k
    gram = cross_products(columns.scaled, columns.blocks)
    table, sizes = _rough_table(gram)
    if not _can_be_corrected(sizes, n):
        return None
    inverse = table[:k, :k]
    start, step, residual_ss = _corrected(gram, n, inverse, table, sizes, _identity(k))
    solution = _solution(start[:k], step, residual_ss, _total_ss(gram, columns.ones))
    return Draft(*_vouched_for(solution, sizes, n), None, inverse)


def _solve_shifted(columns: ScaledColumns, far: list[int]) -> Draft | None:
    """The same steps for [X* y*] = [X y] A, and back by (X'X)⁻¹ = A (X*'X*)⁻¹ A' and b = A b*."""
    n, k = columns.n, columns.k
    gram, At = shifted_cross_products(columns, far)
    starred, sizes = _rough_table(gram)
    if not _can_be_corrected(sizes, n):
        return None
    inverse, A, y_unit = starred[:k, :k], At.T[:k], 1 / At.item(k, k)
    A_of_X = A[:, :k]

    # Multiplying by A' can cancel, so it comes before the correction, which then mends that too.
    target = At.copy()
    target[k] = 0.0
    table = starred.dot(target)
    table[:, k] = starred[:, k] * y_unit
    sizes = np.hypot.reduce(table)
    start, step, residual_ss = _corrected(gram, n, inverse, table, sizes, target)

    start, step = A.dot(start), A_of_X.dot(step)  # The first is exact, as both are short.
    solution = _solution(start, step, residual_ss, _total_ss(gram, columns.ones) * y_unit**2)
    return Draft(*_vouched_for(solution, sizes, n), A_of_X, inverse)


def inverse_and_b(gram: Pair, n: int) -> tuple[Array, Array]:
    """(X'X)⁻¹ and b, from the cross products of columns that are known to be well-conditioned."""
    table, sizes = _rough_table(gram)
    k = len(table) - 1
    start, step, _ = _corrected(gram, n, table[:k, :k], table, sizes, _identity(k))
    corrected = start[:k] + step
    return corrected[:, :k], corrected[:, k]


def _rough_table(gram: Pair) -> tuple[Array, Array]:
    """The table in plain float64, and its columns' sizes. It is infinite if X'X is singular."""
    bordered = gram[0] + gram[1]
    bordered[-1] = _last_row(len(bordered) - 1)
    try:
        table = np.linalg.inv(bordered)
    except np.linalg.LinAlgError:
        table = np.full_like(bordered, np.inf)
    return table, np.hypot.reduce(table)


def _can_be_corrected(sizes: Array, n: int) -> bool:
    """Whether the noise leaves each variance within the tolerance."""
    return NOISE * n * max(sizes.tolist()[:-1]) < TOLERANCE


def _corrected(
    gram: Pair, n: int, inverse: Array, table: Array, sizes: Array, target: Array
) -> tuple[Array, Array, float]:
    """The first 24 bits or so of the table, what to add to their first k rows, and e'e."""
    start, leading = shortened(table, sizes, len(table)), shortened(gram[0], n, len(table))
    rest, gram_rest = table - start, gram[0] - leading + gram[1]
    gap = target - leading.dot(start)  # exact
    gap -= leading.dot(rest) + _times_table(gram_rest, table)
    step = inverse.dot(gap[:-1])
    b_gap = gap[:, -1]
    rough_ss = -float(table[:, -1].dot(b_gap))  # e'e for the rough b
    gain = float(step[:, -1].dot(b_gap[:-1]))
    step += rest[:-1]
    return start, step, rough_ss - gain


def _times_table(gram_rest: Array, table: Array) -> Array:
    """Their product. Two dummies have a short cross product, so their part of the rest is zero."""
    if len(table) < _MANY_COLUMNS:
        return gram_rest.dot(table)
    is_long = gram_rest.diagonal() != 0
    if is_long.mean() > 0.25 or gram_rest.any(where=np.outer(~is_long, ~is_long)):
        return gram_rest.dot(table)
    result = gram_rest[:, is_long].dot(table[is_long])
    result[is_long] = gram_rest[is_long].dot(table)
    return result


def _solution(start: Array, step: Array, residual_ss: float, total_ss: float) -> Solution:
    """From the first k rows of the table, in two parts."""
    table = start + step
    return Solution(table[:, -1], (start[:, -1], step[:, -1]), table[:, :-1], residual_ss, total_ss)


def _vouched_for(solution: Solution, sizes: Array, n: int) -> tuple[Solution, Array | None]:
    """The solution, and the possible errors in b unless it and e'e are within the tolerance.

    A coefficient that is within its error of zero is a true zero, as when two groups of a 0/1
    outcome have the same mean.
    """
    *column_sizes, size_of_b = sizes.tolist()
    noise = NOISE * n * size_of_b
    knows_residual_ss = noise * size_of_b < TOLERANCE * solution.residual_ss
    shares = list(map(truediv, map(abs, solution.b.tolist()), column_sizes))
    if min(shares) <= noise:
        solution = solution.with_zeros(np.array(shares) <= noise)
        shares = [share for share in shares if share > noise]
    knows_b = noise < TOLERANCE * min(shares, default=np.inf)
    return solution, None if knows_b and knows_residual_ss else noise * sizes[:-1]


def _total_ss(gram: Pair, ones: int | None) -> float:
    """y'y − (ι'y)² / ι'ι. The leading parts are multiples of 2⁻⁴², so integers are exact."""
    if ones is None:
        return 0.0
    high, low = gram
    ii, iy, iy_low = high.item(ones, ones), high.item(ones, -1), low.item(ones, -1)
    yy, yy_low = high.item(-1, -1), low.item(-1, -1)
    leading = (int(yy * 2**42) * int(ii * 2**42) - int(iy * 2**42) ** 2) / 2**84
    rest = (2 * iy + iy_low) * iy_low
    return (leading - rest) / ii + yy_low


@lru_cache(maxsize=8)
def _identity(k: int) -> Array:
    """The k × k identity with a border of zeros."""
    return np.diag([1.0] * k + [0.0])


@lru_cache(maxsize=8)
def _last_row(k: int) -> Array:
    return np.array([0.0] * k + [-1.0])
