"""Mistakes that fit another model than the one asked for, or use it at another point."""

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.exercises.mistakes.mistake import Mistake


def _with_column(X: Array, j: int, values: Array | float) -> Array:
    changed = X.copy()
    changed[:, j] = values
    return changed


def _unlogged(X: Array, columns: list[int]) -> Array:
    changed = X.copy()
    changed[:, columns] = np.exp(X[:, columns])
    return changed


def _without_its_one(weights: Array) -> Array:
    return np.r_[0, weights[1:]] if weights[0] == 1 else weights


MODEL = (
    Mistake(
        "x_and_y_swapped",
        "x and y swapped",
        "You explained the regressor by y. In (3.1), y is the variable to be explained, and the "
        "others go into X.",
        [{"X": lambda X, y: _with_column(X, 1, y), "y": lambda X: X[:, 1]}],
    ),
    Mistake(
        "regressors_reordered",
        "The regressors in another order",
        "Your regressors are in another order. The fit is the same, but the entries follow the "
        "columns of X: see (3.2).",
        [
            {"X": lambda X: X[:, [0, 2, 1, *range(3, X.shape[1])]]},
            {"X": lambda X: X[:, [0, 1, 3, 2, *range(4, X.shape[1])]]},
        ],
    ),
    Mistake(
        "regressor_left_out",
        "A regressor left out",
        "Your model lacks one of the regressors. X in (3.2) has a column for each of them.",
        [
            {"X": lambda X: np.delete(X, 1, axis=1) if X.shape[1] > 2 else X},
            {"X": lambda X: np.delete(X, 2, axis=1)},
            {"X": lambda X: np.delete(X, 3, axis=1)},
        ],
    ),
    Mistake(
        "zeros_for_ones",
        "Zeros for the column of ones",
        "Your first column holds zeros. The constant in (3.2) multiplies a column of ones.",
        [{"X": lambda X: _with_column(X, 0, 0)}],
    ),
    Mistake(
        "no_logarithm",
        "A logarithm not taken",
        "You used a variable as it stands where the model, (3.1), has its logarithm.",
        [
            {"y": lambda y, log_y: np.exp(y) if log_y else y},
            {"X": lambda X, log_columns: _unlogged(X, log_columns)},
        ],
    ),
    Mistake(
        "extra_logarithm",
        "A logarithm too many",
        "You took the logarithm of a variable that the model, (3.1), has as it stands.",
        [{"y": lambda y: np.log(y)}, {"X": lambda X: _with_column(X, 1, np.log(X[:, 1]))}],
    ),
    Mistake(  # Like the next, it has no slip: it lies in picking an entry, not in working it out.
        "entry_of_the_constant",
        "The constant's entry for a slope's",
        "That entry belongs to the constant. It comes first in (3.2), at position 0, so the first "
        "slope is at position 1.",
    ),
    Mistake(
        "entry_of_another",
        "Another coefficient's entry",
        "That entry belongs to another coefficient. They follow the columns of X in (3.2), and "
        "Python counts them from 0.",
    ),
    Mistake(
        "intercept_left_out",
        "The intercept left out",
        "You left out the intercept. A row of X in (3.2) starts with a 1, and so does a new one.",
        [
            {"x_new": lambda x_new: _without_its_one(x_new)},
            {"c": lambda c: _without_its_one(c)},
        ],
    ),
    Mistake(
        "intercept_and_slope_swapped",
        "Intercept and slope swapped",
        "You took the intercept for the slope, and the slope for the intercept. The intercept "
        "comes first: see (3.2).",
        [
            {"trial": lambda trial: trial[::-1] if len(trial) == 2 else trial},
            {"x_new": lambda x_new: x_new[::-1] if len(x_new) == 2 else x_new},
            {"c": lambda c: c[::-1] if len(c) == 2 else c},
        ],
    ),
)
