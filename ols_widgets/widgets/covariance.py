"""Estimates are correlated, so their errors can cancel or pile up."""

from dataclasses import replace

import numpy as np

from ols_widgets.core.distributions import critical_t, joint_radius
from ols_widgets.core.moments import to_correlations
from ols_widgets.drawing.scene import Axis, Handle, Line, Panel, Points, Polygon, Scene, rule, tag
from ols_widgets.lessons import covariances, transforms
from ols_widgets.model.columns import Name, Names
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values
from ols_widgets.widgets.models import Given

WIDEST = 0.99


class Covariance(Explorer):
    """The constant b₀ and the first slope b₁, and the mean response b₀ + b₁x at a chosen x."""

    def __init__(self, data: Given = None, y: Name | None = None, xs: Names | None = None) -> None:
        self._data = self.fit = fit = models.noisy_model(data, y, xs, models.TREES)
        reach = 1.15 * joint_radius(WIDEST, fit.n - fit.k) * fit.se[:2]
        labels = ("constant: β₀ − b₀", f"{fit.names[1]}: β₁ − b₁")
        self._axes = [Axis(-far, far, label) for far, label in zip(reach, labels, strict=True)]
        x = fit.X[:, 1]
        ends = Axis.around("", 0, x, x - x.mean()).ends
        self._x = Axis.around(f"x = {fit.names[1]}", ends, margin=0.01)
        super().__init__(
            {
                "centre": controls.slider("Centring", 0.0, 0, 1, 0.01),
                "x": controls.slider_through("Predict at x", 0.0, ends, x.mean() + x.std()),
                "level": controls.slider("Confidence", 0.95, 0.5, WIDEST, 0.01),
            }
        )

    def draw(self, values: Values) -> Scene:
        old, level, x = self._data, values["level"], values["x"]
        self.fit = fit = transforms.refit(old, transforms.centring(old, values["centre"]))
        V, df = covariances.cleaned(fit.cov[:2, :2]), fit.n - fit.k
        ring = covariances.ellipse(V, joint_radius(level, df))
        box = critical_t(level, df) * fit.se[:2, None] * [[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]
        region = [
            Polygon.at(ring, "fit", opacity=0.25, key="region"),
            Line.at(ring, "fit", width=1.5),
            Line.at(box, "other", dashed=True, width=1.5),
            Points(0, 0, size=6),
            tag("b", "right", (0, 0), "ink", bold=True),
            tag("one at a time", "above left", box[:, 2], "other", bold=True),
            tag("both at once", "below", ring[:, 0, ring[1].argmin()], "fit", bold=True),
        ]
        grid = np.linspace(self._x.low, self._x.high, 121)
        right, wrong = covariances.errors_with_and_without_covariance(V, grid)
        se, naive = covariances.errors_with_and_without_covariance(V, x)
        curves = [
            Line(grid, right, "fit", width=2.5),
            Line(grid, wrong, "other", dashed=True),
            tag(
                "with the covariance",
                "below",
                (grid[right.argmin()], right.min()),
                "fit",
                bold=True,
            ),
            tag("without it", "above left", (grid[-12], wrong[-12]), "other", bold=True),
            rule(x, [0, max(se[0], naive[0])]),
            Handle(x, se[0], "fit", controls=("x", ""), name="The x of the prediction"),
        ]
        highest = covariances.errors_with_and_without_covariance(old.cov[:2, :2], self._x.ends)
        up = Axis(0, 1.05 * max(np.max(highest), right.max()), "standard error")
        shift = values["centre"] * old.X[:, 1].mean()
        less = f" {'−' if shift > 0 else '+'} {number(abs(shift), 3)}" if shift else ""
        across = replace(self._x, label=self._x.label + less)
        first, second = (axis.holding(edge) for axis, edge in zip(self._axes, ring, strict=True))
        panels = [
            Panel(f"{number(100 * level)}% confidence", first, second, region),
            Panel("The standard error of b₀ + b₁x", across, up, curves, hint="drag the dot"),
        ]
        message = f"The two estimates have correlation {fixed(to_correlations(V)[0, 1], 2)}. "
        message += f"At x = {number(x, 3)}, b₀ + b₁x has standard error {number(se[0], 3)}"
        if V[0, 1]:
            message += f"; leaving out the covariance would give {number(naive[0], 3)}."
        else:
            message += ". The covariance term is zero."
        if shift:
            message += f" Here {across.label}."
        names = fit.names[:2]
        matrices = {
            "(X'X)⁻¹": covariances.cleaned(fit.xtx_inv[:2, :2]),
            f"times MSE = {number(fit.s2, 5)}": V,
        }
        tables = [
            Table(
                title, ("", *names), [(n, *map(number, r)) for n, r in zip(names, M, strict=True)]
            )
            for title, M in matrices.items()
        ]
        terms = ("var(b₀)", "x² var(b₁)", "2x cov(b₀, b₁)", "sum")
        parts = map(number, [*covariances.variance_terms(V, x)[:, 0], se[0] ** 2])
        tables.append(Table("", ("", *terms), [("var(c'b), c = (1, x)", *parts)]))
        more = ["Only the constant and the first slope are shown; c is 0 elsewhere."] * (fit.k > 2)
        return Scene(panels, message, tables, [*fit.notes, *more])
