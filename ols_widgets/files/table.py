"""Finding the table among a file's titles, blank rows and notes."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError
from ols_widgets.files.aligned import unquoted
from ols_widgets.files.cells import BLANK, MISSING, WORD, Grid, convert
from ols_widgets.files.header import column_names, find_header, is_remark, tally
from ols_widgets.files.options import Findings, Options
from ols_widgets.names import listing

_NOTE = re.compile(
    r"(data )?(source|note|n\.b|fuente|fonte|nota|quelle|anmerkung|источник)s?\b[:. ].|[*†©].*[a-z]"
    r"|copyright|\(\d+ rows",
    re.IGNORECASE,
)
# Two numbers at the end of one cell: a row of data that was not split, rather than a note.
_UNSPLIT = re.compile(r"(^|[ ;,|])-?\d[\d.]*([ ;|]+|,)-?\d[\d.]*$")


def table(grid: Grid, options: Options, findings: Findings) -> pd.DataFrame:
    """The one table in a grid, with its numbers read."""
    if not grid.kinds.any():
        raise DataError("It is empty.")
    header, start = find_header(grid, options.header_row)
    rows = start + np.flatnonzero(grid.kinds[start:].any(1))
    if not len(rows):
        raise DataError(f"It has no rows of data below {grid.line(start - 1)!r}.")
    _describe_top(grid, header, start, findings)
    labels = [grid.texts(i) for i in header]
    places = _table_columns(grid, header, rows, findings)
    rows = rows[grid.kinds[rows][:, places].any(1)]
    rows = _without_headings(grid, header, rows, places, options, findings)
    if options.last_row is None:
        rows = _without_notes(grid, rows, places, findings)
    if grid.separator:
        labels = _check_widths(grid, header, labels, rows, findings)
    places = [j for j in places if grid.kinds[rows, j].any() or any(row[j] for row in labels)]
    labels = [[unquoted(row[j]) for j in places] for row in labels]
    if len(labels) == 1:
        labels[0][0] = re.sub("^(#|Data:) ", "", labels[0][0])
    names = column_names(labels, len(places), findings)
    columns = [grid.columns[j].take(rows) for j in places]
    arrays = convert(names, columns, grid.separator, options, findings)
    return pd.DataFrame(dict(enumerate(arrays))).set_axis(names, axis=1)


def _rows(rows: Any) -> str:
    return f"Row{'s' * (len(rows) > 1)} {listing((i + 1 for i in rows), 5)}"


def _describe_top(grid: Grid, header: list[int], start: int, findings: Findings) -> None:
    above = np.flatnonzero(grid.kinds[: min([start, *header])].any(1))
    if len(above):
        findings.notes.append(f"{_rows(above)}, above the table, left out: {grid.line(above[0])}")
    if not header:
        findings.notes.append("There is no header, so the columns are called c1, c2, ...")
    elif len(header) > 1:
        findings.notes.append(f"{_rows(header)} are read as the header.")


def _table_columns(grid: Grid, header: list[int], rows: Array, findings: Findings) -> list[int]:
    """The columns that hold anything, less jottings that a blank column sets apart."""
    counts = (grid.kinds[rows] != BLANK).sum(0)
    named = grid.kinds[header].sum(0) > 0
    used = np.flatnonzero((counts > 0) | named)
    places = []
    for block in np.split(used, np.flatnonzero(np.diff(used) > 1) + 1):
        if 2 * counts[block].max() >= counts.max() or (named[block].all() and counts[block].any()):
            places += block.tolist()
        elif grid.lengths[rows].min() <= block[0] and grid.separator:
            places += block.tolist()  # Perhaps a row that is too long, which is checked later.
        else:
            findings.notes.append(
                f"Cells beside the table, in column {block[0] + 1}, are left out."
            )
    return places


def _without_headings(
    grid: Grid,
    header: list[int],
    rows: Array,
    places: list[int],
    options: Options,
    findings: Findings,
) -> Array:
    """Leave out headings inside the table, and refuse a second table below it."""
    kinds = grid.kinds[rows][:, places]
    numbers, words, filled = tally(kinds)
    is_data = (numbers > 0) & (words == 0) & (filled > 1)
    last = np.flatnonzero(is_data).max(initial=0)
    names = [grid.texts(i) for i in header]
    headings = []
    for i in np.flatnonzero((numbers == 0) & (words > 0)):
        if i > last:
            break
        follows_gap = i > 0 and (rows[i] - rows[i - 1] > 1 or filled[i - 1] == 1)
        if filled[i] > 1 and follows_gap and is_data[i + 1 : i + 4].any() and not options.last_row:
            raise DataError(
                f"It seems to hold a second table, from row {rows[i] + 1} ({grid.line(rows[i])}). "
                f"Pass last_row={rows[i]} for the first table, or header_row={rows[i] + 1} for "
                f"the second; last_row={rows[-1] + 1} reads them as one."
            )
        texts = grid.texts(rows[i])
        is_alone = filled[i] == 1 < len(places) and kinds[i, 0]
        if texts in names or (is_alone and not _UNSPLIT.search(texts[places[0]])):
            headings.append(i)
    if headings:
        shown = grid.line(rows[headings[0]])
        findings.caution(f"{_rows(rows[headings])} of the file left out as a heading: {shown}")
    return np.delete(rows, headings)


def _without_notes(grid: Grid, rows: Array, places: list[int], findings: Findings) -> Array:
    """Leave out the notes below the table."""
    kinds = grid.kinds[rows][:, places]
    numbers, words, filled = tally(kinds)
    usual = np.median(filled[numbers > 0] if numbers.any() else filled)
    gaps = np.flatnonzero(np.diff(rows) > 1) + 1
    # A blank row sets notes apart only if the table has few of its own.
    first_gap = gaps[gaps > len(rows) // 2].min(initial=len(rows)) if len(gaps) < 9 else len(rows)
    upper = rows[: min(50, len(rows) // 2 + 1)]
    wordiest = max(2, *(len(grid.texts(i)[places[0]].split()) for i in upper))

    end = len(rows)
    for i in range(len(rows) - 1, 0, -1):
        first = next(filter(None, grid.texts(rows[i])))
        is_text = kinds[i][kinds[i] != BLANK][0] == WORD
        is_marked = is_text and (is_remark(grid, rows[i]) or _NOTE.match(first))
        apart = i >= first_gap
        is_sentence = is_text and len(first.split()) > wordiest
        if apart and words[i] and filled[i] == 2:  # A numbered footnote.
            is_sentence |= len(grid.line(rows[i]).split()) > wordiest + 1
        if numbers[i] or (kinds[i] == MISSING).any() or (filled[i] > 1 and not numbers.any()):
            # It may be data, so it takes more to call it a note.
            is_short = filled[i] < usual if words[i] else 2 * filled[i] <= usual
            is_odd = is_short or words[i] > numbers[i]
            is_plain = numbers[i] > 1 and not words[i] and filled[i] >= usual
            reads_as_note = is_marked or (is_sentence and (apart or words[i]))
            if is_plain or not (reads_as_note or (is_text and apart and is_odd)):
                break
            end = i
        elif (usual == 1 and not numbers.any()) or (
            _UNSPLIT.search(first) and not (apart or is_marked)
        ):
            break
        elif (
            apart
            or words[i]
            or is_marked
            or is_sentence
            or end < len(rows)
            or grid.lengths[rows[i]] < usual
        ):
            end = i
    if np.count_nonzero(numbers[end:]) > end:
        raise DataError(
            f"It is not clear whether the table ends before row {rows[end] + 1} "
            f"({grid.line(rows[end])}). Pass last_row= with the row where it ends, or header_row=."
        )
    if end < len(rows):
        tell = findings.caution if numbers[end:].any() else findings.notes.append
        tell(f"{_rows(rows[end:])} of the file, below the table, left out: {grid.line(rows[end])}")
    return rows[:end]


def _check_widths(
    grid: Grid, header: list[int], labels: list[list[str]], rows: Array, findings: Findings
) -> list[list[str]]:
    """Refuse rows of text whose values may have slipped into the wrong columns."""
    kinds, lengths = grid.kinds[rows], grid.lengths[rows]
    reach = kinds.shape[1] - (kinds != BLANK)[:, ::-1].argmax(1)
    width = grid.lengths[header].max() if header else np.bincount(lengths).argmax()
    if header and (lengths == width + 1).all() and 2 * (reach > width).sum() > len(rows):
        # R leaves the column of row names out of the header.
        first = grid.columns[0].take(rows)
        cells = [first.cells[code] for code in first.codes]
        is_index = not first.is_numeric or all(map(str.isdigit, cells))
        if grid.separator == ",":  # Here a decimal comma is the likelier cause.
            is_index = cells[:3] == ["1", "2", "3"]
        if is_index and len(set(cells)) == len(rows):
            findings.notes.append("The header has one name too few; the first column has none.")
            return [["", *row[:-1]] for row in labels]
    needed = max((j + 1 for row in labels for j, text in enumerate(row) if text), default=width)
    short = lengths < needed
    for i in np.flatnonzero(short & (lengths == 1)):
        if _UNSPLIT.search(grid.texts(rows[i])[0]):
            raise DataError(
                f"Row {rows[i] + 1} ({grid.line(rows[i])}) does not split into {needed} values at "
                f"{grid.separator!r}. Write it like the other rows, with quotes around any text."
            )
    wrong = (reach > width) | (short & (grid.separator == " " or bool(short.all())))
    usual = np.bincount(lengths).argmax()
    wrong |= (lengths > usual) & (reach > needed)
    if wrong.any():
        i = wrong.argmax()
        raise DataError(
            f"Row {rows[i] + 1} ({grid.line(rows[i])}) has {min(lengths[i], reach[i])} values, but "
            f"the table has {needed} columns. Put quotes around a value that contains the "
            f"separator {grid.separator!r}, and NA for one that is missing. If the separator or "
            "the header is another, pass separator= or header_row=."
        )
    if short.any():
        findings.caution(
            f"{_rows(rows[short])} of the file had too few values; the last ones count as missing."
        )
    return labels
