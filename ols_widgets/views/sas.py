"""A fit laid out like SAS's PROC REG. Each number is keyed for `formulas.explain`."""

from collections.abc import Sequence

from ols_widgets.core import inference, influence, moments
from ols_widgets.core.fit import Fit
from ols_widgets.core.sample import Array
from ols_widgets.core.summary import variation
from ols_widgets.tables import UNDEFINED, Keyed, Report, Table, fitted, fixed, probability
from ols_widgets.views.book import require_fit


def sas_output(fit: Fit, rows: int = 50) -> Report:
    """PROC REG with the options XPX, I, COVB and INFLUENCE, the last for the first `rows` rows."""
    require_fit(fit)
    ones = moments.ones_column(fit)
    names = ["INTERCEP" if j == ones else name for j, name in enumerate(fit.names)]
    both = [*names, fit.sample.y_name]
    estimates = [
        (
            name,
            "1",
            Keyed(fitted(fit.b[j], 11), f"b:{j}"),
            Keyed(fitted(fit.se[j], 11), f"se:{j}"),
            Keyed(fixed(fit.t[j]), f"t:{j}"),
            Keyed(probability(fit.p[j]), f"p:{j}"),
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
    def key(i: int, j: int) -> str:
        if kind == "inv" and j == len(names) - 1:
            return "residual_ss" if i == j else f"b:{i}"
        return f"{kind}:{i}:{j}"

    rows = [
        (name, *(Keyed(fitted(value, 12), key(*sorted((i, j)))) for j, value in enumerate(row)))
        for i, (name, row) in enumerate(zip(names, matrix.tolist(), strict=True))
    ]
    return Table(title, ("", *names), rows)


def _variance(fit: Fit) -> list[Table]:
    def cell(value: float, key: str) -> Keyed:
        return Keyed(fitted(value, 11), key)

    model, error, total = inference.variance_lines(fit).values()
    test = Keyed(fixed(model.F), "F"), Keyed(probability(model.p), "F_p")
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
            "C Total" if fit.has_constant else "U Total",
            cell(total.df, "total_df"),
            cell(total.ss, "total_ss" if fit.has_constant else f"xtx:{fit.k}:{fit.k}"),
            *[""] * 3,
        ),
    ]
    kinds = {"r2": "R-square", "r2_adjusted": "Adj R-sq"}
    if not fit.has_constant:
        kinds = {"r2_uncentered": "R-square (uncentred)", "r2": "R-square (book)"}
    mean = moments.means(fit)[-1]
    figures = [
        ("Root MSE", cell(fit.s, "s")),
        ("Dep Mean", cell(mean, "mean")),
        ("C.V.", cell(variation(fit.s, mean), "cv")),
        *((label, Keyed(fixed(getattr(fit, key), 4), key)) for key, label in kinds.items()),
    ]
    header = ("Source", "DF", "Sum of Squares", "Mean Square", "F Value", "Prob > F")
    return [
        Table("Analysis of Variance", header, rows),
        Table(f"Dependent Variable: {fit.sample.y_name}", (), figures),
    ]


def _observations(fit: Fit, names: Sequence[str], count: int) -> list[Table]:
    h, student, rstudent, cook, dffits, *dfbetas = influence.measures(fit, slice(count))
    values = {
        "y": ("Dep Var", fit.y),
        "y_hat": ("Predict Value", fit.y_hat),
        "e": ("Residual", fit.e),
    }
    measures = {
        "student": ("Student Residual", student),
        "cook": ("Cook's D", cook),
    }
    deletions = {
        "rstudent": ("Rstudent", rstudent),
        "h": ("Hat Diag H", h),
        "covratio": ("Cov Ratio", influence.covariance_ratio(fit, h, student)),
        "dffits": ("Dffits", dffits),
    } | {f"dfbetas:{j}": (f"{name} Dfbetas", dfbetas[j]) for j, name in enumerate(names)}

    # SAS counts from 1. Labels other than 0, 1, 2, ... are the user's own, and are kept.
    own = fit.sample.rows is not None and list(fit.sample.rows[:count]) != list(range(count))
    labels = [str(label) for label in (fit.sample.rows[:count] if own else range(1, count + 1))]

    def table(title: str, columns: dict[str, tuple[str, Array]]) -> Table:
        rows = [
            [label]
            + [
                Keyed(fitted(column[i], 9) if key in values else fixed(column[i], 4), f"{key}:{i}")
                for key, (_, column) in columns.items()
            ]
            for i, label in enumerate(labels)
        ]
        return Table(
            title, ["Row" if own else "Obs", *(name for name, _ in columns.values())], rows
        )

    return [table("Output Statistics", values | measures), table("Influence", deletions)]
