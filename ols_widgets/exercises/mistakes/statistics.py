"""Test statistics, tails, margins and sandwiches that are put together wrongly."""

import math

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.distributions import critical_t
from ols_widgets.exercises.mistakes.mistake import Mistake


def _density(t: Array, df: float) -> Array:
    height = math.exp(math.lgamma((df + 1) / 2) - math.lgamma(df / 2)) / math.sqrt(df * math.pi)
    return height * (1 + t**2 / df) ** (-(df + 1) / 2)


def _middle(X: Array, weights: Array) -> Array:
    return X.T * weights @ X


STATISTICS = (
    Mistake(
        "wrong_tail",
        "The wrong tail",
        "You took the area on the wrong side. A p-value is the chance of a statistic further from "
        "zero than yours: the upper tail of F, or of |t|. Its spread comes from (3.19).",
        [
            {"p": lambda p: 2 - p},
            {"p": lambda p: 1 - p},
            {"p": lambda p: 1 - p / 2},
            {"F_p": lambda F_p: 1 - F_p},
        ],
    ),
    Mistake(
        "density_for_tail",
        "The density for the tail",
        "That is the height of the density. A p-value is the area in the tails, from sf or cdf, "
        "with the degrees of freedom of (3.22).",
        [{"p": lambda t, df: _density(t, df)}, {"p": lambda t, df: 2 * _density(t, df)}],
    ),
    Mistake(
        "t_misformed",
        "Not b over its standard error",
        "A t-value is the estimate divided by its standard error from (3.19). You gave the ratio "
        "upside down, or one of its parts alone.",
        [{"t": lambda b, se: se / b}, {"t": lambda b: b}, {"t": lambda se: se}],
        carries=False,
    ),
    Mistake(
        "f_misformed",
        "Not the rise in e'e over s²",
        "F sets the rise in e'e, per restriction, against the s² of (3.22). Check which sum is "
        "subtracted from which, and that the larger model's is divided by n − k.",
        [
            {"F": lambda F: -F},
            {"F": lambda F: 1 / F},
            {"F": lambda F, df: F / df},
            {"F": lambda F, df, q: F * q / df},
            {"F": lambda F, df, q: F * (q / df) ** 2},
            {"F": lambda restricted_ss, residual_ss: restricted_ss / residual_ss},
            {"F": lambda restricted_ss, q, s2: restricted_ss / q / s2},
        ],
    ),
    Mistake(
        "t_values_combined",
        "F from the separate t-values",
        "You combined the separate t-values. That ignores the covariances in (3.19), which F "
        "takes in.",
        [
            {"F": lambda R, r, b, cov: np.mean((R @ b - r) ** 2 / np.diag(R @ cov @ R.T))},
            {"F": lambda R, r, b, cov: np.sum((R @ b - r) ** 2 / np.diag(R @ cov @ R.T))},
        ],
    ),
    Mistake(
        "one_sided_quantile",
        "A one-sided quantile",
        "Your quantile leaves all of the rest in one tail. An error in b, (3.19), may go either "
        "way, so a 95 per cent interval takes the 97.5 per cent point.",
        [{"critical_t": lambda level, df: critical_t(2 * level - 1, df)}],
    ),
    Mistake(
        "margin_misformed",
        "Not t standard errors each way",
        "Your centre is right, but not the margin. Go the critical value of t times the standard "
        "error from (3.19) in each direction.",
        [
            {"critical_t": lambda: 1.0},
            {"critical_t": lambda critical_t: critical_t / 2},
            {"critical_t": lambda critical_t: critical_t * 2},
            {"critical_t": lambda level: level},
        ],
    ),
    Mistake(
        "mean_of_y_for_fit",
        "s/√n for a fitted mean",
        "You used s over the root of n, which holds only at the mean of the regressors. Elsewhere "
        "the variance is x'var(b)x, from (3.19).",
        [{"mean_se": lambda s, n: s / np.sqrt(n)}],
    ),
    Mistake(
        "own_disturbance_added",
        "An observation's interval for a mean",
        "That is for one new observation. A mean has no disturbance of its own, so leave the s² of "
        "(3.22) out of the variance.",
        [
            {"mean_se": lambda observation_se: observation_se},
            {"mean_se": lambda s: s},
            {"combination_variance": lambda combination_variance, s2: combination_variance + s2},
        ],
    ),
    Mistake(
        "vif_misformed",
        "Not 1/(1 − R²)",
        "The VIF is 1/(1 − R²), the factor on the variance in (3.19). You gave its root, or have "
        "R² in another place.",
        [
            {"vif": lambda vif: np.sqrt(vif)},
            {"vif": lambda auxiliary_r2: 1 / auxiliary_r2},
            {"vif": lambda auxiliary_r2: 1 / (1 + auxiliary_r2)},
            {"vif": lambda auxiliary_r2: 1 / (1 - np.sqrt(auxiliary_r2))},
            {"vif": lambda vif: vif**2},
            {"vif": lambda vif: vif - 1},
        ],
    ),
    Mistake(
        "sandwich_misformed",
        "The sandwich wrongly made",
        "White's form of (3.19) has (X'X)⁻¹ on both sides of X'DX, joined by @, and D holds the "
        "squared residuals. One of those parts is wrong.",
        [
            {"robust_cov": lambda xtx_inv, X, e, n, df: xtx_inv @ _middle(X, e**2) * n / df},
            {"robust_cov": lambda xtx_inv, X, e, n, df: xtx_inv**2 * _middle(X, e**2) * n / df},
            {"robust_cov": lambda xtx, X, e, n, df: xtx @ _middle(X, e**2) @ xtx * n / df},
            {
                "robust_cov": lambda xtx_inv, X, e, n, df: (
                    xtx_inv @ _middle(X, abs(e)) @ xtx_inv * n / df
                )
            },
        ],
    ),
    Mistake(
        "hc1_factor_misplaced",
        "HC1's factor misplaced",
        "HC1 multiplies the covariance by n / (n − k), as (3.22) does for s². Yours is upside "
        "down, or outside the square root.",
        [
            {"robust_cov": lambda robust_cov, df, n: robust_cov * (df / n) ** 2},
            {"robust_cov": lambda robust_cov, df, n: robust_cov * n / df},
        ],
    ),
)
