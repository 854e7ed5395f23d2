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
    """With `cosine`, the points slide along the fitted line until they have that collinearity.

    Sliding changes X'X, but neither b nor e.
    """

    def __init__(self, fit: Fit, cosine: float | None = None) -> None:
        x = fit.X[:, 1]
        self.best, self.least = fit.b[:2], fit.residual_ss
        self._n, self._mean, self._variance = fit.n, float(x.mean()), float(x.var())
        self.slid = 0.0
        if cosine is not None:
            mean = math.copysign(cosine * math.sqrt(self._variance / (1 - cosine**2)), self._mean)
            self.slid, self._mean = mean - self._mean, mean
        self.x = x + self.slid
        self.y = self.line(self.best, self.x) + fit.e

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
