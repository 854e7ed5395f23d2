"""No other linear unbiased estimator has a smaller variance than b, in any direction."""

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.drawing.scene import Axis, Handle, Line, Panel, Points, Polygon, Scene, rule
from ols_widgets.lessons.covariances import variances
from ols_widgets.lessons.rivals import Rivals
from ols_widgets.model.columns import Data, Name, Names
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values

RIVALS = ("group means", "two end points", "own weights", "b shrunk by a fifth")
THIRDS = {"low": 1.0, "middle": 5.0, "high": 1.0}
ANGLES = np.arange(181)


class GaussMarkov(Explorer):
    """Build a rival β̂ = Ay for the constant and the first slope, and set it against b."""

    def __init__(
        self, data: Data | None = None, y: Name | None = None, xs: Names | None = None
    ) -> None:
        self.fit = models.noisy_model(data, y, xs, models.TREES)
        self._rivals = Rivals(self.fit)
        super().__init__(
            {
                "rival": controls.menu("Rival", RIVALS),
                "along": controls.slider("Share of D", 1.0, -1, 2, 0.05),
                "direction": controls.slider("Direction c (°)", 90, 0, 180, 1),
            }
            | {n: controls.slider(f"Weight, {n} x", w, 0, 10, 0.5) for n, w in THIRDS.items()}
        )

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
        weights = [
            rule(x.ends, 0),
            Points(fit.X[:, 1], rivals.least_squares[1], "fit", label="least squares"),
            Points(fit.X[:, 1], A[1], "other", shape="ring", size=7, label="rival"),
        ]
        up = Axis.around("weight on y", rivals.least_squares[1], whole[1], A[1])
        curves = [
            Polygon([*ANGLES, *ANGLES[::-1]], [*best, *theirs[::-1]], "other"),
            Line(ANGLES, best, "fit", label="var(c'b)"),
            Line(ANGLES, theirs, "other", dashed=True, label="var(c'β̂)"),
            rule(angle, [0, theirs[angle]]),
            Handle(angle, theirs[angle], "other", controls=("direction", ""), name="Direction c"),
        ]
        highest = variances(rivals.compare(whole).covariance, C)
        spread = Axis.around("variance", 0, 2.5 * best, highest, theirs)
        panels = [
            Panel("The slope's row of A", x, up, weights),
            Panel(
                "Every direction c",
                Axis(0, 180, "0°: the constant; 90°: the slope"),
                spread,
                curves,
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
                f"{fixed(theirs[angle] / best[angle], 2)} times the variance. No direction turns "
                "the difference negative."
            )
        names = fit.names[:2]
        columns = zip(names, fit.b, fit.se, rival.estimate, rival.se, strict=False)
        estimates = [(name, *map(number, rest)) for name, *rest in columns]
        AX = [(name, *map(number, row)) for name, row in zip(names, rival.AX, strict=True)]
        tables = [
            Table("Estimates, with s² for σ²", ("", "b", "s.e.", "rival β̂", "s.e."), estimates),
            Table("AX", ("", *fit.names), AX),
        ]
        return Scene(panels, message, tables, fit.notes)
