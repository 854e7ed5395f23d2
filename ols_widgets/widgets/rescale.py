"""Replacing X by XA changes b, and nothing that the model says about y."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.drawing.layout import shorten
from ols_widgets.drawing.products import (
    MOST_COLUMNS,
    BasisArrows,
    coefficient_product,
    data_product,
)
from ols_widgets.drawing.scene import Scene
from ols_widgets.errors import DataError
from ols_widgets.lessons import transforms
from ols_widgets.model.columns import Name, Names
from ols_widgets.names import free_name
from ols_widgets.tables import Table, fixed, number
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values
from ols_widgets.widgets.controls import Group
from ols_widgets.widgets.models import Given

EXAMPLE = ("bank_wages", "LOGSAL", ["EDUC", "SALBEGIN"])
THOUSANDS, OWN = "dollars to thousands", "your own"
STARTS = {
    "centre": transforms.centring,
    "standardise": transforms.standardising,
    "orthogonalise": transforms.orthogonalising,
}
# What is remembered: the user's own A before the sliders act, the two columns that are drawn as
# arrows, and whether a slider has undone the preset.
OWN_A, PLANE, HAS_LEFT = "the own A", "the plane shown", "has left the preset"
WINDOW = " The matrices show three columns: choose others with Column and Mix with."
_ENTRY = re.compile(r"A\[(\d+), ?(\d+)\]")
_TIP = re.compile(r"tip of (\d+), (across|up)")


class Rescale(Explorer):
    """Scale, shift and mix the columns of X, or set an entry of A, as in `set({"A[1,2]": 0.5})`.

    `original` is the fit on X, `A` the current matrix, and `fit` the fit on XA (None while A is
    singular). Each column's slider is in `controls` under the column's name.
    """

    fit: Fit | None

    def __init__(self, data: Given = None, y: Name | None = None, xs: Names | None = None) -> None:
        self.original = old = models.model(data, y, xs, EXAMPLE)
        self._starts = {name: make(old) for name, make in STARTS.items()}
        j = 1 + int(old.xtx.diagonal()[1:].argmax())
        other = j - 1 if j > 1 or old.k == 2 else 2
        thousands = THOUSANDS if data is None else f"{old.names[j]} in thousands"
        presets = [("none", "none"), (thousands, THOUSANDS), *((n, n) for n in (*STARTS, OWN))]
        settings = {
            "preset": controls.menu("Preset", presets, int(data is None)),
            "variable": controls.column_menu("Column", old.names, j, first=1),
            "shift": controls.slider("Shift by (s.d.)", 0.0, -5, 5, 0.1),
            "other": controls.column_menu("Mix with", old.names, other),
            "mix": controls.slider("Share mixed in", 0.0, 0, 1, 0.01),
        }
        memory: dict[str, Any] = {
            OWN_A: np.eye(old.k).tolist(),
            PLANE: _pair(j, other),
            HAS_LEFT: False,
        }
        self._keys = [free_name(name, [*settings, *memory, "reset"], "_") for name in old.names]
        scales = {
            key: controls.log_slider(f"{name} ×", 0.001 if data is None and i == j else 1.0)
            for i, (key, name) in enumerate(zip(self._keys, old.names, strict=True))
        }
        self._about = "The arrows' directions in the plane are true, but not their lengths."
        self._about += " The other columns are taken out of them, and of y." * (old.k > 2)
        self._about += WINDOW * (old.k > MOST_COLUMNS)
        self._large = self._keys[j]
        self._arrows = BasisArrows(old, np.array([scale.value for scale in scales.values()]))
        first = [self._keys[i] for i in memory[PLANE]]
        groups = [
            Group("Start from", ["preset"]),
            Group("Scale a column", first),
            Group("Mix two columns", ["mix"]),
            Group("Scale", [key for key in self._keys if key not in first], folded=True),
            Group("Shift or mix", ["variable", "shift", "other"], folded=True),
        ]
        super().__init__({"preset": settings.pop("preset"), **scales, **settings}, groups, memory)

    def idle(self, values: Values) -> Collection[str]:
        return ["mix"] if values["other"] == values["variable"] else []

    def follow(self, name: str, values: Values) -> Values:
        j, other = values["variable"], values["other"]
        if name == "preset":
            scales = dict.fromkeys(self._keys, 1.0)
            scales[self._large] = 0.001 if values[name] == THOUSANDS else 1.0
            plane = _pair(j, 0) if values[name] == "centre" else self._start[PLANE]
            return scales | {"shift": 0.0, "mix": 0.0, HAS_LEFT: False, PLANE: plane}
        if name == "shift":
            return {PLANE: _pair(j, 0)}
        if name in ("mix", "variable", "other"):
            return {PLANE: _pair(j, other if other != j else 0)}
        if name not in self._keys:
            return {}
        changes: dict[str, Any] = {PLANE: self._plane_with(self._keys.index(name), values)}
        if values["preset"] == THOUSANDS and not np.isclose(values[self._large], 0.001):
            changes |= {"preset": "none", HAS_LEFT: True}
        return changes

    def meaning(self, asked: Values) -> Values:
        """Entries of A and dragged arrows become a preset of one's own, under the sliders."""
        entries = self._entries(asked)
        if not entries:
            return asked
        now, A = self.values, self.A.copy()
        for place, value in entries.items():
            A[place] = value
        (i, j), *others = entries
        plane, scales = now[PLANE], np.array([now[key] for key in self._keys])
        if not others:
            plane = self._plane_with(j, now) if i == j else _pair(i, j)
            is_scaling = i == j and np.count_nonzero(A[:, j]) == 1 and 1e-4 <= A[j, j] <= 1e4
            scales[j] = A[j, j] if is_scaling else scales[j]
        rest = {name: value for name, value in asked.items() if name in self.controls}
        sliders = dict(zip(self._keys, scales, strict=True))
        return {"preset": OWN, **sliders, OWN_A: (A / scales).tolist(), PLANE: plane, **rest}

    def _entries(self, asked: Values) -> dict[tuple[int, int], float]:
        """The entries of A that are asked for, by their own names or by the tip of an arrow."""
        entries, tips = {}, {}
        for name in (name for name in asked if name not in self.controls):
            if entry := _ENTRY.fullmatch(name):
                entries[int(entry[1]), int(entry[2])] = asked[name]
            elif tip := _TIP.fullmatch(name):
                tips[tip[2]], column = asked[name], int(tip[1])
        if tips:
            pair = self.values[PLANE]
            weights = self._arrows.weights(pair, column, np.array([tips["across"], tips["up"]]))
            entries |= {(i, column): float(f"{w:.3g}") for i, w in zip(pair, weights, strict=True)}
        if any(max(place) >= self.original.k for place in entries):
            raise DataError(f"The rows and columns of A count from 0 to {self.original.k - 1}.")
        return entries

    def _plane_with(self, j: int, values: Values) -> tuple[int, int]:
        return values[PLANE] if j in values[PLANE] else _pair(j, values[PLANE][1])

    def draw(self, values: Values) -> Scene:
        old, pair = self.original, values[PLANE]
        starts = self._starts | {OWN: np.array(values[OWN_A])}
        start = starts.get(values["preset"], np.eye(old.k))
        A = start * [values[key] for key in self._keys]
        mixing = (values[name] for name in ("variable", "other", "mix", "shift"))
        self.A = A = transforms.adjusted(old, A, *mixing)
        cause, entry = self._cause(values)
        try:
            self.fit, inverse = transforms.refit(old, A), transforms.inverse(A)
        except (DataError, np.linalg.LinAlgError):
            self.fit = inverse = None
        board = [
            data_product(old, A, inverse, transforms.natural_steps(old, A), pair, entry),
            coefficient_product(old, inverse, pair, entry),
        ]
        notes = [*old.notes, self._about]
        panels = [self._arrows.panel(pair, A, inverse)]
        if self.fit is None or inverse is None:
            message = (
                f"{cause} A is singular, or too near to it to tell: X* spans less than X did, so "
                "A⁻¹ does not exist and b* is not unique."
            )
            return Scene(panels, message, (), notes, board=board, is_error=True)
        changes = transforms.largest_changes(old, self.fit)
        message = f"{cause} {_effect(old, self.fit, inverse, entry, changes['ŷ'])}"
        tables = _tables(old, self.fit, inverse, changes)
        return Scene(panels, message, tables, notes, board=board)

    def _cause(self, values: Values) -> tuple[str, tuple[int, int] | None]:
        """A sentence on what last moved, and the entry of A that shows it best."""
        names, j, other = self.original.names, values["variable"], values["other"]
        last = self.moved[-1] if self.moved else "preset"
        if last in self._keys:
            j = self._keys.index(last)
            has_left = values[HAS_LEFT] and last == self._large
            aside = " So the preset no longer applies." if has_left else ""
            return f"{names[j]} × {number(values[last])} makes {self._column(j)}.{aside}", (j, j)
        if entry := _ENTRY.fullmatch(last):
            i, j = int(entry[1]), int(entry[2])
            return f"Your own entry of A makes {self._column(j)}.", (i, j)
        if tip := _TIP.fullmatch(last):
            j = int(tip[1])
            return f"Your own arrow makes {self._column(j)}.", (sum(values[PLANE]) - j, j)
        if last == "shift":
            return f"A shift of {number(values[last])} s.d. makes {self._column(j)}.", (0, j)
        if last != "preset" and other == j:
            return f"Mixing {names[j]} with itself would change nothing: choose another.", None
        if last != "preset":
            share = f"Mixing in {number(values['mix'])} of {names[other]}"
            return f"{share} makes {self._column(j)}.", (other, j)
        if np.array_equal(self.A, np.eye(len(names))):
            advice = " Change any entry to make it your own." if values["preset"] == OWN else ""
            return f"A is the identity matrix, so X* is X.{advice}", None
        if values["preset"] == THOUSANDS:
            j = self._keys.index(self._large)
            return f"In thousands, {self._column(j)}.", (j, j)
        return f"With the preset “{values['preset']}”, {self._column(len(names) - 1)}.", None

    def _column(self, j: int) -> str:
        """Column j of XA as a sum of the columns of X."""
        names = [shorten(name, 160) for name in self.original.names]
        rows = [j, *(i for i in range(len(names) - 1, -1, -1) if i != j)]
        terms = [
            number(self.A[i, j]) + (f" × {names[i]}" if i else "") for i in rows if self.A[i, j]
        ]
        terms[3:] = ["…"] * (len(terms) > 3)
        return f"{names[j]}* = {' + '.join(terms).replace('+ -', '− ') or 0}"


def _pair(i: int, j: int) -> tuple[int, int]:
    return min(i, j), max(i, j)


def _effect(old: Fit, new: Fit, inverse: Array, entry: tuple[int, int] | None, gap: float) -> str:
    """What happened to the coefficients, first to those that `entry` feeds, and to the fit."""
    if gap > 1e-7 * (old.y.std() or 1.0) + 1e-12 * np.abs(old.y).max():
        return (
            "In exact arithmetic the fit would stay. But A is so near to singular that the "
            "computer loses digits in forming XA: its refit moves ŷ by up to "
            f"{number(gap, 2)}, and gives R² = {fixed(new.r2, 4)} for {fixed(old.r2, 4)}."
        )
    before, after = ([number(value) for value in b] for b in (old.b, inverse @ old.b))
    changed = [i for i in range(old.k) if before[i] != after[i]]
    fed = [i for i in changed if entry and inverse[i, entry[0]]] or changed
    moves = [f"{old.names[i]} goes from {before[i]} to {after[i]}" for i in fed[:2]]
    effect = f"The coefficient of {', and that of '.join(moves)}"
    if not moves:
        effect = "Here b* equals b" + " to four digits" * bool((inverse @ old.b != old.b).any())
    return f"{effect}. The fit stands still: ŷ and e stay, and R² is still {fixed(old.r2, 4)}."


def _tables(old: Fit, new: Fit, inverse: Array, changes: dict[str, float]) -> list[Table]:
    columns = zip(old.b, old.se, inverse @ old.b, new.b, new.se, strict=True)
    estimates = [(n, *map(number, row)) for n, row in zip(old.names, columns, strict=True)]
    gaps = [("refit", *(number(change, 1) for change in changes.values()))]
    return [
        Table("Coefficients", ("", "b", "s.e.", "A⁻¹b", "refitted b*", "s.e."), estimates),
        Table("Largest change", ("", *changes), gaps),
    ]
