"""The plots that check a fit: residuals, their quantiles, and leverage."""

import numpy as np

from ols_widgets.core import influence
from ols_widgets.core.fit import Fit
from ols_widgets.core.moments import normal_scores
from ols_widgets.core.sample import Array
from ols_widgets.tables import number
from ols_widgets.views.layout import shorten
from ols_widgets.views.scene import Axis, Line, Mark, Panel, Points, Text, rule

MOST_NAMED = 3


def diagnostics(fit: Fit) -> tuple[list[Panel], str]:
    """Four panels, and a sentence that names the rows with a Cook's D above 4 / n."""
    h, student, _, cook, *_ = influence.measures(fit, dfbetas=False)
    above = np.flatnonzero(cook > 4 / fit.n)
    named = {i: str(fit.sample.rows[i]) for i in above[np.argsort(-cook[above])[:MOST_NAMED]]}
    ordered = np.sort(student[~np.isnan(student)])

    def panel(
        title: str, x: Axis, y: Axis, guide: Mark, across: Array, up: Array, role: str
    ) -> Panel:
        marks = [guide, Points(across, up, role, size=4, opacity=0.6)]
        placed: list[Array] = []
        for i, label in named.items() if across is not scores else ():
            at = np.array([across[i], up[i]])
            share = (at - [x.low, y.low]) / [np.ptp(x.ends), np.ptp(y.ends)]
            near = sum(bool((abs(share - other) < [0.2, 0.07]).all()) for other in placed)
            placed.append(share)
            side, anchor = (-7, "end") if share[0] > 0.5 else (7, "start")
            offset = side, near * (-12 if share[1] > 0.5 else 12)
            marks.append(Points(*at, "ink", shape="ring", size=9))
            marks.append(Text(*at, text=shorten(label, 90), anchor=anchor, offset=offset))
        return Panel(title, x, y, marks)

    scores = normal_scores(len(ordered))
    fitted, normal = (
        Axis.around("fitted value ŷ", fit.y_hat),
        Axis.around("normal quantile", scores),
    )
    studentised, leverage = (
        Axis.around("studentised residual", student),
        Axis.around("leverage h", 0, h),
    )
    observed, residual = Axis.around(fit.sample.y_name, fit.y), Axis.around("residual e", fit.e)
    diagonal = Line(fitted.ends, fitted.ends, "fit")
    panels = [
        panel("Observed against fitted", fitted, observed, diagonal, fit.y_hat, fit.y, "y"),
        panel(
            "Residuals: look for a pattern",
            fitted,
            residual,
            rule(fitted.ends, 0),
            fit.y_hat,
            fit.e,
            "e",
        ),
        panel(
            "Quantiles: normal is straight",
            normal,
            studentised,
            rule(normal.ends, normal.ends),
            scores,
            ordered,
            "e",
        ),
        panel(
            "Leverage: watch the far right",
            leverage,
            studentised,
            rule(leverage.ends, 0),
            h,
            student,
            "e",
        ),
    ]
    rows = ", ".join(f"{label} ({number(cook[i], 2)})" for i, label in named.items())
    sentence = (
        f"Most influential rows, with their Cook's D: {rows}."
        if named
        else "No row has a Cook's D above 4 / n."
    )
    if alone := np.flatnonzero(h == 1)[:MOST_NAMED].tolist() if fit.n > fit.k else []:
        labels = ", ".join(str(fit.sample.rows[i]) for i in alone)
        sentence += f" Leverage 1, so fitted exactly and with undefined influence: row {labels}."
    return panels, sentence
