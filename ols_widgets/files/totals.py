"""Rows that sum up a table, and so are not observations."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.errors import AmbiguousFile
from ols_widgets.files.cells import NUMBER, WORD, Column, make_column
from ols_widgets.files.options import Findings, Options
from ols_widgets.files.summary_words import MENTIONS_SUM, STATISTIC, SUMMARY, TOTAL
from ols_widgets.files.sums import adds_up, sum_or_mean
from ols_widgets.names import listing

_END = 12  # So many last rows may be summaries.


def find_totals(
    columns: list[Column], rows: Array, total_row: bool | None, findings: Findings
) -> list[int]:
    """The positions of the labelled totals that the numbers bear out. Ask about any others."""
    if total_row is False or len(rows) < 2:
        return []
    numeric = [column for column in columns if column.is_numeric]
    wordy = [column for column in columns if WORD in column.kinds]
    mentions = _mentions_of_a_sum(wordy)
    proven = _subtotals(mentions, numeric)
    proven |= _closing_rows(wordy, numeric, proven, len(rows))
    labels = dict(sorted((_labels(wordy, mentions, len(rows)) | proven).items()))
    rest = np.delete(np.arange(len(rows)), list(labels)) if labels else range(len(rows))
    others = [column.values[rest] if labels else column.values for column in numeric]
    sure = _sure_rows(labels, numeric, others, rest[-1]) if labels and len(rest) > 1 else []
    sure = sorted({*sure, *proven})
    doubtful = [i for i in labels if i not in sure and not STATISTIC.fullmatch(labels[i])]
    if not doubtful and len(rest) > 4 and _end_in_sum_and_mean(others):
        doubtful = [int(rest[-2]), int(rest[-1])]
    for end in (-1, 0) if len(rest) > 3 else ():
        has_gaps = any(column.kinds[rest[end]] < NUMBER for column in columns)
        if not doubtful and adds_up(others, end, has_gaps):
            doubtful = [int(rest[end])]
    if doubtful and total_row is None:
        raise _question(doubtful, labels, rows)
    totals = sorted(sure + doubtful) or ([len(rows) - 1] if total_row else [])
    if totals and len(totals) < len(rows):
        shown = listing((labels.get(i, f"row {rows[i] + 1}") for i in totals), 4)
        findings.caution(f"Left out as a total or summary of the other rows: {shown}.")
        return totals
    return []


def frame_totals(frame: pd.DataFrame, options: Options, findings: Findings) -> list[int]:
    """The same for a table that comes with its types, as Stata's does."""
    columns, rows = [], np.arange(len(frame))
    for _, cells in frame.items():
        if cells.dtype.kind in "fiu":
            values = cells.to_numpy(float, na_value=np.nan, copy=True)
            columns.append(make_column(values, rows[:0], np.array([], object), options))
        else:
            texts = np.array([cell if isinstance(cell, str) else "a" for cell in cells], object)
            columns.append(make_column(np.empty(len(rows)), rows, texts, options))
    return find_totals(columns, rows, options.total_row, findings)


def _question(doubtful: list[int], labels: dict[int, str], rows: Array) -> AmbiguousFile:
    i, more = doubtful[0], " with the others like it" * (len(doubtful) > 1)
    which = "The last row" if i == len(rows) - 1 else f"Row {rows[i] + 1}"
    why = f"is labelled {labels[i]!r}" if i in labels else "is the sum or mean of the others"
    return AmbiguousFile(
        f"{which} may be a total: it {why}. Pass total_row=True to leave it out{more}, or "
        "total_row=False to keep it.",
        {f"Leave it out{more}": {"total_row": True}, "Keep it as data": {"total_row": False}},
    )


def _mentions_of_a_sum(wordy: list[Column]) -> dict[int, str]:
    """The rows with a word such as "total" in a label, in their order."""
    found: dict[int, str] = {}
    for column in wordy:
        for code in [c for c, shape in enumerate(column.shapes) if MENTIONS_SUM.search(shape)]:
            rows = column.at[column.codes == code].tolist()
            # A label that every row has, or a series such as "Population, total", is a name.
            if len(rows) < len(column.kinds) and not ("," in column.shapes[code] and len(rows) > 1):
                found |= {i: column.text(i) for i in rows}
    return dict(sorted(found.items()))


def _subtotals(mentions: dict[int, str], numeric: list[Column]) -> dict[int, str]:
    """The mentions of a sum that add up the rows since the last one, if most of them do.

    Those that follow straight on, as a grand total does, go with them.
    """
    if not mentions or not numeric:
        return {}
    rows = np.array(list(mentions))
    starts = np.append(0, rows[:-1] + 1)
    values = np.array([column.values for column in numeric])
    running = np.nancumsum(np.column_stack([np.zeros(len(numeric)), values]), axis=1)
    stated, sums = values[:, rows], running[:, rows] - running[:, starts]
    matches = (np.isclose(stated, sums, rtol=5e-3, atol=0) & (stated != 0)).sum(axis=0)
    adds_up = 2 * matches >= np.maximum((~np.isnan(stated)).sum(axis=0), 1)
    sizes = rows - starts
    # One sum that matches may be chance, and so may a few among many that do not.
    if matches[adds_up & (sizes > 1)].sum() < 2 or adds_up[sizes > 0].mean() < 0.8:
        return {}
    adds_up[1:] |= adds_up[:-1] & (sizes[1:] == 0)
    return {i: mentions[i] for i in rows[adds_up].tolist()}


def _closing_rows(
    wordy: list[Column], numeric: list[Column], known: Collection[int], n: int
) -> dict[int, str]:
    """The last rows that are statistics of the others, from one labelled like "Mean" on.

    The numbers show what the later ones are, whatever they are called.
    """
    labels = {i: [column.text(i) for column in wordy] for i in range(max(n - _END, 2), n)}
    for first in labels if numeric else ():
        if not any(_is_summary(column, first, SUMMARY) for column in wordy):
            continue
        above = np.delete(np.arange(first), [i for i in known if i < first])
        statistics = np.array([_statistics(column.values[above]) for column in numeric]).T
        values = np.array([column.values[first:] for column in numeric]).T[:, None]
        matches = (np.isclose(values, statistics, 5e-3, 0) | np.isnan(values)).all(axis=2)
        are_different = np.count_nonzero(matches.any(axis=0)) >= len(matches) > 1
        if are_different and matches[0, :2].any() and matches.any(axis=1).all():
            return {i: next(filter(None, labels[i]), "a row below it") for i in range(first, n)}
    return {}


def _labels(columns: list[Column], mentions: dict[int, str], n: int) -> dict[int, str]:
    """The rows labelled like "Total" anywhere, and like "Mean" at the end."""
    found = {i: label for i, label in mentions.items() if TOTAL.fullmatch(label)}
    for i in range(n - 1, max(n - 1 - _END, 0), -1):
        for column in columns:
            if _is_summary(column, i, SUMMARY) or _is_summary(column, i, STATISTIC):
                found[i] = column.text(i)
        if i not in found:
            break
    return found


def _is_summary(column: Column, i: int, pattern: re.Pattern[str]) -> bool:
    """Whether a row alone has such a label. "Average" is an answer if others give it too."""
    if not pattern.fullmatch(column.text(i)):
        return False
    return bool((column.codes == column.codes[column.at.searchsorted(i)]).sum() == 1)


def _sure_rows(
    labels: dict[int, str], numeric: list[Column], others: list[Array], last: int
) -> list[int]:
    """The labelled rows that the numbers bear out, and those below row `last` that follow one."""
    statistics = np.array(list(map(_statistics, others))).T
    sure: list[int] = []
    for i, label in labels.items() if numeric else ():
        values = np.array([column.values[i] for column in numeric])
        filled = np.count_nonzero(~np.isnan(values))
        sums, means, *more = np.isclose(values, statistics, rtol=5e-3, atol=0).sum(1)
        if STATISTIC.fullmatch(label):
            is_borne_out = max(sums, means, *more) == filled > 0
        else:
            is_borne_out = sums or 2 * means > filled or not filled
        is_among_numbers = any(column.text(i) == label for column in numeric)
        if is_borne_out or (i > last and (i - 1 in sure or is_among_numbers)):
            sure.append(i)
    return sure


def _statistics(values: Array) -> list[float]:
    v = values[np.isfinite(values)]
    if len(v) < 2:
        return [np.nan] * 7
    return [v.sum(), v.mean(), np.median(v), v.min(), v.max(), v.std(ddof=1), len(v)]


def _end_in_sum_and_mean(columns: list[Array]) -> bool:
    """Whether two unlabelled last rows are the sum and the mean, in either order."""
    count = len(columns[0]) - 2 if columns else 0
    for column in columns:
        mean, total = sorted(column[-2:], key=abs)
        if not (
            np.isclose(total, mean * count, 5e-3) and sum_or_mean(total, column[:-2], 1e-3) == "sum"
        ):
            return False
    return bool(columns)
