"""A user's file as a DataFrame."""

import difflib
import io
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np
import pandas as pd

from ols_widgets.errors import DataError
from ols_widgets.files.numerals import numeral
from ols_widgets.files.options import MOST_BYTES, Findings, Options
from ols_widgets.files.table import table
from ols_widgets.files.totals import without_totals
from ols_widgets.names import listing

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
    path: str | os.PathLike[str] | IO[bytes],
    *,
    sheet: str | int | None = None,
    header_row: int | None = None,
    last_row: int | None = None,
    total_row: bool | None = None,
    decimal: str | None = None,
    missing: str | float | Iterable[str | float] | None = (),
    rename: Mapping[Any, str] | None = None,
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
    marks = () if missing is None else (missing,) if np.isscalar(missing) else tuple(missing)  # type: ignore[arg-type]
    options = Options(sheet, header_row, last_row, decimal, separator, encoding, marks)
    name, file, place = _open(path)
    findings = Findings()
    try:
        with file:
            frame = _parse(file, place, Path(name).suffix.lower(), options, findings)
        frame = without_totals(frame, None if total_row is None else bool(total_row), findings)
        frame = _finish(
            frame, _renamed(list(frame.columns), rename or {}, findings), marks, findings
        )
    except DataError as error:
        error.args = (f"{name}: {error}",)
        raise
    frame.attrs = {key: value for key, value in vars(findings).items() if value or key == "notes"}
    return frame


def _open(source: Any) -> tuple[str, BinaryIO, Path | None]:
    """The name, the contents and, unless it is an upload, the path of a file."""
    if hasattr(source, "read"):
        name = Path(str(getattr(source, "name", "The file"))).name
        if source.seekable():
            _check_size(name, source.seek(0, os.SEEK_END))
            source.seek(0)
        raw = source.read(MOST_BYTES + 1)
        _check_size(name, len(raw))
        return name, io.BytesIO(raw.encode() if isinstance(raw, str) else raw), None
    if not isinstance(source, str | os.PathLike):
        raise DataError(f"ols.read needs the name of a file, not a {type(source).__name__}.")
    if "://" in str(source):
        raise DataError("ols.read opens files on this computer. Download the file first.")
    path = Path(source).expanduser()
    try:
        if path.exists() and not path.is_file():
            raise DataError(f"{path} is not a file. If it is a folder, name a file in it.")
        _check_size(path.name, path.stat().st_size)
        return path.name, path.open("rb"), path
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


def _parse(
    file: BinaryIO, path: Path | None, suffix: str, options: Options, findings: Findings
) -> pd.DataFrame:
    """Each kind of file loads only its own library."""
    start = file.read(4)
    file.seek(0)
    if not start:
        raise DataError("It is empty.")
    if start in _WORKBOOK_STARTS:
        from ols_widgets.files.workbook import sheet_grid

        return table(sheet_grid(file.read(), options, findings), options, findings)
    if suffix in _PACKAGES:
        from ols_widgets.files.packages import package_frame

        return package_frame(file.read(), _PACKAGES[suffix], options, findings)
    from ols_widgets.files.large import read_tidy
    from ols_widgets.files.text import as_utf8, dialect, text_grid

    frame = None if options.encoding else read_tidy(file, path, options, findings)
    if frame is not None:
        return frame
    file.seek(0)
    raw = file.read()
    utf8 = as_utf8(raw, options.encoding, findings)
    if options.encoding or utf8 != raw:
        frame = read_tidy(io.BytesIO(utf8), None, options, findings)
    if frame is not None:
        return frame
    text = utf8.decode()
    return table(text_grid(text, dialect(text, options.separator), options), options, findings)


def _renamed(names: list[str], rename: Mapping[int | str, str], findings: Findings) -> list[str]:
    new = list(names)
    for old, name in rename.items():
        if not (isinstance(old, str) and names.count(old) == 1) and old not in range(
            1, len(names) + 1
        ):
            raise DataError(
                f"rename has {old!r}, which is not one column. Give a position from 1 to "
                f"{len(names)}, or a name that occurs once."
            )
        j = names.index(old) if isinstance(old, str) else old - 1
        new[j] = name
        by_name: list[dict[str, Any]] = [v for v in vars(findings).values() if isinstance(v, dict)]
        for facts in by_name:
            if names[j] in facts:
                facts[name] = facts[names[j]]
    if twice := [name for name, count in Counter(new).items() if count > 1]:
        findings.notes.append(
            f"More than one column is called {listing(twice)}. To use one, give it another name "
            "with rename={position: name}."
        )
    return new


def _finish(
    frame: pd.DataFrame, names: list[str], marks: tuple[Any, ...], findings: Findings
) -> pd.DataFrame:
    """Apply numeric codes for missing values, and give each column its plainest type."""
    codes = [number.point for mark in marks if (number := numeral(str(mark)))]
    for j, (_, column) in enumerate(list(frame.items())):
        plain = column.mask(column.isin([*marks, *codes])) if marks else column
        if plain.dtype == object:
            plain = plain.infer_objects()
        if plain.dtype.kind in "fi":
            values = plain.to_numpy()
            if np.fmin.reduce(values) in _MISSING_CODES:
                _caution_code(names[j], values, findings)
            if plain.dtype.kind == "f" and _are_whole(values[:20]) and _are_whole(values):
                plain = plain.astype("int64")
        if plain is not column:
            frame.isetitem(j, plain.array)
    frame.columns = pd.Index(names)
    return frame


def _are_whole(values: Any) -> bool:
    return bool((abs(values) < 2**53).all() and not (values % 1).any())


def _caution_code(name: str, values: Any, findings: Findings) -> None:
    code = np.nanmin(values)
    if not ((values > code) & (values < code / 2)).any():
        findings.caution(
            f"{name} has the value {code:g}, which is used as a number. If it means missing, pass "
            f"missing=[{code:g}] to ols.read.",
            name,
        )
