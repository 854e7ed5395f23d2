"""Correcting b from its residuals: b + (X'X)⁻¹X'e is the solution, whatever b was.

With e and X'e found to 95 bits, this settles what the cross products cannot: whether a tiny
coefficient is zero, and e'e when it is a tiny share of y'y.
"""

import math

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.solver.precision import EPSILON
from ols_widgets.core.solver.products import (
    PRECISE_NOISE,
    Pair,
    precise_product,
    product,
    thirds,
    two_sum,
)
from ols_widgets.core.solver.scaled import ScaledColumns
from ols_widgets.core.solver.solution import Draft, Solution

_MOST_STEPS = 20  # One is usual. At the limit of rank, each gains two digits.
_UNFELT = EPSILON / 1024  # a change in the scaled Xb


def refine(columns: ScaledColumns, draft: Draft) -> Solution:
    """The draft's solution, with b and e'e accurate and true zeros as zeros."""
    n, inverse = columns.n, draft.solution.inverse
    spreads = np.sqrt(inverse.diagonal())  # A change of length 1 in Xb moves bⱼ by at most this.
    condition = math.sqrt(n * spreads.dot(spreads))
    share_left = min(1.0, EPSILON * (condition + n * draft.starred_inverse.trace()))  # by a step

    b, b_low = two_sum(*draft.solution.b_parts)
    for _ in range(_MOST_STEPS):
        slope, residual_ss = _residual_products(columns, b, b_low)
        step, gain = _step(draft, slope)
        b, b_low = two_sum(b, b_low + step)
        residual_ss = max(residual_ss - gain, 0.0)

        # These are all lengths of a change in Xb.
        moved, residual = math.sqrt(gain), math.sqrt(residual_ss)
        shares = np.abs(b) / spreads
        noise = PRECISE_NOISE * (math.sqrt(n) * math.sqrt(1 + b.dot(b)) + condition * residual)
        harmless = max(noise, EPSILON / 8 * min(residual, shares.min()))
        if moved * share_left <= harmless and moved <= max(residual, EPSILON):
            break

    is_zero = shares <= noise
    if is_zero.any() and noise * condition > _UNFELT:
        b, b_low = two_sum(b, b_low - _made_up_for(is_zero, b, inverse))
    return Solution(b, (b, b_low), inverse, residual_ss).with_zeros(is_zero)


def _made_up_for(is_zero: Array, b: Array, inverse: Array) -> Array:
    """The part of b that only offsets the noise in these coefficients: restricted least squares."""
    spreads = np.sqrt(inverse.diagonal()[is_zero])
    covariances = inverse[:, is_zero] / spreads
    correlations = covariances[is_zero] / spreads[:, None]
    return covariances.dot(np.linalg.lstsq(correlations, b[is_zero] / spreads)[0])


def _residual_products(columns: ScaledColumns, b: Array, b_low: Array) -> tuple[Pair, float]:
    """X'e and e'e, for e = y − X (b + b_low)."""
    weights, weights_low = np.concatenate((-b, [1.0])), np.concatenate((-b_low, [0.0]))
    pieces, squares = [], []
    for rows in columns.blocks:
        Zt = thirds(columns.scaled(rows))
        e, e_low = precise_product(weights, Zt, weights_low)
        pieces.append(precise_product(e, Zt.transposed(), e_low))
        squares.append(e.dot(e))
    total, rest = pieces[0]
    for leading, small in pieces[1:]:
        total, lost = two_sum(total, leading)
        rest += small + lost
    return (total[:-1], rest[:-1]), math.fsum(squares)


def _step(draft: Draft, slope: Pair) -> tuple[Array, float]:
    """(X'X)⁻¹X'e, by way of X* = XA where there is one, and what it takes off e'e."""
    high, low = slope
    if draft.A is not None:
        high, low = product(high, draft.A, low)
    starred_slope = high + low
    step = draft.starred_inverse.dot(starred_slope)
    gain = max(float(step.dot(starred_slope)), 0.0)
    return step if draft.A is None else draft.A.dot(step), gain
