"""`ols-widgets assign`: try a source out as students will meet it, and release it."""

import os
import re
import secrets
import sysconfig
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import api
from nbgrader.preprocessors import SaveCells
from sqlalchemy import URL
from sqlalchemy.exc import DatabaseError

from ols_widgets.errors import DataError
from ols_widgets.grading.colab import add_colab_files
from ols_widgets.grading.course import Course, Shelf, folder_name, write
from ols_widgets.grading.gradebook import open_gradebook
from ols_widgets.grading.ledger import Ledger
from ols_widgets.grading.migration import migrate
from ols_widgets.grading.notebooks import course_code, read_cells
from ols_widgets.grading.paper import Paper, fingerprint
from ols_widgets.grading.proofreading import proofread
from ols_widgets.grading.release import open_source, with_course_code
from ols_widgets.grading.trial import try_out, with_data
from ols_widgets.shipped import shipped


def assign(
    source: Path, course: Course, timeout: float | None, not_handed_out: bool, code: str = ""
) -> tuple[Paper, list[str]]:
    """The paper, and what the instructor should know. Nothing is written unless it passes.

    `code` is the course's code, for a release that another course folder made.
    """
    source = _located(source, course)
    name = source.stem
    if not re.fullmatch(r"\w([\w .-]*\w)?", name) or folder_name(name) != name:
        raise DataError(f"Rename {source.name}: use only letters, digits, spaces, dots and dashes.")
    if source.resolve().is_relative_to(course.root / "release"):
        raise DataError(f"{source} is in the release folder, which is for students' copies only.")
    shelf = Shelf(course, name)
    content = with_course_code(source.read_bytes(), code or _course_code(shelf))
    opened = open_source(source, content)
    proofread(opened.paper)
    paper = with_data(opened.paper)
    with ExitStack() as stack:
        is_new = not course.manifest.exists()
        if not is_new:
            stack.enter_context(course.locked())
            migrate(course)
        ledger, before = Ledger.read(shelf), shelf.stored_paper()
        if before and before.data != paper.data and (ledger.arrivals or not not_handed_out):
            raise _data_changed(name, bool(ledger.arrivals))
        ledger.timeout = timeout or ledger.timeout
        try_out(paper, ledger.timeout, private=[course.root, source])
        if is_new:
            stack.enter_context(course.locked())
        _define(shelf, opened.tested)
        _store(shelf, content, paper, opened.release, before)
        ledger.save(shelf)
        return paper, _changed_points(shelf, before, paper) if before else []


def _located(source: Path, course: Course) -> Path:
    """The source at this path, or of this name: the course's own copy, or else the bundled one."""
    bundled = {path.stem: path for path in (shipped("notebooks") / "instructor").glob("*.ipynb")}
    if source.is_file():
        return source
    name = str(source).removesuffix(".ipynb")
    if name in course.assigned and (own := Shelf(course, name).source).is_file():
        return own  # It may have been corrected.
    if name.casefold() in bundled:
        return bundled[name.casefold()]
    names = ", ".join(sorted(bundled))
    raise DataError(f"There is no file {source}. Give a notebook's path, or one of {names}.")


def _course_code(shelf: Shelf) -> str:
    """The code that students may already have, or else a new one."""
    before = shelf.stored_paper()
    codes = [course_code(before.blank)] if before else []
    for path in (shelf.release, shelf.source):
        with suppress(OSError, DataError):
            codes.append(course_code(read_cells(path.read_bytes())))
    return next(filter(None, codes), secrets.token_hex(4))


def _data_changed(name: str, is_handed_in: bool) -> DataError:
    way_on = "" if is_handed_in else " If no student has it yet, add --not-handed-out."
    return DataError(
        f"This would change the data under students who have {name}: its table, its number of "
        "rows, its name in ols.assignment, the options that it varies or a data file differs from "
        f"what was released. Put that back, correct the copy in source/{name}/, or save the source "
        f"under a new name.{way_on}"
    )


def _store(
    shelf: Shelf, source: bytes, paper: Paper, release: NotebookNode, before: Paper | None
) -> None:
    """The manifest comes last: until then `grade` sees a changed source, and refuses."""
    write(shelf.source, source)
    for name in (*paper.files, *paper.private_files):
        write(shelf.source.parent / name, (paper.folder / name).read_bytes())
    for name in set(before.files if before else ()) - set(paper.files):
        (shelf.release.parent / name).unlink(missing_ok=True)
    for name in paper.files:
        write(shelf.release.parent / name, (paper.folder / name).read_bytes())
    write(shelf.release, nbformat.writes(release) + "\n")
    add_colab_files(shelf, paper)
    shelf.save_paper(paper)
    shelf.course.guard_formgrader()
    shelf.course.assigned[shelf.name] = fingerprint(shelf.source, paper)
    shelf.course.save_manifest()


def _changed_points(shelf: Shelf, before: Paper, paper: Paper) -> list[str]:
    with open_gradebook(shelf) as gradebook:
        entered = gradebook.by_hand().values()
    notes = []
    for question, points in paper.questions.items():
        count = sum(question in marks and marks[question].score is not None for marks in entered)
        old = before.questions.get(question, points)
        if count and old != points:
            notes.append(
                f"“{paper.titles[question]}” is now out of {points:g}, not {old:g}. The marks that "
                f"you gave it by hand ({count}) are not scaled."
            )
    return notes


def _define(shelf: Shelf, notebook: NotebookNode) -> None:
    """Have nbgrader record the assignment's cells and points, making the gradebook if need be."""
    url = URL.create("sqlite", database=str(shelf.course.gradebook))
    about = {"notebook": shelf.name, "assignment": shelf.name, "db_url": url}
    try:
        with _scripts_on_path(), api.Gradebook(url) as book:
            book.update_or_create_assignment(shelf.name)
        SaveCells().preprocess(notebook, {"nbgrader": about})
    except DatabaseError as error:
        raise DataError(f"{shelf.course.gradebook} cannot be used: {error.orig}.") from error
    except RuntimeError:
        raise DataError(
            f"{shelf.name} already has marks, so its questions can be corrected but not added, "
            "removed or renamed. Give the source another name to set it as a new assignment."
        ) from None


@contextmanager
def _scripts_on_path() -> Iterator[None]:
    """To make a gradebook, nbgrader runs `alembic`, which only an activated environment finds."""
    before = os.environ.get("PATH", os.defpath)
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), before])
    try:
        yield
    finally:
        os.environ["PATH"] = before
