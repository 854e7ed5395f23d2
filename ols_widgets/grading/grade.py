"""`ols-widgets grade`: take in what is new, mark what is stale, and report on the whole ledger."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ols_widgets.errors import DataError
from ols_widgets.grading import formgrader
from ols_widgets.grading.attempts import Portfolio, sort_out
from ols_widgets.grading.cache import Conditions, Results
from ols_widgets.grading.counting import attempt_that_counts
from ols_widgets.grading.course import Course, Shelf, write
from ols_widgets.grading.gradebook import open_gradebook
from ols_widgets.grading.ledger import ANOTHER_ASSIGNMENT, Ledger, stored_name
from ols_widgets.grading.lms import moodle
from ols_widgets.grading.lms.roster import Roster, roster_rows
from ols_widgets.grading.lms.systems import System, system_of
from ols_widgets.grading.migration import migrate
from ols_widgets.grading.owners import Owners
from ols_widgets.grading.paper import Paper
from ols_widgets.grading.reports.overview import Overview
from ols_widgets.grading.reports.writing import write_reports
from ols_widgets.grading.sandbox.probe import proven_confinement
from ols_widgets.grading.standing import Standing
from ols_widgets.grading.submissions import File, files_in

# So many notebooks of another assignment, with none of this one, mean the wrong download.
WRONG_DOWNLOAD = 3


@dataclass
class Instructions:
    """All that one command says. What it leaves out stays as the ledger has it.

    `owners`, `count` and `ignore` name files by their codes. `command` runs `grade` again.
    """

    submissions: Path | None = None
    roster: Path | None = None
    owners: dict[str, str] = field(default_factory=dict)
    count: list[str] = field(default_factory=list)
    ignore: list[str] = field(default_factory=list)
    column: str | None = None
    timeout: float | None = None
    retry: bool = False
    confined: bool = True
    command: str = ""


def grade(course: Course, name: str, told: Instructions) -> Overview:
    shelf = assigned_shelf(course, name)
    private = [course.root, *filter(None, [told.submissions, told.roster])]
    confinement = proven_confinement(private) if told.confined else None
    with course.locked():
        migrate(course)
        course.guard_formgrader()
        paper = shelf.current_paper()
        ledger, roster = _updated_ledger(shelf, paper, told)
        portfolios, strays = sort_out(ledger, roster, paper)

        results = Results(shelf, paper, Conditions(ledger.timeout, confinement, told.retry))
        results.bring_up_to_date(attempt for one in portfolios for attempt in one.attempts)

        system = system_of(roster)
        standings = [_standing(paper, one, ledger, results, system) for one in portfolios]
        with open_gradebook(shelf) as gradebook:
            formgrader.show(shelf, gradebook, standings)
        overview = Overview(shelf, paper, ledger, roster, standings, strays, told.command)
        write_reports(overview)
        return overview


def assigned_shelf(course: Course, name: str) -> Shelf:
    """Where an assignment's files are. It must have been assigned."""
    if name not in course.assigned:
        known = ", ".join(course.assigned) or "nothing"
        raise DataError(
            f"{name} has not been assigned in {course.root}, which holds {known}. "
            "Check --course, or run `ols-widgets assign` first."
        )
    return Shelf(course, name)


def _updated_ledger(shelf: Shelf, paper: Paper, told: Instructions) -> tuple[Ledger, Roster | None]:
    """The ledger with all that this command adds to it. If any of that is refused, none is kept."""
    ledger = Ledger.read(shelf)
    if told.roster:
        ledger.roster = roster_rows(told.roster)
    elif not ledger.roster and not ledger.arrivals and shelf.course.roster.exists():
        ledger.roster = json.loads(shelf.course.roster.read_bytes())
    roster = Roster(ledger.roster) if ledger.roster else None
    ledger.timeout = told.timeout or ledger.timeout
    ledger.column = told.column or ledger.column
    if told.submissions:
        new = ledger.take_in(_files(told.submissions, shelf, told.roster), paper, shelf)
        foreign = [arrival for arrival in new if arrival.fault.startswith(ANOTHER_ASSIGNMENT)]
        if len(foreign) >= WRONG_DOWNLOAD and all(arrival.fault for arrival in new):
            raise DataError(
                f"{told.submissions} has nothing new for {paper.name}, so it was not taken in. "
                f"{foreign[0].path}: {foreign[0].fault}"
            )
    _decide(ledger, roster, paper, told)
    ledger.save(shelf)
    # Moodle numbers its participants anew for each assignment. Other rosters serve the next too.
    if told.roster and system_of(roster) is not moodle:
        write(shelf.course.roster, json.dumps(ledger.roster))
    return ledger, roster


def _files(source: Path, shelf: Shelf, roster: Path | None) -> Iterator[File]:
    """What was handed in, less other assignments' folders and our own copies in submitted/."""
    course = shelf.course
    others = course.assigned.keys() - {shelf.name}
    holds_copies = source.resolve().is_relative_to(course.root / "submitted")
    is_empty = True
    for file in files_in(source, skip=[*course.own_paths(), *filter(None, [roster])]):
        is_empty = False
        is_shown = holds_copies and shelf.autograded(file.path.parts[0]).exists()
        is_copy = is_shown and not file.fault and (shelf.files / stored_name(file)).exists()
        is_anothers = file.path.parent.name in others and file.path.stem != shelf.name
        if not (is_copy or is_anothers):
            yield file
    if is_empty:
        raise DataError(f"There are no files in {source}.")


def _decide(ledger: Ledger, roster: Roster | None, paper: Paper, told: Instructions) -> None:
    """Record the instructor's decisions. Each holds for all of the owner's copies of the file."""
    owners = Owners(paper.name, roster, ledger.owners)

    def copies(code: str) -> list[str]:
        arrival = ledger.find(code)
        portfolios, _ = sort_out(ledger, roster, paper)
        own = [other for one in portfolios if arrival in one.arrivals for other in one.arrivals]
        same = [other.code for other in own if arrival.work and other.work == arrival.work]
        return same or [arrival.code]

    def take_back(codes: list[str]) -> None:
        ledger.ignored = [code for code in ledger.ignored if code not in codes]
        ledger.counted = {code: at for code, at in ledger.counted.items() if code not in codes}

    for code, student_id in told.owners.items():
        codes = copies(code)
        take_back(codes)
        ledger.owners.update(dict.fromkeys(codes, owners.named(student_id).id))
    for arrival in map(ledger.find, told.count):
        if arrival.fault:
            raise DataError(f"{arrival.path} cannot count. {arrival.fault}")
        try:
            owners.of(arrival)
        except DataError as error:
            raise DataError(f"Say first whose {arrival.path} is, with --owner. {error}") from None
        take_back(copies(arrival.code) if ledger.ignored else [arrival.code])
        ledger.counted[arrival.code] = ledger.last_batch
        ledger.accepted.append(arrival.code)
    ledger.ignored += [ledger.find(code).code for code in told.ignore]


def _standing(
    paper: Paper, portfolio: Portfolio, ledger: Ledger, results: Results, system: System | None
) -> Standing:
    own = {attempt.first.code: results[attempt] for attempt in portfolio.attempts}
    counted, doubts = attempt_that_counts(portfolio, ledger, paper, own)
    if not counted:
        return Standing(paper, portfolio, own, None, doubts)
    if counted.codes.isdisjoint(ledger.accepted):
        doubts += [*counted.doubts, *results[counted].doubts]
    is_late = counted.is_late or bool(system and system.is_late(portfolio.student))
    return Standing(paper, portfolio, own, counted, doubts, is_late)
