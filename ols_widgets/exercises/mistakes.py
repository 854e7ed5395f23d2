"""The named mistakes. Keys are stored in gradebooks, so they never change.

A slip replaces the formula of a quantity, and `Working.mistaken` carries the result through to
whatever was asked. A slip's parameters get the right values. Messages hold no numbers from the
data, so they can be shown without revealing a key.
"""

from dataclasses import dataclass

import numpy as np

from ols_widgets.core.sample import Array
from ols_widgets.exercises.quantities import Formula, t_quantile


@dataclass(frozen=True, eq=False)
class Mistake:
    """A stable key, a short title for tallies, the feedback, and the ways to make the mistake."""

    key: str
    title: str
    message: str
    slips: tuple[dict[str, Formula], ...]
    builds_square: bool = False


MISTAKES: dict[str, Mistake] = {}


def _add(
    key: str, title: str, message: str, *slips: dict[str, Formula], builds_square: bool = False
) -> None:
    MISTAKES[key] = Mistake(key, title, message, slips, builds_square)


def _without_constant(X: Array) -> Array:
    return X[:, ~np.all(X == 1, axis=0)]


def _in_base_ten(X: Array, columns: list[int]) -> Array:
    return X / np.where(np.isin(np.arange(X.shape[1]), columns), np.log(10), 1)


_add(
    "n_for_df",
    "n for n − k",
    "You divided by n. Estimating k coefficients uses up k degrees of freedom: see (3.22).",
    {"s2": lambda residual_ss, n: residual_ss / n},
    {"r2_adjusted": lambda r2, n: 1 - (n - 1) / n * (1 - r2)},
)
_add(
    "n_minus_1_for_df",
    "n − 1 for n − k",
    "You used n − 1, which suits deviations from a mean. A regression estimates k coefficients "
    "and leaves n − k degrees of freedom: see (3.22).",
    {"df": lambda n: n - 1},
)
_add(
    "constant_counted_twice",
    "n − k − 1 for n − k",
    "You used n − k − 1. Here k counts every column of X, the constant included, so the degrees "
    "of freedom are n − k: see (3.22).",
    {"df": lambda df: df - 1},
)
_add(
    "constant_not_counted",
    "k without the constant",
    "You left the constant out of k. It is an estimated coefficient too, so it counts in k and "
    "in n − k: see (3.2) and (3.22).",
    {"k": lambda k: k - 1},
)
_add(
    "no_constant",
    "No constant",
    "Your X has no column of ones, which forces the fit through the origin. The first column "
    "of X is all ones: see (3.2).",
    {"X": lambda X: _without_constant(X)},
)
_add(
    "constant_last",
    "The constant in the last column",
    "You put the column of ones last. The fit is the same, but the entries are in another "
    "order. The constant comes first: see (3.2).",
    {"X": lambda X: np.roll(X, -1, axis=1) if np.all(X[:, 0] == 1) else X},
)
_add(
    "elementwise_product",
    "* for @",
    "You multiplied entry by entry with *. A matrix product, as in (3.6) or (3.9), also adds "
    "the products up. In NumPy it is written @.",
    {"xtx": lambda X: X.T * X},
    {"xtx": lambda X: X * X},
    {"xty": lambda X, y: X.T * y},
    {"yty": lambda y: y * y},
    {"b": lambda xtx_inv, xty: xtx_inv * xty},
    {"b": lambda xtx_inv, xty: xtx_inv * xty[:, None]},
    {"y_hat": lambda X, b: X * b},
    {"residual_ss": lambda e: e * e},
    {"b_star": lambda A, b: np.linalg.inv(A) * b},
    {"combination_variance": lambda c, cov: c * cov * c},
)
_add(
    "elementwise_inverse",
    "1/A for the inverse",
    "You took the reciprocal of each entry, as 1/A and A**-1 do. The inverse in (3.9) is the "
    "matrix that gives I when multiplied by A: use np.linalg.inv.",
    {"xtx_inv": lambda xtx: 1 / xtx},
    {"b_star": lambda A, b: (1 / A) @ b},
)
_add(
    "xxt_for_xtx",
    "XX' for X'X",
    "You formed XX', which is n×n. The normal equations (3.8) use X'X, which is k×k: the "
    "transpose comes first.",
    {"xtx": lambda X: X @ X.T},
    builds_square=True,
)
_add(
    "no_inverse",
    "X'X not inverted",
    "You used X'X where its inverse belongs. Solving the normal equations brings in (X'X)⁻¹: "
    "see (3.9), (3.15) and (3.19).",
    {"xtx_inv": lambda xtx: xtx},
)
_add(
    "inverted_diagonal",
    "The diagonal inverted on its own",
    "You inverted only the diagonal of X'X, as if the columns of X were orthogonal. Invert the "
    "whole matrix first: see (3.9) and (3.19).",
    {"xtx_inv": lambda xtx: np.diag(1 / np.diag(xtx))},
)
_add(
    "separate_regressions",
    "Simple regressions for a multiple one",
    "That comes from a simple regression, which credits one variable with the effects of those "
    "that move with it. Put all the variables in one X and use (3.9).",
    {"b": lambda X, y, b: _simple_slopes(X, y, b)},
)
_add(
    "gradient_without_2",
    "The gradient without its factor 2",
    "You lost the factor 2. It cancels in the normal equations, but not in the gradient (3.7).",
    {"gradient": lambda gradient: gradient / 2},
)
_add(
    "gradient_sign",
    "The gradient's sign",
    "Your gradient points downhill. The gradient (3.7) is −2X'y + 2X'Xb, which points uphill.",
    {"gradient": lambda gradient: -gradient},
)
_add(
    "a_for_a_inverse",
    "A for A⁻¹",
    "You multiplied b by A. The fit (3.14) must stay the same, XAb* = Xb, so b* = A⁻¹b: a column "
    "that shrinks needs a coefficient that grows.",
    {"b_star": lambda A, b: A @ b},
)
_add(
    "h_for_m",
    "H for M",
    "You used H where M belongs. H gives the fitted values, (3.14); M = I − H gives the "
    "residuals, (3.11) and (3.12).",
    {"M": lambda H: H},
    {"e": lambda y_hat: y_hat},
)
_add(
    "m_for_h",
    "M for H",
    "You used M where H belongs. M gives the residuals, (3.11); H = X(X'X)⁻¹X' gives the fitted "
    "values, (3.14) and (3.15).",
    {"H": lambda M: M},
    {"y_hat": lambda e: e},
)
_add(
    "one_for_identity",
    "1 − H for I − H",
    "You computed 1 − H, which subtracts every entry from 1. M in (3.12) needs the identity "
    "matrix, np.eye(n).",
    {"M": lambda H: 1 - H},
)
_add(
    "residual_sign",
    "The residual's sign",
    "You computed fitted minus observed. A residual is observed minus fitted, e = y − Xb: "
    "see (3.5).",
    {"e": lambda e: -e},
)
_add(
    "broadcasting",
    "(n, 1) − (n,) broadcasting",
    "You subtracted arrays of shapes (n, 1) and (n,), and NumPy made an n×n table of all the "
    "differences. In (3.5), y and Xb need the same shape: flatten both with .ravel().",
    {"e": lambda y, y_hat: y[:, None] - y_hat},
    {"e": lambda y, y_hat: y - y_hat[:, None]},
    builds_square=True,
)
_add(
    "not_divided",
    "e'e for s²",
    "You used the sum of squares e'e as it stands. Divide it by n − k to get s², which SAS "
    "calls the MSE: see (3.22).",
    {"s2": lambda residual_ss: residual_ss},
)
_add(
    "sigma_for_variance",
    "σ for σ²",
    "You used a standard deviation, σ or s, where the variance σ² or s² belongs: see (3.19), "
    "(3.22) and (3.23).",
    {"s2": lambda s2: np.sqrt(s2)},
    {"sigma2": lambda sigma2: np.sqrt(sigma2)},
)
_add(
    "no_square_root",
    "No square root",
    "You stopped at the variance. A standard error is its square root: see (3.19) and (3.22).",
    {"s": lambda s2: s2},
    {"se": lambda cov: np.diag(cov)},
    {"combination_se": lambda combination_variance: combination_variance},
)
_add(
    "no_variance_factor",
    "The factor σ² left out",
    "You left out the factor σ², or its estimate s² (the MSE). It scales both (X'X)⁻¹ in (3.19) "
    "and 1 − hᵢ in (3.23).",
    {"sigma2": lambda: 1.0},
)
_add(
    "h_for_1_minus_h",
    "hᵢ for 1 − hᵢ",
    "You mixed up hᵢ and 1 − hᵢ. The fitted value has variance σ²hᵢ, and the residual has the "
    "rest, σ²(1 − hᵢ): see (3.23).",
    {"leverage": lambda leverage: 1 - leverage},
)
_add(
    "ignored_covariance",
    "The covariance ignored",
    "You added variances only. The coefficients are correlated, so var(c'b) = c'var(b)c also "
    "takes in the off-diagonal entries of (3.19).",
    {"combination_variance": lambda c, cov: c**2 @ np.diag(cov)},
)
_add(
    "covariance_once",
    "The covariance counted once",
    "You counted each covariance once. It stands on both sides of the diagonal of (3.19), so "
    "c'var(b)c holds it twice.",
    {"combination_variance": lambda c, cov: c @ np.triu(cov) @ c},
)
_add(
    "normal_for_t",
    "1.96 for the t quantile",
    "You used the normal quantile (1.96 at 95 per cent). Since σ² is estimated by (3.22), take "
    "it from the t distribution with n − k degrees of freedom.",
    {"critical_t": lambda level: t_quantile(10**9, level)},
    {"critical_t": lambda level: round(t_quantile(10**9, level), 2)},
)
_add(
    "sse_swapped",
    "The two meanings of SSE",
    "You swapped the explained and the residual sum of squares. In the book, and in (3.24), SSE "
    "is the explained part; in SAS, SSE is the error part e'e.",
    {"explained_ss": lambda residual_ss: residual_ss},
    {"residual_ss": lambda explained_ss: explained_ss},
)
_add(
    "uncentered_ss",
    "Uncentred sums of squares",
    "You measured variation from zero, as y'y does. The sums of squares in (3.24) are taken "
    "about the mean: SST = y'Ny = Σ(yᵢ − ȳ)².",
    {"total_ss": lambda yty: yty},
    {"explained_ss": lambda y_hat: y_hat @ y_hat},
    {"r2": lambda r2_uncentered: r2_uncentered},
)
_add(
    "r_for_r2",
    "R for R²",
    "You used R, the correlation between y and ŷ. R² in (3.24) is its square.",
    {"r2": lambda r2: np.sqrt(r2)},
)
_add(
    "adjusted_for_r2",
    "Adjusted R² for R²",
    "That is the adjusted R² of (3.25). R² itself, (3.24), has no degrees of freedom in it.",
    {"r2": lambda r2_adjusted: r2_adjusted},
)
_add(
    "r2_not_adjusted",
    "R² for adjusted R²",
    "That is R² itself. The adjusted R² scales 1 − R² by (n − 1)/(n − k): see (3.25).",
    {"r2_adjusted": lambda r2: r2},
)
_add(
    "log10",
    "log₁₀ for the natural logarithm",
    "You took logarithms to base 10. A coefficient in (3.1) is a relative change only with "
    "natural logarithms: use np.log.",
    {"y": lambda y, log_y: y / np.log(10) if log_y else y},
    {"X": lambda X, log_columns: _in_base_ten(X, log_columns)},
    {
        "y": lambda y, log_y: y / np.log(10) if log_y else y,
        "X": lambda X, log_columns: _in_base_ten(X, log_columns),
    },
)
_add(
    "fraction_as_percent",
    "A fraction read as per cent",
    "You gave a fraction. When y in (3.1) is a logarithm, a coefficient is a relative change: "
    "multiply by 100 to get per cent.",
    {"percent_effect": lambda b: b},
    {"exact_percent_effect": lambda b: np.expm1(b)},
    {"exact_percent_effect": lambda b: b},
)
_add(
    "log_approximation",
    "100·b for the exact effect",
    "That is the approximation 100·b. Adding b to log y in (3.1) multiplies y by exp(b), so the "
    "exact change is 100·(exp(b) − 1) per cent.",
    {"exact_percent_effect": lambda b: 100 * b},
)


def _simple_slopes(X: Array, y: Array, b: Array) -> Array:
    """The slope of y on each column alone. The constant keeps its entry of b."""
    centred = X - X.mean(axis=0)
    return np.where(np.ptp(X, axis=0) > 0, y @ centred / np.sum(centred**2, axis=0), b)
