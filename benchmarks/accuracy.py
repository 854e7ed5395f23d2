"""Correct digits on NIST's sets and on random models, beside statsmodels and exact fractions."""

import warnings

import numpy as np
import statsmodels.api as sm

import ols_widgets as ols
from benchmarks.cliffs import draw
from benchmarks.timing import header, row
from scripts.exact import NIST, NIST_SETS, digits, exact_fit, nist

MODELS = 1000


def on_nist() -> None:
    if not NIST.is_dir():
        print(f"Put the .dat files of NIST's linear least squares sets in {NIST}.")
        return
    header("Set", "Ceiling: b, s.e., s", "`ols.fit`", "statsmodels")
    for name in NIST_SETS:
        X, y, truth = nist(name)
        peer = sm.OLS(y, X).fit()
        found = [(fit.b, fit.se, fit.s) for fit in (exact_fit(X, y), ols.fit(X, y))]
        found.append((peer.params, peer.bse, peer.scale**0.5))
        certified = truth.b, truth.se, truth.s
        row(name, *(", ".join(f"{d:.1f}" for d in map(digits, one, certified)) for one in found))


def on_random_models() -> None:
    """Against the exact solution for the same floats, so the ceiling is 15 digits."""
    found: dict[str, list[list[float]]] = {"`ols.fit`": [], "statsmodels": []}
    for seed in range(MODELS):
        *_, X, y = draw(seed, most_rows=60, most_columns=12)
        try:
            fit = ols.fit(X, y)
        except ols.CollinearityError:
            continue
        if fit.s:
            truth, peer = exact_fit(X, y), sm.OLS(y, X).fit()
            results = (fit.b, fit.se, fit.s), (peer.params, peer.bse, peer.scale**0.5)
            for scores, result in zip(found.values(), results, strict=True):
                scores.append(list(map(digits, result, (truth.b, truth.se, truth.s))))
    header(f"{len(found['statsmodels'])} random models", "Median: b, s.e., s", "Worst")
    for name, scores in found.items():
        summaries = np.median(scores, axis=0), np.min(scores, axis=0)
        row(name, *(", ".join(f"{d:.1f}" for d in summary) for summary in summaries))


def main() -> None:
    warnings.simplefilter("ignore")
    on_nist()
    on_random_models()
