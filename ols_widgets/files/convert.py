"""What a column of cells comes to: its decimal mark, its unit, and its type."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.errors import AmbiguousFile
from ols_widgets.files.cells import MARKS, NUMBER, WORD, Column, Grid, proven_marks
from ols_widgets.files.options import Findings, Options
from ols_widgets.names import tidy

_POINT_CURRENCIES = ("$", "£", "¥", "₹")
_TRUTH = {"true": True, "false": False}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d( [\d:.]+)?")


def settled_columns(
    grid: Grid, rows: Array, names: dict[int, str], options: Options, findings: Findings
) -> list[Column]:
    """The table's columns, in which each number has one reading and each word its text."""
    columns = {j: grid.columns[j].take(rows) for j in names}
    marks = proven_marks(columns.values())
    is_customary = not marks and grid.separator != ";" and _are_thousandths(columns.values())
    for j, column in columns.items():
        # pandas' numbers stand if the cells that are still text bear out its decimal mark.
        own = proven_marks([column]) or marks
        is_sure = own == {grid.parsed.get(j)} or (
            is_customary and any(n.mark for n in column.written)
        )
        is_unsure = j in grid.parsed and not is_sure
        if (is_unsure or not column.is_numeric) and len(column.at) < len(rows):
            columns[j] = grid.as_written(j).take(rows)
            marks |= proven_marks([columns[j]])
    for j, column in columns.items():
        if column.is_numeric:
            column = _with_one_mark(names[j], column, marks, grid.separator, options, findings)
            columns[j] = _with_one_unit(names[j], column, options, findings)
    return list(columns.values())


def _are_thousandths(columns: Collection[Column]) -> bool:
    """Whether there are numbers such as 1.234, and no sign that they may be anything else."""
    doubtful = {(n.mark, n.unit) for column in columns for n in column.written if n.doubtful}
    return doubtful == {(".", "")} and not any(map(_has_hundreds, columns))


def _has_hundreds(column: Column) -> bool:
    """Whether numbers with a mark stand beside three bare digits, as 1,250 does beside 950."""
    sizes = abs(np.delete(column.values, column.rows(lambda number: number.mark)))
    is_hundreds = (sizes >= 100) & (sizes < 1000) & (sizes == np.floor(sizes))
    return any(number.mark for number in column.written) and bool(is_hundreds.any())


def _with_one_mark(
    name: str, column: Column, marks: set[str], separator: str, options: Options, findings: Findings
) -> Column:
    """Settle cells such as 1,234: by the user's word, their column, the file, or else custom."""
    own = proven_marks([column])
    if len(own) > 1 or (own and options.decimal and own != {options.decimal}):
        odd = column.rows(lambda n: not n.doubtful and n.mark not in ("", options.decimal or "."))[
            0
        ]
        findings.caution(f"{column.text(odd)} in {name} is read as {column.values[odd]:.9g}.", name)
    if not any(number.doubtful for number in column.written):
        return column
    proven = own or marks
    mark = options.decimal or (min(proven) if len(proven) == 1 else None)
    mark = mark or _customary_mark(name, column, separator, bool(proven), findings)
    grouped = column.rows(lambda number: number.doubtful and number.mark != mark)
    if not len(grouped):
        return column
    values = column.values.copy()
    values[grouped] = np.round(values[grouped] * 1000)
    return replace(column, values=values)


def _customary_mark(
    name: str, column: Column, separator: str, is_mixed: bool, findings: Findings
) -> str:
    """A point, if nothing speaks against it and, for 1,234, something speaks for it. Or ask."""
    row = column.rows(lambda number: number.doubtful)[0]
    text, value = column.text(row), column.values[row]
    doubtful = [number for number in column.written if number.doubtful]
    has_hundreds = _has_hundreds(column)
    unit, written = doubtful[0].unit, {number.mark for number in doubtful}
    if written == {"."}:
        point, comma = value, round(value * 1000)
        is_customary = not has_hundreds and unit in ("", "%", *_POINT_CURRENCIES)
    else:
        point, comma = (round(value * 1000), value) if "," in text else (value, round(value * 1000))
        is_customary = written == {","} and (has_hundreds or unit in _POINT_CURRENCIES)
    if is_customary and separator != ";" and not is_mixed:
        advice = f'For {comma:.9g}, pass decimal="," to ols.read.'
        findings.caution(f"{text} in {name} is read as {point:.9g}. {advice}", name)
        return "."
    raise AmbiguousFile(
        f"{text!r} in column {name!r} is ambiguous: it could be {point:.9g} or {comma:.9g}. "
        'Pass decimal="." for the first, or decimal="," for the second.',
        {f"{text} is {point:.9g}": {"decimal": "."}, f"{text} is {comma:.9g}": {"decimal": ","}},
    )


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
    strays = column.kinds[column.at] == WORD
    if not column.is_numeric:
        return _words(column, has_dates, options)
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
