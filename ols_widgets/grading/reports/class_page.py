"""The instructor's page: first all that needs a decision, and then how the class did."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from urllib.parse import quote

from ols_widgets.grading.ledger import Arrival
from ols_widgets.grading.likeness import identical, right_for_a_classmate
from ols_widgets.grading.reports.overview import Overview
from ols_widgets.grading.reports.page import element, page
from ols_widgets.grading.reports.spreadsheets import points_text
from ols_widgets.grading.standing import ATTENTION, ERRORS, GRADED, MISSING, Standing
from ols_widgets.tables import Table

BINS = 10
_NO_PENALTY = "No points were taken for this. It does not show who had the answer first, or how."
_QUEUE = "Run jupyter lab in the course folder, and choose Nbgrader → Formgrader → Manual Grading."


def class_page(overview: Overview) -> str:
    def having(status: str) -> list[Standing]:
        return [one for one in overview.standings if one.status == status]

    settled = having(GRADED) + having(ERRORS)
    marked = [one for one in overview.standings if one.is_marked]
    queued = [_who(one) for one in overview.standings if one.to_mark]
    sections = {
        "Needs attention": [_student(overview, one, one.note) for one in having(ATTENTION)],
        "Files that belong to nobody": _strays(overview),
        "To mark by hand": [element("p", _QUEUE), element("p", "; ".join(queued))]
        if queued
        else [],
        "For the LMS": _lms(overview),
        "Points lost to errors": _errors(overview, having(ERRORS)),
        "Remarks that cost no points": _notes([one for one in having(GRADED) if one.remarks]),
        "Not worked by hand": _not_by_hand(marked),
        "Identical written answers": _identical(overview, marked),
        "Right for a classmate's version": _borrowed(overview, marked),
        "Several attempts": [
            _student(overview, one, *one.history) for one in settled if one.history
        ],
        "Handed in late": _names(one for one in overview.standings if one.is_late),
        "Handed in nothing": _names(having(MISSING)),
        "Ignored files": _ignored(overview),
        "Spread of the automatic marks": _spread(overview, marked),
        "Commonest mistakes": _mistakes(marked),
        "By question": _questions(overview, marked),
    }
    body = [element("p", line) for line in overview.summary()]
    for title, parts in sections.items():
        if parts:
            body += [element("h2", title), *parts]
    return page(f"{overview.paper.name}: the class", body)


def _who(standing: Standing) -> str:
    name = standing.portfolio.student.name
    return f"{standing.id} ({name})" if name else standing.id


def _names(standings: Iterable[Standing]) -> list[str]:
    names = "; ".join(map(_who, standings))
    return [element("p", names)] if names else []


def _table(header: Sequence[str], rows: list[Sequence[str]]) -> list[str]:
    return [Table("", header, rows).html()] if rows else []


def _notes(standings: list[Standing]) -> list[str]:
    rows = [(_who(one), points_text(one.total), " ".join(one.remarks)) for one in standings]
    return _table(("Student", "Total", "What happened"), list(rows))


def _command(purpose: str, command: str) -> str:
    return f'{element("p", purpose)}<pre class="command">{escape(command)}</pre>'


def _file(overview: Overview, arrival: Arrival) -> str:
    """A file's name, which leads to the ledger's copy, and when it came."""
    name = escape(arrival.path)
    if arrival.stored:
        address = quote(f"../ledger/{overview.shelf.name}/files/{arrival.stored}")
        name = f'<a href="{address}" download>{name}</a>'
    return f"{name}, taken in {arrival.received[:16].replace('T', ' ')}"


def _student(overview: Overview, standing: Standing, note: str) -> str:
    """A student's files, each with the commands that could settle something."""
    items = []
    for attempt in standing.portfolio.attempts:
        code, counts = attempt.first.code, attempt is standing.counted
        result = standing.results[code]
        earned = (
            "not marked" if result.failure else f"automatic points: {points_text(result.score)}"
        )
        item = (
            f"{_file(overview, attempt.first)}; {earned}.{' <b>This counts.</b>' if counts else ''}"
        )
        if standing.doubts or not counts:
            purpose = "To accept it as it is:" if counts else "To count this one:"
            item += _command(purpose, f"{overview.command} --count {code}")
        if attempt.doubts and standing.doubts:
            item += _command("If it is another student's:", f"{overview.command} --owner {code}=ID")
        items.append(item)
    for arrival in standing.portfolio.unusable if standing.doubts else ():
        ignore = _command("To ignore it:", f"{overview.command} --ignore {arrival.code}")
        items.append(f"{_file(overview, arrival)}. {ignore}")
    files = "".join(f"<li>{item}</li>" for item in items)
    return f"{element('h3', _who(standing))}{element('p', note)}<ul>{files}</ul>"


def _strays(overview: Overview) -> list[str]:
    parts = []
    for stray in overview.strays:
        code = stray.arrival.code
        parts += [
            f"<h3>{_file(overview, stray.arrival)}</h3>",
            element("p", stray.reason),
            _command(
                "To say whose it is, with the id for ID:", f"{overview.command} --owner {code}=ID"
            ),
            _command("To ignore it:", f"{overview.command} --ignore {code}"),
        ]
    if len(overview.strays) > 2:
        codes = ",".join(stray.arrival.code for stray in overview.strays)
        parts += [
            element("h3", "All of these"),
            _command("To ignore them:", f"{overview.command} --ignore {codes}"),
        ]
    return parts


def _ignored(overview: Overview) -> list[str]:
    ignored = set(overview.ledger.ignored)
    return [
        f"<h3>{_file(overview, arrival)}</h3>"
        + _command(
            "To take it back, with the id for ID:", f"{overview.command} --owner {arrival.code}=ID"
        )
        for arrival in overview.ledger.arrivals
        if arrival.code in ignored
    ]


def _lms(overview: Overview) -> list[str]:
    notes = [element("p", note) for note in overview.export.notes]
    return notes + [_command(f"{title}:", command) for title, command in overview.column_commands()]


def _errors(overview: Overview, standings: list[Standing]) -> list[str]:
    purpose = "If this computer was at fault, say for want of a module, mend that and run:"
    return (
        [*_notes(standings), _command(purpose, f"{overview.command} --retry")] if standings else []
    )


def _identical(overview: Overview, marked: list[Standing]) -> list[str]:
    results = {_who(one): one.result for one in marked}
    rows: list[Sequence[str]] = [
        (overview.paper.titles[question], "; ".join(group))
        for question in overview.paper.written
        for group in identical(results, question)
    ]
    return _reported(("Question", "Students"), rows)


def _borrowed(overview: Overview, marked: list[Standing]) -> list[str]:
    paper, results = overview.paper, {_who(one): one.result for one in marked}
    code = {test: f"the code for “{paper.titles[test]}”" for test in paper.tests}
    rows: list[Sequence[str]] = [
        (student, classmate, ", ".join([*variables, *map(code.__getitem__, tests)]))
        for student, classmate, variables, tests in right_for_a_classmate(results, paper.tests)
    ]
    return _reported(("Student", "Classmate", "Wrong for the one, right for the other"), rows)


def _reported(header: Sequence[str], rows: list[Sequence[str]]) -> list[str]:
    return [element("p", _NO_PENALTY), *_table(header, rows)] if rows else []


def _spread(overview: Overview, marked: list[Standing]) -> list[str]:
    most, scores = sum(overview.paper.tests.values()), [one.result.score for one in marked]
    if not (most and scores):
        return []
    figures = most, statistics.fmean(scores), statistics.median(scores), min(scores), max(scores)
    text = "Out of {}: mean {}, median {}, lowest {}, highest {}.".format(
        *map(points_text, figures)
    )
    bins = Counter(min(int(BINS * score / most), BINS - 1) for score in scores)
    rows: list[Sequence[str]] = []
    for i in reversed(range(BINS)):
        span = f"{points_text(most * i / BINS)} to {points_text(most * (i + 1) / BINS)}"
        rows.append((span, str(bins[i]), "█" * -(-15 * bins[i] // max(bins.values()))))
    return [element("p", text), *_table(("Points", "Students", ""), rows)]


def _mistakes(marked: list[Standing]) -> list[str]:
    made: Counter[str] = Counter()
    told: dict[str, tuple[str, str]] = {}
    for standing in marked:
        named = [mark for mark in standing.result.marks if mark.mistake]
        # A trap that is only a sentence has no title, and goes by that sentence.
        own = {mark.mistake_title or mark.message: mark for mark in named}
        made.update(sorted(own))
        for key, mark in own.items():
            said = mark.mistake_title or f"A slip in {mark.name}", mark.message
            told[key] = min(told.get(key, said), said, key=lambda pair: len(pair[1]))
    rows: list[Sequence[str]] = [
        (told[key][0], str(count), told[key][1]) for key, count in made.most_common()
    ]
    return _table(("Mistake", "Students", "What they were told"), rows)


def _not_by_hand(marked: list[Standing]) -> list[str]:
    rows: list[Sequence[str]] = []
    for standing in marked:
        if refused := [mark for mark in standing.result.marks if mark.status == "not by hand"]:
            rows.append((_who(standing), ", ".join(m.name for m in refused), refused[0].message))
    return _table(("Student", "Answers that earned nothing", "Why, for the first"), rows)


def _questions(overview: Overview, marked: list[Standing]) -> list[str]:
    rows: list[Sequence[str]] = []
    for question, most in overview.paper.questions.items():
        if scores := [score for one in marked if (score := one.scores[question]) is not None]:
            mean = f"{points_text(statistics.fmean(scores))} of {most:g}"
            full = f"{sum(score >= most for score in scores)} of {len(scores)}"
            rows.append((overview.paper.titles[question], mean, full))
    return _table(("Question", "Mean", "Full marks"), rows)
