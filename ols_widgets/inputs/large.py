"""Large, tidy text files, whose body can be left to the parser of pandas."""

import io
import warnings
from copy import deepcopy
from typing import Any

import pandas as pd

from ols_widgets.errors import DataError
from ols_widgets.inputs.cells import MARKS, NUMBER, decimal_marks, text_marks
from ols_widgets.inputs.header import find_header
from ols_widgets.inputs.options import Options, Report
from ols_widgets.inputs.table import table
from ols_widgets.inputs.text import text_grid

LARGE = 500_000
_EDGE_LINES = 200


def read_tidy(
    raw: bytes, style: dict[str, Any], options: Options, report: Report
) -> pd.DataFrame | None:
    """The table, or None if anything in the file needs to be read cell by cell.

    The first and last lines are read in the usual way. They give the names and the decimal
    mark, and what pandas makes of the whole must agree with them.
    """
    top = raw[:LARGE].splitlines(keepends=True)[:-1][:_EDGE_LINES]
    bottom = raw[-LARGE // 10 :].rstrip().splitlines(keepends=True)[1:][-20:]
    if options.last_row or not top or not bottom:
        return None
    trial = deepcopy(report)
    try:
        grid = text_grid(b"".join(top + bottom).decode(), style, options)
        edges = table(grid, options, trial)
        _, start = find_header(grid, options.header_row)
    except DataError:
        return None
    separator = style["delimiter"]
    body = [column.take(slice(start, None)) for column in grid.columns]
    marks = {options.decimal} if options.decimal else decimal_marks(body)
    if not marks and (separator == "," or not (b"." in raw or b"," in raw)):
        marks = {"."}
    if edges.shape != grid.kinds[start:].shape or len(marks) != 1 or marks == {separator}:
        return None
    is_text = [column.dtype.kind == "O" for _, column in edges.items()]
    missing = {
        j: text_marks(list(column.dropna()), options) if is_text[j] else {"", *MARKS}
        for j, (_, column) in enumerate(edges.items())
    }
    if any(text and (grid.kinds[start:, j] == NUMBER).any() for j, text in enumerate(is_text)):
        return None
    repeating = [j for j in missing if is_text[j] and 2 * edges.iloc[:, j].nunique() < len(edges)]
    offset = sum(map(len, top[:start]))
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            stream = io.BytesIO(raw)
            stream.seek(offset)
            frame = pd.read_csv(
                stream,
                header=None,
                decimal=marks.pop(),
                na_values=missing,
                keep_default_na=False,
                dtype=dict.fromkeys(repeating, "category"),
                **(style | {"delimiter": r"\s+"} if separator == " " else style),
            )
    except ValueError:
        return None
    if [dtype.kind == "O" for dtype in frame.dtypes] != is_text:
        return None
    # A blank or short row ends in a missing value; counting separators tells them from a true one.
    if (gaps := frame.iloc[:, -1].isna()).any():
        separators = raw.count(separator.encode(), offset)
        short = separator == " " or separators < (frame.shape[1] - 1) * len(frame)
        if short or frame[gaps].isna().all(axis=1).any():
            return None
    for j in repeating:
        levels = frame[j].cat.categories.str.strip()
        frame[j] = levels.where(~levels.isin(missing[j])).array.take(
            frame[j].cat.codes, allow_fill=True
        )
    vars(report).update(vars(trial))
    return frame.set_axis(edges.columns, axis=1)
