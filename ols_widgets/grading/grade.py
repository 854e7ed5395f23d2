"""`ols-widgets grade`: from the files that were handed in to the gradebook and the reports."""

import hashlib
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from ols_widgets.assignments.ids import digest, normal_id
from ols_widgets.errors import DataError
from ols_widgets.grading.course import Course, write
from ols_widgets.grading.gradebook import ByHand, Gradebook, open_gradebook
from ols_widgets.grading.lms.roster import Roster, Student
from ols_widgets.grading.notebooks import assignment_names, read_cells, typed_id
from ols_widgets.grading.paper import MISSING, Paper, Result
from ols_widgets.grading.release import fingerprint, open_source
from ols_widgets.grading.reports.pages import class_page, feedback_page
from ols_widgets.grading.reports.tables import Standing, grades_csv, lms_csv
from ols_widgets.grading.sandbox import confine
from ols_widgets.grading.sandbox.runner import Launcher, scratch_folder
from ols_widgets.grading.submissions import File, open_files, sort_files
from ols_widgets.grading.workers import Job, mark_all


def grade(
    course: Course, submissions: Path, roster_path: Path | None, timeout: float, confined: bool
) -> list[Standing]:
    """Mark what is new or changed, keep all earlier results, and write every report afresh."""
    if confined and (obstacle := confine.obstacle()):
        raise DataError(
            f"Students' code cannot be confined here: {obstacle}. It could read the key, and read "
            "or change your files. Grade on such a computer, or accept that with --unconfined."
        )
    paper = _assigned_paper(course)
    roster = Roster(roster_path) if roster_path else None
    own = [*course.folders(), *([roster_path] if roster_path else [])]
    readable = confine.readable_paths([course.root, submissions, *own]) if confined else None
    stored = course.results()
    with open_files(submissions, skip=own) as files, open_gradebook(course) as gradebook:
        if not files:
            raise DataError(f"There are no files in {submissions}.")
        owned, strays = sort_files(files, course.name, roster)
        # An id keeps the spelling under which it was first marked, and so keeps its manual marks.
        entered = gradebook.students()
        spelling = {normal_id(student_id): student_id for student_id in (*stored, *entered)}
        rules = digest(course.assigned[course.name], timeout, confined, version("ols-widgets"))
        jobs = []
        for student, handed_in in owned.items():
            result = Result(spelling.get(normal_id(student.id), student.id))
            earlier = stored.get(result.student_id) if result.student_id in entered else None
            try:
                job = _job(paper, course, student, handed_in, result, rules)
            except DataError as error:
                course.save(result.flag(str(error)))
                continue
            if not earlier or earlier.fingerprint != result.fingerprint:
                jobs.append(job)
        with scratch_folder() as scratch:
            launcher = Launcher(scratch, readable, timeout)
            _mark(paper, course, launcher, jobs, gradebook, roster, stored)
        return _report(paper, course, gradebook.by_hand(), roster, strays)


def _assigned_paper(course: Course) -> Paper:
    if course.name not in course.assigned:
        known = ", ".join(course.assigned) or "nothing"
        raise DataError(
            f"{course.name} has not been assigned in {course.root}, which holds {known}. "
            "Check --course, or run `ols-widgets assign` first."
        )
    paper = open_source(course.source)[0]
    if fingerprint(paper) != course.assigned[course.name]:
        raise DataError(f"{course.source} has been changed. Run `ols-widgets assign` on it first.")
    return paper


def _job(
    paper: Paper, course: Course, student: Student, files: list[File], result: Result, rules: bytes
) -> Job:
    """Put a student's notebook in the course folder, or raise DataError if it cannot be marked."""
    if len(files) > 1:
        raise DataError(
            f"{len(files)} files were handed in: {', '.join(str(file.path) for file in files)}. "
            "Grade again with only the one that counts."
        )
    try:
        content = files[0].read()
        cells = read_cells(content)
    except DataError as error:
        raise DataError(f"{files[0].path}: {error}") from error
    expected, found = assignment_names(paper.cells()), assignment_names(cells)
    if expected and found and not expected & found:
        raise DataError(f"{files[0].path} is another assignment: {min(found)[:40]}.")
    typed, seed_id = typed_id(cells), normal_id(student.id)
    if typed in (seed_id, *student.aliases):
        seed_id = typed
    elif typed:
        result.flag(f"Worked with another id, {typed[:40]}. Marked on the data of {student.id}.")
    elif expected:
        result.notes.append(f"STUDENT_ID was not filled in. Marked on the data of {student.id}.")
    result.notebook = hashlib.sha256(content).hexdigest()
    result.fingerprint = digest(rules.hex(), result.notebook, seed_id, result.notes).hex()
    write(course.submitted(result.student_id), content)
    return Job(course.submitted(result.student_id), seed_id, bool(expected and not typed), result)


def _mark(
    paper: Paper,
    course: Course,
    launcher: Launcher,
    jobs: list[Job],
    gradebook: Gradebook,
    roster: Roster | None,
    stored: dict[str, Result],
) -> None:
    by_hand = gradebook.by_hand()
    launcher.prepare_for(
        cell.source for job in jobs[:50] for cell in read_cells(job.path.read_bytes())
    )
    with closing(mark_all(paper, launcher, jobs)) as finished:
        for done, (result, notebook) in enumerate(finished, start=1):
            student_id = result.student_id
            earlier = stored.get(student_id, result)
            if student_id in by_hand and earlier.notebook != result.notebook:
                result.notes.append("The notebook was replaced after it had been marked by hand.")
            student = roster and roster.find(student_id)
            write(course.autograded(student_id), notebook)
            gradebook.record(result, student.name if student else "")
            course.save(result)
            end = "\r" if sys.stderr.isatty() and done < len(jobs) else "\n"
            print(f"Marked {done}/{len(jobs)}", end=end, file=sys.stderr, flush=True)


def _report(
    paper: Paper,
    course: Course,
    by_hand: dict[str, ByHand],
    roster: Roster | None,
    strays: list[Result],
) -> list[Standing]:
    results = {normal_id(student_id): result for student_id, result in course.results().items()}
    listed = {normal_id(student.id): student for student in roster.students} if roster else {}
    for key, result in results.items():
        if roster and key not in listed:
            result.flag("This student is not on the roster.")
    for key, student in listed.items():
        results.setdefault(key, Result(student.id, MISSING, ["Nothing was handed in."]))
    standings = [
        Standing(paper, r, listed[key].name if key in listed else "", by_hand[r.student_id])
        for key, r in sorted(results.items())
    ]
    for standing in standings:
        page = course.feedback(standing.result.student_id)
        if standing.result.scores:
            write(page, feedback_page(standing))
        else:
            page.unlink(missing_ok=True)
    for lms in ("canvas", "moodle"):
        if roster and roster.lms == lms:
            write(course.grades(f"-{lms}.csv"), lms_csv(paper, standings, roster))
        else:  # It would be out of date.
            course.grades(f"-{lms}.csv").unlink(missing_ok=True)
    standings += [Standing(paper, result, "", ByHand()) for result in strays]
    write(course.grades(".csv"), grades_csv(paper, standings))
    write(course.grades(".html"), class_page(paper, standings))
    return standings
