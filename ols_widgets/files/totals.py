"""Rows that sum up a table, and so are not observations."""

import re

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.errors import AmbiguousFile
from ols_widgets.files.cells import NUMBER, WORD, Column, make_column
from ols_widgets.files.options import Findings, Options
from ols_widgets.names import listing

_SUM = (
    r"(grand |sub-? ?)?tota(ls?|l[ei]|les|al|ux|lt)|sum(s|me|ma|a)?|somme|soma|(ins)?gesamt\w*"
    r"|zusammen|razem|ogółem|celkem|toplam|итого|всего|合計|合计|总计|總計|총계|합계|σ"
)
_MEAN = r"means?|averages?|avg|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|среднее|平均"
_TOTAL = re.compile(rf"\W*(.{{1,40}} (sub)?total|{_SUM})\W*", re.IGNORECASE)
_SUMMARY = re.compile(rf"\W*({_SUM}|{_MEAN}|overall|all \w+)\b.{{0,40}}", re.IGNORECASE)
# These can also be a name, a state or an answer, so they prove nothing alone.
_STATISTIC = re.compile(
    r"(all|n|count|obs\w*|min(imum)?|max(imum)?|median|mode|range|var(iance)?|s\.?[de]"
    r"|st(an)?d?(ard)?\.? ?(dev|err)\w*|std)\W*",
    re.IGNORECASE,
)


def find_totals(
    columns: list[Column], rows: Array, total_row: bool | None, findings: Findings
) -> list[int]:
    """The positions of the labelled totals that the numbers bear out. Ask about any others."""
    if total_row is False or len(rows) < 2:
        return []
    labels = _labels(columns)
    numeric = [column for column in columns if column.is_numeric]
    rest = np.delete(np.arange(len(rows)), list(labels)) if labels else range(len(rows))
    others = [column.values[rest] if labels else column.values for column in numeric]
    sure = _sure_rows(labels, numeric, others, rest[-1]) if labels and len(rest) > 1 else []
    doubtful = [i for i in labels if i not in sure and not _STATISTIC.fullmatch(labels[i])]
    for end in (-1, 0) if len(rest) > 3 else ():
        has_gaps = any(column.kinds[rest[end]] < NUMBER for column in columns)
        if not doubtful and _adds_up(others, end, has_gaps):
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


def _labels(columns: list[Column]) -> dict[int, str]:
    """The rows labelled like "Total" anywhere, and like "Mean" at the end."""
    n = len(columns[0].kinds)
    found: dict[int, str] = {}
    columns = [column for column in columns if WORD in column.kinds]
    for column in columns:
        for code in [c for c, shape in enumerate(column.shapes) if _TOTAL.fullmatch(shape)]:
            rows = column.at[column.codes == code].tolist()
            # A label that every row has, or a series such as "Population, total", is a name.
            if len(rows) < n and not ("," in column.shapes[code] and len(rows) > 1):
                found |= {i: column.text(i) for i in rows}
    for i in range(n - 1, max(n - 13, 0), -1):
        for column in columns:
            is_summary = _SUMMARY.fullmatch(text := column.text(i)) or _STATISTIC.fullmatch(text)
            # "Average" is an answer, not a summary, if other rows give it too.
            if is_summary and (column.codes == column.codes[column.at.searchsorted(i)]).sum() == 1:
                found[i] = text
        if i not in found:
            break
    return dict(sorted(found.items()))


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
        if _STATISTIC.fullmatch(label):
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


def ends_in_total(columns: list[Array]) -> bool:
    """Whether the last row adds up the others, in the first column and beyond chance."""
    y = columns[0]
    return len(y) > 3 and _equals(y[-1], y[:-1], 1e-3) == "sum" and _adds_up(columns, -1, False)


def _equals(value: float, others: Array, tolerance: float) -> str:
    """Whether a value is the "sum" or the "mean" of the others, or neither ("")."""
    with np.errstate(all="ignore"):
        if np.isnan(total := others.sum()):
            others = others[~np.isnan(others)]
            total = others.sum()
        if abs(value - total) < tolerance * abs(value) and np.count_nonzero(others) > 1:
            return "sum"
        return "mean" if abs(value - total / len(others)) < tolerance * abs(value) else ""


def _adds_up(columns: list[Array], end: int, has_gaps: bool) -> bool:
    """Whether an unlabelled first or last row matches the others by more than chance."""
    pairs = [(c[end], c[:-1] if end else c[1:]) for c in columns if not np.isnan(c[end])]
    found = [_equals(value, others, 1e-3) for value, others in pairs]
    sums = [pair for pair, kind in zip(pairs, found, strict=True) if kind == "sum"]
    if len(sums) > 1 and 2 * len(sums) >= len(found):
        return True
    stands_out = any(abs(value) > np.nanmax(abs(rest)) for value, rest in sums)
    if has_gaps and all(found) and (stands_out or len(found) > 1):
        return True
    # One column alone can add up by chance, if it holds small counts and is one of many.
    least = 100 if len(found) > 3 else 0
    return any(len(r) > 4 and abs(value) > max(2 * np.nanmax(abs(r)), least) for value, r in sums)
