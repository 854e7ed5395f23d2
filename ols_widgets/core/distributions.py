"""The normal, t, χ² and F distributions. All but `normal_scores` need NumPy alone.

Each tail is computed directly, so a tiny p-value keeps its digits. What is undefined is NaN.
"""

import math
from functools import lru_cache
from numbers import Real

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError

# The trapezoid rule for an even function of u = sinh(s). Finer or further changes no digit.
_STEP = 0.125
_S = np.arange(0, 38, _STEP)
_U_SQUARED = np.sinh(_S) ** 2
_WEIGHTS = np.where(_S, 2, 1) * np.cosh(_S) * _STEP / math.pi
_STIRLING = (1 / 156, -691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)


def two_sided_p(t: Array, df: int) -> Array:
    """The chance that a t-distributed variable is further from zero than each t.

    It is Craig's integral: the mean of (1 + t²(1 + u²) / df)^(−df / 2) for a Cauchy variable u.
    """
    if not df > 0:
        return t * np.nan
    ratio = np.minimum(np.abs(t), 1e150) ** 2 / df
    share = ratio / (1 + ratio)
    narrowing = 1 + df * share  # The nodes close in as the integrand's peak does.
    nodes = slice(_nodes_needed(float(np.fmin.reduce(share, None, initial=1.0)), df))
    u_squared = _U_SQUARED[nodes] / narrowing[..., None]
    heights = np.exp(np.log1p(share[..., None] * u_squared) * (-df / 2)) / (1 + u_squared)
    at_zero = np.exp(np.log1p(ratio) * (-df / 2))
    p = at_zero * heights.dot(_WEIGHTS[nodes]) / np.sqrt(narrowing)
    return np.where(ratio, np.minimum(p, 1.0), 1.0)


def _nodes_needed(share: float, df: int) -> int:
    """Beyond these, the integrand for the smallest t has fallen by more than e³⁷."""
    reach = math.expm1(74 / max(df, 1)) * (1 / max(share, 1e-100) + df)
    return int(math.asinh(math.sqrt(reach)) / _STEP) + 2


def critical_t(level: float, df: int) -> float:
    """The multiple of a standard error that gives an interval of this level."""
    if not (isinstance(level, Real) and 0 < level < 1):
        raise DataError(f"The level must lie between 0 and 1, such as 0.95, not {level!r}.")
    return math.sqrt(critical_f(level, 1, df))


def f_tail(F: float, df_above: int, df_below: int) -> float:
    """The chance that an F-distributed variable exceeds F."""
    F, a, b = float(F), float(df_below) / 2, float(df_above) / 2
    if not (F >= 0 and a > 0 and b > 0):
        return math.nan
    if not 1e-300 < F < 1e300:
        return float(F < 1)
    return _tail(F, a, b)


def critical_f(level: float, df_above: int, df_below: int) -> float:
    """The value that an F-distributed variable stays below with this chance."""
    level, a, b = float(level), float(df_below) / 2, float(df_above) / 2
    if not (a > 0 and b > 0):
        return math.nan
    return _with_tail(1 - level, a, b) if level > 0.5 else 1 / _with_tail(level, b, a)


@lru_cache(256)
def _with_tail(chance: float, a: float, b: float) -> float:
    """The F with this `_tail`, by Newton's method on the logs of both, which are concave."""
    F, longest = 1.0, 2 * math.sqrt(1 / a + 1 / b)  # A longer step could land where the tail is 0.
    for _ in range(200):
        tail = _tail(F, a, b)
        step = math.log(tail / chance) * tail / _density_of_log(F, a, b)
        F *= math.exp(min(step, longest))
        if abs(step) < 1e-9 * longest:
            break
    return F


def _tail(F: float, a: float, b: float) -> float:
    """The tail of F(2b, 2a), which is the incomplete beta function I(x; a, b) at a / (a + bF)."""
    if F < 1:  # The fraction converges on one side only, and 1 / F is F-distributed too.
        return 1 - _tail(1 / F, b, a)
    x, y = a / (a + b * F), b * F / (a + b * F)
    return _density_of_log(F, a, b) / _continued_fraction(x, y, a, b, b * x * (F - 1))


def _continued_fraction(x: float, y: float, a: float, b: float, excess: float) -> float:
    """DiDonato and Morris's (1992) fraction, by Lentz's method.

    With y = 1 − x and `excess` = ay − bx given, nothing cancels however large a is.
    """
    value = upper = a * (excess + 1) / (a + 1)
    lower, m, change = 0.0, 0.0, 0.0
    while abs(change - 1) > 4e-16:
        m += 1
        odd = a + 2 * m - 1
        part = m * (b - m) * x / odd
        numerator = (a + m - 1) * (a + b + m - 1) * part * x / odd
        denominator = m + part + (a + m) * (excess + 1 + m * (1 + y)) / (odd + 2)
        lower = 1 / (denominator + numerator * lower)
        upper = denominator + numerator / upper
        change = upper * lower
        value *= change
    return value


def _density_of_log(F: float, a: float, b: float) -> float:
    """The density of log F, which is xᵃyᵇ / B(a, b), as its value at F = 1 times a fall."""
    rests = _stirling_rest(a + b) - _stirling_rest(a) - _stirling_rest(b)
    total = a + b * F
    fall = a * _beyond_log((a + b) / total, b * (1 - F) / total)
    fall += b * _beyond_log((a + b) / total * F, a * (F - 1) / total)
    return math.sqrt(a * b / (a + b) / math.tau) * math.exp(rests - fall)


def _beyond_log(ratio: float, less_one: float) -> float:
    """(ratio − 1) − log(ratio), from whichever form has the digits."""
    return less_one - (math.log1p(less_one) if ratio > 0.5 else math.log(ratio))


@lru_cache(256)
def _stirling_rest(z: float) -> float:
    """log Γ(z) less Stirling's approximation. Subtracting the two would lose a large z's digits."""
    if z < 10:
        return math.log(math.gamma(z) * math.exp(z) / z ** (z - 0.5) / math.sqrt(math.tau))
    series = 0.0
    for coefficient in _STIRLING:
        series = series / z**2 + coefficient
    return series / z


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
