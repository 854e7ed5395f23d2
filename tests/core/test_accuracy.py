"""Both paths of the solver against exact arithmetic."""

import numpy as np
import pytest

import ols_widgets as ols
from benchmarks.cliffs import DESIGNS, draw
from benchmarks.fitting import firm_data
from ols_widgets.core.solver import from_rows
from scripts.exact import NIST, NIST_SETS, digits, exact_fit, nist


def assert_exact(X, y, least=13.5):
    fit, truth = ols.fit(X, y), exact_fit(X, y)
    for name in ("b", "se", "s"):
        assert digits(getattr(fit, name), getattr(truth, name)) >= least, name
    assert digits(fit.r2, truth.r2) >= 11
    assert np.abs(fit.e - truth.e).max() <= 1e-11 * np.abs(truth.e).max()
    assert digits(fit.leverage, truth.leverage) >= 11
    return fit


@pytest.mark.skipif(not NIST.is_dir(), reason="NIST's data sets are not beside the checkout")
@pytest.mark.parametrize("name", NIST_SETS)
def test_nist_within_a_digit_of_the_ceiling(name):
    X, y, certified = nist(name)
    fit, ceiling = ols.fit(X, y), exact_fit(X, y)
    for part in ("b", "se", "s"):
        ours, best, truth = (getattr(source, part) for source in (fit, ceiling, certified))
        assert digits(ours, truth) >= digits(best, truth) - 1, part
    if certified.s:
        assert_exact(X, y)


def awkward(kind, rng, n=40):
    x = rng.normal(size=(n, 3))
    noise = rng.normal(size=n)
    match kind:
        case "large means":
            x += [1e6, -3e9, 1990]
        case "correlated":
            x = x[:, :1] + x * 10.0 ** -rng.uniform(1, 7)
        case "correlated with large means":
            x = x[:, :1] + x * 10.0 ** -rng.uniform(1, 4) + 1e5
        case "polynomial":
            x = rng.uniform(-9, -3, size=(n, 1)) ** np.arange(1, 9)
        case "mixed units":
            x *= [1e-12, 1, 1e15]
        case "outlier":
            x[0] *= 1e7
        case "small noise":
            noise *= 10.0 ** -rng.uniform(2, 10)
        case "large noise":
            noise *= 1e9
    X = np.c_[np.ones(n), x]
    return X, X @ (rng.normal(size=X.shape[1]) / np.append(1, x.std(axis=0))) + noise


KINDS = ["plain", "large means", "correlated", "correlated with large means", "polynomial"]
KINDS += ["mixed units", "outlier", "small noise", "large noise"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(4))
def test_awkward_data_keep_their_digits(kind, seed):
    assert_exact(*awkward(kind, np.random.default_rng(seed)))


@pytest.mark.parametrize("gap", [1, 1e-7])
def test_many_blocks_add_up_without_loss(gap):
    rng = np.random.default_rng(1)
    x = rng.uniform(1, 2, size=4500)
    assert_exact(np.c_[x, x + gap * rng.normal(size=4500)], x + rng.normal(size=4500))


@pytest.mark.parametrize("n, k", [(47, 2), (474, 8), (1000, 50), (30_000, 10)])
@pytest.mark.parametrize("kind", ["zero β", "dummies", "correlated", "large means", "Fortran"])
def test_ordinary_data_take_the_usual_path(n, k, kind):
    rng = np.random.default_rng(n)
    x = rng.normal(size=(n, k - 1))
    x = {"dummies": x > 0, "correlated": x[:, :1] + x / 20, "large means": x + 1e7}.get(kind, x)
    X = np.asarray(np.c_[np.ones(n), x], order="F" if kind == "Fortran" else "C")
    y = rng.normal(size=n) + (kind != "zero β") * x.sum(axis=1)
    assert not ols.fit(X, y)._problem.took_hard_path


@pytest.mark.parametrize("seed", range(6 * len(DESIGNS)))
def test_realistic_models_against_fractions(seed):
    design, outcome, X, y = draw(seed, most_rows=40, most_columns=9)
    if design == "dummy trap" or np.linalg.matrix_rank(X / np.abs(X).max(axis=0)) < X.shape[1]:
        with pytest.raises(ols.CollinearityError):
            ols.fit(X, y)
    elif outcome == "perfect":
        fit = ols.fit(X, y)
        assert fit.s == 0
        assert np.abs(fit.predict(X) - y).max() <= 1e-13 * np.abs(X).max(axis=0) @ np.abs(fit.b)
    else:
        assert ((assert_exact(X, y).b == 0) == (exact_fit(X, y).b == 0)).all()


@pytest.mark.parametrize("power", range(2, 14))
def test_columns_far_from_zero_keep_their_digits(power):
    rng = np.random.default_rng(power)
    x = rng.normal(size=(30, 2))
    X = np.c_[x[:, 0] + 10.0**power, np.ones(30), x.sum(axis=1) - 3 * 10.0 ** (power - 2)]
    y = X[:, 0] + rng.normal(size=30)
    fit, truth = ols.fit(X, y), exact_fit(X, y)
    assert min(digits(fit.b, truth.b), digits(fit.se, truth.se)) >= 13


def test_weakness_that_no_single_residual_shows():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 10)) @ (np.eye(10) - 9 * np.eye(10, k=1))
    assert assert_exact(X, rng.normal(size=30))._problem.took_hard_path


@pytest.mark.parametrize("outcome", ["0/1", "count"])
@pytest.mark.parametrize("firms", [10, 300])
def test_equal_group_means_give_exact_zeros_without_extra_work(firms, outcome, monkeypatch):
    monkeypatch.setattr(from_rows, "refine", None)
    X, y = firm_data(firms, 5, outcome)
    y[1::firms] = y[::firms]
    totals = y.reshape(5, firms).sum(axis=0)
    expected = np.append(totals[0], totals[1:] - totals[0]) / 5
    fit = ols.fit(X, y)
    np.testing.assert_allclose(fit.b, expected, rtol=1e-14, atol=0)
    np.testing.assert_allclose(fit.predict(X[:firms]), totals / 5, rtol=1e-14, atol=0)


@pytest.mark.parametrize("level", [1, 3], ids=["usual path", "hard path"])
@pytest.mark.parametrize("origin", [2e3, 1.7e9, 1e12])
def test_no_trend_in_time_stamps_leaves_the_mean(level, origin):
    half = np.random.default_rng(0).normal(size=5)
    X, y = np.c_[np.full(10, level), origin + np.arange(10)], np.r_[half, half[::-1]]
    fit = ols.fit(X, y)
    assert fit.b.tolist() == [pytest.approx(half.mean() / level, rel=1e-14), 0]
    np.testing.assert_allclose(fit.e, y - half.mean(), atol=1e-15)


def test_a_tiny_coefficient_is_not_taken_for_zero():
    X, y = np.c_[np.ones(4), [0, 0, 1, 1]], np.array([1, 3, 1, 3 + 2.0**-50])
    assert ols.fit(X, y).b.tolist() == [2, pytest.approx(2.0**-51, rel=1e-12, abs=0)]


def test_true_zeros_in_the_inverse():
    firm, year = np.divmod(np.arange(21), 3)
    fit = ols.fit(np.c_[np.ones(21), np.eye(7)[firm, 1:], np.eye(3)[year, 1:]], np.sin(firm + year))
    assert not fit.xtx_inv[1:7, 7:].any()


@pytest.mark.parametrize("n, k", [(20, 3), (300, 60), (5000, 4)])
def test_a_perfect_fit_needs_no_refining(n, k, monkeypatch):
    monkeypatch.setattr(from_rows, "refine", None)
    rng = np.random.default_rng(n)
    X, b = np.c_[np.ones(n), rng.integers(-99, 99, (n, k - 1))], np.arange(k) % 3
    fit = ols.fit(X, X @ b)
    assert (fit.b.tolist(), fit.s) == (b.tolist(), 0)


def test_prediction_far_from_the_origin_does_not_cancel():
    rng = np.random.default_rng(2)
    t, y = np.arange(30.0), rng.normal(size=30)
    near, far = (ols.regress({"t": t + shift, "y": y}, "y", "t") for shift in (0, 1.7e9))
    expected = near.predict({"t": [40]}, "mean")
    np.testing.assert_allclose(far.predict({"t": [1.7e9 + 40]}, "mean"), expected, rtol=1e-11)


def test_the_two_halves_of_a_large_fit_add_up_exactly():
    rng = np.random.default_rng(0)
    x, y = rng.integers(0, 2**24, (2, 101_001))
    n, sx, sy = len(x), sum(x.tolist()), sum(y.tolist())
    sxx, sxy = (sum(map(int.__mul__, x.tolist(), other.tolist())) for other in (x, y))
    slope = (n * sxy - sx * sy) / (n * sxx - sx * sx)
    assert ols.fit(np.c_[np.ones(n), x], y).b[1] == pytest.approx(slope, rel=1e-14)


def test_many_columns_far_from_zero_keep_their_digits():
    rng = np.random.default_rng(3)
    x = rng.integers(-999, 999, (25, 16)) + rng.choice([0, 1e6, -1e9], 16)
    assert not assert_exact(
        np.insert(x, 5, 1, axis=1), x[:, 0] + rng.normal(size=25)
    )._problem.took_hard_path


def test_a_regressor_among_many_dummies_keeps_its_digits():
    """Its slope is that of the deviations from the firms' means, in whole numbers."""
    rng = np.random.default_rng(4)
    x, y = rng.integers(2**30, 2**30 + 2**27, (2, 4, 150))
    within_x, within_y = ((4 * v - v.sum(axis=0)).ravel().tolist() for v in (x, y))
    sxx, sxy = (sum(map(int.__mul__, within_x, other)) for other in (within_x, within_y))
    fit = ols.fit(np.c_[firm_data(150, 4, "0/1")[0], x.ravel()], y.ravel())
    assert digits([fit.b[-1], fit.xtx_inv[-1, -1]], [sxy / sxx, 16 / sxx]) >= 14.5
