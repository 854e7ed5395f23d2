"""A least squares problem given by its rows. Every result here is for the scaled columns."""

import math

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.lazy import lazy
from ols_widgets.core.solver import newton, sweep
from ols_widgets.core.solver.basis import Basis
from ols_widgets.core.solver.products import cross_products, integer_cross_products, product
from ols_widgets.core.solver.scaled import ScaledColumns
from ols_widgets.core.solver.solution import EPSILON, RANK_TOLERANCE, Solution, round_off
from ols_widgets.core.threads import one_thread_for


class Rows(ScaledColumns):
    """[X y] with its solution, residuals, sums of squares and an orthonormal basis of S(X)."""

    def solve(self) -> Solution:
        """Take the usual path where it is accurate, and sweep otherwise."""
        with one_thread_for(self.values):
            self.solution = newton.solve(self) or self._sweep()
        return self.solution

    def _sweep(self) -> Solution:
        gram = integer_cross_products(map(self.scaled, self.blocks))
        solution = sweep.solve(gram, self.names, self.scale, self.ones)

        # A fit is perfect when e is no longer than the rounding of y, or when e is round-off by
        # the test of rank and also negligible beside the variation in y.
        b, lengths = solution.b, np.sqrt(sweep.to_float(gram.diagonal()))
        length = math.sqrt(max(solution.residual_ss, 0.0))
        variation = math.sqrt(self._total_ss_from_rows())
        limit = min(round_off(lengths[-1], b, lengths[:-1]), 1e-6 * variation)
        if length > max(limit, 2 * EPSILON * lengths[-1]):
            return solution
        # In a perfect fit, a coefficient that is only round-off is zero.
        contributes = np.abs(b) * lengths[:-1] > RANK_TOLERANCE * lengths[-1]
        stands_out = np.abs(b) > 10 * length * np.sqrt(solution.inverse.diagonal())
        real = contributes | stands_out
        b = b * real + 0.0
        return solution._replace(b=b, b_parts=(b, solution.b_parts[1] * real), residual_ss=0.0)

    @lazy
    def gram(self) -> Array:
        """[X y]'[X y]."""
        with one_thread_for(self.values):
            return np.add(*cross_products(self.scaled, self.blocks))

    @lazy
    def has_constant(self) -> bool:
        """Whether ι lies in S(X), as a column or as a combination such as a full set of dummies."""
        if self.ones is not None or any(low == high for low, high in self.ranges[:-1]):
            return True
        scale, X = self.scale[:-1], self.values[:-1]
        if self.solution.swept:  # c holds the coefficients of ι on X.
            c = Rows(X.T, np.ones(self.n)).solve().b * 2  # its y is scaled to ½
        else:
            c = self.solution.inverse @ (X.sum(axis=1) * scale)
            c += self.solution.inverse @ (X @ (1 - (c * scale) @ X) * scale)
        gap = float(np.linalg.norm(1 - (c * scale) @ X))
        if gap > round_off(math.sqrt(self.n), c, np.full(self.k, math.sqrt(self.n))):
            return False  # settled without the columns' lengths, which are below √n
        return gap <= round_off(math.sqrt(self.n), c, np.sqrt(self.gram.diagonal()[:-1]))

    @lazy
    def total_ss(self) -> float:
        """y'Ny, which is exactly zero if y is constant to rounding."""
        return self.solution.total_ss or self._total_ss_from_rows()

    def _total_ss_from_rows(self) -> float:
        total = _centred_ss(self.values[-1] * self.scale.item(-1))
        return total if total > self.n * (EPSILON / 2) ** 2 else 0.0

    @lazy
    def explained_ss(self) -> float:
        """b'X'NXb, as SST − SSR unless that is wrong or would cancel."""
        total = self.total_ss
        difference = total - self.solution.residual_ss
        if self.has_constant and (difference > 1e-4 * total or not total):
            return max(difference, 0.0)
        b, X = self.solution.b * self.scale[:-1], self.values[:-1]
        # Measuring X from its first row removes the constant before anything is rounded.
        fitted = [b @ (X[:, rows] - X[:, :1]) for rows in self.blocks]
        explained = _centred_ss(np.concatenate(fitted))
        return explained if explained > EPSILON**2 * 1e4 * total else 0.0

    @lazy
    def e(self) -> Array:
        """y − Xb, from all the digits of b."""
        (b, b_low), residual_ss = self.solution.b_parts, self.solution.residual_ss
        if not residual_ss:
            return np.zeros(self.n)
        weights, low = np.append(-b, 1.0)[None], np.append(-b_low, 0.0)
        size = np.abs(weights).max()
        parts = [product(weights, self.scaled(rows), low, size, 1.0) for rows in self.blocks]
        e = np.concatenate([exact[0] + small[0] for exact, small in parts])
        e[np.abs(e) < EPSILON * math.sqrt(residual_ss)] = 0.0
        return e

    @lazy
    def basis(self) -> Basis:
        return Basis(self.scaled()[:-1], self.solution.inverse, self.scale[:-1])


def _centred_ss(values: Array) -> float:
    """The sum of squared deviations from the mean. It overwrites `values`."""
    values -= values.item(0)
    values -= float(np.add.reduce(values)) / len(values)
    return float(values.dot(values))
