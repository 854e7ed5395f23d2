"""Users' names and labels: comparing them, tidying them, listing them, and finding a free one."""

import re
import unicodedata
from collections.abc import Collection, Container, Iterable

from ols_widgets.errors import DataError


def plain(name: object) -> str:
    """A name without what the eye passes over: letter case, spacing, how accents are stored."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def tidy(text: str) -> str:
    """A cell without padding or invisible characters, and with its accents stored one way."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate({0xA0: " ", 0xFEFF: "", 0x200B: ""})
    return text.strip()


def listing(items: Iterable[object], most: int = 8) -> str:
    """Items for a message, as in `'a', 'b' and 'c'`."""
    words = [repr(item) if isinstance(item, str) else str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def free_name(wanted: str, taken: Container[str], suffix: str) -> str:
    """`wanted`, with `suffix` added as often as it takes to differ from all that are taken."""
    while wanted in taken:
        wanted += suffix
    return wanted


def spelling(term: str) -> str:
    """One spelling for a term that has several, such as I(x^2), x**2 and x²."""
    term = re.sub(r"\b(np|numpy|math)\.", "", term).replace("^", "**").replace(" ", "")
    term = re.sub(r"\bln\(", "log(", term).replace("²", "**2").replace("³", "**3")
    return re.sub(r"\bI\(([\w.]+\*\*[\d.]+)\)", r"\1", term)


def among_xs(name: object, terms: Collection[str]) -> str:
    """The x with exactly this name, or else the only one that has it in another letter case."""
    found = [term for term in terms if term == str(name)]
    found = found or [term for term in terms if plain(term) == plain(name)]
    if not found:
        raise DataError(f"{name!r} is not among the xs: {', '.join(terms)}.")
    if len(found) > 1:
        raise DataError(f"{name!r} could mean {listing(found)}. Type it exactly.")
    return found[0]
