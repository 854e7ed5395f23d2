"""Excel workbooks: the sheet that holds the data."""

import io
import re
import zipfile

from ols_widgets.errors import AmbiguousFile, DataError
from ols_widgets.files.cells import NUMBER, Grid
from ols_widgets.files.options import MOST_BYTES, Findings, Options, check_cells
from ols_widgets.names import listing, plain


def sheet_grid(raw: bytes, options: Options, findings: Findings) -> Grid:
    """The sheet that was asked for, or else the only one with data."""
    try:
        from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
    except ImportError:
        raise DataError(
            "Excel files need python-calamine, which is not installed. Save the sheet as CSV."
        ) from None
    try:
        if raw.startswith(b"PK"):
            _check_size(raw)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        if options.sheet is not None:
            names = [_named([sheet.name for sheet in sheets], options.sheet)]
        grids = {}
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            grids[name] = Grid(sheet.to_python(False, options.last_row), options)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise DataError(
            f"It cannot be opened as an Excel workbook ({error}). If it is an archive, unpack it; "
            "if it is damaged or has a password, save a new copy from Excel."
        ) from None
    filled = [name for name in names if grids[name].kinds.any()]
    found = [name for name in filled if _holds_data(grids[name])] or filled
    if not found:
        raise DataError("It is empty.")
    if len(found) > 1:
        raise AmbiguousFile(
            f"Several sheets hold data: {listing(found, 20)}. "
            f"Choose one, as in sheet={found[0]!r}.",
            {name: {"sheet": name} for name in found},
        )
    if len(filled) > 1:
        findings.notes.append(f"The data are from the sheet {found[0]!r}.")
    return grids[found[0]]


def first_sheet(raw: bytes) -> list[list[str]]:
    """The rows of a workbook's first sheet, with every cell as text."""
    grid = sheet_grid(raw, Options(sheet=1), Findings())
    return [grid.texts(row) for row in range(len(grid.lengths))]


def _holds_data(grid: Grid) -> bool:
    numbers = grid.kinds == NUMBER
    return bool(numbers.sum(0).max() > 2 or (numbers.sum(1) > 1).sum() > 1)


def _named(names: list[str], sheet: str | int) -> str:
    if sheet in names:
        return str(sheet)
    for name in names:
        if plain(name) == plain(sheet):
            return name
    if isinstance(sheet, int) and 1 <= sheet <= len(names):
        return names[sheet - 1]
    raise DataError(
        f"There is no sheet {sheet!r}. The sheets, counted from 1, are {listing(names, 20)}."
    )


def _check_size(raw: bytes) -> None:
    """A small workbook can unpack to a huge one, or have one stray cell a million rows down."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        size = sum(part.file_size for part in archive.infolist())
        if size > MOST_BYTES:
            raise DataError(
                f"It unpacks to {size / 1e6:,.0f} MB, and the limit is {MOST_BYTES // 10**6} MB. "
                "Save the sheet as CSV."
            )
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                with archive.open(name) as part:
                    corner = re.search(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"', part.read(4096))
                if corner:
                    letters = enumerate(reversed(corner[1]))
                    check_cells(int(corner[2]), sum((c - 64) * 26**i for i, c in letters))
