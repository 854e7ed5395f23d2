"""Mistakes in sums of squares, and in the shares that are made of them."""

import numpy as np

from ols_widgets.exercises.mistakes.mistake import Mistake

SQUARES = (
    Mistake(
        "not_squared",
        "Summed without squaring",
        "You added the terms, or their sizes, without squaring them. As in (3.6), square each and "
        "then add.",
        [
            {"yty": lambda y: y.sum()},
            {"residual_ss": lambda e: e.sum()},
            {"residual_ss": lambda e: np.abs(e).sum()},
            {"sum_of_squares": lambda X, y, trial: np.sum(y - X @ trial)},
            {"sum_of_squares": lambda X, y, trial: np.abs(y - X @ trial).sum()},
            {"total_ss": lambda y: np.abs(y - y.mean()).sum()},
        ],
        carries=False,
    ),
    Mistake(
        "square_of_the_sum",
        "The square of the sum",
        "You added first and squared afterwards. As in (3.6), square each term and then add.",
        [
            {"yty": lambda y: y.sum() ** 2},
            {"residual_ss": lambda e: e.sum() ** 2},
            {"sum_of_squares": lambda X, y, trial: np.sum(y - X @ trial) ** 2},
        ],
        carries=False,
    ),
    Mistake(
        "outer_product",
        "yy' for y'y",
        "You formed yy', which is n×n. With the transpose first, as in (3.6), it is one number.",
        [{"yty": lambda y: np.outer(y, y)}],
        carries=False,
        builds_square=True,
    ),
    Mistake(
        "mean_for_sum",
        "A mean square for a sum",
        "That is a mean square, or variance. A sum of squares, as in (3.6) and (3.24), is not "
        "divided by anything.",
        [
            {"sum_of_squares": lambda sum_of_squares, n: sum_of_squares / n},
            {"sum_of_squares": lambda sum_of_squares, df: sum_of_squares / df},
            {"residual_ss": lambda residual_ss, n: residual_ss / n},
            {"residual_ss": lambda s2: s2},
            {"total_ss": lambda total_ss, n: total_ss / n},
            {"total_ss": lambda total_ss, n: total_ss / (n - 1)},
            {"explained_ss": lambda explained_ss, n: explained_ss / n},
            {"explained_ss": lambda explained_ss, n: explained_ss / (n - 1)},
        ],
        carries=False,
    ),
    Mistake(
        "length_for_square",
        "A length for its square",
        "That is the length of the vector. The sum of squares, as in (3.6), is its square.",
        [
            {"yty": lambda yty: np.sqrt(yty)},
            {"sum_of_squares": lambda sum_of_squares: np.sqrt(sum_of_squares)},
            {"residual_ss": lambda residual_ss: np.sqrt(residual_ss)},
            {"total_ss": lambda total_ss: np.sqrt(total_ss)},
            {"explained_ss": lambda explained_ss: np.sqrt(explained_ss)},
        ],
        carries=False,
    ),
    Mistake(
        "wrong_correction",
        "A wrong correction for the mean",
        "You took the wrong amount off y'y. The mean is in each of the n terms of SST in (3.24), "
        "so take off nȳ², which is (Σy)²/n.",
        [
            {"total_ss": lambda yty, y: yty - y.mean() ** 2},
            {"total_ss": lambda yty, y: yty - y.sum() ** 2},
            {"total_ss": lambda yty, y: yty - y.sum()},
            {"total_ss": lambda yty, y, n: yty - y.sum() ** 2 / (n - 1)},
            {"total_ss": lambda yty, y, n: yty - (n - 1) * y.mean() ** 2},
        ],
    ),
    Mistake(
        "total_for_residual",
        "SST and e'e mixed up",
        "You mixed up the total and the residual sum of squares. SST is about the mean of y, "
        "(3.24); e'e, which goes into (3.22), is about the fit.",
        [
            {"s2": lambda total_ss, df: total_ss / df},
            {"s2": lambda total_ss, n: total_ss / (n - 1)},
            {"total_ss": lambda residual_ss: residual_ss},
            {"residual_ss": lambda total_ss: total_ss},
        ],
    ),
    Mistake(
        "parts_misadded",
        "The split of SST",
        "The total is the sum of the two parts, as behind (3.24). So one part is the total minus "
        "the other: check your sign and your order.",
        [
            {"explained_ss": lambda total_ss, residual_ss: total_ss + residual_ss},
            {"explained_ss": lambda total_ss, residual_ss: residual_ss - total_ss},
        ],
    ),
    Mistake(
        "unexplained_share",
        "1 − R² for R²",
        "You have the share that is not explained where R² belongs, or the reverse. See (3.24) "
        "and (3.25).",
        [
            {"r2": lambda r2: 1 - r2},
            {"r2_adjusted": lambda r2_adjusted: 1 - r2_adjusted},
            {"r2_adjusted": lambda r2, n, df: 1 - (n - 1) / df * r2},
            {"auxiliary_r2": lambda auxiliary_r2: 1 - auxiliary_r2},
        ],
    ),
    Mistake(
        "part_over_part",
        "One part over the other",
        "You divided one part of the variation by the other. R² in (3.24) divides the explained "
        "part by the total.",
        [
            {"r2": lambda explained_ss, residual_ss: explained_ss / residual_ss},
            {"r2": lambda explained_ss, residual_ss: residual_ss / explained_ss},
            {"r2": lambda explained_ss, residual_ss: 1 - residual_ss / explained_ss},
        ],
    ),
    Mistake(
        "r2_squared",
        "R² squared again",
        "You squared R². The ratio in (3.24) is R² already.",
        [
            {"r2": lambda r2: r2**2},
            {"r2_adjusted": lambda r2, n, df: 1 - (n - 1) / df * (1 - r2**2)},
            {"vif": lambda auxiliary_r2: 1 / (1 - auxiliary_r2**2)},
        ],
    ),
    Mistake(
        "adjustment_inverted",
        "The adjustment upside down",
        "Your adjustment is upside down. In (3.25), 1 − R² is multiplied by (n − 1)/(n − k), "
        "which is above 1.",
        [{"r2_adjusted": lambda r2, n, df: 1 - df / (n - 1) * (1 - r2)}],
    ),
    Mistake(
        "n_for_n_minus_1",
        "n for n − 1",
        "You gave SST n degrees of freedom. It is about a mean, so (3.25) has n − 1.",
        [{"r2_adjusted": lambda r2, n, df: 1 - n / df * (1 - r2)}],
    ),
    Mistake(
        "gradient_term",
        "One term of the gradient",
        "One term of your gradient is missing, or lacks its 2 or its sign. It is −2X'y + 2X'Xb: "
        "see (3.7).",
        [
            {"gradient": lambda xty: -2 * xty},
            {"gradient": lambda xtx, trial: 2 * xtx @ trial},
            {"gradient": lambda xtx, xty, trial: -2 * xty + xtx @ trial},
            {"gradient": lambda xtx, xty, trial: -xty + 2 * xtx @ trial},
            {"gradient": lambda xtx, xty, trial: 2 * xty + 2 * xtx @ trial},
            {"gradient": lambda xtx, xty, trial: -2 * xty - 2 * xtx @ trial},
        ],
    ),
)
