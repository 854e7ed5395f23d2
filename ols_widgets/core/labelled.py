"""Arrays that may carry labels, matched to a fit's rows and columns without importing pandas."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ols_widgets.core.arrays import Array, numbers, require_finite
from ols_widgets.core.sample import RowLabels, Sample
from ols_widgets.errors import DataError


def _is_pandas(values: object) -> bool:
    return hasattr(values, "reindex")


def sample_of(X: Any, y: Any) -> Sample:
    """The name of y and the labels of the rows, where X is a frame."""
    rows = getattr(X, "index", None)
    both_labelled = rows is not None and _is_pandas(y) and len(y) == len(rows)
    if both_labelled and not y.index.equals(rows):
        raise DataError(
            "X and y have different row labels, so their rows may not belong together. "
            "Take both from one DataFrame, or pass y.to_numpy() to pair them by position."
        )
    return Sample(str(getattr(y, "name", None) or "y"), rows)


def weights(c: Any, names: tuple[str, ...]) -> Array:
    """A weight for each column of X, from k numbers or from some of the columns' names."""
    if _is_pandas(c) and c.index.inferred_type == "string":
        c = dict(c)
    if isinstance(c, Mapping):
        if unknown := [name for name in c if name not in names]:
            raise DataError(f"{unknown[0]!r} is not among the columns: {', '.join(names)}.")
        c = [c.get(name, 0.0) for name in names]
    flat = numbers(c, "c").ravel().astype(float)
    if len(flat) != len(names) or not np.isfinite(flat).all():
        raise DataError(
            f"c needs a finite weight for each of the {len(names)} columns ({', '.join(names)}), "
            f"but it is {flat.tolist()}."
        )
    return flat


def new_rows(new: Any, names: tuple[str, ...]) -> tuple[Array, RowLabels]:
    """New rows for a fit made from arrays. A DataFrame with the fit's names is matched by name."""
    k = len(names)
    given = [str(name) for name in getattr(new, "columns", ())]
    X = numbers(new, "The new data").astype(float)
    if X.ndim < 2:
        X = X.reshape((-1, 1) if k == 1 else (1, -1))
    if set(names) <= set(given):
        X = X[:, [given.index(name) for name in names]]
    if X.shape[1:] != (k,):
        raise DataError(
            f"Each new row needs {k} values ({', '.join(names)}), with a 1 for any "
            f"constant, but the new data have shape {np.shape(new)}."
        )
    require_finite(X, names)
    return X, getattr(new, "index", None) if given else None
