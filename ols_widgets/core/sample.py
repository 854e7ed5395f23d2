"""What a fit remembers about where its rows came from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

from ols_widgets.core.arrays import Array

if TYPE_CHECKING:
    import pandas as pd

RowLabels: TypeAlias = "pd.Index | None"


class Term(NamedTuple):
    """One part of a model, such as a variable's dummies: its columns in X, and its variables.

    `base` is the level of a single variable that has no dummy, if there is one.
    """

    name: str
    columns: tuple[int, ...]
    factors: tuple[str, ...]
    base: str = ""


class Encoding(Protocol):
    """Turns new data into rows of X and their labels."""

    terms: list[Term]

    def __call__(self, new: object) -> tuple[Array, RowLabels]: ...


@dataclass(frozen=True)
class Sample:
    """The labels that go with X and y.

    `rows` labels the n observations (None counts from 0). `notes` are sentences that every
    display repeats, such as how many rows were dropped. Without `encode`, new data must already be
    rows of X.
    `epsilons` gives the relative rounding of each column of [X y] as it was stored, such as
    2**-23 for float32; None means that all were float64.
    """

    y_name: str = "y"
    rows: RowLabels = None
    notes: tuple[str, ...] = ()
    encode: Encoding | None = None
    epsilons: tuple[float, ...] | None = None

    def label(self, i: int) -> str:
        """What the user calls the observation at position i."""
        return str(i if self.rows is None else self.rows[i])
