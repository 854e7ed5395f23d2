"""The `assign` and `grade` subcommands. What they need is imported only when one of them runs."""

import argparse
import os
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ols_widgets.errors import DataError

if TYPE_CHECKING:
    from ols_widgets.grading.reports.overview import Overview

MOST_LINES = 40


def add_commands(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    """Add both subcommands, each with a `run` that takes the arguments and gives an exit code."""
    assign = subparsers.add_parser("assign", help="check an assignment and write its release")
    assign.set_defaults(run=_assign)
    assign.add_argument("source", type=Path, help="ps1 to ps5, or the path of your own notebook")
    grade = subparsers.add_parser("grade", help="take in, mark and report on an assignment")
    grade.set_defaults(run=_grade)
    grade.add_argument("assignment", help="the assignment's name, such as ps1")
    grade.add_argument(
        "submissions", type=Path, nargs="?", help="a folder, a zip or a notebook to take in"
    )
    for command in (assign, grade):
        command.add_argument(
            "--course", type=Path, required=True, metavar="DIR", help="the course folder"
        )
        command.add_argument(
            "--timeout",
            type=_seconds,
            metavar="SECONDS",
            help="how long one cell may run (30 at first; remembered)",
        )
    assign.add_argument(
        "--not-handed-out", action="store_true", help="allow new data, as no student has it yet"
    )
    assign.add_argument(
        "--code", type=_code, default="", help="the course code of a release that students have"
    )
    grade.add_argument(
        "--roster",
        type=Path,
        help="Canvas's gradebook export, Moodle's grading worksheet, or a table with "
        "student_id (remembered)",
    )
    grade.add_argument(
        "--column", help="the assignment's number or title in Canvas, or new (remembered)"
    )
    grade.add_argument("--retry", action="store_true", help="run notebooks that had errors again")
    grade.add_argument(
        "--unconfined", action="store_true", help="let students' code reach all that you can"
    )
    decisions = grade.add_argument_group("decisions", "The class page gives each file's CODE.")
    decisions.add_argument(
        "--owner",
        type=_owner,
        action="append",
        default=[],
        metavar="CODE=ID",
        help="say whose a file is",
    )
    for name, meaning in (
        ("--count", "count this attempt, as it is"),
        ("--ignore", "set a file aside"),
    ):
        decisions.add_argument(
            name,
            type=lambda codes: codes.split(","),
            action="extend",
            default=[],
            metavar="CODE",
            help=meaning,
        )


def _seconds(text: str) -> float:
    if not 0 < float(text) <= 3600:
        raise argparse.ArgumentTypeError("give more than 0 and at most 3600 seconds")
    return float(text)


def _code(text: str) -> str:
    if text and not text.replace("-", "").isalnum():
        raise argparse.ArgumentTypeError('give what the set-up cell has in course="..."')
    return text


def _owner(text: str) -> tuple[str, str]:
    code, _, student_id = text.partition("=")
    if student_id.strip() in ("", "ID"):
        raise argparse.ArgumentTypeError(f"put the student's id after the =, as in {code}=s001")
    return code, student_id.strip()


def _require_nbgrader() -> None:
    if find_spec("nbgrader") is None:
        raise DataError(
            'This needs the instructor extra. In the checkout: pip install ".[instructor]"'
        )


def _say(text: str) -> None:
    """Print students' text without terminal codes, or letters that this terminal cannot show."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))


def _assign(arguments: argparse.Namespace) -> int:
    _require_nbgrader()
    from ols_widgets.grading.assign import assign
    from ols_widgets.grading.course import Course

    course = Course(arguments.course)
    options = arguments.timeout, arguments.not_handed_out, arguments.code
    paper, notes = assign(arguments.source, course, *options)
    tests, written = sum(paper.tests.values()), sum(paper.written.values())
    _say(f"{paper.name} has {tests:g} automatic points and {written:g} to mark by hand. Hand out:")
    for name in (f"{paper.name}.ipynb", *paper.files):
        _say(f"  {arguments.course / 'release' / paper.name / name}")
    if paper.private_files:
        _say(f"Kept for the hidden tests, and not released: {', '.join(paper.private_files)}")
    for note in notes:
        _say(note)
    return 0


def _grade(arguments: argparse.Namespace) -> int:
    _require_nbgrader()
    from ols_widgets.grading.course import Course
    from ols_widgets.grading.grade import Instructions, grade

    course, name = Course(arguments.course), arguments.assignment.removesuffix(".ipynb")
    told = Instructions(
        submissions=arguments.submissions,
        roster=arguments.roster,
        owners=dict(arguments.owner),
        count=arguments.count,
        ignore=arguments.ignore,
        column=arguments.column,
        timeout=arguments.timeout,
        retry=arguments.retry,
        confined=not arguments.unconfined,
        command=_command_line(name, course.root, arguments.unconfined),
    )
    try:
        overview = grade(course, name, told)
    except KeyboardInterrupt:
        print("\nInterrupted. Run the same command again to carry on.", file=sys.stderr)
        return 130
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise DataError(
            f"{error.strerror or error}{where}. No mark has been lost, but the reports may be out "
            "of date. Mend that, and run the same command again."
        ) from error
    _report(overview)
    return 0


def _command_line(name: str, course: Path, unconfined: bool) -> str:
    """This command without its one-off parts, as the instructor's shell takes it."""
    script = os.environ.get("OLS_WIDGETS_RUN_PY")
    program = [sys.executable, script] if script else ["ols-widgets"]
    words = [*program, "grade", name, "--course", str(course)]
    if unconfined:
        words.append("--unconfined")
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _report(overview: "Overview") -> None:
    from ols_widgets.grading.standing import ATTENTION, ERRORS

    lines = [f"{one.arrival.path}: {ATTENTION}. {one.reason}" for one in overview.strays]
    for status in (ATTENTION, ERRORS):
        lines += [
            f"{one.id}: {status}. {one.note}" for one in overview.standings if one.status == status
        ]
    for line in lines[:MOST_LINES]:
        _say(line)
    if len(lines) > MOST_LINES:
        _say(f"The class page lists {len(lines) - MOST_LINES} more.")
    for line in (*overview.summary(), *overview.export.notes):
        _say(line)
    for title, command in overview.column_commands():
        _say(f"  {title}: {command}")
    for path in overview.written:
        _say(f"Wrote {path}")
    _say(f"Feedback pages are in {overview.shelf.course.root / 'feedback'}")
