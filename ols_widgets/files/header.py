"""Where a table starts, and what its columns are called."""

import re
from collections import Counter
from itertools import compress

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError
from ols_widgets.files.cells import BLANK, NUMBER, WORD, Grid
from ols_widgets.files.options import Findings

_SAMPLE = 2000
_YEAR = re.compile(r"(19|20)\d\d")
_UNIT = re.compile(
    r"\(.*\)|\[.*\]|\{.*\}|(in|per) .*|.*[%$€£°²³].*|\w{1,4}/\w{1,4}|[kmcµ]?[gml]|[km]?wh?|s|h|ft"
    r"|in|lbs?|mph|mpg|usd|eur|gbp|(sq|cu)\.? ?\w+|per ?cent|(year|month|day|hour|minute|second"
    r"|dollar|euro|pound|unit|point|meter|metre|thousand|million|person)s|count|inches|feet|-",
    re.IGNORECASE,
)


def tally(kinds: Array) -> tuple[Array, Array, Array]:
    """For each row: its numbers and its words within the numeric columns, and its filled cells."""
    rows = kinds[(kinds == NUMBER).any(1)]
    numeric = kinds[:, (rows == NUMBER).sum(0) >= np.maximum((rows == WORD).sum(0), 1)]
    return (numeric == NUMBER).sum(1), (numeric == WORD).sum(1), (kinds != BLANK).sum(1)


def is_remark(grid: Grid, row: int) -> bool:
    """Whether a row is a comment, or an export's detail such as "Rows: 47"."""
    first, *others = [*filter(None, grid.texts(row))] or [""]
    if first.startswith(("# ", "//")):
        return not others or len(others) + 1 < np.median(grid.lengths[row : row + 50])
    return first.endswith((":", "=")) and not any(text.endswith(":") for text in others)


def find_header(grid: Grid, header_row: int | None) -> tuple[list[int], int]:
    """The rows of the header (none, one or several), and the row where the data start."""
    if header_row:
        if header_row > len(grid.kinds) or not grid.kinds[header_row - 1].any():
            raise DataError(f"Row {header_row} is empty, so it cannot be the header_row.")
        return [header_row - 1], header_row
    kinds = grid.kinds[: grid.kinds.any(1).argmax() + _SAMPLE].copy()
    numbers, words, filled = tally(kinds)
    if not numbers.any():
        top = int((filled >= np.median(filled[filled > 0])).argmax())
        return ([], top) if header_row == 0 else ([top], top + 1)
    usual = np.median(filled[numbers > 0])

    def first_plain_row() -> int:
        plain = np.flatnonzero((numbers > 0) & (words == 0) & (filled >= usual)).tolist()
        return int(next((i for i in plain if not is_remark(grid, i)), (numbers > 0).argmax()))

    first = first_plain_row()
    for i in np.flatnonzero(numbers[: first + 1]).tolist():
        if header_row is None and _numbers_are_names(grid, i, first):
            numbers[i], words[i] = 0, words[i] + numbers[i]
    first = first_plain_row()

    # Above that row are titles, the header, and perhaps data with gaps or a stray word.
    left = kinds[first:].any(0).argmax()
    is_title = (filled == 1) & kinds[:, : left + 1].any(1) & (usual > 1) & (numbers == 0)
    candidates = [i for i in range(first) if filled[i] and not (is_title[i] or is_remark(grid, i))]
    main = None
    for i in candidates if header_row is None else ():
        is_full = filled[i] >= usual - 1
        if not words[i] or not (is_full or (2 * filled[i] >= usual and filled[i + 1])):
            continue
        if numbers[i]:
            better = main is None and is_full and filled[i + 1]
        elif main is None or filled[i] > filled[main]:
            better = True
        else:
            data_between = ((numbers > 0) & (words == 0))[main:i].any()
            better = (filled[i] == filled[main] or not filled[i - 1]) and not data_between
            better = better and not _are_units(grid.texts(i))
        main = i if better else main
    if main is None:
        is_data = (filled >= usual) | ((numbers > 0) & (words == 0))
        start = next((i for i in candidates if is_data[i] and (numbers[i] or not words[i])), first)
        if header_row is None:
            _refuse_doubtful_first_row(grid, start)
        return [], start

    rows = [main]
    while rows[0] - 1 in candidates and not numbers[rows[0] - 1]:
        rows.insert(0, rows[0] - 1)
    for i in (i for i in candidates if i > main):
        if numbers[i] or not (words[i] or set(grid.texts(i)) <= {"", "-"}):
            break
        rows.append(i)
    return rows, rows[-1] + 1


def _numbers_are_names(grid: Grid, row: int, first: int) -> bool:
    """Whether a row's numbers are headings, such as (1), (2), (3) or 2019, 2020."""
    texts = _number_texts(grid, row)
    if len(texts) > 1 and texts == [f"({j + 1})" for j in range(len(texts))]:
        return True
    above = set(filter(None, grid.texts(row - 1))) if row else set()
    is_named = len(above) >= np.count_nonzero(grid.kinds[row])
    return (len(texts) > 1 or row < first) and not is_named and _lone_years(grid, row)


def _number_texts(grid: Grid, row: int) -> list[str]:
    return list(compress(grid.texts(row), grid.kinds[row] == NUMBER))


def _lone_years(grid: Grid, row: int) -> bool:
    """Whether a row's numbers are all years, in columns that hold no other years."""
    places, below = grid.kinds[row] == NUMBER, range(row + 1, min(row + 30, len(grid.kinds)))
    return (
        bool(places.any() and below)
        and all(map(_YEAR.fullmatch, _number_texts(grid, row)))
        and not any(_YEAR.fullmatch(t) for i in below for t in compress(grid.texts(i), places))
    )


def _refuse_doubtful_first_row(grid: Grid, row: int) -> None:
    """A first row such as `0,1,2`, `name,1,2,3` or `name,2020` may be a header after all."""
    texts = _number_texts(grid, row)
    has_words = (grid.kinds[row] == WORD).any()
    counts = [[str(j + start) for j in range(max(len(texts), 2))] for start in (0, 1)]
    if texts == counts[0] or (has_words and (texts == counts[1] or _lone_years(grid, row))):
        raise DataError(
            f"Row {row + 1} ({grid.line(row)}) could be data or the header. Pass header_row=0 if "
            f"it is data, or header_row={row + 1} if it is the header."
        )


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
            findings.aliases[names[j]] = [" ".join(parts[j]), *parts[j]]
    return names
