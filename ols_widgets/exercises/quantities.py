"""The quantities that a question can ask for, each as one step from earlier ones.

A formula's parameter names say what it needs: other quantities, or the inputs in `INPUTS`. So a
wrong value put in at one step flows through all later steps, as it does in a student's working.
Names follow `Fit` where it has the same quantity.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.distributions import critical_t, f_tail, two_sided_p

Formula = Callable[..., Any]

INPUTS = {
    "X": "the n×k matrix of regressors, with its column of ones",
    "y": "the n observations to be explained",
    "A": "the invertible k×k matrix in X* = XA",
    "c": "the k weights in c'b",
    "trial": "k trial coefficients",
    "x_new": "a new row of X",
    "R": "the q×k matrix in the claim Rβ = r",
    "r": "the q values in the claim Rβ = r",
    "log_y": "True if y is a natural logarithm",
    "log_columns": "the positions of the columns of X that are natural logarithms",
}


@dataclass(frozen=True)
class Quantity:
    """A label for people and a formula. `also` is a second formula that counts as right.

    `size` and `one_unit` go to `compare.Precision`.
    """

    label: str
    formula: Formula
    size: Formula | None = None
    one_unit: bool = False
    also: Formula | None = None


def _interval(centre: Array, margin: Array) -> Array:
    """Lower and upper limits, in the last axis."""
    return np.stack([centre - margin, centre + margin], axis=-1)


def _lengths(X: Array) -> Array:
    return np.linalg.norm(X, axis=0)


def _variation(values: Array) -> float:
    return float(np.sum((values - values.mean()) ** 2))


def _diagonal_size(matrix: Array) -> Array:
    return np.sqrt(np.abs(np.outer(np.diag(matrix), np.diag(matrix))))


def _rise(R: Array, gaps: Array, xtx_inv: Array) -> float:
    """What Rβ = r adds to e'e, where `gaps` is Rb − r."""
    return float(gaps @ np.linalg.solve(R @ xtx_inv @ R.T, gaps))


def _sandwich(bread: Array, weighted: Array) -> Array:
    return bread @ weighted.T @ weighted @ bread


QUANTITIES: dict[str, Quantity] = {
    "n": Quantity("the number of observations n", lambda X: X.shape[0]),
    "k": Quantity("the number of coefficients k", lambda X: X.shape[1]),
    "df": Quantity("the degrees of freedom n − k", lambda n, k: n - k),
    "xtx": Quantity("X'X", lambda X: X.T @ X, lambda xtx: _diagonal_size(xtx)),
    "xty": Quantity("X'y", lambda X, y: X.T @ y, lambda X, yty: _lengths(X) * np.sqrt(yty)),
    "yty": Quantity("y'y", lambda y: y @ y),
    "xtx_inv": Quantity(
        "(X'X)⁻¹", lambda xtx: np.linalg.inv(xtx), lambda xtx_inv: _diagonal_size(xtx_inv)
    ),
    "b": Quantity(
        "the estimates b, (3.9)",
        lambda xtx_inv, xty: xtx_inv @ xty,
        lambda X, yty: np.sqrt(yty) / _lengths(X),
    ),
    "sum_of_squares": Quantity(
        "S at the trial coefficients, (3.6)", lambda X, y, trial: np.sum((y - X @ trial) ** 2)
    ),
    "gradient": Quantity(
        "the gradient of S at the trial coefficients, (3.7)",
        lambda xtx, xty, trial: -2 * xty + 2 * xtx @ trial,
        lambda xty: 100 * np.abs(xty),
    ),
    "y_hat": Quantity("the fitted values ŷ, (3.14)", lambda X, b: X @ b, one_unit=True),
    "e": Quantity(
        "the residuals e, (3.5)",
        lambda y, y_hat: y - y_hat,
        lambda yty: np.sqrt(yty),
        one_unit=True,
    ),
    "H": Quantity("the hat matrix H, (3.15)", lambda X, xtx_inv: X @ xtx_inv @ X.T, one_unit=True),
    "M": Quantity("the matrix M, (3.12)", lambda H: np.eye(len(H)) - H, one_unit=True),
    "leverage": Quantity(
        "the leverages hᵢ", lambda X, xtx_inv: np.sum(X @ xtx_inv * X, axis=1), one_unit=True
    ),
    "b_star": Quantity("the estimates b* on XA", lambda A, b: np.linalg.solve(A, b)),
    "prediction": Quantity("the fitted value at a new row", lambda x_new, b: x_new @ b),
    "residual_ss": Quantity(
        "the residual sum of squares e'e", lambda e: np.sum(e**2), lambda yty: 1e-8 * yty
    ),
    "s2": Quantity("s², (3.22)", lambda residual_ss, df: residual_ss / df),
    "s": Quantity("the standard error of the regression s", lambda s2: np.sqrt(s2)),
    "sigma2": Quantity("σ² if it is given, and otherwise s²", lambda s2: s2),
    "cov": Quantity(
        "the covariance matrix of b, (3.19)",
        lambda sigma2, xtx_inv: sigma2 * xtx_inv,
        lambda cov: _diagonal_size(cov),
    ),
    "se": Quantity("the standard errors of b", lambda cov: np.sqrt(np.diag(cov))),
    "t": Quantity("the t-values", lambda b, se: b / se, lambda: 1.0),
    "level": Quantity("the confidence level, 0.95 unless it is given", lambda: 0.95),
    "critical_t": Quantity("the critical value of t", lambda df, level: critical_t(level, df)),
    "confidence_intervals": Quantity(
        "the confidence intervals, a row of two limits per coefficient",
        lambda b, se, critical_t: _interval(b, critical_t * se),
    ),
    "p": Quantity("the two-sided p-values", lambda t, df: two_sided_p(t, df)),
    "q": Quantity("the number of restrictions q", lambda R: len(R)),
    "restricted_ss": Quantity(
        "e'e under the restrictions",
        lambda residual_ss, R, r, b, xtx_inv: residual_ss + _rise(R, R @ b - r, xtx_inv),
    ),
    "F": Quantity(
        "the F statistic of the restrictions",
        lambda restricted_ss, residual_ss, q, s2: (restricted_ss - residual_ss) / q / s2,
    ),
    "F_p": Quantity("the p-value of F", lambda F, q, df: f_tail(F, q, df)),
    "mean_se": Quantity(
        "the standard error of the fitted mean at a new row",
        lambda x_new, cov: np.sqrt(x_new @ cov @ x_new),
    ),
    "observation_se": Quantity(
        "the standard error in predicting one new observation",
        lambda mean_se, s2: np.sqrt(s2 + mean_se**2),
    ),
    "mean_interval": Quantity(
        "the interval for the mean at a new row",
        lambda prediction, critical_t, mean_se: _interval(prediction, critical_t * mean_se),
    ),
    "observation_interval": Quantity(
        "the interval for one new observation",
        lambda prediction, critical_t, observation_se: _interval(
            prediction, critical_t * observation_se
        ),
    ),
    "auxiliary_r2": Quantity(
        "the R² of each column after the ones, regressed on the others",
        lambda X, xtx_inv: 1 - 1 / (len(X) * X.var(axis=0) * np.diag(xtx_inv))[1:],
        lambda: 1,
    ),
    "vif": Quantity(
        "the VIF of each column after the ones", lambda auxiliary_r2: 1 / (1 - auxiliary_r2)
    ),
    "robust_cov": Quantity(
        "White's covariance matrix of b, HC1",
        lambda xtx_inv, X, e, n, df: _sandwich(xtx_inv, X * np.reshape(e, (n, 1))) * n / df,
        lambda robust_cov: _diagonal_size(robust_cov),
    ),
    "robust_se": Quantity(
        "White's standard errors, HC1", lambda robust_cov: np.sqrt(np.diag(robust_cov))
    ),
    "robust_t": Quantity(
        "the t-values with White's standard errors", lambda b, robust_se: b / robust_se
    ),
    "b_correlation": Quantity(
        "the correlation matrix of b", lambda cov: cov / _diagonal_size(cov), one_unit=True
    ),
    "combination": Quantity("c'b", lambda c, b: c @ b),
    "combination_variance": Quantity("the variance of c'b", lambda c, cov: c @ cov @ c),
    "combination_se": Quantity(
        "the standard error of c'b", lambda combination_variance: np.sqrt(combination_variance)
    ),
    "residual_variance": Quantity(
        "the variances of the residuals, (3.23)",
        lambda sigma2, leverage: sigma2 * (1 - leverage),
        one_unit=True,
    ),
    "total_ss": Quantity("the total sum of squares y'Ny", lambda y: _variation(y)),
    "explained_ss": Quantity(
        "the explained sum of squares b'X'NXb",
        lambda y_hat: _variation(y_hat),
        lambda total_ss: total_ss,
    ),
    "r2": Quantity("R², (3.24)", lambda explained_ss, total_ss: explained_ss / total_ss, lambda: 1),
    "r2_uncentered": Quantity("the uncentred R²", lambda residual_ss, yty: 1 - residual_ss / yty),
    "r2_adjusted": Quantity(
        "the adjusted R², (3.25)",
        lambda residual_ss, total_ss, n, df: 1 - (residual_ss / df) / (total_ss / (n - 1)),
        lambda: 1,
    ),
    "percent_effect": Quantity(
        "the effects in per cent when y is a logarithm, 100·b or 100·(exp(b) − 1)",
        lambda b: 100 * b,
        also=lambda b: 100 * np.expm1(b),
    ),
    "exact_percent_effect": Quantity(
        "the exact effects in per cent, 100·(exp(b) − 1)", lambda b: 100 * np.expm1(b)
    ),
}

# Other ways to the same quantities. They matter only for following a student's own earlier answers.
ROUTES: dict[str, tuple[Formula, ...]] = {
    "y_hat": (lambda H, y: H @ y,),
    "e": (lambda M, y: M @ y,),
    "leverage": (lambda H: np.diag(H),),
    "residual_ss": (lambda total_ss, explained_ss: total_ss - explained_ss,),
    "explained_ss": (lambda total_ss, residual_ss: total_ss - residual_ss,),
    "cov": (lambda s, xtx_inv: s**2 * xtx_inv,),
    "residual_variance": (lambda s, leverage: s**2 * (1 - leverage),),
    "se": (lambda s, xtx_inv: s * np.sqrt(np.diag(xtx_inv)),),
    "r2": (lambda residual_ss, total_ss: 1 - residual_ss / total_ss,),
    "r2_adjusted": (lambda r2, n, df: 1 - (n - 1) / df * (1 - r2),),
}
