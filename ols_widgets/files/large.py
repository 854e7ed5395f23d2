"""Large, tidy text files, whose body can be left to the parser of pandas."""

import os
import warnings
from copy import deepcopy
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from ols_widgets.files.cells import MARKS, NUMBER, decimal_marks, text_marks
from ols_widgets.files.header import find_header
from ols_widgets.files.options import Findings, Options
from ols_widgets.files.table import table
from ols_widgets.files.text import dialect, text_grid
from ols_widgets.names import tidy

LARGE = 500_000


def read_tidy(
    file: BinaryIO, path: Path | None, options: Options, findings: Findings
) -> pd.DataFrame | None:
    """The table in a large UTF-8 file, or None if it needs to be read cell by cell.

    The first and last lines are read in the usual way. They give the names and the decimal
    mark, and what pandas makes of the whole must agree with them.
    """
    if file.seek(0, os.SEEK_END) <= LARGE or options.last_row:
        return None
    trial = deepcopy(findings)
    try:
        frame = _read(file, path, options, trial)
    except ValueError:  # Whatever is wrong, the reading cell by cell will name it.
        return None
    if frame is not None:
        vars(findings).update(vars(trial))
    return frame


def _read(file: BinaryIO, path: Path | None, options: Options, findings: Findings) -> Any:
    text = _edges(file)
    style = dialect(text, options.separator)
    separator = style["delimiter"]
    grid = text_grid(text, style, options)
    edges = table(grid, options, findings)
    _, start = find_header(grid, options.header_row)
    body = [column.take(np.arange(start, len(grid.kinds))) for column in grid.columns]
    marks = {options.decimal} if options.decimal else decimal_marks(body)
    if not marks and (separator == "," or not (_count(file, ".") or _count(file, ","))):
        marks = {"."}
    is_text = [dtype.kind == "O" for dtype in edges.dtypes]
    if edges.shape != grid.kinds[start:].shape or len(marks) != 1:
        return None
    if (grid.kinds[start:, is_text] == NUMBER).any():
        return None

    words = {j: edges.iloc[:, j].dropna() for j in range(len(is_text)) if is_text[j]}
    missing = {j: text_marks(list(column), options) for j, column in words.items()}
    repeating = [j for j, column in words.items() if 2 * column.nunique() < len(edges)]
    style |= {"skipinitialspace": separator + " " in text}  # It slows the parser down.
    file.seek(0)
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        frame = pd.read_csv(
            path or file,  # Given a path, pandas uses every core.
            compression=None,
            header=None,
            skiprows=start,
            decimal=marks.pop(),
            na_values=list({"", *MARKS}.intersection(*missing.values())),
            keep_default_na=False,
            dtype=dict.fromkeys(repeating, "category") or None,
            **(style | {"delimiter": r"\s+"} if separator == " " else style),
        )
    if [dtype.kind == "O" for dtype in frame.dtypes] != is_text:
        return None
    numeric = np.logical_not(is_text)
    ends = [part.iloc[[0, -1], numeric].to_numpy(float) for part in (frame, edges)]
    if not np.allclose(ends[0], ends[1], equal_nan=True):
        return None
    # A blank or short row ends in a missing value; counting separators tells it from a true one.
    if (gaps := frame.iloc[:, -1].isna().to_numpy()).any():
        expected = (grid.lengths[:start] - 1).clip(0).sum() + (len(is_text) - 1) * len(frame)
        if separator == " " or _count(file, separator) < expected:
            return None
        if frame.iloc[:, 0].isna().to_numpy()[gaps].any() and frame[gaps].isna().all(axis=1).any():
            return None
    for j in repeating:
        levels, codes = frame[j].array.categories.map(tidy), frame[j].array.codes
        frame[j] = levels.where(~levels.isin(missing[j])).array.take(codes, allow_fill=True)
    return frame.set_axis(edges.columns, axis=1)


def _edges(file: BinaryIO) -> str:
    """The first lines, fewer if they are long, and the last."""
    file.seek(0)
    top = file.read(LARGE // 4).splitlines(keepends=True)[:-1]
    file.seek(-LARGE // 4, os.SEEK_END)
    bottom = file.read().rstrip(b"\r\n").splitlines()[1:][-3:]
    if not top or not bottom or b"\0" in top[0]:
        raise ValueError
    count = np.clip(5000 // len(top[-1]), 8, 60)
    return (b"".join(top[:count]) + b"\n".join(bottom)).decode("utf-8-sig")


def _count(file: BinaryIO, letter: str) -> int:
    file.seek(0)
    blocks = iter(lambda: file.read(1 << 18), b"")
    return sum(int(np.count_nonzero(np.frombuffer(b, np.uint8) == ord(letter))) for b in blocks)
