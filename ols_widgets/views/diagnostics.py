"""The plots that check a fit: residuals, their quantiles, and leverage."""

import numpy as np

from ols_widgets.core import influence
from ols_widgets.core.fit import Fit
from ols_widgets.core.moments import normal_scores
from ols_widgets.core.sample import Array
from ols_widgets.tables import number
from ols_widgets.views.layout import shorten
from ols_widgets.views.scene import Axis, Mark, Panel, Points, Text, rule

MOST_NAMED = 3
Variable = tuple[Axis, Array]


def diagnostics(fit: Fit) -> tuple[list[Panel], str]:
    """Four panels, and a sentence that names the rows with a Cook's D above 4 / n."""
    h, student, _, cook, *_ = influence.measures(fit, dfbetas=False)
    above = np.flatnonzero(cook > 4 / fit.n)
    named = {i: str(fit.sample.rows[i]) for i in above[np.argsort(-cook[above])[:MOST_NAMED]]}
    order = np.argsort(student)[: np.count_nonzero(~np.isnan(student))]
    scores = np.full(fit.n, np.nan)
    scores[order] = normal_scores(len(order))

    fitted = Axis.around("fitted value ŷ", fit.y_hat), fit.y_hat
    normal = Axis.around("normal quantile", scores), scores
    leverage = Axis.around("leverage h", 0, h), h
    observed = Axis.around(fit.sample.y_name, fit.y), fit.y
    residual = Axis.around("residual e", fit.e), fit.e
    studentised = Axis.around("studentised residual", student), student
    panels = [
        _panel("Observed against fitted", fitted, observed, "y", 1, named),
        _panel("Residuals: look for a pattern", fitted, residual, "e", 0, named),
        _panel("Quantiles: normal is straight", normal, studentised, "e", 1, named),
        _panel("Leverage: watch the far right", leverage, studentised, "e", 0, named),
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


def _panel(
    title: str, across: Variable, up: Variable, role: str, slope: int, named: dict[int, str]
) -> Panel:
    """A cloud over a guide line of this slope, with the named rows ringed."""
    (x, xs), (y, ys) = across, up
    marks: list[Mark] = [rule(x.ends, slope * x.ends), Points(xs, ys, role, size=4, opacity=0.6)]
    placed: list[Array] = []
    for i, label in named.items():
        share = np.array([(xs[i] - x.low) / np.ptp(x.ends), (ys[i] - y.low) / np.ptp(y.ends)])
        lift = 0
        while any((abs(share + np.array([0, lift / 120]) - p) < [0.25, 0.1]).all() for p in placed):
            lift += -3 if share[1] > 0.5 else 3
        placed.append(share + np.array([0, lift / 120]))
        side, anchor = (-7, "end") if share[0] > 0.5 else (7, "start")
        offset = side, lift
        marks.append(Points(xs[i], ys[i], "ink", shape="ring", size=9))
        marks.append(Text(xs[i], ys[i], text=shorten(label, 90), anchor=anchor, offset=offset))
    return Panel(title, x, y, marks)
