"""Rows that sum up a table, and so are not observations."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.core.sample import Array
from ols_widgets.errors import DataError
from ols_widgets.inputs.columns import listing
from ols_widgets.inputs.options import Report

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
_SEARCHED_ROWS = 100_000


def without_totals(frame: pd.DataFrame, total_row: bool | None, report: Report) -> pd.DataFrame:
    """Leave out rows that are surely totals, and refuse those that may be."""
    n = len(frame)
    if total_row is False or n < 2:
        return frame
    columns = [column.to_numpy() for _, column in frame.items() if column.dtype.kind in "fi"]
    texts = [np.asarray(column) for _, column in frame.items() if column.dtype.kind == "O"]
    labelled = _labelled(texts, n)
    others = np.ones(n, bool)
    others[list(labelled)] = False
    rest = [column[others] if labelled else column for column in columns]

    def is_sure(i: int) -> bool:
        """A label among numbers, or one that the sums or means bear out."""
        if (
            isinstance(labelled[i][1][others.argmax()], float)
            and labelled[i][1][0] == labelled[i][1][0]
        ):
            return True
        found = [_equals(c[i], r, 5e-3) for c, r in zip(columns, rest, strict=True) if c[i] == c[i]]
        return "sum" in found or (0 < len(found) < 2 * found.count("mean"))

    tail = [i for i in labelled if not others[i:].any()]
    sure = set(tail) if others.any() and any(map(is_sure, tail)) else set()
    doubtful = [
        i for i, (label, _) in labelled.items() if i not in sure and not _STATISTIC.fullmatch(label)
    ]
    if len(doubtful) == 1 and others.any() and is_sure(doubtful[0]):
        sure.add(doubtful.pop())
    reason = f"is labelled {labelled[doubtful[0]][0]!r}" if doubtful else ""
    if not doubtful:
        keep = np.delete(np.arange(n), list(sure))
        kept = [column[keep] for column in columns] if sure else columns
        for end in (-1, 0) if len(keep) > 3 else ():
            if _adds_up(kept, end, bool(frame.iloc[keep[end]].isna().any())):
                doubtful, reason = [int(keep[end])], "equals the sum or the mean of the other rows"
    if doubtful and total_row is None:
        i = doubtful[0]
        which = "The last row" if i == n - 1 else f"Row {i + 1} of the data"
        raise DataError(
            f"{which} may be a total: it {reason}. Pass total_row=True to leave it out"
            f"{' with the others like it' * (len(doubtful) > 1)}, or total_row=False to keep it."
        )
    totals = sorted({*sure, *doubtful}) or ([n - 1] if total_row else [])
    if not totals:
        return frame
    shown = listing((labelled[i][0] if i in labelled else f"row {i + 1}" for i in totals), 4)
    report.caution(f"Left out as a total or summary of the other rows: {shown}.")
    return frame.drop(index=totals).reset_index(drop=True)


def ends_in_total(columns: list[Array]) -> bool:
    """Whether the last row adds up the others, in the first column and beyond chance."""
    y = columns[0]
    return len(y) > 3 and _equals(y[-1], y[:-1], 1e-3) == "sum" and _adds_up(columns, -1, False)


def _labelled(texts: list[Array], n: int) -> dict[int, tuple[str, Array]]:
    """Rows with a label such as "Total", each with that label and its column."""
    found: dict[int, tuple[str, Array]] = {}
    for i in range(n - 1, max(n - 13, 0), -1):
        for column in texts:
            cell = column[i]
            if not isinstance(cell, str) or not any(
                pattern.fullmatch(cell) for pattern in (_TOTAL, _SUMMARY, _STATISTIC)
            ):
                continue
            # "Average" is an answer, not a summary, if other rows give it too.
            if _TOTAL.fullmatch(cell) or (column == cell).sum() == 1:
                found[i] = cell, column
        if i not in found:
            break
    for column in texts:
        searched = column if found else column[:_SEARCHED_ROWS]
        labels = {c for c in set(searched) if isinstance(c, str) and _TOTAL.fullmatch(c)}
        if labels:
            found |= {i: (cell, column) for i, cell in enumerate(column) if cell in labels}
    return dict(sorted(found.items()))


def _equals(value: Any, others: Array, tolerance: float) -> str:
    """Whether a value is the "sum" or the "mean" of the others, or neither ("")."""
    with np.errstate(all="ignore"):
        total = others.sum(dtype=float)
        if total != total:
            others = others[others == others]
            total = others.sum(dtype=float)
        if abs(value - total) < tolerance * abs(value) and np.count_nonzero(others) > 1:
            return "sum"
        return "mean" if abs(value - total / len(others)) < tolerance * abs(value) else ""


def _adds_up(columns: list[Array], end: int, has_gaps: bool) -> bool:
    """Whether an unlabelled first or last row matches the others by more than chance."""
    pairs = [(c[end], c[:-1] if end else c[1:]) for c in columns if c[end] == c[end]]
    found = [_equals(value, others, 1e-3) for value, others in pairs]
    sums = [pair for pair, kind in zip(pairs, found, strict=True) if kind == "sum"]
    return (
        (len(sums) > 1 and 2 * len(sums) >= len(found))
        or (has_gaps and bool(found) and all(found) and (bool(sums) or len(found) > 1))
        or any(len(rest) > 4 and abs(value) > 2 * np.nanmax(abs(rest)) for value, rest in sums)
    )
