"""ŷ is the point of the plane S(X) that is nearest to y."""

import numpy as np

from ols_widgets.core.fit import Fit
from ols_widgets.drawing import vectors
from ols_widgets.drawing.scene import Axis, Line, Mark, Panel, Points, Scene, Text
from ols_widgets.lessons import projection
from ols_widgets.model.columns import Data, Name, Names
from ols_widgets.tables import Table, number, subscript
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values

SMALL_X, SMALL_Y = np.array([[1.0, 0], [1, 1], [1, 3]]), (2.5, 0.5, 4.0)
REACH = 4.5  # how far y lies from the origin in the picture
Ys = ("y1", "y2", "y3")


class Projection(Explorer):
    """Three observations that you can move, or real data in the three dimensions that they span."""

    def __init__(
        self, data: Data | None = None, y: Name | None = None, xs: Names | None = None
    ) -> None:
        self._real = models.model(data, y, xs, models.BANK)
        X, target, self._names = projection.two_columns(self._real)
        self._space = projection.space(X, target)
        examples = ["three observations", "real data"]
        sliders = {
            name: controls.slider(f"y{subscript(i + 1)}", SMALL_Y[i], 0, 4, 0.1)
            for i, name in enumerate(Ys)
        }
        super().__init__(
            {"example": controls.menu("Show", examples, int(data is not None))}
            | sliders
            | {
                "a1": controls.slider("Trial, along x₁", 0.5, -2, 2, 0.05),
                "a2": controls.slider("Trial, along x₂", -2.0, -2, 2, 0.05),
                "basis": controls.slider("Add x₁ to x₂", 0.0, -1, 1, 0.05),
                "turn": controls.slider("Turn", -12, -180, 180, 1),
                "tilt": controls.slider("Tilt", 30, -90, 90, 1),
                "axes": controls.toggle("an axis per observation", False),
            }
        )

    def draw(self, values: Values) -> Scene:
        is_real = values["example"] == "real data"
        for name in (*Ys, "axes"):
            self.controls[name].disabled = is_real
        if is_real:
            self.fit, space, names = self._real, self._space, self._names
        else:
            self.fit = Fit(SMALL_X, [values[name] for name in Ys], names := ("x₁", "x₂"))
            space = projection.space(SMALL_X, self.fit.y)
        view = projection.View(
            space, values["basis"], (values["a1"], values["a2"]), REACH if is_real else None
        )
        shown = (names[0], names[1] + "*" * bool(values["basis"]))

        camera = vectors.Camera(values["turn"], values["tilt"], [2.2, 1.0, 0.5])
        marks: list[Mark] = []
        for i, unit in enumerate(space.axes.T if values["axes"] and space.axes is not None else ()):
            marks.append(Line.at(camera(np.zeros(3), 2 * unit), "muted", width=1, opacity=0.5))
            marks.append(Text.at(camera(2.3 * unit)[:, 0], "muted", text=f"obs. {i + 1}"))
        marks += [
            Line.at(
                camera(np.zeros(3), view.corner, view.y * [1, 1, 0]),
                "fit",
                width=1,
                dashed=True,
                label="b₁x₁, then b₂x₂",
            ),
            Line.at(camera(view.trial, view.y), "other", dashed=True, width=1.5, label="y − Xa"),
            Points.at(camera(view.trial), "other", size=8, shape="square", label="trial Xa"),
            *vectors.projection(camera, view.X, view.y, shown, REACH),
        ]
        turn = {"turn": values["turn"], "tilt": values["tilt"]}
        window = Axis(-3.0, 3.1)
        panel = Panel("Drag to turn the picture", window, window, marks, 1, True, turn)

        least, tried = number(self.fit.residual_ss), number(view.distance_squared)
        message = (
            f"e stands at a right angle to the plane, and its squared length is e'e = {least}. "
        )
        if values["a1"] or values["a2"]:
            message += f"The trial point Xa is further from y: {tried}. "
        else:
            message += "The trial point is now ŷ itself, and no point of the plane is nearer to y. "
        if values["basis"]:
            message += "The new x₂* changes b, but not the plane, ŷ or e."
        rows = [
            (name, number(b), number(a)) for name, b, a in zip(shown, view.b, view.a, strict=True)
        ]
        tables = [Table("Coefficients", ("", "b", "trial a"), rows)]
        notes = list(self.fit.notes) if is_real else []
        if is_real:
            means = ", measured from their means" if self.fit.k > 2 else ""
            notes.append(
                f"x₁ is {names[0]}, x₂ is {names[1]} and y is {self.fit.sample.y_name}{means}. "
                f"Each has {self.fit.n} entries. The angles are true; x₁ and x₂ are not to scale."
            )
        else:
            parts = zip("123", *SMALL_X.T, self.fit.y, self.fit.y_hat, self.fit.e, strict=True)
            rows = [(i, *(number(v, 3) for v in rest)) for i, *rest in parts]  # type: ignore[misc]
            tables.append(Table("Observations", ("", "x₁", "x₂", "y", "ŷ", "e"), rows))
        return Scene([panel], message, tables, notes, height=400)
