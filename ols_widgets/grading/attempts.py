"""From the ledger to each student's attempts: what they are, and whose data each is marked on."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from ols_widgets.assignments.ids import normal_id
from ols_widgets.errors import DataError
from ols_widgets.grading.ledger import Arrival, Ledger
from ols_widgets.grading.lms.roster import Roster, Student
from ols_widgets.grading.owners import Owners
from ols_widgets.grading.paper import Paper
from ols_widgets.names import listing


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
    def is_late(self) -> bool:
        """Whether the LMS said so when it first had this notebook."""
        return next((one.sender.is_late for one in self.arrivals if one.sender), False)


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
        copies[arrival.work or arrival.identity[0]].append(arrival)
    for same in copies.values():
        if any(arrival.code in ignored for arrival in same):
            continue
        if same[0].fault:
            portfolio.unusable.append(same[0])
        else:
            portfolio.attempts.append(Attempt(same, teams[same[0].code]))


def _unsettled(strays: list[Stray], ledger: Ledger) -> list[Stray]:
    """Each stray once, until it is ignored or has come again and found its owner."""
    lost = {stray.arrival.code for stray in strays} - set(ledger.ignored)
    settled = [arrival for arrival in ledger.arrivals if arrival.code not in lost]
    # Two senders may hand in the same bytes, so a file from an LMS is settled only by its like.
    seen = {one.identity for one in settled} | {(one.stored, "") for one in settled if one.stored}
    unsettled = []
    for stray in strays:
        if stray.arrival.identity not in seen:
            unsettled.append(stray)
            seen.add(stray.arrival.identity)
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
                    "STUDENT_ID was not filled in with an id in quotes. "
                    f"Marked on the data of {student.id}."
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
