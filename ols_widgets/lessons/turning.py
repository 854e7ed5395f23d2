"""The same samples of y, fitted on two regressors that turn towards each other in their plane."""

import math

import numpy as np

from ols_widgets.core.arrays import Array

MEAN = np.array([math.sqrt(2), 0.0])  # of ŷ, so that β = (1, 1) at a right angle


class Turning:
    """With σ = 1, and regressors of mean 0 and variance 1. Lengths in the plane are over √n.

    The regressors are the columns of `X` (2 × 2). `fitted` and `b` have a column per sample. The
    coordinates of ε in the plane are independent normals, so they are drawn as such.
    """

    def __init__(self, correlation: float, n: int, samples: int, seed: int) -> None:
        along, apart = math.sqrt((1 + correlation) / 2), math.sqrt((1 - correlation) / 2)
        self.X = np.array([[along, along], [-apart, apart]])
        noise = np.random.default_rng(seed).standard_normal((2, samples))
        self.fitted: Array = MEAN[:, None] + noise / math.sqrt(n)
        self.beta, self.b = np.linalg.solve(self.X, MEAN), np.linalg.solve(self.X, self.fitted)
        self.covariance = np.linalg.inv(self.X.T @ self.X) / n
        self.vif = float(self.covariance[0, 0] * n)


def correlation_at(height: float) -> float:
    """The correlation at which the tip of the second regressor stands this high."""
    return 1 - 2 * max(height, 0.0) ** 2
