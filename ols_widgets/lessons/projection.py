"""Least squares as lengths and angles (sections 3.1.3 and 3.1.6)."""

import math
from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit


class Space(NamedTuple):
    """Two columns and y, in the three dimensions that they span, with S(X) as the floor.

    The lengths and angles are the true ones. `axes` holds the unit vector of each observation
    when there are only three.
    """

    X: Array
    y: Array
    axes: Array | None


def space(X: Array, y: Array) -> Space:
    """Turn the n × 2 matrix X and y so that X lies along the first two axes."""
    if len(y) == 3:
        Q, R = np.linalg.qr(X, mode="complete")
        Q *= np.append(np.sign(R.diagonal()), 1.0)
        Q[:, 2] *= np.linalg.det(Q)  # a turn, not a mirror image
        return Space(Q.T @ X, Q.T @ y, Q.T)
    R = np.zeros((3, 3))
    R[: len(y)] = np.linalg.qr(np.column_stack([X, y]), mode="r")
    R *= np.where(R.diagonal() < 0, -1.0, 1.0)[:, None]
    return Space(R[:, :2], R[:, 2], None)


def two_columns(fit: Fit) -> tuple[Array, Array, tuple[str, str]]:
    """Two columns whose plane holds ŷ, the y that goes with them, and their names.

    With more than one regressor, all are measured from their means, which takes care of the
    constant. Regressors after the first are merged into their part of ŷ if there are several.
    """
    if fit.k == 2:
        return fit.X, fit.y, (fit.names[0], fit.names[1])
    X = fit.X[:, 1:] - fit.X[:, 1:].mean(axis=0)
    if fit.k > 3 and fit.b[2:].any():
        X = np.column_stack([X[:, 0], X[:, 1:] @ fit.b[2:]])
    second = fit.names[2] if fit.k == 3 else "the others"
    return X[:, :2], fit.y - fit.y.mean(), (fit.names[1], second)


def triangle(fit: Fit) -> tuple[Array, float]:
    """The corners 0, NXb and Ny, with Ny of length 1, and the angle φ at 0 in degrees."""
    explained = math.sqrt(fit.r2)
    residual_squared = fit.n * float(fit.e.var()) / fit.total_ss
    # The law of cosines, since without a constant the triangle has no right angle.
    cosine = (1 + fit.r2 - residual_squared) / (2 * explained) if explained else 0.0
    angle = math.acos(min(max(cosine, -1.0), 1.0))
    corners = np.array([[0, explained, math.cos(angle)], [0, 0, math.sin(angle)]])
    return corners, math.degrees(angle)


class View:
    """A Space after x₂ is replaced by x₂ + basis · x₁, with a trial point `steps` away from ŷ.

    With `reach`, y is drawn that long and each column 0.6 times as long. b, a and
    `distance_squared` keep the data's units.
    """

    def __init__(
        self, space: Space, basis: float, steps: tuple[float, float], reach: float | None
    ) -> None:
        zoom, stretch = 1.0, np.ones(2)
        if reach:
            zoom = reach / (float(np.linalg.norm(space.y)) or 1.0)
            stretch = 0.6 * reach / np.linalg.norm(space.X, axis=0)
        A = np.array([[1, basis], [0, 1]])
        self.X = (space.X * stretch) @ A
        self.y = space.y * zoom
        b = np.linalg.solve(self.X[:2], self.y[:2])
        a = b + steps / np.linalg.norm(self.X, axis=0)
        self.corner, self.trial = self.X[:, 0] * b[0], self.X @ a
        self.b, self.a = b * stretch / zoom, a * stretch / zoom
        self.distance_squared = float(np.sum((self.y - self.trial) ** 2)) / zoom**2
