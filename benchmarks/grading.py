"""`ols-widgets grade` beside stock `nbgrader autograde`, on the same notebooks.

python -m benchmarks.grading [--students 200] [--scale-to 2000]
"""

import argparse
import csv
import os
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import closing
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook

from benchmarks.timing import duration, header, row, times
from ols_widgets.grading.course import Course, Shelf
from tests.assignments import students as simulated
from tests.assignments.students import ps1, questions

# Honest work on ps1, right and wrong: each student makes one of these changes to right answers.
CHANGES = (
    ("", ""),
    ("xtx_inv = inv(xtx)", "xtx_inv = 1 / xtx"),
    ("b = xtx_inv @ xty", "b = np.linalg.lstsq(X, y)[0].tolist()"),
    ("-2 * X.T @ misses", "-X.T @ misses"),
    ("total = ", "total = undefined + "),
    ("e_of(X, y), inv", "y - np.polyval(np.polyfit(X[:, 1], y, 1), X[:, 1]), inv"),
    ('choice = "', 'choice = "a" or "'),
)


def timed(program: str, *arguments: object, folder: Path) -> float:
    """Run one of this environment's programs in `folder`, and give the seconds that it took."""
    scripts = sysconfig.get_path("scripts")
    environment = os.environ | {"PATH": os.pathsep.join([scripts, os.environ["PATH"]])}
    command = [str(Path(scripts, program)), *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
    if done.returncode:
        sys.exit(f"{program} failed:\n{done.stderr.decode(errors='replace')[-2000:]}")
    return time.perf_counter() - start


def hand_in(course: Path, students: int) -> None:
    """Fill `course/submitted` with the release as each student would have completed it."""
    paper = Shelf(Course(course), "ps1").current_paper()
    for number in range(students):
        student_id = f"s{number:04}"
        notebook = nbformat.read(course / "release/ps1/ps1.ipynb", 4)
        worked = simulated.notebook(paper, student_id, ps1(questions(paper, student_id)[0]))
        answers = {cell.name: cell.source for cell in worked if cell.name.endswith("_answer")}
        for cell in notebook.cells:
            if answer := answers.get(cell.metadata.get("nbgrader", {}).get("grade_id")):
                cell.source = answer.replace(*CHANGES[number % len(CHANGES)])
            cell.source = cell.source.replace("your-id", student_id)
        (course / "submitted" / student_id / "ps1").mkdir(parents=True)
        nbformat.write(notebook, course / "submitted" / student_id / "ps1" / "ps1.ipynb")


def ours(released: Path, students: int) -> tuple[float, float, dict[str, float]]:
    """The seconds for the first run and for the same command again, and the marks."""
    course = shutil.copytree(released, released.with_name(f"ours-{students}"))
    hand_in(course, students)
    (course / "submitted").rename(course / "handed-in")
    roster = ["Student,ID,SIS User ID,Section"]
    roster += [f"Student {number},{number + 1},s{number:04},One" for number in range(students)]
    (course / "roster.csv").write_text("\n".join(roster), encoding="utf-8")
    command = [
        "ols-widgets",
        "grade",
        "ps1",
        "handed-in",
        "--course",
        ".",
        "--roster",
        "roster.csv",
    ]
    seconds = timed(*command, folder=course)
    with closing(sqlite3.connect(course / "gradebook.db")) as book, book:  # Every essay is marked.
        book.execute("UPDATE grade SET manual_score = 3 WHERE auto_score IS NULL")
    timed(*command, folder=course)
    again = timed(*command, folder=course)
    with (course / "grades" / "ps1.csv").open(encoding="utf-8-sig") as table:
        return (
            seconds,
            again,
            {line["student_id"]: float(line["auto_score"]) for line in csv.DictReader(table)},
        )


def stock(released: Path, students: int) -> tuple[float, dict[str, float]]:
    course = shutil.copytree(released, released.with_name("stock"))
    hand_in(course, students)
    (course / "nbgrader_config.py").unlink()  # which would refuse
    seconds = timed("nbgrader", "autograde", "ps1", folder=course)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        entries = book.assignment_submissions("ps1")
        return seconds, {entry.student_id: entry.code_score for entry in entries}


def main(students: int = 200, scale_to: int = 2000) -> None:
    """Print the times, their ratio, and how many students got the same marks from both."""
    with tempfile.TemporaryDirectory() as scratch:
        released = Path(scratch, "released")
        timed("ols-widgets", "assign", "ps1", "--course", released, folder=Path(scratch))
        seconds, again, marks = ours(released, students)
        peer, peer_marks = stock(released, students)
        same = sum(abs(marks[student] - mark) < 0.01 for student, mark in peer_marks.items())
        header(
            "Notebooks",
            "`ols-widgets grade`",
            "Again",
            "`nbgrader autograde`",
            "Ratio",
            "Same marks",
        )
        agreed = f"{same} of {students}"
        row(
            students,
            duration(seconds),
            duration(again),
            duration(peer),
            times(peer / seconds),
            agreed,
        )
        if scale_to > students:
            seconds, again, _ = ours(released, scale_to)
            row(scale_to, duration(seconds), duration(again), "", "", "")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time grading beside nbgrader.")
    parser.add_argument("--students", type=int, default=200, help="the size of the class")
    parser.add_argument("--scale-to", type=int, default=2000, help="a larger class, for ours alone")
    main(**vars(parser.parse_args()))
