"""Named columns, whether they come in a pandas frame, a polars frame or a dict.

pandas is imported only for data that came from pandas or polars.
"""

import difflib
import sys
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.sample import Labels
from ols_widgets.errors import DataError
from ols_widgets.model.plain import PlainFrame
from ols_widgets.names import listing, plain

if TYPE_CHECKING:
    import pandas as pd
    from pandas.api.extensions import ExtensionArray


class PolarsFrame(Protocol):
    """An eager or lazy polars frame. It is known by this method, as polars may not be installed."""

    def lazy(self) -> object: ...


Data: TypeAlias = "pd.DataFrame | PlainFrame | Mapping[Any, object] | PolarsFrame"
Name: TypeAlias = str | int
Names: TypeAlias = Name | Iterable[Hashable]
Cells: TypeAlias = "Array | ExtensionArray"


@dataclass
class NamedColumns:
    """`values(j)` is column j as a NumPy or pandas array; `attrs` is what `read` left there."""

    labels: list[Hashable]
    values: Callable[[int], Cells]
    rows: Labels
    attrs: Mapping[Hashable, Any] = field(default_factory=dict)

    def find(self, name: Hashable) -> int:
        """The position of the one column with this name, in any letter case."""
        if isinstance(name, np.ndarray | list) or hasattr(name, "to_numpy"):
            raise DataError(
                'Give each variable by its name, as in ols.regress(data, "price", ["area"]). '
                "For arrays use ols.fit(X, y)."
            )
        if self.labels.count(name) == 1:
            return self.labels.index(name)
        found = self._matches(name)
        if len(found) == 1:
            return found[0]
        if not found:
            raise DataError(self._not_found(str(name)))
        if len(spellings := dict.fromkeys(str(self.labels[j]) for j in found)) > 1:
            raise DataError(f"{name!r} could mean {listing(spellings)}. Type it exactly.")
        rename = {found[-1] + 1: f"{name} 2"}
        raise DataError(
            f"The name {name!r} occurs more than once, in columns "
            f"{listing(j + 1 for j in found)}. Give one of them another name: "
            f"ols.read(path, rename={rename}), or set data.columns."
        )

    def _matches(self, name: Hashable) -> list[int]:
        """The columns with exactly this name; failing that, in any case; then, as an alias."""
        if exact := [j for j, label in enumerate(self.labels) if label == name]:
            return exact
        if alike := [j for j, label in enumerate(self.labels) if plain(label) == plain(name)]:
            return alike
        aliases = self.attrs.get("aliases", {})
        others = [map(plain, aliases.get(label, ())) for label in self.labels]
        return [j for j, known in enumerate(others) if plain(name) in known]

    def _not_found(self, name: str) -> str:
        message = f"There is no column called {name!r}."
        if name in getattr(self.rows, "names", ()):
            return f"{message} It is the frame's index: use data.reset_index()."
        spelt = {plain(label): str(label) for label in self.labels}
        near = [spelt[key] for key in difflib.get_close_matches(plain(name), spelt, 4, 0.5)]
        if not near:
            return f"{message} The columns are {listing(spelt.values(), 20) or 'none'}."
        message += f" The nearest names are {listing(near)}."
        for other in near:
            odd = [b for a, b in zip(name, other, strict=False) if a != b]
            if len(other) == len(name) and len(odd) == 1 and not odd[0].isascii():
                message += f" The {odd[0]} in {other!r} is {unicodedata.name(odd[0], 'unusual')}."
        return message


def is_pandas(value: object, kind: str) -> bool:
    """Whether it is of the pandas class with this name. Nothing is, until pandas is imported."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, getattr(pandas, kind))


def _is_polars(data: object) -> bool:
    return type(data).__module__.startswith("polars.")


def is_table(data: object) -> bool:
    """Whether `columns_of` takes this."""
    is_frame = is_pandas(data, "DataFrame") or (_is_polars(data) and hasattr(data, "lazy"))
    return is_frame or isinstance(data, PlainFrame | Mapping)


def columns_of(data: Any) -> NamedColumns:
    """The columns of a pandas or polars frame, or of a dict. Nothing is copied until asked for."""
    if is_pandas(data, "DataFrame"):
        return _from_pandas(data)
    if isinstance(data, PlainFrame):
        return NamedColumns(data.columns, lambda j: np.asarray(data[data.columns[j]]), data.index)
    if isinstance(data, Mapping):
        return _from_dict(data)
    if is_table(data):
        return _from_polars(data)
    raise DataError(
        f"The data must be a pandas or polars frame or a dict of columns, not "
        f"{type(data).__name__}. Open a file with ols.read(path); for arrays use ols.fit(X, y)."
    )


def _from_pandas(data: "pd.DataFrame") -> NamedColumns:
    # The public way builds a Series for each column, which takes longer than a whole small fit.
    values = getattr(data, "_get_column_array", None) or (lambda j: data.iloc[:, j].array)
    return NamedColumns(np.asarray(data.columns).tolist(), values, data.index.copy(), data.attrs)


def _from_polars(data: Any) -> NamedColumns:
    frame = data.collect() if hasattr(data, "collect") else data
    return NamedColumns(frame.columns, lambda j: _array(frame[:, j]), np.arange(len(frame)))


def _from_dict(data: Mapping[Hashable, Any]) -> NamedColumns:
    series = {name: column for name, column in data.items() if is_pandas(column, "Series")}
    indexes = [column.index for column in series.values()]
    if any(not index.equals(indexes[0]) for index in indexes):
        if len(series) < len(data) or not all(index.is_unique for index in indexes):
            raise DataError(
                f"The row labels of {listing(series)} differ, so their rows cannot be paired. "
                "Put the columns in one frame first."
            )
        import pandas as pd

        return columns_of(pd.DataFrame(series))
    arrays = {name: _array(column) for name, column in data.items()}
    for name, array in arrays.items():
        if array.ndim > 1:
            raise DataError(f"{name!r} has shape {array.shape}, but must be a single column.")
    lengths = {name: len(array) for name, array in arrays.items() if array.ndim}
    if len(set(lengths.values())) > 1:
        sizes = ", ".join(f"{name!r} has {length}" for name, length in lengths.items())
        raise DataError(f"The columns must have the same number of values, but {sizes}.")
    n = max(lengths.values(), default=1)
    full = [array if array.ndim else np.repeat(np.asarray(array), n) for array in arrays.values()]
    rows = indexes[0].copy() if series else np.arange(n)
    return NamedColumns(list(data), full.__getitem__, rows)


def _array(column: Any) -> Cells:
    if is_pandas(column, "Series") or is_pandas(column, "Index"):
        return column.array
    if _is_polars(column):
        return _from_polars_column(column)
    if isinstance(column, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(column), np.array(None), column.data)
    if isinstance(column, np.ndarray):
        return np.asarray(column).ravel() if column.shape[1:] == (1,) else np.asarray(column)
    if hasattr(column, "factorize"):  # one of pandas' own arrays
        return column
    if isinstance(column, Mapping):
        column = column.values()
    is_several = isinstance(column, Iterable) and not isinstance(column, str | bytes)
    return np.array(list(column) if is_several else column, dtype=object)


def _from_polars_column(column: Any) -> Cells:
    if not str(column.dtype).startswith(("Enum", "Categorical")):
        return column.to_numpy()
    import pandas as pd

    is_ordered = str(column.dtype).startswith("Enum")
    return pd.Categorical(column.to_list(), list(column.dtype.categories) if is_ordered else None)
