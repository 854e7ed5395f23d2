"""nbgrader's gradebook, which the formgrader shows. Marks made by hand come out of it.

It is read and written as plain SQLite, since nbgrader alone takes a second to import. Two tables
are ours: which file each student's entry shows, and what was entered by hand for files before it.
"""

import json
import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field

from ols_widgets.errors import DataError
from ols_widgets.grading.course import Shelf
from ols_widgets.grading.hand_marks import HandMark, HandMarks, Kept

_SET_UP = """
CREATE TABLE IF NOT EXISTS ols_shown (
    assignment TEXT, student TEXT, code TEXT, version TEXT, earlier TEXT,
    PRIMARY KEY (assignment, student));
CREATE TABLE IF NOT EXISTS ols_kept (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT, assignment TEXT, student TEXT, code TEXT,
    marks TEXT, UNIQUE (assignment, student, code));
CREATE INDEX IF NOT EXISTS ix_grade ON grade (notebook_id);
CREATE INDEX IF NOT EXISTS ix_comment ON comment (notebook_id);
CREATE INDEX IF NOT EXISTS ix_submitted_notebook ON submitted_notebook (assignment_id);
"""
_ENTRIES = """
SELECT entry.student_id, entry.id, notebook.id FROM submitted_assignment entry
JOIN submitted_notebook notebook ON notebook.assignment_id = entry.id WHERE entry.assignment_id = ?
"""
_GRADES = """
SELECT grade.notebook_id, cell.name, manual_score, extra_credit, needs_manual_grade
FROM grade JOIN base_cell cell ON cell.id = grade.cell_id WHERE cell.notebook_id = ?
AND (manual_score IS NOT NULL OR extra_credit IS NOT NULL OR needs_manual_grade)
"""
_COMMENTS = """
SELECT comment.notebook_id, cell.name, manual_comment
FROM comment JOIN base_cell cell ON cell.id = comment.cell_id
WHERE cell.notebook_id = ? AND manual_comment != ''
"""


class NotInGradebook(DataError):
    """The gradebook, or this assignment's part of it, has been deleted."""


@dataclass(frozen=True)
class Shown:
    """The file that an entry shows, a hash of how it was marked, and marks that no longer hold."""

    code: str = ""
    version: str = ""
    earlier: HandMarks = field(default_factory=dict)


class Gradebook:
    """One assignment's part of the gradebook. Students go by their `folder_name`."""

    def __init__(self, database: sqlite3.Connection, name: str) -> None:
        self._run, self._name = database.execute, name
        found = self._run(
            "SELECT assignment.id, notebook.id FROM assignment JOIN notebook "
            "ON notebook.assignment_id = assignment.id "
            "WHERE assignment.name = ?1 AND notebook.name = ?1",
            [name],
        ).fetchone()
        if not found:
            raise NotInGradebook(f"The gradebook has no {name}. Run `ols-widgets assign` again.")
        self._assignment, self._notebook = found
        cells = "SELECT id, name, type FROM base_cell WHERE notebook_id = ?"
        self._cells = self._run(cells, [self._notebook]).fetchall()
        rows = self._run(_ENTRIES, [self._assignment])
        self._entries = {student: (entry, notebook) for student, entry, notebook in rows}

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and the formgrader waits meanwhile."""
        self._run("BEGIN IMMEDIATE")
        yield
        self._run("COMMIT")

    def by_hand(self) -> dict[str, HandMarks]:
        """For each student with an entry, the cells that have something entered or are queued."""
        found: dict[str, HandMarks] = defaultdict(dict)
        comments = {(n, cell): text for n, cell, text in self._run(_COMMENTS, [self._notebook])}
        for notebook, cell, score, extra, needs in self._run(_GRADES, [self._notebook]):
            comment = comments.pop((notebook, cell), "")
            found[notebook][cell] = HandMark(score, extra, comment, bool(needs) and score is None)
        for (notebook, cell), comment in comments.items():
            found[notebook][cell] = HandMark(comment=comment)
        return {student: found[notebook] for student, (_, notebook) in self._entries.items()}

    def shown(self) -> dict[str, Shown]:
        query = "SELECT student, code, version, earlier FROM ols_shown WHERE assignment = ?"
        return {
            student: Shown(code, version, _from_json(earlier))
            for student, code, version, earlier in self._run(query, [self._name])
            if student in self._entries
        }

    def history(self) -> list[Kept]:
        query = "SELECT student, code, marks FROM ols_kept WHERE assignment = ? ORDER BY sequence"
        rows = self._run(query, [self._name])
        return [Kept(student, code, _from_json(marks)) for student, code, marks in rows]

    def keep(self, student: str, code: str, marks: HandMarks) -> None:
        """Add to the history. That a cell had nothing entered is kept too."""
        complete = {name: marks.get(name, HandMark()) for _, name, _ in self._cells}
        self._run(
            "INSERT OR REPLACE INTO ols_kept (assignment, student, code, marks) "
            "VALUES (?, ?, ?, ?)",
            [self._name, student, code, _to_json(complete)],
        )

    def set_shown(self, student: str, shown: Shown) -> None:
        row = [self._name, student, shown.code, shown.version, _to_json(shown.earlier)]
        self._run("INSERT OR REPLACE INTO ols_shown VALUES (?, ?, ?, ?, ?)", row)

    def enter(
        self, student: str, name: str, scores: Mapping[str, float], marks: HandMarks, file: str
    ) -> None:
        """Set all of a student's marks. `file` is the code of the file that they are for."""
        self._run("INSERT OR IGNORE INTO student (id) VALUES (?)", [student])
        if name:
            self._run("UPDATE student SET last_name = ? WHERE id = ?", [name, student])
        notebook = self._notebook_of(student)
        for table in ("grade", "comment"):
            self._run(f"DELETE FROM {table} WHERE notebook_id = ?", [notebook])
        for cell, cell_name, kind in self._cells:
            mark, auto = marks.get(cell_name, HandMark()), scores.get(cell_name)
            # A formgrader page that still shows another file can then save nothing on this one.
            row = [uuid.uuid5(uuid.UUID(notebook), cell + file).hex, notebook, cell]
            if kind != "SolutionCell":
                needs = mark.score is None and (mark.is_queued or auto is None)
                self._run(
                    "INSERT INTO grade (id, notebook_id, cell_id, auto_score, manual_score, "
                    "extra_credit, needs_manual_grade) VALUES (?, ?, ?, ?, ?, ?, ?)",
                    [*row, auto, mark.score, mark.extra_credit, needs],
                )
            if kind != "GradeCell":
                self._run(
                    "INSERT INTO comment (id, notebook_id, cell_id, manual_comment) "
                    "VALUES (?, ?, ?, ?)",
                    [*row, mark.comment or None],
                )

    def remove(self, student: str) -> None:
        entry, notebook = self._entries.pop(student)
        for table in ("grade", "comment"):
            self._run(f"DELETE FROM {table} WHERE notebook_id = ?", [notebook])
        self._run("DELETE FROM submitted_notebook WHERE id = ?", [notebook])
        self._run("DELETE FROM submitted_assignment WHERE id = ?", [entry])
        self._run(
            "DELETE FROM ols_shown WHERE assignment = ? AND student = ?", [self._name, student]
        )

    def tests(self) -> dict[str, tuple[str, float]]:
        """The text and points of each graded cell, as they were when last assigned."""
        query = (
            "SELECT cell.name, source, max_score FROM grade_cells "
            "JOIN base_cell cell USING (id) JOIN source_cell USING (name, notebook_id) "
            "WHERE notebook_id = ?"
        )
        return {name: (text, points) for name, text, points in self._run(query, [self._notebook])}

    def _notebook_of(self, student: str) -> str:
        if student not in self._entries:
            entry, notebook = self._entries[student] = uuid.uuid4().hex, uuid.uuid4().hex
            self._run(
                "INSERT INTO submitted_assignment (id, assignment_id, student_id) VALUES (?, ?, ?)",
                [entry, self._assignment, student],
            )
            self._run(
                "INSERT INTO submitted_notebook (id, assignment_id, notebook_id, flagged) "
                "VALUES (?, ?, ?, 0)",
                [notebook, entry, self._notebook],
            )
        return self._entries[student][1]


@contextmanager
def open_gradebook(shelf: Shelf) -> Iterator[Gradebook]:
    """Closing it undoes a transaction that an error has cut short."""
    path = shelf.course.gradebook
    if not path.exists():
        raise NotInGradebook(
            f"{path} is missing, and it held the marks made by hand. Restore it from a backup, or "
            "run `ols-widgets assign` again to go on without them."
        )
    try:
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
            database.executescript(_SET_UP)
            yield Gradebook(database, shelf.name)
    except sqlite3.Error as error:
        raise DataError(f"{path} cannot be used: {error}. It is as it was.") from error


def _to_json(marks: HandMarks) -> str:
    return json.dumps({cell: asdict(mark) for cell, mark in marks.items()})


def _from_json(text: str) -> HandMarks:
    return {cell: HandMark(**fields) for cell, fields in json.loads(text).items()}
