"""R² is the squared cosine of an angle, and even junk narrows that angle."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.core.summary import Share, goodness
from ols_widgets.drawing import vectors
from ols_widgets.drawing.scene import Axis, Handle, Line, Panel, Scene, Text, rule
from ols_widgets.errors import DataError
from ols_widgets.lessons.projection import triangle
from ols_widgets.lessons.variants import with_junk
from ols_widgets.model.columns import Data, Name, Names
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values


class RSquared(Explorer):
    """Add columns of random numbers to the model, or switch off its constant."""

    def __init__(
        self, data: Data | None = None, y: Name | None = None, xs: Names | None = None
    ) -> None:
        self._base = base = models.model(data, y, xs, models.BANK)
        if np.isnan(base.r2_adjusted):
            raise DataError(" ".join(["This widget needs R² and adjusted R².", *base.notes]))
        most = min(base.n - base.k - 1, 120, max(1_000_000 // base.n, 5))
        step = max(-(-most // 12), 1)
        self._counts = list(range(0, most + 1, step))
        self._figures = {
            constant: [_figures(with_junk(base, count, constant)) for count in self._counts]
            for constant in (True, False)
        }
        junk = controls.slider(
            "Junk columns", self._counts[len(self._counts) // 3], 0, self._counts[-1], step
        )
        super().__init__({"junk": junk, "constant": controls.toggle("constant", True)})

    @property
    def fit(self) -> Fit:
        """The model on screen."""
        return with_junk(self._base, self.values["junk"], self.values["constant"])

    def follow(self, name: str, values: Values) -> Values:
        return {"junk": controls.nearest(self.controls["junk"], values["junk"])}

    def draw(self, values: Values) -> Scene:
        count, path = values["junk"], self._figures[values["constant"]]
        corners, angle, shares, sums, notes = path[self._counts.index(count)]
        (_, first, r2), (_, second, other) = shares
        curves = np.array([[share.value for share in figures.shares] for figures in path]).T
        marks = [
            rule([0, self._counts[-1]], curves[0, 0]),
            Line(self._counts, curves[0], "fit", label=first),
            Line(self._counts, curves[1], "other", dashed=True, label=second),
            Handle(count, r2, "fit", controls=("junk", ""), name="The number of junk columns"),
        ]
        names = ("Ny", "NXb", "e" if values["constant"] else "Ne")
        x = Axis.around("junk columns", self._counts, margin=0.04)
        shape = vectors.triangle(f"φ = {fixed(angle, 1)}°", corners, names, "φ")
        turn = np.linspace(0, np.pi / 2, 30)
        arc = [
            Line(np.cos(turn), np.sin(turn), "muted", width=1, dashed=True, opacity=0.6),
            Text(0.08, 0.92, "muted", text="R² = 0"),
            Text(1.03, 0, "muted", text="R² = 1", offset=(0, -14)),
        ]
        panels = [
            replace(shape, marks=[*arc[: 3 if values["constant"] else 1], *shape.marks]),
            Panel("As junk is added", x, Axis.around("R²", curves, margin=0.2), marks),
        ]
        message = (
            f"Without a constant, e need not sum to zero, so the right angle and SST = SSE + SSR "
            f"are lost. {first} is {fixed(r2, 4)} and {second} is {fixed(other, 4)}."
        )
        if values["constant"]:
            message = (
                f"R² = cos²({fixed(angle, 1)}°) = {fixed(r2)}, and adjusted R² is {fixed(other)}. "
            )
            message += (
                f"{count} columns of noise have lifted R² from {fixed(curves[0, 0])}. Adjusted R² "
                f"charges for each of them, and began at {fixed(curves[1, 0])}."
                if count
                else "Add junk, and see which of the two is fooled."
            )
        header = ("", "explained, SSE", "residual, SSR", "their sum", "total, SST")
        table = Table("", header, [("Sum of squares", *(number(value, 5) for value in sums))])
        return Scene(panels, message, [table], notes)


class Figures(NamedTuple):
    """All that is shown of one model."""

    corners: Array
    angle: float
    shares: list[Share]
    sums: tuple[float, ...]
    notes: tuple[str, ...]


def _figures(fit: Fit) -> Figures:
    sums = fit.explained_ss, fit.residual_ss, fit.explained_ss + fit.residual_ss, fit.total_ss
    return Figures(*triangle(fit), goodness(fit), sums, fit.notes)
