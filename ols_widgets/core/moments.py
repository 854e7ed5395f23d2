"""The sums, means and correlations of the columns of [X y], as printouts show them."""

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.core.solver.scaled import ScaledColumns


def bordered(fit: Fit) -> Array:
    """[X y]'[X y]: X'X with X'y and y'y around it."""
    return np.block([[fit.xtx, fit.xty[:, None]], [fit.xty, fit.yty]])


def bordered_inverse(fit: Fit) -> Array:
    """(X'X)⁻¹ with b and e'e around it."""
    return np.block([[fit.xtx_inv, fit.b[:, None]], [fit.b, fit.residual_ss]])


def means(fit: Fit) -> Array:
    """The mean of each column of [X y]. NaN where cross products do not give them."""
    if fit.has_rows:
        return np.append(fit.X.mean(axis=0), fit.y.mean())
    if fit.ones_column is None:
        return np.full(fit.k + 1, np.nan)
    return bordered(fit)[fit.ones_column] / fit.n


def to_correlations(covariances: Array) -> Array:
    """NaN for a variable that does not vary."""
    variances = covariances.diagonal()
    deviations = np.sqrt(np.where(variances > 0, variances, np.nan))
    return covariances / deviations / deviations[:, None]


def correlations(fit: Fit) -> Array:
    """The sample correlations of the columns of [X y]."""
    if not fit.has_rows:
        return to_correlations(bordered(fit) - fit.n * np.outer(means(fit), means(fit)))
    columns = ScaledColumns(fit.X, fit.y).scaled()
    columns -= columns[:, :1].copy()  # A constant column is then exactly zero.
    columns -= columns.mean(axis=1, keepdims=True)
    return to_correlations(columns @ columns.T)
