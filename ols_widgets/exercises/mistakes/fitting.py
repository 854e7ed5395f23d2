"""Mistakes on the way from the data to b, ŷ and e."""

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.exercises.mistakes.mistake import MOST_ROWS_FOR_SQUARE, Mistake


def _without_constant(X: Array) -> Array:
    return X[:, ~np.all(X == 1, axis=0)]


def _in_base_ten(X: Array, columns: list[int]) -> Array:
    return X / np.where(np.isin(np.arange(X.shape[1]), columns), np.log(10), 1)


def _if_few(X: Array) -> Array:
    """For a slip that makes an n×n array, in a mistake whose other slips do not."""
    if len(X) > MOST_ROWS_FOR_SQUARE:
        raise ValueError
    return X


def _simple_slopes(X: Array, y: Array, b: Array) -> Array:
    """The slope of y on each column alone. The constant keeps its entry of b."""
    centred = X - X.mean(axis=0)
    return np.where(np.ptp(X, axis=0) > 0, y @ centred / np.sum(centred**2, axis=0), b)


FITTING = (
    Mistake(
        "no_constant",
        "No constant",
        "Your X has no column of ones, which forces the fit through the origin. The first column "
        "of X is all ones: see (3.2).",
        [{"X": lambda X: _without_constant(X)}],
    ),
    Mistake(
        "constant_last",
        "The constant in the last column",
        "You put the column of ones last. The fit is the same, but the entries are in another "
        "order. The constant comes first: see (3.2).",
        [{"X": lambda X: np.roll(X, -1, axis=1) if np.all(X[:, 0] == 1) else X}],
    ),
    Mistake(
        "elementwise_product",
        "* for @",
        "You multiplied entry by entry with *. A matrix product, as in (3.6) or (3.9), also adds "
        "the products up. In NumPy it is written @.",
        [
            {"xtx": lambda X: X.T * X},
            {"xtx": lambda X: X * X},
            {"xty": lambda X, y: X.T * y},
            {"yty": lambda y: y * y},
            {"b": lambda xtx_inv, X, y: xtx_inv @ X.T * y},
            {"b": lambda xtx_inv, xty: xtx_inv * xty},
            {"b": lambda xtx_inv, xty: xtx_inv * xty[:, None]},
            {"y_hat": lambda X, b: X * b},
            {"y_hat": lambda X, xtx_inv, y: _if_few(X) @ xtx_inv @ X.T * y},
            {"e": lambda X, xtx_inv, y: (np.eye(len(_if_few(X))) - X @ xtx_inv @ X.T) * y},
            {"residual_ss": lambda e: e * e},
            {"s2": lambda e, df: e * e / df},
            {"b_star": lambda A, b: np.linalg.inv(A) * b},
            {"combination_variance": lambda c, cov: c * cov * c},
        ],
        carries=False,
    ),
    Mistake(
        "elementwise_inverse",
        "1/A for the inverse",
        "You took the reciprocal of each entry, as 1/A and A**-1 do. The inverse in (3.9) is the "
        "matrix that gives I when multiplied by A: use np.linalg.inv.",
        [
            {"xtx_inv": lambda xtx: 1 / xtx},
            {"b": lambda xtx, xty: xty / xtx},
            {"cov": lambda sigma2, xtx: sigma2 / xtx},
            {"b_star": lambda A, b: (1 / A) @ b},
        ],
    ),
    Mistake(
        "xxt_for_xtx",
        "XX' for X'X",
        "You formed XX', which is n×n. The normal equations (3.8) use X'X, which is k×k: the "
        "transpose comes first.",
        [{"xtx": lambda X: X @ X.T}],
        carries=False,
        builds_square=True,
    ),
    Mistake(
        "no_inverse",
        "X'X not inverted",
        "You used X'X where its inverse belongs. Solving the normal equations brings in (X'X)⁻¹: "
        "see (3.9), (3.15) and (3.19).",
        [{"xtx_inv": lambda xtx: xtx}, {"cov": lambda sigma2, xtx: sigma2 * xtx}],
    ),
    Mistake(
        "inverted_diagonal",
        "The diagonal inverted on its own",
        "You inverted only the diagonal of X'X, as if the columns of X were orthogonal. Invert the "
        "whole matrix first: see (3.9) and (3.19).",
        [
            {"xtx_inv": lambda xtx: np.diag(1 / np.diag(xtx))},
            {"cov": lambda sigma2, xtx: np.diag(sigma2 / np.diag(xtx))},
        ],
    ),
    Mistake(
        "separate_regressions",
        "Simple regressions for a multiple one",
        "That comes from a simple regression, which credits one variable with the effects of those "
        "that move with it. Put all the variables in one X and use (3.9).",
        [
            {"b": lambda X, y, b: _simple_slopes(X, y, b)},
            {"percent_effect": lambda X, y, b: 100 * _simple_slopes(X, y, b)},
        ],
        carries=False,
    ),
    Mistake(
        "gradient_without_2",
        "The gradient without its factor 2",
        "You lost the factor 2. It cancels in the normal equations, but not in the gradient (3.7).",
        [{"gradient": lambda gradient: gradient / 2}],
    ),
    Mistake(
        "gradient_sign",
        "The gradient's sign",
        "Your gradient points downhill. The gradient (3.7) is −2X'y + 2X'Xb, which points uphill.",
        [{"gradient": lambda gradient: -gradient}],
    ),
    Mistake(
        "a_for_a_inverse",
        "A for A⁻¹",
        "You multiplied b by A. The fit (3.14) must stay the same, XAb* = Xb, so b* = A⁻¹b: a "
        "column that shrinks needs a coefficient that grows.",
        [{"b_star": lambda A, b: A @ b}],
    ),
    Mistake(
        "h_for_m",
        "H for M",
        "You have the fit where the residuals belong. H gives the fitted values, (3.14). What is "
        "left of y comes from M = I − H, (3.11) and (3.12).",
        [{"M": lambda H: H}, {"e": lambda y_hat: y_hat}],
    ),
    Mistake(
        "m_for_h",
        "M for H",
        "You have the residuals where the fit belongs. M gives the residuals, (3.11). The fitted "
        "values come from H = X(X'X)⁻¹X', (3.14) and (3.15).",
        [{"H": lambda M: M}, {"y_hat": lambda e: e}],
        carries=False,
    ),
    Mistake(
        "one_for_identity",
        "1 − H for I − H",
        "You computed 1 − H, which subtracts every entry from 1. M in (3.12) needs the identity "
        "matrix, np.eye(n).",
        [{"M": lambda H: 1 - H}, {"e": lambda y, y_hat: y.sum() - y_hat}],
    ),
    Mistake(
        "sign_in_m",
        "A sign in I − H",
        "A sign or the order is wrong. M in (3.12) is I − H: y itself, less its fitted part.",
        [{"M": lambda H: H - np.eye(len(H))}, {"M": lambda H: H + np.eye(len(H))}],
    ),
    Mistake(
        "residual_sign",
        "The residual's sign",
        "You computed fitted minus observed. A residual is observed minus fitted, e = y − Xb: see "
        "(3.5).",
        [{"e": lambda e: -e}],
    ),
    Mistake(
        "broadcasting",
        "(n, 1) − (n,) broadcasting",
        "You subtracted arrays of shapes (n, 1) and (n,), and NumPy made an n×n table of all the "
        "differences. In (3.5), y and Xb need the same shape: flatten both with .ravel().",
        [{"e": lambda y, y_hat: y[:, None] - y_hat}, {"e": lambda y, y_hat: y - y_hat[:, None]}],
        builds_square=True,
    ),
    Mistake(
        "log10",
        "log₁₀ for the natural logarithm",
        "You took logarithms to base 10. A coefficient in (3.1) is a relative change only with "
        "natural logarithms: use np.log.",
        [
            {"y": lambda y, log_y: y / np.log(10) if log_y else y},
            {"X": lambda X, log_columns: _in_base_ten(X, log_columns)},
            {
                "y": lambda y, log_y: y / np.log(10) if log_y else y,
                "X": lambda X, log_columns: _in_base_ten(X, log_columns),
            },
        ],
    ),
)
