"""Finding the table among a file's titles, blank rows and notes."""

import re

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.errors import AmbiguousFile, DataError
from ols_widgets.files.body import data_rows
from ols_widgets.files.cells import BLANK, NUMBER, Grid, row_numbers
from ols_widgets.files.convert import as_array, settled_columns
from ols_widgets.files.header import column_names, find_header
from ols_widgets.files.numerals import are_whole
from ols_widgets.files.options import Findings, Options
from ols_widgets.files.rows import RowCounts
from ols_widgets.files.totals import find_totals


def table(grid: Grid, options: Options, findings: Findings) -> pd.DataFrame:
    """The one table in a grid, with its numbers read."""
    if not grid.kinds.any():
        raise DataError("It is empty.")
    header, start = find_header(grid, options.header_row)
    if not grid.kinds[start:].any():
        raise DataError(f"It has no rows of data below {grid.line(start - 1)!r}.")
    _describe_top(grid, header, start, findings)
    labels = [grid.texts(i) for i in header]
    places = _table_columns(grid, header, start, findings)
    kinds = grid.kinds[:, places]
    kinds[:start] = BLANK
    body = RowCounts(grid, kinds)
    rows = data_rows(body, labels, options, findings)
    if grid.separator and _has_row_labels(grid, header, rows, options):
        findings.caution("The header has one name too few, so the first column is taken as labels.")
        labels = [["", *row[:-1]] for row in labels]
    elif grid.separator:
        _check_widths(body, header, rows, findings)
    places = [j for j in places if any(row[j] for row in labels) or grid.kinds[rows, j].any()]
    labels = [[row[j] for j in places] for row in labels]
    if len(labels) == 1:
        labels[0][0] = re.sub("^# ", "", labels[0][0])
    names = column_names(labels, len(places), findings)
    columns = settled_columns(grid, rows, dict(zip(places, names, strict=True)), options, findings)
    if totals := find_totals(columns, rows, options.total_row, findings):
        kept = np.delete(np.arange(len(rows)), totals)
        columns = [column.take(kept) for column in columns]
    arrays = [as_array(column, not grid.separator, options) for column in columns]
    return pd.DataFrame(dict(enumerate(arrays)), copy=False).set_axis(names, axis=1)


def _describe_top(grid: Grid, header: list[int], start: int, findings: Findings) -> None:
    above = np.flatnonzero(grid.kinds[: min([start, *header])].any(1))
    if len(above):
        may_be_data = (grid.kinds[above] == NUMBER).sum(1).max() > 1
        tell = findings.caution if may_be_data else findings.notes.append
        tell(f"{row_numbers(above)}, above the table, left out: {grid.line(above[0])}")
    if not header:
        findings.notes.append("There is no header, so the columns are called c1, c2, ...")
    elif len(header) > 1:
        findings.notes.append(f"{row_numbers(header)} are read as the header.")


def _table_columns(grid: Grid, header: list[int], start: int, findings: Findings) -> list[int]:
    """The columns that hold anything, less jottings that a blank column sets apart."""
    counts = np.array([np.count_nonzero(kinds) for kinds in grid.kinds[start:].T])
    named = np.count_nonzero(grid.kinds[header], 0) > 0
    used = np.flatnonzero((counts > 0) | named)
    places = []
    for block in np.split(used, np.flatnonzero(np.diff(used) > 1) + 1):
        if 2 * counts[block].max() >= counts.max() or (named[block].all() and counts[block].any()):
            places += block.tolist()
        else:
            findings.notes.append(f"Cells beside the table, in column {block[0] + 1}, left out.")
    return places


def _has_row_labels(grid: Grid, header: list[int], rows: Array, options: Options) -> bool:
    """Whether every row starts with a label that the header does not name, as R writes them."""
    width = grid.lengths[header].max(initial=0)
    if not header or (grid.lengths[rows] != width + 1).any():
        return False
    if 2 * np.count_nonzero(grid.kinds[rows, width]) <= len(rows) or options.extra_value:
        return options.extra_value == "label"
    first = grid.as_written([0])[0].take(rows)
    if len(set(first.cells)) < len(rows) or (first.is_numeric and not are_whole(first.values)):
        return False
    last = grid.texts(rows[0])[width]
    if grid.separator == "," and last.isdigit() and not grid.quotes_labels:
        raise AmbiguousFile(
            f"Row {rows[0] + 1} ({grid.line(rows[0])}) and all below it have one value more than "
            'the header. Pass extra_value="label" if the first is a row label, or '
            'extra_value="decimals" if the last column has decimal commas. If another column has '
            "them, save the file with semicolons.",
            {
                "The first value is a row label": {"extra_value": "label"},
                "The last column has decimal commas": {"extra_value": "decimals"},
            },
        )
    return True


def _check_widths(body: RowCounts, header: list[int], rows: Array, findings: Findings) -> None:
    """Refuse rows of text whose values may have slipped into the wrong columns."""
    grid, lengths = body.grid, body.grid.lengths[rows]
    usual = np.bincount(lengths).argmax()
    width = grid.lengths[header].max() if header else usual
    named = np.flatnonzero(grid.kinds[header].any(0)).max() + 1 if header else width
    short = lengths < named
    wrong = short & (grid.separator == " " or bool(short.all()))
    wrong |= np.logical_or.reduce(grid.kinds[:, width:], 1)[rows]
    wrong |= np.logical_or.reduce(grid.kinds[:, named:], 1)[rows] & (lengths > usual)
    for i in np.flatnonzero(short & (lengths == 1)):
        wrong[i] |= body.is_unsplit(rows[i])
    if wrong.any():
        row = rows[wrong.argmax()]
        count = np.flatnonzero(grid.kinds[row])[-1] + 1
        fault = f"has {count} values" if count > 1 else "does not split evenly"
        raise DataError(
            f"Row {row + 1} ({grid.line(row)}) {fault}, but the table has {named} columns. Put "
            f"{grid.separator!r} between values, quotes around one that contains it, and NA for "
            "one that is missing. If the separator or the header is another, pass separator= or "
            "header_row=."
        )
    if short.any():
        which = row_numbers(rows[short])
        findings.caution(f"{which} of the file had too few values; the last ones count as missing.")
