"""Arrays that may carry labels, matched to a fit's rows and columns without importing pandas.

Labels are honoured, or the input is refused. Only 0, 1, 2, ... count as no labels.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ols_widgets.core.arrays import Array, column_names, numbers, require_finite
from ols_widgets.core.sample import RowLabels, Sample
from ols_widgets.core.solver.precision import EPSILON, epsilon_of
from ols_widgets.errors import DataError
from ols_widgets.names import listing

GivenNames = Iterable[object] | None

_UNLABELLED = Sample()
_FLOAT64 = np.dtype(float)


def _is_pandas(values: object) -> bool:
    return hasattr(values, "reindex")


def _is_series(values: Any) -> bool:
    return _is_pandas(values) and values.ndim == 1


def _is_frame(values: object) -> bool:
    return not _is_series(values) and hasattr(values, "columns")


def _texts(labels: Iterable[object]) -> list[str]:
    return [str(label) for label in labels]


def _are_positions(labels: list[str]) -> bool:
    return set(labels) == set(_texts(range(len(labels))))


def _column_labels(values: Any) -> list[str] | None:
    """A frame's columns, or the name of a Series."""
    if _is_frame(values):
        return _texts(values.columns)
    return [str(values.name)] if _is_series(values) and values.name is not None else None


def _is_plain(values: object) -> bool:
    return type(values) is np.ndarray and values.dtype is _FLOAT64


def described(X: Any, y: Any, names: GivenNames) -> tuple[Array, Array, GivenNames, Sample]:
    """X, y, the names of the columns, and all else that their labels and types say."""
    if _is_plain(X) and _is_plain(y):
        return X, y, names, _UNLABELLED
    _require_one_index(X)
    rows = [values.index for values in (X, y) if _is_pandas(values)]
    if len(rows) == 2 and len(X) == len(y) and not rows[0].equals(rows[1]):
        raise DataError(
            "X and y have different row labels, so their rows may not belong together. "
            "Take both from one DataFrame, or pass y.to_numpy() to pair them by position."
        )
    (X_values, X_epsilons), (y_values, y_epsilons) = _as_stored(X, "X"), _as_stored(y, "y")
    epsilons = (*X_epsilons, *y_epsilons)
    y_name = next((label for label in _column_labels(y) or () if label not in ("", "0")), "y")
    is_short = any(epsilon > EPSILON for epsilon in epsilons)
    sample = Sample(y_name, rows[0] if rows else None, epsilons=epsilons if is_short else None)
    return X_values, y_values, _names(names, _column_labels(X)), sample


def _require_one_index(rows: Any) -> None:
    """A list of Series is stacked by position, which is right only if their labels agree."""
    if not (isinstance(rows, list | tuple) and rows and _is_series(rows[0])):
        return
    if not all(_is_series(row) and row.index.equals(rows[0].index) for row in rows):
        raise DataError("These Series have different labels. Join them with pd.DataFrame first.")


def _as_stored(given: Any, what: str) -> tuple[Array, list[float]]:
    """The values, and the epsilon of each column's own type."""
    if not _is_frame(given):
        values = numbers(given, what)
        width = values.shape[1] if values.ndim == 2 else 1
        return values, [epsilon_of(getattr(given, "dtype", values.dtype))] * width
    dtypes = list(given.dtypes)
    if _is_pandas(given) and all(dtype.kind in "biuf" for dtype in dtypes):
        given = given.to_numpy(float, na_value=np.nan)  # NumPy would box a mix of bool and float.
    return numbers(given, what), [epsilon_of(dtype) for dtype in dtypes]


def _names(names: GivenNames, labels: list[str] | None) -> GivenNames:
    """`names` may rename labelled columns, but not give one column the label of another."""
    if names is None or labels is None:
        return labels if names is None else names
    if _are_positions(labels):
        return names
    names = column_names(names, len(labels))
    for name, label in zip(names, labels, strict=True):
        if name != label and name in labels:
            raise DataError(
                f"names would call the column {label!r} by the label of another, {name!r}. "
                "Put the columns in the order that you want, and leave out names."
            )
    return names


def _positions(labels: list[str], names: Sequence[str], what: str) -> list[int]:
    """Where each name stands among the labels."""
    if labels == list(names):
        return list(range(len(names)))
    places = {label: place for place, label in enumerate(labels)}
    if not places.keys() >= set(names) and _are_positions(labels):
        return [places[str(j)] for j in range(len(places))]
    if missing := [name for name in names if name not in places]:
        raise DataError(
            f"{what} must have the labels {listing(names)}, but among {listing(labels)} there is "
            f"no {missing[0]!r}. Rename it, or use .to_numpy() to match by position."
        )
    if repeated := [name for name in names if labels.count(name) > 1 or names.count(name) > 1]:
        raise DataError(
            f"{what} cannot be matched by name, since two columns are called {repeated[0]!r}."
        )
    return [places[name] for name in names]


def in_one_order(xtx: Any, xty: Any, names: GivenNames) -> tuple[Any, Any, GivenNames]:
    """X'X and X'y with their entries in the order of the columns of X'X, and those names."""
    labels = _column_labels(xtx) if _is_frame(xtx) else None
    if _is_frame(xty) and _is_pandas(xty):
        xty = xty.squeeze(axis="columns" if xty.shape[1] == 1 else "index")
    if labels is None and _is_series(xty):
        labels = _texts(xty.index if xty.index.dtype.kind != "i" else sorted(xty.index))
    if labels is None:
        return xtx, xty, names
    if _is_pandas(xtx) and xtx.shape == (len(labels), len(labels)):
        xtx = xtx.iloc[_positions(_texts(xtx.index), labels, "The rows of X'X")]
    if _is_series(xty) and len(xty) == len(labels):
        xty = xty.iloc[_positions(_texts(xty.index), labels, "X'y")]
    return xtx, xty, names if _are_positions(labels) else _names(names, labels)


def weights(c: Any, names: tuple[str, ...]) -> Array:
    """A weight for each column of X, from k numbers or from some of the columns' names."""
    if _is_plain(c) and c.shape == (len(names),) and math.isfinite(sum(c.tolist())):
        return c
    if _is_pandas(c) and _is_frame(c) and 1 in c.shape:
        c = c.iloc[0] if c.shape[1] > 1 or str(c.columns[0]) in names else c.iloc[:, 0]
    if _is_series(c) and c.index.dtype.kind == "i" and len(c) == len(names):
        c = c.iloc[_positions(_texts(c.index), names, "c")].to_numpy()
    if _is_series(c) or isinstance(c, Mapping):
        c = _weights_by_name(_texts(c.keys()), [weight for _, weight in c.items()], names)
    given = numbers(c, "c").astype(float)
    if given.squeeze().ndim > 1:
        raise DataError(
            f"c must be one row of weights, but its shape is {given.shape}. "
            "Ask for one combination at a time."
        )
    if given.size != len(names) or not np.isfinite(given).all():
        raise DataError(
            f"c needs a finite weight for each of the {len(names)} columns ({listing(names)}), "
            f"but it has {listing(given.ravel().tolist()) or 'none'}."
        )
    return given.ravel()


def _weights_by_name(labels: list[str], values: list[Any], names: tuple[str, ...]) -> list[Any]:
    for label in labels:
        if label not in names:
            raise DataError(f"{label!r} is not among the columns: {listing(names)}.")
        if labels.count(label) > 1 or names.count(label) > 1:
            raise DataError(f"{label!r} stands twice, so its weight cannot be placed by name.")
    by_name = dict(zip(labels, values, strict=True))
    return [by_name.get(name, 0.0) for name in names]


def new_rows(new: Any, names: tuple[str, ...]) -> tuple[Array, RowLabels]:
    """New rows of X and their labels, for a fit made from arrays."""
    k, labels = len(names), None
    if _is_frame(new):
        labels, new = getattr(new, "index", None), _columns_by_name(new, names)
    elif _is_series(new) and k == 1 and names[0] not in new.index:
        labels, new = new.index, _columns_by_name(new.to_frame(new.name or names[0]), names)
    elif isinstance(new, list | tuple) and new and _is_record(new[0]):
        new = [_values_by_name(row, names) for row in new]
    elif _is_record(new):
        new = _side_by_side(_values_by_name(new, names))

    X = numbers(new, "The new data").astype(float)
    if X.ndim < 2:
        X = X.reshape((-1, 1) if k == 1 else (1, -1))
    if X.shape[1:] != (k,):
        raise DataError(
            f"Each new row needs {k} values ({listing(names)}), with a 1 for any "
            f"constant, but the new data have shape {np.shape(new)}."
        )
    require_finite(X, names)
    return X, labels


def _is_record(values: object) -> bool:
    return _is_series(values) or isinstance(values, Mapping)


def _columns_by_name(frame: Any, names: tuple[str, ...]) -> Any:
    if names == column_names(None, 1) and len(frame.columns) == 1:
        return frame  # The fit's one column has no name of its own to disagree with.
    places = _positions(_texts(frame.columns), names, "The new data")
    return frame.iloc[:, places] if _is_pandas(frame) else np.asarray(frame)[:, places]


def _values_by_name(record: Any, names: tuple[str, ...]) -> Any:
    if not _is_record(record):
        return record
    values = [value for _, value in record.items()]
    return [values[place] for place in _positions(_texts(record.keys()), names, "The new data")]


def _side_by_side(columns: list[Any]) -> Array:
    """Columns as a matrix, with a single value repeated down its column."""
    _require_one_index([column for column in columns if _is_series(column)])
    arrays = [np.atleast_1d(numbers(column, "The new data")) for column in columns]
    if len({array.shape for array in arrays} - {(1,)}) > 1:
        raise DataError("The columns of the new data must have the same length.")
    return np.column_stack(np.broadcast_arrays(*arrays))
