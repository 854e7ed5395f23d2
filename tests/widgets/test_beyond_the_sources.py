"""What Restrictions, PartialOut and Collinearity say and draw, in random states."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import ols_widgets as ols
from ols_widgets.lessons.simulation import replicate


def mark(widget, key):
    return next(m for panel in widget.scene.panels for m in panel.marks if m.key == key)


def figures(pattern, widget):
    return [float(found) for found in re.search(pattern, widget.scene.message).groups()]


def users_data(seed):
    """A dummy first, and odd units."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(40, 3)) + rng.normal(size=(40, 1))
    X[:, 0] = X[:, 0] > 0
    y = X @ [0.5, 0.3, 0] + rng.normal(size=40)
    data = pd.DataFrame(X * [1, 1e-4, 1e3], columns=[*"abc"]).assign(y=y)
    return data, sm.add_constant(data[[*"abc"]].to_numpy()), rng


@pytest.mark.parametrize("seed", range(12))
def test_restrictions(seed):
    data, X, rng = users_data(seed)
    widget, share = ols.Restrictions(data, "y ~ a + b + c"), rng.integers(0, 150) / 100
    held = np.sort(rng.choice([1, 2, 3], rng.integers(1, 4), replace=False))
    widget.set({name: j in held for j, name in enumerate("abc", 1)} | {"share": share})
    free = sm.OLS(data["y"].to_numpy(), X).fit()
    claimed = share * free.params[held]
    small = sm.OLS(data["y"] - X[:, held] @ claimed, np.delete(X, held, axis=1)).fit()
    expected = free.f_test((np.eye(4)[held], claimed))

    rise, q, least, df, F = figures(r"\((\S+) / (\d)\) / \((\S+) / (\d+)\) = (\S+) ", widget)
    assert [rise, least] == pytest.approx([small.ssr - free.ssr, free.ssr], rel=1e-4)
    assert [rise / q / (least / df), F] == pytest.approx([expected.fvalue] * 2, rel=6e-3)
    assert ("not rejected" in widget.scene.message) == (expected.pvalue > 0.05)
    restricted = np.array([row[2] for row in widget.scene.tables[0].rows[:4]], float)
    assert_allclose(np.delete(restricted, held), small.params, rtol=1e-3)
    long_side = mark(widget, "restricted e")
    assert np.ptp(long_side.x) ** 2 + 1 == pytest.approx(small.ssr / free.ssr)
    curve = mark(widget, "density")
    assert_allclose(curve.y, stats.f.pdf(curve.x, q, df))


@pytest.mark.parametrize("seed", range(6))
def test_partial_out(seed):
    data, X, _ = users_data(seed)
    widget, j, y = ols.PartialOut(data, "y ~ a + b + c"), 1 + seed % 3, data["y"].to_numpy()
    whole, x = sm.OLS(y, X).fit(), X[:, j]
    of_x, of_y = (sm.OLS(v, np.delete(X, j, axis=1)).fit() for v in (x, y))
    for step, forget, across, up in [
        (1, True, x, y),
        (3, True, of_x.resid, y),
        (4, False, of_x.resid, of_y.resid),
        (4, True, x, of_y.resid),
    ]:
        widget.set({"x": j, "step": step, "forget": forget})
        points = mark(widget, "observations")
        assert_allclose([points.x, points.y], [across - across.mean(), up - up.mean()], atol=1e-9)
        (slope,) = figures(r"slope\D*?(-?\d[\d.e+-]*\d|\d)", widget)
        assert slope == pytest.approx(np.polyfit(across, up, 1)[0], rel=6e-3)
    (share,) = figures(r"That is (\S+)%", widget)
    assert [share / 100, slope / whole.params[j]] == pytest.approx(
        [1 - of_x.rsquared] * 2, abs=6e-3
    )


@pytest.mark.parametrize(("correlation", "n"), [(0.3, 25), (0.9, 50), (0.98, 400)])
def test_collinearity(correlation, n):
    widget = ols.Collinearity()
    widget.set({"n": n})
    before = mark(widget, "ŷ")
    widget.set({"correlation": correlation})
    V = np.linalg.inv(n * np.array([[1, correlation], [correlation, 1]]))
    stated = figures(r"VIF is (\S+)\. .* is (\S+) for each .* and (\S+) for their sum", widget)
    assert stated == pytest.approx([n * V[0, 0], V[0, 0] ** 0.5, V.sum() ** 0.5], rel=0.05)
    arrows = np.array([[mark(widget, key).x[1], mark(widget, key).y[1]] for key in ("x₁", "x₂")])
    assert arrows[0] @ arrows[1] == pytest.approx(correlation)
    b = mark(widget, "b")
    assert_allclose(arrows.T @ [b.x, b.y], [before.x, before.y], atol=1e-12)
    widget.reset()
    widget.receive({"values": {"the tip of x₂": arrows[1, 1]}})
    assert widget.values["correlation"] == correlation


def test_simulated_robust_variances_are_whites(wages):
    noise = np.random.default_rng(0).normal(size=(wages.n, 3))
    expected = [sm.OLS(e, wages.X).fit().HC1_se ** 2 for e in noise.T]
    assert_allclose(replicate(wages, noise, is_robust=True).variances.T, expected)
