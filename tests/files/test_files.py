"""Formats, uploads, limits and large files."""

import datetime
import io
import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import rdata

import ols_widgets as ols
from ols_widgets.files.options import MOST_BYTES
from ols_widgets.files.workbook import first_sheet

COURSE_FILES = Path(__file__).parents[3] / "shared" / "reference" / "course-files"
ROWS = [["x", "y"], [1.5, 20], [2.5, 10], [4.25, 70]]
CLEAN = {"x": [1.5, 2.5, 4.25], "y": [20, 10, 70]}


@pytest.mark.skipif(not COURSE_FILES.is_dir(), reason="the reference files are not here")
def test_real_course_files():
    expected = json.loads((COURSE_FILES / "expected.json").read_text(encoding="utf-8"))
    assert len(expected) == 10
    for name, right in expected.items():
        data = ols.read(COURSE_FILES / name)
        fit = ols.regress(data, right["y"], right["xs"])
        assert (len(data), fit.n) == (right["rows"], right["n"]), name
        np.testing.assert_allclose([fit.b, fit.se], [right["b"], right["se"]], rtol=1e-9)


@pytest.mark.skipif(not COURSE_FILES.is_dir(), reason="the reference files are not here")
def test_nist_files_whose_preamble_has_tables_of_its_own():
    paths = list(COURSE_FILES.with_name("nist").glob("*.dat"))
    assert len(paths) == 11
    for path in paths:
        # NoInt2 has three rows of data, and more than that in the tables above them.
        data = ols.read(path, header_row=60 if path.stem == "NoInt2" else None)
        assert list(data) in (["y", "x"], ["y", *(f"x{j}" for j in range(1, 7))]), path.name
        np.testing.assert_array_equal(data, np.loadtxt(path, skiprows=60), path.name)


def test_the_one_sheet_with_data_is_found(workbook):
    notes = [["About"], ["Version", 2], ["x is the weight"]]
    path = workbook(notes=notes, data=ROWS, empty=[], old=ROWS[:3], hidden=["old"])
    assert ols.read(path).to_dict("list") == CLEAN
    assert len(ols.read(path, sheet="old")) == 2


def test_several_sheets_are_for_the_user_to_settle(workbook):
    path = workbook(first=ROWS[:3], second=ROWS)
    with pytest.raises(ols.DataError, match=r"'first' and 'second'.*sheet='first'"):
        ols.read(path)
    for sheet in ("second", "SECOND", 2):
        assert ols.read(path, sheet=sheet).to_dict("list") == CLEAN
    with pytest.raises(ols.DataError, match="no sheet 'third'"):
        ols.read(path, sheet="third")


def test_a_workbook_keeps_its_types(workbook):
    day = datetime.date(2020, 1, 31)
    rows = [["day", "ok", "x", 2020], [day, True, "1,5", 1], [day, False, 2, "#N/A"]]
    data = ols.read(workbook(data=[*rows, [None, True, 3, 5]]))
    assert list(data) == ["day", "ok", "x", "2020"]
    assert [dtype.kind for dtype in data.dtypes] == ["M", "b", "f", "f"]
    assert data["x"].tolist() == [1.5, 2, 3]


def test_the_contents_count_for_more_than_the_extension(workbook, read_text):
    path = workbook(data=ROWS)
    assert ols.read(path.rename(path.with_suffix(".csv"))).to_dict("list") == CLEAN
    assert read_text("x\ty\n1.5\t20\n2.5\t10\n4.25\t70", name="a.xls").to_dict("list") == CLEAN


@pytest.mark.parametrize("suffix", ["sav", "dta", "xpt", "por"])
def test_statistical_packages(tmp_path, suffix):
    data = pd.DataFrame({"X": [1.5, np.nan, 4.25], "Y": [20.0, 10, 70]})
    path = tmp_path / f"DATA.{suffix.upper()}"
    getattr(pyreadstat, "write_" + suffix.replace("xpt", "xport"))(data, path)
    np.testing.assert_array_equal(ols.read(path), data)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(ols.DataError, match="cannot be opened"):
        ols.read(path)


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_value_labels_keep_their_codes_and_name_the_dummies(tmp_path, suffix):
    data = pd.DataFrame({"job": [1, 1, 2, 2, 5, 5], "y": [1.0, 3, 4, 8, 9, 7]})
    labels = {"job": {1: "Clerk", 2: "Guard", 5: "Manager"}}
    path = tmp_path / f"data.{suffix}"
    getattr(pyreadstat, f"write_{suffix}")(data, path, variable_value_labels=labels)
    data = ols.read(path)
    assert data["job"].tolist() == [1, 1, 2, 2, 5, 5]
    assert data.attrs["value_labels"] == labels
    fit = ols.regress(data, "y", "job", base={"job": "Guard"})
    assert fit.names == ("constant", "job[Clerk]", "job[Manager]")
    assert fit.predict({"job": [5, "Clerk"]}) == pytest.approx([8, 2])


def test_spss_codes_for_missing(tmp_path):
    data = pd.DataFrame({"x": [1.0, 99, 3]})
    pyreadstat.write_sav(data, tmp_path / "a.sav", missing_ranges={"x": [99]})
    np.testing.assert_equal(ols.read(tmp_path / "a.sav")["x"].tolist(), [1, np.nan, 3])


def test_an_upload_can_be_read_twice(workbook):
    upload = io.BytesIO(workbook(data=ROWS).read_bytes())
    upload.name = "Book 1.XLSX"
    assert ols.read(upload).to_dict("list") == ols.read(upload).to_dict("list") == CLEAN


def test_a_missing_file_suggests_its_neighbour(tmp_path):
    (tmp_path / "Wages.csv").touch()
    with pytest.raises(ols.DataError, match=r"Did you mean 'Wages\.csv'"):
        ols.read(tmp_path / "wages.xls")
    with pytest.raises(ols.DataError, match="folder"):
        ols.read(tmp_path)


@pytest.mark.parametrize("start", [b"", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x89PNG\0\0"])
def test_other_bytes_are_refused(tmp_path, start):
    (tmp_path / "a.xlsx").write_bytes(start + np.random.default_rng(0).bytes(3000))
    with pytest.raises(ols.DataError, match=r"a\.xlsx"):
        ols.read(tmp_path / "a.xlsx")


def test_limits(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w") as archive:
        archive.writestr("[Content_Types].xml", "")
        archive.writestr("xl/worksheets/sheet1.xml", "")
        archive.filelist[0].file_size = MOST_BYTES + 1
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    (tmp_path / "long.csv").write_text(("7," * 500 + "\n") * 10 + "\n" * 100_000)
    for name in ("big.csv", "packed.xlsx", "far.xlsx", "long.csv"):
        with pytest.raises(ols.DataError, match="the limit is"):
            ols.read(tmp_path / name)


def test_without_the_excel_library_the_message_gives_a_way_on(workbook, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(ols.DataError, match="Save the sheet as CSV"):
        ols.read(workbook(data=[["x"], [1]]))


def test_a_roster_keeps_its_leading_zeros(workbook):
    path = workbook(people=[["id", "name"], ["007", " Al  B "], [20240001, None]], other=ROWS)
    assert first_sheet(path.read_bytes()) == [["id", "name"], ["007", "Al B"], ["20240001", ""]]


def test_stata_floats_keep_their_precision(tmp_path):
    a, b, y = np.random.default_rng(0).uniform(1, 9, (3, 30)).astype(np.float32)
    data = pd.DataFrame({"a": a, "b": b, "total": a + b, "y": y.astype(float) / 3})
    data.to_stata(tmp_path / "a.dta", write_index=False)
    read = ols.read(tmp_path / "a.dta")
    pd.testing.assert_frame_equal(read, data, check_exact=True)
    with pytest.raises(ols.CollinearityError, match="total"):
        ols.regress(read, "y", ["a", "b", "total"])


def test_a_total_in_a_stata_file(tmp_path):
    data = pd.DataFrame({"town": [*"abc", "Total"], "x": [1.5, 2.5, 4.25, 8.25]})
    data.to_stata(tmp_path / "a.dta", write_index=False)
    assert ols.read(tmp_path / "a.dta")["x"].tolist() == CLEAN["x"]


@pytest.mark.parametrize("compression", ["gzip", "bzip2", "xz", None])
def test_r_files(tmp_path, compression):
    data = pd.DataFrame(CLEAN | {"g": pd.Categorical([*"bab"], [*"ba"])})
    data.index = pd.Index([*"pqr"], dtype=object)
    rdata.write_rds(tmp_path / "a.rds", data, compression=compression)
    rdata.write_rda(tmp_path / "a.RData", {"n": 3, "wages": data}, compression=compression)
    for name in ("a.rds", "a.RData"):
        read = ols.read(tmp_path / name)
        assert read.to_dict("list") == {"index": [*"pqr"], **CLEAN, "g": [*"bab"]}
        assert ols.regress(read, "y", "g").names == ("constant", "g[a]")


def test_r_files_with_no_table_or_several(tmp_path):
    path = tmp_path / "a.rda"
    rdata.write_rda(path, {"one": pd.DataFrame({"z": [1, 5]}), "two": pd.DataFrame(CLEAN)})
    with pytest.raises(ols.DataError, match="sheet='one'") as asked:
        ols.read(path)
    assert ols.read(path, **asked.value.answers["two"]).to_dict("list") == CLEAN
    rdata.write_rda(path, {"n": 3})
    with pytest.raises(ols.DataError, match="no table"):
        ols.read(path)
    path.write_bytes(b"RDX3\nX\nnothing")
    with pytest.raises(ols.DataError, match="cannot be opened"):
        ols.read(path)


def test_an_r_workspace_that_also_holds_a_function_and_a_model():
    # Saved by R as save(lm(y ~ x, wages), wages, function(a, b = 2) a + b), each under a name.
    assert ols.read(Path(__file__).with_name("workspace.RData")).to_dict("list") == CLEAN
