"""Intervals, tests and predictions, under the book's Assumptions 1 to 7."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ols_widgets.core.columns import numbers, require_finite
from ols_widgets.core.sample import Array
from ols_widgets.errors import DataError

if TYPE_CHECKING:
    import pandas as pd

    from ols_widgets.core.fit import Fit


class Combination(NamedTuple):
    """c'b and its standard error."""

    estimate: float
    se: float


class Variance(NamedTuple):
    """One line of the analysis of variance."""

    df: int
    ss: float
    ms: float = math.nan
    F: float = math.nan
    p: float = math.nan


def two_sided_p(t: Array, df: int) -> Array:
    from scipy.special import stdtr

    return 2 * stdtr(df, -np.abs(t))


def critical_t(level: float, df: int) -> float:
    """The multiple of a standard error that gives an interval of this level."""
    from scipy.special import stdtrit

    if not (isinstance(level, Real) and 0 < level < 1):
        raise DataError(f"The level must lie between 0 and 1, such as 0.95, not {level!r}.")
    return float(-stdtrit(df, (1 - level) / 2))


def limits(fit: "Fit", level: float = 0.95) -> Array:
    """The lower and upper confidence limits of each coefficient, k × 2."""
    margin = critical_t(level, fit.n - fit.k) * fit.se
    return np.column_stack([fit.b - margin, fit.b + margin])


def confidence_intervals(fit: "Fit", level: float) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(limits(fit, level), index=list(fit.names), columns=["lower", "upper"])


def combination(fit: "Fit", c: Any) -> Combination:
    if hasattr(c, "reindex") and c.index.inferred_type == "string":
        c = dict(c)
    if isinstance(c, Mapping):
        if unknown := [name for name in c if name not in fit.names]:
            raise DataError(f"{unknown[0]!r} is not among the columns: {', '.join(fit.names)}.")
        c = [c.get(name, 0.0) for name in fit.names]
    weights = numbers(c, "c").reshape(1, -1).astype(float)
    if weights.size != fit.k or not np.isfinite(weights).all():
        raise DataError(
            f"c needs a finite weight for each of the {fit.k} columns ({', '.join(fit.names)}), "
            f"but it is {weights[0].tolist()}."
        )
    return Combination(
        float(fit._linear(weights)[0]), fit.s * math.sqrt(fit._quadratic(weights)[0])
    )


def variance_lines(fit: "Fit") -> dict[str, Variance]:
    """The Model, Error and Total lines, about the mean only if there is a constant."""
    from scipy.special import fdtrc

    if fit.has_constant:
        df, model, total = fit.k - 1, fit.explained_ss, fit.total_ss
    else:
        df, model, total = fit.k, fit.yty and fit.r2_uncentered * fit.yty, fit.yty
    mean_square = model / df if df else math.nan
    F = mean_square / fit.s2 if fit.s2 > 0 else math.nan
    return {
        "Model": Variance(df, model, mean_square, F, float(fdtrc(df, fit.n - fit.k, F))),
        "Error": Variance(fit.n - fit.k, fit.residual_ss, fit.s2),
        "Total": Variance(df + fit.n - fit.k, total),
    }


def anova(fit: "Fit") -> "pd.DataFrame":
    import pandas as pd

    lines = variance_lines(fit)
    return pd.DataFrame(list(lines.values()), index=list(lines))


def predict(fit: "Fit", new: Any, interval: str | None, level: float) -> Any:
    if interval not in (None, "mean", "observation"):
        raise DataError(f'interval must be "mean" or "observation", not {interval!r}.')
    X, labels = fit.sample.encode(new) if fit.sample.encode else _rows_of_x(fit, new)
    prediction = fit._linear(X)
    if interval is None:
        return prediction
    import pandas as pd

    se = fit.s * np.sqrt(fit._quadratic(X) + (interval == "observation"))
    margin = critical_t(level, fit.n - fit.k) * se
    columns = {"prediction": prediction, "se": se}
    return pd.DataFrame(
        columns | {"lower": prediction - margin, "upper": prediction + margin}, index=labels
    )


def _rows_of_x(fit: "Fit", new: Any) -> tuple[Array, Any]:
    """New rows for a fit made from arrays. A DataFrame with the fit's names is matched by name."""
    given = [str(name) for name in getattr(new, "columns", ())]
    X = numbers(new, "The new data").astype(float)
    if X.ndim < 2:
        X = X.reshape((-1, 1) if fit.k == 1 else (1, -1))
    if set(fit.names) <= set(given):
        X = X[:, [given.index(name) for name in fit.names]]
    if X.shape[1:] != (fit.k,):
        raise DataError(
            f"Each new row needs {fit.k} values ({', '.join(fit.names)}), with a 1 for any "
            f"constant, but the new data have shape {np.shape(new)}."
        )
    require_finite(X, fit.names)
    return X, getattr(new, "index", None) if given else None
