"""No other linear unbiased estimator has a smaller variance than b, in any direction."""

from collections.abc import Collection

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.drawing.scene import Axis, Handle, Line, Panel, Points, Polygon, Scene, rule, tag
from ols_widgets.lessons.covariances import variances
from ols_widgets.lessons.rivals import Rivals
from ols_widgets.model.columns import Name, Names
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values
from ols_widgets.widgets.controls import Group
from ols_widgets.widgets.models import Given

RIVALS = ("group means", "two end points", "own weights", "b shrunk by a fifth")
THIRDS = {"low": 1.0, "middle": 5.0, "high": 1.0}
ANGLES = np.arange(181)
DIRECTIONS = Axis(0, 180, "c: 0° is the constant, 90° the slope")
GROUPS = [
    Group("The rival", ["rival", "along"]),
    Group("The combination c'b", ["direction"]),
    Group("The weight of each third of the rows", list(THIRDS)),
]


class GaussMarkov(Explorer):
    """Build a rival β̂ = Ay for the constant and the first slope, and set it against b."""

    def __init__(self, data: Given = None, y: Name | None = None, xs: Names | None = None) -> None:
        self.fit = models.noisy_model(data, y, xs, models.TREES)
        self._rivals, self._row_name = Rivals(self.fit), models.row_names(self.fit.sample)
        super().__init__(
            {
                "rival": controls.menu("Rival", RIVALS),
                "along": controls.slider("Share of D", 1.0, -1, 2, 0.02),
                "direction": controls.slider("Direction c (°)", 90, 0, 180, 1),
            }
            | {n: controls.slider(f"{n.capitalize()} x", w, 0, 10, 0.5) for n, w in THIRDS.items()},
            GROUPS,
        )

    def idle(self, values: Values) -> Collection[str]:
        return () if values["rival"] == "own weights" else THIRDS

    def follow(self, name: str, values: Values) -> Values:
        return {"rival": RIVALS[2]} if name in THIRDS and values[name] != THIRDS[name] else {}

    def _chosen(self, values: Values) -> Array:
        if values["rival"] == "own weights":
            return self._rivals.weighted([values[name] for name in THIRDS])
        if values["rival"] == "b shrunk by a fifth":
            return 0.8 * self._rivals.least_squares
        if values["rival"] == "group means":
            return self._rivals.group_means
        return self._rivals.end_points

    def draw(self, values: Values) -> Scene:
        fit, rivals, angle = self.fit, self._rivals, int(values["direction"])
        whole = self._chosen(values)
        A = rivals.along(whole, values["along"])
        rival, C = rivals.compare(A), rivals.directions(ANGLES)
        best, theirs = variances(fit.cov[:2, :2], C), variances(rival.covariance, C)
        gap = np.where(np.isclose(theirs, best, rtol=1e-9), 0.0, theirs - best)

        x = Axis.around(fit.names[1], fit.X[:, 1])
        xs, ours, rows = fit.X[:, 1], rivals.least_squares[1], np.arange(fit.n)
        last = xs.argmax()
        weights = [
            rule(x.ends, 0),
            Points(xs, ours, "fit", size=6, rows=rows, key="least squares"),
            Points(xs, A[1], "other", shape="ring", size=8, rows=rows, key="rival"),
            tag("least squares", "above left", (xs[last], ours[last]), "fit", bold=True),
            tag("rival", "below left", (xs[last], A[1, last]), "other", bold=True),
        ]
        up = Axis.around("weight on y", ours, whole[1], margin=0.15).holding(A[1])
        curves = [
            Polygon([*ANGLES, *ANGLES[::-1]], [*best, *theirs[::-1]], "other"),
            Line(ANGLES, best, "fit", width=2.5, key="ours"),
            Line(ANGLES, theirs, "other", dashed=True, key="theirs"),
            tag("least squares, b", "below", (135, 0.7 * best[135]), "fit", bold=True),
            tag("rival, β̂", "above", (135, theirs[135]), "other", bold=True),
            rule(angle, [0, theirs[angle]]),
            Handle(angle, theirs[angle], "other", controls=("direction", ""), name="Direction c"),
        ]
        highest = variances(rivals.compare(whole).covariance, C)
        spread = Axis.around("variance", 0, 2.5 * best, highest, margin=0.1)
        panels = [
            Panel("The weight of each y in the slope", x, up, weights),
            Panel(
                "Every direction c", DIRECTIONS, spread.holding(theirs), curves, hint="drag the dot"
            ),
        ]
        c = f"c = ({number(C[0, angle], 3)}, {number(C[1, angle], 3)})"
        difference = f"For {c}, var(c'β̂) − var(c'b) = {number(gap[angle], 3)}"
        if not rival.is_unbiased:
            message = (
                f"AX ≠ I: this rival is biased, so the theorem does not cover it. {difference}."
            )
        elif not gap.any():
            message = f"D = 0, so the rival is least squares itself. {difference}."
        else:
            message = (
                f"AX = I, so the rival is unbiased. {difference}: it has "
                f"{fixed(theirs[angle] / best[angle], 2)} times the variance."
            )
        names = fit.names[:2]
        columns = zip(names, fit.b, fit.se, rival.estimate, rival.se, strict=False)
        estimates = [(name, *map(number, rest)) for name, *rest in columns]
        AX = [(name, *map(number, row)) for name, row in zip(names, rival.AX, strict=True)]
        tables = [
            Table("Estimates, with s² for σ²", ("", "b", "s.e.", "rival β̂", "s.e."), estimates),
            Table("AX", ("", *fit.names), AX),
        ]
        return Scene(panels, message, tables, fit.notes, row_name=self._row_name)
