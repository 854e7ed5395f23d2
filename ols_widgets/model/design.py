"""From named columns, or a formula, to X and y."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, ParamSpec

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.core.sample import Sample
from ols_widgets.core.solver.precision import EPSILON, epsilon_of
from ols_widgets.errors import CollinearityError, DataError
from ols_widgets.model.columns import Data, Name, NamedColumns, Names, columns_of, is_pandas
from ols_widgets.model.complete import complete_rows, shown_levels
from ols_widgets.model.expressions import CATEGORIES, Expression, column, evaluate
from ols_widgets.model.factors import Factor
from ols_widgets.model.formula import EXAMPLE, Formula, parse
from ols_widgets.model.terms import Encoder
from ols_widgets.model.variables import (
    Levels,
    Variable,
    as_levels,
    check_levels,
    check_quantity,
    variable,
)
from ols_widgets.names import listing

Arguments = ParamSpec("Arguments")
MOST_CELLS = 200_000_000
_ONE_DUMMY = (
    "A formula takes a term's dummies together. To do without one, write out the others, as in "
    'I(region == "North"):age.'
)


@dataclass(frozen=True)
class Design:
    """X (n × k) and y (n), with a name for each column of X and the columns of each term."""

    X: Array
    y: Array
    names: tuple[str, ...]
    terms: dict[str, tuple[int, ...]]
    sample: Sample

    def fit(self) -> Fit:
        return Fit(self.X, self.y, self.names, self.sample)


def _data_first(function: Callable[Arguments, Fit]) -> Callable[Arguments, Fit]:
    """Say what to write in place of a call in the manner of R or statsmodels."""

    @wraps(function)
    def checked(*given: Arguments.args, **named: Arguments.kwargs) -> Fit:
        if "formula" in named or (given and "data" in named):
            raise DataError(_data_come_first(named["formula"] if "formula" in named else given[0]))
        return function(*given, **named)

    return checked


def _data_come_first(model: object) -> str:
    rest = repr(model) if is_formula(model) else '"price", ["area"]'
    return f"The data come first, and then the model, as in ols.regress(data, {rest})."


@_data_first
def regress(
    data: Data,
    y: Name,
    xs: Names | None = None,
    constant: bool = True,
    *more_xs: Name,
    categorical: Names = (),
    base: Mapping[Any, object] | None = None,
) -> Fit:
    """Regress the column named `y` on a constant and the columns named in `xs`.

    A formula may take the place of both: `regress(data, "log(wage) ~ educ + exper + exper**2")`.
    `data` is a pandas or polars frame, or a dict of columns. Rows that lack one of these
    variables are dropped. A text column becomes dummies against its first level, or against the
    one in `base={"region": "North"}`. `categorical=["region"]` does the same for numeric codes.
    `more_xs` is there only to show the brackets to whoever leaves them out.
    """
    if more_xs:
        _check_constant([constant, *more_xs], xs)
    made = design(data, y, xs, constant, categorical=categorical, base=base)
    try:
        return made.fit()
    except CollinearityError as error:
        if is_formula(y) and "[" in str(error):
            error.args = (f"{error} {_ONE_DUMMY}",)
        raise


def design(
    data: Data,
    y: Name,
    xs: Names | None = None,
    constant: bool = True,
    *,
    categorical: Names = (),
    base: Mapping[Any, object] | None = None,
) -> Design:
    """The X and y that `regress` fits, in new arrays. Collinear columns are let through."""
    _check_constant(constant, xs)
    if is_formula(data):
        raise DataError(_data_come_first(data))
    table = columns_of(data)
    formula = _formula(table, y, xs, bool(constant))
    if not isinstance(base, Mapping | None):
        raise DataError('base names a level for each variable, as in base={"region": "North"}.')
    bases = {column(table, name).label: level for name, level in (base or {}).items()}
    chosen = {*(column(table, name).label for name in _several(categorical)), *bases}
    _check_roles(formula, chosen)

    needed = dict.fromkeys(source for x in (formula.y, *formula.xs) for source in x.sources())
    whole = {source: _read(source, table, chosen) for source in needed}
    sources, rows, notes = complete_rows(whole, table)
    outcome = _outcome(formula.y, evaluate(formula.y, sources, rows))
    factors, coded = {}, {}
    for x in formula.xs:
        factor, values = _factor(x, evaluate(x, sources, rows), table, chosen)
        factors[x] = (
            replace(factor, base=factor.place(bases[x.label])) if x.label in bases else factor
        )
        coded[factors[x]] = values
    levelled = {
        source: factors.get(source) or _with_levels(source, values, table)
        for source, values in sources.items()
        if isinstance(values, Levels)
    }
    encoder = Encoder(formula, factors, levelled, [factors[x] for x in factors if x.label in bases])
    if len(rows) * len(encoder.names) > MOST_CELLS:
        raise DataError(
            f"X would have {len(rows):,} rows and {len(encoder.names)} columns, and the limit is "
            f"{MOST_CELLS:,} numbers. Use fewer rows, variables or levels."
        )

    names = list(dict.fromkeys(source.name for source in needed))
    notes = [*_cautions(table, names), *notes, *encoder.notes(), *_codes(coded, table)]
    epsilons = _epsilons(encoder, formula.y, needed, table)
    sample = Sample(formula.y.name, rows, tuple(notes), encoder, epsilons)
    terms = {term.name: term.columns for term in encoder.terms}
    return Design(encoder.matrix(coded, len(rows)), outcome, tuple(encoder.names), terms, sample)


def is_formula(y: object) -> bool:
    return isinstance(y, str) and "~" in y


def usable_columns(data: Data) -> tuple[list[str], list[str]]:
    """The names that can serve as y, and those that can be among the xs."""
    table = columns_of(data)
    ys, xs = [], []
    for name in map(str, table.labels):
        try:
            x = column(table, name)
            sources, _, _ = complete_rows({x: _read(x, table, ())}, table)
            factor, _ = _factor(x, sources[x], table, ())
        except DataError:
            continue
        xs.append(name)
        if not factor.levels:
            ys.append(name)
    return ys, xs


def _formula(table: NamedColumns, y: Name, xs: Names | None, constant: bool) -> Formula:
    if xs is None and is_formula(y):
        return parse(table, str(y), constant)
    if xs is None:
        raise DataError(f'Name the xs after y, as in ["area"], or write a formula: {EXAMPLE}.')
    if is_formula(y) and y not in table.labels:
        raise DataError("A formula names its own xs. Put them all in it, and pass no others.")
    outcome, *terms = (column(table, name) for name in (y, *_several(xs)))
    if len(set(terms)) < len(terms):
        twice = next(x for x in terms if terms.count(x) > 1)
        raise DataError(f"{twice.label!r} is among the xs twice. List it once.")
    return Formula(outcome, tuple((x,) for x in terms), constant)


def _check_roles(formula: Formula, chosen: set[Hashable]) -> None:
    xs = formula.xs
    if formula.y in xs:
        raise DataError(
            f"{formula.y.name!r} is y and also among the xs, so it would explain itself. "
            "Take it out of the xs."
        )
    if unused := chosen.difference(x.label for x in xs):
        raise DataError(
            f"{min(unused, key=str)!r} is named in categorical or base, but not among the xs."
        )
    if not xs and not formula.constant:
        raise DataError("The model is empty. Name at least one x, or keep the constant.")


def _read(source: Expression, table: NamedColumns, chosen: Collection[Hashable]) -> Variable:
    cells = table.values(table.find(source.label))
    if source.operation == CATEGORIES or source.label in chosen:
        return as_levels(source.name, cells)
    return variable(source.name, cells, table.rows)


def _outcome(y: Expression, values: Variable) -> Array:
    if isinstance(values, Levels):
        raise DataError(
            f"y must be a number, but {y.name!r} holds categories ({listing(values.names, 4)}). "
            "Choose another y, or make a 0/1 column that marks one of them."
        )
    return np.array(values)


def _factor(
    x: Expression, values: Variable, table: NamedColumns, chosen: Collection[Hashable]
) -> tuple[Factor, Array]:
    """A factor with the levels that occur, and each row's number or its place among them."""
    if not isinstance(values, Levels):
        if x.label is not None:
            check_quantity(x.name, values)
        return Factor(x), values
    values = values.occurring()
    is_chosen = x.operation == CATEGORIES or x.label in chosen
    check_levels(x.name, values.names, len(values.codes), is_chosen)
    return _with_levels(x, values, table), values.codes


def _with_levels(x: Expression, values: Levels, table: NamedColumns) -> Factor:
    return Factor(x, tuple(values.names), tuple(shown_levels(x.name, values.names, table)))


def _cautions(table: NamedColumns, names: list[str]) -> list[str]:
    """What `read` assumed about the whole file, and about these columns.

    A column that the file did not have may have been made from any of its own.
    """
    by_column = table.attrs.get("column_cautions", {})
    are_as_read = set(names).issubset(table.attrs.get("columns", ()))
    own = [by_column[name] for name in by_column if name in names or not are_as_read]
    return [*table.attrs.get("cautions", ()), *own]


def _codes(coded: Mapping[Factor, Array], table: NamedColumns) -> list[str]:
    """A note on each x that enters as a number, though the file has a label for all its values."""
    notes = []
    for factor, values in coded.items():
        labels = table.attrs.get("value_labels", {}).get(factor.name, ())
        if len(labels) > 2 and not factor.levels and np.isin(values, list(labels)).all():
            notes.append(
                f"{factor.name} has labelled codes, which are used as numbers. For a dummy per "
                f"label, pass categorical=[{factor.name!r}]."
            )
    return notes


def _epsilons(
    encoder: Encoder, y: Expression, sources: Iterable[Expression], table: NamedColumns
) -> tuple[float, ...] | None:
    """The rounding of each column of [X y], from that of its sources; None if all are float64."""
    stored = {x: epsilon_of(table.values(table.find(x.label)).dtype) for x in sources}
    if max(stored.values()) == EPSILON:
        return None

    def roughest(quantities: Iterable[Expression]) -> float:
        return max((stored[source] for x in quantities for source in x.sources()), default=EPSILON)

    columns = [
        roughest(factor.expression for factor, level in product if level is None)
        for product in encoder.products
    ]
    return (*[EPSILON] * encoder.constant, *columns, roughest([y]))


def _check_constant(constant: object, xs: Names | None) -> None:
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
    if isinstance(names, str) or is_pandas(names, "DataFrame") or not isinstance(names, Iterable):
        return [names]
    return list(names)
