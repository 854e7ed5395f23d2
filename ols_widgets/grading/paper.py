"""An assignment as the marker needs it. Reading one back needs no nbgrader."""

import hashlib
import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from ols_widgets.grading.notebooks import TYPED_ID, Cell, cell_from

Role = Literal["given", "answer", "test", "written"]
HEADING = re.compile(r"^(#{1,6}) +(.+?)[ #]*$", re.MULTILINE)
POINTS = re.compile(r"\s*[(\[]\s*[\d.]+ (?:points?|pts?|marks?)\b[^)\]]*[)\]]", re.IGNORECASE)


@dataclass(frozen=True)
class Part:
    """A cell that nbgrader has named, with its text in the source and in the release.

    It is "given" (read-only), an "answer", a "test", or "written" if it is marked by hand. A task
    is marked by hand too, but its cell is the instructor's and the answer follows it.
    """

    name: str
    role: Role
    points: float
    kind: str
    source: str
    released: str
    is_task: bool = False

    @property
    def is_filled_in(self) -> bool:
        """Whether the student writes in this very cell."""
        return self.role in ("answer", "written") and not self.is_task


@dataclass(frozen=True)
class Paper:
    """The cells of an assignment's source and release, and the folder that holds its files.

    `files` go to the students, and `private_files` are for the hidden tests. `data` identifies
    what students work on, which must not change under them.
    """

    name: str
    source: list[dict[str, Any]]
    release: list[dict[str, Any]]
    folder: Path
    files: list[str]
    private_files: list[str]
    data: str = ""

    @cached_property
    def parts(self) -> dict[str, Part]:
        """The named cells, in order."""
        parts = {}
        for raw, cell, released in zip(self.source, self.solved, self.blank, strict=True):
            about = raw["metadata"].get("nbgrader", {})
            if role := _role(about):
                points, is_task = float(about.get("points", 0)), bool(about.get("task"))
                texts = cell.source, released.source
                parts[cell.name] = Part(cell.name, role, points, cell.kind, *texts, is_task)
        return parts

    @cached_property
    def solved(self) -> list[Cell]:
        """The source, as if it had been handed in."""
        return list(map(cell_from, self.source))

    @cached_property
    def blank(self) -> list[Cell]:
        """The release, as if it had been handed in."""
        return list(map(cell_from, self.release))

    @cached_property
    def questions(self) -> dict[str, float]:
        """The points for each test and each written answer, in order."""
        graded = (part for part in self.parts.values() if part.role in ("test", "written"))
        return {part.name: part.points for part in graded}

    @cached_property
    def tests(self) -> dict[str, float]:
        return {name: n for name, n in self.questions.items() if self.parts[name].role == "test"}

    @cached_property
    def written(self) -> dict[str, float]:
        return {name: n for name, n in self.questions.items() if name not in self.tests}

    @cached_property
    def most(self) -> float:
        return sum(self.questions.values())

    @cached_property
    def asks_for_id(self) -> bool:
        return any(TYPED_ID.search(cell.source) for cell in self.blank if cell.kind == "code")

    @cached_property
    def has_solutions(self) -> bool:
        """Whether any answer cell of the source holds code that the release lacks."""
        answers = (part for part in self.parts.values() if part.role == "answer")
        return any(_code_lines(part.source) - _code_lines(part.released) for part in answers)

    @cached_property
    def title(self) -> str:
        """The notebook's own heading, or else its name."""
        found = HEADING.search(self.blank[0].source) if self.blank[0].kind == "markdown" else None
        return found[2] if found and found[1] == "#" else self.name

    @cached_property
    def titles(self) -> dict[str, str]:
        """What a student knows each question as: the heading above it, or else its number."""
        headings: dict[str, str] = {}
        latest = ""
        for cell in self.blank:
            if cell.kind == "markdown":
                below_title = [text for _, text in headings_in(cell.source) if text != self.title]
                latest = POINTS.sub("", below_title[-1]) if below_title else latest
            if cell.name in self.questions:
                headings[cell.name] = latest or f"Question {len(headings) + 1}"
        shared, seen, titles = Counter(headings.values()), Counter[str](), {}
        for name, heading in headings.items():
            seen[heading] += 1
            titles[name] = heading if shared[heading] == 1 else f"{heading}, part {seen[heading]}"
        return titles

    def question_of(self, name: str) -> str:
        """The question that a named cell belongs to: itself or the next, or else the last."""
        names = list(self.parts)
        following = (later for later in names[names.index(name) :] if later in self.questions)
        return next(following, list(self.questions)[-1])


def headings_in(markdown: str) -> list[tuple[int, str]]:
    """The level and text of each heading. A comment in fenced code is none."""
    prose = re.sub(r"(?ms)^```.*?^```", "", markdown)
    return [(len(hashes), text) for hashes, text in HEADING.findall(prose)]


def _code_lines(source: str) -> set[str]:
    return {line for line in map(str.strip, source.splitlines()) if not line.startswith("#")} - {""}


def _role(about: dict[str, Any]) -> Role | None:
    if about.get("task") or (about.get("grade") and about.get("solution")):
        return "written"
    if about.get("grade"):
        return "test"
    if about.get("solution"):
        return "answer"
    return "given" if about.get("locked") else None


def fingerprint(source: Path, paper: Paper) -> str:
    """A hash of all in a source and its files that can decide a mark. Outputs do not count."""
    essentials = [
        (cell["cell_type"], "".join(cell["source"]), cell["metadata"].get("nbgrader"))
        for cell in json.loads(source.read_bytes())["cells"]
    ]
    total = hashlib.sha256(json.dumps(essentials, sort_keys=True).encode())
    for name in (*paper.files, *paper.private_files):
        total.update((source.parent / name).read_bytes())
    return total.hexdigest()
