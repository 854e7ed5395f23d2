"""`Fit`: one least squares regression, and the two ways to make one from arrays."""

import math
import warnings
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core import inference, influence, restrictions, summary
from ols_widgets.core.arrays import Floats
from ols_widgets.core.distributions import critical_t
from ols_widgets.core.estimates import Estimates
from ols_widgets.core.extrapolation import extrapolation
from ols_widgets.core.inference import Combination
from ols_widgets.core.influence import Influence
from ols_widgets.core.labelled import described, in_one_order, new_rows, weights
from ols_widgets.core.restrictions import FTest
from ols_widgets.core.sample import Sample
from ols_widgets.core.solver.from_rows import Rows
from ols_widgets.core.solver.from_sums import Sums
from ols_widgets.errors import DataError, Extrapolation

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Interval = Literal["mean", "observation"]
WHITES = ("HC0", "HC1", "HC2", "HC3")
_BY_TERM = {"sequential": inference.sequential_lines, "partial": inference.partial_lines}


class Fit(Estimates):
    """The regression of y (n) on the columns of X (n × k). Immutable; it owns a copy of its data.

    A quantity that the data leave undefined is NaN, and `notes` says why.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        names: Iterable[object] | None = None,
        sample: Sample | None = None,
    ) -> None:
        if sample is None:
            X, y, names, sample = described(X, y, names)
        rows = Rows(X, y, names, sample.epsilons)
        super().__init__(rows, rows.solve(), sample)

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader must know: rows dropped, base levels, and why anything is undefined."""
        return summary.notes(self)

    def confidence_intervals(self, level: float = 0.95) -> "pd.DataFrame":
        """`lower` and `upper` limits for each coefficient."""
        import pandas as pd

        limits = inference.limits(self, level)
        return pd.DataFrame(limits, index=list(self.names), columns=["lower", "upper"])

    def table(self, level: float = 0.95) -> "pd.DataFrame":
        """A row per coefficient: `b`, `se`, `t`, `p`, and the `lower` and `upper` limits."""
        import pandas as pd

        values = np.column_stack([self.b, self.se, self.t, self.p, inference.limits(self, level)])
        return pd.DataFrame(values, list(self.names), ["b", "se", "t", "p", "lower", "upper"])

    def test(
        self,
        hypothesis: "str | Fit | ArrayLike | tuple[ArrayLike, ArrayLike]",
        r: ArrayLike | None = None,
    ) -> FTest:
        """The F test of restrictions in words, of Rβ = r, or of a smaller fit on the same rows.

        For example `test("exper = 0, educ = 0.1")`, `test(R, r)` or `test(smaller)`.
        """
        return restrictions.test(self, hypothesis, r)

    def robust(self, kind: str = "HC1") -> "Fit":
        """The same fit with White's covariance, which allows unequal variances: HC0 to HC3."""
        white = str(kind).upper()
        if white not in WHITES:
            raise DataError(f"The kind must be one of {', '.join(WHITES)}, not {kind!r}.")
        if self._rows.n == self.k:
            raise DataError(f"With n = k = {self.k} there are no residuals to estimate it from.")
        made = Fit.__new__(Fit)
        Estimates.__init__(made, self._problem, self._solution, self.sample, white)
        if white in WHITES[2:] and not made._m.all():
            row = self.sample.label(int(self.leverage.argmax()))
            raise DataError(
                f"{white} divides by 1 − h, and row {row} has leverage h = 1. Leave out that row "
                'and the column that only it has, or use "HC1".'
            )
        return made

    def vif(self) -> "pd.Series":
        """For each regressor, the factor by which the others inflate the variance of its b."""
        import pandas as pd

        names = [name for j, name in enumerate(self.names) if j != self.ones_column]
        return pd.Series(inference.inflation_factors(self), names, name="VIF")

    def plot(self, xs: str | Iterable[str] | None = None) -> "Figure":
        """The diagnostic plots, with the residuals against each regressor, or against `xs`."""
        from ols_widgets.drawing.diagnostics import diagnostic_figure

        return diagnostic_figure(self, [xs] if isinstance(xs, str | int) else xs)

    def combination(self, c: ArrayLike | Mapping[str, float]) -> Combination:
        """c'b and its standard error. c is k weights, or a dict of weights by name."""
        C = weights(c, self.names)[None]
        return Combination(float(self.times_b(C)[0]), math.sqrt(self.variances(C)[0]))

    def anova(self, by_term: Literal["sequential", "partial"] | None = None) -> "pd.DataFrame":
        """The analysis of variance. Without a constant its sums are uncentred, as in SAS.

        "sequential" and "partial" give a line per term: SAS's Type I and Type II sums of squares.
        """
        import pandas as pd

        overall = inference.variance_lines(self)
        if by_term is None:
            return pd.DataFrame(overall, index=["Model", "Error", "Total"])
        if by_term not in _BY_TERM:
            raise DataError(f'The sums of squares are "sequential" or "partial", not {by_term!r}.')
        names = [*(term.name for term in self.terms), "Error"]
        return pd.DataFrame([*_BY_TERM[by_term](self), overall[1]], index=names)

    @overload
    def predict(self, new: object, interval: None = None, level: float = 0.95) -> Floats: ...

    @overload
    def predict(self, new: object, interval: Interval, level: float = 0.95) -> "pd.DataFrame": ...

    def predict(
        self, new: object, interval: Interval | None = None, level: float = 0.95
    ) -> "Floats | pd.DataFrame":
        """Predictions for new rows; with `interval="mean"` or `"observation"`, a DataFrame."""
        if interval not in (None, "mean", "observation"):
            raise DataError(f'interval must be "mean" or "observation", not {interval!r}.')
        X, labels = self.sample.encode(new) if self.sample.encode else new_rows(new, self.names)
        prediction = self.times_b(X)
        if self.has_rows and (caution := extrapolation(self, X, labels)):
            warnings.warn(caution, Extrapolation, stacklevel=2)
        if interval is None:
            return prediction
        import pandas as pd

        own_disturbance = self.s2 if interval == "observation" else 0.0
        se = np.sqrt(self.variances(X) + own_disturbance)
        margin = critical_t(level, self.n - self.k) * se
        lower, upper = prediction - margin, prediction + margin
        columns = {"prediction": prediction, "se": se, "lower": lower, "upper": upper}
        return pd.DataFrame(columns, index=labels)

    def influence(self) -> "pd.DataFrame":
        """A row per observation: what would change if it were left out."""
        import pandas as pd

        columns = _influence_columns(self.names).view()
        measures = influence.measures(self._rows).T
        return pd.DataFrame(measures, index=self.sample.rows, columns=columns, copy=False)

    def influence_of(self, rows: slice | list[int], dfbetas: bool = True) -> Influence:
        """The measures of `influence()` as arrays, for the observations at these positions."""
        measures = influence.measures(self._rows, rows, dfbetas)
        leverage, studentized, rstudent, cooks_d, dffits = measures[:5]
        return Influence(leverage, studentized, rstudent, cooks_d, dffits, measures[5:])

    def __repr__(self) -> str:
        return summary.report(self).text()

    def _repr_html_(self) -> str:
        return summary.report(self).html()


@lru_cache(maxsize=8)
def _influence_columns(names: tuple[str, ...]) -> "pd.Index":
    """Kept, because pandas takes longer to make an index of text than the measures take."""
    import pandas as pd

    return pd.Index([*influence.MEASURES, *(f"dfbetas_{name}" for name in names)])


def fit(X: ArrayLike, y: ArrayLike, names: Iterable[object] | None = None) -> Fit:
    """Regress y on X exactly as given: include a column of ones for a constant.

    Columns are called x1, x2, ... unless `names` is given or X has labels of its own.
    """
    return Fit(X, y, names)


def from_cross_products(
    xtx: ArrayLike,
    xty: ArrayLike,
    yty: ArrayLike,
    n: int,
    names: Iterable[object] | None = None,
    y_name: str = "y",
    constant: str | Literal[False] | None = None,
) -> Fit:
    """The fit behind a printout of X'X, X'y and y'y. It has no result per observation.

    `constant` is the name of the column of ones, or False if there is none. Without it, the fit's
    notes say what was assumed. They also say if the input is too rounded for the digits shown.
    """
    xtx, xty, names = in_one_order(xtx, xty, names)
    sums = Sums(xtx, xty, yty, n, names, constant)
    solution = sums.solve()
    made = Fit.__new__(Fit)
    Estimates.__init__(made, sums, solution, Sample(y_name, notes=tuple(sums.notes)))
    return made
