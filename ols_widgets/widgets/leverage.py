"""A point far from the others in x pulls the line to itself, so its residual stays small."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.drawing.scene import (
    Axis,
    Handle,
    Line,
    Mark,
    Panel,
    Points,
    Polygon,
    Scene,
    boxes,
    outlines,
    segments,
    tag,
)
from ols_widgets.errors import DataError
from ols_widgets.lessons import variants
from ols_widgets.model.columns import Name, Names
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values
from ols_widgets.widgets.models import Given

SHOWN = 13
Placed = tuple[tuple[int, tuple[float, float]], ...]  # rows, each with its new x and y


class Others(NamedTuple):
    """The rows that are not being moved.

    `fit` is None if they cannot determine b. `shown` has the rows to show in H, in order of x.
    """

    fit: Fit | None
    shown: Array


class Leverage(Explorer):
    """Drag any observation, in y and in the first regressor. It opens on the most extreme."""

    def __init__(self, data: Given = None, y: Name | None = None, xs: Names | None = None) -> None:
        self._data = self.fit = fit = models.model(data, y, xs, models.TREES)
        i = int(np.where(fit.leverage < 1, fit.leverage, 0).argmax())
        self._others, self._row_name = lru_cache(2)(self._without), models.row_names(fit.sample)
        x = Axis.around(fit.names[1], fit.X[:, 1], margin=0.7)
        up = Axis.around(fit.sample.y_name, fit.y, margin=0.6)
        self._x = Axis.around(x.label, x.ends, margin=0.02)
        self._means, net = fit.X.mean(axis=0), variants.partial_residuals(fit, 1)
        self._y = Axis.around(up.label + " less the other terms" * (fit.k > 2), net, margin=0.68)
        sliders = {
            name: controls.slider_through(axis.label, at, axis.ends, at)
            for name, axis, at in (("x", x, fit.X[i, 1]), ("y", up, fit.y[i]))
        }
        row = controls.slider("Row, from 0", i, 0, fit.n - 1, 1)
        super().__init__({"row": row} | sliders, memory={"placed": ()})

    def follow(self, name: str, values: Values) -> Values:
        """A row stays where it was put when another is taken up."""
        i, placed = values["row"], dict(values["placed"])
        if name == "row":
            x, y = placed.get(i, (self._data.X[i, 1], self._data.y[i]))
            return {"x": x, "y": y}
        if name in ("x", "y"):
            return {"placed": tuple((placed | {i: (values["x"], values["y"])}).items())}
        return {}

    def _without(self, i: int, placed: Placed) -> Others:
        whole = variants.with_moved_rows(self._data, dict(placed))
        try:
            rest = variants.without_row(whole, i)
        except DataError:
            rest = None
        order = np.argsort(whole.X[:, 1], kind="stable")
        shown = variants.spread_out(order[order != i], SHOWN - 1)
        return Others(rest, shown)

    def draw(self, values: Values) -> Scene:
        i = int(values["row"])
        placed = tuple(pair for pair in values["placed"] if pair[0] != i)
        others = self._others(i, placed)
        places = dict(placed) | {i: (values["x"], values["y"])}
        self.fit = fit = variants.with_moved_rows(self._data, places)
        pull, name = fit.influence_of([i], dfbetas=False), self._row_name(i)
        h = pull.leverage[0]
        message = (
            f"The leverage of {name} is hᵢ = {fixed(h)}, against an average of k / n = "
            f"{number(fit.k / fit.n, 2)}: raise its y by 1, and its fitted value rises by hᵢ. "
        )
        if others.fit:
            without, within = number(others.fit.b[1]), number(fit.b[1])
            message += f"Including it moves the slope from {without} to {within}."
        else:
            message += "The other rows alone cannot determine b."
        figures = {
            "hᵢ": fixed(h),
            "var(eᵢ) / σ²": fixed(1 - h),
            "eᵢ": number(fit.e[i]),
            "studentised": fixed(pull.studentized[0], 2),
            "Cook's D": number(pull.cooks_d[0], 3),
            "DFFITS": fixed(pull.dffits[0], 2),
        }
        table = Table("", ("", *figures), [(name, *figures.values())], [i])
        panels = [self._scatter(fit, i, others), _hat_matrix(fit, np.append(others.shown, i))]
        alone = f"Only {fit.names[1]} and y move. Any other column stays, even one made from them."
        notes = [*fit.notes, *[alone] * (fit.k > 2)]
        return Scene(panels, message, [table], notes, row_name=self._row_name)

    def _scatter(self, fit: Fit, i: int, others: Others) -> Panel:
        """Each y less its other terms, so that its gap from the line is its residual."""
        xs, ys, across = fit.X[:, 1], variants.partial_residuals(fit, 1), self._x
        x, y, foot = xs[i], ys[i], ys[i] - fit.e[i]

        def line(b: Array, at: Array | float) -> Array:
            """The fit as x takes these values, with the other regressors at their means."""
            return np.array([at, self._means @ b + b[1] * (at - self._means[1])])

        side = "left" if fit.e[i] * fit.b[1] > 0 else "right"
        rest = np.where(np.arange(fit.n) == i, np.nan, ys)
        marks: list[Mark] = [
            Points(xs, rest, "y", size=6, opacity=0.7, rows=np.arange(fit.n), grab="row"),
            Line.at(line(fit.b, across.ends), "fit", width=2.5, key="with it"),
            segments(x, y, x, foot, "e", width=2.5, key="residual"),
            tag(f"eᵢ = {number(fit.e[i], 3)}", side, (x, (y + foot) / 2), "e", bold=True),
            tag("with it", "above left", line(fit.b, across.at(0.24)), "fit", bold=True),
        ]
        if others.fit:
            ends, spot = line(others.fit.b, across.ends), line(others.fit.b, across.at(0.2))
            marks.insert(0, Line.at(ends, "muted", dashed=True, width=1.5))
            marks.append(tag("without it", "below right", spot, "muted"))
        handle = Handle(x, y, "other", controls=("x", "y"), name="The moved row", rows=[i])
        marks.append(replace(handle, values=(x, fit.y[i]), carries=["residual"]))
        title, up = "One row's pull on the line", self._y.holding(ys)
        return Panel(title, across, up, marks, hint="drag any point", share=1.6)


def _hat_matrix(fit: Fit, rows: Array) -> Panel:
    """A square for each entry, with an area in proportion to it. The moved row is the last."""
    H, last = fit.basis.hat_block(rows), len(rows) - 1
    i, j = np.indices(H.shape).reshape(2, -1)
    halves = 0.6 * np.sqrt(np.abs(H.ravel()))

    def squares(half: Array, **style: float) -> Polygon:
        return boxes(j - half, j + half, -i - half, half - i, "fit", **style)

    top, foot, left, right = 0.7, -last - 0.7, -0.8, last + 0.8
    brackets = [[left + 0.4, left, left, left + 0.4], [right - 0.4, right, right, right - 0.4]]
    levels = np.arange(last + 1)
    bands = boxes(-0.6, last + 0.6, -levels - 0.5, 0.5 - levels, "ink", opacity=0, rows=rows)
    marks = [
        bands,
        boxes(-0.6, last + 0.6, -last - 0.5, 0.5 - last, "other", opacity=0.14),
        squares(halves * (H.ravel() > 0), opacity=0.9),
        outlines(squares(halves * (H.ravel() < 0)), "y", width=1.2),
        Line(brackets, [top, top, foot, foot], width=1.5),
        tag("the moved row ends in hᵢ", "below left", (right, foot), "other"),
    ]
    title = "H" if fit.n <= SHOWN else f"H, {SHOWN} rows"
    return Panel(
        f"{title}: ■ positive, □ negative",
        Axis(-1.2, last + 1.2),
        Axis(foot - 1.3, 1),
        marks,
        1,
        bare=True,
    )
