"""Rows that sum up a table, and so are not observations."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError
from ols_widgets.files.options import Findings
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
_SEARCHED_ROWS = 10_000


def without_totals(frame: pd.DataFrame, total_row: bool | None, findings: Findings) -> pd.DataFrame:
    """Leave out rows that are surely totals, and refuse those that may be."""
    n = len(frame)
    if total_row is False or n < 2:
        return frame
    columns = [column.to_numpy() for _, column in frame.items() if column.dtype.kind in "fi"]
    texts = [np.asarray(column) for _, column in frame.items() if column.dtype.kind == "O"]
    labels = _labels(texts, n)
    sure = _sure_rows(frame, labels) if labels else []
    doubtful = [i for i in labels if i not in sure and not _STATISTIC.fullmatch(labels[i])]
    if not doubtful and n - len(sure) > 3:
        kept = [np.delete(column, sure) for column in columns] if sure else columns
        rows = np.delete(np.arange(n), sure) if sure else range(n)
        for end in (0, -1):
            if _adds_up(kept, end, any(column[end] != column[end] for column in kept + texts)):
                doubtful = [int(rows[end])]
    if doubtful and total_row is None:
        i = doubtful[0]
        which = "The last row" if i == n - 1 else f"Row {i + 1} of the data"
        why = f"is labelled {labels[i]!r}" if i in labels else "is the sum or mean of the others"
        raise DataError(
            f"{which} may be a total: it {why}. Pass total_row=True to leave it out"
            f"{' with the others like it' * (len(doubtful) > 1)}, or total_row=False to keep it."
        )
    totals = sorted(sure + doubtful) or ([n - 1] if total_row else [])
    if not totals:
        return frame
    if len(totals) == n:
        raise DataError("Every row is labelled as a total. Pass total_row=False to keep them.")
    shown = listing((labels.get(i, f"row {i + 1}") for i in totals), 4)
    findings.caution(f"Left out as a total or summary of the other rows: {shown}.")
    return frame.drop(index=totals).reset_index(drop=True)


def ends_in_total(columns: list[Array]) -> bool:
    """Whether the last row adds up the others, in the first column and beyond chance."""
    y = columns[0]
    return len(y) > 3 and _equals(y[-1], y[:-1], 1e-3) == "sum" and _adds_up(columns, -1, False)


def _labels(texts: list[Array], n: int) -> dict[int, str]:
    """The rows at the end with a label such as "Mean", and those anywhere with "Total"."""
    found = {}
    for i in range(n - 1, max(n - 13, 0), -1):
        for column in texts:
            cell = column[i] if isinstance(column[i], str) else ""
            # "Average" is an answer, not a summary, if other rows give it too.
            if _TOTAL.fullmatch(cell) or (
                (_SUMMARY.fullmatch(cell) or _STATISTIC.fullmatch(cell))
                and (column == cell).sum() == 1
            ):
                found[i] = cell
        if i not in found:
            break
    for column in texts:
        cells = set(column if found else column[:_SEARCHED_ROWS])
        if labels := {c for c in cells if isinstance(c, str) and _TOTAL.fullmatch(c)}:
            found |= {i: cell for i, cell in enumerate(column) if cell in labels}
    return dict(sorted(found.items()))


def _sure_rows(frame: pd.DataFrame, labels: dict[int, str]) -> list[int]:
    """The labelled rows that the numbers bear out, and those at the end that follow one."""
    rest = frame.drop(index=list(labels)).infer_objects().reset_index(drop=True)
    places = [j for j, dtype in enumerate(rest.dtypes) if dtype.kind in "fi"]
    if len(rest) < 2 or not places:
        return []
    with np.errstate(all="ignore"):
        summary = rest.iloc[:, places].agg(["sum", "mean", "median", "min", "max", "std", "count"])
    sure: list[int] = []
    for i, label in labels.items():
        cells = frame.iloc[i, places]
        values = pd.to_numeric(cells, errors="coerce").to_numpy(float)
        matches = np.isclose(values, summary.to_numpy(float), rtol=5e-3, atol=0).sum(1)
        filled = np.count_nonzero(values == values)
        at_end = all(later in labels for later in range(i, len(frame)))
        if _STATISTIC.fullmatch(label):
            is_borne_out = matches.max() == filled > 0
        else:
            is_borne_out = matches[0] > 0 or 2 * matches[1] > filled or not filled
        if is_borne_out or (at_end and (label in list(cells) or i - 1 in sure)):
            sure.append(i)
    return sure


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
    # Among many rows a total stands far out, which is quicker to see than its sum.
    if all(
        len(c) > _SEARCHED_ROWS
        and not abs(c[end]) > 2 * np.fmax.reduce(abs(c[1 : -1 : len(c) // 200]))
        for c in columns
    ):
        return False
    pairs = [(c[end], c[:-1] if end else c[1:]) for c in columns if c[end] == c[end]]
    found = [_equals(value, others, 1e-3) for value, others in pairs]
    sums = [pair for pair, kind in zip(pairs, found, strict=True) if kind == "sum"]
    if len(sums) > 1 and 2 * len(sums) >= len(found):
        return True
    stands_out = any(abs(value) > np.nanmax(abs(rest)) for value, rest in sums)
    if has_gaps and all(found) and (stands_out or len(found) > 1):
        return True
    # One column alone can add up by chance, if it holds small counts and is one of many.
    return any(
        len(rest) > 4 and abs(value) > max(2 * np.nanmax(abs(rest)), 100 * (len(found) > 3))
        for value, rest in sums
    )
