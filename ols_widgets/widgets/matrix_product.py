"""Each entry of X'X, X'Y and Y'Y is one row times one column: a sum over the observations."""

from typing import Any

import numpy as np

from ols_widgets.core.moments import bordered
from ols_widgets.drawing.scene import Scene
from ols_widgets.model.columns import Data, Name, Names
from ols_widgets.tables import Keyed, Table, number, subscript
from ols_widgets.widgets import controls, models
from ols_widgets.widgets.base import Explorer, Values


class MatrixProduct(Explorer):
    """Choose an entry, in the menu or by clicking, to see its row, its column and its sum."""

    def __init__(
        self, data: Data | None = None, y: Name | None = None, xs: Names | None = None
    ) -> None:
        self.fit = fit = models.model(data, y, xs, models.TREES)
        self._names = ["ones", *fit.names[1:], fit.sample.y_name]
        regressors = ["Xᵢ"] if fit.k == 2 else [f"X{subscript(j)}ᵢ" for j in range(1, fit.k)]
        self._symbols = ["1", *regressors, "Yᵢ"]
        self._sums = bordered(fit)
        rows = range(fit.n) if fit.n <= 5 else [0, 1, 2, fit.n - 1]
        values = np.column_stack([fit.X[rows], fit.y[rows]])
        self._shown = {str(i + 1): row for i, row in zip(rows, values, strict=True)}
        pairs = [(i, j) for i in range(fit.k + 1) for j in range(fit.k + 1)]
        options = [
            (f"{self._product(i, j)}: {self._names[i]} × {self._names[j]}", f"{i}:{j}")
            for i, j in pairs
        ]
        super().__init__({"entry": controls.menu("Entry", options, pairs.index((1, fit.k)))})

    def _product(self, i: int, j: int) -> str:
        return "'".join("Y" if place == self.fit.k else "X" for place in (i, j))

    def _with_gap(self, parts: list[Any], gap: Any) -> list[Any]:
        return parts if len(parts) == self.fit.n else [*parts[:-1], gap, parts[-1]]

    def draw(self, values: Values) -> Scene:
        i, j = map(int, values["entry"].split(":"))
        names, places = self._names, range(len(self._names))

        # Clicking a row or a column of the factors picks that row or column of the product.
        def cell(value: float, key: str) -> Keyed:
            return Keyed(number(value, 9 if " " not in key else 5), key)

        left = [
            (
                names[m],
                *self._with_gap([cell(r[m], f"{m}:{j} row") for r in self._shown.values()], "…"),
            )
            for m in places
        ]
        right = [
            (n, *(cell(r[m], f"{i}:{m} column") for m in places)) for n, r in self._shown.items()
        ]
        result = [(names[a], *(cell(self._sums[a, b], f"{a}:{b}") for b in places)) for a in places]
        tables = [
            Table("X' above Y'", ("", *self._with_gap(list(self._shown), "…")), left),
            Table(
                "times X beside Y", ("", *names), self._with_gap(right, ["⋮"] * (len(names) + 1))
            ),
            Table("gives X'X, bordered by X'Y and Y'Y", ("", *names), result),
        ]
        factors = [self._symbols[m] for m in sorted((i, j)) if m]
        symbols = f"Σ{factors[0]}²" if i == j and i else f"Σ{''.join(factors)}" if factors else "n"
        terms = [f"{number(row[i], 5)} × {number(row[j], 5)}" for row in self._shown.values()]
        message = (
            f"The row of {names[i]} times the column of {names[j]} is {symbols} = "
            f"{' + '.join(self._with_gap(terms, '…'))} = {number(self._sums[i, j], 9)}. "
            f"This entry of {self._product(i, j)} has one term for each of the {self.fit.n} rows."
        )
        key = values["entry"]
        roles = {key: "chosen", f"{key} row": "source", f"{key} column": "source"}
        return Scene((), message, tables, self.fit.sample.notes, roles)
