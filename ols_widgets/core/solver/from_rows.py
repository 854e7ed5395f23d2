"""A least squares problem given by its rows. Every result here is for the scaled columns."""

import math

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.lazy import lazy
from ols_widgets.core.solver import newton, orthogonal, perfect
from ols_widgets.core.solver.basis import Basis
from ols_widgets.core.solver.precision import EPSILON, RANK_TOLERANCE
from ols_widgets.core.solver.products import cross_products, product
from ols_widgets.core.solver.refine import refine
from ols_widgets.core.solver.scaled import ScaledColumns, centred_ss
from ols_widgets.core.solver.solution import Draft, Solution
from ols_widgets.core.threads import one_thread_for


class Rows(ScaledColumns):
    """[X y] with its solution, residuals, sums of squares and an orthonormal basis of S(X)."""

    took_hard_path = False

    def solve(self) -> Solution:
        with one_thread_for(self.values):
            draft = newton.solve(self)
            if draft and draft.b_errors is None and draft.A is None and not self.epsilons:
                self.solution = draft.solution  # Such a fit is far from collinear or perfect.
            else:
                self.solution = self._settled(draft)
        return self.solution

    def _settled(self, draft: Draft | None) -> Solution:
        """Take the hard path if X is nearly collinear, and refine b if it needs that."""
        if draft is None or self._may_be_collinear(draft):
            draft, self.took_hard_path = orthogonal.solve(self), True
        if draft.b_errors is None:
            return perfect.tidied(self, draft.solution)
        plainly_perfect = perfect.from_draft(self, draft.solution, draft.b_errors)
        return plainly_perfect or perfect.tidied(self, refine(self, draft))

    def _may_be_collinear(self, draft: Draft) -> bool:
        """A quick bound on the test of rank. No scaled column is longer than √n."""
        variances = sum(draft.solution.inverse.diagonal().tolist())
        return self.largest_tolerance**2 * self.n * self.k * variances >= 1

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
        if self.took_hard_path:  # c holds the coefficients of ι on X.
            c = Rows(X.T, np.ones(self.n)).solve().b * 2  # its y is scaled to ½
        else:
            c = self.solution.inverse @ (X.sum(axis=1) * scale)
            c += self.solution.inverse @ (X @ (1 - (c * scale) @ X) * scale)
        gap = float(np.linalg.norm(1 - (c * scale) @ X))
        if gap > self.largest_tolerance * math.sqrt(self.n) * (1 + np.abs(c).sum()):
            return False  # settled without the columns' lengths, which are below √n
        return bool(gap <= RANK_TOLERANCE * math.sqrt(self.n) + np.abs(c) @ self.round_off[:-1])

    @property
    def total_ss(self) -> float:
        """y'Ny, which is exactly zero if y is constant to rounding."""
        return self.solution.total_ss or self.variation

    @lazy
    def explained_ss(self) -> float:
        """b'X'NXb, as SST − SSR unless that is wrong or would cancel."""
        total = self.total_ss
        difference = total - self.solution.residual_ss
        if self.has_constant and (difference > 1e-4 * total or not total):
            return max(difference, 0.0)
        explained = centred_ss(self._fitted_less_a_constant())
        return explained if explained > EPSILON**2 * 1e4 * total else 0.0

    def _fitted_less_a_constant(self) -> Array:
        """Measuring from the first row removes the constant before anything is rounded."""
        X, y = self.values[:-1], self.values[-1]
        if self.took_hard_path:  # The terms of Xb cancel.
            return (y - y[0]) * self.scale[-1] - self.e
        b = self.solution.b * self.scale[:-1]
        return np.concatenate([b @ (X[:, rows] - X[:, :1]) for rows in self.blocks])

    @lazy
    def e(self) -> Array:
        """y − Xb, from all the digits of b."""
        (b, b_low), residual_ss = self.solution.b_parts, self.solution.residual_ss
        if not residual_ss:
            return np.zeros(self.n)
        weights, low = np.concatenate((-b, [1.0])), np.concatenate((-b_low, [0.0]))
        size = max(map(abs, weights.tolist()))
        parts = [product(weights, self.scaled(rows), low, size, 1.0) for rows in self.blocks]
        e = np.concatenate([exact + small for exact, small in parts])
        e[np.abs(e) < EPSILON * math.sqrt(residual_ss)] = 0.0
        return e

    @lazy
    def basis(self) -> Basis:
        return Basis(self.scaled()[:-1], self.solution.inverse, self.scale[:-1])
