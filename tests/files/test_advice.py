"""Doing what a message says, or choosing any of its answers, gives the table that it promises."""

import ast
import re

import numpy as np
import pytest

import ols_widgets as ols
from ols_widgets.errors import AmbiguousFile

BODY = "1.5,20\n2.5,10\n4.0,70\n3.5,40\n9.5,35\n"
X = [1.5, 2.5, 4, 3.5, 9.5]


def advised(error):
    """Each `name=value` in a message, as arguments."""
    pattern = r"""(\w+)=("[^"]*"|'[^']*'|\[.*?\]|\{.*?\}|\w+)"""
    return [{k: ast.literal_eval(v)} for k, v in re.findall(pattern, str(error))]


@pytest.mark.parametrize(
    ("text", "last_columns"),
    [
        ("i;x\n1;1,234\n2;2,500\n", [[1234, 2500], [1.234, 2.5]]),
        ("i,x\n1,0.12\n2,14%\n4,0.16\n", [[0.12, 0.14, 0.16], [0.12, 14, 0.16]]),
        ("i,x\n1,12%\n2,15%\n4,0.13\n", [[0.12, 0.15, 0.13], [12, 15, 0.13]]),
        ("x,y\n1,10,5\n2,12,3\n3,15,1\n4,17,9\n", [[5, 3, 1, 9], [10.5, 12.3, 15.1, 17.9]]),
        ("x\n1,5\n2,25\n", [[1.5, 2.25], [5, 25]]),
        ("n,2020\na,1\nb,3\n", [[2020, 1, 3], [1, 3]]),
        ("x\n" + "".join(f"{x}\n" for x in X) + "21\n", [X, [*X, 21]]),
        ("n,x\na,1\nb,5\nTotal,9\nc,2\n", [[1, 5, 2], [1, 5, 9, 2]]),
        ("x,y\n1,2\n3,7\n\nx,y\n5,1\n6,4\n", [[2, 7], [1, 4], [2, 7, 1, 4]]),
        ("x,y\n1,2\n3,7\nWomen\nx,y\n5,1\n6,4\n", [[2, 7], [1, 4], [2, 7, 1, 4]]),
    ],
)
def test_each_answer_settles_its_question(read_text, text, last_columns):
    with pytest.raises(AmbiguousFile) as asked:
        read_text(text)
    answers = list(asked.value.answers.values())
    assert advised(asked.value) == answers
    for answer, right in zip(answers, last_columns, strict=True):
        assert read_text(text, **answer).iloc[:, -1].tolist() == pytest.approx(right)


def test_many_rows_with_numbers_below_the_table(read_text):
    text = "x,y\n" + BODY * 4 + "\n" + "".join(f"Part {i},{i}\n" for i in range(13))
    with pytest.raises(AmbiguousFile, match="ends before row 23") as asked:
        read_text(text)
    assert [len(read_text(text, **answer)) for answer in advised(asked.value)] == [20, 33]
    assert advised(asked.value) == list(asked.value.answers.values())


def test_a_percentage_typed_into_a_workbook(workbook):
    path = workbook(data=[["x", "y"], [1, 0.12], [2, 0.15], [3, "14%"], [5, 0.16]])
    with pytest.raises(AmbiguousFile) as asked:
        ols.read(path)
    data = ols.read(path, **asked.value.answers["14% is 0.14"])
    assert data["y"].tolist() == [0.12, 0.15, 0.14, 0.16]


def test_names_that_stand_over_no_columns(read_text):
    text = "#          depth  temp  error bar\n1 7 10.5 4.2 0.3\n2 5 20.5 3.9 0.2\n"
    with pytest.raises(AmbiguousFile) as asked:
        read_text(text)
    names = [list(read_text(text, **answer)) for answer in asked.value.answers.values()]
    assert names == [
        ["c1", "c2", "depth", "temp", "error bar"],
        ["depth", "temp", "error bar", "c4", "c5"],
        ["c1", "c2", "c3", "c4", "c5"],
    ]
    no_header, rename = advised(asked.value)
    assert read_text(text, **no_header, **rename)["temp"].tolist() == [4.2, 3.9]


@pytest.mark.parametrize(
    ("text", "message", "x"),
    [
        ("y,x\n1,$100\n2,$120\n3,¥15000\n5,$160\n", "row 2 has '¥15000'", [100, 120, 160]),
        ("y,x\n1,4\n2,refused\n3,7\n5,1\n", "row 1 has 'refused'", [4, 7, 1]),
        ("y,x\n1,13 p\n2,14 p\n3,17 e\n5,11 bp\n", "the flag 'p'", [13, 14, 17, 11]),
        ("y,x\n1,13\n2,14.5*\n3,17\n5,11\n", r"the flag '\*'", [13, 14.5, 17, 11]),
        (
            "unit,geo\\TIME\tY \tX \nPC,AT\t1 \t14 p\nPC,BE\t2 \t: c\n"
            "PC,CZ\t3 \t4.2 \nPC,DE\t5 \t2 e\n",
            "the flag 'p'",
            [14, 4.2, 2],
        ),
    ],
)
def test_the_advice_of_regress_leads_to_the_fit(read_text, text, message, x):
    with pytest.raises(ols.DataError, match=message) as error:
        ols.regress(read_text(text), "y", "x")
    fit = ols.regress(read_text(text, **advised(error.value)[0]), "y", "x")
    assert fit.X[:, 1].tolist() == x


@pytest.mark.parametrize("top", [",Title,\n", ",,Title\n", "Sales,Costs,\n", ""])
def test_the_advised_rename_leads_to_the_fit(read_text, top):
    text = top + "y,cost,cost\n1,2,3\n4,5,7\n9,1,1\n3,3,8\n"
    with pytest.raises(ols.DataError, match="more than once") as error:
        ols.regress(read_text(text), "y", "cost")
    fit = ols.regress(read_text(text, **advised(error.value)[0]), "y", ["cost", "cost 2"])
    np.testing.assert_array_equal(fit.X[:, 1:].T, [[2, 5, 1, 3], [3, 7, 1, 8]])


@pytest.mark.parametrize(("cell", "value"), [("-999", np.nan), ("1.200", 1200)])
def test_the_advice_on_a_fit_changes_the_value(read_text, cell, value):
    text = f"y,x\n1,{cell}\n2,4\n4,9\n9,1\n"
    (note,) = ols.regress(read_text(text), "y", "x").sample.notes
    np.testing.assert_equal(read_text(text, **advised(note)[0])["x"].tolist(), [value, 4, 9, 1])


@pytest.mark.parametrize(
    ("bad", "mended"),
    [("3,4,500", '3,"4,500"'), ("3;4500", "3,4500"), ('"3,4500', "3,4500")],
)
def test_a_row_mended_as_advised(read_text, bad, mended):
    text = "x,y\n1,200\n{}\n5,600\n7,100\n"
    with pytest.raises(ols.DataError, match=r"[Rr]ow 3"):
        read_text(text.format(bad))
    assert read_text(text.format(mended))["y"].tolist() == [200, 4500, 600, 100]
