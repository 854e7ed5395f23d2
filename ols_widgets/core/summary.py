"""How a fit displays itself, and the sentences that explain its undefined values."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ols_widgets.tables import UNDEFINED, Report, Table, fixed, number, probability

if TYPE_CHECKING:
    from ols_widgets.core.fit import Fit


def caveats(fit: "Fit") -> Iterator[str]:
    if fit.n == fit.k:
        yield (
            f"With n = k = {fit.n} the fit passes through every point and no degrees of freedom "
            f"are left, so s and all that needs it is undefined ({UNDEFINED})."
        )
    elif fit.s == 0:
        yield (
            "The fit is perfect: every residual is zero. So are s and the standard errors, and "
            f"t, p and the measures of influence are undefined ({UNDEFINED})."
        )
    if math.isnan(fit.total_ss):
        yield (
            "No column is a constant, so these cross products do not give the mean of "
            f"{fit.sample.y_name}, and only the uncentred R² is known."
        )
    elif math.isnan(fit.r2):
        yield (
            f"{fit.sample.y_name} is constant. There is no variation to explain, "
            f"so R² is undefined ({UNDEFINED})."
        )
    elif not fit.has_constant:
        yield (
            "The model has no constant, so R² has two definitions. The book's is b'X'NXb / y'Ny "
            "and can exceed 1. SAS, R and statsmodels print the uncentred ŷ'ŷ / y'y."
        )


def goodness(fit: "Fit") -> dict[str, float]:
    """The kinds of R² that apply to this model, by name."""
    if fit.has_constant:
        return {"R²": fit.r2, "adjusted R²": fit.r2_adjusted}
    return {"R² (book)": fit.r2, "R² (uncentred)": fit.r2_uncentered}


def variation(s: float, mean: float) -> float:
    """The coefficient of variation, s as a percentage of the mean of y."""
    return 100 * s / mean if mean else math.nan


def report(fit: "Fit") -> Report:
    rows = [
        (name, number(b, 6), number(se, 6), fixed(t, 2), probability(p))
        for name, b, se, t, p in zip(fit.names, fit.b, fit.se, fit.t, fit.p, strict=True)
    ]
    figures = [f"n = {fit.n}", f"k = {fit.k}", f"s = {number(fit.s, 6)}"]
    figures += [f"{name} = {fixed(value, 4)}" for name, value in goodness(fit).items()]
    title = f"Least squares fit of {fit.sample.y_name}"
    table = Table(title, ("", "b", "std. error", "t", "p"), rows)
    return Report([table], [", ".join(figures), *fit.notes])
