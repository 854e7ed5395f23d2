"""Frames and fits as bytes that `pickle.loads` opens where there is NumPy alone."""

import io
import pickle
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.model.plain import PlainFrame


def dumps(value: object) -> bytes:
    """A DataFrame in it comes back as a PlainFrame, and a Series or an Index as an array."""
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        if isinstance(value, pd.DataFrame):
            return PlainFrame, (dict(value.items()), value.index)
        if isinstance(value, pd.Series | pd.Index):
            return np.asarray, (_plain(value),)
        if isinstance(value, Fit) and value.has_rows:  # It may have kept H, which is n × n.
            arguments = value.X, value.y, value.names, value.sample
            return (Fit.robust, (Fit(*arguments), value.white)) if value.white else (Fit, arguments)
        return NotImplemented


def _plain(values: "pd.Series | pd.Index") -> Array:
    """Numbers as they are, and anything else as text."""
    if values.dtype.kind in "fiub":
        return values.to_numpy(float, na_value=np.nan) if values.hasnans else values.to_numpy()
    return np.array([np.nan if pd.isna(cell) else str(cell) for cell in values], object)
