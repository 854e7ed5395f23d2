"""What a fit remembers about where its rows came from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

import numpy as np

from ols_widgets.core.arrays import Array

if TYPE_CHECKING:
    import pandas as pd

Labels: TypeAlias = "pd.Index | Array"
RowLabels: TypeAlias = "Labels | None"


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


def are_same_labels(ours: Labels, theirs: Labels) -> bool:
    """Whether they are the same, and in the same order."""
    if isinstance(ours, np.ndarray) or isinstance(theirs, np.ndarray):
        return np.array_equal(ours, theirs)
    return ours.equals(theirs)


def places_among(ours: Labels, theirs: Labels) -> Array | None:
    """Where each of our labels is among theirs. None if one is absent, or if theirs repeat."""
    place = {label: i for i, label in enumerate(theirs.tolist())}
    places = [place.get(label) for label in ours.tolist()]
    return None if len(place) < len(theirs) or None in places else np.array(places)
