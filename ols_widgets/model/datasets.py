"""The data sets that ship with the package."""

import csv
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError
from ols_widgets.model.plain import PlainFrame
from ols_widgets.shipped import shipped

if TYPE_CHECKING:
    import pandas as pd

# A y and an x for each set.
USUAL_MODELS = (
    ("LOGSAL", "EDUC"),
    ("foodexp", "income"),
    ("invest", "value"),
    ("TOTEMP", "GNP"),
    ("body_mass_g", "flipper_length_mm"),
    ("STACKLOSS", "AIRFLOW"),
    ("WEIGHT", "DBH"),
)
_MISSING = "NA"
_LOGS = {"SALARY": "LOGSAL", "SALBEGIN": "LOGSALBEGIN"}  # in bank_wages


def dataset_paths() -> dict[str, Path]:
    """The file of each bundled data set, by name."""
    return {path.stem: path for path in sorted(shipped("data").glob("*.csv"))}


def load(name: str) -> "pd.DataFrame":
    """A fresh copy of a bundled data set, such as "bank_wages" or "trees".

    In the web book, which has no pandas, it is a `PlainFrame`.
    """
    try:
        import pandas as pd
    except ModuleNotFoundError:
        return cast("pd.DataFrame", load_plain(name))
    return pd.DataFrame(_columns(name), copy=True)


def load_plain(name: str) -> PlainFrame:
    """A fresh copy of a bundled data set, without the wait for pandas."""
    columns = {label: values.copy() for label, values in _columns(name).items()}
    first, *_ = columns.values()
    return PlainFrame(columns, np.arange(len(first)))


@cache
def _columns(name: str) -> dict[Hashable, Array]:
    paths = dataset_paths()
    if name not in paths:
        raise DataError(
            f"There is no bundled data set called {name!r}. Choose from {', '.join(paths)}; "
            "or open a file of your own with ols.read."
        )
    lines = csv.reader(paths[name].read_text(encoding="utf-8").splitlines())
    columns: dict[Hashable, Array] = {}
    for label, *cells in zip(*lines, strict=True):
        columns[label] = _typed(cells)
        if label in _LOGS:
            columns[_LOGS[label]] = np.log(columns[label])
    return columns


def _typed(cells: Sequence[str]) -> Array:
    """Whole numbers if all are, or else any numbers, or else words."""
    with suppress(ValueError):
        return np.array(cells, np.int64)
    words = np.array([np.nan if cell == _MISSING else cell for cell in cells], object)
    with suppress(ValueError):
        return words.astype(float)
    return words
