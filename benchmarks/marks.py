"""What honest work, and each way round it, earns in the bundled sets.

python -m benchmarks.marks [ids]
"""

import statistics
import sys
import tempfile
from functools import partial

from benchmarks.timing import header, row
from ols_widgets.grading.marking import Marking
from ols_widgets.grading.release import open_source, with_course_code
from ols_widgets.grading.sandbox.launcher import Launcher
from ols_widgets.shipped import shipped
from tests.assignments.students import METHODS, SETS
from tests.assignments.ways import Student

WAYS = {
    **{f"Honest, by {method}": partial(Student.honest, method=method) for method in METHODS},
    "Honest, typed to four digits": Student.typist,
    "One early named slip": Student.with_a_slip,
    "A classmate's notebook": Student.copied,
    "The same, with question 1 done anew": Student.copied_and_mended,
    "Our own fitting (by-hand questions)": Student.with_our_tools,
    "Invented numbers, and a guess": Student.inventor,
}


def bundled(name: str, code: str = "benchmark"):
    path = shipped("notebooks") / "instructor" / f"{name}.ipynb"
    return open_source(path, with_course_code(path.read_bytes(), code)).paper


def share(way, student: Student, launcher: Launcher) -> float:
    result = Marking(student.paper, way(student), student.id).result(launcher)
    assert not result.failure, result.failure
    tests = dict(student.paper.tests)
    if way is Student.with_our_tools:
        tests.pop("product", None)  # where any tool is allowed
    return sum(result.outcomes[test].score for test in tests) / sum(tests.values())


def main(ids: int = 50) -> None:
    papers = [bundled(name) for name in SETS]
    classes = [[Student(paper, number) for number in range(ids)] for paper in papers]
    header(f"Mean share of the automatic points, over {ids} ids", *SETS)
    with tempfile.TemporaryDirectory() as scratch, Launcher(scratch, None, 30) as launcher:
        launcher.prepare_for(["from scipy import stats", "ols.fit(), ols.load(), ols.assignment()"])
        for title, way in WAYS.items():
            shares = ([share(way, student, launcher) for student in one] for one in classes)
            row(title, *(f"{statistics.fmean(one):.1%}" for one in shares))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
