"""Replacing X by XA (section 3.1.3). Column 0 of X is the constant throughout."""

import math
from dataclasses import replace

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.lessons.variants import spread_out


def centring(fit: Fit, share: float = 1.0) -> Array:
    """The A that subtracts this share of its mean from each regressor."""
    A = np.eye(fit.k)
    A[0, 1:] = -share * fit.X.mean(axis=0)[1:]
    return A


def standardising(fit: Fit) -> Array:
    """The A that gives each regressor mean 0 and standard deviation 1."""
    return centring(fit) / np.append(1.0, fit.X[:, 1:].std(axis=0, ddof=1))


def orthogonalising(fit: Fit) -> Array:
    """The A that replaces each column by its residual on those before it (Gram–Schmidt)."""
    T = np.triu(fit.basis.T)
    return T / T.diagonal()


def adjusted(fit: Fit, A: Array, j: int, other: int, mix: float, shift: float) -> Array:
    """A, with a share `mix` of column j replaced by another, then `shift` of its s.d. added."""
    A = A.copy()
    if other != j:
        A[:, j] = (1 - mix) * A[:, j] + mix * A[:, other]
    if shift:
        A[0, j] += shift * (fit.X @ A[:, j]).std(ddof=1)
    return A


def refit(fit: Fit, A: Array) -> Fit:
    """A new regression of y on XA. It raises CollinearityError if A is singular."""
    return Fit((A.T @ fit.X.T).T, fit.y, fit.names, replace(fit.sample, encode=None))


def near_zero(fit: Fit) -> Fit:
    """The fit itself or, if its first regressor is far from zero, with that column shifted."""
    x = fit.X[:, 1]
    if abs(x.mean()) < 8 * x.std():
        return fit
    origin = round(float(x.mean()), -math.floor(math.log10(4 * x.std())))
    X, names = fit.X.copy(), list(fit.names)
    X[:, 1] -= origin
    names[1] += f" {'−' if origin > 0 else '+'} {abs(origin):.15g}"
    note = f"{fit.names[1]} lies far from zero, so it enters as {names[1]}. Only b₁ changes."
    return Fit(X, fit.y, names, replace(fit.sample, encode=None, notes=(*fit.sample.notes, note)))


def inverse(A: Array) -> Array:
    """A⁻¹, with zeros where there would be only round-off."""
    found = np.linalg.inv(A)
    round_off = 1e-14 * (np.abs(found) @ np.abs(A) @ np.abs(found))
    return np.where(np.abs(found) > round_off, found, 0.0)


def natural_steps(fit: Fit, A: Array) -> Array:
    """For each entry of A, a change that would alter its column of XA by about its own size."""
    spread = np.append(1.0, fit.X[:, 1:].std(axis=0))
    sizes = np.abs(A * spread[:, None])
    sizes[0, 1:] = 0  # A shift does not make a regressor any larger.
    size = np.where(sizes.any(axis=0), sizes.max(axis=0), spread)
    return size / spread[:, None]


class Plane:
    """The plane of two columns of X, once all its other columns are taken out of them and of y.

    `images` (2 × k) takes a column of A to its place in the plane, turned so that ŷ lies at
    `bearing` radians. `fitted` is the place of ŷ.
    """

    def __init__(self, fit: Fit, pair: tuple[int, int], bearing: float) -> None:
        rows = fit.basis.T[list(pair)]  # Their cross products are a block of (X'X)⁻¹.
        coordinates = np.linalg.inv(np.linalg.qr(rows.T, mode="r")).T
        coordinates[1] *= np.sign(np.linalg.det(coordinates))
        across, up = coordinates @ fit.b[list(pair)]
        angle = bearing - np.arctan2(up, across)
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        self.pair, self.images = pair, np.zeros((2, fit.k))
        self.images[:, pair] = turn @ coordinates
        self.fitted = self.images @ fit.b

    def weights(self, place: Array) -> Array:
        """The multiples of the two columns that add up to a place in the plane."""
        return np.linalg.solve(self.images[:, self.pair], place)


def largest_changes(before: Fit, after: Fit, most: int = 500) -> dict[str, float]:
    """The largest change in any entry of ŷ, e, H and R². H is compared on `most` rows."""
    rows = spread_out(np.arange(before.n), most)
    old, new = (fit.basis.Qt[:, rows] for fit in (before, after))
    differences = {
        "ŷ": after.y_hat - before.y_hat,
        "e": after.e - before.e,
        "H": np.vstack([new, old]).T @ np.vstack([new, -old]),  # both Q Q', in one product
        "R²": np.array(after.r2 - before.r2),
    }
    return {name: float(max(-gap.min(), gap.max())) + 0.0 for name, gap in differences.items()}
