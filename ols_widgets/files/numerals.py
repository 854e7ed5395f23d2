"""Numbers as people write them: 1.234,5 and $1,200 and (30) and 12%."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array

_UNIT = (
    r"%|[A-Z]{0,3}[$¢£¤¥฿₠-₿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|MXN|SEK|NOK|DKK|PLN|CZK|RUB"
    r"|Rs\.?|Rp\.?|kr\.?|zł|Kč|Ft|руб\.?|S/\.?|円|元"
)
_DRESSED = re.compile(
    rf"([-+(]?) ?({_UNIT})? ?([-+(]?) ?([.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?(?:[eED][-+]?[0-9]+)?)"
    rf" ?(\)?) ?({_UNIT})? ?([-)]?)"
)
# By decimal mark. Digits come in groups of three, or of two before the last three as in India.
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{group}' ]\d{{3}})+|[1-9]\d?([{group}]\d\d)+,\d{{3}})"
        rf"([{mark}]\d*)?([eED][-+]?\d+)?"
    )
    for mark, group in (".,", ",.")
}
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
_AS_PYTHON = bytes.maketrans(b",D", b".e")


class Numeral(NamedTuple):
    """How a number is written.

    `mark` is the decimal mark that it implies, if any. A `doubtful` one, such as 1,234, may be a
    thousand times as much, with that mark between groups. `span` is where the digits stand.
    """

    sign: int
    span: tuple[int, int]
    mark: str
    doubtful: bool
    unit: str

    def values(self, cells: Array) -> Array:
        """The values of cells that differ only in their digits, from their text in UTF-8."""
        raw = _normal(cells.tobytes().decode()).encode("ascii", "replace")
        letters = np.frombuffer(raw, np.uint8).reshape(len(cells), -1)
        groups = b"' .,".replace(self.mark.encode(), b"")
        digits = letters[:, slice(*self.span)].tobytes().translate(_AS_PYTHON, groups)
        return self.sign * _floats(np.frombuffer(digits, np.uint8).reshape(len(cells), -1))


def _floats(letters: Array) -> Array:
    """Rows of ASCII, written alike. Up to 15 digits, one division rounds as float() does."""
    first = letters[0].tobytes()
    whole, _, decimals = first.partition(b".")
    if not (whole + decimals).isdigit() or len(first) > 15:
        return letters.view(f"S{len(first)}").ravel().astype(float)
    number = np.zeros(len(letters))
    for place in range(len(first)):
        if place != len(whole):
            number = number * 10 + (letters[:, place] - ord("0"))
    return number / 10 ** len(decimals)


@lru_cache(4096)
def numeral(text: str) -> Numeral | None:
    """How a cell is written, or None if it is not a number."""
    if not text.isascii() and "No" in map(unicodedata.category, text):
        return None  # Normalising would make 102 of 10².
    text = _normal(text)
    match = _DRESSED.fullmatch(text, len(text) - len(text.lstrip()), len(text.rstrip()))
    if not match:
        return None
    first, before, second, digits, third, after, last = match.groups("")
    sign = _SIGNS.get(first + second + third + last)
    marks = [mark for mark, style in _DIGITS.items() if style.fullmatch(digits)]
    if not sign or not marks or (before and after):
        return None
    written = [mark for mark in marks if mark in digits]
    mark = marks[0] if len(marks) == 1 else "".join(written)
    return Numeral(sign, match.span(4), mark, bool(written) and len(marks) > 1, before + after)


def value_of(text: str) -> float:
    """The value of one cell, or NaN if it is not a number."""
    number = numeral(text)
    return float(number.values(np.array([text.encode()]))[0]) if number else np.nan


def _normal(text: str) -> str:
    """With plain digits, spaces and signs in place of wide and typeset ones."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", text).replace("’", "'").replace("−", "-").replace("–", "-")


def are_whole(values: Array) -> bool:
    """Whether all are whole numbers, and small enough for their type to hold without rounding."""
    most = 2 / np.finfo(values.dtype).eps if values.dtype.kind == "f" else np.inf
    return bool((abs(values) < most).all() and (values == np.floor(values)).all())
