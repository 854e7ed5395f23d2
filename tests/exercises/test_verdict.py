"""The forms that an answer may take, tolerances, and follow-through."""

from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

import ols_widgets as ols
from ols_widgets.exercises.mistakes import IN_MATRICES, MISTAKES
from ols_widgets.exercises.verdict import judge, judge_value
from ols_widgets.exercises.working import Working

# By hand: b = (1.6, 1.7), e = (-0.6, 1.7, -2.7, 1.6), e'e = 13.1, SST = 42.
X, Y = np.array([[1, 0], [1, 1], [1, 3], [1, 4]]), np.array([1, 5, 4, 10])
B = [1.6, 1.7]


@pytest.fixture(scope="module")
def bank():
    fit = ols.regress(ols.load("bank_wages"), "LOGSAL", ["EDUC", "LOGSALBEGIN"])
    return Working(fit.X, fit.y)


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        np.float32,
        pd.Series,
        pd.DataFrame,
        pl.Series,
        np.matrix,
        lambda b: np.matrix(b).T,
        lambda b: [[value] for value in b],
        lambda b: pd.Series(b, index=["const", "x"], dtype="Float64"),
        lambda b: [Fraction(str(value)) for value in b],
    ],
)
def test_any_form_of_the_right_answer(form):
    assert judge(form(B), "b", Working(X, Y)).right


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (None, "blank"),
        ([..., ...], "blank"),
        ("about two", "unreadable"),
        ([1.6, [1.7, 2]], "unreadable"),
        ([1.6 + 1j, 1.7], "unreadable"),
        (np.linalg.inv, "unreadable"),
        (10**400, "unreadable"),
        ([], "wrong shape"),
        ([1.6, 1.7, 0], "wrong shape"),
        (1.6, "wrong shape"),
        ([np.nan, 1.7], "wrong"),
        ([np.inf, 1.7], "wrong"),
        ([1.6, 1.71], "wrong"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_other_answers_get_a_verdict_without_the_key(answer, status):
    verdict = judge(answer, "b", Working(X, Y))
    assert verdict.status == status
    assert "1.6" not in verdict.message and "1.7" not in verdict.message


@pytest.mark.parametrize(
    ("answer", "quantity", "status"),
    [
        ([1.647, 0.023, 0.869], "b", "right"),
        ([1.65, 0.02, 0.87], "b", "too rounded"),
        ([1.647, 0, 0.869], "b", "wrong"),
        ([1.889, 0.025, 0.841], "b", "wrong"),
        (0.801, "r2", "right"),
        (0.799733, "r2_adjusted", "right"),
        (0.1778, "s", "right"),
        (14.892 / 471, "s2", "right"),
        (0.032, "s2", "too rounded"),  # Dividing by n - k - 1 gives 0.032 as well.
        (0.0315, "s2", "mistake"),
        (471, "df", "right"),
        (470, "df", "mistake"),
    ],
)
def test_the_books_figures_and_their_neighbours(bank, answer, quantity, status):
    assert judge(answer, quantity, bank).status == status


def test_residuals_may_share_their_decimals_but_not_be_zeros(bank):
    assert judge(np.round(bank["e"], 3), "e", bank).right
    assert not judge(np.zeros(474), "e", bank).right


@pytest.mark.parametrize("percent", [2.3, 2.31, 2.34, 2.3392])
def test_a_per_cent_effect_may_be_approximate_or_exact(bank, percent):
    assert judge(percent, "percent_effect", bank, entry=1).right


def test_zero_never_passes_for_a_small_coefficient():
    working = Working([[1, 2e14], [1, 3e14], [1, 4e14], [1, 5e14]], [4, 3, 2, 1])
    assert judge([6, -1e-14], "b", working).right
    assert not judge([6, 0], "b", working).right
    assert not judge(0, "b", working, entry=1).right
    assert not judge_value(0, 1e-14).right


def test_round_off_passes_for_a_true_zero():
    flat = Working([[1, 1], [1, 2], [1, 3]], [0.1, 0.7, 0.1])
    assert judge([0.3, 0], "b", flat).right
    assert judge([0.3, 3e-17], "b", flat).right
    assert not judge([0.3, 1e-4], "b", flat).right


def test_the_key_is_accurate_on_ill_conditioned_data():
    longley = ols.load("longley")
    working = Working(np.c_[np.ones(16), longley.drop(columns="TOTEMP")], longley["TOTEMP"])
    assert working["b"][0] == pytest.approx(-3482258.63459582, rel=1e-13)  # Certified by NIST.


def test_a_wrong_answer_on_many_rows_builds_no_square_matrix():
    random = np.random.default_rng(0)
    working = Working(np.c_[np.ones(60_000), random.random(60_000)], random.random(60_000))
    assert judge(np.mean(working["e"] ** 2), "s2", working).mistake.key == "n_for_df"
    assert judge(np.ones(60_000), "e", working).status == "wrong"


@pytest.mark.parametrize(
    ("answer", "quantity", "earlier", "status"),
    [
        ([0, 2, -3, 1], "e", {"b": [1, 2]}, "follows"),
        (7, "s2", {"b": [1, 2], "e": [0, 2, -3, 1]}, "follows"),
        (3, "s", {"s2": 9}, "follows"),
        (1 - 21 / 42, "r2", {"residual_ss": 21}, "follows"),
        ([2, 10, 8, 20], "e", {"M": 2 * np.eye(4)}, "follows"),
        (6.55, "s2", {"e": [0, 2, -3, 1]}, "right"),
        (2.57, "s", {"s2": 6.6}, "right"),
        (4, "s", {"s2": 9}, "wrong"),
        (0, "s2", {"e": [0, 0, 0, 0]}, "wrong"),
        (np.nan, "s", {"s2": -1}, "wrong"),
        (9, "s", {"s2": [81, 81], "b": None, "e": "text"}, "wrong"),
        ([5, 5], "b", {"xtx": np.ones((2, 2))}, "wrong"),
    ],
)
def test_follow_through(answer, quantity, earlier, status):
    assert judge(answer, quantity, Working(X, Y), earlier=earlier).status == status


def test_without_a_constant_the_two_forms_of_r2_do_not_follow_from_each_other():
    working = Working([1, 2, 3, 4], [10, 11, 10, 11])
    assert judge(62.4, "r2", working).right
    earlier = {"residual_ss": working["residual_ss"]}
    assert judge(-66.47, "r2", working, earlier=earlier).mistake.key == "one_minus_without_constant"


def test_an_instructor_is_told_what_is_missing():
    with pytest.raises(ols.DataError, match="needs c="):
        judge(1, "combination_se", Working(X, Y))
    with pytest.raises(ols.DataError, match="no quantity called 'mse'"):
        judge(1, "mse", Working(X, Y))


def test_another_confidence_level():
    assert judge(2.920, "critical_t", Working(X, Y, level=0.9)).right  # From a table of t(2).


def test_a_round_guess_is_not_taken_for_a_mistake():
    working = Working(residual_ss=10.4, n=10, k=5)
    assert judge(1.04, "s2", working).mistake.key == "n_for_df"
    assert judge(1, "s2", working).status == "wrong"


def test_a_guess_in_the_wrong_order():
    verdict = judge(np.sum((Y - X @ [2, 1]) ** 2), "sum_of_squares", Working(X, Y, trial=[1, 2]))
    assert "You took the intercept for the slope" in verdict.message


def test_a_second_slip_is_named_on_the_students_own_values():
    verdict = judge(14 / 4, "s2", Working(X, Y), earlier={"e": [0, 2, -3, 1]})
    assert "You divided by n." in verdict.message


def test_labels_count():
    working = Working(X, Y, names=["constant", "x"])
    cov = pd.DataFrame(working["cov"], ["const", "x"], ["const", "x"])
    assert judge(pd.Series(B[::-1], ["X", "Intercept"]), "b", working).right
    assert not judge(pd.Series(B, ["x", "const"]), "b", working).right
    assert judge(cov.iloc[::-1, ::-1], "cov", working).right
    assert not judge_value(
        pd.Series([1.5, 2.5], ["b", "a"]), pd.Series([1.5, 2.5], ["a", "b"])
    ).right
    # Programs count x1 from different columns, and a sorted table keeps its row numbers.
    assert judge(pd.Series(B, ["const", "x1"]), "b", Working(X, Y, names=["x1", "x2"])).right
    assert judge(pd.Series(B, [1, 0]), "b", working).right


def test_a_question_rules_out_what_cannot_happen_in_it():
    slope_through_zero = X[:, 1] @ Y / (X[:, 1] @ X[:, 1])
    by_hand, by_library = Working(X, Y), Working(X, Y, rule_out=IN_MATRICES)
    assert "inverted only the diagonal" in judge(slope_through_zero, "b", by_hand, entry=1).message
    told = judge(slope_through_zero, "b", by_library, entry=1).message
    assert told == MISTAKES["no_constant"].message
