"""`ols.fit` with b, standard errors and R², beside statsmodels' OLS."""

import tracemalloc
import warnings
from functools import partial

import numpy as np
import statsmodels.api as sm

import ols_widgets as ols
from benchmarks.timing import duration, header, row, side_by_side, times

SIZES = [(47, 2), (200, 5), (474, 3), (474, 8), (1000, 50), (3000, 20), (10**4, 10)]
SIZES += [(10**5, 50), (10**6, 10)]
KINDS = ["zero β", "dummies", "ρ = 0.998", "mean 2,000", "mean 10⁶", "Fortran", "perfect fit"]
FIRMS = [(50, 5), (100, 5), (200, 5), (500, 5), (500, 2), (50, 200), (1000, 3)]  # and rows each
ON_FIRMS = ["continuous", "0/1", "count", "perfect fit", "dummy trap"]


def data(n: int, k: int, kind: str = "plain") -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(n + k)
    X = rng.normal(size=(n, k))
    match kind:
        case "dummies":
            X = 1.0 * (X > 0.5)
        case "ρ = 0.998":
            X = X[:, :1] + X * 0.045
        case "mean 2,000":
            X = 2000 + 10 * X
        case "mean 10⁶":
            X += 1e6
        case "Fortran":
            X = np.asfortranarray(X)
    X[:, 0] = 1
    signal, noise = X @ rng.normal(size=k), rng.normal(size=n)
    return X, signal * (kind != "zero β") + noise * (kind != "perfect fit")


def firm_data(firms: int, each: int, kind: str) -> tuple[np.ndarray, np.ndarray]:
    """A constant and dummies, `firms` columns in all."""
    rng = np.random.default_rng(firms)
    n, levels = firms * each, firms - (kind == "dummy trap")
    X = np.c_[np.ones(n), np.eye(levels)[np.arange(n) % levels, levels - firms + 1 :]]
    outcomes = {"0/1": rng.random(n) < 0.3, "count": rng.poisson(2, n)}
    outcomes["perfect fit"] = X @ rng.normal(size=firms)
    return X, outcomes.get(kind, rng.normal(size=n)).astype(float)


def ours(X: np.ndarray, y: np.ndarray) -> object:
    try:
        fit = ols.fit(X, y)
    except ols.CollinearityError as error:
        return str(error)
    return fit.b, fit.se, fit.r2


def peer(X: np.ndarray, y: np.ndarray) -> object:
    fit = sm.OLS(y, X).fit()
    return fit.params, fit.bse, fit.rsquared


def extra_memory(X: np.ndarray, y: np.ndarray) -> float:
    tracemalloc.start()
    ours(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / X.nbytes


def ratio(X: np.ndarray, y: np.ndarray) -> str:
    us, them = side_by_side(partial(ours, X, y), partial(peer, X, y), seconds=0.5)
    return times(them / us)


def main() -> None:
    warnings.simplefilter("ignore")  # statsmodels warns of a dummy trap at every call.
    header("n × k", "`ols.fit`", "statsmodels", "Ratio", "Against bare `lstsq`", "Memory / X")
    for n, k in SIZES:
        X, y = data(n, k)
        us, them, bare = side_by_side(*(partial(f, X, y) for f in (ours, peer, np.linalg.lstsq)))
        memory = f"{extra_memory(X, y):.2f}" if n >= 10**5 else ""
        row(
            f"{n:,} × {k}", duration(us), duration(them), times(them / us), times(bare / us), memory
        )
    header("n × k", *KINDS)
    for n, k in SIZES:
        row(f"{n:,} × {k}", *(ratio(*data(n, k, kind)) for kind in KINDS))
    header("n × k, on dummies", *ON_FIRMS)
    for firms, each in FIRMS:
        ratios = (ratio(*firm_data(firms, each, kind)) for kind in ON_FIRMS)
        row(f"{firms * each:,} × {firms:,}", *ratios)
