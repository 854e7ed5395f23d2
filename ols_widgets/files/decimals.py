"""Which mark is the decimal one, in numbers such as 1,234 that have two readings."""

import numpy as np

from ols_widgets.errors import AmbiguousFile
from ols_widgets.files.cells import Column, proven_marks, rows_of
from ols_widgets.files.numerals import value_of
from ols_widgets.files.options import Findings, Options

_POINT_UNITS = ("$", "£", "¥", "₹")


def unsettled(columns: dict[int, Column], decimal: str | None, separator: str) -> list[int]:
    """The columns in which the cells seen as text do not bear out pandas' decimal mark."""
    written = [number for column in columns.values() for number in column.written]
    marks = {decimal} if decimal else proven_marks(written)
    if (
        not marks
        and {(n.mark, n.unit) for n in written if n.mark} == {(".", "")}
        and separator != ";"
    ):
        marks = {"."}  # Nothing but plain thousandths.
    places = []
    for j, column in columns.items():
        own = proven_marks(column.written)
        if column.mark and (
            (marks if decimal else own or marks) != {column.mark}
            or (not own and _has_hundreds(column))
        ):
            places.append(j)
    return places


def settle_mark(
    name: str, column: Column, marks: set[str], separator: str, options: Options, findings: Findings
) -> None:
    """Settle the mark by the user's word, the column, the rest of the file, or else custom."""
    own, written = proven_marks(column.written), column.written
    if len(own | {options.decimal} - {None}) > 1:
        odd = next(written[n] for n in written if proven_marks([n]) - {options.decimal or "."})
        findings.caution(f"{odd} in {name} is read as {value_of(odd):.9g}.", name)
    doubtful = [written[number] for number in written if number.doubtful]
    if not doubtful:
        return
    text = doubtful[0]
    readings = {mark: f"{value_of(text) * (1 if mark in text else 1000):.9g}" for mark in ".,"}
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
    grouped = rows_of(column.numbers(lambda number: number.doubtful and number.mark == other))
    # One mistyped mark must not silently make thousands of all the other cells.
    proofs = len(
        rows_of(column.numbers(lambda number: not number.doubtful and number.mark == mark))
    )
    is_outvoted = len(grouped) > 2 * proofs and (bool(own) or (other, separator) == (".", ","))
    is_unsure = is_outvoted or (is_borrowed and mark in text and _may_be_thousands(column))
    if not proven or (is_unsure and not options.decimal):
        advice = f'For {readings[other]}, pass decimal="{other}" to ols.read.'
        findings.caution(f"{text} in {name} is read as {readings[mark]}. {advice}", name)
    column.values[grouped] = np.round(column.values[grouped] * 1000)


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
    sizes = abs(np.delete(column.values, rows_of(column.numbers(lambda number: number.mark))))
    has_marks = any(number.mark for number in column.written) or (sizes > np.floor(sizes)).any()
    return bool(has_marks and ((sizes >= 100) & (sizes < 1000) & (sizes == np.floor(sizes))).any())
