"""Marking one notebook.

Each test first sees the student's variables as they are at its own place. If they have changed by
the end of the notebook, the tests run again on the final ones, and the better outcome counts. So
an answer may be mended further down, and a name may be reused. `Assignment.check` says the same.
"""

import json
import re
from collections.abc import Mapping
from contextlib import closing
from typing import Any

import numpy as np

from ols_widgets.assignments.code import OPENS_ASSIGNMENT
from ols_widgets.assignments.forms import Form, fault_in
from ols_widgets.assignments.ids import PLACEHOLDER, digest
from ols_widgets.assignments.origins import Origin
from ols_widgets.assignments.script import KeyAnswers
from ols_widgets.assignments.trace import Trace
from ols_widgets.errors import DataError
from ols_widgets.exercises.compare import as_numbers, describe_shape
from ols_widgets.grading.arrange import arranged, own_work
from ols_widgets.grading.examiner import examining
from ols_widgets.grading.likeness import likeness
from ols_widgets.grading.notebooks import Cell, course_code, storable, typed_id
from ols_widgets.grading.paper import Paper
from ols_widgets.grading.result import Outcome, Result
from ols_widgets.grading.sandbox.launcher import Launcher
from ols_widgets.grading.sandbox.runner import Abandoned, Run
from ols_widgets.grading.sandbox.values import Opaque, pack

MOST_ERRORS = 4
MOST_NUMBERS_SHOWN = 12
_RAISE_ABOVE_CODE = re.compile(
    r"^([ \t]*)raise NotImplementedError\(\) *\n(?:[ \t]*(?:#.*)?\n)*\1[^\s#]", re.MULTILINE
)
_ABSENT = Opaque("nothing")


class Reading:
    """The student's variables, and their origins, as one test sees them.

    Those that `fixed` has already read are not asked for again.
    """

    def __init__(self, run: Run, trace: Trace, fixed: "Reading | None" = None) -> None:
        self._run, self._trace, self._fixed = run, trace, fixed
        self.values: dict[str, object] = {}
        self._origins: dict[str, Origin] = {}
        self.hide = run.hide

    def __getitem__(self, name: str) -> Any:
        if self.value(name) is _ABSENT:
            raise KeyError(name)
        return self.values[name]

    def value(self, name: str) -> object:
        if name not in self.values and self._fixed and name in self._fixed.values:
            self.take(name, self._fixed)
        elif name not in self.values:
            self.values[name], self._origins[name] = _read(self._run, name), self._trace[name]
        return self.values[name]

    def origin(self, name: str) -> Origin:
        self.value(name)
        return self._origins[name]

    def take(self, name: str, other: "Reading") -> None:
        """See this variable as another reading saw it."""
        self.values[name], self._origins[name] = other.value(name), other.origin(name)

    @property
    def has_function(self) -> bool:
        return any(map(callable, self.values.values()))


class Marking:
    """One notebook on the data of `seed_id`. With `strict`, the result is for the author only.

    `evenly` makes the same calls for right and wrong answers, so the time taken tells nothing.
    """

    def __init__(
        self,
        paper: Paper,
        cells: list[Cell],
        seed_id: str,
        strict: bool = False,
        evenly: bool = False,
    ) -> None:
        self._paper, self._seed_id, self._strict, self._evenly = paper, seed_id, strict, evenly
        self._cells = arranged(cells, paper)
        self._done = 0  # how many cells have been run
        self._trace = Trace()
        self._faults: dict[int, str] = {}  # by cell
        self._cut_short: list[int] = []
        self._readings: dict[str, Reading] = {}  # by test
        self._forms: dict[str, Form] = {}
        outcomes = {name: Outcome() for name in paper.tests}
        self._result = Result(outcomes=outcomes, outputs=[""] * len(self._cells))

    def result(self, launcher: Launcher) -> Result:
        files = {name: self._paper.folder / name for name in self._paper.files}
        with closing(Run(launcher, self._seed_id, files)) as run:
            try:
                self._mark_in_place(run)
                self._mark_at_the_end(run)
            except Abandoned as reason:
                self._result.doubts.append(f"{reason} Marking stopped there.")
            except DataError as error:
                self._result.failure = str(error)
        if {mark.status for mark in self._result.marks} == {"blank"}:
            self._result.doubts.append("No answers were found. It may be the wrong copy.")
        work = own_work(self._cells, self._paper)
        self._describe_answers(work)
        self._describe_errors(work, run.broken)
        return self._result

    def _mark_in_place(self, run: Run) -> None:
        places = {cell.name: place for place, cell in enumerate(self._cells)}
        with examining(self._paper, self._seed_id, self._strict) as examiner:
            for test in examiner.tests():
                self._run_before(run, places[test.name])
                reading = self._readings[test.name] = Reading(run, self._trace)
                self._result.outcomes[test.name] = examiner.outcome(test, reading)
            for assignment in examiner.assignments:
                self._forms |= assignment.forms
            self._result.asked, self._result.rubrics = examiner.asked, examiner.rubrics
        self._run_before(run, len(self._cells))

    def _mark_at_the_end(self, run: Run) -> None:
        earlier = {name: reading for reading in self._readings.values() for name in reading.values}
        final = Reading(run, self._trace)
        for name in {*earlier, *self._forms}:
            final.value(name)
        for name, form in self._forms.items():
            if name in earlier and fault_in(final.value(name), form):  # The name has been reused.
                final.take(name, earlier[name])
            if self._strict:
                self._result.errors += _self_check(name, _plain(final.value(name)), form)
        may_differ = any(self._may_differ(test, final) for test in self._readings)
        if self._strict or not (may_differ or self._evenly):
            return
        with examining(self._paper, self._seed_id) as examiner:
            for test in examiner.tests():
                reading = Reading(run, self._trace, final)
                outcome = examiner.outcome(test, reading)
                is_better = outcome.score > self._result.outcomes[test.name].score
                if may_differ and (is_better or self._changed_a_choice(test.name, final.values)):
                    self._result.outcomes[test.name], self._readings[test.name] = outcome, reading

    def _may_differ(self, test: str, final: Reading) -> bool:
        reading = self._readings[test]
        has_changed = reading.has_function or any(
            _hash(final.value(name)) != _hash(old)
            or final.origin(name).barred != reading.origin(name).barred
            for name, old in reading.values.items()
        )
        is_short = self._result.outcomes[test].score < self._paper.tests[test]
        return (is_short and has_changed) or self._changed_a_choice(test, final.values)

    def _changed_a_choice(self, test: str, final: Mapping[str, object]) -> bool:
        """Of two choices only the last counts, or it would pay to guess twice."""
        return any(
            isinstance(self._forms.get(name), list) and _hash(final[name]) != _hash(old)
            for name, old in self._readings[test].values.items()
        )

    def _run_before(self, run: Run, stop: int) -> None:
        """Run the cells that are still waiting above cell number `stop`."""
        tests = {self._paper.parts[name].released for name in self._paper.tests}
        while self._done < stop:
            place, cell = self._done, self._cells[self._done]
            self._done += 1
            if cell.kind != "code" or not cell.source.strip() or cell.source in tests:
                continue
            output, length, fault = run.cell(cell.source)
            is_set_up = not cell.is_own and bool(OPENS_ASSIGNMENT.search(cell.source))
            self._trace.follow(cell.source, is_set_up, is_authors=self._strict)
            if length > len(output):
                self._cut_short.append(place)
            if fault and "NotImplementedError" not in fault:
                self._faults[place] = storable(fault.rstrip("."))
            elif _RAISE_ABOVE_CODE.search(cell.source):
                self._faults[place] = "still has raise NotImplementedError() above its code"
            self._result.outputs[place] = f"{output}This cell {fault}" if fault else output

    def _describe_answers(self, work: Mapping[str, list[int]]) -> None:
        for question, places in work.items():
            values = self._readings[question].values if question in self._readings else {}
            # Without its own cell filled in, a written answer could be anywhere in the notebook.
            part = self._paper.parts[question]
            anywhere = part.is_filled_in and all(self._cells[i].name != question for i in places)
            cells = self._cells if anywhere else [self._cells[place] for place in places]
            texts = [cell.source.strip() for cell in cells]
            hashes = [(name, _hash(value)) for name, value in sorted(values.items())]
            self._result.answers[question] = digest(texts, hashes).hex()[:16]
            self._result.work[question] = likeness([self._cells[place] for place in places])
            if question in self._result.outcomes:
                shown = {name: _in_words(value) for name, value in values.items()}
                self._result.outcomes[question].values = shown

    def _describe_errors(self, work: Mapping[str, list[int]], broken: Mapping[str, str]) -> None:
        def label(place: int) -> str:
            titles = [self._paper.titles[name] for name, own in work.items() if place in own]
            return f"Cell {place + 1}, for “{titles[0]}”," if titles else f"Cell {place + 1}"

        errors = [f"{name}() {fault}." for name, fault in broken.items()]
        errors += [
            f"{label(i)} printed too much output, which was cut short." for i in self._cut_short
        ]
        gravest_first = sorted(self._faults, key=lambda i: self._faults[i].startswith("raised"))
        errors += [f"{label(i)} {self._faults[i]}." for i in gravest_first]
        self._result.errors += errors[:MOST_ERRORS]
        if len(errors) > MOST_ERRORS:
            self._result.errors.append(f"{len(errors) - MOST_ERRORS} more cells went wrong.")

        places = {cell.name: place for place, cell in enumerate(self._cells)}
        for test, reading in self._readings.items():
            outcome = self._result.outcomes[test]
            is_lacking = reading.has_function or any(m.status == "blank" for m in outcome.marks)
            follows_an_error = any(place < places[test] for place in self._faults)
            has_error = self._faults.keys() & work[test] or broken.keys() & reading.values.keys()
            is_short = outcome.score < self._paper.tests[test]
            if is_short and (has_error or (is_lacking and follows_an_error)):
                self._result.errors_cost_points = True


def mark(paper: Paper, launcher: Launcher, cells: list[Cell], seed_id: str) -> Result:
    """A student's result, once it is clear that points were not lost for another's fault."""
    result = Marking(paper, cells, seed_id).result(launcher)
    if (theirs := course_code(cells)) and theirs != course_code(paper.blank):
        result.doubts.append(
            f"It was released from another course folder, with the code {theirs}, so its data and "
            "questions differ from those that it was marked on."
        )
    is_unexplained = result.errors_cost_points or any(
        mark.status in ("wrong", "wrong shape", "unreadable") for mark in result.marks
    )
    if result.failure or not is_unexplained:
        return result
    if fault := source_fault(paper, launcher, seed_id):
        result.failure = f"The fault is in the source, and not the student's. {fault}"
    elif paper.asks_for_id and not typed_id(cells):
        # Numbers that were copied from the sample data are wrong on the student's own.
        on_sample = Marking(paper, cells, PLACEHOLDER).result(launcher).score
        if on_sample > result.score:
            result.doubts.append(f"Worked on the sample data, where it earns {on_sample:g} points.")
    return result


def source_fault(paper: Paper, launcher: Launcher, student_id: str) -> str:
    """Why the source's own answers do not earn every point on a student's data, or ""."""
    if paper.has_solutions:
        result = Marking(paper, paper.solved, student_id, strict=True).result(launcher)
    else:
        result = _answered_by_the_key(paper, student_id)
    if result.failure:
        return result.failure
    for test, points in paper.tests.items():
        outcome = result.outcomes[test]
        if abs(outcome.score - points) > 1e-3:
            lost = [f"{m.name or test}: {m.message}" for m in outcome.marks if m.credit < 1]
            return (
                f"The source earns {outcome.score:g} of {points:g} points in {test!r} on the data "
                f"of student {student_id!r}. {' '.join(lost + result.errors)}"
            ).strip()
    faults = " ".join(result.errors + result.doubts)
    return faults and f"The source does not run cleanly. {faults}"


def _answered_by_the_key(paper: Paper, student_id: str) -> Result:
    """For a source without solutions: what a student would get who gave the key's own values."""
    answers, result = KeyAnswers(), Result()
    try:
        with examining(paper, student_id, strict=True) as examiner:
            for test in examiner.tests():
                result.outcomes[test.name] = examiner.outcome(test, answers)
    except DataError as error:
        return Result(str(error))
    forms = {name: form for one in examiner.assignments for name, form in one.forms.items()}
    for name, form in forms.items():
        unmarked = [f"{name} is in answers, but no test marks it."]
        result.errors += _self_check(name, answers[name], form) if name in answers else unmarked
    result.errors += [
        f"{name} is marked, but is not in answers." for name in answers.keys() - forms
    ]
    return result


def _self_check(name: str, right: object, form: Form) -> list[str]:
    fault = fault_in(right, form)
    return [f"The self-check says of the right answer: {name} {fault}."] if fault else []


def _read(run: Run, name: str) -> object:
    try:
        return run[name]
    except KeyError:
        return _ABSENT


def _plain(value: object) -> object:
    return None if value is _ABSENT else value


def _hash(value: object) -> bytes:
    return digest(json.dumps(pack(_plain(value))))


def _in_words(value: object) -> str:
    """An answer as its feedback repeats it, or "" if that would tell the student nothing."""
    if isinstance(value, str):
        return repr(value[:60])
    numbers = None if value is None else as_numbers(value)
    if numbers is None:
        return ""
    if numbers.size > MOST_NUMBERS_SHOWN:
        return describe_shape(numbers.shape)
    text = np.array2string(numbers, separator=", ", formatter={"float_kind": "{:.7g}".format})
    return " ".join(text.split())
