"""What a fit remembers about where its rows came from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Sample:
    """The labels that go with X and y.

    `rows` labels the n observations (None counts from 0). `notes` are sentences that every
    display repeats, such as how many rows were dropped. `encode` turns new data into rows of X
    and their labels; without it, new data must already be rows of X.
    """

    y_name: str = "y"
    rows: Any = None
    notes: tuple[str, ...] = ()
    encode: Callable[[Any], tuple[Array, Any]] | None = None
