"""What solving the normal equations yields, and the test for an exact linear relation."""

from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array

RANK_TOLERANCE = 1e-14
EPSILON = 2.0**-52


class Solution(NamedTuple):
    """b, (X'X)⁻¹ and e'e for the scaled columns.

    The two `b_parts` add up to b, with more digits. `total_ss` is y'Ny, if solving gave it.
    """

    b: Array
    b_parts: tuple[Array, Array]
    inverse: Array
    residual_ss: float
    swept: bool
    total_ss: float | None = None


def round_off(length: float, c: Array, lengths: Array, tolerance: float = RANK_TOLERANCE) -> float:
    """The longest residual that is mere round-off, for a column regressed on others.

    `length` is that column's length, c its coefficients, and `lengths` those of the others.
    """
    return tolerance * (length + float(np.abs(c) @ lengths))
