"""The model that a widget opens on: the user's, or else an example from the book."""

from collections.abc import Callable
from functools import lru_cache

from ols_widgets.core.fit import Fit
from ols_widgets.core.sample import Sample
from ols_widgets.errors import DataError
from ols_widgets.model.columns import Data, Name, Names
from ols_widgets.model.datasets import load
from ols_widgets.model.design import Design, design

Example = tuple[str, str, list[str]]
BANK: Example = ("bank_wages", "LOGSAL", ["EDUC", "LOGSALBEGIN"])
TREES: Example = ("trees", "WEIGHT", ["DBH"])


def columns(data: Data | None, y: Name | None, xs: Names | None, example: Example = BANK) -> Design:
    """X, with the constant first and at least one regressor, and y."""
    if data is None:
        data, y, xs = load(example[0]), y or example[1], example[2] if xs is None else xs
    if y is None or xs is None:
        raise DataError('Name y and the xs after the data, as in (data, "price", ["area"]).')
    made = design(data, y, xs)
    if not made.terms:
        raise DataError("This widget needs at least one x.")
    return made


def model(data: Data | None, y: Name | None, xs: Names | None, example: Example = BANK) -> Fit:
    """The fit of y on a constant and the xs, or the example if there are no data."""
    return columns(data, y, xs, example).fit()


def noisy_model(
    data: Data | None, y: Name | None, xs: Names | None, example: Example = BANK
) -> Fit:
    """A model with s > 0, for a widget that is about the disturbances."""
    fit = model(data, y, xs, example)
    if not fit.s > 0:
        raise DataError(" ".join(["This widget needs residuals that vary.", *fit.notes]))
    return fit


def row_names(sample: Sample) -> Callable[[int], str]:
    """What to call the observation at each position."""
    return lru_cache(4096)(lambda i: f"row {sample.label(i)}")
