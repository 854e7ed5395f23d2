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
from ols_widgets.files.cells import (
    MARKS,
    NUMBER,
    Column,
    Grid,
    Texts,
    join_texts,
    make_column,
    proven_marks,
    read_texts,
)
from ols_widgets.files.lines import measure
from ols_widgets.files.options import Options, check_cells
from ols_widgets.names import tidy

EDGE_ROWS = 50  # So many stay text at each end, where they show the header and the decimal mark.
PIECE_ROWS = 2000
PIECE_CELLS = 400_000


class Delimited(Grid):
    """The cells of UTF-8 text in which every line ends in a line feed."""

    def __init__(self, raw: bytes, delimiter: str, quote: str, options: Options) -> None:
        self.raw, self.options = raw, options
        self.style: dict[str, Any] = {"delimiter": delimiter, "quotechar": quote}
        self.starts, lengths = measure(raw, delimiter, quote)
        self.lengths = lengths[: options.last_row or None]
        n, width = len(self.lengths), self.lengths.max()
        check_cells(n, width)
        top, bottom = np.arange(min(EDGE_ROWS, n)), np.arange(max(EDGE_ROWS, n - EDGE_ROWS), n)
        self.values, self.parsed = np.empty((width, n)), {}
        self.values[:, top] = self.values[:, bottom] = np.nan
        head = self._read(self._texts(top))
        sample = [join_texts(self.values[j, top], [head[j]], options) for j in head]
        self.mark = options.decimal or ("," if proven_marks(sample) == {","} else ".")
        self.wordy = {j for j, column in enumerate(sample) if _is_wordy(column, self.mark)}

        cuts = range(len(top), n - len(bottom), max(PIECE_ROWS, PIECE_CELLS // width))
        self.pieces = [np.arange(*ends) for ends in pairwise([*cuts, cuts.stop])]
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
            parts = [head, *pool.map(self._piece, self.pieces), self._read(self._texts(bottom))]
        super().__init__([self._joined(j, parts) for j in range(width)], self.lengths, self.parsed)

    def as_written(self, places: list[int]) -> dict[int, Column]:
        n, columns = len(self.lengths), {}
        pieces = [(rows, self._as_text(rows, places)) for rows in self.pieces]
        for j in places:
            cells = np.full(n, "", object)
            for rows, texts in pieces:
                cells[rows] = texts.get(j, "")
            cells[self.columns[j].at] = self.columns[j].cells
            columns[j] = make_column(np.empty(n), np.arange(n), cells, self.options)
        return columns

    def texts(self, row: int) -> list[str]:
        cells = [" ".join(tidy(cell).split()) for cell in self._rows([row])[0]]
        return cells + [""] * (len(self.columns) - len(cells))

    def _piece(self, rows: Array) -> dict[int, Texts]:
        """Put the columns of plain numbers in `values`, and return the other cells as text."""
        lengths, values = self.lengths[rows], self.values[:, rows[0] : rows[-1] + 1]
        marks = {j: () if j in self.wordy else MARKS for j in range(lengths.max())}
        frame = self._parse(
            rows,
            decimal=self.mark,
            dtype=dict.fromkeys(self.wordy, object),
            na_values=marks if self.wordy else MARKS,
        )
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
        return self._read(odd | {j: (rows, cells) for j, cells in words.items()})

    def _span(self, rows: Array) -> tuple[int, int]:
        return self.starts[rows[0]], self.starts[rows[-1] + 1]

    def _parse(self, rows: Array, **how: Any) -> list[Array]:
        piece = self.raw[slice(*self._span(rows))]
        frame = pd.read_csv(
            io.BytesIO(piece),
            names=range(self.lengths[rows].max()),
            keep_default_na=False,
            skip_blank_lines=False,
            low_memory=False,
            skipinitialspace=b" " in piece,  # It takes half as long again.
            **(self.style | how),
        )
        return [cells.to_numpy() for _, cells in frame.items()]

    def _as_text(self, rows: Array, places: list[int]) -> dict[int, Array]:
        width = self.lengths[rows].max()
        places = [j for j in places if j < width]
        if not places or self.raw[slice(*self._span(rows))].isspace():
            return {}
        return dict(zip(places, self._parse(rows, usecols=places, dtype=object), strict=True))

    def _rows(self, rows: Array | list[int]) -> list[list[str]]:
        lines = (self.raw[self.starts[i] : self.starts[i + 1]].decode() for i in rows)
        try:
            return list(csv.reader(lines, skipinitialspace=True, **self.style))
        except csv.Error as error:
            raise DataError(f"It is not a table ({error}). Save the data as CSV.") from None

    def _texts(self, rows: Array) -> dict[int, tuple[Array, Array]]:
        columns = zip_longest(*self._rows(rows), fillvalue="")
        return {j: (rows, np.array(cells, object)) for j, cells in enumerate(columns)}

    def _read(self, texts: dict[int, tuple[Array, Array]]) -> dict[int, Texts]:
        return {j: read_texts(self.values[j], *texts[j], self.options) for j in texts}

    def _joined(self, j: int, parts: list[dict[int, Texts]]) -> Column:
        none = Texts(np.arange(0), np.array([], object), np.arange(0), [])
        return join_texts(self.values[j], [part.get(j, none) for part in parts], self.options)


def _is_wordy(sample: Column, mark: str) -> bool:
    """Whether most cells are words or dressed numbers, which pandas would leave as text anyway."""
    dressed = sample.rows(lambda number: number.unit or number.mark not in ("", mark))
    return not sample.is_numeric or 2 * len(dressed) > int(np.sum(sample.kinds == NUMBER))
