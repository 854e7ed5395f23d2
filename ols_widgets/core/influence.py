"""Leverage, and what leaving out one observation would change.

Closed forms give these without refitting. They subtract nearly equal numbers when a row all but
decides the fit, so those few rows are refitted instead.
"""

import math
from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.solver.basis import Basis
from ols_widgets.core.solver.from_rows import Rows
from ols_widgets.errors import DataError

MEASURES = ("leverage", "studentized", "rstudent", "cooks_d", "dffits")
_CANCELS = 1e-6


class Influence(NamedTuple):
    """An entry per observation in each; `dfbetas` has a row of them per coefficient."""

    leverage: Array
    studentized: Array
    rstudent: Array
    cooks_d: Array
    dffits: Array
    dfbetas: Array


def _without(rows: Rows, i: int) -> Rows | None:
    """The solved problem without row i, or None if the other rows cannot determine b."""
    others = np.delete(rows.values, i, axis=1)
    try:
        rest = Rows(others[:-1].T, others[-1], epsilons=rows.epsilons)
        rest.solve()
    except DataError:
        return None
    return rest


def _diagonals(rows: Rows) -> tuple[Array, Array]:
    """The diagonals of H and of M, each accurate even where it is tiny."""
    if rows.n == rows.k:
        return np.ones(rows.n), np.zeros(rows.n)
    h = np.einsum("ji,ji->i", rows.basis.Qt, rows.basis.Qt)
    m = 1 - h
    for i in np.flatnonzero(m < _CANCELS).tolist():
        if _is_alone(rows, i) or (rest := _without(rows, i)) is None:
            m[i] = 0.0
        else:
            m[i] = 1 / (1 + rest.basis.quadratic(rows.values[None, :-1, i])[0])
        h[i] = 1 - m[i]
    return h, m


def _is_alone(rows: Rows, i: int) -> bool:
    """Whether row i has a column to itself, as the only member of a group does."""
    X = rows.values[:-1]
    return bool((np.count_nonzero(X[X[:, i] != 0], axis=1) == 1).any())


def leverage(rows: Rows) -> Array:
    return _diagonals(rows)[0]


def measures(rows: Rows, which: slice | list[int] = slice(None), dfbetas: bool = True) -> Array:
    """The MEASURES and then each DFBETAS, with a column per observation. NaN where undefined."""
    n, k = rows.n, rows.k
    h, m = (diagonal[which] for diagonal in _diagonals(rows))
    m[m == 0] = np.nan
    e, residual_ss = rows.e[which], rows.solution.residual_ss or math.nan
    deleted = e / m  # the error in predicting each row from the others

    left = residual_ss - e * deleted  # e'e without each row
    if n > k + 1:
        for i in np.flatnonzero(left < _CANCELS * residual_ss).tolist():
            left[i] = _residual_ss_without(rows, np.arange(n)[which][i])
    s_without = np.sqrt(np.where(left > 0, left, np.nan) / (n - k - 1 or math.nan))

    studentized = e / np.sqrt(m * (residual_ss / max(n - k, 1)))
    rstudent = e / (s_without * np.sqrt(m))
    result = np.empty((len(MEASURES) + (k if dfbetas else 0), len(e)))
    result[0], result[1], result[2] = h, studentized, rstudent
    result[3] = studentized**2 * h / (k * m)  # Cook's D
    result[4] = rstudent * np.sqrt(h / m)  # DFFITS
    if dfbetas:
        per_se = rows.basis.scaled_T / np.sqrt(rows.solution.inverse.diagonal())[:, None]
        np.matmul(per_se, rows.basis.Qt[:, which], out=result[5:])
        result[5:] *= deleted / s_without
    return result


def _residual_ss_without(rows: Rows, i: int) -> float:
    """e'e of the other rows, on the scale of `rows`. 0 if they cannot determine b."""
    rest = _without(rows, i)
    if rest is None:
        return 0.0
    return rest.solution.residual_ss * (rows.scale[-1] / rest.scale[-1]) ** 2


def change_in_b(basis: Basis, i: int, e: float, h: float) -> Array:
    """b less the b that the other rows give, k. Row i has residual e and leverage h."""
    deleted = e / (1 - h) if h < 1 else math.nan
    return basis.T @ basis.Qt[:, i] * deleted


def covariance_ratio(h: Array, studentized: Array, n: int, k: int) -> Array:
    """det(cov) without each row, over det(cov) with it."""
    s2_ratio = (n - k - studentized**2) / (n - k - 1 or math.nan)
    return s2_ratio**k / np.where(h < 1, 1 - h, np.nan)
