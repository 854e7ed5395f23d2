"""What runs on Gradescope for each submission.

A student can submit again and again, so nothing that they can observe may depend on whether an
answer is right. What they are shown is therefore settled before any hidden test runs.
"""

import json
import time
from dataclasses import dataclass
from pathlib import Path

from ols_widgets.assignments.ids import PLACEHOLDER
from ols_widgets.errors import DataError
from ols_widgets.grading.course import write
from ols_widgets.grading.gradescope.identity import Identity, identify
from ols_widgets.grading.gradescope.results import results_json
from ols_widgets.grading.gradescope.self_check import self_check
from ols_widgets.grading.ledger import TIMEOUT, examine
from ols_widgets.grading.lms.roster import Roster
from ols_widgets.grading.marking import Marking, source_fault
from ols_widgets.grading.notebooks import Cell, course_code, read_cells, typed_id
from ols_widgets.grading.paper import Paper
from ols_widgets.grading.result import Result
from ols_widgets.grading.sandbox.launcher import Launcher
from ols_widgets.grading.sandbox.probe import proven_confinement
from ols_widgets.grading.sandbox.runner import NoProcess
from ols_widgets.grading.sandbox.scratch import scratch_folder
from ols_widgets.grading.submissions import File, files_in

MEMORY = 450 * 2**20  # Of Gradescope's 768 MB, the rest is for Python and the marker.
NOT_YOUR_FAULT = (
    "✗ Your notebook cannot be marked, through no fault of yours. Tell your instructor, who can "
    "see the reason and have it marked again."
)
FOREIGN = (
    "This notebook was handed out in another course, so its data and questions are not those that "
    "it is marked on. Do the assignment in this course's copy."
)


@dataclass(frozen=True)
class Bundle:
    """What the zip says: the paper, the seconds for a cell and for the whole, and the class."""

    paper: Paper
    timeout: float
    seconds: int
    roster: Roster | None

    @classmethod
    def read(cls, source: Path) -> "Bundle":
        fields = json.loads((source / "bundle.json").read_bytes())
        paper = Paper(**fields["paper"], folder=source / "files")
        roster = Roster(fields["roster"]) if fields["roster"] else None
        return cls(paper, fields["timeout"], fields["seconds"], roster)


class Autograder:
    """Marks the submission in `root`, and rewrites its results after each step."""

    def __init__(self, root: Path) -> None:
        self._root, self._bundle = root, Bundle.read(root / "source")
        self._paper = self._bundle.paper

    def mark(self, files: list[File], launcher: Launcher) -> None:
        try:
            cells = _the_notebook(files, self._paper)
        except DataError as error:
            self.report([f"✗ {error}"], Result())
            return
        identity = self._identity(cells)
        launcher.timeout, seed_id = self._bundle.timeout, identity.seed_id
        if fault := source_fault(self._paper, launcher, seed_id):
            self.report([NOT_YOUR_FAULT], Result(fault))
            return
        foreign = "" if course_code(cells) in ("", course_code(self._paper.blank)) else FOREIGN
        start = time.monotonic()
        shown = [f"This was run on the data of {seed_id}."] if self._paper.asks_for_id else []
        shown += [f"✗ {warning}" for warning in (identity.warning, foreign) if warning]
        shown += self_check(self._paper, launcher, cells, seed_id)
        if (taken := time.monotonic() - start) > self._bundle.seconds / 3:
            shown.append(f"✗ It took {taken:.0f} seconds, which may be too long for its marking.")
        doubts = [doubt for doubt in (identity.doubt, foreign) if doubt]
        unfinished = "The marking ran out of time or memory. Mark this notebook with `grade`."
        self.report(shown, Result(unfinished), doubts)
        try:
            result = Marking(self._paper, cells, seed_id, evenly=True).result(launcher)
        except NoProcess as reason:
            result = Result(str(reason))
        self.report(shown, result, doubts)

    def report(self, shown: list[str], result: Result, doubts: list[str] | None = None) -> None:
        content = results_json(self._paper, shown, result, doubts or [])
        write(self._root / "results" / "results.json", content)

    def _identity(self, cells: list[Cell]) -> Identity:
        if not self._paper.asks_for_id:
            return Identity(PLACEHOLDER)
        metadata = json.loads((self._root / "submission_metadata.json").read_bytes())
        senders = [user["email"] for user in metadata.get("users") or () if user.get("email")]
        return identify(typed_id(cells), senders, self._bundle.roster)


def _the_notebook(files: list[File], paper: Paper) -> list[Cell]:
    """The one notebook for this paper. A DataError tells the student what to send instead."""
    notebooks, faults = {}, []
    for file in files:
        work, typed, fault = examine(file, paper)
        if fault:
            faults.append(f"{file.path}: {fault}")
        else:
            notebooks[work] = bool(typed), file
    # The untouched release may have come along with the student's own copy.
    own = [file for has_id, file in notebooks.values() if has_id]
    found = own or [file for _, file in notebooks.values()]
    if len(found) > 1:
        names = ", ".join(str(file.path) for file in found[:5])
        raise DataError(f"There are several notebooks: {names}. Submit only the one that counts.")
    if not found:
        raise DataError(
            f"No notebook for {paper.name} was found. Save yours, and submit that .ipynb file. "
            + " ".join(faults[:5])
        )
    return read_cells(found[0].content)


def run(root: Path) -> None:
    files: list[File] = []
    try:
        files += files_in(root / "submission", skip=[])
        confinement = proven_confinement([root])
        with (
            scratch_folder() as scratch,
            Launcher(scratch, confinement, TIMEOUT, memory=MEMORY) as launcher,
        ):
            launcher.prepare_for(_code_in(files))
            launcher.start_as_a_fork()  # only now, and never once the bundle has been read
            Autograder(root).mark(files, launcher)
    except (DataError, NoProcess) as reason:
        Autograder(root).report([NOT_YOUR_FAULT], Result(str(reason)))


def _code_in(files: list[File]) -> list[str]:
    sources = []
    for file in files:
        try:
            sources += [cell.source for cell in read_cells(file.content) if cell.kind == "code"]
        except DataError:
            continue
    return sources


def rehearse(root: Path) -> str:
    """Why the source does not earn its points here, or "". It is the instructor's own code."""
    bundle = Bundle.read(root / "source")
    with scratch_folder() as scratch, Launcher(scratch, None, bundle.timeout) as launcher:
        launcher.memory, launcher.preload = MEMORY, ["matplotlib.pyplot"]  # It lists the fonts.
        self_check(bundle.paper, launcher, bundle.paper.blank, PLACEHOLDER)
        return source_fault(bundle.paper, launcher, PLACEHOLDER)
