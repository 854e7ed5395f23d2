"""Which mark is the decimal one, in numbers such as 1,234 that have two readings."""

from dataclasses import replace

import numpy as np

from ols_widgets.errors import AmbiguousFile
from ols_widgets.files.cells import Column, Grid, proven_marks
from ols_widgets.files.options import Findings, Options

_POINT_UNITS = ("$", "£", "¥", "₹")


def unsettled(grid: Grid, columns: dict[int, Column], decimal: str | None) -> list[int]:
    """The columns in which the cells that are still text do not bear out pandas' decimal mark."""
    marks = {decimal} if decimal else proven_marks(columns.values())
    styles = {(n.mark, n.unit) for column in columns.values() for n in column.written if n.mark}
    if not marks and styles == {(".", "")} and grid.separator != ";":
        marks = {"."}  # Nothing but plain thousandths.
    places = []
    for j in columns.keys() & grid.parsed:
        own = proven_marks([columns[j]])
        if (own or marks) != {grid.parsed[j]} or (not own and _has_hundreds(columns[j])):
            places.append(j)
    return places


def with_one_mark(
    name: str, column: Column, marks: set[str], separator: str, options: Options, findings: Findings
) -> Column:
    """Settle the mark by the user's word, the column, the rest of the file, or else custom."""
    own = proven_marks([column])
    if len(own | {options.decimal} - {None}) > 1:
        odd = column.rows(lambda n: not n.doubtful and n.mark not in ("", options.decimal or "."))
        text, value = column.text(odd[0]), column.values[odd[0]]
        findings.caution(f"{text} in {name} is read as {value:.9g}.", name)
    doubtful = column.rows(lambda number: number.doubtful)
    if not len(doubtful):
        return column
    text, value = column.text(doubtful[0]), column.values[doubtful[0]]
    readings = {mark: f"{value if mark in text else value * 1000:.9g}" for mark in ".,"}
    proven = {options.decimal} if options.decimal else own or marks
    possible = proven or _customary(column, separator)
    if len(possible) != 1:
        raise AmbiguousFile(
            f"{text!r} in column {name!r} is ambiguous: it could be {readings['.']} or "
            f'{readings[","]}. Pass decimal="." for the first, or decimal="," for the second.',
            {f"{text} is {readings[mark]}": {"decimal": mark} for mark in ".,"},
        )
    mark, other = ".," if "." in possible else ",."
    is_borrowed = not own and not options.decimal
    if not proven or (is_borrowed and mark in text and _may_be_thousands(column)):
        advice = f'For {readings[other]}, pass decimal="{other}" to ols.read.'
        findings.caution(f"{text} in {name} is read as {readings[mark]}. {advice}", name)
    grouped = column.rows(lambda number: number.doubtful and number.mark != mark)
    values = column.values.copy() if len(grouped) else column.values
    values[grouped] = np.round(values[grouped] * 1000)
    return replace(column, values=values)


def _customary(column: Column, separator: str) -> set[str]:
    """A point, if nothing speaks against it in 1.234, or something speaks for it in 1,234."""
    written = {number.mark for number in column.written if number.doubtful}
    if separator == ";" or len(written) > 1:
        return set()
    if written == {"."}:
        return set() if _may_be_thousands(column) else {"."}
    is_money = any(number.unit in _POINT_UNITS for number in column.written)
    return {"."} if is_money or _has_hundreds(column) else set()


def _may_be_thousands(column: Column) -> bool:
    is_money = any(number.unit not in ("", "%", *_POINT_UNITS) for number in column.written)
    return is_money or _has_hundreds(column)


def _has_hundreds(column: Column) -> bool:
    """Whether numbers with a mark stand beside three bare digits, as 1,250 does beside 950."""
    marked = column.rows(lambda number: number.mark)
    sizes = abs(np.delete(column.values, marked))
    has_marks = len(marked) or (sizes > np.floor(sizes)).any()
    return bool(has_marks and ((sizes >= 100) & (sizes < 1000) & (sizes == np.floor(sizes))).any())
