"""The files in a folder or zip. Nothing is ever unpacked under a name that a zip gives."""

import io
import time
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from ols_widgets.errors import DataError
from ols_widgets.grading.lms import moodle
from ols_widgets.grading.notebooks import storable

LARGEST_FILE = 20 * 2**20
LARGEST_ZIP, MOST_FILES = 2**30, 20_000
LARGEST_OWN_ZIP, MOST_OWN_FILES = 100 * 2**20, 200  # for a student's zip, inside the class's

_LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
_OUTSIDE = "The file is a link, or its path leads outside the folder."


@dataclass(frozen=True)
class File:
    """A file by its path within what was given, with when it was saved, or why it is of no use."""

    path: PurePosixPath
    content: bytes = b""
    saved: float = 0.0
    fault: str = ""


def files_in(source: Path, skip: list[Path]) -> Iterator[File]:
    """The files in a folder or zip, or one file, less system litter and all in `skip`."""
    if not source.exists():
        raise DataError(f"There is no file or folder {source}.")
    source, size = source.resolve(), 0
    # Moodle says whose a file is in the name of its folder.
    above = [part for part in source.parts[-3:] if part != source.name or source.is_dir()]
    start = PurePosixPath(*filter(moodle.sender_in, above))
    if source.is_dir():
        files = _in_folder(source, start, [path.resolve() for path in skip])
    elif source.suffix.lower() == ".zip":
        files = _in_zip(source, start / source.name, is_own=False)
    else:
        files = iter([_on_disk(source, start / source.name)])
    for count, file in enumerate(files, start=1):
        size += len(file.content)
        if count > MOST_FILES or (size > LARGEST_ZIP and not source.is_dir()):
            raise _too_large(source.name, LARGEST_ZIP, MOST_FILES)
        yield file


def _in_folder(folder: Path, start: PurePosixPath, skip: list[Path]) -> Iterator[File]:
    for path in sorted(folder.iterdir(), key=lambda entry: entry.name):
        name = start / storable(path.name)
        if _is_litter(path.name) or path in skip:
            continue
        if path.is_symlink():
            yield File(name, fault=_OUTSIDE)
        elif path.is_dir():
            yield from _in_folder(path, name, skip)
        elif path.suffix.lower() == ".zip":
            yield from _unless_faulty(name, _in_zip(path, name, is_own=False))
        elif path.is_file():
            yield _on_disk(path, name)


def _in_zip(source: Path | IO[bytes], start: PurePosixPath, is_own: bool) -> Iterator[File]:
    """A class's zip may hold students' own zips, but those are opened no further."""
    label = source.name if isinstance(source, Path) else start.name
    limits = (LARGEST_OWN_ZIP, MOST_OWN_FILES) if is_own else (LARGEST_ZIP, MOST_FILES)
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise DataError(f"{label} is not an intact zip.") from None
    with archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        if sum(entry.file_size for entry in entries) > limits[0] or len(entries) > limits[1]:
            raise _too_large(label, *limits)
        for entry in sorted(entries, key=lambda entry: entry.filename):
            inner = PurePosixPath(storable(entry.filename).replace("\\", "/"))
            name = start / str(inner).lstrip("/")
            if inner.is_absolute() or ".." in inner.parts:
                yield File(name, fault=_OUTSIDE)
            elif not any(map(_is_litter, inner.parts)):
                file = _read(
                    name, partial(archive.open, entry), time.mktime((*entry.date_time, 0, 0, -1))
                )
                if name.suffix.lower() == ".zip" and not (is_own or file.fault):
                    yield from _unless_faulty(name, _in_zip(io.BytesIO(file.content), name, True))
                else:
                    yield file


def _unless_faulty(name: PurePosixPath, members: Iterator[File]) -> Iterator[File]:
    """One student's broken zip must not stop the class."""
    try:
        yield from members
    except DataError as error:
        yield File(name, fault=str(error))


def _on_disk(path: Path, name: PurePosixPath) -> File:
    return _read(name, lambda: path.open("rb"), path.stat().st_mtime)


def _read(name: PurePosixPath, opener: Callable[[], IO[bytes]], saved: float) -> File:
    try:
        with opener() as stream:
            content = stream.read(LARGEST_FILE + 1)
    except Exception as error:  # Each way of compressing has its own kind of error.
        return File(name, fault=f"The file cannot be read: {error}.")
    if len(content) > LARGEST_FILE:
        return File(name, fault=f"The file is over the limit of {LARGEST_FILE >> 20} MB.")
    return File(name, content, saved)


def _is_litter(name: str) -> bool:
    return name.lower() in _LITTER or name.startswith(".")


def _too_large(name: str, size: int, files: int) -> DataError:
    return DataError(
        f"{name} is over the limit of {size >> 20:,} MB unpacked, or of {files:,} files. "
        "Put the notebooks in a folder of their own, and grade that."
    )
