"""Values as JSON, so that nothing but data passes between a student's process and the marker."""

import base64
import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

MOST_NUMBERS = 2_000_000
_TYPES = {"b": "?", "i": "<i8", "u": "<u8", "f": "<f8"}


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data, such as a function or a fitted model."""

    kind: str


def pack(value: Any) -> Any:
    """`value` in JSON's terms. Arrays keep their shape, and Series and frames their labels."""
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.generic):
        return pack(value.item()) if value.dtype.kind in "biuU" else pack(np.asarray(value))
    for kind in (list, tuple, set):
        if isinstance(value, kind) and len(value) <= MOST_NUMBERS:
            return {kind.__name__: [pack(item) for item in value]}
    if isinstance(value, dict):
        return {"dict": [[pack(label), pack(item)] for label, item in value.items()]}
    if isinstance(value, pd.Series):
        return {"series": [pack(value.to_numpy()), pack(value.index.tolist())]}
    if isinstance(value, pd.DataFrame):
        labels = [pack(axis.tolist()) for axis in value.axes]
        return {"frame": [pack(value.to_numpy()), *labels]}
    if isinstance(value, type | np.ufunc) or not hasattr(value, "__array__"):
        if isinstance(value, numbers.Number) and not isinstance(value, complex):
            return float(value)  # type: ignore[arg-type]
        return {"opaque": "function" if callable(value) else type(value).__name__}
    array = np.asarray(value)
    if array.size > MOST_NUMBERS:
        return {"opaque": "very large array"}
    if array.dtype.kind not in _TYPES:
        return pack(array.tolist())
    content = base64.b64encode(array.astype(_TYPES[array.dtype.kind]).tobytes())
    return {"array": [array.shape, array.dtype.kind, content.decode()]}


def unpack(packed: Any) -> Any:
    """The value that `pack` was given."""
    match packed:
        case {"list": items}:
            return [unpack(item) for item in items]
        case {"tuple": items}:
            return tuple(unpack(item) for item in items)
        case {"set": items}:
            return {unpack(item) for item in items}
        case {"dict": pairs}:
            return {unpack(label): unpack(item) for label, item in pairs}
        case {"series": [values, index]}:
            return pd.Series(unpack(values), unpack(index))
        case {"frame": [values, index, columns]}:
            index, columns = unpack(index), unpack(columns)
            if len(index) * len(columns) > MOST_NUMBERS:
                return Opaque("very large table")
            return pd.DataFrame(unpack(values), index, columns).infer_objects()
        case {"array": [shape, kind, text]}:
            return np.frombuffer(base64.b64decode(text), _TYPES[kind]).reshape(shape).copy()[()]
        case {"opaque": kind}:
            return Opaque(str(kind)[:40])
    return packed
