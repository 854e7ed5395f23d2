"""S(b) is a bowl, and least squares is its lowest point."""

from typing import Any

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.drawing.scene import (
    Arrow,
    Axis,
    Handle,
    Line,
    Mark,
    Panel,
    Points,
    Scene,
    Text,
    boxes,
    outlines,
    tag,
)
from ols_widgets.lessons import transforms
from ols_widgets.lessons.surface import Surface, collinearity
from ols_widgets.lessons.variants import spread_out
from ols_widgets.model.columns import Name, Names
from ols_widgets.tables import Table, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values
from ols_widgets.widgets.controls import Group
from ols_widgets.widgets.models import Given

SHAPE = 0.68  # the height of each plot over its width
ENDS = {"left end": 0.14, "right end": 0.86}  # the line's handles, in shares of the axis
GROUPS = [Group("Your line", ["b1", "b2", "minimum"]), Group("The data", ["collinearity"])]


class SumOfSquares(Explorer):
    """Move the constant b₁ and the first slope b₂. Other coefficients stay at their best.

    An x that lies far from zero, such as the year, is measured from a round number near it.
    """

    def __init__(self, data: Given = None, y: Name | None = None, xs: Names | None = None) -> None:
        self.fit = fit = transforms.near_zero(models.model(data, y, xs, models.TREES))
        self._real = real = Surface(fit)
        self._own = min(round(collinearity(fit), 2), 0.99)
        height = float(real.y.std()) or 1.0
        lever = max(2, 1.25 * abs(real.x.mean()) / real.x.std())  # A tilt moves b₁ this much more.
        self._reach = reach = height * np.array([lever, 1 / real.x.std()])
        self._squared = spread_out(np.arange(fit.n), 60)
        self._rings = fit.n * (height * np.arange(1, 15) / 3) ** 2
        slope = fit.b[1] - 0.55 * reach[1]
        start = fit.b[0] + min(0.55 * real.x.mean() * reach[1], reach[0]) - 0.45 * height, slope
        sliders = {
            name: controls.slider_through(label, b, (b - far, b + far), opening)
            for name, label, b, far, opening in zip(
                ("b1", "b2"), ("b₁, constant", "b₂, slope"), fit.b[:2], reach, start, strict=True
            )
        }
        cosine = controls.slider("Collinearity", self._own, 0, 0.99, 0.01)
        best = controls.button("Go to the minimum")
        super().__init__(sliders | {"collinearity": cosine, "minimum": best}, GROUPS)

    def follow(self, name: str, values: Values) -> Values:
        best = {"b1": self.fit.b[0], "b2": self.fit.b[1]}
        return best if name == "minimum" and values[name] else {}

    def meaning(self, asked: Values) -> Values:
        """Dragging one end of the line turns it about the other."""
        if not asked.keys() & ENDS:
            return asked
        now = Surface.line(np.array([self.values["b1"], self.values["b2"]]), self._ends)
        heights = np.array([asked.get(end, height) for end, height in zip(ENDS, now, strict=True)])
        b1, b2 = Surface.through(self._ends, heights)
        return {"b1": b1, "b2": b2}

    def draw(self, values: Values) -> Scene:
        is_real = abs(values["collinearity"] - self._own) < 1e-9
        surface = self._real if is_real else Surface(self.fit, values["collinearity"])
        b = np.array([values["b1"], values["b2"]])
        if at_best := bool((abs(b - surface.best) < self._reach * 1e-6).all()):
            b = surface.best
        S, gradient = surface.value(b), surface.gradient(b)
        if at_best:
            message = f"This is the minimum: S(b) = {number(S)}, the gradient is zero, and so the "
            message += "normal equations X'Xb = X'y hold."
        else:
            message = f"S(b) = {number(S)}, the total area of the squares. The least that any "
            message += f"line can reach is {number(surface.least)}."
        if not is_real:
            message += (
                " The points are slid along their line. The best b stays, but the slope's standard "
                f"error goes from {number(self.fit.se[1], 3)} to {number(surface.slope_se, 3)}."
            )
        rows = [
            (label, *map(number, parts))
            for label, *parts in zip(("b₁", "b₂"), b, surface.best, gradient, strict=True)
        ]
        table = Table("", ("", "your b", "least squares", "gradient ∂S/∂b"), rows)
        notes = list(self.fit.notes)
        if self.fit.n > len(self._squared):
            notes.append(f"Squares are drawn for {len(self._squared)} rows; S(b) counts them all.")
        panels = [self._line(surface, b), self._bowl(surface, b, at_best)]
        return Scene(panels, message, [table], notes, row_name=models.row_names(self.fit.sample))

    def _bowl(self, surface: Surface, b: Array, at_best: bool) -> Panel:
        labels = ("b₁, constant", f"b₂, slope of {self.fit.names[1]}")
        x, y = (
            Axis.around(label, best + far * np.array([-1, 1]), margin=0.03)
            for label, best, far in zip(labels, surface.best, self._reach, strict=True)
        )
        step = np.column_stack([b, b + surface.downhill(b, self._reach / [1, SHAPE]) * 0.22])
        marks: list[Mark] = [
            Line.at(surface.contours(self._rings), "muted", width=1, opacity=0.5, key="contours"),
            Points.at(surface.best, shape="square", size=7),
            Arrow.at(step, "other"),
            tag("minimum", "above right", surface.best, "ink"),
            Handle.at(b, "fit", controls=("b1", "b2"), name="The trial coefficients b"),
        ]
        if not at_best:
            marks.append(Text.at(step, "other", text="downhill"))
        aspect = SHAPE * x.span / y.span
        return Panel("The bowl S(b), from above", x, y, marks, aspect)

    def _line(self, surface: Surface, b: Array) -> Panel:
        name = self.fit.sample.y_name + (" less the other terms" if self.fit.k > 2 else "")
        slid = "" if surface is self._real else ", slid"
        across = Axis.around(self.fit.names[1] + slid, self._real.x, margin=0.18).holding(surface.x)
        up = Axis.around(name + slid, self._real.y, margin=0.25).holding(surface.y)
        aspect = SHAPE * across.span / up.span
        x, y = surface.x[self._squared], surface.y[self._squared]
        on_line = surface.line(b, x)
        style: dict[str, Any] = {"opacity": 0.1, "rows": self._squared, "key": "squares"}
        squares = boxes(x, x - abs(y - on_line) * aspect, y, on_line, "e", **style)
        self._ends = ends = np.array([across.at(share) for share in ENDS.values()])
        heights = surface.line(b, ends)
        grips = ("line", "whole line", *ENDS)
        style = {"ways": [[0, 1]], "values": b[:1], "carries": grips, "key": "whole line"}
        marks: list[Mark] = [
            squares,
            outlines(squares, "e", width=0.8, opacity=0.7),
            Points(surface.x, surface.y, "y", rows=np.arange(self.fit.n), key="points"),
            Line(ends, heights, "fit", width=2.5, endless=True, key="line"),
            Handle(ends, heights, "fit", controls=["b1"], name="The line", **style),
        ]
        for end, at, height in zip(ENDS, ends, heights, strict=True):
            style = {"name": f"The line's {end}", "carries": grips[:2], "key": end}
            marks.append(Handle(at, height, "fit", controls=("", end), **style))
        title = "A square for each residual"
        return Panel(title, across, up, marks, aspect, hint="drag the line")
