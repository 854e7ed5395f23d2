"""Zips and rosters in, import files out."""

import zipfile

import openpyxl
import pytest

from ols_widgets.errors import DataError
from ols_widgets.grading.lms.roster import Roster
from tests.grading.helpers import Notebook, grade, read_csv

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,PS 1 (901),Quiz (902),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,48.00,5.00,(read only)
"A, Student",101,0001,la,One,,4,80
"=HYPERLINK(1), B",102,0002,lb,One,,3,60
"C, Student",103,0003,lc,Two,,5,100
"D, Student",104,0004,ld,Two,7,5,100
"Student, Test",999,,abc,One,,,
"""
MOODLE = """\ufeff\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Last modified (grade)"
"Participant 11","Student A",a@example.org,Submitted,,120.00,-
"Participant 12","Student A",b@example.org,Submitted,,120.00,-
"Participant 13","Student Ç",c@example.org,"No submission",,120.00,-
"""


def download(folder, roster, files):
    with zipfile.ZipFile(folder / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    (folder / "roster.csv").write_text(roster, encoding="utf-8")
    return folder / "all.zip", "--roster", folder / "roster.csv"


def test_canvas(course, tmp_path):
    files = {
        "astudent_101_5551_ps1.ipynb": Notebook.solved(course, "0001").text(),
        "astudent_101_5552_ps1.pdf": "",
        "b_LATE_102_5553_ps1 (1)-2.ipynb": Notebook.solved(course, "LB")
        .delete("rank_answer")
        .text(),
        "cstudent_103_5554_ps1.ipynb": "{",
        "stranger_777_5555_ps1.ipynb": Notebook.solved(course, "0004").text(),
        "../../0004.ipynb": Notebook.solved(course, "0004").text(),
        "__MACOSX/._astudent_101_5551_ps1.ipynb": "",
    }
    rows = grade(course, *download(tmp_path, CANVAS, files))
    assert [(row["auto_score"], row["status"]) for row in rows.values()][:3] == [
        ("20", "graded"),
        ("18", "graded"),
        ("", "needs attention"),
    ]
    assert rows["0002"]["name"] == "'=HYPERLINK(1), B"
    assert "outside the folder" in rows["0004"]["note"]
    assert "not on the roster" in rows["stranger_777_5555_ps1.ipynb"]["note"]
    assert not list(course.parents[1].rglob("0004.ipynb"))
    assert (course / "grades/ps1-canvas.csv").read_text(encoding="utf-8").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,PS 1 (901)",
        "Points Possible,,,,,48",
        '"A, Student",101,0001,la,One,40',
        '"\'=HYPERLINK(1), B",102,0002,lb,One,36',
        '"C, Student",103,0003,lc,Two,',
        '"D, Student",104,0004,ld,Two,7',
    ]


def test_moodle_with_and_without_folders(course, tmp_path):
    files = {
        "Student A_11_assignsubmission_file/ps1.ipynb": Notebook.solved(course, "a").text(),
        "Student A_12_assignsubmission_file_x.ipynb": Notebook.solved(course)
        .delete("rank_answer")
        .text(),
    }
    rows = grade(course, *download(tmp_path, MOODLE, files))
    assert [row["status"] for row in rows.values()] == ["graded", "graded", "missing"]
    sheet = read_csv(course / "grades/ps1-moodle.csv")
    assert [(row["Identifier"], row["Grade"], row["Last modified (grade)"]) for row in sheet] == [
        ("Participant 11", "100", "-"),
        ("Participant 12", "90", "-"),
        ("Participant 13", "", "-"),
    ]
    assert "--roster" in list(grade(course, tmp_path / "all.zip").values())[-1]["note"]


def test_a_plain_roster_flags_strangers_and_lists_the_missing(course, tmp_path):
    files = {f"class/{name}.ipynb": Notebook.solved(course).text() for name in ("S1_final", "s9")}
    rows = grade(course, *download(tmp_path, "student_id\ns1\ns2\n", files))
    statuses = {name: row["status"] for name, row in rows.items()}
    assert statuses == {"s1": "graded", "s2": "missing", "s9": "needs attention"}


def test_a_huge_or_broken_zip_is_refused(course, tmp_path, monkeypatch):
    arguments = download(tmp_path, CANVAS, {"s001.ipynb": " " * 100_000})
    monkeypatch.setattr("ols_widgets.grading.submissions.LARGEST_ZIP", 50_000)
    with pytest.raises(DataError, match="over the limit"):
        grade(course, *arguments)
    arguments[0].write_bytes(b"PK\x03\x04")
    with pytest.raises(DataError, match="intact zip"):
        grade(course, *arguments)


@pytest.mark.parametrize(
    "content",
    [
        "student_id,name\n007,É\n010,B\n".encode(),
        "Class list\r\n\r\nName;Student ID\r\nÉ;007\r\nB; 010 \r\n;\r\n".encode("cp1252"),
        "ID\tName\n007\tÉ\n010\tB".encode("utf-16"),
        b"Student ID\n007\n010\n",
        b"id,name\n007.0,A\n010.0,B\n",
    ],
)
def test_a_roster_keeps_ids_as_text(content, tmp_path):
    (tmp_path / "roster.csv").write_bytes(content)
    assert [student.id for student in Roster(tmp_path / "roster.csv").students] == ["007", "010"]


def test_a_roster_from_excel(tmp_path):
    book = openpyxl.Workbook()
    for row in (["student_id", "name"], ["007", "A"], [20270001, "B"]):
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    assert [student.id for student in Roster(tmp_path / "roster.xlsx").students] == [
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
        Roster(tmp_path / "roster.csv")
