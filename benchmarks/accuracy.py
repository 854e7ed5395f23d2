"""Correct digits on NIST's sets, beside statsmodels and the best that float64 inputs allow."""

import warnings

import statsmodels.api as sm

import ols_widgets as ols
from benchmarks.timing import header, row
from scripts.exact import NIST, NIST_SETS, digits, exact_fit, nist


def main() -> None:
    if not NIST.is_dir():
        print(f"Put the .dat files of NIST's linear least squares sets in {NIST}.")
        return
    warnings.simplefilter("ignore")
    header("Set", "Ceiling: b, s.e., s", "`ols.fit`", "statsmodels")
    for name in NIST_SETS:
        X, y, truth = nist(name)
        peer = sm.OLS(y, X).fit()
        found = [(fit.b, fit.se, fit.s) for fit in (exact_fit(X, y), ols.fit(X, y))]
        found.append((peer.params, peer.bse, peer.scale**0.5))
        certified = truth.b, truth.se, truth.s
        row(name, *(", ".join(f"{d:.1f}" for d in map(digits, one, certified)) for one in found))
