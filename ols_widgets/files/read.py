"""A user's file as a DataFrame."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.errors import DataError
from ols_widgets.files.numerals import are_whole, value_of
from ols_widgets.files.options import Findings, Options
from ols_widgets.files.packages import R_SUFFIXES, READERS, package_frame, r_frame
from ols_widgets.files.source import File, contents, name_of, unpacked
from ols_widgets.files.table import table
from ols_widgets.files.text import text_grid
from ols_widgets.files.totals import find_totals
from ols_widgets.files.workbook import sheet_grid
from ols_widgets.names import listing

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MISSING_CODE = re.compile(r"-99+(\.9+)?|999+(\.9+)?")


def read(
    path: File,
    *,
    sheet: str | int | None = None,
    member: str | None = None,
    header_row: int | None = None,
    last_row: int | None = None,
    total_row: bool | None = None,
    decimal: str | None = None,
    percent: str | None = None,
    extra_value: str | None = None,
    missing: str | float | Iterable[str | float] | None = (),
    flags: str | Iterable[str] | None = (),
    rename: Mapping[Any, str] | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """The table in a CSV, text, Excel, Stata, SPSS, SAS, R or zip file, with numbers as numbers.

    `path` may also be an https address, or a binary file object with a `name`. What was left out
    or assumed is listed in `attrs["notes"]`. The other arguments are needed only when a message
    asks for one. Rows, columns and sheets count from 1, as in a spreadsheet.

    sheet: the name or number of a workbook's sheet, or of an R file's data frame.
    member: the name of a file in a zip.
    header_row: the row with the names, or 0 if there is none.
    last_row: the row where the table ends.
    total_row: True to leave out a row that may be a total, False to keep it.
    decimal: the decimal mark, "." or ",".
    percent: "fraction" to read 14% as 0.14, or "number" to read it as 14.
    extra_value: in rows one longer than the header, the first "label" or the last "decimals".
    missing: further marks for a missing value, such as [-999, "refused"].
    flags: what to pass over after a number, such as ["p", "e"] for "13 p".
    rename: new names for columns, by position or name, such as {3: "price"}.
    separator, encoding: those of a text file, such as ";" and "cp1252".
    """
    options = Options(
        sheet=sheet,
        header_row=header_row,
        last_row=last_row,
        total_row=None if total_row is None else bool(total_row),
        decimal=decimal,
        percent=percent,
        extra_value=extra_value,
        separator=separator,
        encoding=encoding,
        missing=_texts(missing),
        flags=_texts(flags),
    )
    name, findings = name_of(path), Findings()
    try:
        names, columns = _table(*unpacked(name, contents(path), member), options, findings)
        names = _renamed(names, rename or {}, findings)
    except DataError as error:
        error.args = (f"{name}: {error}",)
        raise
    columns = [_finished(*named, options, findings) for named in zip(names, columns, strict=True)]
    frame = pd.DataFrame(dict(enumerate(columns)), copy=False).set_axis(names, axis=1)
    if options.flags:
        findings.caution(f"After a number, {listing(options.flags)} is passed over.")
    findings.columns = names if findings.column_cautions else []
    frame.attrs = {key: value for key, value in vars(findings).items() if value or key == "notes"}
    return frame


def _texts(given: Any) -> tuple[str, ...]:
    marks = () if given is None else (given,) if np.isscalar(given) else given
    return tuple(str(mark).strip() for mark in marks)


def _table(
    name: str, raw: bytes, options: Options, findings: Findings
) -> tuple[list[str], list[Any]]:
    """The names and the columns of the table in a file of any kind."""
    suffix = Path(name).suffix.lower()
    if not raw:
        raise DataError("It is empty.")
    if raw.startswith(_WORKBOOK_STARTS):
        return table(sheet_grid(raw, options, findings), options, findings)
    if suffix in READERS:
        frame = package_frame(raw, suffix, options, findings)
    elif suffix in R_SUFFIXES:
        frame = r_frame(raw, suffix, options)
    else:
        return table(text_grid(raw, options, findings), options, findings)
    if frame.empty:
        raise DataError("It has no rows of data.")
    arrays = [(c if c.dtype.kind in "fiu" else c.map(str)).to_numpy() for _, c in frame.items()]
    totals = find_totals(arrays, np.arange(len(frame)), options.total_row, findings)
    return list(frame.columns), [cells.values for _, cells in frame.drop(index=totals).items()]


def _renamed(names: list[str], rename: Mapping[int | str, str], findings: Findings) -> list[str]:
    new = list(names)
    for old, name in rename.items():
        places = [j for j, known in enumerate(names) if old in (known, j + 1)]
        if len(places) != 1:
            raise DataError(
                f"rename has {old!r}, which is not one column. Give a position from 1 to "
                f"{len(names)}, or a name that occurs once."
            )
        new[places[0]] = name
        for key in ("column_cautions", "value_labels", "variable_labels"):
            facts = getattr(findings, key)
            if names[places[0]] in facts:
                facts[name] = facts[names[places[0]]]
    if twice := [name for name, count in Counter(new).items() if count > 1]:
        findings.notes.append(
            f"More than one column is called {listing(twice)}. To use one, give it another name "
            "with rename={position: name}."
        )
    return new


def _finished(name: str, values: Any, options: Options, findings: Findings) -> Any:
    """A column without the user's codes for missing values, and in its plainest type."""
    if options.missing or values.dtype == object:
        column = pd.Series(values)
        codes = [*options.missing, *map(value_of, options.missing)]
        values = (column.mask(column.isin(codes)) if codes else column).infer_objects().values
    if not (isinstance(values, np.ndarray) and values.dtype.kind in "fi"):
        return values
    for code in (np.fmin.reduce(values), np.fmax.reduce(values)):
        text = str(code).removesuffix(".0")
        if _MISSING_CODE.fullmatch(text) and not ((values != code) & (values / code > 0.5)).any():
            findings.caution(
                f"{name} has the value {text}, which is used as a number. If it means missing, "
                f"pass missing=[{text}] to ols.read.",
                name,
            )
    return values.astype(np.int64) if are_whole(values[:20]) and are_whole(values) else values
