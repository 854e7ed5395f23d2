"""Which column of a matrix of cross products is the column of ones.

Its sum of squares is n. But so is that of a column of ±1 or of a standardised one, and multiplying
every row by a column of ±1 swaps the two and changes no cross product. So the numbers alone can
rule a column out, but never in. Whatever is assumed is said in a note.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError
from ols_widgets.names import listing, plain

_USUAL_NAMES = {"constant", "const", "_cons", "intercept", "intercep", "(intercept)", "ones"}
_MOSTLY_MEAN = 0.9  # of a sum of squares: the mean is then three standard deviations or more


class OnesColumn(NamedTuple):
    """The position of the column of ones, if it is known, and what a reader must be told."""

    position: int | None
    note: str | None = None


def find_constant(
    gram: Array, n: int, names: Sequence[str], stated: str | bool | None
) -> OnesColumn:
    """From [X y]'[X y]. `stated` is the user's word: a column's name, or False for none."""
    candidates = np.flatnonzero(np.abs(gram.diagonal()[:-1] - n) <= 1e-12 * n).tolist()
    if stated is False:
        return OnesColumn(None)
    if stated is not None:
        return OnesColumn(_stated_position(stated, candidates, names, n))

    usual = [j for j, name in enumerate(names) if plain(name) in _USUAL_NAMES]
    if usual and not set(usual).intersection(candidates):
        raise DataError(
            f"{names[usual[0]]} is named like a column of ones, but its sum of squares is "
            f"{gram[usual[0], usual[0]]:.15g} and n is {n}. Correct one of them. If it is no "
            "column of ones, pass constant= the name of the one that is, or constant=False."
        )
    exact = [j for j in candidates if gram[j, j] == n]
    named = [j for j in exact if j in usual]
    if named or not exact:
        return OnesColumn(named[0] if named else None)
    likely = exact if len(candidates) == 1 else [j for j in exact if _gives_means(gram, j, n)]
    if len(likely) == 1:
        return OnesColumn(
            likely[0],
            f"{names[likely[0]]} is taken to be the column of ones, as its sum of squares is n. "
            "If it is not, pass constant= the name of the one that is, or constant=False.",
        )
    return OnesColumn(
        None,
        f"{listing(names[j] for j in candidates)} each have a sum of squares of n, so any of them "
        "could be a column of ones. If one is, pass its name as constant=.",
    )


def _stated_position(stated: object, candidates: list[int], names: Sequence[str], n: int) -> int:
    if not isinstance(stated, str) or stated not in names:
        raise DataError(
            f"constant must be False or the name of a column ({listing(names)}), not {stated!r}."
        )
    if names.index(stated) not in candidates:
        raise DataError(f"{stated} is not a column of ones: its sum of squares is not n = {n}.")
    return names.index(stated)


def _gives_means(gram: Array, j: int, n: int) -> bool:
    """Whether, with column j as the ones, some variable is plainly positive or a 0/1 dummy."""
    sums, squares = gram[j], gram.diagonal()
    is_positive = sums > np.sqrt(_MOSTLY_MEAN * n) * np.sqrt(squares)
    is_dummy = (sums == squares) & (sums > 0)
    is_variable = np.abs(squares - n) > 1e-12 * n
    return bool((is_variable & (is_positive | is_dummy)).any())
