"""Numbers as people write them: 1.234,5 and $1,200 and (30) and 12%."""

import re
import unicodedata
from typing import NamedTuple

_CURRENCY = (
    r"[A-Z]{0,3}[$¢£¤¥฿₠-₿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|MXN|SEK|NOK|DKK|PLN|CZK|RUB"
    r"|Rs\.?|Rp\.?|kr\.?|zł|Kč|Ft|руб\.?|S/\.?|円|元"
)
_DRESSED = re.compile(
    rf"([-+(]?) ?({_CURRENCY}|%)? ?([-+(]?) ?([.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eED][-+]?\d+)?)"
    rf" ?(\)?) ?({_CURRENCY}|%)? ?([-)]?)"
)
# Most cells: digits with no mark, or with a point that cannot be grouping thousands.
_PLAIN = re.compile(r"[-+]?(?![1-9]\d{0,2}\.\d{3}$)\d+(\.\d+)?(?:[eE][-+]?\d+)?")
_THREE_DECIMALS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_SIGNS = {"": 1.0, "+": 1.0, "-": -1.0, "()": -1.0}
_TYPOGRAPHY = str.maketrans("−–‐’", "---'")


def _digits(decimal: str, group: str) -> re.Pattern[str]:
    # Groups of three, or of two before the last three as in India.
    whole = rf"\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+,\d{{3}}"
    return re.compile(rf"({whole})(?:[{decimal}](\d*))?(?:[eED]([-+]?\d+))?")


_WITH_POINT, _WITH_COMMA = _digits(".", ","), _digits(",", ".")


class Numeral(NamedTuple):
    """A value if the decimal mark is a point, and if it is a comma; None where it cannot be."""

    point: float | None
    comma: float | None
    unit: str = ""


def numeral(text: str) -> Numeral | None:
    """The readings of a cell, or None if it is not a number."""
    if plain := _PLAIN.fullmatch(text):
        value = float(text)
        return Numeral(value, None if plain[1] else value)
    if _THREE_DECIMALS.fullmatch(text):
        return Numeral(float(text), float(text.replace(".", "")))
    if not text.isascii():
        if any(unicodedata.category(letter) == "No" for letter in text):
            return None  # Normalising would make 102 of 10².
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    match = _DRESSED.fullmatch(text.strip())
    if not match:
        return None
    first, before, second, digits, third, after, last = match.groups("")
    sign = _SIGNS.get(first + second + third + last)
    if sign is None or (before and after):
        return None
    point, comma = _value(_WITH_POINT, digits, sign), _value(_WITH_COMMA, digits, sign)
    return None if point is None and comma is None else Numeral(point, comma, before + after)


def _value(style: re.Pattern[str], digits: str, sign: float) -> float | None:
    match = style.fullmatch(digits)
    if not match:
        return None
    whole, fraction, exponent = match.groups("0")
    if not whole.isdigit():
        whole = "".join(filter(str.isdigit, whole))
    return sign * float(f"0{whole}.{fraction}e{exponent}")


_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2})(?:[ T]\d\d?:\d\d.*)?"
    r"|[12]\d{3}(?:[-/M](?:0\d|1[012])|[- :]?Q[1-4])|(?:Q[1-4][- ]|\d\d?/)[12]\d{3}"
    rf"|(?:\d\d?[- ]?)?{_MONTH}[- ]?(?:\d\d?, )?(?:\d\d){{1,2}}",
    re.IGNORECASE,
)


def is_date(text: str) -> bool:
    """Whether a cell is written like a date, a month or a quarter."""
    return bool(_DATE.fullmatch(text))
