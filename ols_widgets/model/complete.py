"""The rows that have every variable of a model, and what to say of the others."""

from collections.abc import Mapping

import numpy as np

from ols_widgets.core.sample import Labels
from ols_widgets.errors import DataError
from ols_widgets.files.sums import ends_in_total
from ols_widgets.model.columns import NamedColumns
from ols_widgets.model.expressions import Expression
from ols_widgets.model.variables import Levels, Variable, is_missing, level_name
from ols_widgets.names import listing

Sources = Mapping[Expression, Variable]


def complete_rows(whole: Sources, table: NamedColumns) -> tuple[Sources, Labels, list[str]]:
    """The sources in the complete rows, the labels of those rows, and notes."""
    sources, rows, notes = whole, table.rows, []
    if not len(rows):
        raise DataError("The data have no rows.")
    if gaps := _gaps(whole, rows):
        keep = np.flatnonzero(~np.logical_or.reduce(list(gaps.values())))
        counts = ", ".join(f"{name}: {np.count_nonzero(gap)}" for name, gap in gaps.items())
        if not len(keep):
            raise DataError(
                f"None of the {len(rows)} rows has a value for every variable (missing in "
                f"{counts}). Leave out the variable that lacks most."
            )
        dropped = f"{len(rows) - len(keep)} of {len(rows)} rows dropped for missing values"
        sources, rows = {source: whole[source][keep] for source in whole}, rows.take(keep)
        notes = [f"{dropped} ({counts}).", *_lost_levels(whole, sources, table)]
    quantities = [values for values in whole.values() if isinstance(values, np.ndarray)]
    if quantities and ends_in_total(quantities) and rows[-1] == table.rows[-1]:
        notes.append(f"Row {rows[-1]} is the sum of the rows above. If it is a total, drop it.")
    return sources, rows, notes


def _gaps(sources: Sources, rows: Labels) -> dict[str, np.ndarray]:
    """Where each source is missing, if it is anywhere."""
    gaps = {}
    for source, values in sources.items():
        if not isinstance(values, Levels):
            if np.isfinite(values).all():
                continue
            if (infinite := np.isinf(values)).any():
                raise DataError(
                    f"{source.name!r} is infinite in row {rows[int(infinite.argmax())]}, perhaps "
                    "from the log of 0 or a division by 0. Correct the cell, or leave the row out."
                )
        if (missing := is_missing(values)).any():
            gaps[source.name] = missing
    return gaps


def _lost_levels(before: Sources, after: Sources, table: NamedColumns) -> list[str]:
    """A note on the levels that only the dropped rows have."""
    notes = []
    for source, everyone in before.items():
        kept, name = after[source], source.name
        if isinstance(everyone, Levels) and isinstance(kept, Levels):
            left = set(kept.occurring().names)
            if lost := [level for level in everyone.occurring().names if level not in left]:
                shown = listing(shown_levels(name, lost, table))
                notes.append(
                    f"No row is left where {name} is {shown}, so the fit says nothing of it."
                )
    return notes


def shown_levels(name: str, levels: list[str], table: NamedColumns) -> list[str]:
    """The levels' value labels, where the file has them and no two are alike."""
    labels = table.attrs.get("value_labels", {}).get(name, {})
    labels = {level_name(code): label for code, label in labels.items()}
    shown = [labels.get(level, level) for level in levels]
    return shown if len(set(shown)) == len(shown) else levels
