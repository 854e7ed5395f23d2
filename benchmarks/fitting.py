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


def ours(X: np.ndarray, y: np.ndarray) -> object:
    fit = ols.fit(X, y)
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


def main() -> None:
    warnings.filterwarnings("ignore", module="statsmodels")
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
        cases = (data(n, k, kind) for kind in KINDS)
        pairs = (side_by_side(partial(ours, *c), partial(peer, *c), seconds=0.5) for c in cases)
        row(f"{n:,} × {k}", *(times(them / us) for us, them in pairs))
