"""Named columns, whether they come in a pandas frame, a polars frame or a dict."""

import difflib
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.errors import DataError


@dataclass
class Columns:
    """`values(j)` is column j as a NumPy or pandas array; `attrs` is what `read` left there."""

    labels: list[Any]
    values: Callable[[int], Any]
    rows: pd.Index
    attrs: Mapping[Any, Any] = field(default_factory=dict)

    def find(self, name: Any) -> int:
        """The position of the one column with this name, in any letter case."""
        if isinstance(name, pd.Series | np.ndarray | list) or hasattr(name, "to_numpy"):
            raise DataError(
                'Give each variable by its name, as in ols.regress(data, "price", ["area"]). '
                "For arrays use ols.fit(X, y)."
            )
        if self.labels.count(name) == 1:
            return self.labels.index(name)
        found = [j for j, label in enumerate(self.labels) if label == name]
        found = found or [j for j, label in enumerate(self.labels) if plain(label) == plain(name)]
        if not found:
            aliases = self.attrs.get("aliases", {})
            known = [map(plain, aliases.get(label, ())) for label in self.labels]
            found = [j for j, others in enumerate(known) if plain(name) in others]
        if len(found) == 1:
            return found[0]
        if not found:
            raise DataError(self._not_found(str(name)))
        if len(spellings := dict.fromkeys(str(self.labels[j]) for j in found)) > 1:
            raise DataError(f"{name!r} could mean {listing(spellings)}. Type it exactly.")
        raise DataError(
            f"The name {name!r} occurs more than once, in columns "
            f"{listing(j + 1 for j in found)}. Give one of them another name: "
            f"ols.read(path, rename={{{found[-1] + 1}: {f'{name} 2'!r}}}), or set data.columns."
        )

    def _not_found(self, name: str) -> str:
        message = f"There is no column called {name!r}."
        if name in self.rows.names:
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


def plain(name: Any) -> str:
    """A name without what the eye passes over: letter case, spacing, how accents are stored."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def tidy(text: str) -> str:
    """A cell without padding or invisible characters, and with its accents stored one way."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate({0xA0: " ", 0xFEFF: "", 0x200B: ""})
    return text.strip()


def listing(items: Iterable[Any], most: int = 8) -> str:
    """Items for a message, as in `'a', 'b' and 'c'`."""
    words = [repr(item) if isinstance(item, str) else str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def is_polars(data: Any) -> bool:
    return type(data).__module__.startswith("polars.")


def columns_of(data: Any) -> Columns:
    """The columns of a pandas or polars frame, or of a dict. Nothing is copied until asked for."""
    if isinstance(data, pd.DataFrame):
        # Building a Series for each column would take longer than the whole of a small fit.
        values = getattr(data, "_get_column_array", None) or (lambda j: data.iloc[:, j].array)
        return Columns(np.asarray(data.columns).tolist(), values, data.index.copy(), data.attrs)
    if is_polars(data) and hasattr(data, "lazy"):
        frame = data.collect() if hasattr(data, "collect") else data
        return Columns(frame.columns, lambda j: _array(frame[:, j]), pd.RangeIndex(len(frame)))
    if isinstance(data, Mapping):
        return _from_dict(data)
    raise DataError(
        f"The data must be a pandas or polars frame or a dict of columns, not "
        f"{type(data).__name__}. Open a file with ols.read(path); for arrays use ols.fit(X, y)."
    )


def _from_dict(data: Mapping[Any, Any]) -> Columns:
    series = {name: column for name, column in data.items() if isinstance(column, pd.Series)}
    indexes = [column.index for column in series.values()]
    if any(not index.equals(indexes[0]) for index in indexes):
        if len(series) < len(data) or not all(index.is_unique for index in indexes):
            raise DataError(
                f"The row labels of {listing(series)} differ, so their rows cannot be paired. "
                "Put the columns in one frame first."
            )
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
    full = [array if array.ndim else np.repeat(array, n) for array in arrays.values()]
    return Columns(list(data), full.__getitem__, indexes[0].copy() if series else pd.RangeIndex(n))


def _array(column: Any) -> Any:
    if isinstance(column, pd.Series | pd.Index):
        return column.array
    if is_polars(column):
        if str(column.dtype).startswith(("Enum", "Categorical")):
            order = list(column.dtype.categories) if str(column.dtype)[0] == "E" else None
            return pd.Categorical(column.to_list(), order)
        return column.to_numpy()
    if isinstance(column, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(column), np.array(None), column.data)
    if isinstance(column, np.ndarray | pd.api.extensions.ExtensionArray):
        return column.ravel() if column.shape[1:] == (1,) else column
    if pd.api.types.is_list_like(column) and not isinstance(column, Mapping):
        column = list(column)
    return np.array(list(column.values()) if isinstance(column, Mapping) else column, dtype=object)
