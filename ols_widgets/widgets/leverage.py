"""A point far from the others in x pulls the line to itself, so its residual stays small."""

import numpy as np

from ols_widgets.drawing.scene import Axis, Handle, Line, Panel, Points, Scene, cells, segments
from ols_widgets.errors import DataError
from ols_widgets.lessons import variants
from ols_widgets.model.columns import Data, Name, Names
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values

SHOWN = 15


class Leverage(Explorer):
    """Drag the observation with the most leverage, in y and in the first regressor."""

    def __init__(
        self, data: Data | None = None, y: Name | None = None, xs: Names | None = None
    ) -> None:
        self._data = self.fit = fit = models.model(data, y, xs, models.TREES)
        self._row = i = int(np.where(fit.leverage < 1, fit.leverage, 0).argmax())
        try:
            self._rest = variants.without_row(fit, i)
        except DataError as error:
            raise DataError(f"This widget needs a fit without the moved row. {error}") from None
        self._means = self._rest.X.mean(axis=0)
        self._x = Axis.around(fit.names[1], fit.X[:, 1], margin=0.7)
        self._y = Axis.around(fit.sample.y_name, fit.y, margin=0.6)
        order = np.argsort(fit.X[:, 1], kind="stable")
        self._shown = np.append(variants.spread_out(order[order != i], SHOWN - 1), i)
        super().__init__(
            {
                name: controls.slider_through(axis.label, at, axis.ends, at)
                for name, axis, at in (("x", self._x, fit.X[i, 1]), ("y", self._y, fit.y[i]))
            }
        )

    def draw(self, values: Values) -> Scene:
        i, x, y, ends = self._row, values["x"], values["y"], self._x.ends
        self.fit = fit = variants.with_moved_row(self._data, i, 1, x, y)
        pull = fit.influence_of([i], dfbetas=False)
        h = pull.leverage[0]
        marks = [
            Points(self._rest.X[:, 1], self._rest.y, "y", size=4.5, opacity=0.7),
            Line(
                ends,
                variants.partial_line(self._rest, 1, ends, self._means),
                "muted",
                dashed=True,
                label="without it",
            ),
            Line(ends, variants.partial_line(fit, 1, ends, self._means), "fit", label="with it"),
            segments(x, y, x, fit.y_hat[i], "e", label="its residual"),
            Handle(x, y, "other", controls=("x", "y"), name="The moved observation"),
        ]
        last = len(self._shown) - 1
        frame = np.array([[-0.5, last + 0.5, last + 0.5, -0.5, -0.5], [-0.5, -0.5, 0.5, 0.5, -0.5]])
        heat = [
            *cells(fit.basis.hat_block(self._shown), 1.0),
            Line(frame[0], frame[1] - last, "other", label="the moved point's row; hᵢ ends it"),
        ]
        title = "H" if fit.n <= SHOWN else f"H, for {SHOWN} rows in order of x"
        panels = [
            Panel("Drag the large point", self._x, self._y, marks),
            Panel(title, Axis(-0.7, last + 0.7), Axis(-last - 0.7, 0.7), heat, 1, True),
        ]
        message = (
            f"This point has leverage hᵢ = {fixed(h)}, against an average of k / n = "
            f"{number(fit.k / fit.n, 2)}. Its own y makes up that share of its fitted value, and "
            f"var(eᵢ) = {fixed(1 - h)} σ². It moves the slope from {number(self._rest.b[1])} to "
            f"{number(fit.b[1])}."
        )
        figures = {
            "hᵢ": fixed(h),
            "var(eᵢ) / σ²": fixed(1 - h),
            "eᵢ": number(fit.e[i]),
            "studentised": fixed(pull.studentized[0], 2),
            "Cook's D": number(pull.cooks_d[0], 3),
            "DFFITS": fixed(pull.dffits[0], 2),
        }
        table = Table("", ("", *figures), [(f"row {fit.sample.label(i)}", *figures.values())])
        notes = [
            *fit.notes,
            "In H, a stronger colour is larger, and a dash marks a negative entry.",
        ]
        if fit.k > 2:
            notes.append("The lines hold the other regressors at their means.")
        return Scene(panels, message, [table], notes, height=300)
