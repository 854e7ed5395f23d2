"""Mistakes in tests, intervals for new rows, VIFs and robust standard errors."""

import numpy as np

from ols_widgets.core.distributions import f_tail
from ols_widgets.exercises.mistakes.mistake import Mistake

TESTING = (
    Mistake(
        "no_division_by_q",
        "F not divided by q",
        "You did not divide the rise in e'e by q. F sets the rise per restriction against the s² "
        "of (3.22).",
        [{"F": lambda F, q: F * q}],
    ),
    Mistake(
        "coefficients_for_q",
        "The wrong q",
        "You counted coefficients where restrictions belong. q is the number of equations in the "
        "claim, and only the s² of (3.22) has n − k degrees of freedom.",
        [{"q": lambda k: k}, {"q": lambda k: k - 1}, {"q": lambda k, q: k - q or q}],
    ),
    Mistake(
        "smaller_models_s2",
        "s² from the smaller model",
        "You divided by the smaller model's e'e. The s² of (3.22) comes from the larger model, "
        "where it is unbiased whether or not the claim is true.",
        [
            {"F": lambda F, residual_ss, restricted_ss: F * residual_ss / restricted_ss},
            {"F": lambda F, s2, restricted_ss, df, q: F * s2 / (restricted_ss / (df + q))},
        ],
    ),
    Mistake(
        "smaller_models_df",
        "The smaller model's n − k",
        "You took n − k from the smaller model. It belongs to the s² of (3.22), and so to the "
        "larger one.",
        [{"df": lambda df, q: df + q}, {"F": lambda F, df, q: F * (df + q) / df}],
    ),
    Mistake(
        "f_df_swapped",
        "F's degrees of freedom swapped",
        "You swapped the degrees of freedom. F has q first, and then the n − k of (3.22).",
        [{"F_p": lambda F, q, df: f_tail(F, df, q)}],
    ),
    Mistake(
        "one_tail",
        "One tail for two",
        "You took one tail. An error in b, (3.19), is as likely up as down, so a two-sided test "
        "counts both: double it.",
        [{"p": lambda p: p / 2}],
    ),
    Mistake(
        "two_tails_for_f",
        "Two tails for F",
        "You doubled the tail of F. A wrong claim can only raise e'e, by (3.6), so only the upper "
        "tail counts.",
        [{"F_p": lambda F_p: 2 * F_p}],
    ),
    Mistake(
        "own_disturbance_left_out",
        "A mean's interval for an observation",
        "That is for the mean. A new observation has a disturbance of its own, so add the s² of "
        "(3.22) to the variance.",
        [{"observation_se": lambda mean_se: mean_se}],
    ),
    Mistake(
        "error_in_b_left_out",
        "s alone for an observation",
        "That allows for the new observation's own disturbance, but not for the error in b. Add "
        "the variance of the fitted mean, from (3.19).",
        [{"observation_se": lambda s: s}],
    ),
    Mistake(
        "errors_added",
        "Standard errors added",
        "You added two standard errors. It is variances that add: the s² of (3.22), and that of "
        "the fitted mean.",
        [{"observation_se": lambda mean_se, s: mean_se + s}],
    ),
    Mistake(
        "vif_not_inverted",
        "1 − R² for the VIF",
        "That is 1 − R², the share of the regressor that is its own. Its variance in (3.19) grows "
        "by the reciprocal.",
        [{"vif": lambda vif: 1 / vif}],
    ),
    Mistake(
        "vif_from_own_r2",
        "The model's R² in a VIF",
        "You used the R² of y. A VIF takes (3.24) from the regression of this regressor on the "
        "other ones, and has no y in it.",
        [{"auxiliary_r2": lambda auxiliary_r2, r2: np.full_like(auxiliary_r2, r2)}],
    ),
    Mistake(
        "usual_for_robust",
        "Usual errors for robust ones",
        "That is the usual formula (3.19). White's keeps each squared residual with its own row.",
        [{"robust_cov": lambda cov: cov}],
    ),
    Mistake(
        "hc0_for_hc1",
        "HC0 for HC1",
        "That is HC0. For HC1, multiply the covariance by n / (n − k), as (3.22) does for s².",
        [{"robust_cov": lambda robust_cov, df, n: robust_cov * df / n}],
    ),
)
