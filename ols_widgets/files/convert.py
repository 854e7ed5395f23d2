"""What each column comes to: text, or numbers with one decimal mark and one unit."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.errors import AmbiguousFile
from ols_widgets.files.cells import NUMBER, WORD, Column, judge, make_column, proven_marks, rows_of
from ols_widgets.files.decimals import settle_mark, unsettled
from ols_widgets.files.numerals import Numeral
from ols_widgets.files.options import Findings, Options
from ols_widgets.files.rows import Body, FileRows, Plan, Row
from ols_widgets.names import tidy

_NOUGHT = re.compile(r"none|nil|[$€£][-–—]|[-–—][$€£]", re.IGNORECASE)


def first_plan(rows: FileRows, width: int) -> Plan:
    """How to parse the body, going by its first rows. A wrong guess costs only time."""
    written = {j: _written(rows.head, j) for j in rows.numeric if j < width}
    marks = proven_marks(number for numbers in written.values() for number in numbers)
    has_commas = (rows.options.decimal or "".join(marks)) == ","
    mark = "," if has_commas and rows.grid.separator != "," else "."
    dressed = [j for j in written if any(n.unit or n.mark not in ("", mark) for n in written[j])]
    return Plan(rows.start, width, mark, [j for j in rows.wordy if j < width], dressed)


def _written(rows: list[Row], j: int) -> dict[Numeral, str]:
    """The ways in which some rows write the numbers of a column, each with its first cell."""
    written: dict[Numeral, str] = {}
    for row in rows:
        if j < len(row.cells) and (number := row.numerals[j]) and number not in written:
            written[number] = row.cells[j].strip()
    return written


def converted(
    rows: FileRows, plan: Plan, body: Body, names: dict[int, str], findings: Findings
) -> list[Array]:
    """The cells of the named columns. Any that the plan misjudged is parsed again."""
    columns = {j: _as_numbers(body.columns[j], rows.options) for j in names}
    numbers = {j: c for j, c in columns.items() if c and c.is_numeric}
    early = set(body.rows[: len(rows.head)].tolist())
    head = [row for row in rows.head if row.index in early]
    for j, column in numbers.items():
        column.samples = _written(head, j) if column.mark else {}
    texts = {*plan.texts, *(names.keys() - numbers.keys())}
    dressed = unsettled(numbers, rows.options.decimal, rows.grid.separator)
    if dressed or len(texts) > len(plan.texts):
        plan = replace(plan, texts=texts, dressed=[*plan.dressed, *dressed])
        body = rows.grid.body(plan).take(body.rows)
        numbers |= {j: body.columns[j] for j in dressed}
    marks = proven_marks(number for column in numbers.values() for number in column.written)
    for j, column in numbers.items():
        settle_mark(names[j], column, marks, rows.grid.separator, rows.options, findings)
        _settle_unit(names[j], column, rows.options, findings)
        _settle_zeros(names[j], column, findings)
    return [_with_strays(numbers[j]) if j in numbers else body.columns[j] for j in names]


def _as_numbers(cells: Column | Array, options: Options) -> Column | None:
    """A column read as numbers, unless cells from all over it show that it is plainly text."""
    if isinstance(cells, Column):
        return cells
    sample = np.random.default_rng(0).choice(cells, min(len(cells), 300), replace=False)
    kinds = [kind for kind, _ in judge(sample.tolist(), options)]
    if kinds.count(WORD) > 3 * kinds.count(NUMBER) + 25:
        return None
    return make_column(np.empty(len(cells)), np.arange(len(cells)), cells, options)


def _settle_unit(name: str, column: Column, options: Options, findings: Findings) -> None:
    """Leave numbers in a second currency unread, and put percentages on one scale."""
    counts: Counter[str] = Counter()
    for _, number, rows, _ in column.groups:
        counts.update({number.unit: len(rows)} if number and number.unit else {})
    unit = max(sorted(counts), key=counts.__getitem__, default="")
    for k, group in enumerate(column.groups):
        if group.number and group.number.unit not in ("", unit):
            column.groups[k] = group._replace(kind=WORD, number=None)
    if unit != "%":
        return
    groups = column.numbers(lambda number: number.unit)
    signed, text, first = rows_of(groups), groups[0].text, groups[0].rows[0]
    bare = abs(np.delete(column.values, signed))
    if not options.percent and ((bare > 0) & (bare <= 1)).any():
        fraction, whole = f"{column.values[first] / 100:.9g}", f"{column.values[first]:.9g}"
        raise AmbiguousFile(
            f"Column {name!r} has {text!r} beside numbers without a % sign. Pass "
            f'percent="fraction" to read it as {fraction}, or percent="number" for {whole}.',
            {
                f"{text} is {fraction}": {"percent": "fraction"},
                f"{text} is {whole}": {"percent": "number"},
            },
        )
    column.values[signed] /= 100 if options.percent == "fraction" else 1
    findings.caution(f"{text} in {name} is read as {column.values[first]:.9g}.", name)


def _settle_zeros(name: str, column: Column, findings: Findings) -> None:
    """Accountants write zero as "$ -". A word such as "None" stays missing, and the fit says so."""
    for group in column.groups:
        if not _NOUGHT.fullmatch(word := group.text.replace(" ", "")):
            continue
        if word.isalpha():
            findings.caution(f"{word} in {name} is read as missing, and not as 0.", name)
        else:
            column.values[group.rows] = 0
            findings.caution(f"{group.text} in {name} is read as 0.", name)


def _with_strays(column: Column) -> Array:
    """The numbers, with any stray words kept among them."""
    cells = column.values.astype(object) if column.words else column.values
    for group in column.words:
        cells[group.rows] = [tidy(cell.decode()) for cell in group.cells.tolist()]
    return cells
