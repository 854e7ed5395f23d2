"""Mistakes in variances, sums of squares and the reading of results."""

import numpy as np

from ols_widgets.core.distributions import critical_t, two_sided_p
from ols_widgets.exercises.mistakes.mistake import Mistake

INFERENCE = (
    Mistake(
        "n_for_df",
        "n for n − k",
        "You divided by n. Estimating k coefficients uses up k degrees of freedom: see (3.22).",
        [
            {"s2": lambda residual_ss, n: residual_ss / n},
            {"r2_adjusted": lambda r2, n: 1 - (n - 1) / n * (1 - r2)},
        ],
    ),
    Mistake(
        "n_minus_1_for_df",
        "n − 1 for n − k",
        "You used n − 1, which suits deviations from a mean. A regression estimates k coefficients "
        "and leaves n − k degrees of freedom: see (3.22).",
        [{"df": lambda n: n - 1}],
    ),
    Mistake(
        "constant_counted_twice",
        "n − k − 1 for n − k",
        "You used n − k − 1. Here k counts every column of X, the constant included, so the "
        "degrees of freedom are n − k: see (3.22).",
        [{"df": lambda df: df - 1}],
    ),
    Mistake(
        "constant_not_counted",
        "k without the constant",
        "You left the constant out of k. It is an estimated coefficient too, so it counts in k and "
        "in n − k: see (3.2) and (3.22).",
        [{"k": lambda k: k - 1}],
    ),
    Mistake(
        "n_minus_2_for_df",
        "n − 2 for n − k",
        "You used n − 2, which holds for one regressor and a constant. In general it is n − k: see "
        "(3.22).",
        [{"df": lambda n: n - 2}],
    ),
    Mistake(
        "not_divided",
        "e'e for s²",
        "You used the sum of squares e'e as it stands. Divide it by n − k to get s², which SAS "
        "calls the MSE: see (3.22).",
        [{"s2": lambda residual_ss: residual_ss}],
    ),
    Mistake(
        "sigma_for_variance",
        "σ for σ²",
        "You used a standard deviation, σ or s, where the variance σ² or s² belongs: see (3.19), "
        "(3.22) and (3.23).",
        [{"s2": lambda s2: np.sqrt(s2)}, {"sigma2": lambda sigma2: np.sqrt(sigma2)}],
    ),
    Mistake(
        "no_square_root",
        "No square root",
        "You stopped at the variance. A standard error is its square root: see (3.19) and (3.22).",
        [
            {"s": lambda s2: s2},
            {"se": lambda cov: np.diag(cov)},
            {"combination_se": lambda combination_variance: combination_variance},
            {"mean_se": lambda mean_se: mean_se**2},
            {"observation_se": lambda observation_se: observation_se**2},
            {"robust_se": lambda robust_se: robust_se**2},
        ],
    ),
    Mistake(
        "no_variance_factor",
        "The factor σ² left out",
        "You left out the factor σ², or its estimate s² (the MSE). It scales both (X'X)⁻¹ in "
        "(3.19) and 1 − hᵢ in (3.23).",
        [{"sigma2": lambda: 1.0}],
    ),
    Mistake(
        "h_for_1_minus_h",
        "hᵢ for 1 − hᵢ",
        "You mixed up hᵢ and 1 − hᵢ. The fitted value has variance σ²hᵢ, and the residual has the "
        "rest, σ²(1 − hᵢ): see (3.23).",
        [{"leverage": lambda leverage: 1 - leverage}],
    ),
    Mistake(
        "ignored_covariance",
        "The covariance ignored",
        "You added variances only. The coefficients are correlated, so var(c'b) = c'var(b)c also "
        "takes in the off-diagonal entries of (3.19).",
        [
            {"combination_variance": lambda c, cov: c**2 @ np.diag(cov)},
            {"mean_se": lambda x_new, cov: np.sqrt(x_new**2 @ np.diag(cov))},
        ],
    ),
    Mistake(
        "covariance_once",
        "The covariance counted once",
        "You counted each covariance once. It stands on both sides of the diagonal of (3.19), so "
        "c'var(b)c holds it twice.",
        [{"combination_variance": lambda c, cov: c @ np.triu(cov) @ c}],
    ),
    Mistake(
        "normal_for_t",
        "1.96 for the t quantile",
        "You used the normal distribution (1.96 at 95 per cent). Since σ² is estimated by (3.22), "
        "take the t distribution with n − k degrees of freedom.",
        [
            {"critical_t": lambda level: critical_t(level, 10**9)},
            {"critical_t": lambda level: round(critical_t(level, 10**9), 2)},
            {"p": lambda t: two_sided_p(t, 10**9)},
        ],
    ),
    Mistake(
        "sse_swapped",
        "The two meanings of SSE",
        "You swapped the explained and the residual sum of squares. In the book, and in (3.24), "
        "SSE is the explained part; in SAS, SSE is the error part e'e.",
        [
            {"explained_ss": lambda residual_ss: residual_ss},
            {"residual_ss": lambda explained_ss: explained_ss},
        ],
    ),
    Mistake(
        "uncentered_ss",
        "Uncentred sums of squares",
        "You measured variation from zero, as y'y does. The sums of squares in (3.24) are taken "
        "about the mean: SST = y'Ny = Σ(yᵢ − ȳ)².",
        [
            {"total_ss": lambda yty: yty},
            {"explained_ss": lambda y_hat: y_hat @ y_hat},
            {"r2": lambda r2_uncentered: r2_uncentered},
        ],
    ),
    Mistake(
        "r_for_r2",
        "R for R²",
        "You used R, the correlation between y and ŷ. R² in (3.24) is its square.",
        [
            {"r2": lambda r2: np.sqrt(r2)},
            {"r2_adjusted": lambda r2, n, df: 1 - (n - 1) / df * (1 - np.sqrt(r2))},
        ],
    ),
    Mistake(
        "one_minus_without_constant",
        "1 − SSR/SST without a constant",
        "You used 1 − SSR/SST, which equals R² only in a model with a constant. Without one, R² is "
        "defined as SSE/SST: see (3.24).",
        [{"r2": lambda residual_ss, total_ss: 1 - residual_ss / total_ss}],
    ),
    Mistake(
        "adjusted_for_r2",
        "Adjusted R² for R²",
        "That is the adjusted R² of (3.25). R² itself, (3.24), has no degrees of freedom in it.",
        [{"r2": lambda r2_adjusted: r2_adjusted}],
    ),
    Mistake(
        "r2_not_adjusted",
        "R² for adjusted R²",
        "That is R² itself. The adjusted R² scales 1 − R² by (n − 1)/(n − k): see (3.25).",
        [{"r2_adjusted": lambda r2: r2}],
    ),
    Mistake(
        "fraction_as_percent",
        "A fraction read as per cent",
        "You gave a fraction. When y in (3.1) is a logarithm, a coefficient is a relative change: "
        "multiply by 100 to get per cent.",
        [
            {"percent_effect": lambda b: b},
            {"percent_effect": lambda b: np.expm1(b)},
            {"exact_percent_effect": lambda b: np.expm1(b)},
            {"exact_percent_effect": lambda b: b},
        ],
    ),
    Mistake(
        "log_approximation",
        "100·b for the exact effect",
        "That is the approximation 100·b. Adding b to log y in (3.1) multiplies y by exp(b), so "
        "the exact change is 100·(exp(b) − 1) per cent.",
        [{"exact_percent_effect": lambda b: 100 * b}],
    ),
)
