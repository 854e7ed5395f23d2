"""How much of a column may be round-off, given the type in which it was stored."""

from collections.abc import Hashable, Sequence
from functools import lru_cache

import numpy as np

from ols_widgets.core.arrays import Array

EPSILON = 2.0**-52
RANK_TOLERANCE = 1e-14  # for float64, with room for some arithmetic and a trip through a CSV file
_SPARE_BITS = 5


@lru_cache(maxsize=64)
def epsilon_of(dtype: Hashable) -> float:
    """The relative spacing of the floats of a NumPy, pandas, Arrow or Polars type."""
    name = str(dtype).lower()
    if "float16" in name or "halffloat" in name:
        return 2.0**-10
    return 2.0**-23 if "float32" in name or name in ("float[pyarrow]", ">f4") else EPSILON


def stored_rounding(columns: Array, epsilons: Sequence[float] | None) -> Array:
    """The largest relative error from storing each column in a short type, and otherwise 0.

    A column is taken to be rounded only if its values bear that out. So `epsilons` that were
    recorded for other columns do no harm, and if their number is wrong the largest is tried.
    """
    rounding = np.zeros(len(columns))
    if not epsilons:
        return rounding
    if len(epsilons) != len(columns):
        epsilons = [max(epsilons)] * len(columns)
    for j, epsilon in enumerate(epsilons):
        if epsilon > EPSILON and _looks_rounded(columns[j], epsilon):
            rounding[j] = epsilon / 2
    return rounding


def _looks_rounded(column: Array, epsilon: float) -> bool:
    """Whether the values fill a type with this epsilon. Years, counts and quarters do not."""
    if _is_whole(column) and np.abs(column).max() <= 2 / epsilon:
        return False
    in_last_places = np.frexp(column)[0] * (2 / epsilon)
    return _is_whole(in_last_places) and not _is_whole(in_last_places / 2**_SPARE_BITS)


def _is_whole(values: Array) -> bool:
    return bool((values == np.rint(values)).all())
