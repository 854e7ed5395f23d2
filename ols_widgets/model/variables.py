"""What one column is to a regression: a quantity, a set of levels, or neither."""

import datetime
import re
import sys
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import compress
from numbers import Real
from statistics import mode
from typing import Any

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.sample import Labels
from ols_widgets.errors import DataError
from ols_widgets.files.numerals import numeral
from ols_widgets.model.columns import Cells, is_pandas
from ols_widgets.model.plain import is_gap
from ols_widgets.names import listing, tidy

MOST_LEVELS = 500
_NUMBERS = (Real, Decimal, np.bool_)
_TIMES = (datetime.date, datetime.time, datetime.timedelta, np.datetime64)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2})(?:[ T]\d\d?:\d\d.*)?"
    r"|[12]\d{3}(?:[-/M](?:0\d|1[012])|[- :]?Q[1-4])|(?:Q[1-4][- ]|\d\d?/)[12]\d{3}"
    rf"|(?:\d\d?[- ]?)?{_MONTH}[- ]?(?:\d\d?, )?(?:\d\d){{1,2}}",
    re.IGNORECASE,
)
# A number or Eurostat's colon, and then letters or a footnote's sign, as in "13 p" and "4.5*".
_FLAGGED = re.compile(r"(.*\d|:)(?: ([a-z]{1,3})| ?([*†‡]+))")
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


def is_missing(values: Variable) -> Array:
    return values.codes < 0 if isinstance(values, Levels) else np.isnan(values)


def variable(name: str, values: Cells, rows: Labels) -> Variable:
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
    if is_pandas(values, "Categorical"):
        return as_levels(name, values)
    return _from_text(name, values, rows)


def _from_text(name: str, values: Cells, rows: Labels) -> Variable:
    """A column of text or mixed cells: numbers if all are, and levels if most are words."""
    codes, cells = _distinct(name, values)
    present = [cell for cell in cells if cell is not None]
    if 2 * sum(map(_is_date, present)) > len(present):
        raise _dates(name)
    numbers = _numbers(cells)
    is_word = np.isnan(numbers) & [cell is not None for cell in cells]
    if not is_word.any():
        _refuse_doubtful_marks(name, present)
        return numbers[codes]
    words, filled = is_word[codes], ~np.isnan(numbers)[codes]
    is_numeric = filled.sum() >= words.sum() or 2 * is_word.sum() <= len(present)
    first = int(words.argmax())
    flagged = is_word & [cell != ":" for cell in cells]  # Eurostat's mark for a missing value
    flags = [_flag(cell) for cell in compress(cells, flagged)]
    # "4 cyl" and "6 cyl" are levels, as long as they repeat and no plain number is among them.
    if flags and all(flags) and (filled.any() or _hardly_repeat(len(present), len(codes))):
        first = int(flagged[codes].argmax())
        raise _flagged(name, cells[codes[first]], rows[first], flags)
    if is_numeric or any(numeral(str(cell)) for cell in compress(cells, is_word)):
        raise _stray(name, cells[codes[first]], rows[first], words.sum() - 1)
    return _levels(codes, cells)


def _is_date(cell: object) -> bool:
    return isinstance(cell, _TIMES) or is_pandas(cell, "Period") or bool(_DATE.fullmatch(str(cell)))


def as_levels(name: str, values: Cells) -> Levels:
    """A column as levels, even if it holds numbers or dates."""
    if hasattr(values, "categories") and hasattr(values, "codes"):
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
    if len(levels) == n or (_hardly_repeat(len(levels), n) and not chosen):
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


def _hardly_repeat(different: int, n: int) -> bool:
    return different > max(n / 2, 0.8 * min(n, 25))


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
        codes, distinct = _factorized(values)
    except TypeError:
        distinct = None
    if distinct is None or values.dtype.kind == "c":
        raise DataError(f"{name!r} must hold one number or word in each row.")
    cells = [(tidy(str(c)) or None) if isinstance(c, str) else c for c in distinct]
    return codes, [*cells, None]


def _factorized(values: Cells) -> tuple[Array, list[Any]]:
    """Each row's place among the different cells, or -1 where it is missing, and those cells."""
    if pandas := sys.modules.get("pandas"):  # It is quicker, and knows its own missing values.
        codes, distinct = pandas.factorize(values)
        return codes, distinct.tolist()
    cells = values.tolist()
    present = [cell for cell in dict.fromkeys(cells) if not is_gap(cell)]
    place = {cell: i for i, cell in enumerate(present)}
    return np.array([place.get(cell, -1) for cell in cells], np.intp), present


def _levels(codes: Array, cells: list[Any], ordered: bool = False) -> Levels:
    present = [cell for cell in cells if cell is not None]
    if not ordered:
        present.sort(key=lambda cell: (0, cell) if isinstance(cell, Real) else (1, str(cell)))
    place = {level: i for i, level in enumerate(dict.fromkeys(map(level_name, present)))}
    recoded = np.array([-1 if cell is None else place[level_name(cell)] for cell in cells])
    return Levels(recoded[codes], list(place))


def _numbers(cells: list[Any]) -> Array:
    """The value of each number, and of text that is a number in the column's unit; else NaN."""
    values = np.array([c if isinstance(c, _NUMBERS) else np.nan for c in cells], float)
    units = {i: n.unit for i, c in enumerate(cells) if isinstance(c, str) and (n := numeral(c))}
    unit = mode(units.values()) if units and np.isnan(values).all() else ""
    at = [i for i in units if units[i] == unit]
    if not at:
        return values
    from ols_widgets.files.cells import make_column  # The reader needs pandas.
    from ols_widgets.files.options import Options

    texts = np.array([cells[i] for i in at], object)
    return make_column(values, np.array(at), texts, Options()).values


def _refuse_doubtful_marks(name: str, cells: list[object]) -> None:
    """Numbers kept as text are used only if nothing in them suggests a decimal comma."""
    written = {c: number for c in cells if isinstance(c, str) and (number := numeral(c))}
    has_hundreds = any(re.fullmatch(r"-?\d{3}", cell) for cell in written)
    for cell, number in written.items():
        if "," in cell + number.mark or (number.doubtful and (number.unit or has_hundreds)):
            raise DataError(
                f"{name!r} holds numbers as text, such as {cell!r}. Open the file with ols.read, "
                "which understands commas and currencies."
            )


def _flag(cell: object) -> str:
    match = _FLAGGED.fullmatch(str(cell))
    return (match[2] or match[3]) if match and (match[1] == ":" or numeral(match[1])) else ""


def _flagged(name: str, cell: object, row: object, flags: list[str]) -> DataError:
    return DataError(
        f"{name!r} holds numbers with a flag after them: row {row} has {cell!r}, with the flag "
        f"{_flag(cell)!r}. Look up what it means: units that differ must first be made one. To use "
        f"the numbers as they are, pass flags={sorted(set(flags))} to ols.read."
    )


def _stray(name: str, cell: object, row: object, others: int) -> DataError:
    more = f" ({others} more cells are not numbers)" if others else ""
    return DataError(
        f"{name!r} holds numbers, but row {row} has {cell!r}{more}. Correct the cell or empty it; "
        f"ols.read(path, missing=[{str(cell)!r}]) takes it as missing. If it is an x that "
        f"holds categories, pass categorical=[{name!r}]."
    )


def _dates(name: str) -> DataError:
    return DataError(
        f"{name!r} holds dates, which are not numbers. Make a number of them first, such as "
        f'data["year"] = pd.to_datetime(data[{name!r}]).dt.year, or the days since the first date.'
    )
