"""Correlations, ellipses and variances of combinations."""

import numpy as np

from ols_widgets.core.fit import Fit
from ols_widgets.core.sample import Array


def bordered(fit: Fit) -> Array:
    """[X y]'[X y]: X'X with X'y and y'y around it."""
    return np.block([[fit.xtx, fit.xty[:, None]], [fit.xty, fit.yty]])


def bordered_inverse(fit: Fit) -> Array:
    """(X'X)⁻¹ with b and e'e around it."""
    return np.block([[fit.xtx_inv, fit.b[:, None]], [fit.b, fit.residual_ss]])


def ones_column(fit: Fit) -> int | None:
    """The position of the column of ones, if X has one."""
    return fit._problem.ones


def means(fit: Fit) -> Array:
    """The mean of each column of [X y]. NaN where cross products do not give them."""
    if fit.has_rows:
        return fit._rows.values.mean(axis=1)
    ones = ones_column(fit)
    return np.full(fit.k + 1, np.nan) if ones is None else bordered(fit)[ones] / fit.n


def to_correlations(covariances: Array) -> Array:
    """NaN for a variable that does not vary."""
    variances = covariances.diagonal()
    deviations = np.sqrt(np.where(variances > 0, variances, np.nan))
    return covariances / deviations / deviations[:, None]


def correlations(fit: Fit) -> Array:
    """The sample correlations of the columns of [X y]."""
    if not fit.has_rows:
        return to_correlations(bordered(fit) - fit.n * np.outer(means(fit), means(fit)))
    columns = fit._rows.scaled()
    columns -= columns[:, :1].copy()
    columns -= columns.mean(axis=1, keepdims=True)
    return to_correlations(columns @ columns.T)


def ellipse(covariance: Array, radius: float | Array) -> Array:
    """The x and y of the curve z'V⁻¹z = radius², for a 2 × 2 V; a row for each radius."""
    deviations = np.sqrt(covariance.diagonal())
    apart = np.arccos(np.nan_to_num(to_correlations(covariance)[0, 1]).clip(-1, 1))
    angles = np.linspace(0, 2 * np.pi, 73)
    curve = deviations[:, None] * np.cos([angles, angles + apart])
    return curve[:, None] * np.reshape(radius, (-1, 1))


def joint_radius(level: float, df: int) -> float:
    """The radius of the confidence ellipse for two coefficients, √(2 F(2, df))."""
    return float(np.sqrt(df * ((1 - level) ** (-2 / df) - 1)))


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


def normal_scores(n: int) -> Array:
    """About where n sorted draws from the standard normal distribution lie (Blom's scores)."""
    from scipy.special import ndtri

    return ndtri((np.arange(n) + 0.625) / (n + 0.25))
