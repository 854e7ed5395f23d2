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
    tag,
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
                "k": controls.slider("Coefficients, k", 8, 1, 20, 1),
                "again": controls.button("Draw again"),
            }
        )

    def follow(self, name: str, values: Values) -> Values:
        self.controls["k"].max = values["n"]
        return {}

    def meaning(self, asked: Values) -> Values:
        """n goes first, since it sets how far k may go."""
        return {name: asked[name] for name in sorted(asked, key=lambda name: name != "n")}

    def draw(self, values: Values) -> Scene:
        n, k = values["n"], values["k"]
        sums, df, ks = nested_residual_ss(n, SAMPLES, values["again"]), n - k, np.arange(1, n + 1)
        naive, s2 = variance_estimates(sums)

        averages = [
            rule([0, n + 1], 1),
            Points(ks[:k], naive[:k], "other", shape="square", size=6),
            Points(ks[:k], s2[:k], "e", size=7),
            tag("e'e / n", "below left", (k - 0.2, naive[k - 1] - 0.03), "other", bold=True),
            tag("s² = e'e / (n − k)", "above", (k / 2, 1.03), "e", bold=True),
            rule(k, [0, 1.3]),
            Handle(k, naive[k - 1], "other", controls=("k", ""), name="The number of coefficients"),
        ]
        x = Axis(0, 2.0 * n + 6, "e'e / σ²")
        spread: list[Mark] = [
            Text(x.high / 2, 0.12, "e", key="none", text="e'e = 0 in every sample")
        ]
        top = 0.26
        if df:
            grid = np.linspace(0.05, x.high, 160)
            bars, curve = histogram(sums[k - 1], x, "e"), chi_squared_density(grid, df)
            top = max(top, 1.08 * np.max(bars.y))
            flank = np.searchsorted(grid, df + 1)
            name = tag(f"χ²({df})", "above right", (grid[flank], curve[flank]), "ink", bold=True)
            spread = [bars, Line(grid, curve, width=1.5, key="χ²"), name]
        spread += [rule(n, [0, top], dashed=True), tag("n", "below right", (n, top), "muted")]
        panels = [
            Panel(
                "Two estimates of σ² = 1",
                Axis(0, n + 1, "coefficients, k"),
                Axis(-0.05, 1.3, "average over the samples"),
                averages,
                hint="drag the dot",
            ),
            Panel("The residual sum of squares", x, Axis(0, top, "density"), spread),
        ]
        message = (
            f"With k = n = {n} the fit is perfect in every sample. e'e / n says that σ² is 0, and "
            "s² is 0 / 0: the residuals hold no information on σ²."
        )
        if df:
            message = (
                f"Of their {n} dimensions, the residuals keep n − k = {df}. Over {SAMPLES:,} "
                f"samples, e'e / n averages {fixed(naive[k - 1], 2)}, while "
                f"s² = e'e / {df} averages {fixed(s2[k - 1], 2)}. The true σ² is 1."
            )
        rows = [
            ("e'e", str(df), fixed(sums[k - 1].mean())),
            ("e'e / n", fixed(df / n), fixed(naive[k - 1])),
            ("s²", "1" if df else UNDEFINED, fixed(s2[k - 1])),
        ]
        return Scene(panels, message, [Table("", ("", "expected", "average"), rows)])
