"""The class list: Canvas's gradebook export, Moodle's grading worksheet, or any table of ids."""

import csv
import io
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ols_widgets.assignments.ids import normal_id
from ols_widgets.errors import DataError
from ols_widgets.files.text import decode
from ols_widgets.files.workbook import first_sheet

# Headers without case or punctuation. The first of these that a student has is their id.
ID_COLUMNS = [
    "studentid",
    "sisuserid",
    "idnumber",
    "studentnumber",
    "sisloginid",
    "username",
    "loginid",
    "login",
    "id",
    "userid",
    "emailaddress",
    "email",
    "identifier",
    "canvasid",
    "moodleid",
]
LARGEST_ROSTER = 20 * 2**20
NAME_COLUMNS = ("student", "fullname", "name", "studentname")


def header_key(header: str) -> str:
    return re.sub(r"[\W_]", "", normal_id(header))


def usable_id(text: str) -> bool:
    """Whether an id is safe as a folder's name on any system, and in the formgrader's pages."""
    plain = re.fullmatch(r'(?![.\s])[^<>:"/\\|?*&%#]+(?<![.\s])', text)
    return bool(plain) and text.isprintable() and len(text.encode()) <= 128


@dataclass(frozen=True)
class Student:
    """`aliases` are all the ids that the roster gives; `row` is the student's line in it."""

    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()
    number: str = ""  # What the LMS puts in the names of this student's files.
    row: dict[str, str] = field(default_factory=dict, compare=False)


class Roster:
    """The students, and the `header` and Canvas's row of `points` that an import file repeats."""

    def __init__(self, path: Path) -> None:
        rows = _rows(path)
        top = next((row for row in rows if set(map(header_key, row)) & set(ID_COLUMNS)), None)
        if top is None:
            raise DataError(
                f"{path.name} has no column of ids. Give Canvas's gradebook export, Moodle's "
                "grading worksheet in English, or a table with a column called student_id."
            )
        self.header = [name for name in top if name]
        keys = set(map(header_key, top))
        self.lms = "canvas" if {"student", "id", "section"} <= keys else ""
        self.lms = "moodle" if {"identifier", "grade"} <= keys else self.lms
        self.points: dict[str, str] = {}
        self.students: list[Student] = []
        for cells in rows[rows.index(top) + 1 :]:
            row = dict.fromkeys(top, "") | dict(zip(top, cells, strict=False))
            if "Points Possible" in cells:
                self.points = row
            elif cells != top and (student := self._student(row)):
                self.students.append(student)
        if not self.students:
            raise DataError(f"{path.name} lists no students.")
        self._by: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in self.students:
            if not usable_id(student.id):
                raise DataError(f"{path.name}: {student.id!r} cannot be used as a student's id.")
            if self._by["id", normal_id(student.id)]:
                raise DataError(f"{path.name} lists the id {student.id} twice.")
            self._by["id", normal_id(student.id)].append(student)
            self._by["number", student.number].append(student)
            self._by["name", _name_key(student.name)].append(student)
            for alias in student.aliases:
                self._by["alias", alias].append(student)

    def find(self, text: str) -> Student | None:
        """The one student who has this id."""
        return self._only("id", normal_id(text)) or self._only("alias", normal_id(text))

    def find_within(self, text: str) -> Student | None:
        """The one student whose id is a word of a name such as "s001_final"."""
        found = {self._only("id", word) for word in re.split(r"[\W_]+", normal_id(text))} - {None}
        return found.pop() if len(found) == 1 else None

    def find_number(self, number: str) -> Student | None:
        """The student to whom the LMS gave this number."""
        return self._only("number" if self.lms else "alias", number)

    def find_name(self, name: str) -> Student | None:
        """The one student of this name. A roster from an LMS is matched by number alone."""
        return None if self.lms else self._only("name", _name_key(name))

    def _only(self, kind: str, key: str) -> Student | None:
        found = self._by.get((kind, key), []) if key else []
        return found[0] if len(found) == 1 else None

    def _student(self, row: dict[str, str]) -> Student | None:
        cells = {header_key(header): cell for header, cell in row.items()}
        cells["identifier"] = cells.get("identifier", "").removeprefix("Participant").strip()
        ids = [cells[column] for column in ID_COLUMNS if cells.get(column)]
        split = f"{cells.get('firstname', '')} {cells.get('lastname') or cells.get('surname', '')}"
        name = next((cells[column] for column in NAME_COLUMNS if cells.get(column)), split.strip())
        if not (ids or name) or name in ("Student, Test", "Test Student"):  # Canvas adds one.
            return None
        if not ids:
            raise DataError(f"The roster has no id for {name}. Add it, or delete that row.")
        if re.fullmatch(r"\d[.,]\d+E\+\d+", ids[0]):
            raise DataError(f"A spreadsheet has rounded the id {ids[0]}. Export the roster again.")
        aliases = {normal_id(form) for text in ids for form in (text, text.partition("@")[0])}
        number = cells.get("id", "") if self.lms == "canvas" else cells["identifier"]
        return Student(ids[0], name, tuple(sorted(aliases)), number, row)


def _name_key(name: str) -> str:
    return " ".join(sorted(re.findall(r"\w+", normal_id(name))))


def _rows(path: Path) -> list[list[str]]:
    """Every cell as text, so that an id keeps its leading zeros."""
    try:
        if path.stat().st_size > LARGEST_ROSTER:
            raise DataError(f"It is over the limit of {LARGEST_ROSTER >> 20} MB.")
        raw = path.read_bytes()
        is_workbook = path.suffix.lower() in (".xlsx", ".xls", ".ods")
        rows = first_sheet(raw) if is_workbook else _split(decode(raw))
    except DataError as error:
        raise DataError(f"{path.name}: {error}") from None
    filled = ([cell.strip() for cell in row] for row in rows if any(map(str.strip, row)))
    # A table that has been through pandas may have 101.0 for 101.
    return [[re.sub(r"^(\d+)\.0$", r"\1", cell) for cell in row] for row in filled]


def _split(text: str) -> list[list[str]]:
    separator = max(",;\t", key=text.count)
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
