"""F asks how far a claim moves the fit, against how far the fit is from y."""

from collections.abc import Collection

import numpy as np

from ols_widgets.core.distributions import critical_f, f_density
from ols_widgets.core.restrictions import FTest
from ols_widgets.drawing.layout import shorten
from ols_widgets.drawing.scene import (
    Arrow,
    Axis,
    Handle,
    Line,
    Mark,
    Panel,
    Points,
    Polygon,
    Scene,
    rule,
    tag,
)
from ols_widgets.drawing.vectors import path, right_angle
from ols_widgets.errors import DataError
from ols_widgets.lessons.restricted import Restricted
from ols_widgets.model.columns import Name, Names
from ols_widgets.names import free_name
from ols_widgets.tables import Table, number, p_equals
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values
from ols_widgets.widgets.controls import Group
from ols_widgets.widgets.models import Given

EXAMPLE = ("stackloss", "STACKLOSS", ["AIRFLOW", "WATERTEMP", "ACIDCONC"])
MOST_SHARE = 1.5


class Restrictions(Explorer):
    """Claim values for some coefficients, and test the claim. `test` is the F test on screen.

    Each term's toggle is in `controls` under its name. It opens on the claim that the last is 0.
    """

    test: FTest | None

    def __init__(self, data: Given = None, y: Name | None = None, xs: Names | None = None) -> None:
        self.fit = fit = models.noisy_model(data, y, xs, EXAMPLE)
        self._terms = {free_name(t.name, ["share", "reset"], "_"): t for t in fit.terms}
        switches = {
            key: controls.toggle(term.name, term is fit.terms[-1])
            for key, term in self._terms.items()
        }
        share = controls.slider("Claim, as a share of b", 0.0, 0, MOST_SHARE, 0.01)
        groups = [Group("Restrict", list(switches)), Group("", ["share"])]
        super().__init__(switches | {"share": share}, groups)

    def _columns(self, values: Values) -> list[int]:
        return [j for key, term in self._terms.items() if values[key] for j in term.columns]

    def idle(self, values: Values) -> Collection[str]:
        return () if self._columns(values) else ["share"]

    def draw(self, values: Values) -> Scene:
        fit, columns, self.test = self.fit, self._columns(values), None
        if not columns:
            raise DataError("Nothing is restricted, so the two fits are one. Switch something on.")
        claim = Restricted(fit, columns, values["share"])
        self.test = test = claim.test
        words = [
            f"{shorten(fit.names[j], 130)} = {number(value, 3)}"
            for j, value in zip(columns, claim.values, strict=True)
        ]
        claimed = ", ".join(words) if len(words) < 4 else f"{len(words)} restrictions"
        rise, least = number(test.extra_ss, 5), number(fit.residual_ss, 5)
        message = (
            f"With {claimed}, e'e rises by {rise}. F = ({rise} / {test.df[0]}) / ({least} / "
            f"{test.df[1]}) = {number(test.F, 3)} and {p_equals(test.p)}, so the claim is "
            f"{'' if test.p < 0.05 else 'not '}rejected at 5%."
        )
        rows = [
            (n, number(a), number(b)) for n, a, b in zip(fit.names, fit.b, claim.b, strict=True)
        ]
        rows.append(("e'e", least, number(claim.residual_ss, 5)))
        table = Table("The two fits", ("", "free", "restricted"), rows)
        panels = [_triangle(claim, values["share"]), _distribution(test)]
        return Scene(panels, message, [table], fit.notes)


def _triangle(claim: Restricted, share: float) -> Panel:
    """ŷ is at the origin and y above it. The restricted fit lies to the left while share < 1."""
    free, top, other = np.zeros(2), np.array([0.0, 1]), np.array([-claim.gap, 0])
    reach = max(claim.gap_at_zero, 0.8)
    across = Axis(-1.2 * reach, 0.75 * reach)
    inner, outer = ("right", "left") if claim.gap >= 0 else ("left", "right")
    marks: list[Mark] = [
        rule(across.ends, 0),
        Line.at(right_angle(free, other, top, 0.06), width=1, key="right angle"),
        Line.at(path(other, free), "fit", width=4, key="gap"),
        Arrow.at(path(other, top), "other", width=2.5, key="restricted e"),
        Arrow.at(path(free, top), "e", width=3, key="e"),
        Points.at(top, "y", size=9),
        Points.at(free, "fit", size=9),
        tag("y", "above", top, "y", bold=True),
        tag("e", inner, top / 2, "e", bold=True),
        tag("e₀", outer, (other + top) / 2, "other", bold=True),
        tag("ŷ", f"above {inner}", free, "fit", bold=True),
        tag("ŷ₀, restricted", "below", other - [0, 0.03], "other", bold=True),
    ]
    if claim.gap_at_zero:
        style = {"ways": [[claim.gap_at_zero, 0]], "values": [share], "name": "The restricted fit"}
        marks.append(Handle.at(other, "other", controls=["share"], **style))
    up = Axis(-0.22, 1.16)
    return Panel("The two fits, to scale", across, up, marks, 1, bare=True, hint="drag the dot")


def _distribution(test: FTest) -> Panel:
    critical = critical_f(0.95, *test.df)
    x, top = Axis(0, 2.5 * critical, "F"), 1.0
    grid = np.linspace(x.high / 400, x.high, 160)
    curve = f_density(grid, *test.df)
    top = max(top, 1.1 * curve.max()) if test.df[0] > 2 else top
    shown = min(test.F, x.high)
    beyond = np.linspace(max(shown, grid[0]), x.high, 80)
    heights = np.minimum(f_density(beyond, *test.df), top)
    words = f"F = {number(test.F, 3)}" + " →" * (shown < test.F)
    marks = [
        Polygon([beyond[0], *beyond, x.high], [0, *heights, 0], "other", opacity=0.35, key="tail"),
        Line(grid, curve, width=1.5, key="density"),
        rule(critical, [0, top], dashed=True),
        tag(f"5% lie beyond {number(critical, 3)}", "below right", (critical, top), "muted"),
        Line(shown, [0, 0.7 * top], "other", width=2.5, key="F"),
        tag(words, "above right", (shown, 0.7 * top), "other", bold=True),
    ]
    title = f"If the claim is true: F({test.df[0]}, {test.df[1]})"
    return Panel(title, x, Axis(0, top, "density"), marks)
