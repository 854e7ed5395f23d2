"""Finding each student's file in a folder or zip. Nothing is unpacked under a name from a zip."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ols_widgets.assignments.ids import normal_id
from ols_widgets.errors import DataError
from ols_widgets.grading.lms.roster import Roster, Student, usable_id
from ols_widgets.grading.notebooks import read_cells, typed_id
from ols_widgets.grading.paper import Result

LARGEST_NOTEBOOK = 20 * 2**20
LARGEST_ZIP = 2**30
MOST_FILES = 20_000

_CANVAS = re.compile(r"[^_]*_(?:LATE_)?(\d+)_\d+_.+", re.IGNORECASE)
_MOODLE = re.compile(r"(.*?)_(\d+)_assignsubmission_")
_COPY = re.compile(r"(\s*\(\d+\)|-copy\d+|( -)? copy( \d+)?)+$", re.IGNORECASE)
_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class File:
    """A file that was handed in, by its path within the folder or zip."""

    path: PurePosixPath
    open: Callable[[], IO[Any]] | None  # None for a link, or a path that leads outside.

    @property
    def is_notebook(self) -> bool:
        return self.path.suffix.lower() == ".ipynb"

    def read(self) -> bytes:
        if self.open is None:
            raise DataError("The file is a link, or its path leads outside the folder.")
        try:
            with self.open() as stream:
                content = stream.read(LARGEST_NOTEBOOK + 1)
        except Exception as error:  # Each way of compressing has its own kind of error.
            raise DataError(f"The file cannot be read: {error}.") from error
        if len(content) > LARGEST_NOTEBOOK:
            raise DataError(f"The file is over the limit of {LARGEST_NOTEBOOK >> 20} MB.")
        return content


@contextmanager
def open_files(source: Path, skip: list[Path]) -> Iterator[list[File]]:
    """The files in a folder or zip, or one notebook, less system litter and all in `skip`."""
    if source.is_dir():
        skip = [
            path.resolve() for path in skip if not source.resolve().is_relative_to(path.resolve())
        ]
        yield _tidy(
            File(
                PurePosixPath(path.relative_to(source)), None if link else partial(path.open, "rb")
            )
            for path in source.rglob("*")
            if ((link := path.is_symlink()) or path.is_file())
            and (link or not any(map(path.resolve().is_relative_to, skip)))
        )
    elif source.suffix.lower() == ".ipynb" and source.exists():
        yield [File(PurePosixPath(source.name), partial(source.open, "rb"))]
    else:
        too_large = DataError(
            f"{source.name} is over the limit of {LARGEST_ZIP >> 30} GB unpacked, or of "
            f"{MOST_FILES:,} files. Unpack the notebooks into a folder, and grade that."
        )
        if source.stat().st_size > LARGEST_ZIP:
            raise too_large
        try:
            archive = zipfile.ZipFile(source)
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise DataError(f"{source} is not a folder, a notebook or an intact zip.") from None
        with archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            if len(entries) > MOST_FILES or sum(e.file_size for e in entries) > LARGEST_ZIP:
                raise too_large
            yield _tidy(_member(archive, entry) for entry in entries)


def _member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> File:
    path = PurePosixPath(entry.filename.replace("\\", "/"))
    outside = path.is_absolute() or ".." in path.parts
    return File(path, None if outside else partial(archive.open, entry))


def _tidy(files: Iterator[File]) -> list[File]:
    def is_litter(part: str) -> bool:
        return part.lower() in _LITTER or (part.startswith(".") and part != "..")

    kept = (file for file in files if not any(map(is_litter, file.path.parts)))
    return sorted(kept, key=lambda file: file.path)


def sort_files(
    files: list[File], assignment: str, roster: Roster | None
) -> tuple[dict[Student, list[File]], list[Result]]:
    """Each student's notebooks, and a row for each file that belongs to nobody.

    Other files are listed for a student only when there is no notebook among them.
    """
    # In a download that is one folder, that folder's name says nothing about anyone.
    tops = {file.path.parts[0] if file.path.parent.name else "" for file in files}
    wrapped = len(tops) == 1 and len({file.path.stem for file in files}) > 1
    owned: dict[str, list[File]] = defaultdict(list)
    students: dict[str, Student] = {}
    strays = []
    for file in files:
        try:
            student = _owner(file, file.path.parts[wrapped:] or file.path.parts, assignment, roster)
        except DataError as error:
            plain = file.open and not (
                _CANVAS.match(file.path.name) or _MOODLE.search(str(file.path))
            )
            label = (plain and _bare(file.path.name, assignment)) or str(file.path)
            strays.append(Result(label).flag(f"{file.path}: {error}"))
        else:
            students.setdefault(normal_id(student.id), student)
            owned[normal_id(student.id)].append(file)
    return {
        students[key]: [file for file in own if file.is_notebook] or own
        for key, own in owned.items()
    }, strays


def _owner(file: File, parts: tuple[str, ...], assignment: str, roster: Roster | None) -> Student:
    """The student named by the LMS's prefix, or else by the file's name or its folder's."""
    moodle = next(filter(None, map(_MOODLE.match, file.path.parts)), None)
    canvas = _CANVAS.fullmatch(file.path.name)
    if roster and (prefix := moodle or canvas):
        found = roster.find_number(prefix.groups()[-1]) or (moodle and roster.find_name(moodle[1]))
        if found:
            return found
        if moodle or roster.lms == "canvas":
            raise DataError("This student is not on the roster.")
    elif moodle or canvas:
        raise DataError("Give --roster, to turn the number in this name into a student's id.")
    # A notebook's own name comes first. Any other file more likely belongs to its folder.
    names = reversed(parts) if file.is_notebook else (*reversed(parts[:-1]), parts[-1])
    labels = [label for name in names if (label := _bare(name, assignment))]
    if roster and (found := next(filter(None, map(roster.find, labels)), None)):
        return found
    # A name such as s001_final or ps1 (1) needs the id typed in the notebook to settle it.
    typed = _typed(file)
    mention = re.compile(rf"(?<![^\W_]){re.escape(typed)}(?![^\W_])")
    if typed and any(mention.search(normal_id(label)) for label in labels):
        labels = [label for label in labels if normal_id(label) == typed] or [typed]
    label = next(iter(labels), typed)
    if not label:
        raise DataError("Neither the name nor the notebook gives an id. Rename it to ID.ipynb.")
    if roster:
        if found := roster.find(label) or roster.find_within(label):
            return found
        raise DataError("This student is not on the roster.")
    if not usable_id(label):
        raise DataError("This name cannot be used as an id. Rename the file to ID.ipynb.")
    return Student(label)


def _bare(name: str, assignment: str) -> str:
    """A name without its extension, the marks of a copy, and the assignment's name."""
    stem = re.sub(r"(?i)(\.(ipynb|json|txt|py|pdf|html?|docx?|zip|csv|xlsx|png|jpe?g))+$", "", name)
    stem = _COPY.sub("", stem.strip())
    task = re.escape(assignment)
    return re.sub(rf"(?i)^({task}|untitled\d*)([ _.-]+|$)|[ _.-]+{task}$", "", stem)


def _typed(file: File) -> str:
    try:
        return typed_id(read_cells(file.read()))
    except DataError:
        return ""
