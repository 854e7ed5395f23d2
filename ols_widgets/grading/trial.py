"""Running a source before it is released, to fail now whatever would fail a student later."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from ols_widgets.assignments.assignment import Assignment
from ols_widgets.assignments.ids import PLACEHOLDER, digest, drawn_options, drawn_rows
from ols_widgets.errors import DataError
from ols_widgets.grading.examiner import examining
from ols_widgets.grading.marking import Marking, source_fault
from ols_widgets.grading.paper import Paper
from ols_widgets.grading.sandbox import confine
from ols_widgets.grading.sandbox.launcher import Launcher, scratch_folder
from ols_widgets.grading.sandbox.runner import NoProcess

# Several ids, so that a solution with numbers typed in from one set of data is caught.
TRIAL_IDS = (PLACEHOLDER, "trial-1", "trial-2")
MOST_IDS_SEARCHED, MOST_VARIANTS_TRIED = 500, 40
MOST_ROWS_SEARCHED = 2_000_000  # over all the ids that are tried for a row with a gap


def with_data(paper: Paper) -> Paper:
    """The paper with a hash of what students work on: the tables drawn from, or else its files."""
    facts: list[object] = list(map(_drawn_from, _assignments(paper)))
    if not facts:
        code = "\n".join(cell.source for cell in paper.blank if cell.kind == "code")
        names = [name for name in paper.files if name in code and not name.endswith(".py")]
        facts = [(paper.folder / name).read_bytes().splitlines() for name in names]
    return replace(paper, data=digest(*facts).hex())


def _drawn_from(assignment: Assignment) -> tuple[object, ...]:
    """Stored papers have a hash of this, so it stays the same for a source that varies nothing."""
    table = assignment.table.to_csv(index=False, float_format="%.10g", lineterminator=";")
    return assignment.seed, len(assignment.data), table, *sorted(assignment.varied.items())


def try_out(paper: Paper, timeout: float, private: list[Path]) -> None:
    """Raise DataError unless the source earns every automatic point, and the release none."""
    # The source is the instructor's own code. It is confined only because students' will be.
    readable = None if confine.obstacle() else confine.readable_paths(private)
    with scratch_folder() as scratch, Launcher(scratch, readable, timeout) as launcher:
        paper = _copied(paper, Path(scratch, "source"))
        launcher.prepare_for(cell.source for cell in paper.solved)
        try:
            ids = dict.fromkeys([*TRIAL_IDS, *_ids_for_every_option(paper)], "")
            for student_id, about in (ids | _ids_with_gaps(paper)).items():
                if fault := source_fault(paper, launcher, student_id):
                    raise DataError(about + fault)
            untouched = Marking(paper, paper.blank, PLACEHOLDER).result(launcher)
        except NoProcess as reason:
            raise DataError(str(reason)) from None
    if untouched.errors and not paper.has_solutions:
        raise DataError(f"The untouched release does not run cleanly. {' '.join(untouched.errors)}")
    for test, outcome in untouched.outcomes.items():
        if outcome.score:
            raise DataError(
                f"The untouched release earns {outcome.score:g} points in {test!r}. Either an "
                "answer lies outside the solution cells, or the test does not look at the "
                "student's work."
            )


def _copied(paper: Paper, folder: Path) -> Paper:
    """The paper among only the files that the course folder will keep for it."""
    folder.mkdir()
    for name in (*paper.files, *paper.private_files):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(paper.folder / name, folder / name)
    return replace(paper, folder=folder)


def _assignments(paper: Paper) -> list[Assignment]:
    with examining(paper, PLACEHOLDER) as examiner:
        list(examiner.tests())  # which runs the read-only cells
        return examiner.assignments


def _ids_for_every_option(paper: Paper) -> list[str]:
    """Ids among which each option of `vary` is drawn first at least once."""
    counts = {
        (one.seed, label): n for one in _assignments(paper) for label, n in one.varied.items()
    }
    wanted = {(draw, place) for draw, count in counts.items() for place in range(count)}
    ids: list[str] = []
    for student_id in (f"variant-{number}" for number in range(MOST_IDS_SEARCHED)):
        if not wanted or len(ids) == MOST_VARIANTS_TRIED:
            break
        drawn = {
            ((seed, label), drawn_options(seed, student_id, label, count)[0])
            for (seed, label), count in counts.items()
        }
        if drawn & wanted:
            ids.append(student_id)
            wanted -= drawn
    return ids


def _ids_with_gaps(paper: Paper) -> dict[str, str]:
    """For each column with empty cells, an id that draws one, and a sentence that says so."""
    ids = {}
    for assignment in _assignments(paper):
        table, rows = assignment.table, len(assignment.data)
        gaps = table.isna().to_numpy()
        wanted = set(np.flatnonzero(gaps.any(axis=0)).tolist())
        for number in range(3, MOST_ROWS_SEARCHED // len(table) if wanted else 0):
            student_id = f"trial-{number}"
            drawn = drawn_rows(assignment.seed, student_id, len(table), rows)
            if hit := wanted & set(np.flatnonzero(gaps[drawn].any(axis=0)).tolist()):
                names = ", ".join(str(table.columns[j]) for j in sorted(hit))
                ids[student_id] = f"Some students would draw a row with an empty cell in {names}. "
                wanted -= hit
            if not wanted:
                break
    return ids
