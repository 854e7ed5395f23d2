"""A coefficient depends on what else is in the model."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import lru_cache

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.core.inference import limits
from ols_widgets.core.summary import goodness, r_squared
from ols_widgets.drawing.scene import Axis, Line, Mark, Panel, Points, Scene, rule, tag
from ols_widgets.errors import DataError
from ols_widgets.lessons import variants
from ols_widgets.model.columns import Name, Names
from ols_widgets.model.design import is_formula
from ols_widgets.names import among_xs, free_name
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values
from ols_widgets.widgets.controls import Group
from ols_widgets.widgets.models import Given

EXAMPLE = ("bank_wages", "LOGSAL", ["EDUC", "LOGSALBEGIN", "GENDER", "MINORITY", "PREVEXP"])


class SelectVariables(Explorer):
    """Switch variables in and out. `on` names those that start in the model (default: all).

    Each toggle is in `controls` under its variable's name. `fit` is None while the choice is
    empty or collinear. Every model uses the rows that have all of the variables.
    """

    def __init__(
        self,
        data: Given = None,
        y: Name | None = None,
        xs: Names | None = None,
        on: str | Iterable[str] | None = None,
    ) -> None:
        self._all = d = models.columns(data, y, xs, EXAMPLE)
        on = ["EDUC"] if on is None and data is None and xs is None and not is_formula(y) else on
        wanted = [on] if isinstance(on, str) else d.terms if on is None else on
        chosen = [among_xs(name, d.terms) for name in wanted]
        self._terms: dict[str, tuple[int, ...]] = {"constant": (0,)}
        switches = {"constant": controls.toggle("constant", True)}
        for name, columns in d.terms.items():
            key = free_name(name, ["constant", "plot", "reset"], "_")
            self._terms[key], switches[key] = columns, controls.toggle(name, name in chosen)
        self._model = lru_cache(4)(lambda keep: variants.subset(d.X, d.y, d.names, d.sample, keep))
        self._row_name = models.row_names(d.sample)
        self._spread = d.X.std(axis=0)
        self._simple = np.full((3, len(d.names)), np.nan)
        for columns in d.terms.values():
            with suppress(DataError):
                self._simple[:, columns] = self._estimates((0, *columns))[:, columns]
        self._raw_slopes = variants.simple_slopes(d.X, d.y)
        self._shown: list[tuple[int, ...]] = []  # the previous and the latest model that had a fit
        self.fit: Fit | None = None
        plot = controls.column_menu("Added variable", d.names, 1, first=1)
        effects = self._simple[:, 1:] * self._spread[1:]
        label = "b × the s.d. of its variable"
        self._effects = Axis.around(label, 0, effects, margin=0.14)
        groups = [
            Group("In the model", list(switches)[1:]),
            Group("", ["plot"]),
            Group("In the model", ["constant"], folded=True),
        ]
        super().__init__(switches | {"plot": plot}, groups)

    def idle(self, values: Values) -> Collection[str]:
        return ["plot"] if len(self._all.names) == 2 else []

    def _estimates(self, keep: tuple[int, ...]) -> Array:
        """b, and its lower and upper limit, for every column; NaN for those left out."""
        estimates = np.full((3, len(self._all.names)), np.nan)
        if keep:
            estimates[:, keep] = self._model(keep).b, *limits(self._model(keep)).T
        return estimates

    def reset(self) -> None:
        self._shown = []
        super().reset()

    def draw(self, values: Values) -> Scene:
        d, j, self.fit = self._all, values["plot"], None
        keep = tuple(i for key, columns in self._terms.items() if values[key] for i in columns)
        if not keep:
            raise DataError("The model is empty, so ŷ = 0 and e = y. Switch something on.")
        self.fit = fit = self._model(keep)
        if keep not in self._shown[-1:]:
            self._shown = [*self._shown[-1:], keep]
        before = self._shown[0] if len(self._shown) == 2 else ()
        now, then = self._estimates(keep), self._estimates(before)[0]
        own = next(columns for columns in d.terms.values() if j in columns)  # They enter together.
        added = variants.added_variable(d.X, d.y, j, sorted({*keep, *own} - {j}))
        held = [d.names[i] for i in keep if i and i not in own]
        rest = " and ".join(held) if len(held) < 3 else f"{len(held)} other columns"

        message = self._sentence(j, added.slope, j in keep, rest)
        message += "".join(f" {share.label} is {fixed(share.value)}." for share in r_squared(fit))
        rows = [
            (name, *_cells(now[:, i]), _cell(then[i]), _cell(self._simple[0, i]))
            for i, name in enumerate(d.names)
        ]
        tables = [
            Table("Coefficients", ("", "b", "95% interval", "previous", "on its own"), rows),
            _quality(fit, self._model(before) if before else None),
        ]
        panels = [
            self._added(added, j, rest or "its other levels" * (len(own) > 1), 0 in keep),
            self._coefficients(now),
        ]
        height = max(320, 60 + 17 * len(d.names))
        return Scene(panels, message, tables, fit.notes, height=height, row_name=self._row_name)

    def _sentence(self, j: int, slope: float, is_in: bool, rest: str) -> str:
        name, alone = self._all.names[j], self._simple[0, j]
        if np.isnan(slope):
            return f"{name} is a combination of the columns in the model, so it can add nothing."
        digits = 2 if abs(slope) < 0.1 else 3
        start = f"{name} has" if is_in else f"If added, {name} would have"
        start += f" a coefficient of {number(slope, digits)}"
        if not rest:
            return f"{start} with no other variable held fixed."
        return f"{start} with {rest} held fixed, against {number(alone, digits)} on its own."

    def _added(self, added: variants.AddedVariable, j: int, rest: str, has_ones: bool) -> Panel:
        """With their means put back, the points start from the raw scatter and stay near it."""
        d, raw = self._all, (self._all.X[:, j], self._all.y)
        means = np.array([values.mean() for values in raw])
        centre = means if has_ones else np.zeros(2)
        net = added.x + centre[0], added.y + centre[1]
        x, y = (
            Axis.around(name, before, margin=0.16).holding(
                after, label=name + ", net of the rest" * bool(rest)
            )
            for name, before, after in zip((d.names[j], d.sample.y_name), raw, net, strict=True)
        )

        def line(through: Array, slope: float, at: Array | float) -> Array:
            return np.array([at, through[1] + slope * (at - through[0])])

        alone, has_moved = self._raw_slopes[j], bool(rest) or not has_ones
        marks: list[Mark] = [
            Points(*raw, "muted", size=3, opacity=0.25 * has_moved, key="raw"),
            Line.at(line(means, alone, x.ends), width=1, dashed=True, opacity=1.0 * has_moved),
            Points(*net, "y", size=4.5, opacity=0.6, key="observations", rows=np.arange(len(d.y))),
            Line.at(line(centre, added.slope, x.ends), "fit", width=2.5, key="fit"),
        ]
        slope, end = f"slope {number(added.slope, 3)}", line(centre, added.slope, x.at(0.76))
        marks.append(tag(slope, "below right", end, "fit", bold=True))
        if has_moved:
            end = line(means, alone, x.at(0.14))
            marks.append(tag(f"at first {number(alone, 3)}", "below right", end, "muted"))
        title = f"Holding fixed {rest}" if rest else "Holding nothing fixed"
        return Panel(title, x, y, marks, share=1.25)

    def _coefficients(self, now: Array) -> Panel:
        """A variable that is out waits unseen at its slope on its own, and slides in from there."""
        d, spread = self._all, self._spread
        x = self._effects.holding(now[:, 1:] * spread[1:])
        levels = len(d.names) - 1 - np.arange(len(d.names))
        alone = self._simple[0] * spread
        marks: list[Mark] = [rule(0, [-1, len(levels)])]
        for j in range(1, len(d.names)):
            level, shown = levels[j], float(not np.isnan(now[0, j]))
            b, low, high = (now if shown else self._simple)[:, j] * spread[j]
            marks += [
                Line([alone[j], b], level, "muted", width=1, dashed=True, key=f"from {j}"),
                Line([low, high], level, "fit", width=2.5, opacity=shown, key=f"interval {j}"),
                Points(b, level, "fit", size=9, opacity=shown, key=f"estimate {j}"),
            ]
            if shown and len(levels) < 11:
                marks.append(
                    tag(f"b = {number(now[0, j], 3)}", "above", (b, level), "fit", key=f"b {j}")
                )
        marks.append(Points(alone[1:], levels[1:], shape="ring", size=10, label="on its own"))
        up = Axis(-0.5, len(levels) - 1.1, names=d.names[:0:-1])
        return Panel("Estimates, with 95% intervals", x, up, marks)


def _cell(value: float) -> str:
    return "" if np.isnan(value) else number(value, 3)


def _cells(estimate: Array) -> tuple[str, str]:
    b, low, high = estimate
    return ("out", "") if np.isnan(b) else (number(b, 3), f"{number(low, 3)} to {number(high, 3)}")


def _quality(*fits: Fit | None) -> Table:
    shown = [
        {label: fixed(value) for _, label, value in goodness(f)} | {"s": number(f.s, 3)}
        for f in fits
        if f
    ]
    names = dict.fromkeys(name for figures in shown for name in figures)
    rows = [(name, *(figures.get(name, "") for figures in shown)) for name in names]
    return Table("Fit", ("", "now", "previous")[: len(shown) + 1], rows)
