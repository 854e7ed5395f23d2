"""What can be seen to be wrong with a source without running it."""

import re

from ols_widgets.errors import DataError
from ols_widgets.grading.notebooks import TYPED_ID, assignment_names
from ols_widgets.grading.paper import POINTS, Paper, headings_in

_MARKER = re.compile(
    r"(?i)#\s*(BEGIN|END)[\s_-]*(SOL|HIDDEN|MARK)|(?-i:(BEGIN|END) (SOL|HID|MARK))"
)
_KEY_CALL = re.compile(r"\.(key|rubric)\(|\.mark(_value|_choice|_function)?\(")
_MODEL_ANSWER = re.compile(
    r"\W*(model (answer|essay|solution)|solution|rubric)[*_]*\s*[:.][*_\s]*\w", re.I
)
# Shorter pieces than these, without spaces, are too ordinary to count as a leak.
SHORTEST_LINE, SHORTEST_SOLUTION = 12, 8


def proofread(paper: Paper) -> None:
    """Raise DataError for the first fault that would fail students or give an answer away."""
    if not paper.most:
        raise DataError(f"{paper.name} has no cell that nbgrader marks as carrying points.")
    _check_set_up(paper)
    _check_files(paper)
    _refuse_leaks(paper)
    _refuse_untyped_answers(paper)


def _check_set_up(paper: Paper) -> None:
    for number, cell in enumerate(paper.solved, start=1):
        part = paper.parts.get(cell.name)
        is_read_only = bool(part and part.role in ("given", "test"))
        if cell.kind == "code" and TYPED_ID.search(cell.source) and is_read_only:
            raise DataError(
                f"Cell {number} sets STUDENT_ID but is read-only, so students cannot type their "
                "id. Put that line in an ordinary cell of its own."
            )
        if assignment_names([cell]) and not is_read_only:
            raise DataError(
                f"Cell {number} calls ols.assignment but is not read-only, so the hidden tests "
                "cannot rely on it. Set its type to Read-only, with STUDENT_ID in another cell."
            )


def _check_files(paper: Paper) -> None:
    solutions = "\n".join(part.source for part in paper.parts.values() if part.role == "answer")
    for name in paper.private_files:
        if re.search(rf"[\"']{re.escape(name)}[\"']", solutions):
            raise DataError(
                f"A solution reads {name}, which students would not get. To release it, name it "
                f'in quotes in the question: "{name}".'
            )


def _refuse_untyped_answers(paper: Paper) -> None:
    """A cell whose type was never set is released as it is. Two signs can give that away."""
    unmet: list[tuple[int, str]] = []  # headings that promise points, with no question under them
    for number, cell in enumerate(paper.blank, start=1):
        if cell.kind == "markdown" and _MODEL_ANSWER.match(cell.source):
            raise DataError(
                f"Cell {number} reads like a model answer, and would be released. Set its type to "
                "Manually graded answer."
            )
        for level, heading in headings_in(cell.source) if cell.kind == "markdown" else ():
            if POINTS.search(heading):
                _refuse_unmet([promise for promise in unmet if promise[0] >= level])
                unmet.append((level, heading))
        if cell.name in paper.questions:
            unmet = []
    _refuse_unmet(unmet)


def _refuse_unmet(promises: list[tuple[int, str]]) -> None:
    if promises:
        raise DataError(
            f"No cell under “{promises[0][1]}” carries points, so any model answer there would be "
            "released. Set the type of its answer cell."
        )


def _refuse_leaks(paper: Paper) -> None:
    """Raise DataError if the release holds a marker, a call to the key, or hidden text."""
    hidden: list[str] = []
    for whole, shown in zip(paper.source, paper.release, strict=True):
        kept = set(shown["source"].splitlines())
        lines = [
            "".join(line.split())
            for line in whole["source"].splitlines()
            if line not in kept and not _MARKER.search(line) and "import " not in line
        ]
        hidden += [line for line in lines if len(line) >= SHORTEST_LINE]
        if len("".join(lines)) >= SHORTEST_SOLUTION:
            hidden.append("".join(lines))
    for number, cell in enumerate(paper.release, start=1):
        text = "".join(cell["source"].split())
        where = f"Cell {number} of the release would"
        if _MARKER.search(cell["source"]):
            raise DataError(
                f"{where} keep a solution or hidden test: one of its markers is misspelt."
            )
        if cell["cell_type"] == "code" and _KEY_CALL.search(text):
            raise DataError(f"{where} show the key. Put that between the HIDDEN TESTS markers.")
        if leak := next((line for line in hidden if line in text), None):
            raise DataError(f"{where} repeat part of a solution or hidden test: {leak[:60]}")
