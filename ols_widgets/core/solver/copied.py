"""How far cross products copied from a printout may be off, and what that leaves of a result."""

import math
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.solver.precision import EPSILON
from ols_widgets.core.solver.solution import Solution

_DIGITS_SHOWN = 6
_FULL_PRECISION = 16  # digits
_BY_HAND = 1000  # Whole numbers below this are an exercise, and exact.
_EXACT_BELOW = 2.0**48  # A larger float may be whole only because it was rounded.
_MOST_READ = 2000  # values, which is enough to tell the format
_MOST_NAMED = 6


class ShownNumber(NamedTuple):
    """A number that a fit shows, and its possible error to first order."""

    name: str
    value: float
    error: float


class Uncertainty:
    """The worst errors in the scaled [X y]'[X y], and their effects on the scaled solution.

    `stored` has those of floating point. `errors` also allows for the rounding of a printout,
    which `printed` puts into words if there seems to be any.
    """

    def __init__(self, gram: Array, scale: Array, epsilon: float, ones: int | None) -> None:
        lengths = np.sqrt(gram.diagonal()) * scale
        self.stored = 4 * epsilon * np.outer(lengths, lengths)
        if epsilon == EPSILON:
            self.stored[(gram == np.rint(gram)) & (np.abs(gram) < _EXACT_BELOW)] = 0.0
        self.printed, copying = _printed_format(np.abs(gram))
        self.errors = np.maximum(self.stored, copying * scale * scale[:, None])
        if ones is not None:  # n is a count
            self.errors[ones, ones] = self.stored[ones, ones] = 0.0

    def in_residual_ss(self, b: Array) -> tuple[float, float]:
        """In (y − Xb)'(y − Xb): from floating point alone, and in all."""
        weights = np.append(np.abs(b), 1.0)
        return float(weights @ self.stored @ weights), float(weights @ self.errors @ weights)

    def in_b(self, solution: Solution) -> Array:
        return np.abs(solution.inverse) @ (self.errors[:-1] @ np.append(np.abs(solution.b), 1.0))

    def in_variances(self, inverse: Array) -> Array:
        """In the diagonal of (X'X)⁻¹."""
        sizes = np.abs(inverse)
        return ((sizes @ self.errors[:-1, :-1]) * sizes).sum(axis=1)

    def growth(self, inverse: Array) -> float:
        """How far an effect can exceed its first order: without bound if X'X could be singular."""
        spreads = np.sqrt(inverse.diagonal())
        feedback = float(spreads @ self.errors[:-1, :-1] @ spreads)
        return 1 / (1 - feedback) if feedback < 1 else math.inf


def _printed_format(sizes: Array) -> tuple[str | None, Array]:
    """How these values seem to have been rounded, and the error that would leave in each.

    A printout has a set number of decimals or of significant digits. It may drop zeros at the
    end, so the longest value gives the number. Set decimals show in how many values end there.
    """
    if (sizes == np.rint(sizes)).all() and sizes.max() < _BY_HAND:
        return None, np.zeros_like(sizes)
    distinct = np.unique(sizes[sizes > 0])
    read = distinct[:: len(distinct) // _MOST_READ + 1].tolist()
    written = [Decimal(repr(value)).normalize().as_tuple() for value in read]
    digits = [len(value.digits) for value in written]
    decimals = [-int(value.exponent) for value in written]
    most_digits, most_decimals = max(digits), max(0, *decimals)
    if most_digits >= _FULL_PRECISION:
        return None, np.zeros_like(sizes)

    first_places = 10.0 ** np.floor(np.log10(np.where(sizes > 0, sizes, 1.0))) * (sizes > 0)
    errors = first_places * 5 * 10.0**-most_digits
    if decimals.count(most_decimals) < max(2, digits.count(most_digits) / 2):
        return _counted(most_digits, "significant digit"), errors
    words = _counted(most_decimals, "decimal") if most_decimals else "whole numbers"
    return words, np.maximum(errors, 0.5 * 10.0**-most_decimals)


def digits_note(
    results: Iterable[ShownNumber], uncertainty: Uncertainty, inverse: Array
) -> str | None:
    """A sentence on the results that have fewer good digits than are shown."""
    growth = uncertainty.growth(inverse)
    supported: dict[str, int] = {}
    for name, value, error in results:
        if value and error and not math.isnan(value):
            digits = _supported_digits(value, error * growth)
            supported[name] = min(digits, supported.get(name, digits))
    if min(supported.values(), default=_DIGITS_SHOWN) >= _DIGITS_SHOWN - 1:
        return None  # These are the worst possible errors, so the last digit alone is no news.

    parts = []
    for digits in range(_DIGITS_SHOWN):
        if names := [name for name in supported if supported[name] == digits]:
            parts.append(f"{digits or 'none'} in {_few(names)}")
    if uncertainty.printed:
        cause = f"If these cross products were rounded to {uncertainty.printed}, they support"
        remedy = "Copy more digits, or fit the rows."
    else:
        cause = "Rounded as they are stored, these cross products support"
        remedy = "Subtract each variable's mean before forming them, or fit the rows."
    return f"{cause} fewer digits than are shown: {'; '.join(parts)}. {remedy}"


def _supported_digits(value: float, error: float) -> int:
    """How many digits this error leaves right, give or take one in the last."""
    if not error < abs(value):
        return 0
    first_place = math.floor(math.log10(abs(value)))
    return math.floor(first_place - math.log10(error)) + 1


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"


def _few(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
