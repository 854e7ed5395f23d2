"""The `assign` and `grade` subcommands. nbgrader is imported only when one of them runs."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

from ols_widgets.errors import DataError

TIMEOUT = 30


def add_commands(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    """Add both subcommands, each with a `run` that takes the arguments and gives an exit code."""
    assign = subparsers.add_parser("assign", help="check an assignment and write its release")
    assign.add_argument("source", type=Path, help="the notebook with the solutions")
    assign.set_defaults(run=_assign)
    grade = subparsers.add_parser("grade", help="mark the notebooks that were handed in")
    grade.add_argument("assignment", help="the assignment's name, such as ps1")
    grade.add_argument(
        "submissions", type=Path, help="a folder of ID.ipynb files, or a Canvas or Moodle zip"
    )
    grade.add_argument(
        "--roster",
        type=Path,
        help="Canvas's gradebook export, Moodle's grading worksheet, or a table with student_id",
    )
    grade.add_argument(
        "--unconfined", action="store_true", help="let students' code reach all that you can"
    )
    grade.set_defaults(run=_grade)
    for command in (assign, grade):
        command.add_argument(
            "--course", type=Path, required=True, metavar="DIR", help="the course folder"
        )
        command.add_argument(
            "--timeout",
            type=_seconds,
            default=TIMEOUT,
            metavar="SECONDS",
            help="how long one cell may run (default: %(default)s)",
        )


def _seconds(text: str) -> float:
    if not 0 < float(text) <= 3600:
        raise argparse.ArgumentTypeError("give more than 0 and at most 3600 seconds")
    return float(text)


def _require_nbgrader() -> None:
    if find_spec("nbgrader") is None:
        raise DataError('This needs the instructor extra: pip install "ols-widgets[instructor]"')


def _printable(text: str) -> str:
    """A student's text without terminal codes, or letters that this terminal cannot show."""
    text = "".join(letter if letter.isprintable() else "?" for letter in text)
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "replace").decode(encoding)


def _assign(arguments: argparse.Namespace) -> int:
    _require_nbgrader()
    from ols_widgets.grading.assign import assign

    paper = assign(arguments.source, arguments.course, arguments.timeout)
    tests, written = (sum(paper.points(role).values()) for role in ("test", "written"))
    print(f"{paper.name} has {tests:g} automatic points and {written:g} to mark by hand. Hand out:")
    for name in (f"{paper.name}.ipynb", *paper.files):
        print(f"  {arguments.course / 'release' / paper.name / name}")
    return 0


def _grade(arguments: argparse.Namespace) -> int:
    _require_nbgrader()
    from ols_widgets.grading.course import Course
    from ols_widgets.grading.grade import grade
    from ols_widgets.grading.paper import GRADED
    from ols_widgets.grading.reports.pages import summary

    course = Course(arguments.course, arguments.assignment.removesuffix(".ipynb"))
    try:
        standings = grade(
            course,
            arguments.submissions,
            arguments.roster,
            float(arguments.timeout),
            confined=not arguments.unconfined,
        )
    except KeyboardInterrupt:
        print("Interrupted. Run the same command again to carry on.", file=sys.stderr)
        return 130
    for result in (standing.result for standing in standings):
        if result.status != GRADED:
            line = f"{result.student_id}: {result.status}. {result.notes[0]}"
            print(_printable(line))
    print(summary(standings))
    for ending in (".csv", "-canvas.csv", "-moodle.csv", ".html"):
        if course.grades(ending).exists():
            print(f"Wrote {course.grades(ending)}")
    print(f"Feedback pages are in {course.root / 'feedback'}")
    return 0
