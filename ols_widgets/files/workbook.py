"""Excel workbooks: the sheet that holds the data."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.errors import DataError
from ols_widgets.files.cells import NUMBER, Column, make_column
from ols_widgets.files.options import Findings, Options, check_bytes, check_cells
from ols_widgets.files.rows import Body, FileRows, Grid, Plan
from ols_widgets.files.source import choose
from ols_widgets.names import tidy


class Sheet(Grid):
    """The rows of a sheet, whose cells have their types already."""

    def __init__(self, rows: list[list[Any]], options: Options) -> None:
        self.rows, self.options = rows[: options.last_row or None], options

    def cells(self, row: int) -> list[str] | None:
        return list(_texts(self.rows[row])) if row < len(self.rows) else None

    def body(self, plan: Plan) -> Body:
        below = self.rows[plan.start :]
        columns = [
            _texts(cells) if j in plan.texts else self._numbers(cells)
            for j, cells in enumerate(zip(*below, strict=True))
        ]
        return Body(columns, np.full(len(below), plan.width), np.arange(plan.start, len(self.rows)))

    def _numbers(self, cells: Sequence[object]) -> Column:
        values = np.array([cell if type(cell) in (int, float) else np.nan for cell in cells], float)
        at = np.flatnonzero(np.isnan(values))
        return make_column(values, at, _texts([cells[i] for i in at.tolist()]), self.options)

    def holds_data(self) -> bool:
        """Whether a column has three numbers, or two rows have two."""
        head = FileRows(self, 0, self.options).head
        places = [[j for j, kind in enumerate(row.kinds) if kind == NUMBER] for row in head]
        counts = Counter(j for row in places for j in row)
        return max(counts.values(), default=0) > 2 or sum(len(row) > 1 for row in places) > 1


def _texts(cells: Sequence[object]) -> Array:
    texts = [f"{c:.15g}" if type(c) is float else str(c).replace("\0", "") for c in cells]
    return np.array(texts, object)


def sheet_grid(raw: bytes, options: Options, findings: Findings) -> Grid:
    """The sheet that was asked for, or else the only one with data."""
    sheets = {n: Sheet(rows, options) for n, rows in _sheets(raw, options.sheet).items() if rows}
    found = [name for name, sheet in sheets.items() if sheet.holds_data()] or list(sheets)
    name = choose("sheet", None, found, "sheets")
    if len(sheets) > 1:
        findings.notes.append(f"The data are from the sheet {name!r}.")
    return sheets[name]


def first_sheet(raw: bytes) -> list[list[str]]:
    """The rows of a workbook's first sheet, with every cell as text."""
    (rows,) = _sheets(raw, 1).values()
    return [[" ".join(tidy(text).split()) for text in _texts(row)] for row in rows]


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


def _check_size(archive: zipfile.ZipFile) -> None:
    """A small workbook can unpack to a huge one, or have one stray cell a million rows down."""
    check_bytes(sum(part.file_size for part in archive.infolist()))
    for name in filter(re.compile(r"worksheets/.*\.xml$").search, archive.namelist()):
        start = archive.open(name).read(4096)
        if corner := re.search(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"', start):
            letters = enumerate(reversed(corner[1]))
            check_cells(int(corner[2]), sum((c - 64) * 26**i for i, c in letters))
