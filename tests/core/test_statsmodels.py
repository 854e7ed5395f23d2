"""Inference, prediction and influence against another program."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import ols_widgets as ols
from ols_widgets.core import influence


@pytest.fixture(params=[True, False], ids=["constant", "no constant"])
def pair(request):
    data = ols.load("stackloss")
    fit = ols.regress(data, "STACKLOSS", ["AIRFLOW", "WATERTEMP", "ACIDCONC"], request.param)
    return fit, sm.OLS(np.array(fit.y), np.array(fit.X)).fit()


def test_estimates_and_tests(pair):
    fit, peer = pair
    names = {
        "b": "params",
        "se": "bse",
        "t": "tvalues",
        "p": "pvalues",
        "e": "resid",
        "s2": "scale",
    }
    for ours, theirs in names.items():
        assert_allclose(getattr(fit, ours), getattr(peer, theirs), rtol=1e-9)
    assert_allclose(fit.cov, peer.cov_params(), rtol=1e-9)
    assert_allclose(fit.confidence_intervals(0.9), peer.conf_int(0.1), rtol=1e-9)
    assert (fit.r2 if fit.has_constant else fit.r2_uncentered) == pytest.approx(peer.rsquared)
    model = [peer.df_model, peer.ess, peer.mse_model, peer.fvalue, peer.f_pvalue]
    assert_allclose(fit.anova().loc["Model"], model, rtol=1e-9)


def test_combination(pair):
    fit, peer = pair
    c = [0] * (fit.k - 3) + [1, -2, 0]
    test = peer.t_test(c)
    for asked in (c, {"AIRFLOW": 1, "WATERTEMP": -2}):
        assert_allclose(fit.combination(asked), [test.effect.item(), test.sd.item()])


@pytest.mark.parametrize("interval, prefix", [("mean", "mean"), ("observation", "obs")])
def test_prediction(pair, interval, prefix):
    fit, peer = pair
    new = fit.X[:4] + np.append([0] * (fit.k - 3), [5, -3, 2])
    expected = peer.get_prediction(new).summary_frame(0.2)
    found = ols.fit(fit.X, fit.y).predict(new, interval, 0.8)
    columns = ["mean", f"{prefix}_ci_lower", f"{prefix}_ci_upper"]
    assert_allclose(found[["prediction", "lower", "upper"]], expected[columns])


def test_influence(pair):
    fit, peer = pair
    found, theirs = fit.influence(), peer.get_influence()
    expected = [
        theirs.hat_matrix_diag,
        theirs.resid_studentized_internal,
        theirs.resid_studentized_external,
        theirs.cooks_distance[0],
        theirs.dffits[0],
        *theirs.dfbetas.T,
    ]
    assert_allclose(found.T, expected, rtol=1e-8)
    assert list(found)[-2:] == ["dfbetas_WATERTEMP", "dfbetas_ACIDCONC"]
    ratio = influence.covariance_ratio(found.leverage, found.studentized, fit.n, fit.k)
    assert_allclose(ratio, theirs.cov_ratio)
