"""From named columns to X and y."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.core.sample import Sample
from ols_widgets.core.solver.precision import EPSILON, epsilon_of
from ols_widgets.errors import DataError
from ols_widgets.files.totals import ends_in_total
from ols_widgets.model.columns import Data, Name, NamedColumns, Names, columns_of
from ols_widgets.model.terms import Encoder, Term
from ols_widgets.model.variables import (
    Levels,
    Variable,
    as_levels,
    check_levels,
    check_quantity,
    level_name,
    variable,
)
from ols_widgets.names import listing

MOST_CELLS = 200_000_000


@dataclass(frozen=True)
class Design:
    """X (n × k) and y (n), with a name for each column of X and the columns of each x."""

    X: Array
    y: Array
    names: tuple[str, ...]
    terms: dict[str, tuple[int, ...]]
    sample: Sample

    def fit(self) -> Fit:
        return Fit(self.X, self.y, self.names, self.sample)


def regress(
    data: Data,
    y: Name,
    xs: Names,
    constant: bool = True,
    *more_xs: Name,
    categorical: Names = (),
    base: Mapping[Any, object] | None = None,
) -> Fit:
    """Regress the column named `y` on a constant and the columns named in `xs`.

    `data` is a pandas or polars frame, or a dict of columns. Rows that lack one of these
    variables are dropped. A text column becomes dummies against its first level, or against the
    one in `base={"region": "North"}`. `categorical=["region"]` does the same for numeric codes.
    `more_xs` is there only to show the brackets to whoever leaves them out.
    """
    if more_xs:
        _check_constant([constant, *more_xs], xs)
    return design(data, y, xs, constant, categorical=categorical, base=base).fit()


def design(
    data: Data,
    y: Name,
    xs: Names,
    constant: bool = True,
    *,
    categorical: Names = (),
    base: Mapping[Any, object] | None = None,
) -> Design:
    """The X and y that `regress` fits, in new arrays. Collinear columns are let through."""
    _check_constant(constant, xs)
    table, constant = columns_of(data), bool(constant)
    places = [table.find(name) for name in (y, *_several(xs))]
    names = [str(table.labels[j]) for j in places]
    if not isinstance(base, Mapping | None):
        raise DataError('base names a level for each variable, as in base={"region": "North"}.')
    bases = {table.find(name): level for name, level in (base or {}).items()}
    chosen = {*map(table.find, _several(categorical)), *bases}
    _check_roles(table, places, chosen, constant)

    variables = [
        as_levels(name, table.values(j))
        if j in chosen
        else variable(name, table.values(j), table.rows)
        for name, j in zip(names, places, strict=True)
    ]
    if isinstance(variables[0], Levels):
        raise DataError(
            f"y must be a number, but {names[0]!r} holds categories "
            f"({listing(variables[0].names, 4)}). Choose another y, or make a 0/1 column "
            "that marks one of them."
        )
    quantities = [values for values in variables if isinstance(values, np.ndarray)]
    whole = variables
    variables, rows, notes = _complete_rows(names, whole, table.rows)
    if len(rows) < len(table.rows):
        notes += _lost_levels(names, whole, variables, table)
    if ends_in_total(quantities) and rows[-1] == table.rows[-1]:
        notes.append(f"Row {rows[-1]} is the sum of the rows above. If it is a total, drop it.")
    n = len(rows)

    terms, columns = [], []
    # Without a constant, the first set of dummies takes its place and so keeps every level.
    needs_base = constant
    for name, j, values in zip(names[1:], places[1:], variables[1:], strict=True):
        if isinstance(values, Levels):
            term, values = _levels_term(name, values, table, j in chosen)
            if needs_base or j in bases:
                term = replace(term, base=term.place(bases[j]) if j in bases else 0)
            notes += term.notes()
            needs_base = True
        else:
            check_quantity(name, values)
            term = Term(name)
        terms.append(term)
        columns.append(values)

    encoder = Encoder(tuple(terms), constant)
    if n * encoder.k > MOST_CELLS:
        raise DataError(
            f"X would have {n:,} rows and {encoder.k} columns, and the limit is {MOST_CELLS:,} "
            "numbers. Use fewer rows, variables or levels."
        )
    epsilons = _epsilons(encoder, [epsilon_of(table.values(j).dtype) for j in places])
    sample = Sample(names[0], rows, (*_cautions(table, names), *notes), encoder, epsilons)
    return Design(encoder.matrix(columns, n), np.array(variables[0]), *encoder.layout(), sample)


def usable_columns(data: Data) -> tuple[list[str], list[str]]:
    """The names that can serve as y, and those that can be among the xs."""
    table = columns_of(data)
    ys, xs = [], []
    for name in map(str, table.labels):
        try:
            values = variable(name, table.values(table.find(name)), table.rows)
            (values,), _, _ = _complete_rows([name], [values], table.rows)
            if isinstance(values, Levels):
                _levels_term(name, values, table, chosen=False)
            else:
                check_quantity(name, values)
                ys.append(name)
            xs.append(name)
        except DataError:
            continue
    return ys, xs


def _cautions(table: NamedColumns, names: list[str]) -> list[str]:
    """What `read` assumed about the whole file, and about these columns."""
    by_column = table.attrs.get("column_cautions", {})
    own = [by_column[name] for name in names if name in by_column]
    return [*table.attrs.get("cautions", ()), *own]


def _lost_levels(
    names: list[str], before: list[Variable], after: list[Variable], table: NamedColumns
) -> list[str]:
    """A note on the levels that only the dropped rows have."""
    notes = []
    for name, everyone, kept in zip(names, before, after, strict=True):
        if isinstance(everyone, Levels) and isinstance(kept, Levels):
            left = set(kept.occurring().names)
            if lost := [level for level in everyone.occurring().names if level not in left]:
                shown = listing(_shown(name, lost, table))
                notes.append(
                    f"No row is left where {name} is {shown}, so the fit says nothing of it."
                )
    return notes


def _epsilons(encoder: Encoder, stored: list[float]) -> tuple[float, ...] | None:
    """The rounding of each column of [X y], from that of y and the xs; None if all are float64."""
    if max(stored) == EPSILON:
        return None
    epsilons = [EPSILON] * encoder.constant
    for term, own in zip(encoder.terms, stored[1:], strict=True):
        epsilons += [EPSILON] * len(term.dummies) if term.levels else [own]
    return (*epsilons, stored[0])


def _check_constant(constant: object, xs: Names) -> None:
    """A second x without brackets arrives as `constant`."""
    if not (isinstance(constant, Hashable) and constant in (True, False, None)):
        together = _several(xs) + _several(constant)
        raise DataError(
            f"Several xs go in brackets: ols.regress(data, y, {together!r}). What follows them is "
            "constant=True or constant=False."
        )


def _several(names: object) -> list[Any]:
    if names is None:
        return []
    if isinstance(names, str | pd.DataFrame) or not isinstance(names, Iterable):
        return [names]
    return list(names)


def _check_roles(table: NamedColumns, places: list[int], chosen: set[int], constant: bool) -> None:
    y, *xs = places
    if y in xs:
        raise DataError(
            f"{table.labels[y]!r} is y and also among the xs, so it would explain itself. "
            "Take it out of the xs."
        )
    if len(set(xs)) < len(xs):
        twice = next(j for j in xs if xs.count(j) > 1)
        raise DataError(f"{table.labels[twice]!r} is among the xs twice. List it once.")
    if unused := chosen.difference(xs):
        raise DataError(
            f"{table.labels[min(unused)]!r} is named in categorical or base, but not among the xs."
        )
    if not xs and not constant:
        raise DataError("The model is empty. Name at least one x, or keep the constant.")


def _complete_rows(
    names: list[str], variables: list[Variable], rows: pd.Index
) -> tuple[list[Variable], pd.Index, list[str]]:
    """The rows that have every variable, their labels, and a note on the rest."""
    if not len(rows):
        raise DataError("The data have no rows.")
    gaps = {}
    for name, values in zip(names, variables, strict=True):
        if isinstance(values, Levels):
            if (missing := values.codes < 0).any():
                gaps[name] = missing
        elif not np.isfinite(values).all():
            if (infinite := np.isinf(values)).any():
                row = rows[int(infinite.argmax())]
                raise DataError(
                    f"{name!r} is infinite in row {row}, perhaps from the log "
                    "of 0 or a division by 0. Correct the cell, or leave the row out."
                )
            gaps[name] = np.isnan(values)
    if not gaps:
        return variables, rows, []
    keep = np.flatnonzero(~np.logical_or.reduce(list(gaps.values())))
    counts = ", ".join(f"{name}: {np.count_nonzero(gap)}" for name, gap in gaps.items())
    if not len(keep):
        raise DataError(
            f"None of the {len(rows)} rows has a value for every variable (missing in {counts}). "
            "Leave out the variable that lacks most."
        )
    note = f"{len(rows) - len(keep)} of {len(rows)} rows dropped for missing values ({counts})."
    return [values[keep] for values in variables], rows.take(keep), [note]


def _levels_term(
    name: str, values: Levels, table: NamedColumns, chosen: bool
) -> tuple[Term, Array]:
    """The levels that occur, and each row's position among them."""
    values = values.occurring()
    levels = values.names
    check_levels(name, levels, len(values.codes), chosen)
    return Term(name, tuple(levels), tuple(_shown(name, levels, table))), values.codes


def _shown(name: str, levels: list[str], table: NamedColumns) -> list[str]:
    """The levels' value labels, where the file has them and no two are alike."""
    labels = table.attrs.get("value_labels", {}).get(name, {})
    labels = {level_name(code): label for code, label in labels.items()}
    shown = [labels.get(level, level) for level in levels]
    return shown if len(set(shown)) == len(shown) else levels
