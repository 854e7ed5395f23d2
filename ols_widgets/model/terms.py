"""How a model's variables become rows of X, for the sample and for new data alike."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.core.sample import RowLabels
from ols_widgets.errors import DataError
from ols_widgets.model.columns import Data, NamedColumns, columns_of, is_table
from ols_widgets.model.variables import Levels, as_levels, level_name, variable
from ols_widgets.names import free_name, listing, plain


@dataclass(frozen=True)
class Term:
    """One x: a quantity, or levels with a dummy for all but the base.

    `shown` holds the levels as the user sees them, which are value labels where a file has them.
    """

    name: str
    levels: tuple[str, ...] = ()
    shown: tuple[str, ...] = ()
    base: int | None = None

    @property
    def dummies(self) -> list[int]:
        return [i for i in range(len(self.levels)) if i != self.base]

    @property
    def names(self) -> list[str]:
        """The names of its columns in X."""
        if not self.levels:
            return [self.name]
        return [f"{self.name}[{self.shown[i]}]" for i in self.dummies]

    def notes(self) -> list[str]:
        """What a reader must know of its levels: the base, and any that differ only in spelling."""
        if self.base is None:
            notes = [f"{self.name} has a dummy for every level, in place of the constant."]
        else:
            notes = [f"The base level of {self.name} is {self.shown[self.base]}."]
        spelt: dict[str, str] = {}
        for level in self.shown:
            first = spelt.setdefault(plain(level), level)
            if first != level:
                notes.append(f"{first!r} and {level!r} count as different levels of {self.name}.")
        return notes

    def place(self, level: object) -> int:
        """The position of a level, given as it is stored or as it is shown."""
        wanted = level_name(level)
        for known in (self.levels, self.shown):
            if wanted in known:
                return known.index(wanted)
        raise DataError(
            f"{self.name!r} has no level {wanted!r} in the rows that the model is fitted to. "
            f"Its levels are {listing(self.shown, 20)}."
        )

    def column(self, data: NamedColumns) -> Array:
        """Its numbers in new data or, for levels, their positions. NaN where missing."""
        values = data.values(data.find(self.name))
        if self.levels:
            levels = as_levels(self.name, values).occurring()
            places = np.array([*map(self.place, levels.names), np.nan])
            return places[levels.codes]
        numbers = variable(self.name, values, data.rows)
        if isinstance(numbers, Levels):
            raise DataError(
                f"{self.name!r} is a number in this model, but the new data have "
                f"{listing(numbers.names, 3)}."
            )
        return numbers


@dataclass(frozen=True)
class Encoder:
    """What a model remembers of its constant, variables and levels."""

    terms: tuple[Term, ...]
    constant: bool

    @property
    def k(self) -> int:
        return self.constant + sum(len(term.dummies) if term.levels else 1 for term in self.terms)

    def layout(self) -> tuple[tuple[str, ...], dict[str, tuple[int, ...]]]:
        """A different name for each column of X, and the columns that belong to each x."""
        names = ["constant"] if self.constant else []
        columns = {}
        for term in self.terms:
            start = len(names)
            for name in term.names:
                names.append(free_name(name, names, " (column)"))
            columns[term.name] = tuple(range(start, len(names)))
        return tuple(names), columns

    def matrix(self, columns: list[Array], n: int) -> Array:
        """X (n × k) from each term's numbers or, for levels, their positions (NaN if missing)."""
        X = np.empty((n, self.k), order="F")
        j = int(self.constant)
        X[:, :j] = 1.0
        for term, column in zip(self.terms, columns, strict=True):
            if term.levels:
                block = X[:, j : j + len(term.dummies)]
                block.T[:] = np.equal.outer(term.dummies, column)
                block[np.isnan(column)] = np.nan
                j += block.shape[1]
            else:
                X[:, j] = column
                j += 1
        return X

    def __call__(self, new: object) -> tuple[Array, RowLabels]:
        """The rows of X for new data, and their labels. A missing value gives NaN."""
        if isinstance(new, pd.Series):
            new = self._from_series(new)
        elif isinstance(new, list | tuple) and new and all(isinstance(r, Mapping) for r in new):
            new = pd.DataFrame(list(new))
        elif not is_table(new):
            return self._from_array(new)
        data = columns_of(new)
        columns = [term.column(data) for term in self.terms]
        return self.matrix(columns, len(data.rows)), data.rows

    def _from_series(self, new: pd.Series) -> Data:
        """A Series is one row of a frame or, for a model with one x, that column."""
        if len(self.terms) == 1:
            name = self.terms[0].name
            is_row = plain(name) in map(plain, new.index)
            if plain(new.name) == plain(name) or (not is_row and new.index.dtype.kind in "iuM"):
                return {name: new}
        return pd.DataFrame([new])

    def _from_array(self, new: object) -> tuple[Array, None]:
        """Values without names: one for each x in the model's order, or whole rows of X."""
        names, k = [term.name for term in self.terms], self.k
        table = np.atleast_1d(np.array(new, dtype=object))
        example = ", ".join(f"{name!r}: ..." for name in names)
        advice = f"Give the values by name, as in predict({{{example}}})."
        if table.ndim == 1 and len(names) == 1:
            if len(table) == k > 1 and self.constant and table[0] == 1:
                raise DataError(f"This could be one row of X or {k} values of one x. {advice}")
            table = table[:, None]
        table = np.atleast_2d(table)
        if table.ndim == 2 and table.shape[1] == len(names):
            return self(dict(zip(names, table.T, strict=True)))[0], None
        if table.ndim == 2 and table.shape[1] == k:
            X = pd.DataFrame(table).apply(pd.to_numeric, errors="coerce").to_numpy(float)
            if not np.isnan(X).any() and (not self.constant or (X[:, 0] == 1).all()):
                return X, None
        raise DataError(
            f"The model needs {len(names)} values in each row, but the new data have shape "
            f"{table.shape}. {advice}"
        )
