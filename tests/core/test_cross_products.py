"""Fits from cross products: the constant, and the digits that rounded input supports."""

import math
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import ols_widgets as ols
from scripts.exact import digits, exact_fit

SIGNS, ONES, LEVELS = np.array([1, 1, -1, -1]), np.ones(4), np.array([10, 11, 12, 13])


def from_sums(X, y, written="{!r}", **options):
    copy = np.vectorize(lambda value: float(written.format(float(value))))
    return ols.from_cross_products(copy(X.T @ X), copy(X.T @ y), copy(y @ y), len(y), **options)


@pytest.mark.parametrize("X, ones", [(np.c_[SIGNS, ONES], "x2"), (np.c_[ONES, SIGNS], "x1")])
def test_a_column_of_signs_is_not_the_constant(X, ones):
    fit = from_sums(X, LEVELS)
    assert fit.r2 == pytest.approx(0.8)
    assert fit.notes[0].startswith(f"{ones} is taken to be the column of ones")


def test_the_constant_is_left_open_until_it_is_named():
    X, y = np.c_[SIGNS, ONES], LEVELS - 11
    open_fit = from_sums(X, y)
    assert math.isnan(open_fit.r2)
    assert "'x1' and 'x2' each have a sum of squares of n" in open_fit.notes[0]
    for fit in from_sums(X, y, constant="x2"), from_sums(X, y, names=["sign", "Intercept"]):
        assert (fit.r2, fit.notes) == (pytest.approx(0.8), ())


def test_a_lone_column_of_signs_can_be_disowned():
    assert "constant=False" in from_sums(SIGNS[:, None], LEVELS).notes[0]
    assert not from_sums(SIGNS[:, None], LEVELS, constant=False).has_constant


@pytest.mark.parametrize("seed", range(20))
def test_r2_is_right_or_unknown_among_signs_and_standardised_columns(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=30)
    X = np.c_[np.ones(30), rng.choice([-1, 1], 30), (x - x.mean()) / x.std(), x > 0]
    X = X[:, rng.permutation(3 + seed % 2)]
    y = rng.choice([0, 20]) + X @ rng.uniform(-1, 1, X.shape[1]) + rng.normal(size=30)
    r2 = from_sums(X, y).r2
    assert math.isnan(r2) or r2 == pytest.approx(exact_fit(X, y).r2)


@pytest.mark.parametrize("constant, words", [("z", "name of a column"), ("x2", "is not n = 4")])
def test_a_wrong_constant_is_refused(constant, words):
    with pytest.raises(ols.DataError, match=words):
        from_sums(np.c_[ONES, LEVELS], SIGNS, constant=constant)


def test_a_constant_by_name_must_agree_with_n():
    sums = [[4, 46], [46, 534]], [0, -4], 4
    with pytest.raises(ols.DataError, match=r"Const is named like .* is 4 and n is 40"):
        ols.from_cross_products(*sums, 40, ["Const", "x"])
    assert not ols.from_cross_products(*sums, 40, ["Const", "x"], constant=False).has_constant
    assert ols.from_cross_products(*sums, 4, ["Const", "x"]).r2 == pytest.approx(0.8)


def longley():
    data = ols.load("longley").to_numpy(float)
    return np.c_[np.ones(16), data[:, 1:]], data[:, 0]


def test_longley_to_eight_digits_supports_no_coefficient():
    note = from_sums(*longley(), "{:.8g}", constant="x1").notes[0]
    assert re.search(r"rounded to 8 significant digits.*none in .*b\(x2\)", note)
    assert not from_sums(*longley(), constant="x1").notes  # with more digits, as it advises


def claimed_digits(fit, name):
    """What the notes leave a reader to believe."""
    counts = re.findall(r"(none|\d) in ([^;.]*)", " ".join(fit.notes))
    stated = [count for count, names in counts if name in names.split(", ") or "more" in names]
    return int(stated[0].replace("none", "0")) if stated else 5


@pytest.mark.parametrize("written", ["{:.5g}", "{:.8g}", "{:.11g}", "{:.0f}", "{:.3f}", "{!r}"])
@pytest.mark.parametrize("seed", range(10))
def test_the_digits_that_are_claimed_are_right(written, seed):
    rng = np.random.default_rng(seed)
    X = np.c_[np.ones(40), rng.normal(size=(40, 2)) * 5 + 10 ** rng.uniform(1, 2.5, 2)]
    y = X @ rng.normal(size=3) + 10 ** rng.uniform(0, 3) + 5 * rng.normal(size=40)
    fit, truth = from_sums(X, y, written, constant="x1"), exact_fit(X, y)
    results = [(f"b(x{j + 1})", fit.b[j], truth.b[j]) for j in range(3)] + [("s", fit.s, truth.s)]
    results += [("the standard errors", *pair) for pair in zip(fit.se, truth.se, strict=True)]
    for name, found, true in results:
        if not math.isnan(found) and (count := claimed_digits(fit, name)):
            assert abs(found - true) <= 10.0 ** (math.floor(math.log10(abs(found))) + 1 - count)


def test_noise_on_a_huge_mean_is_not_called_a_perfect_fit():
    x, noise = np.random.default_rng(0).normal(size=(2, 50))
    X, y = np.c_[np.ones(50), x], 1e8 + x + noise
    fit, truth = from_sums(X, y, constant="x1"), exact_fit(X, y)
    assert_allclose(fit.b, truth.b, rtol=1e-6)
    assert np.isnan([fit.s, fit.r2, *fit.se]).all()
    for shown in map(repr, (fit, ols.book_output(fit), ols.sas_output(fit))):
        assert "e'e is lost in the rounding" in shown
        assert "perfect" not in shown and "y is constant" not in shown
    assert from_sums(X, y - y.mean()).s == pytest.approx(truth.s)  # as it advises


def test_a_perfect_fit_and_a_constant_y_are_still_seen():
    X = np.c_[ONES, LEVELS / 7]
    assert from_sums(X, X @ [0.3, 2]).s == 0
    level = from_sums(np.c_[ONES, LEVELS], 3 * ONES)
    assert (level.b.tolist(), level.s, level.total_ss) == ([3, 0], 0, 0)


@pytest.mark.parametrize("seed", range(6))
def test_exact_cross_products_give_the_exact_fit(seed):
    rng = np.random.default_rng(seed)
    X, y = 1.0 * rng.integers(10, 31, (30, 1)) ** np.arange(5), rng.integers(0, 100, 30)
    fit, truth = from_sums(X, y), exact_fit(X, y)
    assert min(digits(fit.b, truth.b), digits(fit.se, truth.se)) >= 14


def test_float32_cross_products_are_judged_as_such():
    a, b, y = np.random.default_rng(3).normal(10, 1, (3, 50)).astype(np.float32)
    X = np.c_[a, b, a + b]
    with pytest.raises(ols.CollinearityError):
        ols.from_cross_products(X.T @ X, X.T @ y, y @ y, 50)
    fit = ols.from_cross_products(X[:, :2].T @ X[:, :2], X[:, :2].T @ y, y @ y, 50)
    assert "fewer digits than are shown" in fit.notes[0]
