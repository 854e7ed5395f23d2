"""Which rows below the header are data, and not headings, notes or a second table."""

import re

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.errors import AmbiguousFile
from ols_widgets.files.cells import BLANK, WORD, row_numbers
from ols_widgets.files.options import Findings, Options
from ols_widgets.files.rows import RowCounts

_NOTE = re.compile(
    r"(data )?(source|note|n\.b|fuente|fonte|nota|quelle|anmerkung|источник)s?\b[:. ].|[*†©].*[a-z]"
    r"|copyright|\(\d+ rows",
    re.IGNORECASE,
)


def data_rows(
    rows: RowCounts, header: list[list[str]], options: Options, findings: Findings
) -> Array:
    """The rows that hold data. Where the user has said where they end, none is a note."""
    grid, notes = rows.grid, []
    wordy = np.flatnonzero((rows.numbers == 0) & (rows.words > 0)).tolist()
    if not options.last_row:
        _refuse_second_table(rows, wordy)
        notes = _notes(rows)
    inside = [i for i in wordy if not notes or i < notes[0]]
    headings = [i for i in inside if _is_heading(rows, i, header)]
    if headings:
        shown = grid.line(headings[0])
        findings.caution(f"{row_numbers(headings)} of the file left out as a heading: {shown}")
    if notes:
        may_be_data = rows.numbers[notes].any() or rows.words[notes].max() >= rows.usual > 1
        tell = findings.caution if may_be_data else findings.notes.append
        tell(f"{row_numbers(notes)} of the file, below the table, left out: {grid.line(notes[0])}")
    keep = rows.filled > 0
    keep[headings + notes] = False
    return np.flatnonzero(keep)


def _is_heading(rows: RowCounts, i: int, header: list[list[str]]) -> bool:
    """Whether a row of words is a lone heading, a comment, or the header over again."""
    return rows.is_heading(i) or rows.label(i).startswith("# ") or rows.grid.texts(i) in header


def _refuse_second_table(rows: RowCounts, wordy: list[int]) -> None:
    """Ask about a row of names that follows a gap or a title, and has numbers on both sides."""
    is_data = (rows.numbers > 0) & (rows.words == 0) & (rows.filled > 1)
    for i in wordy:
        follows_gap = rows.filled[i - 1] <= 1 < rows.filled[i]
        if follows_gap and is_data[i + 1 : i + 4].any() and is_data.argmax() < i:
            last, end = i - int(rows.filled[i - 1]), int(np.flatnonzero(is_data)[-1]) + 1
            raise AmbiguousFile(
                f"It seems to hold a second table, from row {i + 1} ({rows.grid.line(i)}). Pass "
                f"last_row={last} for the first table, or header_row={i + 1} for the second; "
                f"last_row={end} reads them as one.",
                {
                    "The first table": {"last_row": last},
                    "The second table": {"header_row": i + 1},
                    "Both as one table": {"last_row": end},
                },
            )


def _notes(rows: RowCounts) -> list[int]:
    """The notes at the end, up to the first row that may be data. Ask if they hold many numbers."""
    used = np.flatnonzero(rows.filled)
    last_full = np.flatnonzero(rows.is_full).max(initial=used[0])
    gap = last_full + np.append(rows.filled[last_full:], 0).argmin()
    wordiest = max(2, *(len(rows.label(i).split()) for i in used[: min(50, len(used) // 2 + 1)]))
    notes: list[int] = []
    is_sure = False
    for i in map(int, used[:0:-1]):
        if _is_note(rows, i, is_apart=i > gap, is_sentence=len(rows.label(i).split()) > wordiest):
            is_sure = True
        elif not rows.is_heading(i):  # A lone word is a note only among notes.
            break
        notes.append(i)
    if np.count_nonzero(rows.numbers[notes]) > min(len(used) - len(notes), 12):
        before, end = notes[-1], notes[0] + 1
        raise AmbiguousFile(
            f"It is not clear whether the table ends before row {before + 1} "
            f"({rows.grid.line(before)}). Pass last_row={before} if so, or else last_row={end}.",
            {"The table ends there": {"last_row": before}, "It goes on": {"last_row": end}},
        )
    return notes[::-1] if is_sure else []


def _is_note(rows: RowCounts, i: int, is_apart: bool, is_sentence: bool) -> bool:
    """Whether a row is marked as a note or, not being a full row, stands apart or is a sentence."""
    numbers, words, filled = rows.numbers[i], rows.words[i], rows.filled[i]
    if rows.kinds[i][rows.kinds[i] != BLANK][0] != WORD:
        return bool(is_apart and words and filled == 2)  # A numbered footnote.
    if rows.is_remark(i) or _NOTE.match(rows.label(i)):
        return not (rows.is_full[i] and numbers > 1)
    if rows.is_full[i] or (rows.is_unsplit(i) and not is_apart):
        return False
    if filled == 1:
        return bool(is_apart or is_sentence or words or rows.grid.lengths[i] < rows.usual)
    if is_apart:
        return bool(words or 2 * filled <= rows.usual)
    return bool(words and not numbers and (is_sentence or words == filled))
