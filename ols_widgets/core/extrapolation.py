"""Whether a prediction lies beyond the data."""

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.estimates import Estimates
from ols_widgets.core.sample import RowLabels
from ols_widgets.tables import number


def extrapolation(fit: Estimates, X: Array, labels: RowLabels) -> str:
    """A sentence on the new rows that are outside a column's range, or have a record leverage."""
    low, high = fit.ranges
    margin = 1e-6 * (high - low) + 1e-12 * np.abs(high)
    outside = (low - margin > X) | (high + margin < X)
    beyond = outside.any(axis=1) | (fit.basis.quadratic(X) > fit.leverage.max() * (1 + 1e-6))
    if not beyond.any():
        return ""
    i = int(beyond.argmax())
    j = int(outside[i].argmax())
    cause = "each value is within its range, but no row of the data has a combination so unusual"
    if outside[i, j]:
        value, least, most = (number(x, 7) for x in (X[i, j], low[j], high[j]))
        cause = f"{fit.names[j]} is {value}, and the data run from {least} to {most}"
    where = ""
    if len(X) > 1:
        first = i if labels is None else labels[i]
        where = f" in {np.count_nonzero(beyond):,} of {len(X):,} rows, first in row {first}"
    return f"This prediction extrapolates{where}: {cause}. The model may not hold there."
