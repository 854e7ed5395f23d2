"""Both paths of the solver against exact arithmetic."""

import numpy as np
import pytest

import ols_widgets as ols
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
    assert not ols.fit(X, y)._solution.swept


def test_prediction_far_from_the_origin_does_not_cancel():
    rng = np.random.default_rng(2)
    t, y = np.arange(30.0), rng.normal(size=30)
    near, far = (ols.regress({"t": t + shift, "y": y}, "y", "t") for shift in (0, 1.7e9))
    expected = near.predict({"t": [40]}, "mean")
    np.testing.assert_allclose(far.predict({"t": [1.7e9 + 40]}, "mean"), expected, rtol=1e-11)
