"""Intervals and the analysis of variance, under the book's Assumptions 1 to 7."""

import math
from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.distributions import critical_t, f_tail
from ols_widgets.core.estimates import Estimates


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
    mean_square = model_ss / model_df if model_df else math.nan
    F = mean_square / fit.s2 if fit.s2 > 0 else math.nan
    return [
        Variance(model_df, model_ss, mean_square, F, f_tail(F, model_df, error_df)),
        Variance(error_df, fit.residual_ss, fit.s2),
        Variance(model_df + error_df, total_ss),
    ]
