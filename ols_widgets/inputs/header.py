"""Where a table starts, and what its columns are called."""

import re
from collections import Counter

import numpy as np

from ols_widgets.core.sample import Array
from ols_widgets.errors import DataError
from ols_widgets.inputs.cells import BLANK, NUMBER, WORD, Grid
from ols_widgets.inputs.options import Report

_SAMPLE = 2000
_UNIT = re.compile(
    r"\(.*\)|\[.*\]|\{.*\}|(in|per) .*|.*[%$€£°²³].*|\w{1,4}/\w{1,4}|[kmcµ]?[gml]|[km]?wh?|s|h|ft"
    r"|in|lbs?|mph|mpg|usd|eur|gbp|(sq|cu)\.? ?\w+|per ?cent|(year|month|day|hour|minute|second"
    r"|dollar|euro|pound|unit|point|meter|metre|thousand|million|person)s|count|inches|feet|-",
    re.IGNORECASE,
)


def numeric_columns(kinds: Array) -> Array:
    """Which columns hold numbers, judging by the rows that have any."""
    rows = kinds[(kinds == NUMBER).any(1)]
    return (rows == NUMBER).sum(0) >= np.maximum((rows == WORD).sum(0), 1)


def is_remark(grid: Grid, row: int) -> bool:
    """Whether a row starts like a comment, or like the "Date:" of an export's details."""
    first = next(filter(None, grid.texts(row)), "")
    return first.startswith(("# ", "//")) or first.endswith((":", "="))


def find_header(grid: Grid, header_row: int | None) -> tuple[list[int], int]:
    """The rows of the header (none, one or several), and the row where the data start."""
    if header_row:
        if header_row > len(grid.kinds) or not grid.kinds[header_row - 1].any():
            raise DataError(f"Row {header_row} is empty, so it cannot be the header_row.")
        return [header_row - 1], header_row
    top = int(grid.kinds.any(1).argmax())
    kinds = grid.kinds[: top + _SAMPLE].copy()
    filled = (kinds != BLANK).sum(1)
    numeric = numeric_columns(kinds)
    if not numeric.any():
        widest = int((filled >= np.median(filled[filled > 0])).argmax())
        return ([], widest) if header_row == 0 else ([widest], widest + 1)
    usual = np.median(filled[(kinds[:, numeric] == NUMBER).any(1)])
    first = _first_full_row(grid, kinds[:, numeric], filled >= usual)
    for i in range(top, first + 1):
        if header_row is None and _numbers_are_names(grid, kinds, i, first):
            kinds[i, kinds[i] == NUMBER] = WORD
    first = _first_full_row(grid, kinds[:, numeric], filled >= usual)
    numbers, words = (kinds[:, numeric] == NUMBER).sum(1), (kinds[:, numeric] == WORD).sum(1)
    left = kinds[first:].any(0).argmax()
    is_title = (filled == 1) & kinds[:, : left + 1].any(1) & (usual > 1)

    main = None
    for i in np.flatnonzero((words > 0) & (2 * filled >= usual) & ~is_title):
        if i >= first or header_row == 0:
            break
        if numbers[i]:
            better = main is None and filled[i] >= usual - 1 and filled[i + 1] > 0
        elif main is None or filled[i] > filled[main]:
            better = True
        else:
            data_between = ((numbers > 0) & (words == 0))[main:i].any()
            better = (filled[i] == filled[main] or not filled[i - 1]) and not data_between
            better = better and not _are_units(grid.texts(i))
        main = int(i) if better else main
    if main is None:
        is_data = (numbers > 0) & ((words == 0) | (filled >= usual))
        start = next(
            i
            for i in range(first + 1)
            if i == first or (is_data[i] and not is_title[i] and not is_remark(grid, i))
        )
        if header_row is None:
            _refuse_counting_row(grid, start)
        return [], start

    rows = [main]
    while (i := rows[0] - 1) >= 0 and filled[i] and not (numbers[i] or is_title[i]):
        if is_remark(grid, i):
            break
        rows.insert(0, i)
    for i in range(main + 1, first):
        if numbers[i] or (filled[i] and not words[i]):
            break
        if filled[i] and not is_title[i]:
            rows.append(i)
    return rows, rows[-1] + 1


def _first_full_row(grid: Grid, kinds: Array, full: Array) -> int:
    """The first row that is plainly data."""
    has_number = (kinds == NUMBER).any(1)
    plain = np.flatnonzero(has_number & full & ~(kinds == WORD).any(1))
    return int(next((i for i in plain if not is_remark(grid, i)), has_number.argmax()))


def _numbers_are_names(grid: Grid, kinds: Array, row: int, first: int) -> bool:
    """Whether a row's numbers are headings: (1), (2), (3), or years above columns of no years."""
    places = np.flatnonzero(kinds[row] == NUMBER)
    texts = [grid.texts(row)[j] for j in places]
    if len(texts) > 1 and texts == [f"({j + 1})" for j in range(len(texts))]:
        return True
    if not texts or not all(map(_is_year, texts)) or (len(texts) == 1 and row == first):
        return False
    below = [grid.texts(i) for i in range(row + 1, min(row + 30, len(kinds)))]
    above = list(filter(None, grid.texts(row - 1))) if row else []
    is_named = len(set(above)) >= np.count_nonzero(kinds[row])
    return bool(below) and not is_named and not any(_is_year(r[j]) for r in below for j in places)


def _is_year(text: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", text))


def _refuse_counting_row(grid: Grid, row: int) -> None:
    texts = list(filter(None, grid.texts(row)))
    if texts == [str(j) for j in range(max(len(texts), 2))] and row + 1 < len(grid.kinds):
        raise DataError(
            f"Row {row + 1} ({grid.line(row)}) could be data, or the numbers of the columns. Pass "
            f"header_row=0 if it is data, or header_row={row + 1} if it is the header."
        )


def _are_units(texts: list[str]) -> bool:
    filled = list(filter(None, texts))
    return 2 * sum(bool(_UNIT.fullmatch(text)) for text in filled) > len(filled)


def column_names(header: list[list[str]], width: int, report: Report) -> list[str]:
    """One name for each column. A column without one is called c1, c2, ... by its position."""
    rows = [row for row in header if not _are_units(row)] or header[:1]
    complete = [row for row in rows if all(row) and len(set(row)) == width]
    complete = [row for row in complete if " " not in "".join(row)] or complete
    if complete:
        names = [" ".join(parts) for parts in zip(*complete, strict=True)]
    else:
        names = [next((row[j] for row in rows[::-1] if row[j]), "") for j in range(width)]
    # A heading over several columns stands only in the first of them.
    spread = [row[:] for row in header]
    for row, lower in zip(spread[:-1], header[1:], strict=True):
        for j in range(1, width):
            if lower[j] and lower[j - 1] and not row[j]:
                row[j] = row[j - 1]
    parts = [[row[j] for row in spread if row[j]] for j in range(width)]
    counts = Counter(names)
    for j, name in enumerate(names):
        if not name or counts[name] > 1:
            names[j] = " ".join(parts[j]) or f"c{j + 1}"
        if len(parts[j]) > 1:
            report.aliases[names[j]] = [" ".join(parts[j]), *parts[j]]
    return names
