"""The page that each student gets back, and the instructor's page on the whole class."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape

from ols_widgets.exercises.mistakes import MISTAKES
from ols_widgets.grading.paper import ATTENTION, GRADED, MISSING, Paper
from ols_widgets.grading.reports.tables import Standing, points_text
from ols_widgets.tables import Table

BINS = 10
_STYLE = """
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; width: 100%; margin: 1.5em 0 }
caption { font-size: 1.2em }
th, td { border-bottom: 1px solid #8885; padding: .3em 1em .3em 0; text-align: left;
  vertical-align: top; overflow-wrap: break-word }
td:last-child { width: 60% }
"""


def feedback_page(standing: Standing) -> str:
    """Points, named mistakes and comments. It holds no right answer and no test."""
    paper, result = standing.paper, standing.result
    rows = []
    for name, points in (paper.points("test") | paper.points("written")).items():
        score = standing.score(name)
        earned = "not yet marked" if score is None else f"{points_text(score)} of {points:g}"
        remarks = [(mark.name, mark.message) for mark in result.marks.get(name, [])]
        if name in standing.by_hand.scores and name in result.scores:
            remarks.append(("", "Your instructor set these points by hand."))
        for number, remark in enumerate(remarks or [("", "")]):
            rows.append((*(("", "") if number else (name, earned)), *remark))
    comments = standing.by_hand.comments
    most = sum(part.points for part in paper.parts.values())
    waiting = ", with the written answer still to be marked" if standing.unmarked else ""
    return _page(
        f"{paper.name}: feedback for {result.student_id}",
        [f"You have {points_text(standing.total)} of {most:g} points{waiting}.", *result.notes],
        [
            Table("Your answers", ("Question", "Points", "Answer", "Feedback"), rows),
            Table(
                "Your instructor's comments",
                ("Question", "Comment"),
                [(name, comments[name]) for name in paper.parts if comments.get(name)],
            ),
        ],
    )


def class_page(paper: Paper, standings: list[Standing]) -> str:
    """The spread of the automatic marks, the commonest mistakes, and who needs attention."""
    tests = paper.points("test")
    most = sum(tests.values())
    scores = [s.auto for s in standings if s.auto is not None]
    marked = [s.result for s in standings if s.auto is not None]
    lines = [summary(standings)]
    if scores:
        figures = statistics.mean(scores), statistics.median(scores), min(scores), max(scores)
        text = "Automatic marks out of {}: mean {}, median {}, lowest {}, highest {}."
        lines.append(text.format(*map(points_text, (most, *figures))))
    bins = Counter(min(int(BINS * score / (most or 1)), BINS - 1) for score in scores)
    spread = [
        (
            f"{points_text(most * i / BINS)} to {points_text(most * (i + 1) / BINS)}",
            str(bins[i]),
            "█" * -(-30 * bins[i] // max(bins.values())),
        )
        for i in (reversed(range(BINS)) if scores else ())
    ]
    named = [
        {mark.mistake: mark for marks in result.marks.values() for mark in marks if mark.mistake}
        for result in marked
    ]
    made = Counter(key for own in named for key in sorted(own))
    about = {key: (m.mistake_title, m.message) for own in named for key, m in own.items()}
    about |= {key: (mistake.title, mistake.message) for key, mistake in MISTAKES.items()}
    questions = [
        (
            name,
            f"{points_text(statistics.mean(r.scores.get(name, 0) for r in marked))} of {points:g}",
            str(sum(r.scores.get(name, 0) >= points for r in marked)),
        )
        for name, points in (tests.items() if marked else ())
    ]
    mistakes = [(about[k][0], str(count), about[k][1]) for k, count in made.most_common()]

    def listed(title: str, status: str) -> Table:
        rows = [
            (s.result.student_id, s.name, " ".join(s.result.notes))
            for s in standings
            if s.result.status == status
        ]
        return Table(title, ("Student", "Name", "Note"), rows)

    return _page(
        f"{paper.name}: the class",
        lines,
        [
            listed("Needs attention", ATTENTION),
            Table("Spread of the automatic marks", ("Points", "Students", ""), spread),
            Table("Commonest mistakes", ("Mistake", "Students", "What they were told"), mistakes),
            Table("By question", ("Question", "Mean", "Students with full marks"), questions),
            listed("Handed in nothing", MISSING),
        ],
    )


def summary(standings: list[Standing]) -> str:
    """How many students have each status, and how many written answers await marking."""
    counts = Counter(standing.result.status for standing in standings)
    tally = ", ".join(f"{status}: {counts[status]}" for status in (GRADED, ATTENTION, MISSING))
    unmarked = sum(standing.unmarked for standing in standings)
    return f"{tally.capitalize()}. Written answers still to mark: {unmarked}."


def _page(title: str, paragraphs: Iterable[str], tables: Sequence[Table]) -> str:
    body = "".join(f"<p>{escape(text)}</p>" for text in paragraphs)
    body += "".join(table.html() for table in tables if table.rows)
    return (
        '<!DOCTYPE html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style>"
        f"<main><h1>{escape(title)}</h1>{body}</main></html>"
    )
