"""Which wrong answers are real slips, so that a right step from them earns its points."""

import numpy as np

from ols_widgets.assignments.origins import Origin
from ols_widgets.core.arrays import Array
from ols_widgets.exercises.compare import digits_in
from ols_widgets.exercises.working import Working

# A wrong unit or a forgotten logarithm stays within this factor of the right size.
_FARTHEST = 1e6
# What a printout shows, and so what a student may copy by hand.
_PRINTED = (
    *("xtx", "xty", "yty", "xtx_inv", "b", "se", "t", "cov"),
    *("residual_ss", "explained_ss", "total_ss", "s2", "s", "r2"),
)


def is_degenerate(theirs: Array, right: Array) -> bool:
    """Whether steps from this value would take no work, or it has nothing to do with the sample."""
    if not np.isfinite(theirs).all() or np.isin(theirs, (0, 1)).all():
        return True
    if theirs.size > 1 and np.ptp(theirs) == 0:
        return True
    size, right_size = np.abs(theirs).max(), np.abs(right).max()
    return not right_size / _FARTHEST < size < right_size * _FARTHEST


def rests_on_own_data(origin: Origin, working: Working, invented: set[str]) -> bool:
    """Whether the code works from the student's data, or from a figure copied from their fit."""
    if origin.is_random or origin.through & invented:
        return False
    return origin.has_data or any(_is_copied(number, working) for number in origin.typed)


def _is_copied(number: float, working: Working) -> bool:
    digits = digits_in(np.asarray(number))
    if digits < 4:
        return False
    figures = np.abs(np.concatenate([np.ravel(working[name]) for name in _PRINTED]))
    return bool(np.isclose(figures, number, rtol=max(5 * 10.0**-digits, 1e-9), atol=0).any())
