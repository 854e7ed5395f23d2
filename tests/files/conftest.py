import openpyxl
import pytest

import ols_widgets as ols


@pytest.fixture
def read_text(tmp_path):
    """Save text as a file, and read it."""

    def read(text, saved_as="utf-8", name="data.csv", **options):
        (tmp_path / name).write_bytes(text.encode(saved_as))
        return ols.read(tmp_path / name, **options)

    return read


@pytest.fixture
def workbook(tmp_path):
    """Save sheets, given as name=rows, and return the file's path."""

    def save(hidden=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name in hidden else "visible"
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save
