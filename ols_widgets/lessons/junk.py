"""What columns of noise do to R² (section 3.1.6)."""

import math
from dataclasses import replace

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit


def noise(count: int, n: int, seed: int) -> Array:
    """Columns of junk, n × count. A larger count keeps the earlier columns."""
    return np.random.default_rng(seed).standard_normal((count, n)).T


def with_junk(fit: Fit, junk: Array, constant: bool) -> Fit:
    """The fit with these columns added, and perhaps without its first, the constant."""
    first, count = 0 if constant else 1, junk.shape[1]
    names = [*fit.names[first:], *(f"junk {j + 1}" for j in range(count))]
    sample = replace(fit.sample, encode=None) if count or first else fit.sample
    return Fit(np.column_stack([fit.X[:, first:], junk]), fit.y, names, sample)


class Nested:
    """The figures of a fit as one column of junk after another joins it. Entry j has j of them."""

    def __init__(self, fit: Fit, junk: Array) -> None:
        n, Qt = fit.n, fit.basis.Qt
        new = np.linalg.qr(junk - Qt.T @ (Qt @ junk))[0]  # the direction that each column adds
        gains = np.column_stack([np.zeros(n), new * (fit.e @ new)]).cumsum(axis=1)
        e, y_hat = fit.e[:, None] - gains, (fit.y_hat - fit.y_hat.mean())[:, None] + gains
        df = n - fit.k - np.arange(junk.shape[1] + 1)
        self.total_ss, self.explained_ss = fit.total_ss, n * y_hat.var(axis=0)
        self.residual_ss = (e * e).sum(axis=0)
        self.r2 = self.explained_ss / fit.total_ss
        self.r2_adjusted = 1 - self.residual_ss / df / (fit.total_ss / (n - 1))
        self.r2_uncentered = 1 - self.residual_ss / fit.yty
        self._left = n * e.var(axis=0) / fit.total_ss

    def triangle(self, j: int) -> tuple[Array, float]:
        """The corners 0, NXb and Ny, with Ny of length 1, and the angle φ at 0 in degrees."""
        explained = math.sqrt(self.r2[j])
        # The law of cosines, since without a constant the triangle has no right angle.
        cosine = (1 + self.r2[j] - self._left[j]) / (2 * explained) if explained > 1e-9 else 0.0
        angle = math.acos(min(max(cosine, -1.0), 1.0))
        corners = np.array([[0, explained, math.cos(angle)], [0, 0, math.sin(angle)]])
        return corners, math.degrees(angle)
