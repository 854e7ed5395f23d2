"""The data files of Stata, SPSS and SAS."""

import io

import pandas as pd
import pyreadstat

from ols_widgets.errors import DataError
from ols_widgets.files.options import Findings, Options, check_cells
from ols_widgets.names import listing


def package_frame(raw: bytes, reader: str, options: Options, findings: Findings) -> pd.DataFrame:
    """The data, read by pyreadstat's function of this name. Labelled values keep their codes."""
    read = getattr(pyreadstat, reader)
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
    if frame.empty:
        raise DataError("It has no rows of data.")
    findings.value_labels = about.variable_value_labels
    findings.variable_labels = {
        k: label for k, label in about.column_names_to_labels.items() if label
    }
    if findings.value_labels:
        findings.notes.append(
            f"The numeric codes of {listing(findings.value_labels)} are kept. Their labels are in "
            'data.attrs["value_labels"]; categorical=[...] in ols.regress makes dummies.'
        )
    return frame
