"""Class lists as people save them."""

import openpyxl
import pytest

from ols_widgets.errors import DataError
from ols_widgets.grading.lms.roster import Roster, roster_rows


@pytest.mark.parametrize(
    "content",
    [
        "student_id,name\n007,É\n010,B\n".encode(),
        "Class list\r\n\r\nName;Student ID\r\nÉ;007\r\nB; 010 \r\n;\r\n".encode("cp1252"),
        "ID\tName\n007\tÉ\n010\tB".encode("utf-16"),
        b"id;name\n007;A, B, C, D\n010;E, F, G, H\n",
        b"Student ID\n007\n010\n",
        b"id,name\n007.0,A\n010.0,B\n",
    ],
)
def test_a_roster_keeps_ids_as_text(content, tmp_path):
    (tmp_path / "roster.csv").write_bytes(content)
    assert [student.id for student in Roster(roster_rows(tmp_path / "roster.csv")).students] == [
        "007",
        "010",
    ]


def test_a_roster_from_excel(tmp_path):
    book = openpyxl.Workbook()
    for row in (["student_id", "name"], ["007", "A"], [20270001, "B"]):
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    assert [student.id for student in Roster(roster_rows(tmp_path / "roster.xlsx")).students] == [
        "007",
        "20270001",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,mark\nA,1\n", "no column of ids"),
        ("id\ns1\nS1\n", "twice"),
        ("id,name\n../s1,A\n", "cannot be used"),
        ("id,name\n2.027E+07,A\n", "spreadsheet"),
        ("id,name\ns1,A\n,B\ns3,C\n", "no id for B"),
        ("id,name\n", "no students"),
    ],
)
def test_a_bad_roster_is_explained(text, message, tmp_path):
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    with pytest.raises(DataError, match=message):
        roster_rows(tmp_path / "roster.csv")
