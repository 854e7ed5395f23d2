"""From the ledger to each student's attempts: whose data each is marked on, and which counts."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby

from ols_widgets.assignments.ids import normal_id
from ols_widgets.errors import DataError
from ols_widgets.grading.ledger import Arrival, Ledger
from ols_widgets.grading.lms.exchange import Sender
from ols_widgets.grading.lms.roster import Roster, Student
from ols_widgets.grading.lms.systems import sender_of
from ols_widgets.grading.owners import Owners
from ols_widgets.grading.paper import Paper
from ols_widgets.names import listing

_CLOCK_SLACK = 3  # seconds, since a zip rounds its times


@dataclass
class Attempt:
    """One version of a student's notebook, with each file that held it. It dates from the first."""

    arrivals: list[Arrival]
    team: tuple[Student, ...]
    seed_id: str = ""
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def first(self) -> Arrival:
        return self.arrivals[0]

    @property
    def codes(self) -> set[str]:
        return {arrival.code for arrival in self.arrivals}

    @property
    def sender(self) -> Sender | None:
        found = next(filter(None, (sender_of(arrival.parts) for arrival in self.arrivals)), None)
        return found[1] if found else None


@dataclass
class Portfolio:
    """All that one student has handed in. `unusable` are the files that cannot be marked."""

    student: Student
    arrivals: list[Arrival] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    unusable: list[Arrival] = field(default_factory=list)


@dataclass(frozen=True)
class Stray:
    """A file that belongs to nobody yet, what to call it meanwhile, and why."""

    arrival: Arrival
    label: str
    reason: str


def sort_out(
    ledger: Ledger, roster: Roster | None, paper: Paper
) -> tuple[list[Portfolio], list[Stray]]:
    """A portfolio for each student who is on the roster or has a file, by id, and the strays."""
    owners = Owners(paper.name, roster, ledger.owners)
    portfolios = {normal_id(one.id): Portfolio(one) for one in (roster.students if roster else ())}
    teams, strays = {}, []
    for arrival in ledger.arrivals:
        try:
            team = teams[arrival.code] = tuple(owners.of(arrival))
        except DataError as error:
            strays.append(Stray(arrival, owners.label(arrival), f"{error} {arrival.fault}".strip()))
            continue
        for student in team:
            portfolio = portfolios.setdefault(normal_id(student.id), Portfolio(student))
            portfolio.arrivals.append(arrival)
    ignored = set(ledger.ignored)
    for portfolio in portfolios.values():
        _find_attempts(portfolio, teams, ignored)
    _choose_data(portfolios, roster, paper)
    listed = [
        one for _, one in sorted(portfolios.items()) if roster or one.attempts or one.unusable
    ]
    return listed, _unsettled(strays, ledger)


def _find_attempts(
    portfolio: Portfolio, teams: Mapping[str, tuple[Student, ...]], ignored: set[str]
) -> None:
    copies = defaultdict(list)
    for arrival in portfolio.arrivals:
        copies[arrival.work or arrival.stored or arrival.code].append(arrival)
    for same in copies.values():
        if any(arrival.code in ignored for arrival in same):
            continue
        if same[0].fault:
            portfolio.unusable.append(same[0])
        else:
            portfolio.attempts.append(Attempt(same, teams[same[0].code]))


def _unsettled(strays: list[Stray], ledger: Ledger) -> list[Stray]:
    """A stray is settled once it is ignored, or its content has come again under a better name."""
    lost = {stray.arrival.code for stray in strays} - set(ledger.ignored)
    settled = {arrival.stored for arrival in ledger.arrivals if arrival.code not in lost}
    unsettled = []
    for stray in strays:
        # Two senders may hand in the same bytes, so the LMS's word that it is another's stands.
        is_copy = stray.arrival.stored in settled - {""} and not sender_of(stray.arrival.parts)
        if stray.arrival.code in lost and not is_copy:
            unsettled.append(stray)
    return unsettled


def _choose_data(portfolios: dict[str, Portfolio], roster: Roster | None, paper: Paper) -> None:
    """An attempt is marked on the data that its author saw, unless those are a classmate's."""
    typists = defaultdict(set)
    for portfolio in portfolios.values():
        for attempt in portfolio.attempts:
            typists[attempt.first.typed_id].add(portfolio.student.id)
    for portfolio in portfolios.values():
        student = portfolio.student
        for attempt in portfolio.attempts:
            typed = attempt.first.typed_id
            attempt.seed_id = typed or normal_id(student.id)
            if not typed and paper.asks_for_id:
                attempt.notes.append(
                    f"STUDENT_ID was not filled in. Marked on the data of {student.id}."
                )
            if not typed or any(typed in member.aliases for member in attempt.team):
                continue
            another = f"Worked with another id, {typed[:40]}."
            others = typists[typed] - {student.id, *(member.id for member in attempt.team)}
            if roster.find(typed) if roster else typed in portfolios:
                attempt.seed_id = normal_id(student.id)
                attempt.doubts.append(f"{another} Marked on the data of {student.id}.")
            elif others:
                attempt.doubts.append(
                    f"{typed[:40]} was typed as the id by {listing(sorted(others))} too."
                )
            elif student.has_number:
                attempt.doubts.append(f"{another} Marked on that id's data.")


def attempt_that_counts(
    portfolio: Portfolio, ledger: Ledger, scores: Mapping[str, float]
) -> tuple[Attempt | None, list[str]]:
    """The instructor's choice, or else the latest, and any doubt. `scores` go by the first code."""
    by_code = {code: attempt for attempt in portfolio.attempts for code in attempt.codes}
    chosen = [code for code in ledger.counted if code in by_code]
    counted: Attempt | None
    if chosen:
        counted, seen = by_code[chosen[-1]], ledger.counted[chosen[-1]]
        since = [attempt for attempt in portfolio.attempts if attempt.first.batch > seen]
        doubts = [
            f"{one.first.path} came after you chose the attempt that counts." for one in since
        ]
    else:
        counted, doubts = _latest(portfolio.attempts, scores)
        seen = max((attempt.first.batch for attempt in portfolio.attempts), default=0)
    for arrival in portfolio.unusable:
        if arrival.batch > seen:
            doubts.append(f"{arrival.path}{' came later' if counted else ''}: {arrival.fault}")
    return counted, doubts


def _latest(
    attempts: list[Attempt], scores: Mapping[str, float]
) -> tuple[Attempt | None, list[str]]:
    counted, doubts = None, []
    for _, batch in groupby(attempts, key=lambda attempt: attempt.first.batch):
        new = [attempt for attempt in batch if not (counted and _was_sent_before(attempt, counted))]
        if len(new) > 1:
            paths = listing(attempt.first.path for attempt in new)
            doubts = [f"{len(new)} notebooks came at once: {paths}. Say which counts."]
        elif new and counted and _seems_older(new[0], counted, scores):
            doubts = [f"{new[0].first.path} came later, but is an older file and earns less."]
        elif new:
            counted, doubts = new[0], []
    return counted, doubts


def _was_sent_before(attempt: Attempt, other: Attempt) -> bool:
    """Whether the LMS says so."""
    own, theirs = attempt.sender, other.sender
    return bool(own and theirs and 0 < own.upload < theirs.upload)


def _seems_older(attempt: Attempt, other: Attempt, scores: Mapping[str, float]) -> bool:
    """A file's own time proves little, so it raises a doubt only if the student would lose."""
    is_older = attempt.first.saved + _CLOCK_SLACK < other.first.saved
    return is_older and scores[attempt.first.code] < scores[other.first.code]
