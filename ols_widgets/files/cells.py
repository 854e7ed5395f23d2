"""What a cell is: a number, a word, missing or blank.

A million prices have only a few shapes, such as $1,111.11, so each shape is judged once.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.files.numerals import Numeral, numeral
from ols_widgets.files.options import Options
from ols_widgets.names import tidy

BLANK, MISSING, NUMBER, WORD = range(4)
LONGEST = 64  # A cell of so many bytes is no number.

# Missing in any column. Among numbers more marks are safe: "None" and "ND" can be categories.
MARKS = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", ".", "..", "?", "-"}
_MARK_AMONG_NUMBERS = re.compile(
    r"\(?n[./]? ?[ad]\.?\)?|k\. ?a\.|s/d|н/д|nan|null|none|nil|missing|<na>|\\n|\.[a-z]"
    r"|#(n/?[adv]|(div/\d|value|ref|num|name|null)[!?])|[$€£]? *[-.–—−…?*:_]+ *€?",
    re.IGNORECASE,
)
_BLANK_OR_RULED = re.compile(r"|```.*|(?=.*[-=_─]{3})[-=_─+|: ]+")
# A shape has 1 for every digit, but keeps the 0 of 0,125, which cannot be a group of thousands.
_LONE_ZERO = re.compile(rb"0(?<!\d0)(?=[.,])")
_SHAPE = bytes.maketrans(b"0123456789\xff", b"11111111110")


class Alike(NamedTuple):
    """Words, or cells of one shape: their kind, how they write a number, their rows and UTF-8."""

    kind: int
    number: Numeral | None
    rows: Array
    cells: Array

    @property
    def text(self) -> str:
        """The first of them, for a message."""
        return " ".join(tidy(self.cells[0].decode()).split())


@dataclass
class Column:
    """The value of each number and NaN elsewhere, with the cells that came as text in `groups`.

    `mark` is the decimal mark with which pandas parsed the others, if it may have met one, and
    `samples` shows how the first of those are written.
    """

    values: Array
    groups: list[Alike] = field(default_factory=list)
    mark: str = ""
    samples: dict[Numeral, str] = field(default_factory=dict)

    def __getitem__(self, rows: slice | Array) -> "Column":
        """The column in these rows, which ascend."""
        places = np.full(len(self.values) if self.groups else 0, -1)
        if self.groups:
            places[rows] = np.arange(len(places[rows]))
        groups = [
            group._replace(rows=places[group.rows][kept], cells=group.cells[kept])
            for group in self.groups
            if (kept := places[group.rows] >= 0).any()
        ]
        return Column(self.values[rows], groups, self.mark)

    @property
    def written(self) -> dict[Numeral, str]:
        """The ways in which its numbers are written, each with its first cell."""
        written = dict(self.samples)
        for group in self.groups:
            if group.number and group.number not in written:
                written[group.number] = group.text
        return written

    def numbers(self, test: Callable[[Numeral], object]) -> list[Alike]:
        """The groups of numbers that are written in a certain way."""
        return [group for group in self.groups if group.number and test(group.number)]

    @property
    def words(self) -> list[Alike]:
        return [group for group in self.groups if group.kind == WORD]

    @property
    def is_numeric(self) -> bool:
        return not self.words or bool(np.sum(~np.isnan(self.values)) >= len(rows_of(self.words)))


def rows_of(groups: Iterable[Alike]) -> Array:
    return np.concatenate([np.arange(0), *(group.rows for group in groups)])


def joined(parts: Sequence[Any]) -> Column | Array:
    """One column, or one array of text, from its parts."""
    if not isinstance(parts[0], Column):
        return np.concatenate(parts)
    groups, n = [], 0
    for part in parts:
        groups += [group._replace(rows=group.rows + n) for group in part.groups]
        n += len(part.values)
    values = np.concatenate([part.values for part in parts], dtype=float)
    return Column(values, groups, max(part.mark for part in parts))


def make_column(values: Array, at: Array, cells: Array, options: Options) -> Column:
    """A column from its `values`, and the cells in its rows `at`, which are text or UTF-8."""
    if cells.dtype.kind != "S":
        cells = np.array([cell.strip().encode(errors="replace") for cell in cells.tolist()], object)
    values[at], groups = np.nan, []
    if options.missing:
        kept = [tidy(cell.decode()) not in options.missing for cell in cells.tolist()]
        at, cells = at[kept], cells[kept]
    words = []
    for shape, alike in _by_shape(cells.astype(f"S{LONGEST}", copy=False)) if len(at) else ():
        kind, number = _judged(shape, options.flags)
        if kind == WORD:
            words.append(alike)
            continue
        groups.append(Alike(kind, number, at[alike], cells[alike].astype(f"S{len(shape)}")))
        if number:
            values[at[alike]] = number.values(groups[-1].cells)
    if words:
        alike = np.concatenate(words)
        groups.append(Alike(WORD, None, at[alike], cells[alike]))
    return Column(values, groups)


def _by_shape(cells: Array) -> list[tuple[bytes, Array]]:
    """Each shape and the places of its cells. Eight bytes at a time are compared as one integer."""
    size = f"S{np.strings.str_len(cells).max() // 8 * 8 + 8}"
    shapes = np.frombuffer(_shaped(cells.astype(size).tobytes()), size)
    codes = np.zeros(len(cells), int)
    for eight in shapes.view(np.int64).reshape(len(cells), -1).T:
        codes = pd.factorize(codes * len(cells) + pd.factorize(eight)[0])[0]
    places = np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum()[:-1])
    return [(bytes(shapes[alike[0]]), alike) for alike in places]


def judge(cells: list[str], options: Options) -> list[tuple[int, Numeral | None]]:
    """The kind of each of a few cells, and how it writes its number."""
    known = ["NA" if tidy(c) in options.missing else c for c in cells] if options.missing else cells
    shapes = _shaped("\0".join(known).encode(errors="replace")).split(b"\0")
    return [_judged(shape.strip()[:LONGEST], options.flags) for shape in shapes[: len(cells)]]


def _shaped(raw: bytes) -> bytes:
    return _LONE_ZERO.sub(b"\xff", raw).translate(_SHAPE)


@lru_cache(4096)
def _judged(shape: bytes, flags: tuple[str, ...]) -> tuple[int, Numeral | None]:
    text = shape.decode(errors="ignore")
    for bare in (text, *(text.rstrip().removesuffix(flag) for flag in flags)):
        if _BLANK_OR_RULED.fullmatch(tidy(bare)):
            return BLANK, None
        if len(shape) < LONGEST and (number := numeral(bare)):
            return NUMBER, number
        if len(shape) < LONGEST and _MARK_AMONG_NUMBERS.fullmatch(tidy(bare)):
            return MISSING, None
    return WORD, None


def proven_marks(numbers: Iterable[Numeral]) -> set[str]:
    """The decimal marks that some of these numbers must have."""
    return {number.mark for number in numbers if number.mark and not number.doubtful}
