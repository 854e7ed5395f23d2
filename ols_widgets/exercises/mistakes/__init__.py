"""The named mistakes. Keys are stored in gradebooks, so they never change.

Messages hold no numbers from the data, so they can be shown without revealing a key.
"""

from dataclasses import replace

from ols_widgets.exercises.mistakes.fitting import FITTING
from ols_widgets.exercises.mistakes.inference import INFERENCE
from ols_widgets.exercises.mistakes.mistake import Mistake
from ols_widgets.exercises.mistakes.model import MODEL
from ols_widgets.exercises.mistakes.squares import SQUARES
from ols_widgets.exercises.mistakes.statistics import STATISTICS
from ols_widgets.exercises.mistakes.testing import TESTING
from ols_widgets.exercises.mistakes.variances import VARIANCES

_RARE = [replace(one, is_rare=True) for one in (*MODEL, *SQUARES, *VARIANCES, *STATISTICS)]
MISTAKES: dict[str, Mistake] = {one.key: one for one in (*FITTING, *INFERENCE, *TESTING, *_RARE)}

# For `Working(rule_out=...)`: what cannot happen where a library does the fitting, and what cannot
# where the student has only a printout.
IN_MATRICES = frozenset(
    {
        *("constant_last", "zeros_for_ones", "xxt_for_xtx", "broadcasting", "elementwise_product"),
        *("elementwise_inverse", "no_inverse", "inverted_diagonal", "one_for_identity"),
    }
)
IN_THE_ROWS = frozenset(
    {
        *("no_constant", "constant_last", "zeros_for_ones", "x_and_y_swapped", "log10"),
        *("regressors_reordered", "regressor_left_out", "no_logarithm", "extra_logarithm"),
        *("separate_regressions", "xxt_for_xtx", "broadcasting", "one_for_identity", "h_for_m"),
    }
)

__all__ = ["IN_MATRICES", "IN_THE_ROWS", "MISTAKES", "Mistake"]
