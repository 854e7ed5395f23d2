"""A search for slow fits: realistic models drawn at random, each timed beside statsmodels.

A model is a design, an outcome and a way of storing both. The tests draw small ones from here too,
and check them against exact fractions.
"""

import statistics
import warnings
from collections import defaultdict
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from benchmarks.fitting import ours, peer
from benchmarks.timing import duration, header, row, side_by_side, times

MODELS = 250
MOST_WORK = 3e8  # n k², which keeps statsmodels below half a second


def dummies(groups: np.ndarray) -> np.ndarray:
    return 1.0 * (groups[:, None] == np.unique(groups))


def survey(rng: Generator, n: int, k: int) -> np.ndarray:
    """Age and its square, schooling, income, and answers on five-point scales."""
    age, income = rng.integers(18, 80, n), rng.lognormal(10, 1, n).round()
    scales = rng.integers(1, 6, (n, k))
    return np.c_[np.ones(n), age, age**2, rng.integers(8, 21, n), income, scales][:, :k]


def panel(rng: Generator, n: int, k: int) -> np.ndarray:
    """Firm effects, a trend in calendar years and one regressor."""
    firms = max(k - 2, 1)
    firm, year = np.arange(n) % firms, 1990 + np.arange(n) // firms
    return np.c_[np.ones(n), year, rng.normal(size=n), dummies(firm)[:, 1:]]


def two_way_panel(rng: Generator, n: int, k: int) -> np.ndarray:
    years = min(k // 2 + 1, 10)
    firm, year = np.arange(n) * (k + 1 - years) // n, np.arange(n) % years
    return np.c_[np.ones(n), dummies(firm)[:, 1:], dummies(year)[:, 1:]]


def rare_dummies(rng: Generator, n: int, k: int) -> np.ndarray:
    """Groups whose sizes fall off fast, many of them with a single row."""
    groups = np.r_[np.arange(k), rng.zipf(2, n - k) % k]
    return np.c_[np.ones(n), dummies(groups)[:, :-1]]


def cell_means(rng: Generator, n: int, k: int) -> np.ndarray:
    """A full set of dummies in place of the constant, and the year of birth."""
    return np.c_[dummies(np.arange(n) % (k - 1)), rng.integers(1950, 2005, n)]


def dummy_trap(rng: Generator, n: int, k: int) -> np.ndarray:
    return np.c_[np.ones(n), dummies(np.arange(n) % (k - 1))]


def factorial(rng: Generator, n: int, k: int) -> np.ndarray:
    """Factors coded ±1, balanced as far as n allows."""
    return np.c_[np.ones(n), 1 - 2 * (np.arange(n)[:, None] >> np.arange(min(k - 1, 4)) & 1)]


def polynomial(rng: Generator, n: int, k: int) -> np.ndarray:
    return rng.uniform(0, 100, (n, 1)) ** np.arange(min(k, 9))


def powers_of_year(rng: Generator, n: int, k: int) -> np.ndarray:
    powers = rng.integers(1960, 2025, (n, 1)).astype(float) ** np.arange(rng.integers(3, 5))
    return np.c_[powers, rng.normal(size=(n, k))][:, : max(k, 3)]


def time_stamps(rng: Generator, n: int, k: int) -> np.ndarray:
    """Seconds since 1970, and readings that hardly move."""
    readings = rng.uniform(20, 1000, k - 2) + rng.normal(size=(n, k - 2)) / 10
    return np.c_[np.ones(n), 1.7e9 + 60 * np.arange(n), readings.round(2)]


def trending_series(rng: Generator, n: int, k: int) -> np.ndarray:
    """Aggregates in levels, which all grow together."""
    wander = rng.normal(size=(n, k - 1)).cumsum(axis=0) * 0.02 / np.sqrt(n)
    growth = np.linspace(0, 2, n)[:, None]
    return np.c_[np.ones(n), np.exp(growth + wander) * 10 ** rng.uniform(0, 9, k - 1)]


def lags(rng: Generator, n: int, k: int) -> np.ndarray:
    prices = 500 + rng.normal(size=n + k).cumsum()
    return np.column_stack([np.ones(n), *(prices[lag : n + lag] for lag in range(k - 1))])


def rounded_shares(rng: Generator, n: int, k: int) -> np.ndarray:
    """Shares that add up to 1, but for their rounding."""
    shares = rng.dirichlet(np.ones(max(k - 1, 3)), n)
    return np.c_[np.ones(n), shares.round(rng.integers(2, 7))]


def heavy_tails(rng: Generator, n: int, k: int) -> np.ndarray:
    return np.c_[np.ones(n), rng.lognormal(0, 3, (n, k - 1))]


DESIGNS = [survey, panel, two_way_panel, rare_dummies, cell_means, dummy_trap, factorial]
DESIGNS += [polynomial, powers_of_year, time_stamps, trending_series, lags, rounded_shares]
DESIGNS += [heavy_tails]
OUTCOMES = ["continuous", "0/1", "count", "rounded", "unrelated", "nearly perfect", "perfect"]


def outcome(rng: Generator, X: np.ndarray, kind: str) -> np.ndarray:
    n, k = X.shape
    spreads = X.std(axis=0)
    signal = X @ (rng.normal(size=k) * (rng.random(k) < 0.7) / np.where(spreads, spreads, 1))
    noise = rng.normal(size=n)
    return {
        "continuous": signal + noise,
        "0/1": 1.0 * (noise > 0.5),
        "count": 1.0 * rng.poisson(2, n),
        "rounded": (signal + noise).round(1),
        "unrelated": noise,
        "nearly perfect": signal + 1e-6 * noise,
        "perfect": signal,
    }[kind]


class Model(NamedTuple):
    design: str
    outcome: str
    X: np.ndarray
    y: np.ndarray


def draw(seed: int, most_rows: int = 200_000, most_columns: int = 400) -> Model:
    """The designs take turns. n and k are uniform on a log scale."""
    rng = np.random.default_rng(seed)
    k = int(np.exp(rng.uniform(np.log(3), np.log(most_columns))))
    fewest = max(3 * k, 20)
    most = max(fewest, min(most_rows, MOST_WORK / k**2))
    n = int(np.exp(rng.uniform(np.log(fewest), np.log(most))))
    design, kind = DESIGNS[seed % len(DESIGNS)], OUTCOMES[rng.integers(len(OUTCOMES))]
    X = design(rng, n, k).astype(float)
    return Model(design.__name__.replace("_", " "), kind, X, outcome(rng, X, kind))


def main() -> None:
    warnings.simplefilter("ignore")
    by_design = defaultdict(list)
    for seed in range(MODELS):
        design, kind, X, y = draw(seed)
        us, them = side_by_side(partial(ours, X, y), partial(peer, X, y), seconds=0)
        by_design[design].append((them / us, f"{len(X):,} × {X.shape[1]}, {kind}", duration(us)))

    header("Design", "Median ratio", "Worst", "At", "Our time there")
    everything = [result for results in by_design.values() for result in results]
    for design, results in [*by_design.items(), (f"All {MODELS} models", everything)]:
        worst, where, taken = min(results)
        median = statistics.median(ratio for ratio, *_ in results)
        row(design, times(median), f"{worst:.2f}×", where, taken)
