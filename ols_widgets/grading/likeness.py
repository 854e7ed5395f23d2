"""What two students have in common that their own questions do not explain. It costs no points."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal

from ols_widgets.assignments.code import statements_in
from ols_widgets.assignments.ids import digest
from ols_widgets.grading.notebooks import Cell
from ols_widgets.grading.result import Result

SHORTEST = 60  # in characters: anything shorter could be the same by chance
# What is right for more students than this is no one's own.
MOST_OWNERS = 3
FEWEST_MATCHES = 2

_Sign = tuple[Literal["value", "code"], str, str]  # of which variable or test, and its hash


def likeness(cells: list[Cell]) -> str:
    """A hash of a student's own cells, less comments and layout, or "" if they are short."""
    text = " ".join(_essence(cell) for cell in cells if cell.is_own)
    return digest(text).hex()[:12] if len(text) >= SHORTEST else ""


def _essence(cell: Cell) -> str:
    if cell.kind != "code":
        return " ".join(re.findall(r"\w+", cell.source.casefold()))
    try:
        return "\n".join(map(ast.unparse, statements_in(cell.source)))
    except (RecursionError, ValueError):
        return cell.source


def identical(results: Mapping[str, Result], question: str) -> list[list[str]]:
    """The groups of students whose work on a question is the same, word for word."""
    groups = defaultdict(list)
    for student, result in results.items():
        groups[result.work.get(question, "")].append(student)
    return [group for work, group in groups.items() if work and len(group) > 1]


def right_for_a_classmate(
    results: Mapping[str, Result], points: Mapping[str, float]
) -> Iterator[tuple[str, str, list[str], list[str]]]:
    """A student, the nearest classmate, and what is wrong for the one but right for the other.

    That is first the variables that have the same numbers, and then the tests with the same code.
    """
    right = {student: set(_right_signs(result, points)) for student, result in results.items()}
    owners, twins = defaultdict(list), defaultdict(list)
    for student, result in results.items():
        twins[_all_code(result, points)].append(student)
        for sign in right[student]:
            owners[sign].append(student)
    for student, result in results.items():
        wrong = list(dict.fromkeys(_wrong_signs(result, points)))
        # Each classmate who has something rare in common, or else the same code throughout.
        near = [one for sign in wrong if len(owners[sign]) <= MOST_OWNERS for one in owners[sign]]
        near += twins[_all_code(result, points)] if any(_all_code(result, points)) else []
        matches = {one: [sign for sign in wrong if sign in right[one]] for one in near}
        matches.pop(student, None)
        classmate = max(matches, key=lambda one: len(matches[one]), default=None)
        if classmate and len(matches[classmate]) >= FEWEST_MATCHES:
            values = [name for kind, name, _ in matches[classmate] if kind == "value"]
            tests = [name for kind, name, _ in matches[classmate] if kind == "code"]
            yield student, classmate, values, tests


def _all_code(result: Result, points: Mapping[str, float]) -> tuple[str, ...]:
    return tuple(result.work.get(test, "") for test in points)


def _right_signs(result: Result, points: Mapping[str, float]) -> Iterator[_Sign]:
    yield from (("value", mark.name, mark.right) for mark in result.marks if mark.right)
    for test, outcome in result.outcomes.items():
        if outcome.score >= points[test] and result.work.get(test):
            yield "code", test, result.work[test]


def _wrong_signs(result: Result, points: Mapping[str, float]) -> Iterator[_Sign]:
    wrong = (mark for mark in result.marks if mark.status != "right" and mark.given != mark.right)
    yield from (("value", mark.name, mark.given) for mark in wrong if mark.given)
    for test, outcome in result.outcomes.items():
        # Where all have the same question, the same code is to be expected.
        if outcome.score < points[test] and result.work.get(test) and test in result.asked:
            yield "code", test, result.work[test]
