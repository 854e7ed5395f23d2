"""Marking one notebook. The student's cells run elsewhere; the instructor's cells run here."""

import ast
import builtins
import contextlib
import io
import numbers
import re
import warnings
from dataclasses import replace
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from ols_widgets.assignments.assignment import Assignment
from ols_widgets.assignments.script import MarkedAnswer
from ols_widgets.errors import DataError
from ols_widgets.exercises.verdict import RIGHT, Verdict
from ols_widgets.grading.notebooks import Cell
from ols_widgets.grading.paper import Paper, Part, Result
from ols_widgets.grading.sandbox.runner import Abandoned, Launcher, Run

MOST_NOTES = 4


class StudentVariables:
    """The student's variables, from a notebook that is run only as far as has been asked."""

    def __init__(self, run: Run, cells: list[Cell], paper: Paper) -> None:
        self._run, self._cells = run, cells
        tests = [part for part in paper.parts.values() if part.role == "test"]
        ours = {text for part in tests for text in (part.source, part.released)}
        self._waiting = [
            number
            for number, cell in enumerate(cells)
            if cell.kind == "code" and cell.source.strip() and cell.source not in ours
        ]
        self.notes: dict[str, bool] = {}  # Whether each is more than an ordinary error.

    def run_before(self, stop: int) -> None:
        """Run the cells that are still waiting above cell number `stop`."""
        while self._waiting and self._waiting[0] < stop:
            number = self._waiting.pop(0)
            cell = self._cells[number]
            output, length, fault = self._run.cell(cell.source)
            label = f"Cell {number + 1}"
            if length > len(output):
                self.notes[f"{label} printed too much output, which was cut short."] = True
            if fault and "NotImplementedError" not in fault:
                self.notes[f"{label} {fault.rstrip('.')}."] = not fault.startswith("raised")
            cell.output = f"{output}This cell {fault}" if fault else output

    def __getitem__(self, name: str) -> Any:
        """An answer that is not there yet may still be given further down."""
        try:
            return self._run[name]
        except KeyError:
            defines = re.compile(rf"\b{name}\b[\w, ]*=[^=]|\bdef {name}\b")
            later = [n for n in self._waiting if defines.search(self._cells[n].source)]
            if not later:
                raise
        self.run_before(later[0] + 1)
        return self[name]


class Scope(dict[str, Any]):
    """The variables of the instructor's cells. A name that they do not set is the student's."""

    answers: StudentVariables | dict[str, Any]

    def __missing__(self, name: str) -> Any:
        return getattr(builtins, name) if hasattr(builtins, name) else self.answers[name]


def mark(
    paper: Paper,
    launcher: Launcher,
    cells: list[Cell],
    seed_id: str,
    result: Result,
    strict: bool = False,
) -> list[Cell]:
    """Fill in `result` for a notebook, on the data of `seed_id`. Gives the cells with their output.

    With `strict`, a test that fails says why. That may quote the key, so it is not for students.
    """
    cells = completed(cells, paper)
    result.scores = dict.fromkeys(paper.points("test"), 0.0)
    run = Run(launcher, seed_id, {name: paper.folder / name for name in paper.files})
    scope = Scope(STUDENT_ID=seed_id, display=print)
    answers = StudentVariables(run, cells, paper)
    places = {cell.name: number for number, cell in enumerate(cells)}
    try:
        with contextlib.chdir(paper.folder), contextlib.closing(run):
            for part in paper.parts.values():
                if part.role == "given" and part.kind == "code":
                    scope.answers = {}  # The key must not be built on the student's variables.
                    _prepare(part, scope)
                elif part.role == "test":
                    scope.answers = answers
                    answers.run_before(places[part.name])
                    result.scores[part.name], marks = _test(part, scope, strict)
                    result.marks[part.name] = marks
                    report = "\n".join(f"{mark.name}: {mark.message}" for mark in marks)
                    cells[places[part.name]] = Cell("code", part.released, part.name, [], report)
            answers.run_before(len(cells))
    except Abandoned as reason:
        result.flag(f"{reason} Marking stopped there.")
        result.fingerprint = ""  # The computer may be at fault, so try again next time.
    statuses = {mark.status for marks in result.marks.values() for mark in marks}
    if statuses == {"blank"}:
        result.flag("No answers were found. It may be the wrong copy of the notebook.")
    notes = answers.notes | {f"{name}() {fault}.": True for name, fault in run.broken.items()}
    result.notes += sorted(notes, key=lambda note: not notes[note])[:MOST_NOTES]
    if len(notes) > MOST_NOTES:
        result.notes.append(f"{len(notes) - MOST_NOTES} more cells went wrong.")
    return cells


def completed(cells: list[Cell], paper: Paper) -> list[Cell]:
    """The cells with each test and answer named exactly once, and deleted ones put back.

    Of several copies of an answer, the last that was changed keeps the name. A test that was
    changed is the student's own cell. A deleted cell goes back just above the next named one.
    """
    chosen: dict[str, int] = {}
    for number, cell in enumerate(cells):
        part = paper.parts.get(cell.name)
        if part and (cell.kind == "code") == (part.kind == "code"):
            if cell.source in (part.released, part.source if part.role == "test" else None):
                chosen.setdefault(cell.name, number)
            elif part.role != "test":
                chosen[cell.name] = number
    cells = [
        replace(cell, name=cell.name if chosen.get(cell.name) == number else "")
        for number, cell in enumerate(cells)
    ]
    place = len(cells)
    for part in reversed(paper.parts.values()):
        names = [cell.name for cell in cells]
        if part.name in names:
            place = names.index(part.name)
        elif part.role in ("test", "written"):
            cells.insert(place, Cell(part.kind, part.released, part.name))
    return cells


def _prepare(part: Part, scope: Scope) -> None:
    try:
        _evaluate(part.source, scope)
    except Exception as error:
        raise DataError(
            f"The read-only cell {part.name!r} fails on the data of {scope['STUDENT_ID']} with "
            f"{error!r}. It must be plain Python, and use no variable from an editable cell."
        ) from error


def _test(part: Part, scope: Scope, strict: bool) -> tuple[float, list[MarkedAnswer]]:
    """As in nbgrader, a test earns all its points, or the number that it ends with, or nothing."""
    marks: list[MarkedAnswer] = []
    for variable in scope.values():
        if isinstance(variable, Assignment):
            variable.script.variables, variable.script.marks = scope.answers, marks
    try:
        value = _evaluate(part.source, scope)
    except DataError as error:  # The key is at fault, not the student: collinear rows, say.
        raise DataError(f"The test {part.name!r} cannot be used on these data. {error}") from error
    except Exception as error:
        message = f"The test raised {error!r}." if strict else "This did not pass its test."
        absent = isinstance(error, NameError) or "NotImplementedError" in str(error)
        return 0.0, [*marks, MarkedAnswer(part.name, 0.0, "blank" if absent else "wrong", message)]
    if isinstance(value, bool | np.bool_):
        value = part.points * bool(value)
    points = float(value) if isinstance(value, numbers.Real) else part.points
    points = round(points, 4) if points > 0 else 0.0
    if not marks:
        verdict = RIGHT if points >= part.points else Verdict("wrong", "This is not right.")
        credit = points / (part.points or 1)
        marks.append(MarkedAnswer(part.name, credit, verdict.status, verdict.message))
    return points if strict else min(points, part.points), marks


def _evaluate(source: str, scope: Scope) -> Any:
    """Run one of the instructor's cells quietly, and give the value that it ends with."""
    statements, last = _compiled(source)
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        exec(statements, scope)
        return eval(last, scope)


@cache
def _compiled(source: str) -> tuple[CodeType, CodeType]:
    tree = ast.parse(re.sub(r"(?m)^%.*", "", source))  # Line magics only set up the display.
    last: ast.expr = ast.parse("None", mode="eval").body
    if tree.body and isinstance(final := tree.body[-1], ast.Expr):
        last = final.value
        tree.body.pop()
    return compile(tree, "<cell>", "exec"), compile(ast.Expression(last), "<cell>", "eval")
