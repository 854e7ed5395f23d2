"""`ols-widgets assign`: check a source notebook, and release it."""

import re
from pathlib import Path

import nbformat

from ols_widgets.assignments.ids import PLACEHOLDER
from ols_widgets.errors import DataError
from ols_widgets.grading.course import Course, write
from ols_widgets.grading.gradebook import open_gradebook
from ols_widgets.grading.marking import mark
from ols_widgets.grading.paper import Paper, Result
from ols_widgets.grading.release import fingerprint, open_source, refuse_leaks
from ols_widgets.grading.sandbox import confine
from ols_widgets.grading.sandbox.runner import Launcher, scratch_folder

# Several ids, so that a solution with numbers typed in from one set of data is caught.
TRIAL_IDS = (PLACEHOLDER, "trial-1", "trial-2")


def assign(source: Path, root: Path, timeout: float) -> Paper:
    """Put a source and its release in the course folder. Nothing is written unless it passes."""
    if not re.fullmatch(r"\w[\w .-]*", source.stem):
        raise DataError(f"Rename {source.name}: use only letters, digits, spaces, dots and dashes.")
    course = Course(root, source.stem)
    if source.resolve().is_relative_to(course.release.parents[1]):
        raise DataError(f"{source} is in the release folder, which is for students' copies only.")
    paper, tested, release = open_source(source)
    if not paper.points("test"):
        raise DataError(f"{source.name} has no cell that nbgrader marks as autograder tests.")
    refuse_leaks(paper)
    # The source is the instructor's own code. It is confined only to fail now what would later.
    readable = None if confine.obstacle() else confine.readable_paths([course.root, source])
    with scratch_folder() as scratch, Launcher(scratch, readable, timeout) as launcher:
        launcher.prepare_for(cell.source for cell in paper.cells())
        for student_id in TRIAL_IDS:
            _require_all_marks(paper, launcher, student_id)
        _require_no_marks(paper, launcher)
    with open_gradebook(course) as gradebook:
        gradebook.define(tested)
    write(course.source, source.read_bytes())
    for name in paper.files:
        for notebook in (course.source, course.release):
            write(notebook.parent / name, (paper.folder / name).read_bytes())
    write(course.release, nbformat.writes(release) + "\n")
    course.record_source(fingerprint(paper))
    return paper


def _require_all_marks(paper: Paper, launcher: Launcher, student_id: str) -> None:
    result = Result(student_id)
    mark(paper, launcher, paper.cells(), student_id, result, strict=True)
    for test, points in paper.points("test").items():
        if abs(result.scores[test] - points) > 1e-3:
            marks = result.marks.get(test, [])
            faults = [f"{m.name}: {m.message}" for m in marks if m.credit < 1]
            raise DataError(
                f"The source earns {result.scores[test]:g} of {points:g} points in {test!r} on the "
                f"data of student {student_id!r}. {' '.join(faults + result.notes)}".strip()
            )
    if result.notes:
        raise DataError(f"The source does not run cleanly. {' '.join(result.notes)}")


def _require_no_marks(paper: Paper, launcher: Launcher) -> None:
    result = Result(PLACEHOLDER)
    mark(paper, launcher, paper.cells(released=True), PLACEHOLDER, result)
    for test, points in result.scores.items():
        if points:
            raise DataError(
                f"The untouched release earns {points:g} points in {test!r}. Either an answer lies "
                "outside the solution cells, or the test does not look at the student's work."
            )
