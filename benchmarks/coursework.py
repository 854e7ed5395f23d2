"""Formulas, tests, VIFs and robust errors, beside statsmodels. Each time includes its own fit."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import variance_inflation_factor

import ols_widgets as ols
from benchmarks.timing import header, row, side_by_side, times

SIZES = (500, 10_000, 1_000_000)


def wages(n: int) -> pd.DataFrame:
    rng = np.random.default_rng(n)
    data = pd.DataFrame({"educ": rng.integers(8, 20, n), "exper": rng.integers(0, 40, n)})
    data["female"], data["region"] = rng.integers(0, 2, n), rng.choice([*"NESW"], n)
    return data.assign(wage=np.exp(0.1 * data["educ"] + rng.normal(size=n)))


def tasks(n: int) -> Iterator[tuple[str, object, object]]:
    data = wages(n)
    ours = "log(wage) ~ educ + exper + exper**2 + educ:female + region"
    theirs = "np.log(wage) ~ educ + exper + I(exper**2) + educ:female + region"
    fit = ols.regress(data, ours)
    X, y, R = np.array(fit.X), np.array(fit.y), np.eye(fit.k)[2:4]
    yield "A formula", lambda: ols.regress(data, ours).se, lambda: smf.ols(theirs, data).fit().bse
    yield (
        "A formula, robust, and a test in words",
        lambda: ols.regress(data, ours).robust().test("educ = 0.1, exper = 0").p,
        lambda: smf.ols(theirs, data).fit(cov_type="HC1").f_test("educ = 0.1, exper = 0").pvalue,
    )
    yield (
        "Arrays, `test(R)`",
        lambda: ols.fit(X, y).test(R).p,
        lambda: sm.OLS(y, X).fit().f_test(R).pvalue,
    )
    yield (
        "Arrays, `test(smaller)`",
        lambda: ols.fit(X, y).test(ols.fit(X[:, :3], y)).p,
        lambda: sm.OLS(y, X).fit().compare_f_test(sm.OLS(y, X[:, :3]).fit()),
    )
    yield (
        "Arrays, `vif()`",
        lambda: ols.fit(X, y).vif(),
        lambda: [variance_inflation_factor(X, j) for j in range(1, fit.k)],
    )
    for kind in ("HC1", "HC3"):
        yield (
            f'Arrays, `robust("{kind}")`',
            lambda kind=kind: ols.fit(X, y).robust(kind).se,
            lambda kind=kind: sm.OLS(y, X).fit(cov_type=kind).bse,
        )


def main() -> None:
    header("With its fit, k = 8", *(f"n = {n:,}" for n in SIZES))
    ratios: dict[str, list[str]] = {}
    for n in SIZES:
        for what, ours, theirs in tasks(n):
            us, them = side_by_side(ours, theirs)
            ratios.setdefault(what, []).append(times(them / us))
    for what, cells in ratios.items():
        row(what, *cells)
