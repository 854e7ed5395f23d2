"""Text with a separator between its cells, parsed by pandas a piece at a time.

In pieces, a word among a million numbers turns only its neighbours into text.
"""

import csv
import io
import os
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError
from ols_widgets.files.cells import MARKS, NUMBER, Column, Grid, make_column, proven_marks
from ols_widgets.files.numerals import numeral
from ols_widgets.files.options import Options, check_cells
from ols_widgets.names import tidy

EDGE_ROWS = 50  # So many stay text at each end, where they show the header and the decimal mark.
PIECE_ROWS = 2000
PIECE_CELLS = 400_000
_BLOCK = 2**18  # Bytes that fit in the processor's cache.

Texts = dict[int, tuple[Array, Array]]  # By column: the rows that are text, and their cells.


class Delimited(Grid):
    """The cells of UTF-8 text in which every line ends in a line feed."""

    def __init__(self, raw: bytes, delimiter: str, quote: str, options: Options) -> None:
        self.raw, self.options = raw, options
        self.style: dict[str, Any] = {"delimiter": delimiter, "quotechar": quote}
        self.starts, lengths = _measure(raw, delimiter, quote)
        self.lengths = lengths[: options.last_row or None]
        n, width = len(self.lengths), self.lengths.max()
        check_cells(n, width)
        top, bottom = np.arange(min(EDGE_ROWS, n)), np.arange(max(EDGE_ROWS, n - EDGE_ROWS), n)
        head = self._texts(top)
        sample = [make_column(np.empty(len(top)), *head[j], options) for j in head]
        self.mark = options.decimal or ("," if proven_marks(sample) == {","} else ".")
        self.wordy = {j for j, column in enumerate(sample) if _is_wordy(column, self.mark)}

        self.values, self.parsed = np.empty((width, n)), {}
        self.values[:, top] = self.values[:, bottom] = np.nan
        cuts = range(len(top), n - len(bottom), max(PIECE_ROWS, PIECE_CELLS // width))
        self.pieces = [np.arange(*ends) for ends in pairwise([*cuts, cuts.stop])]
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
            parts = [head, *pool.map(self._piece, self.pieces), self._texts(bottom)]
        super().__init__([self._joined(j, parts) for j in range(width)], self.lengths, self.parsed)

    def as_written(self, j: int) -> Column:
        known = self.columns[j]
        cells = np.full(len(known.kinds), "", object)
        for rows in self.pieces:
            cells[rows] = self._as_text(rows, [j]).get(j, "")
        cells[known.at] = known.cells
        return make_column(np.empty(len(cells)), np.arange(len(cells)), cells, self.options)

    def texts(self, row: int) -> list[str]:
        cells = [
            " ".join(tidy(cell[0]).split()) for _, cell in self._texts(np.array([row])).values()
        ]
        return cells + [""] * (len(self.columns) - len(cells))

    def _piece(self, rows: Array) -> Texts:
        """Put the columns of plain numbers in `values`, and return the other cells as text."""
        lengths, values = self.lengths[rows], self.values[:, rows[0] : rows[-1] + 1]
        marks = {j: set() if j in self.wordy else MARKS for j in range(lengths.max())}
        how = {"na_values": marks, "dtype": dict.fromkeys(self.wordy, object)}
        frame = self._parse(rows, decimal=self.mark, **how if self.wordy else {"na_values": MARKS})
        has_mark = self.raw.find(self.mark.encode(), *self._span(rows)) >= 0
        values[:] = np.nan
        words, others = {}, []
        for j, cells in enumerate(frame):
            if j in self.wordy:
                words[j] = cells
            elif cells.dtype.kind not in "fi" or np.isinf(cells).any():
                others.append(j)
            else:
                values[j] = cells
                if has_mark and cells.dtype.kind == "f":
                    self.parsed[j] = self.mark
        words |= self._as_text(rows, others)
        # pandas cannot tell NA from nothing, which matters in a row that is long or has no numbers.
        is_odd = np.isnan(values).all(0) | (lengths > np.quantile(lengths, 0.9))
        odd = self._texts(rows[is_odd]) if len(words) < len(frame) else {}
        return odd | {j: (rows, cells) for j, cells in words.items()}

    def _span(self, rows: Array) -> tuple[int, int]:
        return self.starts[rows[0]], self.starts[rows[-1] + 1]

    def _parse(self, rows: Array, **how: Any) -> list[Array]:
        names = range(self.lengths[rows].max())
        piece = self.raw[slice(*self._span(rows))]
        how |= {"keep_default_na": False, "skip_blank_lines": False, "low_memory": False}
        how |= {
            "skipinitialspace": b" " in piece,
            **self.style,
        }  # Skipping takes half as long again.
        frame = pd.read_csv(io.BytesIO(piece), names=names, **how)
        return [cells.to_numpy() for _, cells in frame.items()]

    def _as_text(self, rows: Array, places: list[int]) -> dict[int, Array]:
        places = [j for j in places if j < self.lengths[rows].max()]
        cells = self._parse(rows, usecols=places, dtype=object) if places else []
        return dict(zip(places, cells, strict=True))

    def _texts(self, rows: Array) -> Texts:
        lines = (self.raw[self.starts[i] : self.starts[i + 1]].decode() for i in rows)
        try:
            columns = zip_longest(
                *csv.reader(lines, skipinitialspace=True, **self.style), fillvalue=""
            )
        except csv.Error as error:
            raise DataError(f"It is not a table ({error}). Save the data as CSV.") from None
        return {j: (rows, np.array(cells, object)) for j, cells in enumerate(columns)}

    def _joined(self, j: int, parts: list[Texts]) -> Column:
        texts = [part[j] for part in parts if j in part] or [(np.arange(0), np.array([], object))]
        at, cells = zip(*texts, strict=True)
        return make_column(self.values[j], np.concatenate(at), np.concatenate(cells), self.options)


def _is_wordy(sample: Column, mark: str) -> bool:
    """Whether most cells are words or dressed numbers, which pandas would leave as text anyway."""
    dressed = sample.rows(lambda number: number.unit or number.mark not in ("", mark))
    return not sample.is_numeric or 2 * len(dressed) > int(np.sum(sample.kinds == NUMBER))


def _measure(raw: bytes, delimiter: str, quote: str) -> tuple[Array, Array]:
    """Where each row starts and the last one ends, and the number of cells in each."""
    letters = np.frombuffer(raw, np.uint8)
    quoted = _quoted(letters, delimiter, quote) if quote.encode() in raw else None
    ends, counts, seen, enclosed = [np.zeros(1, int)], [np.zeros(1, int)], 0, []
    for start in range(0, len(raw), _BLOCK):
        block = letters[start : start + _BLOCK]
        breaks, is_separator = np.flatnonzero(block == ord("\n")), block == ord(delimiter)
        if quoted is not None:
            is_separator &= ~quoted[start : start + _BLOCK]
            enclosed += (start + breaks[quoted[start + breaks]]).tolist()
            breaks = breaks[~quoted[start + breaks]]
        so_far = seen + np.add.reduceat(is_separator, np.append(0, breaks), dtype=np.int32).cumsum()
        ends.append(start + breaks + 1)
        counts.append(so_far[:-1])
        seen = so_far[-1]
    starts, lengths = np.concatenate(ends), np.diff(np.concatenate(counts)) + 1
    width = np.median(np.append(lengths, 2)) if enclosed else 0
    for place in enclosed:
        if place == len(raw) - 1 or _starts_row(raw, place + 1, delimiter, width):
            row = starts.searchsorted(place, "right")
            raise DataError(
                f"A quote that opens in row {row} is not closed in that row. Close or remove it."
            )
    return starts, lengths


def _quoted(letters: Array, delimiter: str, quote: str) -> Array:
    """Which bytes are between quotes.

    Doubled quotes change nothing. A single one at the start of a cell opens or closes, and
    anywhere else, as in 5'11", it can only close.
    """
    places = np.flatnonzero(letters == ord(quote))
    runs = np.flatnonzero(np.diff(places, prepend=-2) > 1)
    places = places[runs[np.diff(runs, append=len(places)) % 2 == 1]]
    before = places - 1
    while (spaced := letters[before] == ord(" ")).any():
        before -= spaced
    toggles = (letters[before] == ord(delimiter)) | (letters[before] == ord("\n"))
    count = toggles.cumsum()
    is_open = (count - np.maximum.accumulate(count * ~toggles)) % 2 == 1
    return np.repeat(np.append(False, is_open), np.diff(places, prepend=0, append=len(letters)))


def _starts_row(raw: bytes, place: int, delimiter: str, width: float) -> bool:
    """Whether a line within quotes looks like a row of the table, which the quote has swallowed."""
    cells = raw[place : raw.find(b"\n", place)].decode().split('"')[0].split(delimiter)
    return len(cells) >= max(width, 2) and any(map(numeral, cells))
