"""The normal, t, χ² and F distributions. SciPy is imported only when one is needed."""

import math
from numbers import Real

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError


def two_sided_p(t: Array, df: int) -> Array:
    from scipy.special import stdtr

    return 2 * stdtr(df, -np.abs(t))


def critical_t(level: float, df: int) -> float:
    """The multiple of a standard error that gives an interval of this level."""
    from scipy.special import stdtrit

    if not (isinstance(level, Real) and 0 < level < 1):
        raise DataError(f"The level must lie between 0 and 1, such as 0.95, not {level!r}.")
    return float(-stdtrit(df, (1 - level) / 2))


def f_tail(F: float, df_above: int, df_below: int) -> float:
    """The chance that an F-distributed variable exceeds F."""
    from scipy.special import fdtrc

    return float(fdtrc(df_above, df_below, F))


def critical_f(level: float, df_above: int, df_below: int) -> float:
    """The value that an F-distributed variable stays below with this chance."""
    from scipy.special import fdtri

    return float(fdtri(df_above, df_below, level))


def joint_radius(level: float, df: int) -> float:
    """The radius of the confidence ellipse for two coefficients, √(2 F(2, df))."""
    return float(np.sqrt(df * ((1 - level) ** (-2 / df) - 1)))


def normal_scores(n: int) -> Array:
    """About where n sorted draws from the standard normal distribution lie (Blom's scores)."""
    from scipy.special import ndtri

    return ndtri((np.arange(n) + 0.625) / (n + 0.25))


def normal_density(x: Array, sd: float) -> Array:
    return np.exp(-0.5 * (x / sd) ** 2) / (sd * math.sqrt(2 * math.pi))


def f_density(x: Array, df_above: int, df_below: int) -> Array:
    a, b, scaled = df_above / 2, df_below / 2, x * df_above / df_below
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return np.exp(a * np.log(scaled) - (a + b) * np.log1p(scaled) - log_beta) / x


def chi_squared_density(x: Array, df: int) -> Array:
    return np.exp((df / 2 - 1) * np.log(x / 2) - x / 2 - math.lgamma(df / 2)) / 2
