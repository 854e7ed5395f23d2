"""The types of array, and the checks that a user's arrays and names must pass."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ols_widgets.errors import DataError

Array = NDArray[Any]
Floats = NDArray[np.float64]

MAX_COLUMNS = 1000
_DEFAULT_NAMES = tuple(f"x{j + 1}" for j in range(MAX_COLUMNS))


def numbers(values: object, what: str) -> Array:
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
    if hasattr(type(values), "harden_mask"):  # Naming the class would import np.ma, which is slow.
        return np.where(np.ma.getmaskarray(np.asanyarray(values)), np.nan, array)
    return array


def require_finite(matrix: Array, labels: Sequence[str]) -> None:
    """Name the first NaN or infinity in a matrix whose columns have these labels."""
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        raise DataError(
            f"{labels[column]} is {matrix[row, column]} in row {row} (counting from 0). "
            "Mend or remove that row; ols.regress drops rows with missing values for you."
        )


def column_names(names: Iterable[object] | None, k: int) -> tuple[str, ...]:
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
