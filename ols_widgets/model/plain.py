"""Named NumPy columns: what the widgets open on, and what `load` gives where there is no pandas."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError
from ols_widgets.names import listing
from ols_widgets.tables import Report, Table, number

_ROWS_SHOWN = 10


def _lacking(kind: str, name: str) -> AttributeError:
    return AttributeError(
        f"This {kind} has no .{name}, since the page has no pandas. Take a column with brackets, "
        "or an array with .to_numpy(), and go on with NumPy; or do this in JupyterLab."
    )


def _over_present(function: Callable[..., Any], **usual: int) -> Callable[..., Any]:
    """A method that passes over missing values and has pandas' defaults."""

    def method(column: "PlainColumn", *given: Any, **named: Any) -> Any:
        return function(column.to_numpy()[column.notna()], *given, **usual | named)

    return method


class PlainColumn(np.ndarray):
    """An array whose methods give what those of a pandas Series do, so far as it has them."""

    sum, mean, median = _over_present(np.sum), _over_present(np.mean), _over_present(np.median)
    min, max = _over_present(np.min), _over_present(np.max)
    var, std = _over_present(np.var, ddof=1), _over_present(np.std, ddof=1)

    def isna(self) -> Array:
        return np.array([is_gap(cell) for cell in self.tolist()], bool)

    def notna(self) -> Array:
        return ~self.isna()

    def to_numpy(self, dtype: DTypeLike | None = None) -> Array:
        return np.array(self, dtype)

    @property
    def values(self) -> Array:
        return self.to_numpy()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """As in pandas, only work that goes entry by entry gives a column again."""
        is_column = context and context[0] is not np.matmul and array.shape == self.shape
        return array.view(PlainColumn) if is_column else np.asarray(array)[()]

    def __getitem__(self, key: Any) -> Any:
        picked = np.asarray(self)[key]
        return picked.view(PlainColumn) if np.ndim(picked) == 1 else picked

    def __getattr__(self, name: str) -> NoReturn:
        raise _lacking("column", name)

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

    def copy(self) -> "PlainFrame":
        return self[self.columns]

    @property
    def T(self) -> Array:
        return self.to_numpy().T

    def __matmul__(self, other: ArrayLike) -> Array:
        return self.to_numpy() @ np.asarray(other)

    def head(self, n: int = 5) -> "PlainFrame":
        return self[:n]

    def dropna(self, subset: str | Iterable[Hashable] | None = None) -> "PlainFrame":
        """The rows that have a value in each of these columns, or else in all."""
        names = [subset] if isinstance(subset, str) else subset or self.columns
        has_value = [self[name].notna() for name in names]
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
        raise _lacking("table", name)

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
