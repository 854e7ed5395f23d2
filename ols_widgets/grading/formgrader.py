"""Bringing the gradebook, and the copies that the formgrader shows, into line with the ledger."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ols_widgets.assignments.ids import digest
from ols_widgets.grading.arrange import arranged
from ols_widgets.grading.course import Shelf, write
from ols_widgets.grading.gradebook import Gradebook, Shown
from ols_widgets.grading.hand_marks import Kept, carry_over
from ols_widgets.grading.ledger import stored_name
from ols_widgets.grading.notebooks import read_cells
from ols_widgets.grading.review import inert, review_copy
from ols_widgets.grading.standing import Standing
from ols_widgets.grading.submissions import File


def show(shelf: Shelf, gradebook: Gradebook, standings: list[Standing]) -> None:
    """Show each attempt that counts, and fill in each standing's marks by hand.

    A copy is removed before its entry changes and written afterwards. So wherever this is cut
    short, the formgrader never shows one file beside the marks of another.
    """
    wanted = {standing.folder: standing for standing in standings if standing.counted}
    versions = {student: _version(standing) for student, standing in wanted.items()}
    with gradebook.transaction():
        before, entered = gradebook.shown(), gradebook.by_hand()
        gone = [student for student in before if student not in wanted]
        stale = [s for s in wanted if before.get(s, Shown()).version != versions[s]]
        for student in (*gone, *stale):
            _remove_files(shelf, student)
            if student in entered:
                gradebook.keep(student, before.get(student, Shown()).code, entered[student])
        for student in gone:
            gradebook.remove(student)
        histories = _histories(gradebook.history(), standings) if stale else {}
        for student in stale:
            _enter(gradebook, wanted[student], histories[student], versions[student])
    if gone or stale:
        before, entered = gradebook.shown(), gradebook.by_hand()
    for student, standing in wanted.items():
        standing.by_hand, standing.earlier = entered[student], before[student].earlier
        if not shelf.autograded(student).exists():
            _write_files(shelf, standing)


def _version(standing: Standing) -> str:
    """A hash of all that the entry and the copy rest on."""
    assert standing.counted
    attempt, name = standing.counted, standing.portfolio.student.name
    return digest(attempt.first.code, standing.result.version, name).hex()[:16]


def _histories(history: list[Kept], standings: list[Standing]) -> dict[str, list[Kept]]:
    """What was entered for a file follows the file, if its owner or the owner's id changes."""
    holders = defaultdict(list)
    for standing in standings:
        for arrival in standing.portfolio.arrivals:
            holders[arrival.code].append(standing.folder)
    histories = defaultdict(list)
    for kept in history:
        stays = not kept.code or kept.student in holders[kept.code]
        for student in [kept.student] if stays else holders[kept.code]:
            histories[student].append(kept)
    return histories


def _enter(gradebook: Gradebook, standing: Standing, history: list[Kept], version: str) -> None:
    counted, attempts = standing.counted, standing.portfolio.attempts
    assert counted
    answers = {c: standing.results[one.first.code].answers for one in attempts for c in one.codes}

    def is_same_answer(kept: Kept, cell: str) -> bool:
        question = standing.paper.question_of(cell)
        then, now = answers.get(kept.code, {}).get(question), standing.result.answers.get(question)
        return kept.code in counted.codes or (now is not None and then == now)

    holding, earlier = carry_over(history, is_same_answer)
    scores = {test: outcome.score for test, outcome in standing.result.outcomes.items()}
    name = inert(standing.portfolio.student.name)
    scores = dict.fromkeys(standing.paper.tests, 0.0) | scores
    gradebook.enter(standing.folder, name, scores, holding, counted.first.code)
    gradebook.set_shown(standing.folder, Shown(counted.first.code, version, earlier))


def _remove_files(shelf: Shelf, student: str) -> None:
    """A file in submitted/ that the ledger has no copy of was put there by someone else."""
    paths = [shelf.autograded(student), shelf.feedback(student)]
    if _is_ours(shelf, shelf.submitted(student)):
        paths.append(shelf.submitted(student))
    for path in paths:
        path.unlink(missing_ok=True)
        with suppress(OSError):  # They are not empty.
            path.parent.rmdir()
            path.parents[1].rmdir()


def _is_ours(shelf: Shelf, path: Path) -> bool:
    if not path.exists():
        return False
    return (shelf.files / stored_name(File(PurePosixPath(path.name), path.read_bytes()))).exists()


def _write_files(shelf: Shelf, standing: Standing) -> None:
    assert standing.counted
    content = (shelf.files / standing.counted.first.stored).read_bytes()
    if not shelf.submitted(standing.folder).exists():
        write(shelf.submitted(standing.folder), content)
    cells = arranged(read_cells(content), standing.paper)
    copy = review_copy(cells, standing.paper, standing.result, standing.earlier)
    write(shelf.autograded(standing.folder), copy)
