"""Whether a row adds up the others. Every fit asks this, so it needs NumPy alone."""

import numpy as np

from ols_widgets.core.arrays import Array


def ends_in_total(columns: list[Array]) -> bool:
    """Whether the last row adds up the others, in the first column and beyond chance."""
    y = columns[0]
    return len(y) > 3 and sum_or_mean(y[-1], y[:-1]) == "sum" and adds_up(columns, -1, False)


def sum_or_mean(value: float, others: Array) -> str:
    """Whether a value is the "sum" or the "mean" of the others, or neither ("")."""
    with np.errstate(all="ignore"):
        if np.isnan(total := others.sum()):
            others = others[~np.isnan(others)]
            total = others.sum()
        if abs(value - total) < 1e-3 * abs(value) and np.count_nonzero(others) > 1:
            return "sum"
        return "mean" if abs(value - total / len(others)) < 1e-3 * abs(value) else ""


def adds_up(columns: list[Array], end: int, has_gaps: bool) -> bool:
    """Whether an unlabelled first or last row matches the others by more than chance."""
    pairs = [(c[end], c[:-1] if end else c[1:]) for c in columns if not np.isnan(c[end])]
    found = [sum_or_mean(value, others) for value, others in pairs]
    sums = [pair for pair, kind in zip(pairs, found, strict=True) if kind == "sum"]
    if len(sums) > 1 and 2 * len(sums) >= len(found):
        return True
    stands_out = any(abs(value) > np.nanmax(abs(rest)) for value, rest in sums)
    if has_gaps and all(found) and (stands_out or len(found) > 1):
        return True
    # One column alone can add up by chance, if it holds small counts and is one of many.
    least = 100 if len(found) > 3 else 0
    return any(len(r) > 4 and abs(value) > max(2 * np.nanmax(abs(r)), least) for value, r in sums)
