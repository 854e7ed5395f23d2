"""What passes between us and any LMS: who sent a file, a final mark, and the files to upload."""

import re
from dataclasses import dataclass, field

from ols_widgets.grading.lms.roster import Student

Field = str | float | None


@dataclass(frozen=True)
class Sender:
    """What an LMS says in the name of a file or folder, which starts with `prefix`.

    `number` is "" if it keeps the student's name from us. A larger `upload` came later.
    """

    prefix: str
    name: str
    number: str
    upload: int = 0
    is_late: bool = False


@dataclass(frozen=True)
class FinalMark:
    """A student's total, and the paths of the student's files, batch by batch."""

    student: Student
    total: float
    batches: list[list[str]]


@dataclass
class Export:
    """The rows of the file to import, and what the instructor must be told about it.

    `feedback` gives each student's name in the feedback zip, by id. `columns` are those to choose
    from, by their `--column`, if there are no rows for want of that choice.
    """

    rows: list[list[Field]] = field(default_factory=list)
    feedback: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)


def points_in(text: str) -> float | None:
    """A number as an LMS writes it, such as 100.00, 100,00 or 1,000.00."""
    found = re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d+))?", text)
    return float(re.sub("[.,]", "", found[1]) + "." + (found[2] or "0")) if found else None
