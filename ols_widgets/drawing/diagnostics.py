"""The plots that check a fit: residuals, their quantiles, and leverage."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.distributions import normal_scores
from ols_widgets.core.fit import Fit
from ols_widgets.core.sample import Term
from ols_widgets.drawing.layout import shorten
from ols_widgets.drawing.scene import Axis, Mark, Panel, Points, Scene, rule, tag
from ols_widgets.names import among_xs
from ols_widgets.tables import number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_NAMED, MOST_TERMS, MOST_LABELS = 3, 12, 4
Plotted = tuple[Axis, Array]


def diagnostics(fit: Fit) -> tuple[list[Panel], str]:
    """Four panels, and a sentence that names the rows with a Cook's D above 4 / n."""
    pull = fit.influence_of(slice(None), dfbetas=False)
    h, student, cook = pull.leverage, pull.studentized, pull.cooks_d
    above = np.flatnonzero(cook > 4 / fit.n)
    largest_first = above[np.argsort(-cook[above])]
    named = {i: fit.sample.label(i) for i in largest_first[:MOST_NAMED]}
    order = np.argsort(student)[: np.count_nonzero(~np.isnan(student))]
    scores = np.full(fit.n, np.nan)
    scores[order] = normal_scores(len(order))

    fitted = Axis.around("fitted value ŷ", fit.y_hat), fit.y_hat
    normal = Axis.around("normal quantile", scores), scores
    leverage = Axis.around("leverage h", 0, h), h
    observed = Axis.around(fit.sample.y_name, fit.y), fit.y
    residual = Axis.around("residual e", fit.e, margin=0.12), fit.e
    studentised = Axis.around("studentised e", student, margin=0.12), student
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
    alone = np.flatnonzero(h == 1)[:MOST_NAMED].tolist()
    if alone and fit.n > fit.k:
        labels = ", ".join(map(fit.sample.label, alone))
        sentence += f" Leverage 1, so fitted exactly and with undefined influence: row {labels}."
    return panels, sentence


def diagnostic_figure(fit: Fit, xs: Iterable[str] | None) -> "Figure":
    """The four panels, and then the residuals against these terms or against each variable."""
    from ols_widgets.drawing.figure import draw

    panels, sentence = diagnostics(fit)
    terms, notes = [term for term in fit.terms if len(term.factors) == 1], list(fit.notes)
    if xs is not None:
        by_name = {term.name: term for term in terms}
        terms = [by_name[among_xs(name, by_name)] for name in xs]
    elif len(terms) > MOST_TERMS:
        notes.append(f"{MOST_TERMS} of {len(terms)} regressors are shown; plot(xs) takes any.")
        terms = terms[:MOST_TERMS]
    residual = Axis.around("residual e", fit.e), fit.e
    for term in terms:
        title = f"Residuals against {term.name}"
        panels.append(_panel(title, _across(fit, term), residual, "e", 0, {}))
    return draw(Scene(panels, sentence, notes=notes))


def _across(fit: Fit, term: Term) -> Plotted:
    """A quantity's values, or the place of each row's level, with any base level first."""
    columns = fit.X[:, term.columns]
    names = [fit.names[j][len(term.name) + 1 : -1] for j in term.columns]
    if not fit.names[term.columns[0]].startswith(f"{term.name}["):
        return Axis.around(term.name, columns), columns[:, 0]
    levels = (term.base, *names) if term.base else tuple(names)
    places = columns @ np.arange(len(levels) - len(names), len(levels))
    if len(levels) > MOST_LABELS:
        return Axis.around(f"{term.name}, its levels in order from 0", places), places
    return Axis(-0.5, len(levels) - 0.5, term.name, levels), places


def _panel(
    title: str, across: Plotted, up: Plotted, role: str, slope: int, named: dict[int, str]
) -> Panel:
    """A cloud over a guide line of this slope, with the named rows ringed."""
    (x, xs), (y, ys) = across, up
    marks: list[Mark] = [
        rule(x.ends, slope * x.ends),
        Points(xs, ys, role, size=4, opacity=0.6, rows=np.arange(len(xs))),
    ]
    for i, label in named.items():
        side = "left" if xs[i] > x.at(0.5) else "right"
        marks.append(Points(xs[i], ys[i], shape="ring", size=9, key=f"ring {i}"))
        marks.append(tag(shorten(label, 90), side, (xs[i], ys[i]), "ink", key=f"name {i}"))
    return Panel(title, x, y, marks)
