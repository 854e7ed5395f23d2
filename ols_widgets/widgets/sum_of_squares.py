"""S(b) is a bowl, and least squares is its lowest point."""

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.drawing.scene import Arrow, Axis, Handle, Line, Panel, Points, Scene, boxes
from ols_widgets.lessons.surface import Surface, collinearity
from ols_widgets.lessons.variants import spread_out
from ols_widgets.model.columns import Data, Name, Names
from ols_widgets.tables import Table, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values


class SumOfSquares(Explorer):
    """Move the constant b₁ and the first slope b₂. Other coefficients stay at their best."""

    def __init__(
        self, data: Data | None = None, y: Name | None = None, xs: Names | None = None
    ) -> None:
        self.fit = fit = models.model(data, y, xs, models.TREES)
        real = Surface(fit)
        self._own = round(collinearity(fit), 2)
        height = float(real.y.std()) or 1.0
        self._reach = reach = height * np.array([2, 1 / real.x.std()])
        self._squared = spread_out(np.arange(fit.n), 60)
        self._rings = fit.n * (height * np.arange(1, 15) / 4) ** 2
        sliders = {
            name: controls.slider_through(label, b, (b - far, b + far), b + far * start)
            for name, label, b, far, start in zip(
                ("b1", "b2"),
                ("b₁, constant", "b₂, slope"),
                fit.b,
                reach,
                (0.6, -0.55),
                strict=False,
            )
        }
        cosine = controls.slider("Collinearity", min(self._own, 0.97), 0, 0.99, 0.01)
        best = controls.button("Go to the minimum")
        super().__init__(sliders | {"collinearity": cosine, "minimum": best})

    def follow(self, name: str, values: Values) -> Values:
        best = {"b1": self.fit.b[0], "b2": self.fit.b[1]}
        return best if name == "minimum" and values[name] else {}

    def draw(self, values: Values) -> Scene:
        is_real = abs(values["collinearity"] - self._own) < 1e-9
        surface = Surface(self.fit, None if is_real else values["collinearity"])
        b = np.array([values["b1"], values["b2"]])
        if at_best := bool((abs(b - surface.best) < self._reach * 1e-4).all()):
            b = surface.best
        S, gradient = surface.value(b), surface.gradient(b)
        if at_best:
            message = f"This is the minimum: S(b) = {number(S)}, the gradient is zero, and so the "
            message += "normal equations X'Xb = X'y hold."
        else:
            message = f"S(b) = {number(S)}, the total area of the squares. Its minimum is "
            message += f"{number(surface.least)}. Drag b along the arrow to go downhill."
        if not is_real:
            message += f" The points are slid {number(surface.slid, 3)} along x, up or down their "
            message += "line, which changes the bowl's shape but not its lowest point."
        rows = [
            (label, *map(number, parts))
            for label, *parts in zip(("b₁", "b₂"), b, surface.best, gradient, strict=True)
        ]
        table = Table("", ("", "your b", "least squares", "gradient ∂S/∂b"), rows)
        notes = list(self.fit.notes)
        if self.fit.n > len(self._squared):
            notes.append(f"Squares are drawn for {len(self._squared)} rows; S(b) counts them all.")
        return Scene(
            [self._bowl(surface, b), self._line(surface, b)], message, [table], notes, height=300
        )

    def _bowl(self, surface: Surface, b: Array) -> Panel:
        labels = ("b₁, constant", f"b₂, slope of {self.fit.names[1]}")
        x, y = (
            Axis.around(label, best + far * np.array([-1, 1]), margin=0.03)
            for label, best, far in zip(labels, surface.best, self._reach, strict=True)
        )
        tip = b + surface.downhill(b, self._reach) * 0.35
        marks = [
            Line.at(
                surface.contours(self._rings), "muted", width=1, opacity=0.55, label="equal S(b)"
            ),
            Points.at(surface.best, "ink", shape="square", size=7, label="minimum"),
            Arrow.at(np.column_stack([b, tip]), "other", label="downhill"),
            Handle.at(b, "fit", controls=("b1", "b2"), name="The trial coefficients b"),
        ]
        return Panel("The bowl S(b), from above", x, y, marks, self._reach[0] / self._reach[1])

    def _line(self, surface: Surface, b: Array) -> Panel:
        name = self.fit.sample.y_name + (" less the other terms" if self.fit.k > 2 else "")
        across = Axis.around(self.fit.names[1], surface.x, margin=0.15)
        up = Axis.around(name, surface.y, margin=0.2)
        aspect = 0.8 * np.ptp(across.ends) / np.ptp(up.ends)
        x, y = surface.x[self._squared], surface.y[self._squared]
        on_line = surface.line(b, x)
        squares = boxes(x, x - abs(y - on_line) * aspect, y, on_line, "e", opacity=0.12, label="e²")
        outlines = np.array([squares.x, squares.y])[:, :, [0, 1, 2, 3, 0]]
        wide = across.ends + np.ptp(across.ends) * np.array([-1, 1])
        marks = [
            squares,
            Line.at(outlines, "e", width=0.8),
            Points(surface.x, surface.y, "y", size=4.5, label="y"),
            Line(wide, surface.line(b, wide), "fit", label="b₁ + b₂x"),
        ]
        return Panel("The line and its squared residuals", across, up, marks, aspect)
