"""R² is the squared cosine of an angle, and even junk narrows that angle."""

from dataclasses import replace

import numpy as np

from ols_widgets.core.fit import Fit
from ols_widgets.core.threads import one_thread
from ols_widgets.drawing import vectors
from ols_widgets.drawing.scene import Axis, Handle, Line, Panel, Points, Scene, Text, rule, tag
from ols_widgets.errors import DataError
from ols_widgets.lessons.junk import Nested, noise, with_junk
from ols_widgets.model.columns import Name, Names
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values
from ols_widgets.widgets.models import Given

# A seed that nobody would type, or the junk would repeat data that were themselves simulated.
PRIVATE_SEED = 0x6A756E6B_9E3779B9


class RSquared(Explorer):
    """Add columns of random numbers to the model, or switch off its constant."""

    def __init__(self, data: Given = None, y: Name | None = None, xs: Names | None = None) -> None:
        self._base = base = models.model(data, y, xs, models.BANK)
        if np.isnan(base.r2_adjusted):
            raise DataError(" ".join(["This widget needs R² and adjusted R².", *base.notes]))
        most = min(base.n - base.k - 1, 120, max(1_000_000 // base.n, 5))
        self._junk = noise(most, base.n, 0 if data is None else PRIVATE_SEED)
        starts = {on: with_junk(base, self._junk[:, :0], on) for on in (True, False)}
        self._notes = {on: fit.notes for on, fit in starts.items()}
        with one_thread():
            self._nested = {on: Nested(fit, self._junk) for on, fit in starts.items()}
        junk = controls.slider("Junk columns", 0, 0, most, 1)
        super().__init__({"junk": junk, "constant": controls.toggle("constant", True)})

    @property
    def fit(self) -> Fit:
        """The model on screen."""
        junk = self._junk[:, : self.values["junk"]]
        return with_junk(self._base, junk, self.values["constant"])

    def draw(self, values: Values) -> Scene:
        count, constant = values["junk"], values["constant"]
        path = self._nested[constant]
        corners, angle = path.triangle(count)
        r2 = fixed(path.r2[count], 3 if constant else 4)
        if constant:
            adjusted = fixed(path.r2_adjusted[count])
            message = f"R² = cos²({fixed(angle, 1)}°) = {r2}, and adjusted R² is {adjusted}."
            if count:
                message += (
                    f" Without the {count} column{'s' * (count > 1)} of noise they were "
                    f"{fixed(path.r2[0])} and {fixed(path.r2_adjusted[0])}."
                )
        else:
            parts = number(path.explained_ss[count] + path.residual_ss[count], 5)
            message = (
                f"Without a constant, e need not sum to zero. Here SSE + SSR = {parts} and SST = "
                f"{number(path.total_ss, 5)}. R² (book) is {r2} and R² (uncentred) is "
                f"{fixed(path.r2_uncentered[count], 4)}."
            )
        names = ("Ny", "NXb", "e" if constant else "Ne")
        shape = vectors.triangle(f"φ = {fixed(angle, 1)}°", corners, names, "φ")
        turn = np.linspace(0, np.pi / 2, 30)
        scale = [
            Line(np.cos(turn), np.sin(turn), "muted", width=1, dashed=True, opacity=0.6),
            Text(0.08, 0.92, "muted", text="R² = 0"),
            tag("R² = 1", "below", (1.03, 0), "muted"),
        ]
        shape = replace(shape, marks=[*scale[: 3 if constant else 1], *shape.marks])
        sums = path.explained_ss[count], path.residual_ss[count]
        row = ("Sum of squares", *(number(value, 5) for value in (*sums, sum(sums), path.total_ss)))
        header = ("", "explained, SSE", "residual, SSR", "their sum", "total, SST")
        panels = [shape, _curves(path, count, constant)]
        return Scene(panels, message, [Table("", header, [row])], self._notes[constant])


def _curves(path: Nested, count: int, constant: bool) -> Panel:
    """The curves are drawn only as far as the junk that is in, so that they give nothing away."""
    names = ("R²", "adjusted R²") if constant else ("R² (book)", "R² (uncentred)")
    first, second = path.r2, path.r2_adjusted if constant else path.r2_uncentered
    so_far = np.minimum(np.arange(len(first)), count)
    x = Axis.around("junk columns", 0, len(first) - 1, margin=0.04)
    y = Axis.around("", first, second, margin=0.25)
    lowest_nearby = second[max(count - len(first) // 5, 0) : count + 1].min()
    marks = [
        rule(x.ends, first[0]),
        Line(so_far, first[so_far], "fit", width=2.5, key="R²"),
        Line(so_far, second[so_far], "other", dashed=True, key="the other"),
        Points(count, second[count], "other", shape="square", size=7),
        tag(names[0], "above", (count, first[count] + y.span / 50), "fit", bold=True),
        tag(names[1], "below", (count, lowest_nearby - y.span / 100), "other", bold=True),
        Handle(
            count, first[count], "fit", controls=("junk", ""), name="The number of junk columns"
        ),
    ]
    return Panel("As junk is added", x, y, marks, hint="drag the dot")
