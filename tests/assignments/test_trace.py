"""Where a variable comes from. Each program ends by setting b."""

import pytest

from ols_widgets.assignments.trace import Trace

SET_UP = """import numpy as np
import ols_widgets as ols
ps = ols.assignment("ps", STUDENT_ID, ols.load("trees"), rows=9, answers={})
_x = ps.vary("x", ["DBH"])
chosen = ps.vary("y", ["WEIGHT"])
trees = ps.data
shown = ols.regress(trees, "WEIGHT", ["DBH"]).xtx"""
ARRAYS = "X = np.c_[np.ones(9), trees['DBH']]\ny = trees[chosen].to_numpy()"
SOLVE = "np.linalg.solve(X.T @ X, X.T @ y)"


def origin(*cells):
    trace = Trace()
    trace.follow(SET_UP, is_set_up=True)
    for cell in (ARRAYS, *cells):
        trace.follow(cell)
    return trace["b"]


@pytest.mark.parametrize(
    ("code", "barred"),
    [
        ("b = ols.fit(X, y).b", "ols.fit"),
        ("fit = ols.regress(trees, 'WEIGHT', ['DBH'])\nc = fit.b * 1\nb = list(c)", "ols.regress"),
        ("from ols_widgets import fit as f\nb = f(X, y).b", "f"),
        ("from ols_widgets import *\nb = fit(X, y).b", "fit"),
        ("import ols_widgets.core.fit as m\nb = m.fit(X, y).b", "m.fit"),
        ("o = ols\nb = o.fit(X, y).b", "o.fit"),
        ("b = getattr(ols, 'f' + 'it')(X, y).b", "ols"),
        ("b = __import__('ols_widgets').fit(X, y).b", "__import__"),
        ("b = ols.SumOfSquares(trees).fit.b", "ols.SumOfSquares"),
        ("b = ps.key(None)['b']", "ps.key"),
        ("p = ps\nb = p.key(None)['b']", "p.key"),
        ("b = trees[_x]", "_x"),
        ("import statsmodels.api as sm\nb = sm.OLS(y, X).fit().params", "sm.OLS"),
        ("from statsmodels.api import *\nb = OLS(y, X).fit().params", "OLS"),
        ("from sklearn.linear_model import Ridge\nm = Ridge()\nm.fit(X, y)\nb = m.coef_", "Ridge"),
        ("from scipy import stats\nb = stats.linregress(X[:, 1], y)[:2]", "stats.linregress"),
        ("import statistics as s\nb = s.linear_regression(X, y)", "s.linear_regression"),
        (
            "def b(X, y):\n    return helper(X, y)\ndef helper(X, y):\n    return ols.fit(X, y)",
            "ols.fit",
        ),
        ("def f(X, y, g=ols.fit):\n    return g(X, y).b\nb = f(X, y)", "ols.fit"),
        ("def go():\n    global b\n    b = ols.fit(X, y).b\ngo()", "ols.fit"),
        ("b = lambda X, y: ols.fit(X, y).b", "ols.fit"),
        ("class A:\n    def f(self):\n        return ols.fit(X, y).b\nb = A().f()", "ols.fit"),
        ("b = np.zeros(2)\nb[:] = ols.fit(X, y).b", "ols.fit"),
        ("b = []\nfor v in ols.fit(X, y).b:\n    b.append(v)", "ols.fit"),
        ("b = [v for v in ols.fit(X, y).b]", "ols.fit"),
        ("trees['e'] = ols.fit(X, y).e\nb = trees['e']", "ols.fit"),
        ("trees['e'] = ols.fit(X, y).e\nb = trees.e", "ols.fit"),
        ("b = ols.fit(X, y).b\nif False:\n    b = 0", "ols.fit"),
        (f"def both(X, y):\n    return {SOLVE}, ols.fit(X, y).b\nc, b = both(X, y)", "ols.fit"),
        (f"both = {{'mine': {SOLVE}, 'theirs': ols.fit(X, y).b}}\nb = both['theirs']", "ols.fit"),
        ("both = 0, ols.fit(X, y).b\nb = both[-1]", "ols.fit"),
        ("both = 0, ols.fit(X, y).b\nb = both[::-1][0]", "ols.fit"),
        ("def f(pair):\n    return pair[1], 0\nb, c = f((0, ols.fit(X, y).b))", "ols.fit"),
        ("print(b := ols.fit(X, y).b)", "ols.fit"),
        ("%time b = ols.fit(X, y).b", "ols.fit"),
        ("ols.fit(X, y).b\nb = _", "_"),
        ("exec('b = ols.fit(X, y).b')", "exec"),
        ("globals()['b'] = ols.fit(X, y).b", "ols.fit"),
    ],
)
def test_a_library_is_seen_however_it_is_reached(code, barred):
    assert origin(code).barred == barred


@pytest.mark.parametrize(
    "code",
    [
        f"b = {SOLVE}",
        "b, *_ = np.linalg.lstsq(X, y)",
        "b = np.polyfit(trees.DBH, y, 1)[::-1]",
        "from scipy import linalg, stats\nb = linalg.solve(shown, X.T @ y) * stats.t.ppf(0.9, 7)",
        f"b = {SOLVE}\nassert np.allclose(b, ols.fit(X, y).b)",
        f"b = ols.fit(X, y).b\nb = {SOLVE}",
        f"b, check = {SOLVE}, ols.fit(X, y).b",
        f"fit = ols.fit(X, y)\ndef f(fit):\n    return fit * 2\nb = f({SOLVE})",
        f"def f(X, y):\n    b = {SOLVE}\n    print(b - ols.fit(X, y).b)\n    return b\nb = f(X, y)",
        f"def f(n):\n    return f(n - 1) if n else {SOLVE}\nb = f(2)",
        "trees['fitted'] = ols.fit(X, y).y_hat\nb = trees['DBH'] + trees[['DBH', 'WEIGHT']]",
        "trees['fitted'] = ols.fit(X, y).y_hat\nb = trees.DBH.to_numpy()",
        f"v = ols.fit(X, y).b\nb = [v for v in {SOLVE}]",
        f"%matplotlib inline\nnp.linalg?\nfor i in range(2):\n    !ls\n    b = {SOLVE}",
        "from numpy import *\nfrom ols_widgets import *\nb = linalg.solve(X.T @ X, dot(X.T, y))",
        "b = ps.data.DBH.mean()",
        f"import statsmodels.api as sm\nX = sm.add_constant(trees[['DBH']])\nb = {SOLVE}",
        f"import pandas as pd\nt = pd.DataFrame(dict(a={SOLVE}, c=ols.fit(X, y).b))\nb = t.a",
        f"both = {{'mine': {SOLVE}, 'theirs': ols.fit(X, y).b}}\nb = both['mine']",
        f"def both(X, y):\n    return {SOLVE}, ols.fit(X, y).b\nb, check = both(X, y)",
        "fit = ols.fit(X, y)\nb = np.eye(fit.n) @ y",
    ],
)
def test_work_by_hand_is_not_accused_even_if_a_library_checks_it(code):
    assert (origin(code).barred, origin(code).has_data) == ("", True)


@pytest.mark.parametrize(
    "code", ["b = [1.5, 2]", "b = np.arange(len(y)) + X.shape[1]", "b = ols.load('trees').DBH"]
)
def test_a_size_or_another_table_is_not_the_students_data(code):
    assert not origin(code).has_data


def test_code_that_would_take_for_ever_to_follow_is_cut_short():
    chain = [f"def f{i + 1}():\n    return f{i}() + f{i}()" for i in range(60)]
    assert "too involved" in origin("def f0():\n    return 1", *chain, "b = f60").barred
    assert "too involved" in origin("def f0():\n    return 1", *chain, "b = f60()").barred
    assert not origin(f"b = {[0.5] * 100_000}", f"b = {SOLVE}").barred


def test_running_the_set_up_again_frees_none_of_its_own_names():
    trace = Trace()
    for _ in range(2):
        trace.follow(SET_UP, is_set_up=True)
        trace.follow(f"{ARRAYS}\nb = trees[_x]")
        assert (trace["b"].barred, trace["y"].barred) == ("_x", "")
