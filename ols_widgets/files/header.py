"""Where a table starts, and what its columns are called."""

import re
from collections import Counter

from ols_widgets.errors import AmbiguousFile, DataError
from ols_widgets.files.cells import BLANK, NUMBER, WORD
from ols_widgets.files.options import Findings
from ols_widgets.files.rows import FileRows, Row, row_numbers

YEAR = re.compile(r"(19|20)\d\d")
_NEAR_NUMBER = re.compile(r"[<>≤≥~] ?[\d.,]+|(:|[-\d.,]+)( [a-z]{1,3}|\*+)")
_UNIT = re.compile(
    r"\(.*\)|\[.*\]|\{.*\}|(in|per) .*|.*[%$€£°²³].*|\w{1,4}/\w{1,4}|[kmcµ]?[gml]|[km]?wh?|s|h|ft"
    r"|in|lbs?|mph|mpg|usd|eur|gbp|(sq|cu)\.? ?\w+|per ?cent|(year|month|day|hour|minute|second"
    r"|dollar|euro|pound|unit|point|meter|metre|thousand|million|person)s|count|inches|feet|-",
    re.IGNORECASE,
)


def find_header(rows: FileRows, findings: Findings) -> tuple[list[Row], int]:
    """The rows of the header (none, one or several), and the row where the data start."""
    if not rows.head:
        raise DataError("It is empty.")
    header, start = _header_and_start(rows, rows.options.header_row)
    if above := [row for row in rows.head if row.index < (header[0].index if header else start)]:
        sentence = f"{row_numbers(above)}, above the table, left out: {above[0].line}"
        findings.tell(sentence, may_be_data=any(row.kinds.count(NUMBER) > 1 for row in above))
    if not header:
        findings.notes.append("There is no header, so the columns are called c1, c2, ...")
        if WORD in rows[start].kinds:
            advice = f"If it is the header, pass header_row={start + 1} to ols.read."
            findings.caution(f"Row {rows[start]} is read as data. {advice}")
    elif len(header) > 1:
        may_be_data = header[0].filled >= len(header[-1].cells) and not _are_units(header[-1].texts)
        findings.tell(f"{row_numbers(header)} are read as the header.", may_be_data)
    return header, start


def _header_and_start(rows: FileRows, header_row: int | None) -> tuple[list[Row], int]:
    if header_row:
        if not rows[header_row - 1].filled:
            raise DataError(f"Row {header_row} is empty, so it cannot be the header_row.")
        return [rows[header_row - 1]], header_row
    if not rows.numeric:
        top = next(filter(rows.is_full, rows.head))
        return ([], top.index) if header_row == 0 else ([top], top.index + 1)
    # Above the first full row are titles, the header, and perhaps data with gaps or a stray word.
    above = _down_to_full_row(rows, may_be_names=header_row is None)
    if header_row is None and (header := _header(rows, above[:-1])):
        return header, header[-1].index + 1
    first = next((row for row in above if _is_like_data(rows, row)), above[-1])
    if header_row is None and _may_be_names(rows, first):
        number = first.index + 1
        raise AmbiguousFile(
            f"Row {first} could be data or the header. Pass header_row=0 if it is data, or "
            f"header_row={number} if it is the header.",
            {"It is data": {"header_row": 0}, "It names the columns": {"header_row": number}},
        )
    return [], first.index


def _down_to_full_row(rows: FileRows, may_be_names: bool) -> list[Row]:
    """The rows, less remarks, down to the first that is plainly data, or else has a number."""
    above = []
    for row in rows.head:
        if rows.is_remark(row):
            continue
        above.append(row)
        if may_be_names and _numbers_are_names(rows, row):
            row.kinds = tuple(WORD if kind == NUMBER else kind for kind in row.kinds)
        elif rows.is_full(row):
            return above
    first = next((row for row in rows.head if rows.count(row, NUMBER)), rows.head[0])
    return [row for row in above if row.index < first.index] + [first]


def _has_numbers(rows: FileRows, row: Row) -> bool:
    """Whether a row has a number, or something like one, such as "<5" or "13 p"."""
    return bool(rows.count(row, NUMBER)) or any(map(_NEAR_NUMBER.fullmatch, row.texts))


def _is_like_data(rows: FileRows, row: Row) -> bool:
    return sum([_has_numbers(rows, row), not rows.count(row, WORD), row.filled >= rows.usual]) > 1


def _header(rows: FileRows, above: list[Row]) -> list[Row]:
    """The lowest row of names, with the groups above it and the units below."""
    worded = [row for row in above if rows.count(row, WORD) and not rows.is_heading(row)]
    names = [r for r in worded if not _has_numbers(rows, r) and r.filled >= min(rows.usual, 2)]
    whole = [row for row in names if 2 * row.filled >= rows.usual]
    plain = [row for row in whole if not _are_units(row.texts)] or whole
    # Failing that, a number may be among the names, as in "x, y, 1", or one may be missing.
    mixed = [row for row in worded if row.filled >= rows.usual - 1 and rows[row.index + 1].filled]
    if not (header := plain[-1:] or mixed[:1]):
        return []
    for row in reversed(names):
        if row.index == header[0].index - 1 and rows.usual > 1:
            header.insert(0, row)
    for row in above[above.index(header[-1]) + 1 :]:
        if _has_numbers(rows, row) or not (row in worded or set(row.texts) <= {"", "-"}):
            break
        header.append(row)
    return header


def _number_texts(row: Row) -> dict[int, str]:
    return {j: row.texts[j] for j, kind in enumerate(row.kinds) if kind == NUMBER}


def _numbers_are_names(rows: FileRows, row: Row) -> bool:
    """Whether a row's numbers are headings: (1), (2), (3), or 1, 2, 3 above words, or years."""
    texts = list(_number_texts(row).values())
    if len(texts) < 2:
        return False
    if texts == [f"({j + 1})" for j in range(len(texts))]:
        return True
    if row.index and _is_numbering(texts) and row.places[0] in rows.wordy:
        return True
    is_named = len(set(filter(None, rows[row.index - 1].texts))) >= row.filled
    return not is_named and _are_years(rows, row)


def _are_years(rows: FileRows, row: Row) -> bool:
    """Whether a row's numbers are all years: a run of them, or in columns that have few others."""
    years = _number_texts(row)
    if not years or not all(map(YEAR.fullmatch, years.values())):
        return False
    if len(years) > 2 and len({int(year) - k for k, year in enumerate(years.values())}) == 1:
        return True
    below = [_number_texts(lower) for lower in rows.head if lower.index > row.index][:29]
    counts = [sum(bool(YEAR.fullmatch(lower.get(j, ""))) for lower in below) for j in years]
    return 5 * max(counts) < len(below)


def _may_be_names(rows: FileRows, row: Row) -> bool:
    """A first row such as `0,1,2`, `name,1,2,3` or `name,2020` may be a header after all."""
    texts = list(_number_texts(row).values())
    from_0, from_1 = ([str(j + start) for j in range(max(len(texts), 2))] for start in (0, 1))
    are_years = len(set(texts)) == len(texts) > 1 and all(map(YEAR.fullmatch, texts))
    has_corner = WORD in row.kinds or row.kinds[0] == BLANK
    is_telling = texts == from_1 or are_years or _are_years(rows, row)
    return texts == from_0 or (has_corner and is_telling)


def _are_units(texts: list[str]) -> bool:
    filled = list(filter(None, texts))
    units = sum(bool(_UNIT.fullmatch(text)) for text in filled)
    return 2 * units > len(filled) or _is_numbering(texts)


def _is_numbering(texts: list[str]) -> bool:
    return len(texts) > 2 and texts == [str(j + 1) for j in range(len(texts))]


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
