"""What solving the normal equations yields."""

from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array

TOLERANCE = 2.0**-45  # the relative error that is accepted, by a cautious estimate


class Solution(NamedTuple):
    """b, (X'X)⁻¹ and e'e for the scaled columns.

    The two `b_parts` add up to b, with more digits. `total_ss` is y'Ny, or 0 if not yet known.
    """

    b: Array
    b_parts: tuple[Array, Array]
    inverse: Array
    residual_ss: float
    total_ss: float = 0.0

    def with_zeros(self, is_zero: Array) -> "Solution":
        """The same, with these coefficients exactly zero."""
        if not np.count_nonzero(is_zero):
            return self
        b, high, low = (np.where(is_zero, 0.0, part) for part in (self.b, *self.b_parts))
        return self._replace(b=b, b_parts=(high, low))


class Draft(NamedTuple):
    """A solution whose (X'X)⁻¹ is accurate, though b and e'e may not be.

    `b_errors` has the possible error in each coefficient, and is None if all is accurate.
    The work was done on well-conditioned columns X* = XA, or on X itself if `A` is None.
    """

    solution: Solution
    b_errors: Array | None
    A: Array | None
    starred_inverse: Array
