"""A coefficient is the slope between what the other columns leave of its x and of y."""

from collections.abc import Collection
from functools import cache

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.drawing.layout import shorten
from ols_widgets.drawing.scene import Axis, Line, Mark, Panel, Points, Scene, segments, tag
from ols_widgets.lessons.partialling import Partialling, slope_and_residual_ss
from ols_widgets.lessons.variants import spread_out
from ols_widgets.model.columns import Name, Names
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values
from ols_widgets.widgets.models import Given

START, FIT_X, CLEAR_X, CLEAR_Y = range(1, 5)
MOST_GAPS = 120


class PartialOut(Explorer):
    """Take the other regressors out of one x, and then out of y, a step at a time."""

    def __init__(self, data: Given = None, y: Name | None = None, xs: Names | None = None) -> None:
        self.fit = fit = models.model(data, y, xs, models.BANK)
        self._parts = cache(lambda j: Partialling(fit, j))
        self._row_name = models.row_names(fit.sample)
        self._gaps = spread_out(np.arange(fit.n), MOST_GAPS)
        super().__init__(
            {
                "step": controls.slider("Step", START, START, CLEAR_Y, 1),
                "x": controls.column_menu("Slope of", fit.names, 1, first=1),
                "forget": controls.toggle("forget to clear x", False),
            }
        )

    def idle(self, values: Values) -> Collection[str]:
        if self.fit.k == 2:
            return ["x", "forget"]
        return () if values["step"] == CLEAR_Y else ["forget"]

    def draw(self, values: Values) -> Scene:
        fit, j, step = self.fit, int(values["x"]), values["step"]
        parts = self._parts(j)
        clears_x = step == CLEAR_X or (step == CLEAR_Y and not values["forget"])
        x = parts.x_left if clears_x else parts.x
        y = parts.y_left if step == CLEAR_Y else parts.y
        slope, residual_ss = slope_and_residual_ss(x, y)
        x_name, y_name = fit.names[j], fit.sample.y_name
        across = Axis.around(_label(x_name, clears_x), parts.x, parts.x_left)
        up = Axis.around(_label(y_name, step == CLEAR_Y), parts.y, parts.y_left)
        words, spot = f"slope {number(slope, 3)}", (across.at(0.75), slope * across.at(0.75))
        marks: list[Mark] = [
            Points(x, y, "y", size=4.5, opacity=0.6, rows=np.arange(fit.n), key="observations"),
            Line(across.ends, slope * across.ends, "fit", width=2.5, key="fit"),
            tag(words, "below right", spot, "fit", bold=True),
        ]
        if step == CLEAR_Y:
            side = self._side(y_name, parts.y, parts.y_left, parts, shows_fit=True)
        else:
            side = self._side(x_name, parts.x, parts.x_left, parts, shows_fit=step > START)
        rows = [
            ("this step", number(slope), number(residual_ss)),
            ("the multiple regression", number(fit.b[j]), number(fit.residual_ss)),
        ]
        message = self._sentence(step, clears_x, j, number(slope, 3), number(residual_ss))
        panels = [Panel(f"Step {step} of {CLEAR_Y}", across, up, marks), side]
        table = Table("", ("", "slope", "e'e"), rows)
        return Scene(panels, message, [table], fit.notes, row_name=self._row_name)

    def _others(self, parts: Partialling) -> str:
        first, *more = parts.others or [0]
        return "the other columns" if more else shorten(self.fit.names[first], 160)

    def _sentence(self, step: int, clears_x: bool, j: int, slope: str, residual_ss: str) -> str:
        fit, parts = self.fit, self._parts(j)
        x, y = shorten(fit.names[j], 160), shorten(fit.sample.y_name, 160)
        others, left = self._others(parts), f"{fixed(100 * parts.share_left, 1)}%"
        if step == START:
            return f"On its own, {x} has the slope {slope}. Nothing is held fixed yet."
        if step == FIT_X:
            return f"Regress {x} on {others}. The gaps are what is left: {left} of its variation."
        if step == CLEAR_X:
            return (
                f"Put those gaps in place of {x}. The slope is now the multiple regression's "
                f"{slope}. Here e'e is {residual_ss}, and there {number(fit.residual_ss)}."
            )
        if clears_x:
            return (
                f"Clear {y} of {others} too. The slope stays {slope}, and the residuals are now "
                f"those of the multiple regression, with e'e = {residual_ss}."
            )
        return (
            f"With only {y} cleared, the slope is {slope}. That is {left} of the multiple "
            f"regression's {number(fit.b[j], 3)}: the share of its variation that is {x}'s own."
        )

    def _side(
        self, name: str, values: Array, left: Array, parts: Partialling, shows_fit: bool
    ) -> Panel:
        """A variable against the one other regressor, or against its fit on several."""
        fitted, (first, *more), gaps = values - left, parts.others or [0], self._gaps
        x = fitted if more else self.fit.X[:, first]
        across = Axis.around("its fit on the other columns" if more else self.fit.names[first], x)
        ends, shown = [x.argmin(), x.argmax()], float(shows_fit)
        style = {"width": 1, "opacity": 0.7 * shown, "rows": gaps, "key": "gaps"}
        marks: list[Mark] = [
            segments(x[gaps], values[gaps], x[gaps], fitted[gaps], "e", **style),
            Points(x, values, "muted", size=4, opacity=0.6, rows=np.arange(len(x)), key="points"),
            Line(x[ends], fitted[ends], "other", width=2.5, opacity=shown, key="line"),
        ]
        up = Axis.around(_label(name, is_cleared=False), values, fitted)
        return Panel(f"{name} and {self._others(parts)}", across, up, marks)


def _label(name: str, is_cleared: bool) -> str:
    return f"M × {name}" if is_cleared else f"{name}, from its mean"
