"""F tests, White's covariance, VIFs and sums of squares by term, beside statsmodels."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import variance_inflation_factor

import ols_widgets as ols

KINDS = [None, "HC0", "HC1", "HC2", "HC3"]


def made_up(seed=0, n=80):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(5, 2, (n, 3)), columns=["a", "b", "c"])
    data["b"] += data["a"]
    data["g"] = rng.choice(["E", "N", "S"], n)
    return data.assign(y=1 + data["a"] / 2 + rng.normal(size=n) * data["c"])


def both(formula, kind=None, data=None):
    data = made_up() if data is None else data
    fit, theirs = ols.regress(data, formula), smf.ols(formula, data)
    if kind:
        return fit.robust(kind), theirs.fit(cov_type=kind, use_t=True)
    return fit, theirs.fit()


def assert_same_test(test, theirs):
    assert (test.F, test.p) == pytest.approx((theirs.fvalue, theirs.pvalue), rel=1e-8)
    assert test.df == (theirs.df_num, theirs.df_denom)


@pytest.mark.parametrize("kind", KINDS)
def test_all_that_follows_from_the_covariance(kind):
    fit, theirs = both("y ~ g + a + b", kind)
    assert fit.cov == pytest.approx(theirs.cov_params().to_numpy())
    columns = [theirs.params, theirs.bse, theirs.tvalues, theirs.pvalues, theirs.conf_int(0.1)]
    assert fit.table(0.9).to_numpy() == pytest.approx(np.column_stack(columns))
    assert list(fit.table()) == ["b", "se", "t", "p", "lower", "upper"]
    assert fit.anova().loc["Model", "F"] == pytest.approx(theirs.fvalue)
    assert fit.combination({"a": 1, "b": -2}).se == pytest.approx(
        theirs.t_test("a - 2*b").sd.item()
    )
    new = made_up().iloc[:3]
    expected = theirs.get_prediction(new).summary_frame()
    for interval, column in (("mean", "mean_ci_upper"), ("observation", "obs_ci_upper")):
        assert fit.predict(new, interval)["upper"].to_numpy() == pytest.approx(expected[column])
    assert ("White" in repr(fit)) == bool(kind)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("a = 0, b = 0.1", None),
        ("a = b = c", None),
        ("2 A − b/4 + 1e-1 = -(c - 3)", "2*a - b/4 + 0.1 = -(c - 3)"),
        ("a and b; constant == 1", "a, b, Intercept = 1"),
        ("g = 0", "g[T.N], g[T.S]"),
        ("g[N] = g[s]", "g[T.N] = g[T.S]"),
        (["a", "`b` = 1"], "a, b = 1"),
        ("c:a = 0", "a:c = 0"),
        ("C(g) a#c", "g[T.N], g[T.S], a:c"),
        ("(a = 1) (b = 0)", "a = 1, b = 0"),
    ],
)
def test_restrictions_in_words(ours, theirs, kind):
    fit, expected = both("y ~ g + a + b + c + a:c", kind)
    assert_same_test(fit.test(ours), expected.f_test(theirs or ours))


def test_a_power_is_named_in_either_spelling_and_only_if_it_is_there():
    data = made_up()
    fit = ols.regress(data, "y ~ a + a^2 + log(b)")
    expected = smf.ols("y ~ a + I(a**2) + np.log(b)", data).fit().f_test(np.eye(4)[2:])
    assert_same_test(fit.test("a ** 2 = 0, log( b ) = 0"), expected)
    assert_same_test(fit.test("I(a**2), np.log(b)"), expected)
    with pytest.raises(ols.DataError, match="not linear"):
        fit.test("a**3 = 0")


@pytest.mark.parametrize("seed", range(10))
def test_matrices_in_any_units(seed):
    rng = np.random.default_rng(seed)
    X, y, q = rng.normal(size=(30, 4)), rng.normal(size=30), rng.integers(1, 5)
    R, r, units = rng.normal(size=(q, 4)), rng.normal(size=q), 10.0 ** rng.integers(-9, 9, 4)
    expected = sm.OLS(y, X).fit().f_test((R, r))
    fit = ols.fit(X * units, y)
    by_name = pd.DataFrame(R * units, columns=fit.names).iloc[:, ::-1]
    for given in [(R * units, r), ((R * units, r),), ((R * units).tolist(), list(r)), (by_name, r)]:
        assert_same_test(fit.test(*given), expected)
    sums = ols.from_cross_products(X.T @ X, X.T @ y, y @ y, 30, constant=False)
    assert_same_test(sums.test(R, r), expected)
    assert pytest.approx(fit.t[1] ** 2) == fit.test([0, 1, 0, 0]).F


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("smaller", "restrictions"),
    [("y ~ a", "b, c"), ("y ~ I(a + b) + c", "a = b"), ("y ~ 0 + a + b", "Intercept, c")],
)
def test_a_smaller_model_in_any_order_of_rows(smaller, restrictions, kind):
    fit, theirs = both("y ~ a + b + c", kind)
    small = ols.regress(made_up().sample(frac=1, random_state=1), smaller)
    test = fit.test(small)
    assert_same_test(test, theirs.f_test(restrictions))
    assert test.extra_ss == pytest.approx(small.residual_ss - fit.residual_ss)


def test_fits_on_different_rows_are_refused_and_the_advice_works():
    data = made_up()
    data.loc[:9, "b"] = np.nan
    with pytest.raises(ols.DataError, match=r"different rows \(70 and 80\)") as error:
        ols.regress(data, "y ~ a + log(b)").test(ols.regress(data, "y ~ a"))
    larger = ols.regress(data, "y ~ a + log(b)")
    same_rows = eval(re.search(r"data\.loc\[.*?\]", str(error.value))[0])
    test = larger.test(ols.regress(same_rows, "y ~ a"))
    assert_same_test(test, smf.ols("y ~ a + np.log(b)", data).fit().f_test([0, 0, 1]))
    with pytest.raises(ols.DataError, match="different rows"):
        ols.regress(data[11:], "y ~ a + b").test(ols.regress(data[10:-1], "y ~ a"))


@pytest.mark.parametrize(
    ("hypothesis", "message"),
    [
        ("y ~ c", "'c' is no combination"),
        ("y ~ a + b + c + g", r"larger\.test\(smaller\)"),
        ("y ~ b + g + I(a - b)", "same space"),
        ("c ~ a", "different values of y"),
        ("d = 0", "no coefficient called 'd'"),
        ("a * b = 1", "not linear"),
        ("a / 0 = 1", "not linear"),
        ("a =", "not linear"),
        ("a > 0", "no inequality"),
        ("a#b", "with # in that place"),
        ("g[E] = g[N]", "base level"),
        ("a = 0,5", "with a point"),
        ("a = 0, b = 0, a + b = 1", "Restriction 3 follows"),
        ("a = a", "involves no coefficient"),
        ("g + a = 0", "g has 2 coefficients"),
        ("", "no restriction"),
        ([[0, 1]], "each of the 5 columns"),
        (np.ones((6, 5)) + np.eye(6, 5), "Restriction 6 follows"),
    ],
)
def test_what_cannot_be_tested(hypothesis, message):
    data = made_up()
    if isinstance(hypothesis, str) and "~" in hypothesis:
        hypothesis = ols.regress(data, hypothesis)
    with pytest.raises(ols.DataError, match=message):
        ols.regress(data, "y ~ a + b + g").test(hypothesis)


@pytest.mark.parametrize("seed", range(8))
def test_the_display_is_true(seed):
    fit, theirs = both("y ~ a + b + c", data=made_up(seed))
    text = repr(fit.test("a - 2*b = 0.5, c"))
    rise, q, s2, F = map(float, re.search(r"= \((\S*) / (\d)\) / (.*) = (.*), with", text).groups())
    expected = theirs.f_test("a - 2*b = 0.5, c")
    assert [rise / q / s2, F] == pytest.approx([expected.fvalue] * 2, rel=1e-4)
    assert ("not rejected" in text) == (expected.pvalue > 0.05)
    shown = [line.split("  ")[0] for line in text.splitlines()[2:4]]
    assert_same_test(fit.test(shown), expected)


def test_an_f_that_is_undefined_says_why():
    data = made_up().assign(lone=np.arange(80) == 3)
    assert "s is not positive" in repr(ols.regress(data, "I(2 * a) ~ a + b").test("b = 0"))
    fit = ols.regress(data, "y ~ lone")
    assert "singular" in repr(fit.robust().test("constant + lone = 0"))
    with pytest.raises(ols.DataError, match="row 3 has leverage"):
        fit.robust("hc3")
    with pytest.raises(ols.DataError, match=r"without \.robust"):
        ols.sas_output(fit.robust())


@pytest.mark.parametrize("formula", ["y ~ g + a + b", "y ~ g + c + a + a:g", "y ~ 0 + b + a"])
@pytest.mark.parametrize(("kind", "number"), [("sequential", 1), ("partial", 2)])
def test_sums_of_squares_by_term(formula, kind, number):
    fit, theirs = both(formula)
    expected = sm.stats.anova_lm(theirs, typ=number).rename({"Residual": "Error"})
    ours = fit.anova(kind)
    expected = expected.loc[ours.index, ["df", "sum_sq", "F", "PR(>F)"]].to_numpy()
    assert ours[["df", "ss", "F", "p"]].to_numpy() == pytest.approx(expected, nan_ok=True)


def test_vif_on_longley_and_from_cross_products():
    longley = ols.load("longley")
    fit = ols.regress(longley, f"{longley.columns[0]} ~ .")
    standardised = sm.add_constant((fit.X - fit.X.mean(0))[:, 1:] / fit.X.std(0)[1:])
    expected = [variance_inflation_factor(standardised, j) for j in range(1, fit.k)]
    assert fit.vif().to_dict() == pytest.approx(dict(zip(fit.names[1:], expected, strict=True)))
    sums = ols.from_cross_products(fit.xtx, fit.xty, fit.yty, fit.n, fit.names)
    assert sums.vif().to_numpy() == pytest.approx(expected, rel=1e-5)
    with pytest.raises(ols.DataError, match="with a constant"):
        both("y ~ 0 + a + b")[0].vif()


def test_engels_law():
    engel = ols.load("engel")
    assert ols.regress(engel, "log(foodexp) ~ log(income)").b[1].round(3) == 0.856
    fit = ols.regress(engel, "foodexp ~ income")
    assert (fit.se[1].round(3), fit.robust().se[1].round(3)) == (0.014, 0.052)


@pytest.mark.parametrize("shift", [30, 1e3, 1e7])
@pytest.mark.parametrize("kind", [None, "HC3"])
def test_columns_far_from_zero_change_no_test_of_a_slope(shift, kind):
    _, theirs = both("y ~ a + b + c", kind)
    far = made_up()
    far[["y", "a", "b"]] += shift
    fit = ols.regress(far, "y ~ a + b + c")
    fit = fit.robust(kind) if kind else fit
    expected = theirs.f_test("b = 0, c = 0").fvalue
    for test in (fit.test("b, c"), fit.test(ols.regress(far, "y ~ a"))):
        assert float(test.F) == pytest.approx(expected, rel=1e-7)
    assert fit.se[1:] == pytest.approx(theirs.bse.to_numpy()[1:], rel=1e-7)
