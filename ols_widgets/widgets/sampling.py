"""b varies from sample to sample, and each result of section 3.1.4 leans on its own assumptions."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ols_widgets.core.distributions import joint_radius, normal_density
from ols_widgets.drawing.scene import Axis, Line, Panel, Points, Scene, histogram, rule, segments
from ols_widgets.lessons import simulation
from ols_widgets.lessons.covariances import ellipse
from ols_widgets.lessons.simulation import Experiment, Replications
from ols_widgets.model.columns import Data, Name, Names
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values

MOST_ROWS = 500
_VARIANCE = "b stays unbiased, but (3.19) no longer gives its variance."
FAULTS = {
    "none": ("nothing", "All seven assumptions hold, and so does every result."),
    "mean": ("zero mean (2)", "A common mean in ε goes into the constant. The slopes survive."),
    "heteroskedastic": ("equal variances (3)", f"ε varies more where x is extreme. {_VARIANCE}"),
    "correlated": ("no correlation (4)", f"Rows with similar x have similar ε. {_VARIANCE}"),
    "omitted": (
        "the model (6): omit a variable",
        "A variable that moves with x is left out, so b is biased. Its variance is as before.",
    ),
    "heavy": (
        "normality (7): heavy tails",
        "The mean and variance of b need no normality. Its shape does, unless n is large.",
    ),
}


class Sampling(Explorer):
    """Draw y = Xβ + ε again and again, with the data's X, and their b and s as the true β and σ."""

    def __init__(
        self, data: Data | None = None, y: Name | None = None, xs: Names | None = None
    ) -> None:
        self.fit = fit = models.noisy_model(data, y, xs, models.BANK)
        rows = lru_cache(8)(lambda n: simulation.fewer_rows(fit, n))
        self._experiment = lru_cache(6)(lambda n, fault, j: Experiment(rows(n), fit.s, fault, j))
        most = min(fit.n, MOST_ROWS)
        sizes = [*(n for n in (10, 25, 100) if fit.k + 1 < n < most), most]
        super().__init__(
            {
                "fault": controls.menu("Break", [(name, key) for key, (name, _) in FAULTS.items()]),
                "samples": controls.slider("Samples", 2000, 100, 10_000, 100),
                "x": controls.column_menu("Slope of", fit.names, 1, first=1),
                "other": controls.column_menu("Paired with", fit.names, 0),
                "n": controls.menu("Rows, n", sizes, len(sizes) - 1),
                "again": controls.button("Draw again"),
            }
        )

    def follow(self, name: str, values: Values) -> Values:
        return {"other": 0} if values["other"] == values["x"] else {}

    def draw(self, values: Values) -> Scene:
        j, other = int(values["x"]), int(values["other"])
        pair = [j, other]
        world = self._experiment(values["n"], values["fault"], j)
        run = world.run(values["samples"], values["again"])
        beta, names = self.fit.b, self.fit.names
        b = beta[:, None] + run.errors
        x, y = (
            Axis.around(f"b, {names[i]}", beta[i] + world.sd[i] * np.array([-6, 6])) for i in pair
        )
        ring = ellipse(world.covariance[np.ix_(pair, pair)], joint_radius(0.95, 10**9))
        cloud = [
            Points.at(b[pair], "fit", size=3, opacity=0.45, label="b"),
            Line.at(ring + beta[pair, None, None], "ink", width=1.5, label="95% in theory"),
            Points.at(beta[pair], "ink", shape="square", size=6, label="β"),
        ]
        panels = [Panel("One point per sample", x, y, cloud), _intervals(world, run, j, beta[j], x)]
        for i, axis in zip(pair, (x, y), strict=True):
            grid = np.linspace(axis.low, axis.high, 97)
            curve = normal_density(grid - beta[i], world.sd[i])
            marks = [
                histogram(b[i], axis, "fit", label="samples"),
                Line(grid, curve, "ink", width=1.5, label="theory"),
            ]
            panels.append(Panel(names[i], axis, Axis(0, 1.6 * curve.max(), "density"), marks))
        cover = world.coverage(run, j)
        message = (
            f"{FAULTS[values['fault']][1]} Over {values['samples']:,} samples, the slope of "
            f"{names[j]} averages {number(b[j].mean(), 3)} against β = {number(beta[j], 3)}, and "
            f"{fixed(100 * cover, 1)}% of the 95% intervals cover β."
        )
        rows = [row for i in pair for row in _results(world, run, i, beta[i], names[i])]
        off = world.expected_s2 / world.sigma**2 - 1
        rows.append(_row("mean of s²", world.sigma**2, run.s2.mean(), off))
        table = Table("", ("", "theory", "samples", "result"), rows)
        return Scene(panels, message, [table], self.fit.notes, height=205)


def _row(name: str, theory: float, seen: float, off: float) -> Sequence[str]:
    """`off` is by what share the result is wrong."""
    verdict = "✓ holds" if abs(off) < 1e-9 else "≈ nearly" if abs(off) < 0.02 else "✗ fails"
    return name, number(theory), number(seen), verdict


def _results(
    world: Experiment, run: Replications, j: int, beta: float, name: str
) -> list[Sequence[str]]:
    errors, sd, cover = run.errors[j], world.sd[j], world.coverage(run, j)
    exact = world.fault == "none" or (world.fault == "mean" and not world.bias[j])
    return [
        _row(f"{name}: mean of b, (3.18)", beta, beta + errors.mean(), world.bias[j] / sd),
        _row(f"{name}: s.d. of b, (3.19)", sd, errors.std(ddof=1), world.true_sd[j] / sd - 1),
        _row(f"{name}: coverage", 0.95, cover, 0 if exact else abs(cover - 0.95) + 1e-6),
    ]


def _intervals(world: Experiment, run: Replications, j: int, beta: float, x: Axis) -> Panel:
    errors, margins, at = run.errors[j, :40], world.margins(run, j)[:40], np.arange(1, 41)
    low, high, hit = beta + errors - margins, beta + errors + margins, abs(errors) <= margins
    marks = [
        segments(low[hit], at[hit], high[hit], at[hit], "muted", width=1, label="covers β"),
        segments(low[~hit], at[~hit], high[~hit], at[~hit], "other", width=2.5, label="misses"),
        rule(beta, [0, 41]),
    ]
    return Panel("The first 40 intervals", x, Axis(0, 41, "sample"), marks)
