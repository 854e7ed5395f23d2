"""Least squares as lengths and angles (sections 3.1.3 and 3.1.6)."""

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


class View:
    """A Space after x₂ is replaced by x₂ + basis · x₁, with a trial point `steps` away from ŷ.

    With `reach`, y is drawn that long and each column 0.6 times as long. b, a and
    `distance_squared` keep the data's units. `ways` has the direction of each step, as columns.
    """

    def __init__(
        self, space: Space, basis: float, steps: tuple[float, float], reach: float | None
    ) -> None:
        X = space.X @ [[1, basis], [0, 1]]
        lengths = np.linalg.norm(X, axis=0)
        zoom = reach / (float(np.linalg.norm(space.y)) or 1.0) if reach else 1.0
        self.ways = X / lengths
        self.X = 0.6 * reach * self.ways if reach else X
        self.y = space.y * zoom
        along = np.linalg.solve(self.ways[:2], self.y[:2])  # how far ŷ lies along each way
        self.corner, self.trial = self.ways[:, 0] * along[0], self.ways @ (along + steps)
        self.b, self.a = along / zoom / lengths, (along + steps) / zoom / lengths
        self.distance_squared = float(np.sum((self.y - self.trial) ** 2)) / zoom**2
