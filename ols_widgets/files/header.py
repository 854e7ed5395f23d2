"""Where a table starts, and what its columns are called."""

import re
from collections import Counter
from itertools import compress

import numpy as np

from ols_widgets.errors import AmbiguousFile, DataError
from ols_widgets.files.cells import NUMBER, WORD, Grid
from ols_widgets.files.options import Findings
from ols_widgets.files.rows import RowCounts

YEAR = re.compile(r"(19|20)\d\d")
_NEAR_NUMBER = re.compile(r"[<>≤≥~] ?[\d.,]+|(:|[-\d.,]+)( [a-z]{1,3}|\*+)")
_UNIT = re.compile(
    r"\(.*\)|\[.*\]|\{.*\}|(in|per) .*|.*[%$€£°²³].*|\w{1,4}/\w{1,4}|[kmcµ]?[gml]|[km]?wh?|s|h|ft"
    r"|in|lbs?|mph|mpg|usd|eur|gbp|(sq|cu)\.? ?\w+|per ?cent|(year|month|day|hour|minute|second"
    r"|dollar|euro|pound|unit|point|meter|metre|thousand|million|person)s|count|inches|feet|-",
    re.IGNORECASE,
)


def find_header(grid: Grid, header_row: int | None) -> tuple[list[int], int]:
    """The rows of the header (none, one or several), and the row where the data start."""
    if header_row:
        if header_row > len(grid.kinds) or not grid.kinds[header_row - 1].any():
            raise DataError(f"Row {header_row} is empty, so it cannot be the header_row.")
        return [header_row - 1], header_row
    rows = RowCounts(grid, grid.kinds[: grid.kinds.any(1).argmax() + 2000])
    if not rows.numbers.any():
        top = int(rows.is_full.argmax())
        return ([], top) if header_row == 0 else ([top], top + 1)
    # Above the first full row are titles, the header, and perhaps data with gaps or a stray word.
    above = _down_to_full_row(rows, may_be_names=header_row is None)
    if header_row is None and (header := _header(rows, above[:-1])):
        return header, header[-1] + 1
    is_data = (rows.numbers > 0).astype(int) + (rows.words == 0) + (rows.filled >= rows.usual) > 1
    start = next((i for i in above if is_data[i]), above[-1])
    if header_row is None and _may_be_names(grid, start):
        raise AmbiguousFile(
            f"Row {start + 1} ({grid.line(start)}) could be data or the header. Pass header_row=0 "
            f"if it is data, or header_row={start + 1} if it is the header.",
            {"It is data": {"header_row": 0}, "It names the columns": {"header_row": start + 1}},
        )
    return [], start


def _down_to_full_row(rows: RowCounts, may_be_names: bool) -> list[int]:
    """The rows, less remarks, down to the first that is plainly data.

    On the way, numbers that are names are counted as words, and "<5" or "13 p" as a number.
    """
    above = []
    for i in np.flatnonzero(rows.filled).tolist():
        if rows.is_remark(i):
            continue
        above.append(i)
        if may_be_names and _numbers_are_names(rows.grid, i):
            rows.numbers[i], rows.words[i] = 0, rows.words[i] + rows.numbers[i]
        elif rows.is_full[i]:
            return above
        rows.numbers[i] += any(map(_NEAR_NUMBER.fullmatch, rows.grid.texts(i)))
    first = int((rows.numbers > 0).argmax())
    return [i for i in above if i < first] + [first]


def _header(rows: RowCounts, above: list[int]) -> list[int]:
    """The lowest row of names, with the groups above it and the units below."""
    worded = [i for i in above if rows.words[i] and not rows.is_heading(i)]
    names = [i for i in worded if not rows.numbers[i] and rows.filled[i] >= min(rows.usual, 2)]
    whole = [i for i in names if 2 * rows.filled[i] >= rows.usual]
    plain = [i for i in whole if not _are_units(rows.grid.texts(i))] or whole
    # Failing that, a number may be among the names, as in "x, y, 1", or one may be missing.
    mixed = [i for i in worded if rows.filled[i] >= rows.usual - 1 and rows.filled[i + 1]]
    if not (header := plain[-1:] or mixed[:1]):
        return []
    while header[0] - 1 in names and rows.usual > 1:
        header.insert(0, header[0] - 1)
    for i in above[above.index(header[-1]) + 1 :]:
        is_dashes = set(rows.grid.texts(i)) <= {"", "-"}
        if rows.numbers[i] or rows.is_heading(i) or not (rows.words[i] or is_dashes):
            break
        header.append(i)
    return header


def _number_texts(grid: Grid, row: int) -> list[str]:
    return list(compress(grid.texts(row), grid.kinds[row] == NUMBER))


def _numbers_are_names(grid: Grid, row: int) -> bool:
    """Whether a row's numbers are headings, such as (1), (2), (3) or 2019, 2020."""
    texts = _number_texts(grid, row)
    if len(texts) > 1 and texts == [f"({j + 1})" for j in range(len(texts))]:
        return True
    above = set(filter(None, grid.texts(row - 1))) if row else set()
    is_named = len(above) >= np.count_nonzero(grid.kinds[row])
    return len(texts) > 1 and not is_named and _are_years(grid, row)


def _are_years(grid: Grid, row: int) -> bool:
    """Whether a row's numbers are all years: a run of them, or in columns that have few others."""
    texts = _number_texts(grid, row)
    if not texts or not all(map(YEAR.fullmatch, texts)):
        return False
    columns = compress(grid.columns, grid.kinds[row] == NUMBER)
    years = np.array([column.values[row : row + 30] for column in columns])
    is_run = len(years) > 2 and (np.diff(years[:, 0]) == 1).all()
    return bool(
        is_run or 5 * np.isin(years[:, 1:], range(1900, 2100)).sum(1).max() < years.shape[1] - 1
    )


def _may_be_names(grid: Grid, row: int) -> bool:
    """A first row such as `0,1,2`, `name,1,2,3` or `name,2020` may be a header after all."""
    texts = _number_texts(grid, row)
    from_0, from_1 = ([str(j + start) for j in range(max(len(texts), 2))] for start in (0, 1))
    has_words = (grid.kinds[row] == WORD).any()
    return texts == from_0 or bool(has_words and (texts == from_1 or _are_years(grid, row)))


def _are_units(texts: list[str]) -> bool:
    filled = list(filter(None, texts))
    return 2 * sum(bool(_UNIT.fullmatch(text)) for text in filled) > len(filled)


def column_names(header: list[list[str]], width: int, findings: Findings) -> list[str]:
    """One name for each column. A column without one is called c1, c2, ... by its position."""
    rows = [row for row in header if not _are_units(row)] or header[:1]
    complete = [row for row in rows if all(row) and len(set(row)) == width]
    complete = [row for row in complete if " " not in "".join(row)] or complete
    complete[1:] = [row for row in complete[1:] if not any(map(_UNIT.fullmatch, row))]
    if complete:
        names = [" ".join(parts) for parts in zip(*complete, strict=True)]
    else:
        names = [next((row[j] for row in rows[::-1] if row[j]), "") for j in range(width)]
    counts = Counter(names)
    for j, parts in enumerate(_parts(header, width)):
        if not names[j] or counts[names[j]] > 1:
            names[j] = " ".join(parts) or f"c{j + 1}"
        if len(parts) > 1:
            findings.aliases[names[j]] = [" ".join(parts), *parts]
    return names


def _parts(header: list[list[str]], width: int) -> list[list[str]]:
    """What stands above each column. A group's heading is written over its first column only."""
    spread = [row[:] for row in header]
    for row, lower in zip(spread[:-1], header[1:], strict=True):
        for j in range(1, width):
            if lower[j] and lower[j - 1] and not row[j]:
                row[j] = row[j - 1]
    return [[row[j] for row in spread if row[j]] for j in range(width)]
