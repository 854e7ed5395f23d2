"""Text with a separator between its cells, parsed by pandas in pieces, side by side.

In pieces, a word among a million numbers turns only its neighbours into text.
"""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import compress, islice, pairwise
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError
from ols_widgets.files.cells import LONGEST, MARKS, Column, joined, make_column
from ols_widgets.files.numerals import numeral
from ols_widgets.files.options import Options, check_cells
from ols_widgets.files.rows import Body, Grid, Plan

PIECE_BYTES = 2_500_000
TAIL_BYTES = 2000  # The end is a piece of its own, so that notes there slow nothing else.
_THREADS = min(os.cpu_count() or 1, 4)
_LINE = re.compile(rb"[^\r\n]*(\r\n?|\n)")
_LONE_RETURN = re.compile(rb"\r(?!\n)")
# From pandas 3.1 on, every float is the nearest to its digits without asking.
_EXACT: dict[str, Any] = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}


class OpenQuote(DataError):
    """A quote runs on to the end, or over lines that look like rows of the table."""

    def __init__(self, row: int) -> None:
        super().__init__(f"A quote that opens in row {row + 1} is not closed. Close or remove it.")


class Delimited(Grid):
    """UTF-8 text that ends in a line end. `starts` has the first byte of each row met so far."""

    def __init__(self, raw: bytes, delimiter: str, quote: str, options: Options) -> None:
        self.raw, self.delimiter, self.quote, self.options = raw, delimiter, quote, options
        self.starts = np.array([0])

    def cells(self, row: int) -> list[str] | None:
        if row >= (self.options.last_row or np.inf):
            return None
        if row + 1 >= len(self.starts):
            known = len(self.starts) - 1
            more = islice(self._ends(self.starts[-1], known), row - known + 30 + known // 8)
            self.starts = np.append(self.starts, np.fromiter(more, int))
        if row + 1 >= len(self.starts):
            return None
        try:
            return next(self._rows([self.raw[self.starts[row] : self.starts[row + 1]].decode()]))
        except csv.Error as error:
            raise DataError(f"It is not a table ({error}). Save the data as CSV.") from None

    def _rows(self, lines: Iterable[str]) -> Any:
        return csv.reader(
            lines, delimiter=self.delimiter, quotechar=self.quote, skipinitialspace=True
        )

    def _ends(self, start: int, row: int) -> Iterator[int]:
        """The byte at which each row ends, from the one that has this start and number."""
        end = start

        def lines() -> Iterator[str]:
            nonlocal end
            for line in _LINE.finditer(self.raw, start):
                end = line.end()
                yield line[0].decode()
            if start < end:
                raise csv.Error

        try:
            for _ in self._rows(lines()):
                yield end
                start, row = end, row + 1
        except csv.Error:
            raise OpenQuote(row) from None

    def body(self, plan: Plan) -> Body:
        cuts = self._cuts(plan)
        with ThreadPoolExecutor(_THREADS) as pool:
            check_cells(plan.start + sum(pool.map(self._lines, cuts[:-1], cuts[1:])), plan.width)
            columns, lengths, ends = zip(*self._pieces(pool, plan, cuts), strict=True)
            self.starts = np.concatenate([self.starts[: plan.start + 1], *ends])
            whole = list(pool.map(joined, zip(*columns, strict=True)))
        return Body(whole, np.concatenate(lengths), np.arange(plan.start, len(self.starts) - 1))

    def _pieces(self, pool: ThreadPoolExecutor, plan: Plan, cuts: list[int]) -> list[Any]:
        """Every piece, parsed. A cut inside a cell of several lines fails, and is left out."""
        piece = partial(self._piece, plan)
        with suppress(OpenQuote):  # The end comes first: it is all Python, which overlaps well.
            return list(pool.map(piece, cuts[-2::-1], cuts[:0:-1]))[::-1]
        quotes = np.cumsum([self.raw.count(self.quote.encode(), *ends) for ends in pairwise(cuts)])
        even = [cuts[0], *compress(cuts[1:-1], quotes % 2 == 0), cuts[-1]]
        with suppress(OpenQuote):
            return list(pool.map(piece, even[:-1], even[1:]))
        return [piece(cuts[0], cuts[-1])]  # Only now is a fault in the file, and its row known.

    def _lines(self, start: int, stop: int) -> int:
        line_end = ord("\n") if self.raw.find(b"\n", start, stop) >= 0 else ord("\r")
        return int(np.count_nonzero(np.frombuffer(self.raw, np.uint8)[start:stop] == line_end))

    def _cuts(self, plan: Plan) -> list[int]:
        """The bytes at which pieces start, so that each thread has as much to do."""
        first, end = self.starts[plan.start], len(self.raw)
        if self.options.last_row and self.cells(self.options.last_row - 1) is not None:
            end = self.starts[self.options.last_row]
        size = PIECE_BYTES * max(plan.width // 100, 1)  # Each column of a piece has its own cost.
        count = _THREADS * ((end - first) // (_THREADS * size) + 1)
        places = np.linspace(first, end - TAIL_BYTES, count + 1, dtype=int)[1:]
        lines = [_LINE.match(self.raw, at) for at in places if end - first > 10 * TAIL_BYTES]
        return sorted({first, end, *(line.end() for line in lines if line)})

    def _piece(self, plan: Plan, start: int, stop: int) -> tuple[list[Any], Array, Array]:
        """The columns between two bytes, and each row's number of cells and last byte."""
        # A row of zeros on top tells pandas how many columns there are.
        zeros = self.delimiter.join("0" * plan.width).encode() + b"\n"
        raw = zeros + memoryview(self.raw)[start:stop]
        raw = _LONE_RETURN.sub(b"\n", raw) if b"\r" in raw else raw
        types = dict.fromkeys(plan.dressed, f"S{LONGEST}") | dict.fromkeys(plan.texts, "O")
        parsed = self._parse(raw, plan, types)
        if odd := [j for j, cells in enumerate(parsed) if j not in plan.texts and _is_odd(cells)]:
            parsed = self._parse(raw, plan, types | dict.fromkeys(odd, "O"))
        mark = plan.mark if plan.mark.encode() in raw else ""
        columns = [c if j in plan.texts else self._column(c, mark) for j, c in enumerate(parsed)]
        lengths, ends = self._measured(raw, plan, parsed)
        return columns, lengths, ends + stop - len(raw)

    def _parse(self, raw: bytes, plan: Plan, types: dict[int, str]) -> list[Array]:
        """The columns as pandas gives them. It fills short rows up, and cuts long ones."""
        marks = list(MARKS)
        # Skipping spaces is slow, and matters only before a quote.
        is_padded = b" " in raw and bool(re.search(b" " + self.quote.encode(), raw))
        by_column: Any = {j: [] if j in types else marks for j in range(plan.width)}
        try:
            frame = pd.read_csv(
                io.BytesIO(raw),
                delimiter=self.delimiter,
                quotechar=self.quote,
                decimal=plan.mark,
                header=None,
                usecols=range(plan.width),
                dtype=types or None,
                na_values=by_column if types else marks,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=is_padded,
                low_memory=False,
                **_EXACT,
            )
        except pd.errors.ParserError as error:
            if found := re.search(r"inside string starting at row (\d+)", str(error)):
                raise OpenQuote(plan.start + int(found[1]) - 1) from None
            raise DataError(f"It is not a table ({error}). Save the data as CSV.") from None
        return [cells.to_numpy()[1:] for _, cells in frame.items()]

    def _column(self, cells: Array, mark: str) -> Column:
        if cells.dtype.kind in "fi":
            return Column(cells, mark=mark if cells.dtype.kind == "f" else "")
        return make_column(np.empty(len(cells)), np.arange(len(cells)), cells, self.options)

    def _measured(self, raw: bytes, plan: Plan, parsed: list[Array]) -> tuple[Array, Array]:
        """Each row's number of cells, from the separators that are in no cell, and its end."""
        letters = np.frombuffer(raw, np.uint8)
        ends = np.flatnonzero(letters == ord("\n"))
        if len(ends) > len(parsed[0]) + 1:
            ends = ends[self._last_lines(raw, plan)]
        is_separator = (letters == ord(self.delimiter)).view(np.uint8)
        counter = np.min_scalar_type(np.diff(ends).max(initial=0))  # Bytes add up quickest.
        lengths = np.add.reduceat(is_separator, ends[:-1], dtype=counter).astype(np.int32) + 1
        if self.quote.encode() in raw:
            lengths -= sum(_counts(c, self.delimiter) for c in parsed if c.dtype.kind in "SO")
        return lengths, ends[1:] + 1

    def _last_lines(self, raw: bytes, plan: Plan) -> list[int]:
        """The line on which each row ends. Refuse a quote that has swallowed rows of the table."""
        rows, lines = self._rows(map(bytes.decode, io.BytesIO(raw))), [-1]
        try:
            for cells in rows:
                is_tall = rows.line_num > lines[-1] + 2
                if is_tall and any(self._holds_rows(cell, plan.width) for cell in cells):
                    raise csv.Error
                lines.append(rows.line_num - 1)
        except csv.Error:
            raise OpenQuote(plan.start + len(lines) - 2) from None
        return lines[1:]

    def _holds_rows(self, cell: str, width: int) -> bool:
        lines = [line.split(self.delimiter) for line in cell.splitlines()[1:]]
        return any(len(cells) >= max(width, 2) and any(map(numeral, cells)) for cells in lines)


def _is_odd(cells: Array) -> bool:
    """Whether pandas met more than numbers and gaps, or had to cut a cell short."""
    if cells.dtype.kind == "S":
        return bool(cells.view(np.uint8)[LONGEST - 1 :: LONGEST].any())
    return cells.dtype.kind not in "fi" or bool(np.isinf(cells).any())


def _counts(cells: Array, character: str) -> Array:
    """How often each cell holds a character."""
    if cells.dtype.kind == "S":
        return np.strings.count(cells, character.encode())
    if character not in "".join(texts := cells.tolist()):
        return np.zeros(len(cells), int)
    return np.array([text.count(character) for text in texts])
