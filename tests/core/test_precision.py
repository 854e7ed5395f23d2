"""Rank and perfect fits are judged at the precision in which the data were stored."""

from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

import ols_widgets as ols
from ols_widgets.core.sample import Sample

SINGLE, DOUBLE = 2.0**-23, 2.0**-52


def singles(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns]).astype(np.float32)


@pytest.fixture
def summed():
    a, b, y = np.random.default_rng(0).normal(5, 2, size=(3, 60)).astype(np.float32)
    return pd.DataFrame({"const": 1, "a": a, "b": b, "total": a + b}), y


@pytest.mark.parametrize(
    "stored",
    [
        lambda X: X,
        lambda X: X.to_numpy(np.float32),
        lambda X: X.astype({"a": float, "b": float}),
        lambda X: X.astype("Float32"),
        lambda X: X.astype(np.float16),
        lambda X: pl.DataFrame({name: X[name].to_numpy() for name in X}),
    ],
)
def test_a_sum_of_short_columns_is_collinear(summed, stored):
    X, y = summed
    with pytest.raises(ols.CollinearityError, match=r"^total equals a \+ b, .*the [37] digits"):
        ols.fit(stored(X), y, X.columns)


@pytest.mark.parametrize("seed", range(12))
def test_relations_of_many_kinds_are_found_in_float32(seed):
    rng = np.random.default_rng(seed)
    n = int(10 ** rng.uniform(1.3, 3.7))
    parts = rng.lognormal(rng.uniform(0, 20), 1, (8, n)).astype(np.float32)
    a, b = parts[:2]
    celsius = rng.normal(15, 8, n)
    for columns in (
        [*parts, parts.sum(axis=0)],
        parts / parts.sum(axis=0),
        [np.log(a), np.log(b), np.log(a * b)],
        [celsius, 32 + 1.8 * celsius],
        [celsius, celsius + 273.15],
        [a, (a - a.mean()) / a.std()],
    ):
        with pytest.raises(ols.CollinearityError):
            ols.fit(singles(*columns), rng.normal(size=n))


@pytest.mark.parametrize("seed", range(4))
def test_valid_float32_models_give_the_float64_result(seed):
    rng = np.random.default_rng(seed)
    n = 400
    year, x = rng.integers(2019, 2023, n), rng.normal(size=n)
    quarter, month = 2019 + rng.integers(0, 8, n) / 4, 2000 + rng.integers(0, 240, n) / 12
    for columns in (
        [year, year**2, x],
        [quarter, x],
        [month, month**2],
        [16_000_000 + rng.integers(0, 2, n), x],
        np.eye(100)[1:, np.arange(n) % 100],
        rng.uniform(18, 80, n) ** np.arange(1, 6)[:, None],
        [52.1 + x / 1000],
        [x, x + rng.normal(size=n) / 1e5],
    ):
        X, y = singles(*columns), (x + rng.normal(size=n)).astype(np.float32)
        short, long = ols.fit(X, y), ols.fit(X.astype(float), y.astype(float))
        np.testing.assert_allclose([short.b, short.se], [long.b, long.se], rtol=1e-13)


def test_a_perfect_fit_in_float32(summed):
    X, noise = summed[0].drop(columns="total"), summed[1]
    fit = ols.fit(X, 2 + 3 * X.a)
    assert fit.b.tolist() == [pytest.approx(2), pytest.approx(3), 0]
    assert (fit.s, fit.r2, fit.e.any()) == (0, 1, False)
    assert ols.fit(X, 2 + 3 * X.a + noise / 1e5).s == pytest.approx(2e-5, rel=0.3)


def test_float32_shares_add_up_to_a_constant():
    rng = np.random.default_rng(1)
    shares = rng.dirichlet([1, 1, 1], 50).astype(np.float32)
    assert ols.fit(shares, rng.normal(size=50)).has_constant


def test_a_sample_carries_the_precision(summed):
    X, y = summed
    sample = ols.fit(X[["const", "a"]], y).sample
    assert sample.epsilons == (DOUBLE, SINGLE, SINGLE)
    for epsilons in (DOUBLE, SINGLE, SINGLE, SINGLE, DOUBLE), sample.epsilons:
        with pytest.raises(ols.CollinearityError):
            ols.Fit(X.to_numpy(), y, X.columns, replace(sample, epsilons=epsilons))


@pytest.mark.parametrize("count", [1, 3, 7])
def test_epsilons_of_other_columns_do_no_harm(count):
    x, gap, y = np.random.default_rng(2).normal(size=(3, 30))
    X = np.c_[x, x + gap / 1e10]
    assert_array_equal(ols.Fit(X, y, None, Sample(epsilons=(SINGLE,) * count)).b, ols.fit(X, y).b)
