"""What a column of cells comes to: its unit and its type."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.errors import AmbiguousFile
from ols_widgets.files.cells import MARKS, NUMBER, WORD, Column, Grid, proven_marks
from ols_widgets.files.decimals import unsettled, with_one_mark
from ols_widgets.files.options import Findings, Options
from ols_widgets.names import tidy

_TRUTH = {"true": True, "false": False}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d( [\d:.]+)?")


def settled_columns(
    grid: Grid, rows: Array, names: dict[int, str], options: Options, findings: Findings
) -> list[Column]:
    """The table's columns, in which each number has one reading and each word its text."""
    columns = {j: grid.columns[j].take(rows) for j in names}
    words = [j for j, c in columns.items() if not c.is_numeric and len(c.at) < len(rows)]
    again = grid.as_written(sorted({*words, *unsettled(grid, columns, options.decimal)}))
    columns |= {j: column.take(rows) for j, column in again.items()}
    marks = proven_marks(columns.values())
    for j, column in columns.items():
        if column.is_numeric:
            column = with_one_mark(names[j], column, marks, grid.separator, options, findings)
            columns[j] = _with_one_unit(names[j], column, options, findings)
    return list(columns.values())


def _with_one_unit(name: str, column: Column, options: Options, findings: Findings) -> Column:
    """Leave numbers in a second currency unread, and put percentages on one scale."""
    units = {number.unit for number in column.written if number.unit}
    if not units:
        return column
    unit = min(units)
    if len(units) > 1:
        unit = max(sorted(units), key=lambda unit: len(column.rows(lambda n: n.unit == unit)))
        others = column.rows(lambda number: number.unit not in ("", unit))
        column = replace(column, kinds=column.kinds.copy(), values=column.values.copy())
        column.kinds[others], column.values[others] = WORD, np.nan
    if unit != "%":
        return column
    signed, values = column.rows(lambda number: number.unit), column.values.copy()
    bare, text, value = abs(np.delete(values, signed)), column.text(signed[0]), values[signed[0]]
    if not options.percent and ((bare > 0) & (bare <= 1)).any():
        fraction, number = f"{value / 100:.9g}", f"{value:.9g}"
        raise AmbiguousFile(
            f"Column {name!r} has {text!r} beside numbers without a % sign. Pass "
            f'percent="fraction" to read it as {fraction}, or percent="number" for {number}.',
            {
                f"{text} is {fraction}": {"percent": "fraction"},
                f"{text} is {number}": {"percent": "number"},
            },
        )
    values[signed] /= 100 if options.percent == "fraction" else 1
    findings.caution(f"{text} in {name} is read as {values[signed[0]]:.9g}.", name)
    return replace(column, values=values)


def as_array(column: Column, has_dates: bool, options: Options) -> Any:
    """Numbers, perhaps with stray cells kept among them; or text, dates, or true and false."""
    if not column.is_numeric:
        return _words(column, has_dates, options)
    strays = column.kinds[column.at] == WORD
    if not strays.any():
        return column.values
    cells = column.values.astype(object)
    cells[column.at[strays]] = list(map(tidy, column.cells[strays]))
    return cells


def _words(column: Column, has_dates: bool, options: Options) -> Any:
    codes, distinct = pd.factorize(column.cells)
    texts, kinds = np.array(list(map(tidy, distinct)), object), np.empty(len(distinct), np.int8)
    kinds[codes] = column.kinds[column.at]
    words, is_pure = texts[kinds == WORD], NUMBER not in column.kinds
    marks = _missing_marks(words, options)
    texts[[text in marks for text in texts]] = np.nan
    cells = np.full(len(column.kinds), np.nan, object)
    cells[column.kinds == NUMBER] = column.values[column.kinds == NUMBER]  # A workbook's.
    cells[column.at] = texts[codes]
    if is_pure and all(word.lower() in _TRUTH for word in words):
        truths = pd.array([_TRUTH.get(str(cell).lower()) for cell in cells], "boolean")
        return truths if truths.isna().any() else truths.to_numpy(bool)
    if is_pure and has_dates and all(map(_ISO_DATE.fullmatch, words)):
        return pd.to_datetime(cells, format="ISO8601", errors="coerce")
    return cells


def _missing_marks(words: Array, options: Options) -> set[str]:
    """The marks for a missing value among these words. NA beside EU is a code, as is - beside +."""
    marks = set(MARKS)
    if all(len(word) == 2 and word.isupper() for word in words):
        marks.remove("NA")
    if "+" in words:
        marks.remove("-")
    return marks.union(options.missing)
