"""Frames, influence and simulation, each beside what a user would pick instead."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

import ols_widgets as ols
from benchmarks.fitting import data
from benchmarks.timing import duration, header, row, side_by_side, times
from ols_widgets.lessons.simulation import replicate


def compare(what: str, peer_name: str, ours: object, peer: object) -> None:
    us, them = side_by_side(ours, peer)
    ratio = times(them / us) if them > 2 * us else f"{them / us:.2f}×"
    row(what, duration(us), peer_name, duration(them), ratio)


def regress(frame: pd.DataFrame, y: str, xs: list[str], note: str = "") -> None:
    def ours() -> object:
        fit = ols.regress(frame, y, xs)
        return fit.b, fit.se, fit.r2

    def peer() -> object:
        fit = smf.ols(f"{y} ~ {' + '.join(xs)}", frame).fit()
        return fit.params, fit.bse, fit.rsquared

    compare(f"`regress`, {len(frame):,} rows, {len(xs)} xs{note}", "formulas", ours, peer)


def main() -> None:
    header("What", "Ours", "Peer", "Its time", "Ratio")
    bank, rng = ols.load("bank_wages"), np.random.default_rng(0)
    regress(ols.load("trees"), "WEIGHT", ["DBH"])
    regress(bank, "LOGSAL", ["EDUC", "LOGSALBEGIN"])
    regress(ols.load("penguins"), "body_mass_g", ["bill_depth_mm", "species"], ", text and gaps")
    wide = pd.DataFrame(rng.normal(size=(10_000, 10))).add_prefix("v")
    regress(wide, "v0", list(wide)[1:])

    X, y = data(474, 3)
    compare(
        "Fit and `influence()`, 474 × 3",
        "`summary_frame()`",
        lambda: ols.fit(X, y).influence(),
        lambda: sm.OLS(y, X).fit().get_influence().summary_frame(),
    )
    noise = rng.normal(size=(474, 10_000))
    compare(
        "b and s² of 10,000 samples, 474 × 3",
        "a loop",
        lambda: replicate(ols.fit(X, y), noise),
        lambda: [(fit.params, fit.scale) for fit in (sm.OLS(e, X).fit() for e in noise.T)],
    )

    sizes = [10**3, 10**4, 10**5, 10**6]
    header("Fit and `influence()`, k = 3", *(f"n = {n:,}" for n in sizes))
    taken = (
        side_by_side(lambda d=d: ols.fit(*d).influence())[0] for d in (data(n, 3) for n in sizes)
    )
    row("Per row", *(f"{1e9 * t / n:.0f} ns" for t, n in zip(taken, sizes, strict=True)))
