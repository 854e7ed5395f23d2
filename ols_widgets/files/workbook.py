"""Excel workbooks: the sheet that holds the data."""

import io
import re
import zipfile
from typing import Any

import numpy as np

from ols_widgets.errors import DataError
from ols_widgets.files.cells import NUMBER, Column, Grid, make_column
from ols_widgets.files.options import Findings, Options, check_bytes, check_cells
from ols_widgets.files.source import choose
from ols_widgets.names import tidy


def sheet_grid(raw: bytes, options: Options, findings: Findings) -> Grid:
    """The sheet that was asked for, or else the only one with data."""
    grids = {}
    for name, rows in _sheets(raw, options.sheet).items():
        if rows := rows[: options.last_row or None]:
            columns = [_column(cells, options) for cells in zip(*rows, strict=True)]
            grids[name] = Grid(columns, np.full(len(rows), len(columns)), {})
    found = [name for name, grid in grids.items() if _holds_data(grid)] or list(grids)
    name = choose("sheet", None, found, "sheets")
    if len(grids) > 1:
        findings.notes.append(f"The data are from the sheet {name!r}.")
    return grids[name]


def first_sheet(raw: bytes) -> list[list[str]]:
    """The rows of a workbook's first sheet, with every cell as text."""
    (rows,) = _sheets(raw, 1).values()
    texts = [[f"{cell:.15g}" if type(cell) is float else str(cell) for cell in row] for row in rows]
    return [[" ".join(tidy(text).split()) for text in row] for row in texts]


def _sheets(raw: bytes, wanted: str | int | None) -> dict[str, list[list[Any]]]:
    """The rows of the sheet that is wanted, or of all that are visible."""
    try:
        from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
    except ImportError:
        raise DataError(
            "Excel files need python-calamine, which is not installed. Save the sheet as CSV."
        ) from None
    try:
        if raw.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(raw)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        if wanted is not None:
            names = [choose("sheet", wanted, [sheet.name for sheet in sheets], "sheets")]
        return {
            n: book.get_sheet_by_name(n, load_merged_cells=False).to_python(False) for n in names
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise DataError(
            f"It cannot be opened as an Excel workbook ({error}). If it is damaged or has a "
            "password, save a new copy from Excel."
        ) from None


def _column(cells: tuple[Any, ...], options: Options) -> Column:
    values = np.array([cell if type(cell) in (int, float) else np.nan for cell in cells], float)
    at = np.flatnonzero(np.isnan(values))
    texts = [str(cells[i]).replace("\0", "") for i in at]
    return make_column(values, at, np.array(texts, object), options)


def _holds_data(grid: Grid) -> bool:
    numbers = grid.kinds == NUMBER
    return bool(numbers.sum(0).max() > 2 or (numbers.sum(1) > 1).sum() > 1)


def _check_size(archive: zipfile.ZipFile) -> None:
    """A small workbook can unpack to a huge one, or have one stray cell a million rows down."""
    check_bytes(sum(part.file_size for part in archive.infolist()))
    for name in filter(re.compile(r"worksheets/.*\.xml$").search, archive.namelist()):
        start = archive.open(name).read(4096)
        if corner := re.search(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"', start):
            letters = enumerate(reversed(corner[1]))
            check_cells(int(corner[2]), sum((c - 64) * 26**i for i, c in letters))
