"""Labels are honoured, or the input is refused."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

import ols_widgets as ols

X = pd.DataFrame({"const": 1, "a": [1.0, 2, 3, 5], "b": [0, 1, 1, 0]}, index=list("pqrs"))
Y = (10 + 2 * X.a + 5 * X.b).rename("w")


@pytest.fixture
def fit():
    return ols.fit(X, Y)


@pytest.mark.parametrize("x", [X.a, X[["a"]]], ids=["Series", "DataFrame"])
@pytest.mark.parametrize("y", [Y[::-1], Y.to_frame()[::-1], Y.reset_index(drop=True)])
@pytest.mark.parametrize("make", [ols.fit, ols.Fit])
def test_rows_in_another_order_are_refused(make, x, y):
    with pytest.raises(ols.DataError, match="different row labels"):
        make(x, y)
    assert make(x, y.to_numpy()).n == 4  # as the message advises


def test_labels_come_from_whichever_input_has_them():
    from_y, from_x = ols.fit(X.to_numpy(), Y.to_frame()), ols.fit(X.a, Y.to_numpy())
    assert (from_y.sample.y_name, from_y.names[0], from_x.names) == ("w", "x1", ("a",))
    assert list(from_y.influence().index) == list(from_x.influence().index) == list("pqrs")


def test_names_may_rename_but_not_swap():
    assert ols.fit(X, Y, ["const", "age", "male"]).names == ("const", "age", "male")
    with pytest.raises(ols.DataError, match="'a' by the label of another, 'b'"):
        ols.fit(X, Y, ["const", "b", "a"])


def test_a_list_of_series_needs_one_order():
    rows = [row for _, row in X.iterrows()]
    assert_allclose(ols.fit(rows, Y.to_numpy()).b, [10, 2, 5])
    with pytest.raises(ols.DataError, match="different labels"):
        ols.fit([*rows[:3], rows[3][::-1]], Y.to_numpy())


def test_a_frame_of_mixed_types():
    assert_allclose(ols.fit(X.astype({"const": "Int64", "b": bool}), Y).b, [10, 2, 5])
    with pytest.raises(ols.DataError, match=r"\(a\) is nan in row 3"):
        ols.fit(X.astype("Int64").replace(5, pd.NA), Y)


ROW = {"b": 0, "a": 1, "const": 1}


@pytest.mark.parametrize(
    "new",
    [
        ROW,
        [ROW],
        pd.Series(ROW),
        [pd.Series(ROW)],
        pd.DataFrame([ROW | {"town": "Ede"}]),
        pl.DataFrame([ROW]),
        {"b": [0], "a": np.ones(1), "const": 1},
        [1, 1, 0],
        pd.DataFrame([[1, 1, 0]]),
        pd.Series([1, 1, 0])[::-1],
    ],
)
def test_predict_matches_by_name(fit, new):
    assert fit.predict(new).tolist() == [12]


@pytest.mark.parametrize(
    "new, words",
    [
        (X.rename(columns={"a": "age"}), "there is no 'a'"),
        (pd.Series({"b": 0, "A": 1, "const": 1}), "there is no 'a'"),
        (pd.Series([1, 1, 0], index=[4, 5, 6]), "there is no 'const'"),
        (X[["const", "a", "b", "a"]], "two columns are called 'a'"),
        ({"const": 1, "a": X.a, "b": X.b[::-1]}, "different labels"),
        ({"const": 1, "a": [1, 2], "b": [1, 2, 3]}, "same length"),
    ],
)
def test_predict_refuses_labels_that_do_not_match(fit, new, words):
    with pytest.raises(ols.DataError, match=words):
        fit.predict(new)


def test_a_fit_without_names_cannot_match_a_frame():
    fit = ols.fit(X.to_numpy(), Y)
    with pytest.raises(ols.DataError, match="to_numpy"):
        fit.predict(X)
    assert_allclose(fit.predict(X.to_numpy()), Y)


def test_a_series_is_a_column_where_there_is_one_regressor():
    named, unnamed = ols.fit(X.a, 2 * X.a), ols.fit(X.a.to_numpy(), 2 * X.a)
    for fit in named, unnamed:
        assert fit.predict(X.a, "mean").prediction.to_dict() == (2 * X.a).to_dict()
    assert named.predict(X.loc["s"]).tolist() == [10]
    with pytest.raises(ols.DataError, match="there is no 'a'"):
        named.predict(X.b)


@pytest.mark.parametrize(
    "c",
    [
        [[0, 1, 0]],
        [[0], [1], [0]],
        pd.Series({"b": 0, "a": 1}),
        pd.DataFrame({"a": [1]}),
        pd.DataFrame({"a": [1], "b": [0], "const": [0]}),
        pd.DataFrame({"weight": {"a": 1, "b": 0, "const": 0}}),
        pd.Series([1, 0, 0], index=[1, 2, 0]),
    ],
)
def test_combination_matches_by_name(fit, c):
    assert fit.combination(c).estimate == 2


@pytest.mark.parametrize(
    "c, words",
    [
        ([[0, 1], [0, 0]], "one row of weights"),
        (pd.DataFrame([[0, 1], [0, 0]]), "one row of weights"),
        (pd.Series([1, 1], index=["x1", "x1"]), "stands twice"),
        (pd.Series([0, 1, 0, 0], index=[5, 6, 7, 8]), "there is no 'x1'"),
    ],
)
def test_combination_refuses_what_it_would_have_to_guess(c, words):
    with pytest.raises(ols.DataError, match=words):
        ols.fit(np.eye(4), Y).combination(c)


def test_cross_products_are_matched_by_name():
    xtx, xty = X.T @ X, X.T @ Y
    for given in xty[::-1], xty[::-1].to_frame(), xty[::-1].to_frame().T:
        fit = ols.from_cross_products(xtx[::-1], given, Y @ Y, 4)
        assert dict(zip(fit.names, fit.b, strict=True)) == {"const": 10, "a": 2, "b": 5}
    with pytest.raises(ols.DataError, match="there is no 'a'"):
        ols.from_cross_products(xtx, xty.rename({"a": "age"}), Y @ Y, 4)
    with pytest.raises(ols.DataError, match="label of another"):
        ols.from_cross_products(xtx.to_numpy(), xty[::-1], Y @ Y, 4, names=X.columns)
