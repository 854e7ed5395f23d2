"""A coefficient depends on what else is in the model."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import lru_cache

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.core.inference import limits
from ols_widgets.core.summary import goodness, r_squared
from ols_widgets.drawing.scene import Axis, Line, Panel, Points, Scene, rule, segments
from ols_widgets.errors import DataError
from ols_widgets.lessons import variants
from ols_widgets.model.columns import Data, Name, Names
from ols_widgets.names import free_name, listing, plain
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values

EXAMPLE = ("bank_wages", "LOGSAL", ["EDUC", "LOGSALBEGIN", "GENDER", "MINORITY", "PREVEXP"])


class SelectVariables(Explorer):
    """Switch variables in and out. `on` names those that start in the model (default: all).

    Each toggle is in `controls` under its variable's name. `fit` is None while the choice is
    empty or collinear. Every model uses the rows that have all of the variables.
    """

    def __init__(
        self,
        data: Data | None = None,
        y: Name | None = None,
        xs: Names | None = None,
        on: str | Iterable[str] | None = None,
    ) -> None:
        self._all = d = models.columns(data, y, xs, EXAMPLE)
        on = ["EDUC"] if on is None and data is None and xs is None else on
        wanted = [on] if isinstance(on, str) else d.terms if on is None else on
        chosen = [_term(name, d.terms) for name in wanted]
        self._terms: dict[str, tuple[int, ...]] = {"constant": (0,)}
        switches = {"constant": controls.toggle("constant", True)}
        for name, columns in d.terms.items():
            key = free_name(name, ["constant", "plot", "reset"], "_")
            self._terms[key], switches[key] = columns, controls.toggle(name, name in chosen)
        self._model = lru_cache(4)(lambda keep: variants.subset(d.X, d.y, d.names, d.sample, keep))
        self._spread = d.X.std(axis=0)
        self._simple = np.full((3, len(d.names)), np.nan)
        for columns in d.terms.values():
            with suppress(DataError):
                self._simple[:, columns] = self._estimates((0, *columns))[:, columns]
        self._shown: list[tuple[int, ...]] = []  # the previous and the latest model that had a fit
        self.fit: Fit | None = None
        plot = controls.column_menu("Added variable", d.names, 1, first=1)
        super().__init__(switches | {"plot": plot})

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
        added = variants.added_variable(d.X, d.y, j, [i for i in keep if i != j])

        name, simple = d.names[j], self._simple[0]
        held = [d.names[i] for i in keep if i not in (0, j)]
        rest = ", ".join(held) if len(held) < 5 else f"{len(held)} other columns"
        digits = 2 if abs(added.slope) < 0.1 else 3
        message = f"{name} has" if j in keep else f"If added, {name} would have"
        message += f" a coefficient of {number(added.slope, digits)}"
        if np.isnan(added.slope):
            message = f"{name} is a combination of the columns in the model, so it can add nothing."
        elif rest:
            message += f" with {rest} held fixed, against {number(simple[j], digits)} on its own."
        else:
            message += " with no other variable held fixed."
        message += "".join(f" {share.label} is {fixed(share.value)}." for share in r_squared(fit))
        rows = [
            (d.names[i], *_cells(now[:, i]), _cell(then[i]), _cell(simple[i]))
            for i in range(len(d.names))
        ]
        header = ("", "b", "95% interval", "previous", "on its own")
        tables = [
            Table("Coefficients", header, rows),
            _quality(fit, self._model(before) if before else None),
        ]
        panels = [self._coefficients(now, then), self._added(added, j)]
        return Scene(panels, message, tables, fit.notes, height=max(270, 80 + 24 * len(d.names)))

    def _coefficients(self, now: Array, then: Array) -> Panel:
        d = self._all
        now, then, simple = (part[..., 1:] * self._spread[1:] for part in (now, then, self._simple))
        y_range = np.nanmax(np.abs(simple), initial=0)
        x = Axis.around(f"change in {d.sample.y_name} per s.d.", -y_range / 3, y_range, simple, now)
        at = np.arange(len(then))[::-1]
        marks = [
            rule(0, [-1, len(at)]),
            segments(now[1], at, now[2], at, "fit"),
            Points(now[0], at, "fit", size=8, label="now"),
            Points(then, at - 0.22, "other", shape="square", size=6, label="previous"),
            Points(simple[0], at + 0.22, "ink", shape="ring", size=7, label="on its own"),
        ]
        return Panel(
            "Coefficients and 95% intervals",
            x,
            Axis(-0.6, len(at) - 0.4, names=d.names[:0:-1]),
            marks,
        )

    def _added(self, added: variants.AddedVariable, j: int) -> Panel:
        d = self._all
        x, y = (
            Axis.around(f"{name}, net of the others", net, np.ptp(raw) * np.array([-0.7, 0.7]))
            for name, raw, net in (
                (d.names[j], d.X[:, j], added.x),
                (d.sample.y_name, d.y, added.y),
            )
        )
        marks = [
            Points(added.x, added.y, "y", size=4, opacity=0.55, label="observations"),
            Line(x.ends, added.slope * x.ends, "fit", label=f"slope {number(added.slope, 3)}"),
        ]
        return Panel("Added-variable plot", x, y, marks)


def _term(name: object, terms: Collection[str]) -> str:
    """The x with exactly this name, or else the only one that has it in another letter case."""
    found = [term for term in terms if term == str(name)]
    found = found or [term for term in terms if plain(term) == plain(name)]
    if not found:
        raise DataError(f"{name!r} is not among the xs: {', '.join(terms)}.")
    if len(found) > 1:
        raise DataError(f"{name!r} could mean {listing(found)}. Type it exactly.")
    return found[0]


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
