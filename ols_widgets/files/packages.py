"""The data files of Stata, SPSS, SAS and R. Each library is loaded only when it is needed."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ols_widgets.errors import DataError
from ols_widgets.files.options import Findings, Options, check_cells
from ols_widgets.files.source import choose
from ols_widgets.names import listing

READERS = {
    ".dta": "read_dta",
    ".sav": "read_sav",
    ".zsav": "read_sav",
    ".por": "read_por",
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
}
R_SUFFIXES = (".rdata", ".rda", ".rds")


def package_frame(raw: bytes, suffix: str, options: Options, findings: Findings) -> pd.DataFrame:
    """A Stata, SPSS or SAS table. Labelled values keep their codes, and floats their precision."""
    import pyreadstat

    read = getattr(pyreadstat, READERS[suffix])
    encoding = {"encoding": options.encoding} if options.encoding else {}
    try:
        _, about = read(io.BytesIO(raw), metadataonly=True, **encoding)
        check_cells(about.number_rows or 0, about.number_columns)
        frame, about = read(io.BytesIO(raw), **encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise DataError(
            f"It cannot be opened as the kind of file that its name says ({error}). Save or "
            'download it again; if it has accented text, try encoding="cp1252".'
        ) from None
    findings.value_labels = about.variable_value_labels
    findings.variable_labels = {k: v for k, v in about.column_names_to_labels.items() if v}
    if findings.value_labels:
        findings.notes.append(
            f"The numeric codes of {listing(findings.value_labels)} are kept. Their labels are in "
            'data.attrs["value_labels"]; categorical=[...] in ols.regress makes dummies.'
        )
    short = [name for name, width in about.variable_storage_width.items() if 0 < width <= 4]
    return frame.astype({name: np.float32 for name in short if frame[name].dtype.kind == "f"})


def r_frame(raw: bytes, suffix: str, options: Options) -> pd.DataFrame:
    """The data frame in an R file, or the one that `sheet` names. Row names become a column."""
    import rdata

    classes = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        "Date": lambda days, _: pd.to_datetime(days, unit="D"),
        "POSIXct": lambda seconds, _: pd.to_datetime(seconds, unit="s"),
    }
    try:
        with warnings.catch_warnings(action="ignore"):  # About classes such as a tibble's.
            parsed = rdata.parser.parse_data(raw, extension=suffix)
            encoding = options.encoding or parsed.extra.encoding
            converter = rdata.conversion.SimpleConverter(classes, default_encoding=encoding)
            found = _r_objects(parsed.object, converter.convert)
    except Exception as error:  # The library has no error of its own.
        raise DataError(
            f"It cannot be opened as an R data frame ({error!r}). In R, save the table alone, as "
            'in write.csv(table, "table.csv").'
        ) from None
    objects = found if isinstance(found, dict) else {"data": found}
    frames = {str(k): v for k, v in objects.items() if isinstance(v, pd.DataFrame)}
    frame = frames[choose("sheet", options.sheet, list(frames), "data frames")].rename(columns=str)
    return frame.reset_index(drop=frame.index.dtype.kind in "iu")


def _r_objects(node: Any, convert: Callable[[Any], Any]) -> Any:
    """The one object of an .rds file, or a workspace's data frames without its functions."""
    if node.info.type.name != "LIST":
        return convert(node)
    frames = {}
    while node.info.type.name == "LIST":
        name, (value, node) = convert(node.tag), node.value
        has_class = value.info.type.name == "VEC" and value.info.object
        if has_class and "data.frame" in convert(value.attributes)["class"]:
            frames[name] = convert(value)
    return frames
