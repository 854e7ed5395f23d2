"""A linear relation between columns, put into words."""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.errors import CollinearityError
from ols_widgets.tables import number

_MOST_TERMS = 6


class RelatedColumns(Protocol):
    """What it takes to state a relation between scaled columns in the user's terms."""

    names: tuple[str, ...]
    ones: int | None
    scale: Array


def collinearity_error(
    T: Array, round_off: Array, columns: RelatedColumns, rounding: Array | None = None
) -> CollinearityError:
    """The error for the last of the columns that T, upper triangular, would make orthonormal.

    `round_off` is the change in each column that means nothing, as a length. `rounding` is the
    relative error of each that was stored with fewer digits than float64 has.
    """
    j, names = len(T) - 1, columns.names
    terms = _needed_terms(T, round_off)
    c = -T[terms, j] / T[j, j] * columns.scale[terms] / columns.scale[j]
    weights = dict(zip(terms.tolist(), c.tolist(), strict=True))
    coarsest = 0.0 if rounding is None else rounding[[*terms, j]].max()
    if not coarsest:
        return CollinearityError(_relation(j, weights, names, columns.ones))
    digits = round(-math.log10(coarsest))
    shorter = {i: float(f"{weight:.{max(digits - 2, 2)}g}") for i, weight in weights.items()}
    return CollinearityError(
        f"{_relation(j, shorter, names, columns.ones)} The relation holds to the {digits} digits "
        "or so with which these columns were stored."
    )


def _needed_terms(T: Array, round_off: Array) -> Array:
    """The earlier columns that are in the relation. Others' weights are round-off."""
    weights = np.abs(T[:, -1])
    shares = weights * round_off
    # The length of the part of each term that no other column can stand in for.
    own_parts = weights[:-1] / np.hypot.reduce(T[:-1, :-1], axis=1)
    return np.flatnonzero((own_parts > 4 * shares.sum()) | (shares[:-1] > 0.01 * shares.max()))


def _relation(j: int, weights: dict[int, float], names: Sequence[str], ones: int | None) -> str:
    """Column j is the sum of others with these weights. `ones` is the column of ones, if any."""
    name = names[j]
    if not weights:
        return f"{name} is zero in every row, so it has no effect. Leave it out."
    if ones is not None and list(weights) == [ones]:
        return (
            f"{name} is {number(weights[ones], 6)} in every row (to rounding), so its effect "
            f"cannot be told apart from that of {_constant(names[ones])}. Leave {name} out."
        )
    if ones in weights:
        level = weights.pop(ones)
        left = _sum({i: -weight for i, weight in weights.items()} | {j: 1.0}, names)
        times = "" if number(level, 6) == "1" else f"{number(level, 6)} × "
        relation = f"{left} equals {times}{_constant(names[ones])}"
    else:
        relation = f"{name} equals {_sum(weights, names)}"
    spare = names[max(weights)] if j == ones else name
    return (
        f"{relation}, so their effects cannot be told apart. "
        f"Leave one of them out, for instance {spare}."
    )


def _constant(name: str) -> str:
    return "the constant" if name == "constant" else f"the constant ({name})"


def _sum(weights: dict[int, float], names: Sequence[str]) -> str:
    """The terms that are added and then those taken away, each without its middle if long."""
    words = []
    for sign, is_negative in ("+", False), ("−", True):
        group = [i for i, weight in weights.items() if (weight < 0) == is_negative]
        is_long = len(group) > _MOST_TERMS
        shown = [*group[:3], group[-1]] if is_long else group
        terms = [_term(abs(weights[i]), names[i]) for i in shown]
        if is_long:
            terms.insert(3, f"… ({len(group) - len(shown)} more)")
        words += [f"{sign} {term}" for term in terms]
    return " ".join(words).removeprefix("+ ")


def _term(weight: float, name: str) -> str:
    size = number(weight, 6)
    return name if size == "1" else f"{size} × {name}"
