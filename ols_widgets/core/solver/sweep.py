"""Solving from cross products alone, by sweeping one column after another.

Step j regresses column j on those before it, which is the test of rank. The residuals are nearly
orthogonal columns [X* y*] = [X y] A. Their cross products are formed precisely and solved, and
b = A b* as in section 3.1.3.
"""

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.solver.collinearity import RelatedColumns, collinearity_error
from ols_widgets.core.solver.products import (
    PRECISE_NOISE,
    precise_product,
    product,
    thirds,
    two_sum,
)
from ols_widgets.core.solver.solution import Solution
from ols_widgets.errors import DataError


def solve(gram: Array, columns: RelatedColumns, epsilon: float) -> Solution:
    """From [X y]'[X y], scaled so that its diagonal is below 1 and rounded to `epsilon`.

    e'e may come out negative.
    """
    k = len(gram) - 1
    # Cross products carry half the digits of the rows behind them.
    round_off = np.sqrt(2 * epsilon * gram.diagonal()[:k])
    T = _orthonormalising(gram[:k, :k], round_off, columns)
    rough_b = T @ (T.T @ gram[:k, k])
    A = np.block([[T, -rough_b[:, None]], [np.zeros(k), 1.0]])

    high, low = precise_product(A.T, thirds(gram))
    starred = np.add(*product(high, A, low))
    starred_inverse = np.linalg.inv(starred[:k, :k])
    step = starred_inverse @ starred[k, :k]
    b, b_low = two_sum(rough_b, T @ step)
    residual_ss = float(starred[k, k] - step @ starred[k, :k])
    inverse = T @ starred_inverse @ T.T

    # What is left of a true zero is this arithmetic's own rounding.
    weight, spreads = 1 + np.abs(b).sum(), np.sqrt(inverse.diagonal())
    is_zero = np.abs(b) <= PRECISE_NOISE * weight * spreads * spreads.sum()
    if abs(residual_ss) <= PRECISE_NOISE * weight**2:
        residual_ss = 0.0
    return Solution(b, (b, b_low), inverse, residual_ss).with_zeros(is_zero)


def _orthonormalising(xtx: Array, round_off: Array, columns: RelatedColumns) -> Array:
    """The upper triangular T with T'X'XT = I, to the accuracy of float64."""
    T = np.eye(len(xtx))
    for j in range(len(xtx)):
        projections = xtx[j, :j] @ T[:j, :j]
        T[:j, j] = -T[:j, :j] @ projections
        residual_ss = xtx[j, j] - projections @ projections
        if abs(residual_ss) <= (round_off @ np.abs(T[:, j])) ** 2:
            raise collinearity_error(T[: j + 1, : j + 1], round_off[: j + 1], columns)
        if residual_ss < 0:
            raise DataError(
                "No data have these cross products: X'X is not positive definite at "
                f"{columns.names[j]}. Look for a mistyped entry, or copy more digits."
            )
        T[:, j] /= np.sqrt(residual_ss)
    return T
