"""Where the rows of a text file start, and how many cells each has, which pandas does not tell."""

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError
from ols_widgets.files.numerals import numeral

BLOCK = 2**18  # Bytes that fit in the processor's cache.


def measure(raw: bytes, delimiter: str, quote: str) -> tuple[Array, Array]:
    """Where each row starts and the last one ends, and the number of cells in each."""
    ends, counts, enclosed = [], [], []
    end, is_open = 0, False
    while end < len(raw):
        start, end = end, raw.find(b"\n", end + BLOCK) + 1 or len(raw)
        block = np.frombuffer(raw, np.uint8, end - start, start)
        breaks, is_separator = np.flatnonzero(block == ord("\n")), block == ord(delimiter)
        quoted = np.zeros(len(block), bool)
        if is_open or raw.find(quote.encode(), start, end) >= 0:
            quoted = _quoted(block, delimiter, quote, is_open)
            is_open, is_separator = quoted[-1], is_separator & ~quoted
        ends.append(start + breaks + 1)
        counts.append(np.add.reduceat(is_separator, np.append(0, breaks[:-1]), dtype=np.int32))
        enclosed.append(quoted[breaks])
    lines, goes_on = np.concatenate(ends), np.concatenate(enclosed)
    starts = np.append(0, lines[~goes_on])
    lengths = np.diff(np.concatenate(counts).cumsum()[~goes_on], prepend=0) + 1
    _check_quotes(raw, lines[goes_on], starts, lengths, delimiter)
    return starts, lengths


def _quoted(block: Array, delimiter: str, quote: str, starts_open: bool) -> Array:
    """Which bytes of some whole lines are between quotes.

    Doubled quotes change nothing. A single one at the start of a cell opens or closes, and
    anywhere else, as in 5'11", it can only close.
    """
    places = np.flatnonzero(block == ord(quote))
    runs = np.flatnonzero(np.diff(places, prepend=-2) > 1)
    places = places[runs[np.diff(runs, append=len(places)) % 2 == 1]]
    before = places - 1
    while (spaced := block[before] == ord(" ")).any():
        before -= spaced
    toggles = (block[before] == ord(delimiter)) | (block[before] == ord("\n"))
    count = starts_open + toggles.cumsum()
    is_open = (count - np.maximum.accumulate(count * ~toggles)) % 2 == 1
    return np.repeat(np.append(starts_open, is_open), np.diff(places, prepend=0, append=len(block)))


def _check_quotes(raw: bytes, lines: Array, starts: Array, lengths: Array, delimiter: str) -> None:
    """Refuse a quote that runs to the end, or on over `lines` that look like rows of the table."""
    width = max(np.median(lengths[:1000]), 2) if len(lengths) else 2
    for place in lines.tolist():
        cells = raw[place : raw.find(b"\n", place)].decode().split('"')[0].split(delimiter)
        if place == len(raw) or (len(cells) >= width and any(map(numeral, cells))):
            row = starts.searchsorted(place, "right")
            raise DataError(
                f"A quote that opens in row {row} is not closed in that row. Close or remove it."
            )
