"""[X y] as the solver holds it: a checked copy, with a power of two that scales each column."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core.arrays import (
    Array,
    column_names,
    numbers,
    require_enough_rows,
    require_finite,
)
from ols_widgets.core.lazy import lazy
from ols_widgets.core.solver.precision import EPSILON, RANK_TOLERANCE, stored_rounding
from ols_widgets.errors import DataError

BLOCK = 2000  # Exact sums allow 2,048 rows, but a power of two is slower in the cache.
_RANGE_OF_ONES = (1.0, 1.0)
_ALL = slice(None)


def unit_scale(size: float) -> float:
    """The power of two that brings |size| into [½, 1). Scaling by it never rounds."""
    exponent = math.frexp(size)[1]
    return 2.0**-exponent if exponent > -1022 else 2.0**1022


def centred_ss(values: Array) -> float:
    """The sum of squared deviations from the mean. It overwrites `values`."""
    values -= values.item(0)
    values -= float(np.add.reduce(values)) / len(values)
    return float(values.dot(values))


class ScaledColumns:
    """The columns of [X y], stored as the k + 1 rows of `values`, with the range of each.

    `ones` is the position of X's column of ones, and `blocks` cuts the observations into pieces.
    `epsilons` is as in `Sample`.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        names: Iterable[object] | None = None,
        epsilons: Sequence[float] | None = None,
    ) -> None:
        X, y = _matrix_and_vector(X, y)
        self.n, self.k = n, k = X.shape
        require_enough_rows(n, k)
        self.names = column_names(names, k)
        self.epsilons = epsilons

        self.values = values = np.empty((k + 1, n))
        values[k] = y
        if n <= BLOCK:
            self.blocks = [_ALL]
            least, most = _copy(X, values)
        else:
            self.blocks = [slice(start, start + BLOCK) for start in range(0, n, BLOCK)]
            extremes = np.array([_copy(X[rows], values[:, rows]) for rows in self.blocks])
            least, most = extremes.min(axis=(0, 1)), extremes.max(axis=(0, 1))
        values.setflags(write=False)

        lows, highs = least.tolist(), most.tolist()
        if not math.isfinite(sum(lows) + sum(highs)):
            labels = [f"Column {j} of X ({name})" for j, name in enumerate(self.names)]
            require_finite(values.T, [*labels, "y"])
        self.ranges: list[tuple[float, float]] = list(zip(lows, highs, strict=True))
        has_ones = _RANGE_OF_ONES in self.ranges[:k]
        self.ones = self.ranges.index(_RANGE_OF_ONES) if has_ones else None
        self.scale = np.array(
            [unit_scale(high if high > -low else low) for low, high in self.ranges]
        )

    def scaled(self, rows: slice = _ALL) -> Array:
        """These rows of [X y], transposed, with every value inside (−1, 1)."""
        return (self.values if rows is _ALL else self.values[:, rows]) * self.scale[:, None]

    @property
    def largest_tolerance(self) -> float:
        """A bound on the share of any column that may be round-off."""
        return max(RANK_TOLERANCE, max(self.epsilons) / 2) if self.epsilons else RANK_TOLERANCE

    @lazy
    def lengths(self) -> Array:
        """The length of each scaled column."""
        squares = np.zeros(self.k + 1)
        for block in map(self.scaled, self.blocks):
            squares += np.vecdot(block, block)
        return np.sqrt(squares)

    @lazy
    def rounding(self) -> Array:
        """The relative error that storing each column in less than float64 may have left."""
        return stored_rounding(self.values, self.epsilons)

    @lazy
    def round_off(self) -> Array:
        """For each scaled column, the length of the longest change to it that is mere round-off."""
        return np.maximum(self.rounding, RANK_TOLERANCE) * self.lengths

    @lazy
    def variation(self) -> float:
        """y'Ny for the scaled y, which is exactly zero if y is constant to rounding."""
        total = centred_ss(self.values[-1] * self.scale.item(-1))
        last_place = max(EPSILON / 2, self.rounding.item(-1))
        return total if total > self.n * last_place**2 else 0.0


def _matrix_and_vector(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """X as n × k and y as n, from any shapes that can mean that."""
    X, y = numbers(X, "X"), numbers(y, "y")
    if X.ndim == 1:
        X = X[:, None]
    if X.ndim != 2:
        raise DataError(f"X must have n rows and k columns, but its shape is {X.shape}.")
    if y.ndim == 0 or y.shape[1:] not in ((), (1,)):
        raise DataError(f"y must be one column of numbers, but its shape is {y.shape}.")
    if len(y) != len(X):
        raise DataError(f"X has {len(X)} rows but y has {len(y)}. Each needs one per observation.")
    return X, y if y.ndim == 1 else y[:, 0]


def _copy(X: Array, block: Array) -> tuple[Array, Array]:
    """Copy rows of X into a block, and find each column's extremes while it is cached."""
    block[:-1] = X.T
    return np.minimum.reduce(block, 1), np.maximum.reduce(block, 1)
