import datetime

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
    assert f"zero or negative in {(bank.PREVEXP == 0).sum()} rows" in widget.scene.message


@pytest.mark.parametrize("kind", [pd.DataFrame, polars.DataFrame, dict])
def test_odd_names_are_quoted(kind):
    data, (y, *xs) = kind(ODD), ODD
    widget = ols.Workbench(data, y, xs)
    widget.set({"logs": (y, xs[0]), "squares": (xs[1],)})
    assert widget.fit.n == 7
    assert_code_reproduces(widget, data=data)
    assert len(getattr(data, "columns", data)) == 4


def test_an_ambiguous_upload_is_settled_in_the_widget(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pd.ExcelWriter("it's mine.xlsx") as book:
        for sheet in ("first", "second"):
            ols.load("trees").to_excel(book, sheet_name=sheet, index=False)
    widget = ols.Workbench()
    upload(widget, "it's mine.xlsx", (tmp_path / "it's mine.xlsx").read_bytes())
    assert "sheet" in widget.scene.message
    widget.controls["options"].value = "sheet=second"
    assert "should look like" in widget.scene.message
    widget.controls["options"].value = "sheet='second'"
    assert_allclose(widget.fit.b, [-729.3963003, 178.56371409])
    assert_code_reproduces(widget)
    widget.reset()
    assert widget.fit.n == 474


def test_influential_rows_keep_their_labels():
    x = np.arange(12.0)
    data = pd.DataFrame({"x": x, "y": x + np.sin(x) + 20 * (x == 11)}, index=list("abcdefghijkL"))
    scene = ols.Workbench(data, "y", "x").scene
    assert "Cook's D: L (" in scene.message
    assert all(any(getattr(m, "text", "") == "L" for m in panel.marks) for panel in scene.panels)
