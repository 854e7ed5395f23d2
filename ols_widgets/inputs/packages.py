"""The data files of Stata, SPSS and SAS."""

import io

import pandas as pd
import pyreadstat

from ols_widgets.errors import DataError
from ols_widgets.inputs.columns import listing
from ols_widgets.inputs.options import Options, Report, check_cells


def package_frame(raw: bytes, reader: str, options: Options, report: Report) -> pd.DataFrame:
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
    report.value_labels = about.variable_value_labels
    report.variable_labels = {
        k: label for k, label in about.column_names_to_labels.items() if label
    }
    if report.value_labels:
        report.notes.append(
            f"The numeric codes of {listing(report.value_labels)} are kept. Their labels are in "
            'data.attrs["value_labels"]; categorical=[...] in ols.regress makes dummies.'
        )
    return frame
