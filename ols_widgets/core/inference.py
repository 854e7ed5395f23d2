"""Intervals, F statistics and the analysis of variance.

ŷ has k coordinates z = Q'y in an orthonormal basis of S(X). Restrictions on β take away some of
those directions, and e'e rises by the squared length of ŷ along them. Every F here is that length
per direction, against the variance of the disturbances along the same directions.
"""

import math
from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.distributions import critical_t, f_tail
from ols_widgets.core.estimates import Estimates
from ols_widgets.errors import DataError


class Combination(NamedTuple):
    """c'b and its standard error."""

    estimate: float
    se: float


class Variance(NamedTuple):
    """One line of the analysis of variance."""

    df: int
    ss: float
    ms: float = math.nan
    F: float = math.nan
    p: float = math.nan


def limits(fit: Estimates, level: float = 0.95) -> Array:
    """The lower and upper confidence limits of each coefficient, k × 2."""
    margin = critical_t(level, fit.n - fit.k) * fit.se
    return np.column_stack([fit.b - margin, fit.b + margin])


def variance_lines(fit: Estimates) -> list[Variance]:
    """The Model, Error and Total lines, about the mean only if there is a constant."""
    error_df = fit.n - fit.k
    if fit.has_constant:
        model_df, model_ss, total_ss = fit.k - 1, fit.explained_ss, fit.total_ss
    else:
        model_df, total_ss = fit.k, fit.yty
        model_ss = fit.r2_uncentered * total_ss if total_ss else 0.0
    model = _usual_line(fit, model_df, model_ss)
    if fit.white and model_df:
        ones = fit.coordinates.of(np.ones((fit.n, int(fit.has_constant))))
        model = beyond(fit, ones, fit.y - fit.y.mean() * fit.has_constant)
    return [
        model,
        Variance(error_df, fit.residual_ss, fit.s2),
        Variance(model_df + error_df, total_ss),
    ]


def _usual_line(fit: Estimates, df: int, ss: float) -> Variance:
    mean_square = ss / df if df else math.nan
    F = mean_square / fit.s2 if fit.s2 > 0 else math.nan
    return Variance(df, ss, mean_square, F, f_tail(F, df, fit.n - fit.k))


def taken_away(fit: Estimates, R: Array, gaps: Array) -> tuple[Array, Array]:
    """The direction that each row of R takes away in turn (k × q), and the length along it (q).

    `gaps` is Rb − r.
    """
    directions, upper = np.linalg.qr(R.dot(fit.coordinates.T).T)
    sizes = np.abs(upper).max(axis=0)
    return directions, np.linalg.solve((upper / sizes).T, gaps / sizes)


def f_line(fit: Estimates, directions: Array, lengths: Array) -> Variance:
    """The test that Xβ has no part in these orthonormal directions, where ŷ has these lengths."""
    line = _usual_line(fit, len(lengths), float(lengths @ lengths))
    if not fit.white:
        return line
    variances, axes = np.linalg.eigh(directions.T @ fit.meat @ directions)
    is_singular = not variances[0] > 1e-12 * fit.meat.trace()
    F = math.nan if is_singular else float(np.mean((lengths @ axes) ** 2 / variances))
    return line._replace(F=F, p=f_tail(F, line.df, fit.n - fit.k))


def beyond(fit: Estimates, smaller: Array, e: Array) -> Variance:
    """The test of a smaller model, from its columns' coordinates (k × k₀) and its residuals."""
    directions = np.linalg.qr(smaller, mode="complete")[0][:, smaller.shape[1] :]
    return f_line(fit, directions, fit.coordinates.of(e) @ directions)


def sequential_lines(fit: Estimates) -> list[Variance]:
    """For each term, what it adds to the terms before it: SAS's Type I."""
    last_first = [j for term in fit.terms for j in term.columns][::-1]
    directions, lengths = _dropping(fit, last_first)
    places = [[last_first.index(j) for j in term.columns] for term in fit.terms]
    return [f_line(fit, directions[:, own], lengths[own]) for own in places]


def partial_lines(fit: Estimates) -> list[Variance]:
    """For each term, what it adds to all but the products that contain it: SAS's Type II."""
    lines = []
    for term in fit.terms:
        wider = [other for other in fit.terms if set(term.factors) < set(other.factors)]
        first = [j for other in wider for j in other.columns]
        directions, lengths = _dropping(fit, [*first, *term.columns])
        lines.append(f_line(fit, directions[:, len(first) :], lengths[len(first) :]))
    return lines


def _dropping(fit: Estimates, columns: list[int]) -> tuple[Array, Array]:
    if not columns:
        return np.empty((fit.k, 0)), np.empty(0)
    return taken_away(fit, np.equal.outer(columns, np.arange(fit.k)), fit.b[columns])


def inflation_factors(fit: Estimates) -> Array:
    """For each column but the ones, 1 / (1 − R²) of its regression on the others."""
    ones = fit.ones_column
    if ones is None:
        raise DataError(
            "A VIF measures each regressor from its mean, so it needs a column of ones. Fit the "
            "model with a constant."
        )
    if fit.has_rows:
        variation = fit.n * fit.X.var(axis=0)
    else:
        variation = fit.xtx.diagonal() - fit.xtx[ones] ** 2 / fit.n
    return np.delete(variation * fit.xtx_inv.diagonal(), ones).clip(1)
