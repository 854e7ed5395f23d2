"""Made-up regressions. Saved drills and stored marks rest on these draws: keep their order."""

from collections.abc import Iterable

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.core.sample import Sample
from ols_widgets.exercises.mistakes import Mistake
from ols_widgets.exercises.working import Working

_STUDIES = (
    ("LOGWAGE", "SCHOOL", "TENURE", "COURSES"),
    ("LOGRENT", "ROOMS", "FLOOR", "WINDOWS"),
    ("LOGYIELD", "NITROGEN", "RAIN", "SUN"),
    ("LOGSALES", "STAFF", "ADVERTS", "HOURS"),
)


def _regressors(random: np.random.Generator, n: int, k: int, mean: float, sd: float) -> Array:
    """A constant, and k − 1 columns that have half of their variance in common."""
    X = random.normal(mean, sd, (n, k)) + random.normal(0, sd, (n, 1))
    X[:, 0] = 1
    return X


def small_study(random: np.random.Generator, k: int) -> Fit:
    """Few rows, related regressors and a middling fit, so that each mistake makes a difference."""
    y_name, *names = _STUDIES[random.integers(len(_STUDIES))]
    while True:
        n = int(random.integers(12, 31))
        X = np.rint(_regressors(random, n, k, mean=10, sd=2))
        beta = np.r_[random.uniform(1, 5), random.uniform(0.02, 0.08, k - 1)]
        y = np.round(X @ beta + random.normal(0, 0.2, n), 2)
        fit = Fit(X, y, ["constant", *names[: k - 1]], Sample(y_name))
        if 0.55 < fit.r2 < 0.9 and fit.b.min() > 0.01:
            return fit


def unseen_working(
    random: np.random.Generator, n: int, k: int, mistakes: Iterable[Mistake] = ()
) -> Working:
    """A regression with a moderate fit, and every further input that a question could need."""
    X = _regressors(random, n, k, mean=2, sd=1)
    y = X @ random.uniform(0.5, 2, k) + random.normal(0, k, n)
    c, trial, x_new = random.uniform(0.5, 2, (3, k))
    A = np.triu(random.uniform(0.5, 2, (k, k)))
    return Working(X, y, mistakes=mistakes, A=A, c=c, trial=trial, x_new=np.r_[1, x_new[1:]])
