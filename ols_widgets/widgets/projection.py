"""ŷ is the point of the plane S(X) that is nearest to y."""

from collections.abc import Collection

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.drawing import vectors
from ols_widgets.drawing.scene import (
    Axis,
    Camera,
    Handle,
    Line,
    Mark,
    Panel,
    Points,
    Scene,
    Text,
    segments,
    tag,
)
from ols_widgets.drawing.vectors import FLAT, ORIGIN, path
from ols_widgets.lessons import projection
from ols_widgets.model.columns import Name, Names
from ols_widgets.tables import Table, number, subscript
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values
from ols_widgets.widgets.controls import Group
from ols_widgets.widgets.models import Given

SMALL_X, SMALL_Y = np.array([[1.0, 0], [1, 1], [1, 3]]), (2.5, 0.5, 4.0)
REACH = 4.5  # how far y lies from the origin in the picture
CENTRE, RADIUS = np.array([2.3, 0.8, 0]), 3.3  # of the floor, unless it must grow
Ys = ("y1", "y2", "y3")
GROUPS = [
    Group("", ["example"]),
    Group("The trial point, from ŷ", ["a1", "a2"]),
    Group("The basis", ["basis"]),
    Group("The observations", Ys, folded=True),
    Group("The view", ["turn", "tilt"], folded=True),
    Group("", ["axes"], folded=True),
]


class Projection(Explorer):
    """Three observations that you can move, or real data in the three dimensions that they span."""

    def __init__(self, data: Given = None, y: Name | None = None, xs: Names | None = None) -> None:
        self._real = models.model(data, y, xs, models.BANK)
        X, target, self._names = projection.two_columns(self._real)
        self._space = projection.space(X, target)
        examples = ["three observations", "real data"]
        sliders = {
            name: controls.slider(f"y{subscript(i + 1)}", SMALL_Y[i], 0, 4, 0.05)
            for i, name in enumerate(Ys)
        }
        others = {
            "a1": controls.slider("Trial, along x₁", 0.5, -2, 2, 0.05),
            "a2": controls.slider("Trial, along x₂", -2.0, -2, 2, 0.05),
            "basis": controls.slider("Add x₁ to x₂", 0.0, -1, 1, 0.01),
            "turn": controls.slider("Turn", -12, -180, 180, 1),
            "tilt": controls.slider("Tilt", 30, -90, 90, 1),
            "axes": controls.toggle("an axis per observation", False),
        }
        example = controls.menu("Show", examples, int(data is not None))
        super().__init__({"example": example} | sliders | others, GROUPS)

    def idle(self, values: Values) -> Collection[str]:
        return (*Ys, "axes") if values["example"] == "real data" else ()

    def draw(self, values: Values) -> Scene:
        is_real = values["example"] == "real data"
        if is_real:
            self.fit, space, names = self._real, self._space, self._names
        else:
            self.fit = Fit(SMALL_X, [values[name] for name in Ys], names := ("x₁", "x₂"))
            space = projection.space(SMALL_X, self.fit.y)
        steps = values["a1"], values["a2"]
        view = projection.View(space, values["basis"], steps, REACH if is_real else None)
        shown = (names[0], names[1] + "*" * bool(values["basis"]))
        message = _sentence(self.fit, view, values, shown)
        rows = [(n, number(b), number(a)) for n, b, a in zip(shown, view.b, view.a, strict=True)]
        tables = [Table("Coefficients", ("", "b", "trial a"), rows)]
        panels = [_space(view, shown, values, None if is_real else space.axes)]
        if is_real:
            means = ", measured from their means" if self.fit.k > 2 else ""
            note = (
                f"x₁ is {names[0]}, x₂ is {names[1]} and y is {self.fit.sample.y_name}{means}. "
                f"Each has {self.fit.n} entries. The angles are true; x₁ and x₂ are not to scale."
            )
            return Scene(panels, message, tables, [*self.fit.notes, note])
        columns = np.column_stack([SMALL_X, self.fit.y, self.fit.y_hat, self.fit.e])
        lines = [[str(i + 1), *(number(v, 3) for v in row)] for i, row in enumerate(columns)]
        tables.append(Table("Observations", ("", "x₁", "x₂", "y", "ŷ", "e"), lines, range(3)))
        panels.append(_scatter(self.fit, view.a, values["basis"]))
        return Scene(panels, message, tables, row_name=lambda i: f"observation {i + 1}")


def _sentence(fit: Fit, view: projection.View, values: Values, names: tuple[str, str]) -> str:
    parts = ["y lies in the plane, so ŷ is y itself and e'e = 0."]
    if fit.residual_ss:
        least = number(fit.residual_ss)
        parts = [
            f"e stands at a right angle to the plane, and its squared length is e'e = {least}."
        ]
    if values["a1"] or values["a2"]:
        tried = number(view.distance_squared)
        parts.append(f"The trial point Xa is further away, at a squared distance of {tried}.")
    else:
        parts.append("The trial point is now ŷ itself, and no point of the plane is nearer to y.")
    if values["basis"]:
        b = number(view.b[0])
        parts.append(f"With {names[1]}, {names[0]} has the coefficient {b}, but ŷ and e stay.")
    return " ".join(parts)


def _space(
    view: projection.View, names: tuple[str, str], values: Values, axes: Array | None
) -> Panel:
    foot = view.y * FLAT
    on_floor = np.array([foot, view.trial, *view.X.T])
    radius = max(RADIUS, np.linalg.norm(on_floor - CENTRE, axis=1).max() + 0.3)
    marks = [
        *vectors.floor(CENTRE, radius, view.X[:2] * (0.5 if axes is not None else 0.4)),
        Points(*CENTRE[:2], z=3.0, opacity=0, key="headroom"),
        Line.at(path(ORIGIN, view.corner, foot), "fit", width=1.2, dashed=True, key="route"),
        Line.at(path(view.trial, view.y), "other", dashed=True, width=1.5, key="gap"),
        *vectors.named_arrow(view.X[:, 0], "ink", names[0], "x₁", width=1.6),
        *vectors.named_arrow(view.X[:, 1], "ink", names[1], "x₂", width=1.6),
        *vectors.projection(view.y),
        Text.at(path(view.y, view.trial), "other", text="trial Xa", bold=True, key="trial's name"),
        Text.at(CENTRE - [0.55 * radius, 0.6 * radius, 0], "muted", text="S(X)", key="S(X)"),
    ]
    if axes is not None:
        marks += _observation_axes(axes) if values["axes"] else []
        carried = ("y", "name of y", "e", "gap")
        style = {"ways": axes.T, "values": [values[name] for name in Ys], "carries": carried}
        marks.append(Handle.at(view.y, "y", controls=Ys, name="The vector y", **style))
    steps = values["a1"], values["a2"]
    style = {"ways": view.ways.T, "values": steps, "carries": ("gap", "trial's name")}
    marks.append(Handle.at(view.trial, "other", controls=("a1", "a2"), name="Trial Xa", **style))
    camera = Camera(values["turn"], values["tilt"], ("turn", "tilt"))
    hint = "drag a dot, or turn the picture"
    return Panel.in_space("One arrow per variable", marks, camera, hint=hint, share=1.6)


def _observation_axes(axes: Array) -> list[Mark]:
    marks: list[Mark] = []
    for i, unit in enumerate(axes.T):
        line = path(ORIGIN, 2 * unit)
        marks.append(Line.at(line, "muted", width=1, key=f"axis {i}", rows=[i]))
        marks.append(Text.at(line, "muted", text=f"obs. {i + 1}", key=f"name of axis {i}"))
    return marks


def _scatter(fit: Fit, a: Array, basis: float) -> Panel:
    """The same numbers in the usual plot, where the trial point is a trial line."""
    across, x = Axis(-0.4, 3.6, "x₂"), SMALL_X[:, 1]

    def line(b: Array, at: Array | float) -> Array:
        return np.array([at, b[0] + b[1] * at])

    trial = np.array([a[0] + basis * a[1], a[1]])
    marks: list[Mark] = [
        Line.at(line(trial, across.ends), "other", dashed=True, width=1.5),
        Line.at(line(fit.b, across.ends), "fit"),
        segments(x, fit.y, x, fit.y_hat, "e", width=2.5, rows=range(3), key="residuals"),
        Points(x, fit.y, "y", rows=range(3), key="points"),
        tag("ŷ", "above", line(fit.b, 2.2), "fit", bold=True),
        tag("trial", "below", line(trial, 2.2), "other", bold=True),
    ]
    for i, name in enumerate(Ys):
        marks.append(Handle(x[i], fit.y[i], "y", controls=("", name), name=f"Observation {i + 1}"))
    return Panel("One dot per observation", across, Axis(-0.7, 4.7, "y"), marks)
