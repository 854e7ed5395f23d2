"""The data sets that ship with the package."""

from pathlib import Path

import numpy as np
import pandas as pd

from ols_widgets.errors import DataError
from ols_widgets.shipped import shipped


def dataset_paths() -> dict[str, Path]:
    """The file of each bundled data set, by name."""
    return {path.stem: path for path in sorted(shipped("data").glob("*.csv"))}


def load(name: str) -> pd.DataFrame:
    """A fresh copy of a bundled data set, such as "bank_wages" or "trees"."""
    paths = dataset_paths()
    if name not in paths:
        raise DataError(
            f"There is no bundled data set called {name!r}. Choose from {', '.join(paths)}; "
            "or open a file of your own with ols.read."
        )
    data = pd.read_csv(paths[name])
    if name == "bank_wages":
        data.insert(1, "LOGSAL", np.log(data["SALARY"]))
        data.insert(4, "LOGSALBEGIN", np.log(data["SALBEGIN"]))
    return data
