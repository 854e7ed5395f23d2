"""A file's rows, and what each is made of, which tells data from titles, names and notes."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import zip_longest
from statistics import median
from typing import Any, NamedTuple

from ols_widgets.core.arrays import Array
from ols_widgets.files.cells import BLANK, NUMBER, WORD, judge
from ols_widgets.files.options import Options
from ols_widgets.names import listing, tidy

HEAD_ROWS = 200
_FURTHEST = 20_000  # The first rows are sought among so many, blank ones included.
# Two numbers at the end of one cell: a row of data that was not split, rather than a note.
_UNSPLIT = re.compile(r"(^|[ ;,|])-?\d[\d.]*([ ;|]+|,)-?\d[\d.]*$")


@dataclass(frozen=True)
class Plan:
    """How to parse the rows from `start` on, with this decimal mark.

    Of the `width` columns, those in `texts` stay text, and those in `dressed` hold numbers that
    must be seen as they are written.
    """

    start: int
    width: int
    mark: str
    texts: Collection[int]
    dressed: Collection[int]


class Body(NamedTuple):
    """What a plan gives: numbers or text by column, each row's number of cells, and the rows."""

    columns: list[Any]
    lengths: Array
    rows: Array

    def take(self, rows: Array) -> "Body":
        """The body in some of its rows, which ascend. Without gaps, nothing need be copied."""
        first, last = rows[[0, -1]] - self.rows[0]
        at = slice(first, last + 1) if last - first < len(rows) else rows - self.rows[0]
        return Body([column[at] for column in self.columns], self.lengths[at], rows)


class Grid(ABC):
    """A sheet or a text file. Rules look at a few of its rows, and the rest is read by column."""

    separator = ""
    quotes_labels = False

    @abstractmethod
    def cells(self, row: int) -> list[str] | None:
        """The cells of a row, or None below the last."""

    @abstractmethod
    def body(self, plan: Plan) -> Body: ...


class Row:
    """One row: the `kinds` and `numerals` of its cells, and how many are `filled`."""

    def __init__(self, index: int, cells: list[str], options: Options) -> None:
        self.index, self.cells = index, cells or [""]
        self.kinds, self.numerals = zip(*judge(self.cells, options), strict=True)
        self.filled = len(self.cells) - self.kinds.count(BLANK)

    def __str__(self) -> str:
        """Its number and its start, for a message."""
        return f"{self.index + 1} ({self.line})"

    @cached_property
    def texts(self) -> list[str]:
        return [" ".join(tidy(cell).split()) for cell in self.cells]

    @property
    def line(self) -> str:
        text = " ".join(filter(None, self.texts))
        return text if len(text) <= 50 else text[:49] + "…"

    @property
    def label(self) -> str:
        """Its first text."""
        return next(filter(None, self.texts), "")

    @property
    def places(self) -> list[int]:
        """The columns that it fills."""
        return [j for j, kind in enumerate(self.kinds) if kind != BLANK]

    @property
    def is_unsplit(self) -> bool:
        return bool(_UNSPLIT.search(self.label))


class FileRows:
    """A grid's rows from `start` on, judged by the first of them, the `head`.

    The head shows which columns are `numeric` or `wordy`, and the `usual` number of cells that a
    row of data fills.
    """

    def __init__(self, grid: Grid, start: int, options: Options) -> None:
        self.grid, self.start, self.options = grid, start, options
        self.head = self._head()
        with_numbers = [row for row in self.head if NUMBER in row.kinds] or self.head
        columns = list(zip_longest(*(row.kinds for row in with_numbers), fillvalue=BLANK))
        self.wordy = {j for j, c in enumerate(columns) if c.count(WORD) > c.count(NUMBER)}
        self.numeric = {j for j, c in enumerate(columns) if NUMBER in c} - self.wordy
        self.usual = median([row.filled for row in with_numbers] or [0])
        self.left = min((j for j, kinds in enumerate(columns) if any(kinds)), default=0)

    def _head(self) -> list[Row]:
        """The filled rows until HEAD_ROWS of them have had a number, or fewer if they are long."""
        head: list[Row] = []
        with_numbers, numbers = 0, 0
        for i in range(self.start, self.start + _FURTHEST):
            is_enough = with_numbers >= HEAD_ROWS or (with_numbers >= 8 and numbers >= 500)
            if is_enough or len(head) >= 2000 or (cells := self.grid.cells(i)) is None:
                break
            if (row := Row(i, cells, self.options)).filled:
                head.append(row)
                with_numbers += NUMBER in row.kinds
                numbers += row.kinds.count(NUMBER)
        return head

    def __getitem__(self, i: int) -> Row:
        return Row(int(i), (i >= 0 and self.grid.cells(int(i))) or [], self.options)

    def blank(self, indices: Array) -> Array:
        """Those of some rows that are blank. Many are alike, so each kind is judged once."""
        is_blank = cache(lambda *cells: not Row(0, list(cells), self.options).filled)
        return indices[[is_blank(*self.grid.cells(i) or []) for i in indices.tolist()]]

    def count(self, row: Row, kind: int) -> int:
        """How many numbers, or words, a row has in the numeric columns."""
        return sum(found == kind and j in self.numeric for j, found in enumerate(row.kinds))

    def is_full(self, row: Row) -> bool:
        """Whether a row is plainly data."""
        has_numbers = self.count(row, NUMBER) or not self.numeric
        return bool(has_numbers and not self.count(row, WORD) and row.filled >= self.usual)

    def is_heading(self, row: Row) -> bool:
        """Whether a row has nothing but a word in the first column, as in "Women"."""
        is_alone = row.filled == 1 < self.usual and WORD in row.kinds[: self.left + 1]
        return is_alone and not row.is_unsplit

    def is_remark(self, row: Row) -> bool:
        """Whether a row is a comment, or an export's detail such as "Rows: 47"."""
        if row.label.startswith(("# ", "//")):
            return row.filled < max(self.usual, 2)
        keys = [text for text in row.texts if text.endswith((":", "="))]
        return keys == [row.label]


def row_numbers(rows: Array | list[Row]) -> str:
    indices = [row.index for row in rows] if isinstance(rows, list) else rows.tolist()
    return f"Row{'s' * (len(rows) > 1)} {listing([i + 1 for i in indices], 5)}"
