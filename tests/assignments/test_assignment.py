"""The student's side, and the key as it behaves in an ordinary kernel."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import ols_widgets as ols

FORMS = {"b": 2, "xtx": (2, 2), "s2": (), "solve": "function", "why": ["a", "b"]}


def trees(student_id="s001", **answers):
    ps = ols.assignment("ps1", student_id, ols.load("trees"), rows=30, answers=FORMS)
    ps.script.variables = answers
    return ps


# From the shell: the six rows with the least `printf 'ps1\n%s\n%s' $id $row | sha256sum`.
@pytest.mark.parametrize(
    ("typed", "rows"),
    [
        ("s001", [6, 14, 16, 25, 26, 44]),
        (" S００1\n", [6, 14, 16, 25, 26, 44]),
        ("0042", [0, 2, 13, 17, 22, 40]),
        ("E\u0301mile", [4, 6, 12, 17, 29, 40]),
    ],
)
def test_an_id_draws_the_same_rows_for_ever(typed, rows):
    table = pd.DataFrame({"row": range(47)})
    assert ols.assignment("ps1", typed, table, rows=6, answers={}).data["row"].tolist() == rows


def test_the_bundled_data_give_the_same_samples_for_ever():
    """The totals are from sha256sum, sort and awk on the CSV files."""
    assert trees().data.sum().tolist() == pytest.approx([187.2, 12486])
    staff = ols.assignment("ps2", "s001", ols.load("bank_wages"), rows=60, answers={}).data
    assert staff[["SALARY", "EDUC", "SALBEGIN"]].sum().tolist() == [2141375, 804, 1018570]


def test_the_check_cannot_tell_right_from_wrong(capsys):
    fit = ols.regress(trees().data, "WEIGHT", ["DBH"])
    trees(b=fit.b[:, None], xtx=fit.xtx, s2=fit.s2, solve=np.linalg.solve, why="a").check()
    right = capsys.readouterr().out
    trees(b=[1, 2], xtx=np.eye(2), s2=-1, solve=print, why="B").check()
    assert capsys.readouterr().out == right
    assert "✗" not in right


def test_the_check_names_what_is_missing_or_misshapen(capsys):
    def solve(X, y):
        raise NotImplementedError()

    trees("your-id", b=[1, 2, 3], s2=np.nan, solve=solve, why="c").check()
    assert capsys.readouterr().out.splitlines() == [
        "✗ b should be a vector of 2 numbers, but is a vector of 3 numbers.",
        "✗ xtx is not answered yet.",
        "✗ s2 holds NaN or infinity.",
        "✗ solve is not answered yet.",
        "✗ why should be one of 'a', 'b'.",
        "✗ STUDENT_ID is not filled in.",
    ]


def test_students_and_the_command_line_load_nothing_of_the_graders():
    script = (
        "import sys, ols_widgets.grading.commands, ols_widgets.assignments.assignment;"
        "assert not {'nbgrader', 'psutil', 'ols_widgets.grading.sandbox'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_follow_through_credits_the_step_but_not_a_trivial_chain():
    fit = ols.regress(trees().data, "WEIGHT", ["DBH"])
    for s2, credits in ((fit.e @ fit.e / 30, [0.5, 1]), (7, [0, 0]), (1, [0, 0]), (0, [0, 0])):
        key = trees(s2=s2, s=np.sqrt(s2)).key(fit)
        assert [key.mark("s2"), key.mark("s")] == credits


def test_work_on_other_rows_does_not_follow_through():
    fit, whole = (
        ols.regress(data, "WEIGHT", ["DBH"]) for data in (trees().data, ols.load("trees"))
    )
    key = trees(X=whole.X, y=whole.y, b=whole.b).key(fit)
    assert [key.mark(name) for name in ("X", "y", "b")] == [0, 0, 0]


def test_a_function_that_fits_only_two_columns_earns_a_share():
    fit = ols.regress(trees().data, "WEIGHT", ["DBH"])
    ps = trees(solve=lambda X, y: np.polyfit(X[:, 1], y, 1)[::-1])
    assert ps.key(fit).mark_function("solve", "b") == pytest.approx(2 / 5)
    assert "Right on 2 of 5" in ps.script.marks[0].message


def test_the_last_check_says_which_value_is_marked(capsys):
    ps = trees(b=np.array([1.0, 2]), s2=3.0, xtx=np.eye(2), why="a")
    ps.check("b", "s2", "xtx", "why")
    ps.script.variables["b"][0] = 5
    ps.script.variables.update(s2="reused", why="b")
    capsys.readouterr()
    ps.check()
    assert capsys.readouterr().out.splitlines() == [
        "✓ b has the right form. It changed after its own check: the better counts.",
        "✓ xtx has the right form.",
        "✓ s2 is marked as it was at its own check. The name has been reused since.",
        "✗ solve is not answered yet.",
        "✓ why has the right form.",
    ]
