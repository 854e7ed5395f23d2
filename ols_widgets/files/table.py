"""Finding the table among a file's titles, blank rows and notes."""

import re
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_string_dtype

from ols_widgets.core.arrays import Array
from ols_widgets.errors import AmbiguousFile, DataError
from ols_widgets.files.body import data_rows
from ols_widgets.files.cells import MISSING, Column, rows_of
from ols_widgets.files.convert import converted, first_plan
from ols_widgets.files.header import column_names, find_header
from ols_widgets.files.numerals import are_whole
from ols_widgets.files.options import Findings, Options
from ols_widgets.files.rows import Body, FileRows, Grid, Row, row_numbers
from ols_widgets.files.totals import find_totals
from ols_widgets.files.words import typed


def table(grid: Grid, options: Options, findings: Findings) -> tuple[list[str], list[Any]]:
    """The names and the columns of the one table in a grid."""
    header, start = find_header(FileRows(grid, 0, options), findings)
    rows = FileRows(grid, start, options)
    if not rows.head:
        raise DataError(f"It has no rows of data below {rows[start - 1].line!r}.")
    usual = mode(
        [len(row.cells) for row in rows.head if row.filled > 1 or rows.is_full(row)] or [1]
    )
    width = max((len(row.cells) for row in header), default=usual)
    plan = first_plan(rows, max(usual, width))
    body = grid.body(plan)
    body = body.take(data_rows(rows, body, header, findings))
    labels = [row.texts + [""] * (plan.width - len(row.cells)) for row in header]
    if usual == width + 1 and _has_row_labels(rows, body, width):
        findings.caution("The header has one name too few, so the first column is taken as labels.")
        labels = [["", *row[:-1]] for row in labels]
    elif grid.separator:
        _check_widths(rows, body, header, usual, findings)
    places = _table_columns(rows, body, labels, findings)
    labels = [[row[j] for j in places] for row in labels]
    if len(labels) == 1:
        labels[0][0] = re.sub("^# ", "", labels[0][0])
    names = column_names(labels, len(places), findings)
    columns = converted(rows, plan, body, dict(zip(places, names, strict=True)), findings)
    if totals := find_totals(columns, body.rows, options.total_row, findings):
        columns = [np.delete(cells, totals) for cells in columns]
    return names, [
        typed(name, cells, not grid.separator, options, findings)
        if is_string_dtype(cells)
        else cells
        for name, cells in zip(names, columns, strict=True)
    ]


def _filled(rows: FileRows, body: Body, j: int) -> Array:
    """Which cells of a column hold anything. Only the first rows tell NA from nothing."""
    column = body.columns[j]
    if not isinstance(column, Column):
        return np.array([bool(cell.strip()) for cell in column.tolist()], bool)
    filled = ~np.isnan(column.values)
    filled[rows_of(column.words)] = True
    marked = [row.index for row in rows.head if MISSING in row.kinds[j : j + 1]]
    return filled | np.isin(body.rows, marked) if marked else filled


def _table_columns(
    rows: FileRows, body: Body, labels: list[list[str]], findings: Findings
) -> list[int]:
    """The columns that hold anything, less jottings that a blank column sets apart."""
    named = np.array([any(row[j] for row in labels) for j in range(len(body.columns))])
    if named.all():
        return list(range(len(named)))
    counts = np.array([np.count_nonzero(_filled(rows, body, j)) for j in range(len(named))])
    if not len(used := np.flatnonzero((counts > 0) | named)):
        raise DataError("It has no rows of data.")
    places = []
    for block in np.split(used, np.flatnonzero(np.diff(used) > 1) + 1):
        if 2 * counts[block].max() >= counts.max() or (named[block].all() and counts[block].any()):
            places += block.tolist()
        else:
            findings.notes.append(f"Cells beside the table, in column {block[0] + 1}, left out.")
    return places


def _has_row_labels(rows: FileRows, body: Body, width: int) -> bool:
    """Whether every row starts with a label that the header does not name, as R writes them."""
    if (body.lengths != width + 1).any():
        return False
    if 2 * _filled(rows, body, width).sum() <= len(body.rows) or rows.options.extra_value:
        return rows.options.extra_value == "label"
    first, row = body.columns[0], rows[body.rows[0]]
    labels = first.values if isinstance(first, Column) else first
    if len(pd.unique(labels)) < len(labels) or (
        isinstance(first, Column) and not are_whole(labels)
    ):
        return False
    if rows.grid.separator == "," and row.texts[width].isdigit() and not rows.grid.quotes_labels:
        raise AmbiguousFile(
            f"Row {row} and all below it have one value more than the header. Pass "
            'extra_value="label" if the first is a row label, or extra_value="decimals" if the '
            "last column has decimal commas. If another column has them, save the file with "
            "semicolons.",
            {
                "The first value is a row label": {"extra_value": "label"},
                "The last column has decimal commas": {"extra_value": "decimals"},
            },
        )
    return True


def _check_widths(
    rows: FileRows, body: Body, header: list[Row], usual: int, findings: Findings
) -> None:
    """Refuse rows of text whose values may have slipped into the wrong columns."""
    separator, lengths = rows.grid.separator, body.lengths
    width = max((len(row.cells) for row in header), default=usual)
    named = max((row.places[-1] + 1 for row in header), default=width)
    short = lengths < named
    wrong = short & (separator == " " or bool(short.all()))
    for j in range(width, len(body.columns)):
        wrong |= _filled(rows, body, j)
    for i in np.flatnonzero(lengths > max(usual, named)):
        wrong[i] |= rows[body.rows[i]].places[-1] >= named
    for i in np.flatnonzero(short & (lengths == 1)):
        wrong[i] |= rows[body.rows[i]].is_unsplit
    if wrong.any():
        row = rows[body.rows[wrong.argmax()]]
        fault = f"has {row.places[-1] + 1} values" if row.places[-1] else "does not split evenly"
        raise DataError(
            f"Row {row} {fault}, but the table has {named} columns. Put {separator!r} between "
            "values, quotes around one that contains it, and NA for one that is missing. If the "
            "separator or the header is another, pass separator= or header_row=."
        )
    for j in range(named, width):  # Every line ends in a separator, which a long row uses up.
        spilt = _filled(rows, body, j)
        if isinstance(body.columns[j], Column) and 0 < 5 * spilt.sum() <= len(spilt):
            findings.caution(
                f"{row_numbers(body.rows[spilt])} had a value beyond the named columns."
            )
    if short.any():
        which = row_numbers(body.rows[short])
        findings.caution(f"{which} of the file had too few values; the last ones count as missing.")
