"""Each sentence's figures, in random states on users' frames, against statsmodels and NumPy."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import ols_widgets as ols

N = 60
NUMBER = r"(-?\d+\.?\d*(?:e[-+]?\d+)?)"
pytestmark = pytest.mark.parametrize("seed", range(3))


class Study:
    """A frame, with its X and y and a source of random moves."""

    def __init__(self, kind, seed):
        self.rng = rng = np.random.default_rng([len(kind), seed])
        X = rng.normal(3, 1, (N, 12 if kind == "12 regressors" else 3)) + rng.normal(size=(N, 1))
        if kind == "a dummy first":
            X[:, 0] = np.arange(N) % 2
        y = X.sum(axis=1) + rng.normal(size=N)
        if kind == "tiny units":
            X, y = X * [1e-6, 1e4, 1], y * 1e-5
        long = " is the household's spending in the past year" * (kind == "long names")
        self.names = [letter + long for letter in "abcdefghijkl"[: X.shape[1]]]
        self.data = pd.DataFrame(X, columns=self.names).assign(y=y)
        self.X, self.y = sm.add_constant(X), y
        self.fit = sm.OLS(y, self.X).fit()

    def moved(self, name, *sliders):
        widget = getattr(ols, name)(self.data, "y", self.names)
        for key in sliders:
            ends = widget.controls[key].min, widget.controls[key].max
            widget.receive({"values": {key: self.rng.uniform(*ends)}})
        return widget


@pytest.fixture(params=["a dummy first", "12 regressors", "tiny units", "long names"])
def study(request, seed):
    return Study(request.param, seed)


def assert_says(widget, pattern, *expected):
    """Each # in the pattern is a figure, which must be right to the last digit shown."""
    found = re.search(pattern.replace("#", NUMBER), widget.scene.message)
    assert found, widget.scene.message
    for shown, true in zip(found.groups(), expected, strict=True):
        digits, _, power = shown.rstrip(".").partition("e")
        place = 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
        assert abs(float(shown) - true) <= 0.501 * place, widget.scene.message


def test_leverage(study):
    widget = study.moved("Leverage", "row", "x", "y")
    i, X, y = widget.values["row"], study.X.copy(), study.y.copy()
    X[i, 1], y[i] = widget.values["x"], widget.values["y"]
    within, without = sm.OLS(y, X).fit(), sm.OLS(np.delete(y, i), np.delete(X, i, axis=0)).fit()
    h = within.get_influence().hat_matrix_diag[i]
    assert_says(widget, "hᵢ = #.* from # to #", h, without.params[1], within.params[1])


def test_select_variables(study):
    widget, j = study.moved("SelectVariables"), study.rng.integers(1, len(study.names) + 1)
    on = study.rng.random(len(study.names)) < 0.6
    widget.set(dict(zip(study.names, on.tolist(), strict=True)) | {"plot": int(j)})
    held = [0, *np.flatnonzero(on) + 1]
    added = sm.OLS(study.y, study.X[:, [j, *(m for m in held if m != j)]]).fit()
    r2 = sm.OLS(study.y, study.X[:, held]).fit().rsquared
    assert_says(widget, "coefficient of # .*R² is #", added.params[0], r2)


def test_covariance(study):
    widget, X = study.moved("Covariance", "centre", "x"), study.X.copy()
    X[:, 1:] -= widget.values["centre"] * X[:, 1:].mean(axis=0)
    V, c = sm.OLS(study.y, X).fit().cov_params()[:2, :2], np.array([1, widget.values["x"]])
    correlation = V[0, 1] / np.sqrt(V[0, 0] * V[1, 1])
    assert_says(widget, "correlation #.* standard error #", correlation, np.sqrt(c @ V @ c))


def test_sum_of_squares(study):
    widget, x = study.moved("SumOfSquares", "b1", "b2"), study.X[:, 1]
    gaps = study.fit.params[:2] - [widget.values["b1"], widget.values["b2"]]
    S = np.sum((study.fit.resid + gaps[0] + gaps[1] * x) ** 2)
    assert_says(widget, r"S\(b\) = #.* reach is #", S, study.fit.ssr)


def test_r_squared(study):
    widget = study.moved("RSquared", "junk")
    theirs = sm.OLS(study.y, widget.fit.X).fit()
    angle = np.degrees(np.arccos(np.sqrt(theirs.rsquared)))
    figures = angle, theirs.rsquared, theirs.rsquared_adj
    assert_says(widget, r"cos²\(#°\) = #, and adjusted R² is #", *figures)


def test_projection(study):
    widget = study.moved("Projection", "a1", "a2", "basis")
    assert_says(widget, "e'e = #", study.fit.ssr)


def test_matrix_product(study):
    widget, both = study.moved("MatrixProduct"), np.c_[study.X, study.y]
    i, j = study.rng.integers(both.shape[1], size=2)
    widget.set({"entry": f"{i}:{j}"})
    assert_says(widget, r"= #\. This entry", both[:, i] @ both[:, j])


def test_gauss_markov(study):
    widget = study.moved("GaussMarkov", "along")
    ours, theirs = (m.y for m in widget.scene.panels[0].marks[1:3])
    assert ours == pytest.approx(np.linalg.pinv(study.X)[1], rel=1e-5)
    if "times the variance" in widget.scene.message:
        assert_says(widget, "it has # times", (theirs @ theirs) / (ours @ ours))


def test_sampling(study):
    widget = study.moved("Sampling")
    widget.set({"fault": study.rng.choice(["none", "mean", "heavy"]), "samples": 1000})
    slopes = widget.scene.panels[0].marks[0].x
    assert_says(widget, "averages # against β = #", slopes.mean(), study.fit.params[1])
    assert slopes.std() == pytest.approx(study.fit.bse[1], rel=0.15)


def test_workbench(study):
    widget = study.moved("Workbench")
    columns = np.sort(study.rng.choice(len(study.names), 2, replace=False))
    widget.set({"xs": tuple(study.names[j] for j in columns)})
    theirs = sm.OLS(study.y, study.X[:, [0, *columns + 1]]).fit()
    figures = theirs.params[0], theirs.rsquared, np.sqrt(theirs.scale)
    assert_says(widget, "rows: # .*R² = # and s = #", *figures)
