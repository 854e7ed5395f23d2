"""Leverage, and what leaving out one observation would change.

Closed forms give these without refitting. They subtract nearly equal numbers when a row all but
decides the fit, so those few rows are refitted instead.
"""

import math
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ols_widgets.core.rows import Rows
from ols_widgets.core.sample import Array
from ols_widgets.errors import DataError

if TYPE_CHECKING:
    import pandas as pd

    from ols_widgets.core.fit import Fit

MEASURES = ("leverage", "studentized", "rstudent", "cooks_d", "dffits")
_CANCELS = 1e-6


def _without(rows: Rows, i: int) -> Rows | None:
    """The solved problem without row i, or None if the other rows cannot determine b."""
    others = np.delete(rows.values, i, axis=1)
    try:
        rest = Rows(others[:-1].T, others[-1])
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
            m[i] = 1 / (1 + rest.basis.quadratic((rows.values[:, i] * rest.scale)[None, :-1])[0])
        h[i] = 1 - m[i]
    return h, m


def _is_alone(rows: Rows, i: int) -> bool:
    """Whether row i has a column to itself, as the only member of a group does."""
    X = rows.values[:-1]
    return bool((np.count_nonzero(X[X[:, i] != 0], axis=1) == 1).any())


def leverage(rows: Rows) -> Array:
    return _diagonals(rows)[0]


def hat_block(fit: "Fit", which: Array) -> Array:
    """The entries of H in these rows and the same columns."""
    Qt = fit._basis[0][:, which]
    return Qt.T @ Qt


def measures(fit: "Fit", which: slice | list[int] = slice(None), dfbetas: bool = True) -> Array:
    """The MEASURES and then each DFBETAS, with a column per observation. NaN where undefined."""
    rows, n, k = fit._rows, fit.n, fit.k
    h, m = (diagonal[which] for diagonal in _diagonals(rows))
    m[m == 0] = np.nan
    e, residual_ss = rows.e[which], rows.solution.residual_ss or math.nan
    deleted = e / m  # the error in predicting each row from the others

    left = residual_ss - e * deleted  # e'e without each row
    for i in np.flatnonzero(left < _CANCELS * residual_ss).tolist() if n > k + 1 else ():
        rest = _without(rows, np.arange(n)[which][i])
        left[i] = rest.solution.residual_ss * (rows.scale[-1] / rest.scale[-1]) ** 2 if rest else 0
    s_without = np.sqrt(np.where(left > 0, left, np.nan) / (n - k - 1 or math.nan))

    result = np.empty((len(MEASURES) + k * dfbetas, len(e)))
    result[0] = h
    result[1] = e / np.sqrt(m * (residual_ss / max(n - k, 1)))
    result[2] = e / (s_without * np.sqrt(m))
    result[3] = result[1] ** 2 * h / (k * m)
    result[4] = result[2] * np.sqrt(h / m)
    if dfbetas:
        per_se = rows.basis.T / np.sqrt(rows.solution.inverse.diagonal())[:, None]
        np.matmul(per_se, rows.basis.Qt[:, which], out=result[5:])
        result[5:] *= deleted / s_without
    return result


def table(fit: "Fit") -> "pd.DataFrame":
    import pandas as pd

    columns = _column_labels(fit.names).view()
    return pd.DataFrame(measures(fit).T, index=fit.sample.rows, columns=columns, copy=False)


@lru_cache(maxsize=8)
def _column_labels(names: tuple[str, ...]) -> "pd.Index":
    """Kept, because pandas takes longer to make an index of text than the measures take."""
    import pandas as pd

    return pd.Index([*MEASURES, *(f"dfbetas_{name}" for name in names)])


def change_in_b(fit: "Fit", i: int) -> Array:
    """b less the b that the other rows give, k."""
    (Qt, T), h = fit._basis, fit.leverage[i]
    return T @ Qt[:, i] * (fit.e[i] / (1 - h) if h < 1 else math.nan)


def covariance_ratio(fit: "Fit", h: Array, studentized: Array) -> Array:
    """det(cov) without each row, over det(cov) with it."""
    df = fit.n - fit.k
    return ((df - studentized**2) / (df - 1 or math.nan)) ** fit.k / np.where(h < 1, 1 - h, np.nan)
