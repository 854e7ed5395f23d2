"""A file's cells, column by column: which are numbers, words, missing or blank."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.files.numerals import Numeral, numeral
from ols_widgets.files.options import Options
from ols_widgets.names import listing, tidy

BLANK, MISSING, NUMBER, WORD = range(4)

# Missing in any column. Among numbers more marks are safe: "None" and "ND" can be categories.
MARKS = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", ".", "..", "?", "-"}
_MARK_AMONG_NUMBERS = re.compile(
    r"\(?n[./]? ?[ad]\.?\)?|k\. ?a\.|s/d|н/д|nan|null|none|nil|missing|<na>|\\n|\.[a-z]"
    r"|#(n/?[adv]|(div/\d|value|ref|num|name|null)[!?])|[$€£]? *[-.–—−…?*:_]+",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_BLANK_OR_RULED = re.compile(r"|```.*|(?=.*[-=_─]{3})[-=_─+|: ]+")
# A shape has 1 for every digit, but keeps the 0 of 0,125, which cannot be a group of thousands.
_LONE_ZERO = re.compile(rb"0(?<!\d0)(?=[.,])")
_SHAPE = bytes.maketrans(b"0123456789\xff", b"11111111110")


@dataclass(frozen=True)
class Column:
    """The kind of each cell, and its value if it is a number.

    The cells in the rows `at` came as text. Each has a code, which is its place among the `shapes`
    (the texts that differ in more than their digits) and among their `numerals`.
    """

    kinds: Array
    values: Array
    at: Array
    cells: Array
    codes: Array
    shapes: list[str]
    numerals: list[Numeral | None]

    @cached_property
    def is_numeric(self) -> bool:
        return bool(np.count_nonzero(self.kinds == NUMBER) >= np.count_nonzero(self.kinds == WORD))

    def take(self, rows: Array) -> "Column":
        """The column in these rows, which ascend."""
        if rows[-1] - rows[0] < len(rows):  # Without gaps, nothing need be copied.
            at = self.at - rows[0]
            return self._part(
                slice(rows[0], rows[-1] + 1), at, slice(*at.searchsorted([0, len(rows)]))
            )
        at = rows.searchsorted(self.at)
        return self._part(rows, at, rows.take(at, mode="clip") == self.at)

    def _part(self, rows: slice | Array, at: Array, kept: slice | Array) -> "Column":
        texts = at[kept], self.cells[kept], self.codes[kept]
        return Column(self.kinds[rows], self.values[rows], *texts, self.shapes, self.numerals)

    @cached_property
    def written(self) -> list[Numeral]:
        """The ways in which its numbers are written."""
        codes = np.flatnonzero(np.bincount(self.codes[self.kinds[self.at] == NUMBER]))
        return [number for code in codes if (number := self.numerals[code])]

    def rows(self, test: Callable[[Numeral], object]) -> Array:
        """The rows of the numbers that are written in a certain way."""
        passes = np.array([bool(number and test(number)) for number in self.numerals], bool)
        rows = self.at[passes[self.codes]]
        return rows[self.kinds[rows] == NUMBER]

    def text(self, row: int) -> str:
        i = self.at.searchsorted(row)
        if i < len(self.at) and self.at[i] == row:
            return " ".join(tidy(self.cells[i]).split())
        return f"{self.values[row]:.15g}" if self.kinds[row] else ""


class Texts(NamedTuple):
    """Some of a column's cells, with the fields that `Column` describes."""

    at: Array
    cells: Array
    codes: Array
    shapes: list[str]


def read_texts(values: Array, at: Array, cells: Array, options: Options) -> Texts:
    """Put the numbers among some cells in the rows `at` of `values`.

    A million prices have only a few shapes, so each shape is judged once.
    """
    raw = "\0".join(cells.tolist()).encode(errors="replace")
    shaped = _LONE_ZERO.sub(b"\xff", raw).translate(_SHAPE).split(b"\0")
    codes, distinct = pd.factorize(np.fromiter(shaped, object, len(cells)))
    shapes = [_without_flag(shape.decode(), options.flags) for shape in distinct]
    values[at] = np.nan
    for code, shape in enumerate(shapes):
        if number := _numeral(shape):
            alike = np.flatnonzero(codes == code)
            values[at[alike]] = number.values(cells[alike].tolist())
    return Texts(at, cells, codes, shapes)


def join_texts(values: Array, parts: list[Texts], options: Options) -> Column:
    """A column from its numbers, and the texts that were read into them."""
    known: dict[str, int] = {}
    recoded = [
        np.array([known.setdefault(s, len(known)) for s in p.shapes], int)[p.codes] for p in parts
    ]
    at, cells = np.concatenate([p.at for p in parts]), np.concatenate([p.cells for p in parts])
    codes, numerals = np.concatenate(recoded), list(map(_numeral, known))
    kinds = ~np.isnan(values) * np.int8(NUMBER)
    kinds[at] = np.array(list(map(_kind, known, numerals)), np.int8)[codes]
    if options.missing:
        named = at[[tidy(cell) in options.missing for cell in cells]]
        kinds[named], values[named] = MISSING, np.nan
    return Column(kinds, values, at, cells, codes, list(known), numerals)


def make_column(values: Array, at: Array, cells: Array, options: Options) -> Column:
    return join_texts(values, [read_texts(values, at, cells, options)], options)


def _numeral(shape: str) -> Numeral | None:
    return numeral(shape) if _DIGIT.search(shape) else None


def _without_flag(shape: str, flags: tuple[str, ...]) -> str:
    for flag in flags:
        bare = shape.rstrip().removesuffix(flag)
        if numeral(bare) or _MARK_AMONG_NUMBERS.fullmatch(bare.strip()):
            return bare
    return shape


def _kind(shape: str, number: Numeral | None) -> int:
    if number:
        return NUMBER
    if _BLANK_OR_RULED.fullmatch(shape := tidy(shape)):
        return BLANK
    return MISSING if _MARK_AMONG_NUMBERS.fullmatch(shape) else WORD


def proven_marks(columns: Iterable[Column]) -> set[str]:
    """The decimal marks that some number in these columns must have."""
    written = [number for column in columns if column.is_numeric for number in column.written]
    return {number.mark for number in written if number.mark and not number.doubtful}


class Grid:
    """The columns of a sheet or a text file, and the number of cells in each row.

    `parsed` holds the decimal mark of the columns in which pandas may have met one.
    """

    separator = ""
    quotes_labels = False

    def __init__(self, columns: list[Column], lengths: Array, parsed: dict[int, str]) -> None:
        self.columns, self.lengths, self.parsed = columns, lengths, parsed
        self.kinds = np.array([column.kinds for column in columns]).T

    def as_written(self, places: list[int]) -> dict[int, Column]:
        """These columns, with the text of every cell that has one."""
        return {j: self.columns[j] for j in places}

    def texts(self, row: int) -> list[str]:
        return [column.text(row) for column in self.columns]

    def line(self, row: int) -> str:
        """The start of a row, for a message."""
        text = " ".join(filter(None, self.texts(row)))
        return text if len(text) <= 50 else text[:49] + "…"


def row_numbers(rows: Array | list[int]) -> str:
    return f"Row{'s' * (len(rows) > 1)} {listing((np.array(rows) + 1).tolist(), 5)}"
