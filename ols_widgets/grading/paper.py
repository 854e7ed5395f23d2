"""An assignment as the marker needs it, and the result of marking one submission."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ols_widgets.assignments.script import MarkedAnswer
from ols_widgets.grading.notebooks import Cell

GRADED, ATTENTION, MISSING = "graded", "needs attention", "missing"


@dataclass(frozen=True)
class Part:
    """A cell that nbgrader has named, with its text in the source and in the release.

    `role` is "given" (read-only), "answer", "test", or "written" for what is marked by hand.
    """

    name: str
    role: str
    points: float
    kind: str
    source: str
    released: str


@dataclass(frozen=True)
class Paper:
    """The cells of an assignment's source and release, and the folder that holds its `files`."""

    name: str
    source: list[dict[str, Any]]
    release: list[dict[str, Any]]
    folder: Path
    files: list[str]

    @cached_property
    def parts(self) -> dict[str, Part]:
        """The named cells, in order."""
        parts = {}
        for cell, released in zip(self.source, self.release, strict=True):
            about = cell["metadata"].get("nbgrader", {})
            if about.get("task") or (about.get("grade") and about["solution"]):
                role = "written"
            elif about.get("grade") or about.get("solution"):
                role = "test" if about["grade"] else "answer"
            elif about.get("locked"):
                role = "given"
            else:
                continue
            name, points = about["grade_id"], float(about.get("points", 0))
            texts = cell["cell_type"], cell["source"], released["source"]
            parts[name] = Part(name, role, points, *texts)
        return parts

    def points(self, role: str) -> dict[str, float]:
        """The points for each "test" or each "written" answer."""
        return {part.name: part.points for part in self.parts.values() if part.role == role}

    def cells(self, released: bool = False) -> list[Cell]:
        """The source or the release, as if it had been handed in."""
        return [
            Cell(c["cell_type"], c["source"], c["metadata"].get("nbgrader", {}).get("grade_id", ""))
            for c in (self.release if released else self.source)
        ]


@dataclass
class Result:
    """The automatic marking of one student. It is stored as JSON, so fields are only ever added.

    `scores` has the points for each test, and is empty if nothing could be marked. `marks` has
    each answer's outcome, by test. `fingerprint` identifies all that the result rests on.
    """

    student_id: str
    status: str = GRADED
    notes: list[str] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)
    marks: dict[str, list[MarkedAnswer]] = field(default_factory=dict)
    fingerprint: str = ""
    notebook: str = ""  # A hash of the submitted file.

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Result":
        marks = {
            test: [MarkedAnswer(**fields) for fields in answers]
            for test, answers in stored["marks"].items()
        }
        return replace(cls(**stored), marks=marks)

    def flag(self, note: str) -> "Result":
        """Ask for the instructor's attention."""
        self.status = ATTENTION
        self.notes.insert(0, note)
        return self
