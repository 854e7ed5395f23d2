"""Which rows below the header are data, and not headings, notes or a second table."""

import re

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.errors import AmbiguousFile
from ols_widgets.files.cells import NUMBER, WORD, rows_of
from ols_widgets.files.header import YEAR
from ols_widgets.files.options import Findings
from ols_widgets.files.rows import Body, FileRows, Row, row_numbers

_NOTE = re.compile(
    r"(data )?(source|note|n\.b|fuente|fonte|nota|quelle|anmerkung|источник)s?\b[:. ].|[*†©].*[a-z]"
    r"|copyright|\(\d+ rows",
    re.IGNORECASE,
)


def data_rows(rows: FileRows, body: Body, header: list[Row], findings: Findings) -> Array:
    """The rows that hold data. Where the user has said where they end, none is a note."""
    empty, with_words = _without_numbers(rows, body)
    wordy = [rows[i] for i in body.rows[with_words]]
    used = np.delete(body.rows, rows.blank(body.rows[empty]) - rows.start)
    notes = []
    if not rows.options.last_row:
        _refuse_second_table(rows, wordy, used[-1] + 1)
        notes = _notes(rows, used)
    suspects = sorted([*wordy, *_like_the_header(rows, body, header)], key=lambda row: row.index)
    inside = [row for row in suspects if not notes or row.index < notes[0].index]
    headings = [row for row in inside if _is_heading(rows, row, header)]
    if headings:
        shown = headings[0].line
        findings.caution(f"{row_numbers(headings)} of the file left out as a heading: {shown}")
    if notes:
        sentence = f"{row_numbers(notes)} of the file, below the table, left out: {notes[0].line}"
        is_wordy = any(rows.count(row, WORD) >= rows.usual > 1 for row in notes)
        findings.tell(sentence, is_wordy or any(rows.count(row, NUMBER) for row in notes))
    return np.delete(used, used.searchsorted([row.index for row in headings + notes]))


def _without_numbers(rows: FileRows, body: Body) -> tuple[Array, Array]:
    """The places of the rows that may be blank, and of those with words in place of numbers."""
    numeric = [column for j, column in enumerate(body.columns) if j in rows.numeric]
    is_empty = np.ones(len(body.rows), bool)
    for column in numeric:
        if is_empty.any():
            is_empty &= np.isnan(column.values)
    empty = np.flatnonzero(is_empty)
    wordy = np.unique(rows_of(word for column in numeric for word in column.words))
    wordy = wordy[is_empty[wordy]]
    for cells in (cells for j, cells in enumerate(body.columns) if j in rows.wordy):
        empty = empty[[not cell[:1].isalnum() for cell in cells[empty].tolist()]]
    return empty, wordy


def _like_the_header(rows: FileRows, body: Body, header: list[Row]) -> list[Row]:
    """The rows that repeat a header which has years for names."""
    names = header[-1].texts if header else []
    numbered = [j for j in rows.numeric if j < len(names) and YEAR.fullmatch(names[j])]
    is_alike = np.full(len(body.rows) if numbered else 0, True)
    for j in numbered:
        is_alike &= body.columns[j].values == int(names[j])
    return [row for i in body.rows[np.flatnonzero(is_alike)] if (row := rows[i]).texts == names]


def _is_heading(rows: FileRows, row: Row, header: list[Row]) -> bool:
    """Whether a row of words is a lone heading, a comment, or the header over again."""
    names = [list(filter(None, above.texts)) for above in header]
    is_header = list(filter(None, row.texts)) in names
    return is_header or rows.is_heading(row) or row.label.startswith("# ")


def _refuse_second_table(rows: FileRows, wordy: list[Row], end: int) -> None:
    """Ask about a row of names that follows a gap or a title, and has numbers on both sides."""

    def is_data(row: Row) -> bool:
        return row.filled > 1 and rows.count(row, NUMBER) > 0 == rows.count(row, WORD)

    first = next((row.index for row in rows.head if is_data(row)), end)
    for row in wordy:
        i = row.index
        follows_gap = first < i and row.filled > 1 >= rows[i - 1].filled
        if follows_gap and any(is_data(rows[i + k]) for k in (1, 2, 3)):
            last = i - rows[i - 1].filled
            end = next(k + 1 for k in range(end - 1, i, -1) if is_data(rows[k]))
            raise AmbiguousFile(
                f"It seems to hold a second table, from row {row}. Pass last_row={last} for the "
                f"first table, or header_row={i + 1} for the second; last_row={end} reads them "
                "as one.",
                {
                    "The first table": {"last_row": last},
                    "The second table": {"header_row": i + 1},
                    "Both as one table": {"last_row": end},
                },
            )


def _notes(rows: FileRows, used: Array) -> list[Row]:
    """The notes at the end, up to the first row that may be data. Ask if they hold many numbers."""
    full = next((i for i in used[:-2000:-1] if rows.is_full(rows[i])), used[-2000:][0])
    below = used[used.searchsorted(full) :]
    gap = below[np.append(np.diff(below), 2) > 1][0]
    wordiest = max(2, *(len(row.label.split()) for row in rows.head[: len(used) // 2 + 1][:50]))
    notes: list[Row] = []
    is_sure = False
    for row in (rows[i] for i in used[:0:-1]):
        if _is_note(rows, row, row.index > gap, is_sentence=len(row.label.split()) > wordiest):
            is_sure = True
        elif not rows.is_heading(row):  # A lone word is a note only among notes.
            break
        notes.append(row)
    if sum(rows.count(row, NUMBER) > 0 for row in notes) > min(len(used) - len(notes), 12):
        before, end = notes[-1].index, notes[0].index + 1
        raise AmbiguousFile(
            f"It is not clear whether the table ends before row {notes[-1]}. Pass "
            f"last_row={before} if so, or else last_row={end}.",
            {"The table ends there": {"last_row": before}, "It goes on": {"last_row": end}},
        )
    return notes[::-1] if is_sure else []


def _is_note(rows: FileRows, row: Row, is_apart: bool, is_sentence: bool) -> bool:
    """Whether a row is marked as a note or, not being a full row, stands apart or is a sentence."""
    numbers, words, filled = rows.count(row, NUMBER), rows.count(row, WORD), row.filled
    if row.kinds[row.places[0]] != WORD:
        return bool(is_apart and words and filled == 2)  # A numbered footnote.
    if rows.is_remark(row) or _NOTE.match(row.label):
        has_colon = row.label.split()[0].endswith(":") and not rows.is_remark(row)
        return has_colon or not (rows.is_full(row) and numbers > 1)
    if rows.is_full(row) or (row.is_unsplit and not is_apart):
        return False
    if filled == 1:
        return bool(is_apart or is_sentence or words or len(row.cells) < rows.usual)
    if is_apart:
        return bool(words or 2 * filled <= rows.usual)
    return bool(words and not numbers and (is_sentence or words == filled))
