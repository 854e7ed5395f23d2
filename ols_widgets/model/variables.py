"""What one column is to a regression: a quantity, a set of levels, or neither."""

import datetime
import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import compress
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError
from ols_widgets.files.numerals import is_date, numeral
from ols_widgets.model.columns import Cells
from ols_widgets.names import listing, tidy

MOST_LEVELS = 500
_TIMES = (datetime.date, datetime.time, datetime.timedelta, np.datetime64, pd.Period)
_IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])(id|identifier)($|[\W_](no|nr|num|number|code)\.?$)|^id(_|num|no$|code))"
    r"|[a-z]I[dD]$|(?i:^(case|person|student|subject|user|customer|employee|patient|respondent)"
    r"[\W_]?(id|no\.?|nr\.?|number)$)"
)


@dataclass(frozen=True)
class Levels:
    """Each row's place among the names of the levels, or -1 where it is missing."""

    codes: Array
    names: list[str]

    def __getitem__(self, rows: Array) -> "Levels":
        return Levels(self.codes[rows], self.names)

    def occurring(self) -> "Levels":
        """The same rows, without the levels that none of them has."""
        occurs = np.bincount(self.codes + 1, minlength=len(self.names) + 1)[1:] > 0
        if occurs.all():
            return self
        codes = np.append(occurs.cumsum() - 1, -1)[self.codes]
        return Levels(codes, list(compress(self.names, occurs)))


Variable = Array | Levels


def variable(name: str, values: Cells, rows: pd.Index) -> Variable:
    """A column as floats, with NaN where it is missing, or else as levels."""
    if values.dtype.kind in "fiub":
        if isinstance(values, np.ndarray):
            return values.astype(float, copy=False)
        return values.to_numpy(dtype=float, na_value=np.nan)
    if values.dtype.kind == "m":
        raise DataError(
            f"{name!r} holds lengths of time. Choose a unit first, as in "
            f'data["days"] = data[{name!r}].dt.days.'
        )
    if values.dtype.kind == "M":
        raise _dates(name)
    if isinstance(values, pd.Categorical):
        return as_levels(name, values)
    return _from_text(name, values, rows)


def _from_text(name: str, values: Cells, rows: pd.Index) -> Variable:
    """A column of text or mixed cells: numbers if all are, and levels if most are words."""
    codes, cells = _distinct(name, values)
    present = [cell for cell in cells if cell is not None]
    dates = sum(isinstance(c, _TIMES) or (isinstance(c, str) and is_date(c)) for c in present)
    if 2 * dates > len(present):
        raise _dates(name)
    numbers = np.array([_number(cell) for cell in cells])
    is_word = np.isnan(numbers) & [cell is not None for cell in cells]
    if not is_word.any():
        _refuse_doubtful_marks(name, present)
        return numbers[codes]
    words, filled = is_word[codes], ~np.isnan(numbers)[codes]
    if filled.sum() >= words.sum() or 2 * is_word.sum() <= len(present):
        where = np.flatnonzero(words)
        stray = cells[codes[where[0]]]
        more = f" ({len(where) - 1} more cells are not numbers)" if len(where) > 1 else ""
        raise DataError(
            f"{name!r} holds numbers, but row {rows[where[0]]} has {stray!r}"
            f"{more}. Correct the cell or empty it; ols.read(path, missing="
            f"[{str(stray)!r}]) takes it as missing. If the values are "
            f"categories, pass categorical=[{name!r}]."
        )
    return _levels(codes, cells)


def as_levels(name: str, values: Cells) -> Levels:
    """A column as levels, even if it holds numbers or dates."""
    if isinstance(values, pd.Categorical):
        return _levels(values.codes, [*values.categories.tolist(), None], ordered=True)
    return _levels(*_distinct(name, values))


def level_name(level: object) -> str:
    """How a level is shown and matched, so that the code 2 is the same as 2.0 and "2"."""
    if isinstance(level, float | np.floating) and float(level).is_integer():
        return str(int(level))
    return tidy(str(level))


def check_levels(name: str, levels: list[str], n: int, chosen: bool) -> None:
    """Refuse levels that cannot be dummies; `chosen` says that the user asked for them."""
    if len(levels) == 1:
        raise DataError(
            f"{name!r} is {levels[0]!r} in every row used, so it explains nothing. Leave it out."
        )
    hardly_repeats = len(levels) > max(n / 2, 0.8 * min(n, 25))
    if len(levels) == n or (hardly_repeats and not chosen):
        raise DataError(
            f"{name!r} has {len(levels)} different values in {n} rows ({listing(levels, 4)}), so "
            f"it looks like an identifier. Leave it out, or label the rows with it: "
            f"data.set_index({name!r})."
            + (f" To have its dummies, pass categorical=[{name!r}]." if len(levels) < n else "")
        )
    if len(levels) > MOST_LEVELS:
        raise DataError(
            f"{name!r} has {len(levels)} levels, and the limit is {MOST_LEVELS}. Merge them into "
            "broader groups or, if it is an identifier, leave it out."
        )


def check_quantity(name: str, numbers: Array) -> None:
    """Refuse whole numbers under a name such as "id", which count nothing."""
    if _names_identifier(name) and not (numbers % 1).any() and len(np.unique(numbers)) > 2:
        raise DataError(
            f"{name!r} looks like an identifier, whose size means nothing. Leave it out. If it "
            f"marks groups, pass categorical=[{name!r}]; if it is a quantity, rename it."
        )


@lru_cache(1024)
def _names_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.search(name))


def _distinct(name: str, values: Cells) -> tuple[Array, list[Any]]:
    """Each row's place in a list of the different cells. A missing or blank cell is None."""
    try:
        codes, distinct = pd.factorize(values)  # type: ignore[arg-type]
    except TypeError:
        distinct = None
    if distinct is None or values.dtype.kind == "c":
        raise DataError(f"{name!r} must hold one number or word in each row.")
    cells = [(tidy(str(c)) or None) if isinstance(c, str) else c for c in distinct.tolist()]
    return codes, [*cells, None]


def _levels(codes: Array, cells: list[Any], ordered: bool = False) -> Levels:
    present = [cell for cell in cells if cell is not None]
    if not ordered:
        present.sort(key=lambda cell: (0, cell) if isinstance(cell, Real) else (1, str(cell)))
    place = {level: i for i, level in enumerate(dict.fromkeys(map(level_name, present)))}
    recoded = np.array([-1 if cell is None else place[level_name(cell)] for cell in cells])
    return Levels(recoded[codes], list(place))


def _number(cell: object) -> float:
    if isinstance(cell, Real | Decimal | np.bool_):
        return float(cell)
    readings = numeral(cell) if isinstance(cell, str) else None
    if readings is None:
        return np.nan
    return next(value for value in readings[:2] if isinstance(value, float))


def _refuse_doubtful_marks(name: str, cells: list[object]) -> None:
    """Numbers kept as text are used only if nothing in them suggests a decimal comma."""
    texts = {cell: numeral(cell) for cell in cells if isinstance(cell, str)}
    doubtful = [text for text, n in texts.items() if n and ("," in text or n.point is None)]
    if doubtful or len({n.unit for n in texts.values() if n and n.unit}) > 1:
        raise DataError(
            f"{name!r} holds numbers as text, such as {listing((doubtful or list(texts))[:2])}. "
            "Open the file with ols.read, which understands commas and currencies."
        )


def _dates(name: str) -> DataError:
    return DataError(
        f"{name!r} holds dates, which are not numbers. Make a number of them first, such as "
        f'data["year"] = pd.to_datetime(data[{name!r}]).dt.year, or the days since the first date.'
    )
