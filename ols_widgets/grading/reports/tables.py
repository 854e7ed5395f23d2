"""Each student's standing, and the spreadsheets that report it."""

import csv
import html
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ols_widgets.assignments.ids import normal_id
from ols_widgets.grading.gradebook import ByHand
from ols_widgets.grading.lms.roster import Roster, header_key
from ols_widgets.grading.paper import ATTENTION, Paper, Result

Field = str | float | None


@dataclass(frozen=True)
class Standing:
    """A student's automatic result together with what was entered by hand."""

    paper: Paper
    result: Result
    name: str
    by_hand: ByHand

    def score(self, cell: str) -> float | None:
        """The points for one cell, or None while it awaits marking."""
        points = self.by_hand.scores.get(cell, self.result.scores.get(cell))
        return None if points is None else points + self.by_hand.extra_credit.get(cell, 0)

    @property
    def auto(self) -> float | None:
        return sum(self.result.scores.values()) if self.result.scores else None

    @property
    def total(self) -> float | None:
        return None if self.auto is None else sum(self.score(c) or 0 for c in self.paper.parts)

    @property
    def manual(self) -> float | None:
        """The written answers' points, and any change made by hand to the automatic ones."""
        entered = self.by_hand.scores or self.by_hand.extra_credit
        return (self.total or 0) - self.auto if entered and self.auto is not None else None

    @property
    def unmarked(self) -> bool:
        written = self.paper.points("written")
        return self.auto is not None and any(self.score(cell) is None for cell in written)

    @property
    def comments(self) -> str:
        return " ".join(filter(None, map(self.by_hand.comments.get, self.paper.parts)))


def points_text(points: float | None) -> str:
    """Points to at most two decimals, or nothing."""
    return "" if points is None else f"{round(points, 2) + 0.0:g}"


def grades_csv(paper: Paper, standings: list[Standing]) -> str:
    """The instructor's table, with a row for each student and each file that fits none."""
    tests, written = paper.points("test"), paper.points("written")
    header = [
        "student_id",
        "name",
        "auto_score",
        "auto_max",
        "manual_score",
        "manual_max",
        "total",
        "status",
        "note",
        "comments",
    ]
    rows = (
        [
            *(s.result.student_id, s.name, s.auto, sum(tests.values())),
            *(s.manual, sum(written.values()), s.total),
            *(s.result.status, " ".join(s.result.notes), s.comments),
            *(s.score(cell) if s.result.scores else None for cell in tests | written),
        ]
        for s in standings
    )
    return _csv([[*header, *tests, *written], *rows])


def lms_csv(paper: Paper, standings: list[Standing], roster: Roster) -> str:
    """The file to import into the LMS that the roster came from, on that LMS's scale of points.

    Where nothing was marked, or a 0 needs attention, the LMS's own entry is repeated.
    """
    most = sum(part.points for part in paper.parts.values())
    marked = {
        normal_id(s.result.student_id): s
        for s in standings
        if s.total is not None and (s.total or s.result.status != ATTENTION)
    }
    named = {header_key(re.sub(r" \(\d+\)$", "", column)): column for column in roster.header}
    rows: list[dict[str, Field]] = []
    if roster.lms == "canvas":
        column = named.get(header_key(paper.name), paper.name)
        header = [*roster.header[: roster.header.index(named["section"]) + 1], column]
        possible = _number(roster.points.get(column, "")) or most
        rows.append({header[0]: "Points Possible", column: possible})
    else:
        column, header = named["grade"], roster.header
    for student in roster.students:
        row: dict[str, Field] = dict(student.row)
        if standing := marked.get(normal_id(student.id)):
            if roster.lms == "moodle":
                possible = _number(student.row.get(named.get("maximumgrade", ""), "")) or most
                if standing.comments and "feedbackcomments" in named:
                    row[named["feedbackcomments"]] = html.escape(standing.comments)
            row[column] = (standing.total or 0) * possible / most
        rows.append(row)
    return _csv([header, *([row.get(name) for name in header] for row in rows)])


def _number(text: str) -> float:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", text) else 0


def _csv(rows: Iterable[Sequence[Field]]) -> str:
    stream = io.StringIO()
    csv.writer(stream).writerows([_cell(value) for value in row] for row in rows)
    return stream.getvalue()


def _cell(value: Field) -> str:
    """An apostrophe goes before text that a spreadsheet would take for a formula."""
    if not isinstance(value, str):
        return points_text(value)
    text = value.replace("\0", "")
    return f"'{text}" if re.match(r"\s*[=+@-].|[\t\r]", text, re.DOTALL) else text
