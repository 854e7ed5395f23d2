"""Mistakes in putting a variance, a standard error or a percentage together."""

import numpy as np

from ols_widgets.exercises.mistakes.mistake import Mistake

VARIANCES = (
    Mistake(
        "root_of_one_factor",
        "The root of one factor only",
        "Your square root covers only one factor. A standard error is the root of the whole "
        "product of s² and the diagonal entry, (3.19).",
        [
            {"se": lambda sigma2, xtx_inv: sigma2 * np.sqrt(np.diag(xtx_inv))},
            {"se": lambda sigma2, xtx_inv: np.sqrt(sigma2) * np.diag(xtx_inv)},
        ],
    ),
    Mistake(
        "root_too_many",
        "A square root too many",
        "You took a square root that does not belong there. A variance, as in (3.19) and (3.23), "
        "has none, and a standard error has had its own.",
        [
            {"cov": lambda cov: np.sqrt(cov)},
            {"se": lambda se: np.sqrt(se)},
            {"combination_variance": lambda combination_se: combination_se},
            {"residual_variance": lambda residual_variance: np.sqrt(residual_variance)},
        ],
    ),
    Mistake(
        "divided_again",
        "Divided by n once more",
        "You divided by n, n − k or the root of n once more, as for a mean. The size of the "
        "sample is already in (3.19) and (3.22).",
        [
            {"se": lambda se, n: se / np.sqrt(n)},
            {"cov": lambda cov, n: cov / n},
            {"cov": lambda cov, df: cov / df},
            {"s": lambda s, n: s / np.sqrt(n)},
            {"combination_se": lambda combination_se, n: combination_se / np.sqrt(n)},
            {"mean_se": lambda mean_se, n: mean_se / np.sqrt(n)},
            {"robust_se": lambda robust_se, n: robust_se / np.sqrt(n)},
        ],
    ),
    Mistake(
        "variance_factor_twice",
        "The factor σ² twice",
        "You multiplied by σ², or its estimate, once too often. As in (3.19), a covariance matrix "
        "holds it already.",
        [
            {"cov": lambda sigma2, cov: sigma2 * cov},
            {"robust_cov": lambda s2, robust_cov: s2 * robust_cov},
        ],
    ),
    Mistake(
        "covariance_sign",
        "The covariance's sign",
        "The covariance has the wrong sign in your sum. In c'var(b)c it takes its own sign from "
        "(3.19), times those of both weights.",
        [{"combination_variance": lambda c, cov: 2 * c**2 @ np.diag(cov) - c @ cov @ c}],
    ),
    Mistake(
        "weights_not_squared",
        "Weights not squared",
        "You did not square the weights. In c'var(b)c each variance of (3.19) has its weight "
        "squared, so variances are never subtracted.",
        [
            {"combination_variance": lambda c, cov: c @ np.diag(cov)},
            {"combination_variance": lambda c, cov: c @ cov @ c + (c - c**2) @ np.diag(cov)},
        ],
    ),
    Mistake(
        "factor_of_leverage",
        "Another factor for 1 − hᵢ",
        "Your σ² is right, but not what it is multiplied by. By (3.23) a residual has the variance "
        "σ²(1 − hᵢ), a little less than its disturbance.",
        [
            {"residual_variance": lambda sigma2, leverage: sigma2 * np.ones_like(leverage)},
            {"residual_variance": lambda sigma2, leverage: sigma2 * (1 - leverage) ** 2},
            {"residual_variance": lambda sigma2, leverage: sigma2 * np.sqrt(1 - leverage)},
            {"residual_variance": lambda sigma2, leverage: sigma2 / (1 - leverage)},
            {"residual_variance": lambda sigma2, leverage: sigma2 - leverage},
        ],
    ),
    Mistake(
        "one_plus_h",
        "1 + h and 1 − h mixed up",
        "You mixed up 1 + h and 1 − h. A residual has the variance σ²(1 − h), (3.23). The error in "
        "predicting a new observation has σ²(1 + h).",
        [
            {"residual_variance": lambda sigma2, leverage: sigma2 * (1 + leverage)},
            {"observation_se": lambda s2, mean_se: np.sqrt(s2 - mean_se**2)},
        ],
    ),
    Mistake(
        "growth_factor",
        "A factor for a change",
        "That is the new level and not the change. With y in (3.1) a logarithm, subtract 1 from "
        "exp(b), and then multiply by 100.",
        [
            {"percent_effect": lambda b: 100 * np.exp(b)},
            {"percent_effect": lambda b: np.exp(b)},
            {"exact_percent_effect": lambda b: 100 * np.exp(b)},
            {"exact_percent_effect": lambda b: np.exp(b)},
            {"exact_percent_effect": lambda b: 100 * np.exp(b) - 1},
        ],
    ),
    Mistake(
        "percent_from_the_other_side",
        "The other group as the base",
        "That is how far the lower value lies below the higher. A rise of b in log y, (3.1), is "
        "measured from the lower: 100·(exp(b) − 1).",
        [
            {"percent_effect": lambda b: -100 * np.expm1(-b)},
            {"exact_percent_effect": lambda b: -100 * np.expm1(-b)},
            {"exact_percent_effect": lambda b: 100 * np.expm1(-b)},
        ],
    ),
    Mistake(
        "logarithm_not_undone",
        "The logarithm not undone by exp",
        "You undid the logarithm with the wrong function. The y of (3.1) is a natural logarithm, "
        "so use np.exp.",
        [
            {"exact_percent_effect": lambda b: 100 * (10**b - 1)},
            {"exact_percent_effect": lambda b: 100 * np.log1p(b)},
        ],
    ),
)
