"""Whose a file is, in the layouts that people hand in."""

import io

import pytest

from ols_widgets.errors import DataError
from tests.grading.helpers import Notebook, offered, zipped
from tests.grading.quiz import answers, grade_quiz

pytestmark = pytest.mark.usefixtures("quickly")
NAMES = [
    "quiz_final.ipynb",
    "homework1.ipynb",
    "Copy of quiz.ipynb",
    "Untitled3.ipynb",
    "my regression notes.ipynb",
    "quiz v2 final.ipynb",
    "{id}/week1/quiz.ipynb",
    "submission_778/quiz.ipynb",
    "section2/quiz (1).ipynb",
    "anon_aB3xZ_5551_quiz.ipynb",
    "quiz_2027_01_15_final.ipynb",
    "Some One_55_assignsubmission_file/quiz.ipynb",
    "{id}.ipynb.json",
]


@pytest.fixture
def roster(tmp_path):
    (tmp_path / "roster.csv").write_text("student_id\ns1\ns2\n", encoding="utf-8")
    return "--roster", tmp_path / "roster.csv"


def statuses(rows):
    return {student: row["status"] for student, row in rows.items()}


@pytest.mark.parametrize("has_roster", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_a_typed_id_is_enough(course, tmp_path, roster, name, has_roster):
    answers("s1").save(tmp_path / "in" / name.format(id="s1"))
    answers().save(tmp_path / "in" / "s2/week1/quiz.ipynb")
    rows = grade_quiz(course, tmp_path / "in", *roster * has_roster)
    assert statuses(rows) == {"s1": "graded", "s2": "graded"}


def test_a_students_zip_is_opened_and_a_bad_one_stops_nobody(course, tmp_path, roster, monkeypatch):
    monkeypatch.setattr("ols_widgets.grading.submissions.LARGEST_OWN_ZIP", 50_000)
    files = {
        "s1.zip": zipped(
            io.BytesIO(), {"work/quiz.ipynb": answers().text(), "x.csv": "1"}
        ).getvalue(),
        "s2.zip": zipped(io.BytesIO(), {"quiz.ipynb": " " * 60_000}).getvalue(),
        "s3.zip": b"PK",
        "../../s4.ipynb": answers("s2").text(),
        "__MACOSX/._s1.zip": "",
    }
    rows = grade_quiz(course, zipped(tmp_path / "all.zip", files))
    assert (rows["s1"]["auto_score"], rows["s1"]["status"]) == ("6", "graded")
    for student, words in ("s2", "over the limit"), ("s3", "not an intact zip"), ("s4", "outside"):
        assert words in rows[student]["note"]
    assert not list(course.parents[1].rglob("s4.ipynb"))


def test_a_huge_or_broken_zip_is_refused(course, tmp_path, monkeypatch):
    path = zipped(tmp_path / "all.zip", {"s001.ipynb": " " * 100_000})
    monkeypatch.setattr("ols_widgets.grading.submissions.LARGEST_ZIP", 50_000)
    with pytest.raises(DataError, match="over the limit"):
        grade_quiz(course, path)
    path.write_bytes(b"PK\x03\x04")
    with pytest.raises(DataError, match="intact zip"):
        grade_quiz(course, path)


def test_another_assignments_download_is_not_taken_in(course, tmp_path):
    for student in ("s1", "s2", "s3"):
        Notebook.solved(course, student).save(tmp_path / f"{student}.ipynb")
    with pytest.raises(DataError, match="another assignment: ps1"):
        grade_quiz(course, tmp_path)
    assert grade_quiz(course) == {}


@pytest.mark.parametrize("student", ["con", "nul", "com1", "aux.b"])
def test_an_id_that_windows_reserves_is_no_folders_name(course, tmp_path, student):
    rows = grade_quiz(course, answers(student).save(tmp_path / "quiz.ipynb"))
    assert rows[student]["auto_score"] == "6"
    assert [
        path for path in course.rglob("*") if path.name.split(".")[0] == student[:4].strip(".")
    ] == []


def test_strays_stay_until_the_class_pages_commands_settle_them(course, tmp_path, roster):
    answers().save(tmp_path / "in" / "a.ipynb")
    answers("s9").save(tmp_path / "in" / "b.ipynb")
    answers(essay="Mine.").save(tmp_path / "in" / "c.ipynb")
    grade_quiz(course, tmp_path / "in", *roster)
    rows = grade_quiz(course, answers("s2").save(tmp_path / "s2.ipynb"))
    assert statuses(rows) == {"s1": "missing", "s2": "graded"} | dict.fromkeys(
        "abc", "needs attention"
    )

    (_, whose), _, _, ignore, *_ = offered(course, "quiz")
    with pytest.raises(DataError, match="s7 is not on the roster"):
        grade_quiz(course, "--owner", whose.replace("ID", "s7"))
    with pytest.raises(DataError, match="No file has the code"):
        grade_quiz(course, "--count", "abc")
    grade_quiz(course, "--owner", whose.replace("ID", "S1"), *ignore)
    (tmp_path / "in" / "c.ipynb").rename(tmp_path / "in" / "s2_final.ipynb")
    assert statuses(grade_quiz(course, tmp_path / "in")) == {"s1": "graded", "s2": "graded"}


def test_nbgraders_submitted_folder_can_be_graded_where_it_is(course):
    for student in ("s1", "s2"):
        answers().save(course / "submitted" / student / "quiz" / "quiz.ipynb")
    assert list(grade_quiz(course, course / "submitted")) == ["s1", "s2"]
    new = answers(mean=False).save(course / "submitted/s2/quiz/quiz.ipynb")
    rows = grade_quiz(course, course / "submitted")
    assert [row["auto_score"] for row in rows.values()] == ["6", "4"]
    assert new.read_text(encoding="utf-8") == answers(mean=False).text()
