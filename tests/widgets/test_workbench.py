import datetime
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import ols_widgets as ols

ODD = {
    "名前": [3.0, 4, 9, 7, 12, 15, 14, 22],
    "cost in $ and $": [1.0, 2, 3, 4, 6, 7, None, 11],
    'it\'s "x"\\': [5, 3, 8, 1, 9, 2, 4, 4],
    "<b>x</b>": list("abababba"),
}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def upload(widget, name, content):
    now = datetime.datetime.now(datetime.UTC)
    file = {"name": name, "type": "", "size": len(content), "last_modified": now}
    widget.controls["upload"].value = (file | {"content": memoryview(content)},)


def assert_code_reproduces(widget, **names):
    exec(widget.code, names)
    assert names["fit"].names == widget.fit.names
    assert_array_equal(names["fit"].b, widget.fit.b)


@pytest.mark.parametrize("name", ["bank_wages", "trees", "longley", "grunfeld", "penguins"])
@pytest.mark.parametrize("printout", ["short", "book", "SAS"])
def test_bundled_sets(name, printout):
    widget = ols.Workbench()
    widget.set({"data": name, "printout": printout})
    assert_code_reproduces(widget)


def test_logs_and_squares(bank):
    widget = ols.Workbench()
    widget.set({"y": "SALARY", "xs": ("EDUC", "SALBEGIN"), "logs": ("SALARY", "SALBEGIN")})
    assert widget.fit.b.round(6).tolist() == [1.646916, 0.023122, 0.868505]
    widget.controls["squares"].value = ("EDUC",)
    assert_allclose(widget.fit.X[:, 2], bank.EDUC**2)
    assert_code_reproduces(widget)
    widget.set({"xs": ("PREVEXP",), "logs": ("PREVEXP",)})
    assert f"PREVEXP is 0, nor in {(bank.PREVEXP == 0).sum() - 1} more rows" in widget.scene.message


@pytest.mark.parametrize("kind", [pd.DataFrame, polars.DataFrame, dict])
def test_odd_names_are_quoted(kind):
    data, (y, *xs) = kind(ODD), ODD
    widget = ols.Workbench(data, y, xs)
    widget.set({"logs": (y, xs[0]), "squares": (xs[1],)})
    assert widget.fit.n == 7
    assert_code_reproduces(widget, data=data)
    assert len(getattr(data, "columns", data)) == 4


def test_an_ambiguous_upload_is_settled_in_the_widget():
    with pd.ExcelWriter("it's mine.xlsx") as book:
        for sheet in ("first", "second"):
            ols.load("trees").to_excel(book, sheet_name=sheet, index=False)
    widget = ols.Workbench()
    upload(widget, "it's mine.xlsx", Path("it's mine.xlsx").read_bytes())
    assert "sheet" in widget.scene.message
    widget.controls["options"].value = "sheet=second"
    assert "should look like" in widget.scene.message
    widget.controls["options"].value = "sheet='second'"
    assert_allclose(widget.fit.b, [-729.3963003, 178.56371409])
    assert_code_reproduces(widget)
    widget.controls["options"].value = ""
    assert widget.controls["question 1"].options[1:] == ("first", "second")
    widget.receive({"values": {"question 1": "first"}})
    widget.set({"y": "DBH", "xs": ("WEIGHT",), "logs": ("DBH",)})
    widget.receive({"values": {"question 1": "second"}})
    assert "sheet='second'" in widget.code
    assert (widget.fit.sample.y_name, widget.fit.names[1]) == ("log(DBH)", "WEIGHT")
    widget.reset()
    assert widget.fit.n == 474


def test_influential_rows_keep_their_labels():
    x = np.arange(12.0)
    data = pd.DataFrame({"x": x, "y": x + np.sin(x) + 20 * (x == 11)}, index=list("abcdefghijkL"))
    scene = ols.Workbench(data, "y", "x").scene
    assert "Cook's D: L (" in scene.message
    assert all(any(getattr(m, "text", "") == "L" for m in panel.marks) for panel in scene.panels)


def test_the_code_calls_a_table_by_its_own_name_and_leaves_the_others():
    data = ols.load("trees")
    thick = data[data.DBH > 6]
    widget = ols.Workbench(thick, "WEIGHT", ["DBH"])
    widget.set({"logs": ("DBH",)})
    names = {"data": data, "thick": thick}
    exec(widget.code, names)
    assert names["fit"].n == len(thick) == 20
    assert names["data"] is data
    assert list(thick) == list(data)


def test_the_code_for_a_table_with_no_name_never_fits_another():
    data = ols.load("trees")
    with pytest.raises(NameError, match="your_table"):
        exec(ols.Workbench(data[data.DBH > 6], "WEIGHT", ["DBH"]).code, {"data": data})
    assert_code_reproduces(ols.Workbench(ols.load("trees"), "WEIGHT", ["DBH"]))


def test_an_upload_is_saved_and_overwrites_nothing():
    Path("a.csv").write_text("mine")
    widget, content = ols.Workbench(), b"x,y\n1,2\n2,5\n3,5\n"
    for name in ("a.csv", "../a.csv"):
        upload(widget, name, content)
        assert {p.name: p.read_bytes() for p in Path().iterdir()} == {
            "a.csv": b"mine",
            "a (2).csv": content,
        }
    assert "a (2).csv" in " ".join(widget.scene.notes)


def test_an_upload_that_cannot_be_saved_is_still_fitted():
    widget = ols.Workbench()
    upload(widget, "a" * 300 + ".csv", b"x,y\n1,2\n2,5\n3,5\n")
    assert widget.fit.b == pytest.approx([1, 1.5])
    assert "could not be saved" in " ".join(widget.scene.notes)


@pytest.mark.slow
def test_the_code_for_an_upload_runs_in_a_fresh_process():
    widget = ols.Workbench()
    upload(widget, "it's.csv", b"x;y\n1,000;2\n2,000;5\n4,000;5\n5,000;9\n")
    for name in ("question 1", "question 2"):
        if widget.fit is None:
            widget.controls[name].index = 1
    widget.set({"squares": ("x",)})
    code = f"{widget.code}\nprint(fit.b.tolist())"
    printed = subprocess.check_output([sys.executable, "-X", "utf8", "-c", code], text=True)
    assert printed.strip() == str(widget.fit.b.tolist())


def test_a_stray_word_is_named_and_can_be_marked_as_missing():
    rows = [f"{i if i != 7 else 'refused'},{i % 4},{i * i % 11}" for i in range(30)]
    widget = ols.Workbench()
    upload(widget, "a.csv", "\n".join(["age,kids,y", *rows]).encode())
    assert "refused" in " ".join(widget.scene.notes)
    widget.set({"xs": ("age",)})
    assert "refused" in widget.scene.message
    assert widget.controls["missing"].description in widget.scene.message
    widget.set({"missing": "refused"})
    assert (widget.fit.n, widget.fit.names[1]) == (29, "age")
    assert_code_reproduces(widget)


def test_a_square_brings_its_column_in_and_leaves_with_it():
    widget = ols.Workbench()
    widget.set({"squares": ("PREVEXP",)})
    assert widget.fit.names[-2:] == ("PREVEXP", "PREVEXP**2")
    widget.set({"xs": ("EDUC",)})
    assert widget.values["squares"] == ()


@pytest.mark.parametrize("name", ["a`b'\"", "pay (in $)", "x²", "yield", "2020", "a~b", " ", "I"])
def test_the_formula_that_it_writes_takes_any_name(name):
    x = np.arange(1.0, 9)
    data = pd.DataFrame({"y": np.sin(x), name: x})
    widget = ols.Workbench(data, "y", [name])
    for logs, column in (((), x), ((name,), np.log(x))):
        widget.set({"logs": logs, "squares": (name,)})
        assert_allclose(widget.fit.X[:, 1:], np.c_[column, column**2])
        assert_code_reproduces(widget, data=data)


def test_a_formula_can_be_given_or_typed_and_a_fit_too(bank):
    widget = ols.Workbench(bank, "LOGSAL ~ 0 + EDUC:GENDER")
    assert widget.fit.names == ("EDUC:GENDER",)
    assert f"{widget.fit.b[0]:.4g} EDUC:GENDER." in widget.scene.message
    assert "xs" in widget.idle(widget.values)
    widget.set({"formula": "LOGSAL ~ EDUC / GENDER"})
    assert "two readings" in widget.scene.message
    widget.set({"formula": "LOGSAL ~ EDUC * GENDER"})
    assert_code_reproduces(widget, bank=bank)
    assert_allclose(ols.Workbench(widget.fit).fit.b, widget.fit.b)


def test_the_first_y_is_one_that_the_data_are_about():
    bench = ols.Workbench()
    outcomes = {"grunfeld": "invest", "penguins": "body_mass_g", "longley": "TOTEMP"}
    for name, y in (outcomes | {"bank_wages": "LOGSAL", "stackloss": "STACKLOSS"}).items():
        bench.set({"data": name})
        assert bench.fit.sample.y_name == y
    own = ols.Workbench({"rain": [1, 3, 2, 5], "crop": [2, 5, 4, 7], "Year": [1, 2, 3, 4]})
    assert (own.fit.sample.y_name, own.fit.names[1:]) == ("crop", ("rain",))
