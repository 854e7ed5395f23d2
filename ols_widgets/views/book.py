"""A fit laid out like the book's Exhibit 3.5. Each number is keyed for `formulas.explain`."""

from collections.abc import Callable, Sequence

from ols_widgets.core import moments
from ols_widgets.core.fit import Fit
from ols_widgets.core.sample import Array
from ols_widgets.errors import DataError
from ols_widgets.tables import Keyed, Report, Table, eight_wide, fixed, number


def require_fit(fit: object) -> None:
    if not isinstance(fit, Fit):
        raise DataError(
            f"A printout needs a fit from ols.regress or ols.fit, not a {type(fit).__name__}."
        )


def book_output(fit: Fit) -> Report:
    """Cross products, correlations, the regression, and the regression of its residuals."""
    require_fit(fit)
    ones, y = moments.ones_column(fit), fit.k
    names = [*fit.names, fit.sample.y_name]
    variables = [y, *(j for j in range(fit.k) if j != ones)]
    order = variables if ones is None else [ones, *variables]
    iota = ["IOTA" if j == ones else name for j, name in enumerate(names)]
    labels = ["C" if j == ones else name for j, name in enumerate(fit.names)]
    tables = [
        _triangle("Panel 1: Cross products", "xtx", moments.bordered(fit), order, iota, _whole),
        _triangle("Panel 2: Correlations", "r", moments.correlations(fit), variables, names, _six),
        *_regression("Panel 3", fit, labels, names[y], ""),
    ]
    if fit.has_rows:
        tables += _regression("Panel 4", Fit(fit.X, fit.e), labels, "RESID", "resid_")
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
    rows = [
        [names[i]]
        + [Keyed(show(matrix[i, j]), f"{kind}:{min(i, j)}:{max(i, j)}") for j in order[: place + 1]]
        + [""] * (len(order) - place - 1)
        for place, i in enumerate(order)
    ]
    return Table(title, ["", *(names[j] for j in order)], rows)


def _regression(panel: str, fit: Fit, labels: Sequence[str], y: str, prefix: str) -> list[Table]:
    """Panel 4, whose keys have a prefix, is a shorter form of Panel 3."""

    def cell(value: float, key: str) -> Keyed:
        return Keyed(eight_wide(value), prefix + key)

    width = 2 if prefix else 3
    b = fit.b * ~(abs(fit.t) < 1e-9) if prefix else fit.b  # round-off shows as the zero that it is
    rows = [
        (name, cell(b[j], f"b:{j}"), cell(fit.se[j], f"se:{j}"))[:width]
        for j, name in enumerate(labels)
    ]
    figures = {"r2": "R-squared"}
    if not fit.has_constant:
        figures = {"r2": "R-squared (book)", "r2_uncentered": "R-squared (uncentred)"}
    figures |= {
        "r2_adjusted": "Adjusted R-squared",
        "s": "S.E. of regression",
        "residual_ss": "Sum squared resid",
    }
    if not prefix:
        figures |= {"total_ss": "Total sum of squares", "explained_ss": "Explained sum of squares"}
    summary = [(label, cell(getattr(fit, key), key)) for key, label in figures.items()]
    return [
        Table(
            f"{panel}: Dependent Variable: {y}",
            ("Variable", "Coefficient", "Std. Error")[:width],
            rows,
        ),
        Table(
            "Method: Least Squares",
            (),
            [("Included observations", Keyed(str(fit.n), "n")), *summary],
        ),
    ]
