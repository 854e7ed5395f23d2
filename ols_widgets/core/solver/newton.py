"""The usual path: invert X'X in float64, correct once, and accept if the error is small."""

from functools import lru_cache
from operator import truediv

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.solver.products import cross_products, product
from ols_widgets.core.solver.scaled import ScaledColumns, unit_scale
from ols_widgets.core.solver.solution import RANK_TOLERANCE, Solution

NOISE = 2.0**-74  # the error in one scaled cross product, per observation
TOLERANCE = 2.0**-45  # the relative error that is accepted, by a cautious estimate


def solve(columns: ScaledColumns) -> Solution | None:
    """The solution to about 15 digits, or None where this path cannot vouch for it."""
    # Shifting a far column adds half to the time of a small fit, and little to that of a large one.
    far = _far_columns(columns, 512 if columns.n * columns.k < 10_000 else 16)
    if solution := _attempt(columns, far):
        return solution
    further = _far_columns(columns, 4)
    return _attempt(columns, further) if further != far else None


def _far_columns(columns: ScaledColumns, times: float) -> list[int]:
    """The columns that lie this many times their range from zero, if X has a column of ones."""
    if columns.ones is None:
        return []
    return [
        j for j, (low, high) in enumerate(columns.ranges) if 0 < times * (high - low) < abs(low)
    ]


def _attempt(columns: ScaledColumns, far: list[int]) -> Solution | None:
    n, k = columns.n, columns.k
    target, last_row = _patterns(k)
    if far:
        gram, gram_low, A = _shifted_cross_products(columns, far)
    else:
        gram, gram_low = cross_products(columns.scaled, columns.blocks)

    # The inverse of  | X'X  X'y |  is  | (X'X)⁻¹   b |
    #                 |  0   −1  |      |    0     −1 |
    bordered = gram + gram_low
    bordered[k] = last_row
    try:
        guess = np.linalg.inv(bordered)
    except np.linalg.LinAlgError:
        return None
    inverse, sizes = guess[:k, :k], np.hypot.reduce(guess)
    *size, size_b = sizes.tolist()
    # An error of NOISE · n in the cross products moves entry (i, j) of `guess` by about
    # that times sizes[i] · sizes[j].
    noise = NOISE * n / TOLERANCE
    if not noise * max(size) < 1:
        return None
    if far:  # Solve for (X'X)⁻¹A' in place of (X'X)⁻¹.
        target = target.dot(A.T)
        guess = guess.dot(target - np.diag(last_row))
        sizes = np.hypot.reduce(guess)
        size = sizes.tolist()[:k]

    # The cross products times `guess` should give `target`, with −e'e in its last corner.
    # Newton's step turns the gap into a correction.
    exact, small = product(gram, guess, gram_low, n, sizes)
    gap = target - exact
    gap -= small
    top, step = guess[:k], inverse.dot(gap[:k])
    result = top + step
    residual_ss = gap.item(k, k) - float(result[:, k].dot(gap[:k, k]))
    if not noise * size_b**2 < residual_ss:
        return None
    unit = 1.0
    if far:  # back from b* to b = A b*, and to the scale of y
        exact, small = product(A[:k], guess)
        top, step, unit = exact, small + A[:k, :k].dot(step), 1 / A.item(k, k)
        top[:, k] *= unit
        step[:, k] *= unit
        result, residual_ss, size_b = top + step, residual_ss * unit**2, size_b * unit

    b = result[:, k]
    magnitudes = list(map(abs, b.tolist()))
    least_share = min(map(truediv, magnitudes, size))  # of |bⱼ| in the size of its column
    is_accurate = least_share > noise * size_b
    may_be_perfect = residual_ss < n * (RANK_TOLERANCE * (1 + sum(magnitudes))) ** 2
    if may_be_perfect or not is_accurate:
        return None
    total_ss = None if columns.ones is None else _total_ss(gram, gram_low, columns.ones) * unit**2
    return Solution(b, (top[:, k], step[:, k]), result[:, :k], residual_ss, False, total_ss)


def _total_ss(gram: Array, gram_low: Array, ones: int) -> float:
    """y'y − (ι'y)² / ι'ι. The leading parts are multiples of 2⁻⁴², so integers are exact."""
    ii, iy, iy_low = gram.item(ones, ones), gram.item(ones, -1), gram_low.item(ones, -1)
    yy, yy_low = gram.item(-1, -1), gram_low.item(-1, -1)
    leading = (int(yy * 2**42) * int(ii * 2**42) - int(iy * 2**42) ** 2) / 2**84
    rest = (2 * iy + iy_low) * iy_low
    return (leading - rest) / ii + yy_low


@lru_cache(maxsize=8)
def _patterns(k: int) -> tuple[Array, Array]:
    """The k × k identity with a border of zeros, and the row (0, ..., 0, −1)."""
    return np.diag([1.0] * k + [0.0]), np.array([0.0] * k + [-1.0])


def _shifted_cross_products(columns: ScaledColumns, far: list[int]) -> tuple[Array, Array, Array]:
    """The cross products of Z A, where Z is [X y] scaled, and A.

    A column of time stamps is nearly a multiple of the constant. A moves such far columns to
    zero. Subtracting nearby floats is exact, so nothing is lost.
    """
    shift, scale = np.zeros((columns.k + 1, 1)), columns.scale[:, None].copy()
    A = np.identity(columns.k + 1)
    for j in far:
        low, high = columns.ranges[j]
        shift[j] = middle = low + (high - low) / 2
        scale[j] = finer = unit_scale(max(high - middle, middle - low))
        A[j, j] = finer / columns.scale.item(j)
        A[columns.ones, j] = -middle * finer / unit_scale(1.0)
    sums = cross_products(lambda rows: (columns.values[:, rows] - shift) * scale, columns.blocks)
    return *sums, A
