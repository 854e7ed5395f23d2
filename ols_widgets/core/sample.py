"""What a fit remembers about where its rows came from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from ols_widgets.core.arrays import Array

if TYPE_CHECKING:
    import pandas as pd

RowLabels: TypeAlias = "pd.Index | None"


@dataclass(frozen=True)
class Sample:
    """The labels that go with X and y.

    `rows` labels the n observations (None counts from 0). `notes` are sentences that every
    display repeats, such as how many rows were dropped. `encode` turns new data into rows of X
    and their labels; without it, new data must already be rows of X.
    `epsilons` gives the relative rounding of each column of [X y] as it was stored, such as
    2**-23 for float32; None means that all were float64.
    """

    y_name: str = "y"
    rows: RowLabels = None
    notes: tuple[str, ...] = ()
    encode: Callable[[object], tuple[Array, RowLabels]] | None = None
    epsilons: tuple[float, ...] | None = None

    def label(self, i: int) -> str:
        """What the user calls the observation at position i."""
        return str(i if self.rows is None else self.rows[i])
