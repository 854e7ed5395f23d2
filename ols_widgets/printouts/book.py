"""A fit laid out like the book's Exhibit 3.5. Each number is keyed for `explain`."""

from collections.abc import Callable, Sequence

import numpy as np

from ols_widgets.core import moments
from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.core.summary import r_squared
from ols_widgets.errors import DataError
from ols_widgets.printouts.explain import pair_key
from ols_widgets.tables import Keyed, Report, Table, eight_wide, fixed, number


def require_fit(fit: object) -> None:
    if not isinstance(fit, Fit):
        raise DataError(
            f"A printout needs a fit from ols.regress or ols.fit, not a {type(fit).__name__}."
        )
    if fit.white:
        raise DataError(
            "This shows the usual standard errors, so pass the fit without .robust(). "
            "print(fit), fit.table() and ols.compare show White's."
        )


def book_output(fit: Fit) -> Report:
    """Cross products, correlations, the regression, and the regression of its residuals."""
    require_fit(fit)
    ones, y = fit.ones_column, fit.k
    names = [*fit.names, fit.sample.y_name]
    variables = [y, *(j for j in range(fit.k) if j != ones)]
    order = variables if ones is None else [ones, *variables]
    iota = ["IOTA" if j == ones else name for j, name in enumerate(names)]
    labels = ["C" if j == ones else name for j, name in enumerate(fit.names)]
    tables = [
        _triangle("Panel 1: Cross products", "xtx", moments.bordered(fit), order, iota, _whole),
        _triangle("Panel 2: Correlations", "r", moments.correlations(fit), variables, names, _six),
        *_regression(fit, labels),
    ]
    if fit.has_rows:
        tables += _residual_regression(fit, labels)
    return Report(tables, fit.notes)


def _whole(value: float) -> str:
    return number(value, 3) if abs(value) < 1e10 else number(value, 7)


def _six(value: float) -> str:
    return fixed(value, 6)


def _triangle(
    title: str,
    kind: str,
    matrix: Array,
    order: Sequence[int],
    names: Sequence[str],
    show: Callable[[float], str],
) -> Table:
    """The lower half of a symmetric matrix, with its rows and columns in this order."""
    rows = []
    for filled, i in enumerate(order, start=1):
        cells = [
            Keyed(show(matrix[i, j]), pair_key(kind, i, j), matrix[i, j]) for j in order[:filled]
        ]
        blanks = [""] * (len(order) - filled)
        rows.append([names[i], *cells, *blanks])
    return Table(title, ["", *(names[j] for j in order)], rows)


def _cell(value: float, key: str) -> Keyed:
    return Keyed(eight_wide(value), key, value)


def _regression(fit: Fit, labels: Sequence[str]) -> list[Table]:
    rows = [
        (label, _cell(fit.b[j], f"b:{j}"), _cell(fit.se[j], f"se:{j}"))
        for j, label in enumerate(labels)
    ]
    title = f"Panel 3: Dependent Variable: {fit.sample.y_name}"
    sums = {"total_ss": "Total sum of squares", "explained_ss": "Explained sum of squares"}
    return [Table(title, ("Variable", "Coefficient", "Std. Error"), rows), _figures(fit, "", sums)]


def _residual_regression(fit: Fit, labels: Sequence[str]) -> list[Table]:
    of_e = Fit(fit.X, fit.e)
    b = np.where(abs(of_e.t) < 1e-9, 0.0, of_e.b)  # Round-off shows as the zero that it is.
    rows = [(label, _cell(b[j], f"resid_b:{j}")) for j, label in enumerate(labels)]
    title = "Panel 4: Dependent Variable: RESID"
    return [Table(title, ("Variable", "Coefficient"), rows), _figures(of_e, "resid_", {})]


def _figures(fit: Fit, prefix: str, more: dict[str, str]) -> Table:
    """The lines under a regression. `more` gives further labels, by the attribute of the fit."""
    labels = {share.key: share.label for share in r_squared(fit, "R-squared")}
    labels |= {
        "r2_adjusted": "Adjusted R-squared",
        "s": "S.E. of regression",
        "residual_ss": "Sum squared resid",
        **more,
    }
    rows = [("Included observations", Keyed(str(fit.n), "n", fit.n))]
    rows += [(label, _cell(getattr(fit, key), prefix + key)) for key, label in labels.items()]
    return Table("Method: Least Squares", (), rows)
