"""Formulas as they are displayed, worked out as a reader with a calculator would."""

import math
import re
from decimal import Decimal, InvalidOperation

_SIGNS = {"×": "*", "−": "-", "²": "**2", "^": "**", "√": "sqrt"}
_NUMBER = r"\d[\d.]*(?:[eE][-+]?\d+)?"


def evaluate(formula: str) -> float:
    """The value of numbers joined by + − × / ² ^ √ and brackets. NaN if it has none."""
    if not re.fullmatch(rf"(?:{_NUMBER}|[-+−×/²^√() ])+", formula):
        return math.nan
    python = re.sub(_NUMBER, lambda number: f"({float(number[0])!r})", formula)
    try:
        return float(eval(python.translate(str.maketrans(_SIGNS)), {"sqrt": math.sqrt}))
    except (ArithmeticError, ValueError):
        return math.nan


def gives(formula: str, printed: str) -> bool:
    """Whether a formula comes to a printed number, to within one in its last digit.

    A whole number may have lost its zero decimals in print, so it is held to five digits.
    """
    try:
        target = Decimal(printed)
    except InvalidOperation:
        return False
    last_digit = 10.0 ** int(target.as_tuple().exponent)
    allowed = min(last_digit, 1e-4 * abs(float(target))) if last_digit == 1 else last_digit
    return abs(evaluate(formula) - float(target)) <= (allowed or 1e-6)
