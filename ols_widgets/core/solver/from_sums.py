"""A least squares problem given only by its cross products, as on a printout."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core.arrays import Array, column_names, numbers, require_enough_rows
from ols_widgets.core.solver import sweep
from ols_widgets.core.solver.constant import find_constant
from ols_widgets.core.solver.copied import ShownNumber, Uncertainty, digits_note
from ols_widgets.core.solver.precision import EPSILON, epsilon_of, stored_rounding
from ols_widgets.core.solver.scaled import unit_scale
from ols_widgets.core.solver.solution import Solution
from ols_widgets.core.threads import one_thread_for
from ols_widgets.errors import DataError

_NEGLIGIBLE = 1e-10  # of the variation in y, for an e'e that could be zero
_LAST_PLACE_OF_R2 = 1e-4


class Sums:
    """X'X, X'y, y'y and n, checked and scaled. `notes` says what was assumed, and what is lost."""

    def __init__(
        self,
        xtx: ArrayLike,
        xty: ArrayLike,
        yty: ArrayLike,
        n: int,
        names: Iterable[object] | None,
        constant: str | bool | None,
    ) -> None:
        gram, self._epsilon = _bordered(xtx, xty, yty)
        self.k = k = len(gram) - 1
        self.n = _count(n)
        require_enough_rows(self.n, k)
        self.names = column_names(names, k)

        if not np.isfinite(gram).all() or (gram.diagonal() < 0).any():
            raise DataError("Cross products must be finite, and sums of squares at least zero.")
        self.scale = np.array([unit_scale(math.sqrt(size)) for size in gram.diagonal()])
        scaled = gram * self.scale * self.scale[:, None]
        if (lopsided := np.argwhere(np.abs(scaled - scaled.T) > 1e-12)).size:
            i, j = lopsided[0]
            raise DataError(
                f"X'X must be symmetric, but entry [{i}, {j}] is {gram[i, j]} "
                f"and entry [{j}, {i}] is {gram[j, i]}."
            )
        self.gram = (scaled + scaled.T) / 2
        self.ones, note = find_constant(gram, self.n, self.names, constant)
        self.has_constant = self.ones is not None
        self.notes = [note] if note else []
        self._uncertainty = Uncertainty(gram, self.scale, self._epsilon, self.ones)

    def solve(self) -> Solution:
        with one_thread_for(self.gram):
            solution = sweep.solve(self.gram, self, self._epsilon)
            self.total_ss, total_error = self._total_ss()
            residual_ss, residual_error = self._residual_ss(solution)
            solution = solution._replace(residual_ss=residual_ss)
            self.explained_ss = float(np.maximum(self.total_ss - residual_ss, 0.0))
            results = list(self._results(solution, residual_error, total_error))
        if note := digits_note(results, self._uncertainty, solution.inverse):
            self.notes.append(note)
        return solution

    def _total_ss(self) -> tuple[float, float]:
        """y'Ny and its possible error. It is NaN if there is no constant, or rounding hides it."""
        if self.ones is None:
            return math.nan, math.nan
        ii, iy, yy = self.gram[self.ones, self.ones], self.gram[self.ones, -1], self.gram[-1, -1]
        total = float(Fraction(yy) - Fraction(iy) ** 2 / Fraction(ii))
        mean_only = (np.arange(self.k) == self.ones) * iy / ii
        stored, error = self._uncertainty.in_residual_ss(mean_only)
        if total > stored or total == stored == 0:
            return total, error
        self.notes.append(
            "The variation in y is lost in the rounding of these cross products, so R² is unknown."
        )
        return math.nan, math.nan

    def _residual_ss(self, solution: Solution) -> tuple[float, float]:
        """e'e and its possible error. It is NaN if rounding hides whether the fit is perfect."""
        residual_ss = solution.residual_ss
        stored, error = self._uncertainty.in_residual_ss(solution.b)
        if residual_ss < -error:
            raise DataError(
                "No data have these cross products: they make e'e negative. "
                "Look for a mistyped entry, or copy more digits."
            )
        variation = self.total_ss if self.has_constant else self.gram[-1, -1]
        is_perfect = abs(residual_ss) <= stored <= _NEGLIGIBLE * variation
        if is_perfect or self.n == self.k:
            return 0.0, 0.0
        if residual_ss > stored:
            return residual_ss, error
        self.notes.append(
            "e'e is lost in the rounding of these cross products, so s and all that needs it is "
            "unknown. Give more digits, subtract each variable's mean first, or fit the rows."
        )
        return math.nan, math.nan

    def _results(
        self, solution: Solution, residual_error: float, total_error: float
    ) -> Iterator[ShownNumber]:
        """Each result that is shown, in the data's units and with its possible error."""
        x_scale, y_scale = self.scale[:-1], self.scale.item(-1)
        if solution.residual_ss > 0:
            s = math.sqrt(solution.residual_ss / (self.n - self.k)) / y_scale
            share = 1 - math.sqrt(max(1 - residual_error / solution.residual_ss, 0.0))
            yield ShownNumber("s", s, s * share)
            variances = solution.inverse.diagonal()
            se = s * np.sqrt(variances) * x_scale
            shares = share + self._uncertainty.in_variances(solution.inverse) / variances / 2
            yield from map(ShownNumber, ["the standard errors"] * self.k, se, se * shares)
        if self.total_ss > 0:
            error = (residual_error + total_error) / self.total_ss
            if error > _LAST_PLACE_OF_R2:
                yield ShownNumber("R²", self.explained_ss / self.total_ss, error)
        units, names = x_scale / y_scale, [f"b({name})" for name in self.names]
        yield from map(
            ShownNumber, names, solution.b * units, self._uncertainty.in_b(solution) * units
        )


def _bordered(xtx: ArrayLike, xty: ArrayLike, yty: ArrayLike) -> tuple[Array, float]:
    """[X y]'[X y] from its three parts, and the relative rounding of the type that held them."""
    xtx = np.atleast_2d(numbers(xtx, "X'X"))
    xty, yty = numbers(xty, "X'y"), numbers(yty, "y'y").reshape(-1, 1)
    if xty.squeeze().ndim > 1:
        raise DataError(f"X'y must be one column of numbers, but its shape is {xty.shape}.")
    xty = xty.reshape(-1, 1)
    k = len(xtx)
    if xtx.shape != (k, k) or len(xty) != k or len(yty) != 1:
        raise DataError(
            "X'X must be k × k, X'y must have k entries and y'y one. Here X'X has shape "
            f"{xtx.shape}, X'y has {len(xty)} entries and y'y has {len(yty)}."
        )
    epsilon = max(_rounding(part) for part in (xtx, xty, yty))
    return np.block([[xtx, xty], [xty.T, yty]]).astype(float), max(EPSILON, epsilon)


def _rounding(values: Array) -> float:
    return stored_rounding(values.reshape(1, -1).astype(float), [epsilon_of(values.dtype)]).item()


def _count(n: object) -> int:
    count = numbers(n, "n")
    if count.size != 1 or not float(count.item()).is_integer():
        raise DataError(f"n must be a whole number of observations, not {n}.")
    return int(count.item())
