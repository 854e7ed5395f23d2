"""A least squares problem given only by its cross products, as on a printout."""

import math
from collections.abc import Iterable
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core.arrays import Array, column_names, numbers, require_enough_rows
from ols_widgets.core.solver import sweep
from ols_widgets.core.solver.scaled import unit_scale
from ols_widgets.core.solver.solution import Solution, round_off
from ols_widgets.errors import DataError

# Rounded cross products carry half the digits of the rows behind them.
_TOLERANCE = 2e-8


class Sums:
    """X'X, X'y, y'y and n, checked and scaled. A diagonal entry of n marks the constant."""

    def __init__(
        self, xtx: ArrayLike, xty: ArrayLike, yty: ArrayLike, n: int, names: Iterable[object] | None
    ) -> None:
        gram = _bordered(xtx, xty, yty)
        self.k = k = len(gram) - 1
        self.n = _count(n)
        require_enough_rows(self.n, k)
        self.names = column_names(names, k)

        if not np.isfinite(gram).all() or (gram.diagonal() < 0).any():
            raise DataError("Cross products must be finite, and sums of squares at least zero.")
        self.scale = np.array([unit_scale(math.sqrt(size)) for size in gram.diagonal()])
        self.gram = gram * self.scale * self.scale[:, None]
        if (lopsided := np.argwhere(np.abs(self.gram - self.gram.T) > 1e-12)).size:
            i, j = lopsided[0]
            raise DataError(
                f"X'X must be symmetric, but entry [{i}, {j}] is {gram[i, j]} "
                f"and entry [{j}, {i}] is {gram[j, i]}."
            )
        self.ones = next((j for j in range(k) if gram[j, j] == self.n), None)
        self.has_constant = self.ones is not None
        self.total_ss = self.explained_ss = math.nan
        if self.ones is not None:
            total = Fraction(gram[self.ones, k] * self.scale[k])
            self.total_ss = float(Fraction(self.gram[k, k]) - total**2 / self.n)

    def solve(self) -> Solution:
        gram = sweep.to_fixed_point(self.gram)
        solution = sweep.solve(gram, self.names, self.scale, self.ones, _TOLERANCE)
        lengths = np.sqrt(self.gram.diagonal())
        zero = round_off(lengths[-1], solution.b, lengths[:-1], _TOLERANCE) ** 2
        if solution.residual_ss < -zero:
            raise DataError(
                "No data have these cross products: they make e'e negative. "
                "Look for a mistyped entry, or copy more digits."
            )
        if solution.residual_ss <= zero:
            solution = solution._replace(residual_ss=0.0)
        if self.total_ss <= (2 * _TOLERANCE * lengths[-1]) ** 2:
            self.total_ss = 0.0
        self.explained_ss = float(np.maximum(self.total_ss - solution.residual_ss, 0.0))
        return solution


def _bordered(xtx: ArrayLike, xty: ArrayLike, yty: ArrayLike) -> Array:
    """[X y]'[X y], from its three parts."""
    xtx = np.atleast_2d(numbers(xtx, "X'X"))
    xty, yty = numbers(xty, "X'y").reshape(-1, 1), numbers(yty, "y'y").reshape(-1, 1)
    k = len(xtx)
    if xtx.shape != (k, k) or len(xty) != k or len(yty) != 1:
        raise DataError(
            "X'X must be k × k, X'y must have k entries and y'y one. Here X'X has shape "
            f"{xtx.shape}, X'y has {len(xty)} entries and y'y has {len(yty)}."
        )
    return np.block([[xtx, xty], [xty.T, yty]]).astype(float)


def _count(n: object) -> int:
    count = numbers(n, "n")
    if count.size != 1 or not float(count.item()).is_integer():
        raise DataError(f"n must be a whole number of observations, not {n}.")
    return int(count.item())
