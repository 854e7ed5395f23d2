"""Labelled numbers as text and as HTML. All rounding and escaping for display is here."""

import math
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

UNDEFINED = "n/a"
_LEFT = ' style="text-align:left"'
_CAPTION = "caption-side:top;text-align:left;font-weight:bold;color:inherit"


def number(value: float, digits: int = 4) -> str:
    """`digits` significant digits, without losing any of a whole part below 10¹⁰."""
    if not math.isfinite(value):
        return UNDEFINED
    if 10 ** (digits - 1) <= abs(value) < 1e10 or value == 0:
        return f"{value + 0.0:.0f}"
    return f"{value:.{digits}g}".replace("e+0", "e+").replace("e-0", "e-")


def fixed(value: float, decimals: int = 3) -> str:
    """A set number of decimals, for quantities without units such as R² and t."""
    if not abs(value) < 1e7:
        return number(value)
    return f"{value:z.{decimals}f}"


def probability(value: float) -> str:
    """A p-value, which is never shown as zero."""
    return "<0.0001" if value < 1e-4 else fixed(value, 4)


def p_equals(value: float) -> str:
    """A p-value in a sentence."""
    return f"p = {probability(value)}".replace("= <", "< ")


def fitted(value: float, width: int) -> str:
    """As many digits as fit in `width` characters, the way SAS prints a matrix."""
    if not math.isfinite(value):
        return UNDEFINED
    candidates = (f"{value:z.{digits}g}" for digits in range(width, 0, -1))
    return next(text for text in candidates if len(text) <= width)


def eight_wide(value: float) -> str:
    """Eight characters and a sign, the way the book prints a regression."""
    if not math.isfinite(value):
        return UNDEFINED
    if value and not 1e-4 <= abs(value) < 1e8:
        return f"{value:.2E}"
    whole = len(str(int(abs(value) * (1 + 5e-8))))
    return f"{value:z.{max(7 - whole, 0)}f}"


def subscript(index: int) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def text_width(text: str) -> int:
    """The columns that text takes in a fixed-width font."""
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide - sum(unicodedata.combining(letter) > 0 for letter in text)


class Keyed(str):
    """The text of a cell, with a key by which a widget can pick it, and the number unrounded."""

    key: str
    value: float

    def __new__(cls, text: str, key: str = "", value: float = math.nan) -> "Keyed":
        cell = super().__new__(cls, text)
        cell.key, cell.value = key, value
        return cell


@dataclass(frozen=True)
class Table:
    """Rows of text under an optional header. The first cell of each row is its label.

    `observations` gives the position in the data that each row stands for, if it stands for one.
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    observations: Sequence[int | None] = ()

    def text(self) -> str:
        rows = [self.header, *self.rows] if self.header else self.rows
        widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]
        lines = [self.title] if self.title else []
        for row in rows:
            pads = [" " * (w - text_width(cell)) for cell, w in zip(row, widths, strict=True)]
            cells = [pad + cell for pad, cell in zip(pads[1:], row[1:], strict=True)]
            lines.append("  ".join([row[0] + pads[0], *cells]).rstrip())
        return "\n".join(lines)

    def html(self, roles: Mapping[str, str] | None = None) -> str:
        """With `roles`, keyed cells become buttons, and those named there get that class."""
        caption = head = ""
        if self.title:
            caption = f'<caption style="{_CAPTION}">{escape(self.title)}</caption>'
        if self.header:
            headings = (_heading(text, is_first=j == 0) for j, text in enumerate(self.header))
            head = f"<thead><tr>{''.join(headings)}</tr></thead>"
        places = self.observations or [None] * len(self.rows)
        body = "".join(_row(row, i, roles) for row, i in zip(self.rows, places, strict=True))
        return f'<table style="margin-left:0">{caption}{head}<tbody>{body}</tbody></table>'

    def keyed(self) -> dict[str, Keyed]:
        """The cells that have a key, by their key."""
        return {cell.key: cell for row in self.rows for cell in row if isinstance(cell, Keyed)}


def _heading(text: str, is_first: bool) -> str:
    if not text:
        return "<td></td>"
    return f'<th scope="col"{_LEFT if is_first else ""}>{escape(text)}</th>'


def _row(row: Sequence[str], observation: int | None, roles: Mapping[str, str] | None) -> str:
    label, *cells = row
    data = "".join(f"<td>{_content(cell, roles)}</td>" for cell in cells)
    link = (
        ""
        if observation is None
        else f' data-tags="row{observation}" data-lights="row{observation}"'
    )
    return f'<tr{link}><th scope="row"{_LEFT}>{escape(label)}</th>{data}</tr>'


def _content(cell: str, roles: Mapping[str, str] | None) -> str:
    if roles is None or not isinstance(cell, Keyed):
        return escape(cell)
    role = roles.get(cell.key, "")
    return (
        f'<button type="button" tabindex="{0 if role == "chosen" else -1}" class="{role}" '
        f'data-pick="{escape(cell.key)}">{escape(cell)}</button>'
    )


@dataclass(frozen=True, repr=False)
class Report:
    """Tables and the notes that go with them. It prints as text and displays as HTML."""

    tables: Sequence[Table]
    notes: Sequence[str] = ()

    def text(self) -> str:
        return "\n\n".join([*(table.text() for table in self.tables), *self.notes])

    def keyed(self) -> dict[str, Keyed]:
        """The cells that have a key, by their key."""
        return {key: cell for table in self.tables for key, cell in table.keyed().items()}

    def html(self) -> str:
        tables = "".join(table.html() for table in self.tables)
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        # The classes keep MathJax from typesetting what lies between two dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{tables}{notes}</div>'

    __repr__ = text
    _repr_html_ = html
