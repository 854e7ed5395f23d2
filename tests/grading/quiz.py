"""A small assignment: a mean for 2 points, a sum for 4, and an essay for 4."""

from tests.grading.helpers import Notebook, code, grade, markdown

SET_UP = """import pandas as pd
import ols_widgets as ols

table = pd.DataFrame({"x": range(1, 41)}) ** 2
ps = ols.assignment("quiz", STUDENT_ID, table, rows=9, answers={"mean": (), "total": ()})
x = ps.data["x"]"""


def hidden(text):
    return f"### BEGIN HIDDEN TESTS\n{text}\n### END HIDDEN TESTS"


def solution(text):
    return f"### BEGIN SOLUTION\n{text}\n### END SOLUTION"


def source(sum_points=4, essay_points=4):
    key = "key = ps.key(ols.fit(x * 0 + 1, x))\n"
    first = 'ps.check("mean")\n' + hidden(key + '2 * key.mark_value("mean", x.mean())')
    second = 'ps.check("total")\n' + hidden(f'{sum_points} * key.mark_value("total", x.sum())')
    return Notebook(
        [
            markdown("# Quiz 1: nine squares"),
            code('STUDENT_ID = "your-id"'),
            code(SET_UP, grade_id="setup", locked=True),
            markdown("## 1. The mean (2 points)"),
            code(solution("mean = x.mean()"), grade_id="mean_answer", solution=True),
            code(first, grade_id="mean", grade=True, points=2),
            markdown("## 2. The sum"),
            code(solution("total = x.sum()"), grade_id="sum_answer", solution=True),
            code(second, grade_id="sum", grade=True, points=sum_points),
            markdown("## 3. Why?"),
            markdown("Because.", grade_id="essay", grade=True, solution=True, points=essay_points),
            code("ps.check()"),
        ]
    )


def answers(student_id=None, mean=True, total=True, essay="An essay."):
    notebook = source().write("mean", 'ps.check("mean")').write("sum", 'ps.check("total")')
    notebook.write("mean_answer", f"mean = x.mean(){'' if mean else ' * 3'}")
    notebook.write("sum_answer", f"total = x.sum(){'' if total else ' * 3'}").write("essay", essay)
    return notebook.replace("your-id", student_id) if student_id else notebook


def grade_quiz(course, *options):
    return grade(course, *options, name="quiz")
