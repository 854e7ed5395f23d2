"""`Fit`: one least squares regression and all that follows from it, in the data's units."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from ols_widgets.core import inference, influence, summary
from ols_widgets.core.lazy import lazy
from ols_widgets.core.products import product
from ols_widgets.core.rows import Rows
from ols_widgets.core.sample import Array, Sample
from ols_widgets.core.solution import Solution
from ols_widgets.core.sums import Sums
from ols_widgets.errors import DataError

if TYPE_CHECKING:
    import pandas as pd

MAX_SQUARE = 10_000


class Fit:
    """The regression of y (n) on the columns of X (n × k). Immutable; it owns a copy of its data.

    A quantity that the data leave undefined is NaN, and `notes` says why.
    """

    n: int
    k: int
    names: tuple[str, ...]
    sample: Sample
    _problem: Rows | Sums
    _solution: Solution
    _x_scale: Array
    _y_scale: float

    def __init__(
        self, X: Any, y: Any, names: Sequence[Any] | None = None, sample: Sample | None = None
    ) -> None:
        self._solve(Rows(X, y, names), sample or _UNLABELLED)

    def _solve(self, problem: Rows | Sums, sample: Sample) -> None:
        own = self.__dict__
        own["n"], own["k"], own["names"] = problem.n, problem.k, problem.names
        own["sample"], own["_problem"], own["_solution"] = sample, problem, problem.solve()
        own["_x_scale"], own["_y_scale"] = problem.scale[:-1], problem.scale.item(-1)

    def __setattr__(self, name: str, _: Any = None) -> NoReturn:
        raise AttributeError(f"A Fit cannot be changed. For another {name}, make a new fit.")

    __delattr__ = __setattr__

    @property
    def has_rows(self) -> bool:
        """False for a fit from cross products, which has no result per observation."""
        return isinstance(self._problem, Rows)

    @property
    def _rows(self) -> Rows:
        if not isinstance(self._problem, Rows):
            raise DataError(
                "This fit was made from cross products, which hold no single observations. "
                "Use ols.fit or ols.regress on the rows."
            )
        return self._problem

    @lazy
    def _inverse(self) -> Array:
        """The scaled inverse, symmetric to the last bit."""
        return (self._solution.inverse + self._solution.inverse.T) / 2

    @lazy
    def _basis(self) -> tuple[Array, Array]:
        """Q' (k × n) and T (k × k, upper triangular), where Q = XT has orthonormal columns."""
        return self._rows.basis.Qt, self._rows.basis.T * self._x_scale[:, None]

    def _unscale_square(self, value: float) -> float:
        return value / self._y_scale / self._y_scale

    @lazy
    def X(self) -> Array:
        """The regressors, n × k, equation (3.2)."""
        return self._rows.values[:-1].T

    @lazy
    def y(self) -> Array:
        """The dependent variable, n."""
        return self._rows.values[-1]

    @property
    def has_constant(self) -> bool:
        """Whether some combination of the columns of X is a column of ones."""
        return self._problem.has_constant

    @lazy
    def xtx(self) -> Array:
        """X'X, k × k."""
        return self._problem.gram[:-1, :-1] / self._x_scale / self._x_scale[:, None]

    @lazy
    def xty(self) -> Array:
        """X'y, k."""
        return self._problem.gram[:-1, -1] / self._x_scale / self._y_scale

    @lazy
    def yty(self) -> float:
        """y'y."""
        return self._unscale_square(float(self._problem.gram[-1, -1]))

    @lazy
    def xtx_inv(self) -> Array:
        """(X'X)⁻¹, k × k."""
        return self._inverse * self._x_scale * self._x_scale[:, None]

    @lazy
    def b(self) -> Array:
        """The least squares estimates (X'X)⁻¹X'y, k, equation (3.9)."""
        return self._solution.b * self._x_scale / self._y_scale

    @lazy
    def s2(self) -> float:
        """Unbiased estimate of the disturbance variance, e'e / (n − k), equation (3.22)."""
        return _ratio(self.residual_ss, self.n - self.k)

    @lazy
    def s(self) -> float:
        """The standard error of the regression, the square root of s²."""
        return math.sqrt(_ratio(self._solution.residual_ss, self.n - self.k)) / self._y_scale

    @lazy
    def cov(self) -> Array:
        """The estimated covariance matrix of b, s²(X'X)⁻¹, k × k, from equation (3.19)."""
        units = self.s * self._x_scale
        return self._inverse * np.outer(units, units)

    @lazy
    def se(self) -> Array:
        """The standard errors of b, k."""
        return np.sqrt(self._solution.inverse.diagonal()) * (self.s * self._x_scale)

    @lazy
    def t(self) -> Array:
        """b over its standard error, k. Undefined for a perfect fit."""
        return self.b / self.se if self.s > 0 else np.full(self.k, np.nan)

    @lazy
    def p(self) -> Array:
        """Two-sided p-values for βⱼ = 0, from the t(n − k) distribution, k."""
        return inference.two_sided_p(self.t, self.n - self.k)

    @lazy
    def e(self) -> Array:
        """The residuals y − Xb, n, equation (3.5)."""
        return self._rows.e / self._y_scale

    @lazy
    def y_hat(self) -> Array:
        """The fitted values Xb, n, equation (3.14)."""
        return self.y - self.e

    @lazy
    def leverage(self) -> Array:
        """The diagonal of H, n, as in equation (3.23)."""
        return influence.leverage(self._rows)

    @lazy
    def H(self) -> Array:
        """The hat matrix X(X'X)⁻¹X', n × n, equation (3.15)."""
        if self._rows.n > MAX_SQUARE:
            raise DataError(
                f"H and M are n × n, which for n = {self.n:,} takes {8e-9 * self.n**2:,.1f} GB; "
                f"the limit is n = {MAX_SQUARE:,}. Use .leverage for the diagonal of H, "
                ".y_hat for Hy and .e for My."
            )
        Qt = self._basis[0]
        H = Qt.T @ Qt
        H[self.leverage == 1] = H[:, self.leverage == 1] = 0.0
        np.fill_diagonal(H, self.leverage)
        return H

    @lazy
    def M(self) -> Array:
        """The residual maker I − H, n × n, equation (3.12)."""
        M = 0.0 - self.H
        np.fill_diagonal(M, 1 - self.leverage)
        return M

    @lazy
    def total_ss(self) -> float:
        """y'Ny: the book's SST."""
        return self._unscale_square(self._problem.total_ss)

    @lazy
    def explained_ss(self) -> float:
        """b'X'NXb: the book's SSE, and SAS's Model SS."""
        return self._unscale_square(self._problem.explained_ss)

    @lazy
    def residual_ss(self) -> float:
        """e'e: the book's SSR, and SAS's SSE."""
        return self._unscale_square(self._solution.residual_ss)

    @lazy
    def r2(self) -> float:
        """b'X'NXb / y'Ny, equation (3.24). Without a constant it can exceed 1."""
        return _ratio(self._problem.explained_ss, self._problem.total_ss)

    @lazy
    def r2_adjusted(self) -> float:
        """1 − (e'e / (n − k)) / (y'Ny / (n − 1)), equation (3.25)."""
        unexplained = _ratio(self._solution.residual_ss, self._problem.total_ss)
        return 1 - unexplained * _ratio(self.n - 1, self.n - self.k)

    @lazy
    def r2_uncentered(self) -> float:
        """ŷ'ŷ / y'y: what SAS, R and statsmodels call R² when there is no constant."""
        gram = self._problem.gram
        share = 1 - _ratio(self._solution.residual_ss, gram[-1, -1])
        return float(self._solution.b @ gram[:-1, -1] / gram[-1, -1] if share < 1e-4 else share)

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader must know: rows dropped, base levels, and why anything is undefined."""
        return (*self.sample.notes, *summary.caveats(self))

    def confidence_intervals(self, level: float = 0.95) -> "pd.DataFrame":
        """`lower` and `upper` limits for each coefficient."""
        return inference.confidence_intervals(self, level)

    def combination(self, c: Any) -> inference.Combination:
        """c'b and its standard error. c is k weights, or a dict of weights by name."""
        return inference.combination(self, c)

    def anova(self) -> "pd.DataFrame":
        """The analysis of variance. Without a constant its sums are uncentred, as in SAS."""
        return inference.anova(self)

    def predict(self, new: Any, interval: str | None = None, level: float = 0.95) -> Any:
        """Predictions for new rows; with `interval="mean"` or `"observation"`, a DataFrame."""
        return inference.predict(self, new, interval, level)

    def influence(self) -> "pd.DataFrame":
        """A row per observation: what would change if it were left out."""
        return influence.table(self)

    def _linear(self, C: Array) -> Array:
        """Cb for rows C, from all the digits of b."""
        b, b_low = self._solution.b_parts
        return np.add(*product(b[None], (C * self._x_scale).T, b_low))[0] / self._y_scale

    def _quadratic(self, C: Array) -> Array:
        """c'(X'X)⁻¹c for each row c of C."""
        C = C * self._x_scale
        if self.has_rows:
            return self._rows.basis.quadratic(C)
        return ((C @ self._solution.inverse) * C).sum(axis=1)

    def __repr__(self) -> str:
        return summary.report(self).text()

    def _repr_html_(self) -> str:
        return summary.report(self).html()


_UNLABELLED = Sample()


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else math.nan


def fit(X: Any, y: Any, names: Sequence[Any] | None = None) -> Fit:
    """Regress y on X exactly as given: include a column of ones for a constant.

    Columns are called x1, x2, ... unless `names` is given or X is a DataFrame.
    """
    if not hasattr(X, "columns"):
        return Fit(X, y, names)
    rows = getattr(X, "index", None)
    labelled = rows is not None and hasattr(y, "reindex") and len(y) == len(rows)
    if labelled and not y.index.equals(rows):
        raise DataError(
            "X and y have different row labels, so their rows may not belong together. "
            "Take both from one DataFrame, or pass y.to_numpy() to pair them by position."
        )
    y_name = str(getattr(y, "name", None) or "y")
    return Fit(X, y, X.columns if names is None else names, Sample(y_name, rows))


def from_cross_products(
    xtx: Any, xty: Any, yty: Any, n: int, names: Sequence[Any] | None = None, y_name: str = "y"
) -> Fit:
    """The fit behind a printout of X'X, X'y and y'y. It has no result per observation."""
    made = Fit.__new__(Fit)
    made._solve(Sums(xtx, xty, yty, n, names), Sample(y_name))
    return made
