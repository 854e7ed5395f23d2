"""A fit beside the best one in which some coefficients have claimed values."""

import math
from collections.abc import Sequence

import numpy as np

from ols_widgets.core.fit import Fit


class Restricted:
    """The claim is that each of these coefficients is `share` times its estimate.

    `gap` is the distance from ŷ to the restricted fit, and `gap_at_zero` the same for a share of
    0, both in lengths of e. `b` has the restricted estimates.
    """

    def __init__(self, fit: Fit, columns: Sequence[int], share: float) -> None:
        R, own = np.eye(fit.k)[list(columns)], fit.b[list(columns)]
        self.values = share * own
        self.test = fit.test(R, self.values)
        self.gap_at_zero = math.sqrt(fit.test(R).extra_ss / fit.residual_ss)
        self.gap = (1 - share) * self.gap_at_zero
        self.residual_ss = fit.residual_ss + self.test.extra_ss
        T = fit.coordinates.T
        sizes = np.linalg.norm(R @ T, axis=1)
        shortest = np.linalg.lstsq(R @ T / sizes[:, None], (own - self.values) / sizes)[0]
        self.b = fit.b - T @ shortest
        self.b[list(columns)] = self.values
