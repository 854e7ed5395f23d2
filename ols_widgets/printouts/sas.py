"""A fit laid out like SAS's PROC REG. Each number is keyed for `explain`."""

import math
from collections.abc import Sequence

from ols_widgets.core import inference, influence, moments
from ols_widgets.core.arrays import Array
from ols_widgets.core.distributions import f_tail
from ols_widgets.core.fit import Fit
from ols_widgets.core.inference import Variance
from ols_widgets.core.summary import Share, variation
from ols_widgets.printouts.book import require_fit
from ols_widgets.printouts.explain import pair_key
from ols_widgets.tables import UNDEFINED, Keyed, Report, Table, fitted, fixed, probability


def sas_output(fit: Fit, rows: int = 50) -> Report:
    """PROC REG with the options XPX, I, COVB and INFLUENCE, the last for the first `rows` rows."""
    require_fit(fit)
    ones = fit.ones_column
    names = ["INTERCEP" if j == ones else name for j, name in enumerate(fit.names)]
    both = [*names, fit.sample.y_name]
    estimates = [
        (
            name,
            "1",
            Keyed(fitted(fit.b[j], 11), f"b:{j}", fit.b[j]),
            Keyed(fitted(fit.se[j], 11), f"se:{j}", fit.se[j]),
            Keyed(fixed(fit.t[j]), f"t:{j}", fit.t[j]),
            Keyed(probability(fit.p[j]), f"p:{j}", fit.p[j]),
        )
        for j, name in enumerate(names)
    ]
    header = ("Variable", "DF", "Parameter Estimate", "Standard Error", "T for H0", "Prob > |T|")
    tables = [
        _matrix("Model Crossproducts X'X X'Y Y'Y", "xtx", moments.bordered(fit), both),
        _matrix(
            "X'X Inverse, Parameter Estimates, and SSE", "inv", moments.bordered_inverse(fit), both
        ),
        *_variance(fit),
        Table("Parameter Estimates", header, estimates),
        _matrix("Covariance of Estimates (COVB)", "cov", fit.cov, names),
    ]
    notes = list(fit.notes)
    if ones is None:
        notes.append(_noint_note(fit))
    if fit.has_rows and rows > 0:
        tables += _observations(fit, names, min(rows, fit.n))
        if rows < fit.n:
            notes.append(f"The first {rows} of {fit.n} rows are shown; influence() has them all.")
        if fit.n > fit.k and (fit.leverage == 1).any():
            notes.append(
                "A row with hat diagonal 1 is fitted exactly whatever its y, and b cannot be "
                f"found without it, so its influence is undefined ({UNDEFINED})."
            )
    return Report(tables, notes)


def _matrix(title: str, kind: str, matrix: Array, names: Sequence[str]) -> Table:
    last = len(names) - 1

    def cell(i: int, j: int) -> Keyed:
        key = pair_key(kind, i, j)
        if kind == "inv" and last in (i, j):  # The border of the inverse holds b and e'e.
            key = "residual_ss" if i == j else f"b:{min(i, j)}"
        return Keyed(fitted(matrix.item(i, j), 12), key, matrix.item(i, j))

    rows = [(name, *(cell(i, j) for j in range(len(names)))) for i, name in enumerate(names)]
    return Table(title, ("", *names), rows)


def _about_zero(fit: Fit) -> list[Variance]:
    """The Model, Error and Total lines under NOINT, even if the columns add up to a constant."""
    error_df = fit.n - fit.k
    model_ss = fit.r2_uncentered * fit.yty if fit.yty else 0.0
    F = model_ss / fit.k / fit.s2 if fit.s2 > 0 else math.nan
    return [
        Variance(fit.k, model_ss, model_ss / fit.k, F, f_tail(F, fit.k, error_df)),
        Variance(error_df, fit.residual_ss, fit.s2),
        Variance(fit.n, fit.yty),
    ]


def _shares(fit: Fit) -> list[Share]:
    if fit.ones_column is not None:
        return [Share("r2", "R-square", fit.r2), Share("r2_adjusted", "Adj R-sq", fit.r2_adjusted)]
    adjusted = 1 - fit.n * fit.s2 / fit.yty if fit.yty else math.nan
    return [
        Share("r2_uncentered", "R-square", fit.r2_uncentered),
        Share("r2_uncentered_adjusted", "Adj R-sq", adjusted),
    ]


def _noint_note(fit: Fit) -> str:
    note = "X has no column of ones, so this is PROC REG with NOINT, which measures y from zero."
    if not math.isfinite(fit.r2):
        return note
    if not fit.has_constant:
        book = f"R² (book) measures y from its mean, and is {fixed(fit.r2, 4)}."
        return f"{note} So its R-square is R² (uncentred). {book}"
    F = inference.variance_lines(fit)[0].F
    return (
        f"{note} But the columns of X combine to a constant, so the fit itself measures y from its "
        f"mean, and has R² = {fixed(fit.r2, 4)} and F = {fixed(F)}. That F tests whether all rows "
        "share one mean; SAS's tests whether every coefficient is zero."
    )


def _variance(fit: Fit) -> list[Table]:
    def cell(value: float, key: str) -> Keyed:
        return Keyed(fitted(value, 11), key, value)

    has_ones = fit.ones_column is not None
    model, error, total = inference.variance_lines(fit) if has_ones else _about_zero(fit)
    test = Keyed(fixed(model.F), "F", model.F), Keyed(probability(model.p), "F_p", model.p)
    rows = [
        (
            "Model",
            cell(model.df, "model_df"),
            cell(model.ss, "model_ss"),
            cell(model.ms, "model_ms"),
            *test,
        ),
        (
            "Error",
            cell(error.df, "error_df"),
            cell(error.ss, "residual_ss"),
            cell(error.ms, "s2"),
            "",
            "",
        ),
        (
            "C Total" if has_ones else "U Total",
            cell(total.df, "total_df"),
            cell(total.ss, "total_ss" if has_ones else f"xtx:{fit.k}:{fit.k}"),
            *[""] * 3,
        ),
    ]
    mean = moments.means(fit)[-1]
    figures = [
        ("Root MSE", cell(fit.s, "s")),
        ("Dep Mean", cell(mean, "mean")),
        ("C.V.", cell(variation(fit.s, mean), "cv")),
        *(
            (share.label, Keyed(fixed(share.value, 4), share.key, share.value))
            for share in _shares(fit)
        ),
    ]
    header = ("Source", "DF", "Sum of Squares", "Mean Square", "F Value", "Prob > F")
    return [
        Table("Analysis of Variance", header, rows),
        Table(f"Dependent Variable: {fit.sample.y_name}", (), figures),
    ]


def _observations(fit: Fit, names: Sequence[str], count: int) -> list[Table]:
    """The two tables that have a line for each of the first `count` observations."""
    pull = fit.influence_of(slice(count))
    ratio = influence.covariance_ratio(pull.leverage, pull.studentized, fit.n, fit.k)

    def in_units(heading: str, key: str, values: Array) -> list[str]:
        return [
            heading,
            *(Keyed(fitted(values[i], 9), f"{key}:{i}", values[i]) for i in range(count)),
        ]

    def unitless(heading: str, key: str, values: Array) -> list[str]:
        return [
            heading,
            *(Keyed(fixed(values[i], 4), f"{key}:{i}", values[i]) for i in range(count)),
        ]

    def table(title: str, *columns: list[str]) -> Table:
        header, *rows = zip(_labels(fit, count), *columns, strict=True)
        return Table(title, header, rows)

    dfbetas = [
        unitless(f"{name} Dfbetas", f"dfbetas:{j}", pull.dfbetas[j]) for j, name in enumerate(names)
    ]
    return [
        table(
            "Output Statistics",
            in_units("Dep Var", "y", fit.y),
            in_units("Predict Value", "y_hat", fit.y_hat),
            in_units("Residual", "e", fit.e),
            unitless("Student Residual", "student", pull.studentized),
            unitless("Cook's D", "cook", pull.cooks_d),
        ),
        table(
            "Influence",
            unitless("Rstudent", "rstudent", pull.rstudent),
            unitless("Hat Diag H", "h", pull.leverage),
            unitless("Cov Ratio", "covratio", ratio),
            unitless("Dffits", "dffits", pull.dffits),
            *dfbetas,
        ),
    ]


def _labels(fit: Fit, count: int) -> list[str]:
    """SAS counts from 1. Labels other than 0, 1, 2, ... are the user's own, and are kept."""
    rows = fit.sample.rows
    if rows is None or list(rows[:count]) == list(range(count)):
        return ["Obs", *(str(i + 1) for i in range(count))]
    return ["Row", *map(str, rows[:count])]
