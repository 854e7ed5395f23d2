"""b varies from sample to sample, and each result of section 3.1.4 leans on its own assumptions."""

import math
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.distributions import joint_radius, normal_density
from ols_widgets.drawing.scene import (
    Axis,
    Line,
    Mark,
    Panel,
    Points,
    Scene,
    histogram,
    segments,
    tag,
)
from ols_widgets.lessons import simulation
from ols_widgets.lessons.covariances import ellipse
from ols_widgets.lessons.simulation import Experiment, Replications
from ols_widgets.model.columns import Name, Names
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values
from ols_widgets.widgets.controls import Group
from ols_widgets.widgets.models import Given

MOST_ROWS, INTERVALS, DOTS = 500, 30, 1000
FAULTS = {
    "none": ("nothing", "All seven assumptions hold."),
    "mean": ("zero mean (2)", "A common mean in ε goes into the constant."),
    "heteroskedastic": ("equal variances (3)", "ε varies more where x is extreme."),
    "correlated": ("no correlation (4)", "Rows with similar x have similar ε."),
    "omitted": ("the model (6): omit a variable", "A variable that moves with x is left out."),
    "heavy": ("normality (7): heavy tails", "ε is mostly small, and now and then huge."),
}
GROUPS = [
    Group("The world", ["fault", "n"]),
    Group("The simulation", ["samples", "again", "robust"]),
    Group("The coefficients to watch", ["x", "other"], folded=True),
]


class Sampling(Explorer):
    """Draw y = Xβ + ε again and again, with the data's X, and their b and s as the true β and σ."""

    def __init__(self, data: Given = None, y: Name | None = None, xs: Names | None = None) -> None:
        self.fit = fit = models.noisy_model(data, y, xs, models.BANK)
        rows = lru_cache(8)(lambda n: simulation.fewer_rows(fit, n))
        self._experiment = lru_cache(6)(lambda n, *settings: Experiment(rows(n), fit.s, *settings))
        most = min(fit.n, MOST_ROWS)
        sizes = [*(n for n in (10, 25, 100) if fit.k + 1 < n < most), most]
        settings = {
            "fault": controls.menu("Break", [(name, key) for key, (name, _) in FAULTS.items()]),
            "samples": controls.slider("Samples", 2000, 100, 10_000, 100),
            "x": controls.column_menu("Slope of", fit.names, 1, first=1),
            "other": controls.column_menu("Paired with", fit.names, 0),
            "n": controls.menu("Rows, n", sizes, len(sizes) - 1),
            "again": controls.button("Draw again"),
            "robust": controls.toggle("robust", False),
        }
        super().__init__(settings, GROUPS)

    def idle(self, values: Values) -> Collection[str]:
        only_choice = ["n"] if len(self.controls["n"].options) == 1 else []
        return only_choice + (["x", "other"] if self.fit.k == 2 else [])

    def draw(self, values: Values) -> Scene:
        j, beta, names, notes = int(values["x"]), self.fit.b, self.fit.names, list(self.fit.notes)
        pair = [j, int(values["other"])]
        if values["other"] == j:
            pair[1] = 0
            notes.append(f"{names[j]} cannot be paired with itself, so the constant is shown.")
        world = self._experiment(values["n"], values["fault"], j, values["robust"])
        run = world.run(values["samples"], values["again"])
        b = beta[:, None] + run.errors
        x, y = (
            Axis.around(f"b, {names[i]}", beta[i] + world.sd[i] * np.array([-6, 6])) for i in pair
        )
        ring = ellipse(world.covariance[np.ix_(pair, pair)], joint_radius(0.95, 10**9))
        ring += beta[pair, None, None]
        dots = b[pair, :DOTS]
        cloud = [
            Points.at(dots, "fit", size=3.5, opacity=0.5, rows=range(dots.shape[1]), key="b"),
            Line.at(ring, width=1.5, key="ellipse"),
            Points.at(beta[pair], shape="square", size=7),
            tag("β", "right", beta[pair], "ink", bold=True),
            tag("95% in theory", "above", ring[:, 0, ring[1].argmax()], "ink"),
        ]
        title = "A dot per sample" + f", for the first {DOTS:,}" * (values["samples"] > DOTS)
        panels = [
            Panel(title, x, y, cloud),
            _histogram(b[j], beta[j], world.sd[j], x),
            _intervals(world, run, j, beta[j], x),
        ]
        kind = "robust 95%" if world.is_robust else "95%"
        message = (
            f"{_diagnosis(world, j, names[j])} Over {values['samples']:,} samples it averages "
            f"{number(b[j].mean(), 3)} against β = {number(beta[j], 3)}, and "
            f"{fixed(100 * world.coverage(run, j), 1)}% of the {kind} intervals cover β."
        )
        rows = [row for i in pair for row in _results(world, run, i, beta[i], names[i])]
        off = world.expected_s2 / world.sigma**2 - 1
        rows.append(_row("mean of s²", world.sigma**2, run.s2.mean(), _chance(run.s2), off))
        table = Table("", ("", "theory", "samples", "± by chance", "in truth"), rows)
        return Scene(panels, message, [table], notes, row_name=lambda i: f"sample {i + 1}")


def _diagnosis(world: Experiment, j: int, name: str) -> str:
    """What is broken, and what that does to the slope, from its exact mean and variance."""
    cause = FAULTS[world.fault][1]
    if world.fault == "heteroskedastic" and world.is_dummy:
        cause = "ε varies more in one group than in the other."
    ratio = world.true_sd[j] / world.sd[j]
    spread = "(3.19) gives its variance"
    if abs(ratio - 1) > 1e-9:
        spread = f"its s.d. is {fixed(ratio, 2)} times what (3.19) gives"
    return f"{cause} The slope of {name} is {'' if world.bias[j] else 'un'}biased, and {spread}."


def _chance(values: Array) -> float:
    """Two standard errors of the mean of these values."""
    return 2 * float(values.std(ddof=1)) / math.sqrt(len(values))


def _row(name: str, theory: float, seen: float, chance: float, off: float) -> Sequence[str]:
    """`off` is by what share the theory is wrong. It is worked out, so no draw can change it."""
    verdict = "✓ holds" if abs(off) < 1e-9 else "≈ not exact" if abs(off) < 0.02 else "✗ fails"
    return name, number(theory), number(seen), number(chance, 2), verdict


def _results(
    world: Experiment, run: Replications, j: int, beta: float, name: str
) -> list[Sequence[str]]:
    errors, sd, seen = run.errors[j], world.sd[j], run.errors[j].std(ddof=1)
    is_exact = world.fault in ("none", "mean") and not (world.bias[j] or world.is_robust)
    missed = 0.0 if is_exact else max(abs(world.expected_coverage(j) - 0.95), 1e-6)
    cover_chance = 2 * math.sqrt(0.95 * 0.05 / len(errors))
    sd_chance = _chance((errors - errors.mean()) ** 2) / (2 * seen)
    mean = beta + errors.mean()
    return [
        _row(f"{name}: mean of b, (3.18)", beta, mean, _chance(errors), world.bias[j] / sd),
        _row(f"{name}: s.d. of b, (3.19)", sd, seen, sd_chance, world.true_sd[j] / sd - 1),
        _row(f"{name}: coverage", 0.95, world.coverage(run, j), cover_chance, missed),
    ]


def _histogram(b: Array, beta: float, sd: float, x: Axis) -> Panel:
    grid = np.linspace(x.low, x.high, 97)
    curve, bars = normal_density(grid - beta, sd), histogram(b, x, "fit", key="bars")
    marks: list[Mark] = [
        bars,
        Line(grid, curve, width=1.5),
        tag("theory", "left", (beta - sd, curve.max() * 0.75), "ink"),
    ]
    if beyond := np.count_nonzero((b < x.low) | (b > x.high)):
        marks.append(tag(f"{beyond} beyond the axis", "below left", (x.high, curve.max()), "muted"))
    up = Axis(0, max(1.4 * curve.max(), 1.05 * np.max(bars.y)), "density", names=())
    return Panel("All the slopes", Axis(x.low, x.high), up, marks)


def _intervals(world: Experiment, run: Replications, j: int, beta: float, x: Axis) -> Panel:
    errors, margins = run.errors[j, :INTERVALS], world.margins(run, j)[:INTERVALS]
    rows, misses = np.arange(INTERVALS), abs(errors) > margins
    low, high = beta + errors - margins, beta + errors + margins
    left, right = (np.where(misses, end, np.nan) for end in (low, high))
    marks = [
        segments(low, rows, high, rows, "muted", width=1, rows=rows),
        segments(left, rows, right, rows, "other", width=2.5, label="misses β"),
        Line([beta, beta], [-1, INTERVALS], width=1),
    ]
    return Panel(f"The first {INTERVALS} intervals", x, Axis(-1, INTERVALS, "sample", ()), marks)
