"""An assignment's ledger: every file that was ever handed in, and what the instructor has decided.

Files are only ever added. Whose each one is, and which counts, is worked out afresh from this.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from ols_widgets.assignments.ids import digest
from ols_widgets.errors import DataError
from ols_widgets.grading.course import Shelf, write
from ols_widgets.grading.lms.exchange import Sender
from ols_widgets.grading.lms.systems import sender_of
from ols_widgets.grading.notebooks import Cell, assignment_names, read_cells, typed_id
from ols_widgets.grading.paper import Paper
from ols_widgets.grading.submissions import File

TIMEOUT = 30.0
_SAFE_TO_OPEN = (".ipynb", ".pdf", ".docx", ".xlsx", ".png", ".jpg", ".jpeg", ".zip")
ANOTHER_ASSIGNMENT = "It is another assignment"


@dataclass(frozen=True)
class Arrival:
    """One file as it came.

    code: what the instructor calls it. It follows from the path and the content.
    stored: its name in the ledger's files, or "" if it could not be read.
    batch: the number of the command that brought it, which ran at the time `received`.
    saved: the file's own time, in seconds.
    work: a hash of its cells, which is the same for a notebook that was only saved again.
    fault: why it cannot be marked, if it cannot.
    """

    code: str
    path: str
    stored: str
    batch: int
    received: str
    saved: float
    work: str = ""
    typed_id: str = ""
    fault: str = ""

    @cached_property
    def parts(self) -> list[str]:
        return self.path.split("/")

    @cached_property
    def sender(self) -> Sender | None:
        found = sender_of(self.parts)
        return found[1] if found else None

    @property
    def identity(self) -> tuple[str, str]:
        """The same for a file that comes again from the same sender, as in a new download."""
        return self.stored or self.parts[-1], self.sender.prefix if self.sender else ""


@dataclass
class Ledger:
    """The arrivals in order, the decisions about them by code, and the settings last given.

    counted: the latest batch at the time of each decision that this attempt counts.
    accepted: attempts whose doubts the instructor has seen.
    """

    arrivals: list[Arrival] = field(default_factory=list)
    owners: dict[str, str] = field(default_factory=dict)
    counted: dict[str, int] = field(default_factory=dict)
    accepted: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    roster: list[list[str]] = field(default_factory=list)
    column: str = ""
    timeout: float = TIMEOUT

    @classmethod
    def read(cls, shelf: Shelf) -> "Ledger":
        if not shelf.ledger.exists():
            return cls()
        try:
            fields = json.loads(shelf.ledger.read_bytes())
            return cls(**fields | {"arrivals": [Arrival(**one) for one in fields["arrivals"]]})
        except (ValueError, TypeError, KeyError):
            raise DataError(f"{shelf.ledger} is damaged. Restore it from a backup.") from None

    def save(self, shelf: Shelf) -> None:
        names = Arrival.__dataclass_fields__
        arrivals = [{name: getattr(one, name) for name in names} for one in self.arrivals]
        write(shelf.ledger, json.dumps(vars(self) | {"arrivals": arrivals}), durable=True)

    @property
    def last_batch(self) -> int:
        return self.arrivals[-1].batch if self.arrivals else 0

    def find(self, code: str) -> Arrival:
        for arrival in self.arrivals:
            if arrival.code == code.lower():
                return arrival
        raise DataError(f"No file has the code {code!r}. The class page gives each file's code.")

    def take_in(self, files: Iterable[File], paper: Paper, shelf: Shelf) -> list[Arrival]:
        """Store the files that have not come before, as one batch, and give their arrivals."""
        known = {arrival.code for arrival in self.arrivals}
        batch, now = self.last_batch + 1, datetime.now().astimezone().isoformat(timespec="seconds")
        new = []
        for file in files:
            stored = stored_name(file)
            if stored and not (shelf.files / stored).exists():
                write(shelf.files / stored, file.content)
            # In an LMS's download, a new time may be all that shows a notebook to be sent again.
            sent = file.saved if sender_of(list(file.path.parts)) else ""
            code = digest(file.path, stored, file.fault, sent).hex()[:10]
            if code not in known:
                known.add(code)
                facts = examine(file, paper)
                new.append(Arrival(code, str(file.path), stored, batch, now, file.saved, *facts))
        # The instructor's word on a file from an LMS holds for it in the next download too.
        decided = {a.identity: self.owners[a.code] for a in self.arrivals if a.code in self.owners}
        self.owners |= {
            a.code: decided[a.identity] for a in new if a.sender and a.identity in decided
        }
        self.arrivals += new
        return new


def stored_name(file: File) -> str:
    """The name under which a file is kept: its hash, and an extension that runs nothing."""
    if file.fault:
        return ""
    suffix = file.path.suffix.lower()
    suffix = suffix if suffix in _SAFE_TO_OPEN else ".txt"
    return hashlib.sha256(file.content).hexdigest()[:24] + suffix


def examine(file: File, paper: Paper) -> tuple[str, str, str]:
    """A file's work, typed id and fault."""
    if file.fault:
        return "", "", file.fault
    try:
        cells = read_cells(file.content)
    except DataError as error:
        return "", "", str(error) if ".ipynb" in file.path.name.lower() else "It is not a notebook."
    work = digest([(cell.kind, cell.source, cell.pictures) for cell in cells]).hex()[:24]
    return work, typed_id(cells), _other_assignment(cells, paper)


def _other_assignment(cells: list[Cell], paper: Paper) -> str:
    expected, found = assignment_names(paper.blank), assignment_names(cells)
    if expected and found:
        return "" if expected & found else f"{ANOTHER_ASSIGNMENT}: {min(found)[:40]}."
    names = {cell.name for cell in cells if cell.name}
    shares_none = names and paper.parts and names.isdisjoint(paper.parts)
    return f"{ANOTHER_ASSIGNMENT}." if shares_none else ""
