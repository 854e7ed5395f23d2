"""The book's identities, on seeded random models."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import ols_widgets as ols


@pytest.fixture(params=range(20))
def model(request):
    rng = np.random.default_rng(request.param)
    k = rng.integers(2, 7)
    n = k + rng.integers(1, 40)
    X = np.c_[np.ones(n), rng.normal(size=(n, k - 1)) * 3 + rng.normal(size=k - 1)]
    return ols.fit(X, X @ rng.normal(size=k) + rng.normal(size=n)), rng


def test_residuals_are_orthogonal_to_x(model):
    fit, _ = model
    assert_allclose(fit.X.T @ fit.e, 0, atol=1e-12)
    assert_allclose(fit.xtx @ fit.b, fit.xty, atol=1e-10)
    assert_allclose(fit.xtx @ fit.xtx_inv, np.eye(fit.k), atol=1e-11)


def test_h_and_m_are_projections(model):
    fit, _ = model
    for P, image in (fit.H, fit.y_hat), (fit.M, fit.e):
        assert (P == P.T).all()
        assert_allclose(P @ P, P, atol=1e-14)
        assert_allclose(P @ fit.y, image, atol=1e-12)
    assert_allclose(fit.H @ fit.M, 0, atol=1e-14)
    assert np.trace(fit.M) == pytest.approx(fit.n - fit.k)


def test_sums_of_squares_add_up(model):
    fit, _ = model
    assert fit.total_ss == pytest.approx(fit.n * fit.y.var())
    assert fit.explained_ss == pytest.approx(fit.n * fit.y_hat.var())
    assert fit.total_ss == pytest.approx(fit.explained_ss + fit.e @ fit.e)
    assert fit.r2 == pytest.approx(np.corrcoef(fit.y, fit.y_hat)[0, 1] ** 2)


def test_a_change_of_basis_changes_only_b(model):
    fit, rng = model
    A = rng.normal(size=(fit.k, fit.k))
    starred = ols.fit(fit.X @ A, fit.y)
    assert_allclose(starred.b, np.linalg.solve(A, fit.b), rtol=1e-8)
    assert_allclose(starred.H, fit.H, atol=1e-11)
    assert starred.has_constant
    assert starred.r2 == pytest.approx(fit.r2)


def test_r2_never_falls_as_columns_are_added(model):
    fit, _ = model
    r2 = [ols.fit(fit.X[:, : j + 1], fit.y).r2 for j in range(fit.k)]
    assert r2[0] == 0
    assert r2 == sorted(r2)


def test_units_change_neither_t_nor_r2(model):
    fit, rng = model
    rescaled = ols.fit(fit.X * 10.0 ** rng.integers(-100, 100, fit.k), fit.y * 1e170)
    assert_allclose(rescaled.t, fit.t, rtol=1e-9)
    assert rescaled.r2 == pytest.approx(fit.r2)


def test_cross_products_give_the_same_fit(model):
    fit, _ = model
    X, y = fit.X, fit.y
    again = ols.from_cross_products(X.T @ X, X.T @ y, y @ y, fit.n)
    for name in ("b", "se", "r2", "r2_adjusted", "r2_uncentered", "explained_ss", "cov"):
        assert_allclose(getattr(again, name), getattr(fit, name), rtol=1e-7)
