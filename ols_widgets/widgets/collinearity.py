"""As two regressors turn towards each other, b grows uncertain while ŷ does not."""

import numpy as np

from ols_widgets.core.distributions import joint_radius
from ols_widgets.drawing.scene import (
    Arrow,
    Axis,
    Handle,
    Line,
    Mark,
    Panel,
    Points,
    Scene,
    tag,
)
from ols_widgets.lessons.covariances import ellipse, variances
from ols_widgets.lessons.turning import MEAN, Turning, correlation_at
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls
from ols_widgets.widgets.base import Explorer, Values

SAMPLES, TIP = 300, "the tip of x₂"
COMBINATIONS = {"b₁": (1, 0), "b₂": (0, 1), "b₁ + b₂": (1, 1), "b₁ − b₂": (1, -1)}


class Collinearity(Explorer):
    """Fit the same simulated samples on two regressors with a correlation of your choosing."""

    def __init__(self) -> None:
        super().__init__(
            {
                "correlation": controls.slider("Correlation", 0.0, 0, 0.98, 0.01),
                "n": controls.slider("Rows, n", 50, 25, 1000, 25),
                "again": controls.button("Draw again"),
            }
        )

    def meaning(self, asked: Values) -> Values:
        if TIP not in asked:
            return asked
        wanted = correlation_at(asked[TIP])
        return {"correlation": controls.nearest(self.controls["correlation"], wanted)}

    def draw(self, values: Values) -> Scene:
        world = Turning(values["correlation"], values["n"], SAMPLES, values["again"])
        C = np.array(list(COMBINATIONS.values()), float).T
        theory, seen = np.sqrt(variances(world.covariance, C)), (C.T @ world.b).std(axis=1, ddof=1)
        message = (
            f"At a correlation of {fixed(values['correlation'], 2)}, the VIF is "
            f"{number(world.vif, 3)}. The standard deviation is {number(theory[0], 2)} "
            f"for each coefficient, and {number(theory[2], 2)} for their sum."
        )
        if values["correlation"]:
            message += " The turn has moved no ŷ."
        rows = [
            (name, number(sd, 3), number(found, 3))
            for name, sd, found in zip(COMBINATIONS, theory, seen, strict=True)
        ]
        table = Table("Standard deviations", ("", "by (3.19)", f"over {SAMPLES} samples"), rows)
        return Scene([_plane(world), _cloud(world)], message, [table], row_name=_sample)


def _sample(i: int) -> str:
    return f"sample {i + 1}"


def _plane(world: Turning) -> Panel:
    marks: list[Mark] = [
        Points.at(world.fitted, "fit", size=3.5, opacity=0.5, rows=range(SAMPLES), key="ŷ"),
        tag("ŷ, a dot per sample", "above", (MEAN[0], world.fitted[1].max()), "fit", bold=True),
    ]
    for name, side, tip in zip(("x₁", "x₂"), ("below", "above"), world.X.T, strict=True):
        marks.append(Arrow([0, tip[0]], [0, tip[1]], "other", width=2.5, key=name))
        marks.append(tag(name, f"{side} left", tip, "other", bold=True))
    marks.append(Handle.at(world.X[:, 1], "other", controls=("", TIP), name="The regressor x₂"))
    across, up = (
        Axis(-0.1, 2.3).holding(world.fitted[0]),
        Axis(-0.95, 0.95).holding(world.fitted[1]),
    )
    return Panel("The plane of x₁ and x₂", across, up, marks, 1, bare=True, hint="drag the dot")


def _cloud(world: Turning) -> Panel:
    ring = ellipse(world.covariance, joint_radius(0.95, 10**9)) + world.beta[:, None, None]
    x, y = (Axis(-1.5, 3.2, name).holding(world.b) for name in ("b₁", "b₂"))
    marks = [
        Points.at(world.b, "fit", size=3.5, opacity=0.5, rows=range(SAMPLES), key="b"),
        Line.at(ring, width=1.5, key="ellipse"),
        Points.at(world.beta, shape="square", size=7),
        tag("95% in theory", "above right", ring[:, 0, ring.sum(axis=0).argmax()], "ink"),
    ]
    return Panel("The same samples' b", x, y, marks, aspect=1)
