"""Rows that sum up a table, and so are not observations."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.errors import AmbiguousFile
from ols_widgets.files.cells import MARKS
from ols_widgets.files.options import Findings
from ols_widgets.files.sums import adds_up, sum_or_mean
from ols_widgets.names import listing, tidy

_SUM = (
    r"(grand |sub-? ?|sous-)?tota(ls?|l[ei]|les|al|ux|lt)|(zwischen)?sum(s|me|ma|a)?|somme|soma"
    r"|(ins)?gesamt\w*|zusammen|razem|ogółem|celkem|toplam|итого|всего|合計|合计|总计|總計|총계|합계|σ"
)
_MEAN = r"means?|averages?|avg|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|среднее|平均"
_TOTAL = re.compile(rf"\W*(.{{1,40}} (sub)?total|{_SUM})( \(.*\))?\W*", re.IGNORECASE)
_AVERAGE = re.compile(rf"\W*({_MEAN}|all|overall)( \(.*\))?\W*", re.IGNORECASE)
# These can also be a name, a state or an answer, as in "Total Energies", "Max" and "SD".
_MENTION = re.compile(rf"\b({_SUM}|(teil)?ergebnis)\b", re.IGNORECASE)
_SUMMARY = re.compile(rf"\W*({_SUM}|{_MEAN}|overall|all \w+)\b.{{0,40}}", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(all|n|count|obs\w*|min(imum)?|max(imum)?|median|mode|range|var(iance)?|s\.?[de]"
    r"|st(an)?d?(ard)?\.? ?(dev|err)\w*|std)\W*",
    re.IGNORECASE,
)
# Every mention in ASCII holds one of these, and they are much quicker to look for.
_STEMS = ("tota", "sum", "som", "gesamt", "zusammen", "razem", "celkem", "toplam", "ergebnis")
_END = 12  # So many last rows may be summaries.


def find_totals(
    columns: list[Array], rows: Array, total_row: bool | None, findings: Findings
) -> list[int]:
    """The positions of the labelled totals that the numbers bear out. Ask about any others."""
    n = len(rows)
    if total_row is False or n < 2:
        return []
    words = [cells for cells in columns if cells.dtype.kind == "O"]
    numbers = [cells.astype(float, copy=False) for cells in columns if cells.dtype.kind in "fiu"]
    mixed = [cells for cells in words if pd.api.types.infer_dtype(cells).startswith("mixed")]
    numbers += [pd.to_numeric(cells, "coerce") for cells in mixed]
    sums, ends = _mentions_of_a_sum(words), _last_labels(words, n)
    labels = ends | sums
    closing = next(i for i in range(n, -1, -1) if i - 1 not in ends)  # From here all have labels.
    sure: set[int] = set()
    likely = {i for i in sums if _TOTAL.fullmatch(sums[i])}
    likely |= {i for i in range(closing, n) if _SUMMARY.fullmatch(ends[i])}
    for found in (_sums(sums, numbers), _closing_rows(ends, sums, numbers)):
        (sure if _is_beyond_chance(found, labels, numbers) else likely).update(found)
    # What is labelled like a statistic and follows a sure one goes with it.
    sure.update(range(min((i for i in sure if i >= closing - 1), default=n), n))
    doubtful = sorted(likely - sure) or _unlabelled(numbers, words, n, [*sure, *range(closing, n)])
    if doubtful and total_row is None:
        raise _question(doubtful, labels, rows)
    totals = sorted({*sure, *doubtful}) or ([n - 1] if total_row else [])
    if not 0 < len(totals) < n:
        return []
    shown = listing((labels.get(i, f"row {rows[i] + 1}") for i in totals), 4)
    findings.caution(f"Left out as a total or summary of the other rows: {shown}.")
    return totals


def _question(doubtful: list[int], labels: dict[int, str], rows: Array) -> AmbiguousFile:
    i, more = doubtful[0], " with the others like it" * (len(doubtful) > 1)
    which = "The last row" if i == len(rows) - 1 else f"Row {rows[i] + 1}"
    why = f"is labelled {labels[i]!r}" if i in labels else "is the sum or mean of the others"
    return AmbiguousFile(
        f"{which} may be a total: it {why}. Pass total_row=True to leave it out{more}, or "
        "total_row=False to keep it.",
        {f"Leave it out{more}": {"total_row": True}, "Keep it as data": {"total_row": False}},
    )


def _mentions_of_a_sum(words: list[Array]) -> dict[int, str]:
    """The rows with a word such as "total" in a label, in their order."""
    found: dict[int, str] = {}
    for cells in words:
        texts = list(map(str, dict.fromkeys(cells.tolist())))
        whole = "\n".join(texts).lower()
        if whole.isascii() and not any(stem in whole for stem in _STEMS):
            continue
        mentions = [text for text in texts if _MENTION.search(text)]
        rows = np.flatnonzero(pd.Index(cells, dtype="O").isin(mentions))
        counts = Counter(cells[rows])
        for i, text in zip(rows.tolist(), cells[rows], strict=True):
            # A label that every row has, or a series such as "Population, total", is a name.
            if counts[text] < len(cells) and not ("," in text and counts[text] > 1):
                found[i] = tidy(text)
    return dict(sorted(found.items()))


def _last_labels(words: list[Array], n: int) -> dict[int, str]:
    """The last rows that alone have a label like "Mean". It is an answer if others give it too."""
    found = {}
    for i in range(max(n - _END, 1), n):
        for cells in words:
            text = tidy(str(cells[i]))
            is_summary = _SUMMARY.fullmatch(text) or _STATISTIC.fullmatch(text)
            if is_summary and pd.Index(cells, dtype="O").isin([cells[i]]).sum() == 1:
                found[i] = text
    return found


def _sums(labels: dict[int, str], numbers: list[Array]) -> list[int]:
    """The labelled rows that add up all others, or those since the last label if most do so."""
    if not labels or not numbers or len(numbers[0]) < len(labels) + 2:
        return []
    rows, values = np.array(list(labels)), np.array(numbers)
    stated, values[:, rows] = values[:, rows], 0
    running, sizes = np.nancumsum(values, axis=1), np.diff(rows, prepend=-1) - 1
    parts, whole = (
        (np.isclose(stated, sums, rtol=5e-3, atol=0) & (stated != 0)).sum(axis=0)
        for sums in (np.diff(running[:, rows], axis=1, prepend=0), running[:, -1:])
    )
    # Below "Total" itself, one sum is enough: the other columns may hold rates.
    filled = np.count_nonzero(~np.isnan(stated), axis=0)
    is_plain = [bool(_TOTAL.fullmatch(label)) for label in labels.values()]
    needed = np.where(is_plain, np.minimum(filled, 1), np.maximum(filled / 2, 1))
    is_part = 2 * parts >= np.maximum(filled, 1)
    is_part &= parts[is_part & (sizes > 1)].sum() > 1 and is_part[sizes > 0].mean() >= 0.8
    return list(rows[is_part | (whole >= needed)].tolist())


def _closing_rows(ends: dict[int, str], sums: dict[int, str], numbers: list[Array]) -> list[int]:
    """The last rows, from a labelled statistic of the others on, if all are statistics too."""
    for first in ends if numbers else ():
        above = np.delete(np.arange(first), [i for i in sums if i < first])
        statistics = np.array([_statistics(column[above]) for column in numbers])[:, :, None]
        stated = np.array([column[first:] for column in numbers])[:, None]
        matches = (np.isclose(stated, statistics, 5e-3, 0) | np.isnan(stated)).all(axis=0)
        holds = matches.any(axis=0) & ~np.isnan(stated).all(axis=(0, 1))
        others = [k for k in range(len(holds)) if first + k not in ends]
        are_different = np.count_nonzero(matches.any(axis=1)) > len(others)
        if holds[0] and holds[others].all() and are_different:
            return list(range(first, first + len(holds)))
    return []


def _statistics(values: Array) -> list[float]:
    v = values[np.isfinite(values)]
    if len(v) < 2:
        return [np.nan] * 7
    return [v.sum(), v.mean(), np.median(v), v.min(), v.max(), v.std(ddof=1), len(v)]


def _is_beyond_chance(rows: list[int], labels: dict[int, str], numbers: list[Array]) -> bool:
    """Whether rows whose numbers fit say plainly what they are, or fit in five digits or more."""
    texts = [labels.get(i, "") for i in rows[:_END]]
    if any(_TOTAL.fullmatch(text) or _AVERAGE.fullmatch(text) for text in texts):
        return True
    values = {abs(column[i]) for i in rows[:_END] for column in numbers if abs(column[i]) > 0}
    return sum(len(f"{value:.2e}"[:4].replace(".", "").rstrip("0")) for value in values) >= 5


def _unlabelled(numbers: list[Array], words: list[Array], n: int, known: list[int]) -> list[int]:
    """The first or last of the other rows if it adds them up, or the last two: sum and mean."""
    rest = np.delete(np.arange(n), known) if known else range(n)
    columns = [column[rest] for column in numbers] if known else numbers
    if len(rest) > 4 and columns and all(map(_ends_in_sum_and_mean, columns)):
        return [int(rest[-2]), int(rest[-1])]
    for end in (-1, 0) if len(rest) > 3 else ():
        gaps = [str(cells[rest[end]]).strip() in MARKS for cells in (*numbers, *words)]
        if adds_up(columns, end, has_gaps=any(gaps)):
            return [int(rest[end])]
    return []


def _ends_in_sum_and_mean(column: Array) -> bool:
    mean, total = sorted(column[-2:], key=abs)
    is_multiple = np.isclose(total, mean * (len(column) - 2), 5e-3)
    return bool(is_multiple and sum_or_mean(total, column[:-2]) == "sum")
