"""Perfect fits: telling one from a very good fit, and clearing its round-off."""

import math

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.solver.precision import EPSILON
from ols_widgets.core.solver.scaled import ScaledColumns
from ols_widgets.core.solver.solution import TOLERANCE, Solution

_UNSEEN = 2.0**-35  # Cross products cannot see a residual that is this share of its terms.


def from_draft(columns: ScaledColumns, solution: Solution, b_errors: Array) -> Solution | None:
    """The perfect fit, if residuals in plain float64 show it and b needs no refining."""
    if not _may_be_perfect(columns, solution):
        return None
    weights = np.concatenate((-solution.b, [1.0]))
    residuals = (weights.dot(columns.scaled(rows)) for rows in columns.blocks)
    solution = solution._replace(residual_ss=sum(float(e.dot(e)) for e in residuals))
    if not _is_perfect(columns, solution):
        return None
    solution = _without_round_off(columns, solution)
    is_doubtful = (TOLERANCE * np.abs(solution.b) < b_errors) & (solution.b != 0)
    return None if is_doubtful.any() else solution


def tidied(columns: ScaledColumns, solution: Solution) -> Solution:
    """An accurate solution as it is, unless the fit is perfect."""
    if _may_be_perfect(columns, solution) and _is_perfect(columns, solution):
        return _without_round_off(columns, solution)
    return solution


def _may_be_perfect(columns: ScaledColumns, solution: Solution) -> bool:
    """A quick bound on `_is_perfect`. No scaled column is longer than √n."""
    weight = 2 + sum(map(abs, solution.b.tolist()))
    share = max(columns.largest_tolerance, _UNSEEN)
    return solution.residual_ss <= columns.n * (share * weight) ** 2


def _is_perfect(columns: ScaledColumns, solution: Solution) -> bool:
    """Whether e is the rounding of y, or is round-off and negligible beside y's variation."""
    residual = math.sqrt(solution.residual_ss)
    if residual <= max(2 * EPSILON, columns.rounding.item(-1)) * columns.lengths.item(-1):
        return True
    round_off = columns.round_off.item(-1) + np.abs(solution.b).dot(columns.round_off[:-1])
    negligible = max(1e-6, math.sqrt(max(columns.rounding.tolist())))
    return residual <= min(round_off, negligible * math.sqrt(columns.variation))


def _without_round_off(columns: ScaledColumns, solution: Solution) -> Solution:
    """With e'e as zero, and also each coefficient that is only round-off."""
    sizes, residual = np.abs(solution.b), math.sqrt(solution.residual_ss)
    contributes = sizes * columns.lengths[:-1] > columns.round_off.item(-1)
    stands_out = sizes > 10 * residual * np.sqrt(solution.inverse.diagonal())
    return Solution(*solution[:3], 0.0).with_zeros(~(contributes | stands_out))
