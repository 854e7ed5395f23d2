"""From frames to fits, and from new data to predictions."""

import datetime
import pickle
import re
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf

import ols_widgets as ols
from ols_widgets.model.design import design, usable_columns

COLUMNS = {
    "y": [3.0, 5, 4, 9, 8, 13, 11, 12],
    "x": [1, 2, None, 4, 5, 7, 6, 9],
    "ok": [True, False, True, True, False, None, False, True],
    "g": ["b", "a", "c", "a", "b", "c", "c", "a"],
}


@pytest.fixture
def data():
    return pd.DataFrame(COLUMNS, index=list("stuvwxyz")).astype({"x": float, "ok": float})


@pytest.mark.parametrize(
    "make",
    [
        dict,
        pd.DataFrame,
        pl.DataFrame,
        pl.LazyFrame,
        lambda c: pd.DataFrame(c).convert_dtypes(),
        lambda c: pd.DataFrame(c).astype({"g": "category", "x": "Float32"}),
        lambda c: pl.DataFrame(c).cast({"g": pl.Categorical, "x": pl.Decimal(10, 2)}),
        lambda c: pl.DataFrame(c).cast({"g": pl.Enum(["a", "b", "c", "d"])}).to_dict(),
        lambda c: c | {"x": np.ma.masked_equal([1, 2, 0, 4, 5, 7, 6, 9], 0)},
        lambda c: c | {"x": ["1", " 2", "", Decimal(4), 5, "7.0", 6, 9]},
        lambda c: {k: pd.Series(v)[:: -1 if k == "x" else 1] for k, v in c.items()},
    ],
)
def test_every_kind_of_frame_agrees_with_statsmodels(make, data):
    fit = ols.regress(make(COLUMNS), "y", ["g", "x", "ok"])
    assert fit.names == ("constant", "g[b]", "g[c]", "x", "ok")
    np.testing.assert_allclose(fit.b, smf.ols("y ~ g + x + ok", data).fit().params)


def test_random_models_agree_with_statsmodels():
    rng = np.random.default_rng(0)
    for _ in range(20):
        data = pd.DataFrame(rng.normal(size=(60, 3)), columns=["y", "x", "unused"])
        data["g"], data["h"] = rng.choice([*"abcd"], 60), rng.choice([*"pq"], 60)
        data = data.mask(rng.random(data.shape) < 0.05)
        constant = bool(rng.integers(2))
        peer = smf.ols(f"y ~ {int(constant)} + g + h + x", data).fit()
        fit = ols.regress(data, "y", ["g", "h", "x"], constant)
        np.testing.assert_allclose([fit.b, fit.se], [peer.params, peer.bse])
        assert list(fit.influence().index) == list(peer.resid.index)
        new = data.loc[peer.resid.index[:5]].iloc[:, ::-1]
        np.testing.assert_allclose(fit.predict(new), peer.fittedvalues[:5])


def test_rows_are_dropped_only_for_the_variables_used(data):
    sample = design(data, "y", "x").sample
    assert list(sample.rows) == list("stvwxyz")
    assert sample.notes == ("1 of 8 rows dropped for missing values (x: 1).",)
    assert design(data, "y", []).X.tolist() == [[1]] * 8


def test_names_match_in_any_case_and_show_as_in_the_data(data):
    data.columns = ["Größe", "cost in $ and $", "constant", 4]
    d = design(data, "GRÖSSE", ["Cost in  $ and $", "constant", "4"])
    assert d.sample.y_name == "Größe"
    assert d.names == ("constant", "cost in $ and $", "constant (column)", "4[b]", "4[c]")
    assert d.terms == {"cost in $ and $": (1,), "constant": (2,), "4": (3, 4)}


def test_the_base_level_is_named_and_can_be_chosen(data):
    assert design(data, "y", "g").sample.notes == ("The base level of g is a.",)
    fit = ols.regress(data, "y", "g", base={"g": "b"})
    assert fit.names == ("constant", "g[a]", "g[c]")
    assert fit.b[0] == pytest.approx(5.5)
    data["g"] = pd.Categorical(data["g"], ["unused", "c", "b", "a"])
    assert design(data, "y", "g").names == ("constant", "g[b]", "g[a]")
    data["code"] = [10.0, 2, 2, 10, 1, 1, 2, 1]
    assert design(data, "y", "code", categorical="code").names[1:] == ("code[2]", "code[10]")


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("v", [1, 2, 3, "four", 5, 6, 7, 8], "row v has 'four'"),
        ("v", ["0", "1", "1", "0", "l", "0", "1", "1"], "row w has 'l'"),
        ("v", [*"123", *["refused"] * 5], "row v has 'refused'"),
        ("v", ["1,234"] * 4 + ["2,500"] * 4, "ols.read"),
        ("v", [1, 2, 3, np.inf, 5, 6, 7, 8], "infinite in row v"),
        ("v", [np.nan] * 8, "None of the 8 rows"),
        ("v", ["a"] * 8, "in every row"),
        ("v", [f"s00{i}" for i in range(8)], "identifier"),
        ("student_id", range(8), "identifier"),
        ("ID", range(8), "identifier"),
        ("v", pd.date_range("2020", periods=8), "dates"),
        ("v", pd.date_range("2020", periods=8, tz="UTC"), "dates"),
        ("v", pd.period_range("2020", periods=8, freq="Q"), "dates"),
        ("v", [datetime.date(2020, 1, 1), datetime.date(2020, 1, 2)] * 4, "dates"),
        ("v", pd.Categorical(["2020-01-31", "2020-02-29"] * 4), None),
        ("v", ["31/01/2020", "29/02/2020"] * 4, "dates"),
        ("v", pd.to_timedelta(range(8), "D"), "lengths of time"),
        ("v", [1j] * 4 + [2j] * 4, "one number or word"),
        ("v", [[1, 2]] * 8, "one number or word"),
        ("paid", range(8), None),
        ("IDADE", range(8), None),
    ],
)
def test_columns_that_cannot_be_used(data, name, values, message):
    data[name] = values
    assert (name in usable_columns(data)[1]) == (message is None)
    if message:
        with pytest.raises(ols.DataError, match=message):
            ols.regress(data, "y", name)


@pytest.mark.parametrize(
    ("y", "xs", "options", "message"),
    [
        ("y", ["x", "Y"], {}, "also among the xs"),
        ("y", ["x", "X"], {}, "twice"),
        ("y", "incme", {}, "nearest names are 'Income'"),
        ("y", "x1", {}, "CYRILLIC"),
        ("y", "Ab", {}, "'ab' and 'AB'"),
        ("g", "x", {}, "y must be a number"),
        ("y", [], {"constant": False}, "empty"),
        ("y", "g", {"base": {"g": "z"}}, "no level 'z'"),
        ("y", "x", {"categorical": ["g"]}, "not among the xs"),
        (np.ones(8), "x", {}, "by its name"),
    ],
)
def test_models_that_cannot_be_fitted(data, y, xs, options, message):
    data[["Income", "х1", "ab", "AB"]] = 1
    with pytest.raises(ols.DataError, match=message):
        ols.regress(data, y, xs, **options)


def test_columns_of_different_lengths():
    with pytest.raises(ols.DataError, match="'y' has 3, 'x' has 2"):
        ols.regress({"y": [1, 2, 3], "x": [1, 2]}, "y", "x")


def test_usable_columns(data):
    assert usable_columns(data) == (["y", "x", "ok"], ["y", "x", "ok", "g"])


def test_a_total_in_a_frame_is_announced(data):
    data.loc["sum"] = data.sum(numeric_only=True)
    assert any("Row sum" in note for note in design(data, "y", "x").sample.notes)


@pytest.mark.parametrize(
    "new",
    [
        {"g": "c", "X": 3},
        [{"g": "c", "x": 3}],
        pd.Series({"y": 0, "g": "c", "x": 3}),
        pd.DataFrame({"g": ["c"], "other": "?", "x": 3}),
        pl.DataFrame({"g": ["c"], "x": 3}),
        [3, "c"],
        np.array([[1, 3, 0, 1]]),
    ],
)
def test_predict_on_one_row(data, new):
    fit = ols.regress(data, "y", ["x", "g"])
    assert fit.predict(new) == pytest.approx([fit.b @ [1, 3, 0, 1]])


def test_predict_with_one_x(data):
    fit = ols.regress(data, "y", "x")
    for new in ([2, 5, 7], np.array([[2], [5], [7]]), pd.Series([2, 5, 7]), {"x": (2, 5, 7)}):
        assert fit.predict(new) == pytest.approx(fit.b[0] + fit.b[1] * np.array([2, 5, 7]))
    assert np.isnan(fit.predict(data)).tolist() == data["x"].isna().tolist()
    with pytest.raises(ols.DataError, match="by name"):
        fit.predict([1, 5])


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ({"x": 1, "g": "d"}, "no level 'd'.*'a', 'b' and 'c'"),
        ({"x": 1}, "no column called 'g'"),
        ({"x": "many", "g": "a"}, "is a number in this model"),
        ([1, 2, 3], "needs 2 values"),
    ],
)
def test_predict_names_what_is_wrong(data, new, message):
    with pytest.raises(ols.DataError, match=message):
        ols.regress(data, "y", ["x", "g"]).predict(new)


def test_a_fit_outlives_its_frame(data):
    fit = ols.regress(data, "y", "g")
    data.iloc[:, 0], data.index.name = 0.0, "changed"
    copy = pickle.loads(pickle.dumps(fit))
    assert copy.y.tolist() == COLUMNS["y"]
    assert copy.sample.rows.name is None
    assert copy.predict({"g": "b"}) == pytest.approx([5.5])


@pytest.mark.parametrize("xs", [("x", "ok"), ("x", "ok", "g"), (["x"], ["ok", "g"])])
def test_xs_without_brackets_are_shown_with_them(data, xs):
    with pytest.raises(ols.DataError, match="brackets") as error:
        ols.regress(data, "y", *xs)
    advised = re.search(r"ols\.regress\(.*\)", str(error.value))[0]
    fit = eval(advised, {"ols": ols, "data": data, "y": "y"})
    assert fit.names[:3] == ("constant", "x", "ok")


def test_a_level_whose_only_row_is_dropped_is_named(data):
    data.loc["u", "g"] = "d"
    fit = ols.regress(data, "y", ["x", "g"])
    assert fit.names == ("constant", "x", "g[b]", "g[c]")
    assert sum("g is 'd'" in note for note in fit.sample.notes) == 1
    assert not any("No row" in note for note in ols.regress(data, "y", ["ok", "g"]).sample.notes)


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        (["$100", "$120", "¥15000", "$160"], "¥15000"),
        ([100.0, 120.0, "¥15000", 160.0], "¥15000"),
        ([100.0, "€1", "¥15000", "£2"], "€1"),
        (["0.12", "0.15", "14%", "0.16"], "14%"),
        ([0.12, 0.15, "14%", 0.16], "14%"),
        (["950", "1.200", "1.350", "800"], "1.200"),
        (["182.000 €", "205.500 €", "99.000 €", "7.000 €"], "182.000 €"),
    ],
)
def test_text_with_another_unit_or_two_readings_is_not_converted(cells, named):
    with pytest.raises(ols.DataError, match=re.escape(repr(named))):
        ols.regress({"y": [1, 2, 4, 3], "x": cells}, "y", "x")


def test_text_in_one_unit_is_converted_and_repeated_doses_are_levels():
    data = {"y": [1, 2, 4, 3], "x": ["$1.5", "$2", "-$3", "$10"], "dose": ["5 mg", "9 mg"] * 2}
    assert design(data, "y", "x").X[:, 1].tolist() == [1.5, 2, -3, 10]
    assert design(data, "y", "dose").names == ("constant", "dose[9 mg]")


def test_the_sample_records_each_columns_precision(data):
    single, double = 2.0**-23, 2.0**-52
    assert design(data, "y", ["x", "g"]).sample.epsilons is None
    data["third"], data["year"] = data["x"] / 3, np.arange(2000, 2008)
    for narrow in (np.float32, "Float32"):
        sample = design(data.astype({"third": narrow}), "y", ["g", "third", "year"]).sample
        assert sample.epsilons == (double, double, double, single, double, double)
    frame = pl.DataFrame({"y": [0.1, 0.5, 0.2], "x": [1, 2, 4]}).cast({"y": pl.Float32})
    assert design(frame, "y", "x", constant=False).sample.epsilons == (double, single)


def test_whole_numbers_stored_in_float32_count_as_exact():
    year = np.arange(2000, 2020)
    data = pd.DataFrame({"y": np.sin(year), "year": year, "square": year**2})
    stored = data.astype({"year": np.float32, "square": np.float32})
    expected = smf.ols("y ~ year + square", data).fit().params
    assert ols.regress(stored, "y", ["year", "square"]).b == pytest.approx(expected, rel=1e-5)
