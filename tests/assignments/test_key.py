"""Follow-through, digits, labels and work by hand, in a notebook's own kernel."""

import numpy as np
import pandas as pd
import pytest

import ols_widgets as ols
from ols_widgets.assignments.trace import Trace

FORMS = {"X": (30, 2), "y": 30, "b": 2, "e": 30, "s2": (), "s": (), "r2": (), "df": (), "total": ()}
SET_UP = """ps = ols.assignment("ps", "s001", ols.load("trees"), rows=30, answers=FORMS, **options)
trees = ps.data"""
ARRAYS = "X = np.c_[np.ones(30), trees.DBH]\ny = trees.WEIGHT.to_numpy()"
ON = "b = np.linalg.lstsq(X, y)[0]\ne = y - X @ b\ns2 = e @ e / (30 - X.shape[1])"


def sitting(code, **options):
    """The assignment and its key, after the student's code."""
    names = {"np": np, "pd": pd, "ols": ols, "FORMS": FORMS, "options": options}
    trace = Trace()
    for cell in ("import numpy as np, ols_widgets as ols", SET_UP, code):
        exec(cell, names)
        trace.follow(cell, is_set_up=cell is SET_UP)
    ps = names["ps"]
    ps.script.origin = trace.__getitem__
    return ps, ps.key(ols.regress(ps.data, "WEIGHT", ["DBH"]), x_new=[1, 7], trial=[-700, 170])


def credits(code, *names, **options):
    _, key = sitting(code, **options)
    return [key.mark(name) for name in names]


@pytest.mark.parametrize(
    ("arrays", "expected"),
    [
        ("X = np.c_[trees.DBH, np.ones(30)]\ny = trees.WEIGHT", [0.5, 1, 1, 1, 1]),
        ("X = trees[['DBH']].to_numpy()\ny = trees.WEIGHT", [0.5, 1, 1, 1, 1]),
        ("X = np.c_[np.ones(30), trees.DBH**2]\ny = np.log(trees.WEIGHT)", [0, 0.5, 1, 1, 1]),
        ("X = np.c_[np.ones(30), np.arange(len(trees))]\ny = np.arange(30) ** 2.0", [0] * 5),
        ("X = np.random.default_rng(0).random((30, 2))\ny = trees.WEIGHT", [0, 1, 0, 0, 0]),
        (f"{ARRAYS}\ny = np.random.default_rng(0).permutation(y)", [1, 0, 0, 0, 0]),
        (f"{ARRAYS}\ny = np.sqrt(np.arange(30)) * 500", [1, 0, 0, 0, 0]),
        (f"{ARRAYS}\ny = y * 1e-200", [1, 0, 0, 0, 0]),
        (f"{ARRAYS}\ny = y * 0 + 300", [1, 0, 0, 0, 0]),
    ],
)
def test_only_a_real_slip_in_the_arrays_is_followed(arrays, expected):
    assert credits(f"{arrays}\n{ON}", "X", "y", "b", "e", "s2") == expected


@pytest.mark.parametrize(
    ("e", "expected"),
    [
        ("y - X @ b * 0.9", [0, 1, 1]),
        ("X @ b - y", [0.5, 1, 1]),
        ("np.full(30, 1e-200)", [0, 0, 0]),
        ("np.linspace(-100, 100, 30)", [0, 0, 0]),
        ("y * 1e-12", [0, 0, 0]),
    ],
)
def test_only_a_real_slip_in_a_later_step_is_followed(e, expected):
    code = f"{ARRAYS}\n{ON}\ne = {e}\ns2 = e @ e / 28\ns = s2**0.5"
    assert credits(code, "e", "s2", "s") == expected


def test_a_figure_copied_from_the_students_own_printout_is_their_data():
    squares = np.polyfit(*sitting("")[0].data.to_numpy().T, 1, full=True)[1][0]
    for typed, follows in ((f"{squares:.1f}", 1), (f"{squares * 1.1:.1f}", 0)):
        assert credits(f"s2 = {typed} / 17\ns = s2**0.5", "s2", "s") == [0, follows]


def test_with_the_constant_last_the_other_inputs_may_be_in_that_order_too():
    code = f"X = np.c_[trees.DBH, np.ones(30)]\ny = trees.WEIGHT\n{ON}\nslope = b[0] * 1\n"
    _, key = sitting(code + "gradient = -2 * X.T @ (y - X @ [170, -700])\ntotal = X[:, 0] @ y")
    assert [key.mark("X"), key.mark("gradient"), key.mark("total", "xty", entry=1)] == [0.5, 1, 1]


def test_an_instructors_own_value_has_traps_and_follows():
    def marks(code):
        ps, key = sitting(f"{ARRAYS}\n{ON}\n{code}")
        key.mark("s2")
        right = 28 * key["s2"]
        traps = {"That is the mean. Add them up.": right / 30, "no_square_root": right**2}
        credit = key.mark_value("total", right, traps, follows=lambda s2, df: df * s2)
        return credit, ps.script.marks[-1].message

    assert marks("total = e @ e") == (1, "Right.")
    assert marks("total = np.mean(e**2)") == (0.5, "That is the mean. Add them up.")
    assert marks("s2 = e @ e / 30\ntotal = 28 * s2")[0] == 1
    assert marks("s2 = 12345.6\ntotal = 28 * s2")[0] == 0
    with pytest.raises(ols.DataError, match="only earlier answers"):
        sitting("")[1].mark_value("total", 1.5, follows=lambda later: later)


def test_labels_count():
    code = f"{ARRAYS}\n{ON}\n"
    for labelled, credit in {
        "pd.Series(b[::-1], ['DBH', 'const'])": 1,
        "pd.Series(b[::-1], ['dbh', 'anything'])": 1,
        "pd.Series(b, ['DBH', 'Intercept'])": 0.5,
        "pd.Series(b, ['first', 'second'])": 1,
    }.items():
        assert credits(f"{code}b = {labelled}", "b") == [credit]
    assert credits(f"{code}e = pd.Series(e).sort_values()", "e") == [1]


def test_the_check_asks_for_digits_and_then_rounding_costs_nothing(capsys):
    right = np.corrcoef(sitting("")[0].data.T)[0, 1] ** 2
    for typed, is_asked, credit in (
        (f"{right:.1f}", True, 0),
        (f"{right:.2f}", True, 0),
        ("round(np.corrcoef(trees.T)[0, 1] ** 2, 2)", True, 0),
        (f"{right:.4f}", False, 1),
    ):
        ps, key = sitting(f"r2 = {typed}\ndf = 28", digits=3)
        ps.check("r2", "df")
        asked, count = capsys.readouterr().out.splitlines()
        assert ("give 4 or more" in asked, count[0], key.mark("r2")) == (is_asked, "✓", credit)
    assert credits("r2 = 0.9", "r2") == [0]


def test_the_check_and_the_key_agree_on_work_by_hand(capsys):
    ps, key = sitting(f"{ARRAYS}\nb = ols.fit(X, y).b\ne = y - X @ b", by_hand=["X", "b"])
    ps.check("X", "b", "e")
    assert capsys.readouterr().out.splitlines() == [
        "✓ X has the right form.",
        "✗ b must be worked by hand, with NumPy, but it comes from ols.fit.",
        "✓ e has the right form.",
    ]
    assert [key.mark(name) for name in ("X", "b", "e")] == [1, 0, 1]


def test_a_variant_is_the_same_for_ever_and_differs_by_student_course_and_label():
    def drawn(student="s001", course="c1", label="x", count=4):
        ps = ols.assignment("ps1", student, ols.load("trees"), rows=3, answers={}, course=course)
        return "".join(ps.vary(label, "abcd", count))

    # From the shell: by `printf 'ps1 in c1\ns001\nx\n%s' $place | sha256sum`.
    assert drawn() == "bacd"
    for varied in ("student", "course", "label"):
        firsts = [drawn(**{varied: f"v{number}"})[0] for number in range(800)]
        assert all(150 < firsts.count(letter) < 250 for letter in "abcd")
    with pytest.raises(ols.DataError, match="cannot draw 5 of 4"):
        drawn(count=5)


def test_a_function_is_told_of_a_mistake_only_if_that_explains_its_faults():
    def told(divisor):
        code = f"def f(X, y):\n    return np.linalg.lstsq(X, y)[1] / ({divisor})"
        ps, key = sitting(code)
        key.mark_function("f", "s2")
        return ps.script.marks[0].mistake

    assert [told("len(y) - 2"), told("len(y)"), told("28")] == ["n_minus_2_for_df", "n_for_df", ""]
