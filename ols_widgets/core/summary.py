"""How a fit displays itself, and the sentences that explain its undefined values."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ols_widgets.core.estimates import Estimates
from ols_widgets.tables import UNDEFINED, Report, Table, fixed, number, probability


class Share(NamedTuple):
    """One kind of R²: the attribute of a fit that holds it, its name for a reader, its value."""

    key: str
    label: str
    value: float


def notes(fit: Estimates) -> tuple[str, ...]:
    return (*fit.sample.notes, *_caveats(fit))


def _caveats(fit: Estimates) -> Iterator[str]:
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
    if not (fit.has_rows or fit.has_constant):
        yield (
            "No column is known to be a constant, so these cross products do not give the mean of "
            f"{fit.sample.y_name}, and only the uncentred R² is known."
        )
    elif math.isnan(fit.r2) and fit.total_ss == 0:
        yield (
            f"{fit.sample.y_name} is constant. There is no variation to explain, "
            f"so R² is undefined ({UNDEFINED})."
        )
    elif not fit.has_constant:
        yield (
            "The model has no constant, so R² has two definitions. The book's is b'X'NXb / y'Ny "
            "and can exceed 1. SAS, R and statsmodels print the uncentred ŷ'ŷ / y'y."
        )


def r_squared(fit: Estimates, name: str = "R²") -> list[Share]:
    """The R² to show: one in a model with a constant, and otherwise both definitions."""
    if fit.has_constant:
        return [Share("r2", name, fit.r2)]
    return [
        Share("r2", f"{name} (book)", fit.r2),
        Share("r2_uncentered", f"{name} (uncentred)", fit.r2_uncentered),
    ]


def goodness(fit: Estimates, name: str = "R²", adjusted: str = "adjusted R²") -> list[Share]:
    """The two figures that sum up a fit. Adjusted R² is one of them if there is a constant."""
    shares = r_squared(fit, name)
    if fit.has_constant:
        shares.append(Share("r2_adjusted", adjusted, fit.r2_adjusted))
    return shares


def variation(s: float, mean: float) -> float:
    """The coefficient of variation, s as a percentage of the mean of y."""
    return 100 * s / mean if mean else math.nan


def report(fit: Estimates) -> Report:
    rows = [
        (name, number(b, 6), number(se, 6), fixed(t, 2), probability(p))
        for name, b, se, t, p in zip(fit.names, fit.b, fit.se, fit.t, fit.p, strict=True)
    ]
    figures = [f"n = {fit.n}", f"k = {fit.k}", f"s = {number(fit.s, 6)}"]
    figures += [f"{share.label} = {fixed(share.value, 4)}" for share in goodness(fit)]
    title = f"Least squares fit of {fit.sample.y_name}"
    table = Table(title, ("", "b", "std. error", "t", "p"), rows)
    return Report([table], [", ".join(figures), *notes(fit)])
