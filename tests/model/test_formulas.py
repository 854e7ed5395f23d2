"""Formulas, beside statsmodels' reading of them."""

import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf

import ols_widgets as ols


@pytest.fixture
def data():
    rng, n = np.random.default_rng(4), 120
    frame = pd.DataFrame(rng.uniform(1, 9, (n, 4)), columns=["y", "a", "b", "c"])
    frame["g"], frame["h"] = rng.choice(["N", "E", "S"], n), rng.choice(["f", "m"], n)
    frame["code"] = rng.integers(1, 4, n)
    return frame.set_axis(range(100, 100 + n))


def assert_same_model(fit, theirs):
    assert fit.k == len(theirs.params)
    assert fit.y_hat == pytest.approx(theirs.fittedvalues.to_numpy(), rel=1e-9)
    assert sorted(fit.b) == pytest.approx(sorted(theirs.params), rel=1e-7)
    assert sorted(fit.se) == pytest.approx(sorted(theirs.bse), rel=1e-7)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("log(y) ~ a + b + b**2 + a:h", "np.log(y) ~ a + b + I(b**2) + a:h"),
        ("np.log(Y)~A+a^2+a ^ 3", "np.log(y) ~ a + I(a**2) + I(a**3)"),
        ("y ~ a + a² + b**0.5 + log(c)^2", "y ~ a + I(a**2) + np.sqrt(b) + I(np.log(c)**2)"),
        ("y**2 ~ I(1 + a^2 * b)", "I(y**2) ~ I(1 + a**2 * b)"),
        ("I(y / a) ~ I(1/a) + I(b > 5) + I(g != 'S')", "I(y/a) ~ I(1/a) + I(b>5) + I(g != 'S')"),
        ("y ~ a**2:g + a", "y ~ I(a**2):g + a"),
        ("y ~ . - code - c", "y ~ a + b + g + h"),
        ("y ~ C(a > 5) + code:b + C(code)", None),
        ("y ~ (a + b) * g - b:g", None),
        ("y ~ a * g * h", None),
        ("y ~ g:h", None),
        ("y ~ 0 + g:h + a", None),
        ("y ~ a + g + h - 1", None),
        ("y ~ -1 + a:g", None),
        ("y ~ a:b + a + a + b:a", None),
        ("y ~ 1", None),
        ("y ~ a + b * c : g", None),
        ("y ~ {a + b} + -1", "y ~ I(a + b) - 1"),
    ],
)
def test_a_formula_gives_statsmodels_model(data, ours, theirs):
    fit, expected = ols.regress(data, ours), smf.ols(theirs or ours, data).fit()
    assert_same_model(fit, expected)
    new = data.iloc[[7, 3]].drop(columns="y")
    assert pickle.loads(pickle.dumps(fit)).predict(new) == pytest.approx(expected.predict(new))


@pytest.mark.parametrize("seed", range(25))
def test_random_formulas_span_what_statsmodels_spans(data, seed):
    rng = np.random.default_rng(seed)
    terms = [":".join(rng.choice([*"abgh"], rng.integers(1, 4), replace=False)) for _ in range(4)]
    formula = f"y ~ {rng.integers(2)} + {' + '.join(terms)}"
    fit, theirs = ols.regress(data, formula), smf.ols(formula, data).fit()
    assert fit.k == np.linalg.matrix_rank(theirs.model.exog)
    assert fit.y_hat == pytest.approx(theirs.fittedvalues.to_numpy())


def test_names_are_as_typed_and_levels_as_in_a_list_of_xs(data):
    fit = ols.regress(data, "log(y) ~ a:h + A + a^2 + C(code) + h")
    assert fit.names == ("constant", "a", "a^2", "code[2]", "code[3]", "h[m]", "a:h[m]")
    assert fit.sample.y_name == "log(y)"
    data.loc[103, "a"] = np.nan
    options = {"categorical": ["code"], "base": {"g": "S"}}
    listed = ols.regress(data, "y", ["a", "g", "code"], **options)
    for frame in (data, pl.DataFrame(data.to_dict("list"))):
        assert repr(ols.regress(frame, "y ~ a + g + code", **options)) == repr(listed)


def test_awkward_names_can_be_quoted(data):
    names = {"y": "yield", "a": "net pay", "b": "Sepal.Length", "c": "2020", "g": "a-b"}
    expected = smf.ols("np.log(y) ~ np.log(a) + np.sqrt(b) + c + I(c**2) + g", data).fit()
    for formula in (
        "log(yield) ~ log(`net pay`) + sqrt(Sepal.Length) + `2020` + `2020`^2 + `a-b`",
        "log(yield) ~ log(Q('net pay')) + sqrt('Sepal.Length') + '2020' + '2020'**2 + \"a-b\"",
    ):
        assert_same_model(ols.regress(data.rename(columns=names), formula), expected)


@pytest.mark.parametrize(
    ("formula", "meant"),
    [
        ("y ~ (a + b)**2", "I((a + b)**2)"),
        ("y ~ (a - 1)**2", "I((a - 1)**2)"),
        ("y ~ (a + 3)^2", "I((a + 3)**2)"),
        ("y ~ a**(1/3)", "I(a**(1/3))"),
        ("y ~ a / b", "I(a / b)"),
        ("y ~ a / 1000", "I(a / 1000)"),
        ("y ~ a - b", "I(a - b)"),
        ("y ~ (a:b)^2", "I((a * b)**2)"),
        ("y ~ 1 / a", "I(1 / a)"),
    ],
)
def test_arithmetic_is_asked_about_and_the_advice_works(data, formula, meant):
    with pytest.raises(ols.DataError) as error:
        ols.regress(data, formula)
    advised = re.search(r"I\(.*?\)(?= for|\.$)", str(error.value))[0]
    assert_same_model(ols.regress(data, f"y ~ {advised}"), smf.ols(f"y ~ {meant}", data).fit())


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ a * a", r"write a\*\*2"),
        ("y ~ 2 * a", "number 2 is no term"),
        ("y ~ b + (a - 1)", "in brackets has two readings"),
        ("y ~ I(g == 'n')", "'g' is never 'n'"),
        ("y ~ I(g > 'N')", "puts text in order"),
        ("y ~ g + I(g == 'S'):a + g:a", "write out the others"),
        ("y ~ a + 2", "number 2 is no term"),
        ("y - a ~ b", r"I\(y - a\)"),
        ("y ~ a^-1", r"I\(x\*\*-1\)"),
        ("y ~ net pay", "backticks"),
        ("y ~ log(net pay)", "backticks"),
        ("y ~ a | g", "no term"),
        ("y ~ poly(a, 2)", r"x \+ x\*\*2"),
        ("y ~ C(g, Treatment('S'))", "base="),
        ("y ~ I(__import__('os'))", "cannot work out"),
        ("y ~ I(2)", "uses no column"),
        ("y ~ log(g)", "holds categories"),
        ("g ~ a", "y must be a number"),
        ("y ~ aa", "no column called 'aa'"),
        ("y ~ y + a", "explain itself"),
        ("y ~ 0", "empty"),
        ("~ a", "has y, then ~"),
        ("y ~ a ~ b", "more than one ~"),
        ("y ~ a +", "a term is missing before the end"),
        ("y ~ (a + b", r"a \) is missing"),
        ("y ~ log(a", "never closed"),
        ("y ~ a, b", ", is not expected"),
        ("y", "write a formula"),
        ("y ~ " + "*".join(f"I(a + {i})" for i in range(30)), "terms, which is the limit"),
    ],
)
def test_what_cannot_be_read_names_the_cause(data, formula, message):
    with pytest.raises(ols.DataError, match=message):
        ols.regress(data, formula)


def test_the_formula_has_its_place_among_the_arguments(data):
    for given, named in [
        (("y ~ a", data), {}),
        (("y ~ a",), {"data": data}),
        ((data,), {"formula": "y ~ a"}),
        ((), {"formula": "y ~ a", "data": data}),
    ]:
        with pytest.raises(ols.DataError, match=re.escape("ols.regress(data, 'y ~ a')")):
            ols.regress(*given, **named)
    assert ols.regress(data=data, y="y ~ a").k == 2
    with pytest.raises(ols.DataError, match="its own xs"):
        ols.regress(data, "y ~ a", ["b"])
    assert ols.regress(data, "y ~ a", constant=False).names == ("a",)


def test_a_value_without_a_log_names_its_row_unless_the_row_is_dropped(data):
    data.loc[[104, 110], "a"] = 0, -2
    with pytest.raises(ols.DataError, match=r"log\(a\) has no value in row 104, where a is 0, nor"):
        ols.regress(data, "y ~ log(a) + b")
    with pytest.raises(ols.DataError, match=r"row 110, where a \+ 1 is -1\."):
        ols.regress(data, "y ~ sqrt(a + 1)")
    data.loc[[104, 110], "b"] = np.nan
    fit = ols.regress(data, "y ~ log(a) + I(b > 5)")
    assert fit.notes == ("2 of 120 rows dropped for missing values (b: 2).",)
    assert np.isnan(fit.predict({"a": [2, 2], "b": [np.nan, 6]})).tolist() == [True, False]
    with pytest.raises(ols.DataError, match="where a is -1"):
        fit.predict({"a": -1, "b": 3})


@pytest.mark.filterwarnings("error")
def test_a_prediction_says_when_it_extrapolates():
    area = np.arange(10.0, 50)
    data = {"area": area, "rooms": area / 10 + np.sin(area) / 5, "price": np.sqrt(area)}
    fit = ols.regress(data, "price ~ area + rooms")
    fit.predict(data, interval="mean")
    with pytest.warns(ols.Extrapolation, match="1 of 2 rows.*area is 60, .* from 10 to 49"):
        fit.predict({"area": [30, 60], "rooms": [3, 4]})
    with pytest.warns(ols.Extrapolation, match="each value is within its range"):
        fit.predict({"area": 12, "rooms": 4.5})


def test_a_threshold_is_compared_at_the_precision_of_its_column():
    data = pd.DataFrame({"gpa": np.float32([2.9, 3.3, 3.7, 3.3, 3.9]), "y": [1, 3, 4, 2, 7]})
    fit = ols.regress(data, "y ~ I(gpa >= 3.3) + I(gpa > 3.7)")
    assert fit.X[:, 1:].T.tolist() == [[0, 1, 1, 1, 1], [0, 0, 0, 0, 1]]
    assert fit.predict({"gpa": [3.3, 3.7]}) == pytest.approx([3, 3])


def test_a_misspelt_level_in_new_data_is_refused_inside_a_comparison_too(data):
    with pytest.raises(ols.DataError, match="no level 'n'"):
        ols.regress(data, "y ~ I(g == 'N')").predict({"g": "n"})
