"""Each entry of X'X, X'Y and Y'Y is one row times one column: a sum over the observations."""

from typing import TypeVar

import numpy as np

from ols_widgets.core.moments import bordered
from ols_widgets.drawing.matrices import Entry, Equation, Matrix
from ols_widgets.drawing.scene import Scene
from ols_widgets.model.columns import Name, Names
from ols_widgets.tables import number, subscript
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values
from ols_widgets.widgets.models import Given

MOST_COLUMNS = 5
Part = TypeVar("Part")


class MatrixProduct(Explorer):
    """Choose an entry, in the menu or by clicking, to see its row, its column and its sum."""

    def __init__(self, data: Given = None, y: Name | None = None, xs: Names | None = None) -> None:
        self.fit = fit = models.model(data, y, xs, models.TREES)
        self._names = ["ones", *fit.names[1:], fit.sample.y_name]
        regressors = ["Xᵢ"] if fit.k == 2 else [f"X{subscript(j)}ᵢ" for j in range(1, fit.k)]
        self._symbols = ["1", *regressors, "Yᵢ"]
        self._sums = bordered(fit)
        rows = range(fit.n) if fit.n <= 4 else [0, 1, 2, fit.n - 1]
        self._shown = dict(zip(rows, np.column_stack([fit.X[rows], fit.y[rows]]), strict=True))
        pairs = [(i, j) for i in range(fit.k + 1) for j in range(fit.k + 1)]
        options = [
            (f"{self._product(i, j)}: {self._names[i]} × {self._names[j]}", f"{i}:{j}")
            for i, j in pairs
        ]
        super().__init__({"entry": controls.menu("Entry", options, pairs.index((1, fit.k)))})

    def _product(self, i: int, j: int) -> str:
        return "'".join("Y" if place == self.fit.k else "X" for place in (i, j))

    def _with_gap(self, parts: list[Part], gap: Part) -> list[Part]:
        return parts if len(parts) == self.fit.n else [*parts[:-1], gap, parts[-1]]

    def draw(self, values: Values) -> Scene:
        i, j = map(int, values["entry"].split(":"))
        factors = [self._symbols[m] for m in sorted((i, j)) if m]
        symbols = f"Σ{factors[0]}²" if i == j and i else f"Σ{''.join(factors)}" if factors else "n"
        total = number(self._sums[i, j], 9)
        terms = [
            Entry(f"{_factor(row[i])} × {_factor(row[j])}", "source", f"row{r}", f"row{r}")
            for r, row in self._shown.items()
        ]
        signed = [part for term in self._with_gap(terms, Entry("⋯")) for part in ("+", term)]
        written_out = Equation([*signed[1:], "=", Entry(total, "chosen")])
        message = (
            f"The row of {self._names[i]} times the column of {self._names[j]} is {symbols} = "
            f"{total}. This entry of {self._product(i, j)} has one term for each of the "
            f"{self.fit.n} observations."
        )
        board = [self._matrices(i, j), written_out]
        notes = list(self.fit.sample.notes)
        if len(self._names) > MOST_COLUMNS:
            notes.append(
                f"{MOST_COLUMNS} of the {len(self._names)} columns are shown; Entry has them all."
            )
        return Scene((), message, (), notes, board=board)

    def _matrices(self, i: int, j: int) -> Equation:
        """Clicking a row or a column of the factors picks that row or column of the product."""
        wanted = dict.fromkeys([i, j, self.fit.k, *range(self.fit.k)])
        places = sorted(list(wanted)[:MOST_COLUMNS])
        names = [self._names[m] for m in places]

        def factor(r: int, m: int, is_used: bool, pick: str) -> Entry:
            return Entry(
                number(self._shown[r][m], 5), "source" * is_used, f"row{r}", f"row{r}", pick
            )

        def product(a: int, b: int) -> Entry:
            return Entry(
                number(self._sums[a, b], 9), "chosen" * ((a, b) == (i, j)), pick=f"{a}:{b}"
            )

        left = [
            self._with_gap(
                [factor(r, m, m == i, f"{m}:{j}") for r in self._shown],
                Entry("⋯", "source" * (m == i)),
            )
            for m in places
        ]
        right = self._with_gap(
            [[factor(r, m, m == j, f"{i}:{m}") for m in places] for r in self._shown],
            [Entry("⋮", "source" * (m == j)) for m in places],
        )
        sums = [[product(a, b) for b in places] for a in places]
        return Equation(
            [
                Matrix("X' above Y'", left, rows=names, splits_rows=True),
                "·",
                Matrix("X beside Y", right, names, splits_columns=True),
                "=",
                Matrix("X'X, with X'Y and Y'Y", sums, names, splits_rows=True, splits_columns=True),
            ]
        )


def _factor(value: float) -> str:
    return f"({number(value, 5)})" if value < 0 else number(value, 5)
