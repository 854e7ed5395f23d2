"""Input that other tools get wrong, most of them silently."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import ols_widgets as ols

ONES, X4, Y4 = np.ones(4), np.array([1.0, 2, 3, 4]), np.array([10.0, 11, 10, 11])
LINE = np.c_[ONES, X4]
MALE, FEMALE = np.array([1, 1, 0, 0]), np.array([0, 0, 1, 1])


@pytest.mark.parametrize(
    "columns, words",
    [
        ({"MALE": MALE, "FEMALE": FEMALE}, r"MALE \+ FEMALE equals the constant.*FEMALE\.$"),
        ({"a": X4, "b": X4}, "b equals a, .*Leave one"),
        ({"a": X4, "b": X4 * 1e-30}, "b equals 1e-30 × a"),
        ({"a": 7 * ONES}, "a is 7 in every row.*Leave a out"),
        ({"a": 0 * ONES}, "a is zero in every row"),
        ({"a": X4, "b": X4**2, "c": 0.1 * X4 - 0.3 * X4**2}, "c equals 0.1 × a − 0.3 × b"),
        ({"C": X4, "F": 32 + 1.8 * X4}, "F − 1.8 × C equals 32 × the constant"),
    ],
)
def test_collinearity_is_stated_by_name(columns, words):
    with pytest.raises(ols.CollinearityError, match=words):
        ols.regress(columns | {"y": Y4}, "y", list(columns))


@pytest.mark.parametrize("n, levels", [(900, 300), (30_000, 12)])
def test_a_dummy_trap_is_named_in_a_few_lines(n, levels):
    X, y = np.c_[np.ones(n), np.eye(levels)[np.arange(n) % levels]], np.sin(np.arange(n))
    relation = f"x2 + x3 + x4 + … ({levels - 4} more) + x{levels + 1} equals the constant (x1), so"
    for make in lambda: ols.fit(X, y), lambda: ols.from_cross_products(X.T @ X, X.T @ y, y @ y, n):
        with pytest.raises(ols.CollinearityError) as caught:
            make()
        assert str(caught.value).startswith(relation)
        assert str(caught.value).endswith(f"for instance x{levels + 1}.")
    assert ols.fit(X[:, :-1], y).k == levels


def test_a_relation_names_only_its_own_columns():
    rng = np.random.default_rng(0)
    year, firm = rng.integers(1990, 2020, 5000), np.arange(5000) % 40
    X = np.c_[year**0, year, year**2, np.eye(40)[firm, 1:], np.isin(firm, [1, 2])]
    with pytest.raises(ols.CollinearityError, match=r"^x43 equals x4 \+ x5, so"):
        ols.fit(X, rng.normal(size=5000))


@pytest.mark.parametrize(
    "X, y, words",
    [
        (np.ones((2, 3)), [1, 2], "n = 2 rows for k = 3"),
        (LINE, [1, 2, 3], "4 rows but y has 3"),
        (np.empty((0, 2)), [], "no rows"),
        (np.empty((4, 0)), Y4, "0 columns"),
        (np.zeros((1001, 1001)), np.zeros(1001), "at most 1000"),
        (np.c_[ONES, [1, 2, np.nan, 4]], Y4, r"Column 1 of X \(x2\) is nan in row 2"),
        (LINE, [1, np.inf, 3, 4], "y is inf in row 1"),
        (LINE, [1, None, 3, 4], "y is nan in row 1"),
        (LINE, np.ma.array(Y4, mask=[0, 0, 0, 1]), "y is nan in row 3"),
        (LINE, LINE, r"shape is \(4, 2\)"),
        (LINE, list("abcd"), "array of numbers"),
        (LINE * 1j, Y4, "real numbers"),
        ([[1, 2], [1]], [1, 2], "rectangular"),
        (pd.DataFrame(LINE), pd.Series(Y4)[::-1], "different row labels"),
    ],
)
def test_bad_arrays_are_named(X, y, words):
    with pytest.raises(ols.DataError, match=words):
        ols.fit(X, y)


def test_as_many_rows_as_coefficients():
    fit = ols.fit([[1, 1], [1, 3]], [2, 8])
    assert_array_equal(fit.b, [-1, 3])
    assert np.isnan([fit.s, fit.r2_adjusted, *fit.se, *fit.t, *fit.p, *fit.cov.ravel()]).all()
    assert fit.confidence_intervals().isna().all(axis=None)
    assert fit.influence().drop(columns="leverage").isna().all(axis=None)
    for shown in (fit, ols.book_output(fit), ols.sas_output(fit)):
        assert "no degrees of freedom" in repr(shown)


def test_huge_units():
    fit = ols.fit(np.c_[ONES, (X4 + 1) * 1e14], [4, 3, 2, 1])
    assert_array_equal(fit.b, [6, -1e-14])


@pytest.mark.parametrize("y", [[0.1] * 4, [0.0] * 4, [0.3, 0.1 + 0.2, 0.3, 0.3]])
def test_constant_y(y):
    fit = ols.fit(LINE, y)
    assert fit.b.tolist() == [pytest.approx(y[0]), 0]
    assert fit.total_ss == fit.explained_ss == fit.residual_ss == 0
    assert np.isnan([fit.r2, fit.r2_adjusted, *fit.p]).all()
    assert "y is constant" in repr(fit)


def test_perfect_fit():
    x = np.random.default_rng(0).normal(size=(30, 2))
    fit = ols.fit(np.c_[np.ones(30), x], 0.7 + 0.3 * x[:, 0])
    assert fit.b.tolist() == [pytest.approx(0.7), pytest.approx(0.3), 0]
    assert (fit.r2, fit.s, fit.e.any(), fit.se.any()) == (1, 0, False, False)
    assert np.isnan([*fit.t, *fit.p, fit.anova().F["Model"], *fit.influence().rstudent]).all()
    assert "perfect" in fit._repr_html_()


def test_variation_on_a_huge_mean_is_not_taken_for_round_off():
    assert ols.fit(LINE, 1e14 + Y4).r2 == pytest.approx(0.2)


def test_no_relation_gives_exact_zeros():
    fit = ols.fit(LINE, [0.1, 0.7, 0.7, 0.1])
    assert (fit.b[1], fit.r2, fit.p[1]) == (0, 0, 1)


@pytest.mark.parametrize("alone", [[0, 0, 0, 0, 0, 1], [3, 3, 3, 3, 3, 7]])
def test_leverage_one(alone):
    fit = ols.fit(np.c_[np.ones(6), np.sqrt(np.arange(6)), alone], np.sin(np.arange(6)))
    row = fit.influence().iloc[5]
    assert (row.leverage, fit.e[5], fit.M[5].any()) == (1, 0, False)
    assert row.iloc[1:].isna().all()
    assert "hat diagonal 1" in repr(ols.sas_output(fit))


def test_influence_of_a_row_that_holds_nearly_all_the_error():
    x = np.arange(8.0)
    y = x + 1e-7 * np.sin(x) + 50 * (x == 3)
    fit, rest = ols.fit(np.c_[x**0, x], y), ols.fit(np.c_[x**0, x][x != 3], y[x != 3])
    expected = fit.e[3] / (rest.s * np.sqrt(1 - fit.leverage[3]))
    assert fit.influence().rstudent[3] == pytest.approx(expected, rel=1e-10)


def test_a_full_set_of_dummies_is_a_constant():
    y = [1, 2, 4, 7]
    fit = ols.fit(np.c_[MALE, FEMALE], y)
    assert fit.has_constant
    assert (fit.r2, fit.anova().df.tolist()) == (pytest.approx(16 / 21), [1, 2, 3])
    assert ols.fit(np.c_[MALE, FEMALE], [1, 1, 4, 4]).has_constant


def test_no_constant_shows_both_definitions():
    fit = ols.fit(X4, Y4)
    assert (round(fit.r2, 1), round(fit.r2_uncentered, 3)) == (62.4, 0.847)
    for shown in (fit, ols.book_output(fit), ols.sas_output(fit)):
        assert all(part in repr(shown) for part in ("(book)", "(uncentred)", "62.4", "0.847"))


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int64, np.float32, object])
def test_types_and_shapes_give_the_float_result(dtype):
    X, y = np.c_[ONES, 30 * X4], 11 * Y4
    assert_array_equal(ols.fit(X.astype(dtype), y.astype(dtype)[:, None]).se, ols.fit(X, y).se)
    assert_allclose(ols.fit(np.c_[ONES, MALE] > 0, Y4 > 10.5).b, [0.5, 0])


def test_h_is_refused_when_too_large():
    fit = ols.fit(np.ones(200_000), np.arange(200_000))
    for name in "HM":
        with pytest.raises(ols.DataError, match=r"320\.0 GB.*leverage"):
            getattr(fit, name)
    assert_allclose(fit.leverage, 1 / 200_000)


def test_a_fit_owns_its_data_and_cannot_change():
    X = LINE.copy()
    fit = ols.fit(X, Y4)
    X[:] = 0
    assert_array_equal(fit.X, LINE)
    with pytest.raises(AttributeError):
        fit.b = None
    for name in ("X", "y", "b", "e", "H", "xtx"):
        assert not getattr(fit, name).flags.writeable
    assert_allclose(pickle.loads(pickle.dumps(fit)).b, [10, 0.2])


@pytest.mark.parametrize(
    "ask, words",
    [
        (lambda fit: fit.confidence_intervals(95), "such as 0.95"),
        (lambda fit: fit.combination([1, 2, 3]), "each of the 2 columns"),
        (lambda fit: fit.combination({"z": 1}), "'z' is not among"),
        (lambda fit: fit.predict([[1, 2, 3]]), "needs 2 values"),
        (lambda fit: fit.predict([1, 2], "both"), "interval must be"),
        (lambda fit: ols.from_cross_products(fit.xtx, fit.xty, fit.yty, 4).e, "cross products"),
        (lambda fit: ols.from_cross_products(fit.xtx, fit.xty, 400, 4), "negative"),
        (lambda fit: ols.from_cross_products([[4, 10], [11, 30]], fit.xty, 442, 4), "symmetric"),
        (lambda fit: ols.from_cross_products([[4, 10], [10, 3]], fit.xty, 442, 4), "definite"),
        (lambda fit: ols.from_cross_products([[4, 8], [8, 16]], [1, 2], 9, 4), "x2 is 2 in every"),
        (lambda fit: ols.from_cross_products(np.eye(4), np.eye(2), 9, 4), "one column"),
        (lambda fit: ols.load("bank"), "bank_wages, engel, grunfeld, longley, penguins"),
    ],
)
def test_bad_requests_are_named(ask, words):
    with pytest.raises(ols.DataError, match=words):
        ask(ols.fit(LINE, Y4))


def test_fitting_loads_nothing_heavier_than_numpy():
    code = "import sys, ols_widgets as o; o.fit([1, 2, 3], [1, 3, 2]).se; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "scipy", "matplotlib", "ipywidgets"} & set(loaded)
