"""Other linear estimators Ay, to set against least squares (section 3.1.4).

Each has the form A = (Z'X)⁻¹Z', so that AX = I; least squares is Z = X. Column 0 of X is the
constant, and the rivals differ in how they use column 1.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.errors import DataError


class Comparison(NamedTuple):
    """For the constant and first slope: AX, Ay and σ²AA' with s² for σ²."""

    AX: Array
    estimate: Array
    covariance: Array
    is_unbiased: bool

    @property
    def se(self) -> Array:
        return np.sqrt(self.covariance.diagonal())


class Rivals:
    """Each estimator is the two rows of A that give the constant and the first slope."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self._Qt, self._T = fit.basis.Qt, fit.basis.T
        self.least_squares = self._T[:2] @ self._Qt
        self._rank = np.argsort(np.argsort(fit.X[:, 1], kind="stable"))  # of each row, by x

    def _estimator(self, Zt: Array) -> Array:
        """The first two rows of (Z'X)⁻¹Z', by way of Q = XT so that units do not matter."""
        has_full_rank = np.linalg.matrix_rank(Zt) == self.fit.k
        orthonormal = np.linalg.qr(Zt.T)[0].T
        cosines = orthonormal @ self._Qt.T
        if not has_full_rank or np.linalg.svd(cosines, compute_uv=False)[-1] < 1e-9:
            raise DataError(
                "The observations that this rival uses cannot tell the coefficients apart, so no "
                "such estimator has AX = I. Give weight to more of them, or choose another rival."
            )
        return self._T[:2] @ np.linalg.inv(cosines) @ orthonormal

    def _through_means(self, low: Array, high: Array) -> Array:
        """The fit that passes through the means of two groups of observations."""
        others = self.fit.X.T[2:]
        others = others / np.abs(others).max(axis=1, keepdims=True)
        return self._estimator(np.vstack([1.0 * low, 1.0 * high, others]))

    @cached_property
    def end_points(self) -> Array:
        """The line through the observations with the lowest and the highest x."""
        return self._through_means(self._rank == 0, self._rank == self.fit.n - 1)

    @cached_property
    def group_means(self) -> Array:
        """The line through the means of the lower and the upper half."""
        return self._through_means(self._rank < self.fit.n // 2, self._rank >= self.fit.n // 2)

    def weighted(self, thirds: Sequence[float]) -> Array:
        """Least squares with a weight for the lowest, middle and highest third of x."""
        third = self._rank * 3 // self.fit.n
        return self._estimator(self._Qt * np.asarray(thirds)[third])

    def along(self, A: Array, share: float) -> Array:
        """(X'X)⁻¹X' + share · D, where D is the rival's difference from least squares."""
        return self.least_squares + share * (A - self.least_squares)

    def compare(self, A: Array) -> Comparison:
        AX = A @ self.fit.X
        size = np.outer(np.linalg.norm(A, axis=1), np.sqrt(self.fit.xtx.diagonal()))
        identity = np.eye(2, self.fit.k)
        agrees = np.abs(AX - identity) <= 1e-12 * size
        covariance = self.fit.s2 * (A @ A.T)
        return Comparison(np.where(agrees, identity, AX), A @ self.fit.y, covariance, agrees.all())

    def directions(self, degrees: Array) -> Array:
        """A column c for each angle, on axes in units of the two standard errors."""
        radians = np.radians(degrees)
        return np.array([np.cos(radians), np.sin(radians)]).round(15) / self.fit.se[:2, None]
