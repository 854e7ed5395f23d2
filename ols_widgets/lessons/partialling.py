"""The steps of the Frisch–Waugh–Lovell theorem."""

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.lessons.variants import added_variable


class Partialling:
    """Column j and y, from their means, and what is `left` of each after the other columns."""

    def __init__(self, fit: Fit, j: int) -> None:
        self.x, self.y = fit.X[:, j] - fit.X[:, j].mean(), fit.y - fit.y.mean()
        self.others = [i for i in range(1, fit.k) if i != j]
        self.x_left, self.y_left, _ = added_variable(fit.X, fit.y, j, [0, *self.others])
        self.share_left = float(self.x_left @ self.x_left / (self.x @ self.x))


def slope_and_residual_ss(x: Array, y: Array) -> tuple[float, float]:
    """Of the line through the origin."""
    line = Fit(x, y)
    return float(line.b[0]), line.residual_ss
