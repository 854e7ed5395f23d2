"""The model that a widget opens on: the user's, or else an example from the book."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from ols_widgets.core.fit import Fit
from ols_widgets.core.sample import Sample
from ols_widgets.errors import DataError
from ols_widgets.model.columns import Data, Name, Names
from ols_widgets.model.datasets import load_plain
from ols_widgets.model.design import Design, design, is_formula
from ols_widgets.printouts.book import require_fit

Given: TypeAlias = "Fit | Data | None"
Example = tuple[str, str, list[str]]
BANK: Example = ("bank_wages", "LOGSAL", ["EDUC", "LOGSALBEGIN"])
TREES: Example = ("trees", "WEIGHT", ["DBH"])


def any_columns(data: Given, y: Name | None, xs: Names | None, example: Example) -> Design:
    """X and y from a fit, from data with a formula or with y and the xs, or from the example."""
    if isinstance(data, Fit):
        return _from_fit(data, y, xs)
    if data is None:
        data, y = load_plain(example[0]), y or example[1]
        xs = example[2] if xs is None and not is_formula(y) else xs
    if y is None:
        raise DataError('Name y and the xs after the data, as in (data, "price", ["area"]).')
    return design(data, y, xs)


def columns(data: Given, y: Name | None, xs: Names | None, example: Example = BANK) -> Design:
    """X, with the constant first and at least one regressor, and y."""
    made = any_columns(data, y, xs, example)
    if not made.terms:
        raise DataError("This widget needs at least one x.")
    if any(0 in own for own in made.terms.values()):
        raise DataError("This widget needs a model whose first column is the constant.")
    return made


def _from_fit(fit: Fit, y: Name | None, xs: Names | None) -> Design:
    require_fit(fit)
    if y is not None or xs is not None:
        raise DataError("A fit has its own y and xs. Pass the fit alone, or else the data.")
    terms = {term.name: term.columns for term in fit.terms}
    return Design(fit.X, fit.y, fit.names, terms, fit.sample)


def model(data: Given, y: Name | None, xs: Names | None, example: Example = BANK) -> Fit:
    """The fit of y on a constant and the xs, or the example if there are no data."""
    return columns(data, y, xs, example).fit()


def noisy_model(data: Given, y: Name | None, xs: Names | None, example: Example = BANK) -> Fit:
    """A model with s > 0, for a widget that is about the disturbances."""
    fit = model(data, y, xs, example)
    if not fit.s > 0:
        raise DataError(" ".join(["This widget needs residuals that vary.", *fit.notes]))
    return fit


def row_names(sample: Sample) -> Callable[[int], str]:
    """What to call the observation at each position."""
    return lru_cache(4096)(lambda i: f"row {sample.label(i)}")
