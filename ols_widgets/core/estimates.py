"""The numbers that one regression gives, in the data's units. `Fit` adds tables and methods."""

import math
from typing import NoReturn

import numpy as np

from ols_widgets.core import influence
from ols_widgets.core.arrays import Array, Floats
from ols_widgets.core.distributions import two_sided_p
from ols_widgets.core.lazy import lazy
from ols_widgets.core.sample import Sample, Term
from ols_widgets.core.solver.basis import Basis, Coordinates
from ols_widgets.core.solver.from_rows import Rows
from ols_widgets.core.solver.from_sums import Sums
from ols_widgets.core.solver.products import product
from ols_widgets.core.solver.solution import Solution
from ols_widgets.errors import DataError

MAX_SQUARE = 10_000
_NO_CORRELATION = 2.0**-55
_CANCELLED = 2.0**-68  # A sum that is this share of its terms is a true zero.


class Estimates:
    """A solved problem. Each result is computed on first use, and none can be changed.

    `white` names the kind of White's covariance that it uses, such as "HC1", if it uses one.
    """

    n: int
    k: int
    names: tuple[str, ...]
    sample: Sample
    white: str | None
    _problem: Rows | Sums
    _solution: Solution
    _x_scale: Array
    _y_scale: float

    def __init__(
        self, problem: Rows | Sums, solution: Solution, sample: Sample, white: str | None = None
    ) -> None:
        vars(self).update(
            n=problem.n,
            k=problem.k,
            names=problem.names,
            sample=sample,
            white=white,
            _problem=problem,
            _solution=solution,
            _x_scale=problem.scale[:-1],
            _y_scale=problem.scale.item(-1),
        )

    def __setattr__(self, name: str, _: object = None) -> NoReturn:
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
    def _inverse(self) -> Floats:
        """The scaled inverse, symmetric to the last bit, and with true zeros as zeros."""
        inverse = (self._solution.inverse + self._solution.inverse.T) / 2
        spreads = np.sqrt(inverse.diagonal())
        inverse[np.abs(inverse) < _NO_CORRELATION * np.outer(spreads, spreads)] = 0.0
        return inverse

    def _unscale_square(self, value: float) -> float:
        return value / self._y_scale / self._y_scale

    @lazy
    def X(self) -> Floats:
        """The regressors, n × k, equation (3.2)."""
        return self._rows.values[:-1].T

    @lazy
    def y(self) -> Floats:
        """The dependent variable, n."""
        return self._rows.values[-1]

    @property
    def has_constant(self) -> bool:
        """Whether some combination of the columns of X is a column of ones."""
        return self._problem.has_constant

    @property
    def ones_column(self) -> int | None:
        """The position of the column of ones in X, or None if it has none."""
        return self._problem.ones

    @property
    def basis(self) -> Basis:
        """Orthonormal columns Q = XT that span S(X), as `Qt` (k × n) and `T` (k × k)."""
        return self._rows.basis

    @lazy
    def terms(self) -> tuple[Term, ...]:
        """The parts of the model besides a column of ones. From arrays, each column is one."""
        if self.sample.encode:
            return tuple(t for t in self.sample.encode.terms if t.columns != (self.ones_column,))
        named = enumerate(self.names)
        return tuple(Term(name, (j,), (name,)) for j, name in named if j != self.ones_column)

    @lazy
    def ranges(self) -> Floats:
        """The least and the greatest value in each column of X, 2 × k."""
        return np.array([self.X.min(axis=0), self.X.max(axis=0)])

    @lazy
    def coordinates(self) -> Coordinates:
        """Orthonormal coordinates of S(X). Only ill-conditioned columns need `basis` for them."""
        condition = self.k * sum(self._solution.inverse.diagonal().tolist())
        scales = self._x_scale.tolist()
        if self.has_rows and (condition > 1e5 or min(scales) < 1e-50 or max(scales) > 1e50):
            return Coordinates(self.basis.T, np.eye(self.k), self.basis.Qt)
        T = np.linalg.cholesky(self._solution.inverse) * self._x_scale[:, None]
        return Coordinates(T, T.T, self._rows.values[:-1] if self.has_rows else np.empty(0))

    @lazy
    def _m(self) -> Floats:
        """The diagonal of M. The exact leverages are needed only where it nearly cancels."""
        Qt = self.coordinates.mixing.dot(self.coordinates.columns)
        m = 1 - np.einsum("ji,ji->i", Qt, Qt)
        return m if m.min() > 0.1 else 1 - self.leverage

    @lazy
    def meat(self) -> Floats:
        """White's estimate Q'DQ of the covariance of Q'ε, k × k, in `coordinates`."""
        e = self.e
        if self.white in ("HC2", "HC3"):
            e = e / (np.sqrt(self._m) if self.white == "HC2" else self._m)
        _, mixing, columns = self.coordinates
        weighted = columns * e
        inflation = self.n / (self.n - self.k) if self.white == "HC1" else 1.0
        return inflation * mixing.dot(weighted.dot(weighted.T)).dot(mixing.T)

    def times_b(self, C: Array) -> Array:
        """Cb for rows C, from all the digits of b."""
        b, b_low = self._solution.b_parts
        scaled = (C * self._x_scale).T
        values = np.add(*product(b, scaled, b_low))
        values[np.abs(values) < _CANCELLED * np.abs(b).dot(np.abs(scaled))] = 0.0
        return values / self._y_scale

    def variances(self, C: Array) -> Array:
        """The estimated variance of c'b for each row c of C."""
        if self.white:
            directions = C @ self.coordinates.T
            return np.maximum(((directions @ self.meat) * directions).sum(axis=1), 0)
        if self.has_rows:
            return self.s2 * self.basis.quadratic(C)
        scaled = C * self._x_scale
        return self.s2 * ((scaled @ self._solution.inverse) * scaled).sum(axis=1)

    @lazy
    def xtx(self) -> Floats:
        """X'X, k × k."""
        return self._problem.gram[:-1, :-1] / self._x_scale / self._x_scale[:, None]

    @lazy
    def xty(self) -> Floats:
        """X'y, k."""
        return self._problem.gram[:-1, -1] / self._x_scale / self._y_scale

    @lazy
    def yty(self) -> float:
        """y'y."""
        return self._unscale_square(float(self._problem.gram[-1, -1]))

    @lazy
    def xtx_inv(self) -> Floats:
        """(X'X)⁻¹, k × k."""
        return self._inverse * self._x_scale * self._x_scale[:, None]

    @lazy
    def b(self) -> Floats:
        """The least squares estimates (X'X)⁻¹X'y, k, equation (3.9)."""
        return self._solution.b * self._x_scale / self._y_scale

    @property
    def s2(self) -> float:
        """Unbiased estimate of the disturbance variance, e'e / (n − k), equation (3.22)."""
        return _ratio(self.residual_ss, self.n - self.k)

    @property
    def s(self) -> float:
        """The standard error of the regression, the square root of s²."""
        return math.sqrt(_ratio(self._solution.residual_ss, self.n - self.k)) / self._y_scale

    @lazy
    def cov(self) -> Floats:
        """The estimated covariance matrix of b, k × k: s²(X'X)⁻¹ from (3.19), or else White's."""
        if self.white:
            T = self.coordinates.T
            sandwich = T.dot(self.meat).dot(T.T)
            return (sandwich + sandwich.T) / 2
        units = self.s * self._x_scale
        return self._inverse * np.outer(units, units)

    @lazy
    def se(self) -> Floats:
        """The standard errors of b, k."""
        if self.white:
            return np.sqrt(np.maximum(self.cov.diagonal(), 0))
        return np.sqrt(self._solution.inverse.diagonal()) * (self.s * self._x_scale)

    @lazy
    def t(self) -> Floats:
        """b over its standard error, k. Undefined for a perfect fit."""
        return self.b / np.where(self.se > 0, self.se, np.nan)

    @lazy
    def p(self) -> Floats:
        """Two-sided p-values for βⱼ = 0, from the t(n − k) distribution, k."""
        return two_sided_p(self.t, self.n - self.k)

    @lazy
    def e(self) -> Floats:
        """The residuals y − Xb, n, equation (3.5)."""
        return self._rows.e / self._y_scale

    @lazy
    def y_hat(self) -> Floats:
        """The fitted values Xb, n, equation (3.14)."""
        return self.y - self.e

    @lazy
    def leverage(self) -> Floats:
        """The diagonal of H, n, as in equation (3.23)."""
        return influence.leverage(self._rows)

    @lazy
    def H(self) -> Floats:
        """The hat matrix X(X'X)⁻¹X', n × n, equation (3.15)."""
        if self._rows.n > MAX_SQUARE:
            raise DataError(
                f"H and M are n × n, which for n = {self.n:,} takes {8e-9 * self.n**2:,.1f} GB; "
                f"the limit is n = {MAX_SQUARE:,}. Use .leverage for the diagonal of H, "
                ".y_hat for Hy and .e for My."
            )
        Qt = self.basis.Qt
        H = Qt.T @ Qt
        H[self.leverage == 1] = H[:, self.leverage == 1] = 0.0
        np.fill_diagonal(H, self.leverage)
        return H

    @lazy
    def M(self) -> Floats:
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

    @property
    def residual_ss(self) -> float:
        """e'e: the book's SSR, and SAS's SSE."""
        return self._unscale_square(self._solution.residual_ss)

    @property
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
        xty, yty = self._problem.gram[:-1, -1], self._problem.gram[-1, -1]
        share = 1 - _ratio(self._solution.residual_ss, yty)
        if share < 1e-4:  # The subtraction has cancelled.
            share = self._solution.b @ xty / yty
        return float(share)


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else math.nan
