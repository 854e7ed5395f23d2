"""nbgrader's gradebook. Automatic marks go in; marks and comments made by hand come out."""

import os
import sysconfig
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import SaveCells
from sqlalchemy import URL, select, text
from sqlalchemy.exc import DatabaseError

from ols_widgets.errors import DataError
from ols_widgets.grading.course import Course
from ols_widgets.grading.notebooks import inert
from ols_widgets.grading.paper import Result


@dataclass
class ByHand:
    """What the instructor entered for one student, by cell."""

    scores: dict[str, float] = field(default_factory=dict)
    extra_credit: dict[str, float] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)


class Gradebook:
    """One assignment's part of the gradebook."""

    def __init__(self, book: api.Gradebook, name: str) -> None:
        self._book, self._name = book, name

    def define(self, notebook: Any) -> None:
        """Record the assignment's cells and points."""
        self._book.update_or_create_assignment(self._name)
        about = {"notebook": self._name, "assignment": self._name, "db_url": self._book.engine.url}
        try:
            SaveCells().preprocess(notebook, {"nbgrader": about})
        except RuntimeError:
            raise DataError(
                f"{self._name} already has marks, so its questions can be corrected but not added, "
                "removed or renamed. Give the source another name to set it as a new assignment."
            ) from None

    def students(self) -> set[str]:
        """Those who have an entry for this assignment."""
        try:
            return {
                entry.student_id for entry in self._book.find_assignment(self._name).submissions
            }
        except api.MissingEntry:
            raise DataError(f"The gradebook has no {self._name}. Run `assign` again.") from None

    def record(self, result: Result, name: str) -> None:
        """Enter a student's automatic marks, leaving all that was entered by hand."""
        self._book.update_or_create_student(
            result.student_id, **({"last_name": inert(name)} if name else {})
        )
        with self._book.db.no_autoflush:  # Or SQLAlchemy warns about nbgrader's half-made entry.
            entry = self._book.update_or_create_submission(self._name, result.student_id)
        for grade in entry.notebooks[0].grades:
            grade.auto_score = result.scores.get(grade.name)
            grade.needs_manual_grade = grade.auto_score is None and grade.manual_score is None
        self._book.db.commit()

    def by_hand(self) -> dict[str, ByHand]:
        """All that was entered by hand, by student."""
        entered: dict[str, ByHand] = defaultdict(ByHand)
        for kind, table, column in (
            ("scores", api.Grade, api.Grade.manual_score),
            ("extra_credit", api.Grade, api.Grade.extra_credit),
            ("comments", api.Comment, api.Comment.manual_comment),
        ):
            query = (
                select(api.SubmittedAssignment.student_id, api.BaseCell.name, column)
                .select_from(table)
                .join(table.cell)
                .join(table.notebook)
                .join(api.SubmittedNotebook.assignment)
                .join(api.SubmittedAssignment.assignment)
                .where(api.Assignment.name == self._name, column.is_not(None))
            )
            for student_id, cell, value in self._book.db.execute(query):
                getattr(entered[student_id], kind)[cell] = value
        return entered


@contextmanager
def _scripts_on_path() -> Iterator[None]:
    """To make a gradebook, nbgrader runs `alembic`, which only an activated environment finds."""
    before = os.environ.get("PATH", os.defpath)
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), before])
    try:
        yield
    finally:
        os.environ["PATH"] = before


@contextmanager
def open_gradebook(course: Course) -> Iterator[Gradebook]:
    """Open the course's gradebook, making it if there is none."""
    course.root.mkdir(parents=True, exist_ok=True)
    url: Any = URL.create("sqlite", database=str(course.gradebook))
    try:
        with _scripts_on_path():
            book = api.Gradebook(url)
        with book:
            # Without these, finding one student's marks takes longer the larger the class is.
            for table, column in (
                ("grade", "notebook_id"),
                ("submitted_notebook", "assignment_id"),
            ):
                book.db.execute(
                    text(f"CREATE INDEX IF NOT EXISTS ix_{table} ON {table} ({column})")
                )
            book.db.commit()
            yield Gradebook(book, course.name)
    except DatabaseError as error:
        raise DataError(f"{course.gradebook} cannot be used: {error.orig}.") from error
