"""A file's cells: which are numbers, words or missing, and what a column of them comes to."""

import datetime
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.errors import AmbiguousFile
from ols_widgets.files.numerals import Numeral, numeral
from ols_widgets.files.options import Findings, Options, check_cells
from ols_widgets.names import tidy

BLANK, MISSING, NUMBER, WORD = range(4)

# Missing in any column. Among numbers more marks are safe: "None" and "ND" can be categories.
MARKS = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", ".", "..", "?", "-"}
_MARK_AMONG_NUMBERS = re.compile(
    r"\(?n[./]?[ad]\.?\)?|k\.a\.|s/d|н/д|nan|null|none|nil|missing|<na>|\\n|\.[a-z]"
    r"|#(n/?[adv]|(div/0|value|ref|num|name|null)[!?])|[$€£]?[-.–—−…?*:_]+"
)
_TRUTH = {"true": True, "false": False}


@dataclass(frozen=True)
class Column:
    """Each row's place in a list of different cells, and the kind and reading of each of those."""

    codes: Array
    cells: list[Any]
    kinds: Array
    numerals: list[Numeral | None]

    def take(self, rows: Array) -> "Column":
        return replace(self, codes=self.codes[rows])

    def used(self, kind: int) -> list[int]:
        """The places of the cells of one kind that occur."""
        occurs = np.bincount(self.codes, minlength=len(self.cells)) > 0
        return np.flatnonzero(occurs & (self.kinds == kind)).tolist()

    @property
    def is_numeric(self) -> bool:
        counts = np.bincount(self.kinds[self.codes], minlength=4)
        return bool(counts[NUMBER] >= counts[WORD])

    def written(self) -> list[tuple[str, Numeral]]:
        """The numbers that came as text."""
        pairs = ((self.cells[i], self.numerals[i]) for i in self.used(NUMBER))
        return [(cell, number) for cell, number in pairs if number and isinstance(cell, str)]


class Grid:
    """The rows of a sheet or text file, padded to one width, with the kind of every cell."""

    def __init__(self, rows: list[list[Any]], options: Options, separator: str | None = None):
        self.separator = separator
        self.lengths = np.fromiter(map(len, rows), int, len(rows))
        width = self.lengths.max(initial=0)
        check_cells(len(rows), width)
        cells = np.full((len(rows), width), "", dtype=object)
        for i, row in enumerate(rows):
            cells[i, : len(row)] = row
        marks = {str(mark).strip() for mark in options.missing}
        self.columns = [_column(column, marks) for column in cells.T]
        self.kinds = np.empty(cells.shape, np.int8)
        for j, column in enumerate(self.columns):
            self.kinds[:, j] = column.kinds[column.codes]
        for i in np.flatnonzero((self.kinds != NUMBER).all(1) & self.kinds.any(1)).tolist():
            line = "".join(self.texts(i))
            if "```" in line or (not line.strip("-=_+|:─ ") and max(map(len, self.texts(i))) > 2):
                self.kinds[i] = BLANK  # A ruled line, or the fence around pasted text.

    def texts(self, row: Any) -> list[str]:
        """One row, as it would be shown."""
        cells = (column.cells[column.codes[row]] for column in self.columns)
        return [f"{c:.15g}" if isinstance(c, float) else " ".join(str(c).split()) for c in cells]

    def line(self, row: Any) -> str:
        """The start of a row, for a message."""
        text = " ".join(filter(None, self.texts(row)))
        return text if len(text) <= 50 else text[:49] + "…"


def _column(cells: Array, marks: set[str]) -> Column:
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    tidied = [tidy(cell) if type(cell) is str else cell for cell in distinct]
    numerals = list(map(_numeral, tidied))
    kinds = [
        MISSING if cell in marks else NUMBER if number else _kind(str(cell))
        for cell, number in zip(tidied, numerals, strict=True)
    ]
    return Column(codes, tidied, np.array(kinds, np.int8), numerals)


def _numeral(cell: Any) -> Numeral | None:
    if type(cell) is str:
        return numeral(cell)
    return Numeral(cell, cell) if type(cell) in (int, float) else None


def _kind(text: str) -> int:
    if not text:
        return BLANK
    return MISSING if _MARK_AMONG_NUMBERS.fullmatch(text.casefold().replace(" ", "")) else WORD


def decimal_marks(columns: list[Column]) -> set[str]:
    """The decimal marks that some number in these columns must have."""
    return {
        "." if number.comma is None else ","
        for column in columns
        if column.is_numeric
        for _, number in column.written()
        if number.point is None or number.comma is None
    }


def convert(
    names: list[str],
    columns: list[Column],
    separator: str | None,
    options: Options,
    findings: Findings,
) -> list[Any]:
    """Each column as an array of numbers, or of words, or of numbers with the stray words kept."""
    own = [decimal_marks([column]) for column in columns]
    everywhere = set().union(*own)
    arrays = []
    for name, column, marks in zip(names, columns, own, strict=True):
        if not column.is_numeric:
            arrays.append(words(column, options))
            continue
        mark = options.decimal or _decimal_mark(
            name, column, marks or everywhere, separator, findings
        )
        arrays.append(_numbers(name, column, mark, findings))
    return arrays


def _decimal_mark(
    name: str, column: Column, marks: set[str], separator: str | None, findings: Findings
) -> str | None:
    """The mark for cells such as 1,234, which have two readings; None if there are none."""
    written = column.written()
    doubtful = [(text, n) for text, n in written if n.point != n.comma and None not in n[:2]]
    if not doubtful:
        return None
    if len(marks) == 1:
        return next(iter(marks))
    text, number = doubtful[0]
    if not marks and all(("," in other) == ("," in text) for other, _ in doubtful):
        # Beside 950, the number 1,250 is unlikely to be one and a quarter.
        hundreds = any(n.point == n.comma and 100 <= abs(n.point or 0) < 1000 for _, n in written)
        if "," not in text and (separator == "," or not (hundreds or separator == ";")):
            return "."
        if "," in text and separator != ";" and (hundreds or number.unit in ("$", "£", "¥", "₹")):
            findings.caution(f'{text} in {name} is read as {number.point:g} (decimal=".").', name)
            return "."
    raise AmbiguousFile(
        f"{text!r} in column {name!r} is ambiguous: it could be {number.point:g} or "
        f'{number.comma:g}. Pass decimal="." for the first, or decimal="," for the second.',
        {f"{number.point:g}": {"decimal": "."}, f"{number.comma:g}": {"decimal": ","}},
    )


def _numbers(name: str, column: Column, mark: str | None, findings: Findings) -> Array:
    values = np.full(len(column.cells), np.nan)
    strays = column.used(WORD)
    numerals = {i: number for i in column.used(NUMBER) if (number := column.numerals[i])}
    units = Counter(number.unit for number in numerals.values() if number.unit)
    unit = max(units, key=units.__getitem__, default="")
    for i, (point, comma, own_unit) in numerals.items():
        value = point if mark == "." or (mark is None and point is not None) else comma
        # Beside 12%, a bare 0.13 could be on either scale.
        if (
            value is None
            or own_unit not in ("", unit)
            or (unit == "%" != own_unit and 0 < abs(value) < 1)
        ):
            strays.append(i)
        else:
            values[i] = value
    if unit == "%":
        findings.notes.append(f"{name} is in per cent: 12% is read as 12.")
    if strays:
        values = values.astype(object)
        values[strays] = [column.cells[i] for i in strays]
    return values[column.codes]


def words(column: Column, options: Options) -> Any:
    """A column that is not numbers: text, dates, or true and false."""
    present = [column.cells[i] for i in column.used(WORD)]
    cells = np.array(column.cells, dtype=object)
    if all(str(cell).lower() in _TRUTH for cell in present) and not column.used(NUMBER):
        truths = pd.array([_TRUTH.get(str(cell).lower()) for cell in cells], "boolean")[
            column.codes
        ]
        return truths if truths.isna().any() else truths.to_numpy(bool)
    marks = text_marks(present, options)
    cells[[cell in marks for cell in cells]] = np.nan
    if all(isinstance(cell, datetime.date) for cell in present) and not column.used(NUMBER):
        cells[column.kinds != WORD] = np.nan
        return pd.to_datetime(cells[column.codes], errors="coerce")
    return cells[column.codes]


def text_marks(present: list[Any], options: Options) -> set[str]:
    """The marks for a missing value among these words. NA beside EU is a code, as is - beside +."""
    marks = {"", *MARKS}
    if all(len(word) == 2 and word.isupper() for word in map(str, present)):
        marks.remove("NA")
    if "+" in present:
        marks.remove("-")
    return marks | {str(mark).strip() for mark in options.missing}
