"""A user's file as a DataFrame."""

import difflib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.errors import DataError
from ols_widgets.inputs.columns import listing
from ols_widgets.inputs.numerals import numeral
from ols_widgets.inputs.options import MOST_BYTES, Options, Report
from ols_widgets.inputs.table import table
from ols_widgets.inputs.totals import without_totals

_PACKAGES = {
    ".dta": "read_dta",
    ".sav": "read_sav",
    ".zsav": "read_sav",
    ".por": "read_por",
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
}
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MISSING_CODES = (-99, -999, -9999, -99999)


def read(
    path: Any,
    *,
    sheet: str | int | None = None,
    header_row: int | None = None,
    last_row: int | None = None,
    total_row: bool | None = None,
    decimal: str | None = None,
    missing: Any = (),
    rename: Mapping[int | str, str] | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """The table in a CSV, text, Excel, Stata, SPSS or SAS file, with its numbers as numbers.

    `path` may also be a binary file object with a `name`. What was left out or assumed is listed
    in `attrs["notes"]`. The other arguments are needed only when a message asks for one. Rows,
    columns and sheets count from 1, as in a spreadsheet.

    sheet: the name or number of a workbook's sheet.
    header_row: the row with the names, or 0 if there is none.
    last_row: the row where the table ends.
    total_row: True to leave out a row that may be a total, False to keep it.
    decimal: the decimal mark, "." or ",".
    missing: further marks for a missing value, such as [-999, "refused"].
    rename: new names for columns, by position or name, such as {3: "price"}.
    separator, encoding: those of a text file, such as ";" and "cp1252".
    """
    marks = (missing,) if np.isscalar(missing) else tuple(() if missing is None else missing)
    options = Options(sheet, header_row, last_row, decimal, separator, encoding, marks)
    name, raw = _contents(path)
    report = Report()
    try:
        frame = _parse(Path(name).suffix.lower(), raw, options, report)
        frame = without_totals(frame, None if total_row is None else bool(total_row), report)
        frame = _finish(frame, _renamed(list(frame.columns), rename or {}, report), marks, report)
    except DataError as error:
        raise DataError(f"{name}: {error}") from None
    frame.attrs = {key: value for key, value in vars(report).items() if value or key == "notes"}
    return frame


def _contents(source: Any) -> tuple[str, bytes]:
    """The name and bytes of a file or an upload."""
    if hasattr(source, "read"):
        name = Path(str(getattr(source, "name", "The file"))).name
        if source.seekable():
            _check_size(name, source.seek(0, os.SEEK_END))
            source.seek(0)
        raw = source.read(MOST_BYTES + 1)
        _check_size(name, len(raw))
        return name, raw.encode() if isinstance(raw, str) else raw
    if not isinstance(source, str | os.PathLike):
        raise DataError(f"ols.read needs the name of a file, not a {type(source).__name__}.")
    if "://" in str(source):
        raise DataError("ols.read opens files on this computer. Download the file first.")
    path = Path(source).expanduser()
    try:
        if path.exists() and not path.is_file():
            raise DataError(f"{path} is not a file. If it is a folder, name a file in it.")
        _check_size(path.name, path.stat().st_size)
        return path.name, path.read_bytes()
    except FileNotFoundError:
        files = {other.name.lower(): other.name for other in path.parent.glob("*")}
        near = [files[key] for key in difflib.get_close_matches(path.name.lower(), files)]
        advice = f"Did you mean {listing(near)}?" if near else "Check the name, or upload it there."
        raise DataError(
            f"There is no file {path.name!r} in {path.parent.absolute()}. {advice}"
        ) from None
    except OSError as error:
        raise DataError(
            f"{path.name} cannot be opened ({error.strerror}). If it is open in Excel, close it."
        ) from None


def _check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise DataError(
            f"{name} is too large: it has {size / 1e6:,.0f} MB, and the limit is "
            f"{MOST_BYTES // 10**6} MB. Save the rows and columns that you need as a smaller file."
        )


def _parse(suffix: str, raw: bytes, options: Options, report: Report) -> pd.DataFrame:
    """Each kind of file loads only its own library."""
    if not raw:
        raise DataError("It is empty.")
    if raw.startswith(_WORKBOOK_STARTS):
        from ols_widgets.inputs.workbook import sheet_grid

        return table(sheet_grid(raw, options, report), options, report)
    if suffix in _PACKAGES:
        from ols_widgets.inputs.packages import package_frame

        return package_frame(raw, _PACKAGES[suffix], options, report)
    from ols_widgets.inputs.large import LARGE, read_tidy
    from ols_widgets.inputs.text import as_utf8, dialect, text_grid

    raw = as_utf8(raw, options.encoding, report)
    style = dialect(raw[:LARGE].decode(errors="ignore"), options.separator)
    if len(raw) > LARGE and (frame := read_tidy(raw, style, options, report)) is not None:
        return frame
    return table(text_grid(raw.decode(), style, options), options, report)


def _renamed(names: list[str], rename: Mapping[int | str, str], report: Report) -> list[str]:
    new = list(names)
    for old, name in rename.items():
        if names.count(old) != 1 and old not in range(1, len(names) + 1):
            raise DataError(
                f"rename has {old!r}, which is not one column. Give a position from 1 to "
                f"{len(names)}, or a name that occurs once."
            )
        j = names.index(old) if isinstance(old, str) else old - 1
        new[j] = name
        by_name: list[dict[str, Any]] = [v for v in vars(report).values() if isinstance(v, dict)]
        for facts in by_name:
            if names[j] in facts:
                facts[name] = facts[names[j]]
    if twice := dict.fromkeys(name for name in new if new.count(name) > 1):
        report.notes.append(
            f"More than one column is called {listing(twice)}. To use one, give it another name "
            "with rename={position: name}."
        )
    return new


def _finish(
    frame: pd.DataFrame, names: list[str], marks: tuple[Any, ...], report: Report
) -> pd.DataFrame:
    """Apply numeric codes for missing values, and give each column its plainest type."""
    codes = [number.point for mark in marks if (number := numeral(str(mark)))]
    columns = {}
    for j, (_, column) in enumerate(frame.items()):
        if marks:
            column = column.mask(column.isin([*marks, *codes]))
        column = column.infer_objects()
        if column.dtype.kind in "fi":
            values = column.to_numpy()
            if np.fmin.reduce(values) in _MISSING_CODES:
                _caution_code(names[j], values, report)
            if column.dtype.kind == "f" and _are_whole(values[:100]) and _are_whole(values):
                column = column.astype("int64")
        columns[j] = column
    return pd.DataFrame(columns, copy=False).set_axis(names, axis=1)


def _are_whole(values: Any) -> bool:
    return bool((abs(values) < 2**53).all() and not (values % 1).any())


def _caution_code(name: str, values: Any, report: Report) -> None:
    code = np.nanmin(values)
    if not ((values > code) & (values < code / 2)).any():
        report.caution(
            f"{name} has the value {code:g}, which is used as a number. If it means missing, pass "
            f"missing=[{code:g}] to ols.read.",
            name,
        )
