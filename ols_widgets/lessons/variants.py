"""Models made from other models: fewer columns, or moved rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.core.sample import Sample


class AddedVariable(NamedTuple):
    """One column and y, each less its fit on other columns, and the slope between the two."""

    x: Array
    y: Array
    slope: float


def subset(X: Array, y: Array, names: Sequence[str], sample: Sample, keep: Sequence[int]) -> Fit:
    """y on the columns `keep` of X."""
    return Fit(X[:, list(keep)], y, [names[j] for j in keep], replace(sample, encode=None))


def added_variable(X: Array, y: Array, j: int, others: Sequence[int]) -> AddedVariable:
    """The slope is the coefficient of column j in the model with `others` (Frisch–Waugh)."""
    x, rest = X[:, j], X[:, list(others)]
    if others:
        x, y = Fit(rest, x).e, Fit(rest, y).e
    return AddedVariable(x, y, float(Fit(x, y).b[0]) if x.any() else np.nan)


def with_moved_rows(fit: Fit, places: Mapping[int, tuple[float, float]]) -> Fit:
    """The fit once each of these rows has a new value in column 1 and in y."""
    X, y = fit.X.copy(order="K"), fit.y.copy()
    for i, place in places.items():
        X[i, 1], y[i] = place
    return Fit(X, y, fit.names, fit.sample)


def without_row(fit: Fit, i: int) -> Fit:
    return Fit(np.delete(fit.X, i, axis=0), np.delete(fit.y, i), fit.names)


def simple_slopes(X: Array, y: Array) -> Array:
    """The slope of y on each column alone, with a constant. NaN for a column that does not vary."""
    centred = X - X.mean(axis=0)
    variation = (centred * centred).sum(axis=0)
    return (y - y.mean()) @ centred / np.where(variation > 0, variation, np.nan)


def partial_residuals(fit: Fit, j: int) -> Array:
    """Each y as it would be with all regressors but column j at their means."""
    return partial_line(fit, j, fit.X[:, j]) + fit.e


def partial_line(fit: Fit, j: int, x: Array, means: Array | None = None) -> Array:
    """The fitted values as column j takes the values x, with the others at their means."""
    means = fit.X.mean(axis=0) if means is None else means
    return means @ fit.b + fit.b[j] * (x - means[j])


def spread_out(order: Array, count: int) -> Array:
    """At most `count` entries of `order`, evenly spaced from its first to its last."""
    places = np.linspace(0, len(order) - 1, min(count, len(order)))
    return order[places.round().astype(int)]
