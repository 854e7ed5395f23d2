"""Grading again: resubmissions, corrections, marks by hand, interruptions and older folders."""

import errno
import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from ols_widgets.errors import DataError
from ols_widgets.grading.course import Course
from tests.grading import quiz
from tests.grading.helpers import (
    UNCONFINED,
    code,
    command,
    grade,
    mark_by_hand,
    markdown,
    offered,
    read_csv,
)
from tests.grading.quiz import answers, grade_quiz
from tests.grading.stand_ins import Canvas


def by_hand(course, student, cell, points, **more):
    mark_by_hand(course, student, cell, "quiz", manual_score=points, **more)


def exported(course):
    return {
        row["SIS User ID"]: row["quiz"] for row in read_csv(course / "grades/quiz-canvas.csv")[1:]
    }


def reports(course):
    paths = [*course.glob("grades/*"), *course.glob("feedback/*/*/*")]
    return {path.relative_to(course): path.read_bytes() for path in paths}


@pytest.fixture
def first_pass(course, tmp_path, quickly):
    """s1 has 4 of 6 and s2 has 6, and each has 3 for the essay. s3 has handed in nothing."""
    answers("s1", mean=False).save(tmp_path / "in" / "s1.ipynb")
    answers("s2").save(tmp_path / "in" / "s2.ipynb")
    grade_quiz(course, tmp_path / "in", "--roster", Canvas(3, {}).export(tmp_path / "roster.csv"))
    for student in ("s1", "s2"):
        by_hand(course, student, "essay", 3, comment="Fair.")
    grade_quiz(course)
    assert exported(course) == {"s1": "7", "s2": "9"}
    return tmp_path / "in"


def test_a_file_seen_before_never_displaces_a_later_attempt(course, first_pass, tmp_path):
    grade_quiz(course, answers("s1").save(tmp_path / "again.ipynb"))
    after = reports(course)
    shutil.copy(first_pass / "s1.ipynb", first_pass / "s1 (1).ipynb")
    for source in (first_pass, first_pass / "s1.ipynb", course / "submitted"):
        assert grade_quiz(course, source)["s1"]["total"] == "9"
        assert reports(course) == after
    (count_first,) = offered(course, "quiz")
    assert grade_quiz(course, *count_first)["s1"]["total"] == "7"
    assert grade_quiz(course, first_pass)["s1"]["status"] == "graded"
    row = grade_quiz(course, answers("s1", total=False).save(tmp_path / "s1.ipynb"))["s1"]
    assert (row["total"], row["status"]) == ("7", "needs attention")


@pytest.mark.parametrize("change", [{"mean": False}, {"essay": "A draft."}])
def test_an_older_file_that_comes_late_is_asked_about(course, first_pass, tmp_path, change):
    draft = answers("s2", **change).save(tmp_path / "draft.ipynb")
    os.utime(draft, (time.time() - 3600,) * 2)
    row = grade_quiz(course, draft)["s2"]
    assert (row["total"], row["status"]) == ("9", "needs attention")


def test_everyone_is_marked_on_the_current_source(course, first_pass, tmp_path, capsys):
    grade_quiz(course, answers("s3").save(tmp_path / "late.ipynb"))
    command("assign", quiz.source(1, 2).save(tmp_path / "quiz.ipynb"), "--course", course)
    assert "now out of 2, not 4" in capsys.readouterr().out
    rows = grade_quiz(course, first_pass)
    assert [row["auto_score"] for row in rows.values()] == ["1", "3", "3"]
    assert "You gave 3 for “3. Why?”, which is out of 2" in rows["s2"]["note"]
    assert exported(course) == {}
    by_hand(course, "s2", "essay", 2)
    grade_quiz(course)
    assert exported(course) == {"s2": "5"}


def test_a_mark_by_hand_belongs_to_its_answer(course, first_pass, tmp_path):
    by_hand(course, "s1", "mean", 1)
    by_hand(course, "s1", "sum", 3)
    grade_quiz(course, answers("s1", essay="Better.").save(tmp_path / "s1.ipynb"))
    row = grade_quiz(course, first_pass)["s1"]
    assert [row[cell] for cell in ("mean", "sum", "essay", "comments")] == ["2", "3", "", ""]
    assert (row["status"], exported(course)) == ("needs attention", {"s2": "9"})
    assert "earlier answer to “1. The mean” 1." in row["note"]
    assert 'earlier answer to “3. Why?” 3 and the comment "Fair."' in row["note"]
    by_hand(course, "s1", "mean", None)
    by_hand(course, "s1", "essay", 4)
    assert grade_quiz(course)["s1"]["total"] == exported(course)["s1"] == "9"
    row = grade_quiz(course, *offered(course, "quiz")[0])["s1"]
    assert [row[cell] for cell in ("mean", "sum", "essay", "comments")] == ["1", "3", "3", "Fair."]


@pytest.mark.parametrize(
    ("offset", "replaces", "cell"),
    [(1, 0, markdown("{}")), (1, 0, code("# {}")), (-1, 1, markdown("## 3. Why?\n{}"))],
    ids=["below", "as a comment", "in the question"],
)
def test_an_essay_in_the_wrong_place_is_an_answer_too(
    course, tmp_path, quickly, offset, replaces, cell
):
    for text, essay in ("First.", "3"), ("Second.", ""):
        notebook = answers("s1", essay="YOUR ANSWER HERE")
        place = notebook.place("essay") + offset
        notebook.cells[place : place + replaces] = [cell | {"source": cell["source"].format(text)}]
        grade_quiz(course, notebook.save(tmp_path / "s1.ipynb"))
        if essay:
            by_hand(course, "s1", "essay", 3)
        assert grade_quiz(course)["s1"]["essay"] == essay
        assert text in (course / "feedback/s1/quiz/quiz.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("has_metadata", [True, False])
def test_a_corrected_read_only_cell_runs_once(course, tmp_path, quickly, has_metadata):
    def with_units(notebook, text):
        notebook.cells.insert(3, code(f"# Units\n{text}\nx.name", grade_id="units", locked=True))
        return notebook

    source = with_units(quiz.source(), "x = x / 100").save(tmp_path / "new" / "quiz.ipynb")
    command("assign", source, "--course", course)
    handed_in = with_units(answers("s1"), "x = x / 10")
    grade_quiz(
        course, (handed_in if has_metadata else handed_in.stripped()).save(tmp_path / "s1.ipynb")
    )
    assert grade_quiz(course)["s1"]["auto_score"] == "6"
    assert "x / 10" not in (course / "feedback/s1/quiz/quiz.html").read_text(encoding="utf-8")


def test_a_later_file_that_cannot_be_marked_leaves_the_marks(course, first_pass, tmp_path):
    (tmp_path / "s1.pdf").write_bytes(b"%PDF")
    row = grade_quiz(course, tmp_path / "s1.pdf")["s1"]
    assert (row["total"], row["status"]) == ("7", "needs attention")
    assert (course / "feedback/s1/quiz/quiz.html").exists()
    assert b"%PDF" in [path.read_bytes() for path in course.glob("ledger/quiz/files/*.pdf")]
    assert grade_quiz(course, *offered(course, "quiz")[-1])["s1"]["status"] == "graded"


def test_marks_follow_a_student_whose_id_changes(course, tmp_path, quickly):
    roster = tmp_path / "roster.csv"
    roster.write_text("student_id,login\n,l1\ns2,l2\n", encoding="utf-8")
    grade_quiz(course, answers("l1").save(tmp_path / "quiz.ipynb"), "--roster", roster)
    by_hand(course, "l1", "essay", 3)
    for text, expected in (
        ("s1,l1\n", {"s1": "9"}),
        ("", {"quiz.ipynb": ""}),
        ("t1,l1\n", {"t1": "9"}),
    ):
        roster.write_text(f"student_id,login\n{text}s2,l2\n", encoding="utf-8")
        rows = grade_quiz(course, "--roster", roster)
        assert {student: row["total"] for student, row in rows.items()} == expected | {"s2": ""}
    assert [path.name for path in course.glob("feedback/*")] == ["t1"]


def test_the_roster_serves_the_next_assignment(course, first_pass):
    assert list(grade(course)) == ["s1", "s2", "s3"]


def test_all_but_the_ledger_and_the_gradebook_can_be_made_again(course, first_pass):
    before = reports(course)
    for folder in ("autograded", "submitted", "feedback", "grades", "ledger/quiz/cache"):
        shutil.rmtree(course / folder)
    shutil.rmtree(first_pass)
    grade_quiz(course)
    assert reports(course) == before


def test_a_second_command_is_told_to_wait(course):
    with Course(course).locked(), pytest.raises(DataError, match="Another ols-widgets command"):
        grade_quiz(course)


def test_a_full_disk_is_named_and_loses_nothing(course, first_pass, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    late = answers("s3").save(tmp_path / "s3.ipynb")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", full)
        with pytest.raises(DataError, match=r"No space left.*No mark has been lost"):
            grade_quiz(course, late)
    assert [row["total"] for row in grade_quiz(course, late).values()] == ["7", "9", "6"]
    assert not list(course.rglob("*.part"))


def start(course, tmp_path):
    """A real command on eight slow notebooks, once it has marked its first."""
    for i in range(8):
        notebook = answers(f"s{i}").extend("sum_answer", "import time\ntime.sleep(0.2)")
        notebook.save(tmp_path / "in" / f"s{i}.ipynb")
    words = ["-m", "ols_widgets.cli", "grade", "quiz", tmp_path / "in", "--course", course]
    process = psutil.Popen([sys.executable, *map(str, words), *UNCONFINED], stderr=subprocess.PIPE)
    while process.poll() is None and not list(course.glob("ledger/quiz/cache/result-*")):
        time.sleep(0.02)
    return process


@pytest.mark.parametrize("victim", ["a worker", "its launcher"])
def test_grading_goes_on_if_one_of_its_processes_is_killed(course, tmp_path, victim):
    process = start(course, tmp_path)
    worker = next(child for child in process.children() if child.children())
    (worker if victim == "a worker" else worker.children()[0]).kill()
    progress = process.communicate(timeout=120)[1].decode().splitlines()
    assert (process.returncode, progress[-1]) == (0, f"Marking [{'#' * 30}] 8/8")
    rows = read_csv(course / "grades/quiz.csv")
    assert [(row["auto_score"], row["status"]) for row in rows] == [("6", "graded")] * 8


def test_a_killed_command_leaves_no_process_and_carries_on(course, tmp_path, capsys):
    process = start(course, tmp_path)
    helpers = process.children(recursive=True)
    process.kill()
    process.communicate(timeout=60)  # which ends once none of them holds its stderr
    assert helpers
    done = len(list(course.glob("ledger/quiz/cache/result-*")))
    assert [row["auto_score"] for row in grade_quiz(course).values()] == ["6"] * 8
    assert capsys.readouterr().err.endswith(f" {8 - done}/{8 - done}\n")


def test_a_rerun_loads_neither_nbgrader_nor_pandas(course, first_pass):
    words = ["grade", "quiz", str(first_pass), "--course", str(course), *UNCONFINED]
    script = f"import sys, ols_widgets.cli as c; c.main({words}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "Wrote" in loaded
    assert not {"nbgrader", "pandas", "sqlalchemy"} & set(loaded)


@pytest.fixture
def format_1(assigned, tmp_path, quickly):
    """The quiz as commit 08e2851 left it, with a Canvas roster. Each essay has 3 and a comment.

    s1's mean is overruled from 0 to 1; s2 typed a login, and has 0.5 of extra credit; s3 sent a
    new essay after marking; s4 then sent a PDF; s5 sent nothing.
    """
    with zipfile.ZipFile(Path(__file__).with_name("course-format-1.zip")) as archive:
        archive.extractall(tmp_path / "old")
    return tmp_path / "old"


def test_a_format_1_folder_migrates_whole(format_1, tmp_path):
    old = {row["student_id"]: row for row in read_csv(format_1 / "grades/quiz.csv")}
    release = (format_1 / "release/quiz/quiz.ipynb").read_bytes()
    rows = grade_quiz(format_1)
    for student in ("s1", "s2", "s5"):
        assert old[student].items() <= rows[student].items()
    assert [old["s1"]["total"], old["s2"]["total"], old["s1"]["comments"]] == [
        "8",
        "9.5",
        "For s1.",
    ]
    assert '“3. Why?” 3 and the comment "For s3."' in rows["s3"]["note"]
    assert (rows["s4"]["total"], rows["s4"]["status"]) == ("9", "needs attention")
    assert exported(format_1) == {"s1": "8", "s2": "9.5"}
    assert (format_1 / "release/quiz/quiz.ipynb").read_bytes() == release

    row = grade_quiz(format_1, answers("s1", mean=False, total=False).save(tmp_path / "s1.ipynb"))[
        "s1"
    ]
    assert (row["mean"], row["sum"], row["essay"], row["comments"]) == ("1", "0", "3", "For s1.")


@pytest.mark.parametrize("change", ["edited", "deleted"])
def test_a_format_1_source_that_was_changed_must_be_assigned(format_1, tmp_path, change):
    source = format_1 / "source/quiz/quiz.ipynb"
    quiz.source(sum_points=1).save(source) if change == "edited" else source.unlink()
    with pytest.raises(DataError, match="Run `ols-widgets assign`"):
        grade_quiz(format_1)
    command("assign", quiz.source().save(tmp_path / "quiz.ipynb"), "--course", format_1)
    assert grade_quiz(format_1)["s1"]["total"] == "8"
