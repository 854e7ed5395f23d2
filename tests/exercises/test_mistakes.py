"""Each named mistake, made the way a student makes it, on the bank's data and on random data."""

import re
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.linalg import inv, lstsq
from scipy import stats

import ols_widgets as ols
from ols_widgets.exercises.mistakes import MISTAKES
from ols_widgets.exercises.quantities import QUANTITIES
from ols_widgets.exercises.verdict import judge
from ols_widgets.exercises.working import Working

A = np.array([[1, 2, 0.5], [0.3, 2, 1], [0.1, 0.2, 4]])
C, TRIAL, NEW = np.array([1, 12, 9.5]), np.array([1, 0.5, 1]), np.array([1, 3, 2])

# The mistake, the quantity that was asked for, and what the student typed.
TYPED = [
    ("n_for_df", "s2", "np.mean(e**2)"),
    ("n_for_df", "se", "np.sqrt(np.diag(np.var(e) * V))"),
    ("n_minus_1_for_df", "s", "np.std(e, ddof=1)"),
    ("constant_counted_twice", "s2", "e @ e / (n - k - 1)"),
    ("constant_counted_twice", "r2_adjusted", "1 - (1 - r2) * (n - 1) / (n - k - 1)"),
    ("constant_not_counted", "s2", "e @ e / (n - 2)"),
    ("no_constant", "b", "sm.OLS(y, X[:, 1:]).fit().params"),
    ("no_constant", "e", "sm.OLS(y, X[:, 1:]).fit().resid"),
    ("constant_last", "b", "lstsq(sm.add_constant(X[:, 1:], prepend=False), y)[0]"),
    ("entry_of_the_constant", "b[1]", "b[0]"),
    ("elementwise_product", "b", "inv(X.T @ X) * (X.T @ y)"),
    ("elementwise_product", "b", "inv(X.T @ X) @ X.T * y"),
    ("elementwise_product", "y_hat", "X * b"),
    ("elementwise_product", "residual_ss", "e.T * e"),
    ("elementwise_inverse", "b", "(X.T @ X) ** -1 @ X.T @ y"),
    ("elementwise_inverse", "xtx_inv", "1 / (X.T @ X)"),
    ("xxt_for_xtx", "xtx", "X @ X.T"),
    ("no_inverse", "b", "X.T @ X @ X.T @ y"),
    ("no_inverse", "cov", "s2 * X.T @ X"),
    ("no_inverse", "H", "X @ (X.T @ X) @ X.T"),
    ("inverted_diagonal", "b", "X.T @ y / np.diag(X.T @ X)"),
    ("elementwise_inverse", "se", "np.sqrt(s2 / np.diag(X.T @ X))"),
    ("separate_regressions", "b[1]", "np.polyfit(X[:, 1], y, 1)[0]"),
    ("no_constant", "b[1]", "lstsq(X[:, 1:], y)[0][0]"),
    ("gradient_without_2", "gradient", "X.T @ X @ TRIAL - X.T @ y"),
    ("gradient_sign", "gradient", "2 * X.T @ (y - X @ TRIAL)"),
    ("a_for_a_inverse", "b_star", "A @ b"),
    ("h_for_m", "e", "H @ y"),
    ("h_for_m", "M", "X @ V @ X.T"),
    ("m_for_h", "y_hat", "(np.eye(n) - H) @ y"),
    ("one_for_identity", "M", "1 - H"),
    ("one_for_identity", "e", "(1 - H) @ y"),
    ("residual_sign", "e", "X @ b - y"),
    ("broadcasting", "e", "y.reshape(-1, 1) - X @ b"),
    ("broadcasting", "s2", "np.sum((y - X @ b.reshape(-1, 1)) ** 2) / (n - k)"),
    ("not_divided", "cov", "e @ e * V"),
    ("sigma_for_variance", "cov", "np.sqrt(s2) * V"),
    ("sigma_for_variance", "s2", "np.sqrt(e @ e / (n - k))"),
    ("no_square_root", "se", "np.diag(s2 * V)"),
    ("no_square_root", "t", "b / np.diag(s2 * V)"),
    ("no_variance_factor", "se", "np.sqrt(np.diag(V))"),
    ("h_for_1_minus_h", "residual_variance", "s2 * np.diag(H)"),
    ("ignored_covariance", "combination_se", "np.sqrt(np.sum((C * model.bse) ** 2))"),
    (
        "covariance_once",
        "combination_variance",
        "s2 * sum(C[i] * C[j] * V[i, j] for i in range(3) for j in range(i + 1))",
    ),
    ("normal_for_t", "confidence_intervals", "np.c_[b - 1.96 * model.bse, b + 1.96 * model.bse]"),
    ("sse_swapped", "r2", "model.ssr / model.centered_tss"),
    ("sse_swapped", "s2", "model.ess / (n - k)"),
    ("uncentered_ss", "total_ss", "np.sum(y**2)"),
    ("uncentered_ss", "r2", "1 - e @ e / (y @ y)"),
    ("r_for_r2", "r2", "np.corrcoef(y, X @ b)[0, 1]"),
    ("adjusted_for_r2", "r2", "model.rsquared_adj"),
    ("r2_not_adjusted", "r2_adjusted", "model.rsquared"),
    ("log10", "b", "lstsq(X, np.log10(np.exp(y)))[0]"),
    ("log10", "b", "lstsq(np.c_[X[:, :2], np.log10(np.exp(X[:, 2]))], np.log10(np.exp(y)))[0]"),
    ("fraction_as_percent", "percent_effect[1]", "b[1]"),
    ("log_approximation", "exact_percent_effect[1]", "100 * b[1]"),
    ("no_division_by_q", "F", "(small_ss - e @ e) / s2"),
    ("coefficients_for_q", "F", "(small_ss - e @ e) / k / s2"),
    ("smaller_models_s2", "F", "((small_ss - e @ e) / 2) / (small_ss / (n - k))"),
    ("smaller_models_s2", "F", "((small_ss - e @ e) / 2) / (small_ss / (n - 1))"),
    ("smaller_models_df", "F", "((small_ss - e @ e) / 2) / (e @ e / (n - 1))"),
    ("f_df_swapped", "F_p", "stats.f.sf(F, n - k, 2)"),
    ("two_tails_for_f", "F_p", "2 * stats.f.sf(F, 2, n - k)"),
    ("one_tail", "p[1]", "stats.t.sf(abs(model.tvalues[1]), n - k)"),
    ("own_disturbance_left_out", "observation_interval", "new.conf_int()"),
    ("error_in_b_left_out", "observation_se", "np.sqrt(s2)"),
    ("normal_for_t", "p[1]", "2 * stats.norm.sf(abs(model.tvalues[1]))"),
    ("errors_added", "observation_se", "new.se_mean + np.sqrt(s2)"),
    ("vif_not_inverted", "vif[0]", "1 - np.corrcoef(X.T[1:])[0, 1] ** 2"),
    ("vif_from_own_r2", "vif[0]", "1 / (1 - r2)"),
    ("usual_for_robust", "robust_se", "model.bse"),
    ("hc0_for_hc1", "robust_se", "model.HC0_se"),
    ("sign_in_m", "M", "H - np.eye(n)"),
    ("x_and_y_swapped", "b", "lstsq(np.c_[X[:, 0], y, X[:, 2]], X[:, 1])[0]"),
    ("regressors_reordered", "b", "lstsq(X[:, [0, 2, 1]], y)[0]"),
    ("regressor_left_out", "s2", "sm.OLS(y, X[:, :2]).fit().scale"),
    ("zeros_for_ones", "xty", "y @ np.c_[np.zeros(n), X[:, 1:]]"),
    ("no_logarithm", "b", "lstsq(X, np.exp(y))[0]"),
    ("extra_logarithm", "b", "lstsq(X, np.log(y))[0]"),
    ("entry_of_another", "se[1]", "model.bse[2]"),
    ("intercept_left_out", "prediction", "NEW[1:] @ b[1:]"),
    ("n_minus_2_for_df", "s2", "e @ e / (n - 2)"),
    ("not_squared", "sum_of_squares", "np.sum(y - X @ TRIAL)"),
    ("square_of_the_sum", "yty", "np.sum(y) ** 2"),
    ("outer_product", "yty", "y[:, None] @ y[None, :]"),
    ("mean_for_sum", "total_ss", "np.var(y)"),
    ("length_for_square", "residual_ss", "np.linalg.norm(e)"),
    ("wrong_correction", "total_ss", "y @ y - y.mean() ** 2"),
    ("total_for_residual", "s", "np.std(y, ddof=1)"),
    ("parts_misadded", "explained_ss", "model.centered_tss + model.ssr"),
    ("unexplained_share", "r2_adjusted", "s2 / np.var(y, ddof=1)"),
    ("part_over_part", "r2", "model.ess / model.ssr"),
    ("r2_squared", "r2", "r2**2"),
    ("adjustment_inverted", "r2_adjusted", "1 - (1 - r2) * (n - k) / (n - 1)"),
    ("n_for_n_minus_1", "r2_adjusted", "1 - s2 / np.var(y)"),
    ("gradient_term", "gradient", "-2 * X.T @ y + X.T @ X @ TRIAL"),
    ("root_of_one_factor", "se", "s2 * np.sqrt(np.diag(V))"),
    ("root_too_many", "combination_variance", "model.t_test(C).sd"),
    ("divided_again", "se", "model.bse / np.sqrt(n)"),
    ("variance_factor_twice", "robust_se", "np.sqrt(s2) * model.HC1_se"),
    ("covariance_sign", "combination_variance", "s2 * C @ (V * (2 * np.eye(3) - 1)) @ C"),
    ("weights_not_squared", "combination_variance", "C @ model.bse**2"),
    ("factor_of_leverage", "residual_variance", "s2 * (1 - np.diag(H)) ** 2"),
    ("one_plus_h", "residual_variance", "s2 * (1 + np.diag(H))"),
    ("growth_factor", "exact_percent_effect[1]", "100 * np.exp(b[1])"),
    ("percent_from_the_other_side", "exact_percent_effect[2]", "100 * (1 - np.exp(-b[2]))"),
    ("logarithm_not_undone", "exact_percent_effect[1]", "100 * (10 ** b[1] - 1)"),
    ("wrong_tail", "F_p", "stats.f.cdf(F, 2, n - k)"),
    ("density_for_tail", "p[1]", "stats.t.pdf(model.tvalues[1], n - k)"),
    ("t_misformed", "t", "model.bse / b"),
    ("f_misformed", "F", "(small_ss - e @ e) / 2 / (e @ e)"),
    ("t_values_combined", "F", "1.0"),  # The claim lies one standard error from each estimate.
    ("one_sided_quantile", "confidence_intervals", "model.conf_int(0.1)"),
    ("margin_misformed", "confidence_intervals", "np.c_[b - model.bse, b + model.bse]"),
    ("mean_of_y_for_fit", "mean_se", "np.sqrt(s2 / n)"),
    ("own_disturbance_added", "mean_interval", "new.conf_int(obs=True)"),
    ("vif_misformed", "vif[0]", "np.corrcoef(X.T[1:])[0, 1] ** -2"),
    ("sandwich_misformed", "robust_cov", "V @ X.T @ np.diag(e**2) @ X * n / (n - k)"),
    ("hc1_factor_misplaced", "robust_se", "model.HC0_se * n / (n - k)"),
]

# Every quantity by another route, mostly from statsmodels.
RIGHT = {
    "n": "model.nobs",
    "k": "len(b)",
    "df": "model.df_resid",
    "xtx": "np.einsum('ij,ik', X, X)",
    "xty": "y @ X",
    "yty": "model.uncentered_tss",
    "xtx_inv": "model.normalized_cov_params",
    "b": "b",
    "sum_of_squares": "y @ y - 2 * TRIAL @ X.T @ y + TRIAL @ X.T @ X @ TRIAL",
    "gradient": "-2 * (y - X @ TRIAL) @ X",
    "y_hat": "model.fittedvalues",
    "e": "e",
    "H": "X @ np.linalg.pinv(X)",
    "M": "np.eye(n) - H",
    "leverage": "model.get_influence().hat_matrix_diag",
    "b_star": "lstsq(X @ A, y)[0]",
    "prediction": "model.predict(NEW)",
    "residual_ss": "model.ssr",
    "s2": "s2",
    "s": "np.std(e, ddof=k)",
    "sigma2": "model.mse_resid",
    "cov": "model.cov_params()",
    "se": "model.bse",
    "t": "model.tvalues",
    "level": "0.95",
    "critical_t": "stats.t.ppf(0.975, n - k)",
    "confidence_intervals": "model.conf_int()",
    "p": "model.pvalues",
    "q": "2",
    "restricted_ss": "small_ss",
    "F": "F",
    "F_p": "stats.f.sf(F, 2, n - k)",
    "mean_se": "new.se_mean",
    "observation_se": "new.se_obs",
    "mean_interval": "new.conf_int()",
    "observation_interval": "new.conf_int(obs=True)",
    "auxiliary_r2": "[np.corrcoef(X.T[1:])[0, 1] ** 2] * 2",
    "vif": "np.diag(inv(np.corrcoef(X.T[1:])))",
    "robust_cov": "model.cov_HC1",
    "robust_se": "model.HC1_se",
    "robust_t": "b / model.HC1_se",
    "b_correlation": "model.cov_params() / np.outer(model.bse, model.bse)",
    "combination": "model.t_test(C).effect",
    "combination_variance": "model.t_test(C).sd ** 2",
    "combination_se": "model.t_test(C).sd",
    "residual_variance": "(e / model.get_influence().resid_studentized_internal) ** 2",
    "total_ss": "model.centered_tss",
    "explained_ss": "model.ess",
    "r2": "r2",
    "r2_uncentered": "1 - model.ssr / model.uncentered_tss",
    "r2_adjusted": "model.rsquared_adj",
    "percent_effect": "100 * b",
    "exact_percent_effect": "100 * (np.exp(b) - 1)",
}


@pytest.fixture(scope="module", params=["bank", 2])
def data(request):
    """The working for one set of data, and the names that a student would have at hand."""
    if request.param == "bank":
        bank = ols.load("bank_wages")
        X, y = sm.add_constant(bank[["EDUC", "LOGSALBEGIN"]].to_numpy()), bank["LOGSAL"].to_numpy()
    else:
        random = np.random.default_rng(request.param)
        X = sm.add_constant(random.normal(3, 1, (25, 2)) + random.normal(0, 1, (25, 1)))
        y = X @ [1, 0.3, 0.5] + random.normal(0, 0.5, 25)
    model = sm.OLS(y, X).fit()
    V = inv(X.T @ X)
    scope = {"X": X, "y": y, "model": model, "V": V, "H": X @ V @ X.T, "n": len(y), "k": 3}
    scope |= {"b": model.params, "e": model.resid, "s2": model.scale, "r2": model.rsquared}
    inputs = {"A": A, "c": C, "trial": TRIAL, "x_new": NEW, "log_y": True, "log_columns": [2]}
    inputs |= {"R": np.eye(3)[1:], "r": (r := model.params[1:] + model.bse[1:])}
    scope |= {"small_ss": len(y) * np.var(y - X[:, 1:] @ r), "new": model.get_prediction(NEW)}
    scope["F"] = model.f_test((inputs["R"], r)).fvalue
    return Working(X, y, **inputs), globals() | scope | {"lstsq": lstsq, "stats": stats}


def to_digits(value, digits):
    return np.vectorize(lambda number: float(f"{number:.{digits}g}"))(value)


def test_every_mistake_and_quantity_is_covered_here():
    # These need a model without a constant, or with two coefficients, and are in test_verdict.py.
    left = {"one_minus_without_constant", "intercept_and_slope_swapped"}
    assert MISTAKES.keys() - {key for key, _, _ in TYPED} == left
    assert RIGHT.keys() == QUANTITIES.keys()
    assert len(MISTAKES) >= 25


def test_the_manual_lists_every_mistake():
    manual = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `(\w+)` \|", manual, re.MULTILINE) == list(MISTAKES)


def test_every_message_cites_an_equation():
    assert all(re.search(r"\(3\.\d+\)", mistake.message) for mistake in MISTAKES.values())


@pytest.mark.parametrize(("key", "asked", "typed"), TYPED)
def test_a_mistake_is_named_and_never_passes_by_rounding(data, key, asked, typed):
    working, scope = data
    quantity, _, entry = asked.rstrip("]").partition("[")
    entry = int(entry) if entry else None
    answer = eval(typed, scope)
    assert MISTAKES[key].message in judge(answer, quantity, working, entry=entry).message
    if np.size(answer) < 1000 and not MISTAKES[key].is_rare:
        for digits in range(1, 7):
            assert not judge(to_digits(answer, digits), quantity, working, entry=entry).right


@pytest.mark.parametrize("quantity", RIGHT)
def test_no_mistake_is_reported_for_a_right_answer(data, quantity):
    working, scope = data
    answer = eval(RIGHT[quantity], scope)
    assert judge(answer, quantity, working).right
    if np.size(answer) < 1000 and quantity not in ("n", "df"):
        assert judge(to_digits(answer, 6), quantity, working).right
        for digits in (2, 3, 4, 5):
            verdict = judge(to_digits(answer, digits), quantity, working)
            assert verdict.status in ("right", "too rounded"), (digits, verdict)
