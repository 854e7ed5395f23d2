"""The usual path: invert X'X in float64, correct once, and accept if the error is small."""

from functools import lru_cache

import numpy as np

from ols_widgets.core.columns import Columns, unit_scale
from ols_widgets.core.products import cross_products, product
from ols_widgets.core.sample import Array
from ols_widgets.core.solution import RANK_TOLERANCE, Solution

NOISE = 2.0**-74  # the error in one scaled cross product, per observation
TOLERANCE = 2.0**-45  # the relative error that is accepted, by a cautious estimate


def solve(columns: Columns) -> Solution | None:
    """The solution to about 15 digits, or None where this path cannot vouch for it."""
    n, k = columns.n, columns.k
    gram, gram_low, A = _shifted_cross_products(columns)
    rounded = gram + gram_low
    try:
        inverse = np.linalg.inv(rounded[:k, :k])
    except np.linalg.LinAlgError:
        return None

    # Solve X'X [V b] = [I X'y]. Under that stands the row (0, −1), so that the cross products
    # times `guess` should give `target`. Newton's step turns the gap into a correction.
    target = (
        _identity_and_zeros(k) if A is None else A.T * _identity_and_zeros(k).diagonal()[:, None]
    )
    guess = target.copy()
    guess[:, k] = rounded[k]
    guess[:k] = inverse.dot(guess[:k])
    guess[k, k] = -1.0
    sizes = np.hypot.reduce(guess)
    exact, small = product(gram, guess, gram_low, n, sizes)
    gap = target - exact
    gap -= small
    step = inverse.dot(gap[:k])
    result = guess[:k] + step
    residual_ss = gap.item(k, k) - float(result[:, k].dot(gap[:k, k]))

    # An error of `noise` in the cross products moves entry (i, j) of the result by about
    # noise · sizes[i] · sizes[j].
    noise, (*size, size_b) = NOISE * n / TOLERANCE, sizes.tolist()
    if not (noise * np.vdot(inverse, inverse) ** 0.5 < 1 and noise * size_b**2 < residual_ss):
        return None
    if A is not None:  # back from b* to b = A b*
        units = np.ones(k + 1)
        units[k] = unit = 1 / A.item(k, k)
        exact, small = product(A[:k], guess)
        guess, step = exact * units, (small + A[:k, :k].dot(step)) * units
        result, residual_ss, size_b = guess + step, residual_ss * unit**2, size_b * unit
    b, inverse = result[:, k], result[:, :k]
    magnitudes = list(map(abs, b.tolist()))
    if residual_ss < n * (RANK_TOLERANCE * (1 + sum(magnitudes))) ** 2:
        return None  # perhaps a perfect fit
    if not all([noise * size_b * s < m for s, m in zip(size, magnitudes, strict=True)]):  # noqa: C419
        return None
    return Solution(b, guess[:k, k] - b + step[:, k], inverse, residual_ss, False)


@lru_cache(maxsize=8)
def _identity_and_zeros(k: int) -> Array:
    return np.diag([1.0] * k + [0.0])


def _shifted_cross_products(columns: Columns) -> tuple[Array, Array, Array | None]:
    """The cross products of Z A, where Z is [X y] scaled, and A (None stands for I).

    A column such as 1990 ... 2020 is nearly a multiple of the constant. Where X has a column of
    ones, A moves such columns to zero. Subtracting nearby floats is exact, so nothing is lost.
    """
    ranges, ones = columns.ranges, columns.ones
    far = [j for j, (low, high) in enumerate(ranges) if 0 < 16 * (high - low) < abs(low)]
    if not far or ones is None:
        return *cross_products(map(columns.scaled, columns.blocks)), None
    shift, scale = [0.0] * len(ranges), columns.scale.tolist()
    A = _identity_and_zeros(columns.k).copy()
    A[-1, -1] = 1.0
    for j in far:
        low, high = ranges[j]
        shift[j] = middle = low + (high - low) / 2
        finer = unit_scale(max(high - middle, middle - low))
        A[j, j], A[ones, j] = finer / scale[j], -middle * finer / scale[ones]
        scale[j] = finer
    by_column = np.array([shift, scale])[:, :, None]
    blocks = ((columns.values[:, rows] - by_column[0]) * by_column[1] for rows in columns.blocks)
    return *cross_products(blocks), A
