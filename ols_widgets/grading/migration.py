"""Bringing a course folder from format 1, which kept one file per student and no ledger, to 2."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from hashlib import sha256
from pathlib import Path, PurePosixPath

from ols_widgets.errors import DataError
from ols_widgets.grading.course import FORMAT, Course, Shelf
from ols_widgets.grading.gradebook import NotInGradebook, Shown, open_gradebook
from ols_widgets.grading.ledger import Ledger
from ols_widgets.grading.lms.roster import roster_rows
from ols_widgets.grading.paper import Paper, fingerprint
from ols_widgets.grading.submissions import File

_REPLACED = "The notebook was replaced after it had been marked by hand."


@dataclass
class OldResult:
    """What we need of a result.json. `notebook` is the hash of the file that was marked."""

    status: str = ""
    notes: list[str] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)
    notebook: str = ""


def migrate(course: Course) -> None:
    """The manifest changes last, and all before it can be done twice, so it may be cut short."""
    if course.format == FORMAT:
        return
    for name in course.assigned:
        shelf = Shelf(course, name)
        paper = _paper(shelf)
        ledger, shown = _ledger(shelf, paper)
        ledger.save(shelf)
        course.assigned[name] = ""  # which makes `grade` ask for the source to be assigned again
        with suppress(NotInGradebook), open_gradebook(shelf) as gradebook, gradebook.transaction():
            for student in shown.keys() & gradebook.by_hand().keys():
                gradebook.set_shown(student, Shown(shown[student]))
            assigned = {test: (paper.parts[test].source, n) for test, n in paper.tests.items()}
            if paper.source and assigned.items() <= gradebook.tests().items():
                course.assigned[name] = fingerprint(shelf.source, paper)
    course.save_manifest()
    for path in course.root.glob("autograded/*/*/result.json"):
        path.unlink()


def _paper(shelf: Shelf) -> Paper:
    """The source's paper, or an empty one if the source has been deleted or broken."""
    from ols_widgets.grading.release import open_source
    from ols_widgets.grading.trial import with_data

    try:
        paper = with_data(open_source(shelf.source, shelf.source.read_bytes()).paper)
    except (FileNotFoundError, DataError):
        return Paper(shelf.name, [], [], shelf.source.parent, [], [])
    shelf.save_paper(paper)
    return paper


def _ledger(shelf: Shelf, paper: Paper) -> tuple[Ledger, dict[str, str]]:
    """The ledger, and the code of the file that each student's marks by hand were given for."""
    ledger, shown = Ledger(roster=_roster(shelf)), {}
    folders = (shelf.course.root / part for part in ("submitted", "autograded"))
    students = {path.parent.name for folder in folders for path in folder.glob(f"*/{shelf.name}")}
    for student in sorted(students):
        result = _result(shelf.autograded(student).with_name("result.json"))
        arrivals = []
        for file in _files(shelf, student, result):
            arrivals += ledger.take_in([file], paper, shelf)
            when = datetime.fromtimestamp(file.saved).astimezone().isoformat(timespec="seconds")
            ledger.arrivals[-1] = replace(arrivals[-1], received=when)
        ledger.owners |= {arrival.code: student for arrival in arrivals}
        if arrivals and result.status == "graded":  # The roster of that day vouched for its id.
            ledger.accepted.append(arrivals[0].code)
        shown[student] = arrivals[0].code if arrivals and _REPLACED not in result.notes else ""
    return ledger, shown


def _files(shelf: Shelf, student: str, result: OldResult) -> list[File]:
    """A student's files in order, starting with the one that the formgrader showed."""
    submitted, shown = shelf.submitted(student), shelf.autograded(student)
    paths = [submitted] if submitted.exists() else []
    is_marked = paths and result.notebook in ("", sha256(submitted.read_bytes()).hexdigest())
    if shown.exists() and not is_marked:
        paths.insert(0, shown)
    name = PurePosixPath(student, submitted.name)
    files = [File(name, path.read_bytes(), path.stat().st_mtime) for path in paths]
    if result.status and not (result.scores and files):
        # Format 1 kept no file that it could not mark, but only what it had said of it.
        earned = [f"It earned {sum(result.scores.values()):g}, but its file is gone."]
        fault = " ".join(earned if result.scores else result.notes) or "It could not be marked."
        when = shown.with_name("result.json").stat().st_mtime
        files.append(File(PurePosixPath(student), saved=when, fault=fault))
    return files


def _result(path: Path) -> OldResult:
    try:
        fields = json.loads(path.read_bytes())
        return OldResult(fields["status"], fields["notes"], fields["scores"], fields["notebook"])
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        return OldResult()


def _roster(shelf: Shelf) -> list[list[str]]:
    """Format 1 kept no roster, but its import file for an LMS listed the whole class."""
    for ending in ("-canvas.csv", "-moodle.csv"):
        try:
            return roster_rows(shelf.grades(ending))
        except (FileNotFoundError, DataError):
            continue
    return []
