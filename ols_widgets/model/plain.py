"""Named NumPy columns: what the widgets open on, and what `load` gives where there is no pandas."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError
from ols_widgets.names import listing
from ols_widgets.tables import Report, Table, number

_ROWS_SHOWN = 10


class PlainColumn(np.ndarray):
    """An array that also answers `to_numpy()`, as the columns in the chapters' code do."""

    def to_numpy(self, dtype: DTypeLike | None = None) -> Array:
        return np.array(self, dtype)

    @property
    def values(self) -> Array:
        return self.to_numpy()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """A sum or a mean is a plain number."""
        return np.asarray(array)[()] if return_scalar else array.view(PlainColumn)

    def __repr__(self) -> str:
        return repr(self.to_numpy())


class PlainFrame:
    """Columns by name, and a label for each row in `index`. Brackets work as in a DataFrame."""

    def __init__(self, columns: Mapping[Hashable, Array], index: Array) -> None:
        self._columns, self.index = dict(columns), index

    @property
    def columns(self) -> list[Hashable]:
        return list(self._columns)

    @property
    def dtypes(self) -> list[np.dtype]:
        return [values.dtype for values in self._columns.values()]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.index), len(self._columns)

    def __len__(self) -> int:
        return len(self.index)

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._columns)

    def __getitem__(self, key: Any) -> Any:
        """A column by its name, several by a list of names, or rows by a slice or a mask."""
        if isinstance(key, slice) or np.asarray(key).dtype == bool:
            rows = {name: values[key] for name, values in self._columns.items()}
            return PlainFrame(rows, self.index[key])
        if isinstance(key, list):
            return PlainFrame({name: self[name].to_numpy() for name in key}, self.index)
        if not isinstance(key, Hashable) or key not in self._columns:
            raise DataError(
                f"There is no column called {key!r}. The columns are {listing(self.columns, 20)}."
            )
        return self._columns[key].view(PlainColumn)

    def __setitem__(self, name: Hashable, values: ArrayLike) -> None:
        if np.shape(values) not in ((), (len(self),)):
            raise DataError(f"{name!r} needs {len(self)} values, but has shape {np.shape(values)}.")
        self._columns[name] = np.array(np.broadcast_to(values, len(self)))

    def head(self, n: int = 5) -> "PlainFrame":
        return self[:n]

    def dropna(self, subset: str | Iterable[Hashable] | None = None) -> "PlainFrame":
        """The rows that have a value in each of these columns, or else in all."""
        names = [subset] if isinstance(subset, str) else subset or self.columns
        has_value = [[not is_gap(cell) for cell in self[name]] for name in names]
        return self[np.all(has_value, axis=0)]

    def to_numpy(self, dtype: DTypeLike | None = None) -> Array:
        return np.asarray(np.column_stack(list(self._columns.values())), dtype)

    @property
    def values(self) -> Array:
        return self.to_numpy()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return self.to_numpy(dtype)

    def __getattr__(self, name: str) -> PlainColumn:
        if name in vars(self).get("_columns", ()):
            return self[name]
        raise AttributeError(
            f"This table has no .{name}, since it is no pandas frame. Take a column with brackets, "
            'as in data["name"], and go on with NumPy; or do this in JupyterLab.'
        )

    def _report(self) -> Report:
        top = zip(self.index[:_ROWS_SHOWN], *self._columns.values(), strict=False)
        rows = [[number(c, 6) if isinstance(c, float) else str(c) for c in row] for row in top]
        table = Table("", ["", *map(str, self.columns)], rows)
        return Report([table], [f"{len(self)} rows × {len(self.columns)} columns"])

    def __repr__(self) -> str:
        return self._report().text()

    def _repr_html_(self) -> str:
        return self._report().html()


def is_gap(cell: object) -> bool:
    """Whether a cell is None or NaN."""
    return cell is None or cell != cell
