"""The course folder: nbgrader's layout, a ledger per assignment, and a manifest of the format."""

import json
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path

from ols_widgets.assignments.ids import digest
from ols_widgets.errors import DataError
from ols_widgets.grading.paper import Paper, fingerprint

FORMAT = 2
_RESERVED_ON_WINDOWS = re.compile(
    r"(con|prn|aux|nul|(com|lpt)[\d¹²³]|con(in|out)\$) *(\..*)?", re.I
)
_FORMGRADER_GUARD = """
# Added by ols-widgets. The formgrader's Autograde would run students' code unconfined, and its
# Generate buttons would overwrite the release and the feedback.
from nbconvert.exporters import Exporter


class UseOlsWidgets(Exporter):
    def __init__(self, *args, **kwargs):
        raise RuntimeError("In this course, use `ols-widgets assign` and `ols-widgets grade`.")


for converter in ("Autograde", "GenerateAssignment", "GenerateFeedback"):
    get_config()[converter].exporter_class = UseOlsWidgets
"""


def write(path: Path, content: str | bytes, durable: bool = False) -> None:
    """Write a file whole or not at all. A `durable` one also survives a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as stream:
            stream.write(content.encode(errors="replace") if isinstance(content, str) else content)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None


def folder_name(student_id: str) -> str:
    """What a student is called in folders and in the gradebook: the id, if Windows allows it."""
    if _RESERVED_ON_WINDOWS.fullmatch(student_id):
        return f"id-{digest(student_id).hex()[:6]}-{student_id}"
    return student_id


class Course:
    """A course folder. `assigned` has the fingerprint of each assignment's source, by name."""

    def __init__(self, root: Path) -> None:
        self.root = root.expanduser().resolve()
        self.gradebook = self.root / "gradebook.db"
        self.manifest = self.root / "ols-widgets.json"
        self.roster = self.root / "ledger" / "roster.json"
        self._config = self.root / "nbgrader_config.py"
        self.format, self.assigned = self._read_manifest()

    def own_paths(self) -> list[Path]:
        """All that is the course's own, as against other files that lie in its folder."""
        names = ["source", "release", "ledger", "submitted", "autograded", "feedback", "grades"]
        names.append("gradescope")
        return [self.gradebook, self.manifest, self._config, *(self.root / name for name in names)]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other commands out. SQLite's lock works everywhere, and ends with its process."""
        self.root.mkdir(parents=True, exist_ok=True)
        try:
            lock = sqlite3.connect(self.root / ".lock", timeout=0, isolation_level=None)
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise DataError(
                    f"Another ols-widgets command is at work in {self.root}. Wait for it to end."
                ) from None
            raise DataError(f"Nothing can be written in {self.root}: {error}.") from None
        with closing(lock):
            self.format, self.assigned = self._read_manifest()
            yield

    def save_manifest(self) -> None:
        self.format = FORMAT
        manifest = {"format": FORMAT, "assignments": self.assigned}
        write(self.manifest, json.dumps(manifest, indent=1), durable=True)

    def guard_formgrader(self) -> None:
        """Add to nbgrader's settings, keeping any that the instructor has made."""
        settings = self._config.read_bytes() if self._config.exists() else b""
        if b"UseOlsWidgets" not in settings:
            write(self._config, settings + _FORMGRADER_GUARD.encode())

    def _read_manifest(self) -> tuple[int, dict[str, str]]:
        if not self.manifest.exists():
            return FORMAT, {}
        try:
            manifest = json.loads(self.manifest.read_bytes())
            if manifest["format"] <= FORMAT:
                return manifest["format"], dict(manifest["assignments"])
        except (ValueError, TypeError, KeyError):
            raise DataError(
                f"{self.manifest} is damaged. Delete it and assign each source again: "
                "no marks are kept in it."
            ) from None
        raise DataError(
            f"{self.root} is in format {manifest['format']}, from a later ols-widgets than this "
            f"one, which reads format {FORMAT}. Upgrade ols-widgets."
        )


class Shelf:
    """Where one assignment's files are in a course folder. `student` is a `folder_name`."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name, root = course, name, course.root
        self.source = root / "source" / name / f"{name}.ipynb"
        self.release = root / "release" / name / f"{name}.ipynb"
        self.ledger = root / "ledger" / name / "ledger.json"
        self.files = self.ledger.with_name("files")
        self.cache = self.ledger.with_name("cache")
        self._paper = self.ledger.with_name("paper.json")

    def submitted(self, student: str) -> Path:
        return self.course.root.joinpath("submitted", student, self.name, f"{self.name}.ipynb")

    def autograded(self, student: str) -> Path:
        return self.course.root.joinpath("autograded", student, self.name, f"{self.name}.ipynb")

    def feedback(self, student: str) -> Path:
        return self.course.root.joinpath("feedback", student, self.name, f"{self.name}.html")

    def grades(self, ending: str) -> Path:
        return self.course.root / "grades" / f"{self.name}{ending}"

    def save_paper(self, paper: Paper) -> None:
        fields = {key: value for key, value in asdict(paper).items() if key != "folder"}
        write(self._paper, json.dumps(fields), durable=True)

    def stored_paper(self) -> Paper | None:
        """The paper as it was last assigned, if it has been."""
        try:
            return Paper(**json.loads(self._paper.read_bytes()), folder=self.source.parent)
        except (FileNotFoundError, ValueError):
            return None

    def current_paper(self) -> Paper:
        """The paper to mark by. Its source must be the one that `assign` checked."""
        paper = self.stored_paper()
        try:
            if paper and fingerprint(self.source, paper) == self.course.assigned[self.name]:
                return paper
        except (FileNotFoundError, ValueError, LookupError):
            pass
        raise DataError(
            f"{self.source}, or a file beside it, has been changed. "
            "Run `ols-widgets assign` on the source first."
        )
