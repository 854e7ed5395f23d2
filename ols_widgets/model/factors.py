"""A variable as it enters X: a quantity, or levels with a dummy for each but the base."""

import itertools
from dataclasses import dataclass

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError
from ols_widgets.model.expressions import Expression
from ols_widgets.model.variables import Levels, Variable, level_name
from ols_widgets.names import listing, plain


@dataclass(frozen=True, eq=False)
class Factor:
    """`shown` has the levels as the user sees them: value labels, where a file has them."""

    expression: Expression
    levels: tuple[str, ...] = ()
    shown: tuple[str, ...] = ()
    base: int = 0

    @property
    def name(self) -> str:
        return self.expression.name

    def dummies(self, has_base: bool) -> list[int | None]:
        """The level of each of its columns. A quantity has one column, and no level."""
        if not self.levels:
            return [None]
        return [i for i in range(len(self.levels)) if not (has_base and i == self.base)]

    def column_name(self, level: int | None) -> str:
        return self.name if level is None else f"{self.name}[{self.shown[level]}]"

    def spelling_notes(self) -> list[str]:
        """A note on any levels that differ only in their spelling."""
        notes = []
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

    def coded(self, values: Variable) -> Array:
        """Its numbers or, for levels, their positions among its own, with -1 where missing."""
        if not isinstance(values, Levels):
            return values
        values = values.occurring()
        return np.array([*map(self.place, values.names), -1])[values.codes]


# For each factor of a product, whether it leaves out its base level.
Coding = dict[Factor, bool]


def codings(term: list[Factor], spanned: set[frozenset[Factor]]) -> list[Coding]:
    """Blocks of columns that add to X just what this term brings, which `spanned` then records.

    The dummies for all levels of a factor span those for all but its base, and a column of ones.
    So a term is a sum of parts, one for each subset of its factors with levels. Parts that X
    already has are left out, and the others are joined again where they can be.
    """
    quantities = {factor: False for factor in term if not factor.levels}
    levelled = [factor for factor in term if factor.levels]
    blocks: list[Coding] = []
    for size in range(len(levelled) + 1):
        for subset in itertools.combinations(levelled, size):
            part = quantities | dict.fromkeys(subset, True)
            if frozenset(part) not in spanned:
                spanned.add(frozenset(part))
                blocks.append(part)
    while pair := _joinable(blocks):
        short, long, factor = pair
        blocks.remove(short)
        long[factor] = False
    return [{factor: block[factor] for factor in term if factor in block} for block in blocks]


def _joinable(blocks: list[Coding]) -> tuple[Coding, Coding, Factor] | None:
    """Two blocks that differ only in a factor that one lacks, and the other has less its base."""
    for short, long in itertools.permutations(blocks, 2):
        if len(long) == len(short) + 1 and short.items() <= long.items():
            (factor,) = long.keys() - short.keys()
            if long[factor]:
                return short, long, factor
    return None
