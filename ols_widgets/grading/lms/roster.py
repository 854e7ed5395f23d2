"""The class list: any table with a column of ids, which both LMSs' exports are."""

import csv
import io
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ols_widgets.assignments.ids import normal_id
from ols_widgets.errors import DataError

# Headers without case or punctuation. The first of these that a student has is their id.
NUMBER_COLUMNS = ["studentid", "sisuserid", "idnumber", "studentnumber", "sid"]
ID_COLUMNS = [*NUMBER_COLUMNS, "sisloginid", "username", "loginid", "login", "id", "userid"]
ID_COLUMNS += ["emailaddress", "email", "identifier", "canvasid", "moodleid"]
NAME_COLUMNS = ("student", "fullname", "name", "studentname")
LARGEST_ROSTER = 20 * 2**20


def header_key(header: str) -> str:
    return re.sub(r"[\W_]", "", normal_id(header))


def usable_id(text: str) -> bool:
    """Whether an id is safe in a folder's name, and in the formgrader's pages."""
    plain = re.fullmatch(r'(?![.\s])[^<>:"/\\|?*&%#]+(?<![.\s])', text)
    return bool(plain) and text.isprintable() and len(text.encode()) <= 128


def name_words(name: str) -> frozenset[str]:
    """A name in any order and letter case. An LMS drops some signs from names of files."""
    return frozenset(re.findall(r"[^\W_]+", re.sub("['’`]", "", normal_id(name))))


@dataclass(frozen=True)
class Student:
    """`aliases` are all the ids that the roster gives, and `row` is the student's line in it.

    `has_number` says that the id that the student was told to type should be among the aliases.
    """

    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()
    has_number: bool = True
    row: dict[str, str] = field(default_factory=dict, compare=False)  # by `header_key`


class Roster:
    """The students, the `header`, and Canvas's row of `points` by `header_key`."""

    def __init__(self, rows: list[list[str]]) -> None:
        top = next((row for row in rows if set(map(header_key, row)) & set(ID_COLUMNS)), None)
        if top is None:
            raise DataError(
                "It has no column of ids. Give Canvas's gradebook export, Moodle's grading "
                "worksheet in English, or a table with a column called student_id."
            )
        self.header = [name for name in top if name]
        self.keys = list(map(header_key, top))
        self.points: dict[str, str] = {}
        self.students: list[Student] = []
        for cells in rows[rows.index(top) + 1 :]:
            row = dict.fromkeys(self.keys, "") | dict(zip(self.keys, cells, strict=False))
            if "Points Possible" in cells:
                self.points = row
            elif cells != top and (student := _student(row)):
                self.students.append(student)
        if not self.students:
            raise DataError("It lists no students.")
        self._by_id: dict[str, Student] = {}
        self._by_alias: dict[str, list[Student]] = defaultdict(list)
        self._by_column: dict[str, dict[str, list[Student]]] = {}
        for student in self.students:
            if self._by_id.setdefault(normal_id(student.id), student) is not student:
                raise DataError(f"It lists the id {student.id} twice.")
            for alias in student.aliases:
                self._by_alias[alias].append(student)

    def find(self, text: str) -> Student | None:
        """The one student who has this id."""
        key = normal_id(text)
        others = self._by_alias.get(key, [])
        return self._by_id.get(key) or (others[0] if len(others) == 1 else None)

    def find_within(self, text: str) -> Student | None:
        """The one student whose id is a word of a name such as "s001_final"."""
        found = {self._by_id.get(word) for word in re.split(r"[\W_]+", normal_id(text))} - {None}
        return found.pop() if len(found) == 1 else None

    def find_name(self, name: str) -> Student | None:
        """The one student of this name."""
        words = name_words(name)
        found = [student for student in self.students if name_words(student.name) == words]
        return found[0] if words and len(found) == 1 else None

    def having(self, column: str, value: str) -> list[Student]:
        """The students with this value in the column that has this `header_key`."""
        if column not in self._by_column:
            self._by_column[column] = defaultdict(list)
            for student in self.students:
                self._by_column[column][header_key(student.row.get(column, ""))].append(student)
        return self._by_column[column].get(header_key(value), []) if header_key(value) else []


def _student(row: dict[str, str]) -> Student | None:
    ids = [row[column] for column in ID_COLUMNS if row.get(column)]
    ids = [text.removeprefix("Participant ") for text in ids]
    in_parts = f"{row.get('firstname', '')} {row.get('lastname') or row.get('surname', '')}"
    name = next((row[column] for column in NAME_COLUMNS if row.get(column)), in_parts.strip())
    if not (ids or name) or name in ("Student, Test", "Test Student"):  # Canvas adds one.
        return None
    if not ids:
        raise DataError(f"It has no id for {name}. Add it, or delete that row.")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", ids[0]):
        raise DataError(f"A spreadsheet has rounded the id {ids[0]}. Export the roster again.")
    if not usable_id(ids[0]):
        raise DataError(f"{ids[0]!r} cannot be used as a student's id.")
    aliases = {normal_id(form) for text in ids for form in (text, text.partition("@")[0])}
    has_number = any(row.get(column) for column in NUMBER_COLUMNS)
    return Student(ids[0], name, tuple(sorted(aliases)), has_number, row)


def roster_rows(path: Path) -> list[list[str]]:
    """A roster's cells as text, so that an id keeps its leading zeros. It is checked too."""
    try:
        if path.stat().st_size > LARGEST_ROSTER:
            raise DataError(f"It is over the limit of {LARGEST_ROSTER >> 20} MB.")
        stripped = ([cell.strip() for cell in row] for row in _cells(path))
        # A table that has been through pandas may have 101.0 for 101.
        rows = [
            [re.sub(r"^(\d+)\.0$", r"\1", cell) for cell in row] for row in stripped if any(row)
        ]
        Roster(rows)
    except (DataError, csv.Error) as error:
        raise DataError(f"{path.name}: {error}") from None
    return rows


def _cells(path: Path) -> list[list[str]]:
    from ols_widgets.files.text import decode
    from ols_widgets.files.workbook import first_sheet

    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        return first_sheet(path.read_bytes())
    text = decode(path.read_bytes())

    def split(separator: str) -> list[list[str]]:
        stream = io.StringIO(text, newline="")
        return list(csv.reader(stream, delimiter=separator, skipinitialspace=True))

    def known_headers(rows: list[list[str]]) -> int:
        return sum(header_key(cell) in ID_COLUMNS for row in rows[:20] for cell in row)

    return max(map(split, ",;\t|"), key=known_headers)
