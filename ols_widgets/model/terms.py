"""How a model's variables become rows of X, for the sample and for new data alike."""

import itertools
import math
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from ols_widgets.core.arrays import MAX_COLUMNS, Array
from ols_widgets.core.sample import RowLabels, Term
from ols_widgets.errors import DataError
from ols_widgets.model.columns import Data, NamedColumns, columns_of, is_pandas, is_table
from ols_widgets.model.expressions import Expression, evaluate
from ols_widgets.model.factors import Factor, codings
from ols_widgets.model.formula import Formula
from ols_widgets.model.variables import Levels, Variable, as_levels, is_missing, variable
from ols_widgets.names import free_name, listing, plain

if TYPE_CHECKING:
    import pandas as pd


class Encoder:
    """What a model remembers of its constant, variables and levels.

    `products` has, for each column of X after the constant, its factors and the level of each.
    `levelled` has the sources that hold levels, and `based` the factors with a base that the user
    chose, which then has no dummy even in a model without a constant.
    """

    def __init__(
        self,
        formula: Formula,
        factors: Mapping[Expression, Factor],
        levelled: Mapping[Expression, Factor],
        based: Collection[Factor],
    ) -> None:
        self.constant, self.factors, self._levelled = formula.constant, factors, levelled
        self.sources = list(dict.fromkeys(source for x in factors for source in x.sources()))
        self.variables = tuple(dict.fromkeys(source.name for source in self.sources))
        self.products: list[list[tuple[Factor, int | None]]] = []
        self.names, self.terms = ["constant"] * self.constant, list[Term]()
        self._with_base: set[Factor] = set()
        spanned = {frozenset[Factor]()} if self.constant else set()
        for product in formula.terms:
            term, start = [factors[x] for x in product], len(self.names)
            if len(term) == 1 and term[0] in based:
                spanned.add(frozenset())
            self._add(term, spanned)
            parts = tuple(factor.name for factor in term)
            has_base = len(term) == 1 and term[0] in self._with_base
            base = term[0].shown[term[0].base] if has_base else ""
            columns = tuple(range(start, len(self.names)))
            self.terms.append(Term(":".join(parts), columns, parts, base))

    def _add(self, term: list[Factor], spanned: set[frozenset[Factor]]) -> None:
        if (count := math.prod(len(factor.levels) or 1 for factor in term)) > MAX_COLUMNS:
            raise DataError(
                f"The levels of {listing(factor.name for factor in term)} make {count:,} groups, "
                f"and X may have {MAX_COLUMNS:,} columns. Merge them into broader groups."
            )
        taken = set(self.names)
        for coding in codings(term, spanned):
            self._with_base.update(factor for factor in coding if coding[factor])
            for levels in itertools.product(*(factor.dummies(coding[factor]) for factor in coding)):
                self.products.append(product := list(zip(coding, levels, strict=True)))
                name = ":".join(factor.column_name(level) for factor, level in product)
                self.names.append(free_name(name, taken, " (column)"))
                taken.add(self.names[-1])

    def notes(self) -> list[str]:
        """What a reader must know of the levels."""
        notes = []
        alone = {term.name for term in self.terms}
        for factor in (factor for factor in self.factors.values() if factor.levels):
            if factor in self._with_base:
                notes.append(f"The base level of {factor.name} is {factor.shown[factor.base]}.")
            elif factor.name in alone and not self.constant:
                notes.append(
                    f"{factor.name} has a dummy for every level, in place of the constant."
                )
            notes += factor.spelling_notes()
        return notes

    def matrix(self, coded: Mapping[Factor, Array], n: int) -> Array:
        """X (n × k) from each factor's numbers or, for levels, their positions."""
        X = np.empty((n, len(self.names)), order="F")
        X[:, : self.constant] = 1.0
        for j, product in enumerate(self.products, self.constant):
            first, *others = (
                coded[factor] if level is None else coded[factor] == level
                for factor, level in product
            )
            X[:, j] = first
            for other in others:
                X[:, j] *= other
        return X

    def __call__(self, new: Any) -> tuple[Array, RowLabels]:
        """The rows of X for new data, and their labels. A missing value gives NaN."""
        if is_pandas(new, "Series"):
            new = self._from_series(new)
        elif isinstance(new, list | tuple) and new and all(isinstance(r, Mapping) for r in new):
            new = _from_records(new)
        elif not is_table(new):
            return self._from_array(new)
        data = columns_of(new)
        sources = {source: self._read(source, data) for source in self.sources}
        coded = {
            factor: factor.coded(evaluate(x, sources, data.rows))
            for x, factor in self.factors.items()
        }
        X = self.matrix(coded, len(data.rows))
        for values in sources.values():
            X[is_missing(values)] = np.nan
        return X, data.rows

    def _read(self, source: Expression, data: NamedColumns) -> Variable:
        cells = data.values(data.find(source.name))
        if source in self._levelled:
            levels = as_levels(source.name, cells)
            self._levelled[source].coded(levels)  # It refuses a level that the sample lacks.
            return levels
        numbers = variable(source.name, cells, data.rows)
        if isinstance(numbers, Levels):
            raise DataError(
                f"{source.name!r} is a number in this model, but the new data have "
                f"{listing(numbers.names, 3)}."
            )
        return numbers

    def _from_series(self, new: "pd.Series") -> Data:
        """A Series is one row of a frame or, for a model with one x, that column."""
        if len(self.variables) == 1:
            (name,) = self.variables
            is_row = plain(name) in map(plain, new.index)
            if plain(new.name) == plain(name) or (not is_row and new.index.dtype.kind in "iuM"):
                return {name: new}
        return _from_records([new])

    def _from_array(self, new: object) -> tuple[Array, None]:
        """Values without names: one for each x in the model's order, or whole rows of X."""
        names, k = self.variables, len(self.names)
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
            with suppress(TypeError, ValueError):
                X = table.astype(float)
                if not np.isnan(X).any() and (not self.constant or (X[:, 0] == 1).all()):
                    return X, None
        raise DataError(
            f"The model needs {len(names)} values in each row, but the new data have shape "
            f"{table.shape}. {advice}"
        )


def _from_records(records: Iterable[object]) -> Data:
    import pandas as pd

    return pd.DataFrame(list(records))
