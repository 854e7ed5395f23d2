"""Replacing X by XA (section 3.1.3). Column 0 of X is the constant throughout."""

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


def mapped(fit: Fit, A: Array) -> Array:
    """A⁻¹b, which is what the refit must give."""
    return np.linalg.solve(A, fit.b)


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
