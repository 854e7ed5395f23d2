"""Each coefficient uses up one dimension of the residuals, so s² divides by n − k."""

import numpy as np

from ols_widgets.core.distributions import chi_squared_density
from ols_widgets.drawing.scene import (
    Axis,
    Handle,
    Line,
    Mark,
    Panel,
    Points,
    Scene,
    Text,
    histogram,
    rule,
)
from ols_widgets.lessons.simulation import nested_residual_ss, variance_estimates
from ols_widgets.tables import UNDEFINED, Table, fixed
from ols_widgets.widgets import controls
from ols_widgets.widgets.base import Explorer, Values

SAMPLES, MOST = 5000, 40


class DegreesOfFreedom(Explorer):
    """Simulate regressions with σ² = 1, n rows and k coefficients."""

    def __init__(self) -> None:
        super().__init__(
            {
                "n": controls.slider("Rows, n", 20, 5, MOST, 1),
                "k": controls.slider("Coefficients, k", 8, 1, MOST, 1),
                "again": controls.button("Draw again"),
            }
        )

    def follow(self, name: str, values: Values) -> Values:
        return {"k": min(values["k"], values["n"])}

    def draw(self, values: Values) -> Scene:
        n, k = values["n"], values["k"]
        sums, df, ks = nested_residual_ss(n, SAMPLES, values["again"]), n - k, np.arange(1, n + 1)
        naive, s2 = variance_estimates(sums)

        averages = [
            rule([0, n + 1], 1),
            Line(ks, (n - ks) / n, "muted", width=1, dashed=True, label="(n − k) / n"),
            Points(ks, naive, "other", shape="square", label="e'e / n"),
            Points(ks, s2, "e", size=6, label="s²"),
            rule(k, [0, 1.3]),
            Handle(k, naive[k - 1], "other", controls=("k", ""), name="The number of coefficients"),
        ]
        x = Axis(0, 2.0 * n + 6, "e'e / σ²")
        spread: list[Mark] = [Text(x.high / 2, 0.12, "e", text="e'e = 0 in every sample")]
        if df:
            grid = np.linspace(0.05, x.high, 160)
            spread = [
                histogram(sums[k - 1], x, "e", label="samples"),
                Line(grid, chi_squared_density(grid, df), "ink", width=1.5, label=f"χ²({df})"),
            ]
        spread.append(rule(n, [0, 1], dashed=True, label="n"))
        panels = [
            Panel(
                "Two estimates of σ² = 1",
                Axis(0, n + 1, "k"),
                Axis(-0.05, 1.3, "average"),
                averages,
            ),
            Panel("The residual sum of squares", x, Axis(0, 0.26, "density"), spread),
        ]
        message = (
            f"With k = n = {n} the fit is perfect in every sample. e'e / n says that σ² is 0, and "
            "s² is 0 / 0: the residuals hold no information on σ²."
        )
        if df:
            message = (
                f"Of their {n} dimensions, the residuals keep n − k = {df}. Over {SAMPLES:,} "
                f"samples, e'e / n averages {fixed(naive[k - 1], 2)}, which is too low, while "
                f"s² = e'e / {df} averages {fixed(s2[k - 1], 2)}. The true σ² is 1."
            )
        rows = [
            ("e'e", str(df), fixed(sums[k - 1].mean())),
            ("e'e / n", fixed(df / n), fixed(naive[k - 1])),
            ("s²", "1" if df else UNDEFINED, fixed(s2[k - 1])),
        ]
        return Scene(panels, message, [Table("", ("", "expected", "average"), rows)])
