"""`Fit`: one least squares regression, and the two ways to make one from arrays."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from ols_widgets.core import inference, influence, summary
from ols_widgets.core.arrays import Array, Floats
from ols_widgets.core.distributions import critical_t
from ols_widgets.core.estimates import Estimates
from ols_widgets.core.inference import Combination
from ols_widgets.core.influence import Influence
from ols_widgets.core.labelled import described, in_one_order, new_rows, weights
from ols_widgets.core.sample import Sample
from ols_widgets.core.solver.from_rows import Rows
from ols_widgets.core.solver.from_sums import Sums
from ols_widgets.core.solver.products import product
from ols_widgets.errors import DataError

if TYPE_CHECKING:
    import pandas as pd

Interval = Literal["mean", "observation"]
_CANCELLED = 2.0**-68  # A sum that is this share of its terms is a true zero.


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

    def combination(self, c: ArrayLike | Mapping[str, float]) -> Combination:
        """c'b and its standard error. c is k weights, or a dict of weights by name."""
        C = weights(c, self.names)[None]
        return Combination(float(self._linear(C)[0]), self.s * math.sqrt(self._quadratic(C)[0]))

    def anova(self) -> "pd.DataFrame":
        """The analysis of variance. Without a constant its sums are uncentred, as in SAS."""
        import pandas as pd

        return pd.DataFrame(inference.variance_lines(self), index=["Model", "Error", "Total"])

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
        prediction = self._linear(X)
        if interval is None:
            return prediction
        import pandas as pd

        own_disturbance = 1.0 if interval == "observation" else 0.0
        se = self.s * np.sqrt(self._quadratic(X) + own_disturbance)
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

    def _linear(self, C: Array) -> Array:
        """Cb for rows C, from all the digits of b."""
        b, b_low = self._solution.b_parts
        scaled = (C * self._x_scale).T
        values = np.add(*product(b, scaled, b_low))
        values[np.abs(values) < _CANCELLED * np.abs(b).dot(np.abs(scaled))] = 0.0
        return values / self._y_scale

    def _quadratic(self, C: Array) -> Array:
        """c'(X'X)⁻¹c for each row c of C."""
        if self.has_rows:
            return self.basis.quadratic(C)
        scaled = C * self._x_scale
        return ((scaled @ self._solution.inverse) * scaled).sum(axis=1)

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
