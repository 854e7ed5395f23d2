"""The instructor's table of marks, and rows as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from ols_widgets.grading.lms.exchange import Field
from ols_widgets.grading.reports.overview import Overview
from ols_widgets.grading.standing import ATTENTION

_COLUMNS = (
    "student_id name auto_score auto_max manual_score manual_max total status note comments late"
)


def points_text(points: float | None) -> str:
    """Points to at most two decimals, or nothing."""
    return "" if points is None else f"{round(points, 2) + 0.0:.10g}"


def grades_csv(overview: Overview) -> str:
    """A row for each student and each stray file. The byte-order mark tells Excel the encoding."""
    paper = overview.paper
    questions = [*paper.tests, *paper.written]
    most = {"auto_max": sum(paper.tests.values()), "manual_max": sum(paper.written.values())}
    rows: list[list[Field]] = [[*_COLUMNS.split(), *questions]]

    def add(scores: Iterable[Field], **fields: Field) -> None:
        rows.append([*map({**most, **fields}.get, _COLUMNS.split()), *scores])

    for one in overview.standings:
        add(
            (one.scores[question] for question in questions),
            student_id=one.id,
            name=one.portfolio.student.name,
            auto_score=one.auto,
            manual_score=one.manual,
            total=one.total,
            status=one.status,
            note=one.note,
            comments=one.comments,
            late="yes" if one.is_late else "",
        )
    for stray in overview.strays:
        path = stray.arrival.path
        add(
            [None] * len(questions),
            student_id=stray.label,
            status=ATTENTION,
            note=f"{path}: {stray.reason}",
        )
    return "\ufeff" + as_csv(rows)


def as_csv(rows: Iterable[Sequence[Field]]) -> str:
    stream = io.StringIO()
    csv.writer(stream).writerows([_cell(value) for value in row] for row in rows)
    return stream.getvalue()


def _cell(value: Field) -> str:
    """An apostrophe goes before text that a spreadsheet would take for a formula."""
    if not isinstance(value, str):
        return points_text(value)
    text = value.replace("\0", "")
    return f"'{text}" if re.match(r"\s*[=+@-].|[\t\r]", text, re.DOTALL) else text
