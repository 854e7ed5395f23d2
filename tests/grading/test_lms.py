"""To each LMS and back. The quiz has 6 automatic points and an essay of 4."""

import json
import zipfile

import nbformat
import pandas as pd
import pytest

import ols_widgets as ols
from tests.grading.helpers import mark_by_hand, offered, zipped
from tests.grading.quiz import answers, grade_quiz
from tests.grading.stand_ins import Canvas, Moodle

pytestmark = pytest.mark.usefixtures("quickly")
COMMENT = "**Good**, but:\nsay <why>.\n\n- once\n- $a*b*c$"


def essays(course, **points):
    for student, score in points.items():
        mark_by_hand(course, student, "essay", "quiz", COMMENT, manual_score=score)


def download(tmp_path, files):
    return zipped(tmp_path / "all.zip", {name: one.text() for name, one in files.items()})


@pytest.mark.parametrize("split_names", [False, True])
def test_a_term_with_canvas(course, tmp_path, capsys, split_names):
    canvas = Canvas(5, {"900": ("Essay", 5), "901": ("Quiz 1", 100)}, split_names)
    canvas.grades = {("103", "901"): "EX", ("105", "901"): "7", ("101", "900"): "4"}
    files = {
        canvas.file_name(f"10{i}", late=i == 2): answers(f"s{i}", mean=i != 2) for i in (1, 2, 3)
    }
    files[canvas.file_name("104")] = answers("L4")
    first = download(tmp_path, files).rename(tmp_path / "first.zip")
    rows = grade_quiz(course, first, "--roster", canvas.export(tmp_path / "roster.csv"))
    assert [row["late"] for row in rows.values()] == ["", "yes", "", "", ""]
    assert (course / "grades/quiz.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent_id")

    essays(course, s1=3, s2=4, s3=4)
    canvas.grades["105", "901"] = "9"  # after the export
    grade_quiz(course)
    assert (
        "Final marks: 3. Held back: 1, of which still to mark by hand: 1."
        in capsys.readouterr().out
    )
    canvas.import_grades(course / "grades/quiz-canvas.csv")
    assert canvas.assignments == {"900": ("Essay", 5), "901": ("Quiz 1", 100)}
    assert canvas.grades == {
        ("101", "900"): "4",
        ("101", "901"): "90",
        ("102", "901"): "80",
        ("103", "901"): "EX",
        ("105", "901"): "9",
    }

    grade_quiz(course, download(tmp_path, {canvas.file_name("102"): answers("s2")}))
    grade_quiz(course, first)
    canvas.import_grades(course / "grades/quiz-canvas.csv")
    canvas.reupload(course / "grades/quiz-canvas-feedback.zip")
    assert (canvas.grades["102", "901"], set(canvas.feedback)) == ("100", {"101", "102"})
    nbformat.validate(notebook := json.loads(canvas.feedback["101"]))
    text = "\n".join(cell["source"] for cell in notebook["cells"])
    for expected in (
        "s1. You have 9 of 10",
        "## 2. The sum",
        "total = x.sum()",
        "**Good**, but:  \n",
    ):
        assert expected in text


def test_a_student_can_go_back_to_an_earlier_version_on_canvas(course, tmp_path):
    canvas = Canvas(1, {})
    roster = canvas.export(tmp_path / "roster.csv")
    for mean, points in (True, "6"), (False, "4"), (True, "6"):
        files = download(tmp_path, {canvas.file_name("101"): answers("s1", mean=mean)})
        row = grade_quiz(course, files, "--roster", roster)["s1"]
        assert (row["auto_score"], row["status"]) == (points, "graded")


def test_going_back_on_moodle_is_asked_about_but_a_new_download_is_not(course, tmp_path):
    moodle = Moodle(1)
    roster = moodle.export(tmp_path / "roster.csv")
    days = [(1, True, "graded"), (2, False, "graded"), (1, True, "graded"), (3, False, "graded")]
    for day, mean, status in [*days, (4, True, "needs attention")]:
        entry = zipfile.ZipInfo(moodle.file_name("11"), (2027, 1, day, 0, 0, 0))
        files = download(tmp_path, {entry: answers("p1", mean=mean)})
        (row,) = grade_quiz(course, files, "--roster", roster).values()
        assert row["status"] == status
    assert row["auto_score"] == "4"


def test_an_earlier_canvas_download_that_comes_later_does_not_count(course, tmp_path):
    canvas = Canvas(1, {})
    old, new = ({canvas.file_name("101"): answers("s1", mean=mean)} for mean in (True, False))
    grade_quiz(course, download(tmp_path, new), "--roster", canvas.export(tmp_path / "roster.csv"))
    assert grade_quiz(course, download(tmp_path, old))["s1"]["auto_score"] == "4"


@pytest.mark.parametrize(
    "titles", [("Homework A", "Homework B"), ("Quiz 1: part A", "Quiz 1: part B")]
)
def test_an_unclear_canvas_column_is_asked_about_once(course, tmp_path, titles):
    canvas = Canvas(1, {"900": (titles[0], 5), "901": (titles[1], 20)})
    files = download(tmp_path, {canvas.file_name("101"): answers("s1")})
    grade_quiz(course, files, "--roster", canvas.export(tmp_path / "roster.csv"))
    assert not (course / "grades/quiz-canvas.csv").exists()
    assert offered(course, "quiz") == [
        ("--column", "900"),
        ("--column", "901"),
        ("--column", "new"),
    ]
    grade_quiz(course, "--column", "901")
    essays(course, s1=2)
    grade_quiz(course)
    canvas.import_grades(course / "grades/quiz-canvas.csv")
    assert canvas.grades == {("101", "901"): "16"}
    grade_quiz(course, "--column", "new")
    canvas.import_grades(course / "grades/quiz-canvas.csv")
    assert (canvas.assignments["new"], canvas.grades["101", "new"]) == (("quiz", 10), "8")


def test_canvas_with_anonymous_grading(course, tmp_path):
    files = {
        "anon_aB3xZ_5551_quiz.ipynb": answers("s1"),
        "LATE_anon_12345_5552_q.ipynb": answers("s2"),
    }
    files["nobody_777_5553_quiz.ipynb"] = answers("s3")
    roster = Canvas(3, {}).export(tmp_path / "roster.csv")
    rows = grade_quiz(course, download(tmp_path, files), "--roster", roster)
    assert [(row["auto_score"], row["late"], row["status"]) for row in rows.values()] == [
        ("6", "", "graded"),
        ("6", "yes", "graded"),
        ("", "", "missing"),
        ("", "", "needs attention"),
    ]


@pytest.mark.parametrize("blind", [False, True])
def test_a_term_with_moodle(course, tmp_path, capsys, blind):
    moodle = Moodle(4, blind=blind)
    moodle.comments = {"11": "- see me", "14": "=absent"}
    # The sheet has none of these ids, and the numbers are typed in from each id's own data.
    files = {moodle.file_name(f"1{i}"): answers(f"2027{i}") for i in (1, 2, 3)}
    drawn = ols.assignment(
        "quiz", "20271", pd.DataFrame({"x": range(1, 41)}) ** 2, rows=9, answers={}
    )
    files[moodle.file_name("11")].write("sum_answer", f"total = {drawn.data.x.sum()}")
    rows = grade_quiz(
        course, download(tmp_path, files), "--roster", moodle.export(tmp_path / "r.csv")
    )
    assert [row["status"] for row in rows.values()] == ["graded"] * 3 + ["missing"]
    first, second, third, _ = rows
    essays(course, **{first: 3, second: 4})
    mark_by_hand(course, second, "essay", "quiz", extra_credit=1)
    grade_quiz(course)
    assert f"no grade above its maximum or below 0, so '{second}'" in capsys.readouterr().out
    assert moodle.import_grades(course / "grades/quiz-moodle.csv") == []
    assert (moodle.grades, moodle.comments) == ({"11": 90}, {"11": "- see me", "14": "=absent"})
    moodle.upload_feedback(course / "grades/quiz-moodle-feedback.zip")
    assert set(moodle.feedback) == {"11", "12"}
    comment = "<strong>Good</strong>, but:<br />\nsay &lt;why&gt;.</p>\n<ul>\n<li>once"
    assert comment in moodle.feedback["11"]
    assert "$a*b*c$" in moodle.feedback["11"]

    essays(course, **{first: 2, third: 1})
    grade_quiz(course)
    assert 'tick "Allow updating records' in capsys.readouterr().out
    assert moodle.import_grades(course / "grades/quiz-moodle.csv") == ["11"]
    assert moodle.import_grades(course / "grades/quiz-moodle.csv", ignore_modified=True) == []
    assert moodle.grades == {"11": 80, "13": 70}


def test_two_senders_with_one_id_are_both_flagged(course, tmp_path):
    moodle = Moodle(3, blind=True)
    files = {
        moodle.file_name(n): answers(id) for n, id in (("11", "a1"), ("12", "a1"), ("13", "a3"))
    }
    rows = grade_quiz(
        course, download(tmp_path, files), "--roster", moodle.export(tmp_path / "r.csv")
    )
    assert [row["status"] for row in rows.values()] == ["needs attention"] * 2 + ["graded"]


def test_a_moodle_scale_is_explained(course, tmp_path, capsys):
    moodle = Moodle(1, scale=True)
    files = download(tmp_path, {moodle.file_name("11"): answers("p1")})
    grade_quiz(course, files, "--roster", moodle.export(tmp_path / "r.csv"))
    assert "graded on a Scale" in capsys.readouterr().out
    assert not (course / "grades/quiz-moodle.csv").exists()


@pytest.mark.parametrize("groups", [["Team A", "Team B", "Team A"], None])
def test_a_groups_number_is_not_a_participants(course, tmp_path, groups):
    moodle = Moodle(3, groups=groups)
    files = download(tmp_path, {"Team A_12_assignsubmission_file/quiz.ipynb": answers("p3")})
    rows = grade_quiz(course, files, "--roster", moodle.export(tmp_path / "r.csv"))
    statuses = [row["status"] for row in rows.values()]
    if not groups:
        assert statuses == ["missing"] * 3 + ["needs attention"]
        return
    assert statuses == ["graded", "missing", "graded"]
    essays(course, **{"p1@example.org": 1, "p3@example.org": 2})
    grade_quiz(course)
    moodle.upload_feedback(course / "grades/quiz-moodle-feedback.zip")
    moodle.import_grades(course / "grades/quiz-moodle.csv")
    assert (moodle.grades, set(moodle.feedback)) == ({"11": 70, "13": 80}, {"11", "13"})


def test_a_decision_holds_in_the_next_download(course, tmp_path):
    moodle = Moodle(2)
    roster = moodle.export(tmp_path / "r.csv")
    for day in (1, 2):
        entry = zipfile.ZipInfo(moodle.file_name("11"), (2027, 1, day, 0, 0, 0))
        rows = grade_quiz(course, download(tmp_path, {entry: answers("p2")}), "--roster", roster)
        if day == 1:
            option, whose = offered(course, "quiz")[-1]
            rows = grade_quiz(course, option, whose.replace("ID", "p2"))
        assert [row["status"] for row in rows.values()] == ["missing", "graded"]
