"""Running the instructor's own cells. They run in this process, where no student's code does."""

import ast
import builtins
import contextlib
import io
import numbers
import sys
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any, Protocol

import numpy as np

from ols_widgets.assignments.assignment import Assignment, Sitting, being_marked
from ols_widgets.assignments.code import parsed, statements_in
from ols_widgets.assignments.origins import Origin
from ols_widgets.assignments.script import MarkedAnswer, Script
from ols_widgets.errors import DataError
from ols_widgets.grading.paper import Paper, Part
from ols_widgets.grading.result import Outcome


class StudentVariables(Protocol):
    def __getitem__(self, name: str, /) -> Any: ...

    def origin(self, name: str) -> Origin: ...

    def hide(self, name: str, hidden: bool) -> None: ...


class Scope(dict[str, Any]):
    """The variables of the instructor's cells. A name that they do not set is the student's.

    A test may delete one of the student's names to see that it is used, and then assign it again.
    """

    def __init__(self, **variables: object) -> None:
        super().__init__(variables)
        self.student: StudentVariables | None = None
        self.hidden: set[str] = set()
        self.read: set[str] = set()  # the student's names that the present test has used

    def __missing__(self, name: str) -> Any:
        if hasattr(builtins, name):
            return getattr(builtins, name)
        if self.student is None or name in self.hidden:
            raise KeyError(name)
        self.read.add(name)
        return self.student[name]

    def __delitem__(self, name: str) -> None:
        if name in self or self.student is None:
            super().__delitem__(name)
        else:
            self.student.hide(name, True)
            self.hidden.add(name)

    def __setitem__(self, name: str, value: object) -> None:
        if name in self.hidden:
            self.put_back(name)
        else:
            super().__setitem__(name, value)

    def put_back(self, name: str) -> None:
        self.hidden.remove(name)
        if self.student is not None:
            self.student.hide(name, False)


class Examiner:
    """The read-only cells and tests of a paper, run in order on one student's data.

    With `strict`, a test that fails says why. That may quote the key, so it is not for students.
    `asked` and `rubrics` fill up as it goes, by question.
    """

    def __init__(self, paper: Paper, sitting: Sitting, strict: bool) -> None:
        self._paper, self._sitting, self._strict = paper, sitting, strict
        self._scope = Scope(STUDENT_ID=sitting.student_id, display=print)
        self.asked: dict[str, str] = {}
        self.rubrics: dict[str, str] = {}
        # A test may count on an import in a cell that students can edit.
        for cell in paper.solved:
            if cell.kind == "code" and cell.name not in paper.tests:
                for statement in _imports(cell.source):
                    with contextlib.suppress(Exception):
                        _evaluate(statement, self._scope)

    @property
    def assignments(self) -> list[Assignment]:
        return self._sitting.assignments

    def tests(self) -> Iterator[Part]:
        """Each test in turn, once the read-only cells above it have run."""
        for part in self._paper.parts.values():
            if part.role == "test":
                yield part
            elif part.role == "given" and part.kind == "code":
                self._prepare(part)
            if part.name in self._paper.questions:
                self._note_wording(part)

    def _note_wording(self, question: Part) -> None:
        for assignment in self.assignments:
            if assignment.asked:
                self.asked[question.name] = "\n\n".join(map(repr, assignment.asked))
                assignment.asked.clear()
            if assignment.script.rubric and question.role == "written":
                self.rubrics[question.name] = _rubric(assignment.script)
                assignment.script.rubric = ""

    def outcome(self, test: Part, student: StudentVariables) -> Outcome:
        """As in nbgrader, a test earns all its points, the number that it ends with, or nothing."""
        marks: list[MarkedAnswer] = []
        for assignment in self.assignments:
            assignment.script.variables, assignment.script.marks = student, marks
            assignment.script.origin, assignment.script.is_authors = student.origin, self._strict
        self._scope.student, self._scope.read = student, set()
        try:
            value = _evaluate(test.source, self._scope)
        except DataError as error:  # The key is at fault, not the student: collinear rows, say.
            raise DataError(f"The test {test.name!r} fails on these data. {error}") from error
        except Exception as error:
            return Outcome(0.0, [*marks, self._failure(test, error)])
        finally:
            for name in list(self._scope.hidden):
                self._scope.put_back(name)
            self._scope.student = None  # The key must not be built on the student's variables.
        if objections := self._objections():
            return Outcome(0.0, objections)
        if isinstance(value, bool | np.bool_):
            value = test.points * bool(value)
        points = float(value) if isinstance(value, numbers.Real) else test.points
        points = round(points, 4) if points > 0 else 0.0
        if not marks and points >= test.points:
            marks.append(MarkedAnswer("", 1.0, "right", "Right."))
        elif not marks:
            marks.append(MarkedAnswer("", points / test.points, "wrong", "This is not right."))
        return Outcome(points if self._strict else min(points, test.points), marks)

    def _objections(self) -> list[MarkedAnswer]:
        """A test that reads an answer itself, and not through a key, is all or nothing."""
        return [
            MarkedAnswer(name, 0.0, "not by hand", f"This {objection}.")
            for assignment in self.assignments
            for name in sorted(self._scope.read)
            if (objection := assignment.script.objection(name))
        ]

    def _failure(self, test: Part, error: Exception) -> MarkedAnswer:
        is_absent = type(error) is NameError or isinstance(error, NotImplementedError)
        message = "No answer was found." if is_absent else "This did not pass its test."
        if self._strict:
            message = f"The test raised {error!r}."
        return MarkedAnswer("", 0.0, "blank" if is_absent else "wrong", message)

    def _prepare(self, part: Part) -> None:
        try:
            _evaluate(part.source, self._scope)
        except Exception as error:
            # In an ordinary nbgrader assignment such a cell may go on from the student's work.
            if self._paper.asks_for_id and isinstance(error, DataError):
                raise DataError(f"The read-only cell {part.name!r} fails. {error}") from error
            if self._paper.asks_for_id:
                raise DataError(
                    f"The read-only cell {part.name!r} fails on the data of "
                    f"{self._sitting.student_id} with {error!r}. It must be plain Python, and use "
                    "no variable from an editable cell."
                ) from error


@contextlib.contextmanager
def examining(paper: Paper, student_id: str, strict: bool = False) -> Iterator[Examiner]:
    """An examiner at work in the paper's folder. Modules there are imported afresh each time."""
    own = [name for name in (*paper.files, *paper.private_files) if name.endswith(".py")]
    packages = {Path(name).parts[0].removesuffix(".py") for name in own}
    sys.path.insert(0, str(paper.folder))
    # Python would take a module that is corrected within a second for the one that it compiled.
    wrote_none, sys.dont_write_bytecode = sys.dont_write_bytecode, bool(own)
    try:
        with contextlib.chdir(paper.folder), being_marked(student_id) as sitting:
            yield Examiner(paper, sitting, strict)
    finally:
        sys.dont_write_bytecode = wrote_none
        sys.path.remove(str(paper.folder))
        for module in list(sys.modules) if packages else ():
            if module.partition(".")[0] in packages:
                del sys.modules[module]


def _rubric(script: Script) -> str:
    if not (wrong := [name for name in script.steps if name in script.slips | script.invented]):
        return script.rubric
    return (
        f"{script.rubric}\n\nThis student's numbers may differ, from errors in {', '.join(wrong)}."
    )


def _evaluate(source: str, scope: Scope) -> object:
    """Run one of the instructor's cells quietly, and give the value that it ends with."""
    statements, last = _compiled(source)
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        exec(statements, scope)
        return eval(last, scope)


@cache
def _imports(source: str) -> list[str]:
    imports = (one for one in statements_in(source) if isinstance(one, ast.Import | ast.ImportFrom))
    return list(map(ast.unparse, imports))


@cache
def _compiled(source: str) -> tuple[CodeType, CodeType]:
    tree = parsed(source)
    last: ast.expr = ast.parse("None", mode="eval").body
    if tree.body and isinstance(final := tree.body[-1], ast.Expr):
        last = final.value
        tree.body.pop()
    return compile(tree, "<cell>", "exec"), compile(ast.Expression(last), "<cell>", "eval")
