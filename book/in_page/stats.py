"""What `from scipy import stats` gives in the page: t, f and norm, by way of the package."""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core import distributions
from ols_widgets.core.arrays import Array

OfOneNumber = Callable[..., ArrayLike]


class Distribution:
    """As in SciPy, the degrees of freedom come last in a method, or first as in `t(45).sf(2)`."""

    def __init__(self, tail: OfOneNumber, quantile: OfOneNumber) -> None:
        self._tail, self._quantile = np.vectorize(tail, "d"), np.vectorize(quantile, "d")

    def __call__(self, *df: ArrayLike, **named: ArrayLike) -> "Distribution":
        return Distribution(lambda x: self.sf(x, *df, **named), lambda q: self.ppf(q, *df, **named))

    def __getattr__(self, name: str) -> None:
        raise AttributeError(f"This page has only sf, cdf, ppf and isf. {name} needs JupyterLab.")

    def sf(self, x: ArrayLike, *df: ArrayLike, **named: ArrayLike) -> Array:
        return self._tail(x, *df, **named)[()]

    def cdf(self, x: ArrayLike, *df: ArrayLike, **named: ArrayLike) -> Array:
        return 1 - self.sf(x, *df, **named)

    def ppf(self, q: ArrayLike, *df: ArrayLike, **named: ArrayLike) -> Array:
        if not np.all((np.asarray(q) > 0) & (np.asarray(q) < 1)):
            raise ValueError("The chance must lie between 0 and 1, such as 0.975.")
        return self._quantile(q, *df, **named)[()]

    def isf(self, q: ArrayLike, *df: ArrayLike, **named: ArrayLike) -> Array:
        return self.ppf(1 - np.asarray(q), *df, **named)


def _t_tail(x: float, df: int) -> float:
    one_side = float(distributions.two_sided_p(np.array([x]), df)[0]) / 2
    return one_side if x > 0 else 1 - one_side


def _t_quantile(q: float, df: int) -> float:
    if q == 0.5:
        return 0.0
    return math.copysign(distributions.critical_t(abs(2 * q - 1), df), q - 0.5)


t = Distribution(_t_tail, _t_quantile)
f = Distribution(
    lambda x, dfn, dfd: distributions.f_tail(max(x, 0), dfn, dfd),
    lambda q, dfn, dfd: distributions.critical_f(q, dfn, dfd),
)
norm = Distribution(lambda x: math.erfc(x / math.sqrt(2)) / 2, NormalDist().inv_cdf)


def __getattr__(name: str) -> None:
    raise AttributeError(f"This page has only t, f and norm. stats.{name} needs JupyterLab.")
