"""Many samples with X fixed (sections 3.1.4 and 3.1.5). One factorisation serves them all."""

import math
from functools import cached_property, lru_cache
from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.distributions import critical_t
from ols_widgets.core.fit import Fit
from ols_widgets.lessons.variants import spread_out

_NEIGHBOURS = 0.7  # the correlation of neighbouring disturbances, for "correlated"
_BIAS = 2.0  # in standard deviations of b, for "mean" and "omitted"
_BATCH = 1000


class Replications(NamedTuple):
    """b − β (k × samples), s² (samples), and the estimated variances of b (k × samples)."""

    errors: Array
    s2: Array
    variances: Array


def replicate(fit: Fit, disturbances: Array, is_robust: bool = False) -> Replications:
    """Fit y = Xβ + ε for every column ε of an n × samples array, whatever β is."""
    Qt, T = fit.basis.Qt, fit.basis.T
    coordinates = Qt.astype(disturbances.dtype) @ disturbances
    residual_ss = np.einsum("ij,ij->j", disturbances, disturbances) - (coordinates**2).sum(axis=0)
    s2 = np.maximum(residual_ss, 0).astype(float) / (fit.n - fit.k)
    if is_robust:
        return Replications(T @ coordinates, s2, _robust_variances(fit, disturbances))
    return Replications(T @ coordinates, s2, np.outer(fit.xtx_inv.diagonal(), s2))


def _robust_variances(fit: Fit, disturbances: Array) -> Array:
    """White's variance (HC1) of each coefficient in every such sample, k × samples."""
    Qt = fit.basis.Qt.astype(disturbances.dtype)
    residuals = disturbances - Qt.T @ (Qt @ disturbances)
    sizes = np.linalg.norm(fit.basis.T, axis=1, keepdims=True)
    weights = (fit.basis.T / sizes).astype(disturbances.dtype) @ Qt  # (X'X)⁻¹X', at length 1
    return (weights**2 @ residuals**2) * sizes**2 * (fit.n / (fit.n - fit.k))


@lru_cache(maxsize=10)
def _normals(seed: int, batch: int, n: int) -> Array:
    return np.random.default_rng([seed, batch]).standard_normal((n, _BATCH), dtype=np.float32)


def fewer_rows(fit: Fit, n: int) -> Fit:
    """The fit on n rows from all over the data, chosen so that X keeps its rank."""
    if n >= fit.n:
        return fit
    rows = spread_out(np.arange(fit.n), n)
    if np.linalg.matrix_rank(fit.basis.Qt[:, rows], tol=1e-8) < fit.k:
        needed = _spanning_rows(fit)
        others = spread_out(np.setdiff1d(rows, needed), n - fit.k)
        rows = np.union1d(needed, others)
    return Fit(fit.X[rows], fit.y[rows], fit.names)


def _spanning_rows(fit: Fit) -> list[int]:
    """k rows of X that have rank k. Each is the one that adds most to those before it."""
    rows, left = [], fit.basis.Qt.copy()
    for _ in range(fit.k):
        row = int((left * left).sum(axis=0).argmax())
        direction = left[:, row] / np.linalg.norm(left[:, row])
        left -= np.outer(direction, direction @ left)
        rows.append(row)
    return rows


class Experiment:
    """Samples of ε = σ(μ + Lz) on the rows of `design`, with one assumption broken.

    The fault is "none", "mean", "heteroskedastic", "correlated", "omitted" or "heavy", and is
    tied to column j, which is not the constant. `sd` is what (3.19) claims for b;
    `bias`, `true_sd` and `expected_s2` are exact under the fault. If it `is_robust`, the intervals
    use White's variances.
    """

    def __init__(
        self, design: Fit, sigma: float, fault: str, j: int, is_robust: bool = False
    ) -> None:
        self.design, self.sigma, self.fault, self.is_robust = design, sigma, fault, is_robust
        self._x = (design.X[:, j] - design.X[:, j].mean()) / design.X[:, j].std()
        self.is_dummy = len(np.unique(self._x)) == 2  # Then |x| may be the same in every row.
        self._W = design.basis.T @ design.basis.Qt  # (X'X)⁻¹X'
        self.covariance = sigma**2 * design.xtx_inv
        self.sd = np.sqrt(self.covariance.diagonal())
        self._mean = np.zeros(design.n)
        if fault == "mean":
            self._mean = self._biasing(0, np.ones(design.n))
        elif fault == "omitted":  # The variable is part x, and part what X cannot explain.
            unexplained = design.M @ np.cos(2.4 * np.arange(design.n) ** 2)
            self._mean = self._biasing(j, self._x + unexplained)
        bias = sigma * self._W @ self._mean
        self.bias = np.where(np.abs(bias) > 1e-7 * self.sd, bias, 0.0)
        self._seed = 0
        self._batches: list[Replications] = []  # those drawn so far with that seed

    def _biasing(self, j: int, shape: Array) -> Array:
        """The μ, a multiple of `shape`, that moves coefficient j by _BIAS standard deviations."""
        return shape * (_BIAS * self.sd[j] / self.sigma / (self._W[j] @ shape))

    def _colour(self, z: Array) -> Array:
        """Lz. Either L keeps the average variance at 1."""
        if self.fault == "heteroskedastic":
            spread = 1 + 2.0 * (self._x > 0) if self.is_dummy else 0.1 + np.abs(self._x) ** 1.5
            return z * (spread / math.sqrt(np.mean(spread**2))).astype(z.dtype)[:, None]
        if self.fault == "correlated":
            order = np.argsort(self._x, kind="stable").tolist()
            noise = z * math.sqrt(1 - _NEIGHBOURS**2)
            noise[order[0]] = z[order[0]]
            for before, i in pairwise(order):
                noise[i] += _NEIGHBOURS * noise[before]
            return noise
        return z

    @cached_property
    def _L(self) -> Array:
        return self._colour(np.eye(self.design.n))

    @cached_property
    def true_sd(self) -> Array:
        return self.sigma * np.linalg.norm(self._W @ self._L, axis=1)

    @cached_property
    def _sources(self) -> Replications:
        """The columns of L, and μ, as samples. Their squares add up to the expected squares."""
        return replicate(self.design, np.column_stack([self._L, self._mean]), self.is_robust)

    @property
    def expected_s2(self) -> float:
        """σ² (tr(L'ML) + μ'Mμ) / (n − k)."""
        return self.sigma**2 * float(self._sources.s2.sum())

    def expected_coverage(self, j: int) -> float:
        """About how often the 95% interval holds βⱼ, with b normal and its s.e.² at its mean."""
        margin = 1.959964 * self.sigma * math.sqrt(self._sources.variances[j].sum())
        error = NormalDist(self.bias[j], self.true_sd[j])
        return error.cdf(margin) - error.cdf(-margin)

    def _batch(self, seed: int, batch: int) -> Replications:
        z = _normals(seed, batch, self.design.n)
        z = self._colour(z)
        if self.fault == "heavy":
            z = z * z * z / math.sqrt(15)  # The cube of a standard normal has variance 15.
        if self._mean.any():
            z = z + self._mean.astype(z.dtype)[:, None]
        return replicate(self.design, z, self.is_robust)

    def run(self, samples: int, seed: int) -> Replications:
        """The first `samples` of this seed's samples."""
        if seed != self._seed:
            self._seed, self._batches = seed, []
        needed = math.ceil(samples / _BATCH)
        for batch in range(len(self._batches), needed):
            self._batches.append(self._batch(seed, batch))
        by_field = zip(*self._batches[:needed], strict=True)
        errors, s2, variances = (np.hstack(parts)[..., :samples] for parts in by_field)
        return Replications(self.sigma * errors, self.sigma**2 * s2, self.sigma**2 * variances)

    def margins(self, run: Replications, j: int) -> Array:
        """Half the width of each sample's 95% interval for βⱼ."""
        critical = critical_t(0.95, self.design.n - self.design.k)
        return critical * np.sqrt(run.variances[j])

    def coverage(self, run: Replications, j: int) -> float:
        """The share of those intervals that hold βⱼ."""
        return float(np.mean(np.abs(run.errors[j]) <= self.margins(run, j)))


@lru_cache(maxsize=2)
def nested_residual_ss(n: int, samples: int, seed: int) -> Array:
    """e'e with σ = 1, for k = 1 ... n (rows) and each sample (columns).

    X is a constant and n − 1 columns of noise, and the model with k coefficients takes the first
    k. Each new column removes from e'e the square of one orthonormal coordinate of ε.
    """
    X = np.random.default_rng(n).standard_normal((n, n))
    X[:, 0] = 1.0
    batches = [_normals(seed, batch, n) for batch in range(math.ceil(samples / _BATCH))]
    disturbances = np.hstack(batches)[:, :samples]
    Q = np.linalg.qr(X)[0]
    squares = (Q.T @ disturbances) ** 2
    from_each_on = squares[::-1].cumsum(axis=0)[::-1]
    return np.vstack([from_each_on[1:], np.zeros(samples)])


def variance_estimates(nested: Array) -> tuple[Array, Array]:
    """The averages of e'e / n and of s² = e'e / (n − k) for each k, from `nested_residual_ss`."""
    n, average = len(nested), nested.mean(axis=1)
    df = np.append(np.arange(n - 1, 0, -1), np.nan)
    return average / n, average / df
