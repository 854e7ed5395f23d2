"""What a covariance matrix says: its ellipse, and the variance of a combination."""

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.moments import to_correlations


def ellipse(covariance: Array, radius: float | Array) -> Array:
    """The x and y of the curve z'V⁻¹z = radius², for a 2 × 2 V; a row for each radius."""
    deviations = np.sqrt(covariance.diagonal())
    apart = np.arccos(np.nan_to_num(to_correlations(covariance)[0, 1]).clip(-1, 1))
    angles = np.linspace(0, 2 * np.pi, 73)
    curve = deviations[:, None] * np.cos([angles, angles + apart])
    return curve[:, None] * np.reshape(radius, (-1, 1))


def variances(covariance: Array, C: Array) -> Array:
    """c'Vc for each column c of C."""
    return np.maximum((C * (covariance @ C)).sum(axis=0), 0.0)


def cleaned(covariance: Array) -> Array:
    """The matrix with zeros for covariances that are only round-off."""
    return np.where(np.abs(to_correlations(covariance)) < 1e-9, 0.0, covariance)


def variance_terms(covariance: Array, x: float | Array) -> Array:
    """The terms of var(b₁ + x b₂), with a column for each x: var(b₁), x² var(b₂) and 2x cov."""
    (first, between), (_, second) = covariance
    x = np.atleast_1d(x)
    return np.array([np.full(len(x), first), x**2 * second, 2 * x * between])


def errors_with_and_without_covariance(covariance: Array, x: float | Array) -> Array:
    """The standard error of b₁ + x b₂, and what it would seem to be if b₁ and b₂ were unrelated."""
    terms = variance_terms(covariance, x)
    return np.sqrt([np.maximum(terms.sum(axis=0), 0), terms[:2].sum(axis=0)])
