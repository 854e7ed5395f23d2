"""Reading an answer as numbers, and the three degrees of agreement with a value.

`same` allows for round-off, `rounds_to` for rounding by hand, and `near` for a calculation from
rounded figures. All three are relative, entry by entry, so 0 never passes for a small number.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ols_widgets.core.arrays import Array

ROUND_OFF = 1e-7
NEAR = (5e-6, 5e-5, 5e-4)
ZERO = 1e-10


def is_blank(answer: object) -> bool:
    """Whether the answer is still a placeholder: None, `...`, or a list that holds one."""
    if isinstance(answer, list | tuple):
        return any(is_blank(item) for item in answer)
    return answer is None or answer is Ellipsis


def as_numbers(answer: Any) -> Array | None:
    """The answer as a float array without axes of length 1, or None if it is not real numbers.

    Takes numbers, nested lists, arrays, np.matrix, and pandas or polars columns and frames.
    """
    try:
        if np.iscomplexobj(answer):
            return None
        return np.asarray(answer, dtype=float).squeeze()
    except (TypeError, ValueError, OverflowError):
        return None


def digits_in(numbers: Array) -> int:
    """The most significant digits that any entry needs, up to 9. Zeros at the end do not count."""
    written = (f"{abs(x):.8e}"[:10].replace(".", "") for x in numbers.flat[:1000])
    return max((len(text.rstrip("0")) or 1 for text in written), default=1)


def describe_shape(shape: tuple[int, ...]) -> str:
    """A shape in words, such as "a vector of 3 numbers"."""
    if not shape:
        return "one number"
    if len(shape) == 1:
        return f"a vector of {shape[0]} numbers"
    return f"a {'×'.join(map(str, shape))} {'matrix' if len(shape) == 2 else 'array'}"


@dataclass(frozen=True)
class Precision:
    """How closely answers are held to a value.

    `size` is the natural magnitude of each entry: a difference below 1e-10 of it is round-off.
    Without it, only entries that are exactly 0 get such an allowance. `one_unit` says that all
    entries share a unit, as residuals do, so they may be rounded to a common decimal place.
    `digits` is the fewest significant digits that a rounded answer must keep.
    """

    size: Array | float | None = None
    one_unit: bool = False
    digits: int = 2

    def same(self, answer: Array, value: Array) -> bool:
        """Equal but for round-off."""
        return self.near(answer, value, ROUND_OFF)

    def near(self, answer: Array, value: Array, share: float) -> bool:
        """Off by no more than this share of the value."""
        return answer.shape == value.shape and bool(self._within(answer, value, share).all())

    def rounds_to(self, answer: Array, value: Array, digits: int | None = None) -> bool:
        """The value rounded to at least `digits` significant digits, or not rounded at all.

        Rounding to tens or beyond must keep one digit more: 470 is not 471.
        """
        if answer.shape != value.shape or not self._within(answer, value, 1.0, pooled=True).all():
            return False
        agree, digits = self._within(answer, value, ROUND_OFF), digits or self.digits
        for kept in range(digits, 9):
            agree = agree | _rounded(answer, value, np.abs(value), kept, digits)
            if agree.all():
                return True
            if self.one_unit and _rounded(answer, value, _largest(value), kept, digits).all():
                return True
        return False

    def _within(self, answer: Array, value: Array, share: float, pooled: bool = False) -> Array:
        size = self.size
        if size is None or np.shape(size) not in ((), value.shape):
            largest = _largest(value) or 1.0
            size = largest if self.one_unit else np.where(value == 0, largest, 0.0)
        slack = share * (_largest(value) if pooled else np.abs(value)) + ZERO * size
        with np.errstate(all="ignore"):
            close = (np.abs(answer - value) <= slack) & np.isfinite(value)
        return close | (answer == value) | (np.isnan(answer) & np.isnan(value))


def _largest(value: Array) -> float:
    return float(np.max(np.abs(value), where=np.isfinite(value), initial=0.0))


def _rounded(answer: Array, value: Array, lead: Array | float, kept: int, fewest: int) -> Array:
    """Where the answer is the value, rounded at the place of digit number `kept` of `lead`."""
    with np.errstate(all="ignore"):
        unit = 10.0 ** (np.floor(np.log10(lead)) + 1 - kept)
        steps = answer / unit
        on_grid = np.abs(steps - np.rint(steps)) < 1e-6
        closest = np.abs(steps - value / unit) <= 0.5 + 1e-6
    return on_grid & closest & ((unit <= 1) | (kept > fewest))
