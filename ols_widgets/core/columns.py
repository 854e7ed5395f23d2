"""Checked, owned copies of the user's arrays."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ols_widgets.core.sample import Array
from ols_widgets.errors import DataError

BLOCK = 2048
MAX_COLUMNS = 1000
_ONES, _ALL = (1.0, 1.0), slice(None)
_DEFAULT_NAMES = tuple(f"x{j + 1}" for j in range(MAX_COLUMNS))


def numbers(values: Any, what: str) -> Array:
    """`values` as an array of real numbers. A masked entry becomes NaN."""
    if type(values) is np.ndarray and values.dtype.kind == "f":
        return values
    try:
        array = np.asarray(values)
        if array.dtype.kind in "OUS":
            array = array.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError(
            f"{what} must be a rectangular array of numbers ({error}). "
            "For a table with text or missing values, use ols.regress."
        ) from None
    if array.dtype.kind not in "biuf":
        raise DataError(f"{what} must hold real numbers, but its type is {array.dtype}.")
    if hasattr(type(values), "harden_mask"):
        return np.where(values.mask, np.nan, array)
    return array


def require_finite(matrix: Array, labels: Sequence[str]) -> None:
    """Name the first NaN or infinity in a matrix whose columns have these labels."""
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        raise DataError(
            f"{labels[column]} is {matrix[row, column]} in row {row} (counting from 0). "
            "Mend or remove that row; ols.regress drops rows with missing values for you."
        )


def column_names(names: Sequence[Any] | None, k: int) -> tuple[str, ...]:
    """A name for each of k columns: x1, x2, ... unless given."""
    if not 0 < k <= MAX_COLUMNS:
        raise DataError(f"X has {k} columns. It needs at least 1 and at most {MAX_COLUMNS}.")
    if names is None:
        return _DEFAULT_NAMES[:k]
    given = (names,) if isinstance(names, str) else tuple(map(str, names))
    if len(given) != k:
        raise DataError(f"X has {k} columns, but there are {len(given)} names.")
    return given


def require_enough_rows(n: int, k: int) -> None:
    if n == 0:
        raise DataError("There are no rows of data (n = 0).")
    if n < k:
        raise DataError(
            f"There are n = {n} rows for k = {k} coefficients, and least squares needs n ≥ k. "
            "Add rows or leave out variables."
        )


def unit_scale(size: float) -> float:
    """The power of two that brings |size| into [½, 1). Scaling by it never rounds."""
    exponent = math.frexp(size)[1]
    return 2.0**-exponent if exponent > -1022 else 2.0**1022


class Columns:
    """The columns of [X y], stored as the k + 1 rows of `values`, with the range of each.

    `ones` is the position of X's column of ones, and `blocks` cuts the observations into pieces.
    """

    def __init__(self, X: Any, y: Any, names: Sequence[Any] | None = None) -> None:
        X, y = numbers(X, "X"), numbers(y, "y")
        if X.ndim == 1:
            X = X[:, None]
        if X.ndim != 2:
            raise DataError(f"X must have n rows and k columns, but its shape is {X.shape}.")
        if y.ndim == 0 or y.shape[1:] not in ((), (1,)):
            raise DataError(f"y must be one column of numbers, but its shape is {y.shape}.")
        self.n, self.k = n, k = X.shape
        if len(y) != n:
            raise DataError(f"X has {n} rows but y has {len(y)}. Each needs one per observation.")
        require_enough_rows(n, k)
        self.names = column_names(names, k)

        self.values = values = np.empty((k + 1, n))
        values[k] = y if y.ndim == 1 else y[:, 0]
        if n <= BLOCK:
            self.blocks = [_ALL]
            least, most = self._copy(X, values)
        else:
            self.blocks = [slice(start, start + BLOCK) for start in range(0, n, BLOCK)]
            extremes = np.array([self._copy(X[rows], values[:, rows]) for rows in self.blocks])
            least, most = extremes.min(axis=(0, 1)), extremes.max(axis=(0, 1))
        values.setflags(write=False)

        low, high = least.tolist(), most.tolist()
        if not math.isfinite(sum(low) + sum(high)):
            labels = [f"Column {j} of X ({name})" for j, name in enumerate(self.names)]
            require_finite(values.T, [*labels, "y"])
        self.ranges: list[tuple[float, float]] = list(zip(low, high, strict=True))
        self.ones = self.ranges.index(_ONES) if _ONES in self.ranges[:k] else None
        self.scale = np.array([unit_scale(b if b > -a else a) for a, b in self.ranges])

    @staticmethod
    def _copy(X: Array, block: Array) -> tuple[Array, Array]:
        """Copy rows of X into a block, and find each column's extremes while it is cached."""
        block[:-1] = X.T
        return np.minimum.reduce(block, 1), np.maximum.reduce(block, 1)

    def scaled(self, rows: slice = _ALL) -> Array:
        """These rows of [X y], transposed, with every value inside (−1, 1)."""
        return (self.values if rows is _ALL else self.values[:, rows]) * self.scale[:, None]
