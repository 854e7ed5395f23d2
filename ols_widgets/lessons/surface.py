"""S(b), equation (3.6), over the constant and the first slope, the rest held at their best."""

import math

import numpy as np

from ols_widgets.core.arrays import Array
from ols_widgets.core.fit import Fit
from ols_widgets.lessons.covariances import ellipse


def collinearity(fit: Fit) -> float:
    """The cosine of the angle between the constant and the first regressor, without its sign."""
    return abs(fit.xtx[0, 1]) / math.sqrt(fit.n * fit.xtx[1, 1])


class Surface:
    """With `cosine`, the column x keeps its length and turns to that angle with the ones.

    The points then slide along the fitted line, so X'X changes, but neither b nor e.
    """

    def __init__(self, fit: Fit, cosine: float | None = None) -> None:
        self.x = x = fit.X[:, 1]
        self.best, self.least = fit.b[:2], fit.residual_ss
        if cosine is not None:
            size = math.sqrt(fit.xtx[1, 1] / fit.n)
            mean, spread = math.copysign(cosine, x.mean()) * size, math.sqrt(1 - cosine**2) * size
            self.x = mean + (x - x.mean()) * (spread / x.std())
        self._n, self._mean, self._variance = fit.n, float(self.x.mean()), float(self.x.var())
        self.slope_se = float(fit.se[1] * x.std() / self.x.std())
        self.y = self.line(self.best, self.x) + fit.e

    @staticmethod
    def through(x: Array, heights: Array) -> Array:
        """The b of the line that has these heights at two values of x."""
        slope = (heights[1] - heights[0]) / (x[1] - x[0])
        return np.array([heights[0] - slope * x[0], slope])

    @staticmethod
    def line(b: Array, x: Array) -> Array:
        return b[0] + b[1] * x

    def _moves(self, b: Array) -> tuple[float, float]:
        """How far the line has risen at the mean of x, and how far its slope has grown."""
        level, tilt = b - self.best
        return level + self._mean * tilt, tilt

    def value(self, b: Array) -> float:
        """S(b) = e'e + (b − best)'X'X(b − best)."""
        rise, tilt = self._moves(b)
        return self.least + self._n * (rise**2 + self._variance * tilt**2)

    def gradient(self, b: Array) -> Array:
        """−2X'y + 2X'Xb, equation (3.7)."""
        rise, tilt = self._moves(b)
        return 2 * self._n * np.array([rise, self._mean * rise + self._variance * tilt])

    def contours(self, excess: Array) -> Array:
        """The curves on which S(b) is this much above its minimum."""
        mean, variance = self._mean, self._variance
        inverse = np.array([[variance + mean**2, -mean], [-mean, 1]]) / (self._n * variance)
        return ellipse(inverse, np.sqrt(excess)) + self.best[:, None, None]

    def downhill(self, b: Array, units: Array) -> Array:
        """A step against the gradient, of length 1 when each axis is measured in `units`."""
        slope = self.gradient(b) * units
        return -units * slope / (np.linalg.norm(slope) or 1.0)
