"""The usual path: invert X'X in float64, correct once, and accept if the error is small."""

import math

import numpy as np

from ols_widgets.core.columns import Columns, unit_scale
from ols_widgets.core.products import cross_products, product
from ols_widgets.core.sample import Array
from ols_widgets.core.solution import Solution

NOISE = 2.0**-74  # the error in one scaled cross product, per observation
TOLERANCE = 2.0**-45  # the relative error that is accepted, by a cautious estimate


def solve(columns: Columns) -> Solution | None:
    """The solution to about 15 digits, or None where this path cannot vouch for it."""
    k = columns.k
    gram, gram_low, A = _shifted_cross_products(columns)
    rounded = gram + gram_low
    try:
        inverse = np.linalg.inv(rounded[:k, :k])
    except np.linalg.LinAlgError:
        return None
    noise = NOISE * columns.n
    if not noise * np.abs(inverse).max() < TOLERANCE:
        return None

    # The columns of `guess` are those of the inverse, then (b, −1). The cross products times
    # `guess` should give `target`; Newton's step turns the gap into a correction.
    guess = np.zeros((k + 1, k + 1))
    guess[:k, :k] = inverse if A is None else inverse.dot(A[:k, :k].T)
    guess[:k, k] = inverse.dot(rounded[:k, k])
    guess[k, k] = -1.0
    target = np.eye(k + 1) if A is None else A.T.copy()
    target[k] = 0.0
    exact, small = product(gram, guess, gram_low)
    gap = target - exact - small
    step = inverse.dot(gap[:k])
    residual_ss = float(gap[k, k] - (guess[:k, k] + step[:, k]).dot(gap[:k, k]))

    lengths = np.sqrt((guess * guess).sum(axis=0))
    if not noise * lengths[k] ** 2 < TOLERANCE * residual_ss:
        return None
    b_error = lengths[:k] * (noise * lengths[k])
    if A is not None:  # back from b* to b = A b*
        exact, small = product(A[:k], guess)
        guess, step = exact, small + A[:k, :k].dot(step)
        guess[:, k] /= A[k, k]
        step[:, k] /= A[k, k]
        b_error /= A[k, k]
        residual_ss /= A[k, k] ** 2
    result = guess[:k] + step
    b, inverse = result[:, k], result[:, :k]
    if not (b_error < TOLERANCE * np.abs(b)).all():
        return None
    b_low = guess[:k, k] - b + step[:, k]
    return Solution(b, b_low, (inverse + inverse.T) * 0.5, residual_ss, swept=False)


def _shifted_cross_products(columns: Columns) -> tuple[Array, Array, Array | None]:
    """The cross products of Z A, where Z is [X y] scaled, and A (None stands for I).

    A column such as 1990 ... 2020 is nearly a multiple of the constant. Where X has a column of
    ones, A moves such columns to zero. Subtracting nearby floats is exact, so nothing is lost.
    """
    ranges = list(zip(columns.low, columns.high, strict=True))
    far = [j for j, (low, high) in enumerate(ranges) if 0 < 16 * (high - low) < math.fabs(low)]
    if not far or (1.0, 1.0) not in ranges[:-1]:
        return *cross_products(map(columns.scaled, columns.blocks())), None
    ones = ranges.index((1.0, 1.0))
    shift, scale, A = np.zeros(len(ranges)), columns.scale.copy(), np.eye(len(ranges))
    for j in far:
        low, high = ranges[j]
        shift[j] = middle = low + (high - low) / 2
        scale[j] = unit_scale(max(high - middle, middle - low))
        A[j, j] = scale[j] / columns.scale[j]
        A[ones, j] = -middle * scale[j] / columns.scale[ones]
    blocks = (
        (columns.values[:, rows] - shift[:, None]) * scale[:, None] for rows in columns.blocks()
    )
    return *cross_products(blocks), A
